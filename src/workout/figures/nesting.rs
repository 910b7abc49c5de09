//! Which parts lie within others, and which only say the same again.

use super::lengths::Measured;
use super::outline::IDLE;
use super::part::{Part, has_length, is_about, is_only_a_part, is_strides, is_work, share_of};
use super::targets::is_easy;
use super::{Reader, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::Role;
use crate::model::text::headline;
use crate::workout::grammar::Joint;
use crate::workout::words::Term;

impl Reader<'_> {
    /// Puts into each part those after it that lie within it: "16 km with 8 km at pace".
    pub fn nest<'c>(&mut self, parts: Vec<Part<'c>>, stated: &[Measured]) -> Vec<Part<'c>> {
        let mut nested: Vec<Part> = Vec::new();
        let mut rest = parts.into_iter();
        while let Some(mut part) = rest.next() {
            let leads =
                nested.iter().all(|earlier| earlier.single().is_some_and(|single| !single.has_length()));
            let mut within = inside(&part, rest.as_slice(), leads, self.setting.sport);
            let is_end = |part: &Part| matches!(part.role(), Some(Role::Warmup | Role::Cooldown));
            if within > 0
                && rest.as_slice()[..within].iter().all(is_end)
                && part.says(Term::Tempo)
                && !part.says(Term::Total)
            {
                self.doubt_whole(&part);
            }
            if leads
                && !rest.as_slice()[within..].iter().all(is_strides)
                && self.is_the_whole(&part, rest.as_slice(), stated)
            {
                within = rest.len();
            }
            part.inner.extend(rest.by_ref().take(within));
            if part.clause.is_bracketed
                && part.role() == Some(Role::Work)
                && nested.last().is_some_and(|last| last.single().is_some() && has_length(last))
            {
                // It is no part of the step before it, and so only a remark.
                self.used.retain(|used| part.clause.figures().all(|figure| figure != *used));
                continue;
            }
            nested.push(part);
        }
        nested
    }

    /// Whether a first amount that nothing ties to the others is the total all the same.
    fn is_the_whole(&mut self, first: &Part, rest: &[Part], stated: &[Measured]) -> bool {
        let Some(whole) =
            first.measured().filter(|_| first.role() == Some(Role::Work) && !is_only_a_part(first))
        else {
            return false;
        };
        let others: Vec<&Part> = rest.iter().filter(|part| !is_strides(part) && has_length(part)).collect();
        let Some(second) = others.first() else { return false };
        let share = share_of(rest, whole.length, self.setting.sport);
        let is_stated = stated.iter().any(|total| is_about(whole.length.share_of(total.length), 0.02));
        let is_a_title =
            matches!(second.clause.joint, Joint::Line | Joint::Dash | Joint::Bullet | Joint::Stop)
                && (first.clause.line_number == 0 && !first.clause.line.is_listed);
        let opens_with_warm_up = rest[0].role() == Some(Role::Warmup)
            && rest[0].clause.joint != Joint::Plus
            && others.iter().any(|part| is_work(part));
        let only_ends = others.iter().all(|part| matches!(part.role(), Some(Role::Warmup | Role::Cooldown)));
        // "Ride 25 km, then 5 min to cool down"
        let is_named = first.clause.sport.is_some() || first.clause.is_introduced;
        if only_ends
            && is_named
            && others
                .iter()
                .all(|end| end.measured().is_some_and(|end| end.length.share_of(whole.length).is_none()))
            && share < 0.3
        {
            return true;
        }
        let adds_up = is_about(Some(share), 0.02) && !only_ends && (others.len() > 1 || is_a_title);
        let is_a_listed_step = first.clause.line.is_listed
            && second.clause.joint == Joint::Line
            && second.clause.line.indent <= first.clause.line.indent;
        if is_a_listed_step && !is_stated {
            return false;
        }
        if is_stated || (opens_with_warm_up && share < 1.3) || (adds_up && second.clause.joint != Joint::Plus)
        {
            return true;
        }
        let goes_on = others.iter().any(|part| matches!(part.clause.joint, Joint::Plus | Joint::Then));
        let singles = others.iter().filter(|part| part.single().is_some()).count();
        let is_easy_start =
            first.single().and_then(|single| single.target).is_some_and(is_easy) || first.says(Term::Walk);
        if share > 0.999 || only_ends || (is_easy_start && singles > 0 && others.len() > 1) {
            return false;
        }
        if is_a_title
            && (second.clause.line.is_listed
                || second.clause.line.follows_gap
                || second.clause.joint != Joint::Line)
        {
            if singles == others.len()
                && second.clause.joint == Joint::Stop
                && !second.says(Term::Part)
                && share < 0.9
            {
                self.doubt_whole(first);
            }
            return true;
        }
        if goes_on || singles > 1 {
            return false;
        }
        if singles > 0 || is_easy_start {
            self.doubt_whole(first);
        }
        true
    }

    fn doubt_whole(&mut self, first: &Part) {
        let written = first.clause.amount.map(|amount| amount.extent.of(self.text)).unwrap_or_default();
        if self.setting.unclear != Unclear::PassOver {
            self.doubt(format!(
                "of several figures, the first ({}) is taken as the whole session; join parts with + to add them up",
                headline(written)
            ));
        }
    }
}

