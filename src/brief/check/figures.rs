//! Every number must be one of the brief's, with its sign, and in its role where the text gives it one.

use super::{About, Brief, clauses, section};
use crate::brief::{RACE, TODAY, YESTERDAY};
use crate::model::text::pattern;

pub fn fault(text: &str, facts: &str, brief: &Brief) -> Option<String> {
    unknown_number(text, facts, brief)
        .or_else(|| wrong_form_figure(text, brief))
        .or_else(|| wrong_amount(text, facts, brief))
        .or_else(|| wrong_race_time(text, &section(brief, RACE)))
}

/// `8.0` is `8`, and `3:30:00` is `3:30`.
fn canonical(number: &str) -> String {
    let number = number.replace(',', ".");
    let whole_minutes = number.strip_suffix(":00").filter(|rest| rest.contains(':'));
    number
        .parse::<f64>()
        .map_or(whole_minutes.unwrap_or(&number).to_owned(), |number| (number + 0.0).to_string())
}

/// Every number, signed; a time such as 3:26:24 is one. A dash after a digit or a letter is a hyphen.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    let number = pattern!(r"(?:(?:^|[^\w])(?<sign>[-+]))?(?<digits>\d+(?:[.:,]\d+)*)");
    number
        .captures_iter(text)
        .map(|found| canonical(&[found.name("sign").map_or("", |it| it.as_str()), &found["digits"]].concat()))
}

fn unknown_number(text: &str, facts: &str, brief: &Brief) -> Option<String> {
    const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                         sixteen seventeen eighteen nineteen twenty";
    let extra = [brief.adherence, brief.projected_finish_minutes]
        .into_iter()
        .flatten()
        .map(|number| number.to_string());
    let known: Vec<String> = numbers(facts).chain(extra).collect();
    let text = text.replace(&brief.date.to_string(), "").replace(&(brief.date - 1).to_string(), "");
    let spelt = |word: &str| match WORDS.split_whitespace().position(|it| it == word) {
        // "One" and "zero" are too often not numbers at all.
        Some(number) => (number > 1).then(|| number.to_string()),
        None => pattern!("^(?:(?:thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|dozen)$")
            .is_match(word)
            .then(|| word.to_owned()),
    };
    let words = text.split(|c: char| !c.is_alphabetic()).filter_map(spelt);
    let unknown = numbers(&text).chain(words).find(|number| !known.contains(number))?;
    Some(match brief.tsb.filter(|tsb| unknown.parse() == Ok(-tsb)) {
        Some(tsb) => format!("it has the wrong sign on {tsb}"),
        None => format!("it adds the number {unknown}"),
    })
}

/// A real number given to the wrong one of form, fitness and fatigue.
fn wrong_form_figure(text: &str, brief: &Brief) -> Option<String> {
    let named = pattern!(
        r"\b(tsb|form|ctl|fitness|atl|fatigue)\b\)?(?:[ :=(]|\b(?:is|of|at|to|was|has|now|currently|sits|sitting|stands|score|level|reads|around|about|up|down|climbed|risen|dropped|fallen)\b)+([-+]?[0-9]+(?:\.[0-9]+)?)(%| ?days?)?"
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
        r"\b(?:tsb|form) (?:(?:is|was|now|still|in|has|turned) )*(?:positive|negative)|(?:positive|negative) (?:tsb|form)"
    );
    let says_negative = side.find(text).map(|found| found.as_str().contains("negative"));
    let wrong_side = says_negative.is_some() && says_negative != brief.tsb.map(|tsb| tsb < 0.0);
    misplaced.or(wrong_side.then(|| "it has the wrong sign on TSB".to_owned()))
}

/// Numbers with their units, as `8 km`. "6 of 8 km" gives both numbers, and "2 of 5" with no unit gives itself.
fn amounts(text: &str) -> Vec<String> {
    let amount = pattern!(
        r"(?:([0-9.]*[0-9]) (?:out )?of (?:the |your )?)?([0-9.]*[0-9])[ -]?(km\b|k\b|kilomet|mi\b|mile|days?\b|weeks\b|%|bpm\b|ms\b)?"
    );
    let mut amounts = Vec::new();
    for found in amount.captures_iter(text) {
        let numbers =
            [found.get(1), found.get(2)].into_iter().flatten().map(|number| canonical(number.as_str()));
        match found.get(3).map(|unit| unit.as_str()) {
            Some("k" | "kilomet") => amounts.extend(numbers.map(|number| format!("{number} km"))),
            Some("mile") => amounts.extend(numbers.map(|number| format!("{number} mi"))),
            Some("day") => amounts.extend(numbers.map(|number| format!("{number} days"))),
            Some(unit) => amounts.extend(numbers.map(|number| format!("{number} {unit}"))),
            None => amounts.extend(found.get(1).map(|_| numbers.collect::<Vec<_>>().join(" of "))),
        }
    }
    amounts
}

/// An amount must be the brief's, and a distance that is said of one day must be that day's.
fn wrong_amount(text: &str, facts: &str, brief: &Brief) -> Option<String> {
    let wrong = clauses(text).into_iter().find_map(|clause| {
        let own_day = match clause.names.filter(|_| !clause.words.contains("week")) {
            Some(About::Today) => section(brief, TODAY),
            Some(About::Yesterday) if !clause.words.contains("today") => section(brief, YESTERDAY),
            _ => facts.to_owned(),
        };
        let is_known = |amount: &String| {
            amounts(if amount.ends_with(" km") || amount.ends_with(" mi") { &own_day } else { facts })
                .contains(amount)
        };
        amounts(clause.words).into_iter().find(|amount| !is_known(amount))
    });
    wrong.map(|amount| format!("it says {amount}, which the facts do not"))
}

/// The goal and the projection must not trade places.
fn wrong_race_time(text: &str, facts: &str) -> Option<String> {
    let timed = pattern!(
        r"\b(goal|projected|predicted)(?:[ :]|\b(?:finish|time|is|of|at|to|in|about)\b)+([0-9]+(?::[0-9]{2})+)"
    );
    let roles = |text| {
        timed.captures_iter(text).map(|found| (&found[1] == "goal", canonical(&found[2]))).collect::<Vec<_>>()
    };
    let known = roles(facts);
    let (is_goal, time) = roles(text).into_iter().find(|role| !known.contains(role))?;
    Some(format!("it gives the {} as {time}", if is_goal { "goal" } else { "projection" }))
}
