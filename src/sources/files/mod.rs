//! Files of activities and wellness, as people have them.

pub mod activities_csv;
mod archive;
mod export;
pub mod fit;
mod sport_names;
pub mod walk;
