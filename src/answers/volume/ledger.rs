//! The activities that one summary's periods are summed from.

use anyhow::Result;

use super::Period;
use super::periods::{Part, Periods};
use super::told::{self, Against, Volume};
use crate::answers::View;
use crate::judge::volume::{self, Sum, within};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::text::{count, joined};
use crate::model::volume::{By, LedgerMonth, Overview, Peak, Stride, Tally};

pub struct Ledger<'a> {
    view: &'a View<'a>,
    overview: &'a Overview,
    periods: &'a Periods<'a>,
    sport: Option<Sport>,
    /// In order.
    tallies: Vec<Tally>,
}

impl<'a> Ledger<'a> {
    /// Reads the range, and the days that its listed periods are held against. Each month is read once.
    pub fn read(
        view: &'a View<'a>,
        overview: &'a Overview,
        periods: &'a Periods<'a>,
        sport: Option<Sport>,
        range: Span,
        listed: &[Part],
    ) -> Result<Ledger<'a>> {
        let earlier = listed.iter().flat_map(|part| [periods.before(*part), periods.a_year_before(*part)]);
        let mut spans: Vec<Span> = earlier.chain([range]).collect();
        spans.sort_by_key(|span| span.from);
        let (mut tallies, mut first_unread) = (Vec::new(), Day::EARLIEST);
        for span in spans {
            let months = Span { from: Stride::Month.first_day(span.from).max(first_unread), ..span };
            if months.days() > 0 {
                view.rows.each_row::<LedgerMonth>(months, |month| tallies.extend(month.detail.tallies))?;
                first_unread = Stride::Month.around(span.to).to + 1;
            }
        }
        tallies.retain(|tally| sport.is_none_or(|sport| tally.sport == sport));
        Ok(Ledger { view, overview, periods, sport, tallies })
    }

    fn sum(&self, span: Span) -> Sum {
        Sum::of(within(&self.tallies, span))
    }

    /// Blocks may have gaps between them, which belong to none.
    fn inside(&self, parts: &[Part]) -> Vec<Tally> {
        parts.iter().flat_map(|part| within(&self.tallies, part.span)).copied().collect()
    }

    pub fn totals(&self, parts: &[Part]) -> Volume {
        Volume::of(&self.inside(parts), self.sport, self.view.units)
    }

    pub fn biggest(&self, parts: &[Part], by: By) -> Option<Peak> {
        let sums: Vec<(Span, Sum)> = parts.iter().map(|part| (part.span, self.sum(part.span))).collect();
        volume::biggest(&sums, volume::size_for(&[Sum::of(&self.inside(parts))]), by, self.sport)
    }

    pub fn period(&self, part: Part, by: By) -> Period {
        let (today, begins) = (self.view.today, self.overview.trained.from);
        // An open day with nothing on it yet would count against this period.
        let compared =
            self.periods.comparable(part, self.view.last_closed_day().max(self.overview.trained.to));
        let can_compare = compared.span.days() > 0;
        let against = |span: Span| {
            (can_compare && span.to >= begins)
                .then(|| Against::of(self.sum(compared.span), self.sum(span), span, begins, self.view.units))
        };
        let unfinished = part.whole.to >= today && part.span.to == today;
        Period {
            span: part.span,
            unfinished,
            volume: Volume::of(within(&self.tallies, part.span), self.sport, self.view.units),
            compared_through: (can_compare && compared.span != part.span).then_some(compared.span.to),
            previous: against(self.periods.before(compared)),
            year_before: against(self.periods.a_year_before(compared)),
            name: match part.span {
                span if unfinished && span.from == part.whole.from => format!("this {by} so far"),
                span if span == part.whole => told::name(by, span),
                span => span.to_string(),
            },
            name_before: self.periods.name_before(by, compared),
        }
    }

    pub fn note(&self, range: Span, newest: Part) -> Option<String> {
        let withheld = range.cut(&self.overview.withheld, |day| *day).len();
        let first = self.overview.trained.from;
        joined([
            (first > self.periods.a_year_before(newest).from.min(range.from))
                .then(|| format!("The history begins on {first}, so any earlier days count as none.")),
            (withheld > 0)
                .then(|| format!("What a source withholds, on {}, is in no sum.", count(withheld, "day"))),
        ])
    }
}
