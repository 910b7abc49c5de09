//! Which logged changes a person would want to be told of. Readers ask for a window of their own.

use std::collections::HashSet;

use crate::model::change::Change;
use crate::model::day::Day;
use crate::model::judgment::Kind;
use crate::model::labels::Verdict;

/// The news among the changes since the day `from`. Both are newest first, and a row's latest change stands for it.
pub fn among(mut changes: Vec<Change>, from: Day, today: Day) -> Vec<Change> {
    keep_the_latest(&mut changes);
    changes.retain(|change| is_news(change, from, today));
    changes
}

/// The same, with the athlete's own edits of the plan, which are no news to them, and with only the newest day's form.
pub fn with_edits(mut changes: Vec<Change>, from: Day, today: Day) -> Vec<Change> {
    keep_the_latest(&mut changes);
    let of_form = changes.iter().filter(|change| change.kind == Kind::TrainingLoad);
    let newest_form = of_form.map(|change| change.date).max();
    changes.retain(|change| change.kind != Kind::TrainingLoad || Some(change.date) == newest_form);
    changes.retain(|change| change.kind == Kind::PlanEdit || is_news(change, from, today));
    changes
}

fn keep_the_latest(changes: &mut Vec<Change>) {
    let mut rows_seen = HashSet::new();
    changes.retain(|change| rows_seen.insert((change.kind, change.date, change.subject.clone())));
}

fn is_news(change: &Change, from: Day, today: Day) -> bool {
    match change.kind {
        // Every reader shows today and yesterday anyway, so only a second word on those days is news.
        Kind::PlanDay => {
            let is_first_word = match change.old_label.parse() {
                Ok(Verdict::Pending) => true,
                Ok(Verdict::Rest) => change.new_label == change.old_label,
                _ => false,
            };
            !is_first_word || change.date < today - 1
        }
        // An old day's zone shifts whenever an older activity does.
        Kind::TrainingLoad => change.date >= from,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_is_a_late_or_revised_verdict_or_a_new_zone() {
        let today = Day::literal(2026, 6, 17);
        let change = |kind, days_ago: i64, old: &str, new: &str| Change {
            at: today.midnight().and_utc(),
            kind,
            date: today - days_ago,
            subject: String::new(),
            old_label: old.to_owned(),
            new_label: new.to_owned(),
            old_qualifiers: None,
            new_qualifiers: None,
            cause: String::new(),
        };
        for (change, is_news) in [
            (change(Kind::PlanDay, 1, "pending", "done"), false),
            (change(Kind::PlanDay, 2, "pending", "done"), true),
            (change(Kind::PlanDay, 1, "missed", "done"), true),
            (change(Kind::PlanDay, 0, "done", "done"), true),
            (change(Kind::PlanDay, 0, "rest", "rest"), false),
            (change(Kind::TrainingLoad, 7, "neutral", "fresh"), true),
            (change(Kind::TrainingLoad, 8, "neutral", "fresh"), false),
            (change(Kind::Baseline, 0, "normal", "elevated"), false),
        ] {
            assert_eq!(
                among(vec![change.clone(); 2], today - 7, today).len(),
                usize::from(is_news),
                "{change:?}"
            );
        }
    }
}
