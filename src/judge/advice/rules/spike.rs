//! One session against the longest of the 30 days before. Over 10% more is noted. Over 30% more is cut to 10%, and
//! so is over 10% soon after a break.

use super::comeback;
use crate::judge::advice::agenda::{Agenda, Why};
use crate::judge::advice::scale::{Scale, greater, percent_over, sizes};
use crate::judge::advice::situation::{Session, Situation, longest, within};
use crate::model::activity::Sport;
use crate::model::advice::Topic;
use crate::model::day::{Day, Span};
use crate::model::units::Volume;

const BASE_DAYS: i64 = 30;
const SESSIONS_OF_A_BASE: usize = 3;
/// With a shorter history, the athlete's longest session may not be in it.
const KNOWN_DAYS: i64 = 14;
const NOTED_ABOVE: f64 = 1.1;
const CUT_ABOVE: f64 = 1.3;
const TENDER_AFTER_A_BREAK_DAYS: i64 = 14;
/// Published plans have jumps too, so one is raised only shortly before, and a leap a little sooner.
const LEAP_ABOVE: f64 = 1.5;
const LEAP_NOTICE_DAYS: i64 = 4;
const NOTICE_DAYS: i64 = 2;

pub struct Jump {
    sport: Sport,
    volume: Volume,
    base: Volume,
}

impl Jump {
    /// None where it is no jump, or the sessions reach back less than `known_days`.
    pub fn to(volume: Volume, sport: Sport, day: Day, sessions: &[Session], known_days: i64) -> Option<Jump> {
        let base_days = Span::ending(day - 1, BASE_DAYS);
        let before = within(sessions, sport, base_days);
        let is_known =
            before.clone().count() >= SESSIONS_OF_A_BASE && day - before.clone().next()?.day >= known_days;
        let base = longest(sessions, sport, base_days).filter(|base| base.0 > 0.0)?;
        let is_a_jump = volume / base > NOTED_ABOVE + 1e-9 && volume.0 - base.0 >= sizes(sport).step.0 - 1e-6;
        (is_known && is_a_jump && Sport::ENDURANCE.contains(&sport)).then_some(Jump { sport, volume, base })
    }

    pub fn is_steep(&self) -> bool {
        self.volume / self.base > CUT_ABOVE + 1e-9
    }

    /// From a short base, a tenth more would be no progress at all.
    fn safe(&self) -> Volume {
        greater(self.base * NOTED_ABOVE, self.base + sizes(self.sport).step * 0.5)
    }

    /// `28 km is 56% more than the longest run of the 30 days before, 18 km`
    pub fn clause(&self, scale: &Scale) -> String {
        format!(
            "{} is {} more than the longest {} of the {BASE_DAYS} days before, {}",
            scale.text(self.sport, self.volume),
            percent_over(self.volume, self.base),
            self.sport.noun(),
            scale.text(self.sport, self.base)
        )
    }
}

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    let mut sessions = agenda.sessions();
    let comebacks = comeback::all(situation, &sessions);
    for place in agenda.open(Span::ALL, None) {
        let item = &agenda.items()[place];
        let (day, sport) = (item.date, item.workout.sport);
        let Some(jump) = Jump::to(item.volume, sport, day, &sessions, KNOWN_DAYS) else { continue };
        let mut returns =
            comebacks.iter().filter(|comeback| comeback.builds_back_in(sport)).map(|comeback| comeback.days);
        // The way back has its own, lower limit.
        if returns.clone().any(|days| days.contains(day)) {
            continue;
        }
        if jump.is_steep() || returns.any(|days| (0..=TENDER_AFTER_A_BREAK_DAYS).contains(&(day - days.to))) {
            let notice = if jump.volume / jump.base > LEAP_ABOVE { LEAP_NOTICE_DAYS } else { NOTICE_DAYS };
            agenda.cut(
                place,
                jump.safe(),
                &Why { notice, ..Why::new(Topic::Spike, jump.clause(&situation.scale)) },
            );
            sessions = agenda.sessions();
        }
    }
}

pub fn note(situation: &Situation, agenda: &Agenda, sessions: &[Session]) -> Option<String> {
    let today = situation.today;
    for item in
        agenda.on(Span { from: today, to: today + LEAP_NOTICE_DAYS }).filter(|item| !item.workout.is_race())
    {
        let on = format!("On {}", item.date.short());
        if let Some(why) = item.whys.iter().find(|why| why.topic == Topic::Spike) {
            if item.date == today {
                return Some("A jump in the longest session goes with more injuries, so build up by about a tenth at a time.".to_owned());
            }
            return Some(format!("{on}, {}. Jumps like that go with more injuries.", why.clause));
        }
        let jump = Jump::to(item.volume, item.workout.sport, item.date, sessions, KNOWN_DAYS);
        if let Some(jump) = jump.filter(|_| item.date - today <= NOTICE_DAYS && !item.is_changed()) {
            return Some(format!(
                "{on}, {}. Go slowly, and stop early if anything hurts.",
                jump.clause(&situation.scale)
            ));
        }
    }
    None
}
