//! The header of a plan with a row for each workout.

use crate::model::text::pattern;
use crate::model::units::{HOUR, MINUTE, Metres, Seconds, Unit};
use crate::sources::sheet::Line;
use crate::workout::quantity;
use crate::workout::vocabulary;

#[derive(Debug, Default)]
pub struct Columns {
    pub date: Option<usize>,
    pub week: Option<usize>,
    pub weekday: Option<usize>,
    pub workout: Option<usize>,
    pub notes: Option<usize>,
    pub sport: Option<usize>,
    pub kind: Option<usize>,
    pub distance: Option<usize>,
    pub duration: Option<usize>,
    pub pace: Option<usize>,
    pub max_hr: Option<usize>,
    pub steps: Option<usize>,
    pub time_done: Option<usize>,
    pub distance_unit: Option<Metres>,
    pub duration_unit: Option<Seconds>,
    pub pace_unit: Option<Unit>,
    /// TrainingPeaks lists what was done beside what was planned, and its titles hold no totals.
    pub training_peaks: bool,
    /// How many columns are named after a sport, as in `Date, Swim, Bike, Run`.
    pub named_for_sports: usize,
    /// Named columns that say nothing that formd reads.
    pub unused: Vec<String>,
}

/// `PlannedDistanceInMeters` and `planned_distance (in meters)` give the same words.
pub fn words_of(name: &str) -> Vec<String> {
    let spaced = pattern!(r"(\p{Ll})(\p{Lu})").replace_all(name, "$1 $2").to_lowercase();
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The unit that a header's names agree on.
pub fn unit_in(header: &Line) -> Option<Unit> {
    let names: Vec<String> = header.cells.iter().map(|name| words_of(name).join(" ")).collect();
    vocabulary::only_unit(names.iter().map(String::as_str))
}

impl Columns {
    pub fn of(header: &Line) -> Option<Columns> {
        let words: Vec<Vec<String>> = header.cells.iter().map(|name| words_of(name)).collect();
        // In a header, "hr" is a heart rate.
        let is_unit = |word: &str| {
            word != "hr" && (quantity::length_of(word).is_some() || quantity::time_of(word).is_some())
        };
        let is_filler = |word: &str| {
            is_unit(word)
                || ["planned", "target", "in", "per", "m", "mm", "ss", "hh", "bpm", "yyyy", "dd"]
                    .contains(&word)
        };
        let names: Vec<String> =
            words.iter().map(|name| name.iter().filter(|word| !is_filler(word)).cloned().collect()).collect();
        let find =
            |known: &str| known.split(' ').find_map(|known| names.iter().position(|name| name == known));
        let exactly = |known: &str| words.iter().position(|name| name.concat() == known);
        let only_a_unit = |unit: &dyn Fn(&str) -> bool| {
            (0..names.len())
                .find(|&column| names[column].is_empty() && words[column].iter().any(|word| unit(word)))
        };

        let planned_metres = exactly("planneddistanceinmeters");
        let mut columns = Columns {
            date: find("date workoutday workoutdate startdate datum fecha data"),
            week: find("week wk weekno weeknumber"),
            weekday: find("day weekday dayofweek"),
            workout: find(
                "workout title session workoutname activity training subject name plan run description details",
            ),
            sport: find("sport discipline activitytype"),
            kind: find("type workouttype sessiontype runtype"),
            distance: planned_metres
                .or(find("distance dist mileage distanz"))
                .or(only_a_unit(&|word| quantity::length_of(word).is_some())),
            duration: exactly("plannedduration")
                .or(find("duration dauer time"))
                .or(only_a_unit(&|word| quantity::time_of(word).is_some())),
            pace: find("pace goalpace"),
            max_hr: find("maxhr hrmax hrcap maxheartrate heartratecap"),
            steps: find("steps"),
            time_done: exactly("timetotalinhours"),
            training_peaks: exactly("workoutday").and(exactly("plannedduration")).is_some(),
            named_for_sports: names.iter().filter(|name| vocabulary::sport(name).is_some()).count(),
            ..Columns::default()
        };
        let notes =
            ["workoutdescription", "description", "detail", "details", "notes"].into_iter().filter_map(find);
        columns.notes = notes.into_iter().find(|notes| Some(*notes) != columns.workout);
        if columns.date.is_none() && columns.week.is_none() {
            columns.date = columns.weekday.take();
        }
        let words_in =
            |column: Option<usize>| column.into_iter().flat_map(|column| &words[column]).map(String::as_str);
        columns.distance_unit = words_in(columns.distance)
            .find_map(|word| quantity::length_of(word).or((word == "m").then_some(Metres(1.0))));
        columns.duration_unit = words_in(columns.duration)
            .find_map(|word| quantity::time_of(word).or((word == "m").then_some(MINUTE)));
        columns.pace_unit = vocabulary::only_unit(words_in(columns.pace));
        if columns.training_peaks {
            (columns.distance_unit, columns.duration_unit) = (Some(Metres(1.0)), Some(HOUR));
        }
        let Columns {
            date,
            week,
            weekday,
            workout,
            notes,
            sport,
            kind,
            distance,
            duration,
            pace,
            max_hr,
            ..
        } = columns;
        let used = [
            date,
            week,
            weekday,
            workout,
            notes,
            sport,
            kind,
            distance,
            duration,
            pace,
            max_hr,
            columns.steps,
        ];
        let unused = header
            .cells
            .iter()
            .enumerate()
            .filter(|(index, name)| !name.is_empty() && !used.contains(&Some(*index)));
        columns.unused = unused.map(|(_, name)| name.clone()).collect();
        (date.or(week.and(weekday)).is_some() && workout.or(kind).or(distance).is_some()).then_some(columns)
    }
}
