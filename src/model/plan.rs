//! A plan: which entry stands on which day, and the athlete's edits. Both name entries by id, so they outlast any
//! change in how an entry is read. The JSON forms are stored.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::day::{Day, Span};
use super::entry::EntryId;
use super::units::Seconds;
use super::workout::Workout;

pub const NO_PLAN: &str = "there is no training plan yet: add one with `formd plan import FILE`";

/// What an agent gives the athlete, since it can change nothing itself.
pub const EDIT_COMMANDS: [&str; 6] = [
    "`formd plan move FROM TO` moves a workout",
    "`formd plan swap A B` exchanges two days",
    "`formd plan skip DATE` drops a workout",
    "`formd plan set DATE \"Easy 8 km\"` replaces one",
    "`formd plan excuse FROM [TO]` is for days ill or injured, and with `--away` for days well but unable to train",
    "`formd plan reset FROM [TO]` undoes edits",
];

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkoutId {
    pub entry: EntryId,
    /// Which of the entry's sessions, from 0. None is the whole entry, however many it is read as.
    pub session: Option<usize>,
}

impl WorkoutId {
    pub fn whole(entry: EntryId) -> WorkoutId {
        WorkoutId { entry, session: None }
    }

    pub fn overlaps(&self, other: &WorkoutId) -> bool {
        self.entry == other.entry
            && self.session.zip(other.session).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub date: Day,
    pub workout: WorkoutId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Without `replaces`, the whole day is replaced.
    Set {
        date: Day,
        replaces: Option<WorkoutId>,
        with: Vec<WorkoutId>,
        /// Where a workout was added: how many at the start of `with` are what the day already had.
        #[serde(default)]
        retained: usize,
    },
    Move {
        workout: WorkoutId,
        from: Day,
        to: Day,
        /// What a later import has on `from` instead. It leaves that day, though the workout stays as it was.
        in_place_of: Option<WorkoutId>,
    },
    Excuse {
        date: Day,
        reason: Option<String>,
        /// The athlete is well, and only unable to train.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        away: bool,
    },
}

impl Edit {
    pub fn replacing(old: &Planned, with: Vec<WorkoutId>) -> Edit {
        Edit::Set { date: old.date, replaces: Some(old.id.clone()), with, retained: 0 }
    }

    pub fn dropping(old: &Planned) -> Edit {
        Edit::replacing(old, vec![WorkoutId::whole(EntryId::rest())])
    }

    pub fn days(&self) -> Vec<Day> {
        match self {
            Edit::Set { date, .. } | Edit::Excuse { date, .. } => vec![*date],
            Edit::Move { from, to, .. } => vec![*from, *to],
        }
    }

    pub fn touches(&self, span: Span) -> bool {
        self.days().into_iter().any(|day| span.contains(day))
    }
}

/// Why a calendar's day owes nothing. The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Absence {
    Sick,
    Injured,
    Away,
}

impl Absence {
    pub fn excusing(self, date: Day) -> Edit {
        Edit::Excuse { date, reason: Some(self.to_string()), away: self == Absence::Away }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub id: i64,
    pub goal: Option<Seconds>,
    /// As imported, by date.
    pub slots: Vec<Slot>,
    /// In the order in which they were made.
    pub edits: Vec<Edit>,
}

/// One workout on its day.
#[derive(Debug, Clone)]
pub struct Planned {
    pub date: Day,
    pub id: WorkoutId,
    pub workout: Workout,
}

/// Two are equal when they prescribe the same for the same day, however each was written.
impl PartialEq for Planned {
    fn eq(&self, other: &Planned) -> bool {
        self.date == other.date && self.workout == other.workout
    }
}

impl Planned {
    pub fn rest(date: Day) -> Planned {
        Planned { date, id: WorkoutId::whole(EntryId::rest()), workout: Workout::rest() }
    }

    pub fn is(&self, date: Day, id: &WorkoutId) -> bool {
        self.date == date && self.id == *id
    }
}

/// What each entry is read as: one workout, or several sessions.
#[derive(Debug, Clone, Default)]
pub struct Library(pub HashMap<EntryId, Vec<Workout>>);

impl Library {
    fn sessions(&self, entry: &EntryId) -> &[Workout] {
        self.0.get(entry).map_or(&[], Vec::as_slice)
    }

    /// The workouts that an id names, on a day. Where a reader now finds fewer sessions, a later one means the last.
    pub fn on(&self, date: Day, id: &WorkoutId) -> Vec<Planned> {
        if id.entry == EntryId::rest() {
            return vec![Planned::rest(date)];
        }
        let sessions = self.sessions(&id.entry);
        let mut planned = Vec::new();
        for (index, workout) in sessions.iter().enumerate() {
            if id.session.is_none_or(|named| named.min(sessions.len() - 1) == index) {
                let id =
                    WorkoutId { entry: id.entry.clone(), session: (sessions.len() > 1).then_some(index) };
                planned.push(Planned { date, id, workout: workout.clone() });
            }
        }
        planned
    }

    /// The workouts of these slots, tidied.
    pub fn planned(&self, slots: &[Slot]) -> Vec<Planned> {
        let mut planned = slots.iter().flat_map(|slot| self.on(slot.date, &slot.workout)).collect();
        tidy(&mut planned);
        planned
    }

    /// The slots that hold these workouts. An entry is named whole wherever all its sessions stand together.
    pub fn slots(&self, planned: &[Planned]) -> Vec<Slot> {
        let is_next_session = |a: &Planned, b: &Planned| {
            (a.date, &a.id.entry) == (b.date, &b.id.entry) && a.id.session < b.id.session
        };
        let mut slots = Vec::new();
        for together in planned.chunk_by(is_next_session) {
            let (date, entry) = (together[0].date, &together[0].id.entry);
            if together.len() == self.sessions(entry).len() {
                slots.push(Slot { date, workout: WorkoutId::whole(entry.clone()) });
            } else {
                slots.extend(together.iter().map(|session| Slot { date, workout: session.id.clone() }));
            }
        }
        slots
    }

    pub fn ids(&self, planned: &[Planned]) -> Vec<WorkoutId> {
        self.slots(planned).into_iter().map(|slot| slot.workout).collect()
    }
}

/// The first to the last day of date-ordered workouts.
pub fn span_of(planned: &[Planned]) -> Option<Span> {
    Some(Span { from: planned.first()?.date, to: planned.last()?.date })
}

/// One day's share of date-ordered workouts.
pub fn on_day(planned: &[Planned], day: Day) -> &[Planned] {
    Span::day(day).cut(planned, |planned| planned.date)
}

/// Puts workouts in date order, and drops a rest from a day that already has anything else.
pub fn tidy(planned: &mut Vec<Planned>) {
    planned.sort_by_key(|planned| (planned.date, planned.workout.is_rest()));
    planned.dedup_by(|later, earlier| later.date == earlier.date && later.workout.is_rest());
}
