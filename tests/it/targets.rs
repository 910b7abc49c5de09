//! Every kind of target, judged.

use serde_json::json;

use crate::support::{Activity, Home, Track, day, has, says};

const DAY: &str = "2026-06-10";
const KNOWN: &str = "threshold set --from 2026-01-01 --max-hr 190 --hr 170 --resting-hr 50 --ftp 250";
/// A VDOT of 50, whose threshold pace is 4:14/km.
const RACED: &str = "log 2026-05-31 run --distance 10km --duration 41:21 --race";

fn planned(text: &str, commands: &[&str]) -> Home {
    let home = Home::at("2026-06-20");
    home.plan(&format!("{DAY},\"{text}\"\n2026-09-06,Half marathon\n"));
    commands.iter().for_each(|command| drop(home.ok(command)));
    home
}

/// The intensity, or `none`, and the reason.
fn verdict(home: &Home) -> String {
    let row = &home.rows("plan_day")[0];
    format!("{}: {}", row["intensity"].as_str().unwrap_or("none"), row["reason"].as_str().unwrap())
}

fn judged(text: &str, commands: &[&str], track: Track) -> String {
    let home = planned(text, commands);
    home.record(&[track]);
    verdict(&home)
}

fn kilometres(paces: &[f64]) -> Track {
    let repeat = |track: Track, place: usize| track.at(1000.0, paces[place]).at(300.0, 420.0);
    Track::run(DAY).at(2000.0, 340.0).times(paces.len(), repeat).at(1500.0, 345.0)
}

fn blocks(watts: u16) -> Track {
    Track::ride(DAY).watts(10, 140).times(3, |track, _| track.watts(12, watts).watts(4, 120)).watts(5, 130)
}

#[test]
fn the_reason_says_what_happened() {
    let told = |paces: &[f64]| judged("5 x 1 km at 4:10/km", &[], kilometres(paces));
    says(
        &told(&[244.0, 244.0, 244.0, 254.0, 254.0]),
        &["as_prescribed", "5 of 5 repeats at 4:08/km (4:10 asked); the last two slowed to 4:14."],
    );
    says(&told(&[250.0; 4]), &["as_prescribed", "4 of 5 repeats at 4:10/km"]);
    says(&told(&[250.0; 6]), &["as_prescribed", "6 repeats where 5 were asked"]);
    says(&told(&[235.0, 235.0, 250.0, 235.0, 235.0]), &["too_hard", "four were too hard"]);
    says(&told(&[270.0; 5]), &["too_easy", "5 of 5 repeats at 4:30/km"]);
}

#[test]
fn rolling_ground_spoils_no_repeat_that_was_on_its_pace() {
    let up = |gradient: f64, pace: f64| {
        let repeat =
            |track: Track, _| track.gradient(gradient).at(1000.0, pace).gradient(0.0).at(300.0, 420.0);
        judged(
            "5 x 1 km at 4:10/km",
            &[],
            Track::run(DAY).at(2000.0, 340.0).times(5, repeat).at(1500.0, 345.0),
        )
    };
    says(&up(0.015, 250.0), &["as_prescribed", "5 of 5 repeats at 4:10/km"]);
    says(&up(0.015, 270.0), &["as_prescribed"]);
    says(&up(0.0, 270.0), &["too_easy"]);
    says(&up(0.05, 250.0), &["too_hard"]);
}

#[test]
fn an_easy_mean_does_not_hide_hard_work() {
    let surges = Track::ride(DAY).times(20, |track, _| track.watts(1, 380).watts(2, 70));
    says(&judged("Ride 60 min Z2", &[KNOWN], surges), &["too_hard", "not easy"]);
    says(&judged("Ride 60 min Z2", &[KNOWN], Track::ride(DAY).watts(60, 173)), &["as_prescribed"]);
    let halves = Track::run(DAY).heart(120).at(5000.0, 360.0).heart(169).at(5000.0, 280.0);
    says(&judged("Easy 10 km, HR < 148", &[KNOWN], halves), &["too_hard", "near or above threshold"]);
}

