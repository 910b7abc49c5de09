//! The agenda in words: today, tomorrow, and the next key workout.

use super::agenda::{Agenda, Item, Limit, Why};
use super::situation::Situation;
use crate::model::advice::Topic;
use crate::model::day::Span;
use crate::model::labels::Readiness;
use crate::model::summary::Pacing;
use crate::model::text::{listing, one_line, sentence};
use crate::model::workout::{Workout, WorkoutType};

const NEXT_KEY_WITHIN_DAYS: i64 = 14;

pub struct Words<'a> {
    pub situation: &'a Situation<'a>,
    pub agenda: &'a Agenda<'a>,
    pub pacing: Option<&'a Pacing>,
}

impl<'a> Words<'a> {
    /// Those that were planned for today, whatever became of them.
    fn todays(&self) -> impl Iterator<Item = &'a Item<'a>> + Clone {
        let today = self.situation.today;
        self.agenda.items().iter().filter(move |item| item.planned.date == today)
    }

    fn has_trained(&self) -> bool {
        self.situation.past.last().is_some_and(|session| session.day == self.situation.today)
    }

    fn title(&self, workout: &Workout) -> String {
        workout.title(self.situation.scale.units).trim_end_matches('.').to_owned()
    }

    fn readiness(&self) -> Readiness {
        self.situation.readiness.today.label
    }

    /// One or two sentences.
    pub fn today(&self) -> String {
        let today = self.situation.today;
        if let Some(excuse) = self.situation.excuses.get(&today) {
            let reason = excuse.reason.map(|reason| format!(" ({})", one_line(reason))).unwrap_or_default();
            if excuse.is_away {
                return format!("Nothing is owed today: you are away{reason}.");
            }
            let last = Span { from: today, ..Span::ALL }
                .iter()
                .take_while(|day| self.situation.is_ill_on(*day))
                .last();
            let through = last.filter(|last| *last > today).map(|last| format!(" through {}", last.short()));
            return format!("Rest today: you are excused{reason}{}.", through.unwrap_or_default());
        }
        if self.agenda.race_today().is_some() {
            return self.on_race_day();
        }
        if self.todays().next().is_some() {
            return self.with_workouts();
        }
        self.with_nothing_left()
    }

    fn on_race_day(&self) -> String {
        let races: Vec<String> = self
            .todays()
            .filter(|item| item.workout.is_race())
            .map(|item| self.title(&item.workout))
            .collect();
        let opening = format!("{} {} today", listing(&races), if races.len() == 1 { "is" } else { "are" });
        if self.agenda.races_unready() {
            return match &self.agenda.limit_today {
                Some((_, Why { topic: Topic::Illness, .. })) => format!(
                    "{opening}. So soon after illness or injury, start only if you are quite well, and not for a time."
                ),
                _ => format!("{opening}. After your break, start slowly, and be content to finish."),
            };
        }
        let pacing =
            self.pacing.filter(|pacing| pacing.race_date == self.situation.today && races.len() == 1);
        let pace = pacing.map(|pacing| format!(", and {}", pacing.clause)).unwrap_or_default();
        let night = match self.readiness() {
            Readiness::Rest => {
                "; nerves can lower your readiness, but do not start if you have a fever or feel ill"
            }
            Readiness::Easy => "; a short or restless night before a race is common, and costs little",
            Readiness::Go | Readiness::Unknown => "",
        };
        format!("{opening}. Race as planned{pace}{night}.")
    }

