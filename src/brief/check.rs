//! Holds a model's text against the brief's facts. Pure: the same text always gets the same verdict.

use super::{Brief, Format, Workout};
use crate::model::labels::{Readiness, Verdict};
use crate::model::text::pattern;

const LONGEST: usize = 3000;

/// Why a text may not go out, if it may not.
pub fn fault(text: &str, brief: &Brief) -> Option<String> {
    if text.trim().is_empty() || text.len() > LONGEST {
        return Some(format!("the text is empty, or longer than {LONGEST} characters"));
    }
    let facts = simplified(&brief.render(Format::Text));
    // A line that is repeated word for word needs no further reading.
    let text = simplified(text);
    let own: Vec<&str> = text.lines().filter(|line| !facts.lines().any(|fact| fact == *line)).collect();
    let own = own.join("\n");
    unsupported_number(&own, &facts, brief)
        .or_else(|| misplaced_figure(&own, brief))
        .or_else(|| wrong_zone(&own, brief))
        .or_else(|| wrong_readiness(&own, brief))
        .or_else(|| wrong_verdict(&own, brief))
        .or_else(|| unsupported_phrase(&own, &facts))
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
    text.lines().map(crate::model::text::one_line).collect::<Vec<_>>().join("\n")
}

/// Every number, signed; a time such as 3:26:24 is one. A dash after a digit or a letter is a hyphen.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    pattern!(r"(?:(?:^|[^\w])(?<sign>[-+]))?(?<digits>\d+(?:[.:,]\d+)*)").captures_iter(text).map(|found| {
        let digits = found["digits"].replace(',', ".");
        let sign = if found.name("sign").is_some_and(|sign| sign.as_str() == "-") { -1.0 } else { 1.0 };
        digits.parse::<f64>().map_or(digits, |number| (sign * number + 0.0).to_string())
    })
}

fn unsupported_number(text: &str, facts: &str, brief: &Brief) -> Option<String> {
    const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                         sixteen seventeen eighteen nineteen twenty";
    let extra = [brief.adherence, brief.projected_finish_minutes]
        .into_iter()
        .flatten()
        .map(|number| number.to_string());
    let known: Vec<String> = numbers(facts).chain(extra).collect();
    let text = text.replace(&brief.date.to_string(), "").replace(&(brief.date - 1).to_string(), "");
    // "One" and "zero" are too often not numbers at all.
    let spelt = text.split(|c: char| !c.is_alphabetic()).filter_map(|word| {
        match WORDS.split_whitespace().position(|it| it == word) {
            Some(number) => (number > 1).then(|| number.to_string()),
            None => pattern!("^(?:(?:thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|dozen)$")
                .is_match(word)
                .then(|| word.to_owned()),
        }
    });
    let unknown = numbers(&text).chain(spelt).find(|number| !known.contains(number))?;
    let flipped = unknown.strip_prefix('-').map_or(format!("-{unknown}"), str::to_owned);
    Some(if known.contains(&flipped) {
        format!("it has the wrong sign on {flipped}")
    } else {
        format!("it adds the number {unknown}")
    })
}

/// A real number given to the wrong one of form, fitness and fatigue.
fn misplaced_figure(text: &str, brief: &Brief) -> Option<String> {
    let named = pattern!(
        r"\b(tsb|form|ctl|fitness|atl|fatigue)\b\)?(?:[ :=(]|\b(?:is|of|at|was|now|currently|sits|stands|score)\b)+([-+]?[0-9]+(?:\.[0-9]+)?)(%| ?days?)?"
    );
    let misplaced = named.captures_iter(text).filter(|found| found.get(3).is_none()).find_map(|found| {
        let right = brief.form.map(|form| match &found[1] {
            "tsb" | "form" => form.tsb,
            "ctl" | "fitness" => form.ctl,
            _ => form.atl,
        });
        (found[2].parse().ok() != right).then(|| format!("it gives {} as {}", &found[1], &found[2]))
    });
    let side = pattern!(
        r"\b(?:tsb|form) (?:is |was |now |still )*(positive|negative)|(positive|negative) (?:tsb|form)"
    );
    let says_negative = side.find(text).map(|found| found.as_str().contains("negative"));
    misplaced.or((says_negative.is_some() && says_negative != brief.tsb.map(|tsb| tsb < 0.0))
        .then(|| "it has the wrong sign on TSB".to_owned()))
}

fn is_negated(before: &str) -> bool {
    pattern!(r"(?:\bnot|n't|\bnever|\bno longer|\bno|\bnothing|\bwithout|\byet to)(?: (?:be|been|get|got|yet|quite|feel|feeling|exactly|was|is|it))* $").is_match(before)
}

fn wrong_zone(text: &str, brief: &Brief) -> Option<String> {
    let zone = brief.tsb_zone.to_string();
    pattern!(r"\b(?:very fatigued|fatigued|neutral|fresh)\b").find_iter(text).find_map(|found| {
        let before = &text[..found.start()];
        let was_so = before.ends_with("from ")
            && brief.changes.iter().any(|change| change.old_label == found.as_str());
        let is_idiom = pattern!(r"^ (?:air|start|week|day|pair)").is_match(&text[found.end()..]);
        let is_true = (found.as_str() == zone) != is_negated(before);
        (!is_true && !was_so && !is_idiom).then(|| format!("it misstates the zone, which is {zone}"))
    })
}

