//! From recordings to a history in which each activity counts once, in its right sport, with a load and an effort.

mod corrections;
mod doubts;
mod duplicates;
mod effort;
pub mod laps;
mod load;
pub mod marks;
mod merge;
mod multisport;
mod overlaps;
mod plausibility;
mod races;
mod row;
mod sensors;
mod withheld;

use std::collections::BTreeMap;

use chrono::{NaiveDateTime, TimeDelta};

use super::bands;
use super::plan::edits::Prescription;
use super::race::Fitness;
use super::stats::median;
use super::thresholds::{self, Timeline};
use crate::model::activity::{ActivityId, Lap, Recording, Sport};
use crate::model::activity_row::ActivityRow;
use crate::model::activity_type::ActivityType;
use crate::model::analysis::{Bout, Grading};
use crate::model::day::{Day, Moment, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::Row;
use crate::model::labels::{Counted, Effort, LoadSource};
use crate::model::metric::Reading;
use crate::model::performance::RepeatsFrom;
use crate::model::summary::{EstimateBasis, Limit};
use crate::model::thresholds::{Threshold, Thresholds};
use crate::model::units::{Bpm, KILOMETRE, Load, Measure, Metres, Pace, Seconds, Units};

pub use doubts::Sensor;
pub use effort::Strain;
pub(super) use load::{Habits, ordinary};
pub use plausibility::impossible;
pub use row::InPlan;
pub use withheld::WithheldDay;

/// What is usual is the median of so many activities of the sport before.
const USUAL_OF: std::ops::RangeInclusive<usize> = 5..=30;
/// A longer activity shares its load among the days that it reaches into.
const SPREAD_FROM: Seconds = Seconds(8.0 * 3600.0);
const LONGEST_DAYS: i64 = 40;

/// One real outing: the best of each field from all the recordings of it.
#[derive(Debug, Clone)]
pub struct Activity<'a> {
    /// The most trusted recording, which lends the id and the start.
    pub main: &'a Recording,
    pub recordings: Vec<&'a Recording>,
    pub day: Day,
    pub start: NaiveDateTime,
    pub sport: Sport,
    pub kind: &'a ActivityType,
    pub distance: Option<Metres>,
    /// On the timer.
    pub duration: Option<Seconds>,
    pub elapsed: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    pub max_hr: Option<Bpm>,
    cadence: Option<f64>,
    pub race: bool,
    pub leg_of: Option<&'a ActivityId>,
    pub sensors: sensors::Sensors<'a>,
    usual: Usual,
    /// Those that it shows with no prescription.
    pub repeats: Option<Repeats>,
    pub thresholds: Thresholds,
    pub strains: Vec<Strain>,
    pub load: Load,
    pub load_source: LoadSource,
    device_load: Option<Load>,
    site_load: Option<Load>,
    ignored: bool,
    /// The athlete has said which sport it was.
    is_corrected: bool,
    note: Option<String>,
}

/// The athlete's habit in an activity's sport, up to then.
#[derive(Debug, Clone, Copy, Default)]
struct Usual {
    pace: Option<Pace>,
    heart_rate: Option<Bpm>,
}

#[derive(Debug, Clone)]
pub struct Repeats {
    pub bouts: Vec<Bout>,
    pub from: RepeatsFrom,
}

impl Repeats {
    fn of(any: Option<&Repeats>) -> &[Bout] {
        any.map_or(&[], |repeats| &repeats.bouts)
    }
}

