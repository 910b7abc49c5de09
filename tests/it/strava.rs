//! Strava's export, alone and beside other sources. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::intervals::gzipped;
use crate::support::{Home, Track, has, near, says, shared, shared_json, zipped};

const MONDAY: &str = "2026-06-15";
const HEADER: &str = "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,\
    Max Heart Rate,Relative Effort,Commute,Activity Private Note,Activity Gear,Filename,Athlete Weight,Bike Weight,\
    Elapsed Time,Moving Time,Distance,a,b,Elevation Gain,c,d,e,f,g,h,i,j,Average Cadence,Max Heart Rate,Average Heart Rate";

/// A row whose moving time is nine tenths of the elapsed time.
pub fn row(id: u64, utc: &str, kind: &str, metres: f64, elapsed: u32) -> String {
    let (km, moving) = (metres / 1000.0, elapsed * 9 / 10);
    format!(
        "{id},\"{utc}\",Outing,{kind},\"Two lines,\nof \"\"diary\"\"\",{elapsed},{km},170,,false,A secret,,activities/9{id}.fit.gz,,,\
         {elapsed}.0,{moving}.0,{metres},,,12.0,,,,,,,,,85.0,,150.0\n"
    )
}

pub fn table(rows: &[String]) -> String {
    format!("{HEADER}\n{}", rows.concat())
}

pub fn import(home: &Home, rows: &[String]) -> String {
    home.write("activities.csv", table(rows));
    home.ok("import activities.csv")
}

#[test]
fn a_start_is_in_utc_and_the_figures_are_the_plain_ones() {
    let mut home = Home::at(MONDAY);
    home.set("FORMD_ATHLETE__TIMEZONE", "America/Los_Angeles");
    let rows = [
        row(1, "Jun 11, 2026, 1:30:00 AM", "Run", 10_000.5, 3000),
        row(2, "Jun 12, 2026, 5:00:00 PM", "Swim", 1250.0, 2000),
    ];
    says(&import(&home, &rows), &["2 added", "UTC"]);
    has(
        &home.all_activities()["activities"],
        json!([
            { "id": "strava-2", "sport": "swim", "distance_m": 1250 },
            { "start": "2026-06-10T18:30:00", "distance_m": 10_000.5, "duration_s": 2700, "mean_hr": 150 },
        ]),
    );
    assert!(!home.stores("secret") && !home.stores("diary"));
    says(
        &import(&home, &[row(1, "Jun 11, 2026, 1:30:00 AM", "Hike", 10_000.5, 9000), rows[1].clone()]),
        &["0 added"],
    );
    has(&home.activity_on("2026-06-10"), json!({ "sport": "walk" }));
}

#[test]
fn any_language_and_the_oldest_layout_are_read_and_a_cut_one_is_refused() {
    let home = Home::at(MONDAY);
    let german = "ID;Datum;Name;Art;Text;Zeit;Distanz;a;b;c;Datei;d;e;Zeit;Bewegt;Distanz\n\
                  3;02.04.2026, 14:05:15;;Radfahrt;;3700;30,25;;;;activities/5.gpx;;;3700;3600;30250,5\n";
    let of_2018 = "id,date,name,type,description,elapsed_time,distance,commute,gear,filename\n\
                   4,2026-04-03 16:54:28,Run,Run,,1800,5000.4,false,,activities/4.gpx\n";
    home.write("de.csv", german);
    home.write("old.csv", of_2018);
    home.ok("import de.csv old.csv");
    has(
        &home.all_activities()["activities"],
        json!([{ "distance_m": 5000.4, "duration_s": 1800 }, { "date": "2026-04-02", "sport": "ride", "distance_m": 30_250.5 }]),
    );
    home.write(
        "cut.csv",
        "Activity ID,Activity Date,Activity Type,Elapsed Time,Distance\n5,2026-04-05 08:00:00,Run,1800,5.0\n",
    );
    says(&home.fails("import cut.csv"), &["Strava's activities.csv with columns lost"]);
}

