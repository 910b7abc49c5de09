//! In a taper nothing is added, and the race's week holds no more than the week before. A race's eve is light.

use crate::judge::advice::agenda::{Agenda, Item, Why};
use crate::judge::advice::allowance::Allowance;
use crate::judge::advice::scale::{greater, is_intense, sizes};
use crate::judge::advice::situation::{Session, Situation, training_volume};
use crate::model::activity::Sport;
use crate::model::advice::Topic;
use crate::model::day::{Day, Span};

const NOTICE_DAYS: i64 = 6;
/// Of an easy day's most.
const EVE_SHARE: f64 = 0.5;
const LONGEST_SHARPENER: f64 = 1.5;

/// The six days before a race.
pub fn race_week(race: Day) -> Span {
    Span::ending(race - 1, 6)
}

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    let goal_race = situation.coming_race().map(|race| race.date);
    let races = agenda.on(Span::ALL).filter(|item| item.workout.is_race());
    for (day, sport) in races.map(|race| (race.date, race.workout.sport)).collect::<Vec<_>>() {
        lighten_the_eve(day, Some(sport).filter(|_| Some(day) != goal_race), agenda);
    }
    let Some(race) = goal_race else { return };
    let (week, before) = (race_week(race), Span::ending(race - 7, 7));
    // As planned, since a session that was missed is no reason to cut another.
    let planned = situation.graded.on(before).iter();
    let planned: Vec<Session> = planned
        .filter_map(|day| Session::planned(day.row.date, &day.prescription.workout, &situation.scale))
        .collect();
    let has_a_race = planned.iter().any(|session| session.is_race);
    for sport in Sport::ENDURANCE {
        let imported = training_volume(&situation.intended, sport, before);
        let allowed = greater(imported, training_volume(&planned, sport, before));
        if imported >= sizes(sport).gentle && situation.is_in_a_plan(before.from) && !has_a_race {
            let clause = "the race's week should hold no more than the week before it";
            let why = Why { notice: NOTICE_DAYS, ..Why::new(Topic::Taper, clause) };
            // A taper keeps its intensity.
            let may_cut = |item: &Item| {
                !is_intense(&item.workout) || item.volume > sizes(sport).gentle * LONGEST_SHARPENER
            };
            Allowance { days: week, sport, volume: allowed, share_on: &|_| 1.0 }
                .enforce(situation, agenda, may_cut, &why);
        }
    }
}

/// A plan's own short sharpener stays.
fn lighten_the_eve(race: Day, sport: Option<Sport>, agenda: &mut Agenda) {
    let why = Why { notice: NOTICE_DAYS, ..Why::new(Topic::Taper, "it is the day before a race") };
    for place in agenda.open(Span::day(race - 1), sport) {
        let item: &Item = &agenda.items()[place];
        let gentle = sizes(item.workout.sport).gentle;
        if item.volume > gentle || (item.planned.was_moved() && item.volume > gentle * EVE_SHARE) {
            agenda.soften(place, gentle * EVE_SHARE, &why);
        }
    }
}

pub fn note(situation: &Situation) -> Option<String> {
    race_week(situation.coming_race()?.date).contains(situation.today).then(|| {
        "It is race week: add nothing, and make nothing up. Rest does more for you now than any session."
            .to_owned()
    })
}
