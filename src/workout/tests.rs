use super::*;
use crate::model::activity::Sport;
use crate::model::entry::Units;
use crate::model::steps;
use crate::model::units::{self, Metres, Unit};
use crate::model::workout::WorkoutType;

fn shown(road: Unit) -> units::Units {
    units::Units { road, ..units::Units::METRIC }
}

/// `sport type target` for each workout in a text, with distances in the given unit.
fn read_as(text: &str, unit: Unit) -> Result<String> {
    let input = Entry { form: Form::Typed, ..Entry::of_text(text, Units::new(None, Some(unit))) };
    let describe = |workout: &Workout| {
        let parts = if workout.paced_in_parts { " in parts" } else { "" };
        format!(
            "{} {} {}{parts}",
            workout.sport,
            workout.kind,
            workout.target_text(shown(unit)).unwrap_or_default()
        )
        .trim()
        .to_owned()
    };
    Ok(read(&input, &mut Vec::new())?.iter().map(describe).collect::<Vec<_>>().join(" + "))
}

#[test]
fn workouts_are_read_from_their_words() {
    let metric = [
        ("5km Easy", "run easy 5.0 km"),
        ("Easy 12,5 km", "run easy 12.5 km"),
        ("Easy - 8 km", "run easy 8.0 km"),
        ("8km (Z2 Pace)", "run easy 8.0 km"),
        ("Long 30 km", "run long 30.0 km"),
        ("RACE DAY (21.1km)", "run race 21.1 km"),
        ("Half Marathon", "run race 21.1 km"),
        ("Marathon, goal 3:30:00", "run race 42.2 km"),
        ("10K race", "run race 10.0 km"),
        ("14 km at marathon pace", "run tempo 14.0 km"),
        ("18km Race Practice Long Run", "run long 18.0 km"),
        ("🏃 Over and Unders 1km • 6km", "run easy 6.0 km"),
        ("11-15k, middle 5k @MP", "run tempo 13.0 km"),
        ("14k, 4x 1.6k @TMP", "run tempo 14.0 km"),
        ("16 km with 8 km at 4:50/km", "run long 16.0 km at 4:50/km in parts"),
        ("2km warm-up, 5km tempo, 2km cool-down", "run tempo 9.0 km"),
        ("2k wu + 6x800m with 400m jog + 2k cd", "run intervals 11.2 km"),
        ("15 min warm-up + 5x1km + 10 min cool-down", "run intervals"),
        ("Easy 8 km + 6x100m strides", "run easy 8.0 km"),
        ("Run: 6x400m fast / 90s Walk", "run intervals"),
        ("6x400m fast / 90s walk", "run intervals"),
        ("6 x 800m @ 3:10", "run intervals"),
        ("5x1km @ 5k pace", "run intervals"),
        ("2 × 12 min at 4:15/km", "run intervals at 4:15/km in parts"),
        ("Tempo 8 km at 4:50/km", "run tempo 8.0 km at 4:50/km"),
        ("Tempo 8 km @ 5:00-4:50", "run tempo 8.0 km at 4:50-5:00/km"),
        ("10km easy, no faster than 6:00/km", "run easy 10.0 km no faster than 6:00/km"),
        ("Easy 45 min, HR < 140", "run easy 45 min under 140 bpm"),
        ("Easy 8 km at 6:30 am", "run easy 8.0 km"),
        ("1.5h run", "run long 1 h 30 min"),
        ("3.5-4h run", "run long 3 h 45 min"),
        ("4-hour run", "run long 4 h"),
        ("Long run 1h45", "run long 1 h 45 min"),
        ("1 hr 30 min easy", "run easy 1 h 30 min"),
        ("20m Shakeout Run", "run easy 20 min"),
        ("20m Yoga", "other other 20 min"),
        ("Bike: 3x8m Sweet Spot", "ride tempo"),
        ("Swim 1,500m", "swim swim 1500 m"),
        ("Cross-training 60 min", "other cross 1 h"),
        ("Strength (No Vest) + 30m Rouvy", "strength strength + ride ride 30 min"),
        ("AM 6 km easy, PM 8 km easy", "run easy 6.0 km + run easy 8.0 km"),
        ("8 km easy, then core", "run easy 8.0 km"),
        ("Run/walk 30 min", "run easy 30 min"),
        ("Walk 5 km", "walk walk 5.0 km"),
        ("Olympic triathlon", "other race"),
        ("Rest or 3 km easy", "other rest"),
        ("OFF", "other rest"),
        ("Travel day", "other rest"),
        ("Marathon training run 18km", "run long 18.0 km"),
        ("Race recovery 5km", "run easy 5.0 km"),
        ("Race pace 10km", "run tempo 10.0 km"),
        ("1/2 marathon", "run race 21.1 km"),
        ("Race: swim 1.5km, bike 40km, run 10km", "other race"),
        ("Trail run 2h, 1000m vert", "run long 2 h"),
        ("4x2km @ 10K pace, total 14km", "run intervals 14.0 km"),
        ("3 x (4 x 400m) w/ 200m jog", "run intervals"),
        ("Track: 1600m, 1200m, 800m, 400m", "run intervals"),
        ("Gym: treadmill 5km", "run easy 5.0 km"),
        ("Swim 30min & Run 5km", "swim swim 30 min + run easy 5.0 km"),
        ("Bike 40km then run 5km", "ride ride 40.0 km + run easy 5.0 km"),
        ("Swim 2000m\nRun 8km", "swim swim 2000 m + run easy 8.0 km"),
        ("Strength + 5km easy", "strength strength + run easy 5.0 km"),
        ("Off-road 10 km", "run easy 10.0 km"),
        ("5 min walk, run 25 min, 5 min walk", "run easy 35 min"),
        ("Walk 5 min, 8 x (run 1 min, walk 90 sec), walk 5 min", "run easy 30 min"),
        ("Run 1 min, walk 1 min, repeat 10 times", "run easy 20 min"),
        ("Run 2 min / walk 1 min x 8", "run easy 24 min"),
        ("Foundation Run 5: 5 min Z1, 30 min Z2, 5 min Z1", "run easy 40 min"),
        ("Speed Play: 5 min Z1, 5 min Z2, 6 x (1 min Z4/2 min Z1), 5 min Z1", "run intervals 33 min"),
        ("Fast Finish Run: 5:00 Z1, 25:00 Z2, 10:00 Z3", "run easy 40 min"),
        ("Tempo 20 min, 10 min warm up, 10 min cool down", "run tempo 40 min"),
        ("Tempo 6 km at 4:30/km, 2 km wu, 2 km cd", "run tempo 10.0 km at 4:30/km in parts"),
        ("Tempo 10 km with 2 km warm-up and 2 km cool-down", "run tempo 10.0 km"),
        ("10 km: 2 km wu, 6 km tempo, 2 km cd", "run tempo 10.0 km"),
        ("10 min wu + 5 x (3 min hard + 2 min jog) + 10 min cd", "run intervals 45 min"),
        ("10 min wu + (3 min hard, 2 min jog) x 5 + 10 min cd", "run intervals 45 min"),
        ("2k wu + 6 x (800m + 400m jog) + 2k cd", "run intervals 11.2 km"),
        ("2k wu + 3 x (1k at 4:00/km, 1k at 5:00/km) + 2k cd", "run intervals 10.0 km"),
        ("10 min jog, 6 x 400m, 10 min jog", "run intervals"),
        ("8 km in 45 min", "run easy 8.0 km"),
        ("8 km or 10 km", "run easy 8.0 km"),
        ("C25K week 5 day 3: run 20 min", "run easy 20 min"),
        ("C25K W5D3", "run easy"),
        ("Couch to 5K run 28 min", "run easy 28 min"),
        ("Bike 60 min at 30 km/h", "ride ride 1 h"),
        ("Long run 2h, drink every 5 km", "run long 2 h"),
        ("Long run with last 5 km fast", "run long"),
        ("Long run with 30 min at MP", "run long"),
        ("Trail run 3h, 1000m D+", "run long 3 h"),
        ("10 Yasso 800s", "run intervals"),
        ("Stretch then 5 km easy", "run easy 5.0 km"),
        ("Row 5k", "other other 5.0 km"),
        ("OWS 30 min", "swim swim 30 min"),
        ("Trainer 1:15", "ride ride 1 h 15 min"),
        ("Aqua jog 45 min", "other cross 45 min"),
        ("Swim 2000", "swim swim 2000 m"),
        ("Swim 1500m at 2:00/100m", "swim swim 1500 m at 2:00/100 m"),
        ("Olympic triathlon: 1.5k swim, 40k bike, 10k run", "other race"),
        ("Ironman swim 3km", "swim swim 3000 m"),
        ("Berlin Marathon expo", ""),
        ("Race entry deadline", ""),
        ("Run with club 10 km", "run easy 10.0 km"),
        ("Swim with pull buoy 1500m", "swim swim 1500 m"),
        ("Easy 8k 250W", "run easy 8.0 km"),
        ("Meeting Sam for 10k", "run easy 10.0 km"),
        ("Active recovery", "run easy"),
        ("Week 1 Day 3", "run easy"),
        ("Christmas: off", "other rest"),
        ("8 km no slower than 6:00/km", "run easy 8.0 km at 6:00/km"),
        ("8 km slower than 6:00/km", "run easy 8.0 km no faster than 6:00/km"),
        ("Yasso 800s x 6", "run intervals"),
        ("20 min tempo on rolling hills", "run tempo 20 min"),
        ("Three 15-minute blocks at 90% FTP", "ride intervals"),
        ("Gym: 45 min easy run + core", "run easy 45 min + strength strength"),
        ("Brick (2 h ride + 30 min run)", "ride ride 2 h + run easy 30 min"),
        ("Bike 90 min @ 70.3 pace + run 20 min", "ride ride 1 h 30 min + run easy 20 min"),
        ("2 km easy, 3 x 5 min hard, easy to 7 km", "run intervals 7.0 km"),
        ("Training race 10k", "run race 10.0 km"),
        ("Duathlon: run 5k, bike 20k, run 2.5k", "other race"),
    ];
    let imperial = [
        ("3 m run", "run easy 3.0 mi"),
        ("5 mi pace", "run tempo 5.0 mi"),
        ("6.5 mile run", "run easy 6.5 mi"),
        ("8 mi @ 7:45", "run easy 8.0 mi at 7:45/mi"),
        ("3 1/2 miles easy", "run easy 3.5 mi"),
        ("45m easy", "run easy 45 min"),
        ("Marathon (26.2 mi)", "run race 26.2 mi"),
        ("2 mi warm up and cool down, 8 mi tempo", "run tempo 12.0 mi"),
        ("Recovery 6 mi a.m., 4 mi p.m.", "run easy 6.0 mi + run easy 4.0 mi"),
        ("8 x 400 5-K pace", "run intervals"),
        ("Strength 6 x 1 mile, 400 recovery", "run intervals"),
        ("Strength run 10 mi", "run long 10.0 mi"),
        ("3 mi run or cross", "run easy 3.0 mi or cross-training"),
        ("Lactate threshold 8 mi w/ 4 mi @ 15K to half marathon race pace", "run tempo 8.0 mi"),
        ("VO2max 8 mi (13 km) w/ 5 x 800 m @ 5K race pace", "run intervals 8.0 mi"),
        ("Marathon-pace run 13 mi (21 km) w/ 8 mi (13 km) @ marathon race pace", "run tempo 13.0 mi"),
        ("Long run: 1 mi Z1, 8.5 mi Z2, 0.5 mi Z1", "run long 10.0 mi"),
    ];
    let cases = metric.map(|case| (case, Unit::Km)).into_iter().chain(imperial.map(|case| (case, Unit::Mi)));
    let misread = |((text, right), unit): ((&str, &str), Unit)| {
        let got = read_as(text, unit).unwrap_or_else(|error| error.to_string());
        (got != right).then(|| format!("{text:?} gave {got:?}, not {right:?}"))
    };
    assert_eq!(cases.filter_map(misread).collect::<Vec<_>>(), Vec::<String>::new());
}

