//! What a text says of a workout must be that workout's verdict.

use super::{About, Brief, Clause, clauses, is_negated, section};
use crate::brief::{Workout, YESTERDAY};
use crate::model::labels::{Execution, Verdict};
use crate::model::text::pattern;

pub fn fault(text: &str, brief: &Brief) -> Option<String> {
    let wrong = clauses(text)
        .into_iter()
        .find(|clause| claims_falsely(clause, brief) || passes_over_a_miss(clause, brief));
    wrong.map(|clause| format!("it misstates a verdict, in {:?}", clause.words.trim()))
}

/// The workouts that a clause can mean: its day's, narrowed to those whose own words it uses most.
fn meant<'a>(clause: &Clause, brief: &'a Brief) -> Vec<&'a Workout> {
    let of_day: Vec<&Workout> = match clause.about {
        Some(About::Yesterday) => brief.yesterday.iter().collect(),
        Some(About::Today) => brief.today.iter().collect(),
        _ => brief.yesterday.iter().chain(&brief.today).collect(),
    };
    let shared = |workout: &Workout| {
        let own = format!(
            "{} {}",
            workout.detail.prescribed,
            workout.detail.sport.map_or("", |sport| sport.noun())
        )
        .to_lowercase();
        own.split(|c: char| !c.is_alphabetic())
            .filter(|word| word.len() > 2 && clause.words.contains(word))
            .count()
    };
    let most = of_day.iter().map(|workout| shared(workout)).max();
    of_day.into_iter().filter(|workout| Some(shared(workout)) == most).collect()
}

fn claims_falsely(clause: &Clause, brief: &Brief) -> bool {
    let claim = pattern!(
        r"\b(?:(?<done>done|complet(?:e|ed|ing)|finished|nailed|crushed|smashed|logged|ticked off|in the bank|you ran|you did)|(?<missed>miss(?:ed)?|skip(?:ped)?))\b"
    );
    let is_advice = pattern!(
        r"(?:\bwell|to be|\bto|don't|get (?:it|this|that)|once|when|until|before)(?: you(?:'ve| have|'re| are)?| it(?:'s| is))? $|^\s*$"
    );
    let workouts = meant(clause, brief);
    claim
        .captures_iter(clause.words)
        .filter_map(|found| Some((found.get(0)?, found.name("done").is_some())))
        .any(|(word, is_done)| {
            let (before, after) = (&clause.words[..word.start()], &clause.words[word.end()..]);
            let is_order = matches!(word.as_str(), "complete" | "miss" | "skip") || !before.trim().is_empty();
            if (is_order && is_advice.is_match(before)) || pattern!(r"^(?:n't| not)\b").is_match(after) {
                return false;
            }
            let (said, denied) = (if is_done { Verdict::Done } else { Verdict::Missed }, is_negated(before));
            let of_all = pattern!(r"\b(?:all|both|every|everything)\b").is_match(clause.words);
            let has = |verdict| workouts.iter().any(|workout| workout.verdict == verdict);
            let is_older = |change: &crate::model::change::Change| {
                let names_day = clause.sentence.contains(&change.date.weekday().to_lowercase());
                names_day && [&change.new_label, &change.old_label].contains(&&said.to_string())
            };
            let holds = match (clause.about, &brief.week) {
                (Some(About::Week), Some(week)) if is_done => !of_all || week.missed == 0,
                (Some(About::Week), Some(week)) => {
                    (week.missed == 0) == (denied || before.trim_end().ends_with('0'))
                }
                (None, _) if brief.changes.iter().any(is_older) => true,
                _ if denied => workouts.iter().any(|workout| workout.verdict != said),
                _ if of_all && is_done => {
                    has(said) && !brief.yesterday.iter().any(|workout| workout.verdict == Verdict::Missed)
                }
                // With no plan, yesterday's training is still listed.
                _ => has(said) || (is_done && workouts.is_empty() && !section(brief, YESTERDAY).is_empty()),
            };
            let was_short = workouts.iter().all(|workout| workout.detail.execution == Some(Execution::Short));
            !holds
                || (is_done
                    && !denied
                    && was_short
                    && has(Verdict::Done)
                    && pattern!(r"\b(?:full|whole|entire)\b").is_match(after))
        })
}

/// There are endless ways to call a run done. So a sentence about a missed one must say that it was missed.
fn passes_over_a_miss(clause: &Clause, brief: &Brief) -> bool {
    let workouts = meant(clause, brief);
    let all_missed =
        !workouts.is_empty() && workouts.iter().all(|workout| workout.verdict == Verdict::Missed);
    let admits =
        pattern!(r"\b(?:miss\w*|skip\w*|no|not|nothing|never|without|undone|unfinished|slipped)\b|n't");
    let of_something_else = pattern!(r"\b(?:form|tsb|fitness|fatigue\w*|since|changed?)\b");
    clause.names == Some(About::Yesterday)
        && all_missed
        && !admits.is_match(clause.sentence)
        && !of_something_else.is_match(clause.sentence)
}
