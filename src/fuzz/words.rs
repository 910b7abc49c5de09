//! What a person or a model writes: a command's figures, a tool's arguments, and a reworded brief.

use tempfile::TempDir;

use super::TODAY;
use crate::answers::{Desk, tools};
use crate::brief::{Brief, check};
use crate::clock::Clock;
use crate::model::activity::Sport;
use crate::model::facts::Rules;
use crate::pipeline::{Pipeline, Setup};
use crate::settings::Settings;
use crate::sources::demo::Athlete;
use crate::sources::typed::Typed;
use crate::sources::typed_thresholds::Flags;
use crate::workout::quantity;

struct Demo {
    desk: Desk,
    brief: Brief,
    _folder: TempDir,
}

thread_local!(static DEMO: Demo = demo());

fn demo() -> Demo {
    let (folder, clock) = (TempDir::new().unwrap(), Clock::starting_at(TODAY.midnight().and_utc()));
    let setup = Setup { settings: Settings::default(), clock, links: Vec::new() };
    Pipeline::open(&setup, folder.path()).unwrap().demo(Athlete::Triathlete, 1, true).unwrap();
    let desk = Desk::new(folder.path(), clock);
    Demo { brief: desk.view(Brief::read).unwrap(), desk, _folder: folder }
}

/// Whether anything accepted it. A tool's arguments follow its name and a space.
pub fn typed_text(text: &str) -> bool {
    let call = text.split_once(' ').and_then(|(name, rest)| Some((tools::find(name, false).ok()?, rest)));
    DEMO.with(|demo| match call {
        Some((tool, arguments)) => {
            serde_json::from_str(arguments).is_ok_and(|arguments| (tool.call)(&demo.desk, &arguments).is_ok())
        }
        None => [is_a_figure(text), check::fault(text, &demo.brief).is_none()].contains(&true),
    })
}

fn is_a_figure(text: &str) -> bool {
    let (text, sport) = (Some(text), Sport::Run);
    let logged =
        [(text, None, None), (None, text, None), (None, None, text)].map(|(at, distance, duration)| {
            Typed { day: TODAY, sport, at, distance, duration, load: Some(1.0), race: false }
                .recording()
                .is_ok()
        });
    let paces = [sport, Sport::Swim].map(|sport| {
        let (max_hr, resting_hr, hr, ftp) = Default::default();
        let flags = Flags { sport: Some(sport), from: TODAY, max_hr, resting_hr, hr, ftp, pace: text };
        flags.read(Rules::default().units).is_ok()
    });
    let is_a_goal = text.is_some_and(|text| quantity::goal(text).is_ok());
    logged.contains(&true) || paces.contains(&true) || is_a_goal
}
