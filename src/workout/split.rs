//! One text as its sessions: the legs of a brick, the two runs of a double.

use super::grammar::{Clause, Joint, words_of};
use super::naming;
use super::pieces::Extent;
use super::words::{Term, Terms};
use crate::model::activity::Sport;

const OF_A_RUN: Terms =
    enumset::enum_set!(Term::Easy | Term::Tempo | Term::Long | Term::LongRun | Term::RunHint);

#[derive(Debug, Clone)]
pub struct Session<'t> {
    /// As written.
    pub text: &'t str,
    /// All of the entry's text, which the clauses point into.
    pub source: &'t str,
    pub clauses: Vec<Clause>,
    /// Where its own words do not tell it, or tell more than one.
    pub sport: Option<Sport>,
}

impl<'t> Session<'t> {
    pub fn whole(text: &'t str, clauses: Vec<Clause>) -> Session<'t> {
        Session { text, source: text, clauses, sport: None }
    }

    pub fn sport(&self) -> Option<Sport> {
        self.sport.or_else(|| naming::sport(&self.clauses))
    }
}

/// There is always a first one.
pub fn split<'t>(whole: &Session<'t>) -> Vec<Session<'t>> {
    let mut clauses = whole.clauses.clone();
    // "Brick (4 h ride + 30 min run)"
    if clauses.iter().all(|clause| clause.is_bracketed || !clause.has_figure())
        && words_of(&clauses).contains(Term::Brick)
    {
        clauses.iter_mut().for_each(|clause| clause.is_bracketed = false);
    }
    let (text, clauses) = (whole.source, &clauses[..]);
    if naming::is_multisport(clauses) || naming::is_rest(clauses) {
        return vec![whole.clone()];
    }
    let starts = paired_legs(clauses).unwrap_or_else(|| starts(clauses));
    if starts.len() < 2 {
        return vec![whole.clone()];
    }
    let ends = starts.iter().skip(1).map(|(index, _)| *index).chain([clauses.len()]);
    let session = |(&(start, sport), end): (&(usize, Option<Sport>), usize)| {
        let mut own = &clauses[start..end];
        // "(35 min total)" at the end is of them all.
        if let [steps @ .., total] = own
            && end == clauses.len()
            && total.says(Term::Total)
            && steps.iter().any(Clause::has_figure)
        {
            own = steps;
        }
        let from = if start == 0 { 0 } else { own[0].extent.start };
        let to = if end == clauses.len() {
            text.len()
        } else {
            own.iter().map(|clause| clause.extent.end).max().unwrap_or(from)
        };
        Session {
            text: Extent { start: from, end: to }.of(text).trim(),
            source: text,
            clauses: from_the_start(own),
            sport,
        }
    };
    starts.iter().zip(ends).map(session).collect()
}

pub fn from_the_start(clauses: &[Clause]) -> Vec<Clause> {
    let mut own = clauses.to_vec();
    let (sentence, line) = own.first().map_or((0, 0), |first| (first.sentence, first.line_number));
    for clause in &mut own {
        clause.sentence = clause.sentence.saturating_sub(sentence);
        clause.line_number = clause.line_number.saturating_sub(line);
    }
    if let Some(first) = own.first_mut() {
        (first.joint, first.is_introduced, first.line.is_listed) = (Joint::Space, false, false);
    }
    own
}

/// "Brick 40k/5k", "Bike + run: 35 km + 6 km": the sports in a row, and then their amounts.
fn paired_legs(clauses: &[Clause]) -> Option<Vec<(usize, Option<Sport>)>> {
    let amounts: Vec<usize> = (0..clauses.len())
        .filter(|index| clauses[*index].has_figure() && !clauses[*index].is_bracketed)
        .collect();
    let [first, ref later @ ..] = amounts[..] else { return None };
    let heading = &clauses[..=first];
    let mut sports: Vec<Sport> =
        heading.iter().filter_map(|clause| clause.sport).filter(|sport| *sport != Sport::Walk).collect();
    sports.dedup();
    if words_of(heading).contains(Term::Brick) && sports.iter().all(|sport| *sport == Sport::Ride) {
        sports = vec![Sport::Ride, Sport::Run];
    }
    let is_a_bare_leg = |index: &usize| {
        let clause = &clauses[*index];
        clause.sport.is_none()
            && clause.counts.is_empty()
            && matches!(clause.joint, Joint::Slash | Joint::Plus | Joint::Then)
            && !clause.says(Term::Pause | Term::Cooldown | Term::Strides)
    };
    let are_paired = sports.len() == amounts.len()
        && !later.is_empty()
        && later.iter().all(is_a_bare_leg)
        && !sports.contains(&Sport::Strength);
    are_paired
        .then(|| [0].into_iter().chain(later.iter().copied()).zip(sports.into_iter().map(Some)).collect())
}

