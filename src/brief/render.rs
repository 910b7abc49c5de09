//! The brief laid out as text, Markdown, HTML or JSON. A model's text goes above the plain lines, never in their place.

use maud::{DOCTYPE, html};

use super::Brief;
use crate::model::labels::Execution;
use crate::model::text::{headline, json_text};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Html,
    Json,
}

impl Brief {
    pub fn title(&self) -> String {
        self.date.date().format("%A %-d %B %Y").to_string()
    }

    /// The mail's subject and the notification's title.
    pub fn headline(&self) -> String {
        let today = self.today.iter().map(|workout| workout.detail.title()).collect::<Vec<_>>().join(" + ");
        let is_excused =
            self.today.iter().any(|workout| workout.detail.execution == Some(Execution::Excused));
        let advised = self.advice.changes.iter().find(|change| change.date == self.date);
        let today = match advised {
            Some(change) => change
                .proposal
                .instead
                .clone()
                .unwrap_or_else(|| format!("leave out {}", headline(&change.proposal.prescribed))),
            None if is_excused => "excused".to_owned(),
            None if today.is_empty() => "nothing planned".to_owned(),
            None => today,
        };
        let readiness = if self.tells_readiness() {
            format!("; readiness {}", self.readiness.label)
        } else {
            String::new()
        };
        format!("{}: {today}{readiness}", self.date.short())
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => self.text(),
            Format::Markdown => self.markdown(),
            Format::Html => self.html(),
            Format::Json => {
                let mut fields = serde_json::json!(self);
                fields["text"] = self.text().into();
                json_text(&fields) + "\n"
            }
        }
    }

    fn text(&self) -> String {
        let mut text = format!("{}\n\n", self.title());
        text.extend(self.phrased.iter().map(|phrased| format!("{phrased}\n\n")));
        for section in &self.sections {
            let headings = std::iter::once(section.heading).chain(std::iter::repeat(""));
            text.extend(headings.zip(&section.lines).map(|(heading, line)| format!("{heading:<11}{line}\n")));
        }
        text
    }

    fn markdown(&self) -> String {
        let mut text = format!("# {}\n\n", self.title());
        text.extend(self.phrased.iter().map(|phrased| format!("{}\n\n", escaped(phrased))));
        text.extend(
            self.sections
                .iter()
                .map(|section| format!("- **{}:** {}\n", section.heading, escaped(&section.lines.join(" ")))),
        );
        text
    }

    fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head { meta charset="utf-8"; meta name="viewport" content="width=device-width"; title { (self.title()) } }
                body style="font: 16px/1.45 system-ui, sans-serif; max-width: 40em; margin: 1em auto; padding: 0 1em" {
                    h1 style="font-size: 1.3em" { (self.title()) }
                    @for paragraph in self.phrased.iter().flat_map(|text| text.lines()) { p { (paragraph) } }
                    @for section in &self.sections {
                        p { strong { (section.heading) } @for line in &section.lines { br; (line) } }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