#[test]
fn of_the_whole_export_only_the_activities_are_read() {
    // The athlete has corrected the run's distance, and the file's number is not the activity's.
    let list = table(&[
        row(1, "Jun 11, 2026, 8:00:00 AM", "Run", 5500.0, 1650),
        row(2, "Jun 12, 2026, 8:00:00 AM", "Run", 4000.0, 1320),
    ]);
    let fit = gzipped(&Track::run("2026-06-11 08:00").heart(150).at(5000.0, 330.0).fit());
    let route = Track::run("2026-06-01 08:00").at(3000.0, 330.0).gpx();
    let members: [(&str, &[u8]); 5] = [
        ("activities/91.fit.gz", &fit),
        ("routes/1.gpx", route.as_bytes()),
        ("weights.csv", b"date,weight\n2026-06-01,70\n"),
        ("contacts.csv", b"name,address\nsomeone,\xff\n"),
        ("activities.csv", list.as_bytes()),
    ];
    for path in ["export_1.zip", "export_1"] {
        let home = Home::at(MONDAY);
        home.write("export_1.zip", zipped(&members));
        for (name, bytes) in members {
            home.write(&format!("export_1/{name}"), bytes);
        }
        says(
            &home.ok(&format!("import {path}")),
            &["Read 2 files, and skipped 3", "2 added, 0 merged", "1 with samples"],
        );
        has(
            &home.activity_on("2026-06-11"),
            json!({ "id": "strava-1", "distance_m": 5500, "duration_s": 1485 }),
        );
        says(&home.ok("activity strava-1"), &["Z3 (from 133) 27:30"]);
        assert!(home.rows("baseline").is_empty());
        home.ok("undo");
        assert!(home.rows("activity").is_empty() && home.select("SELECT id FROM originals").is_empty());
    }
}

#[test]
fn a_bad_figure_costs_only_itself_and_a_bad_list_none_of_its_files() {
    let rows = [
        row(1, "Jun 11, 2026, 8:00:00 AM", "Run", 5000.0, 1650),
        row(2, "Jun 12, 2026, 8:00:00 AM", "Run", 4321.0, 1320),
    ];
    let fit = gzipped(&Track::run("2026-06-11 08:00").at(5000.0, 330.0).fit());
    for (bad, code, count) in
        [(table(&rows).replace("4321", "#error#"), 0, 2), (table(&rows) + "3,\"Jun 13, 2026\",a\n", 1, 1)]
    {
        let home = Home::at(MONDAY);
        home.write(
            "export.zip",
            zipped(&[("activities.csv", bad.as_bytes()), ("activities/91.fit.gz", &fit)]),
        );
        let ran = home.run("import export.zip");
        says(&ran.err, &["activities.csv: line"]);
        assert_eq!((ran.code, home.count()), (Some(code), count));
    }
}

#[test]
fn a_list_that_was_saved_among_other_files_hides_none_of_them() {
    let home = Home::at(MONDAY);
    home.write("saved/activities.csv", table(&[row(1, "Jun 11, 2026, 8:00:00 AM", "Run", 5000.0, 1650)]));
    home.write("saved/other.fit", Track::run("2026-06-12 08:00").at(3000.0, 330.0).fit());
    says(&home.ok("import saved"), &["2 added"]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_exports_meet_their_figures() {
    let expected = shared_json("samples/strava/expected.json");
    for (name, expected) in expected.as_object().unwrap() {
        let home = Home::at("2026-12-01");
        let printed = home.ok(&format!("import {}", shared(&format!("samples/strava/{name}"))));
        let recordings = |figure: &str, sport: &str| -> f64 {
            let sql =
                format!("SELECT total({figure}) || '' FROM recordings WHERE fact ->> 'sport' = '{sport}'");
            home.select(&sql)[0].parse().unwrap()
        };
        for (sport, sums) in expected["by_sport"].as_object().unwrap() {
            near(&sums["count"], recordings("1", sport), 0.0);
            near(&sums["distance_m"], recordings("fact ->> 'distance'", sport), 1.0);
            near(&sums["moving_s"], recordings("fact ->> 'duration'", sport), 1.0);
        }
        let merged = u64::from(name == "es-2026.csv");
        says(&printed, &[&format!("{merged} merged"), "0 set aside"]);
        let rows = home.rows("activity");
        assert_eq!(rows.len() as u64 + merged, expected["count"]);
        let starts = || rows.iter().map(|row| format!("{}Z", row["start"].as_str().unwrap()));
        has(expected, json!({ "first_start": starts().min(), "last_start": starts().max() }));
    }
}
