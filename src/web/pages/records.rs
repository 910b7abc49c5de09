//! The cards on records, and on zones and paces.

use maud::{Markup, html};

use super::parts::{self, activity_path, cell, with_code};
use crate::answers::records::{Achieved, Record, ZonesAndRecords};
use crate::model::activity::Sport;
use crate::model::bests::Mark;
use crate::model::target::Gauge;
use crate::model::text::capitalised;
use crate::model::zones::ZoneSet;
use crate::web::charts;

fn linked(achieved: &Achieved) -> Markup {
    let result = match achieved.mark {
        Mark::Time(_, time) => time.to_string(),
        Mark::Power(_, power) => power.to_string(),
    };
    html! { a href=(activity_path(&achieved.activity_id)) { (result) } " " small { (achieved.date.with_year()) } }
}

pub fn records(all: &[Record]) -> Markup {
    let cells = |record: &Record| {
        let over = match record.best.mark {
            Mark::Time(distance, _) => capitalised(&distance.as_a_race()),
            Mark::Power(duration, _) => duration.spoken(),
        };
        let over = if record.outdone { over + " *" } else { over };
        [cell(over), Some(linked(&record.best)), record.last_90_days.as_ref().map(linked)]
    };
    html! {
        @for own in all.chunk_by(|a, b| a.sport == b.sport) {
            @let sport = own[0].sport;
            section.card {
                h2 { @if sport == Sport::Ride { "Power curve" } @else { (capitalised(sport.into())) " records" } }
                (charts::power::curve(own))
                (parts::table(&format!("Table of {sport} records"), ["Over", "Best ever", "Last 90 days"], &own.iter().map(cells).collect::<Vec<_>>()))
                @if own.iter().any(|record| record.outdone) { p.quiet { "* A longer record was faster, and has no samples to give this time." } }
            }
        }
    }
}

pub fn zones(answer: &ZonesAndRecords) -> Markup {
    html! {
        @for sets in answer.zones.chunk_by(|a, b| a.sport == b.sport) {
            @let sport = sets[0].sport;
            section.card {
                h2 { (capitalised(sport.into())) " zones" }
                dl { @for pace in answer.paces.iter().filter(|pace| pace.sport == sport) { div { dt { (capitalised(pace.name.into())) } dd { (pace.text) } } } }
                (side_by_side(sets))
                p.quiet {
                    @for threshold in answer.thresholds.iter().filter(|threshold| threshold.sport == sport) {
                        (capitalised(threshold.told.name.title())) " " (threshold.told.text) ", " (threshold.told.origin.phrase()) ". "
                    }
                }
            }
        }
        @if let Some(note) = &answer.note { p.quiet { (with_code(note)) } }
    }
}

/// One sport's sets.
fn side_by_side(sets: &[ZoneSet]) -> Markup {
    let text = |of: Gauge, zone: usize| {
        cell(Some(sets.iter().find(|set| set.of == of)?.zones.get(zone)?.text.clone()))
    };
    let zones = sets.iter().map(|set| set.zones.len()).max().unwrap_or(0);
    let row = |zone: usize| {
        [
            cell((zone + 1).to_string()),
            text(Gauge::Hr, zone),
            text(Gauge::Pace, zone),
            text(Gauge::Power, zone),
        ]
    };
    let name = format!("Table of {} zones", sets.first().map_or("", |set| set.sport.into()));
    parts::table(&name, ["Zone", "Heart rate", "Pace", "Power"], &(0..zones).map(row).collect::<Vec<_>>())
}
