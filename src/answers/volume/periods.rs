//! Which periods a summary has, and which days each is held against.

use crate::model::day::{Day, Span};
use crate::model::text::count;
use crate::model::volume::{By, Stride};

const DEFAULT_PERIODS: usize = 12;

pub enum Periods<'a> {
    Calendar(Stride),
    /// Oldest first.
    Blocks(&'a [Span]),
}

/// A period, and the part of it that was asked for and has come.
#[derive(Clone, Copy)]
pub struct Part {
    pub whole: Span,
    pub span: Span,
}

impl Periods<'_> {
    /// Oldest first. With no `from`, the last twelve.
    pub fn parts(&self, from: Option<Day>, to: Day) -> Vec<Part> {
        let newest_first: Box<dyn Iterator<Item = Span>> = match self {
            Periods::Calendar(stride) => {
                let before =
                    |period: &Span| (period.from > Day::EARLIEST).then(|| stride.around(period.from - 1));
                Box::new(std::iter::successors(Some(stride.around(to)), before))
            }
            Periods::Blocks(blocks) => {
                Box::new(blocks.iter().rev().copied().filter(|block| block.from <= to))
            }
        };
        let (first, most) = from.map_or((Day::EARLIEST, DEFAULT_PERIODS), |from| (from, usize::MAX));
        let part =
            |whole: Span| Part { whole, span: Span { from: whole.from.max(first), to: whole.to.min(to) } };
        let mut parts: Vec<Part> =
            newest_first.take_while(|whole| whole.to >= first).take(most).map(part).collect();
        parts.reverse();
        parts
    }

    fn block_before(&self, block: Span) -> Option<Span> {
        match self {
            Periods::Calendar(_) => None,
            Periods::Blocks(blocks) => blocks.iter().rfind(|earlier| earlier.to < block.from).copied(),
        }
    }

    /// As much of a part as has days to be held against, up to a day.
    pub fn comparable(&self, part: Part, through: Day) -> Part {
        let reach = self
            .block_before(part.whole)
            .map_or(through, |earlier| part.whole.from + (earlier.to - earlier.from));
        Part { span: Span { to: part.span.to.min(through).min(reach), ..part.span }, ..part }
    }

    /// The same days of the period before. A first block has as many days from just before it.
    pub fn before(&self, Part { whole, span }: Part) -> Span {
        if let Periods::Calendar(stride) = self {
            return shifted(whole, span, *stride, Stride::before);
        }
        let Some(earlier) = self.block_before(whole) else {
            return Span::ending(whole.from - 1, span.days());
        };
        let same = |day: Day| (earlier.from + (day - whole.from)).min(earlier.to);
        Span { from: same(span.from), to: same(span.to) }
    }

    pub fn a_year_before(&self, Part { whole, span }: Part) -> Span {
        match self {
            Periods::Calendar(stride) => shifted(whole, span, *stride, Stride::a_year_before),
            Periods::Blocks(_) => Span { from: span.from - 52 * 7, to: span.to - 52 * 7 },
        }
    }

    /// What a sentence calls the days that `before` gives.
    pub fn name_before(&self, by: By, part: Part) -> String {
        match self {
            Periods::Blocks(blocks) if blocks.first() == Some(&part.whole) => {
                "as many days before the plan".to_owned()
            }
            Periods::Blocks(_) => {
                format!("the block before, over the same {} of each", count(part.span.days(), "day"))
            }
            _ if part.span == part.whole => format!("the {by} before"),
            _ => format!("the same days of the {by} before"),
        }
    }
}

/// A whole month is held against a whole month, however long each is.
fn shifted(whole: Span, span: Span, stride: Stride, shift: fn(Stride, Day) -> Day) -> Span {
    let to = if span.to == whole.to {
        stride.around(shift(stride, whole.from)).to
    } else {
        shift(stride, span.to)
    };
    Span { from: shift(stride, span.from), to }
}
