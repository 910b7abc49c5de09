//! Which recordings are the same outing: from two sources, two devices, or typed and then uploaded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;

use crate::judge::trust;
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::day::Day;
use crate::model::units::{Measure, Seconds, sum_known};

const STARTS_WITHIN: Seconds = Seconds(600.0);
const SAME_START_WITHIN: Seconds = Seconds(60.0);
const ONE_OUTING_WITHIN: Seconds = Seconds(30.0 * 60.0);
const MOSTLY: f64 = 0.7;
/// Two recordings of a sport are at once if the longer surely ran for this share of the shorter.
const AT_ONCE: f64 = 0.5;
/// After a flat battery, a watch dates its next run a few minutes into its last one. So near starts need more.
const AT_ONCE_WITH_NEAR_STARTS: f64 = 0.9;
/// Far above a real day; it keeps a file of thousands of rows on one date from taking hours.
const MOST_COMPARED: usize = 200;
const FIGURES_WITHIN: f64 = 0.10;
/// Two devices can disagree on the time zone, so their wall clocks are compared this far apart.
const ZONE_SLIP: TimeDelta = TimeDelta::hours(14);
const ZONES_DIFFER_BY: Seconds = Seconds(30.0 * 60.0);
/// Copies of one recording agree this closely on the start and the distance.
const COPIES_START_WITHIN: Seconds = Seconds(5.0);
const COPIES_DISTANCE_WITHIN: f64 = 0.01;

/// A recording, and its start on the athlete's clock.
type Timed<'a> = (NaiveDateTime, &'a Recording);

fn timed(recording: &Recording, zone: Tz) -> Timed<'_> {
    (recording.start.local(zone), recording)
}

/// Groups of recordings, each with its most trusted recording first. Deleted ones are left out.
///
/// `still_listed` are the ids that an account has a stub for.
pub fn group<'a>(
    recordings: Vec<&'a Recording>,
    still_listed: &HashSet<&ActivityId>,
    zone: Tz,
) -> Vec<Vec<&'a Recording>> {
    let mut recordings: Vec<Timed> = recordings.into_iter().map(|recording| timed(recording, zone)).collect();
    recordings.sort_by(|a, b| {
        a.0.cmp(&b.0)
            .then_with(|| (trust::rank(a.1.source), &a.1.id).cmp(&(trust::rank(b.1.source), &b.1.id)))
    });

    let mut groups: Vec<Vec<&Recording>> = Vec::new();
    let mut group_of: Vec<usize> = Vec::with_capacity(recordings.len());
    let mut by_id = HashMap::new();
    for (index, &(start, recording)) in recordings.iter().enumerate() {
        let mut nearby = (0..index)
            .rev()
            .take(MOST_COMPARED)
            .take_while(|&earlier| start - recordings[earlier].0 <= ZONE_SLIP);
        let twin = nearby.find(|&earlier| same_outing(recordings[earlier], (start, recording)));
        let group =
            by_id.get(&recording.id).copied().or(twin.map(|twin| group_of[twin])).unwrap_or(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(recording);
        group_of.push(group);
        by_id.insert(&recording.id, group);
    }
    for group in &mut groups {
        drop_deleted(group, still_listed);
        group.sort_by_key(|recording| {
            (
                recording.is_typed(),
                trust::rank(recording.source),
                recording.distance.is_none(),
                Reverse(extent(recording).0 as u64),
                &recording.id,
            )
        });
        put_the_longest_first(group, zone);
    }
    groups.retain(|group| !group.is_empty());
    absorb_typed(groups, zone)
}

/// Trust decides between copies of a recording, but not between a whole outing and a part of it.
fn put_the_longest_first(group: &mut [&Recording], zone: Tz) {
    let Some(&trusted) = group.first() else { return };
    let is_the_whole = |other: &Recording| {
        let began_together = apart(timed(trusted, zone), timed(other, zone)).abs() <= SAME_START_WITHIN.0;
        let is_another_device = other.id != trusted.id && !other.is_typed() && !began_together;
        let margin = if began_apart(trusted, other, zone) { 1.0 } else { MOSTLY };
        is_another_device && extent(other) * margin > extent(trusted)
    };
    if let Some(place) = group.iter().position(|other| is_the_whole(other)) {
        group[..=place].rotate_right(1);
    }
}

/// How long the recording occupies the clock. A wild elapsed time is a watch left paused, or the wrong unit.
pub fn extent(recording: &Recording) -> Seconds {
    extent_of(recording.duration, recording.elapsed)
}

