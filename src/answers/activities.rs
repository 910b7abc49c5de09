//! Activities in a range, with totals against the period before.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::arguments::Arguments;
use super::{Desk, View};
use crate::judge::bands;
use crate::model::activity::{ActivityId, Sport};
use crate::model::day::{Day, Span};
use crate::model::judgment::{ActivityRow, Row};
use crate::model::labels::{Counted, Direction};
use crate::model::text::{headline, joined};
use crate::model::units::{Load, Measure, Metres, Pace, Seconds, Unit};

const DEFAULT_DAYS: i64 = 28;
const DEFAULT_LIMIT: usize = 20;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Listed {
    #[serde(flatten)]
    activity: ActivityRow,
    distance_text: Option<String>,
    duration_text: Option<String>,
    pace_text: Option<String>,
}

impl Listed {
    pub fn new(activity: ActivityRow, units: Unit) -> Listed {
        Listed::with_laps(ActivityRow { laps: Vec::new(), ..activity }, units)
    }

    fn with_laps(activity: ActivityRow, units: Unit) -> Listed {
        let ActivityRow { sport, distance_m, duration_s, .. } = activity;
        Listed {
            distance_text: distance_m.map(|distance| units.sport_distance(sport, distance)),
            duration_text: duration_s.map(|duration| duration.to_string()),
            pace_text: Pace::between(distance_m, duration_s).map(|pace| units.sport_pace(sport, pace)),
            activity,
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Sum {
    count: usize,
    distance_m: Metres,
    duration_s: Seconds,
    load: Load,
    distance_text: String,
    duration_text: String,
}

impl Sum {
    fn of(activities: &[ActivityRow], sport: Option<Sport>, units: Unit) -> Sum {
        let chosen = activities.iter().filter(|activity| sport.is_none_or(|sport| activity.sport == sport));
        let distance: Metres = chosen.clone().filter_map(|activity| activity.distance_m).sum();
        let duration: Seconds = chosen.clone().filter_map(|activity| activity.duration_s).sum();
        Sum {
            count: chosen.clone().count(),
            distance_m: distance.rounded(1),
            duration_s: duration.rounded(1),
            load: chosen.filter_map(|activity| activity.load).sum::<Load>().rounded(1),
            distance_text: units.sport_distance(sport.unwrap_or(Sport::Other), distance),
            duration_text: duration.spoken(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Totals {
    #[serde(flatten)]
    sum: Sum,
    previous: Sum,
    /// Of distance or, where a period's activities have none, of duration.
    delta_pct: Option<f64>,
    delta_of: &'static str,
    direction: Direction,
    duration_delta_pct: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Activities {
    #[serde(flatten)]
    range: Span,
    previous_period: Span,
    activities: Vec<Listed>,
    truncated: bool,
    totals: Totals,
    by_sport: BTreeMap<Sport, Totals>,
    set_aside: Vec<Listed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// The counted activities and those set aside, each newest first.
fn split(mut rows: Vec<Row<ActivityRow>>, sport: Option<Sport>) -> (Vec<ActivityRow>, Vec<ActivityRow>) {
    rows.retain(|row| sport.is_none_or(|sport| row.detail.sport == sport));
    rows.sort_by_key(|row| std::cmp::Reverse((row.date, row.detail.start)));
    let (counted, set_aside): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.label == Counted::Yes);
    (
        counted.into_iter().map(|row| row.detail).collect(),
        set_aside.into_iter().map(|row| row.detail).collect(),
    )
}

pub(super) fn query(_: &Desk, view: &View, arguments: &Arguments) -> Result<Activities> {
    let (sport, limit) = (arguments.get::<Sport>("sport"), arguments.get("limit").unwrap_or(DEFAULT_LIMIT));
    let id = arguments.get::<String>("id").map(ActivityId);
    let last = arguments.get("to").unwrap_or(view.last_closed_day());
    let open = Span {
        from: Span::ending(last, DEFAULT_DAYS).from,
        to: view.today.max(arguments.get("from").unwrap_or(Day::EARLIEST)),
    };
    let mut range = arguments.span("from", "to", open)?;
    // The open days since are shown too, but do not lengthen the period that is compared against.
    let mut previous_period =
        if arguments.has_any(&["from", "to"]) { range } else { Span { to: last, ..range } }.previous();
    let rows = match &id {
        Some(id) => {
            ensure!(
                !arguments.has_any(&["from", "to", "sport"]),
                "`id` picks one activity; leave out `from`, `to` and `sport`"
            );
            let rows = view.rows.activities_by_id(id)?;
            let unknown = || {
                format!(
                    "`id` is {:?}, which no activity has; call this tool without `id` to list them",
                    headline(&id.0)
                )
            };
            range = Span::day(rows.first().with_context(unknown)?.date);
            previous_period = range.previous();
            rows
        }
        None => view.rows.rows(range)?,
    };
    let earlier = view.rows.rows(previous_period)?;
    let ((counted, set_aside), (earlier, _)) = (split(rows, sport), split(earlier, sport));
    let compared_to = previous_period.to + previous_period.days();
    let on_open_days = counted.partition_point(|activity| id.is_none() && activity.date > compared_to);
    let totals = |sport| {
        let [sum, compared, previous] =
            [&counted[..], &counted[on_open_days..], &earlier].map(|it| Sum::of(it, sport, view.units));
        let by_time = bands::change(Some(compared.duration_s.0), Some(previous.duration_s.0));
        let by_distance = bands::change(Some(compared.distance_m.0), Some(previous.distance_m.0));
        let unmeasured = [&compared, &previous].iter().any(|sum| sum.count > 0 && sum.distance_m.0 == 0.0);
        let ((delta_pct, direction), delta_of) =
            if unmeasured { (by_time, "duration") } else { (by_distance, "distance") };
        Totals { sum, previous, delta_pct, delta_of, direction, duration_delta_pct: by_time.0 }
    };
    let sports: BTreeSet<Sport> = counted.iter().chain(&earlier).map(|activity| activity.sport).collect();
    let (totals, by_sport) =
        (totals(sport), sports.into_iter().map(|sport| (sport, totals(Some(sport)))).collect());
    let truncated = counted.len() > limit;
    let notes = [
        truncated.then(|| {
            format!("The list is cut to the newest {limit} of {}; the totals cover them all.", counted.len())
        }),
        (on_open_days > 0).then(|| {
            format!("The changes compare equal periods, so they leave out the days after {compared_to}.")
        }),
        (range.to > view.today).then(|| {
            format!("The days after {} have not come yet, so the changes understate this period.", view.today)
        }),
    ];
    let note = joined(notes);
    let list = if id.is_some() { Listed::with_laps } else { Listed::new };
    Ok(Activities {
        range,
        previous_period,
        activities: counted.into_iter().take(limit).map(|activity| list(activity, view.units)).collect(),
        truncated,
        totals,
        by_sport,
        set_aside: set_aside.into_iter().map(|activity| list(activity, view.units)).collect(),
        note,
    })
}
