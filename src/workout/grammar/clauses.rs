//! Phrases as clauses. Brackets either hold what a count repeats, or follow their clause as remarks.

use anyhow::{Result, ensure};

use super::counts::Counted;
use super::phrases::Phrase;
use super::{Amount, Clause, Count, Joint, Written};
use crate::model::activity::Sport;
use crate::workout::lexer::{Line, Word};
use crate::workout::limits::{DEEPEST_BRACKETS, MOST_REPEATS};
use crate::workout::pieces::Extent;
use crate::workout::words::{Term, Terms};

const SPORTS: [(Term, Sport); 6] = [
    (Term::Run, Sport::Run),
    (Term::Ride, Sport::Ride),
    (Term::Swim, Sport::Swim),
    (Term::Walk, Sport::Walk),
    (Term::Strength, Sport::Strength),
    (Term::OtherSport, Sport::Other),
];
const RACES: Terms =
    enumset::enum_set!(Term::Race | Term::Marathon | Term::Half | Term::Ultra | Term::Multisport);
/// The words that may lead an amount as well as follow one: "run 2 min walk 1 min".
const LEADING: Terms = enumset::enum_set!(
    Term::Run
        | Term::Ride
        | Term::Swim
        | Term::Walk
        | Term::Pause
        | Term::Warmup
        | Term::Cooldown
        | Term::Total
);
/// These always lead.
const OPENING: Terms =
    enumset::enum_set!(Term::Part | Term::Aside | Term::About | Term::Away | Term::In | Term::At);
/// How many words a word such as "after" reaches over.
const REACH_OF_AWAY: usize = 3;

type Phrases<'p> = &'p [(Phrase, Extent)];

pub fn clauses(phrases: Phrases) -> Result<Vec<Clause>> {
    Builder { rest: phrases, place: Place::default() }.sequence(0)
}

/// Where in the text the next clause is.
#[derive(Default, Clone, Copy)]
struct Place {
    line: Line,
    lines: usize,
    sentence: usize,
}

struct Builder<'p> {
    rest: Phrases<'p>,
    place: Place,
}

/// The clause being built, and the ones before it.
#[derive(Default)]
struct Sequence {
    done: Vec<Clause>,
    open: Clause,
    is_begun: bool,
    /// The open clause's brackets, which come after it.
    remarks: Vec<Clause>,
    /// The words since the open clause's last figure, held back since they may lead the next amount.
    pending: Vec<(Word, Extent)>,
    has_leading_word: bool,
}

impl Builder<'_> {
    fn sequence(&mut self, depth: usize) -> Result<Vec<Clause>> {
        ensure!(
            depth <= DEEPEST_BRACKETS,
            "the brackets are nested deeper than the limit of {DEEPEST_BRACKETS}"
        );
        let mut sequence = Sequence::default();
        while let [(phrase, extent), rest @ ..] = self.rest {
            // A bracket that is never closed ends with its line.
            if depth > 0
                && matches!(phrase, Phrase::Line(_))
                && !rest.iter().take(60).any(|(next, _)| matches!(next, Phrase::Close))
            {
                break;
            }
            self.rest = rest;
            match phrase {
                Phrase::Close if depth > 0 => break,
                Phrase::Close | Phrase::Nothing => {}
                Phrase::Open => {
                    let place = self.place;
                    let inside = self.sequence(depth + 1)?;
                    self.place.sentence = place.sentence;
                    sequence.bracket(inside, place, *extent);
                }
                Phrase::Line(line) => {
                    let Place { lines, sentence, .. } = self.place;
                    sequence.join(if lines > 0 { Joint::Line } else { Joint::Space });
                    let is_new = lines > 0 && (depth > 0 || sequence.has_told());
                    self.place =
                        Place { line: *line, lines: lines + 1, sentence: sentence + usize::from(is_new) };
                }
                Phrase::Joint(joint) => {
                    sequence.join(*joint);
                    let has_told = depth > 0 || sequence.has_told();
                    self.place.sentence += usize::from(*joint == Joint::Stop && has_told);
                }
                _ => self.add(&mut sequence, phrase, *extent)?,
            }
        }
        sequence.join(Joint::Space);
        Ok(sequence.done)
    }

    fn add(&self, sequence: &mut Sequence, phrase: &Phrase, extent: Extent) -> Result<()> {
        let amount = |low, high, unit| Amount { low, high, unit, extent };
        let word_follows =
            matches!(self.rest.first(), Some((Phrase::Word(word), _)) if !word.terms.is_disjoint(LEADING));
        match phrase {
            Phrase::Word(word) => sequence.word(*word, extent, self.place),
            Phrase::Amount { low, high, unit } => {
                sequence.amount(amount(*low, *high, *unit), word_follows, self.place)
            }
            Phrase::Ladder(sizes) => {
                for (index, size) in sizes.iter().enumerate() {
                    if index > 0 {
                        sequence.join(Joint::Slash);
                    }
                    sequence.amount(amount(size.value, size.value, size.unit), word_follows, self.place);
                }
            }
            Phrase::Count(count) => {
                ensure!(
                    count.high <= MOST_REPEATS as f64,
                    "{} repeats are over the limit of {MOST_REPEATS}",
                    count.high
                );
                sequence.count(*count, extent, self.leads_an_amount(), self.place);
            }
            Phrase::Aim(aim, words) => {
                sequence.take(extent, self.place);
                sequence.open.aims.push((*aim, extent));
                sequence.open.words |= *words;
            }
            _ => {
                sequence.take(extent, self.place);
                sequence.open.strays.push(extent);
            }
        }
        Ok(())
    }

    fn leads_an_amount(&self) -> bool {
        let next = self.rest.iter().take(4).find(|(phrase, _)| !matches!(phrase, Phrase::Word(_)));
        matches!(next, Some((Phrase::Amount { .. } | Phrase::Ladder(_) | Phrase::Count(_), _)))
    }
}

