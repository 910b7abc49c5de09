//! An activity as it was judged, with its laps.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::{ActivityId, LapRole, Sport};
use super::activity_type::ActivityType;
use super::day::Day;
use super::judgment::details;
use super::labels::{Counted, Effort, LoadSource};
use super::performance::Performance;
use super::source::Source;
use super::units::{Bpm, KILOMETRE, Load, MILE, Metres, Pace, Seconds, Units};
use super::volume::Tally;

details!(ActivityRow: Activity, Counted;);

/// An activity after merging, as counted or as set aside.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ActivityRow {
    pub id: ActivityId,
    pub date: Day,
    /// By the activity's own wall clock.
    pub start: Option<NaiveDateTime>,
    pub sport: Sport,
    #[serde(rename = "type")]
    #[schemars(with = "String")]
    pub kind: ActivityType,
    pub name: Option<String>,
    #[serialize_always]
    pub distance_m: Option<Metres>,
    #[serialize_always]
    pub duration_s: Option<Seconds>,
    pub moving_s: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    pub load: Option<Load>,
    pub load_source: Option<LoadSource>,
    pub effort: Option<Effort>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub race: bool,
    /// On a day of the plan, and pays for no workout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unplanned: bool,
    pub leg_of: Option<ActivityId>,
    pub sources: Vec<Source>,
    /// The device to credit wherever this activity is shown.
    pub attribution: Option<String>,
    /// The ids under which other sources or devices hold the same activity.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merged_ids: Vec<ActivityId>,
    /// Why it is set aside, or read as another sport than it was saved as. With `id`, otherwise why it has its `effort`.
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laps: Vec<LapRow>,
    /// An answer lays this out, and does not show it as it is.
    #[schemars(skip)]
    pub performance: Option<Box<Performance>>,
}

impl ActivityRow {
    pub fn pace_text(&self, pace: Pace, units: Units) -> String {
        if self.kind.is_rowing() {
            format!("{}/500 m", pace.over(Metres(500.0)))
        } else {
            units.sport_pace(self.sport, pace)
        }
    }

    /// Whether its laps are more than the watch's own, at each kilometre or mile.
    pub fn has_own_laps(&self) -> bool {
        let Some((_, whole_laps)) = self.laps.split_last() else { return false };
        let are_each = |length: Metres| {
            whole_laps
                .iter()
                .all(|lap| lap.distance_m.is_some_and(|distance| (distance / length - 1.0).abs() < 0.01))
        };
        !are_each(KILOMETRE) && !are_each(MILE)
    }

    /// None for one that was set aside.
    pub fn tally(&self) -> Option<Tally> {
        Some(Tally {
            day: self.date,
            sport: self.sport,
            effort: self.effort?,
            distance: self.distance_m.unwrap_or_default(),
            duration: self.duration_s.unwrap_or_default(),
            ascent: self.performance.as_ref().and_then(|performance| performance.ascent),
            load: self.load.unwrap_or_default(),
        })
    }

    pub fn pace(&self) -> Option<Pace> {
        Pace::between(self.distance_m, self.sport.paced_time(self.duration_s, self.moving_s))
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LapRow {
    pub role: LapRole,
    pub distance_m: Option<Metres>,
    pub duration_s: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    /// An answer adds these two, so that judging need not spell every lap of every activity.
    pub summary_text: Option<String>,
    pub pace_text: Option<String>,
}
