//! The rules. Each may change the agenda, and may have a word to say.

pub mod comeback;
mod hard_day;
mod illness;
mod missed;
pub mod ramp;
mod readiness;
mod recovery;
mod remarks;
pub mod spike;
pub mod taper;

use std::collections::BTreeSet;

use super::agenda::Agenda;
use super::situation::Situation;
use crate::model::advice::{Note, Topic};
use crate::model::day::Span;

/// The gravest first: it gives a change its first reason.
const CHANGING: [fn(&Situation, &mut Agenda); 9] = [
    illness::apply,
    recovery::after_a_race,
    comeback::apply,
    readiness::apply,
    recovery::after_a_planned_race,
    missed::apply,
    taper::apply,
    spike::apply,
    hard_day::apply,
];
/// Workouts only shrink, so the rules settle within a few rounds. This is a backstop.
const MOST_ROUNDS: usize = 20;

/// The agenda with the changes that are worth raising. Once one is due, all of its topic are made, and those of any
/// topic that would be due tomorrow, so that the plan is put right in one go.
pub fn advised<'a>(situation: &'a Situation<'a>) -> Agenda<'a> {
    let (mut agenda, mut raised) = (Agenda::as_planned(situation), BTreeSet::new());
    loop {
        let with_every_change = settle(situation, agenda.clone().only_for(None));
        let mut due = with_every_change.due_on(situation.today + i64::from(!raised.is_empty()));
        // Time off makes jumps of the long sessions after it.
        if due.contains(&Topic::Illness) || due.contains(&Topic::Break) {
            due.insert(Topic::Spike);
        }
        if due.is_subset(&raised) {
            agenda.limit_today = with_every_change.limit_today;
            return agenda;
        }
        raised.extend(due);
        agenda = settle(situation, agenda.only_for(Some(raised.clone())));
    }
}

/// Applies the rules until none asks for more. That is why advice that was taken leaves nothing to propose.
fn settle<'a>(situation: &Situation, mut agenda: Agenda<'a>) -> Agenda<'a> {
    for _ in 0..MOST_ROUNDS {
        let before = agenda.revision;
        CHANGING.iter().for_each(|rule| rule(situation, &mut agenda));
        if agenda.revision == before {
            break;
        }
    }
    agenda
}

/// `agenda` has the changes that are proposed.
pub fn notes(situation: &Situation, agenda: &Agenda) -> Vec<Note> {
    let sessions = agenda.sessions();
    let (today, comebacks) = (situation.today, comeback::all(situation, &sessions));
    let building_back =
        comebacks.iter().filter(|comeback| comeback.builds_back()).map(|comeback| comeback.days);
    let easy_spans: Vec<Span> = illness::easy_spans(situation).chain(building_back).collect();
    let last_easy = easy_spans
        .iter()
        .filter(|easy| easy.from <= today + comeback::NOTE_AHEAD_DAYS)
        .map(|easy| easy.to)
        .max()
        .unwrap_or(today);
    // On a race's morning, today's own words say what illness or a break means for it.
    let is_race_day = agenda.race_today().is_some();
    let illness = illness::note(situation, last_easy, is_race_day);
    let comeback = comeback::note(situation, &comebacks, illness.is_none());
    let too_soon = remarks::race_too_soon(situation, agenda, &easy_spans)
        .filter(|_| illness.is_some() || comeback.is_some());
    let ramp = if comeback.is_some() { None } else { ramp::note(situation, &sessions) };
    let all = [
        (Topic::Illness, illness),
        (Topic::Readiness, readiness::note(situation)),
        (Topic::Recovery, recovery::note(situation).filter(|_| !is_race_day)),
        (Topic::Break, comeback.filter(|_| !is_race_day)),
        (Topic::Race, too_soon),
        (Topic::Missed, missed::note(situation, agenda)),
        (Topic::Spike, spike::note(situation, agenda, &sessions)),
        (Topic::Ramp, ramp),
        (Topic::Taper, taper::note(situation)),
        (Topic::EasyTooHard, remarks::easy_too_hard(situation)),
        (Topic::AwaitingSync, remarks::awaiting_sync(situation)),
        (Topic::NoData, remarks::no_data(situation)),
    ];
    all.into_iter().filter_map(|(topic, text)| Some(Note { topic, text: text? })).collect()
}
