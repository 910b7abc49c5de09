//! Fitness (CTL), fatigue (ATL) and form (TSB), day by day.

use strum::VariantArray;

use super::activities::History;
use super::calendar::Calendar;
use super::daily::Sums;
use super::plan::edits::Prescription;
use super::stats::Spread;
use super::{bands, notes};
use crate::model::day::{Day, Span};
use crate::model::facts::Rules;
use crate::model::judgment::{Row, TrainingLoad};
use crate::model::labels::TsbZone;
use crate::model::metric::{Metric, Series};
use crate::model::note::OwnNote;
use crate::model::summary::{ChartRange, FormCurve, FormPoint, LoadStatus, TodaySoFar, ZonedForm};
use crate::model::text::joined;
use crate::model::units::{Load, Measure, Metres, Units, round};

/// Three time constants of the default CTL: by then a start from zero is 95% forgotten.
const WARM_UP_DAYS: i64 = 126;
/// After so many days with no load, fitness lags behind any training, and form reads far too low.
const LONG_GAP_DAYS: i64 = 14;
/// It has caught up a week after as many days again, or after this many.
const CAUGHT_UP_WITHIN_DAYS: i64 = 63;
const CHART_POINTS: usize = 370;
const CHART_POINTS_AHEAD: usize = 130;

#[derive(Debug, Clone, Copy)]
pub struct FormDay {
    pub date: Day,
    pub ctl: f64,
    pub atl: f64,
    /// The part of CTL that comes from estimated loads.
    estimated_ctl: f64,
    load: Load,
    sums: Sums,
}

impl FormDay {
    fn seed(date: Day, level: f64) -> FormDay {
        FormDay { date, ctl: level, atl: level, estimated_ctl: 0.0, load: Load(0.0), sums: Sums::default() }
    }

    fn next(&self, history: &History, planned: Load, rules: &Rules) -> FormDay {
        let unseen = planned + history.hidden_load(self.date + 1);
        let mut day = FormDay { load: unseen, ..FormDay::seed(self.date + 1, 0.0) };
        let mut estimated = Load(0.0);
        for (activity, share) in history.on(day.date) {
            day.load = day.load + activity.load * share;
            day.sums.add(activity, share);
            if activity.load_source.is_estimate() {
                estimated = estimated + activity.load * share;
            }
        }
        let toward = |old: f64, load: Load, days: f64| old + (load.0 - old) * (1.0 - (-1.0 / days).exp());
        FormDay {
            ctl: toward(self.ctl, day.load, rules.ctl_days),
            atl: toward(self.atl, day.load, rules.atl_days),
            estimated_ctl: toward(self.estimated_ctl, estimated, rules.ctl_days),
            ..day
        }
    }

    pub fn tsb(&self) -> f64 {
        self.ctl - self.atl
    }

    fn zone(&self) -> TsbZone {
        bands::tsb_zone(Some(self.tsb()))
    }

    fn tsb_to(&self, decimals: i32) -> f64 {
        bands::shown(self.tsb(), decimals, |tsb| bands::tsb_zone(Some(tsb)))
    }

    fn point(&self) -> FormPoint {
        FormPoint { date: self.date, ctl: round(self.ctl, 1), atl: round(self.atl, 1), tsb: self.tsb_to(1) }
    }

    pub fn zoned(&self) -> ZonedForm {
        ZonedForm { form: self.point(), tsb_zone: self.zone() }
    }

    fn detail(&self, notes: &[OwnNote]) -> TrainingLoad {
        let if_any = |distance: Metres| Metres::measured(distance.rounded(1).0);
        TrainingLoad {
            load: self.load.rounded(4),
            ctl: round(self.ctl, 4),
            atl: round(self.atl, 4),
            tsb: self.tsb_to(4),
            tsb_shown: self.tsb_to(1),
            run_m: self.sums.run.rounded(1),
            training_s: self.sums.time.rounded(1),
            ride_m: if_any(self.sums.ride),
            swim_m: if_any(self.sums.swim),
            ascent_m: if_any(self.sums.ascent),
            efficiency: self.sums.efficiency().map(|efficiency| round(efficiency, 3)),
            rpe: notes::rpe_on(notes, self.date),
        }
    }
}

#[derive(Default)]
pub struct Form {
    /// Every day from the first activity to today.
    days: Vec<FormDay>,
    closed: usize,
    /// The day before the first activity, where `load.initial` gives it a value.
    seed: Option<FormDay>,
    /// The spells that follow long gaps, in order.
    catching_up: Vec<Span>,
}

