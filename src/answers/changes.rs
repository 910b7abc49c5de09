//! The log of changed judgments.

use anyhow::Result;
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use super::arguments::{DayOrInstant, Detail, arguments};
use super::summary::Summarised;
use crate::judge::news;
use crate::model::change::Change;
use crate::model::day::{Day, Moment};
use crate::model::judgment::Kind;
use crate::model::text::count;

const MOST_CHANGES: u32 = 100;
const MOST_IN_BRIEF: usize = 10;
const MOST_CHANGES_SEARCHED_FOR_NEWS: u32 = 500;
/// A change that is dated further ahead than this was logged by a clock that had jumped.
const CLOCKS_MAY_DIFFER: TimeDelta = TimeDelta::hours(12);

impl View<'_> {
    /// Newest first.
    pub fn news_of_the_last(&self, period: TimeDelta) -> Result<Vec<Change>> {
        let since = self.now - period;
        let (changes, _) = self.changes_since(since, MOST_CHANGES_SEARCHED_FOR_NEWS)?;
        Ok(news::among(changes, Day::at(since, self.timezone), self.today))
    }

    /// The news and the edits of the plan, newest first.
    pub fn recent_changes(&self, since: Moment) -> Result<Vec<Change>> {
        let (changes, _) = self.changes_since(since, MOST_CHANGES_SEARCHED_FOR_NEWS)?;
        Ok(news::with_edits(changes, Day::at(since, self.timezone), self.today))
    }

    /// The newest changes first, and how many there are in all.
    fn changes_since(&self, since: Moment, limit: u32) -> Result<(Vec<Change>, usize)> {
        self.rows.changes(since, self.now + CLOCKS_MAY_DIFFER, limit)
    }
}

arguments!(Since {
    /// A date or an RFC 3339 instant. Default: 24 hours ago
    since: Option<DayOrInstant>,
    /// brief: only news and edits
    detail: Option<Detail>,
});

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    since: Moment,
    changes: Vec<Change>,
    total: usize,
    truncated: bool,
}

pub fn what_changed(view: &View, Since { since, detail }: Since) -> Result<Changes> {
    let since = since.map_or(Ok(view.now - TimeDelta::hours(24)), |since| since.moment(view))?;
    let (changes, total) = if detail == Some(Detail::Brief) {
        let recent = view.recent_changes(since)?;
        (recent.iter().take(MOST_IN_BRIEF).cloned().collect(), recent.len())
    } else {
        view.changes_since(since, MOST_CHANGES)?
    };
    Ok(Changes { since, truncated: total > changes.len(), changes, total })
}

impl Summarised for Changes {
    fn summary(&self, view: &View) -> String {
        let since = self.since.with_timezone(&view.timezone).format("%a %-d %b %H:%M");
        let of_plan =
            self.changes.iter().find(|change| matches!(change.kind, Kind::PlanDay | Kind::PlanEdit));
        match of_plan.or(self.changes.first()) {
            Some(change) => format!("{} since {since}. {}", count(self.total, "change"), change.text()),
            None => format!("Nothing has changed since {since}."),
        }
    }
}
