//! Activities that come from files or from the athlete, and corrections to them.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::{Cause, Pipeline, Publication};
use crate::model::activity::{ActivityId, Correction, Recording, Source, WithRaw};
use crate::model::day::{Day, Span};
use crate::model::facts::Zones;
use crate::model::judgment::{ActivityRow, Row};
use crate::model::labels::Counted;
use crate::model::metric::{Metric, WellnessDay};
use crate::sources::files::walk::Batch;
use crate::store::{Saved, Transaction};

/// Every record read is in exactly one of `added`, `merged`, `known` and `set_aside`.
#[derive(Default)]
pub struct Imported {
    pub read: usize,
    pub added: usize,
    pub merged: usize,
    pub known: usize,
    pub set_aside: Vec<ActivityRow>,
    pub read_as_walks: usize,
    pub in_the_future: usize,
    pub days: Option<Span>,
    pub wellness_days: usize,
}

impl Pipeline<'_> {
    pub fn import(&self, batches: Vec<Batch>) -> Result<Imported> {
        self.writer.transaction(|transaction| {
            let counted_before: HashSet<String> =
                transaction.judgments().subjects::<ActivityRow>()?.into_iter().collect();
            let (mut imported, mut fresh, mut wellness_days) =
                (Imported::default(), Vec::new(), HashSet::new());
            let zone = self.setup.rules(transaction.facts())?.timezone;
            for mut batch in batches {
                // An export or a CSV is as recent as its newest activity.
                let newest = batch.records.iter().map(|record| record.fact.start.local(chrono_tz::UTC)).max();
                let edition = newest.map_or(0, |newest| newest.and_utc().timestamp());
                for record in std::mem::take(&mut batch.records) {
                    imported.read += 1;
                    match transaction.save_record(&record, edition)? {
                        Saved::Same => imported.known += 1,
                        _ => fresh.push((record.fact.id, record.fact.start.local(zone))),
                    }
                }
                let nights = batch.nightly_hrv.iter().map(|&(at, hrv)| WithRaw {
                    fact: WellnessDay::new(
                        "hrv",
                        Day::at(at, zone),
                        true,
                        Some(at),
                        &[(Metric::Hrv, Some(hrv))],
                    ),
                    raw: serde_json::json!({ "timestamp": at, "last_night_average": hrv }).to_string(),
                });
                let days = batch
                    .wellness
                    .into_iter()
                    .map(|day| (Source::Export, day))
                    .chain(nights.map(|it| (Source::Fit, it)));
                for (source, day) in days {
                    if transaction.save_wellness(source, &day)? {
                        wellness_days.insert(day.fact.day);
                    }
                }
                transaction.update(|zones: &mut Zones| {
                    if batch.zones.is_some() && edition >= zones.export_edition {
                        (zones.export, zones.export_edition) = (batch.zones, edition);
                    }
                })?;
            }
            self.publish_in(transaction, Cause::Import)?;
            imported.wellness_days = wellness_days.len();
            let now = self.setup.clock.now().with_timezone(&zone).naive_local();
            let days = fresh.iter().map(|record| Day::of(record.1));
            imported.days = days.clone().min().zip(days.max()).map(|(from, to)| Span { from, to });
            let mut ids: HashSet<&ActivityId> = fresh.iter().map(|record| &record.0).collect();
            let span = imported.days.map(|days| Span { from: days.from - 1, to: days.to + 1 });
            transaction.judgments().each_row(
                span.unwrap_or(Span::day(Day::EARLIEST)),
                |row: Row<ActivityRow>| {
                    let was_there = row
                        .detail
                        .merged_ids
                        .iter()
                        .chain([&row.detail.id])
                        .any(|id| counted_before.contains(&id.0));
                    match row.label {
                        _ if !ids.remove(&row.detail.id) || was_there => {}
                        Counted::SetAside => imported.set_aside.push(row.detail),
                        Counted::Yes => {
                            imported.added += 1;
                            imported.read_as_walks += usize::from(row.detail.reason.is_some());
                        }
                    }
                },
            )?;
            imported.in_the_future =
                fresh.iter().filter(|(id, start)| *start > now && ids.contains(id)).count();
            imported.merged =
                fresh.len() - imported.added - imported.set_aside.len() - imported.in_the_future;
            Ok(imported)
        })
    }

    pub fn log(&self, record: Recording) -> Result<(Saved, Publication)> {
        let raw = serde_json::to_string(&record)?;
        self.change(Cause::Logged, |transaction| transaction.save_record(&WithRaw { fact: record, raw }, 0))
    }

    pub fn delete_logged(&self, id: &ActivityId) -> Result<Publication> {
        let delete = |transaction: &Transaction| {
            // The id that readers show may be that of a recording into which the entry was merged.
            let shown = transaction.judgments().activities_by_id(id)?;
            for id in [id].into_iter().chain(shown.iter().flat_map(|row| &row.detail.merged_ids)) {
                if transaction.delete_manual(id)? {
                    return transaction.save_correction(id, Correction::default());
                }
            }
            ensure!(
                shown.is_empty(),
                "{id} was recorded, not logged by hand; to leave it out, run `formd activity {id} --ignore`"
            );
            bail!("no logged activity has the id {:?}; `formd call query_activities` lists ids", id.0)
        };
        Ok(self.change(Cause::Unlogged, delete)?.1)
    }

    /// The correction is stored under every id of the activity, so it outlasts any of its sources.
    pub fn correct(&self, id: &ActivityId, correction: Correction, reset: bool) -> Result<Publication> {
        let save = |transaction: &Transaction| {
            let found = transaction.judgments().activities_by_id(id)?;
            let unknown =
                || format!("no activity has the id {:?}; `formd call query_activities` lists ids", id.0);
            let activity = &found.first().with_context(unknown)?.detail;
            let is_whole_of_legs = activity.leg_of.as_ref() == Some(id);
            let ids = if is_whole_of_legs {
                vec![id]
            } else {
                activity.merged_ids.iter().chain([&activity.id]).collect()
            };
            let stored = transaction.facts().corrections()?;
            let earlier =
                ids.iter().find_map(|id| stored.get(id)).copied().filter(|_| !reset).unwrap_or_default();
            ids.into_iter().try_for_each(|id| transaction.save_correction(id, correction.over(earlier)))
        };
        Ok(self.change(Cause::Corrected, save)?.1)
    }
}
