//! Holds a model's text against the brief's facts. Pure: the same text always gets the same verdict.

mod figures;
mod labels;
mod verdicts;

use super::{Brief, Format};
use crate::model::text::{one_line, pattern};

const LONGEST: usize = 3000;

/// Why a text may not go out, if it may not.
pub fn fault(text: &str, brief: &Brief) -> Option<String> {
    if text.trim().is_empty() || text.len() > LONGEST {
        return Some(format!("the text is empty, or longer than {LONGEST} characters"));
    }
    let facts = simplified(&brief.render(Format::Text));
    // What is repeated word for word, a whole line at a time, needs no further reading.
    let quoted = brief.sections.iter().flat_map(|section| &section.lines).map(|line| simplified(line));
    let own = quoted.fold(simplified(text), |text, line| text.replace(line.trim_end_matches('.'), "\n"));
    let own = pattern!(r"(?m)^[0-9]{1,2}[.)] |\b(?:today|readiness|yesterday|form|race):? *$")
        .replace_all(&own, "");
    figures::fault(&own, &facts, brief)
        .or_else(|| labels::fault(&own, &facts, brief))
        .or_else(|| verdicts::fault(&own, brief))
}

/// Lower case, with no emphasis marks, and with signs written as signs.
fn simplified(text: &str) -> String {
    let text = text
        .to_lowercase()
        .replace(['*', '`', '"', '“', '”'], "")
        .replace('_', " ")
        .replace('’', "'")
        .replace(['−', '‑'], "-");
    let text = pattern!(r"(?:\b(?:minus|negative) |(^|[\s(])–)([0-9])").replace_all(&text, "$1-$2");
    let text = pattern!(r"\b(?:plus|positive) ([0-9]+\.[0-9])").replace_all(&text, "+$1");
    text.lines().map(one_line).collect::<Vec<_>>().join("\n")
}

fn section(brief: &Brief, heading: &str) -> String {
    let lines =
        brief.sections.iter().filter(|section| section.heading == heading).flat_map(|section| &section.lines);
    simplified(&lines.cloned().collect::<Vec<_>>().join("\n"))
}

fn is_negated(before: &str) -> bool {
    pattern!(r"(?:\bnot|n't|\bnever|\bno longer|\bno|\bnothing|\bwithout|\byet to)(?: (?:be|been|get|got|yet|quite|feel|feeling|exactly|was|is|it|run|workout|session|activity))* $").is_match(before)
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum About {
    Yesterday,
    Today,
    Week,
}

struct Clause<'a> {
    words: &'a str,
    sentence: &'a str,
    /// What the clause names itself.
    names: Option<About>,
    /// That, or else what its sentence has been about.
    about: Option<About>,
}

fn subject(words: &str) -> Option<About> {
    let subjects = [
        (pattern!(r"\byesterday"), About::Yesterday),
        (pattern!(r"\btoday"), About::Today),
        (
            pattern!(r"\bweek\b|\b(?:workouts|sessions)\b|\b(?:[0-9]+|one|two|three) (?:done|missed)"),
            About::Week,
        ),
    ];
    subjects.into_iter().find(|(pattern, _)| pattern.is_match(words)).map(|subject| subject.1)
}

fn clauses(text: &str) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    for sentence in pattern!(r"[.!?]+(?:\s|$)|\n").split(text) {
        let mut about = subject(sentence);
        for words in pattern!(r"[;—]|, | - |\b(?:and|but|while|so|you're at)\b").split(sentence) {
            about = subject(words).or(about);
            clauses.push(Clause { words, sentence, names: subject(words), about });
        }
    }
    clauses
}