impl Sequence {
    /// "The big day! Half marathon" is named by its second sentence.
    fn has_told(&self) -> bool {
        let tells = |clause: &Clause| {
            clause.has_figure()
                || !clause.aims.is_empty()
                || !(clause.words - Term::Filler - Term::Numbered - Term::HalfName).is_empty()
        };
        self.done.len() > 1 || self.done.iter().any(tells)
    }

    /// Makes the open clause reach over `extent`, with the words before it.
    fn take(&mut self, extent: Extent, place: Place) {
        self.begin(extent, place);
        self.settle();
    }

    fn note_opening(&mut self) {
        if !self.open.has_figure() {
            let is_idle = |(word, _): &(Word, Extent)| !word.terms.is_disjoint(Term::Filler | Term::About);
            self.open.opens_with_figure =
                self.pending.iter().all(is_idle) && self.open.words.is_empty() && self.open.unknown == 0;
        }
    }

    fn begin(&mut self, extent: Extent, place: Place) {
        if !self.is_begun {
            let Place { line, lines, sentence } = place;
            let line_number = lines.saturating_sub(1);
            self.open = Clause { line, line_number, sentence, extent, ..std::mem::take(&mut self.open) };
            self.is_begun = true;
        }
        self.open.extent = self.open.extent.to(extent);
    }

    /// Gives the open clause the words that were held back.
    fn settle(&mut self) {
        let words: Vec<Word> = self.pending.drain(..).map(|(word, _)| word).collect();
        for (index, word) in words.iter().enumerate() {
            let terms = meant(&words, index);
            let clause = &mut self.open;
            clause.words |= terms;
            clause.sport = clause
                .sport
                .or(SPORTS.iter().find(|(term, _)| terms.contains(*term)).map(|(_, sport)| *sport));
            let is_unknown = usize::from(word.terms.is_empty() && !word.is_weekday);
            clause.unknown += is_unknown;
            if !clause.has_figure() {
                clause.unknown_before += is_unknown;
                self.has_leading_word |= !terms.is_disjoint(LEADING);
            }
        }
    }

    fn join(&mut self, joint: Joint) {
        self.settle();
        if self.is_begun {
            let goes_on =
                self.open.joint <= Joint::At || matches!(self.open.joint, Joint::And | Joint::Slash);
            if goes_on && self.done.last().is_some_and(|last| last.says(Term::Aside)) {
                self.open.words |= Term::Aside;
            }
            let end = self.remarks.iter().fold(self.open.extent, |all, remark| all.to(remark.extent));
            self.done.push(Clause { extent: end, ..std::mem::take(&mut self.open) });
            self.done.append(&mut self.remarks);
            (self.is_begun, self.has_leading_word) = (false, false);
        }
        self.open.joint = self.open.joint.max(joint);
        self.open.is_introduced |= matches!(joint, Joint::Colon | Joint::With);
    }

    fn word(&mut self, word: Word, extent: Extent, place: Place) {
        // "14 mi a.m. Recovery 4 mi p.m."
        if self.open.has_figure()
            && self.pending.last().is_some_and(|(last, _)| last.terms.contains(Term::Morning))
        {
            self.join(Joint::Space);
        }
        self.begin(extent, place);
        self.pending.push((word, extent));
    }

    /// Ends the open clause before a further figure. The words that lead that figure go with it.
    fn part(&mut self, word_follows: bool, place: Place) {
        let says = |terms: Terms| move |(word, _): &(Word, Extent)| !word.terms.is_disjoint(terms);
        let opening = self.pending.iter().position(says(OPENING));
        let leading = self.pending.iter().rposition(says(LEADING));
        let ends_with_pause =
            self.pending.last().is_some_and(says(Term::Pause.into())) && !self.open.counts.is_empty();
        let has_its_own = self.has_leading_word || ends_with_pause;
        let from = opening.or(leading.filter(|_| has_its_own && !word_follows)).unwrap_or(self.pending.len());
        let moved = self.pending.split_off(from);
        if let Some((_, first)) = moved.first() {
            self.open.extent.end = self.open.extent.end.min(first.start);
        }
        let last = moved.last().map(|(word, _)| word.terms).unwrap_or_default();
        self.join(match last {
            _ if last.contains(Term::At) => Joint::At,
            _ if last.contains(Term::In) => Joint::In,
            _ => Joint::Space,
        });
        for (word, extent) in moved {
            self.word(word, extent, place);
        }
    }

