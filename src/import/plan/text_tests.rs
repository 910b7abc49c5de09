use super::*;

/// `sport type target` for each workout in a text, with distances in the given unit.
fn read_as(text: &str, unit: Unit) -> Result<String> {
    let entry = Entry::new(text, Units { stated: None, usual: Some(unit) });
    let describe = |it: &Workout| {
        let parts = if it.paced_in_parts { " in parts" } else { "" };
        format!("{} {} {}{parts}", it.sport, it.kind, it.target_text(unit).unwrap_or_default())
            .trim()
            .to_owned()
    };
    Ok(read(Day::literal(2026, 6, 1), &entry, &mut Vec::new())?
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(" + "))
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
    ];
    let imperial = [
        ("3 m run", "run easy 3.0 mi"),
        ("5 mi pace", "run tempo 5.0 mi"),
        ("6.5 mile run", "run easy 6.5 mi"),
        ("8 mi @ 7:45", "run easy 8.0 mi at 7:45/mi"),
        ("3 1/2 miles easy", "run easy 3.5 mi"),
        ("45m easy", "run easy 45 min"),
        ("Marathon (26.2 mi)", "run race 26.2 mi"),
    ];
    let cases = metric.map(|case| (case, Unit::Km)).into_iter().chain(imperial.map(|case| (case, Unit::Mi)));
    let misread = |((text, right), unit): ((&str, &str), Unit)| {
        let got = read_as(text, unit).unwrap_or_else(|error| error.to_string());
        (got != right).then(|| format!("{text:?} gave {got:?}, not {right:?}"))
    };
    assert_eq!(cases.filter_map(misread).collect::<Vec<_>>(), Vec::<String>::new());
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
