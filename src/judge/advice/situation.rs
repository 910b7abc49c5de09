//! All that the rules know: what was done, what was intended, and what the athlete has said.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::Weekday;

use super::coverage::covered_days;
use super::scale::{Scale, greater, is_hard};
use crate::judge::activities::{Activity, History};
use crate::judge::calendar::Calendar;
use crate::judge::plan::edits::{Prescription, row_subject};
use crate::judge::plan::{Graded, GradedDay};
use crate::judge::race::Setback;
use crate::judge::readiness::Mornings;
use crate::model::activity::Sport;
use crate::model::activity_type::Demand;
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::Row;
use crate::model::labels::Verdict;
use crate::model::plan::{Edit, Plan};
use crate::model::units::Volume;
use crate::model::workout::Workout;

/// Enough for the longest break that has a return, with the training before it.
const DAYS_BACK: i64 = 400;
/// Far enough past the last day that may change to see the whole week or block that it is in.
const DAYS_AHEAD: i64 = 42;

/// One session of endurance training, done or planned.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    pub day: Day,
    pub sport: Sport,
    pub volume: Volume,
    pub is_race: bool,
    pub is_recorded: bool,
}

impl Session {
    pub fn planned(day: Day, workout: &Workout, scale: &Scale) -> Option<Session> {
        let (sport, volume) = (workout.sport, scale.of_workout(workout));
        let counts = !workout.is_rest() && !matches!(sport, Sport::Walk | Sport::Strength);
        counts.then_some(Session { day, sport, volume, is_race: workout.is_race(), is_recorded: false })
    }

    fn done(activity: &Activity, scale: &Scale) -> Option<Session> {
        let Activity { day, sport, race, .. } = *activity;
        let counts = Sport::ENDURANCE.contains(&sport)
            || (sport == Sport::Other && activity.kind.demand() == Demand::Full);
        counts.then(|| Session {
            day,
            sport,
            volume: scale.of_activity(activity),
            is_race: race,
            is_recorded: true,
        })
    }
}

/// The sessions of one sport on some days.
pub fn within(sessions: &[Session], sport: Sport, span: Span) -> impl Iterator<Item = &Session> + Clone {
    span.cut(sessions, |session| session.day).iter().filter(move |session| session.sport == sport)
}

/// The volume of one sport on some days, races aside.
pub fn training_volume(sessions: &[Session], sport: Sport, span: Span) -> Volume {
    within(sessions, sport, span).filter(|session| !session.is_race).map(|session| session.volume).sum()
}

/// The volume of one sport in each of so many weeks before a day, races included. The latest comes first.
pub fn weeks_before(
    sessions: &[Session],
    sport: Sport,
    day: Day,
    weeks: i64,
) -> impl Iterator<Item = Volume> {
    let week = move |back: i64| within(sessions, sport, Span::ending(day - 1 - back * 7, 7));
    (0..weeks).map(move |back| week(back).map(|session| session.volume).sum())
}

pub fn longest(sessions: &[Session], sport: Sport, span: Span) -> Option<Volume> {
    within(sessions, sport, span).map(|session| session.volume).reduce(greater)
}

pub struct Excuse<'a> {
    pub is_away: bool,
    pub reason: Option<&'a str>,
}

pub struct Situation<'a> {
    pub today: Day,
    pub week_starts: Weekday,
    pub move_days: i64,
    pub window: Span,
    pub scale: Scale,
    pub facts: &'a Facts,
    pub history: &'a History<'a>,
    pub graded: &'a Graded,
    pub readiness: &'a Mornings,
    /// What was recorded and, on days that no source covers, what was planned. By date.
    pub past: Vec<Session>,
    /// The plans as they were imported, by date.
    pub intended: Vec<Session>,
    pub excuses: BTreeMap<Day, Excuse<'a>>,
    /// The volumes of the active plan's workouts as they were imported, by their origins. Empty if it has no edit.
    imported_volumes: HashMap<String, Volume>,
    covered: BTreeSet<Day>,
    plan_spans: Vec<Span>,
}

