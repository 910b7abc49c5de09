//! How one activity went, laid out in the athlete's units.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use crate::analysis::curves;
use crate::model::activity::Sport;
use crate::model::activity_row::ActivityRow;
use crate::model::analysis::{Analysis, Split};
use crate::model::bests::Mark;
use crate::model::curves::Curves;
use crate::model::labels::Decoupling;
use crate::model::performance::{Performance, Repeat, RepeatsFrom};
use crate::model::text::sentence;
use crate::model::thresholds::{Floors, Origin, Thresholds, Told};
use crate::model::units::{Bpm, Load, Measure, Metres, Pace, Seconds, Units, Watts};

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct HowItWent {
    pub effort_reason: Option<String>,
    pub elapsed_s: Option<Seconds>,
    pub ascent_m: Option<Metres>,
    pub ascent_text: Option<String>,
    /// The pace on level ground that would have cost the same.
    pub graded_pace_text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hr_zones: Vec<ZoneTime>,
    pub hr_zones_origin: Option<Origin>,
    /// The time with no heart rate, which is in no zone.
    pub hr_missing_s: Option<Seconds>,
    pub mean_power_w: Option<Watts>,
    pub normalized_power_w: Option<Watts>,
    pub intensity_factor: Option<f64>,
    pub tss: Option<Load>,
    /// The clock runs through pauses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bests: Vec<BestEffort>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<ToldRepeat>,
    pub repeats_from: Option<RepeatsFrom>,
    /// On the timer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<ToldSplit>,
    pub decoupling_pct: Option<f64>,
    pub decoupling: Option<Decoupling>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// Those of its sport and day.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<Told>,
}