impl Form {
    pub fn new(history: &History, rules: &Rules, calendar: &Calendar) -> Form {
        let trained_on = history.days();
        let Some(&first) = trained_on.first() else { return Form::default() };
        let seed = FormDay::seed(first - 1, rules.initial_load);
        let step = |state: &mut FormDay, _| {
            *state = state.next(history, Load(0.0), rules);
            Some(*state)
        };
        let days: Vec<FormDay> = Span { from: first, to: calendar.today }.iter().scan(seed, step).collect();
        let closed = days.partition_point(|day| calendar.is_closed(day.date));
        let after_a_gap = |pair: &[Day]| {
            let (back, gap) = (pair[1], pair[1] - pair[0] - 1);
            (gap >= LONG_GAP_DAYS)
                .then(|| Span { from: back, to: back + (gap + 7).min(CAUGHT_UP_WITHIN_DAYS) })
        };
        let catching_up = trained_on.windows(2).filter_map(after_a_gap).collect();
        Form { days, closed, seed: (rules.initial_load > 0.0).then_some(seed), catching_up }
    }

    fn closed_days(&self) -> &[FormDay] {
        &self.days[..self.closed]
    }

    fn current(&self) -> Option<&FormDay> {
        self.closed_days().last().or(self.seed.as_ref())
    }

    pub fn first_day(&self) -> Option<Day> {
        self.days.first().map(|day| day.date)
    }

    /// A closed day's form.
    pub fn on(&self, day: Day) -> Option<&FormDay> {
        self.closed_days().get(usize::try_from(day - self.first_day()?).ok()?)
    }

    pub fn is_warming_up(&self, day: Day) -> bool {
        self.seed.is_none() && self.first_day().is_none_or(|first| day - first < WARM_UP_DAYS)
    }

    pub fn is_catching_up(&self, day: Day) -> bool {
        let begun = Span::ending(day, CAUGHT_UP_WITHIN_DAYS + 1).cut(&self.catching_up, |spell| spell.from);
        begun.iter().any(|spell| spell.contains(day))
    }

    pub fn rows(&self, notes: &[OwnNote]) -> impl Iterator<Item = Row<TrainingLoad>> {
        let row = |day: &FormDay| Row {
            value: Some(day.tsb_to(4)),
            ..Row::plain(day.date, day.zone(), day.detail(notes))
        };
        self.closed_days().iter().map(row)
    }

    /// The last weeks of a training metric, which is all that the default windows need.
    pub fn series(&self, metric: Metric, notes: &[OwnNote], units: Units) -> Series {
        let recent = &self.closed_days()[self.closed.saturating_sub(bands::BASELINE_DAYS as usize)..];
        recent.iter().filter_map(|day| Some((day.date, day.detail(notes).metric(metric, units)?))).collect()
    }

    pub fn status(
        &self,
        history: &History,
        is_after_time_off: bool,
        calendar: &Calendar,
    ) -> Option<Row<LoadStatus>> {
        let (current, today) = (self.current()?, self.days.last()?);
        let ctl_before = |days: i64| self.on(current.date - days).map(|day| day.ctl);
        let (ctl_pct_change_14d, ctl_direction) = bands::change(Some(current.ctl), ctl_before(14));
        let week = Spread::of(self.closed_days().iter().rev().take(7).map(|day| day.load.0));
        let monotony = week.filter(|week| week.n == 7).map(|week| round(week.mean / week.population_sd(), 2));
        let ramp_7d = ctl_before(7).map(|then| round(current.ctl - then, 1));
        let warming_up = self.is_warming_up(current.date);
        let notes = [
            (current.date < calendar.today - 1).then(|| {
                let upload = if calendar.awaits_a_watch() { "the watch's upload" } else { "the next upload" };
                format!("This is {}'s form: the days since await {upload}.", current.date.weekday())
            }),
            (is_after_time_off && current.zone() == TsbZone::Fresh)
                .then(|| "That comes from days without training, and is no sign of good form.".to_owned()),
            warming_up.then(|| {
                "Still warming up: with a short history, fitness reads low and form worse than it is."
                    .to_owned()
            }),
        ];
        let status = LoadStatus {
            current: current.point(),
            tsb_zone: current.zone(),
            ctl_pct_change_14d,
            ctl_direction,
            today_so_far: TodaySoFar { load: today.load.rounded(1), form: today.zoned() },
            warming_up,
            estimated_share: if current.ctl > 0.0 {
                round(current.estimated_ctl / current.ctl, 2)
            } else {
                0.0
            },
            ramp_7d,
            ramp_label: ramp_7d.map(bands::ramp),
            monotony: monotony.filter(|monotony| monotony.is_finite()),
            monotony_label: monotony.filter(|monotony| !monotony.is_nan()).map(bands::monotony),
            estimates: history.basis,
            note: joined(notes),
            history_30d: self.closed_days().iter().rev().take(30).map(FormDay::point).collect(),
        };
        Some(Row::plain(calendar.today, status.tsb_zone, status))
    }

