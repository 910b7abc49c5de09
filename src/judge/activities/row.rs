//! An activity's row.

use super::{Activity, Repeats, effort, laps, load};
use crate::judge::{bands, trust};
use crate::model::activity::ActivityId;
use crate::model::activity_row::{ActivityRow, LapRow};
use crate::model::judgment::Row;
use crate::model::labels::Counted;
use crate::model::performance::{Performance, Repeat, RepeatsFrom};
use crate::model::source::Source;
use crate::model::text::sentence;
use crate::model::units::{Bpm, Measure, Seconds, Units, round};

/// What the plan says of an activity.
#[derive(Default)]
pub struct InPlan<'a> {
    pub is_unplanned: bool,
    /// Those that its workout's steps found.
    pub repeats: Option<&'a Repeats>,
}

pub fn of(activity: &Activity, label: Counted, in_plan: InPlan, units: Units) -> Row<ActivityRow> {
    let mut sources: Vec<Source> = activity.recordings.iter().map(|recording| recording.source).collect();
    sources.sort_by_key(|source| trust::rank(*source));
    sources.dedup();
    let others = activity.recordings.iter().map(|recording| &recording.id).filter(|id| *id != activity.id());
    let mut merged_ids: Vec<ActivityId> = others.cloned().collect();
    merged_ids.dedup();
    let counted = label == Counted::Yes;
    let repeats = in_plan.repeats.or(activity.repeats.as_ref());
    let (effort, reason) = counted.then(|| effort::of(activity, Repeats::of(repeats), units)).unzip();
    let detail = ActivityRow {
        id: activity.id().clone(),
        date: activity.day,
        start: activity.main.start.has_time().then_some(activity.start),
        sport: activity.sport,
        kind: activity.kind.clone(),
        name: activity.recordings.iter().find_map(|recording| recording.name.clone()),
        distance_m: activity.distance.map(|distance| distance.rounded(2)),
        duration_s: activity.duration.map(|duration| duration.rounded(2)),
        moving_s: activity.moving().map(|moving| moving.rounded(1)),
        mean_hr: activity.mean_hr,
        load: counted.then(|| activity.load.rounded(2)),
        load_source: counted.then_some(activity.load_source),
        effort,
        race: activity.race,
        unplanned: in_plan.is_unplanned,
        leg_of: activity.leg_of.cloned(),
        sources,
        attribution: activity.attribution().map(str::to_owned),
        merged_ids,
        reason: activity.note.clone(),
        laps: lap_rows(activity, repeats),
        performance: reason.map(|reason| Box::new(performance(activity, repeats, reason))),
    };
    Row { subject: activity.id().to_string(), ..Row::plain(activity.day, label, detail) }
}

fn lap_rows(activity: &Activity, repeats: Option<&Repeats>) -> Vec<LapRow> {
    let of_laps = repeats.filter(|repeats| repeats.from == RepeatsFrom::Laps);
    let work = Repeats::of(of_laps);
    let rows = activity.laps().iter().zip(laps::as_bouts(activity)).map(|(lap, bout)| LapRow {
        role: laps::role(lap, &bout, work, activity.sport),
        distance_m: lap.distance.map(|distance| distance.rounded(1)),
        duration_s: lap.duration.map(|duration| duration.rounded(1)),
        mean_hr: lap.mean_hr,
        summary_text: None,
        pace_text: None,
    });
    rows.collect()
}

fn performance(activity: &Activity, repeats: Option<&Repeats>, effort_reason: String) -> Performance {
    let sensors = &activity.sensors;
    let believes_all = sensors.doubts.iter().all(|doubt| doubt.withholds.is_none());
    let drift = sensors
        .analysis()
        .and_then(|analysis| analysis.decoupling)
        .filter(|_| believes_all && repeats.is_none());
    let normalized = sensors.normalized_power();
    let missing = sensors
        .heart
        .zip(activity.sampled_time())
        .map(|(heart, whole)| Seconds(whole.0 - heart.time().0).rounded(0));
    Performance {
        effort_reason,
        samples: sensors.sampled.map(|sampled| sampled.id.clone()),
        is_remeasured: sensors.sampled.is_some() && sensors.as_measured().is_none(),
        elapsed: activity.elapsed.map(|elapsed| elapsed.rounded(1)),
        ascent: sensors.ascent().map(|ascent| ascent.rounded(0)),
        graded_pace: activity
            .grading()
            .zip(activity.pace())
            .map(|(grading, pace)| grading.graded(pace).rounded(1)),
        zone_seconds: zone_seconds(activity),
        without_heart_rate: missing.filter(|missing| missing.0 >= 30.0),
        mean_power: sensors.mean_power().map(|power| power.rounded(0)),
        normalized_power: normalized.map(|power| power.rounded(1)),
        intensity_factor: normalized
            .zip(activity.thresholds.ftp)
            .map(|(power, ftp)| round(power / ftp.value, 3)),
        tss: load::tss(activity).map(|tss| tss.rounded(1)),
        best_times: if sensors.sampled.is_none() { sensors.summary.best_times.clone() } else { Vec::new() },
        best_powers: if sensors.power.is_none() { sensors.summary.best_powers.clone() } else { Vec::new() },
        repeats: Repeats::of(repeats).iter().map(Repeat::from).collect(),
        repeats_from: repeats.map(|repeats| repeats.from),
        decoupling: drift
            .map(|percent| (bands::shown(percent, 1, bands::decoupling), bands::decoupling(percent))),
        doubts: sensors.doubts.iter().map(|doubt| sentence(&doubt.text)).collect(),
    }
}

/// A rate that equals a floor is in the zone above it.
fn zone_seconds(activity: &Activity) -> Option<[u32; 6]> {
    let sensors = &activity.sensors;
    let mut from_each = [0.0; 7];
    match sensors.heart {
        Some(heart) => {
            from_each[0] = heart.time().0;
            for (zone, floor) in activity.thresholds.floors.value.iter().enumerate() {
                from_each[zone + 1] = heart.time_from(Bpm((*floor).into())).0;
            }
        }
        // A source's times are in its own zones, and leave out what was below them.
        None => {
            let times = sensors.summary.zone_times?;
            for zone in (1..=5).rev() {
                from_each[zone] = from_each[zone + 1] + times[zone - 1].0;
            }
            from_each[0] = activity.moving().or(activity.duration).unwrap_or_default().0.max(from_each[1]);
        }
    }
    Some(std::array::from_fn(|zone| (from_each[zone] - from_each[zone + 1]).round() as u32))
}
