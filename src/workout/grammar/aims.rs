//! Targets in figures: paces, heart rates, power, zones and effort.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::any;

use super::amounts::{any_unit, length_of};
use super::phrases::Context;
use super::tokens::{
    Input, Parsed, clock, fillers, glued, mark, number, per, range, up_to, whole_number, word,
};
use super::{Aim, names};
use crate::model::target::{Feel, Gauge, HeartUnit, PowerUnit, Target};
use crate::model::units::{HOUR, KILOMETRE, MILE, Metres, Pace, Seconds};
use crate::model::workout::PaceTarget;
use crate::workout::lexer::{Kind, LENGTH_UNITS, Token};
use crate::workout::words::{Term, Terms};

const HEART: Terms = enumset::enum_set!(
    Term::HeartRate | Term::MaxHeartRate | Term::ThresholdHeartRate | Term::HeartRateReserve
);
/// Below this, `1 W` is a minute's walk, and `2 hr` two hours.
const LEAST_READING: f64 = 50.0;

/// `:`, `=`, `at`, `of`: what may stand between a name and its figure.
fn link(input: &mut Input) -> Parsed<()> {
    let linking = word(Term::At | Term::In | Term::About | Term::Filler | Term::Between | Term::Goal).void();
    repeat(0..=2, alt((mark(':'), mark('='), mark('~'), linking))).parse_next(input)
}

fn under(input: &mut Input) -> Parsed<()> {
    alt((terminated(mark('<'), opt(mark('='))), word(Term::Under).void())).parse_next(input)
}

/// `/km`, ` min/mile`, ` per 100 m`
fn pace_unit(input: &mut Input) -> Parsed<Metres> {
    let metres = word(Term::M).value(Metres(1.0));
    let unit = alt((word(LENGTH_UNITS).verify_map(length_of), metres));
    let hundred = preceded(number.verify(|length| *length == 100.0), opt(unit))
        .map(|unit| unit.unwrap_or(Metres(1.0)) * 100.0);
    let length = alt((word(Term::Kilometre | Term::Mile).verify_map(length_of), hundred));
    preceded((opt(word(Term::Minute | Term::M)), per), length).parse_next(input)
}

/// `4:30`, or `4'30"`
fn minutes_and_seconds(input: &mut Input) -> Parsed<Seconds> {
    let primed =
        (whole_number, mark('\''), glued, whole_number, opt(mark('"'))).map(|parts| parts.0 * 60.0 + parts.3);
    let whole = terminated(whole_number, peek((word(Term::Minute), per, word(LENGTH_UNITS))))
        .map(|minutes| minutes * 60.0);
    // A program's 0:07:48
    let with_hours = any.verify_map(|token: Token| match token.kind {
        Kind::FullClock(seconds) if seconds < 900.0 => Some(seconds),
        _ => None,
    });
    alt((clock, primed, whole, with_hours)).map(Seconds).parse_next(input)
}

fn pace(input: &mut Input, context: Context) -> Parsed<Aim> {
    let is_between = opt((word(Term::Between), link)).parse_next(input)?.is_some();
    let is_named =
        is_between || opt((opt(word(Term::Goal)), word(Term::Pace), link)).parse_next(input)?.is_some();
    opt(mark(':').verify(|()| context.follows_at)).parse_next(input)?;
    let is_limit = opt(word(Term::NoFaster)).parse_next(input)?.is_some();
    let (first, first_unit) = (minutes_and_seconds, opt(pace_unit)).parse_next(input)?;
    let other = opt(preceded(
        alt((up_to, word(Term::And).verify(|_| is_between).void())),
        (minutes_and_seconds, opt(pace_unit)),
    ))
    .parse_next(input)?;
    let (second, unit) = other.map_or((first, first_unit), |(second, unit)| (second, unit.or(first_unit)));
    let is_called_pace = opt(word(Term::Pace)).parse_next(input)?.is_some();
    let fastest = Seconds(first.0.min(second.0));
    let slowest = (!is_limit).then_some(Seconds(first.0.max(second.0)));
    match unit {
        _ if is_between && other.is_none() => Err(EmptyError),
        Some(per) => Ok(Aim::Whole(PaceTarget::over(per, fastest, slowest).into())),
        None if is_named || is_limit || is_called_pace || context.follows_at => {
            not(alt((any_unit, (word(Term::Pause | Term::Jog), not(alt((number, clock)))).void())))
                .parse_next(input)?;
            Ok(Aim::BareClock { fastest, slowest })
        }
        None => Err(EmptyError),
    }
}

