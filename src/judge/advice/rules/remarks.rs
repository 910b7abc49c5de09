//! What is worth a word, and changes nothing.

use crate::judge::advice::agenda::Agenda;
use crate::judge::advice::situation::Situation;
use crate::judge::{bands, easy_days};
use crate::model::day::{Day, Span};
use crate::model::labels::{EasyDays, Execution, Intensity, Verdict};
use crate::model::text::count;

/// A habit is told of for this long after the last time.
const SAID_FOR_DAYS: i64 = 3;
const ASSUMED_TO_TELL: usize = 3;
const TOLD_WITHIN_DAYS: i64 = 14;

pub fn easy_too_hard(situation: &Situation) -> Option<String> {
    let easy = easy_days::done_lately(situation.graded, situation.today);
    let too_hard: Vec<_> =
        easy.clone().filter(|row| row.detail.intensity == Some(Intensity::TooHard)).collect();
    let is_a_habit = bands::easy_days(too_hard.len(), easy.clone().count(), true) == EasyDays::TooHard;
    let is_current = is_a_habit && situation.today - too_hard.last()?.date <= SAID_FOR_DAYS;
    is_current.then(|| {
        format!(
            "{} of the last two weeks' {} were too hard. Slow them down, to be fresh for the hard days.",
            too_hard.len(),
            count(easy.count(), "easy session")
        )
    })
}

pub fn awaiting_sync(situation: &Situation) -> Option<String> {
    let past =
        situation.graded.on(Span { to: situation.today - 1, ..situation.window }).iter().map(|day| &day.row);
    let first = past.clone().find(|row| row.detail.execution == Some(Execution::AwaitingSync))?;
    let (first, state) =
        (first.date, if first.detail.withheld { "withheld by its source" } else { "not uploaded yet" });
    let which = if first == situation.today - 1 {
        format!("{}'s training", first.weekday())
    } else {
        format!("The training since {}", first.short())
    };
    Some(format!("{which} is {state}, so the advice takes it to have gone as planned."))
}

pub fn no_data(situation: &Situation) -> Option<String> {
    let recent = situation.graded.on(Span::ending(situation.today, TOLD_WITHIN_DAYS)).iter();
    let assumed: Vec<Day> = recent
        .filter(|day| situation.is_assumed(day) && day.row.label == Verdict::Missed)
        .map(|day| day.row.date)
        .collect();
    let (first, last) = assumed.first().zip(assumed.last())?;
    (assumed.len() >= ASSUMED_TO_TELL && situation.is_in_a_plan(situation.today)).then(|| {
        format!(
            "No source covers the workouts from {} to {}, so the advice does not take them for a break. Import or log them; if you did not train, `formd plan excuse` says so.",
            first.short(),
            last.short()
        )
    })
}

/// No rule changes a race, so the athlete must decide on one that falls on days which should be easy.
pub fn race_too_soon(situation: &Situation, agenda: &Agenda, easy_spans: &[Span]) -> Option<String> {
    let mut coming = agenda.on(Span { from: situation.today + 1, ..situation.window });
    let race = coming
        .find(|item| item.workout.is_race() && easy_spans.iter().any(|easy| easy.contains(item.date)))?;
    Some(format!(
        "The race of {} comes before you have built back: leave it out, or aim only to finish.",
        race.date.short()
    ))
}
