//! The rows of the `judgments` table: what the judge writes and every reader shows.

use std::borrow::Cow;
use std::str::FromStr;

use chrono::Weekday;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::account::{AccountState, SyncStatus};
use super::activity::{ActivityId, Sport};
use super::day::{Day, Moment};
use super::facts::Rules;
use super::labels::{
    Concern, Currency, Edited, Execution, Intensity, Position, Readiness, Side, TsbZone, Verdict,
};
use super::metric::{Metric, Scale};
use super::note::Rpe;
use super::source::Source;
use super::steps::Step;
use super::text;
use super::units::{Bpm, Load, MINUTE, Metres, PoolUnit, Seconds, Unit, Units, Watts};
use super::words;
use super::workout::WorkoutType;

words! {
    /// In alphabetical order, which is the table's.
    Kind {
        Activity = "activity",
        Advice = "advice",
        Baseline = "baseline",
        Comparison = "comparison",
        FormCurve = "form_curve",
        Freshness = "freshness",
        Guidance = "guidance",
        Ledger = "ledger",
        LoadStatus = "load_status",
        Marks = "marks",
        Note = "note",
        Overview = "overview",
        Paces = "paces",
        PlanDay = "plan_day",
        PlanEdit = "plan_edit",
        PlanOrigin = "plan_origin",
        PlanProgress = "plan_progress",
        PlanReview = "plan_review",
        RaceHistory = "race_history",
        RaceOutlook = "race_outlook",
        Readiness = "readiness",
        Records = "records",
        Recovery = "recovery",
        Thresholds = "thresholds",
        TrainingLoad = "training_load",
        Trend = "trend",
    }
}

impl Kind {
    /// The documented kinds. Their changes are logged, and so are edits of the plan.
    pub fn is_public(self) -> bool {
        matches!(
            self,
            Kind::PlanDay
                | Kind::TrainingLoad
                | Kind::Baseline
                | Kind::Readiness
                | Kind::Freshness
                | Kind::Advice
        )
    }
}

/// The `detail` of one kind of row, which fixes the kind and the type of its label.
pub trait Detail: Serialize + DeserializeOwned {
    const KIND: Kind;
    type Label: Copy + Into<&'static str> + FromStr;
}

macro_rules! details {
    ($($detail:ty: $kind:ident, $label:ty;)+) => {
        $(impl $crate::model::judgment::Detail for $detail {
            const KIND: $crate::model::judgment::Kind = $crate::model::judgment::Kind::$kind;
            type Label = $label;
        })+
    };
}
pub(crate) use details;

details! {
    PlanDay: PlanDay, Verdict;
    EditedDay: PlanEdit, Edited;
    PlanOrigin: PlanOrigin, Verdict;
    TrainingLoad: TrainingLoad, TsbZone;
    Baseline: Baseline, Position;
    ReadinessDay: Readiness, Readiness;
    StoreState: Freshness, Currency;
}

#[derive(Debug, Clone)]
pub struct Row<D: Detail> {
    pub date: Day,
    pub subject: String,
    pub label: D::Label,
    pub value: Option<f64>,
    pub detail: D,
}

impl<D: Detail> Row<D> {
    /// A row with neither a subject nor a value.
    pub fn plain(date: Day, label: D::Label, detail: D) -> Row<D> {
        Row { date, subject: String::new(), label, value: None, detail }
    }
}

/// A row of any kind, as the table holds it.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgment {
    pub kind: Kind,
    pub date: Day,
    pub subject: Cow<'static, str>,
    pub label: &'static str,
    pub value: Option<f64>,
    pub detail: Box<str>,
}

impl Judgment {
    /// None for a row of another kind.
    pub fn typed<D: Detail>(&self) -> Option<Row<D>> {
        if self.kind != D::KIND {
            return None;
        }
        let (label, detail) = (self.label.parse().ok()?, serde_json::from_str(&self.detail).ok()?);
        Some(Row { date: self.date, subject: self.subject.to_string(), label, value: self.value, detail })
    }
}

