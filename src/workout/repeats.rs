//! Sets of repeats in a workout's words: `6x800m with 400m jog`, `5 x (3 min hard, 2 min easy)`.

use anyhow::Result;
use regex::Captures;

use super::targets::{Figures, NUMBER, UNIT};
use crate::model::text::pattern;
use crate::model::units::{MINUTE, Seconds};
use crate::model::workout::{Length, Repeats};

/// Stands in the text where a set was cut out.
const CUT: &str = " | ";

fn step_pattern() -> String {
    format!(r"(?<size>{NUMBER})(?<clock>:[0-5][0-9])?\s*(?<unit>{UNIT})?")
}

/// Rewrites the other ways to say a set as `N x …`.
fn in_one_form(text: &str) -> String {
    let product = |found: &Captures| {
        let count: u32 = [&found[1], &found[2]].iter().flat_map(|count| count.parse::<u32>()).product();
        format!("{count} x")
    };
    let text = pattern!(r"\b([0-9]{1,2})\s*x\s*\(\s*([0-9]{1,2})\s*x").replace_all(text, product);
    // "10 Yasso 800s"
    let text = pattern!(r"\b([0-9]{1,2})\s*(?:x|yasso|hard|fast)?\s+([0-9]{1,2}00)s\b")
        .replace_all(&text, "$1 x ${2}m");
    // "(3 min hard, 2 min easy) x 5"
    let text =
        pattern!(r"(\([^()x]*[0-9][^()x]*[0-9][^()x]*\))\s*x\s*([0-9]{1,2})\b").replace_all(&text, "$2 x $1");
    // "run 2 min / walk 1 min x 8", "run 1 min, walk 1 min, repeat 10 times"
    const EASY: &str = "(?:walk|jog|easy|rest|rec|off)";
    let pair = pattern!(&format!(
        r"({NUMBER}\s*{UNIT}(?:\s*(?:run|jog|hard|fast|on))?\s*(?:[,/]|then)\s*(?:{EASY}\w*\s*{NUMBER}\s*{UNIT}|{NUMBER}\s*{UNIT}\s*{EASY}\w*))[\s,;(-]*(?:x|repeat\w*\s*x?)\s*([0-9]{{1,2}})\b(?:\s*times)?"
    ));
    pair.replace_all(&text, "$2 x ($1)").into_owned()
}

impl Figures<'_> {
    /// Cuts out the sets with their recoveries. Returns the first set, and what all of them add up to.
    pub fn repeats(&mut self) -> Result<(Option<Repeats>, Vec<Length>)> {
        let set = pattern!(&format!(
            r"(?x)\b(?<count3>[0-9]{{1,3}})\s*[x*]\s*\((?<group>[^()]*[0-9][^()]*[^0-9.:()-][0-9][^()]*)\)
            | (?: \b(?<count>[0-9]{{1,3}})\s*(?:x|\*|reps\ of:?\s*•?)\s*\(?\s*{}
                | \b(?<size2>{NUMBER})\s*(?<unit2>{UNIT})\s*[x*]\s*(?<count2>[0-9]{{1,2}})\b )
              (?<strides>\s*(?:hill\ )?(?:strides|sprints|pick-?ups))?
              (?:[^0-9+;]*?(?:/|\bwith\b|\(|,|\boff\b)\s*(?<pause>{NUMBER})\s*(?<pause_unit>{UNIT})
                \s*(?:jog|rec|rest|walk|float|off|easy\s*(?:jog|rec|between|$|\)))\w*)?",
            step_pattern()
        ));
        let text = in_one_form(&self.rest);
        let (mut first, mut lengths) = (None, Vec::new());
        for found in set.captures_iter(&text).filter(|found| found.name("strides").is_none()) {
            let count = part(&found, &["count", "count2", "count3"]).parse().unwrap_or(0);
            let mut steps = Vec::new();
            match found.name("group") {
                Some(group) if group.as_str().contains("stride") => {}
                Some(group) => {
                    for found in pattern!(&step_pattern()).captures_iter(group.as_str()) {
                        steps.extend(self.step(&found, &["size"], &["unit"])?);
                    }
                }
                None => {
                    steps.extend(self.step(&found, &["size", "size2"], &["unit", "unit2"])?);
                    if let (Ok(pause), false) = (part(&found, &["pause"]).parse(), steps.is_empty()) {
                        steps.extend(self.length(pause, part(&found, &["pause_unit"]), true)?);
                    }
                }
            }
            let (Some(&each), 1..) = (steps.first(), count) else { continue };
            first = first.or(Some(Repeats { count, each }));
            // A minute's rest between 400s adds no distance.
            steps.retain(|step| std::mem::discriminant(step) == std::mem::discriminant(&each));
            lengths.extend(steps.into_iter().map(|step| match step {
                Length::Distance(distance) => Length::Distance(distance * count as f64),
                Length::Time(time) => Length::Time(time * count as f64),
            }));
        }
        self.rest = set.replace_all(&text, CUT).into_owned();
        Ok((first, lengths))
    }

    fn step(&mut self, found: &Captures, size: &[&str], unit: &[&str]) -> Result<Option<Length>> {
        let size = part(found, size).parse().unwrap_or(0.0);
        match part(found, &["clock"]).trim_start_matches(':').parse::<f64>() {
            Ok(seconds) => Ok((size + seconds > 0.0).then(|| Length::Time(MINUTE * size + Seconds(seconds)))),
            Err(_) if size > 0.0 => self.length(size, part(found, unit), true),
            Err(_) => Ok(None),
        }
    }
}

/// The first of these groups that took part in the match.
fn part<'t>(found: &Captures<'t>, names: &[&str]) -> &'t str {
    names.iter().find_map(|name| found.name(name)).map_or("", |part| part.as_str())
}
