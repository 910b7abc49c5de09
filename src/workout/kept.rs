//! Reads again a workout that the first release stored. It kept the text and its own reading, but not the columns.
//! So whatever of that reading its words cannot have given is taken to be a column's, and stays.

use super::cells::{Columns, Given};
use super::grammar::{self, Clause, Joint, Written};
use super::session::{self, Context};
use super::split::{self, Session};
use super::{naming, vocabulary};
use crate::model::activity::Sport;
use crate::model::entry::{Entry, Units};
use crate::model::steps::{Repeat, Role, Single, Step, leaves};
use crate::model::text::pattern;
use crate::model::units::Unit;
use crate::model::workout::{Length, Workout, WorkoutType};

const MOST_FIGURES: usize = 12;

/// What cannot be read now stays as it was.
pub fn read_again(kept: &Workout) -> Vec<Workout> {
    by_grammar(kept).unwrap_or_else(|| vec![kept.clone()])
}

fn by_grammar(kept: &Workout) -> Option<Vec<Workout>> {
    let text = kept.text.as_str();
    let clauses = grammar::parse(text).ok()?;
    let entry = Entry::of_text(text, Units::new(None, unit_of(kept)));
    let context = Context { entry: &entry, notes: None };
    let read = |session: &Session, columns: &Columns| {
        session::read(session, columns, &context, &mut Vec::new()).ok()
    };
    let whole = Session::whole(text, clauses.clone());
    let sessions = split::split(&whole);
    let afresh: Vec<Workout> =
        sessions.iter().map(|session| read(session, &Columns::default())).collect::<Option<_>>()?;
    if naming::is_an_errand(&clauses) && kept.target().is_none() {
        return Some(Vec::new());
    }
    let columns = columns(kept, &clauses, &afresh);
    let is_all_text = columns.sport.is_none()
        && columns.kind.is_none()
        && (columns.distance, columns.duration) == (Given::Open, Given::Open)
        && kept.pace.is_none()
        && kept.pace_note.is_none()
        && kept.max_hr.is_none();
    if is_all_text {
        return Some(if naming::is_an_errand(&clauses) { Vec::new() } else { afresh });
    }
    let mut workout = read(&whole, &columns)?;
    if let (Some(repeats), None) = (kept.repeats, workout.repeats) {
        // They came from notes, which were not kept.
        let each = Single { target: kept.pace.map(Into::into), ..Single::new(Role::Work) }
            .lasting(Some(repeats.each), None);
        workout.steps =
            vec![Step::Repeat(Repeat { repeat: repeats.count, fewest: None, steps: vec![each.into()] })];
        workout.repeats = kept.repeats;
    }
    Some(vec![workout])
}

/// The plan's unit was not kept either, but a distance is round in it.
fn unit_of(kept: &Workout) -> Option<Unit> {
    let is_round = |unit: &Unit| {
        kept.distance.is_some_and(|distance| (distance / unit.length() * 10.0 + 1e-3).fract() < 2e-3)
    };
    vocabulary::only_unit([kept.text.as_str()].into_iter())
        .or([Unit::Km, Unit::Mi].into_iter().find(is_round))
}

fn columns(kept: &Workout, clauses: &[Clause], afresh: &[Workout]) -> Columns {
    let words = kept.text.lines().next().unwrap_or_default().to_lowercase();
    let is_from_text = |length: Length| is_made_of_figures(length, clauses, afresh);
    let given = |length: Option<Length>| length.is_some_and(|length| !is_from_text(length));
    let (has_distance, has_duration) =
        (given(kept.distance.map(Length::Distance)), given(kept.duration.map(Length::Time)));
    let is_sport_from_text = kept.is_rest()
        || kept.kind == WorkoutType::Cross
        || [sport_as_released(&words), afresh[0].sport].contains(&kept.sport);
    // A text's one plain figure was missed only if a column said `none`.
    let figures: Vec<&Clause> = clauses.iter().filter(|clause| clause.has_figure()).collect();
    let is_plain = matches!(figures[..], [only] if only.counts.is_empty() && only.sentence == 0 && only.joint != Joint::With)
        && !kept.is_rest();
    let was_plain = |figure: &regex::Regex| is_plain && figure.is_match(&words);
    let no_distance = kept.distance.is_none() && was_plain(pattern!(r"[0-9] ?(?:km?|mi|miles?)\b"));
    let no_duration =
        kept.duration.is_none() && was_plain(pattern!(r"[0-9] ?(?:h|hrs?|hours?|mins?|minutes)\b"));
    Columns {
        sport: (!is_sport_from_text).then_some(kept.sport),
        kind: (!could_be_kind_as_released(kept, &words)).then_some(kept.kind),
        distance: kept
            .distance
            .filter(|_| has_distance)
            .map_or(if no_distance { Given::None } else { Given::Open }, Given::Some),
        duration: kept
            .duration
            .filter(|_| has_duration)
            .map_or(if no_duration { Given::None } else { Given::Open }, Given::Some),
        pace: kept.pace.map_or(Given::Open, Given::Some),
        pace_note: kept.pace_note.clone(),
        paced_in_parts: kept.paced_in_parts.then_some(true),
        target: kept.pace.map(Into::into),
        max_hr: kept.max_hr.map_or(Given::Open, Given::Some),
        ..Columns::default()
    }
}

