//! `training_summary`: how much was trained in each week, month, year or block.

mod periods;
pub mod told;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{self, Date, Detail, arguments};
use super::summary::Summarised;
use crate::judge::volume::{self, Sum, within};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::plan::NO_PLAN;
use crate::model::text::{capitalised, count, joined};
use crate::model::volume::{By, EasyCheck, LedgerMonth, Overview, Stride, Tally};
use periods::{Part, Periods};
use told::{Against, Biggest, Volume};

const MOST_LISTED: usize = 120;
const LISTED_IN_BRIEF: usize = 2;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Period {
    #[serde(flatten)]
    pub span: Span,
    /// It runs on after today.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    #[serde(flatten)]
    pub volume: Volume,
    /// The changes leave out the open days after this one.
    compared_through: Option<Day>,
    /// Each is of the same days of its period, and is absent before the history begins.
    previous: Option<Against>,
    year_before: Option<Against>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct TrainingSummary {
    pub by: By,
    sport: Option<Sport>,
    #[serde(flatten)]
    range: Span,
    /// Newest first.
    pub periods: Vec<Period>,
    truncated: bool,
    pub totals: Volume,
    /// From `from` to `to`.
    #[serialize_always]
    biggest: Option<Biggest>,
    biggest_ever: Option<Biggest>,
    /// Since the last closed day with no training of any sport, which is 1 if that was yesterday.
    #[serialize_always]
    days_since_rest: Option<i64>,
    last_rest_day: Option<Day>,
    easy_days: EasyCheck,
    note: Option<String>,
    #[serde(skip)]
    lead: String,
}

arguments!(#[derive(Default)] Periodically {
    /// Default week. A block is a plan
    by: Option<By>,
    /// Default: the last 12 periods
    from: Option<Date>,
    to: Option<Date>,
    sport: Option<Sport>,
    /// brief: the newest 2
    detail: Option<Detail>,
});

impl View<'_> {
    pub fn overview(&self) -> Result<Option<Overview>> {
        self.rows.summary()
    }

    /// In order. Each month that the spans touch is read once.
    fn tallies(&self, mut spans: Vec<Span>, sport: Option<Sport>) -> Result<Vec<Tally>> {
        spans.sort_by_key(|span| span.from);
        let (mut tallies, mut next) = (Vec::new(), Day::EARLIEST);
        for span in spans {
            let unread = Span { from: Stride::Month.first_day(span.from).max(next), ..span };
            self.rows.each_row::<LedgerMonth>(unread, |month| tallies.extend(month.detail.tallies))?;
            next = next.max(span.to + 1);
        }
        tallies.retain(|tally| sport.is_none_or(|sport| tally.sport == sport));
        Ok(tallies)
    }
}

pub fn summary(view: &View, asked: Periodically) -> Result<TrainingSummary> {
    let overview = view.overview()?.with_context(|| view.no_activity_yet())?;
    let (by, sport) = (asked.by.unwrap_or(By::Week), asked.sport);
    let periods = match Stride::of(by, view.state.week_starts()) {
        Some(stride) => Periods::Calendar(stride),
        None => Periods::Blocks(&overview.blocks),
    };
    ensure!(by != By::Block || !overview.blocks.is_empty(), "a block is a plan, and {NO_PLAN}");
    let (from, to) = (view.day_of(asked.from)?, view.day_of(asked.to)?);
    arguments::span("", from.unwrap_or(Day::EARLIEST), to.unwrap_or(Day::LATEST))?;
    ensure!(
        from.is_none_or(|from| from <= view.today),
        "`from` has not come yet; get_training_plan_progress has what is planned"
    );
    let parts = periods.parts(from, to.map_or(view.today, |to| to.min(view.today)));
    let (first, last) =
        parts.first().zip(parts.last()).context("no plan has begun in that range; give another `by`")?;
    let range = Span { from: first.span.from, to: last.span.to };

    let most = if asked.detail == Some(Detail::Brief) { LISTED_IN_BRIEF } else { MOST_LISTED };
    let listed = &parts[parts.len().saturating_sub(most)..];
    let (oldest, newest) = (listed[0], *last);
    let needed = vec![
        range,
        Span { from: periods.before(oldest).from.min(oldest.whole.previous().from), to: range.to },
        Span { from: periods.a_year_before(oldest).from, to: periods.a_year_before(newest).to },
    ];
    let tallies = view.tallies(needed, sport)?;
    let ledger = Ledger { view, overview: &overview, periods: &periods, tallies: &tallies, sport };
    let in_range: Vec<Tally> = parts.iter().flat_map(|part| within(&tallies, part.span)).copied().collect();
    let sums: Vec<(Span, Sum)> =
        parts.iter().map(|part| (part.span, Sum::of(within(&tallies, part.span)))).collect();
    let biggest = volume::biggest(&sums, volume::size_for(&[Sum::of(&in_range)]), by, sport);
    let ever = overview.peaks.iter().find(|peak| (peak.by, peak.sport) == (by, sport));
    let mut summary = TrainingSummary {
        by,
        sport,
        range,
        periods: listed.iter().rev().map(|part| ledger.period(*part)).collect(),
        truncated: listed.len() < parts.len(),
        totals: Volume::of(&in_range, sport, view.units),
        biggest: biggest.map(|peak| Biggest::of(peak, view.units)),
        biggest_ever: ever.map(|peak| Biggest::of(*peak, view.units)),
        days_since_rest: overview.last_rest.map(|day| view.today - day),
        last_rest_day: overview.last_rest,
        easy_days: overview.easy_days.clone(),
        note: ledger.note(range, periods.a_year_before(newest)),
        lead: String::new(),
    };
    summary.lead = ledger.lead(&summary, newest, from.is_some() && parts.len() > 1);
    if asked.detail == Some(Detail::Brief) {
        summary.shorten(from.is_some());
    }
    Ok(summary)
}

