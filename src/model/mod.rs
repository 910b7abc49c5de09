//! The vocabulary that every other module shares. It depends on none of them.

pub mod account;
pub mod activity;
pub mod activity_row;
pub mod activity_type;
pub mod advice;
pub mod analysis;
pub mod backtest;
pub mod bests;
pub mod change;
pub mod curves;
pub mod day;
pub mod entry;
pub mod facts;
pub mod imports;
pub mod judgment;
pub mod labels;
pub mod measured;
pub mod metric;
pub mod note;
pub mod performance;
pub mod plan;
pub mod record;
pub mod samples;
pub mod source;
pub mod steps;
pub mod summary;
pub mod target;
pub mod text;
pub mod thresholds;
pub mod units;
pub mod volume;
pub mod workout;
pub mod zones;

/// Declares an enum whose variants have one fixed spelling in JSON, SQL and text.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(
            Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize, schemars::JsonSchema,
            strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames,
        )]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $word)] #[strum(serialize = $word)] $variant),+
        }
    };
}
pub(crate) use words;
