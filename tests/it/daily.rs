//! Daily values from a table. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::{Home, day, has, near, says, shared, zipped};

const MONDAY: &str = "2026-06-15";

fn values(home: &Home) -> Vec<String> {
    home.select(
        "SELECT concat_ws(' ', date, subject, round(value, 1)) FROM judgments WHERE kind = 'baseline'",
    )
}

#[test]
fn a_table_gives_the_same_however_it_was_saved() {
    let tables = [
        "date,resting_hr,hrv,sleep_hours,weight\n2026-06-13,48,61.5,7.5,70.3\n2026-06-14,,,,\n",
        "My log\n\nDay;Resting Heart Rate (bpm);HRV (ms);Sleep;Weight (kg)\n13.06.2026;48;61,5;7:30;70,3\nTotal;1;1;1;1\n",
        "Weight lbs\tDate\tRHR\trMSSD\tSleep min\n155\tJun 13, 2026\t48\t61.5\t450\n",
        "date;sleep_s;hrv_ms;resting_hr;weight\n2026-06-13;27.000;61,5;48;155 lb\n",
        "\u{feff}date,weight,restingHR,hrv,hrvSDNN,sleepSecs,ctl\n2026-06-14,,,,,,28.1\n2026-06-13,70.3,48,61.5,40,27000,28.7\n",
        "Datum;Ruhepuls;HRV;Schlaf;Gewicht\n13.06.2026;48;61,5;7,5;70,3\n14.06.2026;?;;;\nAverage;48;61;7;70\n",
        "date,rhr,hrv,sleep,weight,a,b,c,d,e,f,g,h,i,j,k,l,m\n2026-06-13,48,61.5,7.5,70.3\n\
         2026-06-14,None,None,None,None,None,None,None,None,None,None,None,None,None,None,None,None,None\n",
        "date,hrv,sleep,resting_hr,weight\n2026-06-13,90,0h 40m,,70.3\n2026-06-13,61.5,7h 30m,48,n/a\n",
    ];
    for table in tables {
        let home = Home::at(MONDAY);
        home.write("days.csv", table);
        says(&home.ok("import days.csv"), &["1 day of wellness"]);
        let expected = ["hrv 61.5", "resting_hr 48.0", "sleep_hours 7.5", "weight 70.3"];
        assert_eq!(values(&home), expected.map(|value| format!("2026-06-13 {value}")), "{table}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_cause() {
    let home = Home::at(MONDAY);
    for (table, cause) in [
        ("date,weight\n2026-06-13,116\n", "weight_kg or weight_lb"),
        ("date,sleep\n2026-06-13,82\n", "name their unit"),
        ("date,sleep_hours\n2026-06-13,450\n", "name their unit"),
        ("date,hrv\n2026-06-12,60\n2026-06-13,high\n", "line 3, hrv"),
        ("Date,Exercise Name,Weight,Reps\n2026-06-13,Squat,80,5\n", "it is not"),
        ("date,hrv\n03/04/2026,60\n", "ambiguous"),
    ] {
        home.write("days.csv", table);
        says(&home.fails("import days.csv"), &[cause]);
    }
    home.write("days.csv", "date,weight\n2026-06-13,115\n");
    home.ok("import days.csv");
}

#[test]
fn readiness_works_from_a_table_alone() {
    let home = Home::at(MONDAY);
    let usual =
        (1..40).map(|back| format!("{},{},{},7.5\n", day(MONDAY, -back), 48 + back % 3, 60 + back % 7));
    home.write("days.csv", format!("date,resting_hr,hrv,sleep_hours\n{}", usual.collect::<String>()));
    home.ok("import days.csv");
    has(&home.row("readiness", "2026-06-14", ""), json!({ "label": "go" }));
    says(&home.ok("brief"), &["not been imported yet"]);
    home.write("days.csv", format!("date,resting_hr,hrv,sleep_hours\n{MONDAY},60,40,4\n"));
    home.ok("import days.csv");
    has(&home.row("readiness", MONDAY, ""), json!({ "label": "rest" }));
}

#[test]
fn apples_hrv_is_not_held_against_a_rings() {
    let home = Home::at(MONDAY);
    let ring = (2..40).map(|back| format!("{},{}\n", day(MONDAY, -back), 60 + back % 7));
    home.write("ring.csv", format!("date,hrv\n{}", ring.collect::<String>()));
    let header =
        "Date,Heart Rate Variability (ms),Resting Heart Rate (count/min),Sleep Analysis [Asleep] (hr),Mood";
    home.write("apple.csv", format!("{header}\n2026-06-14 00:00:00,37,50,7.5,fine\n"));
    says(&home.ok("import ring.csv apple.csv"), &["(count/min) and Sleep Analysis [Asleep] (hr)."]);
    has(&home.row("baseline", "2026-06-14", "hrv"), json!({ "label": "too few readings", "scale": "sdnn" }));
}

#[test]
fn whoops_night_belongs_to_the_day_of_waking_in_any_language() {
    let rows = "2026-06-12 23:40:00,,UTC-04:00,88,52,62,,,,,,,,2026-06-13 07:08:00,,,450\n2026-06-12 01:00:00,,UTC-04:00,,,,,,9,,,,,,,,\n";
    let headers = [
        "Cycle start time,b,c,d,Resting heart rate (bpm),Heart rate variability (ms),g,h,i,j,k,l,m,Wake onset,o,p,Asleep duration (min)",
        "Startzeit,b,c,d,Ruheherzfrequenz,Herzfrequenzvariabilität (ms),g,h,i,j,k,l,m,Aufwachen,o,p,Schlafdauer (Min.)",
    ];
    for header in headers {
        let (home, cycles) = (Home::at(MONDAY), format!("{header}\n{rows}"));
        home.write(
            "whoop.zip",
            zipped(&[("journal_entries.csv", b"a,b\n"), ("physiological_cycles.csv", cycles.as_bytes())]),
        );
        home.ok("import whoop.zip");
        assert_eq!(
            values(&home),
            ["2026-06-13 hrv 62.0", "2026-06-13 resting_hr 52.0", "2026-06-13 sleep_hours 7.5"]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_series_are_read_whole() {
    for (file, days, date, sleep_minutes, hrv) in [
        ("samples/wellness/whoop-physiological_cycles.csv", 554, "2025-03-26", 537.0, 62.0),
        ("samples/wellness/garmin-days.csv", 222, "2025-08-22", 472.0, 114.0),
        ("intervals/replies/wellness.csv", 9, "2026-08-21", 450.0, 63.0),
    ] {
        let home = Home::at("2026-12-01");
        says(&home.ok(&format!("import {}", shared(file))), &[&format!("{days} days of wellness")]);
        near(&home.row("baseline", date, "sleep_hours")["value"], sleep_minutes / 60.0, 0.001);
        near(&home.row("baseline", date, "hrv")["value"], hrv, 0.0);
    }
}
