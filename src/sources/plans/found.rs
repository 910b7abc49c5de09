//! What every layout yields: entries, each with whatever names its week and its day. `schedule` makes dates of these.

use anyhow::{Result, ensure};

use super::Doubts;
use super::labels::{DayLabel, WeekLabel};
use crate::model::entry::Entry;

/// Rest days and repeated summaries count here too.
const MOST_ITEMS: usize = 4 * super::MOST_WORKOUTS;

/// Which kind of passage of a file gave an item. A plan may be given twice, as an overview and in detail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passage {
    Grid,
    Rows,
    /// Rows with one for each week, which are the plan only where there is nothing else.
    Summary,
    List,
}

#[derive(Debug, Clone)]
pub struct Week {
    pub label: WeekLabel,
    pub line: usize,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub line: usize,
    /// `line 4, Tuesday`
    pub place: String,
    /// Its place in [`Found::weeks`].
    pub week: Option<usize>,
    /// Empty for a workout that has only its place in the week.
    pub day: DayLabel,
    /// A further session of the item before it.
    pub shares_day: bool,
    /// Where its week is "weeks 1 to 4" and it is for some of those only: their numbers.
    pub only_in: Option<(i64, i64)>,
    pub passage: Passage,
    /// In a table of rows, the same number for all tables that have its header.
    pub header: u64,
    pub entry: Entry,
}

impl Item {
    pub fn new(line: usize, week: Option<usize>, day: DayLabel, passage: Passage, entry: Entry) -> Item {
        Item {
            line,
            place: format!("line {line}"),
            week,
            day,
            shares_day: false,
            only_in: None,
            passage,
            header: 0,
            entry,
        }
    }
}

pub struct Found<'d> {
    pub weeks: Vec<Week>,
    pub items: Vec<Item>,
    /// A header says that the weeks count down.
    pub counts_down: bool,
    /// One that the file's opening names, for dates that have none.
    pub year: Option<i32>,
    pub doubts: &'d mut Doubts,
    /// In bytes.
    words: usize,
}

impl<'d> Found<'d> {
    pub fn new(doubts: &'d mut Doubts) -> Found<'d> {
        Found { weeks: Vec::new(), items: Vec::new(), counts_down: false, year: None, doubts, words: 0 }
    }

    pub fn week(&mut self, label: WeekLabel, line: usize) -> usize {
        self.weeks.push(Week { label, line });
        self.weeks.len() - 1
    }

    pub fn add(&mut self, item: Item) -> Result<()> {
        ensure!(
            self.items.len() < MOST_ITEMS,
            "it has over {} workouts, which is the limit",
            super::MOST_WORKOUTS
        );
        self.words += super::words_in(&item.entry);
        super::check_words(self.words)?;
        self.items.push(item);
        Ok(())
    }

    pub fn doubt(&mut self, line: usize, doubt: &str) {
        self.doubts.note(&format!("line {line}"), doubt.to_owned());
    }
}
