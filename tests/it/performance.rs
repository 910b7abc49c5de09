//! What an activity's samples show of how it went.

use serde_json::{Value, json};

use crate::support::{Home, Track, has, items, near, says};

const DAY: &str = "2026-06-10";

fn with_thresholds(thresholds: &str, track: Track) -> Value {
    let home = Home::at("2026-06-20");
    home.ok(&format!("threshold set --from 2026-01-01 {thresholds}"));
    home.record(&[track]);
    home.activity_on(DAY)
}

fn of(track: Track) -> Value {
    with_thresholds("--max-hr 200 --ftp 250", track)
}

fn column(list: &Value, field: &str) -> Vec<f64> {
    items(list).iter().map(|item| item[field].as_f64().unwrap()).collect()
}

#[test]
fn a_rate_on_a_floor_is_in_the_zone_above_and_a_missing_one_in_none() {
    let stretch = |track: Track, rate| track.heart(rate).at(1000.0, 300.0);
    let activity = of([0, 99, 139, 140, 140, 180].into_iter().fold(Track::run(DAY), stretch));
    assert_eq!(column(&activity["hr_zones"], "from_bpm"), [0.0, 100.0, 120.0, 140.0, 160.0, 180.0]);
    assert_eq!(column(&activity["hr_zones"], "seconds"), [300.0, 0.0, 300.0, 600.0, 0.0, 300.0]);
    has(
        &activity,
        json!({ "hr_missing_s": 300, "hr_zones_origin": "typed", "doubts": ["There was no heart rate for 5:00 of 30:00."] }),
    );
}

#[test]
fn an_hour_at_ftp_scores_a_hundred() {
    let activity = of(Track::ride(DAY).watts(30, 250).pause(600).watts(30, 250));
    has(
        &activity,
        json!({ "normalized_power_w": 250, "intensity_factor": 1, "load": 100, "load_source": "power", "effort": "hard" }),
    );
    says(activity["reason"].as_str().unwrap(), &["100% of an FTP of 250 W (as typed)"]);
    // The clock runs through the pause, so the best hour has ten minutes of nothing.
    assert_eq!(column(&activity["bests"], "power_w"), [250.0, 250.0, 250.0, 250.0, 208.3]);
}

#[test]
fn zero_watts_is_coasting_and_no_reading_is_unknown() {
    // The fourth root of half of 200 to the fourth is 168.2.
    near(&of(Track::ride(DAY).watts(30, 200).watts(30, 0))["normalized_power_w"], 168.0, 0.5);
    let silent = of(Track::ride(DAY).watts(30, 200).watts(30, None));
    has(&silent, json!({ "normalized_power_w": 200, "load_source": "power", "effort": "unknown" }));
    near(&silent["load"], 32.0, 0.3);
    has(
        &of(Track::ride(DAY).heart(150).watts(30, 200).watts(30, None)),
        json!({ "load_source": "heart_rate" }),
    );
    let spiked = of(Track::ride(DAY).watts(30, 200).watts(1, 9000).watts(29, 200));
    has(
        &spiked,
        json!({ "normalized_power_w": 200, "doubts": ["Impossible readings of power were left out, for 1:00."] }),
    );
}

#[test]
fn running_power_is_not_held_against_a_cyclists_ftp() {
    let run = || Track::run(DAY).heart(150).set_to(200, 200).watts(0, 300).at(10_000.0, 360.0);
    has(
        &of(run()),
        json!({ "normalized_power_w": 300, "intensity_factor": null, "load_source": "heart_rate" }),
    );
    has(&with_thresholds("--sport run --ftp 300", run()), json!({ "load": 100, "load_source": "power" }));
}

#[test]
fn the_trace_scores_intervals_above_their_mean() {
    let even = of(Track::run(DAY).heart(150).at(12_000.0, 300.0));
    let uneven = of(Track::run(DAY).heart(120).at(6000.0, 300.0).heart(180).at(6000.0, 300.0));
    // Banister's impulse at 60 and 200 bpm, over that of an hour at 180.
    near(&even["load"], 49.7, 0.1);
    near(&uneven["load"], 61.0, 0.1);
}

