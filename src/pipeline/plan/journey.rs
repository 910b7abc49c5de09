//! Follows a workout through a chain of moves.

use crate::model::day::Day;
use crate::model::plan::{Edit, WorkoutId};

/// The moves of one workout, each from the day on which the one before left it.
pub struct Journey {
    pub workout: WorkoutId,
    pub from: Day,
    pub to: Day,
    /// Their places among the edits.
    pub moves: Vec<usize>,
    /// The place of the `Set` that put the workout on its first day, if it was not imported.
    pub set_by: Option<usize>,
}

pub fn journeys(edits: &[Edit]) -> Vec<Journey> {
    let mut journeys: Vec<Journey> = Vec::new();
    for (place, edit) in edits.iter().enumerate() {
        let Edit::Move { workout, from, to, .. } = edit else { continue };
        match journeys.iter_mut().find(|journey| journey.to == *from && journey.workout.overlaps(workout)) {
            Some(journey) => {
                journey.to = *to;
                journey.moves.push(place);
            }
            None => {
                let set_by = edits[..place].iter().rposition(|earlier| match earlier {
                    Edit::Set { date, with, .. } => {
                        date == from && with.iter().any(|set| set.overlaps(workout))
                    }
                    _ => false,
                });
                journeys.push(Journey {
                    workout: workout.clone(),
                    from: *from,
                    to: *to,
                    moves: vec![place],
                    set_by,
                });
            }
        }
    }
    journeys
}

impl Journey {
    /// Makes it the journey of another workout.
    pub fn carry(&self, other: &WorkoutId, edits: &mut [Edit]) {
        for &place in &self.moves {
            if let Some(Edit::Move { workout, .. }) = edits.get_mut(place) {
                workout.clone_from(other);
            }
        }
    }
}

/// Removes the edits at these places, and returns them.
pub fn remove(edits: &mut Vec<Edit>, places: &[usize]) -> Vec<Edit> {
    let mut place = 0..;
    edits.extract_if(.., |_| place.next().is_some_and(|place| places.contains(&place))).collect()
}
