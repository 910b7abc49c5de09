//! The site's parse of a workout, as steps. It does not say which are the work, so that is told from their targets.

use serde_json::Value;

use crate::model::steps::{Repeat, Role, Single, Step, singles_mut};
use crate::model::target::{Gauge, HeartUnit, NamedPace, PaceName, PowerUnit, Target};
use crate::model::text::pattern;
use crate::model::units::{KILOMETRE, MILE, Measure, Metres, Pace, Seconds, YARD, round};
use crate::sources::json::{items, measure};

/// A step in watts or at a pace is light below this share of the hardest such step.
const LIGHT_SHARE: f64 = 0.8;
/// A light step that is longer than this is a part of the session, and no mere warm-up or rest.
const LONGEST_ASIDE: Seconds = Seconds(30.0 * 60.0);
/// Between two harder steps, a light one is a rest only up to this long.
const LONGEST_REST: Seconds = Seconds(10.0 * 60.0);
/// The site's default zones, in percent of the speed at threshold. Its three above the fourth are one zone here.
const PACE_ZONE_EDGES: [f64; 8] = [50.0, 77.5, 87.7, 94.3, 100.0, 103.4, 111.5, 140.0];

/// Steps that have no length are left out, as the site leaves them out.
pub fn of(doc: &Value) -> Vec<Step> {
    let mut targets = Vec::new();
    gather_targets(&doc["steps"], &mut targets);
    let hardest = targets.iter().filter_map(|target| output(*target)).fold(0.0, f64::max);
    let has_work = targets.iter().any(|target| !is_light(*target, hardest));
    let mut steps = list(&doc["steps"], &Weighing { hardest, has_work }, false);
    if let [only] = &mut singles_mut(&mut steps)[..] {
        only.role = Role::Work;
    }
    steps
}

struct Weighing {
    hardest: f64,
    has_work: bool,
}

fn gather_targets(steps: &Value, targets: &mut Vec<Target>) {
    for step in items(steps) {
        targets.extend(target(step).filter(|_| named_role(step).is_none()));
        gather_targets(&step["steps"], targets);
    }
}

fn list(steps: &Value, weighing: &Weighing, is_repeated: bool) -> Vec<Step> {
    let (steps, mut read) = (items(steps), Vec::new());
    let has_strides = is_repeated && steps.iter().any(|step| named_role(step) == Some(Role::Strides));
    for (place, step) in steps.iter().enumerate() {
        if step["steps"].is_array() {
            let repeat = step["reps"].as_f64().map_or(1, |reps| reps as usize);
            let inner = list(&step["steps"], weighing, is_repeated || repeat > 1);
            match repeat {
                2.. if !inner.is_empty() => {
                    read.push(Step::Repeat(Repeat { repeat, fewest: None, steps: inner }))
                }
                _ => read.extend(inner),
            }
            continue;
        }
        let is_aside =
            weighing.has_work && target(step).is_none_or(|target| is_light(target, weighing.hardest));
        let role = match named_role(step) {
            Some(role) => role,
            None if has_strides => Role::Recovery,
            None if !is_aside => Role::Work,
            None if is_repeated => Role::Recovery,
            None if measure(&step["duration"]) > Some(LONGEST_ASIDE) => Role::Steady,
            None if place == 0 => Role::Warmup,
            None if place + 1 == steps.len() => Role::Cooldown,
            None if measure(&step["duration"]) > Some(LONGEST_REST) => Role::Steady,
            None => Role::Recovery,
        };
        read.extend(single(step, role).map(Step::Single));
    }
    read
}

fn named_role(step: &Value) -> Option<Role> {
    let words = [&step["intensity"], &step["text"]].map(|text| text.as_str().unwrap_or_default()).join(" ");
    if step["warmup"] == true || pattern!(r"(?i)^ ?warm").is_match(&words) {
        Some(Role::Warmup)
    } else if step["cooldown"] == true || pattern!(r"(?i)^ ?cool").is_match(&words) {
        Some(Role::Cooldown)
    } else if pattern!(r"(?i)^ ?(recover|rest\b)").is_match(&words) {
        Some(Role::Recovery)
    } else {
        pattern!(r"(?i)^ ?strides?\b").is_match(&words).then_some(Role::Strides)
    }
}

/// Beside a distance, the duration is the site's estimate.
fn single(step: &Value, role: Role) -> Option<Single> {
    let distance_m: Option<Metres> = measure(&step["distance"]);
    let single = Single {
        distance_m,
        duration_s: measure(&step["duration"]).filter(|_| distance_m.is_none()),
        target: target(step),
        cadence: range(&step["cadence"]).map(|(low, high)| (low + high) / 2.0),
        ..Single::new(role)
    };
    single.has_length().then_some(single)
}