impl<'a> Activity<'a> {
    pub fn id(&self) -> &'a ActivityId {
        &self.main.id
    }

    /// Its recordings, and the devices' own files behind them.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &'a Recording> {
        merge::with_originals(&self.recordings)
    }

    /// A device's own figure outranks one from the samples, which has only a speed to go by.
    pub fn moving(&self) -> Option<Seconds> {
        let moving =
            self.sensors.summary.moving.or(self.sensors.analysis().map(|analysis| analysis.moving))?;
        Seconds::measured(moving.0.min(self.duration?.0))
    }

    /// The time in which its sensors could have read something.
    fn sampled_time(&self) -> Option<Seconds> {
        Some(Seconds(self.sensors.analysis()?.timer.0.min(self.duration?.0)))
    }

    pub fn paced_time(&self) -> Option<Seconds> {
        self.sport.paced_time(self.duration, self.moving())
    }

    pub fn pace(&self) -> Option<Pace> {
        Pace::between(self.distance, self.paced_time())
    }

    /// None indoors, off foot, and where neither the samples nor a source tell.
    pub fn grading(&self) -> Option<Grading> {
        if self.kind.is_indoors() || !matches!(self.sport, Sport::Run | Sport::Walk) {
            return None;
        }
        let of_source = || Some(Grading((self.pace()? / self.sensors.summary.graded_pace?) as f32));
        self.sensors.sampled_grading().or_else(of_source).filter(|grading| (0.4..4.0).contains(&grading.0))
    }

    /// The pace, graded where the hills made a difference.
    pub fn level_pace(&self) -> Option<Pace> {
        Some(bands::telling(self.grading().unwrap_or(Grading::LEVEL)).graded(self.pace()?))
    }

    /// Whether rough ground or hills may have slowed it by more than is known.
    pub fn may_be_slowed(&self) -> bool {
        self.is_off_road() || (self.grading().is_none() && self.sport != Sport::Swim && self.is_hilly())
    }

    pub fn is_hilly(&self) -> bool {
        let climb = self
            .sensors
            .ascent()
            .zip(self.distance)
            .map(|(ascent, distance)| ascent.0 / (distance / KILOMETRE));
        climb.is_some_and(bands::is_hilly)
    }

    /// The time with the pauses in it, where there were any to speak of. A race is timed as it was recorded.
    pub fn time_with_rests(&self) -> Option<Seconds> {
        let (elapsed, timer) = (self.elapsed?, self.duration?);
        (!self.race && bands::was_paused(elapsed / timer)).then_some(elapsed)
    }

    pub fn believed_hr(&self) -> Option<Bpm> {
        self.mean_hr.filter(|_| self.sensors.believes(Sensor::Heart))
    }

    pub fn laps(&self) -> &'a [Lap] {
        let of_samples = self.sensors.sampled.map(|sampled| sampled.laps);
        let mut all = of_samples.into_iter().chain(self.records().map(|recording| recording.laps.as_slice()));
        all.find(|laps| !laps.is_empty()).unwrap_or_default()
    }

    pub fn attribution(&self) -> Option<&'a str> {
        self.recordings.iter().find_map(|recording| Some(recording.relayed.as_ref()?.attribution.as_str()))
    }

    pub fn effort(&self, units: Units) -> (Effort, String) {
        effort::of(self, Repeats::of(self.repeats.as_ref()), units)
    }

    /// Whether its effort is `easy`, for callers that have no use for the reason.
    pub fn is_easy(&self) -> bool {
        effort::is_easy(self)
    }

    pub fn was_all_out(&self) -> bool {
        effort::was_all_out(self)
    }

    /// What made it hard whatever its mean, if anything did.
    pub fn hard_part(&self) -> Option<String> {
        effort::hard_part(self, Repeats::of(self.repeats.as_ref()))
    }

    pub fn is_off_road(&self) -> bool {
        self.kind.is_off_road()
    }

    pub fn is_multisport(&self) -> bool {
        self.main.is_multisport()
    }

    pub fn follows(&self, earlier: &Activity) -> bool {
        duplicates::follows((earlier.start, earlier.main), (self.start, self.main))
    }

    /// How long it occupies the clock, if that is long enough to be shared among days.
    fn long_extent(&self) -> Option<Seconds> {
        let is_long =
            self.main.start.has_time() && self.duration.is_some_and(|duration| duration >= SPREAD_FROM);
        // A relay puts all on the first day, and fitness must come out as it does there.
        (is_long && self.load_source != LoadSource::Intervals)
            .then(|| duplicates::extent_of(self.duration, self.elapsed))
    }

    fn own_repeats(&self) -> Option<Repeats> {
        let of_laps = laps::repeats(self);
        if !of_laps.is_empty() {
            return Some(Repeats { bouts: of_laps, from: RepeatsFrom::Laps });
        }
        let sampled =
            self.sensors.sampled.filter(|sampled| !sampled.analysis.repeats.is_empty() && !self.race)?;
        Some(Repeats { bouts: sampled.corrected(&sampled.analysis.repeats), from: RepeatsFrom::Samples })
    }
}

