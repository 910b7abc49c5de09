//! Tokens as phrases. Each parser looks a bounded way ahead, so the time is linear in the text.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, repeat};
use winnow::token::any;

use super::amounts::{self, Size, any_unit, length_of};
use super::counts::{self, Counted};
use super::tokens::{
    Input, Parsed, any_word, clock, fillers, glued, mark, number, per, range, whole_number, word,
};
use super::{Aim, Joint, Written, aims};
use crate::model::target::{NamedPace, Target};
use crate::workout::lexer::{Kind, Line, Token, Word};
use crate::workout::pieces::Extent;
use crate::workout::words::{Term, Terms};

#[derive(Debug, Clone)]
pub enum Phrase {
    Amount {
        low: f64,
        high: f64,
        unit: Written,
    },
    Ladder(Vec<Size>),
    Count(Counted),
    /// With the words in it that also tell the workout's type.
    Aim(Aim, Terms),
    Word(Word),
    Joint(Joint),
    Line(Line),
    Open,
    Close,
    /// A figure of no use here.
    Stray,
    /// A date, a week's number, or a mark that says nothing.
    Nothing,
}

/// What has come before, where that decides a phrase.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context {
    pub has_several_numbers: bool,
    /// Since the last joint that starts a step.
    pub has_amount: bool,
    pub follows_amount: bool,
    pub follows_at: bool,
    /// The text is in Daniels' letters, where `7M` is seven miles at marathon pace.
    has_letters: bool,
    follows_count: bool,
    follows_word: bool,
    follows_pause: bool,
    follows_mark: bool,
}

impl Context {
    fn after(self, phrase: &Phrase) -> Context {
        let is_amount = matches!(phrase, Phrase::Amount { .. } | Phrase::Ladder(_));
        let starts_step =
            matches!(phrase, Phrase::Line(_) | Phrase::Joint(Joint::Plus | Joint::Then | Joint::Stop));
        let says = |terms: Terms| matches!(phrase, Phrase::Word(word) if !word.terms.is_disjoint(terms));
        let keeps_at =
            self.follows_at && (says(Term::About | Term::Filler) || matches!(phrase, Phrase::Nothing));
        Context {
            has_amount: is_amount || matches!(phrase, Phrase::Close) || (self.has_amount && !starts_step),
            follows_amount: is_amount,
            follows_at: says(Term::At.into()) || keeps_at,
            follows_mark: matches!(phrase, Phrase::Open | Phrase::Joint(Joint::Bullet | Joint::Comma)),
            follows_pause: says(Term::Pause.into()),
            follows_count: matches!(phrase, Phrase::Count(_)),
            follows_word: matches!(
                phrase,
                Phrase::Word(_) | Phrase::Line(_) | Phrase::Open | Phrase::Joint(Joint::Colon)
            ),
            ..self
        }
    }
}

pub fn phrases(tokens: &[Token]) -> Vec<(Phrase, Extent)> {
    let numbers =
        tokens.iter().filter(|token| matches!(token.kind, Kind::Number(_) | Kind::Clock(_))).count();
    let has_letters = tokens.windows(2).any(|pair| match (pair[0].kind, pair[1].kind) {
        (Kind::Number(_), Kind::Word(word)) => word.in_capitals && word.terms.contains(Term::LetterEasy),
        _ => false,
    });
    let mut context = Context { has_several_numbers: numbers > 1, has_letters, ..Context::default() };
    let (mut input, mut all) = (tokens, Vec::new());
    while let Ok((found, taken @ ([first, .., last] | [first @ last]))) =
        (|input: &mut Input| phrase(input, context)).with_taken().parse_next(&mut input)
    {
        let found = match found {
            Phrase::Aim(aim, _) => Phrase::Aim(aim, type_words(aim, taken)),
            other => other,
        };
        context = context.after(&found);
        all.push((found, first.extent.to(last.extent)));
    }
    all
}

