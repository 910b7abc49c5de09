//! One entry of a plan as workouts: what its columns give, and the rest from its words.

use anyhow::{Result, ensure};

use super::targets::{Figures, Totals};
use super::vocabulary;
use crate::import::quantity::normalised;
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::plan::{PaceTarget, Workout, WorkoutType};
use crate::model::text::{headline, pattern};
use crate::model::units::{Bpm, Metres, Seconds, Unit};

const LONGEST_TEXT: usize = 4000;
/// A run with no word on its type is long from here, and easy below.
const LONG_FROM: (Metres, Seconds) = (Metres(16_000.0), Seconds(90.0 * 60.0));

#[derive(Debug, Clone, Copy, Default)]
pub struct Units {
    /// By a flag or a header. Only this gives a bare number its unit.
    pub stated: Option<Unit>,
    /// What the rest of the plan is written in.
    pub usual: Option<Unit>,
}

impl Units {
    pub fn any(self) -> Option<Unit> {
        self.stated.or(self.usual)
    }
}

/// What a column says of a figure.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Given<T> {
    /// Nothing: read it from the text.
    #[default]
    Open,
    /// That there is none, whatever the text may seem to say.
    None,
    Some(T),
}

impl<T> Given<T> {
    fn or(self, from_text: Option<T>) -> Option<T> {
        match self {
            Given::Open => from_text,
            Given::None => None,
            Given::Some(value) => Some(value),
        }
    }

