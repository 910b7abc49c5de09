//! From recordings to a history in which each activity counts once, in its right sport, with a load.

mod duplicates;
mod load;
mod multisport;
mod plausibility;

use chrono::NaiveDateTime;

use super::trust;
use crate::model::activity::{ActivityId, Correction, Lap, Recording, Sport};
use crate::model::day::{Day, Moment, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{ActivityRow, LapRow, Row};
use crate::model::labels::{Counted, LoadSource};
use crate::model::metric::Reading;
use crate::model::source::Source;
use crate::model::summary::EstimateBasis;
use crate::model::units::{Bpm, Load, Measure, Metres, Pace, Seconds, Units};

pub(super) use load::ordinary;
pub use plausibility::impossible;

/// One real outing: the best of each field from all the recordings of it.
#[derive(Debug, Clone)]
pub struct Activity<'a> {
    /// The most trusted recording, which lends the id, the start and the type.
    pub main: &'a Recording,
    pub recordings: Vec<&'a Recording>,
    pub day: Day,
    pub start: NaiveDateTime,
    pub sport: Sport,
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    pub max_hr: Option<Bpm>,
    pub race: bool,
    pub leg_of: Option<&'a ActivityId>,
    pub load: Load,
    pub load_source: LoadSource,
    device_load: Option<Load>,
    ignored: bool,
    note: Option<String>,
}

impl<'a> Activity<'a> {
    pub fn id(&self) -> &'a ActivityId {
        &self.main.id
    }

    pub fn pace(&self) -> Option<Pace> {
        Pace::between(self.distance, self.duration)
    }

    pub fn laps(&self) -> &'a [Lap] {
        self.recordings
            .iter()
            .map(|recording| recording.laps.as_slice())
            .find(|laps| !laps.is_empty())
            .unwrap_or_default()
    }

    pub fn is_off_road(&self) -> bool {
        self.main.kind.is_off_road()
    }

    pub fn is_multisport(&self) -> bool {
        self.main.is_multisport()
    }

    pub fn follows(&self, earlier: &Activity) -> bool {
        duplicates::follows((earlier.start, earlier.main), (self.start, self.main))
    }

    fn row(&self, label: Counted, unplanned: bool, units: Units) -> Row<ActivityRow> {
        let mut sources: Vec<Source> = self.recordings.iter().map(|recording| recording.source).collect();
        sources.sort_by_key(|source| trust::rank(*source));
        sources.dedup();
        let mut merged_ids: Vec<ActivityId> = self
            .recordings
            .iter()
            .map(|recording| &recording.id)
            .filter(|id| *id != self.id())
            .cloned()
            .collect();
        merged_ids.dedup();
        let lap = |lap: &Lap| LapRow {
            role: lap.role,
            distance_m: lap.distance.map(|distance| distance.rounded(1)),
            duration_s: lap.duration.map(|duration| duration.rounded(1)),
            mean_hr: lap.mean_hr,
            summary_text: units.amount(self.sport, lap.distance, lap.duration),
            pace_text: Pace::between(lap.distance, lap.duration)
                .map(|pace| units.sport_pace(self.sport, pace)),
        };
        let counted = label == Counted::Yes;
        let detail = ActivityRow {
            id: self.id().clone(),
            date: self.day,
            start: self.main.start.has_time().then_some(self.start),
            sport: self.sport,
            kind: self.main.kind.clone(),
            name: self.recordings.iter().find_map(|recording| recording.name.clone()),
            distance_m: self.distance.map(|distance| distance.rounded(2)),
            duration_s: self.duration.map(|duration| duration.rounded(2)),
            mean_hr: self.mean_hr,
            load: counted.then(|| self.load.rounded(2)),
            load_source: counted.then_some(self.load_source),
            race: self.race,
            unplanned,
            leg_of: self.leg_of.cloned(),
            sources,
            merged_ids,
            reason: self.note.clone(),
            laps: self.laps().iter().map(lap).collect(),
        };
        Row { subject: self.id().to_string(), ..Row::plain(self.day, label, detail) }
    }
}

pub struct History<'a> {
    /// In order of start.
    pub counted: Vec<Activity<'a>>,
    set_aside: Vec<Activity<'a>>,
    pub basis: EstimateBasis,
}

impl<'a> History<'a> {
    pub fn on(&self, day: Day) -> &[Activity<'a>] {
        Span::day(day).cut(&self.counted, |activity| activity.day)
    }

