//! A title says again what its steps spell out, and prose what its title has said. Neither is done twice.

use super::lengths::Measured;
use super::part::{Part, is_about, is_work, share_of};
use super::targets::offer;
use crate::model::activity::Sport;
use crate::model::steps::{Role, leaves, singles_mut};
use crate::model::workout::Length;
use crate::workout::grammar::Joint;
use crate::workout::words::Term;

/// How often its first step is done, and how long that is.
fn shape(part: &Part) -> Option<(usize, Length)> {
    let first = leaves(std::slice::from_ref(&part.step)).first().copied()?;
    Some((first.times, Measured::of(first.step)?.length))
}

pub fn drop_restated(parts: &mut Vec<Part>) {
    let Some(title) = parts.first().filter(|first| is_work(first) && !first.clause.line.is_listed) else {
        return;
    };
    let Some((times, length)) = shape(title) else { return };
    let sentence = title.clause.sentence;
    let body = parts
        .iter()
        .take_while(|part| part.clause.sentence == sentence && part.role() != Some(Role::Warmup))
        .count();
    // "800 m repeats" does not say how many.
    let names_a_set = title.single().is_none() || title.says(Term::Sets);
    let is_the_same = |part: &Part| {
        shape(part).is_some_and(|its| its.1 == length && (its.0 == times || title.says(Term::Sets)))
    };
    let is_a_rung =
        |index: usize| parts[index..].iter().take(2).any(|part| part.clause.joint == Joint::Slash);
    let again: Vec<usize> =
        (body..parts.len()).filter(|index| is_the_same(&parts[*index]) && !is_a_rung(*index)).collect();
    let Some(&first) = again.first() else { return };
    let is_spelt_out = body == 1 && parts[body].role() == Some(Role::Warmup);
    if names_a_set || is_spelt_out {
        pass_target(parts, 0, first);
        parts.remove(0);
        return;
    }
    // What the title says of its parts, the steps say better.
    let has_steps = again.len() < parts.len() - body;
    for index in again.into_iter().rev() {
        pass_target(parts, index, 0);
        parts.remove(index);
    }
    if has_steps {
        parts.drain(1..body);
    }
}

/// "8 x 200 m: 100 m drill + 100 m swim" says what each repeat is made of.
pub fn drop_makeup_of_repeats(parts: &mut Vec<Part>, sport: Sport) {
    let Some(set) =
        parts.windows(2).position(|pair| pair[0].single().is_none() && pair[1].clause.joint == Joint::Colon)
    else {
        return;
    };
    let sentence = parts[set].clause.sentence;
    let count = parts[set + 1..].iter().take_while(|part| part.clause.sentence == sentence).count();
    let makeup = set + 1..set + 1 + count;
    if shape(&parts[set])
        .is_some_and(|(_, each)| is_about(Some(share_of(&parts[makeup.clone()], each, sport)), 0.01))
    {
        parts.drain(makeup);
    }
}

fn pass_target(parts: &mut [Part], from: usize, to: usize) {
    let target = leaves(std::slice::from_ref(&parts[from].step)).first().and_then(|leaf| leaf.step.target);
    if let Some((target, step)) =
        target.zip(singles_mut(std::slice::from_mut(&mut parts[to].step)).into_iter().next())
    {
        offer(step, target);
    }
}
