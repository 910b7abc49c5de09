//! Readiness changes today only. `easy` turns hard into easy, and `rest` takes the day off. Neither touches a race.

use crate::judge::advice::agenda::{Agenda, Why};
use crate::judge::advice::situation::Situation;
use crate::model::advice::Topic;
use crate::model::day::Span;
use crate::model::labels::Readiness;
use crate::model::text::count;

/// From this many mornings of `rest` in a row, the athlete is told how to excuse the days.
const MORNINGS_TO_ASK: usize = 2;

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    let readiness = &situation.readiness.today;
    let why =
        |clause| Why { detail: Some(readiness.detail.reason.clone()), ..Why::new(Topic::Readiness, clause) };
    match readiness.label {
        Readiness::Rest => agenda.rest(Span::day(situation.today), &why("your readiness is very low")),
        Readiness::Easy => agenda.keep_easy(Span::day(situation.today), None, &why("your readiness is low")),
        Readiness::Go | Readiness::Unknown => {}
    }
}

pub fn note(situation: &Situation) -> Option<String> {
    let today = situation.today;
    let mornings =
        situation.readiness.labels.iter().rev().take_while(|label| **label == Readiness::Rest).count();
    if mornings < MORNINGS_TO_ASK || situation.excuses.contains_key(&today) {
        return None;
    }
    let what_to_do = if situation.is_in_a_plan(today) {
        format!("`formd plan excuse {} {today}` excuses the days", today - (mornings as i64 - 1))
    } else {
        "rest until you are well".to_owned()
    };
    Some(format!(
        "That is {} in a row with signals this low. A watch cannot tell why; if you are ill or injured, {what_to_do}.",
        count(mornings, "morning")
    ))
}