pub struct History<'a> {
    /// In order of start.
    pub counted: Vec<Activity<'a>>,
    set_aside: Vec<Activity<'a>>,
    /// The places in `counted` of those that may reach into later days.
    long: Vec<usize>,
    /// In order.
    pub withheld: Vec<WithheldDay>,
    pub thresholds: Timeline,
    pub basis: EstimateBasis,
}

impl<'a> History<'a> {
    /// Each activity of a day, with the share of it that fell on that day.
    pub fn on(&self, day: Day) -> impl Iterator<Item = (&Activity<'a>, f64)> + Clone {
        let short = Span::day(day).cut(&self.counted, |activity| activity.day).iter();
        let short = short.filter(|activity| activity.long_extent().is_none()).map(|activity| (activity, 1.0));
        let begun = Span::ending(day, LONGEST_DAYS).cut(&self.long, |place| self.counted[*place].day);
        let share = move |place: &usize| {
            let activity = &self.counted[*place];
            let extent = activity.long_extent()?;
            let before = |midnight: NaiveDateTime| {
                (Seconds((midnight - activity.start).as_seconds_f64()) / extent).clamp(0.0, 1.0)
            };
            Some((activity, before(day.midnight() + TimeDelta::days(1)) - before(day.midnight())))
        };
        short.chain(begun.iter().filter_map(share))
    }

    pub fn withholds(&self, days: Span) -> bool {
        !days.cut(&self.withheld, |withheld| withheld.day).is_empty()
    }

    /// The load of what is withheld on a day.
    pub fn hidden_load(&self, day: Day) -> Load {
        Span::day(day).cut(&self.withheld, |withheld| withheld.day).iter().map(|withheld| withheld.load).sum()
    }

    /// The days with any training, in order.
    pub fn days(&self) -> Vec<Day> {
        let hidden =
            self.withheld.iter().filter(|withheld| withheld.load.0 > 0.0).map(|withheld| withheld.day);
        let mut days: Vec<Day> = self.counted.iter().map(|activity| activity.day).chain(hidden).collect();
        days.sort();
        days
    }

    pub(super) fn habits(&self, today: Day) -> Habits {
        Habits::new(&self.counted, self.basis.scale, today)
    }

    pub(super) fn rows<'p>(
        &self,
        in_plan: impl Fn(&Activity) -> InPlan<'p>,
        units: Units,
    ) -> impl Iterator<Item = Row<ActivityRow>> {
        let counted = self
            .counted
            .iter()
            .map(move |activity| row::of(activity, Counted::Yes, in_plan(activity), units));
        let aside = move |activity| row::of(activity, Counted::SetAside, InPlan::default(), units);
        counted.chain(self.set_aside.iter().map(aside))
    }

    /// From the runs up to and including a day.
    pub fn run_pace(&self, day: Day) -> Option<Threshold<Pace>> {
        self.thresholds.run_pace(day, Fitness::on(&self.counted, day).map(|fitness| fitness.threshold_pace()))
    }
}

/// The outings that count and those that are set aside, and the stubs that stand for neither.
fn outings<'a>(
    facts: &'a Facts,
    hidden: &BTreeMap<Day, Load>,
    rules: &Rules,
    now: Moment,
) -> (Vec<Activity<'a>>, Vec<Activity<'a>>, Vec<&'a Recording>) {
    let past = facts.recordings.iter().filter(|recording| recording.start.has_passed(now, rules.timezone));
    let (mut stubs, shown): (Vec<_>, Vec<_>) = past.partition(|recording| recording.withheld.is_some());
    stubs.retain(|stub| !stub.deleted);
    let still_listed = stubs.iter().filter_map(|stub| stub.withheld.as_ref()?.id.as_ref()).collect();
    let groups = duplicates::group(shown, &still_listed, rules.timezone);
    let (mut counted, mut set_aside) = (Vec::with_capacity(groups.len()), Vec::new());
    for recordings in groups {
        match merge::merge(recordings, facts, rules) {
            Some((Counted::Yes, activity)) => counted.push(activity),
            Some((Counted::SetAside, activity)) => set_aside.push(activity),
            None => {}
        }
    }
    let unfilled =
        withheld::attach(stubs, hidden, &mut counted.iter_mut().chain(&mut set_aside).collect::<Vec<_>>());
    (counted, set_aside, unfilled)
}

