//! The summary of a list of activities.

use super::{Activities, Listed, Sort};
use crate::answers::View;
use crate::answers::performance::HowItWent;
use crate::answers::summary::Summarised;
use crate::model::activity::Sport;
use crate::model::text::{capitalised, count, headline, sentence};

const HOW_TO_MARK_A_RACE: &str = " Few sources say which were races; `formd activity ID --race` marks one.";

impl Summarised for Activities {
    fn summary(&self, _: &View) -> String {
        let noted = self.notes.first().map(|note| {
            format!(
                "The newest note with that is of {}: \"{}\"",
                note.date.with_year(),
                headline(&note.text).trim_end_matches('.')
            )
        });
        let Some(first) = self.activities.first() else {
            let aside = self.set_aside.first().map(|aside| {
                sentence(&format!(
                    "{} is set aside: {}",
                    aside.name_text(),
                    aside.activity.reason.as_deref().unwrap_or_default()
                ))
            });
            let none = format!(
                "No counted activity matches from {}.{}",
                self.range,
                if self.is_of_races { HOW_TO_MARK_A_RACE } else { "" }
            );
            return noted.map(|noted| noted + ".").or(aside).unwrap_or(none);
        };
        let found = &self.found;
        match noted {
            Some(noted) if self.sort == Sort::Newest => format!("{noted}. {found}."),
            _ if self.totals.sum.count == 1 => format!("{}.", capitalised(&first.text())),
            _ => format!("{found}. The {} is {}.", self.sort, first.text()),
        }
    }
}

impl Listed {
    /// What it was, and the most telling of how it went.
    pub fn text(&self) -> String {
        let effort = self.activity.effort.map(|effort| format!("effort {effort}"));
        let how = self.how.iter().flat_map(|how| remarks(how, self.activity.sport));
        let clauses: Vec<String> = self.amount_text().into_iter().chain(effort).chain(how).collect();
        format!("{}: {}", self.name_text(), clauses.join(", "))
    }
}

fn remarks(how: &HowItWent, sport: Sport) -> Vec<String> {
    let repeats: Vec<String> = how
        .repeats
        .iter()
        .filter_map(|repeat| match repeat.power_w {
            Some(power) if sport == Sport::Ride => Some(power.to_string()),
            _ => repeat.pace_text.clone(),
        })
        .collect();
    let repeats = repeats.first().zip(repeats.last()).map(|(first, last)| {
        format!("{} (the first at {first} and the last at {last})", count(how.repeats.len(), "repeat"))
    });
    let drift = how.decoupling.zip(how.decoupling_pct);
    let remarks = [
        repeats,
        how.normalized_power_w
            .filter(|_| sport == Sport::Ride)
            .map(|power| format!("normalized power {power}")),
        how.tss.map(|tss| format!("TSS {:.0}", tss.0)),
        drift.map(|(label, percent)| format!("heart rate {label} ({percent:.1}% decoupling)")),
    ];
    remarks.into_iter().flatten().collect()
}
