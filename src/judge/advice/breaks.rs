//! Finds the breaks in the training: the days since the last session, less the usual days of rest.

use super::scale::doing;
use super::situation::{Session, Situation, longest, weeks_before, within};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::text::count;
use crate::model::units::Volume;

/// Up to three days lost, the plan is rejoined as it is.
const LEAST_LOST_DAYS: i64 = 4;
/// Stretches that each lose this many add up, if the little training between them is under this share of the usual.
const LEAST_LOST_IN_A_PART: i64 = 2;
const TOKEN_SHARE: f64 = 0.25;
const MOST_DAYS_BETWEEN_PARTS: i64 = 3;
/// After more, what was usual before says nothing of the athlete.
const LONGEST_DAYS: i64 = 300;
const HABIT_DAYS: i64 = 28;
const SESSIONS_OF_A_HABIT: usize = 4;
const LONGEST_USUAL_REST_DAYS: i64 = 6;
/// Other sports lessen the loss if they fill this share of the days.
const CROSS_TRAINING_SHARE: f64 = 2.0 / 7.0;

#[derive(Debug, Clone, Copy)]
pub struct Break {
    pub sport: Sport,
    /// The days with no session, or next to none.
    pub off: Span,
    is_in_parts: bool,
    pub was_cross_trained: bool,
    pub days_lost: i64,
    /// These two are of the four weeks before.
    pub weekly: Volume,
    pub longest: Volume,
}

impl Break {
    pub fn back(&self) -> Day {
        self.off.to + 1
    }

    /// `8 days without running`
    pub fn text(&self) -> String {
        let how_much = if self.is_in_parts { "with hardly any" } else { "without" };
        format!("{} {how_much} {}", count(self.off.days(), "day"), doing(self.sport))
    }

    /// None where more than a token of training lies between the two.
    fn joined_with(&self, next: &Break, sessions: &[Session]) -> Option<Break> {
        let off = Span { to: next.off.to, ..self.off };
        let between: Volume = within(sessions, self.sport, off).map(|session| session.volume).sum();
        let is_a_token = between < self.weekly * (TOKEN_SHARE * off.days() as f64 / 7.0);
        (is_a_token && next.off.from - self.back() <= MOST_DAYS_BETWEEN_PARTS).then_some(Break {
            off,
            is_in_parts: true,
            days_lost: self.days_lost + next.days_lost,
            ..*self
        })
    }
}

/// Past ones and those that lie ahead, by sport and then by date.
pub fn all(situation: &Situation, sessions: &[Session]) -> Vec<Break> {
    let mut breaks = Vec::new();
    for sport in Sport::ENDURANCE {
        let Some(first) = sessions.iter().find(|session| session.sport == sport) else { continue };
        let since = Span { from: first.day, ..situation.window };
        let stretches = idle(since, sessions, sport, |day| situation.is_accounted_for(day));
        let long_enough =
            stretches.into_iter().filter(|off| (LEAST_LOST_IN_A_PART..=LONGEST_DAYS).contains(&off.days()));
        for part in long_enough.filter_map(|off| weighed(off, sport, situation, sessions)) {
            let earlier = breaks.last().filter(|earlier: &&Break| earlier.sport == sport);
            match earlier.and_then(|earlier| earlier.joined_with(&part, sessions)) {
                Some(joined) => {
                    breaks.pop();
                    breaks.push(joined);
                }
                None => breaks.push(part),
            }
        }
    }
    breaks.retain(|found| found.days_lost >= LEAST_LOST_DAYS);
    breaks
}

/// The stretches of days that `count` and have no session.
fn idle(span: Span, sessions: &[Session], sport: Sport, counts: impl Fn(Day) -> bool) -> Vec<Span> {
    let trained = within(sessions, sport, span);
    let (mut stretches, mut from): (Vec<Span>, Day) = (Vec::new(), span.from);
    for next in trained.map(|session| session.day).chain([span.to + 1]) {
        for day in (Span { from, to: next - 1 }).iter().filter(|day| counts(*day)) {
            match stretches.last_mut().filter(|stretch| stretch.to + 1 == day) {
                Some(stretch) => stretch.to = day,
                None => stretches.push(Span::day(day)),
            }
        }
        from = next + 1;
    }
    stretches
}

/// None where too little was lost, or the sport was no habit before.
fn weighed(off: Span, sport: Sport, situation: &Situation, sessions: &[Session]) -> Option<Break> {
    let before = Span::ending(off.from - 1, HABIT_DAYS);
    let habit = within(sessions, sport, before);
    if habit.clone().count() < SESSIONS_OF_A_HABIT {
        return None;
    }
    let since_first = Span { from: habit.clone().next()?.day, ..before };
    let mut rests: Vec<i64> =
        idle(since_first, sessions, sport, |_| true).into_iter().map(Span::days).collect();
    rests.sort_unstable_by(|a, b| b.cmp(a));
    // The longest may have been a mishap too.
    let usual_rest = rests.get(1).or(rests.first()).map_or(0, |days| LONGEST_USUAL_REST_DAYS.min(*days));
    let prescribed = idle(off, &situation.intended, sport, |day| situation.is_in_a_plan(day));
    let mut days_lost = off.days() - prescribed.into_iter().map(Span::days).fold(usual_rest, i64::max);
    let in_other_sports = off.cut(sessions, |session| session.day).len();
    let was_cross_trained = in_other_sports as f64 >= off.days() as f64 * CROSS_TRAINING_SHARE;
    if was_cross_trained {
        // Only running keeps the legs used to running.
        days_lost /= if sport == Sport::Run { 2 } else { 3 };
    }

    // An empty week was an earlier break, or is before the history starts.
    let weeks: Vec<Volume> =
        weeks_before(sessions, sport, off.from, HABIT_DAYS / 7).filter(|volume| volume.0 > 0.0).collect();
    let weekly = weeks.iter().copied().sum::<Volume>() * (weeks.len() as f64).recip();
    let longest = longest(sessions, sport, before)?;
    (days_lost >= LEAST_LOST_IN_A_PART && !weeks.is_empty()).then_some(Break {
        sport,
        off,
        is_in_parts: false,
        was_cross_trained,
        days_lost,
        weekly,
        longest,
    })
}