#[test]
fn a_wait_with_the_timer_running_is_no_slow_run_and_no_rest_between_repeats() {
    let with_a_wait = |pace| Track::run(DAY).at(5000.0, pace).at(1.0, 900_000.0).at(5000.0, pace);
    let home = planned("Easy 10 km at 5:30/km", &[]);
    home.record(&[with_a_wait(330.0)]);
    says(&verdict(&home), &["as_prescribed", "while moving, 5:30/km"]);
    has(&home.activity_on(DAY), json!({ "repeats": null }));
    says(&judged("Easy 10 km at 5:30/km", &[], with_a_wait(400.0)), &["too_easy"]);
}

#[test]
fn repeats_of_half_the_length_are_too_easy() {
    let of = |metres: f64| {
        let repeat = |track: Track, _| track.at(metres, 240.0).at(500.0, 420.0);
        judged(
            "5 x 1 km at 4:00/km",
            &[],
            Track::run(DAY).at(2000.0, 340.0).times(5, repeat).at(1500.0, 345.0),
        )
    };
    says(&of(500.0), &["too_easy", "half of the work"]);
    says(&of(1000.0), &["as_prescribed"]);
}

#[test]
fn marathon_pace_goes_by_a_typed_threshold_pace() {
    let typed = [
        "threshold set --from 2026-01-01 --pace 4:20/km",
        "log 2026-05-31 run --distance 10km --duration 50m --race",
    ];
    let told = judged("12 km at marathon pace", &typed, Track::run(DAY).at(12_000.0, 278.0));
    says(&told, &["as_prescribed", "threshold pace 4:20/km"]);
}

#[test]
fn a_steady_run_has_no_repeats_whatever_was_prescribed() {
    let home = planned("5 x 1 km at 4:10/km", &[]);
    home.record(&[Track::run(DAY).at(10_000.0, 330.0)]);
    says(&verdict(&home), &["too_easy", "no repeats stand out", "5:30/km (4:10 asked)"]);
    has(&home.activity_on(DAY), json!({ "repeats": null }));
}

#[test]
fn power_is_judged_in_watts_and_as_a_share_of_ftp() {
    says(
        &judged("3 x 12 min at 400 W", &[], Track::ride(DAY).watts(55, 210)),
        &["too_easy", "210 W (400 W asked)"],
    );
    says(&judged("3 x 12 min at 250 W", &[], blocks(255)), &["as_prescribed", "3 of 3 repeats at 255 W"]);
    says(
        &judged("Bike 3 x 12 min at 90% FTP", &[KNOWN], blocks(255)),
        &["too_hard", "225 W asked, by FTP 250 W, as typed"],
    );
    says(&judged("Bike 3 x 12 min sweet spot", &[KNOWN], blocks(228)), &["as_prescribed"]);
    says(
        &judged("Bike 3 x 12 min at 90% FTP", &[], blocks(255)),
        &["unverified", "formd threshold set --ftp"],
    );
    says(
        &judged("Ride 1 h at 200 W", &[], Track::ride(DAY).watts(60, None)),
        &["unverified", "no power was recorded"],
    );
}

#[test]
fn a_summary_can_show_that_the_work_was_not_done_but_not_that_it_was() {
    for (watts, intensity) in [(400, "too_easy"), (250, "unverified")] {
        let (home, garmin) = Home::connected("2026-06-20");
        garmin.account().activities = vec![Activity::new(DAY, "cycling", 28.0, 53.0).with("avgPower", 210)];
        home.plan(&format!("{DAY},3 x 12 min at {watts} W\n"));
        home.ok("sync");
        says(&verdict(&home), &[intensity]);
    }
}

#[test]
fn heart_rates_and_zones_are_judged() {
    let at = |text: &str, commands: &[&str], rate| {
        judged(text, commands, Track::run(DAY).heart(rate).at(8000.0, 337.5))
    };
    says(&at("8 km at 140-150 bpm", &[], 152), &["as_prescribed"]);
    says(&at("8 km at 140-150 bpm", &[], 153), &["too_hard", "153 bpm against 140-150 bpm"]);
    says(&at("8 km at 70-75% HRmax", &[KNOWN], 150), &["too_hard", "133-143 bpm (by maximum 190, as typed)"]);
    says(&at("Run 45 min Z2", &[KNOWN], 140), &["as_prescribed"]);
    says(&at("Run 45 min Z2", &[KNOWN], 160), &["too_hard"]);
    says(&at("Run 45 min Z4", &[KNOWN], 140), &["too_easy"]);
    says(&at("Run 45 min Z2", &[], 160), &["unverified", "formd threshold set --max-hr"]);
    says(
        &judged("Bike 1 h Z2", &[KNOWN], Track::ride(DAY).heart(120).watts(60, 215)),
        &["too_hard", "138-188 W"],
    );
}

