//! The zone, readiness, and other labels must be the brief's own.

use super::{Brief, is_negated};
use crate::model::labels::{Readiness, Verdict};
use crate::model::text::pattern;

pub fn fault(text: &str, facts: &str, brief: &Brief) -> Option<String> {
    wrong_zone(text, brief).or_else(|| wrong_readiness(text, brief)).or_else(|| added_label(text, facts))
}

fn wrong_zone(text: &str, brief: &Brief) -> Option<String> {
    let zone = brief.tsb_zone.to_string();
    pattern!(r"\b(?:very fatigued|fatigued|neutral|fresh)\b").find_iter(text).find_map(|found| {
        let before = &text[..found.start()];
        let was_so = before.ends_with("from ")
            && brief.changes.iter().any(|change| change.old_label == found.as_str());
        let is_idiom = pattern!(r"^ (?:air|start|week|day|pair|for (?:the|race|your))")
            .is_match(&text[found.end()..])
            && !pattern!(r"(?:are|'re|is|feel\w*) $").is_match(before);
        let is_true = (found.as_str() == zone) != is_negated(before);
        (!is_true && !was_so && !is_idiom).then(|| format!("it misstates the zone, which is {zone}"))
    })
}

fn wrong_readiness(text: &str, brief: &Brief) -> Option<String> {
    let label = brief.readiness.label;
    let stated = pattern!(
        r"\breadiness(?:[ :='—-]|\b(?:is|says|today|label|level|score|signal|a|at|reads|status|for|s)\b)+(go|green|easy|rest|unknown)\b"
    );
    let says_go =
        pattern!(r"\b(?:good to go|green light|ready to go|it's a go|go hard|(?:train|go ahead) as planned)");
    let says_rest =
        pattern!(r"\b(?:take (?:the day|today) off|take a rest day|rest today|today is a rest day)");
    let rests_anyway = brief.today.iter().any(|workout| workout.verdict == Verdict::Rest)
        || brief.advice.guidance.today_text.starts_with("Rest");
    let affirms =
        |pattern: &regex::Regex| pattern.find_iter(text).any(|found| !is_negated(&text[..found.start()]));
    let wrong = stated.captures_iter(text).any(|found| found[1].replace("green", "go").parse() != Ok(label))
        || ((label != Readiness::Go || brief.readiness.is_overruled()) && affirms(says_go))
        || (label != Readiness::Rest && !rests_anyway && affirms(says_rest));
    wrong.then(|| format!("it misstates readiness, which is {label}"))
}

fn added_label(text: &str, facts: &str) -> Option<String> {
    let labels = pattern!(
        r"\b(?:on target|too hard|too easy|excused|ambitious|conservative|in range|on track|unlikely|about even|in doubt|elevated|suppressed|(?:low|medium|high) confidence|overtrain\w*|injur\w+|https?://\S*)"
    );
    let added = labels.find_iter(text).map(|found| found.as_str()).find(|label| !facts.contains(label));
    added.map(|label| format!("it adds {label:?}"))
}
