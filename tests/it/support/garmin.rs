//! A stand-in for Garmin's Personal API, which enforces its `Accept` rules, range caps, paging and errors.
//! Its replies are our own invention, in the shapes that Garmin is known to use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use serde_json::{Value, json};

use super::server::{Answer, Request, Server};
use super::{day, intervals};

pub const KEY: &str = "GCDC_not_a_real_key";
pub const SIGNATURE: &str = "not-a-real-signature";

/// An item of the activity list.
#[derive(Debug, Clone)]
pub struct Activity(pub Value);

impl Activity {
    /// `start` is `YYYY-MM-DD HH:MM`, or a date for 08:00. The id follows from the start and the type.
    pub fn new(start: &str, kind: &str, km: f64, minutes: f64) -> Activity {
        let start = if start.len() == 10 { format!("{start} 08:00:00") } else { format!("{start}:00") };
        let id = time(&start).and_utc().timestamp() * 100 + kind.len() as i64;
        Activity(json!({
            "activityId": id, "activityName": "Outing", "startTimeLocal": start, "startTimeGMT": start,
            "activityType": { "typeKey": kind }, "distance": km * 1000.0, "duration": minutes * 60.0,
            "ownerFullName": "Test Athlete", "startLatitude": 12.345678, "parent": false, "isParent": false,
        }))
    }

    /// At 5:30/km.
    pub fn run(start: &str, km: f64) -> Activity {
        Activity::new(start, "running", km, km * 5.5)
    }

    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Activity {
        self.0[field] = value.into();
        self
    }

    pub fn heart(self, mean: u32) -> Activity {
        self.with("averageHR", mean).with("maxHR", mean + 15)
    }

    pub fn load(self, load: f64) -> Activity {
        self.heart(145).with("activityTrainingLoad", load)
    }

    pub fn id(&self) -> String {
        self.0["activityId"].to_string()
    }
}

fn time(text: &str) -> NaiveDateTime {
    NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S").unwrap()
}

/// The same activities in the export's names and units.
pub fn export(activities: &[Activity]) -> String {
    let convert = |Activity(item): &Activity| {
        let epoch = |field: &str| time(item[field].as_str().unwrap()).and_utc().timestamp_millis();
        let scaled = |field: &str, factor: f64| item[field].as_f64().map(|value| value * factor);
        json!({
            "activityId": item["activityId"], "name": item["activityName"], "activityType": item["activityType"]["typeKey"],
            "startTimeGmt": epoch("startTimeGMT"), "startTimeLocal": epoch("startTimeLocal"),
            "distance": scaled("distance", 100.0), "duration": scaled("duration", 1000.0),
            "avgHr": item["averageHR"], "maxHr": item["maxHR"], "activityTrainingLoad": item["activityTrainingLoad"],
            "avgDoubleCadence": item["averageRunningCadenceInStepsPerMinute"], "parent": item["parent"],
            "parentId": item["parentId"], "startLatitude": item["startLatitude"],
        })
    };
    json!([{ "summarizedActivitiesExport": activities.iter().map(convert).collect::<Vec<_>>() }]).to_string()
}

/// A triathlon's parent, with Garmin's load for the whole, and then its five legs.
pub fn triathlon(date: &str) -> Vec<Activity> {
    let parent = Activity::new(date, "multi_sport", 51.9, 150.0)
        .with("parent", true)
        .with("maxHR", 180)
        .with("activityTrainingLoad", 300);
    let legs = [
        ("08:00", "open_water_swimming", 1.5, 30.0),
        ("08:30", "transition_v2", 0.2, 3.0),
        ("08:33", "cycling", 40.0, 70.0),
        ("09:43", "transition_v2", 0.2, 2.0),
        ("09:45", "running", 10.0, 45.0),
    ];
    let leg = |(at, kind, km, minutes)| {
        Activity::new(&format!("{date} {at}"), kind, km, minutes)
            .heart(160)
            .with("parentId", parent.0["activityId"].clone())
    };
    [vec![parent.clone()], legs.map(leg).to_vec()].concat()
}

#[derive(Default)]
pub struct Account {
    pub activities: Vec<Activity>,
    pub summaries: Vec<Value>,
    pub sleep: Vec<Value>,
    pub hrv: Vec<Value>,
    pub weights: Vec<Value>,
    pub vo2max: Vec<Value>,
    pub files: HashMap<String, Vec<u8>>,
    /// These two are only at intervals.icu: its calendar, and rows that are listed as they are.
    pub events: Vec<Value>,
    pub raw_rows: Vec<Value>,
    /// Laid over its wellness rows, by `id`.
    pub raw_wellness: Vec<Value>,
    pub profile: Value,
    pub zones: Value,
    /// Whose account the key opens.
    pub owner: u32,
    pub key_expired: bool,
    /// The ids of activities that make any page with them answer 500.
    pub broken: Vec<String>,
    /// A longer range of summaries gets no answer.
    pub summaries_in_time: Option<usize>,
    pub legs_only_in_detail: bool,
    pub largest_page: Option<usize>,
    pub longest_summary_range: Option<i64>,
    /// Requests that contain the text get this answer, so many times.
    pub faults: Vec<(String, usize, Answer)>,
}