#[test]
fn bests_run_through_pauses_and_splits_do_not() {
    let activity = of(Track::run(DAY).at(2500.0, 240.0).pause(100).at(2700.0, 300.0));
    has(&activity, json!({ "duration_s": 1410, "elapsed_s": 1510, "moving_s": 1410 }));
    assert_eq!(column(&activity["bests"], "time_s"), [96.0, 240.0, 386.2, 1450.0]);
    assert_eq!(column(&activity["splits"], "duration_s"), [240.0, 240.0, 270.0, 300.0, 300.0, 60.0]);
}

#[test]
fn standing_is_not_moving_and_splits_are_in_the_athletes_unit() {
    let mut home = Home::at("2026-06-20");
    home.set("FORMD_ATHLETE__UNITS", "mi")
        .record(&[Track::run(DAY).at(2000.0, 300.0).at(1.0, 200_000.0).at(1218.0, 300.0)]);
    let activity = home.activity_on(DAY);
    near(&activity["moving_s"], 965.0, 5.0);
    has(&activity["splits"], json!([{ "pace_text": "8:03/mi" }, { "distance_m": 1609.3 }]));
    says(
        &home.ok(&format!("activity {}", activity["id"].as_str().unwrap())),
        &["Splits, each mi", "mile in 8:03"],
    );
}

#[test]
fn a_climb_is_graded_by_its_cost() {
    // Minetti's cost is 1.66 at 10%.
    let activity = of(Track::run(DAY).gradient(0.1).at(5000.0, 498.0));
    has(&activity, json!({ "pace_text": "8:18/km", "graded_pace_text": "5:01/km" }));
    near(&activity["ascent_m"], 500.0, 4.0);
}

#[test]
fn heights_that_wander_with_no_effect_on_the_speed_grade_nothing() {
    let slopes = [0.1, -0.12, 0.03, -0.08, 0.11, 0.0, -0.04];
    let rough = |pace: fn(f64) -> f64| {
        of(Track::run(DAY)
            .times(70, |track, part| track.gradient(slopes[part % 7]).at(60.0, pace(slopes[part % 7]))))
    };
    let noise = rough(|_| 300.0);
    has(&noise, json!({ "graded_pace_text": null }));
    says(&noise["doubts"].to_string(), &["heights wander"]);
    assert!(rough(|slope| 300.0 + slope * 900.0)["graded_pace_text"].is_string());
}

#[test]
fn decoupling_is_told_only_of_a_long_steady_effort() {
    let halves = |metres: f64, rate: u8| {
        of(Track::run(DAY).heart(140).at(metres, 300.0).heart(rate).at(metres, 300.0))
    };
    has(&halves(4000.0, 147), json!({ "decoupling_pct": 4.8, "decoupling": "steady" }));
    has(&halves(4000.0, 148), json!({ "decoupling_pct": 5.4, "decoupling": "drifted" }));
    has(&halves(3900.0, 148), json!({ "decoupling_pct": null }));
    has(
        &of(Track::run(DAY).heart(140).at(6000.0, 360.0).at(6000.0, 240.0)),
        json!({ "decoupling_pct": null }),
    );
}

#[test]
fn a_distance_that_starts_again_or_drops_out_goes_on() {
    let mut track = Track::run(DAY).without_summary().at(4000.0, 300.0);
    track.samples[300].metres = 0.0;
    let mut again = track.clone().at(2000.0, 300.0);
    again.samples[..1200]
        .iter_mut()
        .for_each(|sample| sample.metres += 5000.0 * f64::from(sample.metres > 0.0 || sample.second == 0));
    for (track, metres) in [(track, 4000.0), (again, 6000.0)] {
        let activity = of(track);
        near(&activity["distance_m"], metres, 5.0);
        near(&activity["bests"][1]["time_s"], 300.0, 0.5);
    }
}