impl<'a> Situation<'a> {
    pub fn new(
        facts: &'a Facts,
        history: &'a History<'a>,
        graded: &'a Graded,
        readiness: &'a Mornings,
        rules: &Rules,
        calendar: &Calendar,
    ) -> Situation<'a> {
        let today = calendar.today;
        let window = Span { from: today - DAYS_BACK, to: today + DAYS_AHEAD };
        let plans = || graded.days.chunk_by(|a, b| a.prescription.plan_id == b.prescription.plan_id);
        let span_of =
            |days: &[GradedDay]| Some(Span { from: days.first()?.row.date, to: days.last()?.row.date });
        let mut situation = Situation {
            today,
            week_starts: rules.week_starts,
            move_days: rules.move_days,
            window,
            scale: Scale { habits: history.habits(today), units: rules.units },
            facts,
            history,
            graded,
            readiness,
            past: Vec::new(),
            intended: Vec::new(),
            excuses: excuses(facts, graded, history, today),
            imported_volumes: HashMap::new(),
            covered: covered_days(window, facts, &history.counted, calendar),
            plan_spans: plans().filter_map(span_of).collect(),
        };
        situation.read_the_past();
        situation.read_the_plan_as_imported();
        situation
    }

    fn read_the_past(&mut self) {
        let recorded =
            self.activities(self.window).iter().filter_map(|done| Session::done(done, &self.scale));
        let assumed = self.graded.on(self.window).iter().filter(|day| self.is_assumed(day));
        let assumed =
            assumed.filter_map(|day| Session::planned(day.row.date, &day.prescription.workout, &self.scale));
        self.past = recorded.chain(assumed).collect();
        self.past.sort_by_key(|session| session.day);
    }

    fn read_the_plan_as_imported(&mut self) {
        let edited = self.facts.plans.last().filter(|plan| !plan.edits.is_empty());
        for GradedDay { prescription, .. } in self.graded.on(self.window) {
            if edited.is_none_or(|plan| plan.id != prescription.plan_id) {
                self.intended.extend(Session::planned(prescription.date, &prescription.workout, &self.scale));
            }
        }
        let Some(plan) = edited else { return };
        let imported = self.facts.library.planned(self.window.cut(&plan.slots, |slot| slot.date));
        for day in imported.chunk_by(|a, b| a.date == b.date) {
            for (planned, place) in day.iter().zip(1..) {
                if let Some(session) = Session::planned(planned.date, &planned.workout, &self.scale) {
                    self.imported_volumes.insert(row_subject(planned.date, place), session.volume);
                    self.intended.push(session);
                }
            }
        }
        self.intended.sort_by_key(|session| session.day);
    }

    pub fn activities(&self, span: Span) -> &'a [Activity<'a>] {
        span.cut(&self.history.counted, |activity| activity.day)
    }

    /// A workout of a past day that no source covers is taken to have been done.
    pub fn is_assumed(&self, day: &GradedDay) -> bool {
        let is_unpaid = day.row.label != Verdict::Done && day.row.detail.likely_done_on.is_none();
        is_unpaid && day.prescription.is_owed() && day.row.date < self.today && !self.is_covered(day.row.date)
    }

    /// The day on which a workout was done, as far as is known or assumed.
    pub fn done_on(&self, day: &GradedDay) -> Option<Day> {
        let Row { date, label, detail, .. } = &day.row;
        let on_its_own = (*label == Verdict::Done || self.is_assumed(day)).then_some(*date);
        detail.moved_to.or(detail.likely_done_on).or(on_its_own)
    }

    /// What a workout that was done counts for: no more than it asked, and no more than was done of it.
    pub fn credited(&self, day: &GradedDay) -> Volume {
        self.scale.of_workout(&day.prescription.workout) * day.row.value.map_or(1.0, |share| share.min(1.0))
    }

    /// The workout that an activity pays for.
    pub fn paid_by(&self, activity: &Activity) -> Option<&'a GradedDay> {
        let near = Span { from: activity.day - self.move_days, to: activity.day + self.move_days };
        self.graded.on(near).iter().find(|day| day.row.detail.activity_ids.contains(activity.id()))
    }

    pub fn is_covered(&self, day: Day) -> bool {
        self.covered.contains(&day)
    }

    pub fn is_in_a_plan(&self, day: Day) -> bool {
        self.plan_spans.iter().rev().any(|span| span.contains(day))
    }

    /// Whether a day with no session is known to be without one.
    pub fn is_accounted_for(&self, day: Day) -> bool {
        self.is_covered(day) || self.is_in_a_plan(day)
    }

    pub fn is_ill_on(&self, day: Day) -> bool {
        self.excuses.get(&day).is_some_and(|excuse| !excuse.is_away)
    }

    /// Whether illness or a break has only just ended, or goes on.
    pub fn is_after_time_off(&self, setbacks: &[Setback]) -> bool {
        let lately = Span::ending(self.today, 7);
        lately.iter().any(|day| self.is_ill_on(day))
            || setbacks.iter().any(|setback| setback.off.to >= lately.from)
    }

    /// What a workout held before any edit. Cuts are measured from this, so that they do not add up.
    pub fn imported_volume(&self, planned: &Prescription) -> Option<Volume> {
        match self.imported_volumes.get(&planned.origin) {
            None if self.imported_volumes.is_empty() => Some(self.scale.of_workout(&planned.workout)),
            volume => volume.copied(),
        }
    }

    pub fn is_hard(&self, workout: &Workout) -> bool {
        is_hard(workout, self.scale.of_workout(workout))
    }

    pub fn week_of(&self, day: Day) -> Span {
        day.week(self.week_starts)
    }

    /// The active plan's last race, unless it is over or excused.
    pub fn coming_race(&self) -> Option<&'a Prescription> {
        self.graded.race().filter(|race| race.date >= self.today && race.is_owed())
    }
}

/// An older plan's cannot be undone. So inside the active plan they hold only for past days, until training resumed.
fn excuses<'a>(
    facts: &'a Facts,
    graded: &Graded,
    history: &History,
    today: Day,
) -> BTreeMap<Day, Excuse<'a>> {
    let of_plans = |plans: &'a [Plan]| -> BTreeMap<Day, Excuse<'a>> {
        let excuse = |edit: &'a Edit| match edit {
            Edit::Excuse { date, reason, away } => {
                Some((*date, Excuse { is_away: *away, reason: reason.as_deref() }))
            }
            _ => None,
        };
        plans.iter().flat_map(|plan| &plan.edits).filter_map(excuse).collect()
    };
    let (older, active) = facts.plans.split_at(facts.plans.len().saturating_sub(1));
    let active_from = graded.active().first().map_or(Day::LATEST, |day| day.row.date);
    let mut excuses = of_plans(older);
    let (mut eve, mut has_resumed) = (None, false);
    excuses.retain(|&day, _| {
        let has_trained = !Span::day(day).cut(&history.counted, |activity| activity.day).is_empty();
        has_resumed = has_trained || (has_resumed && eve == Some(day - 1));
        eve = Some(day);
        day < active_from || (day < today && !has_resumed)
    });
    excuses.extend(of_plans(active));
    excuses
}
