//! The steps of a pass, and what the failure of each means for the rest.

use serde::{Deserialize, Serialize};

use super::{Failure, Inbox, PassReport};
use crate::model::account::{Lapse, Owner, SyncError};
use crate::model::day::Day;
use crate::model::source::Source;
use crate::model::text::one_line;

/// How far back history has been read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backfill {
    #[default]
    NotBegun,
    /// This day and everything before it is still to be read.
    Until(Day),
    Done,
}

impl Backfill {
    pub fn begin(&mut self, until: Day) {
        if *self == Backfill::NotBegun {
            *self = Backfill::Until(until);
        }
    }
}

/// Why a step of the pass did not finish.
pub enum Halt {
    Account(Failure),
    Inbox(anyhow::Error),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Halt {
        Halt::Account(failure)
    }
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Halt {
        Halt::Inbox(error)
    }
}

pub type Step<T = ()> = Result<T, Halt>;

/// Stops a pass whose key is another person's.
pub fn claim(inbox: &dyn Inbox, source: Source, owner: &Owner) -> Step {
    if inbox.claim(owner)? { Ok(()) } else { Err(Failure::NeedsPerson(Owner::refusal(source)).into()) }
}

/// What has gone wrong in a pass so far.
pub struct Troubles {
    source: Source,
    problems: Vec<String>,
    lapses: Vec<Lapse>,
}

impl Troubles {
    pub fn new(source: Source) -> Troubles {
        Troubles { source, problems: Vec::new(), lapses: Vec::new() }
    }

    /// Whether a step went well without which the judgments are stale. The pass goes on if any later step could succeed.
    pub fn essential(&mut self, step: &str, outcome: Step) -> Step<bool> {
        match outcome {
            Ok(()) => Ok(true),
            Err(Halt::Account(failure))
                if !failure.ends_the_pass() && !matches!(failure, Failure::TimedOut) =>
            {
                self.problems.push(format!("{step}: {}", failure.text(self.source)));
                Ok(false)
            }
            Err(halt) => Err(halt),
        }
    }

    /// The same for a step whose failure is only a warning.
    pub fn optional(&mut self, step: &str, outcome: Step) -> Step<bool> {
        match outcome {
            Ok(()) => Ok(true),
            Err(Halt::Account(failure)) if !failure.ends_the_pass() => {
                let cause = one_line(&failure.text(self.source));
                self.lapses.retain(|lapse| lapse.step != step);
                self.lapses.push(Lapse { step: step.to_owned(), cause, used_to_come: false });
                Ok(false)
            }
            Err(halt) => Err(halt),
        }
    }

    pub fn report(mut self, outcome: Step) -> anyhow::Result<PassReport> {
        let ended_by = match outcome {
            Ok(()) => None,
            Err(Halt::Account(failure)) => Some(failure),
            Err(Halt::Inbox(error)) => return Err(error),
        };
        self.problems.extend(ended_by.iter().map(|failure| failure.text(self.source)));
        let needs_person = matches!(ended_by, Some(Failure::NeedsPerson(_)));
        let message = one_line(&self.problems.join("; "));
        Ok(PassReport {
            error: (!self.problems.is_empty()).then_some(SyncError { message, needs_person }),
            lapses: self.lapses,
            ended_by,
            calendar: None,
        })
    }
}