    /// From the first open day to the eve of the race, with what was recorded and what is still planned.
    pub fn ahead(
        &self,
        history: &History,
        to_do: &[&Prescription],
        race: Option<Day>,
        rules: &Rules,
        calendar: &Calendar,
    ) -> Vec<FormDay> {
        let Some((current, race)) = self.current().zip(race.filter(|race| *race >= calendar.today)) else {
            return Vec::new();
        };
        let habits = history.habits(calendar.today);
        let step = |state: &mut FormDay, day| {
            let planned =
                Span::day(day).cut(to_do, |owed| owed.date).iter().map(|owed| habits.load_of(&owed.workout));
            *state = state.next(history, planned.sum(), rules);
            Some(*state)
        };
        let days = Span { from: current.date + 1, to: race - 1 }.iter().scan(*current, step);
        std::iter::once(*current).chain(days).collect()
    }

    pub fn curves(&self, ahead: &[FormDay], today: Day) -> Vec<Row<FormCurve>> {
        // Thinned from the newest end, so that the last point is always there.
        let thinned = |days: &[FormDay], most: usize| -> Vec<ZonedForm> {
            let step = days.len().div_ceil(most).max(1);
            days.iter().rev().step_by(step).rev().map(FormDay::zoned).collect()
        };
        let curve = |&range: &ChartRange| {
            let days = range.days().map_or(self.closed, |days| days as usize);
            let past = &self.closed_days()[self.closed.saturating_sub(days)..];
            let curve = FormCurve {
                past: thinned(past, CHART_POINTS),
                ahead: thinned(ahead, CHART_POINTS_AHEAD),
                zones: bands::tsb_zones(),
            };
            Some(Row { subject: range.to_string(), ..Row::plain(today, past.last()?.zone(), curve) })
        };
        ChartRange::VARIANTS.iter().filter_map(curve).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::activities::history;
    use crate::model::activity::{ActivityId, Recording, Sport, Start};
    use crate::model::activity_type::ActivityType;
    use crate::model::facts::Facts;
    use crate::model::source::Source;
    use crate::model::units::HOUR;
    use crate::model::workout::{Workout, WorkoutType};

    const TODAY: Day = Day::literal(2026, 6, 15);

    /// An hour's run with a load of 100 on each of the days before today.
    fn daily_runs(days: i64) -> Facts {
        let run = |day: Day| Recording {
            duration: Some(HOUR),
            typed_load: Some(Load(100.0)),
            ..Recording::new(
                ActivityId(day.to_string()),
                Source::Manual,
                Start::SomeTimeOn(day),
                ActivityType::Running,
            )
        };
        Facts { recordings: Span::ending(TODAY - 1, days).iter().map(run).collect(), ..Facts::default() }
    }

    fn form_of<'a>(facts: &'a Facts, rules: &Rules) -> (Form, History<'a>, Calendar) {
        let now = TODAY.midnight().and_utc();
        let (history, calendar) = (history(facts, &[], &[], rules, now), Calendar::new(facts, rules, now));
        (Form::new(&history, rules, &calendar), history, calendar)
    }

    #[test]
    fn form_ahead_prices_what_is_owed_and_stops_on_the_eve_of_the_race() {
        let (facts, rules) = (daily_runs(42), Rules::default());
        let (form, history, calendar) = form_of(&facts, &rules);
        let owed = |date, kind| Prescription {
            origin: String::new(),
            plan_id: 1,
            id: String::new(),
            date,
            workout: Workout { sport: Sport::Run, kind, duration: Some(HOUR), ..Workout::rest() },
            excused: None,
        };
        let to_do = [&owed(TODAY, WorkoutType::Tempo), &owed(TODAY + 2, WorkoutType::Race)];
        let ahead = form.ahead(&history, &to_do, Some(TODAY + 2), &rules, &calendar);
        // A hard hour costs 130: 63.21 + 66.79 (1 - e^(-1/42)) is 64.78, and 99.75 + 30.25 (1 - e^(-1/7)) is 103.78.
        let points =
            [(TODAY - 1, 63.2, 99.8, -36.5), (TODAY, 64.8, 103.8, -39.0), (TODAY + 1, 63.3, 90.0, -26.7)];
        let points = points.map(|(date, ctl, atl, tsb)| FormPoint { date, ctl, atl, tsb });
        assert_eq!(ahead.iter().map(FormDay::point).collect::<Vec<_>>(), points);
        assert!(form.ahead(&history, &to_do, Some(TODAY - 1), &rules, &calendar).is_empty());
    }

    #[test]
    fn each_curve_covers_its_range_and_ends_on_the_last_closed_day() {
        let (facts, rules) = (daily_runs(1000), Rules::default());
        let curves = form_of(&facts, &rules).0.curves(&[], TODAY);
        let extent = |row: &Row<FormCurve>| {
            let past = &row.detail.past;
            (past.len(), TODAY - past[0].form.date, TODAY - past[past.len() - 1].form.date)
        };
        assert_eq!(
            curves.iter().map(extent).collect::<Vec<_>>(),
            [(91, 91, 1), (182, 182, 1), (365, 365, 1), (334, 1000, 1)]
        );
    }
}