fn type_words(aim: Aim, tokens: &[Token]) -> Terms {
    let is_plain = matches!(aim, Aim::Whole(Target::Named(NamedPace { percent: None, race_m: None, .. })));
    let hints = Term::RunHint | Term::SwimHint;
    let terms = tokens
        .iter()
        .filter_map(|token| if let Kind::Word(word) = token.kind { Some(word.terms) } else { None });
    terms.fold(Terms::empty(), |all, terms| all | terms)
        & if is_plain { hints | Term::Easy | Term::Tempo } else { hints }
}

fn phrase(input: &mut Input, context: Context) -> Parsed<Phrase> {
    alt((
        alt((name_or_date, hyphen)).value(Phrase::Nothing),
        transition.value(Phrase::Joint(Joint::Then)),
        |input: &mut Input| aims::aim(input, context).map(|aim| Phrase::Aim(aim, Terms::empty())),
        of_something_else.value(Phrase::Stray),
        climb.verify(|()| context.follows_mark).value(Phrase::Stray),
        counts::count.map(Phrase::Count),
        amounts::ladder.map(Phrase::Ladder),
        |input: &mut Input| amount(input, context),
        any.map(|token| single(token, context)),
    ))
    .parse_next(input)
}

fn amount(input: &mut Input, context: Context) -> Parsed<Phrase> {
    // "3 x mile"
    let unit_alone =
        word(Term::Mile | Term::Kilometre).verify_map(length_of).verify(|_| context.follows_count);
    if let Some(length) = opt(unit_alone).parse_next(input)? {
        return Ok(Phrase::Amount { low: 1.0, high: 1.0, unit: Written::Length(length) });
    }
    let letter = any_word
        .verify(|word: &Word| context.has_letters && word.in_capitals && word.terms.contains(Term::M));
    if let Some((miles, _)) = opt((number.verify(|miles| *miles < 30.0), peek(letter))).parse_next(input)? {
        return Ok(Phrase::Amount { low: miles, high: miles, unit: Written::Bare });
    }
    let opens = !input.first().is_some_and(|token| token.is_glued) && context.follows_word;
    let minus = opt((mark('-'), glued).verify(|_| opens)).parse_next(input)?;
    let sign = if minus.is_some() { -1.0 } else { 1.0 };
    let (low, high) = amounts::amount(input)?;
    opt((glued, mark('+'), not(alt((number.void(), mark('(')))))).parse_next(input)?;
    Ok(Phrase::Amount { low: sign * low.value, high: sign * high.value, unit: high.unit })
}

/// `week 5`, `W1D3`, `#2`, `May 28`, `6:30 am`, `2nd`
fn name_or_date(input: &mut Input) -> Parsed<()> {
    let month = || any_word.verify(|word: &Word| word.is_month);
    let day = || (whole_number.verify(|day| *day <= 31.0), opt((glued, word(Term::Ordinal))), not(any_unit));
    let no_figure = || not(alt((any_unit, word(Term::Times).void())));
    let code =
        (word(Term::Watt), glued, whole_number, no_figure(), opt((glued, any_word, glued, whole_number)));
    let hour = alt((clock.void(), whole_number.verify(|hour| *hour <= 24.0).void()));
    let iso = (whole_number.verify(|year| *year > 1900.0), mark('-'), day(), mark('-'), day());
    alt((
        (
            word(Term::Numbered),
            opt(mark('#')),
            whole_number,
            no_figure(),
            opt((per, whole_number, no_figure())),
        )
            .void(),
        (word(Term::Numbered), whole_number, word(Term::Kilometre), not(glued), peek(word(Term::Run))).void(),
        (mark('#'), glued, whole_number).void(),
        code.void(),
        (range, word(Term::Times), alt((per, word(Term::Filler).void())), word(Term::Numbered)).void(),
        alt(((month(), day(), no_figure()).void(), (day(), opt(mark('.')), fillers, month()).void())),
        (hour, word(Term::OClock)).void(),
        (whole_number, glued, word(Term::Ordinal)).void(),
        iso.void(),
    ))
    .parse_next(input)
}

