//! One entry of a plan as workouts: what its columns give, and the rest from its words.

use anyhow::{Result, ensure};

use super::targets::Figures;
use super::totals::Totals;
use super::vocabulary;
use crate::model::activity::Sport;
use crate::model::entry::Units;
use crate::model::text::{headline, pattern};
use crate::model::units::{Bpm, Metres, Seconds, Unit};
use crate::model::workout::{PaceTarget, Workout, WorkoutType};
use crate::workout::quantity::normalised;

const LONGEST_TEXT: usize = 4000;
const LONGEST_SWIM: Metres = Metres(50_000.0);
/// A run with no word on its type is long from here, and easy below.
const LONG_FROM: (Metres, Seconds) = (Metres(16_000.0), Seconds(90.0 * 60.0));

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

/// An entry's text, with what its columns have settled.
#[derive(Debug, Clone, Default)]
pub struct Input<'a> {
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

impl<'a> Input<'a> {
    pub fn new(text: &'a str, units: Units) -> Input<'a> {
        Input { text, units, ..Input::default() }
    }
}

pub fn read(input: &Input, doubts: &mut Vec<String>) -> Result<Vec<Workout>> {
    ensure!(input.text.len() <= LONGEST_TEXT, "the workout's text is over the limit of {LONGEST_TEXT} bytes");
    ensure!(
        !pattern!(r"^#[A-Z/0]+[!?]?$").is_match(input.text),
        "{} is a spreadsheet's error, not a workout",
        input.text
    );
    let sessions = sessions(input.text);
    let (title, steps) = sessions[0].split_once('\n').unwrap_or((sessions[0], ""));
    let notes: String = steps.chars().chain(['\n']).chain(input.notes.chars().take(LONGEST_TEXT)).collect();
    if sessions.len() > 1 && !input.single {
        return sessions
            .iter()
            .map(|text| workout(text, text.lines().next().unwrap_or(text), "", input, doubts))
            .collect();
    }
    if let Some(second) = sessions.get(1) {
        doubts.push(format!(
            "a row is one workout, so {:?} is not graded; give it a row of its own",
            headline(second)
        ));
    }
    Ok(vec![workout(input.text, title, &notes, input, doubts)?])
}

/// Splits where the sport changes, and between a morning and an evening run. There is always a first part.
fn sessions(text: &str) -> Vec<&str> {
    let words = |text: &str| vocabulary::without_asides(&normalised(text));
    let named_sport = |text: &str| {
        let cross = vocabulary::is_cross(&words(text)).then_some(Sport::Other);
        cross.or(vocabulary::sport(&words(text)).filter(|sport| *sport != Sport::Walk))
    };
    let has_figure = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let reads_as_a_run = |text: &str| vocabulary::reads_as_a_run(&words(text));
    if vocabulary::is_multisport(&words(text)) {
        return vec![text];
    }
    let is_double = pattern!(r"(?is)(?:^|[^0-9 ] ?|[a-z] )\ba\.?m\b.*\bp\.?m\b").is_match(text);
    let joints: Vec<_> =
        pattern!(r"(?i)\s*(?:[;+&\n]|, |\s/\s|\s(?:then|and)\s)\s*").find_iter(text).take(20).collect();
    let (mut sessions, mut start) = (Vec::new(), 0);
    for (index, joint) in joints.iter().enumerate() {
        let before = &text[start..joint.start()];
        let next = &text[joint.end()..joints.get(index + 1).map_or(text.len(), |next| next.start())];
        // A plus sign joins sessions. Other marks may be prose, so both sides must name a sport and a figure.
        let is_plus = joint.as_str().contains('+');
        let sport = |part: &str, is_first: bool| {
            if is_plus {
                let is_a_run = (is_first || !part.contains('x')) && reads_as_a_run(part);
                named_sport(part).or(is_a_run.then_some(Sport::Run))
            } else if has_figure(part) && !part.starts_with(['-', '•']) {
                named_sport(part)
            } else {
                None
            }
        };
        let (first, second) = (sport(before, true), sport(next, false));
        let swims_on = first == Some(Sport::Swim) && named_sport(next).is_none();
        let is_evening = is_double && sessions.is_empty() && pattern!(r"(?i)\bp\.?m\b").is_match(next);
        if (first.zip(second).is_some_and(|(a, b)| a != b) && !swims_on) || is_evening {
            sessions.push(before.trim());
            start = joint.end();
        }
    }
    sessions.push(text[start..].trim());
    sessions
}

fn workout(text: &str, title: &str, notes: &str, input: &Input, doubts: &mut Vec<String>) -> Result<Workout> {
    let words = vocabulary::without_asides(&normalised(title));
    let has_target = matches!((input.distance, input.duration), (Given::Some(_), _) | (_, Given::Some(_)));
    let reads_as_rest = vocabulary::is_rest(&normalised(title)) && !has_target;
    if input.kind.map_or(reads_as_rest, |kind| kind == WorkoutType::Rest) {
        return Ok(Workout { text: text.to_owned(), ..Workout::rest() });
    }
    let is_cross =
        input.kind.map_or(input.sport != Some(Sport::Run) && vocabulary::is_cross(&words), |kind| {
            kind == WorkoutType::Cross
        });
    let multisport = vocabulary::is_multisport(&words)
        && vocabulary::kind(&words).is_none_or(|kind| kind == WorkoutType::Race);
    let before_recovery = pattern!(r"x\s*[0-9].*").replace(&words, "");
    let named = vocabulary::sport(&words)
        .filter(|sport| *sport != Sport::Walk)
        .or(vocabulary::sport(&before_recovery));
    let or_cross = vocabulary::is_run_or_cross(&words) && !is_cross;
    let whole_event = (is_cross || multisport).then_some(Sport::Other);
    let sport = input.sport.or(whole_event).or(named).unwrap_or(Sport::Run);
    if input.sport.or(named).is_none() && pattern!(r"\bbrick\b").is_match(&words) {
        doubts.push(format!(
            "{:?} is read as one run; write a brick like \"Bike 40 km + Run 5 km\"",
            headline(text)
        ));
    }

    // In "Rolling 400s • 8km" the total follows the last bullet, and the numbers before it are part of a name.
    let total = words
        .rsplit_once('•')
        .map(|(_, total)| total)
        .filter(|total| total.contains(|c: char| c.is_ascii_digit()));
    let mut figures = Figures { rest: total.unwrap_or(&words).to_owned(), sport, units: input.units, doubts };
    // What a column has settled is still cut from the text, but cannot fail there.
    let max_hr = figures.heart_rate_cap().or_else(|error| input.max_hr.map(Some).ok_or(error))?;
    let pace = figures.pace().or_else(|error| if input.pace.is_open() { Err(error) } else { Ok(None) })?;
    let totals = figures.totals(!input.distance.is_open() || !input.duration.is_open())?;
    // The legs' figures are no total.
    let totals = if multisport && sport == Sport::Other { Totals::default() } else { totals };
    let contradicted = match (input.distance, totals.distance) {
        (Given::Some(given), Some(written)) if !totals.has_parts => (given / written - 1.0).abs() > 0.05,
        _ => vocabulary::is_rest(&normalised(title)),
    };
    doubts.extend(
        contradicted
            .then(|| format!("the columns disagree with {:?}, and the columns are used", headline(text))),
    );
    let said = vocabulary::kind(&words);
    let named_distance = if sport == Sport::Run { vocabulary::named_distance(&words) } else { None };
    let (noted, noted_pace) = from_notes(notes, sport, input.units);
    let is_bare = totals.distance.is_none() && totals.duration.is_none() && !has_target;
    let is_that_far = named_distance.is_some_and(|named| {
        input.distance.or(totals.distance).is_none_or(|distance| (distance / named - 1.0).abs() < 0.02)
    });
    let is_race = multisport || (is_that_far && said.is_none() && !vocabulary::is_at_race_pace(&words));
    let kind = input
        .kind
        .or(is_cross.then_some(WorkoutType::Cross))
        .or(said)
        .or(is_race.then_some(WorkoutType::Race));
    // A race's time is a goal, and its name gives the distance.
    let named_distance = if is_bare || kind == Some(WorkoutType::Race) { named_distance } else { None };
    let noted_total = if is_bare { noted } else { Totals::default() };
    let distance = input.distance.or(totals.distance.or(named_distance).or(noted_total.distance));
    let duration =
        input.duration.or(totals.duration.or(if distance.is_none() { noted_total.duration } else { None }));
    let kind = match kind {
        None | Some(WorkoutType::Easy) if sport == Sport::Run && vocabulary::is_run_walk(&words) => {
            WorkoutType::Easy
        }
        Some(WorkoutType::Easy) if input.kind.is_none() && totals.repeats.is_some() => WorkoutType::Intervals,
        Some(kind) => kind,
        None if totals.repeats.is_some() && sport != Sport::Strength => WorkoutType::Intervals,
        None if sport != Sport::Run => sport.to_string().parse().unwrap_or(WorkoutType::Other),
        None if vocabulary::is_at_race_pace(&words) => WorkoutType::Tempo,
        None if distance >= Some(LONG_FROM.0) || duration >= Some(LONG_FROM.1) => WorkoutType::Long,
        None => WorkoutType::Easy,
    };
    let is_hard = matches!(kind, WorkoutType::Tempo | WorkoutType::Intervals);
    let noted_pace = noted_pace.filter(|pace| pace.slowest.is_some() || !is_hard && !noted.has_parts);
    let from_notes = pace.is_none() && input.pace.is_open();
    let pace = input.pace.or(pace.or(noted_pace));
    let repeats = totals.repeats.or(if is_hard { noted.repeats } else { None });
    let in_parts = input.paced_in_parts || totals.has_parts || (noted.has_parts && (is_hard || from_notes));
    let is_too_far = sport == Sport::Swim && distance > Some(LONGEST_SWIM);
    ensure!(
        !is_too_far,
        "a swim of {} cannot be meant; give metres as in 800 m",
        Unit::Km.distance(distance.unwrap_or_default())
    );
    if distance.is_none() && duration.is_none() && sport == Sport::Run {
        doubts.push(format!("{:?} has no total distance or time, so any run will do for it", headline(text)));
    }
    Ok(Workout {
        text: text.to_owned(),
        sport,
        kind,
        distance,
        duration,
        pace,
        pace_note: input.pace_note.clone(),
        paced_in_parts: in_parts && pace.is_some(),
        repeats: pace.and(repeats),
        max_hr: input.max_hr.or(max_hr),
        or_cross: or_cross && sport == Sport::Run,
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
    let may_be_total = notes.lines().count() == 1 || !edge.is_match(&notes);
    let total = if may_be_total { figures.pace().and_then(|_| figures.totals(true)).ok() } else { None };
    let has_parts = work.has_parts || edge.is_match(&notes);
    (Totals { repeats: work.repeats, has_parts, ..total.unwrap_or_default() }, pace)
}

#[cfg(test)]
#[path = "text_tests.rs"]
mod tests;
