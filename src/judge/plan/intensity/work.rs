//! Where in an outing the prescribed work was done: by its laps where they serve, else by its samples.

use super::Grader;
use super::asked::Pieces;
use super::check::Reading;
use crate::judge::activities::{Activity, Repeats, laps};
use crate::model::activity::Sport;
use crate::model::analysis::{Bout, Found, Guide, Search};
use crate::model::performance::RepeatsFrom;
use crate::model::units::Measure;
use crate::model::workout::Length;

/// How the bouts that were found stand to the prescription, the best last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// No repeats stand out, and these are only the hardest stretches of their lengths.
    Hardest,
    /// They are repeats, of other lengths.
    Other,
    AsAsked,
}

pub struct Work<'a> {
    pub activity: &'a Activity<'a>,
    pub likeness: Likeness,
    pub repeats: Repeats,
}

impl Grader<'_> {
    /// In whichever of the outing's recordings shows it best.
    pub(super) fn find_work<'a>(&self, parts: &[&'a Activity<'a>], pieces: &Pieces) -> Option<Work<'a>> {
        let found = parts
            .iter()
            .flat_map(|part| self.candidates(part, pieces))
            .filter(|work| !work.repeats.bouts.is_empty());
        // Among equals the first is kept, and laps come first.
        let merit = |work: &Work| (work.likeness, work.repeats.bouts.len().min(pieces.all.len()));
        found.reduce(|best, other| if merit(&other) > merit(&best) { other } else { best })
    }

    fn candidates<'a>(&self, activity: &'a Activity<'a>, pieces: &Pieces) -> Vec<Work<'a>> {
        let work = |likeness, bouts, from| Work { activity, likeness, repeats: Repeats { bouts, from } };
        let of_laps = match &activity.repeats {
            Some(repeats) if repeats.from == RepeatsFrom::Laps && pieces.all.len() > 1 => {
                repeats.bouts.clone()
            }
            _ => laps::marked_work(activity),
        };
        let Some(guide) = pieces.guide() else {
            let own =
                activity.repeats.clone().map(|repeats| work(Likeness::AsAsked, repeats.bouts, repeats.from));
            return own.into_iter().chain([work(Likeness::AsAsked, of_laps, RepeatsFrom::Laps)]).collect();
        };
        let mut all = vec![work(Likeness::AsAsked, in_order(&of_laps, &guide), RepeatsFrom::Laps)];
        // Samples show whether laps of the right length were repeats at all. In a pool, the rests do.
        if pieces.are_repeats() && (activity.sensors.sampled.is_none() || activity.sport == Sport::Swim) {
            all.push(work(Likeness::AsAsked, pressed(activity, &guide), RepeatsFrom::Laps));
        }
        if all.iter().all(|work| work.repeats.bouts.len() < guide.pieces.len()) {
            let Found { bouts, stand_out } = self.search(activity, &guide);
            let likeness =
                if stand_out || !pieces.are_repeats() { Likeness::AsAsked } else { Likeness::Hardest };
            all.push(work(likeness, bouts, RepeatsFrom::Samples));
        }
        all.push(work(Likeness::Other, of_laps, RepeatsFrom::Laps));
        all.extend(
            activity.repeats.clone().map(|repeats| work(Likeness::Other, repeats.bouts, repeats.from)),
        );
        all
    }

    /// What a guide finds in an activity's samples. A search that has not been made yet is asked for.
    pub(super) fn search(&self, activity: &Activity, guide: &Guide) -> Found {
        let (Some(sampled), Some(wanted)) = (activity.sensors.sampled, self.searches_wanted) else {
            return Found::default();
        };
        let as_sampled = |length: &Length| match *length {
            Length::Distance(distance) => Length::Distance((distance * sampled.stretch.recip()).rounded(1)),
            time => time,
        };
        let guide = Guide { pieces: guide.pieces.iter().map(as_sampled).collect(), apart: guide.apart };
        let mut known = self.facts.searches.get(sampled.id).into_iter().flatten();
        match known.find(|(made, _)| *made == guide) {
            Some((_, found)) => Found { bouts: sampled.corrected(&found.bouts), stand_out: found.stand_out },
            None => {
                wanted.borrow_mut().push(Search { samples: sampled.id.clone(), guide });
                Found::default()
            }
        }
    }
}

/// The bouts that have the guide's lengths in its order. Any more of the last length are kept too.
fn in_order(bouts: &[Bout], guide: &Guide) -> Vec<Bout> {
    let mut kept: Vec<Bout> = Vec::new();
    for bout in bouts {
        if guide.pieces.get(kept.len()).or(guide.pieces.last()).is_some_and(|length| bout.is_of(*length)) {
            kept.push(*bout);
        }
    }
    kept
}

/// With the lap button, recoveries are laps too: the repeats are the hardest of the right length.
fn pressed(activity: &Activity, guide: &Guide) -> Vec<Bout> {
    if activity.sport != Sport::Swim && laps::are_automatic(activity.laps()) {
        return Vec::new();
    }
    let mut bouts = in_order(&laps::as_bouts(activity), guide);
    let level = |bout: &Bout| Reading::plain(bout, activity.sport).map_or(0.0, |reading| reading.level());
    if guide.pieces.windows(2).all(|pair| pair[0] == pair[1]) {
        bouts.sort_by(|a, b| level(b).total_cmp(&level(a)));
    }
    bouts.truncate(guide.pieces.len());
    bouts.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
    bouts
}
