//! The brief: its forms, its delivery, and a model's wording of it.

use serde_json::{Value, json};

use crate::support::server::{Answer, Server};
use crate::support::{Daemon, Home, eventually, has, says};

/// Yesterday's run was missed, today's is pending, and TSB is -22.4.
fn tired() -> Home {
    let mut home = Home::at("2026-06-17");
    home.set("FORMD_LOAD__INITIAL", "60")
        .plan("2026-06-15,Long 30 km\n2026-06-16,Easy 8 km\n2026-06-17,Tempo 10 km\n2026-07-17,Marathon\n");
    home.ok("log 2026-06-15 run --distance 30km --load 373.5");
    home
}

#[test]
fn a_stale_brief_counts_from_today_in_its_text_its_json_and_every_other_reader() {
    let mut home = tired();
    home.ok("log today ride --duration 1h");
    says(&home.ok("brief"), &["in 30 days", "With today's training"]);
    let brief = home.now("2026-06-20").json("brief --format json");
    has(&brief, json!({ "days_to_race": 27, "freshness": { "stale": true } }));
    let text = brief["text"].as_str().unwrap();
    assert!(text.contains("in 27 days") && !text.contains("With today's training"), "{text}");
    assert_eq!(home.progress()["days_to_race"], 27);
    says(&home.ok("plan show"), &["27 days to the race"]);
}

/// Each model's name is the text that it answers with.
fn parrot() -> Server {
    Server::start(|request| {
        let asked: Value = serde_json::from_str(&request.body).unwrap();
        let reply =
            |text: &Value| Answer::text(200, json!({ "choices": [{ "message": { "content": text } }] }));
        match asked["model"].as_str().unwrap() {
            _ if request.uri.path() != "/v1/chat/completions" => Answer::text(404, ""),
            "hangs" => Answer::Never,
            "breaks" => Answer::text(500, ""),
            "refuses" => {
                let message = format!("Incorrect API key:\n{}", request.header("authorization"));
                Answer::text(401, json!({ "error": { "message": message } }))
            }
            "overflows" => Answer::text(200, json!({ "error": "the context is too long" })),
            "thinks" => reply(&json!([
                { "type": "thinking", "text": "TSB is 99." },
                { "type": "text", "text": "You are " },
                { "type": "text", "text": "very fatigued." },
            ])),
            "babbles" => Answer::text(200, "<html>"),
            "echoes" => reply(
                &asked["messages"][1]["content"]
                    .as_str()
                    .unwrap()
                    .replace("  ", " ")
                    .replace(".\n", ". ")
                    .into(),
            ),
            _ => reply(&asked["model"]),
        }
    })
}

fn phrased(home: &mut Home, server: &Server, model: &str) -> (Value, String) {
    home.set("FORMD_BRIEF__MODEL__URL", &format!("{}/v1", server.url)).set("FORMD_BRIEF__MODEL__NAME", model);
    let ran = home
        .set("FORMD_BRIEF__MODEL__TIMEOUT_SECONDS", if model == "hangs" { "1" } else { "60" })
        .run("brief --format json");
    (serde_json::from_str::<Value>(&ran.out).unwrap()["phrased"].take(), ran.err)
}

#[test]
fn every_form_gives_the_zone_and_tsb() {
    let home = tired();
    for format in ["text", "markdown", "html", "json"] {
        says(
            &home.ok(&format!("brief --format {format}")),
            &["very fatigued", "-22.4", "Tempo 10 km", "missed", "30 days"],
        );
    }
    says(&Home::at("2026-06-17").ok("brief"), &["no training-load data yet", "formd plan import"]);
}

#[test]
fn a_faithful_text_reaches_the_athlete() {
    let (mut home, server) = (tired(), parrot());
    for text in [
        "Good morning! You are very fatigued, with a TSB of −22.4. Yesterday's easy 8 km was missed, and today is a 10 km tempo.",
        "Your form is minus 22.4 (very fatigued), so you are not fresh. You didn't complete yesterday's run. The marathon is in 30 days.",
        "You have done 1 of 3 workouts this week and missed one. Today's tempo is still to be done; readiness is unknown.",
        "Yesterday you missed the easy 8 km, and you've completed 1 of 3 sessions.",
        "After yesterday's missed run you're at 1 of 3 workouts done this week.",
        "No run was logged yesterday, so it is marked missed. Stay fresh for the marathon.",
        "1. Today: tempo, 10 km.\n2. Form: very fatigued.",
        "Tempo 10 km today - get it done. You skipped the easy run yesterday.",
    ] {
        assert_eq!(phrased(&mut home, &server, text), (text.into(), String::new()));
        says(&home.ok("brief"), &[text, "very fatigued: TSB -22.4"]);
    }
    assert_eq!(phrased(&mut home, &server, "echoes").1, "");
}

#[test]
fn a_reply_in_parts_is_read_and_an_endpoints_complaint_is_passed_on_without_the_key() {
    let (mut home, server) = (tired(), parrot());
    let key_file = home.write("model-key", "sk-hunter2");
    home.set("FORMD_BRIEF__MODEL__KEY_FILE", &key_file);
    assert_eq!(phrased(&mut home, &server, "thinks").0, "You are very fatigued.");
    says(&phrased(&mut home, &server, "refuses").1, &["401", "Incorrect API key: Bearer <secret>"]);
    says(&phrased(&mut home, &server, "overflows").1, &["the context is too long"]);
}

