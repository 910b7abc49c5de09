//! Each everyday question takes one call, and its answer is short, in a field, and in the athlete's units.
//! The athletes are the demo's, on Wednesday 17 June 2026: in week 13 of a plan that began on 23 March.

use serde_json::{Value, json};

use crate::support::{Home, has, items, says};

const LONGEST_ANSWER: usize = 4000;

struct Athlete(Home);

impl Athlete {
    fn demo(athlete: &str, units: &str) -> Athlete {
        let mut home = Home::at("2026-06-17");
        home.set("FORMD_ATHLETE__UNITS", units).ok(&format!("demo --years 2 --athlete {athlete}"));
        Athlete(home)
    }

    /// Asserts that the answer is short, and has these fields. A key that starts with `/` is a JSON pointer.
    #[track_caller]
    fn asks(&self, question: &str, tool: &str, arguments: Value, expected: Value) -> String {
        let answer = self.0.call(tool, arguments);
        let size = answer.to_string().len();
        println!("{size:>5} bytes: {question}");
        assert!(size < LONGEST_ANSWER, "{question} takes {size} bytes");
        for (place, value) in expected.as_object().unwrap() {
            has(
                answer.pointer(place).unwrap_or_else(|| panic!("{question}: no {place} in {answer:#}")),
                value.clone(),
            );
        }
        let summary = answer["summary"].as_str().unwrap().to_owned();
        assert!(summary.ends_with('.') && summary.matches(". ").count() <= 1, "{summary}");
        summary
    }

    /// A field of the counted activities, summed by SQLite.
    fn sum(&self, field: &str, sport: &str, from: &str, to: &str) -> f64 {
        let sql = format!(
            "SELECT total(detail ->> '{field}') FROM judgments
             WHERE kind = 'activity' AND label = 'counted' AND detail ->> 'sport' LIKE '{sport}' AND date BETWEEN '{from}' AND '{to}'"
        );
        self.0.database().query_row(&sql, [], |row| row.get(0)).unwrap()
    }

    fn run_km(&self, from: &str, to: &str) -> String {
        format!("{:.1} km", self.sum("distance_m", "run", from, to) / 1000.0)
    }
}

#[test]
fn on_today_and_the_plan() {
    let me = Athlete::demo("marathoner", "km");
    let today = json!({ "/workouts/0/prescribed": "Easy 11 km (HR < 150)", "/readiness/label": "go" });
    let summary =
        me.asks("What is my workout today, and should I do it?", "daily_snapshot", json!({}), today);
    says(&summary, &["Easy 11 km", "Readiness is go"]);
    let graded = json!({ "/workouts/0": { "verdict": "done", "intensity": "as_prescribed" }, "/activities/0/distance_text": "10.0 km" });
    me.asks(
        "How was yesterday's run?",
        "daily_snapshot",
        json!({ "date": "yesterday", "detail": "brief" }),
        graded,
    );

    let plan = "get_training_plan_progress";
    let may = json!({ "verdict": "missed", "from": "2026-05-01", "to": "2026-05-31" });
    let missed = json!({ "/days": [{ "date": "2026-05-01", "type": "cross", "sport": "other" }] });
    says(
        &me.asks("Which workouts did I miss last month?", plan, may, missed),
        &["1 missed workout: Cross-training 45 min on Fri 1 May"],
    );
    let in_brief = json!({ "verdict": "missed", "detail": "brief" });
    says(
        &me.asks("What did I miss?", plan, in_brief, json!({ "/days": [] })),
        &["This week has no missed workout. The whole plan has 4."],
    );
    let brief = || json!({ "detail": "brief" });
    me.asks(
        "When is my next long one?",
        plan,
        brief(),
        json!({ "/next_long": { "date": "2026-06-20", "prescribed": "Long run 32 km" } }),
    );
    me.asks(
        "When is my next hard one?",
        plan,
        brief(),
        json!({ "/next_hard": { "date": "2026-06-23", "type": "tempo" } }),
    );
    // 11 km today, 8 tomorrow, cross-training, and 32 on Saturday.
    let left =
        json!({ "/weeks": [{ "left": 4, "left_m": 51_000, "left_text": "4 workouts left (51.0 km)" }] });
    says(&me.asks("What is left this week?", plan, brief(), left), &["4 workouts left (51.0 km)"]);
    let moving = json!({ "/commands/0": "`formd plan move FROM TO` moves a workout", "/days/5": { "type": "long", "date": "2026-06-20" } });
    me.asks("Move my long run to Sunday.", plan, brief(), moving);
    me.asks(
        "I can't run on Thursday.",
        plan,
        brief(),
        json!({ "/commands/2": "`formd plan skip DATE` drops a workout", "/days/3/date": "2026-06-18" }),
    );

    let may = json!({ "from": "2026-05-01", "to": "2026-05-10", "detail": "brief" });
    says(&me.asks("How did May begin?", plan, may, json!({})), &["7 workouts done, 1 missed and 0 pending"]);
    me.0.ok("plan set today 'Easy 5 km. HR under 150'");
    says(
        &me.asks("And in my own words?", "daily_snapshot", json!({}), json!({})),
        &["Easy 5 km. HR under 150"],
    );

    me.0.ok("plan excuse 2026-06-17 2026-06-23");
    let back = json!({ "/status": "adjust", "/command": "formd plan adapt", "/notes/0/topic": "illness" });
    says(
        &me.asks("I was ill for a week: how do I get back?", "training_advice", brief(), back),
        &["formd plan adapt"],
    );
}