/// A clause, with those that only complete it: "Run: 20 min (easy)".
fn phrase_at(clauses: &[Clause], index: usize) -> &[Clause] {
    let mut end = index + 1;
    while let Some(next) = clauses.get(end) {
        let has_figure = clauses[index..end].iter().any(Clause::has_figure);
        let completes =
            matches!(next.joint, Joint::Colon | Joint::Dash | Joint::Space | Joint::Slash | Joint::Bullet)
                || next.is_introduced;
        let is_its_own = next.sport.is_none()
            || clauses[index..end].iter().all(|clause| clause.sport.is_none() || clause.sport == next.sport);
        let opening = &clauses[index];
        let is_its_list = next.joint == Joint::Line
            && next.line.is_listed
            && !opening.line.is_listed
            && opening.joint == Joint::Line
            && matches!(opening.sport, Some(Sport::Run | Sport::Ride | Sport::Swim))
            && opening.unknown == 0;
        if !(next.is_bracketed || ((completes || is_its_list) && !has_figure && is_its_own))
            || end - index > 6
        {
            break;
        }
        end += 1;
    }
    &clauses[index..end]
}

fn sport_of(clauses: &[Clause]) -> Option<Sport> {
    let own = from_the_start(clauses);
    if naming::is_cross(&own) { Some(Sport::Other) } else { naming::sport(&own) }
}

fn reads_as_a_run(clauses: &[Clause]) -> bool {
    clauses.iter().any(naming::goes_by_the_mile) || !words_of(clauses).is_disjoint(OF_A_RUN)
}

/// Where each session starts. A heading that names several sports, before steps that name them again, is none.
fn starts(clauses: &[Clause]) -> Vec<(usize, Option<Sport>)> {
    let heading = heading_length(clauses);
    let is_brick = words_of(clauses).contains(Term::Brick);
    let (mut starts, mut from) = (vec![(0, None)], heading);
    let mut current: Option<Sport> = None;
    for index in heading + 1..clauses.len() {
        let could_open = |clause: &Clause| clause.has_figure() || !clause.words.is_empty();
        if clauses[index].is_bracketed || !clauses[index..].iter().take(2).any(could_open) {
            continue;
        }
        let before = &clauses[from..index.min(from + 12)];
        let next = phrase_at(clauses, index);
        // Until its first figure, a session's name may yet turn out to be a place.
        current = current.filter(|_| index > from + 3).or_else(|| sport_of(before));
        let first = current.or((is_brick && starts.len() == 1).then_some(Sport::Ride));
        if changes_sport(before, first, next, is_brick) || is_the_evening(before, next) {
            if let Some(last) = starts.last_mut().filter(|_| is_brick || heading > 0) {
                last.1 = first;
            }
            starts.push((index, None));
            (from, current) = (index, None);
        }
    }
    starts
}

fn heading_length(clauses: &[Clause]) -> usize {
    let Some(first) = clauses.iter().position(Clause::has_figure) else { return 0 };
    let is_labelled = first > 0 && clauses[first].sport.is_none() && clauses[first - 1].sport.is_some();
    let length = first - usize::from(is_labelled);
    let later = words_of(&clauses[length..]);
    let named = words_of(&clauses[..length]) & (Term::Run | Term::Ride | Term::Swim | Term::Strength);
    let is_set_off = clauses[length].is_introduced
        || clauses[length].joint >= Joint::Stop
        || clauses[length].joint == Joint::Dash;
    let is_a_brick =
        words_of(&clauses[..length]).contains(Term::Brick) && clauses[length].joint == Joint::Line;
    if (named.len() > 1 && later.is_superset(named) && is_set_off) || is_a_brick { length } else { 0 }
}