#[derive(Serialize, JsonSchema)]
pub struct ZoneTime {
    pub zone: u8,
    pub from_bpm: u8,
    pub seconds: u32,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct BestEffort {
    distance_m: Option<Metres>,
    time_s: Option<Seconds>,
    duration_s: Option<Seconds>,
    power_w: Option<Watts>,
    pub text: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ToldRepeat {
    /// Since the activity's start, pauses included.
    pub start_s: Seconds,
    pub duration_s: Seconds,
    pub distance_m: Option<Metres>,
    pub pace_text: Option<String>,
    pub power_w: Option<Watts>,
    pub mean_hr: Option<Bpm>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ToldSplit {
    pub distance_m: Metres,
    pub duration_s: Seconds,
    pub pace_text: String,
    pub graded_pace_text: Option<String>,
    pub rise_m: Option<i16>,
    pub mean_hr: Option<Bpm>,
    pub power_w: Option<Watts>,
}

impl ToldRepeat {
    /// In metres, as on a track, or in the pool's unit.
    pub fn distance_text(&self, sport: Sport, units: Units) -> Option<String> {
        let distance = self.distance_m?;
        Some(if sport == Sport::Swim {
            units.sport_distance(sport, distance)
        } else {
            format!("{:.0} m", distance.0)
        })
    }
}

impl ToldSplit {
    pub fn rise_text(&self, units: Units) -> Option<String> {
        let rise = self.rise_m?;
        Some(format!("{}{}", if rise < 0 { "" } else { "+" }, units.height(Metres(rise.into()))))
    }
}

impl HowItWent {
    /// The few figures that a list gives. Like the others, None for an activity that was set aside.
    pub fn in_short(activity: &ActivityRow, units: Units) -> Option<HowItWent> {
        let stored = activity.performance.as_deref()?;
        let (decoupling_pct, decoupling) = stored.decoupling.unzip();
        Some(HowItWent {
            ascent_m: stored.ascent,
            ascent_text: stored.ascent.map(|ascent| units.height(ascent)),
            normalized_power_w: stored.normalized_power,
            intensity_factor: stored.intensity_factor,
            tss: stored.tss,
            decoupling_pct,
            decoupling,
            ..HowItWent::default()
        })
    }

    pub fn with_repeats(activity: &ActivityRow, units: Units) -> Option<HowItWent> {
        let stored = activity.performance.as_deref()?;
        let pace_text = |pace: Pace| activity.pace_text(pace, units);
        Some(HowItWent {
            repeats: stored.repeats.iter().map(|repeat| told_repeat(*repeat, &pace_text)).collect(),
            repeats_from: stored.repeats_from,
            ..HowItWent::in_short(activity, units)?
        })
    }

    /// Laps that only repeat the splits are not worth a table.
    pub fn has_use_for_laps(&self, activity: &ActivityRow) -> bool {
        activity.laps.len() > 1 && (self.splits.is_empty() || activity.has_own_laps())
    }

    pub fn without_splits(self) -> HowItWent {
        HowItWent { splits: Vec::new(), ..self }
    }
}

impl View<'_> {
    /// None for an activity that was set aside.
    pub fn how_it_went(&self, activity: &ActivityRow) -> Result<Option<HowItWent>> {
        let Some(stored) = activity.performance.as_deref() else { return Ok(None) };
        let pace_text = |pace: Pace| activity.pace_text(pace, self.units);
        let thresholds: Option<Thresholds> =
            self.rows.about_on_or_before(activity.sport.into(), activity.date)?.map(|row| row.detail);
        let zones = thresholds.map(|thresholds| thresholds.floors).zip(stored.zone_seconds);
        let analysis = match &stored.samples {
            Some(samples) => self.rows.analysis(samples)?.unwrap_or_default(),
            None => Analysis::default(),
        };
        Ok(Some(HowItWent {
            effort_reason: Some(sentence(&stored.effort_reason)),
            elapsed_s: stored.elapsed,
            graded_pace_text: stored.graded_pace.map(pace_text),
            hr_zones: zones.map(|(floors, seconds)| zone_times(floors.value, seconds)).unwrap_or_default(),
            hr_zones_origin: zones.map(|(floors, _)| floors.origin),
            hr_missing_s: stored.without_heart_rate,
            mean_power_w: stored.mean_power,
            bests: bests(stored, &analysis, activity.sport, self.units),
            splits: self.splits(activity, stored, &analysis),
            doubts: stored.doubts.clone(),
            thresholds: thresholds
                .map(|thresholds| thresholds.told(activity.sport, self.units))
                .unwrap_or_default(),
            ..HowItWent::with_repeats(activity, self.units).unwrap_or_default()
        }))
    }

    /// None for an activity with no samples, or with ones that cannot be read.
    pub fn curves(&self, activity: &ActivityRow) -> Result<Option<Curves>> {
        let Some(stored) = activity.performance.as_deref() else { return Ok(None) };
        let Some(samples) = &stored.samples else { return Ok(None) };
        let repeats = HowItWent::with_repeats(activity, self.units).unwrap_or_default().repeats;
        let repeats = repeats.iter().map(|repeat| (repeat.start_s, repeat.duration_s));
        Ok(self.rows.packed_samples(samples)?.and_then(|packed| curves::of(&packed, repeats).ok()))
    }

    /// A swim has laps instead.
    fn splits(&self, activity: &ActivityRow, stored: &Performance, analysis: &Analysis) -> Vec<ToldSplit> {
        if stored.is_remeasured || activity.sport == Sport::Swim {
            return Vec::new();
        }
        let tell = |split: &Split| {
            let (distance, duration) = (Metres(split.metres.into()), Seconds(split.seconds.into()));
            let pace = Pace::of(distance, duration);
            ToldSplit {
                distance_m: distance.rounded(1),
                duration_s: duration.rounded(1),
                pace_text: activity.pace_text(pace, self.units),
                graded_pace_text: stored
                    .graded_pace
                    .map(|_| activity.pace_text(split.grading.graded(pace), self.units)),
                rise_m: split.rise_m,
                mean_hr: split.heart_rate.map(|rate| Bpm(rate.into())),
                power_w: split.power.map(|power| Watts(power.into())),
            }
        };
        analysis.splits.each(self.units.road).iter().map(tell).collect()
    }
}

fn told_repeat(Repeat(figures): Repeat, pace_text: &dyn Fn(Pace) -> String) -> ToldRepeat {
    let [start, tenths, decimetres, watts, rate] = figures.map(f64::from);
    let (duration_s, distance_m) = (Seconds(tenths / 10.0), Metres::measured(decimetres / 10.0));
    ToldRepeat {
        start_s: Seconds(start),
        duration_s,
        distance_m,
        pace_text: Pace::between(distance_m, Some(duration_s)).map(pace_text),
        power_w: Watts::measured(watts),
        mean_hr: Bpm::measured(rate),
    }
}

/// Where zone 1 has no floor, there is nothing below it.
fn zone_times(floors: Floors, seconds: [u32; 6]) -> Vec<ZoneTime> {
    let rows = (0..).zip([0].into_iter().chain(floors)).zip(seconds);
    let rows = rows.map(|((zone, from_bpm), seconds)| ZoneTime { zone, from_bpm, seconds });
    rows.skip(usize::from(floors[0] == 0)).collect()
}

fn bests(stored: &Performance, analysis: &Analysis, sport: Sport, units: Units) -> Vec<BestEffort> {
    let mut times = Vec::new();
    if !stored.is_remeasured && matches!(sport, Sport::Run | Sport::Walk | Sport::Swim) {
        times.extend(analysis.believed_bests().map(|best| (best.distance, best.time)));
        times.extend(&stored.best_times);
    }
    let times = times.into_iter().map(|(distance, time)| Mark::Time(distance, time));
    let powers = analysis.power.iter().flat_map(|power| &power.bests).chain(&stored.best_powers);
    let powers = powers.map(|&(duration, power)| Mark::Power(duration, power));
    times.chain(powers).map(|mark| BestEffort::of(mark, sport, units)).collect()
}

impl BestEffort {
    /// Without the distance or the duration that it is over, for where another has told that.
    pub(super) fn result_of(mark: Mark) -> BestEffort {
        match mark {
            Mark::Time(_, time) => {
                BestEffort { time_s: Some(time), text: time.to_string(), ..BestEffort::default() }
            }
            Mark::Power(_, power) => {
                BestEffort { power_w: Some(power), text: power.to_string(), ..BestEffort::default() }
            }
        }
    }

    pub(super) fn of(mark: Mark, sport: Sport, units: Units) -> BestEffort {
        match mark {
            Mark::Time(distance, time) => BestEffort {
                distance_m: Some(distance),
                time_s: Some(time.rounded(1)),
                text: format!(
                    "{} in {time} ({})",
                    distance.as_a_race(),
                    units.sport_pace(sport, Pace::of(distance, time))
                ),
                ..BestEffort::default()
            },
            Mark::Power(duration, power) => BestEffort {
                duration_s: Some(duration),
                power_w: Some(power.rounded(1)),
                text: format!("{} at {power}", duration.spoken()),
                ..BestEffort::default()
            },
        }
    }
}