    fn is_open(&self) -> bool {
        matches!(self, Given::Open)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Entry<'a> {
    /// The first line is the title; further lines are read as notes.
    pub text: &'a str,
    pub notes: &'a str,
    pub units: Units,
    /// A row is one workout; a cell or an event may hold several.
    pub single: bool,
    pub sport: Option<Sport>,
    pub kind: Option<WorkoutType>,
    pub distance: Given<Metres>,
    pub duration: Given<Seconds>,
    pub pace: Given<PaceTarget>,
    pub pace_note: Option<String>,
    pub paced_in_parts: bool,
    pub max_hr: Option<Bpm>,
}

impl<'a> Entry<'a> {
    pub fn new(text: &'a str, units: Units) -> Entry<'a> {
        Entry { text, units, ..Entry::default() }
    }
}

pub fn read(date: Day, entry: &Entry, doubts: &mut Vec<String>) -> Result<Vec<Workout>> {
    ensure!(
        entry.text.len() <= LONGEST_TEXT,
        "the workout's text is over the limit of {LONGEST_TEXT} characters"
    );
    let (title, steps) = entry.text.split_once('\n').unwrap_or((entry.text, ""));
    let notes: String = steps.chars().chain(['\n']).chain(entry.notes.chars().take(LONGEST_TEXT)).collect();
    match &sessions(title)[..] {
        [first, ..] if entry.single => Ok(vec![workout(date, entry.text, first, &notes, entry, doubts)?]),
        [_] | [] => Ok(vec![workout(date, entry.text, title, &notes, entry, doubts)?]),
        several => several.iter().map(|text| workout(date, text, text, "", entry, doubts)).collect(),
    }
}

/// Splits at `+` where the sport changes, and between a morning and an evening run.
fn sessions(title: &str) -> Vec<&str> {
    let sport_of = |text: &str| {
        let text = vocabulary::without_asides(&normalised(text));
        let by_default = (vocabulary::kind(&text).is_some() || text.contains(|c: char| c.is_ascii_digit()))
            .then_some(Sport::Run);
        let cross = vocabulary::is_cross(&text).then_some(Sport::Other);
        cross.or(vocabulary::sport(&text).filter(|sport| *sport != Sport::Walk)).or(by_default)
    };
    let names_sport = |text: &str| {
        vocabulary::sport(&normalised(text)).is_some() || vocabulary::is_cross(&normalised(text))
    };
    let is_double = pattern!(r"(?i)(?:^|[^0-9 ] ?|[a-z] )\bam\b.*\bpm\b").is_match(title);
    let (mut sessions, mut start) = (Vec::new(), 0);
    for joint in pattern!(r"\s\+\s|\s*[;,/+&]\s*").find_iter(title) {
        let (before, after) = (&title[start..joint.start()], &title[joint.end()..]);
        let next = after.split(" + ").next().unwrap_or(after);
        let changes_sport = joint.as_str().contains('+')
            && sport_of(before).zip(sport_of(next)).is_some_and(|(a, b)| a != b)
            && (names_sport(next)
                || pattern!(r"(?i)[0-9]\s*(?:km?|mi|miles?)\b").is_match(next) && !next.contains('x'));
        let is_evening =
            is_double && sessions.is_empty() && pattern!(r"(?i)^[^;,/+&]*\bpm\b").is_match(after);
        if changes_sport || is_evening {
            sessions.push(before.trim());
            start = joint.end();
        }
    }
    sessions.push(title[start..].trim());
    sessions
}

fn workout(
    date: Day,
    text: &str,
    title: &str,
    notes: &str,
    entry: &Entry,
    doubts: &mut Vec<String>,
) -> Result<Workout> {
    let words = vocabulary::without_asides(&normalised(title));
    let has_target = matches!((entry.distance, entry.duration), (Given::Some(_), _) | (_, Given::Some(_)));
    let reads_as_rest = vocabulary::is_rest(&normalised(title)) && !has_target;
    if entry.kind.map_or(reads_as_rest, |kind| kind == WorkoutType::Rest) {
        return Ok(Workout { text: text.to_owned(), ..Workout::rest(date) });
    }
    let is_cross =
        entry.kind.map_or(entry.sport != Some(Sport::Run) && vocabulary::is_cross(&words), |kind| {
            kind == WorkoutType::Cross
        });
    let multisport = vocabulary::is_multisport(&words)
        && vocabulary::kind(&words).is_none_or(|kind| kind == WorkoutType::Race);
    let before_recovery = pattern!(r"x\s*[0-9].*").replace(&words, "");
    let named = vocabulary::sport(&before_recovery)
        .or(vocabulary::sport(&words).filter(|sport| *sport != Sport::Walk));
    let whole_event = (is_cross || multisport && named.is_none()).then_some(Sport::Other);
    let sport = entry.sport.or(whole_event).or(named).unwrap_or(Sport::Run);

    // In "Rolling 400s • 8km" the total follows the last bullet, and the numbers before it are part of a name.
    let total = words
        .rsplit_once('•')
        .map(|(_, total)| total)
        .filter(|total| total.contains(|c: char| c.is_ascii_digit()));
    let mut figures = Figures { rest: total.unwrap_or(&words).to_owned(), sport, units: entry.units, doubts };
    // What a column has settled is still cut from the text, but cannot fail there.
    let max_hr = figures.heart_rate_cap().or_else(|error| entry.max_hr.map(Some).ok_or(error))?;
    let pace = figures.pace().or_else(|error| if entry.pace.is_open() { Err(error) } else { Ok(None) })?;
    let totals = figures.totals(!entry.distance.is_open() || !entry.duration.is_open())?;
    let said = vocabulary::kind(&words);
    let named_distance = vocabulary::named_distance(&words).filter(|_| sport == Sport::Run);
    let noted = from_notes(notes, sport, entry.units);
    let is_bare = totals.distance.is_none() && totals.duration.is_none() && !has_target;
    let is_race =
        multisport || (named_distance.is_some() && said.is_none() && !vocabulary::is_at_race_pace(&words));
    let kind = entry
        .kind
        .or(is_cross.then_some(WorkoutType::Cross))
        .or(said)
        .or(is_race.then_some(WorkoutType::Race));
    // A race's time is a goal, and its name gives the distance.
    let named_distance = named_distance.filter(|_| is_bare || kind == Some(WorkoutType::Race));
    let distance =
        entry.distance.or(totals.distance.or(named_distance).or(noted.0.distance.filter(|_| is_bare)));
    let duration =
        entry.duration.or(totals.duration.or(noted.0.duration.filter(|_| is_bare && distance.is_none())));
    let kind = match kind {
        Some(WorkoutType::Easy) if entry.kind.is_none() && totals.repeats.is_some() => WorkoutType::Intervals,
        Some(kind) => kind,
        None if totals.repeats.is_some() && sport != Sport::Strength => WorkoutType::Intervals,
        None if sport != Sport::Run => sport.to_string().parse().unwrap_or(WorkoutType::Other),
        None if vocabulary::is_at_race_pace(&words) => WorkoutType::Tempo,
        None if distance >= Some(LONG_FROM.0) || duration >= Some(LONG_FROM.1) => WorkoutType::Long,
        None => WorkoutType::Easy,
    };
    let is_hard = matches!(kind, WorkoutType::Tempo | WorkoutType::Intervals);
    let noted_pace = noted.1.filter(|pace| pace.slowest.is_some() || !is_hard && !noted.0.has_parts);
    let from_notes = pace.is_none() && entry.pace.is_open();
    let pace = entry.pace.or(pace.or(noted_pace));
    let repeats = totals.repeats.or(noted.0.repeats.filter(|_| is_hard));
    let in_parts = entry.paced_in_parts || totals.has_parts || (noted.0.has_parts && (is_hard || from_notes));
    if distance.is_none() && duration.is_none() && sport == Sport::Run {
        doubts.push(format!("{:?} has no total distance or time, so any run will do for it", headline(text)));
    }
    Ok(Workout {
        date,
        text: text.to_owned(),
        sport,
        kind,
        distance,
        duration,
        pace,
        pace_note: entry.pace_note.clone(),
        paced_in_parts: in_parts && pace.is_some(),
        repeats: repeats.filter(|_| pace.is_some()),
        max_hr: entry.max_hr.or(max_hr),
    })
}

/// Notes are prose, so only what is plain is taken from them: a total at their very start, a set of repeats,
/// and a pace if the work has just one. Nothing in them is an error.
fn from_notes(notes: &str, sport: Sport, units: Units) -> (Totals, Option<PaceTarget>) {
    if sport != Sport::Run {
        return (Totals::default(), None);
    }
    let notes = vocabulary::without_asides(&normalised(notes.trim()));
    let mut doubts = Vec::new();
    let mut figures = Figures { rest: String::new(), sport, units, doubts: &mut doubts };
    let edge = pattern!(r"\b(?:warm|cool)");
    figures.rest = notes
        .lines()
        .filter(|line| !edge.is_match(line) || notes.lines().count() == 1)
        .collect::<Vec<_>>()
        .join("\n");
    let pace = figures.pace().unwrap_or_default();
    let work = figures.totals(true).unwrap_or_default();
    let opening =
        pattern!(r"^(?:distance:|duration:)?\s*[0-9].*").find(&notes).map_or("", |line| line.as_str());
    figures.rest = opening.to_owned();
    let total = figures
        .pace()
        .and_then(|_| figures.totals(true))
        .ok()
        .filter(|_| notes.lines().count() == 1 || !edge.is_match(&notes));
    let has_parts = work.has_parts || edge.is_match(&notes);
    (Totals { repeats: work.repeats, has_parts, ..total.unwrap_or_default() }, pace)
}

#[cfg(test)]
#[path = "text_tests.rs"]
mod tests;
