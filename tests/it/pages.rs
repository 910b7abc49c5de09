//! What the pages say. `external.rs` drives them in a browser. 2026-06-17 is a Wednesday.

use regex::Regex;
use serde_json::json;

use crate::support::{Activity, Daemon, Home, Track, day, has, items, says};

const PLAN: &str = "2026-06-09,Easy 6 km\n2026-06-16,\"2 km warm-up, 4 x 1 km at 4:00/km with 400 m jog\"\n\
                    2026-06-17,Easy 8 km\n2026-06-18,Tempo 7 km\n2026-06-20,Long run 20 km\n2026-06-28,Easy 5 km\n";

fn intervals() -> Track {
    let warmed_up = Track::run("2026-06-16").heart(135).at(2000.0, 340.0);
    warmed_up.times(4, |track, _| track.heart(170).at(1000.0, 240.0).heart(140).at(400.0, 400.0).pause(30))
}

/// The part of a calendar that is one day's.
fn cell<'a>(page: &'a str, date: &str) -> &'a str {
    page.split_once(&format!(r#"class="day" href="/day/{date}""#)).unwrap().1.split_once("</a>").unwrap().0
}

#[test]
fn a_move_or_an_edit_is_told_on_both_days_and_in_the_changes_until_it_is_undone() {
    let home = Home::at("2026-06-17");
    home.plan(PLAN);
    home.ok("plan move 2026-06-20 2026-06-18");
    home.ok("plan set 2026-06-28 'Easy 4 km'");
    home.ok("plan skip today");
    let daemon = Daemon::start(&home);
    let (calendar, changes) =
        (daemon.get("/plan").body, home.call("what_changed", json!({ "detail": "brief" })).to_string());
    for (date, text) in [
        ("2026-06-20", "Long run 20 km was moved to Thu 18 Jun"),
        ("2026-06-18", "Long run 20 km was moved here from Sat 20 Jun"),
        ("2026-06-28", "Easy 4 km is in place of Easy 5 km"),
        ("2026-06-17", "Easy 8 km was dropped"),
    ] {
        says(cell(&calendar, date), &[&text.replace("Easy 4 km is in", "In")]);
        let recent = calendar.split_once("Recent changes").unwrap().1;
        for shown in [
            recent,
            &changes,
            &daemon.get(&format!("/day/{date}")).body,
            &home.ok(&format!("plan show {date}")),
        ] {
            says(shown, &[text]);
        }
        has(&home.call("daily_snapshot", json!({ "date": date }))["edits"], json!([text]));
    }
    home.ok("plan reset 2026-06-20");
    let calendar = daemon.get("/plan").body;
    assert!(!calendar.contains("was moved"));
    says(&calendar, &["Sat 20 Jun: the day is as it was imported again."]);
}

#[test]
fn a_swap_and_an_added_workout_are_told_too() {
    let home = Home::at("2026-06-17");
    home.plan(PLAN);
    home.ok("plan swap 2026-06-18 2026-06-20");
    home.ok("plan set 2026-06-28 'Swim 1 km' --workout 2");
    let edits = |date| home.call("daily_snapshot", json!({ "date": date }))["edits"].take();
    has(
        &edits("2026-06-18"),
        json!(["Tempo 7 km was moved to Sat 20 Jun", "Long run 20 km was moved here from Sat 20 Jun"]),
    );
    has(&edits("2026-06-28"), json!(["Swim 1 km was added"]));
    home.ok("plan set 2026-06-18 'Easy 5 km'");
    assert!(items(&edits("2026-06-20")).contains(&json!("Long run 20 km became Easy 5 km, on Thu 18 Jun")));
}

#[test]
fn the_plan_opens_at_this_week_and_a_workout_done_late_shows_on_both_days() {
    let home = Home::at("2026-06-17");
    home.plan(PLAN);
    home.ok("log 2026-06-10 run --distance 6km --duration 33m");
    let daemon = Daemon::start(&home);
    let opened = daemon.get("/plan").body;
    assert!(!opened.contains("/day/2026-06-14"));
    says(cell(&opened, "2026-06-17"), &[r#"aria-current="date""#, "Easy 8 km"]);
    says(&opened, &[r#"<a href="/plan?week=2026-06-08">‹ Last week"#]);
    let earlier = daemon.get("/plan?week=2026-06-08").body;
    says(&earlier, &["1 of 1 workout done, 6.0 of 6.0 km"]);
    says(cell(&earlier, "2026-06-09"), &["moved to Wed 10 Jun"]);
    says(cell(&earlier, "2026-06-10"), &["Easy 6 km", "for Tue 9 Jun"]);
}

#[test]
fn a_day_has_its_steps_beside_its_repeats_and_the_curves_mark_them() {
    let home = Home::at("2026-06-17");
    home.plan(PLAN);
    home.record(&[intervals()]);
    let daemon = Daemon::start(&home);
    let page = daemon.get("/day/2026-06-16").body;
    says(&page, &["4 times:", "work 1 km at 4:00/km"]);
    assert_eq!(page.matches("as prescribed").count(), 4);

    let page =
        daemon.get(&format!("/activity/{}", home.activity_on("2026-06-16")["id"].as_str().unwrap())).body;
    says(&page, &["Heart-rate zones", "Splits", "Best efforts"]);
    // Each pause puts the clock further ahead of the timer, and the marks must stay on the fast parts.
    let point = Regex::new(r"<th>[^<]*, repeat (\d)<td>(\d:\d\d)/km<td>(\d+) bpm").unwrap();
    for number in ["1", "4"] {
        let marked: Vec<_> = point.captures_iter(&page).filter(|found| &found[1] == number).collect();
        let fast = marked.iter().filter(|found| &found[2] == "4:00" && &found[3] == "170").count();
        assert!(fast >= 22 && marked.len() <= fast + 3, "{fast} of {}", marked.len());
    }
}

#[test]
fn advice_comes_with_its_command_and_a_doubt_is_shown() {
    let home = Home::at("2026-06-17");
    home.ok("demo");
    home.ok("plan excuse 2026-06-17 2026-06-23");
    home.record(&[Track::run("2026-06-13").heart(140).at(2000.0, 330.0).heart(0).at(3000.0, 330.0)]);
    let daemon = Daemon::start(&home);
    let advice = home.advice();
    says(
        &daemon.get("/").body,
        &["<code>formd plan adapt</code>", items(&advice["changes"])[0]["prescribed"].as_str().unwrap()],
    );
    let id = home.activity_on("2026-06-13")["id"].take();
    says(
        &daemon.get(&format!("/activity/{}", id.as_str().unwrap())).body,
        &["Doubt.", "There was no heart rate"],
    );
}

#[test]
fn the_list_is_searched_and_paged() {
    let home = Home::at("2026-06-17");
    let run = |back: i64| {
        Activity::run(&day("2026-06-17", -back), 8.0).with("activityName", format!("Loop & lane {back}"))
    };
    home.import(&(1..=31).map(run).chain([Activity::run("2020-01-01", 5.0)]).collect::<Vec<_>>());
    let daemon = Daemon::start(&home);
    let first = daemon.get("/activities?text=%26+lane&sport=&from=").body;
    says(&first, &["31 activities", "Page 1 of 2", r#"href="/activities?text=%26+lane&amp;page=2""#]);
    let second = daemon.get("/activities?text=%26+lane&page=2").body;
    assert_eq!([&first, &second].map(|page| page.matches(r#"href="/activity/"#).count()), [30, 1]);
    says(&second, &["lane 31"]);
}

#[test]
fn trends_end_in_todays_figures() {
    let home = Home::at("2026-06-17");
    home.ok("demo");
    let page = Daemon::start(&home).get("/trends").body;
    let (form, outlook) = (home.load()["current"].take(), home.call("race_outlook", json!({})));
    let eve = &outlook["race_day_form"];
    let row = |form: &serde_json::Value| {
        format!("<td>{:.1}<td>{:.1}<td>", form["ctl"].as_f64().unwrap(), form["atl"].as_f64().unwrap())
    };
    says(&page, &[&format!("Tue 16 Jun{}", row(&form)), &format!("Sat 25 Jul, as planned{}", row(eve))]);
    assert_eq!(outlook["goal"]["prediction"]["spoken_text"], "about 3:32 (3:16 to 3:53)");
    says(&page, &["Wed 17 Jun<td>3:32<td>3:16 to 3:53<td>21.3 km in 1:35:50, 31 May 2026", "Goal 3:25:00"]);
    // The half marathon of 31 May must not show in the outlook of the week before.
    assert!(
        !page.split_once("<th>Sun 24 May<td>3:").unwrap().1.split_once("<tr").unwrap().0.contains("31 May")
    );
    says(&page, &["HRV, usually 54 to 69 ms", "Wed 17 Jun<td>64 ms<td>49 bpm<td>7.9 h"]);
}

#[test]
fn an_address_that_names_nothing_gets_a_page_that_says_why() {
    let home = Home::at("2026-06-17");
    home.plan(PLAN);
    let daemon = Daemon::start(&home);
    for (path, status, text) in [
        ("/activity/nothing", 404, "No activity has that id"),
        ("/day/2026-02-30", 404, "not a date"),
        ("/?range=ever", 400, "3m, 6m, 1y or all"),
        ("/plan?week=soon", 400, "YYYY-MM-DD"),
        ("/activities?sort=best", 400, "newest, longest"),
        ("/activities?from=today&to=yesterday", 400, "is after"),
        ("/activities?page=65535", 200, "No activity to show"),
        ("/plan?week=2200-12-31", 200, "Easy 5 km"),
        ("/day/1900-01-01", 200, "Nothing was planned"),
    ] {
        let reply = daemon.get(path);
        assert_eq!(reply.status, status, "{path}");
        says(&reply.body, &[text, r#"href="/trends""#]);
    }
}
