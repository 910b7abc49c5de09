//! The athlete's word outranks the watch. While ill: rest. After: easy for as many days as were lost, three at least.

use crate::judge::advice::agenda::{Agenda, Why};
use crate::judge::advice::scale::sizes;
use crate::judge::advice::situation::Situation;
use crate::model::advice::Topic;
use crate::model::day::{Day, Span};
use crate::model::text::count;

const EASY_DAYS: std::ops::RangeInclusive<i64> = 3..=28;
/// For this long, an easy session is kept short too.
const SHORT_DAYS: i64 = 7;
/// Excused days with no more than this between them are one illness.
const DAYS_BETWEEN: i64 = 2;

const WHILE_ILL: &str = "Do not train with a fever, aching muscles, vomiting or diarrhoea, and wait one clear day \
after a fever. See a doctor if a fever lasts three days, or at once for chest pain, palpitations, breathlessness or dizziness.";
const AFTERWARDS: &str = "Stop if the symptoms or the pain return, and see a doctor for chest pain, palpitations, \
breathlessness or dizziness.";

fn spells(situation: &Situation) -> Vec<Span> {
    let mut spells: Vec<Span> = Vec::new();
    let excused = situation.excuses.range(situation.window.from..);
    for (&day, _) in excused.filter(|(_, excuse)| !excuse.is_away) {
        match spells.last_mut().filter(|spell| day - spell.to <= DAYS_BETWEEN + 1) {
            Some(spell) => spell.to = day,
            None => spells.push(Span::day(day)),
        }
    }
    spells
}

/// From the spell's first day, for the sake of any days inside it that are not excused.
fn easy_days(spell: Span) -> Span {
    Span { to: spell.to + spell.days().clamp(*EASY_DAYS.start(), *EASY_DAYS.end()), ..spell }
}

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    if situation.is_ill_on(situation.today) {
        agenda
            .rest(Span::day(situation.today), &Why::new(Topic::Illness, "you are excused as ill or injured"));
    }
    for spell in spells(situation).into_iter().filter(|spell| easy_days(*spell).to >= situation.today) {
        let easy = easy_days(spell);
        let why = Why::new(
            Topic::Illness,
            format!("it is too soon after {} of illness or injury", count(spell.days(), "day")),
        );
        agenda.keep_easy(easy, None, &why);
        for place in agenda.open(Span { to: easy.to.min(spell.to + SHORT_DAYS), ..easy }, None) {
            agenda.cap(place, sizes(agenda.items()[place].workout.sport).gentle, &why);
        }
    }
}

/// The easy days of each illness that are not over.
pub fn easy_spans(situation: &Situation) -> impl Iterator<Item = Span> {
    spells(situation).into_iter().map(easy_days).filter(|easy| easy.to >= situation.today)
}

pub fn note(situation: &Situation, last_easy: Day, is_race_day: bool) -> Option<String> {
    easy_spans(situation).find(|easy| easy.contains(situation.today))?;
    let last_easy = last_easy.short();
    Some(if situation.is_ill_on(situation.today) {
        format!("Once you are well, keep it easy through {last_easy}, and make nothing up. {WHILE_ILL}")
    } else if is_race_day {
        format!("Do not race within a day of a fever. {AFTERWARDS}")
    } else {
        format!("Keep it easy through {last_easy}, and make nothing up. {AFTERWARDS}")
    })
}