#[test]
fn on_volume() {
    let me = Athlete::demo("marathoner", "km");
    let runs = |by: &str| json!({ "by": by, "sport": "run", "detail": "brief" });
    let last_week = me.run_km("2026-06-08", "2026-06-14");
    let summary = me.asks(
        "How far did I run last week?",
        "training_summary",
        runs("week"),
        json!({ "/periods/1/distance_text": last_week }),
    );
    says(&summary, &["Last week: 5 runs", &last_week]);
    let year = json!({ "/periods/0/distance_text": me.run_km("2026-01-01", "2026-06-17"), "/periods/0/year_before": { "from": "2025-01-01", "to": "2025-06-16" } });
    says(
        &me.asks("How far this year?", "training_summary", runs("year"), year),
        &[&me.run_km("2025-01-01", "2025-06-16")],
    );
    let hours = |sport| json!({ "duration_s": me.sum("duration_s", sport, "2026-01-01", "2026-06-17") });
    let each =
        json!({ "/totals/by_sport": { "run": hours("run"), "ride": hours("ride"), "walk": hours("walk") } });
    me.asks(
        "How many hours of each sport?",
        "training_summary",
        json!({ "by": "year", "from": "2026-01-01" }),
        each,
    );
    let a_year_ago = json!({ "/periods/0/year_before": { "from": "2025-06-01", "to": "2025-06-16", "direction": "rising" } });
    let summary = me.asks(
        "How does this month compare with the same month last year?",
        "training_summary",
        runs("month"),
        a_year_ago,
    );
    says(&summary, &[&format!("from {} a year before", me.run_km("2025-06-01", "2025-06-16"))]);
    // The 86 closed days of the block, against as many before it.
    let block = json!({ "/periods": [{ "from": "2026-03-23", "previous": { "from": "2025-12-27", "to": "2026-03-22" } }] });
    says(
        &me.asks("This block with my last?", "training_summary", runs("block"), block),
        &[&me.run_km("2025-12-27", "2026-03-22")],
    );
    let longest = json!({ "/periods/0/longest_text": "29.2 km run on 2026-06-14" });
    me.asks("What was my longest run in this block?", "training_summary", runs("block"), longest);
    let biggest = json!({ "/biggest_ever/text": format!("{} in the week of 4 May 2026", me.run_km("2026-05-04", "2026-05-10")) });
    me.asks("What was my biggest week?", "training_summary", runs("week"), biggest);
    let climbed = format!("{} m", me.sum("$.performance.ascent", "%", "2026-06-01", "2026-06-17"));
    let month = json!({ "by": "month", "detail": "brief" });
    me.asks(
        "How much did I climb this month?",
        "training_summary",
        month,
        json!({ "/periods/0/ascent_text": climbed }),
    );
    let off = json!({ "/last_rest_day": "2026-06-13", "/days_since_rest": 4 });
    me.asks("When did I last take a day off?", "training_summary", json!({ "detail": "brief" }), off);
    let easy = json!({ "/easy_days": { "label": "easy_enough", "too_hard": 1, "checked": 6 } });
    me.asks("Am I running my easy runs too hard?", "training_summary", runs("week"), easy);
}

