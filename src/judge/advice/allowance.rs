//! Holds some days to a volume, by cutting their workouts in proportion.

use super::agenda::{Agenda, Item, TOLERANCE, Why};
use super::scale::{greater, sizes};
use super::situation::{Situation, training_volume};
use crate::judge::plan::edits::Prescription;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::units::Volume;

pub struct Allowance<'a> {
    pub days: Span,
    pub sport: Sport,
    pub volume: Volume,
    /// A day with a share of a half gets half of its part of the volume.
    pub share_on: &'a dyn Fn(Day) -> f64,
}

impl Allowance<'_> {
    /// Cuts those that `may_cut` by no more than is needed, and to no less than their part of the plan as it was
    /// imported. So a day that was overdone is not paid for by the others, and cuts do not add up.
    pub fn enforce(
        &self,
        situation: &Situation,
        agenda: &mut Agenda,
        may_cut: impl Fn(&Item) -> bool,
        why: &Why,
    ) {
        let imported = |planned| situation.imported_volume(planned).unwrap_or(sizes(self.sport).gentle);
        let held = self.held(situation, agenda);
        let used: Volume = held.iter().map(|(day, volume, _)| *volume * (self.share_on)(*day).recip()).sum();
        if used <= self.volume * TOLERANCE {
            return;
        }
        let all_imported = greater(
            held.iter().map(|(_, _, planned)| imported(planned)).sum(),
            training_volume(&situation.intended, self.sport, self.days),
        );
        for place in agenda.open(self.days, Some(self.sport)) {
            let item = &agenda.items()[place];
            let own_part = imported(item.planned) * (self.volume / all_imported * (self.share_on)(item.date));
            if may_cut(item) {
                agenda.cap(place, greater(own_part, item.volume * (self.volume / used)), why);
            }
        }
    }

    /// The workouts of these days that are done or still to do, races aside.
    fn held<'a>(
        &self,
        situation: &Situation<'a>,
        agenda: &Agenda<'a>,
    ) -> Vec<(Day, Volume, &'a Prescription)> {
        let done = situation.graded.on(self.days).iter().filter(|day| situation.done_on(day).is_some());
        let done = done.map(|day| (day.row.date, situation.credited(day), &day.prescription));
        let to_do = agenda.on(self.days).map(|item| (item.date, item.volume, item.planned));
        let counts =
            |planned: &Prescription| planned.workout.sport == self.sport && !planned.workout.is_race();
        done.chain(to_do).filter(|(_, _, planned)| counts(planned)).collect()
    }
}
