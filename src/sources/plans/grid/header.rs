//! A grid's header: which columns are days or sessions, and what labels its lines.

use crate::model::text::pattern;
use crate::sources::dates;
use crate::sources::plans::column_name::{Name, Use};
use crate::sources::plans::labels::{self, DayLabel, WEEKDAYS, WeekLabel};
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::{self, Heading, Term};

#[derive(Debug)]
pub struct Header {
    /// Each column of workouts, with its day. Those of "Run 1, Run 2" have none.
    pub days: Vec<(usize, DayLabel)>,
    /// The column that numbers or dates the weeks.
    pub week: Option<usize>,
    /// Its columns are named for what is done, as "Long run" is.
    pub is_of_sessions: bool,
}

impl Header {
    fn new(line: &Line, days: Vec<(usize, DayLabel)>) -> Option<Header> {
        let first = days.first()?.0;
        let is_of_weeks = |column: &usize| {
            let name = line.cell(*column);
            let is_a_day = days.iter().any(|(day, _)| day == column);
            !is_a_day
                && if *column < first {
                    labels::mentions(name, Heading::Week)
                } else {
                    Name::of(name).purpose() == Some(Use::Week)
                }
        };
        let week = (0..line.cells.len()).find(is_of_weeks);
        Some(Header { days, week: week.or((first > 0).then_some(0)), is_of_sessions: false })
    }

    pub fn from_monday(first: usize) -> Header {
        Header {
            days: (first..).zip(WEEKDAYS.map(DayLabel::weekday)).collect(),
            week: first.checked_sub(1),
            is_of_sessions: false,
        }
    }

    /// Columns that name three weekdays or more, or `Day 1` and on. Single letters must be all seven, in order.
    pub fn by_days(line: &Line) -> Option<Header> {
        let is_of_the_plan = |(column, day): &(usize, DayLabel)| {
            let is_a_remark =
                labels::mentions(line.cell(*column), Heading::Actual | Heading::Notes | Heading::Total);
            (day.number.is_some() || day.weekdays.len() == 1) && !is_a_remark
        };
        let named = line.cells.iter().enumerate().filter_map(|(column, name)| Some((column, day_in(name)?)));
        let mut days: Vec<(usize, DayLabel)> = named.filter(is_of_the_plan).collect();
        let has_a_workout = |name: &str| {
            DayLabel::opening(name)
                .is_some_and(|(_, rest, _)| vocabulary::has_figure(rest) && vocabulary::is_a_workout(rest))
        };
        if days.len() < 2 || days.iter().any(|(column, _)| has_a_workout(line.cell(*column))) {
            return None;
        }
        if days.iter().any(|(_, day)| day.weekdays.iter().any(|word| word.len() == 1)) {
            days = spelt_out(&days)?;
        }
        let is_varied = days.iter().any(|(_, day)| *day != days[0].1);
        let others = line.filled().count().saturating_sub(days.len());
        Header::new(line, days)
            .filter(|header| is_varied && (header.days.len() >= 3 || (header.week.is_some() && others <= 2)))
    }

    /// `Week, Run 1, Run 2, Long run`
    pub fn by_sessions(line: &Line) -> Option<Header> {
        let week = (0..line.cells.len().min(3))
            .find(|column| labels::opens_with(line.cell(*column), Heading::Week))?;
        if vocabulary::is_a_workout(line.cell(week)) {
            return None;
        }
        let is_a_session = |column: &usize| {
            let name = line.cell(*column);
            let is_of_the_week = labels::mentions(
                name,
                Heading::Total
                    | Heading::Weekly
                    | Heading::Actual
                    | Heading::Notes
                    | Heading::Phase
                    | Heading::Type
                    | Heading::Description,
            ) || (labels::mentions(name, Heading::Pace)
                && vocabulary::kind(name).is_none());
            let is_numbered = labels::mentions(name, Heading::Workout | Heading::Name)
                && (name.contains(|c: char| c.is_ascii_digit()) || pattern!(r"\b[A-E]\b").is_match(name));
            let is_named = vocabulary::kind(name).is_some()
                || vocabulary::named_sport(name).is_some()
                || vocabulary::terms(name).contains(Term::Cross);
            (is_numbered || is_named || labels::mentions(name, Heading::Weekend)) && !is_of_the_week
        };
        let days: Vec<_> = (week + 1..line.cells.len())
            .filter(is_a_session)
            .map(|column| (column, DayLabel::within(line.cell(column)).unwrap_or_default()))
            .collect();
        let names_each_day = days.iter().all(|(_, day)| *day != DayLabel::default());
        let days = days
            .into_iter()
            .map(|(column, day)| (column, if names_each_day { day } else { DayLabel::default() }))
            .collect::<Vec<_>>();
        (2..=7).contains(&days.len()).then_some(Header { days, week: Some(week), is_of_sessions: true })
    }

