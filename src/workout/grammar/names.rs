//! Paces by name: `marathon pace`, `allure semi`, `@ 5k`, `MP + 30`, `105% of HMP`, Daniels' letters.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, terminated};
use winnow::error::EmptyError;

use super::aims::percent;
use super::amounts::{any_unit, length_of, second};
use super::tokens::{Input, Parsed, any_word, clock, fillers, glued, mark, number, per, range, up_to, word};
use super::{Aim, phrases::Context};
use crate::model::target::{NamedPace, PaceName, Target};
use crate::model::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, Metres, Seconds};
use crate::workout::lexer::{LENGTH_UNITS, Word};
use crate::workout::words::{Term, Terms};

const RACES_IN_KM: [f64; 10] = [3.0, 5.0, 8.0, 10.0, 15.0, 21.0, 21.1, 30.0, 42.0, 42.2];
const RACES_IN_M: [f64; 5] = [800.0, 1500.0, 3000.0, 5000.0, 10_000.0];
const LARGEST_OFFSET: f64 = 120.0;

/// The pace that a word names even by itself.
pub fn pace_of_words(words: Terms) -> Option<NamedPace> {
    let names = [
        (Term::MarathonPace, NamedPace::new(PaceName::Marathon)),
        (Term::HalfPace, NamedPace::of_race(HALF_MARATHON)),
        (Term::TenKPace, NamedPace::of_race(KILOMETRE * 10.0)),
        (Term::FiveKPace, NamedPace::of_race(KILOMETRE * 5.0)),
        (Term::GoalPace, NamedPace::new(PaceName::Goal)),
        (Term::SweetSpot, NamedPace::new(PaceName::SweetSpot)),
        (Term::Threshold, NamedPace::new(PaceName::Threshold)),
        (Term::IntervalPace, NamedPace::new(PaceName::Interval)),
        (Term::RepetitionPace, NamedPace::new(PaceName::Repetition)),
        (Term::TempoPace, NamedPace::new(PaceName::Tempo)),
    ];
    names.into_iter().find(|(term, _)| words.contains(*term)).map(|(_, pace)| pace)
}

fn alone(input: &mut Input) -> Parsed<NamedPace> {
    any_word.verify_map(|word| pace_of_words(word.terms)).parse_next(input)
}

fn letter(input: &mut Input) -> Parsed<NamedPace> {
    let letters = [
        (Term::LetterEasy, PaceName::Easy),
        (Term::LetterMarathon, PaceName::Marathon),
        (Term::LetterThreshold, PaceName::Threshold),
        (Term::LetterInterval, PaceName::Interval),
        (Term::LetterRepetition, PaceName::Repetition),
    ];
    let name =
        |word: Word| letters.into_iter().find(|(term, _)| word.in_capitals && word.terms.contains(*term));
    any_word.verify_map(name).map(|(_, name)| NamedPace::new(name)).parse_next(input)
}

fn of_race(distance: Metres) -> NamedPace {
    match distance.0.round() {
        21_000.0 | 21_100.0 => NamedPace::of_race(HALF_MARATHON),
        _ if (distance / MARATHON - 1.0).abs() < 0.01 => NamedPace::new(PaceName::Marathon),
        _ => NamedPace::of_race(distance),
    }
}

/// `10k`, `5-K`, `5-10k`, `1500m`, `half marathon`
fn race(input: &mut Input) -> Parsed<NamedPace> {
    let in_km = terminated(range, (opt(mark('-')), word(Term::Kilometre)))
        .verify(|(low, _)| RACES_IN_KM.contains(low));
    let in_m =
        terminated(number, opt(word(Term::M | Term::Metre))).verify(|metres| RACES_IN_M.contains(metres));
    alt((
        in_km.map(|(low, _)| of_race(KILOMETRE * low)),
        in_m.map(|metres| of_race(Metres(metres))),
        word(Term::Half | Term::HalfName).value(NamedPace::of_race(HALF_MARATHON)),
        word(Term::Marathon).value(NamedPace::new(PaceName::Marathon)),
    ))
    .parse_next(input)
}

