//! Reads the active plan as a coach would, whatever has been done of it.

use std::collections::BTreeSet;

use super::rules::ramp::Rise;
use super::rules::spike::Jump;
use super::rules::taper::race_week;
use super::scale::{doing, greater, sizes};
use super::situation::{Session, Situation, training_volume, within};
use crate::judge::plan::edits::Prescription;
use crate::model::activity::Sport;
use crate::model::advice::{Finding, Note, Topic};
use crate::model::day::{Day, Span};
use crate::model::units::Volume;

/// A plan's first week is all the base that its second has.
const JUMP_KNOWN_DAYS: i64 = 7;
const RISE_KNOWN_DAYS: i64 = 5;
const RECENT_DAYS: i64 = 28;
/// Of the peak of the weeks before.
const TAPERED_BELOW: f64 = 0.9;
const PEAK_OF_WEEKS: i64 = 4;

struct Reviewer<'a> {
    situation: &'a Situation<'a>,
    /// The plan's workouts that are owed, by date.
    owed: Vec<&'a Prescription>,
    /// What was recorded before the plan, and then the plan.
    sessions: Vec<Session>,
    span: Span,
}

fn finding(date: Day, topic: Topic, text: String) -> Finding {
    Finding { date, note: Note { topic, text } }
}

/// By date. Of a plan that is running, only what is still to come.
pub fn findings(situation: &Situation) -> Vec<Finding> {
    let active = situation.graded.active();
    let Some((first, last)) = active.first().zip(active.last()) else { return Vec::new() };
    let span = Span { from: first.row.date, to: last.row.date };
    let planned = active.iter().map(|day| &day.prescription);
    let before = situation.past.iter().copied().filter(|session| session.day < span.from);
    let in_plan = planned
        .clone()
        .filter_map(|planned| Session::planned(planned.date, &planned.workout, &situation.scale));
    let reviewer = Reviewer {
        situation,
        owed: planned.filter(|planned| planned.is_owed()).collect(),
        sessions: before.chain(in_plan).collect(),
        span,
    };
    let mut findings =
        [reviewer.start(), reviewer.jumps(), reviewer.rises(), reviewer.hard_days(), reviewer.taper()]
            .concat();
    findings.retain(|finding| finding.date >= situation.today || span.to < situation.today);
    findings.sort_by_key(|finding| finding.date);
    findings
}

