//! What is particular to the sync with intervals.icu. 2026-06-15 is a Monday.

use serde_json::{Value, json};

use crate::support::intervals::{EMAIL, KEY, stub};
use crate::support::server::Answer;
use crate::support::{
    Activity, Daemon, Home, Kind, StandIn, Track, day, eventually, has, items, near, says, shared_json,
};

const MONDAY: &str = "2026-06-15";

fn connected() -> (Home, StandIn) {
    Home::connected_to(Kind::Intervals, MONDAY)
}

fn following(events: Vec<Value>) -> (Home, StandIn) {
    let (mut home, site) = connected();
    site.account().uploaded("2026-06-01", "2026-06-15 09:00");
    site.account().events = events;
    home.set("FORMD_INTERVALS__PLAN", "true").ok("sync");
    (home, site)
}

fn event(date: &str, category: &str, name: &str) -> Value {
    json!({
        "category": category, "name": name, "type": "Run", "distance": 0.0,
        "start_date_local": format!("{date}T00:00:00"), "end_date_local": format!("{}T00:00:00", day(date, 1)),
    })
}

fn with(mut item: Value, field: &str, value: Value) -> Value {
    item[field] = value;
    item
}

fn planned(home: &Home) -> Vec<String> {
    let describe = |row: &Value| {
        format!("{} {}", &row["date"].as_str().unwrap()[5..], row["prescribed"].as_str().unwrap())
    };
    home.rows("plan_day").iter().map(describe).collect()
}

#[test]
fn a_year_takes_few_requests_and_an_idle_poll_three() {
    let (mut home, site) = connected();
    site.fill_a_year(MONDAY);
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").set("FORMD_INTERVALS__PLAN", "true");
    let printed = home.ok("sync");
    let first = site.take_requests();
    println!("the first sync took {} requests", first.len());
    assert!(first.len() <= 20, "{first:#?}");
    assert_eq!(home.count(), 400);
    says(&home.ok("sync"), &["0 activities new or changed, 0 deleted, 0 days", "in 3 requests"]);
    assert_eq!(site.take_requests().len(), 3);
    for private in [KEY, EMAIL, "front door"] {
        assert!(!home.stores(private) && !printed.contains(private), "{private} is stored or shown");
    }
    has(
        &home.json("status --json"),
        json!({ "stale": false, "garmin": false, "sources": [{ "source": "intervals" }] }),
    );
}

#[test]
fn fitness_and_fatigue_are_the_sites_own_with_what_it_withholds() {
    let (mut home, site) = connected();
    let (mut ctl, mut atl, mut expected) = (0.0, 0.0, Vec::new());
    for back in (1..=900).rev() {
        let (date, shown) = (day(MONDAY, -back), (back * 37 % 120) as f64);
        let hidden = if back % 9 == 0 { 55.0 } else { 0.0 };
        // One is long enough to reach into the next day.
        let minutes = if back == 20 { 1100.0 } else { 50.0 };
        let mut account = site.account();
        account.activities.push(Activity::new(&date, "cycling", minutes / 3.0, minutes).load(shown));
        account.raw_rows.extend((hidden > 0.0).then(|| stub(back as u64, &format!("{date}T06:00:00"))));
        account.raw_wellness.push(json!({ "id": date, "ctlLoad": shown + hidden, "restingHR": 50 }));
        ctl += (shown + hidden - ctl) * (1.0 - (-1.0_f64 / 42.0).exp());
        atl += (shown + hidden - atl) * (1.0 - (-1.0_f64 / 7.0).exp());
        expected.push((ctl, atl));
    }
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    let rows = home.rows("training_load");
    assert_eq!(rows.len(), 899);
    for (row, (ctl, atl)) in rows.iter().zip(expected) {
        near(&row["ctl"], ctl, 0.01);
        near(&row["atl"], atl, 0.01);
    }
    has(&home.load(), json!({ "estimated_share": 0 }));
}

#[test]
fn an_edit_to_old_history_is_found_by_one_more_request_a_day() {
    let (mut home, site) = connected();
    site.account().activities = (1..=1200).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    site.account().activities.remove(1100);
    site.take_requests();
    says(&home.now("2026-06-16").ok("sync"), &["0 deleted", "in 5 requests"]);
    says(&home.now("2026-06-17").ok("sync"), &["1 deleted"]);
}