/// Any name that a word for pace may stand beside. Of a range, the first end is kept.
fn name(input: &mut Input) -> Parsed<NamedPace> {
    let one = |input: &mut Input| {
        alt((
            alone,
            race,
            letter,
            word(Term::Mile).value(NamedPace::of_race(MILE)),
            word(Term::IntervalName).value(NamedPace::new(PaceName::Interval)),
            word(Term::RepetitionName).value(NamedPace::new(PaceName::Repetition)),
            word(Term::Easy | Term::Endurance).value(NamedPace::new(PaceName::Easy)),
        ))
        .parse_next(input)
    };
    terminated(one, opt((alt((up_to, mark('/'))), one))).parse_next(input)
}

fn pace_word(input: &mut Input) -> Parsed<()> {
    (opt(mark('-')), opt(word(Term::Race | Term::Goal)), word(Term::Pace | Term::Effort))
        .void()
        .parse_next(input)
}

fn beside_a_word_for_pace(input: &mut Input, context: Context) -> Parsed<NamedPace> {
    // "10 km pace", with no other figure, is 10 km at the goal's pace. "10 km pace 5:30" is a run too.
    if !context.has_several_numbers {
        not(number).parse_next(input)?;
    }
    not((race, word(Term::Pace), opt(mark(':')), clock)).parse_next(input)?;
    // In "5 km allure marathon" and the German "5 km Tempo", the distance is the step's.
    if !context.follows_at {
        not((race, word(Term::PaceOf | Term::TempoPace))).parse_next(input)?;
    }
    let goal = NamedPace::new(PaceName::Goal);
    alt((
        preceded(opt(word(Term::Goal)), terminated(name, pace_word)),
        (opt(word(Term::Goal)), word(Term::Race), word(Term::Pace | Term::Effort)).value(goal),
        (word(Term::Goal), word(Term::Pace), not((opt(mark(':')), clock))).value(goal),
        preceded((word(Term::PaceOf), fillers, opt(word(Term::Goal)), fillers), name),
        preceded(word(Term::Goal), alone),
    ))
    .parse_next(input)
}

/// `107-110% MP`, `90% of 5k pace`
fn share(input: &mut Input) -> Parsed<NamedPace> {
    // intervals.icu's "95% Pace" is of the threshold's.
    let of_threshold = word(Term::Pace).value(NamedPace::new(PaceName::Threshold));
    let of = alt((terminated(name, opt(pace_word)), of_threshold));
    let ((low, high), pace) = (terminated(percent, fillers), of).parse_next(input)?;
    let is_a_pace = pace.name != PaceName::Easy;
    if is_a_pace { Ok(NamedPace { percent: Some(low.midpoint(high)), ..pace }) } else { Err(EmptyError) }
}

/// `+ 30`, `- 10s`, `+15-20 s/km`
fn offset(input: &mut Input) -> Parsed<(Seconds, Option<Metres>)> {
    let sign = alt((mark('+').value(1.0), mark('-').value(-1.0))).parse_next(input)?;
    let seconds = alt((clock, range.map(|(low, high)| low.midpoint(high))))
        .verify(|by| *by <= LARGEST_OFFSET)
        .parse_next(input)?;
    opt(second).parse_next(input)?;
    let per = opt(preceded(per, word(LENGTH_UNITS).verify_map(length_of))).parse_next(input)?;
    let a_step =
        word(Term::Times | Term::Sets | Term::Pause | Term::Jog | Term::Cooldown | Term::Easy | Term::Hard);
    not(alt((any_unit, a_step.void(), letter.void(), mark('%'), mark('*')))).parse_next(input)?;
    Ok((Seconds(sign * seconds), per))
}

pub fn named(input: &mut Input, context: Context) -> Parsed<Aim> {
    let by_place = |input: &mut Input| match context {
        Context { follows_at: true, has_amount: true, .. } => {
            alt((letter, terminated(race, not(any_unit)))).parse_next(input)
        }
        Context { follows_amount: true, .. } => terminated(letter, not((glued, number))).parse_next(input),
        _ => Err(EmptyError),
    };
    let beside_a_word = |input: &mut Input| beside_a_word_for_pace(input, context);
    let pace = alt((share, beside_a_word, by_place, terminated(alone, peek(offset)))).parse_next(input)?;
    let may_be_offset =
        matches!(pace.name, PaceName::Marathon | PaceName::Race | PaceName::Goal | PaceName::Threshold);
    Ok(match opt(offset.verify(|_| may_be_offset)).parse_next(input)? {
        Some((by, per)) => Aim::Offset { pace, by, per },
        None => Aim::Whole(Target::Named(pace)),
    })
}
