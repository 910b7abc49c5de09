//! The sentence or two that each answer leads with.

use super::View;

pub trait Summarised {
    /// One or two sentences that a model can repeat as they are. They only word what the answer's fields hold.
    fn summary(&self, view: &View) -> String;
}