#[test]
fn on_activities() {
    let me = Athlete::demo("marathoner", "km");
    let list = "query_activities";
    // Of the long runs of 26, 28 and 30 km, the last was cut to 29.
    let at_least = |km: u32| json!({ "from": "block", "sport": "run", "min_km": km });
    me.asks("How many of 25 km or more?", list, at_least(25), json!({ "/totals/count": 3 }));
    me.asks("How many of 30 km or more?", list, at_least(30), json!({ "/totals/count": 0 }));
    me.asks(
        "Which races have I run?",
        list,
        json!({ "race": true }),
        json!({ "/truncated": false, "/activities/0": { "date": "2026-05-31", "race": true } }),
    );
    let repeats = json!({ "/activities/0/date": "2026-06-16", "/activities/0/repeats": vec![json!({ "distance_m": 1000 }); 5] });
    says(
        &me.asks(
            "Show the repeats of my last interval workout",
            list,
            json!({ "repeats": true, "limit": 1 }),
            repeats,
        ),
        &["5 repeats"],
    );
    let sunday = json!({ "date": "2026-06-14" });
    let summary = me.asks(
        "Did my heart rate drift on Sunday?",
        "daily_snapshot",
        sunday,
        json!({ "/activities/0/decoupling": "steady" }),
    );
    says(&summary, &["Long run 30 km of Sat 13 Jun: done", "heart rate steady"]);
    let hurt = json!({ "/notes": [{ "date": "2026-06-10", "text": "Left knee hurt on the way down." }] });
    says(
        &me.asks("When did my knee last hurt?", list, json!({ "text": "knee hurt" }), hurt),
        &["10 Jun 2026"],
    );

    me.0.import(
        &[crate::support::Activity::run("2024-03-02", 5.0).with("activityName", "Riverside Parkrun")],
    );
    let found = json!({ "/activities": [{ "date": "2024-03-02", "name": "Riverside Parkrun", "duration_text": "27:30" }] });
    me.asks("Find my run called parkrun", list, json!({ "text": "parkrun" }), found);
}

#[test]
fn on_the_body() {
    let me = Athlete::demo("marathoner", "km");
    let trend = "get_metric_trend";
    let slept = json!({ "/n": 7, "/readings/6/date": "2026-06-16", "/latest": { "date": "2026-06-17", "position": "normal" } });
    says(
        &me.asks("How did I sleep this week?", trend, json!({ "metric": "sleep_hours", "days": 7 }), slept),
        &["Sleep averaged", " h"],
    );
    let hrv = me.0.row("baseline", "2026-06-17", "hrv");
    let latest =
        json!({ "/meaning": "unchanged", "/latest": { "value": hrv["value"], "position": hrv["label"] } });
    says(
        &me.asks("Is my HRV going the wrong way?", trend, json!({ "metric": "hrv" }), latest),
        &["against a usual"],
    );
    let vo2max = me.0.row("baseline", "2026-06-15", "vo2max")["value"].take();
    me.asks(
        "My VO2max?",
        trend,
        json!({ "metric": "vo2max" }),
        json!({ "/latest/value_text": format!("{vo2max} ml/kg/min") }),
    );
    let ramp = json!({ "/ramp_label": "building", "/monotony_label": "varied" });
    says(
        &me.asks("Am I ramping up too quickly?", "training_load_status", json!({}), ramp),
        &["not too quick"],
    );
    let fitter = json!({ "metric": "efficiency", "days": 90 });
    says(
        &me.asks(
            "Am I getting fitter?",
            trend,
            fitter,
            json!({ "/unit": "m/beat", "/latest/date": "2026-06-15" }),
        ),
        &["Efficiency on easy runs"],
    );
    let pair = json!({ "metric_a": "sleep_hours", "metric_b": "efficiency" });
    says(
        &me.asks(
            "Does bad sleep hurt my runs?",
            "correlate",
            pair,
            json!({ "/metric_b": "efficiency", "/strength": "modest" }),
        ),
        &["The link between sleep and efficiency on easy runs is modest", "chance"],
    );
}

#[test]
fn on_racing_zones_and_records() {
    let mut me = Athlete::demo("marathoner", "km");
    let outlook = |question, expected| me.asks(question, "race_outlook", json!({}), expected);
    says(
        &outlook(
            "What could I run for 10K now?",
            json!({ "/predictions/1": { "name": "10K", "confidence": "high" } }),
        ),
        &["42 min for the 10K"],
    );
    says(
        &outlook("Am I on track?", json!({ "/goal/chance": "unlikely" })),
        &["the goal of 3:25:00 is unlikely"],
    );
    says(
        &outlook("What will my form be on race day?", json!({ "/race_day_form/tsb_zone": "fresh" })),
        &["form will be fresh"],
    );
    let pacing = json!({ "/pacing/basis": "prediction", "/pacing/splits/8/distance_m": 42_195 });
    says(&outlook("What pace should I hold on race day?", pacing), &["the pace to hold is 4:58/km"]);

    let basis_once = json!({ "/predictions": [{ "basis": [{}] }, { "basis": [] }, {}, {}] });
    me.asks("And in brief?", "race_outlook", json!({ "detail": "brief" }), basis_once);

    me.0.ok("threshold set --max-hr 190 --pace 4:00/km");
    let own = |question, expected| me.asks(question, "zones_and_records", json!({}), expected);
    // 74 to 87%, 92 to 100% and 106 to 110% of the speed at threshold.
    let paces = json!({ "/paces/0": { "name": "easy", "text": "4:36-5:24/km" }, "/paces/2": { "name": "tempo", "text": "4:00-4:21/km" }, "/paces/4": { "name": "interval", "text": "3:38-3:46/km" } });
    says(&own("What paces should my easy, tempo and interval runs be?", paces), &["easy 4:36-5:24/km"]);
    own(
        "What are my zones?",
        json!({ "/zones/0/zones/1": { "zone": 2, "text": "114-132 bpm" }, "/thresholds/0": { "origin": "typed", "from": "2026-06-17" } }),
    );
    let half = json!({ "/records/5": { "distance_m": 21_097.5, "date": "2026-05-31", "last_90_days": { "date": "2026-05-31" } } });
    says(&own("What are my best times?", half), &["half marathon in 1:3"]);

    me.0.now("2026-07-27").ok("log yesterday run --distance 42.3km --duration 3:28:10");
    let result = json!({ "/result": { "finish_s": 12_490, "goal_s": 12_300 } });
    says(
        &me.asks("How did my race go against the goal?", "race_outlook", json!({}), result),
        &["3:28:10, 3:10 slower than the goal"],
    );
    me.asks(
        "And my best times now?",
        "zones_and_records",
        json!({}),
        json!({ "/records/6/text": "marathon in 3:28:10 (4:56/km)" }),
    );
}

