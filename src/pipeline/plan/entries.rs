//! From a plan's entries to workouts.

use anyhow::Result;

use super::relink;
use crate::model::entry::Entry;
use crate::model::workout::Workout;
use crate::sources::plans::Draft;
use crate::store::{FactsView, Transaction};
use crate::workout;

const READER: &str = "workout";

pub fn save(transaction: &Transaction, draft: &Draft) -> Result<()> {
    for (id, workouts) in &draft.library.0 {
        if let Some(entry) = draft.entries.get(id) {
            transaction.save_entry(id, entry, workouts)?;
        }
    }
    Ok(())
}

pub fn are_outdated(facts: FactsView) -> Result<bool> {
    Ok(facts.reader_version(READER)? != Some(workout::VERSION))
}

/// Reads every entry again, if the reader is not the one that made the stored workouts.
pub fn catch_up(transaction: &Transaction) -> Result<()> {
    if are_outdated(transaction.facts())? {
        read_again(transaction, |entry| workout::read(entry, &mut Vec::new()))?;
        transaction.save_reader_version(READER, workout::VERSION)?;
    }
    Ok(())
}

/// An entry that the reader now refuses keeps the workouts that it had.
fn read_again(transaction: &Transaction, read: impl Fn(&Entry) -> Result<Vec<Workout>>) -> Result<()> {
    for (id, entry) in transaction.facts().entries()? {
        if let Ok(workouts) = read(&entry) {
            transaction.save_entry(&id, &entry, &workouts)?;
        }
    }
    Ok(())
}

/// The first release left an edit to find its workout's new version at each judging. It is named here, once.
pub fn link_released_edits(transaction: &Transaction) -> Result<()> {
    if transaction.facts().reader_version(READER)?.is_some() {
        return Ok(());
    }
    let library = transaction.facts().library()?;
    for mut plan in transaction.facts().plans()? {
        relink::link_strays(&mut plan, &library);
        transaction.save_plan(&plan)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::Clock;
    use crate::judge::plan::edits::edited;
    use crate::model::day::{Day, Span};
    use crate::model::workout::WorkoutType;
    use crate::pipeline::plan::ImportRules;
    use crate::pipeline::{Pipeline, Setup};
    use crate::settings::Settings;
    use crate::sources::plans::{self, Options};

    /// Finds two sessions in a brick and one in a double, and twice the distance in everything.
    fn of_another_mind(entry: &Entry) -> Result<Vec<Workout>> {
        let mut workouts = workout::read(entry, &mut Vec::new())?;
        match entry.text.as_str() {
            "Brick 40 km" => {
                workouts.push(Workout { text: "Off the bike".to_owned(), ..workouts[0].clone() })
            }
            "Swim 2 km + Run 5 km" => workouts.truncate(1),
            "Easy 6 km" => anyhow::bail!("no longer understood"),
            _ => {}
        }
        for workout in &mut workouts {
            (workout.kind, workout.distance) =
                (WorkoutType::Tempo, workout.distance.map(|distance| distance * 2.0));
        }
        Ok(workouts)
    }

    #[test]
    fn a_reader_changes_its_mind_and_no_edit_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let setup = Setup {
            settings: Settings::default(),
            clock: Clock::from_environment().unwrap(),
            links: Vec::new(),
        };
        let pipeline = Pipeline::open(&setup, folder.path()).unwrap();
        let today = pipeline.today().unwrap();
        let day = |offset: i64| -> Day { today + 7 + offset };
        let cells = [
            "Long 20 km",
            "Brick 40 km",
            "Swim 2 km + Run 5 km",
            "Easy 8 km",
            "Easy 6 km",
            "Easy 9 km",
            "Easy 7 km",
        ];
        let cells: Vec<String> =
            (0..).zip(cells).map(|(offset, text)| format!("{}: {text}", day(offset))).collect();
        let grid = format!("Mon,Tue,Wed,Thu,Fri,Sat,Sun\n{}", cells.join(","));
        let options = Options { unit: None, anchor: None, timezone: chrono_tz::UTC, today };
        let draft = plans::read(grid.as_bytes(), options).unwrap();
        pipeline.import_plan("grid.csv", &draft, ImportRules::default()).unwrap();

        let typed = plans::read_text(day(3), "Easy 3 km", Default::default()).unwrap();
        pipeline.move_workout(day(0), day(3), None).unwrap();
        pipeline.set_day(day(3), Some(1), &typed).unwrap();
        pipeline.move_workout(day(3), day(7), Some(2)).unwrap();
        pipeline.move_workout(day(1), day(8), None).unwrap();
        pipeline.move_workout(day(2), day(9), Some(2)).unwrap();
        pipeline.move_workout(day(4), day(10), None).unwrap();
        pipeline.writer.transaction(|transaction| read_again(transaction, of_another_mind)).unwrap();

        let workouts = || -> Vec<String> {
            let facts = pipeline.writer.facts();
            let planned = edited(&facts.plans().unwrap()[0], &facts.library().unwrap());
            let with_distance =
                planned.iter().filter_map(|planned| Some((planned, planned.workout.distance?.0 / 1000.0)));
            with_distance
                .map(|(planned, km)| format!("{}: {} as {km}", planned.date - day(0), planned.workout.text))
                .collect()
        };
        assert_eq!(
            workouts(),
            [
                "3: Easy 3 km as 6",
                "5: Easy 9 km as 18",
                "6: Easy 7 km as 14",
                "7: Long 20 km as 40",
                "8: Brick 40 km as 80",
                "8: Off the bike as 80",
                "9: Swim 2 km as 4",
                "10: Easy 6 km as 6",
            ]
        );
        pipeline.reset(Span::day(day(7))).unwrap();
        assert_eq!(workouts()[..2], ["0: Long 20 km as 40", "3: Easy 3 km as 6"]);
    }
}