impl<D: Detail> From<Row<D>> for Judgment {
    fn from(row: Row<D>) -> Judgment {
        Judgment {
            kind: D::KIND,
            date: row.date,
            subject: row.subject.into(),
            label: row.label.into(),
            value: row.value.filter(|value| value.is_finite()),
            // Details are plain data with string keys, which always serialise. The copy is of exact size:
            // shrinking tens of thousands of buffers in place leaves the daemon's heap full of holes.
            detail: serde_json::to_string(&row.detail).unwrap_or_default().as_str().into(),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlanDay {
    pub plan_id: i64,
    pub prescribed: String,
    pub sport: Option<Sport>,
    #[serde(rename = "type")]
    pub kind: WorkoutType,
    pub target_m: Option<Metres>,
    pub target_s: Option<Seconds>,
    pub target_text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    pub steps: Vec<Step>,
    pub actual_m: Option<Metres>,
    pub actual_s: Option<Seconds>,
    pub actual_text: Option<String>,
    pub actual_pace_text: Option<String>,
    /// Of a race that was finished.
    pub finish_s: Option<Seconds>,
    pub execution: Option<Execution>,
    pub moved_to: Option<Day>,
    pub likely_done_on: Option<Day>,
    /// It waits for an activity that a source lists and does not show. The reason says what to import.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
    pub intensity: Option<Intensity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<RepeatResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub activity_ids: Vec<ActivityId>,
    pub reason: String,
}

/// For a workout that edits have taken from its place: the subject that it was imported as.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanOrigin {
    pub origin: String,
}

/// For a day that is not as it was imported: a clause for each workout that left it, came to it or was changed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EditedDay {
    pub texts: Vec<String>,
    /// The same, for where the day's workouts are in view.
    pub short_texts: Vec<String>,
}

impl PlanDay {
    /// The target, if the prescription's text has no figure in it and so does not tell it.
    pub fn unspoken_target(&self) -> Option<&str> {
        self.target_text.as_deref().filter(|_| !text::has_a_figure(&self.prescribed))
    }

    /// `Easy run (7.0 km)`
    pub fn title(&self) -> String {
        text::title(&self.prescribed, self.target_text.as_deref())
    }
}

impl Row<PlanDay> {
    /// What qualifies the verdict, in words: `short`, `too hard`, `moved to Sun 21 Jun`.
    pub fn qualifiers(&self) -> Vec<String> {
        let day = &self.detail;
        let intensity = day.intensity.filter(|intensity| intensity.is_off_target());
        // `on_target` speaks of the length alone, and beside `too_hard` it would read as a contradiction.
        let execution =
            day.execution.filter(|execution| intensity.is_none() || *execution != Execution::OnTarget);
        let labels = [execution.map(<&str>::from), intensity.map(<&str>::from)];
        let moved = day.moved_to.map(|to| format!("moved to {}", to.short()));
        labels.into_iter().flatten().map(|label| label.replace('_', " ")).chain(moved).collect()
    }

    /// Whether a reader should look at the reason: it did not go simply as planned.
    pub fn has_remark(&self) -> bool {
        self.is_off_target() || self.detail.moved_to.is_some()
    }

    /// In its length or its intensity, on whichever day it was done.
    pub fn is_off_target(&self) -> bool {
        let day = &self.detail;
        day.execution.is_some_and(|execution| execution != Execution::OnTarget)
            || day.intensity.is_some_and(Intensity::is_off_target)
    }

