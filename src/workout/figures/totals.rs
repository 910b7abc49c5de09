//! How far or how long a whole session is: as stated, or as its parts add up.

use anyhow::Result;

use super::lengths::Measured;
use super::nesting::take_unmarked_totals;
use super::outline::Outline;
use super::part::{Part, has_length, is_only_a_part, is_strides};
use super::restating::{drop_makeup_of_repeats, drop_restated};
use super::roles::{flatten, give_roles, mark_strides, spread_ladder_recovery};
use super::targets::{is_easy, is_hard, offer};
use super::{Reader, Total, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::{Floor, Leaf, Role, Single, Step, floor, leaves, singles_mut};
use crate::model::target::Target;
use crate::model::text::{headline, listing};
use crate::model::units::{MINUTE, Measure, Metres, Seconds, sum_known};
use crate::model::workout::Length;
use crate::workout::grammar::{Joint, Written};
use crate::workout::quantity::{checked_distance, checked_duration};

impl Reader<'_> {
    pub fn settle(&mut self, outline: Outline, is_run_walk: bool) -> Result<()> {
        let Outline { mut parts, mut stated, general, .. } = outline;
        stated.extend(take_unmarked_totals(&mut parts, self.setting.sport));
        drop_restated(&mut parts);
        drop_makeup_of_repeats(&mut parts, self.setting.sport);
        mark_strides(&mut parts);
        let parts = self.nest(parts, &stated);
        let strides_count = self.lists_every_step(&parts);
        let counted: Vec<&Part> = parts.iter().filter(|part| strides_count || !is_strides(part)).collect();
        let whole = whole_of(&counted);
        let starts_inside = counted.first().is_some_and(|first| is_only_a_part(first));
        let own: Vec<Measured> = match whole {
            Some(whole) => {
                self.sum_within(whole).into_iter().chain(whole.measured()).chain(whole.also).collect()
            }
            // Under a stated total, sets alone are only the main part.
            None if !stated.is_empty() && counted.iter().all(|part| part.single().is_none()) => Vec::new(),
            None => self.sum(&counted, is_run_walk).into_iter().collect(),
        };
        if whole.is_none() && stated.is_empty() {
            self.doubt_loose_parts(&counted);
        }
        self.found.total = self.total(&stated, &own)?;
        self.found.has_parts = match whole {
            Some(whole) => counted.len() > 1 || whole.inner.iter().any(|part| !is_strides(part)),
            None => !counted.is_empty(),
        };
        let mut steps: Vec<Step> =
            parts.into_iter().flat_map(|part| flatten(part, self.setting.sport)).collect();
        give_roles(&mut steps);
        spread_ladder_recovery(&mut steps);
        let has_work = leaves(&steps).iter().any(|leaf| leaf.step.role == Role::Work);
        if general.target.is_some() && (!has_work || (starts_inside && !general.target.is_some_and(is_hard)))
        {
            // The target is of what the text gives no length for.
            let place = steps
                .iter()
                .take_while(|step| matches!(step, Step::Single(single) if single.role == Role::Warmup))
                .count();
            steps.insert(
                place,
                Single { role: if has_work { Role::Steady } else { Role::Work }, ..general.clone() }.into(),
            );
        }
        self.give_general(&mut steps, &general);
        self.doubt_a_small_total(&steps, &stated);
        self.found.steps = steps;
        Ok(())
    }

    /// Figures in separate sentences may be steps, or only remarks.
    fn doubt_loose_parts(&mut self, parts: &[&Part]) {
        let measured: Vec<&Part> = parts.iter().copied().filter(|part| has_length(part)).collect();
        let Some((first, later)) = measured.split_first() else { return };
        let is_a_row_of_steps = first.role() == Some(Role::Warmup)
            || first.clause.line.is_listed
            || parts[0].role() == Some(Role::Warmup);
        let is_loose = |part: &&Part| {
            let opens_a_sentence = matches!(part.clause.joint, Joint::Stop | Joint::Line)
                && !part.clause.line.is_listed
                && part.clause.aims.is_empty();
            part.role() == Some(Role::Work)
                && ((opens_a_sentence && !is_a_row_of_steps) || part.clause.unknown > 3)
        };
        if later.iter().any(is_loose) && self.setting.unclear != Unclear::PassOver {
            let amounts =
                measured.iter().filter_map(|part| Some(headline(part.clause.amount?.extent.of(self.text))));
            self.doubt(format!(
                "{} are read as steps that follow one another",
                listing(&amounts.take(6).collect::<Vec<_>>())
            ));
        }
    }

    fn doubt_a_small_total(&mut self, steps: &[Step], stated: &[Measured]) {
        let Floor { distance, duration } = floor(steps);
        let floors = [distance.map(Length::Distance), duration.map(Length::Time)];
        let exceeds =
            |total: &Measured| floors.iter().flatten().any(|floor| floor.share_of(total.length) > Some(1.15));
        if !stated.is_empty() && stated.iter().all(exceeds) {
            self.doubt("the total is less than its parts, and is used all the same".to_owned());
        }
    }

    /// Such a list's strides have their recoveries, and count.
    fn lists_every_step(&self, parts: &[Part]) -> bool {
        if !self.is_step_list || parts.len() <= 2 {
            return false;
        }
        let timed = |part: &Part| {
            leaves(std::slice::from_ref(&part.step)).iter().all(|leaf| leaf.step.duration_s.is_some())
        };
        let has_measured_recovery = |part: &Part| {
            let all = leaves(std::slice::from_ref(&part.step));
            all.len() > 1 && all.iter().all(|leaf| leaf.step.distance_m.is_some())
        };
        parts.iter().all(timed) || parts.iter().filter(|part| is_strides(part)).all(has_measured_recovery)
    }

    /// A figure for the whole outranks a step's word, but a word for the whole only fills a gap.
    fn give_general(&mut self, steps: &mut [Step], general: &Single) {
        let mut work = singles_mut(steps);
        work.retain(|single| single.role == Role::Work);
        let is_alone = work.len() == 1;
        for single in work {
            single.cadence = single.cadence.or(general.cadence);
            if let Some(target) = general.target.filter(|_| is_alone || !single.target.is_some_and(is_easy)) {
                let stays_easy = is_hard(target) && single.target.is_some_and(is_easy);
                let is_only_a_title = (is_easy(target) && self.found.has_parts)
                    || matches!(
                        (target, single.target),
                        (Target::Named(_), Some(Target::Effort { rpe: Some(_), .. }))
                    );
                if !stays_easy && !is_only_a_title && !offer(single, target) && is_alone {
                    self.found.paces_conflict = true;
                }
            }
        }
    }

    /// A stated total outranks the parts' own.
    fn total(&mut self, stated: &[Measured], own: &[Measured]) -> Result<Total> {
        let mut total = Single::new(Role::Work);
        let mut ordered = stated.to_vec();
        ordered.sort_by(|a, b| size(a.length).total_cmp(&size(b.length)));
        for measured in own.iter().chain(&ordered) {
            match measured.length {
                Length::Distance(_) => total.least_m = None,
                Length::Time(_) => total.least_s = None,
            }
            measured.put_in(&mut total);
        }
        let text = headline(self.text);
        let is_lenient = self.setting.unclear == Unclear::PassOver;
        let distance = total.distance_m.map(|distance| checked_distance(distance, &text));
        let duration = total
            .duration_s
            .filter(|duration| *duration >= MINUTE)
            .map(|duration| checked_duration(duration, &text));
        total.distance_m = distance.filter(|checked| checked.is_ok() || !is_lenient).transpose()?;
        total.duration_s = duration.filter(|checked| checked.is_ok() || !is_lenient).transpose()?;
        Ok(Total {
            distance: total.distance_m,
            duration: total.duration_s,
            least: Measured::of(&total).and_then(|measured| measured.least),
        })
    }

    /// Steps from a warm-up to a cool-down give the distance of a session that is named by its time.
    fn sum_within(&mut self, whole: &Part) -> Option<Measured> {
        let has = |role| whole.inner.iter().any(|part| part.role() == Some(role));
        let is_timed = matches!(whole.measured()?.length, Length::Time(_));
        let by_distance =
            whole.inner.iter().all(|part| part.single().is_none_or(|single| single.duration_s.is_none()));
        if !(is_timed && by_distance && has(Role::Warmup) && has(Role::Cooldown)) {
            return None;
        }
        self.sum(&whole.inner.iter().filter(|part| !is_strides(part)).collect::<Vec<_>>(), false)
    }

    /// None for repeats alone, for a mix of time and distance, and where a part has no length.
    fn sum(&mut self, parts: &[&Part], is_run_walk: bool) -> Option<Measured> {
        let steps: Vec<Step> = parts.iter().map(|part| part.step.clone()).collect();
        let mut all = leaves(&steps);
        if !self.are_all_of_it(parts, &all, is_run_walk) {
            return None;
        }
        all.retain(|leaf| leaf.step.has_length());
        let (length, least) =
            if all.iter().all(|leaf| leaf.step.distance_m.is_some() || leaf.step.role == Role::Recovery) {
                let sum = |each: fn(&Leaf) -> Option<Metres>| {
                    sum_known(all.iter().map(each)).map(|sum| Length::Distance(sum.rounded(3)))
                };
                (sum(|leaf| leaf.distance())?, sum(|leaf| leaf.least_distance()))
            } else if all.iter().all(|leaf| leaf.step.duration_s.is_some()) {
                if !steps.iter().all(has_its_recoveries) && self.setting.unclear != Unclear::PassOver {
                    self.doubt("the repeats have no recoveries, so the total leaves those out".to_owned());
                }
                let sum =
                    |each: fn(&Leaf) -> Option<Seconds>| sum_known(all.iter().map(each)).map(Length::Time);
                (sum(|leaf| leaf.duration())?, sum(|leaf| leaf.least_duration()))
            } else {
                return None;
            };
        Some(Measured { length, least: least.filter(|least| *least != length) })
    }

    /// Whether the parts leave nothing of the session unsaid.
    fn are_all_of_it(&self, parts: &[&Part], all: &[Leaf], is_run_walk: bool) -> bool {
        let singles = parts.iter().filter_map(|part| part.single());
        let plain: Vec<&Single> =
            singles.filter(|single| single.has_length() && single.role != Role::Recovery).collect();
        // A run/walk needs no warm-up, and a list of steps or a swimmer's sets have theirs among them.
        let sets_suffice = (is_run_walk && all.iter().any(|leaf| leaf.step.role == Role::Recovery))
            || self.is_step_list
            || (self.setting.sport == Sport::Swim && parts.len() > 1);
        if (plain.is_empty() && !sets_suffice) || parts.first().is_some_and(|first| is_only_a_part(first)) {
            return false;
        }
        let is_open = |role: Role| all.iter().any(|leaf| leaf.step.role == role && !leaf.step.has_length());
        // Beside easy miles, a warm-up with no length is a routine of drills.
        let has_easy_distance = plain.iter().any(|single| {
            single.role == Role::Work && single.distance_m.is_some() && !single.target.is_some_and(is_hard)
        });
        let has_open_end = (is_open(Role::Warmup) || is_open(Role::Cooldown)) && !has_easy_distance;
        // "1600m, 1200m, 800m" leaves the jogs out.
        let is_a_track_list = self.setting.sport == Sport::Run
            && plain.len() > 1
            && parts.iter().all(|part| is_on_a_track(part));
        !(has_open_end || is_open(Role::Recovery) || is_a_track_list)
    }
}

