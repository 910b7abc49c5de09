//! What the rest of a plan tells of each entry: its unit, and its sport.

use std::collections::BTreeSet;

use super::draft::{Dated, Doubts};
use crate::model::activity::Sport;
use crate::model::entry::Entry;
use crate::model::units::{Metres, Unit};
use crate::workout::words::Term;
use crate::workout::{self, vocabulary};

/// Where most workouts that name no sport are further than this, they are no runs.
const TOO_FAR_TO_RUN: Metres = Metres(35_000.0);

pub fn give(entries: &mut [Dated], opening: &[String], doubts: &mut Doubts) {
    let usual = usual_unit(entries, opening);
    for dated in entries.iter_mut() {
        dated.entry.units.usual = usual;
    }
    let (named, unnamed): (Vec<_>, Vec<_>) = entries
        .iter_mut()
        .map(|dated| &mut dated.entry)
        .filter(|entry| !vocabulary::is_rest(&entry.text))
        .partition(|entry| named_sport(entry).is_some());
    let sports: Vec<Sport> = named.iter().filter_map(|entry| named_sport(entry)).collect();
    let title = opening.first().map_or("", String::as_str);
    let Some(sport) = usual_sport(&sports, &unnamed, title) else {
        let is_timed = |entry: &&mut Entry| {
            vocabulary::has_figure(&entry.text)
                && vocabulary::only_unit([entry.text.as_str()].into_iter()).is_none()
                && entry.text.contains(char::is_alphabetic)
        };
        if sports.contains(&Sport::Ride)
            && !sports.contains(&Sport::Run)
            && !unnamed.is_empty()
            && unnamed.iter().all(is_timed)
        {
            doubts.note(
                "",
                "the plan names rides and no run, yet a workout that names no sport is read as a run"
                    .to_owned(),
            );
        }
        return;
    };
    if !unnamed.is_empty() {
        doubts.note(
            "",
            format!("the plan names no run, so a workout that names no sport is read as a {}", sport.noun()),
        );
    }
    for entry in unnamed.into_iter().chain(named) {
        entry.usual_sport = entry.usual_sport.or(Some(sport));
    }
}

/// By the workouts and the file's opening together, by the workouts alone, or by their notes.
fn usual_unit(entries: &[Dated], opening: &[String]) -> Option<Unit> {
    let all = || entries.iter().map(|dated| &dated.entry);
    let cells =
        all().flat_map(|entry| [Some(&entry.text), entry.cells.distance.as_ref(), entry.cells.pace.as_ref()]);
    let texts: BTreeSet<&str> = cells.flatten().map(String::as_str).collect();
    vocabulary::only_unit(texts.iter().copied().chain(opening.iter().map(String::as_str)))
        .or_else(|| vocabulary::only_unit(texts.iter().copied()))
        .or_else(|| {
            vocabulary::only_unit(all().map(|entry| entry.notes.as_str()).chain(texts.iter().copied()))
        })
}

pub fn named_sport(entry: &Entry) -> Option<Sport> {
    let cells = [&entry.cells.sport, &entry.cells.kind].into_iter().flatten();
    cells
        .chain([&entry.text])
        .find_map(|text| vocabulary::sport(text))
        .or(entry.usual_sport)
        .or_else(|| vocabulary::sport(&entry.notes).filter(|sport| *sport == Sport::Ride))
}

/// None for a plan that is, or may be, for running.
fn usual_sport(named: &[Sport], unnamed: &[&mut Entry], title: &str) -> Option<Sport> {
    if named.contains(&Sport::Run) || vocabulary::terms(title).contains(Term::Run) {
        return None;
    }
    let is_far = |entry: &&&mut Entry| {
        workout::read(entry, &mut Vec::new())
            .is_ok_and(|read| read.iter().any(|workout| workout.distance > Some(TOO_FAR_TO_RUN)))
    };
    let sample = &unnamed[..unnamed.len().min(50)];
    let count = |sport: Sport| named.iter().filter(|named| **named == sport).count();
    [Sport::Ride, Sport::Swim].into_iter().find(|sport| {
        let is_too_far = *sport == Sport::Ride
            && sample.len() > 3
            && sample.iter().filter(is_far).count() * 2 > sample.len();
        let is_the_only = count(Sport::Ride).min(count(Sport::Swim)) == 0;
        is_too_far
            || (is_the_only
                && (vocabulary::sport(title) == Some(*sport) || count(*sport) >= unnamed.len().max(2)))
    })
}