    /// `done, short`
    pub fn verdict_text(&self) -> String {
        [vec![self.label.to_string()], self.qualifiers()].concat().join(", ")
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RepeatResult {
    /// Empty where it has no distance.
    pub pace_text: String,
    /// What was held against the target: a pace, a power or a heart rate.
    pub text: Option<String>,
    pub power_w: Option<Watts>,
    pub mean_hr: Option<Bpm>,
    pub intensity: Intensity,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TrainingLoad {
    pub load: Load,
    pub ctl: f64,
    pub atl: f64,
    pub tsb: f64,
    /// To one decimal, inside its zone.
    pub tsb_shown: f64,
    pub run_m: Metres,
    pub training_s: Seconds,
    pub ride_m: Option<Metres>,
    pub swim_m: Option<Metres>,
    pub ascent_m: Option<Metres>,
    /// Metres on level ground for each heartbeat, on the day's easy runs.
    pub efficiency: Option<f64>,
    pub rpe: Option<Rpe>,
}

impl TrainingLoad {
    /// The day's value of a training metric; None for a wellness metric.
    pub fn metric(&self, metric: Metric, units: Units) -> Option<f64> {
        match metric {
            Metric::Load => Some(self.load.0),
            Metric::Ctl => Some(self.ctl),
            Metric::Atl => Some(self.atl),
            Metric::Tsb => Some(self.tsb),
            Metric::RunDistance => Some(self.run_m / units.length()),
            Metric::TrainingMinutes => Some(self.training_s / MINUTE),
            Metric::RideDistance => Some(self.ride_m.unwrap_or_default() / units.length()),
            Metric::SwimDistance => Some(self.swim_m.unwrap_or_default() / units.pool.length()),
            Metric::Ascent => Some(self.ascent_m.unwrap_or_default() / units.for_height().0),
            Metric::Efficiency => self.efficiency,
            Metric::Rpe => self.rpe.map(|rpe| rpe.0.into()),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Baseline {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sd_distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anomaly: Option<Side>,
    /// Where there is HRV from several makers: whose this is. The range is of that maker's alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadinessDay {
    pub reason: String,
    pub signals: Vec<Signal>,
    /// What the label means for today's training.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl ReadinessDay {
    pub fn has_the_night(&self) -> bool {
        self.signals.iter().any(|signal| signal.name != SignalName::Form)
    }
}

words!(SignalName { Sleep = "sleep", Hrv = "hrv", RestingHr = "resting_hr", Form = "form" });

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Signal {
    pub name: SignalName,
    pub concern: Concern,
    pub text: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Freshness {
    pub judged_at: Option<Moment>,
    pub closed_through: Option<Day>,
    pub data_through: Option<Day>,
    pub last_sync: Option<Moment>,
    pub stale: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The credit to give wherever these figures are shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribution: Option<String>,
}

/// The `freshness` row. It also carries what readers need of the settings, so that they show what was judged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoreState {
    #[serde(flatten)]
    pub freshness: Freshness,
    pub timezone: Tz,
    units: Unit,
    pool_units: Option<PoolUnit>,
    week_starts: Option<Weekday>,
    #[serde(default)]
    pub accounts: Vec<AccountState>,
    pub warnings: Vec<String>,
    /// The row is public, and these two fields were released in it. They repeat Garmin's part of `accounts`.
    #[serde(default)]
    uses_garmin: bool,
    #[serde(default)]
    sync: SyncStatus,
}

impl StoreState {
    pub fn new(
        freshness: Freshness,
        rules: &Rules,
        accounts: Vec<AccountState>,
        warnings: Vec<String>,
    ) -> StoreState {
        let garmin = accounts.iter().find(|account| account.source == Source::Garmin);
        let (uses_garmin, sync) =
            (garmin.is_some(), garmin.map(|account| account.sync.clone()).unwrap_or_default());
        StoreState {
            freshness,
            timezone: rules.timezone,
            units: rules.units.road,
            pool_units: Some(rules.units.pool),
            week_starts: Some(rules.week_starts),
            accounts,
            warnings,
            uses_garmin,
            sync,
        }
    }

    pub fn units(&self) -> Units {
        Units { road: self.units, pool: self.pool_units.unwrap_or(PoolUnit::M) }
    }

    pub fn week_starts(&self) -> Weekday {
        self.week_starts.unwrap_or(Weekday::Mon)
    }

    pub fn account(&self, source: Source) -> Option<&AccountState> {
        self.accounts.iter().find(|account| account.source == source)
    }

    /// A row that the first release wrote has no `accounts`, only `uses_garmin`.
    pub fn is_connected_to(&self, source: Source) -> bool {
        self.account(source).is_some() || (source == Source::Garmin && self.uses_garmin)
    }
}
