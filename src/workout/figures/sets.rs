//! Sets of repeats: what a count is for, and which of the clauses after it are its recoveries.

use anyhow::Result;

use super::Reader;
use super::lengths::{Measured, Place};
use super::outline::{ENDS, IDLE, Outline, is_short};
use super::part::Part;
use super::targets;
use crate::model::activity::Sport;
use crate::model::steps::{Repeat, Role, Single, Step, leaves, singles_mut};
use crate::model::units::{MINUTE, Metres};
use crate::model::workout::Length;
use crate::workout::grammar::{Clause, Count, Joint};
use crate::workout::limits;
use crate::workout::words::{Term, Terms};

impl Reader<'_> {
    /// Adds the set of a clause that has a count. Returns how many of the clauses after it were its steps.
    pub fn set<'c>(
        &mut self,
        outline: &mut Outline<'c>,
        clause: &'c Clause,
        words: Terms,
        after: &'c [Clause],
    ) -> Result<usize> {
        let depth = outline.depth + clause.counts.len();
        limits::check_depth(depth)?;
        let listed =
            if clause.amount.is_none() && clause.body.is_empty() { listed_under(clause, after) } else { &[] };
        let mut first = clause;
        let mut steps = if clause.amount.is_some() {
            self.each_repeat(clause, words)?
        } else if !clause.body.is_empty() || !listed.is_empty() {
            self.body(if listed.is_empty() { &clause.body } else { listed }, depth)?
        } else if words.contains(Term::Strides) {
            vec![Step::Single(Single::new(Role::Strides))]
        } else {
            let repeated = take_repeated(outline, clause);
            first = repeated.first().map_or(clause, |part| part.clause);
            repeated.into_iter().map(|part| part.step).collect()
        };
        if steps.is_empty() {
            self.remark(outline, clause, false)?;
            return Ok(listed.len());
        }
        let are_strides = words.contains(Term::Strides)
            || leaves(&steps).first().is_some_and(|leaf| leaf.step.role == Role::Strides);
        for single in singles_mut(&mut steps) {
            if are_strides && single.role == Role::Work {
                single.role = Role::Strides;
            } else if single.role == Role::Work && !words.is_disjoint(ENDS) {
                single.role = if words.contains(Term::Warmup) { Role::Warmup } else { Role::Cooldown };
            }
            if clause.amount.is_none() && single.role != Role::Recovery && single.target.is_none() {
                self.describe(single, clause)?;
            }
        }
        for count in clause.counts.iter().rev() {
            self.used.insert(count.extent);
            steps = repeated(*count, steps);
        }
        limits::check_depth(outline.depth + limits::depth(&steps))?;
        outline.parts.extend(steps.into_iter().map(|step| Part::new(step, first, words | first.words)));
        Ok(listed.len())
    }

    fn each_repeat(&mut self, clause: &Clause, words: Terms) -> Result<Vec<Step>> {
        let Some(measured) = self.measure(clause, words, Place::InSet)? else { return Ok(Vec::new()) };
        self.used.extend(clause.amount.map(|amount| amount.extent));
        let mut step = Single::new(if words.contains(Term::Strides) { Role::Strides } else { Role::Work });
        measured.put_in(&mut step);
        self.describe(&mut step, clause)?;
        Ok(vec![Step::Single(step)])
    }

    fn body(&mut self, clauses: &[Clause], depth: usize) -> Result<Vec<Step>> {
        let inside = self.outline(clauses, depth)?;
        let mut steps: Vec<Step> = inside.parts.into_iter().map(|part| part.step).collect();
        let mut singles = singles_mut(&mut steps);
        let opens_hard = singles.first().is_some_and(|first| !first.target.is_some_and(targets::is_easy));
        for (index, single) in singles.iter_mut().enumerate() {
            if single.role == Role::Work
                && index > 0
                && opens_hard
                && single.target.is_some_and(targets::is_easy)
            {
                single.role = Role::Recovery;
            } else if single.role == Role::Work {
                single.target = single.target.or(inside.general.target);
            }
        }
        Ok(steps)
    }

    /// Whether the clause's amount belongs to the set before it, which then has it.
    pub fn join_set(
        &mut self,
        outline: &mut Outline,
        clause: &Clause,
        words: Terms,
        after: &[Clause],
    ) -> Result<bool> {
        let has_warm_up = outline.parts.len() > 1;
        let Some(Part { step: Step::Repeat(set), clause: opening, .. }) = outline.parts.last_mut() else {
            return Ok(false);
        };
        let is_far = clause.sentence > opening.sentence + 2;
        // The lines under "4x" were all of its steps.
        let is_closed = opening.amount.is_none()
            && opening.body.is_empty()
            && clause.line_number > opening.line_number + 1
            && !words.contains(Term::Between);
        if is_closed
            || !words.is_disjoint(ENDS | Term::Total | Term::Part)
            || (is_far && words.is_disjoint(Term::Pause | Term::Between))
        {
            return Ok(false);
        }
        let doubts = self.found.doubts.len();
        let Ok(Some(measured)) = self.measure(clause, words, Place::Recovery) else { return Ok(false) };
        let closes = has_warm_up
            && opening.joint != Joint::With
            && !after
                .iter()
                .any(|next| next.amount.is_some() && !next.is_bracketed && !next.says(Term::Total));
        // Among lines of steps, a count is for all of its line.
        let fills_its_line = opening.joint == Joint::Line
            && opening.line_number == clause.line_number
            && clause.joint == Joint::Comma
            && after.first().is_some_and(|next| next.joint == Joint::Line)
            && !clause.aims.is_empty();
        // Swimmers rest at the wall, so "6 x 100, 200 easy" has the 200 once.
        let is_swum_once = self.setting.sport == Sport::Swim
            && matches!(measured.length, Length::Distance(_))
            && matches!(clause.joint, Joint::Comma | Joint::Plus | Joint::Then | Joint::Line | Joint::Stop)
            && !words.contains(Term::Between);
        let belongs = match belonging(set, clause, words, measured.length, closes) {
            Belonging::As(Role::Recovery) if is_swum_once => Belonging::Apart,
            Belonging::Apart if fills_its_line && !has_recovery(set) => Belonging::As(Role::Work),
            belongs => belongs,
        };
        let work = singles_mut(&mut set.steps).into_iter().find(|single| single.role != Role::Recovery);
        let split = match (measured.length, &work) {
            (Length::Time(time), Some(work))
                if matches!(clause.joint, Joint::At | Joint::In)
                    && words.is_disjoint(Term::Pause | Term::Jog) =>
            {
                self.split(work.distance_m, time)
            }
            _ => None,
        };
        match (belongs, work) {
            (_, Some(work)) if split.is_some() => work.target = split,
            (Belonging::Restates, Some(work)) => self.aim(work, clause)?,
            (Belonging::As(role), _) => self.add_to_set(set, clause, words, role, measured)?,
            _ => {
                self.found.doubts.truncate(doubts);
                return Ok(false);
            }
        }
        self.used.extend(clause.amount.map(|amount| amount.extent));
        Ok(true)
    }

    fn add_to_set(
        &mut self,
        set: &mut Repeat,
        clause: &Clause,
        words: Terms,
        role: Role,
        measured: Measured,
    ) -> Result<()> {
        let mut step = Single::new(role);
        measured.put_in(&mut step);
        step.between = role == Role::Recovery && words.contains(Term::Between);
        self.describe(&mut step, clause)?;
        // "5 x 1 km with 90 s jog at threshold"
        if let Some(work) = singles_mut(&mut set.steps).into_iter().next()
            && work.target.is_none()
            && role == Role::Recovery
        {
            work.target = step.target.take_if(|target| targets::is_hard(*target));
        }
        add_to(set, step, clause.joint == Joint::Slash || !words.contains(Term::Sets));
        Ok(())
    }
}

