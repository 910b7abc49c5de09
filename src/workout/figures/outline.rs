//! Clauses as a row of parts: single steps and sets, the totals that are stated, and the targets of the whole.

use anyhow::Result;

use super::Reader;
use super::asides::{goes_on_from, is_a_label, is_a_passing_figure, is_an_alternative, reaches};
use super::lengths::{Measured, Place};
use super::part::Part;
use super::targets::{self, PACES_ON_FOOT};
use crate::model::activity::Sport;
use crate::model::steps::{Role, Single, Step, singles_mut};
use crate::model::target::{PaceName, Target};
use crate::model::units::{KILOMETRE, MINUTE, Pace, Seconds};
use crate::model::workout::Length;
use crate::workout::grammar::{Aim, Clause, Joint, Written};
use crate::workout::limits;
use crate::workout::words::{Term, Terms};

pub const ENDS: Terms = enumset::enum_set!(Term::Warmup | Term::Cooldown);
/// What a label, as in "Warm-up: 10 min", passes on.
const OF_A_LABEL: Terms = enumset::enum_set!(
    Term::Warmup | Term::Cooldown | Term::Pause | Term::Between | Term::Strides | Term::Total
);
/// These say nothing of a step.
pub const IDLE: Terms =
    enumset::enum_set!(Term::Filler | Term::About | Term::In | Term::Short | Term::Away | Term::Goal);

pub struct Outline<'c> {
    pub parts: Vec<Part<'c>>,
    pub stated: Vec<Measured>,
    /// Holds the targets that stand apart from any step.
    pub general: Single,
    /// How many repeats it is inside.
    pub depth: usize,
}

