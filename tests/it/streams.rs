//! Real recordings against their devices' own figures, read in place from `../shared`.

use serde_json::{Value, json};

use crate::support::{Home, Ran, has, items, near, says, shared, shared_json};

const TODAY: &str = "2026-12-01";
/// Its first repeat starts with the timer, and from standing, so no edge marks it.
const VAGUE_EDGES: &str = "run-4x1000";

struct Sample {
    name: String,
    is_stripped: bool,
    expected: Value,
    home: Home,
}

impl Sample {
    fn activity(&self) -> Value {
        self.home.activity_on(self.home.all_activities()["activities"][0]["date"].as_str().unwrap())
    }

    fn prescribe(&self, text: &str) {
        let activity = self.activity();
        let sport = if activity["sport"] == "ride" { "Bike " } else { "" };
        self.home.write(
            "plan.csv",
            format!("date,workout\n{},\"{sport}{text}\"\n", activity["date"].as_str().unwrap()),
        );
        self.home.ok("plan import plan.csv --new");
    }
}

/// Each file as it is, and each FIT file without its laps and answers too.
fn samples() -> impl Iterator<Item = Sample> {
    let files = shared_json("samples/streams/expected.json")["files"].as_object().unwrap().clone();
    assert_eq!(files.len(), 16);
    let both = files.into_iter().flat_map(|file| [(file.clone(), false), (file, true)]);
    both.filter(|((name, _), is_stripped)| !is_stripped || name.ends_with(".fit")).map(
        |((name, expected), is_stripped)| {
            let (home, mut path) = (Home::at(TODAY), shared(&format!("samples/streams/{name}")));
            if is_stripped {
                Ran::of(home.program("python3").args([
                    &shared("samples/streams/strip.py"),
                    &path,
                    "bare.fit",
                ]))
                .ok();
                path = home.path("bare.fit");
            }
            home.ok(&format!("import {path}"));
            Sample { name, is_stripped, expected, home }
        },
    )
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The seconds between a true repeat's edges and those of the one that shares over half of their union.
fn miss(work: &Value, found: &[Value]) -> Option<f64> {
    let span = |repeat: &Value| (number(&repeat["start_s"]), number(&repeat["duration_s"]));
    let (start, length) = span(work);
    found.iter().map(span).find_map(|(own_start, own_length)| {
        let shared = (start + length).min(own_start + own_length) - start.max(own_start);
        (shared / (length + own_length - shared) > 0.5)
            .then(|| (start - own_start).abs().max((length - own_length).abs()))
    })
}

#[test]
#[ignore = "reads ../shared, and runs Python"]
fn every_figure_agrees_with_the_device() {
    let mut worst = std::collections::BTreeMap::new();
    for sample in samples() {
        let (activity, device, computed) =
            (sample.activity(), &sample.expected["device"], &sample.expected["computed"]);
        let mut within = |figure: &'static str, ours: &Value, theirs: &Value, unit: f64, limit: f64| {
            let Some(theirs) = theirs.as_f64() else { return };
            let error = (ours.as_f64().unwrap_or(f64::NAN) - theirs).abs()
                / if unit > 0.0 { unit } else { theirs / 100.0 };
            assert!(error <= limit, "{}: {figure} is {ours}, not {theirs}", sample.name);
            worst.entry(figure).and_modify(|worst: &mut f64| *worst = worst.max(error)).or_insert(error);
        };
        within("timer, s", &activity["duration_s"], &device["timer_s"], 1.0, 5.0);
        within("NP, %", &activity["normalized_power_w"], &device["normalized_power_w"], 0.0, 1.0);
        within("TSS, %", &activity["tss"], &device["tss"], 0.0, 2.0);
        for (metres, field) in [(1000.0, "best_1km_s"), (5000.0, "best_5km_s")] {
            let best =
                activity["bests"].as_array().into_iter().flatten().find(|best| best["distance_m"] == metres);
            within(
                "best times, s",
                best.map_or(&Value::Null, |best| &best["time_s"]),
                &computed[field]["elapsed"],
                1.0,
                1.0,
            );
        }
        // A stripped file has lost its zones' bounds too.
        if let Some(seconds) = device["hr_zone_seconds"].as_array().filter(|_| !sample.is_stripped) {
            assert_eq!(items(&activity["hr_zones"]).len(), 6);
            for (zone, theirs) in items(&activity["hr_zones"]).iter().zip(seconds) {
                within(
                    "zones, % of the timer",
                    &zone["seconds"],
                    theirs,
                    number(&device["timer_s"]) / 100.0,
                    1.0,
                );
            }
        }
        if ["run-trail", "run-hr-near"].iter().any(|name| sample.name.starts_with(name))
            && !sample.is_stripped
        {
            for (split, lap) in items(&activity["splits"]).iter().zip(items(&activity["laps"])).take(10) {
                within("splits, s", &split["duration_s"], &lap["duration_s"], 1.0, 2.0);
            }
        }
    }
    println!("the worst errors: {worst:.2?}");
    assert_eq!(worst.len(), 6);
}