#[test]
fn one_activity_that_breaks_the_list_leaves_one_gap_and_a_broken_list_closes_nothing() {
    let (mut home, site) = connected();
    site.account().activities = (1..=300).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    site.account().fail("/activities?", usize::MAX, Answer::text(500, ""));
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").fails("sync");
    has(&home.json("status --json"), json!({ "closed_through": null }));
    assert!(site.take_requests().len() < 20);

    site.account().faults.clear();
    site.account().broken = vec![Activity::run("2025-09-10", 8.0).id()];
    home.ok("sync");
    home.ok("sync");
    assert_eq!(home.count(), 299);
    says(&home.ok("status"), &["an activity of 2025-09-10"]);
    site.account().broken.clear();
    home.now("2026-06-16").ok("sync");
    assert!(home.count() == 300 && !home.ok("status").contains("gap"));
}

#[test]
fn files_that_keep_failing_hold_up_no_others_and_come_once_they_can() {
    let (mut home, site) = connected();
    for back in 1..=5 {
        let run = Activity::run(&day(MONDAY, -back), 3.0);
        let file = Track::run(&format!("{} 08:00", day(MONDAY, -back))).at(3000.0, 330.0).fit();
        let mut account = site.account();
        account.files.insert(run.id(), file);
        let unserved = Answer::text(404, json!({ "status": 404, "path": "/api/v1/activity" }));
        account.fail(&format!("{}/file", run.id()), if back <= 3 { 2 } else { 0 }, unserved);
        account.activities.push(run);
    }
    home.ok("sync");
    says(&home.now("2026-06-16").ok("sync"), &["the samples of 2 activities"]);
    says(&home.now("2026-06-17").ok("sync"), &["the samples of 3 activities"]);
}

#[test]
fn an_activity_that_is_given_another_date_or_is_withheld_later_is_not_lost() {
    let (home, site) = connected();
    let (moved, withheld) = (Activity::run("2026-06-10", 8.0), Activity::run("2026-06-12", 9.0));
    site.account().activities = vec![moved.clone(), withheld.clone(), Activity::run("2026-06-13", 7.0)];
    home.ok("sync");
    let as_a_stub =
        |id: String, start| json!({ "id": id, "start_date_local": start, "source": "GARMIN_CONNECT" });
    site.account().activities =
        vec![moved.with("startTimeLocal", "2026-01-10 08:00:00").with("startTimeGMT", "2026-01-10 08:00:00")];
    site.account().raw_rows = vec![
        as_a_stub(format!("i{}", withheld.id()), "2026-06-12T08:00:00"),
        as_a_stub("77".to_owned(), "2026-06-13T08:00:00"),
    ];
    says(&home.ok("sync"), &["0 deleted"]);
    has(
        &home.all_activities()["activities"],
        json!([{ "distance_m": 7000 }, { "distance_m": 9000 }, { "date": "2026-01-10" }]),
    );
    assert!(!home.ok("status").contains("withheld"));
}

#[test]
fn a_row_without_a_reading_or_with_one_carried_over_shows_no_upload() {
    let (home, site) = connected();
    site.account().raw_wellness = vec![
        json!({ "id": "2026-06-12", "hrvSDNN": 40, "weight": 70.5, "sleepSecs": 27_000 }),
        json!({ "id": "2026-06-14", "restingHR": 50, "tempRestingHR": true, "weight": 70.5, "tempWeight": true }),
        json!({ "id": MONDAY, "ctl": 30.0 }),
        json!({ "id": "2026-06-16", "restingHR": 50 }),
    ];
    home.ok("sync");
    has(&home.json("status --json"), json!({ "closed_through": "2026-06-11" }));
    let stored =
        home.select("SELECT concat_ws(' ', date, subject, value) FROM judgments WHERE kind = 'baseline'");
    assert_eq!(stored, ["2026-06-12 hrv 40.0", "2026-06-12 sleep_hours 7.5", "2026-06-12 weight 70.5"]);
}

#[test]
fn a_heart_rate_that_is_marked_as_wrong_later_is_no_longer_believed() {
    let (home, site) = connected();
    let run = Activity::run("2026-06-10", 8.0).heart(185);
    for (is_marked, effort) in [(false, "hard"), (true, "unknown"), (false, "hard")] {
        site.account().activities = vec![run.clone().with("icu", json!({ "icu_ignore_hr": is_marked }))];
        home.ok("sync");
        has(&home.activity_on("2026-06-10"), json!({ "effort": effort }));
    }
}