impl Reader<'_> {
    pub fn outline<'c>(&mut self, clauses: &'c [Clause], depth: usize) -> Result<Outline<'c>> {
        limits::check_depth(depth)?;
        let mut outline =
            Outline { parts: Vec::new(), stated: Vec::new(), general: Single::new(Role::Work), depth };
        let mut label: Option<&Clause> = None;
        let mut index = 0;
        while let Some(clause) = clauses.get(index) {
            let (previous, after) =
                (index.checked_sub(1).map(|previous| &clauses[previous]), &clauses[index + 1..]);
            index += 1;
            if !outline.parts.is_empty() && is_an_alternative(clause, after) {
                index += after.iter().take_while(|next| goes_on_from(clause, next)).count();
                continue;
            }
            label = label.filter(|label| reaches(label, previous, clause));
            let labelled = label.map(|label| label.words).unwrap_or_default();
            let passed_on = if outline.parts.is_empty() { labelled - Term::Pause } else { labelled };
            let own_end = clause.says(ENDS);
            let words = clause.words | (passed_on & if own_end { OF_A_LABEL - ENDS } else { OF_A_LABEL });
            if clause.is_prose()
                || is_a_passing_figure(&outline, clause)
                || label.is_some_and(|label| label.says(Term::Weekly | Term::Aside) && label.is_prose())
            {
                if !clause.has_figure() {
                    label = Some(clause).filter(|_| after.first().is_some_and(|next| next.is_introduced));
                    self.cap_in_prose(&mut outline, clause)?;
                }
            } else if !clause.counts.is_empty() {
                index += self.set(&mut outline, clause, words, after)?;
            } else if clause.amount.is_some() {
                self.amount(&mut outline, clause, words, after)?;
            } else if after.first().is_some_and(|next| is_a_label(clause, next)) {
                label = Some(clause);
                self.remark(&mut outline, clause, true)?;
                continue;
            } else {
                self.without_figure(&mut outline, clause, words)?;
            }
            if let Some(last) = outline.parts.last_mut().filter(|last| std::ptr::eq(last.clause, clause)) {
                give_target(last, targets::of_words(labelled));
            }
        }
        Ok(outline)
    }

    /// Advice is passed over, but for a heart rate: "try to keep your heart rate under 140".
    fn cap_in_prose(&mut self, outline: &mut Outline, clause: &Clause) -> Result<()> {
        for &(aim, extent) in &clause.aims {
            if matches!(aim, Aim::Whole(Target::Hr { .. })) && !clause.says(Term::Aside) {
                self.aim_at(&mut outline.general, aim, extent)?;
            }
        }
        Ok(())
    }

    fn amount<'c>(
        &mut self,
        outline: &mut Outline<'c>,
        clause: &'c Clause,
        words: Terms,
        after: &[Clause],
    ) -> Result<()> {
        let Some(amount) = clause.amount else { return Ok(()) };
        if let Some(pace) = self.pace_in_brackets(outline, clause) {
            let Some(step) = last_work(outline) else { return Ok(()) };
            return self.aim_at(step, pace, amount.extent);
        }
        if self.join_set(outline, clause, words, after)? {
            return Ok(());
        }
        let is_a_pause = outline.parts.last().is_some_and(|last| is_a_pause(last, clause, words, after));
        let place = match outline.depth {
            _ if is_a_pause => Place::Recovery,
            0 => Place::Alone,
            _ => Place::InSet,
        };
        let Some(measured) = self.measure(clause, words, place)? else {
            return self.remark(outline, clause, false);
        };
        self.used.insert(amount.extent);
        if is_a_total(outline, clause, words, measured.length) {
            // "18 min total at tempo" only adds up the work.
            let is_of_the_work =
                clause.says(Term::At) || targets::of_words(clause.words).is_some_and(targets::is_hard);
            if outline.parts.is_empty() || !is_of_the_work {
                outline.stated.push(measured);
            }
            return self.remark(outline, clause, true);
        }
        if self.restates(outline, clause, measured) {
            return self.remark(outline, clause, false);
        }
        let mut step = Single::new(Role::Work);
        measured.put_in(&mut step);
        step.role = role(outline, words, measured.length, is_a_pause);
        step.between = step.role == Role::Recovery && words.contains(Term::Between) && outline.depth > 0;
        self.describe(&mut step, clause)?;
        outline.parts.push(Part::new(Step::Single(step), clause, words));
        Ok(())
    }

    /// Gives a step the clause's targets, in figures or else in words.
    pub fn describe(&mut self, step: &mut Single, clause: &Clause) -> Result<()> {
        self.aim(step, clause)?;
        // Higdon's "5 mi pace"
        let at_goal = clause.says(Term::Pace)
            && clause.unknown == 0
            && (clause.words - IDLE - Term::At - Term::Run).len() == 1;
        let by_words = targets::of_words(clause.words).or(at_goal.then(|| Target::named(PaceName::Goal)));
        if step.target.is_none() && !matches!(step.role, Role::Recovery | Role::Strides) {
            step.target = by_words;
        }
        Ok(())
    }

    /// "at T pace (6:04-6:19)"
    fn pace_in_brackets(&self, outline: &Outline, clause: &Clause) -> Option<Aim> {
        let amount = clause.amount.filter(|amount| amount.unit == Written::Clock)?;
        let unit = self.own_unit().or(self.setting.units.any())?;
        let is_a_pace = PACES_ON_FOOT.contains(&Pace::of(unit.length(), Seconds(amount.low)).0);
        let follows_a_step = !outline.parts.is_empty()
            && matches!(clause.joint, Joint::Bracket | Joint::Space | Joint::Comma | Joint::Dash);
        let is_a_run = self.setting.sport == Sport::Run;
        let is_plain = (clause.words - IDLE).is_empty() && clause.aims.is_empty();
        (is_a_pace
            && follows_a_step
            && is_a_run
            && is_plain
            && (clause.joint == Joint::Bracket || amount.low < amount.high))
            .then_some(Aim::BareClock { fastest: Seconds(amount.low), slowest: Some(Seconds(amount.high)) })
    }

    /// "8 mi (13 km)", "8 km in 45 min"
    fn restates(&self, outline: &mut Outline, clause: &Clause, measured: Measured) -> bool {
        let is_first = outline.parts.len() == 1;
        let Some(last) = outline.parts.last_mut() else { return false };
        let Some(before) = last.measured() else { return false };
        let is_plain = (clause.words - IDLE - Term::At - Term::Pace).is_empty();
        let is_close =
            matches!(clause.joint, Joint::Bracket | Joint::In) || (clause.joint == Joint::Slash && is_plain);
        let pace = match (before.length, measured.length) {
            (Length::Distance(distance), Length::Time(time))
            | (Length::Time(time), Length::Distance(distance)) => Pace::of(distance, time),
            _ => {
                let other_unit =
                    last.clause.amount.map(|amount| amount.unit) != clause.amount.map(|amount| amount.unit);
                let is_the_same =
                    measured.length.share_of(before.length).is_some_and(|share| (share - 1.0).abs() < 0.08);
                return is_close && other_unit && is_the_same;
            }
        };
        let is_loose = matches!(
            clause.joint,
            Joint::Space | Joint::Comma | Joint::Dash | Joint::At | Joint::Colon | Joint::Bullet
        );
        let is_loose = is_loose
            || (is_plain && matches!(clause.joint, Joint::Stop | Joint::Line) && !clause.line.is_listed);
        let is_of_the_whole =
            is_first && last.role() == Some(Role::Work) && is_loose && !clause.says(ENDS | Term::Pause);
        let paces = match self.setting.sport {
            Sport::Run => 150.0..=900.0,
            Sport::Ride => 60.0..=400.0,
            Sport::Swim => 600.0..=3000.0,
            _ => 150.0..=2000.0,
        };
        let has_no_role = is_plain
            || (clause.joint != Joint::Comma
                && !clause.says(ENDS | Term::Pause | Term::Part | Term::Hard | Term::Tempo));
        let restates =
            (is_close || is_of_the_whole) && has_no_role && paces.contains(&pace.0) && last.also.is_none();
        if restates {
            last.also = Some(measured);
        }
        restates
    }

    /// A clause with no amount may still be a step: "warm-up", "jog back", "finish fast".
    fn without_figure<'c>(
        &mut self,
        outline: &mut Outline<'c>,
        clause: &'c Clause,
        words: Terms,
    ) -> Result<()> {
        let last = outline.parts.last();
        let role = match last {
            _ if clause.unknown > 2 => None,
            Some(last)
                if last.role() == Some(Role::Warmup)
                    && clause.says(Term::Cooldown)
                    && matches!(clause.joint, Joint::And | Joint::Slash) =>
            {
                // "2 mi warm-up and cool-down"
                let same = last.single().map(|warm_up| Single { role: Role::Cooldown, ..warm_up.clone() });
                outline.parts.extend(same.map(|step| Part::new(Step::Single(step), clause, words)));
                return Ok(());
            }
            _ if clause.says(Term::Warmup) => Some(Role::Warmup),
            _ if clause.says(Term::Cooldown) => Some(Role::Cooldown),
            Some(_) if clause.says(Term::Part) && clause.sentence == 0 => Some(Role::Work),
            _ => None,
        };
        let Some(role) = role else {
            super::sets::note_recovery(outline, clause);
            return self.remark(outline, clause, false);
        };
        let mut step = Single::new(role);
        self.describe(&mut step, clause)?;
        if role != Role::Work || step.target.is_some() {
            outline.parts.push(Part::new(Step::Single(step), clause, words));
        }
        Ok(())
    }

    /// The targets of a clause that is no step are for the step before it or, failing that, for the whole.
    pub fn remark(&mut self, outline: &mut Outline, clause: &Clause, is_general: bool) -> Result<()> {
        let is_near = !is_general
            && outline
                .parts
                .last()
                .is_some_and(|last| last.clause.sentence == clause.sentence || clause.is_bracketed);
        // "2 km warm-up, then 4:30/km"
        let is_near = is_near
            && !(outline.parts.last().and_then(Part::role) == Some(Role::Warmup)
                && matches!(clause.joint, Joint::Then | Joint::Plus));
        let is_an_opening = clause.sentence == 0 && (outline.parts.is_empty() || is_general);
        let by_words = targets::of_words(clause.words)
            .filter(|_| clause.unknown <= 1 && !clause.says(Term::Pause | Term::Strides));
        match last_work(outline).filter(|_| is_near) {
            Some(step) => {
                self.aim(step, clause)?;
                step.target = step.target.or(by_words.filter(|_| clause.joint < Joint::Stop));
            }
            None if is_an_opening || clause.unknown == 0 => {
                self.aim(&mut outline.general, clause)?;
                outline.general.target =
                    outline.general.target.or(targets::of_words(clause.words).filter(|_| is_an_opening));
            }
            None => {
                for &(aim, extent) in
                    clause.aims.iter().filter(|(aim, _)| !matches!(aim, Aim::Whole(Target::Named(_))))
                {
                    self.aim_at(&mut outline.general, aim, extent)?;
                }
            }
        }
        Ok(())
    }
}

