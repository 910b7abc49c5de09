//! How the plan is going.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{Date, Detail, arguments};
use super::summary::{Summarised, some_of};
use crate::judge::freshness;
use crate::model::day::{Day, Span};
use crate::model::labels::Verdict;
use crate::model::plan::{EDIT_COMMANDS, NO_PLAN};
use crate::model::summary::{DayInBrief, PlanProgress, Week};
use crate::model::text::{count, joined};
use crate::model::units::{HOUR, Units};
use crate::model::volume::Size;
use crate::model::workout::WorkoutType;

impl View<'_> {
    pub fn plan(&self) -> Result<Option<PlanProgress>> {
        // A reader whose clock is behind the judging shows what was judged.
        Ok(self.rows.latest("")?.map(|row| freshness::plan_on(row.detail, self.today.max(row.date))))
    }

    /// The plan, or an error that says how to get one.
    pub fn required_plan(&self) -> Result<PlanProgress> {
        self.plan()?
            .with_context(|| self.demo_hint().map_or(NO_PLAN.to_owned(), |hint| format!("{NO_PLAN}. {hint}")))
    }
}

/// A week's volume, in the plan's own measure.
pub struct WeekBar<'a> {
    pub number: i64,
    pub week: &'a Week,
    pub planned: f64,
    pub done: f64,
}

/// With the name of their unit.
pub fn week_bars(plan: &PlanProgress, units: Units) -> (Vec<WeekBar<'_>>, &'static str) {
    let by_distance = plan.measure == Size::Distance;
    let bars = plan.weeks.iter().map(|week| {
        let (planned, done) = if by_distance {
            (week.planned_m / units.length(), week.actual_m / units.length())
        } else {
            (week.planned_s / HOUR, week.actual_s / HOUR)
        };
        WeekBar { number: plan.week_number(week), week, planned, done }
    });
    (bars.collect(), if by_distance { units.road.into() } else { "h" })
}

arguments!(PlanDays {
    /// These four narrow `days`
    from: Option<Date>,
    to: Option<Date>,
    verdict: Option<Verdict>,
    r#type: Option<WorkoutType>,
    /// brief: this week only, or the dates given
    detail: Option<Detail>,
});

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Progress {
    #[serde(flatten)]
    plan: PlanProgress,
    /// From today on, as planned.
    next_long: Option<DayInBrief>,
    /// A tempo, intervals or a race.
    next_hard: Option<DayInBrief>,
    /// In brief: what the athlete can run to change the plan.
    commands: Option<&'static [&'static str]>,
    #[serde(skip)]
    lead: String,
}

pub fn plan_progress(view: &View, asked: PlanDays) -> Result<Progress> {
    let given = view.span_of(asked.from, asked.to)?;
    let mut plan = view.required_plan()?;
    let is_brief = asked.detail == Some(Detail::Brief);
    let is_search = asked.verdict.is_some() || asked.r#type.is_some();
    let this_week = view.week_of(view.today);
    let span = if is_brief && given == Span::ALL { this_week } else { given };

    let next = |kinds: &[WorkoutType]| {
        let mut to_come =
            plan.days.iter().filter(|day| day.date >= view.today && day.verdict == Verdict::Pending);
        to_come
            .find(|day| kinds.contains(&day.kind) && day.execution.is_none() && day.likely_done_on.is_none())
            .cloned()
    };
    let next_long = next(&[WorkoutType::Long]);
    let next_hard = next(&[WorkoutType::Tempo, WorkoutType::Intervals, WorkoutType::Race]);
    plan.days.retain(|day| {
        asked.verdict.is_none_or(|verdict| day.verdict == verdict)
            && asked.r#type.is_none_or(|kind| day.kind == kind)
    });
    let in_all = plan.days.len();
    plan.days.retain(|day| span.contains(day.date));
    let lead = if is_search {
        found_text(&plan.days, &asked, span == this_week && given == Span::ALL, in_all)
    } else {
        standing_text(&plan, span, view)
    };
    // A search is about its days, so it carries one week unless all is asked for.
    if is_brief || (is_search && asked.detail.is_none()) {
        let shown = if is_search { this_week } else { span };
        plan.weeks.retain(|week| week.start + 6 >= shown.from && week.start <= shown.to);
    }
    Ok(Progress { plan, next_long, next_hard, commands: is_brief.then_some(&EDIT_COMMANDS), lead })
}