#[test]
fn a_wrong_text_or_a_failing_endpoint_gives_the_plain_brief_and_the_reason() {
    let (mut home, server) = (tired(), parrot());
    for (model, reason) in [
        ("Your TSB is +22.4.", "wrong sign"),
        ("You are very fatigued at 22.4.", "wrong sign"),
        ("Your form is positive.", "wrong sign"),
        ("Your TSB is 30.", "gives tsb as 30"),
        ("You are fresh, with TSB -22.4.", "zone"),
        ("You are fatigued, with TSB -22.4.", "zone"),
        ("You are not very fatigued.", "zone"),
        ("Yesterday's 8 km is done.", "verdict"),
        ("You completed your easy run. The marathon is in 30 days.", "verdict"),
        ("You did not miss yesterday's run.", "verdict"),
        ("Today's tempo is done.", "verdict"),
        ("Well done on yesterday's easy run!", "verdict"),
        ("Yesterday's easy 8 km went well.", "verdict"),
        ("Yesterday was a rest day.", "verdict"),
        ("You completed all your workouts this week.", "verdict"),
        ("No missed workouts this week!", "verdict"),
        ("3 of 3 workouts done this week.", "3 of 3"),
        ("Today is an 8 km tempo.", "8 km"),
        ("Your race is in 10 days.", "10 days"),
        ("Your TSB has climbed to 30.0.", "gives tsb as 30.0"),
        ("Your TSB is in positive territory.", "wrong sign"),
        ("Your readiness level is go.", "readiness"),
        ("Readiness is green, so go hard.", "readiness"),
        ("Readiness: go.", "readiness"),
        ("Run the tempo at 4:30/km.", "adds the number 4:30"),
        ("Take five days off.", "adds the number 5"),
        ("Today is a 10 mile tempo.", "10 mi"),
        ("hangs", "no answer in time"),
        ("breaks", "500"),
        ("babbles", "not JSON"),
    ] {
        let (text, log) = phrased(&mut home, &server, model);
        assert!(text.is_null() && log.contains(reason), "{model:?} gave {text} and {log:?}");
    }
}

#[test]
fn the_demos_own_brief_passes_the_check_on_every_weekday() {
    let server = parrot();
    for today in 8..=14 {
        let mut home = Home::at(&format!("2026-06-{today:02}"));
        home.ok("demo");
        let plain = home.ok("brief");
        let (text, log) = phrased(&mut home, &server, "echoes");
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        assert_eq!((text.as_str().map(words), log.as_str()), (Some(words(&plain)), ""));
        says(&plain, &["Today", "Readiness", "TSB", "Projected"]);
        // The same text fails as soon as one figure in it is wrong.
        let (text, log) = phrased(&mut home, &server, &plain.replace("3:25:00", "3:15:00"));
        assert!(text.is_null() && log.contains("adds the number 3:15"), "{log}");
    }
}

#[test]
fn compare_counts_wrong_texts_apart_from_failures() {
    let (mut home, server) = (tired(), parrot());
    let key = home.write("key", "sk-secret\n");
    home.set("FORMD_BRIEF__MODEL__URL", &format!("{}/v1/", server.url))
        .set("FORMD_BRIEF__MODEL__KEY_FILE", &key);
    has(
        &home.json("brief --format json --compare echoes 'TSB is +22.4' breaks")["models"],
        json!([
            { "passed": 5 }, { "wrong": 5, "endpoint_failures": 0, "reasons": { "it has the wrong sign on -22.4": 5 } }, { "wrong": 0, "endpoint_failures": 5 },
        ]),
    );
    assert!(
        server.take_requests().iter().all(|request| request.header("authorization") == "Bearer sk-secret")
    );
    says(&home.ok("brief --compare echoes"), &["Passed", "5/5"]);
}

#[test]
fn a_failing_channel_is_retried_and_does_not_stop_the_others() {
    let mut home = crate::http::with_hostile_names();
    says(&home.fails("brief --send"), &["nowhere to send"]);
    let (webhook, ntfy) =
        (Server::start(|_| Answer::text(502, "")), Server::start(|_| Answer::text(200, "")));
    let file = home.path("brief.md");
    home.set("FORMD_BRIEF__FILE", &file).set("FORMD_BRIEF__NTFY_URL", &ntfy.url);
    let sent = home.set("FORMD_BRIEF__WEBHOOK_URL", &format!("{}/s3cret", webhook.url)).run("brief --send");
    assert!(
        sent.code == Some(1) && sent.err.contains("webhook failed") && !sent.err.contains("s3cret"),
        "{}",
        sent.err
    );
    says(&std::fs::read_to_string(file).unwrap(), &["# Monday 15 June"]);
    let (tries, notified) = (webhook.take_requests(), ntfy.take_requests());
    assert_eq!((tries.len(), notified.len()), (3, 1));
    says(&serde_json::from_str::<Value>(&tries[0].body).unwrap()["text"].to_string(), &["TSB"]);
    assert!(notified[0].header("title").starts_with("Mon 15 Jun") && notified[0].header("bcc").is_empty());
}

#[test]
fn wait_holds_the_brief_for_last_night_and_then_says_what_is_missing() {
    let (mut home, garmin) = Home::connected("2026-06-15T06:30:00Z");
    garmin.account().uploaded("2026-06-01", "2026-06-14 22:00");
    garmin.account().nights("2026-06-14", 14);
    let daemon = Daemon::start(home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *"));
    eventually("the first sync ends", || daemon.get("/healthz").status == 200);
    says(&home.ok("brief --wait 1s"), &["are missing", "unknown"]);
    let waiting = home.command("brief --wait 2min").stdout(std::process::Stdio::piped()).spawn().unwrap();
    garmin.account().night("2026-06-15", 7.5, 45.0);
    garmin.account().uploaded("2026-06-01", "2026-06-15 06:30");
    says(&String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap(), &["Readiness  go"]);
}
