//! Which parts lie within others.

use super::lengths::Measured;
use super::outline::IDLE;
use super::part::{Part, has_length, is_about, is_only_a_part, is_strides, is_work, share_of};
use super::targets::is_easy;
use super::{Reader, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::Role;
use crate::model::text::headline;
use crate::model::workout::Length;
use crate::workout::grammar::Joint;
use crate::workout::words::Term;

/// Parts may come to this share of their total: plans round, and some forget the recoveries.
const ROUNDED_BY: f64 = 1.3;
const LONGEST_MAKEUP: usize = 30;

impl Reader<'_> {
    /// Puts into each part those after it that lie within it: "16 km with 8 km at pace".
    pub fn nest<'c>(&mut self, parts: Vec<Part<'c>>, stated: &[Measured]) -> Vec<Part<'c>> {
        let mut nested: Vec<Part> = Vec::new();
        let mut rest = parts.into_iter();
        while let Some(mut part) = rest.next() {
            let leads = !nested.iter().any(|earlier| earlier.single().is_none() || has_length(earlier));
            let within = self.count_within(&part, rest.as_slice(), leads, stated);
            part.inner.extend(rest.by_ref().take(within));
            let follows_a_step = nested.last().is_some_and(|last| last.measured().is_some());
            if part.clause.is_bracketed && part.role() == Some(Role::Work) && follows_a_step {
                // It does not fit in the step before it, and so is only a remark.
                self.used.retain(|used| part.clause.figures().all(|figure| figure != *used));
            } else {
                nested.push(part);
            }
        }
        nested
    }

    fn count_within(&mut self, part: &Part, rest: &[Part], leads: bool, stated: &[Measured]) -> usize {
        let by_words = inside(part, rest, leads, self.setting.sport);
        // "Tempo 6 km with 2 km warm-up" may be 8.
        if by_words > 0
            && rest[..by_words].iter().all(is_an_end)
            && part.says(Term::Tempo)
            && !part.says(Term::Total)
        {
            self.doubt_whole(part);
        }
        if !leads || rest[by_words..].iter().all(is_strides) {
            return by_words;
        }
        match lead(part, rest, stated, self.setting.sport) {
            Lead::Part => by_words,
            Lead::Whole => rest.len(),
            Lead::ProbablyWhole => {
                self.doubt_whole(part);
                rest.len()
            }
        }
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

/// What a first amount is, where no word ties it to the others.
enum Lead {
    /// "2 km easy, 8 km fast, 2 km easy"
    Part,
    /// "14 km, 4 x 1600 m"
    Whole,
    /// "10 km easy, 3 km fast", which may mean 13.
    ProbablyWhole,
}

fn is_an_end(part: &Part) -> bool {
    matches!(part.role(), Some(Role::Warmup | Role::Cooldown))
}

fn lead(first: &Part, rest: &[Part], stated: &[Measured], sport: Sport) -> Lead {
    let others: Vec<&Part> = rest.iter().filter(|part| !is_strides(part) && has_length(part)).collect();
    let (Some(whole), Some(second)) = (first.measured(), others.first()) else { return Lead::Part };
    if first.role() != Some(Role::Work) || is_only_a_part(first) {
        return Lead::Part;
    }
    let share = share_of(rest, whole.length, sport);
    let only_ends = others.iter().all(|part| is_an_end(part));

    // "Ride 25 km, then 5 min to cool down"
    let is_named = first.clause.sport.is_some() || first.clause.is_introduced;
    let in_other_measure =
        |end: &&Part| end.measured().is_some_and(|end| end.length.share_of(whole.length).is_none());
    let has_brief_ends = is_named && only_ends && others.iter().all(in_other_measure) && share < 0.3;
    if has_brief_ends || stated.iter().any(|total| is_about(whole.length.share_of(total.length), 0.02)) {
        return Lead::Whole;
    }
    let next = second.clause;
    if first.clause.line.is_listed
        && next.joint == Joint::Line
        && next.line.indent <= first.clause.line.indent
    {
        return Lead::Part;
    }

    // "10 km. Warm up 2 km, then 6 km fast", or parts that add up to it.
    let starts_again = rest[0].role() == Some(Role::Warmup)
        && rest[0].clause.joint != Joint::Plus
        && others.iter().any(|part| is_work(part));
    let adds_up = is_about(Some(share), 0.02) && !only_ends && next.joint != Joint::Plus;
    if (starts_again && share < ROUNDED_BY) || (adds_up && (others.len() > 1 || is_a_title(first, second))) {
        return Lead::Whole;
    }
    if share > 0.999 || only_ends { Lead::Part } else { lead_that_holds_the_rest(first, &others, share) }
}

fn is_a_title(first: &Part, second: &Part) -> bool {
    let is_set_off = matches!(second.clause.joint, Joint::Line | Joint::Dash | Joint::Bullet | Joint::Stop);
    is_set_off && first.clause.line_number == 0 && !first.clause.line.is_listed
}

/// The `others`, of which there is one at least, would fit in it, and take this `share`.
fn lead_that_holds_the_rest(first: &Part, others: &[&Part], share: f64) -> Lead {
    let (second, next) = (others[0], others[0].clause);
    let singles = others.iter().filter(|part| part.single().is_some()).count();
    let starts_easy =
        first.single().and_then(|single| single.target).is_some_and(is_easy) || first.says(Term::Walk);
    let heads_them = is_a_title(first, second)
        && (next.joint != Joint::Line || next.line.is_listed || next.line.follows_gap);
    let goes_on = others.iter().any(|part| matches!(part.clause.joint, Joint::Plus | Joint::Then));

    if starts_easy && singles > 0 && others.len() > 1 {
        Lead::Part
    } else if heads_them {
        let may_follow =
            singles == others.len() && next.joint == Joint::Stop && !second.says(Term::Part) && share < 0.9;
        if may_follow { Lead::ProbablyWhole } else { Lead::Whole }
    } else if goes_on || singles > 1 {
        Lead::Part
    } else if singles > 0 || starts_easy {
        Lead::ProbablyWhole
    } else {
        Lead::Whole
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
        making_it_up(part, whole.length, rest, sport)
    };
    let most = if is_the_lead && count > 1 { ROUNDED_BY } else { 1.02 };
    if share_of(&rest[..count], whole.length, sport) <= most { count } else { 0 }
}

/// How many parts spell out this one and add up to it: "300 m 6 x 50", or the list under "Main set, 30 min".
fn making_it_up(part: &Part, whole: Length, rest: &[Part], sport: Sport) -> usize {
    let line = part.clause.line;
    let is_under_it = |later: &&Part| {
        later.clause.line_number > part.clause.line_number
            && later.clause.line.is_listed
            && (!line.is_listed || later.clause.line.indent > line.indent)
    };
    let count = match rest.first() {
        Some(set) if set.single().is_none() && matches!(set.clause.joint, Joint::Space | Joint::Dash) => 1,
        _ => rest.iter().take(LONGEST_MAKEUP).take_while(is_under_it).count(),
    };
    if is_about(Some(share_of(&rest[..count], whole, sport)), 0.01) { count } else { 0 }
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
        let follows_the_end = before.len() > 1
            && before.last().and_then(Part::role) == Some(Role::Cooldown)
            && !matches!(part.clause.joint, Joint::Plus | Joint::Then | Joint::And);
        let is_total = match part.clause.joint {
            _ if part.role() != Some(Role::Work) => {
                is_bare && is_last && part.clause.is_bracketed && share < 1.0
            }
            _ if is_bare && is_last && follows_the_end && (0.4..=1.1).contains(&share) => true,
            Joint::Bracket => {
                is_bare && is_last && share <= 1.1 && (before.len() > 1 || only_sets || share < 0.9)
            }
            _ if only_sets => is_bare && is_last && is_set_off && share < 1.0,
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
