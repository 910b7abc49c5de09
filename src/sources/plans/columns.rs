//! The columns of a plan with a row for each day or workout: by the words of their names, or else by what they hold.

use enumset::EnumSet;

use super::labels::{DayLabel, WeekLabel, words_of};
use super::tables::mostly;
use crate::model::activity::Sport;
use crate::model::units::{HOUR, MINUTE, Metres, Seconds, Unit};
use crate::sources::sheet::Line;
use crate::workout::words::{self, Heading, Term};
use crate::workout::{quantity, vocabulary};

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

#[derive(Debug, Clone, Copy, PartialEq)]
enum Use {
    Date,
    Day,
    Week,
    Workout,
    /// A weaker name for the workout.
    Name,
    Description,
    Notes,
    Sport,
    Kind,
    Distance,
    Duration,
    Pace,
    MaxHr,
    Steps,
}

/// A column's name, taken apart.
struct Name {
    words: Vec<String>,
    meanings: EnumSet<Heading>,
    length: Option<Metres>,
    time: Option<Seconds>,
    sport: Option<Sport>,
    is_of_part_of_day: bool,
    /// How many of its words are none of these.
    unknown: usize,
}

impl Name {
    fn of(cell: &str) -> Name {
        let words = words_of(cell);
        // In a header, "hr" is a heart rate, and "s" no unit.
        let units = || words.iter().filter(|word| !["hr", "s", "y"].contains(&word.as_str()));
        let whole =
            words.iter().filter(|word| words::heading(word) != Heading::Filler).cloned().collect::<String>();
        let meanings =
            words.iter().chain([&whole]).fold(EnumSet::empty(), |all, word| all | words::heading(word));
        let of_day = Term::Morning | Term::Evening;
        let is_known = |word: &&String| {
            let is_a_unit = quantity::length_of(word).is_some() || quantity::time_of(word).is_some();
            !words::heading(word).is_empty()
                || is_a_unit
                || word.parse::<u8>().is_ok()
                || !words::terms(word).is_disjoint(of_day)
                || vocabulary::named_sport(word).is_some()
        };
        Name {
            meanings,
            length: units().find_map(|word| quantity::length_of(word)),
            time: units().find_map(|word| quantity::time_of(word)),
            sport: vocabulary::named_sport(&words.join(" "))
                .or(vocabulary::terms(cell).contains(Term::Cross).then_some(Sport::Other)),
            is_of_part_of_day: words.iter().any(|word| !words::terms(word).is_disjoint(of_day)),
            unknown: words.iter().filter(|word| !is_known(word)).count(),
            words,
        }
    }

    fn says(&self, meanings: impl Into<EnumSet<Heading>>) -> bool {
        !self.meanings.is_disjoint(meanings.into())
    }

    fn purpose(&self) -> Option<Use> {
        let is_a_figure = self.says(Heading::Distance | Heading::Duration | Heading::Time | Heading::Total)
            || self.length.or(self.time.map(|_| Metres(0.0))).is_some();
        let of_figures = self.unknown == 0 && !self.says(Heading::Week | Heading::Intensity);
        Some(match self {
            _ if self.says(Heading::Actual | Heading::Weekly | Heading::Phase) => return None,
            _ if self.says(Heading::MaxHr) => Use::MaxHr,
            _ if self.says(Heading::Day) && !is_a_figure => Use::Day,
            _ if self.says(Heading::Week)
                && !is_a_figure
                && self.unknown == 0
                && !self.says(Heading::Notes | Heading::Type) =>
            {
                Use::Week
            }
            _ if self.says(Heading::Date) => Use::Date,
            _ if self.says(Heading::Number) && self.words.len() > 1 => return None,
            _ if self.says(Heading::Description) => Use::Description,
            _ if self.says(Heading::Notes) && !self.says(Heading::Workout) => Use::Notes,
            _ if self.says(Heading::Sport) || self.words.concat() == "activitytype" => Use::Sport,
            _ if self.says(Heading::Type) => Use::Kind,
            _ if self.says(Heading::Pace) && of_figures => Use::Pace,
            _ if (self.says(Heading::Distance) || self.length.is_some()) && of_figures => Use::Distance,
            _ if (self.says(Heading::Duration | Heading::Time) || self.time.is_some()) && of_figures => {
                Use::Duration
            }
            _ if self.says(Heading::Steps) && self.words.len() == 1 => Use::Steps,
            _ if is_a_figure => return None,
            _ if self.says(Heading::Workout) && self.unknown <= 1 => Use::Workout,
            _ if (self.says(Heading::Name) || self.sport.is_some() || self.is_of_part_of_day)
                && self.unknown == 0 =>
            {
                Use::Name
            }
            _ => return None,
        })
    }

