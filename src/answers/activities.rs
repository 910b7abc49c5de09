//! Activities in a range, with totals against the period before.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{self, Date, Whole, arguments};
use super::performance::HowItWent;
use crate::judge::windows::{self, Volume, VolumeChange};
use crate::model::activity::{ActivityId, Sport};
use crate::model::day::Span;
use crate::model::judgment::{ActivityRow, LapRow, Row};
use crate::model::labels::Counted;
use crate::model::text::{headline, joined};
use crate::model::units::{Load, Measure, Metres, Pace, Seconds, Units};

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
    #[serde(flatten)]
    how: Option<HowItWent>,
}

impl Listed {
    pub fn new(activity: ActivityRow, units: Units) -> Listed {
        Listed {
            distance_text: activity.distance_m.map(|distance| units.sport_distance(activity.sport, distance)),
            duration_text: activity.duration_s.map(|duration| duration.to_string()),
            pace_text: activity.pace().map(|pace| activity.pace_text(pace, units)),
            how: None,
            activity: ActivityRow { laps: Vec::new(), performance: None, ..activity },
        }
    }

    fn in_full(view: &View, activity: ActivityRow) -> Result<Listed> {
        let how = view.how_it_went(&activity)?;
        let told = |lap: &LapRow| LapRow {
            summary_text: view.units.amount(activity.sport, lap.distance_m, lap.duration_s),
            pace_text: Pace::between(lap.distance_m, lap.duration_s)
                .map(|pace| activity.pace_text(pace, view.units)),
            ..lap.clone()
        };
        let laps = activity.laps.iter().map(told).collect();
        let reason = activity.reason.clone().or(how.as_ref().map(|how| how.effort_reason.clone()));
        let listed = Listed::new(activity, view.units);
        Ok(Listed { activity: ActivityRow { laps, reason, ..listed.activity }, how, ..listed })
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
    fn volume(&self) -> Volume {
        Volume { count: self.count, distance: self.distance_m, duration: self.duration_s }
    }

    fn of(activities: &[ActivityRow], sport: Option<Sport>, units: Units) -> Sum {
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
    #[serde(flatten)]
    change: VolumeChange,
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

impl View<'_> {
    /// The activity that has this id or was merged with the record that has it, or else the legs of it.
    pub fn activity(&self, id: &ActivityId) -> Result<Vec<Row<ActivityRow>>> {
        self.rows.activities_by_id(id)
    }

    pub fn counted_activities(&self, span: Span) -> Result<Vec<ActivityRow>> {
        let (mut counted, _) = split(self.rows.rows(span)?, None);
        counted.reverse();
        Ok(counted)
    }
}

arguments!(Selection {
    /// Default: the last 28 days
    from: Option<Date>,
    to: Option<Date>,
    sport: Option<Sport>,
    /// Default 20
    limit: Option<Whole<1, 10_000>>,
    /// One activity, with how it went: zones, power, bests, repeats, splits
    id: Option<ActivityId>,
});

/// The rows that were asked for.
struct Found {
    rows: Vec<Row<ActivityRow>>,
    range: Span,
    /// The part of the range that is held against the period before.
    compared: Span,
}

impl Selection {
    fn find(&self, view: &View) -> Result<Found> {
        let is_default_range = self.from.is_none() && self.to.is_none();
        if let Some(id) = &self.id {
            ensure!(
                is_default_range && self.sport.is_none(),
                "`id` picks one activity; leave out `from`, `to` and `sport`"
            );
            let rows = view.activity(id)?;
            let unknown = || {
                format!(
                    "`id` is {:?}, which no activity has; call this tool without `id` to list them",
                    headline(&id.0)
                )
            };
            let range = Span::day(rows.first().with_context(unknown)?.date);
            return Ok(Found { rows, range, compared: range });
        }
        let (from, to) = (view.day_of(self.from)?, view.day_of(self.to)?);
        let last = to.unwrap_or(view.last_closed_day());
        let from = from.unwrap_or(Span::ending(last, DEFAULT_DAYS).from);
        let range = arguments::span("", from, to.unwrap_or(view.today.max(from)))?;
        // The open days since are shown too, but do not lengthen the period that is compared.
        let compared = if is_default_range { Span { to: last, ..range } } else { range };
        Ok(Found { rows: view.rows.rows(range)?, range, compared })
    }
}

pub(super) fn query(view: &View, selection: Selection) -> Result<Activities> {
    let Found { rows, range, compared } = selection.find(view)?;
    let (sport, is_one) = (selection.sport, selection.id.is_some());
    let limit = selection.limit.map_or(DEFAULT_LIMIT, |limit| limit.0 as usize);
    let (counted, set_aside) = split(rows, sport);
    let (earlier, _) = split(view.rows.rows(compared.previous())?, sport);
    let on_open_days = counted.partition_point(|activity| !is_one && activity.date > compared.to);
    let totals = |sport| {
        let [sum, comparable, previous] = [&counted[..], &counted[on_open_days..], &earlier]
            .map(|activities| Sum::of(activities, sport, view.units));
        Totals { change: windows::volume_change(comparable.volume(), previous.volume()), sum, previous }
    };
    let sports: BTreeSet<Sport> = counted.iter().chain(&earlier).map(|activity| activity.sport).collect();
    let (totals, by_sport) =
        (totals(sport), sports.into_iter().map(|sport| (sport, totals(Some(sport)))).collect());
    let truncated = counted.len() > limit;
    let note = joined([
        truncated.then(|| {
            format!("The list is cut to the newest {limit} of {}; the totals cover them all.", counted.len())
        }),
        (on_open_days > 0).then(|| {
            format!("The changes compare equal periods, so they leave out the days after {}.", compared.to)
        }),
        (range.to > view.today).then(|| {
            format!("The days after {} have not come yet, so the changes understate this period.", view.today)
        }),
    ]);
    let list = |activity| {
        if is_one { Listed::in_full(view, activity) } else { Ok(Listed::new(activity, view.units)) }
    };
    Ok(Activities {
        range,
        previous_period: compared.previous(),
        activities: counted.into_iter().take(limit).map(list).collect::<Result<_>>()?,
        truncated,
        totals,
        by_sport,
        set_aside: set_aside.into_iter().map(list).collect::<Result<_>>()?,
        note,
    })
}