#[test]
fn a_jump_of_the_distance_makes_no_best_effort() {
    let activity = of(Track::run(DAY).at(3000.0, 300.0).at(400.0, 5.0).at(3000.0, 300.0));
    has(&activity, json!({ "bests": null }));
    says(&activity["doubts"].to_string(), &["jumped by 393 m"]);
}

fn intervals(track: Track, with_laps: bool) -> Track {
    let lap = |track: Track| if with_laps { track.lap() } else { track };
    let repeat = |track: Track, _| lap(lap(track.at(800.0, 230.0)).at(200.0, 600.0));
    lap(track.at(2000.0, 340.0)).times(5, repeat).at(1500.0, 350.0)
}

#[test]
fn repeats_come_from_the_laps_or_else_from_the_samples() {
    for (with_laps, from) in [(true, "laps"), (false, "samples")] {
        let activity = of(intervals(Track::run(DAY), with_laps));
        has(&activity, json!({ "repeats_from": from, "effort": "hard" }));
        assert_eq!(column(&activity["repeats"], "start_s"), [680.0, 984.0, 1288.0, 1592.0, 1896.0]);
        has(&activity["repeats"][0], json!({ "duration_s": 184, "distance_m": 800, "pace_text": "3:50/km" }));
    }
    let laps = of(intervals(Track::run(DAY), true))["laps"].take();
    let roles: Vec<&str> = items(&laps).iter().map(|lap| lap["role"].as_str().unwrap()).collect();
    assert_eq!(
        [&roles[..3], &roles[9..]],
        [["warm_up", "work", "recovery"], ["work", "cool_down", "cool_down"]]
    );
}

#[test]
fn repeats_are_found_where_the_timer_was_stopped_for_each_rest() {
    let activity = of(Track::run(DAY).times(8, |track, _| track.at(400.0, 225.0).pause(90)));
    assert_eq!(column(&activity["repeats"], "distance_m"), [400.0; 8]);
}

#[test]
fn none_is_invented_by_hills_traffic_lights_or_a_lap_button() {
    let hills = [0.06, -0.02, 0.06, -0.02, 0.06, -0.02, 0.06, -0.02, 0.06, -0.02];
    for track in [
        Track::run(DAY)
            .at(2000.0, 330.0)
            .times(10, |track, hill| track.gradient(hills[hill]).at(500.0, 330.0)),
        Track::run(DAY)
            .at(1500.0, 330.0)
            .pause(40)
            .times(5, |track, _| track.at(800.0, 330.0).pause(40))
            .at(2000.0, 330.0),
        Track::run(DAY)
            .times(6, |track, lap| track.at(900.0 + 70.0 * lap as f64, 320.0 + 15.0 * (lap % 2) as f64).lap())
            .at(300.0, 330.0),
    ] {
        has(&of(track), json!({ "repeats": null }));
    }
}

#[test]
fn both_demos_have_samples_and_believable_thresholds() {
    let home = Home::at("2026-06-17");
    home.ok("demo");
    let highest_mean =
        home.rows("activity").iter().filter_map(|row| row["mean_hr"].as_f64()).fold(0.0, f64::max);
    assert!(home.load()["estimates"]["max_hr"]["bpm"].as_f64().unwrap() > highest_mean);
    has(&home.activity_on("2026-06-16"), json!({ "repeats_from": "samples", "effort": "hard" }));
    assert!(
        home.activity_on("2026-03-25")["splits"].is_array()
            && home.activity_on("2026-03-17")["splits"].is_null()
    );

    says(&home.ok("demo --athlete triathlete"), &["3 of 3 repeats at 23", "10 of 10 repeats at 1:4"]);
    has(
        &home.activity_on("2026-06-16"),
        json!({ "sport": "ride", "load_source": "power", "repeats_from": "samples" }),
    );
}
