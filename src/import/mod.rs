//! Files as people have them, read into facts. Nothing here touches the store.

mod activities_csv;
mod archive;
mod dates;
mod export;
pub mod files;
pub mod fit;
#[cfg(test)]
mod fuzz;
pub mod plan;
pub mod quantity;
mod sheet;
mod sport_names;