fn size(length: Length) -> f64 {
    match length {
        Length::Distance(distance) => distance.0,
        Length::Time(duration) => duration.0,
    }
}

fn is_on_a_track(part: &Part) -> bool {
    let in_metres =
        part.clause.amount.is_some_and(|amount| matches!(amount.unit, Written::M | Written::Bare));
    let is_bare = part
        .single()
        .is_some_and(|single| single.distance_m >= Some(Metres(100.0)) && single.target.is_none());
    part.role() == Some(Role::Recovery) || (in_metres && is_bare && part.role() == Some(Role::Work))
}

fn has_its_recoveries(step: &Step) -> bool {
    match step {
        Step::Repeat(set) => {
            set.steps.len() > 1
                || leaves(&set.steps).iter().all(|leaf| leaf.step.role != Role::Work)
                || matches!(&set.steps[..], [inner @ Step::Repeat(_)] if has_its_recoveries(inner))
        }
        Step::Single(_) => true,
    }
}

/// The one part that is the whole session, where there is only one to measure.
fn whole_of<'p, 'c>(parts: &[&'p Part<'c>]) -> Option<&'p Part<'c>> {
    let measured: Vec<&Part> = parts.iter().copied().filter(|part| has_length(part)).collect();
    let [only] = measured[..] else { return None };
    let single = only.single().filter(|single| single.role == Role::Work && !is_only_a_part(only))?;
    let has_open_end = parts.iter().any(|part| matches!(part.role(), Some(Role::Warmup | Role::Cooldown)));
    let is_the_main_part =
        single.target.is_some_and(is_hard) && only.inner.is_empty() && !std::ptr::eq(only, parts[0]);
    (!(has_open_end && is_the_main_part)).then_some(only)
}