/// `in_all` is how many the whole plan has.
fn found_text(days: &[DayInBrief], asked: &PlanDays, is_this_week: bool, in_all: usize) -> String {
    let mut words: Vec<&str> =
        asked.verdict.map(<&str>::from).into_iter().chain(asked.r#type.map(<&str>::from)).collect();
    words.dedup();
    let noun = format!("{} {}", words.join(" "), if words.contains(&"rest") { "day" } else { "workout" });
    let named = some_of(days.iter().map(|day| format!("{} on {}", day.title(), day.date.short())));
    let found =
        if days.is_empty() { format!("no {noun}") } else { format!("{}: {named}", count(days.len(), &noun)) };
    match (is_this_week, in_all > days.len()) {
        (true, true) => format!("This week has {found}. The whole plan has {in_all}."),
        (false, true) => format!("Those days have {found}."),
        (_, false) => format!("The plan has {found}."),
    }
}

/// The days that were asked about, or else this week, and then the whole.
fn standing_text(plan: &PlanProgress, span: Span, view: &View) -> String {
    let is_of_one_week = view.week_of(span.from).contains(span.to);
    if span != Span::ALL && !is_of_one_week {
        let so_many = |verdict| {
            plan.days.iter().filter(|day| day.verdict == verdict && day.kind != WorkoutType::Rest).count()
        };
        let [done, missed, pending] = [Verdict::Done, Verdict::Missed, Verdict::Pending].map(so_many);
        return format!(
            "Those days have {} done, {missed} missed and {pending} pending. {}",
            count(done, "workout"),
            whole_text(plan, view.today)
        );
    }
    let day = if is_of_one_week { span.from } else { view.today };
    let week = plan.weeks.iter().find(|week| view.week_of(day).from == week.start);
    joined([week.map(|week| week_text(week, view)), Some(whole_text(plan, view.today))]).unwrap_or_default()
}

/// `This week: 2 of 6 workouts done, 18.0 of 69.0 km; 4 workouts left (51.0 km).`
fn week_text(week: &Week, view: &View) -> String {
    let name = if view.week_of(view.today).from == week.start {
        "This week".to_owned()
    } else {
        format!("The week from {}", week.start.short())
    };
    format!("{name}: {}.", standing_of(week))
}

pub fn standing_of(week: &Week) -> String {
    let missed = if week.missed > 0 { format!(" and {} missed", week.missed) } else { String::new() };
    let left = week.left_text.as_ref().map(|left| format!("; {left}")).unwrap_or_default();
    format!(
        "{} of {} done{missed}, {}{left}",
        week.done,
        count(week.workouts, "workout"),
        week.volume_with_excused()
    )
}

/// `Marathon is in 39 days, on Sun 26 Jul; adherence is 94%.`
pub fn whole_text(plan: &PlanProgress, today: Day) -> String {
    let (name, date) = (plan.race.as_deref().unwrap_or("The plan's last day"), plan.race_date.short());
    let when = match plan.days_to_race {
        _ if today < plan.first_day => format!("The plan starts on {}", plan.first_day.short()),
        ..0 => format!("{name} was on {date}"),
        0 => format!("{name} is today"),
        days => format!("{name} is in {}, on {date}", count(days, "day")),
    };
    let adherence = plan.adherence.map(|share| format!("; adherence is {:.0}%", share * 100.0));
    format!("{when}{}.", adherence.unwrap_or_default())
}

impl Summarised for Progress {
    fn summary(&self, _: &View) -> String {
        self.lead.clone()
    }
}
