//! One activity from all the recordings of it.

use chrono::NaiveDateTime;
use chrono_tz::Tz;

use super::corrections::Versions;
use super::sensors::Sensors;
use super::{Activity, Usual, duplicates, plausibility};
use crate::model::activity::{Correction, Recording, Sport, Start};
use crate::model::activity_type::Demand;
use crate::model::day::Day;
use crate::model::facts::{Facts, Rules};
use crate::model::labels::{Counted, LoadSource};
use crate::model::source::Nature;
use crate::model::thresholds::Thresholds;
use crate::model::units::{Bpm, Load};

/// The recordings, and after them the device's own file behind each.
pub fn with_originals<'a>(
    recordings: &[&'a Recording],
) -> impl DoubleEndedIterator<Item = &'a Recording> + Clone {
    let originals = recordings.iter().filter_map(|recording| recording.original.as_deref());
    recordings.iter().copied().chain(originals)
}

/// Takes each field from the most trusted recording that has it, passing over recordings that are impossible.
pub fn merge<'a>(
    mut recordings: Vec<&'a Recording>,
    facts: &'a Facts,
    rules: &Rules,
) -> Option<(Counted, Activity<'a>)> {
    let corrections = recordings.iter().filter_map(|recording| facts.corrections.get(&recording.id));
    let correction = corrections.fold(Correction::default(), |all, next| all.over(*next));
    let all: Vec<&Recording> = with_originals(&recordings).collect();
    let naming = Versions { recordings: &all, file_reach: &facts.file_reach }.naming_the_sport();
    let sport = correction.sport.or(naming.map(|recording| recording.sport)).unwrap_or(Sport::Other);

    let is_possible = |recording: &&Recording| plausibility::impossible(recording, sport).is_none();
    recordings.sort_by_key(|recording| !is_possible(recording));
    let main = *recordings.first()?;
    let fault = plausibility::impossible(main, sport);
    let sound: Vec<&Recording> =
        if fault.is_some() { all } else { all.into_iter().filter(is_possible).collect() };
    let mut activity = from_sound(main, recordings, &sound, sport, facts, rules);
    if let Some(naming) = naming.filter(|naming| naming.sport != main.sport && main.sport != Sport::Other) {
        activity.kind = &naming.kind;
    }
    // Such an export calls a run on a treadmill or a trail a run.
    if let Some(own) = main.original.as_deref().filter(|own| own.sport == sport && main.kind.is_plain())
        && main.source.nature() == Nature::RelayArchive
    {
        activity.kind = &own.kind;
    }
    activity.race |= correction.race;
    activity.ignored = correction.ignore;
    activity.is_corrected = correction.sport.is_some();

    activity.note = correction.ignore.then(|| "ignored with `formd activity --ignore`".to_owned()).or(fault);
    if activity.note.is_none() && correction.sport.is_none() && activity.kind.demand() == Demand::None {
        let kind = activity.kind.to_string().replace('_', " ");
        activity.note = Some(format!(
            "{kind} is not training; `formd activity {} --sport other` overrules this",
            main.id
        ));
    }
    if activity.note.is_some() {
        return Some((Counted::SetAside, activity));
    }
    if correction.sport.is_none() && plausibility::is_walk(&activity) {
        let pace = activity.pace().map(|pace| rules.units.pace(pace)).unwrap_or_default();
        activity.sport = Sport::Walk;
        activity.note = Some(format!(
            "saved as a run, but {pace} is a walk; `formd activity {} --sport run` overrules this",
            main.id
        ));
    }
    Some((Counted::Yes, activity))
}

fn from_sound<'a>(
    main: &'a Recording,
    recordings: Vec<&'a Recording>,
    sound: &[&'a Recording],
    sport: Sport,
    facts: &'a Facts,
    rules: &Rules,
) -> Activity<'a> {
    // A second device that was started at another time tells nothing of the main one's distance and time.
    let alongside: Vec<&Recording> =
        sound.iter().copied().filter(|other| !duplicates::began_apart(main, other, rules.timezone)).collect();
    let versions = Versions { recordings: &alongside, file_reach: &facts.file_reach };
    let (distance, timing) = (versions.distance(), versions.timing());
    let duration = timing.and_then(|timing| timing.duration);
    let with_stops = timing.filter(|timing| timing.timed_by_motion).and_then(|timing| timing.elapsed);
    let distance = distance.or(sound.iter().find_map(|recording| recording.distance));
    let longer = duplicates::stretch_by_others(main, sound, rules.timezone);
    let heart_rate = |rate: Option<Bpm>| rate.filter(|rate| plausibility::HEART_RATES.contains(&rate.0));
    // Without a heart rate, the watch's load is a token one.
    let with_strap = sound.iter().filter(|recording| recording.mean_hr.or(recording.max_hr).is_some());
    let timed_alike = alongside.iter().filter(|recording| recording.duration == duration);
    let start = local_start(main, &alongside, rules.timezone);
    Activity {
        main,
        kind: &main.kind,
        day: Day::of(start),
        start,
        sport,
        distance: distance.map(|distance| distance * longer),
        duration: duration.map(|duration| duration * longer),
        elapsed: timed_alike.filter_map(|recording| recording.elapsed).next().map(|elapsed| elapsed * longer),
        mean_hr: sound.iter().find_map(|recording| heart_rate(recording.mean_hr)),
        max_hr: sound.iter().find_map(|recording| heart_rate(recording.max_hr)),
        cadence: sound.iter().find_map(|recording| recording.cadence),
        race: recordings.iter().any(|recording| recording.is_race()),
        leg_of: None,
        sensors: Sensors::new(sound, distance, (duration, with_stops), &facts.analyses),
        usual: Usual::default(),
        repeats: None,
        thresholds: Thresholds::UNKNOWN,
        strains: Vec::new(),
        load: Load(0.0),
        load_source: LoadSource::Duration,
        device_load: with_strap
            .filter_map(|recording| recording.device_load)
            .find(|load| *load <= plausibility::MOST_LOAD),
        site_load: sound
            .iter()
            .filter_map(|recording| recording.site_load)
            .find(|load| *load <= plausibility::MOST_LOAD),
        ignored: false,
        is_corrected: false,
        note: None,
        recordings,
    }
}

/// A start in UTC alone is put in the athlete's zone, unless another recording knows the clock of the place.
fn local_start(main: &Recording, others: &[&Recording], zone: Tz) -> NaiveDateTime {
    let on_the_spot = |other: &&Recording| match (main.start, other.start) {
        (Start::Utc(own), Start::Zoned { local, utc }) => Some(local + (own - utc)),
        (Start::Utc(_), Start::Local(local)) if !other.is_typed() => Some(local),
        _ => None,
    };
    others.iter().find_map(on_the_spot).unwrap_or(main.start.local(zone))
}
