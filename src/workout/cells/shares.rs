//! Which session each column of a row is for, where its text holds several.

use crate::model::activity::Sport;
use crate::model::entry::Cells;
use crate::model::text::headline;
use crate::workout::split::Session;
use crate::workout::vocabulary;

/// The cells of each session. `35 km + 6 km` has a figure for each; a single one is the main session's, or their sum.
pub fn of_sessions(cells: &Cells, sessions: &[&Session], doubts: &mut Vec<String>) -> Vec<Cells> {
    if sessions.len() < 2 {
        return vec![cells.clone()];
    }
    let main = main_session(cells, sessions);
    let mut shares = vec![Cells::default(); sessions.len()];
    let each_has_a_figure = sessions.iter().all(|session| vocabulary::has_figure(session.text));
    let is_parted =
        |cell: &Option<String>| cell.as_ref().is_some_and(|cell| cell.split('+').count() == sessions.len());
    let is_a_sum = each_has_a_figure || is_parted(&cells.distance) || is_parted(&cells.duration);
    let mut share =
        |cell: &Option<String>, may_be_a_sum: bool, field: fn(&mut Cells) -> &mut Option<String>| {
            let Some(text) = cell else { return };
            match main {
                _ if is_parted(cell) => {
                    for (share, part) in shares.iter_mut().zip(text.split('+').map(str::trim)) {
                        *field(share) = part.contains(|c: char| c.is_ascii_digit()).then(|| part.to_owned());
                    }
                }
                _ if may_be_a_sum && is_a_sum => {}
                Some(main) => *field(&mut shares[main]) = cell.clone(),
                None => doubts
                    .push(format!("{:?} is not used, since the row has several sessions", headline(text))),
            }
        };
    share(&cells.distance, true, |cells| &mut cells.distance);
    share(&cells.duration, true, |cells| &mut cells.duration);
    share(&cells.pace, false, |cells| &mut cells.pace);
    share(&cells.max_hr, false, |cells| &mut cells.max_hr);
    if let Some(main) = main.filter(|_| cells.kind.as_deref().and_then(vocabulary::kind).is_some()) {
        shares[main].kind = cells.kind.clone();
    }
    shares
}

/// The one that the sport's column names, or the only one that goes by distance.
fn main_session(cells: &Cells, sessions: &[&Session]) -> Option<usize> {
    let sport_of = |session: &Session| session.sport().unwrap_or(Sport::Run);
    let named = [&cells.sport, &cells.kind].into_iter().flatten().find_map(|cell| vocabulary::sport(cell));
    let is_main = |index: &usize| match named {
        Some(sport) => sport_of(sessions[*index]) == sport,
        None => !matches!(sport_of(sessions[*index]), Sport::Strength | Sport::Other),
    };
    match (0..sessions.len()).filter(is_main).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}