/// Whether a length is one of the text's figures, or a sum of some. A sum counts only where there is a total to replace it.
fn is_made_of_figures(length: Length, clauses: &[Clause], afresh: &[Workout]) -> bool {
    let is_it = |share: f64| (share - 1.0).abs() < 1e-4;
    let totals = afresh
        .iter()
        .flat_map(|workout| [workout.distance.map(Length::Distance), workout.duration.map(Length::Time)]);
    let steps = afresh.iter().flat_map(|workout| leaves(&workout.steps));
    let parts =
        steps.flat_map(|leaf| [leaf.distance().map(Length::Distance), leaf.duration().map(Length::Time)]);
    let shares: Vec<f64> = totals
        .chain(parts)
        .flatten()
        .filter_map(|figure| figure.share_of(length))
        .take(MOST_FIGURES)
        .collect();
    if afresh.iter().any(|workout| workout.target().is_some()) {
        let sum = |chosen: usize| {
            shares
                .iter()
                .enumerate()
                .filter(|(index, _)| chosen >> index & 1 == 1)
                .map(|(_, share)| share)
                .sum()
        };
        return (1..1 << shares.len()).any(|chosen| is_it(sum(chosen)));
    }
    let written = clauses.iter().filter(|clause| clause.counts.is_empty()).filter_map(|clause| clause.amount);
    written
        .filter_map(|amount| match (amount.unit, length) {
            (Written::Length(unit), Length::Distance(kept)) => {
                Some(unit * amount.low.midpoint(amount.high) / kept)
            }
            (Written::Seconds, Length::Time(kept)) => Some(amount.low.midpoint(amount.high) / kept.0),
            _ => None,
        })
        .any(is_it)
}

/// The first release's words for each sport, of which it took the first in the text.
fn sport_as_released(words: &str) -> Sport {
    let sports = pattern!(
        r"\b(?:(?<run>runs?|running|jog\w*|treadmill|shake-?out|parkrun|lauf\w*|\w+lauf)|(?<ride>bike|biking|\w*cycl\w+|rides?|spin\w*|zwift|rouvy|turbo|^trainer|indoor trainer|mtb|mountainbike|rad\w*fahr\w+)|(?<swim>swim\w*|pool|ows|open water|schwimm\w*)|(?<walk>walk\w*|hike|hiking)|(?<strength>strength|strenght|gym|weights|lift\w*|core|s&c|kraft\w*)|(?<other>yoga|pilates|mobility|stretch\w*|rowing|row|erg|elliptical|ski\w*|hiit|cardio|climbing|other))\b"
    );
    let named = sports
        .captures(words)
        .and_then(|found| sports.capture_names().flatten().find(|name| found.name(name).is_some()));
    named.and_then(|name| name.parse().ok()).unwrap_or(Sport::Run)
}

fn could_be_kind_as_released(kept: &Workout, words: &str) -> bool {
    let types = [
        (pattern!(r"^\W*(?:rest|sick|ill|off|ruhe|repos|descanso|rust|riposo)"), WorkoutType::Rest),
        (pattern!(r"\b(?:cross|x-?train|xt\b|aqua)"), WorkoutType::Cross),
        (pattern!(r"\b(?:race|wettkampf)\b(?:$|[^ -]|[ -](?:[^pe]|p[^a]|e[^f]))"), WorkoutType::Race),
        (pattern!(r"\blong(?: slow)? (?:run|ride|distance)\b"), WorkoutType::Long),
        (
            pattern!(
                r"\b(?:intervals?|intervall\w*|repeats|reps|fartlek|track|speed(?:work)?|vo2\w*|hills|yassos?)\b"
            ),
            WorkoutType::Intervals,
        ),
        (
            pattern!(
                r"\b(?:tempo\w*|threshold|progression|progressive|sweet spot|time trial|parkrun|lt|mp|hmp|tmp)\b"
            ),
            WorkoutType::Tempo,
        ),
        (pattern!(r"\b(?:long|lsd|lr|mlr)\b"), WorkoutType::Long),
        (
            pattern!(r"\b(?:easy|recovery|jog|shake-?out|base|aerobic|ga|conversational|strides|locker)\b"),
            WorkoutType::Easy,
        ),
    ];
    if let Some((_, said)) = types.into_iter().find(|(pattern, _)| pattern.is_match(words)) {
        return kept.kind == said;
    }
    let is_long = kept.distance.is_some_and(|distance| distance.0 >= 16_000.0)
        || kept.duration.is_some_and(|duration| duration.0 >= 5400.0);
    match kept.kind {
        WorkoutType::Easy => !is_long && kept.sport == Sport::Run,
        WorkoutType::Long => is_long && kept.sport == Sport::Run,
        WorkoutType::Race => words.contains("marathon"),
        kind => kind.to_string() == kept.sport.to_string(),
    }
}
