//! The private kinds of row: answers worked out when judging, so that asking costs one lookup.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::{ActivityId, Sport};
use super::day::{Day, Span};
use super::judgment::details;
use super::labels::{
    Chance, Confidence, Direction, Execution, GoalStanding, Intensity, Magnitude, Meaning, Monotony, NoLabel,
    Position, Ramp, TsbZone, Verdict,
};
use super::metric::Metric;
use super::text;
use super::thresholds::Origin;
use super::units::{Bpm, Load, Metres, Pace, Seconds};
use super::volume::Size;
use super::words;
use super::workout::WorkoutType;

words!(ProjectionModel { Performance = "performance", Adherence = "adherence" });

details! {
    PlanProgress: PlanProgress, ProjectionModel;
    LoadStatus: LoadStatus, TsbZone;
    FormCurve: FormCurve, TsbZone;
    RaceOutlook: RaceOutlook, Confidence;
    RaceHistory: RaceHistory, NoLabel;
    Recovery: Recovery, Position;
    Trend: Trend, Direction;
    Comparison: Comparison, Magnitude;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlanProgress {
    pub plan_id: i64,
    pub first_day: Day,
    pub race_date: Day,
    /// The last race's prescription, if the plan has a race.
    pub race: Option<String>,
    pub days_to_race: i64,
    pub done: usize,
    pub missed: usize,
    pub adherence: Option<f64>,
    pub adherence_by_sport: BTreeMap<Sport, Option<f64>>,
    pub volume_adherence: Option<f64>,
    pub projected_finish_minutes: Option<f64>,
    pub projection: Projection,
    /// Of its last race that was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<RaceResult>,
    /// What its weeks are best compared by: the distance run, or the time of all training.
    pub measure: Size,
    pub weeks: Vec<Week>,
    pub days: Vec<DayInBrief>,
    /// The latest activities on the plan's days that pay for no workout.
    pub unplanned: Vec<Unplanned>,
    pub unplanned_count: usize,
}

impl PlanProgress {
    pub fn week_number(&self, week: &Week) -> i64 {
        (week.start + 6 - self.first_day) / 7 + 1
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Projection {
    pub model: ProjectionModel,
    pub finish_text: Option<String>,
    pub range_text: Option<String>,
    pub confidence: Option<Confidence>,
    pub goal_text: Option<String>,
    pub goal_standing: Option<GoalStanding>,
    pub goal_chance: Option<Chance>,
    /// The finish and its range, to the minute.
    pub spoken_text: Option<String>,
}

/// Seven days, from the athlete's first day of the week. Distances are for running.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Week {
    pub start: Day,
    pub workouts: usize,
    pub done: usize,
    pub missed: usize,
    pub planned_m: Metres,
    pub actual_m: Metres,
    pub volume_text: String,
    /// Of every sport. A workout with only a distance is timed at the athlete's usual pace.
    pub planned_s: Seconds,
    pub actual_s: Seconds,
    /// The workouts that are still to do, from today on.
    pub left: usize,
    pub left_m: Metres,
    pub left_text: Option<String>,
    /// The workouts that were excused, and so are in none of the other figures.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub excused: usize,
    pub excused_m: Option<Metres>,
    pub excused_text: Option<String>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Week {
    /// `0 min of training; 5 workouts excused (66.0 km)`
    pub fn volume_with_excused(&self) -> String {
        match &self.excused_text {
            Some(excused) => format!("{}; {excused}", self.volume_text),
            None => self.volume_text.clone(),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DayInBrief {
    pub date: Day,
    pub prescribed: String,
    #[serde(rename = "type")]
    pub kind: WorkoutType,
    pub sport: Option<Sport>,
    pub target_text: Option<String>,
    pub verdict: Verdict,
    pub execution: Option<Execution>,
    pub moved_to: Option<Day>,
    pub likely_done_on: Option<Day>,
    pub intensity: Option<Intensity>,
    pub actual: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub activity_ids: Vec<ActivityId>,
}

impl DayInBrief {
    pub fn title(&self) -> String {
        text::title(&self.prescribed, self.target_text.as_deref())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Unplanned {
    pub date: Day,
    pub sport: Sport,
    pub actual: Option<String>,
}

/// Fitness, fatigue and form at the end of a day, to one decimal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FormPoint {
    pub date: Day,
    pub ctl: f64,
    pub atl: f64,
    pub tsb: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct ZonedForm {
    #[serde(flatten)]
    pub form: FormPoint,
    pub tsb_zone: TsbZone,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct TodaySoFar {
    pub load: Load,
    #[serde(flatten)]
    pub form: ZonedForm,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LoadStatus {
    /// The last closed day.
    pub current: FormPoint,
    pub tsb_zone: TsbZone,
    pub ctl_pct_change_14d: Option<f64>,
    pub ctl_direction: Direction,
    pub today_so_far: TodaySoFar,
    pub warming_up: bool,
    /// The share of CTL, from 0 to 1, that comes from estimated loads.
    pub estimated_share: f64,
    /// The change of CTL over seven days.
    pub ramp_7d: Option<f64>,
    pub ramp_label: Option<Ramp>,
    pub monotony: Option<f64>,
    pub monotony_label: Option<Monotony>,
    pub estimates: EstimateBasis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub history_30d: Vec<FormPoint>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Limit {
    pub bpm: Bpm,
    pub source: Origin,
}

/// What estimated loads rest on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct EstimateBasis {
    pub max_hr: Limit,
    pub resting_hr: Limit,
    pub threshold_hr: Limit,
    /// The factor that brings estimates to the scale of Garmin's loads or, with none, of intervals.icu's.
    pub scale: f64,
    /// The factor that brings intervals.icu's loads to the scale of Garmin's, where there are both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intervals_scale: Option<f64>,
}

words!(ChartRange { Quarter = "3m", HalfYear = "6m", Year = "1y", All = "all" });

impl ChartRange {
    pub fn days(self) -> Option<i64> {
        match self {
            ChartRange::Quarter => Some(91),
            ChartRange::HalfYear => Some(182),
            ChartRange::Year => Some(365),
            ChartRange::All => None,
        }
    }
}

/// The chart's points for one range, thinned to what a screen can show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FormCurve {
    pub past: Vec<ZonedForm>,
    /// From the first open day to race day, if the plan is followed.
    pub ahead: Vec<ZonedForm>,
    /// Highest first.
    #[serde(default)]
    pub zones: Vec<ZoneBand>,
}

/// A zone's TSB. The outermost zones have only one edge.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ZoneBand {
    pub zone: TsbZone,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

/// For a wellness metric that is still being measured. The row's label is the position of the latest reading.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recovery {
    pub latest_day: Day,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RaceOutlook {
    /// Empty when there is no basis; `note` then says why.
    pub predictions: Vec<Prediction>,
    pub goal: Option<GoalOutlook>,
    /// On the eve of the plan's race, if the plan is followed.
    pub race_day_form: Option<ZonedForm>,
    pub weekly_run_text: Option<String>,
    /// For the plan's next race.
    pub pacing: Option<Pacing>,
    /// Of the last planned race that was run.
    pub result: Option<RaceResult>,
    pub note: Option<String>,
}

/// The last year's outlooks, oldest first: each Sunday's, and today's.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RaceHistory {
    pub outlooks: Vec<PastOutlook>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PastOutlook {
    pub date: Day,
    /// In the order of `predictions`: the finish, and the two ends of its range.
    pub times: [[Seconds; 3]; 4],
    pub basis: EffortUsed,
}

words!(PacingBasis { Goal = "goal", Plan = "plan", Prediction = "prediction" });

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pacing {
    pub race: String,
    pub race_date: Day,
    pub distance_m: Metres,
    pub basis: PacingBasis,
    pub finish_s: Seconds,
    pub pace_s_per_km: Pace,
    pub pace_text: String,
    pub splits: Vec<Split>,
    pub predicted_text: Option<String>,
    pub text: String,
    /// The same, for use inside a sentence while judging.
    #[serde(skip)]
    pub clause: String,
}

/// The time on the clock at a mark.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Split {
    pub distance_m: Metres,
    pub time_s: Seconds,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RaceResult {
    pub race: String,
    pub race_date: Day,
    /// None for a race that was not finished.
    pub finish_s: Option<Seconds>,
    pub goal_s: Option<Seconds>,
    /// On its eve.
    pub predicted_s: Option<Seconds>,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Prediction {
    pub name: String,
    pub distance_m: Metres,
    pub finish_s: Seconds,
    pub low_s: Seconds,
    pub high_s: Seconds,
    pub finish_text: String,
    pub range_text: String,
    /// The finish and its range to the minute, which is all that a prediction can claim.
    #[serde(default)]
    pub spoken_text: String,
    pub pace_text: String,
    pub confidence: Confidence,
    /// The efforts used.
    pub basis: Vec<EffortUsed>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EffortUsed {
    pub id: ActivityId,
    pub date: Day,
    pub distance_m: Metres,
    pub duration_s: Seconds,
    pub effort_text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GoalOutlook {
    pub race: String,
    pub race_date: Day,
    pub distance_m: Option<Metres>,
    pub goal_s: Option<Seconds>,
    pub goal_text: Option<String>,
    pub prediction: Option<Prediction>,
    pub standing: Option<GoalStanding>,
    pub chance: Option<Chance>,
    /// Why a break has put the goal in doubt.
    pub doubt: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Trend {
    pub metric: Metric,
    pub unit: String,
    #[serde(flatten)]
    pub window: Span,
    pub n: usize,
    pub mean: Option<f64>,
    pub mean_text: Option<String>,
    pub sd: Option<f64>,
    pub slope_per_day: Option<f64>,
    pub fitted_change: Option<f64>,
    pub direction: Direction,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    #[serde(flatten)]
    pub window: Span,
    pub n: usize,
    pub mean: Option<f64>,
    pub mean_text: Option<String>,
    pub sd: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub metric: Metric,
    pub unit: String,
    pub a: Period,
    pub b: Period,
    /// a against b.
    pub delta_pct: Option<f64>,
    pub direction: Direction,
    pub cohens_d: Option<f64>,
    pub magnitude: Magnitude,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}
