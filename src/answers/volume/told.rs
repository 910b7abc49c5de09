//! Sums of training, laid out in the athlete's units.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::judge::volume::{self, Sum};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::{Direction, Effort};
use crate::model::text::{count, listing};
use crate::model::units::{Load, Measure, Metres, Seconds, Units};
use crate::model::volume::{By, Peak, Size, Tally};

const TOO_FAR_FOR_POOL_UNITS: Metres = Metres(50_000.0);

#[derive(Clone, Serialize, JsonSchema)]
pub struct Amount {
    pub count: usize,
    pub distance_m: Metres,
    pub duration_s: Seconds,
    pub distance_text: String,
    pub duration_text: String,
}

impl Amount {
    /// `sport` is the one that was asked for, whose unit holds even where there was none of it.
    fn of(sum: Sum, sport: Option<Sport>, units: Units) -> Amount {
        let sum = sum.rounded();
        Amount {
            count: sum.count,
            distance_m: sum.distance,
            duration_s: sum.duration,
            distance_text: distance_text(sum.distance, sport.or(sum.only_sport), units),
            duration_text: sum.duration.spoken(),
        }
    }
}

/// `4 runs (42.0 km, 3 h 50 min)`
pub fn sessions_text(sport: Sport, sum: Sum, units: Units) -> String {
    let distance = (sum.distance.0 > 0.0).then(|| distance_text(sum.distance, Some(sport), units));
    let sizes: Vec<String> =
        distance.into_iter().chain((sum.duration.0 > 0.0).then(|| sum.duration.spoken())).collect();
    let sessions = count(sum.count, sport.noun());
    if sizes.is_empty() { sessions } else { format!("{sessions} ({})", sizes.join(", ")) }
}

fn distance_text(distance: Metres, sport: Option<Sport>, units: Units) -> String {
    let sport = sport.filter(|_| distance < TOO_FAR_FOR_POOL_UNITS);
    units.sport_distance(sport.unwrap_or(Sport::Other), distance)
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Volume {
    #[serde(flatten)]
    pub amount: Amount,
    ascent_m: Metres,
    /// Absent where nothing measured any.
    pub ascent_text: Option<String>,
    load: Load,
    longest_m: Metres,
    longest_text: Option<String>,
    pub by_sport: BTreeMap<Sport, Amount>,
    /// Of the time whose effort is known, from 0 to 1.
    #[serialize_always]
    easy_share: Option<f64>,
    #[serde(skip)]
    pub by_effort: BTreeMap<Effort, (Metres, Seconds)>,
    #[serde(skip)]
    sums: BTreeMap<Sport, Sum>,
}

impl Volume {
    pub fn of(tallies: &[Tally], sport: Option<Sport>, units: Units) -> Volume {
        let sum = Sum::of(tallies);
        let by_sport = volume::grouped(tallies, |tally| tally.sport);
        let by_effort = volume::grouped(tallies, |tally| tally.effort);
        let longest = tallies.iter().find(|tally| tally.distance == sum.longest && sum.longest.0 > 0.0);
        let longest_text = |tally: &Tally| {
            let distance = units.sport_distance(tally.sport, tally.distance);
            format!("{distance} {} on {}", tally.sport.noun(), tally.day)
        };
        Volume {
            amount: Amount::of(sum, sport, units),
            ascent_m: sum.ascent.unwrap_or_default().rounded(0),
            ascent_text: sum.ascent.map(|ascent| units.height(ascent)),
            load: sum.rounded().load,
            longest_m: sum.longest.rounded(1),
            longest_text: longest.map(longest_text),
            by_sport: by_sport.iter().map(|(sport, sum)| (*sport, Amount::of(*sum, None, units))).collect(),
            sums: by_sport,
            easy_share: volume::easy_share(tallies),
            by_effort: by_effort
                .into_iter()
                .map(|(effort, sum)| (effort, (sum.distance, sum.duration)))
                .collect(),
        }
    }

    /// `4 runs (42.0 km, 3 h 50 min) and 1 ride (20.1 km, 47 min)`
    pub fn text(&self, sport: Option<Sport>, units: Units) -> String {
        if self.sums.is_empty() {
            return format!("no {}", sport.map_or("training", Sport::noun));
        }
        listing(&self.sums.iter().map(|(sport, sum)| sessions_text(*sport, *sum, units)).collect::<Vec<_>>())
    }
}

/// An earlier period, and how this one stands against it.
#[derive(Serialize, JsonSchema)]
pub struct Against {
    #[serde(flatten)]
    pub span: Span,
    distance_m: Metres,
    duration_s: Seconds,
    delta_pct: Option<f64>,
    delta_of: Size,
    direction: Direction,
    /// The history begins well inside it, so the change says little.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    pub text: String,
}

impl Against {
    /// The history `begins` on that day.
    pub fn of(now: Sum, then: Sum, span: Span, begins: Day, units: Units) -> Against {
        let size = volume::size_for(&[now, then]);
        let (delta_pct, direction) = volume::change(now, then, size);
        let was = size_text(size, then.distance, then.duration, then.only_sport, units);
        let partial = volume::is_partly_known(span, begins);
        let text = match (direction, delta_pct) {
            _ if partial => format!("against {was}, where the history only begins on {}", begins.with_year()),
            (Direction::Rising, Some(percent)) => format!("up {percent:.0}% from {was}"),
            (Direction::Falling, Some(percent)) => format!("down {:.0}% from {was}", -percent),
            (Direction::Flat, _) => format!("level with {was}"),
            _ => "against none".to_owned(),
        };
        Against {
            span,
            distance_m: then.distance.rounded(1),
            duration_s: then.duration.rounded(1),
            delta_pct,
            delta_of: size,
            direction,
            partial,
            text,
        }
    }
}

fn size_text(size: Size, distance: Metres, duration: Seconds, sport: Option<Sport>, units: Units) -> String {
    match size {
        Size::Distance => distance_text(distance, sport, units),
        Size::Duration => duration.spoken(),
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Biggest {
    #[serde(flatten)]
    span: Span,
    /// By distance for one sport, and by time for several.
    of: Size,
    distance_m: Metres,
    duration_s: Seconds,
    text: String,
}

impl Biggest {
    pub fn of(peak: Peak, units: Units) -> Biggest {
        let Peak { by, span, of, distance, duration, only_sport, .. } = peak;
        let text = format!("{} in {}", size_text(of, distance, duration, only_sport, units), name(by, span));
        Biggest { span, of, distance_m: distance.rounded(1), duration_s: duration.rounded(1), text }
    }
}

/// `the week of 15 Jun 2026`, `June 2026`
pub fn name(by: By, period: Span) -> String {
    let format = match by {
        By::Week => "the week of %-d %b %Y",
        By::Month => "%B %Y",
        By::Year => "%Y",
        By::Block => "the block from %-d %b %Y",
    };
    period.from.date().format(format).to_string()
}