fn changes_sport(before: &[Clause], first: Option<Sport>, next: &[Clause], is_brick: bool) -> bool {
    if is_a_step_of(before, next) {
        return false;
    }
    let opening = &next[0];
    let own = from_the_start(next);
    let named = if naming::is_cross(&own) { Some(Sport::Other) } else { naming::named_sport(&own) };
    let named = named.filter(|sport| *sport != Sport::Walk);
    let has_target = before.iter().any(|clause| clause.has_figure() && !clause.aims.is_empty());
    let first = first.or((reads_as_a_run(before) || (is_indoors(named) && has_target)).then_some(Sport::Run));
    let have_figures = has_figure(before) && has_figure(next);

    // "Core + mobility (25 min)" is one session.
    let is_one_indoors = is_indoors(first) && is_indoors(named) && !(opening.sentence == 0 && have_figures);
    // In a list, the main set may be the first to name the sport.
    let words = words_of(before);
    let is_named_late = first == Some(Sport::Run)
        && !words.contains(Term::Run)
        && words.contains(Term::Warmup)
        && opening.line.is_listed;
    let second = match opening.joint {
        _ if is_one_indoors || is_named_late => None,
        Joint::Or | Joint::In | Joint::At | Joint::Colon => None,
        Joint::Plus => {
            let may_be_a_run =
                opening.counts.is_empty() && (is_indoors(first) || is_brick) && reads_as_a_run(next);
            named.or(may_be_a_run.then_some(Sport::Run))
        }
        // Other marks may be prose, so both sides must have a figure, or be mere names: "Swim and run".
        joint if !has_figure(before) && !has_figure(next) => {
            let are_names =
                opening.sentence == 0 && before.iter().chain([opening]).all(|clause| clause.unknown == 0);
            let joins = joint == Joint::And || (!is_indoors(first) && (is_brick || joint == Joint::Then));
            named.filter(|_| are_names && joins)
        }
        _ => {
            let is_an_exercise = is_indoors(first) && opening.line.is_listed && !before[0].line.is_listed;
            named.filter(|_| {
                (have_figures || (is_brick && opening.joint == Joint::Then))
                    && opening.unknown_before <= 2
                    && !is_an_exercise
            })
        }
    };
    first.zip(second).is_some_and(|(first, second)| first != second && first != Sport::Walk)
}

fn has_figure(clauses: &[Clause]) -> bool {
    clauses.iter().any(Clause::has_figure)
}

fn is_indoors(sport: Option<Sport>) -> bool {
    matches!(sport, Some(Sport::Strength | Sport::Other))
}

/// A warm-up, a recovery and advice may name another sport, and are no session for that.
fn is_a_step_of(before: &[Clause], next: &[Clause]) -> bool {
    let is_a_pause = next[0].says(Term::Pause) && !next[0].says(Term::Easy);
    let has_a_role =
        !words_of(next).is_disjoint(Term::Warmup | Term::Cooldown | Term::Optional | Term::Between);
    let is_only_a_name = |clause: &Clause| !clause.has_figure() && clause.sport.is_none();
    let follows_a_warm_up = words_of(before).contains(Term::Warmup)
        && before.iter().all(|clause| clause.says(Term::Warmup) || is_only_a_name(clause));
    is_a_pause
        || has_a_role
        || follows_a_warm_up
        || next.iter().any(|clause| clause.is_prose() && !clause.is_bracketed)
}

fn is_the_evening(before: &[Clause], next: &[Clause]) -> bool {
    let is_labelled = next[0].says(Term::Evening) && next.len() > 1 && next[1].is_introduced;
    let has_morning =
        words_of(before).contains(Term::Morning) || (is_labelled && before.iter().any(Clause::has_figure));
    let is_done = before.iter().any(|clause| clause.has_figure() || clause.sport.is_some());
    let words = words_of(next);
    has_morning
        && is_done
        && words.contains(Term::Evening)
        && !words.contains(Term::Optional)
        && !words_of(before).contains(Term::Evening)
}
