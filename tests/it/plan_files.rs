//! Plans as people save them.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};

use crate::support::{Home, has, says};

fn imported(contents: impl AsRef<[u8]>, flags: &str) -> Value {
    let mut home = Home::at("2026-06-01");
    home.set("FORMD_ATHLETE__TIMEZONE", "Australia/Brisbane").write("plan", contents);
    home.ok(&format!("plan import plan {flags}"));
    home.rows("plan_day").into()
}

const CLEAN: &str = "date,workout,distance,pace\n2026-06-12,Easy run,8.5 km,\n2026-06-13,Tempo run,10 km,4:30/km\n2026-06-14,Rest,,\n";

#[test]
fn a_plan_saved_another_way_is_the_same_plan() {
    let clean = imported(CLEAN, "");
    has(
        &clean,
        json!([{ "target_m": 8500, "type": "easy" }, { "target_text": "10.0 km at 4:30/km" }, { "type": "rest" }]),
    );
    let dated = |spell: fn(u32) -> String| {
        (12..=14).fold(CLEAN.to_owned(), |csv, day| csv.replace(&format!("2026-06-{day}"), &spell(day)))
    };
    let variants = [
        CLEAN.replace(',', ";").replace("8.5", "8,5"),
        CLEAN.replace(',', "\t").replace('\n', "\r\n"),
        format!("\u{feff}My summer plan\n\n,,,\n{}", CLEAN.replace('\n', "\n\n")),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        CLEAN
            .replace("date,workout,distance,pace", "DATE, Workout , Distance (km) ,Pace (min/km)")
            .replace(" km", "")
            .replace("0/km", "0"),
        CLEAN.replace("pace\n", "pace\n,,km,min/km\n").replace(" km,", ","),
        CLEAN.replace("8.5 km", "８.５ km"),
        format!("{CLEAN}Total,,18.5 km,\n"),
        dated(|day| format!("{day}.06.2026")),
        dated(|day| format!("{day}/06/26")),
        dated(|day| format!("6/{day}/2026")),
        dated(|day| format!("\"June {day}, 2026\"")),
        dated(|day| format!("{day}-Jun-26")),
        dated(|day| format!("2026/6/{day} 00:00")),
        dated(|day| (46_173 + day).to_string()),
    ];
    for variant in variants {
        assert_eq!(imported(&variant, ""), clean, "{variant}");
    }
    assert_eq!(imported(dated(|day| format!("Jun {day}")), "--start 2026-06-12"), clean);

    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes only").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["Date", "Workout", "Distance km", "Pace"]).unwrap();
    for (row, (text, km)) in (3..).zip([("Easy run", 8.5), ("Tempo run", 10.0), ("Rest", 0.0)]) {
        let date = ExcelDateTime::from_ymd(2026, 6, 9 + row as u8).unwrap();
        sheet.write_with_format(row, 1, &date, &Format::new().set_num_format("dd/mm/yyyy")).unwrap();
        sheet.write(row, 2, text).unwrap().write(row, 3, km).unwrap();
    }
    sheet
        .write_with_format(
            4,
            4,
            ExcelDateTime::from_hms(4, 30, 0).unwrap(),
            &Format::new().set_num_format("h:mm"),
        )
        .unwrap();
    assert_eq!(imported(workbook.save_to_buffer().unwrap(), ""), clean);
}

#[test]
fn an_unreadable_plan_is_refused_whole_with_its_line_and_cause() {
    let home = Home::at("2026-06-01");
    home.write("plan", CLEAN);
    home.ok("plan import plan");
    let before = home.judgments();
    let cases: [(&str, &[&str]); 13] = [
        (
            "date,workout,distance\n2026-06-12,Easy,5mi\n\n2026-06-13,Easy,-5 miles\n",
            &["line 4", "-5 miles", "negative"],
        ),
        ("date,workout,max_hr\n2026-06-12,Easy 5k,14\n", &["line 2", "14", "80 to 230"]),
        ("date,workout,pace\n2026-06-12,5 mi,9.39\n", &["line 2", "9.39", "9:39"]),
        ("date,workout,distance\n2026-06-12,Easy,5\n", &["line 2", "no unit", "--unit"]),
        ("date,workout\n2026-06-12,5k\nbanana,5k\n", &["line 3", "banana"]),
        ("date,workout\n2026-02-30,5k\n", &["line 2", "2026-02-30"]),
        ("date,workout\n01/11/2026,5k\n02/11/2026,5k\n", &["01/11/2026", "ambiguous", "YYYY-MM-DD"]),
        ("date,workout\nOct 30,5k\n", &["no year", "--start"]),
        ("date,workout,distance\n2026-06-12,Easy,8,5 km\n", &["line 2", "more cells"]),
        ("date,workout\n2026-06-12,\"Easy 5k\n2026-06-13,Long 20k\n", &["line 2", "never closed"]),
        ("date,workout\n2026-06-12,5k\n2062-06-13,5k\n", &["2062-06-13", "five years"]),
        ("Week,Mon,Tue,Wed,Thu,Fri,Sat,Sun\n1,5k,,,,,,\n", &["--start", "--race"]),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260612\nSUMMARY:5k\nEND:VEVENT\n", &["cut short"]),
    ];
    for (contents, parts) in cases {
        home.write("plan", contents);
        says(&home.fails("plan import plan"), parts);
    }
    assert_eq!(home.judgments(), before);
}