#[test]
fn on_riding() {
    let me = Athlete::demo("triathlete", "km");
    let power = json!({ "/thresholds/3": { "name": "ftp", "text": "250 W" }, "/records/3/duration_s": 1200 });
    let summary = me.asks(
        "What is my FTP, and my best 20 minutes?",
        "zones_and_records",
        json!({ "sport": "ride" }),
        power,
    );
    says(&summary, &["FTP is 250 W", "20 min at 215 W"]);
    let whole = me.0.activity_on("2026-06-16");
    let figures = json!({ "/activities": [{ "normalized_power_w": whole["normalized_power_w"].as_f64().unwrap(), "tss": whole["tss"].as_f64().unwrap() }] });
    let last_ride = json!({ "sport": "ride", "sort": "newest", "limit": 1 });
    says(
        &me.asks("What were the NP and TSS of my last ride?", "query_activities", last_ride, figures),
        &["normalized power", "TSS"],
    );
    for (tool, arguments) in [
        ("training_summary", json!({ "by": "month", "detail": "brief" })),
        ("query_activities", json!({ "detail": "brief" })),
        ("what_changed", json!({ "detail": "brief" })),
    ] {
        me.asks("And with three sports?", tool, arguments, json!({}));
    }
}

#[test]
fn an_athlete_who_counts_in_miles_is_told_miles_and_feet() {
    let me = Athlete::demo("marathoner", "mi");
    let miles = me.sum("distance_m", "run", "2026-06-08", "2026-06-14") / 1609.344;
    let feet = me.sum("$.performance.ascent", "run", "2026-06-08", "2026-06-14") / 0.3048;
    let week = json!({ "/periods/1": { "distance_text": format!("{miles:.1} mi"), "ascent_text": format!("{feet:.0} ft") } });
    me.asks(
        "How far did I run last week?",
        "training_summary",
        json!({ "sport": "run", "detail": "brief" }),
        week,
    );
    me.asks(
        "How many of 18 miles or more?",
        "query_activities",
        json!({ "sport": "run", "min_mi": 18 }),
        json!({ "/activities": [{ "distance_text": "18.1 mi" }] }),
    );
    me.asks(
        "What is left?",
        "get_training_plan_progress",
        json!({ "detail": "brief" }),
        json!({ "/weeks/0/left_text": "4 workouts left (31.7 mi)" }),
    );
    says(&me.asks("What pace should I hold?", "race_outlook", json!({}), json!({})), &["/mi"]);
    let zones = me.0.call("zones_and_records", json!({}));
    assert!(
        items(&zones["paces"])
            .iter()
            .chain(items(&zones["records"]))
            .all(|told| told["text"].as_str().unwrap().contains("/mi"))
    );
    has(&me.0.call("get_metric_trend", json!({ "metric": "ascent" })), json!({ "unit": "ft" }));
}

#[test]
fn a_summary_from_stale_data_says_so_first() {
    let mut me = Athlete::demo("marathoner", "km");
    me.0.now("2026-06-19");
    for tool in
        ["training_advice", "training_summary", "zones_and_records", "what_changed", "query_activities"]
    {
        let summary = me.0.call(tool, json!({}))["summary"].take();
        assert!(
            summary.as_str().unwrap().starts_with("From stale data, which ends on 17 Jun 2026: "),
            "{summary}"
        );
    }
}