/// Watts, or what grows as they do with a pace.
fn output(target: Target) -> Option<f64> {
    match target {
        Target::Power { from, to, unit: PowerUnit::Watts } => Some((from + to) / 2.0),
        Target::Pace { fastest_s_per_km: fastest, slowest_s_per_km: slowest } => {
            Some((2.0 / (fastest.0 + slowest.unwrap_or(fastest).0)).powi(2))
        }
        _ => None,
    }
}

/// Whether it is at most an endurance effort.
fn is_light(target: Target, hardest: f64) -> bool {
    match target {
        Target::Zone { to, .. } => to <= 2,
        Target::Power { from, to, unit: PowerUnit::OfFtp } => (from + to) / 2.0 <= 76.0,
        Target::Hr { to, unit: HeartUnit::OfThreshold, .. } => to <= 89.0,
        Target::Hr { to, unit: HeartUnit::OfMaximum, .. } => to <= 80.0,
        Target::Named(NamedPace { percent: Some(percent), .. }) => percent <= 88.0,
        _ => output(target).is_some_and(|output| output <= hardest * LIGHT_SHARE),
    }
}

/// The lower end, and the higher.
fn range(target: &Value) -> Option<(f64, f64)> {
    let end = |name: &str| target[name].as_f64().or(target["value"].as_f64());
    let (start, end) = (end("start")?, end("end")?);
    (start.min(end) >= 0.0 && start.max(end) > 0.0).then_some((start.min(end), start.max(end)))
}

fn target(step: &Value) -> Option<Target> {
    pace(step).or_else(|| power(&step["power"])).or_else(|| heart_rate(&step["hr"]))
}

fn zone((from, to): (f64, f64), highest: u8, of: Gauge) -> Target {
    Target::Zone { from: (from as u8).clamp(1, highest), to: (to as u8).clamp(1, highest), of: Some(of) }
}

fn power(power: &Value) -> Option<Target> {
    let (from, to) = range(power)?;
    match power["units"].as_str()? {
        "w" => Some(Target::Power { from, to, unit: PowerUnit::Watts }),
        "%ftp" => Some(Target::Power { from, to, unit: PowerUnit::OfFtp }),
        "power_zone" => Some(zone((from, to), 7, Gauge::Power)),
        _ => None,
    }
}

fn heart_rate(rate: &Value) -> Option<Target> {
    let (from, to) = range(rate)?;
    let unit = match rate["units"].as_str()? {
        "hr_zone" => return Some(zone((from, to), 5, Gauge::Hr)),
        "%hr" => HeartUnit::OfMaximum,
        "%lthr" => HeartUnit::OfThreshold,
        "bpm" => HeartUnit::Bpm,
        _ => return None,
    };
    Some(Target::Hr { from: Some(from).filter(|from| *from > 0.0), to, unit })
}

/// The site's pace zones are its own, so the speeds that it resolves a zone or a share to come first.
fn pace(step: &Value) -> Option<Target> {
    let (low, high) = range(&step["pace"])?;
    let between = |fastest: Pace, slowest: Option<Pace>| Target::Pace {
        fastest_s_per_km: fastest.rounded(1),
        slowest_s_per_km: slowest.map(|slowest| slowest.rounded(1)),
    };
    let at = |speed: f64| Some(Pace::of(Metres::measured(speed)?, Seconds(1.0)));
    let resolved =
        range(&step["_pace"]).and_then(|(slowest, fastest)| Some(between(at(fastest)?, at(slowest))));
    match step["pace"]["units"].as_str()? {
        "pace_zone" if high < 5.0 => resolved.or(Some(zone((low, high), 5, Gauge::Pace))),
        "pace_zone" => {
            let edge = |zone: f64| PACE_ZONE_EDGES[(zone as usize).min(PACE_ZONE_EDGES.len() - 1)];
            resolved.or(Some(share_of_threshold(edge(low - 1.0), edge(high))))
        }
        "%pace" => resolved.or(Some(share_of_threshold(low, high))),
        units => {
            let per = length_of(units.strip_prefix("secs/")?)?;
            Some(between(Pace::of(per, Seconds::measured(low)?), Some(Pace::of(per, Seconds(high)))))
        }
    }
}

fn share_of_threshold(low: f64, high: f64) -> Target {
    Target::Named(NamedPace {
        percent: Some(round((low + high) / 2.0, 2)),
        percent_leeway: (high > low).then(|| round((high - low) / 2.0, 2)),
        ..NamedPace::new(PaceName::Threshold)
    })
}

fn length_of(unit: &str) -> Option<Metres> {
    let counted = |suffix| Metres::measured(unit.strip_suffix(suffix)?.parse().ok()?);
    match unit {
        "km" => Some(KILOMETRE),
        "mi" | "mile" => Some(MILE),
        _ => counted('m').or(counted('y').map(|yards| YARD * yards.0)),
    }
}