fn wrong_readiness(text: &str, brief: &Brief) -> Option<String> {
    let label = brief.readiness.label;
    let stated = pattern!(
        r"\breadiness(?:[ :=']|\b(?:is|says|today|label|a|at|reads|status|for|s)\b)+(go|easy|rest|unknown)\b"
    );
    let rests_anyway = brief.today.iter().any(|workout| workout.verdict == Verdict::Rest);
    let wrong = stated.captures_iter(text).any(|found| found[1].parse() != Ok(label))
        || (label != Readiness::Go
            && pattern!(r"\b(?:good to go|green light|ready to go|it's a go|(?:train|go ahead) as planned)")
                .is_match(text))
        || (label != Readiness::Rest
            && !rests_anyway
            && pattern!(r"\b(?:take (?:the day|today) off|take a rest day|rest today|today is a rest day)")
                .is_match(text));
    wrong.then(|| format!("it misstates readiness, which is {label}"))
}

/// Each clause that says done or missed must be true of the day that it, or the clause before it, is about.
fn wrong_verdict(text: &str, brief: &Brief) -> Option<String> {
    let claim = pattern!(
        r"\b(?:(?<done>done|completed?|finished|nailed|crushed|smashed|logged|ticked off|in the bank|you ran|you did|(?:great|good|nice) (?:job|work) (?:on|with))|(?<missed>missed|skipped))\b"
    );
    let not_a_claim = pattern!(
        r"(?:\bwell|to be|\bto|get (?:it|this|that)|once|when|after|until|before)(?: you(?:'ve| have|'re| are)?| it(?:'s| is))? $"
    );
    let both: Vec<Workout> = brief.yesterday.iter().chain(&brief.today).cloned().collect();
    for sentence in pattern!(r"[.!?]+(?:\s|$)|\n").split(text) {
        let about_day =
            |words: &str| match (words.contains("yesterday"), pattern!(r"\btoday\b").is_match(words)) {
                (true, false) => Some(&brief.yesterday),
                (false, true) => Some(&brief.today),
                _ => None,
            };
        let mut day = about_day(sentence);
        for clause in pattern!(r"[;,—]| - |\b(?:and|but|while|so)\b").split(sentence) {
            day = about_day(clause).or(day);
            let is_tally = about_day(clause).is_none()
                && pattern!(r"\bweek\b|\bworkouts\b|\b(?:[0-9]+|one|two|three) (?:done|missed)")
                    .is_match(clause);
            let is_older = |verdict: Verdict| {
                brief.changes.iter().any(|change| {
                    let weekday = change.date.weekday().to_lowercase();
                    sentence.contains(&weekday[..3])
                        && [&change.new_label, &change.old_label].contains(&&verdict.to_string())
                })
            };
            for found in claim.captures_iter(clause) {
                let (before, after) = (&clause[..found.get(0)?.start()], &clause[found.get(0)?.end()..]);
                let said = if found.name("done").is_some() { Verdict::Done } else { Verdict::Missed };
                let workouts = day.unwrap_or(&both);
                let named: Vec<&Workout> = workouts
                    .iter()
                    .filter(|it| clause.contains(&it.detail.prescribed.to_lowercase()))
                    .collect();
                let has = |verdict| {
                    if named.is_empty() {
                        workouts.iter().any(|it| it.verdict == verdict)
                    } else {
                        named.iter().any(|it| it.verdict == verdict)
                    }
                };
                let in_week = brief.week.as_ref().is_some_and(|week| {
                    said == Verdict::Done || week.missed > 0 || is_negated(before) || before.contains('0')
                });
                let holds = match is_negated(before) || pattern!(r"^(?:n't| not)\b").is_match(after) {
                    true => !has(said) || has(Verdict::Pending) || workouts.len() > 1,
                    false => {
                        has(said)
                            || (workouts.is_empty()
                                && said == Verdict::Done
                                && brief.sections.iter().any(|it| it.heading == "Yesterday"))
                    }
                };
                if !(holds
                    || (is_tally && in_week)
                    || is_older(said) && day.is_none()
                    || not_a_claim.is_match(before))
                {
                    return Some(format!("it misstates a verdict, with {:?}", &found[0]));
                }
            }
        }
    }
    None
}

fn unsupported_phrase(text: &str, facts: &str) -> Option<String> {
    let labels = pattern!(
        r"\b(?:on target|too hard|too easy|excused|ambitious|conservative|elevated|suppressed|(?:low|medium|high) confidence|overtrain\w*|injur\w+|https?://\S*)"
    );
    let added = labels.find_iter(text).map(|found| found.as_str()).find(|label| !facts.contains(label));
    let unit = [(pattern!(r"[0-9] ?(?:km|kilomet)"), "km"), (pattern!(r"[0-9] ?(?:mi|miles?)\b"), "miles")];
    let unit =
        unit.into_iter().find(|(unit, _)| unit.is_match(text) && !unit.is_match(facts)).map(|(_, name)| name);
    added.or(unit).map(|label| format!("it adds {label:?}"))
}