impl Account {
    /// The watch has uploaded whole days from `from`, and up to `until` (`YYYY-MM-DD HH:MM`).
    pub fn uploaded(&mut self, from: &str, until: &str) {
        let until = time(&format!("{until}:00"));
        let dates = from.parse::<NaiveDate>().unwrap().iter_days().take_while(|date| *date <= until.date());
        let summary = |date: NaiveDate| {
            let end = until.min(NaiveDateTime::from(date) + TimeDelta::days(1));
            let wobble = date.to_epoch_days() % 3;
            json!({
                "calendarDate": date, "wellnessChronology": { "endTimestampGmt": end, "endTimestampLocal": end },
                "heartRate": { "restingValue": 49 + wobble }, "stress": { "avgLevel": 25 + wobble },
                "movement": { "steps": { "value": 9000 + 500 * wobble } },
            })
        };
        self.summaries = dates.map(summary).collect();
    }

    pub fn night(&mut self, date: &str, hours: f64, hrv: f64) {
        let woke = time(&format!("{date} 06:00:00")).and_utc().timestamp_millis();
        self.sleep.retain(|night| night["calendarDate"] != date);
        self.hrv.retain(|night| night["calendarDate"] != date);
        self.sleep.push(json!({
            "calendarDate": date, "sleepTimeSeconds": hours * 3600.0, "sleepEndTimestampGMT": woke,
            "sleepWindowConfirmationType": "enhanced_confirmed_final", "sleepScores": { "overall": { "value": 80 } },
        }));
        self.hrv.push(json!({ "calendarDate": date, "lastNightAvg": hrv }));
    }

    /// Ordinary nights, with HRV near 45 ms, up to and including `last`.
    pub fn nights(&mut self, last: &str, count: i64) {
        (0..count).for_each(|back| {
            self.night(&day(last, -back), 7.2 + (back % 3) as f64 * 0.3, (41 + back * 7 % 9) as f64)
        });
    }

    pub fn fail(&mut self, part: &str, times: usize, answer: Answer) {
        self.faults.push((part.to_owned(), times, answer));
    }

    fn token(&self) -> String {
        let claims = json!({ "garmin_guid": format!("guid-{}", self.owner) });
        format!("header.{}.{SIGNATURE}", BASE64_URL_SAFE_NO_PAD.encode(claims.to_string()))
    }

    fn answer(&mut self, kind: Kind, request: &Request) -> Answer {
        if let Some(fault) =
            self.faults.iter_mut().find(|fault| fault.1 > 0 && request.uri.to_string().contains(&fault.0))
        {
            fault.1 -= 1;
            return fault.2.clone();
        }
        match kind {
            Kind::Garmin => self.answer_as_garmin(request),
            Kind::Intervals => intervals::answer(self, request),
        }
    }

    fn answer_as_garmin(&self, request: &Request) -> Answer {
        let (path, accept) = (request.uri.path(), request.header("accept"));
        if path == "/personalapitoken-service/personal-api/personal-api-key/token" {
            return match accept {
                _ if request.method != "POST" => Answer::text(405, ""),
                "application/json" => Answer::text(406, ""),
                _ if self.key_expired || request.header("authorization") != format!("ApiKey {KEY}") => {
                    Answer::text(401, "")
                }
                _ => Answer::text(200, self.token()),
            };
        }
        if self.key_expired || request.header("authorization") != format!("Bearer {}", self.token()) {
            return Answer::text(401, "");
        }
        let gone = Answer::text(404, json!({ "error": "NotFoundException" }));
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        let by_query =
            || (request.query("startDate").unwrap_or_default(), request.query("endDate").unwrap_or_default());
        let reply = match segments[..] {
            ["download-service", "files", "activity", id] if accept.contains("application/zip") => {
                return self.files.get(id).map_or(gone, |file| Answer::With(200, file.clone()));
            }
            _ if accept != "application/json" || segments[0] == "download-service" => {
                return Answer::text(406, "");
            }
            ["userprofile-service", "userprofile", "settings"] => Some(self.profile.clone()),
            ["biometric-service", "heartRateZones", "v2"] => Some(self.zones.clone()),
            ["activitylist-service", "activities", "search", "activities"] => return self.list(request),
            ["activity-service", "activity", id] => {
                return self.detail(id).map_or(gone, |detail| Answer::text(200, detail));
            }
            ["usersummary-service", "v2", "dailysummaries"] => {
                match within(&self.summaries, by_query(), self.longest_summary_range.unwrap_or(366)) {
                    Some(rows) if self.summaries_in_time.is_some_and(|most| rows.len() > most) => {
                        return Answer::Never;
                    }
                    rows => rows.map(|rows| json!({ "data": rows })),
                }
            }
            ["sleep-service", "sleep", "dailySleepSummariesByDate"] => {
                within(&self.sleep, by_query(), 31).map(Value::from)
            }
            ["hrv-service", "hrv", "daily", from, to] => match within(&self.hrv, (from, to), 366) {
                Some(rows) if rows.is_empty() => return Answer::text(204, ""),
                rows => rows.map(|rows| json!({ "hrvSummaries": rows })),
            },
            ["metrics-service", "metrics", "maxmet", "daily", from, to] => {
                within(&self.vo2max, (from, to), 90).map(Value::from)
            }
            ["weight-service", "weight", "range", from, to] => {
                within(&self.weights, (from, to), 400).map(|rows| json!({ "dailyWeightSummaries": rows }))
            }
            _ => return Answer::text(404, json!({ "error": "NOT_FOUND" })),
        };
        reply.map_or(Answer::text(400, "{}"), |reply| Answer::text(200, reply))
    }

