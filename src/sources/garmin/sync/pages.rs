//! One page of the activity list. Garmin answers 500 to a page that is too large, and to one with a broken activity.

use reqwest::StatusCode;
use serde_json::Value;

use super::Pass;
use crate::model::day::{Day, Span};
use crate::sources::account::Failure;

const LIST: &str = "/activitylist-service/activities/search/activities";
const PAGE: usize = 50;
/// With more than this many in a row, it is the list that is broken.
const BROKEN_IN_A_ROW: usize = 3;
const BREAKS: StatusCode = StatusCode::INTERNAL_SERVER_ERROR;

pub(super) struct Page {
    /// How many broken activities stand before the items.
    pub skipped: usize,
    pub items: Vec<Value>,
    pub is_last: bool,
}

impl Pass<'_> {
    /// The page is halved until one passes.
    pub(super) async fn page(&mut self, start: usize, until: Option<Day>) -> Result<Page, Failure> {
        let mut size = self.cursor.page_size.unwrap_or(PAGE);
        loop {
            match self.page_of(size, start, until).await {
                Err(Failure::Status(BREAKS)) if size > 1 => size /= 2,
                Err(Failure::Status(BREAKS)) => return self.page_after_broken(start, until).await,
                Err(failure) => return Err(failure),
                Ok(page) => {
                    self.cursor.page_size = Some(size);
                    return Ok(page);
                }
            }
        }
    }

    async fn page_after_broken(&mut self, start: usize, until: Option<Day>) -> Result<Page, Failure> {
        for skipped in 1..=BROKEN_IN_A_ROW {
            let after = match self.page_of(1, start + skipped, until).await {
                Err(Failure::Status(BREAKS)) => continue,
                other => other?,
            };
            // The size was not to blame.
            self.cursor.page_size = None;
            // Nor was the activity, if the list has only just come back.
            return match self.page_of(1, start, until).await {
                Err(Failure::Status(BREAKS)) => Ok(Page { skipped, ..after }),
                other => other,
            };
        }
        Err(Failure::Status(BREAKS))
    }

    async fn page_of(&mut self, size: usize, start: usize, until: Option<Day>) -> Result<Page, Failure> {
        let range = until.map(|until| format!("&startDate=1970-01-01&endDate={until}")).unwrap_or_default();
        let path = format!("{LIST}?start={start}&limit={size}&excludeChildren=false{range}");
        let items = match self.client.json(&path).await? {
            Value::Array(items) => items,
            Value::Null => Vec::new(),
            _ => return Err(Failure::Unreadable("not a list".to_owned())),
        };
        Ok(Page { skipped: 0, is_last: items.len() < size, items })
    }

    pub(super) fn gaps_in_words(&self) -> Vec<String> {
        let in_words = |&Span { from, to }: &Span| {
            let when = match (from == Day::EARLIEST, to == Day::LATEST) {
                (true, true) => "the only activity".to_owned(),
                (true, false) => format!("an activity of {to} or earlier"),
                (false, true) => format!("an activity of {from} or later"),
                (false, false) => format!("an activity between {from} and {to}"),
            };
            format!("Garmin answers 500 for {when}, which leaves a gap; `formd import` of its file fills it")
        };
        self.cursor.gaps.iter().map(in_words).collect()
    }
}