#[test]
fn an_athlete_with_no_wearable_may_rest() {
    let (home, site) = connected();
    site.account().activities = vec![Activity::new("2026-06-10", "cycling", 60.0, 120.0).load(110.0)];
    home.plan("2026-06-13,Ride 40 km\n");
    home.ok("sync");
    for said in [home.ok("status"), home.ok("brief"), home.ok("plan show")] {
        assert!(!said.contains("watch") && !said.contains("Garmin") && !said.contains("is stale"), "{said}");
    }
}

#[test]
fn thresholds_come_from_the_sport_settings() {
    let (home, site) = connected();
    site.account().zones = json!([
        { "types": ["Ride", "VirtualRide"], "ftp": 250, "lthr": 160, "max_hr": 185 },
        { "types": ["Run"], "lthr": 170, "max_hr": 190, "threshold_pace": 4.0, "pace_units": "MINS_KM" },
    ]);
    site.account().activities =
        vec![Activity::run("2026-06-10", 8.0), Activity::new("2026-06-11", "cycling", 30.0, 60.0)];
    home.ok("sync");
    says(&home.ok("threshold list"), &["250 W", "170 bpm", "160 bpm", "4:10/km", "intervals"]);
}

#[test]
fn garmins_data_is_credited_where_it_is_shown_and_no_other_makers() {
    let (home, site) = connected();
    site.account().activities = vec![Activity::run("2026-06-13", 8.0)];
    home.ok("sync");
    assert!(!home.all_activities().to_string().contains("Garmin"));
    let device = json!({ "source": "GARMIN_CONNECT", "device_name": "GARMIN EDGE_840" });
    site.account().activities.push(Activity::new("2026-06-14", "cycling", 30.0, 60.0).with("icu", device));
    home.ok("sync");
    let listed = home.all_activities();
    has(&listed["activities"], json!([{ "attribution": "Garmin EDGE 840" }, { "attribution": null }]));
    says(&home.ok(&format!("activity {}", listed["activities"][0]["id"])), &["Garmin EDGE 840"]);
    for shown in [home.ok("brief"), home.load().to_string(), Daemon::start(&home).get("/").body] {
        says(&shown, &["from Garmin device data"]);
    }
}

#[test]
fn a_long_pause_is_kept_and_files_leave_room_for_the_polls() {
    let (mut home, site) = connected();
    let runs = [Activity::run("2026-06-13", 5.0), Activity::run("2026-06-14", 5.0)];
    site.account().activities = runs.to_vec();
    let file = Track::run("2026-06-14 08:00").at(5000.0, 330.0).fit();
    site.account().fail("/file", 1, Answer::Headed(200, ("x-ratelimit-remaining", "2000,0"), file));
    says(&home.ok("sync"), &["the samples of 1 activity"]);
    assert_eq!(site.take_requests().iter().filter(|request| request.ends_with("/file")).count(), 1);

    site.account().fail("/wellness", 1, Answer::Headed(429, ("retry-after", "7200"), Vec::new()));
    says(&home.fails("sync"), &["429"]);
    home.now("2026-06-15T13:59:00Z").fails("sync");
    assert_eq!(site.take_requests().len(), 1);
    home.now("2026-06-15T14:01:00Z").ok("sync");
}

#[test]
fn a_firewalls_page_is_no_bad_key_and_anothers_key_is_refused() {
    let (home, site) = connected();
    home.ok("sync");
    site.account().fail("/", 2, Answer::text(403, "<html>Sorry, you have been blocked</html>"));
    let said = home.fails("sync");
    assert!(said.contains("firewall") && !said.contains("new key"), "{said}");

    site.account().activities = vec![Activity::run("2026-06-14", 5.0)];
    says(&home.typing("init --source intervals", "anothers0key\n").failed(), &["another account"]);
    home.write("intervals-key", "anothers0key");
    says(&home.fails("sync"), &["another account"]);
    assert!(home.rows("activity").is_empty());
}

