//! How far or how long a whole session is: which of its parts lie within others, and what the rest add up to.

use anyhow::Result;

use super::lengths::Measured;
use super::outline::{IDLE, Outline, Part};
use super::targets::{is_easy, is_hard, offer};
use super::{Reader, Total, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::{Floor, Leaf, Role, Single, Step, floor, leaves, singles_mut};
use crate::model::text::headline;
use crate::model::units::{MINUTE, Measure, Metres, Pace, Seconds, sum_known};
use crate::model::workout::Length;
use crate::workout::grammar::{Joint, Written};
use crate::workout::quantity::{checked_distance, checked_duration};
use crate::workout::words::Term;

/// Repeats no longer than these, at the end of an easy session, are strides.
const LONGEST_STRIDE: (Metres, Seconds) = (Metres(150.0), Seconds(30.0));

impl Reader<'_> {
    pub fn settle(&mut self, outline: Outline, is_run_walk: bool) -> Result<()> {
        let Outline { mut parts, mut stated, general, .. } = outline;
        stated.extend(take_unmarked_totals(&mut parts, self.setting.sport));
        drop_title_set(&mut parts);
        mark_strides(&mut parts);
        let parts = self.nest(parts, &stated);
        let counted: Vec<&Part> = parts.iter().filter(|part| !is_strides(part)).collect();
        let whole = whole_of(&counted);
        let own: Vec<Measured> = match whole {
            Some(whole) => {
                self.sum_within(whole).into_iter().chain(whole.measured()).chain(whole.also).collect()
            }
            None => self.sum(&counted, is_run_walk).into_iter().collect(),
        };
        self.found.total = self.total(&stated, &own)?;
        self.found.has_parts = match whole {
            Some(whole) => counted.len() > 1 || whole.inner.iter().any(|part| !is_strides(part)),
            None => !counted.is_empty(),
        };
        let mut steps: Vec<Step> =
            parts.into_iter().flat_map(|part| flatten(part, self.setting.sport)).collect();
        give_roles(&mut steps);
        spread_ladder_recovery(&mut steps);
        if leaves(&steps).iter().all(|leaf| leaf.step.role == Role::Strides) && general.target.is_some() {
            steps.insert(0, Single::new(Role::Work).into());
        }
        self.give_general(&mut steps, &general);
        self.doubt_a_small_total(&steps, &stated);
        self.found.steps = steps;
        Ok(())
    }

    fn doubt_a_small_total(&mut self, steps: &[Step], stated: &[Measured]) {
        let Floor { distance, duration } = floor(steps);
        let floors = [distance.map(Length::Distance), duration.map(Length::Time)];
        let exceeds =
            |total: &Measured| floors.iter().flatten().any(|floor| floor.share_of(total.length) > Some(1.3));
        if !stated.is_empty() && stated.iter().all(exceeds) {
            self.doubt("the total is less than its parts, and is used all the same".to_owned());
        }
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
                let is_only_a_title = is_easy(target) && self.found.has_parts;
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

    /// Puts into each part those after it that lie within it: "16 km with 8 km at pace".
    fn nest<'c>(&mut self, parts: Vec<Part<'c>>, stated: &[Measured]) -> Vec<Part<'c>> {
        let mut nested: Vec<Part> = Vec::new();
        let mut rest = parts.into_iter();
        while let Some(mut part) = rest.next() {
            let leads =
                nested.iter().all(|earlier| earlier.single().is_some_and(|single| !single.has_length()));
            let mut within = inside(&part, rest.as_slice(), leads, self.setting.sport);
            let is_end = |part: &Part| matches!(part.role(), Some(Role::Warmup | Role::Cooldown));
            if within > 0
                && rest.as_slice()[..within].iter().all(is_end)
                && part.says(Term::Tempo)
                && !part.says(Term::Total)
            {
                self.doubt_whole(&part);
            }
            if leads
                && !rest.as_slice()[within..].iter().all(is_strides)
                && self.is_the_whole(&part, rest.as_slice(), stated)
            {
                within = rest.len();
            }
            part.inner.extend(rest.by_ref().take(within));
            nested.push(part);
        }
        nested
    }

    /// Whether a first amount that nothing ties to the others is the total all the same.
    fn is_the_whole(&mut self, first: &Part, rest: &[Part], stated: &[Measured]) -> bool {
        let Some(whole) =
            first.measured().filter(|_| first.role() == Some(Role::Work) && !is_only_a_part(first))
        else {
            return false;
        };
        let others: Vec<&Part> = rest.iter().filter(|part| !is_strides(part) && has_length(part)).collect();
        let Some(second) = others.first() else { return false };
        let share = share_of(rest, whole.length, self.setting.sport);
        let is_stated = stated.iter().any(|total| is_about(whole.length.share_of(total.length), 0.02));
        let is_a_title =
            matches!(second.clause.joint, Joint::Line | Joint::Dash | Joint::Bullet | Joint::Stop)
                && (first.clause.line_number == 0 && !first.clause.line.is_listed);
        let opens_with_warm_up = rest[0].role() == Some(Role::Warmup)
            && rest[0].clause.joint != Joint::Plus
            && others.iter().any(|part| is_work(part));
        let only_ends = others.iter().all(|part| matches!(part.role(), Some(Role::Warmup | Role::Cooldown)));
        let adds_up = is_about(Some(share), 0.02) && !only_ends && (others.len() > 1 || is_a_title);
        let is_a_listed_step = first.clause.line.is_listed
            && second.clause.joint == Joint::Line
            && second.clause.line.indent <= first.clause.line.indent;
        if is_a_listed_step && !is_stated {
            return false;
        }
        if is_stated || (opens_with_warm_up && share < 1.3) || (adds_up && second.clause.joint != Joint::Plus)
        {
            return true;
        }
        let goes_on = others.iter().any(|part| matches!(part.clause.joint, Joint::Plus | Joint::Then));
        let singles = others.iter().filter(|part| part.single().is_some()).count();
        let is_easy_start =
            first.single().and_then(|single| single.target).is_some_and(is_easy) || first.says(Term::Walk);
        if share > 0.999 || only_ends || (is_easy_start && singles > 0 && others.len() > 1) {
            return false;
        }
        if is_a_title
            && (second.clause.line.is_listed
                || second.clause.line.follows_gap
                || second.clause.joint != Joint::Line)
        {
            return true;
        }
        if goes_on || singles > 1 {
            return false;
        }
        if singles > 0 || is_easy_start {
            self.doubt_whole(first);
        }
        true
    }

    fn doubt_whole(&mut self, first: &Part) {
        let written = first.clause.amount.map(|amount| amount.extent.of(self.text)).unwrap_or_default();
        if self.setting.unclear != Unclear::PassOver {
            self.doubt(format!(
                "of several figures, the first ({}) is taken as the whole session; join parts with + to add them up",
                headline(written)
            ));
        }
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
        let all = leaves(&steps);
        let is_plain = |part: &&&Part| {
            part.single().is_some_and(|single| single.has_length() && single.role != Role::Recovery)
        };
        let plain: Vec<&&Part> = parts.iter().filter(is_plain).collect();
        let is_whole_set = is_run_walk && all.iter().any(|leaf| leaf.step.role == Role::Recovery);
        let is_swum_or_listed = self.is_step_list || (self.setting.sport == Sport::Swim && parts.len() > 1);
        if (plain.is_empty() && !is_whole_set && !is_swum_or_listed)
            || parts.iter().any(|part| is_only_a_part(part) && std::ptr::eq(*part, parts[0]))
        {
            return None;
        }
        let has_open_end = all
            .iter()
            .any(|leaf| matches!(leaf.step.role, Role::Warmup | Role::Cooldown) && !leaf.step.has_length());
        let has_easy_distance = plain.iter().any(|part| {
            part.single().is_some_and(|single| {
                single.role == Role::Work
                    && single.distance_m.is_some()
                    && !single.target.is_some_and(is_hard)
            })
        });
        let is_a_track_list = self.setting.sport == Sport::Run
            && plain.len() > 1
            && parts.iter().all(|part| is_on_a_track(part));
        let has_open_recovery =
            all.iter().any(|leaf| leaf.step.role == Role::Recovery && !leaf.step.has_length());
        if (has_open_end && !has_easy_distance) || has_open_recovery || is_a_track_list {
            return None;
        }
        let measured: Vec<Leaf> = all
            .into_iter()
            .filter(|leaf| leaf.step.has_length() && leaf.step.role != Role::Strides)
            .collect();
        let by_distance =
            measured.iter().all(|leaf| leaf.step.distance_m.is_some() || leaf.step.role == Role::Recovery);
        let by_time = measured.iter().all(|leaf| leaf.step.duration_s.is_some());
        let (length, least) = if by_distance {
            let sum = |each: fn(&Leaf) -> Option<Metres>| {
                sum_known(measured.iter().map(each)).map(|sum| Length::Distance(sum.rounded(3)))
            };
            (sum(|leaf| leaf.distance())?, sum(|leaf| leaf.least_distance()))
        } else if by_time {
            if !steps.iter().all(has_its_recoveries) && self.setting.unclear != Unclear::PassOver {
                self.doubt("the repeats have no recoveries, so the total leaves those out".to_owned());
            }
            let sum =
                |each: fn(&Leaf) -> Option<Seconds>| sum_known(measured.iter().map(each)).map(Length::Time);
            (sum(|leaf| leaf.duration())?, sum(|leaf| leaf.least_duration()))
        } else {
            return None;
        };
        Some(Measured { length, least: least.filter(|least| *least != length) })
    }
}

