//! How an activity went, in the terminal.

use anyhow::Result;

use super::output::{say, table_of_any_width};
use crate::answers::View;
use crate::answers::activities::{Depth, Listed};
use crate::answers::performance::{HowItWent, ToldRepeat, ToldSplit};
use crate::model::activity_row::{ActivityRow, LapRow};
use crate::model::day::Span;
use crate::model::text::one_line;
use crate::model::units::{Bpm, Seconds, Units};

fn line(name: &str, parts: impl IntoIterator<Item = Option<String>>) {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        say(format!("{name:<12}{}", parts.join(", ")));
    }
}

pub fn show(view: &View, activity: ActivityRow) -> Result<()> {
    let (notes, workouts) = (view.notes(Span::day(activity.date))?, view.workouts_paid_by(&activity)?);
    let listed = Listed::new(view, activity, Depth::Whole, &notes)?;
    let (activity, Some(how)) = (&listed.activity, &listed.how) else { return Ok(()) };
    say("");
    for row in &workouts {
        line(
            "Workout",
            [Some(format!("{}: {}. {}", row.detail.title(), row.verdict_text(), row.detail.reason))],
        );
    }
    for note in &notes {
        line("Note", [Some(one_line(&note.line()))]);
    }
    figures(activity, how, view.units);
    tables(activity, how, view.units);
    Ok(())
}

fn figures(activity: &ActivityRow, how: &HowItWent, units: Units) {
    line(
        "Effort",
        [activity.effort.zip(how.effort_reason.as_ref()).map(|(effort, why)| format!("{effort}. {why}"))],
    );
    line("Device", [activity.attribution.clone()]);
    line(
        "Time",
        [
            activity.moving_s.map(|moving| format!("{moving} moving")),
            how.elapsed_s.map(|elapsed| format!("{elapsed} elapsed")),
        ],
    );
    line(
        "Pace",
        [
            activity.pace().map(|pace| activity.pace_text(pace, units)),
            how.graded_pace_text.as_ref().map(|pace| format!("{pace} graded")),
            how.ascent_text.as_ref().map(|ascent| format!("{ascent} of ascent")),
        ],
    );
    line(
        "Power",
        [
            how.mean_power_w.map(|power| power.to_string()),
            how.normalized_power_w.map(|power| format!("{:.0} W normalized", power.0)),
            how.intensity_factor.map(|factor| format!("IF {factor:.2}")),
            how.tss.map(|tss| format!("TSS {:.0}", tss.0)),
        ],
    );
    let zones = how.hr_zones.iter().filter(|zone| zone.seconds > 0).map(|zone| {
        let name = if zone.zone == 0 {
            "below Z1".to_owned()
        } else {
            format!("Z{} (from {})", zone.zone, zone.from_bpm)
        };
        Some(format!("{name} {}", Seconds(zone.seconds.into())))
    });
    let mean = activity.mean_hr.map(|rate| format!("mean {:.0}", rate.0));
    line(
        "Heart",
        [mean]
            .into_iter()
            .chain(zones)
            .chain([how.hr_missing_s.map(|missing| format!("none for {missing}"))]),
    );
    line(
        "Decoupling",
        [how.decoupling_pct.zip(how.decoupling).map(|(percent, label)| format!("{percent:.1}%, {label}"))],
    );
    line("Bests", how.bests.iter().map(|best| Some(best.text.clone())));
    line(
        "Thresholds",
        how.thresholds
            .iter()
            .map(|told| Some(format!("{} {} ({})", told.name.title(), told.text, told.origin))),
    );
    for doubt in &how.doubts {
        line("Doubt", [Some(doubt.clone())]);
    }
}

fn tables(activity: &ActivityRow, how: &HowItWent, units: Units) {
    if let Some(from) = how.repeats_from {
        say(format!("\nRepeats, from the {from}:"));
        let row = |repeat| repeat_cells(repeat, activity, units);
        numbered(
            ["Start", "Time", "Distance", "Pace", "Power", "Heart"],
            how.repeats.iter().map(row).collect(),
        );
    }
    if !how.splits.is_empty() {
        say(format!("\nSplits, each {}:", units.road));
        numbered(
            ["Time", "Pace", "Graded", "Rise", "Power", "Heart"],
            how.splits.iter().map(|split| split_cells(split, units)).collect(),
        );
    }
    if how.has_use_for_laps(activity) {
        say("\nLaps:");
        let cells = |lap: &LapRow| {
            [Some(lap.role.to_string()), lap.summary_text.clone(), lap.pace_text.clone(), beats(lap.mean_hr)]
        };
        numbered(["Role", "Lap", "Pace", "Heart"], activity.laps.iter().map(cells).collect());
    }
}

fn beats(rate: Option<Bpm>) -> Option<String> {
    rate.map(|rate| format!("{:.0}", rate.0))
}

fn repeat_cells(repeat: &ToldRepeat, activity: &ActivityRow, units: Units) -> [Option<String>; 6] {
    [
        Some(repeat.start_s.to_string()),
        Some(repeat.duration_s.to_string()),
        repeat.distance_text(activity.sport, units),
        repeat.pace_text.clone(),
        repeat.power_w.map(|power| power.to_string()),
        beats(repeat.mean_hr),
    ]
}

fn split_cells(split: &ToldSplit, units: Units) -> [Option<String>; 6] {
    [
        Some(split.duration_s.to_string()),
        Some(split.pace_text.clone()),
        split.graded_pace_text.clone(),
        split.rise_text(units),
        split.power_w.map(|power| power.to_string()),
        beats(split.mean_hr),
    ]
}

/// A table of numbered rows, without the columns that are empty.
fn numbered<const N: usize>(header: [&str; N], rows: Vec<[Option<String>; N]>) {
    let columns: Vec<usize> = (0..N).filter(|column| rows.iter().any(|row| row[*column].is_some())).collect();
    let cells = |(number, row): (usize, &[Option<String>; N])| {
        let filled = columns.iter().map(|column| row[*column].clone().unwrap_or_default());
        [number.to_string()].into_iter().chain(filled).collect()
    };
    let names = columns.iter().map(|column| header[*column].to_owned());
    table_of_any_width([String::new()].into_iter().chain(names).collect(), (1..).zip(&rows).map(cells));
}