#[test]
fn init_asks_for_the_source_and_with_none_speaks_of_files() {
    let (mut home, site) = (Home::at(MONDAY), StandIn::start(Kind::Intervals));
    let printed = home.typing("init --source none", "").ok();
    says(&printed, &["import PATH"]);
    home.ok("log yesterday run --distance 5km");
    home.now("2026-07-15").ok("judge");
    let trend = home.refuses("get_metric_trend", json!({ "metric": "hrv" }));
    let page = Daemon::start(&home).get("/").body;
    for said in [printed, home.fails("sync"), home.fails("status"), home.ok("brief"), trend, page] {
        assert!(said.contains("import") && !said.contains("Garmin"), "{said}");
    }

    home.set("FORMD_INTERVALS__URL", &site.url());
    says(&home.typing("init", "2\nwrong\n").failed(), &["refused the key"]);
    assert!(!std::fs::exists(home.path("intervals-key")).unwrap());
    says(&home.typing("init", KEY).failed(), &["--source intervals"]);
    let printed = home.typing("init", &format!("intervals\n{KEY}\n")).ok();
    assert!(printed.contains("Where does your training come from") && !printed.contains(KEY));
    says(&home.fails("status"), &["The first sync with intervals.icu has not finished"]);
    says(&home.ok("sync"), &["Read from intervals.icu"]);
}

#[test]
fn the_daemon_takes_the_key_as_a_credential_and_counts_its_requests() {
    let (mut home, site) = connected();
    site.account().activities = vec![Activity::run("2026-06-14", 5.0)];
    home.unset("FORMD_INTERVALS__KEY_FILE");
    home.write("credentials/intervals-key", KEY);
    let credentials = home.path("credentials");
    let daemon = Daemon::start(home.set("CREDENTIALS_DIRECTORY", &credentials));
    eventually("it has synced", || daemon.get("/metrics").body.contains("formd_intervals_requests_total 7"));
    says(&daemon.get("/metrics").body, &["formd_source_sync_failures{source=\"intervals\"} 0"]);
    assert!(!daemon.log().contains(KEY));
}

#[test]
fn a_workouts_steps_are_read_and_graded() {
    let repeats = json!({ "reps": 4, "distance": 4000, "duration": 1320, "steps": [
        { "distance": 1000, "duration": 240, "pace": { "units": "secs/km", "start": 245, "end": 235 } },
        { "duration": 90, "hr": { "units": "%hr", "value": 70 } },
    ] });
    let steps = json!([{ "warmup": true, "distance": 2000, "duration": 700 }, repeats]);
    let workout = with(event("2026-06-14", "WORKOUT", "Track"), "workout_doc", json!({ "steps": steps }));
    let (home, site) = following(vec![with(workout, "distance", json!(6000))]);
    has(
        &home.rows("plan_day")[0],
        json!({ "label": "missed", "type": "intervals", "target_m": null, "target_s": null, "steps": [
            { "role": "warmup", "distance_m": 2000, "duration_s": null },
            { "repeat": 4, "steps": [
                { "role": "work", "target": { "fastest_s_per_km": 235, "slowest_s_per_km": 245 } },
                { "role": "recovery", "duration_s": 90 },
            ] },
        ] }),
    );
    let each = |track: Track, _| track.at(1000.0, 215.0).lap().at(200.0, 450.0).lap();
    let run = Activity::new("2026-06-14", "running", 6.8, 32.33);
    site.account()
        .files
        .insert(run.id(), Track::run("2026-06-14 08:00").at(2000.0, 360.0).lap().times(4, each).fit());
    site.account().activities = vec![run];
    home.ok("sync");
    assert_eq!(home.verdicts(), ["done on_target too_hard"]);
}

