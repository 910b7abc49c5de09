//! Strava's names for the types of activity, which intervals.icu uses too.

use crate::model::activity_type::ActivityType::{self, *};

/// `name` is spelt `TrailRun` or `Trail Run`. None for a name that is not one of Strava's English ones.
pub fn known(name: &str) -> Option<ActivityType> {
    let bare: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let unlisted = |name: &str| Unlisted(name.to_owned());
    Some(match bare.to_ascii_lowercase().as_str() {
        "run" => Running,
        "trailrun" => TrailRunning,
        "virtualrun" => VirtualRun,
        "ride" | "velomobile" => Cycling,
        "gravelride" => GravelCycling,
        "mountainbikeride" => MountainBiking,
        "trackride" => TrackCycling,
        "cyclocross" => Cyclocross,
        "handcycle" => HandCycling,
        "virtualride" => VirtualRide,
        "ebikeride" => EBikeFitness,
        "emountainbikeride" => EBikeMountain,
        "swim" => Swimming,
        "openwaterswim" => OpenWaterSwimming,
        "walk" => Walking,
        "hike" => Hiking,
        "weighttraining" | "crossfit" => StrengthTraining,
        "transition" => Transition,
        "yoga" => Yoga,
        "pilates" => Pilates,
        "highintensityintervaltraining" | "hiit" => Hiit,
        "elliptical" => Elliptical,
        "rowing" | "virtualrow" => Rowing,
        "golf" => Golf,
        "sail" => unlisted("sailing"),
        "workout" | "other" => Other,
        _ => return None,
    })
}

/// Any other type keeps its name, as `nordic_ski`.
pub fn unlisted(name: &str) -> ActivityType {
    let mut snake = String::new();
    let mut is_within_a_word = false;
    for letter in name.trim().chars() {
        if is_within_a_word && (letter.is_uppercase() || !letter.is_alphanumeric()) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
        is_within_a_word = letter.is_lowercase();
    }
    ActivityType::named(&snake)
}

/// What a type is called when it was done on a trainer or a treadmill.
pub fn indoors(kind: ActivityType) -> ActivityType {
    match kind {
        Running => TreadmillRunning,
        Cycling => IndoorCycling,
        other => other,
    }
}
