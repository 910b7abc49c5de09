//! The words that name a sport or a type of workout, in normalised text.

use crate::model::activity::Sport;
use crate::model::text::pattern;
use crate::model::units::{HALF_MARATHON, MARATHON, Metres, Unit};
use crate::model::workout::WorkoutType;

/// A figure in kilometres or miles.
const DISTANCE: &str = r"[0-9]\s*(?:km?|mi|miles?)\b";

/// Phrases that look like a distance, a race or a sport, but only describe how to run.
pub fn without_asides(text: &str) -> String {
    let effort = pattern!(
        r"\b(?:goal |target )?(?:[0-9.]+\s?k\s*(?:to|-|/)\s*)?(?:[0-9.]+[ -]?k|(?:half[ -])?marathon|half|race|goal|hm)[ -](?:race )?(?:pace|effort)\b"
    );
    let aside = pattern!(
        r"(?x)\b(?:
            race[\ -](?:recovery|practice|prep\w*|sim\w*|week|rehearsal) | (?:pre|post|before)[\ -]race
            | (?:bike|cycle)\ (?:path|trail|lane) | walk(?:ing)?\ (?:breaks?|rests?|recover\w*) | cross[\ -]country
            | [0-9]+\ ?(?:m|ft)\ (?:of\ )?(?:vert\w*|elev\w*|climb\w*|ascent|gain|up)
            | (?:z|zone\ |rpe\ ?|week\ |wk\ |day\ )[0-9]+(?:[-/]z?[0-9]+)* | w[0-9]+d[0-9]+ | c25k | couch[\ -]to[\ -][0-9]+k
            | [0-9.]+(?:-[0-9.]+)?\ ?(?:km/h|kph|mph) | every\ [0-9.]+(?:-[0-9.]+)?\ ?[a-z]+
        )\b | \#[0-9]+ | \b[0-9]+\ ?m\ ?d\+"
    );
    // "8 mi (13 km)" is one distance.
    let converted = pattern!(
        r"([0-9]\s*(?:mi|miles?))\s*[(/]\s*[0-9.]+\s*km?\s*(?:\)|$)|([0-9]\s*km?)\s*[(/]\s*[0-9.]+\s*(?:mi|miles?)\s*(?:\)|$)"
    );
    // "Z4/2 min" is a zone and then a time, not two zones.
    let text = pattern!(r"\b(z[0-9])[-/]([0-9.:]+ ?(?:min|sec|km?\b|mi?\b))").replace_all(text, "$1 / $2");
    let text = effort.replace_all(&text, " racepace ");
    aside.replace_all(&converted.replace_all(&text, "$1$2 "), " ").into_owned()
}

pub fn is_rest(text: &str) -> bool {
    let rest = pattern!(
        r"^[\W_]*(?:$|(?:(?:full|complete|total|active) )?(?:rest|sick|ill|travel(?:ling)? day|(?:sports? )?massage|day off|off day|no run\w*|ruhe\w*|repos|descanso|rust\w*|riposo)\b|(?:off|free|none|n/a|x|0|0\.0+|pause|frei|travel|recovery day)[\W_]*$)"
    );
    rest.is_match(text)
}

const CROSS: &str = r"\b(?:cross(?:[ -]?train\w*)?|x-?train\w*|xt|aqua[ -]?jog\w*|pool run\w*)\b";

pub fn is_cross(text: &str) -> bool {
    pattern!(CROSS).is_match(text) && !is_run_or_cross(text)
}

/// "3 mi run or cross"
pub fn is_run_or_cross(text: &str) -> bool {
    let mut either = text.split_once(" or ").into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    either.any(|(cross, run)| {
        pattern!(CROSS).is_match(cross)
            && !pattern!(CROSS).is_match(run)
            && sport(run).map_or(reads_as_a_run(run), |sport| sport == Sport::Run)
    })
}

pub fn reads_as_a_run(text: &str) -> bool {
    pattern!(&format!(r"{DISTANCE}|\b(?:easy|tempo|long)\b")).is_match(text)
}

/// Whether the text is a whole event in several sports, and not one session of training for it.
pub fn is_multisport(text: &str) -> bool {
    let event = pattern!(
        r"\b(?:triathlon|duathlon|aquathlon|ironman|multi-?sport|swimrun|70\.3|(?:sprint|olympic) tri)\b"
    );
    let has_legs = pattern!(r"\b(?:swim|run)\b.*\bbike\b.*\brun\b").is_match(text);
    let is_race = pattern!(r"\brace\b").is_match(text);
    let is_whole = event.is_match(text) && (has_legs || is_race || sport(text).is_none());
    (is_whole || (is_race && has_legs)) && !only_mentions_a_race(text)
}