#[test]
fn the_plan_follows_the_calendar_and_its_sick_days() {
    let easy = |date: &str| with(event(date, "WORKOUT", "Easy"), "distance", json!(8000));
    let race = with(event("2026-07-05", "RACE_A", "City half"), "distance", json!(21_097.5));
    let note = event("2026-06-17", "NOTE", "Buy shoes");
    let (home, site) =
        following(vec![easy("2026-06-11"), easy("2026-06-12"), easy("2026-06-13"), note, race]);
    assert_eq!(planned(&home), ["06-11 Easy", "06-12 Easy", "06-13 Easy", "07-05 City half"]);
    has(&home.progress(), json!({ "days_to_race": 20 }));
    has(&home.rows("plan_day")[0], json!({ "target_m": 8000 }));

    site.account().events.push(with(
        event("2026-06-11", "SICK", "Flu"),
        "end_date_local",
        json!("2026-06-13T00:00:00"),
    ));
    home.ok("sync");
    assert_eq!(home.verdicts(), ["rest excused", "rest excused", "missed", "pending"]);
    assert_eq!(items(&home.json("history --json")["imports"]).len(), 1);

    home.ok("plan excuse 2026-06-12");
    site.account().events.pop();
    site.account().events[2] = easy("2026-06-16");
    home.ok("sync");
    assert_eq!(planned(&home), ["06-11 Easy", "06-12 Easy", "06-16 Easy", "07-05 City half"]);
    assert_eq!(home.verdicts()[..2], ["missed", "rest excused"]);

    site.account().fail("/events", 1, Answer::text(500, ""));
    says(&home.fails("sync"), &["calendar"]);
    assert_eq!(planned(&home).len(), 4);
    site.account().events.clear();
    home.ok("sync");
    assert_eq!(planned(&home), ["06-11 Easy", "06-12 Easy"]);
}

#[test]
fn the_calendar_leaves_an_earlier_plans_past_alone_and_starts_anew_after_a_race() {
    let (mut home, site) = connected();
    home.plan("2026-06-10,Long 20 km\n2026-06-20,Long 22 km\n");
    site.account().events = vec![
        event("2026-06-09", "WORKOUT", "Easy 5 km"),
        event("2026-06-17", "WORKOUT", "Easy 6 km"),
        event("2026-06-21", "RACE_B", "10K"),
    ];
    home.set("FORMD_INTERVALS__PLAN", "true").ok("sync");
    assert_eq!(planned(&home), ["06-10 Long 20 km", "06-17 Easy 6 km", "06-21 10K"]);
    site.account().events.push(event("2026-07-01", "WORKOUT", "Easy 7 km"));
    home.now("2026-06-25").ok("sync");
    site.account().events.push(event("2026-07-02", "WORKOUT", "Easy 8 km"));
    home.ok("sync");
    let plans: Vec<Value> = home.rows("plan_day").iter().map(|row| row["plan_id"].clone()).collect();
    assert_eq!(plans, [1, 1, 1, 2, 2]);
}

#[test]
fn the_plan_aims_at_its_first_a_race_and_the_next_plan_at_what_follows() {
    let race = |date, category, name| with(event(date, category, name), "distance", json!(10_000));
    let weekly = with(event("2026-06-22", "WORKOUT", "60 km this week"), "for_week", json!(true));
    let (mut home, _site) = following(vec![
        race("2026-06-20", "RACE_C", "Tune-up"),
        weekly,
        race("2026-07-05", "RACE_A", "The one"),
        race("2026-07-19", "RACE_C", "Fun run"),
        race("2026-08-02", "RACE_B", "Late one"),
    ]);
    has(&home.progress(), json!({ "race": "The one", "days_to_race": 20 }));
    home.now("2026-07-05").ok("sync");
    has(&home.progress(), json!({ "race": "The one" }));
    home.now("2026-07-06").ok("sync");
    has(&home.progress(), json!({ "race": "Late one" }));
    assert_eq!(planned(&home), ["06-20 Tune-up", "07-05 The one", "07-19 Fun run", "08-02 Late one"]);
}

#[test]
fn sick_days_reach_a_plan_from_a_file_and_outlast_an_empty_reply() {
    let (home, site) = following(vec![event("2026-06-10", "SICK", "Flu")]);
    home.plan("2026-06-10,Easy 8 km\n2026-06-20,Easy 8 km\n");
    for _ in 0..2 {
        home.ok("sync");
        assert_eq!(home.verdicts(), ["rest excused", "pending"]);
        site.account().events.clear();
    }
}

