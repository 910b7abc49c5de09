//! One activity, as an answer lists it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::answers::View;
use crate::answers::performance::HowItWent;
use crate::model::activity_row::{ActivityRow, LapRow};
use crate::model::day::Span;
use crate::model::note::OwnNote;
use crate::model::text::headline;
use crate::model::units::{Pace, Units};

/// How much is told of each.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// What a person needs to tell it from the others.
    Name,
    Figures,
    Repeats,
    /// All but the laps and splits, which grow with its length.
    Analysis,
    Whole,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Listed {
    #[serde(flatten)]
    pub activity: ActivityRow,
    pub distance_text: Option<String>,
    pub duration_text: Option<String>,
    pub pace_text: Option<String>,
    #[serde(flatten)]
    pub how: Option<HowItWent>,
    /// The athlete's own words on its day.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<OwnNote>,
}

impl Listed {
    /// `notes` are by date, and hold those of its day.
    pub fn new(view: &View, activity: ActivityRow, depth: Depth, notes: &[OwnNote]) -> Result<Listed> {
        let units = view.units;
        let how = match depth {
            Depth::Name => None,
            Depth::Figures => HowItWent::in_short(&activity, units),
            Depth::Repeats => HowItWent::with_repeats(&activity, units),
            Depth::Analysis => view.how_it_went(&activity)?.map(HowItWent::without_splits),
            Depth::Whole => view.how_it_went(&activity)?,
        };
        let laps = if depth == Depth::Whole { told_laps(&activity, units) } else { Vec::new() };
        let reason = activity.reason.clone().or(how.as_ref().and_then(|how| how.effort_reason.clone()));
        let listed = Listed {
            distance_text: activity.distance_m.map(|distance| units.sport_distance(activity.sport, distance)),
            duration_text: activity.duration_s.map(|duration| duration.to_string()),
            pace_text: activity.pace().map(|pace| activity.pace_text(pace, units)),
            notes: Span::day(activity.date).cut(notes, |note| note.date).to_vec(),
            how,
            activity: ActivityRow { laps, reason, performance: None, ..activity },
        };
        Ok(if depth == Depth::Name { listed.bare() } else { listed })
    }

    fn bare(self) -> Listed {
        let activity = ActivityRow {
            start: None,
            moving_s: None,
            mean_hr: None,
            load_source: None,
            merged_ids: Vec::new(),
            unplanned: false,
            ..self.activity
        };
        Listed { activity, notes: Vec::new(), ..self }
    }

    /// `10.0 km in 50:41 at 5:04/km`
    pub fn amount_text(&self) -> Option<String> {
        let amount = match (&self.distance_text, &self.duration_text) {
            (Some(distance), Some(duration)) => format!("{distance} in {duration}"),
            (distance, duration) => distance.clone().or(duration.clone())?,
        };
        Some(match &self.pace_text {
            Some(pace) => format!("{amount} at {pace}"),
            None => amount,
        })
    }

    /// `the run "Parkrun" on 13 Jun 2026`
    pub fn name_text(&self) -> String {
        let ActivityRow { sport, date, name, .. } = &self.activity;
        let name = name.as_deref().map(|name| format!(" \"{}\"", headline(name))).unwrap_or_default();
        format!("the {}{name} on {}", sport.noun(), date.with_year())
    }
}

fn told_laps(activity: &ActivityRow, units: Units) -> Vec<LapRow> {
    let told = |lap: &LapRow| LapRow {
        summary_text: units.amount(activity.sport, lap.distance_m, lap.duration_s),
        pace_text: Pace::between(lap.distance_m, lap.duration_s).map(|pace| activity.pace_text(pace, units)),
        ..lap.clone()
    };
    activity.laps.iter().map(told).collect()
}