    pub fn has_a_row_a_week(&self, body: &[Line]) -> bool {
        let weeks: Vec<&str> = body.iter().take(4).map(|line| line.cell(self.week)).collect();
        weeks.len() > 1 && weeks.windows(2).all(|pair| pair[0] != pair[1] && !pair[1].is_empty())
    }

    pub fn names_days(&self) -> bool {
        self.days.iter().any(|(_, day)| *day != DayLabel::default())
    }

    /// The cells to the left of the days, which label the line.
    pub fn labels<'a>(&self, line: &'a Line) -> &'a [String] {
        &line.cells[..self.days[0].0.min(line.cells.len())]
    }

    pub fn sport(&self, line: &Line) -> Option<String> {
        let named = self
            .labels(line)
            .iter()
            .filter(|label| labels::words_of(label).len() <= 2)
            .find_map(|label| vocabulary::named_sport(label));
        named.map(|sport| sport.to_string())
    }

    /// A line of dates above a week's workouts, as in a wall calendar.
    pub fn is_date_line(&self, line: &Line) -> bool {
        self.cells(line).all(|cell| dates::spelt(cell).is_some())
    }

    pub fn is_total(&self, line: &Line) -> bool {
        let first = self.labels(line).iter().find(|label| !label.is_empty()).map_or("", String::as_str);
        let is_done = |label: &String| {
            labels::words_of(label).len() <= 2
                && labels::mentions(label, Heading::Actual)
                && !label.contains(|c: char| c.is_ascii_digit())
        };
        let is_a_sum = labels::words_of(first).iter().take(2).any(|word| labels::means(word, Heading::Total));
        is_a_sum
            || labels::opens_with(first, Heading::Notes | Heading::Legend)
            || self.labels(line).iter().any(is_done)
    }

    pub fn cells<'a>(&'a self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        self.days.iter().map(|(column, _)| line.cell(*column))
    }

    /// The week's number from its own column, and its date from any column before the days.
    pub fn week_label(&self, header: &Line, line: &Line) -> WeekLabel {
        let in_column = |column: usize| WeekLabel::in_column(line.cell(column), header.cell(column));
        let own = self.week.map(in_column).unwrap_or_default();
        let dated = self
            .week
            .into_iter()
            .chain(0..self.days[0].0)
            .map(in_column)
            .find(|label| label.date.is_some())
            .unwrap_or_default();
        WeekLabel { numbers: own.numbers, is_the_last: !line.cell(self.week).is_empty(), ..dated }
    }
}

/// `Mon`, `Tue (km)`, `Wed 6 Jan`, `Thursday: speed`
fn day_in(name: &str) -> Option<DayLabel> {
    let with_date = DayLabel::of(name).filter(|label| label.date.is_some());
    let own = name.split(['(', '\n']).next().and_then(DayLabel::of);
    with_date.or(own).or_else(|| Some(DayLabel::opening(name.lines().next()?)?.0)).or_else(|| {
        let first = labels::words_of(name).into_iter().next()?;
        (first.len() > 2 && words::weekdays(&first).next().is_some()).then(|| DayLabel::weekday(&first))
    })
}

/// Of columns that are named by letters, the seven that make a week.
fn spelt_out(days: &[(usize, DayLabel)]) -> Option<Vec<(usize, DayLabel)>> {
    let first_of = |week: &[(usize, DayLabel)]| {
        dates::week_of(
            &week.iter().filter_map(|(_, day)| day.weekdays.first().map(String::as_str)).collect::<Vec<_>>(),
        )
    };
    let (week, first) = days.windows(7).rev().find_map(|week| Some((week, first_of(week)?)))?;
    let names = WEEKDAYS.iter().cycle().skip(first.num_days_from_monday() as usize);
    Some(week.iter().zip(names).map(|((column, _), name)| (*column, DayLabel::weekday(name))).collect())
}
