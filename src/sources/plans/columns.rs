//! The columns of a plan with a row for each day or workout: by the words of their names, or else by what they hold.

use super::column_name::{Name, Use};
use super::labels::{DayLabel, words_of};
use super::tables::mostly;
use crate::model::activity::Sport;
use crate::model::units::{HOUR, Metres, Seconds, Unit};
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::Heading;

/// The columns of one of a row's sessions.
#[derive(Debug, Default, Clone)]
pub struct SessionColumns {
    /// What its columns' names say.
    pub named_sport: Option<Sport>,
    pub text: Option<usize>,
    pub distance: Option<usize>,
    pub duration: Option<usize>,
    pub distance_unit: Option<Metres>,
    pub duration_unit: Option<Seconds>,
}

#[derive(Debug, Default)]
pub struct Columns {
    /// Those that name the day: by its date, its weekday or its number.
    pub days: Vec<usize>,
    /// The first of them, if it is named for dates.
    pub date: Option<usize>,
    pub week: Option<usize>,
    pub counts_down: bool,
    pub main: SessionColumns,
    /// A column for each sport, or for the evening.
    pub further: Vec<SessionColumns>,
    pub notes: Vec<usize>,
    /// How many of those, from the first, are named for a description.
    pub descriptions: usize,
    pub sport: Option<usize>,
    pub kind: Option<usize>,
    pub pace: Option<usize>,
    pub pace_unit: Option<Unit>,
    pub max_hr: Option<usize>,
    pub steps: Option<usize>,
    pub time_done: Option<usize>,
    /// TrainingPeaks lists what was done beside what was planned, and its titles hold no totals.
    pub training_peaks: bool,
    /// Named columns that say nothing that formd reads.
    pub unused: Vec<String>,
}

/// The unit that a header's names agree on.
pub fn unit_in(header: &Line) -> Option<Unit> {
    let names: Vec<String> = header.cells.iter().map(|name| words_of(name).join(" ")).collect();
    vocabulary::only_unit(names.iter().map(String::as_str))
}

/// What each column is for: by its name, or by what it holds where the name misleads or is not known.
fn uses(header: &Line, body: &[Line], names: &[Name]) -> Vec<Option<Use>> {
    let mut uses: Vec<Option<Use>> = names.iter().map(Name::purpose).collect();
    let has_description = uses.contains(&Some(Use::Description));
    for (column, purpose) in uses.iter_mut().enumerate() {
        let only_counts =
            || names[column].sport.is_none() && mostly(body, column, |cell| cell.parse::<u8>().is_ok());
        let holds_days =
            || DayLabel::of(header.cell(0)).is_none() && mostly(body, 0, |cell| DayLabel::of(cell).is_some());
        match *purpose {
            Some(Use::Workout) if has_description && only_counts() => *purpose = None,
            None if column == 0 && holds_days() => *purpose = Some(Use::Day),
            _ => {}
        }
    }
    let has_text = uses
        .iter()
        .any(|purpose| matches!(purpose, Some(Use::Workout | Use::Name | Use::Description | Use::Kind)));
    if !has_text && uses.iter().any(|purpose| matches!(purpose, Some(Use::Day | Use::Date))) {
        let is_open = |column: &usize| {
            matches!(uses[*column], None | Some(Use::Notes))
                && !names[*column].says(Heading::Actual | Heading::Weekly | Heading::Phase | Heading::Total)
        };
        let holds_workouts = |column: &usize| mostly(body, *column, vocabulary::is_a_workout);
        if let Some(column) = (0..uses.len()).filter(is_open).find(holds_workouts) {
            uses[column] = Some(Use::Workout);
        }
    }
    uses
}

impl Columns {
    pub fn names_days(&self) -> bool {
        !self.days.is_empty()
    }