/// `sport type total: steps` for each workout, with a `!` if anything was doubtful.
fn in_full(text: &str, unit: Unit) -> String {
    let mut doubts = Vec::new();
    let workouts = read(&Entry::of_text(text, Units::new(Some(unit), None)), &mut doubts).unwrap();
    let describe = |workout: &Workout| {
        let steps = steps::lines(&workout.steps, workout.sport, shown(unit));
        let steps: Vec<&str> = steps.iter().map(|line| line.trim().trim_start_matches("work ")).collect();
        format!(
            "{} {} {}: {}",
            workout.sport,
            workout.kind,
            workout.length_text(shown(unit)).unwrap_or("-".to_owned()),
            steps.join(", ")
        )
    };
    let all: Vec<String> =
        workouts.iter().map(describe).map(|text| text.trim_end_matches([':', ' ']).to_owned()).collect();
    all.join(" + ") + if doubts.is_empty() { "" } else { " !" }
}

/// Each case is three lines of `notations.txt`: the plan's unit and the text, its reading, and an empty one.
#[test]
fn each_notation_gives_its_steps() {
    let mut wrong = Vec::new();
    for case in include_str!("notations.txt").split("\n\n").filter(|case| !case.starts_with('#')) {
        let (written, right) = case.trim().split_once('\n').unwrap();
        let (unit, text) = written.split_once(' ').unwrap();
        let got = in_full(&text.replace("\\n", "\n"), unit.parse().unwrap());
        if got != right.trim() {
            wrong.push(format!("{written}\n  {got}\n"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_word_in_the_notes_changes_neither_sport_nor_type_nor_floor() {
    for notes in [
        "stretch after",
        "meet at the pool",
        "bike to work after",
        "🚴 yesterday",
        "tempo tomorrow so go slow",
        "last week was 50 km",
    ] {
        let entry =
            Entry { notes: notes.to_owned(), form: Form::Row, ..Entry::of_text("Easy", Units::default()) };
        let workout = read(&entry, &mut Vec::new()).unwrap().remove(0);
        assert_eq!(
            (workout.sport, workout.kind, workout.target()),
            (Sport::Run, WorkoutType::Easy, None),
            "{notes}"
        );
        assert_eq!(steps::floor(&workout.steps), steps::Floor::default(), "{notes}");
    }
}

#[test]
fn what_the_first_release_misread_is_read_again_and_its_columns_stay() {
    let kept = |text: &str, sport, kind, km: Option<f64>| {
        let old = Workout {
            text: text.to_owned(),
            sport,
            kind,
            distance: km.map(|km| Metres(km * 1000.0)),
            ..Workout::rest()
        };
        let read = read(&Entry { kept: Some(old), ..Entry::default() }, &mut Vec::new()).unwrap();
        let describe = |new: &Workout| {
            format!("{} {} {}", new.sport, new.kind, new.length_text(shown(Unit::Km)).unwrap_or_default())
        };
        read.iter().map(describe).collect::<Vec<_>>().join(" + ")
    };
    let (run, ride) = (Sport::Run, Sport::Ride);
    assert_eq!(kept("🚴 Sweet Spot · 40 km", run, WorkoutType::Tempo, Some(40.0)), "ride tempo 40.0 km");
    assert_eq!(kept("Rusty Trail 12 km easy", Sport::Other, WorkoutType::Rest, None), "run easy 12.0 km");
    assert_eq!(kept("Spine Race 42 km", ride, WorkoutType::Race, Some(42.0)), "run race 42.0 km");
    assert_eq!(
        kept("Easy 8 km to recover from the race", run, WorkoutType::Race, Some(8.0)),
        "run easy 8.0 km"
    );
    assert_eq!(
        kept("2 km easy, 8 km at marathon pace, 2 km easy (12 km)", run, WorkoutType::Easy, Some(24.0)),
        "run tempo 12.0 km"
    );
    assert_eq!(
        kept("Brick 40k/5k", run, WorkoutType::Long, Some(40.0)),
        "ride ride 40.0 km + run easy 5.0 km"
    );
    assert_eq!(kept("Race entry deadline", run, WorkoutType::Race, None), "");
    assert_eq!(
        kept("5k easy + gym", run, WorkoutType::Easy, Some(5.0)),
        "run easy 5.0 km + strength strength "
    );
    assert_eq!(kept("Long run with hills 20 km", run, WorkoutType::Long, Some(20.0)), "run long 20.0 km");
    // These can only have come from columns.
    assert_eq!(kept("Andrews", ride, WorkoutType::Ride, Some(40.0)), "ride ride 40.0 km");
    assert_eq!(kept("Long 20 km", run, WorkoutType::Race, Some(30.0)), "run race 30.0 km");
    assert_eq!(kept("Easy 8 km", run, WorkoutType::Easy, None), "run easy ");
    assert_eq!(kept("5 x 1 km", run, WorkoutType::Intervals, Some(9.0)), "run intervals 9.0 km");
}

#[test]
fn what_cannot_be_meant_or_told_is_refused() {
    let cases = [
        ("-5 miles", "negative"),
        ("Easy −5 mi", "negative"),
        ("8 mi at 9.39/mi", "9:39"),
        ("8 mi @ 9.39", "9:39"),
        ("Easy 8 km, max_hr 14", "14"),
        ("8 easy", "no unit"),
        ("4.5", "no unit"),
        ("Tempo\u{0}5,5", "no unit"),
        ("3 m run", "miles or minutes"),
        ("Swim 800 km", "800 m"),
        ("#DIV/0!", "spreadsheet"),
        ("5000 km", "1,000 km"),
    ];
    for (text, cause) in cases {
        let error = read_as(text, Unit::Km).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_reading_that_may_be_wrong_is_warned_of() {
    let cases = [
        ("10 km easy, 3 km fast", "taken as the whole session"),
        ("Tempo 6 km with 2 km warm-up and 2 km cool-down", "taken as the whole session"),
        ("Club run 18:30", "time of day"),
        ("Bike 40", "no target"),
        ("Brick 90 min", "read as one run"),
        ("Long run with last 5 km fast", "no total"),
        ("16 km with 8 km at 4:50/km", ""),
        ("2k wu, 5k tempo, 2k cd", ""),
    ];
    for (text, warning) in cases {
        let mut doubts = Vec::new();
        read(&Entry::of_text(text, Units::default()), &mut doubts).unwrap();
        assert!(
            doubts.concat().contains(warning) && doubts.is_empty() == warning.is_empty(),
            "{text:?}: {doubts:?}"
        );
    }
}
