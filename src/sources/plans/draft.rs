//! A plan as it was understood, from its dated entries.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use super::MOST_WORKOUTS;
use crate::model::day::Day;
use crate::model::entry::{Entry, EntryId};
use crate::model::plan::{Library, Planned, Slot, WorkoutId};
use crate::workout;
use crate::workout::quantity::NoUnit;

/// Where more workouts than one in so many lack their unit, it is the plan that does.
const ONE_IN_WITHOUT_UNIT: usize = 5;

/// An entry on its day, with its place in the file.
#[derive(Debug, Clone)]
pub struct Dated {
    pub place: String,
    pub date: Day,
    pub entry: Entry,
}

/// What was understood, with everything that a person should check.
#[derive(Debug, Default)]
pub struct Draft {
    /// By date.
    pub slots: Vec<Slot>,
    pub entries: HashMap<EntryId, Entry>,
    pub library: Library,
    pub doubts: Doubts,
}

/// Each doubt once, with the places that raised it.
#[derive(Debug, Default)]
pub struct Doubts(BTreeMap<String, Places>);

#[derive(Debug, Default)]
struct Places {
    /// How many other doubts were raised before this one.
    order: usize,
    all: Vec<String>,
}

impl Doubts {
    pub fn note(&mut self, place: &str, doubt: String) {
        let order = self.0.len();
        let places = &mut self.0.entry(doubt).or_insert(Places { order, all: Vec::new() }).all;
        if !place.is_empty() && places.last().is_none_or(|last| last != place) {
            places.push(place.to_owned());
        }
    }

    /// Those about the plan's layout come first.
    pub fn lines(&self) -> Vec<String> {
        let mut doubts: Vec<(&String, &Places)> = self.0.iter().collect();
        doubts.sort_by_key(|(_, places)| (!places.all.is_empty(), places.order));
        let line = |(doubt, places): (&String, &Places)| match &places.all[..] {
            [] => doubt.clone(),
            [place] => format!("{place}: {doubt}"),
            [first, second] => format!("{first} and {second}: {doubt}"),
            [first, rest @ ..] => format!("{first} and {} more: {doubt}", rest.len()),
        };
        doubts.into_iter().map(line).collect()
    }
}

impl Draft {
    pub fn of(entries: Vec<Dated>, doubts: Doubts) -> Result<Draft> {
        let mut draft = Draft { doubts, ..Draft::default() };
        let mut count = 0;
        let workouts = entries.iter().filter(|dated| {
            dated.entry.text.contains(char::is_numeric) || dated.entry.cells.distance.is_some()
        });
        let mut spare = workouts.count() / ONE_IN_WITHOUT_UNIT;
        // A plan says the same many times over.
        let mut doubts_of: HashMap<EntryId, Vec<String>> = HashMap::new();
        for Dated { place, date, mut entry } in entries {
            let mut read = draft.read(&entry, &mut doubts_of);
            if let Err(error) = &read
                && error.is::<NoUnit>()
                && spare > 0
            {
                spare -= 1;
                draft.doubts.note(&place, format!("{error}; it is not used"));
                entry.cells.distance = Some(workout::NO_TARGET.to_owned());
                read = draft.read(&entry, &mut doubts_of);
            }
            let id = if place.is_empty() { read } else { read.context(place.clone()) }?;
            for doubt in &doubts_of[&id] {
                draft.doubts.note(&place, doubt.clone());
            }
            let sessions = draft.library.0[&id].len();
            count += sessions;
            ensure!(count <= MOST_WORKOUTS, "it has over {MOST_WORKOUTS} workouts, which is the limit");
            if sessions > 0 {
                draft.slots.push(Slot { date, workout: WorkoutId::whole(id) });
            }
        }
        draft.slots.sort_by_key(|slot| slot.date);
        Ok(draft)
    }

    fn read(&mut self, entry: &Entry, doubts_of: &mut HashMap<EntryId, Vec<String>>) -> Result<EntryId> {
        let id = entry.id();
        if !self.entries.contains_key(&id) {
            let mut doubts = Vec::new();
            self.library.0.insert(id.clone(), workout::read(entry, &mut doubts)?);
            self.entries.insert(id.clone(), entry.clone());
            doubts_of.insert(id.clone(), doubts);
        }
        Ok(id)
    }

    /// The workouts, tidied.
    pub fn planned(&self) -> Vec<Planned> {
        self.library.planned(&self.slots)
    }
}