/// The `+650 m` of "1h45 · +650 m".
fn climb(input: &mut Input) -> Parsed<()> {
    (mark('+'), glued, number, word(Term::M)).void().parse_next(input)
}

/// That of "GA2-Ausfahrt", which joins no clauses.
fn hyphen(input: &mut Input) -> Parsed<()> {
    (glued, mark('-'), glued, peek(any_word)).void().parse_next(input)
}

/// A triathlete's `T1` and `T2`.
fn transition(input: &mut Input) -> Parsed<()> {
    let letter = any_word.verify(|word: &Word| word.in_capitals && word.terms == Term::LetterThreshold);
    let which = number.verify(|number| [1.0, 2.0].contains(number));
    (not(glued), letter, glued, which, not(any_unit)).void().parse_next(input)
}

/// `1000 m of climbing`, `60 g/h`, `5% incline`
fn of_something_else(input: &mut Input) -> Parsed<()> {
    let unit = opt(alt((word(Term::M | Term::Metre).void(), mark('%'))));
    let rate = repeat::<_, _, (), _, _>(0..=1, (opt(any_word), per, word(Term::Hour)));
    let lifted = preceded(
        range,
        (opt(mark('+')), unit, fillers, word(Term::OtherUnit), opt(word(Term::OtherUnit)), rate),
    );
    let gained = (word(Term::OtherUnit), mark(':'), range, opt(any_unit));
    let compared = (amounts::amount, opt((per, any_word)), word(Term::Than), not(clock));
    let per_minute = (range, word(Term::M | Term::Metre), per, word(Term::Minute));
    alt((lifted.void(), gained.void(), compared.void(), per_minute.void())).parse_next(input)
}

fn single(token: Token, context: Context) -> Phrase {
    let joint = match token.kind {
        Kind::Word(word) => return of_word(word, context),
        Kind::Line(line) => return Phrase::Line(line),
        Kind::Number(_) | Kind::Clock(_) | Kind::FullClock(_) | Kind::Odd => return Phrase::Stray,
        Kind::Mark('(') => return Phrase::Open,
        Kind::Mark(')') => return Phrase::Close,
        Kind::Mark('=') if context.follows_pause => return Phrase::Nothing,
        Kind::Mark('=') => return Phrase::Word(Word { terms: Term::Total | Term::About, ..Word::default() }),
        Kind::Mark('~') => return Phrase::Word(Word { terms: Term::About.into(), ..Word::default() }),
        Kind::Mark(',' | ';') => Joint::Comma,
        Kind::Mark('-') => Joint::Dash,
        Kind::Mark('/') => Joint::Slash,
        Kind::Mark(':') => Joint::Colon,
        Kind::Mark('•') => Joint::Bullet,
        Kind::Mark('.' | '!' | '?') => Joint::Stop,
        Kind::Mark('+') => Joint::Plus,
        Kind::Mark('→' | '>') => Joint::Then,
        Kind::Mark(_) => return Phrase::Nothing,
    };
    Phrase::Joint(joint)
}

fn of_word(word: Word, context: Context) -> Phrase {
    if word.terms.contains(Term::LetterWalk) && word.in_capitals && context.follows_amount {
        return Phrase::Word(Word { terms: Term::Walk | Term::Jog, ..word });
    }
    let joints = [
        (Term::With, Joint::With),
        (Term::Then, Joint::Then),
        (Term::And, Joint::And),
        (Term::Or, Joint::Or),
    ];
    match joints.into_iter().find(|(term, _)| word.terms.contains(*term)) {
        Some((_, joint)) => Phrase::Joint(joint),
        None => Phrase::Word(word),
    }
}