/// "Marathon entry deadline" is no race.
fn only_mentions_a_race(text: &str) -> bool {
    pattern!(r"\b(?:race|marathon|triathlon|ironman) (?:expo|entry|deadline|regist|sign[ -]?up|bib|pack|briefing|simulation|training|taper)|^\W*(?:watch|spectate|volunteer|enter|register|sign up|travel to)\b").is_match(text)
}

/// The sport that is named first.
pub fn sport(text: &str) -> Option<Sport> {
    let words = pattern!(
        r"\b(?:(?<run>runs?|running|jog\w*|treadmill|shake-?out|parkrun|lauf\w*|\w+lauf)|(?<ride>bike|biking|\w*cycl\w+|rides?|spin\w*|zwift|rouvy|turbo|^trainer|indoor trainer|mtb|mountainbike|rad\w*fahr\w+)|(?<swim>swim\w*|pool|ows|open water|schwimm\w*)|(?<walk>walk\w*|hike|hiking)|(?<strength>strength|strenght|gym|weights|lift\w*|core|s&c|kraft\w*)|(?<other>yoga|pilates|mobility|stretch\w*|rowing|row|erg|elliptical|ski\w*|hiit|cardio|climbing|other))\b"
    );
    let first = words.captures(text)?;
    let sport: Sport =
        words.capture_names().flatten().find(|name| first.name(name).is_some())?.parse().ok()?;
    // In "8 km easy, then core", the run is the workout.
    let before = &text[..first.get(0)?.start()];
    let is_afterthought =
        pattern!(&format!(r"{DISTANCE}.*(?:,|&|/|\(|\b(?:then|and|with|plus)\b)")).is_match(before);
    let is_a_run_too = match sport {
        Sport::Walk => pattern!(r"\b(?:run|jog)").is_match(text),
        // Some plans call their long repeats "strength". Neither weights nor stretches go by the mile.
        Sport::Strength | Sport::Other
            if !pattern!(r"\b(?:row|erg|elliptical|ski|other|cardio)").is_match(text) =>
        {
            pattern!(&format!(r"^gym\W+treadmill|^strength run\b|{DISTANCE}")).is_match(text)
        }
        _ => false,
    };
    Some(if is_afterthought || is_a_run_too { Sport::Run } else { sport })
}

/// The type that the words give, the most telling word first.
pub fn kind(text: &str) -> Option<WorkoutType> {
    if pattern!(r"\b(?:race|wettkampf)\b").is_match(text) && !only_mentions_a_race(text) {
        return Some(WorkoutType::Race);
    }
    let types = [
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
    types.into_iter().find(|(words, _)| words.is_match(text)).map(|(_, kind)| kind)
}

/// A beginner's session, which is timed and has no hard part.
pub fn is_run_walk(text: &str) -> bool {
    let is_a_workout = pattern!(&format!(r"\b(?:hard|fast|sprint\w*|racepace)\b|[0-9]00\s*m?\b|{DISTANCE}"));
    text.contains("walk") && pattern!(r"\b(?:run|jog)").is_match(text) && !is_a_workout.is_match(text)
}

/// "5 mi pace" is a run at race pace.
pub fn is_at_race_pace(text: &str) -> bool {
    pattern!(r"\b(?:(?:mi|miles?|km|k|m|at)\s+|race)pace\b").is_match(text)
}

pub fn named_distance(text: &str) -> Option<Metres> {
    if only_mentions_a_race(text) {
        return None;
    }
    let found = pattern!(r"\b(?:(?<half>half[ -]?marathon|halbmarathon|half race)|(?<ultra>ultra[ -]?marathon)|marathon|(?<park>parkrun))\b").captures(text)?;
    match (found.name("half"), found.name("ultra"), found.name("park")) {
        (Some(_), ..) => Some(HALF_MARATHON),
        (_, Some(_), _) => None,
        (.., Some(_)) => Some(Metres(5000.0)),
        _ => Some(MARATHON),
    }
}

/// The unit of distance that some texts use, if they use only one.
pub fn only_unit<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Unit> {
    let (mut km, mut miles) = (false, false);
    for text in texts {
        km |= pattern!(r"(?i)(?:[0-9]\s*k|(?:[^a-z]|^)(?:kms?|kilomet\w+))(?:[^a-z]|$)").is_match(text);
        miles |= pattern!(r"(?i)(?:[^a-z]|^)(?:mi|miles?)(?:[^a-z]|$)").is_match(text);
    }
    (km != miles).then_some(if km { Unit::Km } else { Unit::Mi })
}