/// The step that a remark is about: the last part, or the work in it.
fn last_work<'o>(outline: &'o mut Outline) -> Option<&'o mut Single> {
    let mut singles = singles_mut(std::slice::from_mut(&mut outline.parts.last_mut()?.step));
    let work = singles.iter().rposition(|single| single.role != Role::Recovery).unwrap_or(0);
    (work < singles.len()).then(|| singles.swap_remove(work))
}

fn give_target(part: &mut Part, target: Option<Target>) {
    for single in singles_mut(std::slice::from_mut(&mut part.step)) {
        if single.role == Role::Work {
            single.target = single.target.or(target);
        }
    }
}

pub fn is_short(length: Length) -> bool {
    match length {
        Length::Distance(distance) => distance <= KILOMETRE,
        Length::Time(duration) => duration <= MINUTE * 5.0,
    }
}

fn is_a_pause(last: &Part, clause: &Clause, words: Terms, after: &[Clause]) -> bool {
    let ends_a_ladder =
        clause.joint == Joint::With && last.clause.joint == Joint::Slash && words.contains(Term::Jog);
    let is_a_walk_break =
        words.contains(Term::Walk) && last.says(Term::Run) && after.iter().any(Clause::has_figure);
    ends_a_ladder || ((words.contains(Term::Pause) || is_a_walk_break) && !words.contains(Term::Run))
}