pub fn history<'a>(
    facts: &'a Facts,
    readings: &[Reading],
    prescriptions: &[Prescription],
    rules: &Rules,
    now: Moment,
) -> History<'a> {
    let hidden = withheld::hidden_loads(facts);
    let (mut counted, mut set_aside, unfilled) = outings(facts, &hidden, rules, now);
    counted.sort_unstable_by(|a, b| (a.start, a.id()).cmp(&(b.start, b.id())));
    let mut counted = multisport::count_once(counted, &mut set_aside);
    overlaps::set_aside(&mut counted, &mut set_aside);
    races::mark(&mut counted, prescriptions);
    read_sensors(&mut counted, rules.units);

    let today = Day::at(now, rules.timezone);
    let thresholds = Timeline::new(facts, rules, &counted, readings, today);
    hold_against(&thresholds, &mut counted);
    let mut withheld = withheld::share_loads(hidden, &mut counted, &unfilled);
    let scales = load::assign(&mut counted, rules);
    for day in &mut withheld {
        day.load = scales.of_site(day.load);
    }
    let limit = |rate: Threshold<Bpm>| Limit { bpm: rate.value, source: rate.origin };
    let Thresholds { max_hr, resting_hr, threshold_hr, .. } = thresholds.on(Sport::Run, today);
    let basis = EstimateBasis {
        max_hr: limit(max_hr),
        resting_hr: limit(resting_hr),
        threshold_hr: limit(threshold_hr),
        scale: scales.estimates,
        intervals_scale: scales.site,
    };
    let long = (0..counted.len()).filter(|place| counted[*place].long_extent().is_some()).collect();
    History { counted, set_aside, long, withheld, thresholds, basis }
}

/// Gives each of the date-ordered activities what was usual before it, its doubts and its repeats.
fn read_sensors(activities: &mut [Activity], units: Units) {
    let usual = |earlier: &[f64]| {
        let recent = &earlier[earlier.len().saturating_sub(*USUAL_OF.end())..];
        if USUAL_OF.contains(&recent.len()) { median(recent.iter().copied()) } else { None }
    };
    let mut earlier: BTreeMap<Sport, (Vec<f64>, Vec<f64>)> = BTreeMap::new();
    for activity in activities {
        let (paces, rates) = earlier.entry(activity.sport).or_default();
        activity.usual = Usual { pace: usual(paces).map(Pace), heart_rate: usual(rates).map(Bpm) };
        activity.sensors.doubts = doubts::of(activity, units);
        activity.repeats = activity.own_repeats();
        paces.extend(activity.level_pace().map(Pace::get));
        rates.extend(activity.believed_hr().map(Bpm::get));
    }
}

/// Gives each activity its day's thresholds, and its measures against them.
fn hold_against(timeline: &Timeline, activities: &mut [Activity]) {
    // The race outlook is too much work for each run of a long history, so a block of days shares one.
    let mut by_block = BTreeMap::new();
    for place in 0..activities.len() {
        let Activity { sport, day, .. } = activities[place];
        let mut run_pace = None;
        if sport == Sport::Run {
            let pace_after = |day: Day| Fitness::on(activities, day).map(|fitness| fitness.threshold_pace());
            let eve = thresholds::block_of(day).from - 1;
            let shared = *by_block.entry(eve).or_insert_with(|| pace_after(eve));
            run_pace = timeline.run_pace(day, shared.or_else(|| pace_after(day - 1)));
        }
        let activity = &mut activities[place];
        activity.thresholds = timeline.on(sport, day);
        activity.strains = effort::strains(activity, run_pace);
    }
}
