//! From targets as they are written to those of steps.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};

use super::{Reader, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::{Role, Single};
use crate::model::target::{Feel, HeartUnit, NamedPace, PaceName, PowerUnit, Target};
use crate::model::units::{Bpm, KILOMETRE, Measure, Metres, Pace, Seconds, Unit, YARD};
use crate::model::workout::PaceTarget;
use crate::workout::grammar::{Aim, Clause, effort_of, pace_of_words};
use crate::workout::pieces::Extent;
use crate::workout::quantity::decimal_pace_error;
use crate::workout::words::{Term, Terms};

/// In seconds for a kilometre: what a bare time can be, as a pace and as a repeat's time.
pub const PACES_ON_FOOT: RangeInclusive<f64> = 160.0..=900.0;
const PACES_OF_REPEATS: RangeInclusive<f64> = 130.0..=420.0;
const LIKELY_REPEATS: Pace = Pace(360.0);
pub const FASTEST: Pace = Pace(45.0);
/// Up to this share of FTP or of a heart rate, the going is easy.
const EASY_PERCENT: f64 = 75.0;

pub fn checked_cap(cap: f64) -> Result<Bpm> {
    let possible = (80.0..=230.0).contains(&cap).then_some(Bpm(cap));
    possible.ok_or_else(|| {
        anyhow!("max_hr {cap} is not a heart-rate cap; use beats a minute from 80 to 230, such as 140")
    })
}

/// The target that plain words give: "threshold", "hard", "easy".
pub fn of_words(words: Terms) -> Option<Target> {
    let feels = [(Term::AllOut, Feel::AllOut), (Term::Hard, Feel::Hard), (Term::Moderate, Feel::Moderate)];
    let feel = feels.into_iter().find(|(term, _)| words.contains(*term));
    let at_ftp = Target::Power { from: 100.0, to: 100.0, unit: PowerUnit::OfFtp };
    if words.contains(Term::Ftp) && words.contains(Term::At) {
        Some(at_ftp)
    } else if let Some(pace) = pace_of_words(words) {
        Some(Target::Named(pace))
    } else if let Some((_, name)) = feel.filter(|_| !words.contains(Term::Easy)) {
        Some(Target::Effort { name, rpe: None })
    } else if !words.is_disjoint(Term::Easy | Term::Endurance) {
        Some(Target::named(PaceName::Easy))
    } else {
        None
    }
}

/// Whether the target itself says that this is quality work. A pace or a number of watts does not.
pub fn is_hard(target: Target) -> bool {
    match target {
        Target::Named(pace) => {
            let is_slowed =
                pace.offset_s_per_km > Some(Pace(0.0)) || pace.percent.is_some_and(|percent| percent < 85.0);
            pace.name != PaceName::Easy && !is_slowed
        }
        Target::Effort { name, .. } => name >= Feel::Hard,
        Target::Zone { from, .. } => from >= 4,
        Target::Hr { from, unit: HeartUnit::OfThreshold, .. } => from >= Some(95.0),
        Target::Hr { from, unit: HeartUnit::OfMaximum, .. } => from >= Some(87.0),
        Target::Power { from, unit: PowerUnit::OfFtp, .. } => from > EASY_PERCENT,
        _ => false,
    }
}

pub fn is_hard_aim(aim: Aim) -> bool {
    matches!(aim, Aim::Whole(target) if is_hard(target))
}

pub fn is_easy(target: Target) -> bool {
    match target {
        Target::Named(pace) => {
            pace.name == PaceName::Easy || pace.percent.is_some_and(|percent| percent < 80.0)
        }
        Target::Effort { name, .. } => name == Feel::Easy,
        Target::Zone { to, .. } => to <= 2,
        Target::Hr { to, unit, .. } => unit != HeartUnit::Bpm && to <= EASY_PERCENT,
        Target::Power { to, unit: PowerUnit::OfFtp, .. } => to <= EASY_PERCENT,
        _ => false,
    }
}

/// How exactly it can be checked.
fn rank(target: Target) -> u8 {
    match target {
        Target::Pace { .. } => 7,
        Target::Power { .. } => 6,
        Target::Hr { .. } => 5,
        Target::Zone { .. } => 4,
        Target::Named(pace) if pace.name != PaceName::Easy => 3,
        Target::Effort { rpe: Some(_), .. } => 2,
        Target::Named(_) | Target::Effort { .. } => 1,
    }
}

/// Gives a step the target, unless it has a more exact one. False if it has another pace that this contradicts.
pub fn offer(step: &mut Single, target: Target) -> bool {
    let Some(held) = step.target else {
        step.target = Some(target);
        return true;
    };
    if let (Some(held), Some(new)) = (held.pace(), target.pace()) {
        let holds = |outer: PaceTarget, inner: PaceTarget| {
            outer.fastest <= inner.fastest
                && outer.slowest.is_none_or(|slowest| Some(slowest) >= inner.slowest)
        };
        // "4:55/km (4:45-5:05/km)" is one pace with its range, and "7:00/mi (4:21/km)" one in two units.
        if holds(new, held) && new.slowest.is_some() {
            step.target = Some(target);
        }
        return holds(new, held) || holds(held, new) || (new.fastest / held.fastest - 1.0).abs() < 0.01;
    }
    if rank(target) > rank(held) {
        step.target = Some(target);
    }
    true
}

impl Reader<'_> {
    /// Gives a step the targets that a clause has in figures or by name.
    pub fn aim(&mut self, step: &mut Single, clause: &Clause) -> Result<()> {
        for &(aim, extent) in &clause.aims {
            self.aim_at(step, aim, extent)?;
        }
        Ok(())
    }

    pub fn aim_at(&mut self, step: &mut Single, aim: Aim, extent: Extent) -> Result<()> {
        let target = match aim {
            Aim::Cadence(cadence) => {
                step.cadence = step.cadence.or(Some(cadence));
                None
            }
            Aim::SendOff(every) if self.setting.sport == Sport::Swim => {
                step.every_s = Some(every);
                None
            }
            Aim::BareClock { fastest, .. }
                if self.setting.sport == Sport::Swim && step.distance_m.is_some() =>
            {
                step.every_s = Some(fastest);
                None
            }
            _ => match self.target(aim, extent, step)? {
                Some(target) => Some(target),
                None => return Ok(()),
            },
        };
        if let Some(Target::Hr { from, to, unit: HeartUnit::Bpm }) = target
            && from != Some(to)
            && matches!(step.role, Role::Work | Role::Steady)
        {
            match checked_cap(to) {
                Ok(cap) => self.found.cap = Some(Bpm(self.found.cap.map_or(cap.0, |held| held.0.max(cap.0)))),
                Err(_) if self.setting.unclear == Unclear::PassOver => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        if target.is_none_or(|target| offer(step, target)) {
            self.used.insert(extent);
        } else {
            self.found.paces_conflict = true;
        }
        Ok(())
    }

    fn target(&mut self, aim: Aim, extent: Extent, step: &Single) -> Result<Option<Target>> {
        let (sport, written) = (self.setting.sport, extent.of(self.text));
        let on_foot = matches!(sport, Sport::Run | Sport::Walk);
        let unit = self.own_unit().or(self.setting.units.any());
        Ok(match aim {
            Aim::Whole(target) if target.pace().is_some_and(|pace| pace.fastest < FASTEST) => None,
            // Wind and hills make a rider's speed no target.
            Aim::Whole(Target::Pace { .. }) if !on_foot && sport != Sport::Swim => None,
            Aim::Whole(Target::Named(NamedPace { percent: Some(share), .. })) if sport == Sport::Ride => {
                Some(Target::Power { from: share, to: share, unit: PowerUnit::OfFtp })
            }
            Aim::Whole(target) => Some(target),
            Aim::BareClock { fastest, slowest } if on_foot => {
                self.bare_pace(fastest, slowest, extent, step).map(Target::from)
            }
            Aim::BareClock { fastest, slowest } if sport == Sport::Swim => {
                let length = if unit == Some(Unit::Mi) { YARD } else { Metres(1.0) };
                (fastest >= Seconds(45.0)).then(|| PaceTarget::over(length * 100.0, fastest, slowest).into())
            }
            Aim::DecimalPace(_) if on_foot && self.setting.unclear != Unclear::PassOver => {
                let figure = written.trim_start_matches(|c: char| !c.is_ascii_digit());
                let figure = figure
                    .split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
                    .next()
                    .unwrap_or(figure);
                // "at 8.5" may be a treadmill's speed.
                if figure != written
                    || figure.split(['.', ',']).nth(1).is_some_and(|decimals| decimals.len() == 2)
                {
                    return Err(decimal_pace_error(&figure.replace(',', ".")));
                }
                None
            }
            Aim::Percent { from, to } if sport == Sport::Ride => {
                Some(Target::Power { from, to, unit: PowerUnit::OfFtp })
            }
            Aim::Percent { from, to } if from >= 40.0 && to <= 100.0 => {
                Some(effort_of(from.midpoint(to) / 10.0))
            }
            Aim::Offset { pace, by, per } => per
                .or(if sport == Sport::Swim { Some(Metres(100.0)) } else { unit.map(Unit::length) })
                .map(|per| {
                    Target::Named(NamedPace { offset_s_per_km: Some(Pace::of(per, by).rounded(3)), ..pace })
                }),
            _ => None,
        })
    }

    /// `@ 3:10` is the time for an 800, and `@ 7:45` the pace for a mile.
    fn bare_pace(
        &mut self,
        fastest: Seconds,
        slowest: Option<Seconds>,
        extent: Extent,
        step: &Single,
    ) -> Option<PaceTarget> {
        let unit = self.own_unit().or(self.setting.units.any()).map(Unit::length);
        let over = |length| PaceTarget::over(length, fastest, slowest);
        let as_a_pace = unit.map(over).filter(|pace| PACES_ON_FOOT.contains(&pace.fastest.0));
        let is_short = step.distance_m.is_some_and(|distance| distance < KILOMETRE * 1.5);
        let as_a_time = step.distance_m.map(over).filter(|pace| PACES_OF_REPEATS.contains(&pace.fastest.0));
        match (as_a_pace, as_a_time) {
            (Some(pace), Some(time)) if is_short && pace != time && time.fastest < LIKELY_REPEATS => {
                let written = extent.of(self.text);
                self.doubt(format!("{written:?} is taken as each repeat's time, and is not checked; for a pace, write it like 4:30/km"));
                self.found.paces_conflict = true;
                Some(time)
            }
            (pace, time) => pace.or(time),
        }
    }

    /// `400 m in 90 s`
    pub fn split(&self, distance: Option<Metres>, time: Seconds) -> Option<Target> {
        let pace = PaceTarget::over(distance?, time, Some(time));
        (self.setting.sport == Sport::Run && PACES_OF_REPEATS.contains(&pace.fastest.0)).then(|| pace.into())
    }
}