fn decimal_pace(input: &mut Input, context: Context) -> Parsed<Aim> {
    let is_named = opt((word(Term::Pace), link)).parse_next(input)?.is_some();
    let figure =
        number.verify(|figure| figure.fract() != 0.0 && (2.0..30.0).contains(figure)).parse_next(input)?;
    let has_unit = opt(alt((pace_unit.void(), word(Term::Pace).void()))).parse_next(input)?.is_some();
    if !has_unit {
        let other_use = alt((
            any_unit,
            mark('%'),
            word(Term::Kph | Term::Mph | Term::OtherUnit | Term::Rpe).void(),
            per,
            up_to,
        ));
        not(other_use).verify(|()| is_named || context.follows_at).parse_next(input)?;
    }
    Ok(Aim::DecimalPace(figure))
}

fn speed(input: &mut Input) -> Parsed<Aim> {
    let ((low, high), unit) =
        (range.verify(|(low, _)| *low > 0.0), word(Term::Kph | Term::Mph)).parse_next(input)?;
    let length = if unit.contains(Term::Mph) { MILE } else { KILOMETRE };
    let pace = |speed: f64| Pace::of(length * speed, HOUR);
    Ok(Aim::Whole(PaceTarget::over(KILOMETRE, Seconds(pace(high).0), Some(Seconds(pace(low).0))).into()))
}

/// In "1000 à 95%", the two are no range.
fn is_a_band(first: f64, second: f64) -> bool {
    first.max(second) <= 3.0 * first.min(second)
}

/// `88-94%`, `88% - 94%`, `75-50%`
pub fn percent(input: &mut Input) -> Parsed<(f64, f64)> {
    let both = (terminated(number, opt(mark('%'))), preceded(up_to, number))
        .verify(|(first, second)| is_a_band(*first, *second) && *first < 300.0);
    let (first, second) =
        terminated(alt((terminated(both, peek(mark('%'))), number.map(|one| (one, one)))), mark('%'))
            .parse_next(input)?;
    Ok((first.min(second), first.max(second)))
}

fn heart_unit(gauge: Terms) -> HeartUnit {
    if gauge.contains(Term::ThresholdHeartRate) {
        HeartUnit::OfThreshold
    } else if gauge.contains(Term::HeartRateReserve) {
        HeartUnit::OfReserve
    } else {
        HeartUnit::OfMaximum
    }
}

fn heart_rate(input: &mut Input) -> Parsed<Target> {
    let name = opt(terminated(word(HEART), link)).parse_next(input)?;
    let is_cap = opt(terminated(under, link)).parse_next(input)?.is_some();
    if let Some((from, to)) = opt(percent).parse_next(input)? {
        let gauge = opt(preceded(fillers, word(HEART))).parse_next(input)?.or(name).ok_or(EmptyError)?;
        return Ok(Target::Hr { from: (!is_cap).then_some(from), to, unit: heart_unit(gauge) });
    }
    let (from, to) = range(input)?;
    let has_unit =
        opt(word(Term::Bpm | Term::HeartRate).verify(|_| from >= LEAST_READING)).parse_next(input)?.is_some();
    let is_maximum = name.is_some_and(|name| name.contains(Term::MaxHeartRate));
    if !has_unit {
        not(any_unit)
            .verify(|()| name.is_some() && (from >= LEAST_READING || is_cap || is_maximum))
            .parse_next(input)?;
    }
    Ok(Target::Hr { from: (!is_cap && !is_maximum).then_some(from), to, unit: HeartUnit::Bpm })
}