fn size(length: Length) -> f64 {
    match length {
        Length::Distance(distance) => distance.0,
        Length::Time(duration) => duration.0,
    }
}

fn is_about(share: Option<f64>, within: f64) -> bool {
    share.is_some_and(|share| (share - 1.0).abs() <= within)
}

fn roles<'p>(part: &'p Part) -> impl Iterator<Item = Role> + 'p {
    leaves(std::slice::from_ref(&part.step)).into_iter().map(|leaf| leaf.step.role)
}

fn is_strides(part: &Part) -> bool {
    roles(part).next() == Some(Role::Strides)
}

fn is_work(part: &Part) -> bool {
    roles(part).any(|role| role == Role::Work)
}

fn has_length(part: &Part) -> bool {
    leaves(std::slice::from_ref(&part.step)).iter().any(|leaf| leaf.step.has_length())
}

/// "the last 5 km", "with 30 min at pace"
fn is_only_a_part(part: &Part) -> bool {
    (part.says(Term::Part) || part.clause.joint == Joint::With) && is_work(part)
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

/// How much of `whole` these parts take. Those in the other measure count at a brisk pace, and timed rests not at all.
fn share_of(parts: &[Part], whole: Length, sport: Sport) -> f64 {
    let brisk = Pace(match sport {
        Sport::Ride => 90.0,
        Sport::Swim => 900.0,
        _ => 240.0,
    });
    let steps: Vec<Step> =
        parts.iter().filter(|part| !is_strides(part)).map(|part| part.step.clone()).collect();
    let share = |leaf: &Leaf| match (whole, leaf.distance(), leaf.duration()) {
        (Length::Distance(whole), Some(distance), _) => distance / whole,
        (Length::Time(whole), _, Some(duration)) => duration / whole,
        (Length::Time(whole), Some(distance), _) => brisk.over(distance) / whole,
        (Length::Distance(whole), _, Some(duration)) if leaf.step.role != Role::Recovery => {
            duration / brisk.over(whole) * 0.6
        }
        _ => 0.0,
    };
    leaves(&steps).iter().map(share).sum()
}

/// How many of the parts after this one its words put within it.
fn inside(part: &Part, rest: &[Part], leads: bool, sport: Sport) -> usize {
    let (Some(whole), Some(next)) = (part.measured(), rest.first()) else { return 0 };
    let is_the_lead = leads && part.role() == Some(Role::Work) && !is_only_a_part(part);
    let in_its_sentence =
        |later: &&Part| later.clause.sentence == next.clause.sentence && later.role() != Some(Role::Cooldown);
    let count = if next.role() == Some(Role::Recovery) && !is_the_lead {
        0
    } else if next.clause.is_bracketed && !part.clause.is_bracketed {
        rest.iter().take_while(|later| later.clause.is_bracketed || later.says(Term::Part)).count()
    } else if is_the_lead
        && (next.clause.is_introduced || next.says(Term::Part))
        && (next.clause.joint != Joint::Line || next.role() != Some(Role::Cooldown))
    {
        rest.len()
    } else if next.clause.joint == Joint::With
        || next.says(Term::Part)
        || (next.clause.joint == Joint::Colon && next.clause.counts.len() == 1)
    {
        1 + rest[1..]
            .iter()
            .take_while(|later| in_its_sentence(later) && later.clause.joint <= Joint::Slash)
            .count()
    } else {
        0
    };
    // Plans round their totals, and some forget the recoveries.
    let most = if is_the_lead && count > 1 { 1.3 } else { 1.02 };
    if share_of(&rest[..count], whole.length, sport) <= most { count } else { 0 }
}

/// A bare amount after a bullet, or in brackets at the end: "Rolling 400s • 8km", "2 km, 8 km, 2 km (12 km)".
fn take_unmarked_totals(parts: &mut Vec<Part>, sport: Sport) -> Vec<Measured> {
    let mut totals = Vec::new();
    for index in (1..parts.len()).rev() {
        let part = &parts[index];
        let Some(measured) = part.measured() else { continue };
        let is_bare =
            (part.clause.words - IDLE).is_empty() && part.clause.aims.is_empty() && part.clause.unknown == 0;
        let is_last = index + 1 == parts.len();
        let before = &parts[..index];
        let share = share_of(before, measured.length, sport);
        let only_sets = before.iter().all(|part| part.single().is_none());
        let is_set_off =
            matches!(part.clause.joint, Joint::Bracket | Joint::Dash | Joint::Stop | Joint::Line);
        let is_total = match part.clause.joint {
            _ if part.role() != Some(Role::Work) => {
                is_bare && is_last && part.clause.is_bracketed && share < 1.0
            }
            Joint::Bullet => {
                is_bare && share <= 1.3 && (is_last || parts[index + 1].clause.joint != Joint::Bullet)
            }
            Joint::Bracket => {
                is_bare && is_last && share <= 1.1 && (before.len() > 1 || only_sets || share < 0.9)
            }
            _ => is_bare && is_last && is_set_off && before.len() > 1 && (0.8..=1.05).contains(&share),
        };
        // "3 x 1.5 mi - 4.5 miles of quality" only adds up the repeats.
        let restates_sets = only_sets && is_set_off && is_about(Some(share), 0.02);
        if is_total || restates_sets {
            let part = parts.remove(index);
            if !restates_sets {
                totals.extend([measured].into_iter().chain(part.also));
            }
        }
    }
    totals
}

/// A title such as "3 x 15 min", above steps that spell it out, is not done twice.
fn drop_title_set(parts: &mut Vec<Part>) {
    let shape = |part: &Part| {
        leaves(std::slice::from_ref(&part.step)).first().map(|leaf| (leaf.times, Measured::of(leaf.step)))
    };
    if let [title, next, later @ ..] = &parts[..]
        && title.single().is_none()
        && (next.role() == Some(Role::Warmup) || (next.clause.line.is_listed && !title.clause.line.is_listed))
        && [next].into_iter().chain(later).any(|part| shape(part) == shape(title))
    {
        parts.remove(0);
    }
}

fn mark_strides(parts: &mut [Part]) {
    let [first, .., last] = parts else { return };
    let is_easy_main = first.single().is_some_and(|single| {
        let is_substantial =
            single.distance_m >= Some(Metres(3000.0)) || single.duration_s >= Some(MINUTE * 20.0);
        single.role == Role::Work && is_substantial && !single.target.is_some_and(is_hard)
    });
    let Step::Repeat(set) = &mut last.step else { return };
    let mut work = singles_mut(&mut set.steps);
    work.retain(|single| single.role == Role::Work);
    if let [each] = &mut work[..]
        && is_easy_main
        && set.repeat <= 10
        && !(first.says(Term::Intervals) || last.words.contains(Term::Intervals))
        && (each.distance_m.is_some_and(|distance| distance <= LONGEST_STRIDE.0)
            || each.duration_s.is_some_and(|duration| duration <= LONGEST_STRIDE.1))
    {
        each.role = Role::Strides;
    }
}

/// A part's steps: those within it, after whatever they leave of it.
fn flatten(part: Part, sport: Sport) -> Vec<Step> {
    let (Some(whole), Some(measured)) = (part.single().cloned(), part.measured()) else {
        return vec![part.step];
    };
    let only_strides = part.inner.iter().all(is_strides);
    let share = share_of(&part.inner, measured.length, sport);
    let has_work = part.inner.iter().any(is_work);
    let has_ends = part.inner.iter().any(|inner| matches!(inner.role(), Some(Role::Warmup | Role::Cooldown)));
    let mut inner: Vec<Step> = part.inner.into_iter().map(|inner| inner.step).collect();
    if only_strides {
        return [part.step].into_iter().chain(inner).collect();
    }
    let is_exact = leaves(&inner).iter().all(|leaf| match measured.length {
        Length::Distance(_) => {
            leaf.step.distance_m.is_some()
                || leaf.step.role != Role::Work
                    && leaf.step.role != Role::Warmup
                    && leaf.step.role != Role::Cooldown
        }
        Length::Time(_) => leaf.step.duration_s.is_some() || leaf.step.role == Role::Strides,
    });
    let is_for_the_work = has_work && (has_ends || share > 0.98 || whole.target.is_some_and(is_hard));
    let mut left = Single::new(if has_work && whole.role == Role::Work { Role::Steady } else { whole.role });
    for single in singles_mut(&mut inner) {
        if single.role == Role::Work && whole.role != Role::Work {
            single.role = whole.role;
        }
        if let Some(target) = whole.target.filter(|target| {
            is_for_the_work && single.role == Role::Work && (share > 0.98 || !is_easy(*target))
        }) {
            offer(single, target);
        }
    }
    if !is_for_the_work {
        (left.target, left.cadence) = (whole.target, whole.cadence);
    }
    if is_exact && share < 0.98 {
        match measured.length {
            Length::Distance(distance) => left.distance_m = Some((distance * (1.0 - share)).rounded(3)),
            Length::Time(duration) => left.duration_s = Some((duration * (1.0 - share)).rounded(0)),
        }
    }
    if (has_work && has_ends) || !(left.has_length() || left.target.is_some() || !has_work) {
        return inner;
    }
    [left.into()].into_iter().chain(inner).collect()
}

/// Easy running at either end of harder work is its warm-up and its cool-down. These go first and last.
fn give_roles(steps: &mut [Step]) {
    let is_gentle = |step: &Step| matches!(step, Step::Single(single) if single.role == Role::Work && single.target.is_some_and(is_easy));
    let is_short = |step: &Step| matches!(step, Step::Single(single) if single.distance_m <= Some(Metres(5000.0)) && single.duration_s <= Some(MINUTE * 25.0));
    let is_within_a_whole = leaves(steps).iter().any(|leaf| leaf.step.role == Role::Steady);
    let has_harder = !is_within_a_whole
        && steps.iter().any(|step| {
            !is_gentle(step)
                && leaves(std::slice::from_ref(step)).iter().any(|leaf| leaf.step.role == Role::Work)
        });
    let last = steps.len().saturating_sub(1);
    for (index, role) in [(0, Role::Warmup), (last, Role::Cooldown)] {
        if has_harder
            && is_gentle(&steps[index])
            && is_short(&steps[index])
            && let Step::Single(single) = &mut steps[index]
        {
            single.role = role;
        }
    }
    steps.sort_by_key(|step| match step {
        Step::Single(single) if single.role == Role::Cooldown => 1,
        _ => 0,
    });
    let is_warm_up = |step: &Step| matches!(step, Step::Single(single) if single.role == Role::Warmup);
    if let Some(first) = steps.iter().position(is_warm_up) {
        steps[..=first].rotate_right(1);
    }
}

/// In "1200, 800, 400 (200 jog)", each of them has that recovery.
fn spread_ladder_recovery(steps: &mut Vec<Step>) {
    let has_role = |step: &Step, role: Role| matches!(step, Step::Single(single) if single.role == role);
    let Some(place) = steps.iter().position(|step| has_role(step, Role::Recovery)) else { return };
    let rungs = steps[..place].iter().rev().take_while(|step| has_role(step, Role::Work)).count();
    if rungs >= 3 {
        let recovery = steps[place].clone();
        for after in (place + 1 - rungs..place).rev() {
            steps.insert(after, recovery.clone());
        }
    }
}
