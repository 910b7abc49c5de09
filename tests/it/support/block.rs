//! An athlete in a training block, with a watch: the setting of the tests of advice.

use serde_json::{Value, json};

use super::{Activity, Home, StandIn, day, items};

/// A Monday.
const START: &str = "2026-03-02";

/// From Monday: each day's workout, its kilometres, and its minutes for each.
const WEEK: [(&str, f64, f64); 7] = [
    ("Rest", 0.0, 0.0),
    ("Intervals", 10.0, 5.0),
    ("Easy", 8.0, 5.6),
    ("Tempo", 10.0, 4.9),
    ("Rest", 0.0, 0.0),
    ("Easy", 6.0, 5.6),
    ("Long", 18.0, 5.6),
];

pub struct Block {
    pub home: Home,
    pub garmin: StandIn,
    today: String,
    /// Dates and workouts.
    plan: Vec<(String, String)>,
}

/// A day of 2026, from its month and day.
pub fn on(month_day: &str) -> String {
    format!("2026-{month_day}")
}

impl Block {
    /// 52 km a week, done in full up to yesterday, with ordinary nights and a half marathon on 12 July.
    pub fn until(today: &str) -> Block {
        let today = on(today);
        let (home, garmin) = Home::connected(&format!("{today}T06:45:00Z"));
        let mut plan = Vec::new();
        for (date, (name, km, pace)) in (0..133).map(|number| day(START, number)).zip(WEEK.iter().cycle()) {
            if date < today && *km > 0.0 {
                let heart = if *pace < 5.5 { 158 } else { 140 };
                garmin
                    .account()
                    .activities
                    .push(Activity::new(&date, "running", *km, km * pace).heart(heart));
            }
            plan.push((date, if *km > 0.0 { format!("{name} {km} km") } else { (*name).to_owned() }));
        }
        garmin.account().uploaded(START, &format!("{today} 06:30"));
        garmin.account().nights(&today, 70);
        Block { home, garmin, today, plan }.ending_in("07-12", "Half marathon")
    }

    pub fn planning(mut self, date: &str, workout: &str) -> Block {
        self.plan.iter_mut().find(|planned| planned.0 == on(date)).unwrap().1 = workout.to_owned();
        self
    }

    pub fn ending_in(mut self, date: &str, race: &str) -> Block {
        self.plan.retain(|planned| planned.0 <= on(date));
        self.planning(date, race)
    }

    pub fn without_runs(self, from: &str, to: &str) -> Block {
        let is_inside = |run: &Activity| {
            (on(from)..=on(to)).contains(&run.0["startTimeLocal"].as_str().unwrap()[..10].to_owned())
        };
        self.garmin.account().activities.retain(|run| !is_inside(run));
        self
    }

    /// In place of whatever was run that day.
    pub fn with_run(self, date: &str, km: f64, minutes: f64, heart: u32) -> Block {
        let block = self.without_runs(date, date);
        block.garmin.account().activities.push(Activity::new(&on(date), "running", km, minutes).heart(heart));
        block
    }

    /// Enough for readiness to be `easy`.
    pub fn with_short_night(self, date: &str) -> Block {
        self.garmin.account().night(&on(date), 4.5, 45.0);
        self
    }

    /// Enough for readiness to be `rest`.
    pub fn with_bad_night(self, date: &str) -> Block {
        self.garmin.account().night(&on(date), 4.5, 24.0);
        let mut account = self.garmin.account();
        let summary =
            account.summaries.iter_mut().find(|summary| summary["calendarDate"] == on(date)).unwrap();
        summary["heartRate"]["restingValue"] = 59.into();
        drop(account);
        self
    }

    /// Imports the plan, and syncs.
    pub fn begun(self) -> Block {
        self.home.plan(
            &self.plan.iter().map(|(date, workout)| format!("{date},\"{workout}\"\n")).collect::<String>(),
        );
        self.garmin.account().activities.sort_by_key(|activity| activity.0["startTimeLocal"].to_string());
        self.home.ok("sync");
        self
    }

    pub fn advice(&self) -> Value {
        self.home.advice()
    }

    /// Applies the advice, checks what must hold of any, and returns it.
    #[track_caller]
    pub fn adapt(&self) -> Value {
        let fixed = |home: &Home| {
            let mut rows = home.rows("plan_day");
            rows.retain(|row| row["date"].as_str().unwrap() < &*self.today || row["type"] == "race");
            rows.iter().map(|row| format!("{} {}", row["date"], row["prescribed"])).collect::<Vec<_>>()
        };
        let (advice, before) = (self.advice(), fixed(&self.home));
        let rows = self.home.rows("advice");
        assert_eq!(rows.len(), items(&advice["changes"]).len());
        for (row, change) in rows.iter().zip(items(&advice["changes"])) {
            super::has(
                change,
                json!({ "id": row["subject"], "action": row["label"], "instead": row["instead"], "reason": row["reason"] }),
            );
        }
        super::says(&self.home.ok("brief"), &[advice["today_text"].as_str().unwrap()]);
        self.home.ok("plan adapt");
        assert_eq!(fixed(&self.home), before);
        super::has(&self.advice(), json!({ "changes": [], "command": null }));
        advice
    }

    /// The plan's workouts as they now stand, rests aside: `05-19 Easy run 5 km`.
    pub fn workouts(&self, from: &str, to: &str) -> Vec<String> {
        let mut rows = self.home.rows("plan_day");
        rows.retain(|row| {
            (on(from)..=on(to)).contains(&row["date"].as_str().unwrap().to_owned())
                && row["type"] != "rest"
                && row["execution"] != "excused"
        });
        rows.iter()
            .map(|row| {
                format!("{} {}", &row["date"].as_str().unwrap()[5..], row["prescribed"].as_str().unwrap())
            })
            .collect()
    }
}

/// The text of the advice's note on a topic, or nothing.
pub fn note(advice: &Value, topic: &str) -> String {
    let found = items(&advice["notes"]).iter().find(|note| note["topic"] == topic);
    found.map(|note| note["text"].as_str().unwrap().to_owned()).unwrap_or_default()
}