/// How many of the parts after this one its words put within it.
fn inside(part: &Part, rest: &[Part], leads: bool, sport: Sport) -> usize {
    let (Some(whole), Some(next)) = (part.measured(), rest.first()) else { return 0 };
    let is_the_lead = leads && part.role() == Some(Role::Work) && !is_only_a_part(part);
    let in_its_sentence =
        |later: &&Part| later.clause.sentence == next.clause.sentence && later.role() != Some(Role::Cooldown);
    let count = if next.role() == Some(Role::Recovery) && !is_the_lead {
        0
    } else if next.clause.is_bracketed && !part.clause.is_bracketed {
        rest.iter().take_while(|later| later.clause.is_bracketed || later.says(Term::Part)).count()
    } else if is_the_lead
        && (next.clause.is_introduced || next.says(Term::Part))
        && (next.clause.joint != Joint::Line || next.role() != Some(Role::Cooldown))
    {
        rest.len()
    } else if next.clause.joint == Joint::With
        || next.says(Term::Part)
        || (next.clause.joint == Joint::Colon && next.clause.counts.len() == 1)
    {
        1 + rest[1..]
            .iter()
            .take_while(|later| in_its_sentence(later) && later.clause.joint <= Joint::Slash)
            .count()
    } else {
        0
    };
    // Plans round their totals, and some forget the recoveries.
    let most = if is_the_lead && count > 1 { 1.3 } else { 1.02 };
    if share_of(&rest[..count], whole.length, sport) <= most { count } else { 0 }
}

/// A bare amount that is set off at the end: "2 km, 8 km, 2 km (12 km)".
pub fn take_unmarked_totals(parts: &mut Vec<Part>, sport: Sport) -> Vec<Measured> {
    let mut totals = Vec::new();
    for index in (1..parts.len()).rev() {
        let part = &parts[index];
        let Some(measured) = part.measured() else { continue };
        let is_bare =
            (part.clause.words - IDLE).is_empty() && part.clause.aims.is_empty() && part.clause.unknown == 0;
        let is_last = index + 1 == parts.len();
        let before = &parts[..index];
        let share = share_of(before, measured.length, sport);
        let only_sets = before.iter().all(|part| part.single().is_none());
        let is_set_off =
            matches!(part.clause.joint, Joint::Bracket | Joint::Dash | Joint::Stop | Joint::Line);
        let is_total = match part.clause.joint {
            _ if part.role() != Some(Role::Work) => {
                is_bare && is_last && part.clause.is_bracketed && share < 1.0
            }
            Joint::Bracket => {
                is_bare && is_last && share <= 1.1 && (before.len() > 1 || only_sets || share < 0.9)
            }
            _ => is_bare && is_last && is_set_off && before.len() > 1 && (0.8..=1.05).contains(&share),
        };
        // "3 x 1.5 mi - 4.5 miles of quality" only adds up the repeats.
        let restates_sets = only_sets && is_set_off && is_about(Some(share), 0.02);
        if is_total || restates_sets {
            let part = parts.remove(index);
            if !restates_sets {
                totals.extend([measured].into_iter().chain(part.also));
            }
        }
    }
    totals
}