fn power(input: &mut Input) -> Parsed<Target> {
    // "400 w/ 90 s rest" has no watts.
    let watts = word(Term::Watt);
    let both = (number, opt(word(Term::Watt)), up_to, number)
        .verify(|parts| is_a_band(parts.0, parts.3))
        .map(|parts| (parts.0.min(parts.3), parts.0.max(parts.3)));
    let in_watts = terminated(alt((both, number.map(|one| (one, one)))), watts)
        .verify(|(from, _)| *from >= LEAST_READING);
    let of_ftp = alt((
        terminated(percent, (fillers, word(Term::Ftp | Term::Power))),
        preceded((word(Term::Ftp | Term::Power), link), percent),
    ));
    alt((
        in_watts.map(|(from, to)| Target::Power { from, to, unit: PowerUnit::Watts }),
        of_ftp.map(|(from, to)| Target::Power { from, to, unit: PowerUnit::OfFtp }),
    ))
    .parse_next(input)
}

fn zone_number(input: &mut Input) -> Parsed<u8> {
    let number = whole_number.verify(|number| (1.0..=7.0).contains(number));
    terminated(number, not(alt((any_unit, word(Term::Times).void()))))
        .map(|number| number as u8)
        .parse_next(input)
}

fn gauge(input: &mut Input) -> Parsed<Gauge> {
    alt((
        word(HEART).value(Gauge::Hr),
        word(Term::Pace).value(Gauge::Pace),
        word(Term::Power).value(Gauge::Power),
    ))
    .parse_next(input)
}

/// `Z2`, `zone 1-2`, `Z1 to Z2 HR`
fn zone(input: &mut Input) -> Parsed<Target> {
    let before = opt(terminated(gauge, link)).parse_next(input)?;
    let first = whole_number.verify(|number| (1.0..=7.0).contains(number)).map(|number| number as u8);
    let from =
        preceded((word(Term::Zone), opt((glued, mark('-')))), terminated(first, not((glued, any_unit))))
            .parse_next(input)?;
    let to = opt(preceded((alt((up_to, mark('/'))), opt(word(Term::Zone))), zone_number))
        .parse_next(input)?
        .unwrap_or(from);
    let of = opt(terminated(gauge, not((link, alt((clock.void(), number.void(), under))))))
        .parse_next(input)?
        .or(before);
    Ok(Target::Zone { from: from.min(to), to: from.max(to), of })
}

pub fn effort_of(rpe: f64) -> Target {
    let name = match rpe {
        ..4.5 => Feel::Easy,
        ..6.5 => Feel::Moderate,
        ..9.5 => Feel::Hard,
        _ => Feel::AllOut,
    };
    Target::Effort { name, rpe: Some(rpe) }
}

/// `RPE 7`, `effort 6-7/10`, `7/10 effort`, `80% effort`
fn effort(input: &mut Input) -> Parsed<Target> {
    let score = || range.verify(|(_, high)| *high <= 10.0).map(|(low, high)| low.midpoint(high));
    let of_ten = || (mark('/'), number.verify(|top| *top == 10.0));
    let name = || word(Term::Rpe | Term::Effort);
    alt((
        preceded(
            (name(), link),
            terminated(score(), (opt(of_ten()), not(alt((any_unit, word(Term::Times).void()))))),
        ),
        terminated(score(), (opt(of_ten()), name())),
        terminated(percent, (fillers, name())).map(|(from, to)| from.midpoint(to).min(100.0) / 10.0),
    ))
    .map(effort_of)
    .parse_next(input)
}

fn cadence(input: &mut Input) -> Parsed<Aim> {
    let unit_after = terminated(range, (opt(mark('+')), word(Term::Rpm)));
    let name_before = preceded(
        (word(Term::Rpm), link, opt(alt((under, mark('>'))))),
        terminated(range, (not(any_unit), opt(word(Term::Rpm)))),
    );
    alt((unit_after, name_before)).map(|(low, high)| Aim::Cadence(low.midpoint(high))).parse_next(input)
}

pub fn aim(input: &mut Input, context: Context) -> Parsed<Aim> {
    let send_off = preceded(word(Term::On), terminated(minutes_and_seconds, not(word(Term::Pause))));
    alt((
        alt((zone, heart_rate, power, effort)).map(Aim::Whole),
        |input: &mut Input| names::named(input, context),
        |input: &mut Input| pace(input, context),
        |input: &mut Input| decimal_pace(input, context),
        terminated(percent, not(word(Term::OtherUnit))).map(|(from, to)| Aim::Percent { from, to }),
        send_off.verify(|_| context.has_amount).map(Aim::SendOff),
        speed,
        cadence,
    ))
    .parse_next(input)
}