impl Reviewer<'_> {
    /// The week with which the athlete joins the plan, against what they have really done.
    fn start(&self) -> Vec<Finding> {
        let Situation { today, scale, .. } = self.situation;
        let lately = Span::ending(*today - 1, RECENT_DAYS);
        let recorded: Vec<Session> =
            self.situation.past.iter().copied().filter(|session| session.is_recorded).collect();
        let has_joined = self
            .situation
            .graded
            .active()
            .iter()
            .any(|day| !day.row.detail.activity_ids.is_empty() && day.row.date < *today - 6);
        let is_known =
            lately.iter().filter(|day| self.situation.is_covered(*day)).count() as i64 >= RECENT_DAYS / 4;
        if has_joined || !is_known || self.span.to < *today {
            return Vec::new();
        }
        let from = self.span.from.max(*today);
        let far_above = |sport: Sport| {
            let volume = training_volume(&self.sessions, sport, Span { from, to: from + 6 });
            let opening = format!("The week from {} has", from.short());
            if within(&recorded, sport, lately).next().is_none() && volume > sizes(sport).long {
                let amount = scale.text(sport, volume);
                return Some(format!(
                    "{opening} {amount} of {}, and the last four weeks had none. Start lower.",
                    doing(sport)
                ));
            }
            let rise =
                Rise::to(volume, sport, Span { from: *today, to: *today + 6 }, &recorded, RISE_KNOWN_DAYS)?;
            Some(format!("{opening} {}. That is far above what you do now: start lower.", rise.clause(scale)))
        };
        Sport::ENDURANCE
            .into_iter()
            .filter_map(far_above)
            .map(|text| finding(from, Topic::Start, text))
            .collect()
    }

    fn jumps(&self) -> Vec<Finding> {
        let scale = &self.situation.scale;
        let jump = |planned: &&Prescription| {
            let (workout, day) = (&planned.workout, planned.date);
            let jump =
                Jump::to(scale.of_workout(workout), workout.sport, day, &self.sessions, JUMP_KNOWN_DAYS)?;
            (jump.is_steep() && !workout.is_race()).then(|| {
                finding(day, Topic::Spike, format!("A jump on {}: {}.", day.short(), jump.clause(scale)))
            })
        };
        self.owed.iter().filter_map(jump).collect()
    }

    fn rises(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let second_week = self.situation.week_of(self.span.from).to + 1;
        for week in
            (Span { from: second_week, ..self.span }).iter().step_by(7).map(|day| self.situation.week_of(day))
        {
            for sport in Sport::ENDURANCE {
                let volume = training_volume(&self.sessions, sport, week);
                if let Some(rise) = Rise::to(volume, sport, week, &self.sessions, RISE_KNOWN_DAYS) {
                    let clause = rise.clause(&self.situation.scale);
                    findings.push(finding(
                        week.to,
                        Topic::Ramp,
                        format!("A steep ramp: the week from {} has {clause}.", week.from.short()),
                    ));
                }
            }
        }
        findings
    }

    /// A triathlete's hard days in different sports follow each other by design, and so do the legs of a race.
    fn hard_days(&self) -> Vec<Finding> {
        let title =
            |planned: &Prescription| format!("{:?}", planned.workout.title(self.situation.scale.units));
        let hard: Vec<&Prescription> =
            self.owed.iter().copied().filter(|planned| self.situation.is_hard(&planned.workout)).collect();
        let (mut findings, mut told) = (Vec::new(), BTreeSet::new());
        for (place, first) in hard.iter().enumerate() {
            for second in hard[place + 1..].iter().take_while(|second| second.date - first.date <= 1) {
                let (is_same_day, is_before_a_race) = (first.date == second.date, second.workout.is_race());
                let clashes = match (first.workout.is_race(), is_before_a_race) {
                    (true, true) => false,
                    (false, true) if !is_same_day => true,
                    _ => first.workout.sport == second.workout.sport,
                };
                if !clashes || !told.insert((first.date, second.date)) {
                    continue;
                }
                let (one, other, day) = (title(first), title(second), first.date.short());
                let text = match (is_same_day, is_before_a_race) {
                    (false, true) => {
                        format!("A hard workout on the eve of a race: {one} on {day}, before {other}.")
                    }
                    (true, _) => format!("Two hard workouts on one day: {one} and {other} on {day}."),
                    (false, false) => format!("Hard days back to back: {one} on {day}, then {other}."),
                };
                findings.push(finding(second.date, Topic::HardDays, text));
            }
        }
        findings
    }

    fn taper(&self) -> Vec<Finding> {
        let Some(race) = self.situation.graded.race() else { return Vec::new() };
        // Like for like: the same six weekdays of the weeks before.
        let volume_of =
            |sport, back: i64| training_volume(&self.sessions, sport, race_week(race.date - back * 7));
        let untapered = |sport: Sport| {
            let (last, peak): (Volume, Volume) = (
                volume_of(sport, 0),
                (1..=PEAK_OF_WEEKS).map(|back| volume_of(sport, back)).reduce(greater)?,
            );
            (peak >= sizes(sport).long && last > peak * TAPERED_BELOW).then(|| {
                let text = |volume| self.situation.scale.text(sport, volume);
                format!(
                    "No taper: the six days before the race on {} have {} of {}, against at most {} on those days of the weeks before. A third to a half less is usual.",
                    race.date.short(), text(last), doing(sport), text(peak)
                )
            })
        };
        let sports = Sport::ENDURANCE
            .into_iter()
            .filter(|sport| race.workout.sport == *sport || race.workout.sport == Sport::Other);
        sports.filter_map(untapered).take(1).map(|text| finding(race.date, Topic::Taper, text)).collect()
    }
}