    fn amount(&mut self, amount: Amount, word_follows: bool, place: Place) {
        if self.open.amount.is_some() || !self.open.body.is_empty() {
            self.part(word_follows, place);
        }
        let is_a_place = amount.unit != Written::Bare
            && self.pending.last().is_some_and(|(word, _)| word.terms.contains(Term::At));
        let mut lately = self.pending.iter().rev().take(REACH_OF_AWAY).map(|(word, _)| word.terms);
        self.open.is_after_away =
            lately.any(|terms| terms.contains(Term::Away) && !terms.contains(Term::For));
        self.note_opening();
        self.take(amount.extent, place);
        if is_a_place && self.open.joint != Joint::At && self.open.unknown > 0 {
            self.open.words |= Term::Aside;
        }
        self.open.amount = Some(amount);
    }

    fn count(&mut self, count: Counted, extent: Extent, leads: bool, place: Place) {
        let is_full = self.open.amount.is_some()
            || !self.open.body.is_empty()
            || (self.open.says(Term::Strides) && !self.open.counts.is_empty());
        if is_full && (leads || !self.open.counts.is_empty() || count.words.contains(Term::Strides)) {
            self.part(false, place);
        } else if is_full {
            // "400 m x 6", where the count may be for the clause before as well.
            self.join(Joint::Space);
        } else if !leads && !self.open.has_figure() && self.remarks.iter().any(Clause::has_figure) {
            // "(3 min hard, 2 min easy) x 5"
            self.open.body = as_body(std::mem::take(&mut self.remarks));
        }
        self.note_opening();
        self.take(extent, place);
        // "First 13x" names a set.
        self.open.words -= Term::Part;
        self.open.counts.push(Count { low: count.low, high: count.high, extent });
        self.open.words |= count.words;
    }

    fn bracket(&mut self, mut inside: Vec<Clause>, place: Place, opening: Extent) {
        // A tag such as "[tempo]" names what follows.
        if !self.is_begun && self.done.is_empty() && !inside.iter().any(Clause::has_figure) {
            self.done = inside;
            return;
        }
        let end = inside.last().map_or(opening, |last| Extent { end: last.extent.end + 1, ..last.extent });
        self.take(opening.to(end), place);
        let is_awaited =
            !self.open.counts.is_empty() && self.open.amount.is_none() && self.open.body.is_empty();
        if is_awaited && inside.iter().any(Clause::has_figure) {
            self.open.body = inside;
            return;
        }
        if let Some(first) = inside.first_mut() {
            first.joint = first.joint.max(Joint::Bracket);
        }
        self.remarks.extend(inside.into_iter().map(|clause| Clause { is_bracketed: true, ..clause }));
    }
}

fn as_body(remarks: Vec<Clause>) -> Vec<Clause> {
    remarks.into_iter().map(|clause| Clause { is_bracketed: false, ..clause }).collect()
}

/// A word's meanings, less those that its neighbours take away: "after the race", "race practice".
fn meant(words: &[Word], index: usize) -> Terms {
    let terms = words[index].terms;
    let mut before = words[index.saturating_sub(REACH_OF_AWAY)..index].iter();
    if before.any(|word| word.terms.contains(Term::Away)) {
        return terms
            & (Term::Pause | Term::Between | Term::Warmup | Term::Cooldown | Term::Total | Term::Aside);
    }
    // The Dutch "stevig tempo" is a brisk pace, and no tempo run.
    let follows_a_feel = words[..index]
        .last()
        .is_some_and(|word| !word.terms.is_disjoint(Term::Hard | Term::Moderate | Term::Easy));
    if terms.contains(Term::Pace) && follows_a_feel {
        return terms - Term::Tempo - Term::TempoPace;
    }
    let is_only_mentioned =
        words.get(index + 1).is_some_and(|next| !next.terms.is_disjoint(Term::Mention | Term::Errand));
    // "at race watts", "Ironman effort"
    let follows_at = words[..index].last().is_some_and(|word| word.terms == Term::At);
    let is_a_pace =
        words.get(index + 1).is_some_and(|next| !next.terms.is_disjoint(Term::Pace | Term::Effort));
    if follows_at {
        terms - Term::Race
    } else if is_a_pace {
        terms - Term::Multisport
    } else if is_only_mentioned {
        terms - RACES
    } else {
        terms
    }
}