    fn with_workouts(&self) -> String {
        let is_today = |item: &&Item| !item.is_dropped && item.date == self.situation.today;
        let kept: Vec<String> =
            self.todays().filter(is_today).map(|item| self.with_figures(&item.workout)).collect();
        let changed: Vec<&Item> = self.todays().filter(|item| item.is_changed()).collect();
        let opening = match (kept.is_empty(), self.has_trained()) {
            (true, true) => "Do no more today".to_owned(),
            (true, false) => "Rest today".to_owned(),
            (false, _) => kept.join("; and "),
        };
        let Some(why) = changed.first().and_then(|item| item.whys.first()) else {
            return format!("{opening}.{}", self.caution());
        };
        let old = listing(&changed.iter().map(|item| self.title(&item.planned.workout)).collect::<Vec<_>>());
        match changed.as_slice() {
            [moved] if moved.date != moved.planned.date => {
                format!("{opening}, and do {old} tomorrow: {}.", why.clause)
            }
            _ if changed.iter().all(|item| item.is_dropped) => {
                format!("{opening}, and leave out {old}: {}.", why.clause)
            }
            _ => format!("{opening}. That is in place of {old}, because {}.", why.clause),
        }
    }

    /// For workouts that stand as they are though today has a limit: easy ones, and an older plan's.
    fn caution(&self) -> String {
        match &self.agenda.limit_today {
            Some((Limit::Rest, why)) => format!(" Rest would be better: {}.", why.clause),
            Some((Limit::Easy, why)) if self.todays().any(Item::is_hard) => {
                format!(" Keep it gentle: {}.", why.clause)
            }
            _ if self.readiness() == Readiness::Easy => " Keep it gentle: your readiness is low.".to_owned(),
            _ if self.situation.history.withholds(Span::day(self.situation.today)) => {
                " You have trained today, but its source withholds what you did: if that was it, do no more."
                    .to_owned()
            }
            _ => String::new(),
        }
    }

    /// `Tempo 10 km: tempo pace is 4:30-4:50/km`
    fn with_figures(&self, workout: &Workout) -> String {
        let Situation { graded, facts, history, today, scale, .. } = self.situation;
        match graded.briefing(workout, *today, facts, history, scale.units) {
            Some(figures) => format!("{}: {figures}", self.title(workout)),
            None => self.title(workout),
        }
    }

    fn with_nothing_left(&self) -> String {
        let (situation, today) = (self.situation, self.situation.today);
        let planned = situation.graded.on(Span::day(today));
        if let Some(owed) = planned.iter().find(|day| day.prescription.is_owed()) {
            let elsewhere = owed.row.detail.moved_to.or(owed.row.detail.likely_done_on);
            return match elsewhere.filter(|_| situation.activities(Span::day(today)).is_empty()) {
                Some(day) => format!("Rest today: its workout was done on {}.", day.weekday()),
                None => "Nothing more is due today.".to_owned(),
            };
        }
        match (situation.is_in_a_plan(today), self.has_trained()) {
            (true, false) => "A rest day.".to_owned(),
            (true, true) => "Nothing more is due today.".to_owned(),
            (false, true) => format!("{} You have trained today, and that is enough.", self.lack_of_plan()),
            (false, false) => format!("{} {}", self.how_hard(), self.lack_of_plan()),
        }
    }

    fn how_hard(&self) -> String {
        let situation = self.situation;
        match &self.agenda.limit_today {
            Some((Limit::Rest, why)) => format!("Rest today: {}.", why.clause),
            Some((Limit::Easy, why)) => format!("Rest or keep it easy today: {}.", why.clause),
            None if self.agenda.on(Span::day(situation.today + 1)).any(Item::is_hard) => {
                "Rest or keep it easy today: tomorrow is a hard day.".to_owned()
            }
            None if situation.history.withholds(Span::ending(situation.today, 2)) => {
                "Go by feel today, and keep it easy if your last session was hard: its source withholds it."
                    .to_owned()
            }
            None => match situation.past.last() {
                Some(last)
                    if situation.is_covered(situation.today - 1) || self.readiness() == Readiness::Go =>
                {
                    let easy = Workout { sport: last.sport, kind: WorkoutType::Easy, ..Workout::rest() };
                    let figures = situation.graded.briefing(
                        &easy,
                        situation.today,
                        situation.facts,
                        situation.history,
                        situation.scale.units,
                    );
                    let figures = figures.map(|figures| format!("; for a {}, {figures}", last.sport.noun()));
                    format!("Today may be as hard as you like{}.", figures.unwrap_or_default())
                }
                _ => "Go by feel today: nothing that is known speaks against a hard day.".to_owned(),
            },
        }
    }