    pub fn of(header: &Line, body: &[Line]) -> Option<Columns> {
        let names: Vec<Name> = header.cells.iter().map(|cell| Name::of(cell)).collect();
        let mut uses = uses(header, body, &names);
        let mut columns = Columns::default();
        columns.take_sessions(&names, &mut uses);
        let all =
            |wanted: Use| (0..uses.len()).filter(|column| uses[*column] == Some(wanted)).collect::<Vec<_>>();
        let best = |wanted: Use| all(wanted).into_iter().min_by_key(|column| names[*column].unknown);
        columns.date = best(Use::Date);
        columns.days = columns.date.into_iter().chain(all(Use::Day)).collect();
        columns.week = best(Use::Week);
        columns.counts_down = columns.week.is_some_and(|week| names[week].says(Heading::ToGo));
        (columns.sport, columns.kind) = (best(Use::Sport), best(Use::Kind));
        (columns.pace, columns.max_hr, columns.steps) = (best(Use::Pace), best(Use::MaxHr), best(Use::Steps));
        columns.pace_unit =
            columns.pace.and_then(|pace| vocabulary::only_unit(names[pace].words.iter().map(String::as_str)));
        for purpose in [Use::Workout, Use::Name, Use::Description, Use::Distance, Use::Duration] {
            // A duration outranks what may be a time of day.
            let ranked = all(purpose)
                .into_iter()
                .min_by_key(|column| (names[*column].unknown, names[*column].says(Heading::Time)));
            if let Some(column) = ranked {
                names[column].fill(column, purpose, &mut columns.main);
            }
        }
        columns.notes = [Use::Description, Use::Notes]
            .into_iter()
            .flat_map(all)
            .filter(|column| Some(*column) != columns.main.text)
            .collect();
        columns.descriptions =
            columns.notes.iter().filter(|column| uses[**column] == Some(Use::Description)).count();
        columns.take_training_peaks(&names);
        columns.unused = (0..names.len())
            .filter(|column| !columns.reads(*column))
            .map(|column| header.cell(column).to_owned())
            .filter(|name| !name.is_empty())
            .collect();

        let has_workout =
            columns.main.text.or(columns.kind).or(columns.main.distance).or(columns.sport).is_some()
                || !columns.further.is_empty();
        let is_a_list = columns.week.is_some()
            && columns.main.text.is_some()
            && body.windows(2).take(12).any(|pair| {
                pair[1].cell(columns.week).is_empty()
                    || pair[0].cell(columns.week) == pair[1].cell(columns.week)
            });
        (has_workout && (columns.names_days() || is_a_list)).then_some(columns)
    }

    /// Columns named for a sport, where there are several sports, and those of a day's second workout.
    fn take_sessions(&mut self, names: &[Name], uses: &mut [Option<Use>]) {
        let holds_workouts = |column: &usize| {
            matches!(
                uses[*column],
                Some(Use::Workout | Use::Name | Use::Distance | Use::Duration | Use::Description)
            )
        };
        let candidates: Vec<usize> = (0..names.len()).filter(holds_workouts).collect();
        let texts: Vec<usize> = candidates
            .iter()
            .copied()
            .filter(|column| matches!(uses[*column], Some(Use::Workout | Use::Name)))
            .collect();
        let first_sport = candidates.iter().find_map(|column| names[*column].sport);
        let has_several_sports = candidates
            .iter()
            .any(|column| names[*column].sport.is_some_and(|sport| Some(sport) != first_sport));
        for column in candidates {
            let (name, Some(purpose)) = (&names[column], uses[column]) else { continue };
            let is_text = texts.contains(&column);
            let is_named_alike = |first: &usize| {
                name.words.first() == names[*first].words.first() && !name.says(Heading::Name)
                    || (name.says(Heading::Name) && name.words.iter().any(|word| word.parse::<u8>().is_ok()))
            };
            let is_a_second =
                is_text && texts[0] != column && (name.is_of_part_of_day || is_named_alike(&texts[0]));
            let is_of_a_sport = name.sport.is_some()
                && (has_several_sports || (name.sport != Some(Sport::Run) && (is_text || texts.is_empty())));
            if is_of_a_sport || is_a_second {
                let has_room = |session: &SessionColumns| {
                    session.named_sport == name.sport
                        && name.sport.is_some()
                        && !(is_text && session.text.is_some())
                };
                if !self.further.last().is_some_and(has_room) {
                    self.further
                        .push(SessionColumns { named_sport: name.sport, ..SessionColumns::default() });
                }
                if let Some(session) = self.further.last_mut() {
                    name.fill(column, purpose, session);
                }
                uses[column] = None;
            }
        }
    }

    fn take_training_peaks(&mut self, names: &[Name]) {
        let exactly = |known: &str| names.iter().position(|name| name.words.concat() == known);
        let (Some(day), Some(duration)) = (exactly("workoutday"), exactly("plannedduration")) else { return };
        (self.training_peaks, self.days, self.date) = (true, vec![day], Some(day));
        self.time_done = exactly("timetotalinhours");
        self.notes = exactly("workoutdescription").into_iter().collect();
        self.main = SessionColumns {
            named_sport: None,
            text: exactly("title"),
            distance: exactly("planneddistanceinmeters"),
            duration: Some(duration),
            distance_unit: Some(Metres(1.0)),
            duration_unit: Some(HOUR),
        };
    }

    pub fn sessions(&self) -> impl Iterator<Item = &SessionColumns> {
        [&self.main].into_iter().chain(&self.further)
    }

    fn reads(&self, column: usize) -> bool {
        let of_sessions =
            self.sessions().flat_map(|session| [session.text, session.distance, session.duration]);
        let others = [self.week, self.sport, self.kind, self.pace, self.max_hr, self.steps];
        self.days.contains(&column)
            || self.notes.contains(&column)
            || of_sessions.chain(others).any(|used| used == Some(column))
    }
}