    pub(super) fn habits(&self, today: Day) -> load::Habits {
        load::Habits::new(&self.counted, self.basis.scale, today)
    }

    pub(super) fn rows(
        &self,
        is_unplanned: impl Fn(&Activity) -> bool,
        units: Units,
    ) -> impl Iterator<Item = Row<ActivityRow>> {
        let counted = self
            .counted
            .iter()
            .map(move |activity| activity.row(Counted::Yes, is_unplanned(activity), units));
        counted
            .chain(self.set_aside.iter().map(move |activity| activity.row(Counted::SetAside, false, units)))
    }
}

pub fn history<'a>(facts: &'a Facts, readings: &[Reading], rules: &Rules, now: Moment) -> History<'a> {
    let recordings =
        facts.recordings.iter().filter(|recording| recording.start.has_passed(now, rules.timezone));
    let (mut counted, mut set_aside) = (Vec::new(), Vec::new());
    for recordings in duplicates::group(recordings.collect(), rules.timezone) {
        let corrections = recordings.iter().filter_map(|recording| facts.corrections.get(&recording.id));
        let correction = corrections.fold(Correction::default(), |all, next| all.over(*next));
        match merge(recordings, correction, rules) {
            Some((Counted::Yes, activity)) => counted.push(activity),
            Some((Counted::SetAside, activity)) => set_aside.push(activity),
            None => {}
        }
    }
    counted.sort_by(|a, b| (a.start, a.id()).cmp(&(b.start, b.id())));
    let mut counted = multisport::count_once(counted, &mut set_aside);
    let basis = load::assign(&mut counted, trust::zones(&facts.zones), readings, rules, now);
    History { counted, set_aside, basis }
}

/// Takes each field from the most trusted recording that has it, passing over recordings that are impossible.
fn merge<'a>(
    mut recordings: Vec<&'a Recording>,
    correction: Correction,
    rules: &Rules,
) -> Option<(Counted, Activity<'a>)> {
    let named_sport = recordings
        .iter()
        .filter(|recording| recording.sport != Sport::Other || trust::names_every_sport(recording.source));
    let sport =
        correction.sport.or(named_sport.map(|recording| recording.sport).next()).unwrap_or(Sport::Other);
    recordings.sort_by_key(|recording| impossible(recording, sport).is_some());
    let main = *recordings.first()?;
    let fault = impossible(main, sport);
    let sound =
        recordings.iter().take_while(|recording| fault.is_some() || impossible(recording, sport).is_none());
    let sound: Vec<&Recording> = sound.copied().collect();
    let heart_rate = |rate: Option<Bpm>| rate.filter(|rate| plausibility::HEART_RATES.contains(&rate.0));
    // Without a heart rate, the watch's load is a token one.
    let with_strap = sound.iter().filter(|recording| recording.mean_hr.or(recording.max_hr).is_some());
    let start = main.start.local(rules.timezone);
    let mut activity = Activity {
        main,
        day: Day::of(start),
        start,
        sport,
        distance: sound.iter().find_map(|recording| recording.distance),
        duration: sound.iter().find_map(|recording| recording.duration),
        mean_hr: sound.iter().find_map(|recording| heart_rate(recording.mean_hr)),
        max_hr: sound.iter().find_map(|recording| heart_rate(recording.max_hr)),
        race: correction.race || recordings.iter().any(|recording| recording.is_race()),
        leg_of: None,
        load: Load(0.0),
        load_source: LoadSource::Duration,
        device_load: with_strap
            .filter_map(|recording| recording.device_load)
            .find(|load| *load <= plausibility::MOST_LOAD),
        ignored: correction.ignore,
        note: None,
        recordings,
    };
    if let Some(reason) =
        correction.ignore.then(|| "ignored with `formd activity --ignore`".to_owned()).or(fault)
    {
        activity.note = Some(reason);
        return Some((Counted::SetAside, activity));
    }
    let cadence = sound.iter().find_map(|recording| recording.cadence);
    if correction.sport.is_none() && plausibility::is_walk(&activity, cadence) {
        let pace = activity.pace().map(|pace| rules.units.pace(pace)).unwrap_or_default();
        activity.sport = Sport::Walk;
        activity.note = Some(format!(
            "saved as a run, but {pace} is a walk; `formd activity {} --sport run` overrules this",
            main.id
        ));
    }
    Some((Counted::Yes, activity))
}