pub fn extent_of(timer: Option<Seconds>, elapsed: Option<Seconds>) -> Seconds {
    let timer = timer.unwrap_or_default();
    elapsed.filter(|elapsed| *elapsed > timer && *elapsed < timer * 4.0).unwrap_or(timer)
}

/// How long after the first the second began, in seconds.
fn apart((start_a, a): Timed, (start_b, b): Timed) -> f64 {
    let by_utc = a.start.utc().zip(b.start.utc()).map(|(utc_a, utc_b)| utc_b - utc_a);
    let apart = by_utc.unwrap_or(start_b - start_a).as_seconds_f64();
    if are_copies_from_abroad(a, b, apart) { 0.0 } else { apart }
}

/// Away from home, a copy that has only UTC and one that has only the local hour seem whole time zones apart.
fn are_copies_from_abroad(a: &Recording, b: &Recording, apart: f64) -> bool {
    let off_a_zone = apart - (apart / ZONES_DIFFER_BY.0).round() * ZONES_DIFFER_BY.0;
    matches!((a.start, b.start), (Start::Utc(_), Start::Local(_)) | (Start::Local(_), Start::Utc(_)))
        && off_a_zone.abs() <= COPIES_START_WITHIN.0
        && a.sport == b.sport
        && near(a.distance, b.distance).is_some_and(|share| share <= COPIES_DISTANCE_WITHIN)
}

/// Whether two recordings of an outing are of different parts of it. Typed start times are only guesses.
pub fn began_apart(a: &Recording, b: &Recording, zone: Tz) -> bool {
    !a.is_typed()
        && !b.is_typed()
        && a.id != b.id
        && apart(timed(a, zone), timed(b, zone)).abs() > STARTS_WITHIN.0
}

/// How many times as long as its main recording an outing is, where a second device ran before or after that.
pub fn stretch_by_others(main: &Recording, all: &[&Recording], zone: Tz) -> f64 {
    let own = extent(main).0;
    let (mut from, mut to) = (0.0, own);
    for other in all.iter().filter(|other| other.sport == main.sport && began_apart(main, other, zone)) {
        let began = apart(timed(main, zone), timed(other, zone));
        (from, to) = (began.min(from), (began + extent(other).0).max(to));
    }
    if own > 0.0 { (to - from) / own } else { 1.0 }
}

/// Nobody does two things at once. One may be done while the other's timer is stopped, so that time is allowed for.
fn are_at_once(a: &Recording, b: &Recording, overlap: f64, share: f64) -> bool {
    let (longer, shorter) = if extent(a) >= extent(b) { (a, b) } else { (b, a) };
    let (Some(long), Some(short)) = (longer.duration, shorter.duration) else { return false };
    let surely_both = overlap - (extent(longer).0 - long.0);
    let is_own_outing = |recording: &Recording| recording.start.has_time() && recording.parent.is_none();
    a.sport == b.sport && is_own_outing(a) && is_own_outing(b) && surely_both >= short.0 * share
}

fn same_outing((start_a, a): Timed, (start_b, b): Timed) -> bool {
    let apart = apart((start_a, a), (start_b, b));
    let siblings = a.parent.is_some() && a.parent == b.parent;
    // Typed start times are guesses, so typed entries are matched on their figures instead.
    if a.is_typed() || b.is_typed() || siblings || a.is_multisport() != b.is_multisport() {
        return false;
    }
    let (long_a, long_b) = (extent(a).0, extent(b).0);
    let overlap = long_a.min(apart + long_b) - apart.max(0.0);
    if apart.abs() > STARTS_WITHIN.0 {
        return are_at_once(a, b, overlap, AT_ONCE);
    }
    let same_start = apart.abs() <= SAME_START_WITHIN.0;
    // Started together, one device may have stopped early or run on. Otherwise both must cover much the same time.
    let overlapping = if same_start {
        overlap >= long_a.min(long_b) / 2.0 || long_a.min(long_b) == 0.0
    } else {
        overlap >= long_a.max(long_b) * MOSTLY
    };
    // One of two devices may be left in the wrong mode, and a sport may have been corrected at one source only.
    let by_motion = a.timed_by_motion || b.timed_by_motion;
    let same_figures =
        near(a.duration, b.duration).or(near(a.elapsed, b.elapsed).filter(|_| by_motion)).is_some()
            && (near(a.distance, b.distance).is_some() || (same_start && a.source != b.source));
    (overlapping && (a.sport == b.sport || same_figures))
        || (!same_start && are_at_once(a, b, overlap, AT_ONCE_WITH_NEAR_STARTS))
}