    fn list(&self, request: &Request) -> Answer {
        let number = |name, default| request.query(name).map_or(default, |number| number.parse().unwrap());
        if number("limit", 99) > self.largest_page.unwrap_or(200) {
            return Answer::text(500, "");
        }
        let with_legs = request.query("excludeChildren") == Some("false") && !self.legs_only_in_detail;
        let start = |item: &Value| item["startTimeLocal"].as_str().unwrap_or("2999-01-01").to_owned();
        let mut items: Vec<&Value> = self
            .activities
            .iter()
            .map(|activity| &activity.0)
            .filter(|item| with_legs || item["parentId"].is_null())
            .collect();
        items.retain(|item| request.query("endDate").is_none_or(|end| start(item)[..10] <= *end));
        items.sort_by_cached_key(|item| std::cmp::Reverse(start(item)));
        let page: Vec<_> = items.iter().skip(number("start", 0)).take(number("limit", 99)).collect();
        if page.iter().any(|item| self.broken.contains(&item["activityId"].to_string())) {
            return Answer::text(500, "");
        }
        Answer::text(200, json!(page))
    }

    fn detail(&self, id: &str) -> Option<Value> {
        let Activity(item) = self.activities.iter().find(|activity| activity.id() == id)?;
        let legs = self.activities.iter().filter(|leg| leg.0["parentId"] == item["activityId"]);
        Some(json!({
            "activityId": item["activityId"], "activityTypeDTO": item["activityType"], "isMultiSportParent": item["parent"],
            "parentId": item["parentId"], "summaryDTO": item,
            "metadataDTO": { "childIds": legs.map(|leg| &leg.0["activityId"]).collect::<Vec<_>>() },
        }))
    }
}

/// None for a range that is malformed or too long.
fn within(rows: &[Value], (from, to): (&str, &str), longest: i64) -> Option<Vec<Value>> {
    let days = (to.parse::<NaiveDate>().ok()? - from.parse::<NaiveDate>().ok()?).num_days() + 1;
    let inside = |row: &&Value| {
        let dates = [
            &row["calendarDate"],
            &row["summaryDate"],
            &row["generic"]["calendarDate"],
            &row["cycling"]["calendarDate"],
        ];
        dates.into_iter().find_map(Value::as_str).is_some_and(|date| (from..=to).contains(&date))
    };
    (1..=longest).contains(&days).then(|| rows.iter().filter(inside).cloned().collect())
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Garmin,
    Intervals,
}

impl Kind {
    pub fn pick<T>(self, for_garmin: T, for_intervals: T) -> T {
        if self == Kind::Garmin { for_garmin } else { for_intervals }
    }
}

/// One athlete's data, served as either site would serve it.
pub struct StandIn {
    pub kind: Kind,
    account: Arc<Mutex<Account>>,
    server: Server,
}

impl StandIn {
    pub fn start(kind: Kind) -> StandIn {
        let profile =
            json!({ "timeZone": "UTC", "measurementSystem": "metric", "displayName": "Test Athlete" });
        let account = Arc::new(Mutex::new(Account { profile, zones: json!([]), ..Account::default() }));
        let served = Arc::clone(&account);
        StandIn {
            kind,
            account,
            server: Server::start(move |request| served.lock().unwrap().answer(kind, request)),
        }
    }

    pub fn url(&self) -> String {
        self.server.url.clone()
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap()
    }

    /// The requests since this was last asked.
    pub fn take_requests(&self) -> Vec<String> {
        self.server.take_requests().iter().map(|request| request.uri.to_string()).collect()
    }

    /// A year that ends on `today`: 400 activities, and every day's wellness.
    pub fn fill_a_year(&self, today: &str) {
        let mut account = self.account();
        let start = |index: i64| {
            format!("{} {}", day(today, -1 - index % 364), if index < 364 { "07:00" } else { "18:00" })
        };
        account.activities = (0..400)
            .map(|index| Activity::run(&start(index), (6 + index % 7) as f64).load((60 + index % 50) as f64))
            .collect();
        account.uploaded(&day(today, -364), &format!("{today} 09:00"));
        account.nights(today, 365);
        account.weights =
            vec![json!({ "summaryDate": day(today, -3), "latestWeight": { "weight": 68_400.0 } })];
        account.vo2max =
            vec![json!({ "generic": { "calendarDate": day(today, -200), "vo2MaxPreciseValue": 50.4 } })];
    }
}