impl TrainingSummary {
    /// Each sport's totals are kept only for a range that was asked for.
    fn shorten(&mut self, keeps_totals: bool) {
        for earlier in self.periods.iter_mut().skip(1) {
            earlier.year_before = None;
        }
        if !keeps_totals {
            self.totals.by_sport.clear();
        }
    }
}

/// All that one summary's periods are summed from.
struct Ledger<'a> {
    view: &'a View<'a>,
    overview: &'a Overview,
    periods: &'a Periods<'a>,
    tallies: &'a [Tally],
    sport: Option<Sport>,
}

impl Ledger<'_> {
    fn period(&self, part: Part) -> Period {
        // An open day with nothing on it yet would count against this period.
        let known_through = self.view.last_closed_day().max(self.overview.trained.to);
        let compared = Part { span: Span { to: part.span.to.min(known_through), ..part.span }, ..part };
        let can_compare = compared.span.days() > 0;
        let sum = |span| Sum::of(within(self.tallies, span));
        let against = |span: Span| {
            let is_known = can_compare && span.to >= self.overview.trained.from;
            is_known.then(|| Against::of(sum(compared.span), sum(span), span, self.view.units))
        };
        Period {
            span: part.span,
            unfinished: part.whole.to >= self.view.today && part.span.to == self.view.today,
            volume: Volume::of(within(self.tallies, part.span), self.sport, self.view.units),
            compared_through: (can_compare && compared.span != part.span).then_some(compared.span.to),
            previous: against(self.periods.before(compared)),
            year_before: against(self.periods.a_year_before(compared)),
        }
    }

    fn note(&self, range: Span, a_year_before: Span) -> Option<String> {
        let withheld = range.cut(&self.overview.withheld, |day| *day).len();
        let first = self.overview.trained.from;
        joined([
            (first > a_year_before.from)
                .then(|| format!("The history begins on {first}, so any earlier days count as none.")),
            (withheld > 0)
                .then(|| format!("What a source withholds, on {}, is in no sum.", count(withheld, "day"))),
        ])
    }

    /// The whole range if one of several periods was asked for, and else the newest period.
    fn lead(&self, summary: &TrainingSummary, part: Part, is_of_range: bool) -> String {
        let (by, Some(period)) = (summary.by, summary.periods.first()) else { return String::new() };
        let name = match (period.unfinished, part.span.from == part.whole.from) {
            (true, true) => format!("this {by} so far"),
            _ if part.span == part.whole => told::name(by, part.whole),
            _ => part.span.to_string(),
        };
        let newest = format!("{}: {}", capitalised(&name), period.volume.text(self.sport));
        if is_of_range {
            return format!("From {}: {}. {newest}.", summary.range, summary.totals.text(self.sport));
        }
        let compared =
            Part { span: Span { to: period.compared_through.unwrap_or(part.span.to), ..part.span }, ..part };
        let changes = [
            period
                .previous
                .as_ref()
                .map(|then| format!(", {} in {}", then.text, self.periods.name_before(by, compared))),
            period
                .year_before
                .as_ref()
                .filter(|_| by != By::Year)
                .map(|then| format!(", and {} a year before", then.text)),
        ];
        let earlier = summary
            .periods
            .get(1)
            .filter(|earlier| earlier.span.to >= self.overview.trained.from)
            .map(|earlier| {
                let name = if period.unfinished { format!("Last {by}") } else { format!("The {by} before") };
                format!(" {name}: {}.", earlier.volume.text(self.sport))
            });
        format!(
            "{newest}{}.{}",
            changes.into_iter().flatten().collect::<String>(),
            earlier.unwrap_or_default()
        )
    }
}

impl Summarised for TrainingSummary {
    fn summary(&self, _: &View) -> String {
        self.lead.clone()
    }
}