#[test]
fn named_paces_come_from_the_outlook_before_the_day() {
    let threshold =
        |commands: &[&str], pace| judged("5 x 1 km at threshold", commands, kilometres(&[pace; 5]));
    says(&threshold(&[RACED], 255.0), &["as_prescribed", "threshold pace 4:1", "estimated"]);
    says(&threshold(&[RACED], 235.0), &["too_hard"]);
    says(&threshold(&[RACED], 280.0), &["too_easy"]);
    says(
        &threshold(&[], 255.0),
        &["unverified", "5 of 5 repeats at 4:15/km", "a recent race", "formd threshold set --pace"],
    );
    says(&threshold(&[&RACED.replace("05-31", "06-14")], 255.0), &["unverified"]);
    says(
        &threshold(&[RACED, "threshold set --from 2026-06-01 --pace 4:40/km"], 280.0),
        &["as_prescribed", "as typed"],
    );
    // Easy running is no measure of what the athlete can do.
    says(&threshold(&["log 2026-06-01 run --distance 8km --duration 45m"], 255.0), &["unverified"]);
    says(
        &judged("5 x 1 km at 10K pace + 10 s/km", &[RACED], kilometres(&[258.0; 5])),
        &["as_prescribed", "4:18 asked"],
    );
}

#[test]
fn a_part_of_a_run_is_found_and_judged() {
    let with_fast_end = || Track::run(DAY).at(8000.0, 340.0).at(6000.0, 284.0).at(1000.0, 350.0);
    says(
        &judged("15 km with 6 km at goal pace", &["plan goal 1:40:00"], with_fast_end()),
        &["as_prescribed", "6.0 km at 4:44/km (4:44 asked"],
    );
    says(&judged("15 km with 6 km at goal pace", &[], with_fast_end()), &["unverified", "formd plan goal"]);
    let tempo = Track::run(DAY).at(2000.0, 345.0).at(4000.0, 260.0).at(2000.0, 345.0);
    says(&judged("Tempo 8 km", &[RACED], tempo), &["as_prescribed", "4.0 km of it at 4:20/km"]);
    let rising = Track::run(DAY).at(3000.0, 340.0).at(3000.0, 300.0).at(3000.0, 270.0);
    says(
        &judged("3 km easy, 3 km at 5:00/km, 3 km at 4:30/km", &[], rising),
        &["as_prescribed", "2 of 2 steps on target"],
    );
}

#[test]
fn an_easy_run_with_no_figure_is_too_hard_only_when_it_plainly_was() {
    let easy = |commands: &[&str], rate, pace| {
        judged("Easy 8 km", commands, Track::run(DAY).heart(rate).at(8000.0, pace))
    };
    says(&easy(&[KNOWN], 156, 320.0), &["as_prescribed: 8.0 of 8 km."]);
    says(&easy(&[KNOWN], 157, 320.0), &["too_hard", "92% of a threshold of 170 (as typed)"]);
    says(&easy(&[RACED], 0, 265.0), &["too_hard", "4:25/km, against a threshold pace of 4:1"]);
    says(&easy(&[RACED], 0, 320.0), &["none"]);
    says(&easy(&[], 157, 265.0), &["none"]);
    says(&judged("Easy 10 km", &[RACED], kilometres(&[235.0; 5])), &["too_hard", "5 repeats"]);
}

#[test]
fn a_history_of_easy_runs_makes_none_of_them_too_hard() {
    let home = planned("Easy 8 km", &[]);
    let run =
        |back: i64| Activity::new(&day(DAY, -back), "running", 8.0, 44.0 + (back % 3) as f64).heart(145);
    home.import(&(0..40).map(run).collect::<Vec<_>>());
    says(&verdict(&home), &["none"]);
    has(&home.activity_on(DAY), json!({ "effort": "easy" }));
}
