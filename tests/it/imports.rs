//! Activities from files and by hand, each counted once.

use rustyfit::profile::typedef::Intensity;
use serde_json::{Value, json};

use crate::support::garmin::export;
use crate::support::{Activity, Home, fit, has, items, says, zipped};

const CSV: &str = "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Avg Run Cadence,Avg Stride Length\n\
                   Running,2026-06-14 08:00:00,false,\"Long, slow\",\"12.50\",\"1,010\",\"01:10:00\",\"150\",\"170\",\"1.05\"\n\
                   Pool Swim,2026-06-13 19:00:00,false,\"Pool\",\"1,500\",\"300\",\"00:35:00\",\"--\",\"--\",\"--\"\n";

fn totals(contents: &str, flags: &str) -> Value {
    let home = Home::at("2026-06-20");
    home.write("Activities.csv", contents);
    home.ok(&format!("import Activities.csv {flags}"));
    home.all_activities()["by_sport"].take()
}

#[test]
fn a_csv_saved_another_way_gives_the_same_totals() {
    let clean = totals(CSV, "");
    has(
        &clean,
        json!({ "run": { "distance_m": 12_500, "duration_s": 4200 }, "swim": { "distance_m": 1500 } }),
    );
    let semicolons = "Activity Type;Date;Favorite;Title;Distance;Calories;Time;Avg HR;Avg Run Cadence;Avg Stride Length\r\n\
                      Running;14.06.2026 08:00;FALSE;Long, slow;12,5;1.010;1:10;150;170;1,05\r\n\
                      Pool Swim;13.06.2026 19:00;FALSE;Pool;1.500;300;35:00;--;--;--\r\n";
    let reordered = "Notes,Time,Distance,Avg HR,Date,Activity Type\nx,01:10:00,12.5,150,2026-06-14 08:00:00,Running\n,00:35:00,1500,,2026-06-13 19:00:00,Pool Swim\n";
    let swedish = CSV.replacen(
        CSV.lines().next().unwrap(),
        "Aktivitetstyp,Datum,Favorit,Namn,Distans,Kalorier,Tid,Medelpuls,a,b",
        1,
    );
    let swedish = swedish.replace("Running", "Löpning").replace("Pool Swim", "Simning i pool");
    for (variant, flags) in [
        (semicolons, ""),
        (&format!("My runs\n\n{}", CSV.replace('\n', "\n,,\n")), ""),
        (reordered, "--unit km"),
        (&swedish, "--unit km"),
    ] {
        assert_eq!(totals(variant, flags), clean, "{variant}");
    }
    let (home, unicode_text) = (Home::at("2026-06-20"), format!("\u{feff}{}", semicolons.replace(';', "\t")));
    home.write("Activities.txt", unicode_text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    home.ok("import Activities.txt");
    assert_eq!(home.all_activities()["by_sport"], clean);
}

#[test]
fn the_unit_comes_from_stride_length_or_is_asked_for() {
    has(
        &totals(&CSV.replace("12.50", "7.77"), ""),
        json!({ "run": { "distance_m": 12_504.6 }, "swim": { "distance_m": 1500 } }),
    );
    let home = Home::at("2026-06-20");
    home.write("a.csv", CSV.replace("1.05", "--").replace("Pool Swim", "Quidditch"));
    says(&home.fails("import a.csv"), &["a.csv", "--unit"]);
    says(&home.ok("import a.csv --unit mi"), &["counted as other: Quidditch"]);
    home.ok("import a.csv --unit km");
    has(&home.all_activities()["by_sport"]["run"], json!({ "count": 1, "distance_m": 12_500 }));
}

#[test]
fn a_later_csv_corrects_a_sport_though_its_starts_have_no_seconds() {
    let home = Home::at("2026-06-20");
    home.write("old.csv", CSV);
    let later = "Yoga,2026-06-15 07:00:00,false,Mat,0,50,00:20:00,--,--,--\n";
    home.write("new.csv", CSV.replace("Running", "Cycling") + later);
    home.ok("import new.csv old.csv");
    has(&home.all_activities()["by_sport"], json!({ "run": null, "ride": { "count": 1 } }));
}

#[test]
fn a_later_csv_corrects_an_earlier_one_in_either_order() {
    let old = CSV.replace("08:00:00", "08:00:17");
    let new = format!(
        "{}Yoga,2026-06-15 07:00:09,false,Mat,0,50,00:20:00,--,--,--\n",
        old.replace("12.50", "12.00")
    );
    for order in ["old.csv new.csv", "new.csv old.csv"] {
        let home = Home::at("2026-06-20");
        home.write("old.csv", &old);
        home.write("new.csv", &new);
        home.ok(&format!("import {order}"));
        has(&home.all_activities()["by_sport"]["run"], json!({ "count": 1, "distance_m": 12_000 }));
    }
}

fn sources(home: &Home) -> [&'static str; 5] {
    let run = Activity::new("2026-06-14", "running", 12.5, 70.0).load(140.0);
    let recorded = fit::run("2026-06-14 08:00", &[(Intensity::ACTIVE, 6250.0, 2100.0); 2]);
    let night = json!([{ "calendarDate": "2026-06-14", "deepSleepSeconds": 3600, "lightSleepSeconds": 21_600 }, { "retro": false }]);
    home.write(
        "export.zip",
        zipped(&[
            ("x/DI_CONNECT/DI-Connect-Fitness/me_0_summarizedActivities.json", export(&[run]).as_bytes()),
            ("x/DI_CONNECT/DI-Connect-Wellness/a_b_1_sleepData.json", night.to_string().as_bytes()),
            (
                "x/DI_CONNECT/DI-Connect-Uploaded-Files/Part1.zip",
                &zipped(&[("me_1.fit", &recorded), ("me_2.gpx", b"<gpx/>")]),
            ),
            ("x/DI_CONNECT/picture.png", b"\x89PNG\0"),
        ]),
    );
    home.write("Activities.csv", CSV);
    home.write(
        "folder/second-device",
        fit::run("2026-06-14 08:01", &[(Intensity::ACTIVE, 12_300.0, 4140.0)]),
    );
    [
        "import export.zip",
        "import Activities.csv",
        "import folder",
        "log 2026-06-14 run --distance 12km --race",
        "log 2026-06-12 ride --duration 1h",
    ]
}

#[test]
fn an_outing_counts_once_whatever_the_order_of_arrival() {
    let mut random = fastrand::Rng::with_seed(1);
    let outcomes: Vec<Vec<String>> = (0..6)
        .map(|_| {
            let home = Home::at("2026-06-20");
            let mut steps = sources(&home);
            random.shuffle(&mut steps);
            steps.iter().for_each(|step| drop(home.ok(step)));
            has(&home.all_activities()["activities"], json!([
                { "distance_m": 12_500, "load": 140, "race": true, "sources": ["export", "fit", "csv", "manual"] }, { "sport": "swim" }, { "sport": "ride" },
            ]));
            home.judgments()
        })
        .collect();
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
}

#[test]
fn importing_again_changes_nothing_and_says_so() {
    let home = Home::at("2026-06-20");
    sources(&home);
    says(
        &home.ok("import export.zip Activities.csv"),
        &["4 activity records: 2 added, 2 merged", "1 day of wellness"],
    );
    let before = home.judgments();
    says(&home.ok("import export.zip Activities.csv"), &["0 added, 0 merged", "4 skipped as already stored"]);
    assert!(home.judgments() == before && !home.stores("12.345678"));
}

#[test]
fn two_devices_make_one_ride_but_two_outings_stay_two() {
    let home = Home::at("2026-06-20");
    home.import(&[
        Activity::new("2026-06-10 18:00", "virtual_ride", 30.0, 60.0),
        Activity::new("2026-06-10 18:01", "indoor_cycling", 0.0, 59.0).load(75.0),
        Activity::run("2026-06-12 08:00", 1.4),
        Activity::run("2026-06-12 08:08", 8.0),
    ]);
    home.ok("log 2026-06-12 run --distance 12km");
    has(
        &home.all_activities()["by_sport"],
        json!({ "ride": { "count": 1, "distance_m": 30_000, "load": 75 }, "run": { "count": 3 } }),
    );
}

#[test]
fn an_impossible_record_is_set_aside_and_an_ultra_is_not() {
    let home = Home::at("2026-06-20");
    let summary = home.import(&[
        Activity::new("2026-03-01", "running", 5.0, 66_000.0),
        Activity::new("2026-06-06", "running", 160.9, 1440.0),
    ]);
    says(&summary, &["1 added", "1 set aside", "1100 hours"]);
    has(
        &home.all_activities(),
        json!({ "activities": [{ "sport": "run", "distance_m": 160_900 }], "set_aside": [{ "date": "2026-03-01" }] }),
    );
    assert_eq!(home.rows("training_load")[0]["date"], "2026-06-06");
}

#[test]
fn a_correction_survives_imports_until_it_is_reset() {
    let home = Home::at("2026-06-20");
    home.write("a.csv", CSV);
    home.ok("import a.csv");
    let id = home.all_activities()["activities"][0]["id"].as_str().unwrap().to_owned();
    home.ok(&format!("activity {id} --sport ride"));
    home.ok(&format!("activity {id} --race"));
    home.import(&[Activity::new("2026-06-14", "running", 12.5, 70.0)]);
    has(
        &home.all_activities()["activities"][0],
        json!({ "sport": "ride", "race": true, "sources": ["export", "csv"] }),
    );
    home.ok(&format!("activity {id} --ignore"));
    has(&home.all_activities(), json!({ "totals": { "count": 1 }, "set_aside": [{ "date": "2026-06-14" }] }));
    home.ok(&format!("activity {id} --reset"));
    has(&home.all_activities()["activities"][0], json!({ "sport": "run", "race": null }));
    says(&home.fails("activity 404 --race"), &["404"]);
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_imported() {
    let home = Home::at("2026-06-20");
    sources(&home);
    let whole = fit::repeats("2026-06-01 08:00", &[250.0]);
    let mut flipped = whole.clone();
    flipped[60] ^= 1;
    let archive = std::fs::read(home.path("export.zip")).unwrap();
    let bad: [(&str, &[u8], &str); 6] = [
        ("cut.fit", &whole[..whole.len() - 30], "cut short"),
        ("flipped.fit", &flipped, "checksum"),
        ("cut.zip", &archive[..archive.len() / 2], "cut short"),
        ("a_summarizedActivities.json", b"[{\"summarizedActivitiesExport\":[{\"activityId\":1", "cut short"),
        ("notes.txt", b"hello", "not a Garmin export, a FIT file, a TCX file, a GPX file, Strava's export"),
        ("odd.csv", &CSV.replace("12.50", "far").into_bytes(), "line 2"),
    ];
    for (name, bytes, cause) in bad {
        home.write(name, bytes);
        let ran = home.run(&format!("import {name} Activities.csv"));
        assert!(
            ran.code == Some(1) && ran.err.lines().any(|line| line.contains(name) && line.contains(cause)),
            "{}",
            ran.err
        );
        assert_eq!(items(&home.all_activities()["activities"]).len(), 2);
    }
}

#[test]
fn a_typed_entry_is_checked_stored_once_and_can_be_deleted() {
    let home = Home::at("2026-06-20");
    for (entry, cause) in [
        ("1026-06-01 run --distance 5km", "1026"),
        ("tomorrow run --distance 5km", "future"),
        ("today run --distance -5km", "-5km"),
        ("today run --distance 5", "no unit"),
        ("today run --load -3", "-3"),
        ("today run --distance 10km --duration 10m", "too fast"),
        ("today run", "--distance"),
    ] {
        says(&home.fails(&format!("log {entry}")), &[cause]);
    }
    assert_eq!(home.run("log today jog").code, Some(2));
    home.ok("log today run --distance 8mi --duration 1h05m");
    says(&home.ok("log today run --distance 8mi --duration 65m"), &["Already logged"]);
    let listed = home.all_activities();
    has(&listed["activities"], json!([{ "distance_m": 12_874.75, "duration_s": 3900 }]));
    home.ok(&format!("log --delete {}", listed["activities"][0]["id"]));
    assert_eq!(home.all_activities()["totals"]["count"], 0);
}