#[test]
#[ignore = "reads ../shared, and runs Python"]
fn repeats_are_found_with_and_without_the_prescription() {
    // For each way: the true repeats, those found, and the worst edge.
    let mut tallies = std::collections::BTreeMap::new();
    for sample in samples().filter(|sample| sample.expected["repeats"]["work"].is_array()) {
        let truth = &sample.expected["repeats"];
        for is_guided in [false, true] {
            if is_guided {
                sample.prescribe(truth["prescription"].as_str().unwrap());
            }
            let found = sample.activity()["repeats"].take();
            assert_eq!(items(&found).len(), items(&truth["work"]).len(), "{}", sample.name);
            let misses: Vec<f64> =
                items(&truth["work"]).iter().filter_map(|work| miss(work, items(&found))).collect();
            let tally = tallies.entry((sample.is_stripped, is_guided)).or_insert((0, 0, 0.0));
            let edge = if sample.name.starts_with(VAGUE_EDGES) {
                0.0
            } else {
                misses.iter().copied().fold(0.0, f64::max)
            };
            *tally = (tally.0 + items(&truth["work"]).len(), tally.1 + misses.len(), edge.max(tally.2));
        }
    }
    for ((is_stripped, is_guided), (all, found, edge)) in tallies {
        println!(
            "stripped {is_stripped}, prescribed {is_guided}: {found} of {all} repeats, edges within {edge:.0} s"
        );
        assert!(all == 68 && found == all && edge <= 15.0);
    }
}

#[test]
#[ignore = "reads ../shared, and runs Python"]
fn no_repeats_are_invented_even_where_some_were_prescribed() {
    const FALSE: [&str; 8] = [
        "4 x 1000 m",
        "6 x 400 m",
        "10 x 200 m",
        "5 x 3 min",
        "3 x 8 min",
        "2 x 10 min",
        "8 x 1 min",
        "3 x 1 mi",
    ];
    let has_none =
        |sample: &Sample| !sample.expected["repeats"]["work"].is_array() && !sample.name.starts_with("swim");
    let mut tried = 0;
    for sample in samples().filter(has_none) {
        assert!(sample.activity()["repeats"].is_null(), "{}", sample.name);
        for text in FALSE.iter().filter(|_| sample.is_stripped || !sample.name.ends_with(".fit")) {
            sample.prescribe(text);
            assert!(sample.activity()["repeats"].is_null(), "{}: {text}", sample.name);
            tried += 1;
        }
    }
    println!("none of {tried} false prescriptions found repeats");
    assert_eq!(tried, 64);
}

fn imported(path: &str) -> Home {
    let home = Home::at(TODAY);
    home.ok(&format!("import {}", shared(&format!("samples/{path}"))));
    home
}

#[test]
#[ignore = "reads ../shared"]
fn faults_that_real_files_showed_stay_mended() {
    has(
        &imported("fit/swim-pool-fr735xt.fit").activity_on("2017-06-13"),
        json!({ "pace_text": "1:46/100 m" }),
    );
    let laps = imported("fit/run-fr965-2026.fit").activity_on("2026-05-14")["laps"].take();
    has(&laps[3], json!({ "pace_text": "16:06/km", "role": "recovery" }));
    let home = imported("streams/ride-pyramid-zwift.fit");
    home.plan("2021-07-22,3 x 12 min at 400 W\n");
    assert_eq!(home.verdicts(), ["done on_target too_easy"]);
    let locked = imported("streams/run-hr-near-cadence-fr735xt.fit").activity_on("2018-01-21");
    says(&locked["doubts"].to_string(), &["matched the cadence"]);
    near(&imported("streams/run-hr-missing-fr645.fit").activity_on("2020-08-31")["hr_missing_s"], 529.0, 3.0);
}

#[test]
#[ignore = "reads ../shared"]
fn an_exports_rides_have_their_own_tss_and_golf_is_little() {
    let home = imported("export/triathlete-2022.zip");
    let sql = "SELECT json_object('ours', detail ->> 'load', 'theirs', body ->> 'trainingStressScore')
               FROM judgments JOIN records ON records.kind = 'activity' AND key = subject
               WHERE judgments.kind = 'activity' AND label = 'counted' AND body ->> 'trainingStressScore' > 0";
    let rides: Vec<Value> = home.select(sql).iter().map(|row| serde_json::from_str(row).unwrap()).collect();
    let far_off = rides
        .iter()
        .filter(|ride| (number(&ride["ours"]) / number(&ride["theirs"]) - 1.0).abs() > 0.25)
        .count();
    println!("{far_off} of {} rides have a load more than 25% from the export's TSS", rides.len());
    assert!(rides.len() > 540 && far_off <= 3);
    let golf = home.rows("activity").into_iter().filter(|row| row["type"] == "golf");
    assert!(golf.filter_map(|round| round["load"].as_f64()).fold(0.0, f64::max) < 60.0);
}
