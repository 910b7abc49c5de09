//! The rows from which readers sum any period: each month's activities in brief, and an overview of them all.

use strum::VariantArray;

use super::activities::History;
use super::calendar::Calendar;
use super::easy_days;
use super::plan::Graded;
use super::volume::{self, Sum};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::facts::Rules;
use crate::model::judgment::Row;
use crate::model::labels::NoLabel;
use crate::model::volume::{By, LedgerMonth, Overview, Peak, Stride, Tally};

/// The periods that have any of these date-ordered tallies, each with its own.
fn periods(tallies: &[Tally], stride: Stride) -> impl Iterator<Item = (Span, &[Tally])> {
    let mut rest = tallies;
    std::iter::from_fn(move || {
        let span = stride.around(rest.first()?.day);
        let inside = rest.iter().take_while(|tally| tally.day <= span.to).count();
        Some((span, rest.split_off(..inside.max(1))?))
    })
}

pub fn months(tallies: &[Tally]) -> impl Iterator<Item = Row<LedgerMonth>> {
    periods(tallies, Stride::Month).map(|(month, tallies)| {
        Row::plain(month.from, NoLabel::None, LedgerMonth { tallies: tallies.to_vec() })
    })
}

pub fn overview(
    tallies: &[Tally],
    history: &History,
    graded: &Graded,
    rules: &Rules,
    calendar: &Calendar,
) -> Option<Row<Overview>> {
    let trained = Span { from: tallies.first()?.day, to: tallies.last()?.day };
    let blocks = graded.blocks();
    let overview = Overview {
        trained,
        main_sport: main_sport(volume::within(tallies, Span::ending(trained.to, 365)))?,
        last_rest: last_rest(history, trained.from, calendar),
        withheld: history.withheld.iter().map(|withheld| withheld.day).collect(),
        peaks: peaks(tallies, &blocks, rules),
        blocks,
        easy_days: easy_days::check(graded, tallies, calendar.today),
    };
    Some(Row::plain(calendar.today, NoLabel::None, overview))
}

fn main_sport(tallies: &[Tally]) -> Option<Sport> {
    let by_sport = volume::grouped(tallies, |tally| tally.sport).into_iter().rev();
    let rank =
        |(sport, sum): &(Sport, Sum)| (Sport::ENDURANCE.contains(sport), sum.duration.0 as u64, sum.count);
    by_sport.max_by_key(rank).map(|(sport, _)| sport)
}

/// An open day may still get its upload, so it is no day off yet.
fn last_rest(history: &History, first: Day, calendar: &Calendar) -> Option<Day> {
    let closed = Span { from: first, to: calendar.closed_through? };
    let is_off =
        |day: &Day| history.on(*day).all(|(_, share)| share == 0.0) && !history.withholds(Span::day(*day));
    closed.iter().rev().find(is_off)
}

fn peaks(tallies: &[Tally], blocks: &[Span], rules: &Rules) -> Vec<Peak> {
    let mut peaks = Vec::new();
    for sport in [None].into_iter().chain(Sport::VARIANTS.iter().copied().map(Some)) {
        let mut chosen = tallies.to_vec();
        chosen.retain(|tally| sport.is_none_or(|sport| tally.sport == sport));
        let size = volume::size_for(&[Sum::of(&chosen)]);
        for &by in By::VARIANTS {
            let sums: Vec<(Span, Sum)> = match Stride::of(by, rules.week_starts) {
                Some(stride) => periods(&chosen, stride).map(|(span, own)| (span, Sum::of(own))).collect(),
                None => {
                    blocks.iter().map(|block| (*block, Sum::of(volume::within(&chosen, *block)))).collect()
                }
            };
            peaks.extend(volume::biggest(&sums, size, by, sport));
        }
    }
    peaks
}
