//! After four or five days lost: one easy session first. From six: easy only, for about as long as the break, at half
//! and then three quarters of the volume before it. After more than four weeks, it starts at a third.

use crate::judge::advice::agenda::{Agenda, Limit, Why};
use crate::judge::advice::allowance::Allowance;
use crate::judge::advice::breaks::{self, Break};
use crate::judge::advice::scale::{greater, sizes};
use crate::judge::advice::situation::{Session, Situation, within};
use crate::model::activity::Sport;
use crate::model::advice::Topic;
use crate::model::day::{Day, Span};
use crate::model::units::Volume;

const BUILD_BACK_FROM_DAYS: i64 = 6;
const IN_THIRDS_ABOVE_DAYS: i64 = 28;
const HALVES: &[f64] = &[0.5, 0.75];
const THIRDS: &[f64] = &[1.0 / 3.0, 0.5, 0.75];
const MOST_WEEKS: i64 = 9;
/// Whoever has done a week at this share of the old volume is back, whatever the table says.
const BACK_AT_SHARE: f64 = 0.9;
/// The note comes this long before a return that lies ahead.
pub const NOTE_AHEAD_DAYS: i64 = 7;

/// The way back from one break.
pub struct Comeback {
    from: Break,
    pub days: Span,
    /// Of the old volume, for equal parts of the days. Empty where one easy session will do.
    shares: &'static [f64],
}

impl Comeback {
    fn after(from: Break) -> Comeback {
        let weeks = ((from.days_lost + 3) / 7).clamp(1, MOST_WEEKS);
        let (days, shares) = match from.days_lost {
            ..BUILD_BACK_FROM_DAYS => (1, &[][..]),
            BUILD_BACK_FROM_DAYS..=IN_THIRDS_ABOVE_DAYS => (weeks * 7, HALVES),
            _ => (weeks * 7, THIRDS),
        };
        Comeback { from, days: Span { from: from.back(), to: from.back() + (days - 1) }, shares }
    }

    pub fn builds_back(&self) -> bool {
        !self.shares.is_empty()
    }

    pub fn builds_back_in(&self, sport: Sport) -> bool {
        self.from.sport == sport && self.builds_back()
    }

    fn share_on(&self, day: Day) -> f64 {
        let part = (day - self.days.from).max(0) * self.shares.len() as i64 / self.days.days();
        self.shares.get(part as usize).copied().unwrap_or(1.0)
    }

    fn weeks(&self) -> impl Iterator<Item = Span> {
        self.days.iter().step_by(7).map(|from| Span { from, to: from + 6 })
    }

    fn is_overtaken(&self, sessions: &[Session], today: Day) -> bool {
        self.weeks().filter(|week| week.to < today).any(|week| {
            let recorded = within(sessions, self.from.sport, week).filter(|session| session.is_recorded);
            recorded.map(|session| session.volume).sum::<Volume>() >= self.from.weekly * BACK_AT_SHARE
        })
    }

    /// A sport that the athlete has given up for another needs no way back.
    fn is_wanted(&self, sessions: &[Session]) -> bool {
        let sport = self.from.sport;
        let mut since = within(sessions, sport, Span { from: self.from.back(), ..Span::ALL });
        // Nor does the odd ride or swim of someone who kept fit by running.
        let is_a_sideline = self.from.was_cross_trained && sport != Sport::Run;
        since.any(|session| !is_a_sideline || !session.is_recorded)
            || (!is_a_sideline && sessions.last().is_some_and(|last| last.sport == sport))
    }

    /// `about 26 km a week, and no run over 9 km`
    fn allowance(&self, day: Day, situation: &Situation) -> String {
        let sport = self.from.sport;
        let text = |volume: Volume| {
            situation.scale.rough_text(sport, greater(volume * self.share_on(day), sizes(sport).least))
        };
        format!(
            "about {} a week, and no {} over {}",
            text(self.from.weekly),
            self.from.sport.noun(),
            text(self.from.longest)
        )
    }
}

pub fn all(situation: &Situation, sessions: &[Session]) -> Vec<Comeback> {
    let comebacks = breaks::all(situation, sessions).into_iter().map(Comeback::after);
    comebacks
        .filter(|comeback| comeback.is_wanted(sessions) && !comeback.is_overtaken(sessions, situation.today))
        .collect()
}

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    for comeback in
        all(situation, &agenda.sessions()).iter().filter(|comeback| comeback.days.to >= situation.today)
    {
        let Break { sport, weekly, longest, .. } = comeback.from;
        let why = Why::new(Topic::Break, format!("it follows {}", comeback.from.text()));
        if comeback.shares.is_empty() {
            agenda.keep_easy(comeback.days, Some(sport), &why);
            continue;
        }
        agenda.limit(comeback.days, Some(sport), Limit::Easy, &why);
        for week in comeback.weeks() {
            let allowance =
                Allowance { days: week, sport, volume: weekly, share_on: &|day| comeback.share_on(day) };
            allowance.enforce(situation, agenda, |_| true, &why);
        }
        for place in agenda.open(comeback.days, Some(sport)) {
            let most = longest * comeback.share_on(agenda.items()[place].date);
            agenda.soften(place, most, &why);
            agenda.cap(place, most, &why);
        }
    }
}

/// `tells_the_end` is false where the note on an illness says how long nothing is hard.
pub fn note(situation: &Situation, comebacks: &[Comeback], tells_the_end: bool) -> Option<String> {
    let today = situation.today;
    let is_current = |comeback: &&Comeback| {
        Span { from: comeback.days.from - NOTE_AHEAD_DAYS, ..comeback.days }.contains(today)
            && comeback.from.off.from <= today
    };
    let current = comebacks.iter().filter(is_current);
    let comeback = current.min_by_key(|comeback| {
        (comeback.shares.is_empty(), comeback.from.sport, today - comeback.days.from)
    })?;
    let after = format!("After {}", comeback.from.text());
    if comeback.shares.is_empty() {
        return Some(format!(
            "{after}, start with one easy {}, and then rejoin the plan.",
            comeback.from.sport.noun()
        ));
    }
    let share = comeback.share_on(today);
    let until = comeback.days.iter().rfind(|day| comeback.share_on(*day) == share)?;
    let mut text = format!(
        "{after}, build back on easy {}s: through {}, {}",
        comeback.from.sport.noun(),
        until.short(),
        comeback.allowance(today, situation)
    );
    if until < comeback.days.to && tells_the_end {
        text += &format!("; then more, with nothing hard through {}", comeback.days.to.short());
    }
    Some(text + ".")
}
