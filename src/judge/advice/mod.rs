//! What to do next. It proposes; only the athlete applies it.
//!
//! `situation` gathers what is known, and `agenda` what is still to do. The `rules` change the agenda until none asks
//! for more, and `today` puts it into words. `review` reads the plan as a whole.

mod agenda;
mod allowance;
mod breaks;
mod coverage;
mod review;
mod rules;
mod scale;
mod situation;
mod today;

use super::race::Setback;
use crate::model::advice::{AdviceStatus, Finding, Guidance, Note, Proposal, Review, Soundness, Topic};
use crate::model::day::Span;
use crate::model::judgment::Row;
use crate::model::summary::RaceOutlook;
use agenda::Agenda;
pub use situation::Situation;
use today::Words;

/// A finding of the review that no rule speaks of is a note for this long before its day.
const FINDING_NOTICE_DAYS: i64 = 2;

pub struct Advice {
    pub changes: Vec<Row<Proposal>>,
    pub guidance: Row<Guidance>,
    pub review: Row<Review>,
    /// What today's readiness means, given the rest.
    pub for_readiness: Option<&'static str>,
    /// The next race is not to be run for a time.
    pub races_unready: bool,
}

/// The breaks that have begun, for the race outlook.
pub fn setbacks(situation: &Situation) -> Vec<Setback> {
    let breaks = breaks::all(situation, &Agenda::as_planned(situation).sessions());
    let begun = breaks.into_iter().filter(|found| found.off.from < situation.today);
    begun.map(|breaks::Break { sport, off, days_lost, .. }| Setback { sport, off, days_lost }).collect()
}

pub fn advise(situation: &Situation, outlook: &RaceOutlook) -> Advice {
    let today = situation.today;
    let agenda = rules::advised(situation);
    let (changes, findings) = (agenda.rows(), review::findings(situation));

    let mut notes = rules::notes(situation, &agenda);
    let doubt = outlook.goal.as_ref().and_then(|goal| goal.doubt.clone());
    if doubt.is_some() && situation.coming_race().is_some_and(|race| agenda.next_race() == Some(race.date)) {
        // The doubt says the same of that race.
        notes.retain(|note| note.topic != Topic::Race);
    }
    let is_too_soon = notes.iter().any(|note| note.topic == Topic::Race);
    notes.extend(doubt.map(|text| Note { topic: Topic::Goal, text }));
    if changes.is_empty() {
        let is_near = |finding: &&Finding| {
            is_a_note(finding, situation) && notes.iter().all(|note| note.topic != Topic::Break)
        };
        let near = findings.iter().find(is_near).map(|finding| finding.note.clone());
        notes.extend(near);
    }
    notes.sort_by_key(|note| note.topic);

    let has_plan = situation.graded.active().last().is_some_and(|last| last.row.date >= today);
    let status = match (has_plan, changes.is_empty()) {
        (false, _) => AdviceStatus::NoPlan,
        (true, true) => AdviceStatus::AsPlanned,
        (true, false) => AdviceStatus::Adjust,
    };
    let words = Words { situation, agenda: &agenda, pacing: outlook.pacing.as_ref() };
    let guidance = Guidance {
        today_text: words.today(),
        tomorrow_text: words.tomorrow(),
        next_key_text: words.next_key(),
        notes,
    };
    let soundness = if findings.is_empty() { Soundness::Sound } else { Soundness::Questioned };
    Advice {
        changes,
        guidance: Row::plain(today, status, guidance),
        review: Row::plain(today, soundness, Review { findings }),
        for_readiness: words.for_readiness(),
        races_unready: is_too_soon || agenda.races_unready(),
    }
}

/// A plan's own pair of hard days is no error, so only one that a move made is brought up again.
fn is_a_note(finding: &Finding, situation: &Situation) -> bool {
    let is_edited =
        || situation.graded.on(Span::ending(finding.date, 2)).iter().any(|day| day.prescription.was_moved());
    match finding.note.topic {
        Topic::Start => {
            finding.date == situation.graded.active().first().map_or(finding.date, |first| first.row.date)
        }
        Topic::HardDays => {
            (0..=FINDING_NOTICE_DAYS).contains(&(finding.date - situation.today)) && is_edited()
        }
        _ => false,
    }
}
