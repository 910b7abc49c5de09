//! The workouts that are still to do, and the only ways in which a rule may change them.
//!
//! So the invariants hold here, whatever a rule asks for: no past day and no race changes, nothing gets longer or
//! harder, a move stays in its week and makes no pair of hard days, and each change has a reason.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::scale::{greater, is_hard, is_intense, lesser, sizes};
use super::situation::{Session, Situation};
use crate::judge::plan::edits::Prescription;
use crate::model::activity::Sport;
use crate::model::advice::{Action, Proposal, Topic};
use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::text::{joined, sentence};
use crate::model::units::Volume;
use crate::model::workout::{Workout, WorkoutType};

pub const HORIZON_DAYS: i64 = 28;
/// A week short of the horizon, so that the day which comes into view each morning raises nothing.
const USUAL_NOTICE_DAYS: i64 = 21;
/// So little over a limit is not worth a change.
pub const TOLERANCE: f64 = 1.1;
/// The easy session that replaces a hard one has this share of its volume.
const EASED_SHARE: f64 = 0.6;
/// Nothing is moved this close to a race.
const UNMOVED_BEFORE_RACE_DAYS: i64 = 10;

/// Why a rule wants something.
#[derive(Debug, Clone)]
pub struct Why {
    pub topic: Topic,
    /// `it is the day before a race`
    pub clause: String,
    /// The figures behind it, as sentences.
    pub detail: Option<String>,
    /// How many days before a workout its change is worth raising.
    pub notice: i64,
}

impl Why {
    pub fn new(topic: Topic, clause: impl Into<String>) -> Why {
        Why { topic, clause: clause.into(), detail: None, notice: USUAL_NOTICE_DAYS }
    }

    fn reason(&self) -> String {
        joined([Some(sentence(&self.clause)), self.detail.clone()]).unwrap_or_default()
    }
}

/// How hard today may be, whatever is planned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Easy,
    Rest,
}

#[derive(Clone)]
pub struct Item<'a> {
    pub planned: &'a Prescription,
    pub date: Day,
    pub workout: Cow<'a, Workout>,
    pub volume: Volume,
    pub is_dropped: bool,
    /// Empty while it is unchanged. One for each topic.
    pub whys: Vec<Why>,
}

impl Item<'_> {
    pub fn is_hard(&self) -> bool {
        !self.is_dropped && is_hard(&self.workout, self.volume)
    }

    pub fn is_changed(&self) -> bool {
        !self.whys.is_empty()
    }

    fn row(&self) -> Row<Proposal> {
        let (old, new) = (&self.planned.workout, &*self.workout);
        let was_gentle = !is_intense(old) && old.kind != WorkoutType::Long;
        let (label, to_date, instead) = if self.is_dropped {
            (Action::Drop, None, None)
        } else if self.date != self.planned.date {
            (Action::Move, Some(self.date), None)
        } else if was_gentle || old.kind == new.kind {
            (Action::Shorten, None, Some(new.text.clone()))
        } else {
            (Action::Replace, None, Some(new.text.clone()))
        };
        let reason = self.whys.iter().map(Why::reason).collect::<Vec<_>>().join(" ");
        let proposal = Proposal { prescribed: old.text.clone(), reason, to_date, instead };
        Row { subject: self.planned.id.clone(), ..Row::plain(self.planned.date, label, proposal) }
    }
}

#[derive(Clone)]
pub struct Agenda<'a> {
    situation: &'a Situation<'a>,
    /// In the order of the plan.
    items: Vec<Item<'a>>,
    pub limit_today: Option<(Limit, Why)>,
    only_for: Option<BTreeSet<Topic>>,
    /// Grows with each change.
    pub revision: usize,
}