    fn lack_of_plan(&self) -> String {
        let active = self.situation.graded.active();
        match active.first().zip(active.last()) {
            Some((first, _)) if first.row.date > self.situation.today => {
                format!("The plan starts on {}.", first.row.date.short())
            }
            Some(_) => "The plan has ended; `formd plan import` adds the next.".to_owned(),
            None => "There is no plan; `formd plan import` adds one.".to_owned(),
        }
    }

    /// What the label of readiness means for today, given all else that is known.
    pub fn for_readiness(&self) -> Option<&'static str> {
        let limit = self.agenda.limit_today.as_ref().map(|(limit, why)| (*limit, why.topic));
        let has_workout = self.todays().next().is_some();
        let is_changed = self.todays().any(Item::is_changed);
        Some(match (self.readiness(), limit) {
            (Readiness::Unknown, _) => return None,
            _ if self.agenda.races_unready() => "race with care",
            _ if self.agenda.race_today().is_some() => "race as planned",
            (Readiness::Rest, _) => "take the day off",
            (_, Some((Limit::Rest, _))) => "rest all the same, since a watch cannot tell that you are well",
            (Readiness::Easy, _) if has_workout => "keep today's session short and gentle",
            (Readiness::Go, _) if is_changed => "follow today's advice all the same",
            (Readiness::Go, Some((_, Topic::Recovery))) if !has_workout => "recover all the same",
            (Readiness::Go, _) if has_workout => "train as planned",
            _ => return None,
        })
    }

    /// `Easy run 4 km, in place of Easy 8 km`
    fn coming(&self, item: &Item) -> String {
        let title = self.title(&item.workout);
        if *item.workout == item.planned.workout {
            title
        } else {
            format!("{title}, in place of {}", self.title(&item.planned.workout))
        }
    }

    pub fn tomorrow(&self) -> Option<String> {
        let (situation, day) = (self.situation, self.situation.today + 1);
        // Today's words tell of a workout that is put off.
        let (put_off, own): (Vec<&Item>, Vec<&Item>) =
            self.agenda.on(Span::day(day)).partition(|item| item.planned.date != day);
        let left_out = self
            .agenda
            .items()
            .iter()
            .filter(|item| item.planned.date == day && (item.is_dropped || item.date != day));
        let left_out = listing(&left_out.map(|item| self.title(&item.planned.workout)).collect::<Vec<_>>());
        let text = if !own.is_empty() {
            own.iter().map(|item| self.coming(item)).collect::<Vec<_>>().join("; and ")
        } else if !left_out.is_empty() {
            format!("rest, in place of {left_out}")
        } else if put_off.is_empty() && situation.is_in_a_plan(day) && !situation.excuses.contains_key(&day) {
            "rest".to_owned()
        } else {
            return None;
        };
        Some(sentence(&format!("Tomorrow: {text}")))
    }

    /// None where that is tomorrow's workout, or the goal race, which has its own countdown.
    pub fn next_key(&self) -> Option<String> {
        let today = self.situation.today;
        let coming = self.agenda.on(Span { from: today + 1, to: today + NEXT_KEY_WITHIN_DAYS });
        let key = coming.filter(|item| item.is_hard()).min_by_key(|item| item.date)?;
        let is_the_goal = self.situation.coming_race().is_some_and(|race| race.id == key.planned.id);
        (key.date > today + 1 && !is_the_goal)
            .then(|| format!("Key workout: {}, on {}.", self.title(&key.workout), key.date.short()))
    }
}