/// A range of counts is its middle, rounded down.
fn repeated(count: Count, steps: Vec<Step>) -> Vec<Step> {
    let repeat = (count.low.midpoint(count.high) as usize).max(1);
    let fewest = Some((count.low as usize).max(1)).filter(|fewest| *fewest < repeat);
    if repeat == 1 && steps.len() == 1 { steps } else { vec![Step::Repeat(Repeat { repeat, fewest, steps })] }
}

fn has_recovery(set: &Repeat) -> bool {
    matches!(set.steps.last(), Some(Step::Single(last)) if last.role == Role::Recovery)
}

/// Of sets within sets, the inner one takes the first recovery, unless that is "between sets".
fn add_to(set: &mut Repeat, step: Single, may_be_inner: bool) {
    match &mut set.steps[..] {
        [Step::Repeat(inner)] if may_be_inner && !has_recovery(inner) => add_to(inner, step, true),
        _ => set.steps.push(Step::Single(step)),
    }
}

/// "jog down to recover"
pub fn note_recovery(outline: &mut Outline, clause: &Clause) {
    if let Some(Part { step: Step::Repeat(set), .. }) = outline.parts.last_mut()
        && clause.says(Term::Pause)
        && clause.unknown <= 2
        && leaves(&set.steps).iter().all(|leaf| leaf.step.role == Role::Work)
    {
        add_to(set, Single::new(Role::Recovery), true);
    }
}

enum Belonging {
    As(Role),
    /// "5 x 1.2 km (about 5 min)"
    Restates,
    Apart,
}

