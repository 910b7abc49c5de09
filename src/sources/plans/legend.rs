//! A plan's own codes, such as `E = easy run`, wherever in the file they are explained.

use std::collections::HashMap;

use super::document::Block;
use super::labels::DayLabel;
use crate::model::entry::Entry;
use crate::model::text::pattern;
use crate::workout::pieces::folded;
use crate::workout::vocabulary;

const LONGEST_MEANING: usize = 200;

/// For each folded spelling, the codes that it may be, with their meanings.
#[derive(Debug, Default)]
pub struct Legend(HashMap<String, HashMap<String, String>>);

impl Legend {
    pub fn of(blocks: &[Block]) -> Legend {
        let mut legend = Legend::default();
        for block in blocks {
            match block {
                Block::Text(line) => legend.add_line(&line.text),
                Block::Table(rows) => {
                    for row in rows {
                        match row.filled().take(4).collect::<Vec<_>>()[..] {
                            [code, meaning] | [code, meaning, _] if !code.contains('=') => {
                                legend.add(code, meaning)
                            }
                            _ => row
                                .filled()
                                .filter(|cell| cell.contains('='))
                                .for_each(|cell| legend.add_line(cell)),
                        }
                        if let [only] = row.filled().take(2).collect::<Vec<_>>()[..] {
                            legend.add_line(only);
                        }
                    }
                }
                Block::Rule => {}
            }
        }
        legend
    }

    /// `E = easy, T = tempo`, or `LR: long run`
    fn add_line(&mut self, line: &str) {
        let codes: Vec<_> =
            pattern!(r"(?:^|[\s,;|(])([\p{L}0-9]{1,8})\s*=\s*").captures_iter(line).take(50).collect();
        for (index, code) in codes.iter().enumerate() {
            let end = codes.get(index + 1).map_or(line.len(), |next| next.get_match().start());
            self.add(
                &code[1],
                line[code.get_match().end()..end].trim_matches([' ', ',', ';', '|', ')', '.']),
            );
        }
        if let Some(found) = pattern!(r"^([\p{L}0-9]{1,8})(?::|\s[-–—])\s+(.+)").captures(line) {
            self.add(&found[1], &found[2]);
        }
    }

    /// A code is no ordinary word, and no weekday but for a single letter.
    fn add(&mut self, code: &str, meaning: &str) {
        let is_a_code = pattern!(r"^\p{Lu}[\p{L}0-9]{0,7}$").is_match(code)
            && !pattern!(r"\p{Ll}{3}|\p{Lu}{4}").is_match(code);
        let is_a_day = code.len() > 1
            && DayLabel::of(code)
                .is_some_and(|label| label.number.is_some() || !code.contains(|c: char| c.is_ascii_digit()));
        let is_a_meaning = meaning.len() <= LONGEST_MEANING && meaning.contains(char::is_alphabetic);
        if is_a_code && !is_a_day && is_a_meaning {
            let codes = self.0.entry(folded(code)).or_default();
            codes.entry(code.to_owned()).or_insert_with(|| meaning.to_owned());
        }
    }

    /// Letter case counts only between codes that differ in nothing else.
    fn meaning(&self, typed: &str) -> Option<&String> {
        let typed = typed.trim_end_matches('.');
        let codes = self.0.get(&folded(typed))?;
        if codes.len() == 1 { codes.values().next() } else { codes.get(typed) }
    }

    /// Where an entry's text is a code, by itself or with a length, puts its meaning there.
    pub fn spell_out(&self, entry: &mut Entry) {
        if self.0.is_empty() {
            return;
        }
        if let Some(meaning) = entry.cells.kind.as_ref().and_then(|code| self.meaning(code)) {
            entry.cells.kind = Some(meaning.clone());
        }
        if let Some(meaning) = self.meaning(&entry.text) {
            entry.text = meaning.clone();
            return;
        }
        const LENGTH: &str = r"[0-9.,:-]+\s*(?:\p{Ll}+|')?";
        let with_length = pattern!(&format!(
            r"^(?:(?<before>{LENGTH})\s*(?<after>\p{{Lu}}\p{{L}}*)|(?<first>\p{{Lu}}\p{{L}}*):?\s*(?<then>{LENGTH}))$"
        ));
        let Some(found) = with_length.captures(&entry.text) else { return };
        let (code, length) =
            (found.name("after").or(found.name("first")), found.name("before").or(found.name("then")));
        if let Some((meaning, length)) = code.and_then(|code| self.meaning(code.as_str())).zip(length) {
            // The meaning's own figures would be taken for parts of the workout.
            let name = meaning.split([':', '(', ',', '.', ';']).next().unwrap_or_default().trim();
            if !vocabulary::has_figure(name) {
                entry.text = format!("{} {name}", length.as_str().trim());
            }
        }
    }
}