#[test]
fn a_dry_run_shows_what_was_understood_and_stores_nothing() {
    let home = Home::at("2026-06-01");
    home.write(
        "plan",
        "date,workout,type,pace\n2026-06-12,走る 8 km,wibble,Z2\n2026-06-14,Half marathon,,\n",
    );
    let shown = home.run("plan import plan --dry-run");
    says(
        &shown.out,
        &[
            "2026-06-12  走る 8 km      run, easy",
            "2026-06-14  Half marathon  run, race",
            "2 runs (29.1 km)",
            "Race: \"Half marathon\"",
        ],
    );
    says(&shown.err, &["\"wibble\" is not known"]);
    assert!(!shown.err.contains("Z2"), "a zone is judged, and needs no warning");
    assert!(!std::path::Path::new(&home.path("data")).exists());
}

#[test]
fn a_grid_takes_its_dates_from_the_start_or_the_race() {
    let grid = "Week,M,T,W,T,F,S,S,Total (mi)\n1,,3,,4,,,10,17\n2,Cross,3,,,,Half marathon,,16\n,,,,,,,,33\n";
    let days = imported(grid, "--race 2026-06-20");
    assert_eq!(days, imported(grid, "--start 2026-06-08"));
    has(&days[0], json!({ "date": "2026-06-08", "type": "rest" }));
    has(&days[6], json!({ "date": "2026-06-14", "type": "long", "target_m": 16_093.44 }));
    has(&days[12], json!({ "date": "2026-06-20", "type": "race", "target_m": 21_097.5 }));
    let over_new_year = imported(
        "Week of,Sun,Mon,Tue,Wed,Thu,Fri,Sat\nDec 27,5k,,,,,,\nJan 3,6k,,,,,,\n",
        "--start 2026-12-27",
    );
    has(&over_new_year[7], json!({ "date": "2027-01-03", "target_m": 6000 }));
}

#[test]
fn a_week_may_take_several_lines_of_a_grid() {
    let workouts = |grid: &str, flags| {
        let days = imported(format!("Week,,Mon,Tue,Wed,Thu,Fri,Sat,Sun\n{grid}"), flags);
        let planned = days.as_array().unwrap().iter().filter(|day| day["type"] != "rest");
        planned.map(|day| format!("{} {}", day["date"], day["sport"]).replace('"', "")).collect::<Vec<_>>()
    };
    let by_sport =
        "1,Swim,2000m,,,,,,\n1,Bike,,40km,,,,,\n1,Actual,,38km,,,,,\n2,Run,8km,,,,,,\n,Bike,30km,,,,,,\n";
    assert_eq!(
        workouts(by_sport, "--start 2026-06-08"),
        ["2026-06-08 swim", "2026-06-09 ride", "2026-06-15 run", "2026-06-15 ride"]
    );
    let dates: Vec<String> = (8..15).map(|day| format!("2026-06-{day:02}")).collect();
    assert_eq!(workouts(&format!("1,,{}\n,,,5km,,,,,\n", dates.join(",")), ""), ["2026-06-09 run"]);
}

#[test]
fn what_a_row_contradicts_is_pointed_out() {
    let home = Home::at("2026-06-01");
    home.write("plan", "date,workout,distance\n2026-06-12,60km bike + 5km run,\n2026-06-13,Long 20km,30km\n");
    says(&home.ok("plan import plan"), &["1 ride (60.0 km)", "line 3: the columns disagree"]);
    home.write("plan", "date,workout,miles,pace\n2026-06-12,6 x 800m,7,3:20\n2026-06-14,6 x 800m,7,6:40\n");
    says(
        &home.ok("plan import plan --dry-run"),
        &["line 2: \"3:20\" looks like each repeat's time", "at 6:40/mi"],
    );
}

#[test]
fn a_calendar_gives_the_athletes_days_and_only_planned_workouts() {
    let events = [
        "UID:a\nDTSTART:20260601T210000Z\nSUMMARY:Mile Repeats • 8km\nDESCRIPTION:Intervals • 8km • 45m\\n\\n2km warm up (no faster than 6:00/km)\\n3 reps of:\\n• 1.6km at 4:55/km (4:45-5:05/km)",
        "UID:b\nDTSTART;VALUE=DATE:20260601\nDTEND;VALUE=DATE:20260608\nSUMMARY:Week 1: 40 km",
        "UID:COMPLETED_PLAN_WORKOUT-c\nDTSTART:20260530\nSUMMARY:10km Easy Run",
        "UID:d\nDTSTART;TZID=Europe/Berlin:20260604T230000\nRRULE:FREQ=WEEKLY;COUNT=4\nEXDATE;TZID=Europe/Berlin:20260611T230000\nSUMMARY:Easy 5\\,5 km",
        "UID:d\nRECURRENCE-ID;TZID=Europe/Berlin:20260618T230000\nDTSTART;TZID=Europe/Berlin:20260619T070000\nSUMMARY:Easy 6 km",
        "UID:e\nDTSTART:20260627\nSTATUS:CANCELLED\nSUMMARY:Long 30 km",
    ];
    let events: String =
        events.iter().map(|event| format!("BEGIN:VEVENT\n{event}\nEND:VEVENT\n\n")).collect();
    has(
        &imported(format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n"), ""),
        json!([
            { "date": "2026-06-02", "type": "intervals", "target_text": "8.0 km at 4:45-5:05/km" },
            { "date": "2026-06-04", "target_m": 5500 },
            { "date": "2026-06-19", "target_m": 6000 },
            { "date": "2026-06-25", "target_m": 5500 },
        ]),
    );
}