/// By a word, or by a bullet: "Rolling 400s • 8km", though not "2 km warm-up • 5 km • 2 km cool-down".
fn is_a_total(outline: &Outline, clause: &Clause, words: Terms, length: Length) -> bool {
    let is_a_pause = words.contains(Term::Pause) && !words.contains(Term::Easy);
    // "then easy to 10 km"
    let is_reached =
        clause.says(Term::To) && !clause.says(Term::At) && clause.unknown == 0 && outline.parts.len() > 1;
    let is_called_so = is_reached || (words.contains(Term::Total) && words.is_disjoint(ENDS) && !is_a_pause);
    let is_among_steps = outline.parts.last().is_some_and(|last| {
        last.role() == Some(Role::Warmup) && last.clause.line_number == clause.line_number
    });
    let is_bare = (words - IDLE).is_empty() && clause.aims.is_empty() && clause.unknown == 0;
    let is_set_off = clause.joint == Joint::Bullet && is_bare && !is_among_steps && !is_short(length);
    outline.depth == 0 && (is_called_so || is_set_off)
}

fn role(outline: &Outline, words: Terms, length: Length, is_a_pause: bool) -> Role {
    let last = outline.parts.last();
    let follows_running = last.is_some_and(|last| !last.says(Term::Walk) || last.says(Term::Run));
    let is_a_jog_in_a_set = outline.depth > 0 && words.contains(Term::Jog) && follows_running;
    if words.contains(Term::Warmup) && (last.is_none() || !words.contains(Term::Cooldown)) {
        Role::Warmup
    } else if words.contains(Term::Cooldown) {
        Role::Cooldown
    } else if words.contains(Term::Strides) && is_short(length) {
        Role::Strides
    } else if is_a_jog_in_a_set || (is_a_pause && (outline.depth > 0 || is_short(length))) {
        Role::Recovery
    } else {
        Role::Work
    }
}