/// How far apart two measures are, as a share of the larger, if both are known and that is within 10%.
fn near<M: Measure>(a: Option<M>, b: Option<M>) -> Option<f64> {
    let (a, b) = (a?.get(), b?.get());
    Some((a - b).abs() / a.max(b)).filter(|apart| *apart <= FIGURES_WITHIN + 1e-9)
}

/// A deletion at an account takes the copies in files and relays with it, but not another device's recording.
fn drop_deleted(group: &mut Vec<&Recording>, still_listed: &HashSet<&ActivityId>) {
    let gone: Vec<&Recording> = group.iter().copied().filter(|recording| recording.deleted).collect();
    let is_own_upload = |recording: &&Recording| {
        let came_from = recording.relayed.as_ref().map(|relayed| relayed.from);
        let is_held = trust::holds_originals(recording.source) || still_listed.contains(&recording.id);
        is_held && !gone.iter().any(|gone| Some(gone.source) == came_from)
    };
    group.retain(|recording| !gone.iter().any(|gone| gone.id == recording.id));
    if !gone.is_empty() && !group.iter().any(is_own_upload) {
        group.clear();
    }
}

/// Whether the later recording carries on the earlier one's outing, after a short stop.
pub fn follows((began, earlier): Timed, (begins, later): Timed) -> bool {
    let after_start = Seconds((begins - began).as_seconds_f64());
    earlier.start.has_time() && later.start.has_time() && after_start < extent(earlier) + ONE_OUTING_WITHIN
}

fn typed_fit(entry: &Recording, parts: &[&Recording]) -> Option<f64> {
    match sum_known(parts.iter().map(|part| part.distance)) {
        Some(distance) if entry.distance.is_some() => near(entry.distance, Some(distance)),
        _ => near(entry.duration, sum_known(parts.iter().map(|part| part.duration))),
    }
}

/// Each outing of several recordings, such as a warm-up, the work and a cool-down, with the index of its longest.
fn outings_in_parts<'a>(
    day: impl Iterator<Item = (usize, &'a Recording)>,
    zone: Tz,
) -> Vec<(usize, Vec<&'a Recording>)> {
    let recorded: Vec<_> = day.filter(|(_, recording)| !recording.is_typed()).collect();
    let outings = recorded.chunk_by(|a, b| follows(timed(a.1, zone), timed(b.1, zone)));
    let with_longest = |parts: &[(usize, &'a Recording)]| {
        let (longest, _) = parts.iter().max_by_key(|(_, recording)| extent(recording).0 as u64)?;
        Some((*longest, parts.iter().map(|part| part.1).collect()))
    };
    outings.filter(|parts| parts.len() > 1).filter_map(with_longest).collect()
}

/// Joins each typed entry to the recording of the same day and sport that it fits best, one to one.
fn absorb_typed(mut groups: Vec<Vec<&Recording>>, zone: Tz) -> Vec<Vec<&Recording>> {
    let mut alike: BTreeMap<(Day, Sport), Vec<usize>> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate() {
        alike.entry((Day::of(group[0].start.local(zone)), group[0].sport)).or_default().push(index);
    }
    for indices in alike.values() {
        if !indices.iter().any(|&index| groups[index][0].is_typed()) {
            continue;
        }
        let in_parts = outings_in_parts(indices.iter().map(|&index| (index, groups[index][0])), zone);
        let mut fits = Vec::new();
        for &typed in indices.iter().filter(|&&index| groups[index][0].is_typed()) {
            let entry = groups[typed][0];
            // One outing may be typed both here and at an account. Two entries from the same source are two outings.
            let is_better = |other: &Recording| {
                !other.is_typed() || trust::rank(other.source) < trust::rank(entry.source)
            };
            for &recorded in indices.iter().filter(|&&index| is_better(groups[index][0])) {
                fits.extend(typed_fit(entry, &[groups[recorded][0]]).map(|apart| (apart, typed, recorded)));
            }
            for (longest, parts) in &in_parts {
                fits.extend(typed_fit(entry, parts).map(|apart| (apart, typed, *longest)));
            }
        }
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, typed, recorded) in fits {
            let Some(source) = groups[typed].first().map(|entry| entry.source) else { continue };
            let taken =
                groups[recorded].iter().any(|recording| recording.is_typed() && recording.source == source);
            if !taken && !groups[recorded].is_empty() {
                let entry = std::mem::take(&mut groups[typed]);
                groups[recorded].extend(entry);
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}