/// `closes` says that the clause is the session's last, and so may be its cool-down.
fn belonging(set: &Repeat, clause: &Clause, words: Terms, length: Length, closes: bool) -> Belonging {
    let all = leaves(&set.steps);
    let work = all.first().and_then(|leaf| Measured::of(leaf.step)).map(|work| work.length);
    let is_tied = matches!(
        clause.joint,
        Joint::With | Joint::Slash | Joint::Bracket | Joint::At | Joint::In | Joint::Space
    );
    let is_brief = match length {
        Length::Distance(distance) => {
            let is_no_longer = work.and_then(|work| length.share_of(work)).is_none_or(|share| share <= 2.0);
            is_short(length) && (!closes || (distance <= Metres(500.0) && is_no_longer))
        }
        Length::Time(duration) => is_short(length) && (!closes || duration < MINUTE * 5.0),
    };
    let targets: Vec<_> = clause.aims.iter().filter_map(|(aim, _)| aim.target()).collect();
    let is_gentle = words.contains(Term::Jog) || targets.iter().any(|target| targets::is_easy(*target));
    let is_plain = (words - IDLE - Term::At).is_empty() && clause.unknown == 0;
    let share = work.and_then(|work| length.share_of(work));
    let is_rested = all.iter().any(|leaf| leaf.step.role == Role::Recovery && leaf.step.has_length());

    // A second rest in a row is the one after the set.
    let has_room = !matches!(&set.steps[..], [Step::Single(_), Step::Single(rest)] if rest.role == Role::Recovery && rest.has_length())
        || is_tied;
    if words.contains(Term::Between)
        || (words.contains(Term::Pause) && has_room && (is_tied || is_brief || !closes))
    {
        return Belonging::As(Role::Recovery);
    }
    if is_plain
        && clause.joint == Joint::Bracket
        && (words.contains(Term::About)
            || share.is_some_and(|share| (share - 1.0).abs() < 0.08 && share != 1.0))
    {
        // What is much longer than a repeat is the session's total.
        let is_of_one = share.map_or(
            is_short(length) || matches!(length, Length::Time(time) if time < MINUTE * 20.0),
            |share| share < 1.1,
        );
        return if is_of_one { Belonging::Restates } else { Belonging::Apart };
    }
    if clause.joint == Joint::Slash && !is_gentle {
        let is_off = clause.aims.is_empty() && targets::of_words(words).is_none() && all.len() == 1;
        return Belonging::As(if is_off { Role::Recovery } else { Role::Work });
    }
    let has_no_target = clause.aims.is_empty() && targets::of_words(words).is_none();
    let is_a_fraction = clause.joint == Joint::Comma && is_brief && share.is_some_and(|share| share <= 0.5);
    let is_unlabelled = has_no_target
        && is_short(length)
        && ((is_plain && is_tied) || clause.joint == Joint::With || is_a_fraction);
    let is_an_easy_one = is_gentle && (is_brief || (is_tied && clause.joint != Joint::Space));
    if !is_rested && (is_unlabelled || is_an_easy_one) {
        Belonging::As(Role::Recovery)
    } else {
        Belonging::Apart
    }
}

/// The steps that a heading such as "4x" or "3 rounds:" is for.
fn listed_under<'c>(header: &Clause, after: &'c [Clause]) -> &'c [Clause] {
    let Some(first) = after.first() else { return &[] };
    let opens_line = header.joint == Joint::Line
        || header.sentence == 0 && header.joint <= Joint::Colon && header.extent.start < 40;
    let ends = |next: &Clause| next.says(Term::Cooldown | Term::Total);
    let length = if first.joint == Joint::Line && (opens_line || first.is_introduced) {
        let goes_on = |next: &&Clause| {
            let is_out = next.line.indent < first.line.indent || next.line.is_listed != first.line.is_listed;
            let is_another = !next.counts.is_empty()
                && next.line.indent <= header.line.indent
                && next.line.is_listed == header.line.is_listed;
            !ends(next) && (next.joint != Joint::Line || !(next.line.follows_gap || is_out || is_another))
        };
        if ends(first) { 0 } else { 1 + after[1..].iter().take_while(goes_on).count() }
    } else if first.is_introduced && first.joint != Joint::With {
        after.iter().take_while(|next| !ends(next) && next.sentence == first.sentence).count()
    } else {
        0
    };
    let listed = &after[..length];
    if listed.iter().any(Clause::has_figure) { listed } else { &[] }
}

/// What a count that comes last is for: "400 m x 6", "run 2 min, walk 1 min, repeat 8 times".
fn take_repeated<'c>(outline: &mut Outline<'c>, count: &Clause) -> Vec<Part<'c>> {
    let parts = &mut outline.parts;
    let can_repeat = |part: &Part| matches!(part.role(), None | Some(Role::Work | Role::Recovery));
    let is_a_bare_count = count.unknown == 0
        && (count.says(Term::Repeat)
            || !count.says(Term::Intervals | Term::Speed | Term::Weekly | Term::Numbered));
    let Some(last) = parts.last().filter(|last| can_repeat(last) && is_a_bare_count) else {
        return Vec::new();
    };
    let is_gentle = last.says(Term::Pause | Term::Jog) || last.clause.joint == Joint::Slash;
    let is_a_pair = is_gentle || (count.says(Term::Repeat) && last.clause.joint == Joint::Comma);
    let mut from = parts.len() - 1;
    if last.single().is_some() && is_a_pair {
        while from > 0 && parts[from - 1].single().is_some() && can_repeat(&parts[from - 1]) {
            from -= 1;
            if parts[from].clause.joint != Joint::Slash {
                break;
            }
        }
    }
    let mut taken = parts.split_off(from);
    for part in taken.iter_mut().skip(1).filter(|part| part.says(Term::Jog)) {
        if let Step::Single(single) = &mut part.step {
            single.role = Role::Recovery;
            single.target = single.target.filter(|target| target.pace().is_some());
        }
    }
    taken
}