#[test]
fn a_calendars_words_and_shares_are_read_as_their_author_meant() {
    let share = |seconds: u32, from: u32, to: u32| json!({ "duration": seconds, "pace": { "units": "%pace", "start": from, "end": to } });
    let with_steps =
        |date, name, steps| with(event(date, "WORKOUT", name), "workout_doc", json!({ "steps": steps }));
    let strides = json!({ "reps": 6, "steps": [with(share(20, 120, 120), "text", json!("Stride")), share(60, 60, 60)] });
    let fifth_zone =
        json!({ "reps": 5, "steps": [{ "duration": 180, "pace": { "units": "pace_zone", "value": 5 } }] });
    let remarked = with(
        event("2026-06-12", "WORKOUT", "Easy run"),
        "description",
        json!("Last week was 5x1km at 4:00/km."),
    );
    let (home, site) = following(vec![
        with_steps("2026-06-10", "Steady", json!([share(3000, 70, 85)])),
        with_steps("2026-06-11", "Easy", json!([share(2400, 70, 85), strides])),
        with(remarked, "moving_time", json!(2700)),
        with_steps(MONDAY, "Booster", json!([{ "warmup": true, "distance": 2000 }, fifth_zone])),
    ]);
    home.ok("threshold set --pace 4:15/km --from 2026-01-01");
    site.account().activities = vec![Activity::new("2026-06-10", "running", 9.9, 50.0)];
    home.ok("sync");
    has(
        &json!(home.rows("plan_day")),
        json!([
            { "intensity": "as_prescribed" },
            { "type": "easy", "steps": [{}, { "steps": [{ "role": "strides" }, { "role": "recovery" }] }] },
            { "type": "easy", "target_text": "45 min", "steps": [{ "target": { "name": "easy" } }] },
            { "type": "intervals" },
        ]),
    );
    says(&home.ok("brief"), &["Booster (5 x 3 min)", "4:07-4:15/km"]);
}

#[test]
fn a_calendar_whose_only_workout_is_deleted_leaves_no_plan() {
    let (home, site) = following(vec![event("2026-06-17", "WORKOUT", "Easy 6 km")]);
    site.account().events.clear();
    home.ok("sync");
    assert!(planned(&home).is_empty());
    home.ok("brief");
    site.account().events = vec![event("2026-06-18", "WORKOUT", "Easy 7 km")];
    home.ok("sync");
    assert_eq!(planned(&home), ["06-18 Easy 7 km"]);
}

fn recorded(name: &str) -> Vec<Value> {
    items(&shared_json(&format!("intervals/replies/{name}.json"))).to_vec()
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_replies_are_read() {
    let (mut home, site) = Home::connected_to(Kind::Intervals, "2024-02-01");
    site.account().raw_rows = recorded("activities");
    site.account().raw_wellness = recorded("wellness");
    site.account().zones = recorded("sport-settings").into();
    site.account().events = recorded("events");
    home.set("FORMD_INTERVALS__PLAN", "true").ok("sync");
    assert_eq!(home.count(), 4);
    has(
        &home.activity_on("2024-01-31"),
        json!({ "sport": "ride", "distance_m": 17_354.52, "duration_s": 2453, "load": 42, "load_source": "intervals" }),
    );
    near(&home.row("baseline", "2024-01-23", "hrv")["value"], 103.7091, 0.0001);
    has(&json!(home.rows("plan_day")), json!([{ "sport": "ride", "target_m": null }, { "target_s": null }]));

    let (home, site) = Home::connected_to(Kind::Intervals, "2026-06-02");
    site.account().raw_rows = recorded("activities-fields-with-stub");
    home.ok("sync");
    assert_eq!(home.count(), 14 - u64::from(site.account().raw_rows.len() == 14));
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_workouts_keep_their_time_and_find_their_work() {
    let docs = recorded("workout-docs");
    let dated = |(doc, days): (&Value, i64)| {
        let workout = with(event(&day(MONDAY, days), "WORKOUT", "Session"), "type", doc["type"].clone());
        with(workout, "workout_doc", doc["workout_doc"].clone())
    };
    let (home, _site) = following(docs.iter().zip(1..).map(dated).collect());
    let rows = home.rows("plan_day");
    assert_eq!(rows.len(), docs.len());
    for (row, doc) in rows.iter().zip(&docs) {
        has(row, json!({ "target_s": doc["workout_doc"]["duration"], "target_m": null }));
    }
    let set = json!({ "repeat": 3, "steps": [{ "role": "work" }, { "role": "recovery" }] });
    has(&rows[2]["steps"], json!([{ "role": "warmup" }, set, { "role": "cooldown" }]));
    has(&rows[4]["steps"][3], set);
}
