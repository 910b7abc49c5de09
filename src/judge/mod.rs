//! The judge: a pure function from facts, rules and an instant to every judgment.
//! Nothing in here reads a clock, the network or SQL.

mod activities;
mod advice;
mod bands;
mod baseline;
mod calendar;
pub mod changes;
mod daily;
mod easy_days;
mod form;
pub mod freshness;
mod glitch;
mod ledger;
pub mod news;
mod notes;
pub mod plan;
mod race;
mod readiness;
pub mod records;
mod scales;
mod stats;
mod thresholds;
mod trust;
pub mod volume;
mod warnings;
pub mod windows;
pub mod zone_sets;

use strum::VariantArray;

use crate::model::analysis::Search;
use crate::model::backtest::Backtest;
use crate::model::day::Moment;
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{Detail, Judgment, Row};
use crate::model::metric::Metric;
use crate::model::note::OwnNote;
use advice::Situation;
use calendar::Calendar;
use readiness::Mornings;

pub use activities::impossible;

pub struct Judged {
    /// Every judgment, in the order of the table's key.
    pub rows: Vec<Judgment>,
    /// The searches of samples that some verdict is still without. Given their results, the judge says more.
    pub searches_wanted: Vec<Search>,
}

pub fn judge(facts: &Facts, rules: &Rules, now: Moment) -> Judged {
    let readings = trust::readings(&facts.readings);
    let prescriptions = plan::edits::timeline(&facts.plans, &facts.library);
    let history = activities::history(facts, &readings, &prescriptions, rules, now);
    let calendar = Calendar { withheld: history.withheld.clone(), ..Calendar::new(facts, rules, now) };
    let wellness = baseline::Wellness::new(&readings, &calendar);
    let form = form::Form::new(&history, rules, &calendar);
    let mut rows = Vec::new();
    let mut mornings = Mornings::judge(&wellness, &form, &calendar, |row| add(&mut rows, [row]));
    let mut graded = plan::grade(facts, &prescriptions, &history, rules, &calendar);
    graded.credit_heeded(&mornings);
    let ahead = form.ahead(&history, &graded.still_to_do(), graded.race_date(), rules, &calendar);
    let situation = Situation::new(facts, &history, &graded, &mornings, rules, &calendar);
    let setbacks = advice::setbacks(&situation);
    let mut outlook =
        race::outlook(&history.counted, &graded, &ahead, &setbacks, rules.units, calendar.today);
    let advice = advice::advise(&situation, &outlook.detail);
    if advice.races_unready {
        outlook.detail.pacing = None;
    }
    let status = form.status(&history, situation.is_after_time_off(&setbacks), &calendar);
    mornings.today.detail.advice = advice.for_readiness.map(str::to_owned);

    let mut tallies = Vec::with_capacity(history.counted.len());
    let activities = history.rows(|activity| graded.says_of(activity), rules.units);
    add(&mut rows, activities.inspect(|row| tallies.extend(row.detail.tally())));
    add(&mut rows, ledger::months(&tallies));
    add(&mut rows, ledger::overview(&tallies, &history, &graded, rules, &calendar));
    add(
        &mut rows,
        history.thresholds.rows(&history.counted, history.run_pace(calendar.today), calendar.today),
    );
    rows.extend(records::rows(&history.counted, calendar.today));
    add(&mut rows, graded.paces(facts, &history, rules.units, calendar.today));
    add(&mut rows, notes::rows(&facts.notes));
    add(&mut rows, form.rows(&facts.notes));
    add(&mut rows, status);
    add(&mut rows, form.curves(&ahead, calendar.today));
    add(&mut rows, [mornings.today]);
    add(&mut rows, advice.changes);
    add(&mut rows, [advice.guidance]);
    add(&mut rows, [advice.review]);
    add(&mut rows, wellness.recovery(calendar.today));
    add(&mut rows, graded.progress(&history, &outlook.detail, rules, calendar.today));
    add(&mut rows, [outlook]);
    add(&mut rows, [race::history::row(&history.counted, &setbacks, rules.units, calendar.today)]);
    add(&mut rows, [freshness::row(facts, &history, &wellness, rules, &calendar)]);
    add_default_windows(&mut rows, &wellness, &form, &facts.notes, rules, &calendar);
    add(&mut rows, graded.origins());
    add(&mut rows, plan::edited::rows(facts, &prescriptions));
    add(&mut rows, graded.days.into_iter().map(|day| day.row));
    Judged { rows: in_key_order(wellness.rows, rows), searches_wanted: graded.searches_wanted }
}

fn add_default_windows(
    rows: &mut Vec<Judgment>,
    wellness: &baseline::Wellness,
    form: &form::Form,
    notes: &[OwnNote],
    rules: &Rules,
    calendar: &Calendar,
) {
    for &metric in Metric::VARIANTS {
        let series =
            wellness.series(metric).cloned().unwrap_or_else(|| form.series(metric, notes, rules.units));
        if let Some((trend, comparison)) = windows::default_rows(metric, &series, rules.units, calendar) {
            add(rows, [trend]);
            add(rows, [comparison]);
        }
    }
}

/// Each past race, predicted from what was known the day before.
pub fn backtest(facts: &Facts, rules: &Rules, now: Moment) -> Backtest {
    let prescriptions = plan::edits::timeline(&facts.plans, &facts.library);
    let history = activities::history(facts, &trust::readings(&facts.readings), &prescriptions, rules, now);
    race::backtest(&history.counted, rules.units)
}

/// Grows the longer list in place, since a copy of it would set the daemon's peak memory.
fn in_key_order(mut longer: Vec<Judgment>, shorter: Vec<Judgment>) -> Vec<Judgment> {
    longer.reserve_exact(shorter.len());
    longer.extend(shorter);
    longer.sort_unstable_by(|a, b| (a.kind, a.date, &a.subject).cmp(&(b.kind, b.date, &b.subject)));
    longer
}

fn add<D: Detail>(rows: &mut Vec<Judgment>, more: impl IntoIterator<Item = Row<D>>) {
    rows.extend(more.into_iter().map(Judgment::from));
}
