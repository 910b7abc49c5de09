//! A name for each workout that edits do not change: the day and the place in it at which it was imported.

use std::collections::HashMap;

use super::edits::row_subject;
use crate::model::day::Day;
use crate::model::plan::{Edit, Library, Plan, Planned, WorkoutId};

#[derive(Default)]
pub struct Origins(HashMap<Day, Vec<(WorkoutId, String)>>);

impl Origins {
    pub fn of(plan: &Plan, library: &Library) -> Origins {
        let mut origins = Origins::default();
        for planned in library.planned(&plan.slots) {
            let place = origins.0.get(&planned.date).map_or(0, Vec::len) + 1;
            origins.put(&planned, row_subject(planned.date, place));
        }
        for (number, edit) in (1..).zip(&plan.edits) {
            let (old, new) = match edit {
                Edit::Set { date, replaces, with, .. } => {
                    let old = match replaces {
                        Some(replaced) => origins.take_all(&library.on(*date, replaced)),
                        None => origins.0.remove(date).unwrap_or_default(),
                    };
                    (old, with.iter().flat_map(|id| library.on(*date, id)).collect())
                }
                Edit::Move { workout, from, to, in_place_of } => {
                    let moved = library.on(*from, in_place_of.as_ref().unwrap_or(workout));
                    (origins.take_all(&moved), library.on(*to, workout))
                }
                Edit::Excuse { .. } => continue,
            };
            origins.pass_on(old, &new, number);
        }
        origins
    }

    /// A workout that stays keeps its name, one that replaces another takes that one's, and one more gets its own.
    fn pass_on(&mut self, mut old: Vec<(WorkoutId, String)>, new: &[Planned], edit_number: usize) {
        let mut unnamed = Vec::new();
        for planned in new {
            match old.iter().position(|(id, _)| *id == planned.id) {
                Some(place) => self.put(planned, old.remove(place).1),
                None => unnamed.push(planned),
            }
        }
        let mut left = old.into_iter().map(|(_, origin)| origin);
        for (place, planned) in (1..).zip(unnamed) {
            let own = || format!("{}e{edit_number}", row_subject(planned.date, place));
            self.put(planned, left.next().unwrap_or_else(own));
        }
    }

    fn put(&mut self, planned: &Planned, origin: String) {
        self.0.entry(planned.date).or_default().push((planned.id.clone(), origin));
    }

    fn take_all(&mut self, planned: &[Planned]) -> Vec<(WorkoutId, String)> {
        planned.iter().filter_map(|planned| Some((planned.id.clone(), self.take(planned)?))).collect()
    }

    /// Each name is given out once, so that two like workouts on a day have one each.
    pub fn take(&mut self, planned: &Planned) -> Option<String> {
        let that_day = self.0.get_mut(&planned.date)?;
        let place = that_day.iter().position(|(id, _)| *id == planned.id)?;
        Some(that_day.remove(place).1)
    }
}