impl<'a> Agenda<'a> {
    pub fn as_planned(situation: &'a Situation<'a>) -> Agenda<'a> {
        let coming = Span { from: situation.today, ..situation.window };
        let item = |planned: &&'a Prescription| Item {
            planned,
            date: planned.date,
            workout: Cow::Borrowed(&planned.workout),
            volume: situation.scale.of_workout(&planned.workout),
            is_dropped: false,
            whys: Vec::new(),
        };
        let to_do = situation.graded.still_to_do();
        let items = coming.cut(&to_do, |planned| planned.date).iter().map(item).collect();
        Agenda { situation, items, limit_today: None, only_for: None, revision: 0 }
    }

    /// With a list, a change for any other topic is not made.
    pub fn only_for(self, topics: Option<BTreeSet<Topic>>) -> Agenda<'a> {
        Agenda { only_for: topics, ..self }
    }

    pub fn items(&self) -> &[Item<'a>] {
        &self.items
    }

    /// Those that stand on these days now.
    pub fn on(&self, span: Span) -> impl Iterator<Item = &Item<'a>> + Clone {
        self.items.iter().filter(move |item| !item.is_dropped && span.contains(item.date))
    }

    pub fn next_race(&self) -> Option<Day> {
        self.on(Span::ALL).find(|item| item.workout.is_race()).map(|race| race.date)
    }

    pub fn race_today(&self) -> Option<&Item<'a>> {
        self.on(Span::day(self.situation.today)).find(|item| item.workout.is_race())
    }

    /// Whether today's race comes too soon after illness or a break to be run for a time.
    pub fn races_unready(&self) -> bool {
        let is_unready = |(_, why): &(Limit, Why)| matches!(why.topic, Topic::Illness | Topic::Break);
        self.race_today().is_some() && self.limit_today.as_ref().is_some_and(is_unready)
    }

    /// The past and the agenda as one list, by date.
    pub fn sessions(&self) -> Vec<Session> {
        let planned = |item: &Item| Session::planned(item.date, &item.workout, &self.situation.scale);
        let mut sessions = self.situation.past.clone();
        sessions.extend(self.on(Span::ALL).filter_map(planned));
        sessions.sort_by_key(|session| session.day);
        sessions
    }

    /// The topics that have a change near enough to be worth raising on a day.
    pub fn due_on(&self, day: Day) -> BTreeSet<Topic> {
        let mut topics = BTreeSet::new();
        for item in &self.items {
            topics.extend(
                item.whys.iter().filter(|why| item.planned.date - day <= why.notice).map(|why| why.topic),
            );
        }
        topics
    }

    pub fn rows(&self) -> Vec<Row<Proposal>> {
        self.items.iter().filter(|item| item.is_changed()).map(Item::row).collect()
    }

    /// The places of the workouts on these days that may change. With no sport, those of every sport.
    pub fn open(&self, span: Span, sport: Option<Sport>) -> Vec<usize> {
        let is_open = |item: &Item| {
            span.contains(item.date)
                && sport.is_none_or(|sport| item.workout.sport == sport)
                && item.date - self.situation.today <= HORIZON_DAYS
                && item.planned.plan_id == self.situation.graded.active_plan
                && !item.is_dropped
                && !item.workout.is_race()
        };
        (0..self.items.len()).filter(|place| is_open(&self.items[*place])).collect()
    }

    /// One sport's limit is not today's if today is for another.
    pub fn limit(&mut self, span: Span, sport: Option<Sport>, limit: Limit, why: &Why) {
        let todays: Vec<Sport> =
            self.on(Span::day(self.situation.today)).map(|item| item.workout.sport).collect();
        let concerns_today = sport.is_none_or(|sport| {
            todays.is_empty() || todays.contains(&sport) || todays.contains(&Sport::Other)
        });
        let is_stricter = self.limit_today.as_ref().is_none_or(|(held, _)| limit > *held);
        if span.contains(self.situation.today) && concerns_today && is_stricter {
            self.limit_today = Some((limit, why.clone()));
        }
    }

    /// Drops all but a walk.
    pub fn rest(&mut self, span: Span, why: &Why) {
        self.limit(span, None, Limit::Rest, why);
        for place in self.open(span, None) {
            if self.items[place].workout.sport != Sport::Walk {
                self.replace(place, None, why);
            }
        }
    }

    pub fn drop(&mut self, place: usize, why: &Why) {
        self.replace(place, None, why);
    }

    /// Makes every hard workout a shorter, easy one.
    pub fn keep_easy(&mut self, span: Span, sport: Option<Sport>, why: &Why) {
        self.limit(span, sport, Limit::Easy, why);
        for place in self.open(span, sport) {
            self.ease(place, why);
        }
    }

    pub fn ease(&mut self, place: usize, why: &Why) {
        let item = &self.items[place];
        let whole = greater(item.volume, self.situation.imported_volume(item.planned).unwrap_or_default());
        self.soften(place, lesser(whole * EASED_SHARE, sizes(item.workout.sport).gentle), why);
    }

    /// Makes a hard workout an easy one of at most this volume. One that has no easy form is dropped.
    pub fn soften(&mut self, place: usize, most: Volume, why: &Why) {
        let Item { workout, .. } = &self.items[place];
        if !self.items[place].is_hard() || workout.sport == Sport::Walk {
            return;
        }
        let sizes = sizes(workout.sport);
        let most = lesser(greater(most, sizes.least), sizes.long * (1.0 / TOLERANCE));
        let has_easy_form = Sport::ENDURANCE.contains(&workout.sport);
        let easy = has_easy_form.then(|| self.situation.scale.rewritten(workout, WorkoutType::Easy, most));
        self.replace(place, easy, why);
    }

    /// Cuts a workout that is well over this volume. What is left of tempo or intervals is a plain long or easy session.
    pub fn cap(&mut self, place: usize, most: Volume, why: &Why) {
        let sport = self.items[place].workout.sport;
        if self.items[place].volume > greater(most, sizes(sport).least) * TOLERANCE {
            self.cut(place, most, why);
        }
    }

    /// The same, however little it is over.
    pub fn cut(&mut self, place: usize, most: Volume, why: &Why) {
        let item = &self.items[place];
        let most = greater(most, sizes(item.workout.sport).least);
        if item.volume > most && !item.is_dropped && Sport::ENDURANCE.contains(&item.workout.sport) {
            let kind = match is_intense(&item.workout) {
                true if most > sizes(item.workout.sport).gentle => WorkoutType::Long,
                true => WorkoutType::Easy,
                false => item.workout.kind,
            };
            self.replace(place, Some(self.situation.scale.rewritten(&item.workout, kind, most)), why);
        }
    }

    /// Whether a hard workout could go on a day: with no hard one on it or beside it, but for the one in `place`.
    pub fn has_room_for_hard(&self, day: Day, place: Option<usize>) -> bool {
        let situation = self.situation;
        let around = Span { from: day - 1, to: day + 1 };
        let is_other = |(other, _): &(usize, &Item)| Some(*other) != place;
        let mut others = self.items.iter().enumerate().filter(is_other).map(|(_, item)| item);
        let near = situation
            .graded
            .on(Span { from: around.from - situation.move_days, to: around.to + situation.move_days });
        let mut done =
            near.iter().filter(|graded| situation.done_on(graded).is_some_and(|day| around.contains(day)));
        let before_a_race = Span { from: day, to: day + UNMOVED_BEFORE_RACE_DAYS };
        !others.any(|item| item.is_hard() && around.contains(item.date))
            && !done.any(|graded| situation.is_hard(&graded.prescription.workout))
            && !self.on(before_a_race).any(|item| item.workout.is_race())
            && !situation.excuses.contains_key(&day)
            && situation.is_in_a_plan(day)
    }

    /// Moves an unchanged workout to the next day, if that is free and has room for it.
    pub fn put_off(&mut self, place: usize, why: &Why) -> bool {
        let item = &self.items[place];
        let to = item.date + 1;
        let may_move = self.heeds(why)
            && !item.is_changed()
            && self.situation.week_of(item.date).contains(to)
            && self.on(Span::day(to)).next().is_none()
            && self.has_room_for_hard(to, Some(place));
        if may_move {
            self.items[place].date = to;
            self.give_reason(place, why);
        }
        may_move
    }

    /// A workout that was put off returns to its day, so that each has one change.
    fn replace(&mut self, place: usize, with: Option<Workout>, why: &Why) {
        if !self.heeds(why) {
            return;
        }
        let item = &mut self.items[place];
        item.date = item.planned.date;
        match with {
            Some(workout) => {
                item.volume = self.situation.scale.of_workout(&workout);
                item.workout = Cow::Owned(workout);
            }
            None => (item.is_dropped, item.whys) = (true, Vec::new()),
        }
        self.give_reason(place, why);
    }

    fn heeds(&self, why: &Why) -> bool {
        self.only_for.as_ref().is_none_or(|topics| topics.contains(&why.topic))
    }

    fn give_reason(&mut self, place: usize, why: &Why) {
        let whys = &mut self.items[place].whys;
        if whys.iter().all(|given| given.topic != why.topic) {
            whys.push(why.clone());
        }
        self.revision += 1;
    }
}