    fn fill(&self, column: usize, purpose: Use, session: &mut SessionColumns) {
        let has_m = self.words.iter().any(|word| word == "m");
        match purpose {
            Use::Distance if session.distance.is_none() => {
                (session.distance, session.distance_unit) =
                    (Some(column), self.length.or(has_m.then_some(Metres(1.0))));
                session.duration_unit = session.duration_unit.or(self.time);
            }
            Use::Duration if session.duration.is_none() => {
                (session.duration, session.duration_unit) =
                    (Some(column), self.time.or(has_m.then_some(MINUTE)));
            }
            Use::Workout | Use::Name | Use::Description => session.text = session.text.or(Some(column)),
            _ => {}
        }
    }
}

/// The unit that a header's names agree on.
pub fn unit_in(header: &Line) -> Option<Unit> {
    let names: Vec<String> = header.cells.iter().map(|name| words_of(name).join(" ")).collect();
    vocabulary::only_unit(names.iter().map(String::as_str))
}

impl Columns {
    pub fn names_days(&self) -> bool {
        !self.days.is_empty()
    }

    pub fn of(header: &Line, body: &[Line]) -> Option<Columns> {
        let names: Vec<Name> = header.cells.iter().map(|cell| Name::of(cell)).collect();
        let mut uses: Vec<Option<Use>> = names.iter().map(Name::purpose).collect();
        for (column, purpose) in uses.iter_mut().enumerate() {
            // "Session" may number the sessions, and a first column with no name may hold the days.
            let is_a_count = |cell: &str| cell.parse::<u8>().is_ok();
            if *purpose == Some(Use::Workout)
                && names[column].sport.is_none()
                && mostly(body, column, is_a_count)
                && names.iter().any(|name| name.says(Heading::Description))
            {
                *purpose = None;
            } else if column == 0
                && purpose.is_none()
                && mostly(body, column, |cell| DayLabel::of(cell).is_some())
                && DayLabel::of(header.cell(0)).is_none()
            {
                *purpose = Some(Use::Day);
            }
        }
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

    /// For rows with no header: the day, perhaps after its week, and then the workout.
    pub fn by_content(lines: &[Line]) -> Option<Columns> {
        let width = lines.iter().take(50).map(|line| line.cells.len()).max()?;
        let is_a_day = |cell: &str| {
            DayLabel::of(cell).is_some_and(|label| label.weekdays.iter().all(|word| word.len() > 1))
        };
        let days: Vec<usize> = (0..width.min(4)).filter(|column| mostly(lines, *column, is_a_day)).collect();
        let (&first, &last) = (days.first()?, days.last()?);
        // "Monday, December 11: 6 miles" is a list, whatever its comma.
        if mostly(lines, last + 1, |cell| DayLabel::opening(cell).is_some()) {
            return None;
        }
        let mut columns = Columns { days, ..Columns::default() };
        columns.week = (0..first).find(|column| {
            mostly(lines, *column, |cell| cell.is_empty() || WeekLabel::of_cell(cell).numbers.is_some())
        });
        for column in
            (0..width).filter(|column| *column > last || (*column < first && Some(*column) != columns.week))
        {
            let holds = |test: &dyn Fn(&str) -> bool| {
                lines.iter().any(|line| test(line.cell(column)))
                    && mostly(lines, column, |cell| test(cell) || vocabulary::is_rest(cell))
            };
            let main = &mut columns.main;
            let has_unit = |cell: &str| {
                quantity::distance(cell, None).is_ok() && !cell.ends_with(|c: char| c.is_ascii_digit())
            };
            if columns.pace.is_none()
                && holds(&|cell| cell.contains(':') && cell.contains('/') && cell.len() < 20)
            {
                columns.pace = Some(column);
            } else if main.duration.is_none()
                && main.text.is_some()
                && holds(&|cell| quantity::duration(cell, None).is_ok() && !has_unit(cell) && cell != "0")
            {
                main.duration = Some(column);
            } else if main.distance.is_none()
                && main.text.is_some()
                && holds(&|cell| quantity::distance(cell, Some(Metres(1.0))).is_ok())
            {
                main.distance = Some(column);
            } else if main.text.is_none() {
                main.text = Some(column);
            } else {
                columns.notes.push(column);
            }
        }
        let is_a_workout = |line: &Line| {
            line.filled().any(|cell| vocabulary::is_a_workout(cell) || cell.parse::<f64>().is_ok())
        };
        let workouts = lines.iter().take(50).filter(|line| is_a_workout(line)).count();
        (columns.main.text.is_some() && workouts * 2 >= lines.len().min(50)).then_some(columns)
    }
}
