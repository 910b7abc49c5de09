//! An athlete who follows a published plan to the letter is left alone.

use super::advice;
use super::made_up::Athlete;
use crate::model::day::Day;
use crate::model::plan::span_of;
use crate::model::units::Unit;
use crate::sources::plans::{self, Anchor, Draft, Options};

const LEAST_QUIET_SHARE: f64 = 0.95;
/// With none, advice has only the plan to go by. With twenty, form counts towards readiness too.
const WEEKS_BEFORE: [i64; 2] = [0, 20];

/// With a start or a unit only where the file is refused without one.
fn read(bytes: &[u8]) -> Draft {
    let today = Day::literal(2026, 6, 1);
    let plain = Options { unit: None, anchor: None, timezone: chrono_tz::UTC, today };
    let anchored = Options { anchor: Some(Anchor::Start(today)), ..plain };
    let tries = [plain, anchored].map(|options| [options, Options { unit: Some(Unit::Mi), ..options }]);
    tries.concat().into_iter().find_map(|options| plans::read(bytes, options).ok()).unwrap()
}

/// How many of the plan's mornings advise a change, and how many it has.
fn mornings_with_a_change(draft: &Draft, weeks_before: i64) -> (usize, i64) {
    let mut athlete = Athlete::faithful(draft, weeks_before);
    let span = span_of(&athlete.planned()).unwrap();
    let advises_a_change = |day: &Day| {
        athlete.wake_on(*day);
        !advice(&athlete.judged()).is_empty()
    };
    (span.iter().filter(advises_a_change).count(), span.days())
}

#[test]
#[ignore = "reads ../shared"]
fn a_published_plan_that_is_followed_is_left_alone() {
    let folders = ["plans", "kept-plans"]
        .map(|folder| std::fs::read_dir(format!("../shared/samples/{folder}")).unwrap());
    let mut files: Vec<_> = folders.into_iter().flatten().map(|file| file.unwrap().path()).collect();
    files.retain(|file| !file.ends_with("SOURCES.md") && !file.ends_with("expected.json"));
    files.sort();
    assert_eq!(files.len(), 22);
    let mut too_loud = Vec::new();
    for file in &files {
        let draft = read(&std::fs::read(file).unwrap());
        for weeks_before in WEEKS_BEFORE {
            let (loud, days) = mornings_with_a_change(&draft, weeks_before);
            let quiet = 1.0 - loud as f64 / days as f64;
            println!("{}, after {weeks_before} weeks: {:.1}% of {days} days", file.display(), quiet * 100.0);
            too_loud.extend((quiet < LEAST_QUIET_SHARE).then_some(file));
        }
    }
    assert!(too_loud.is_empty(), "{too_loud:?}");
}
