//! A tool's arguments: one declaration gives their types, the advertised schema and the checks.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use chrono::DateTime;
use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::View;
use super::activities::Sort;
use crate::model::activity::{ActivityId, Sport};
use crate::model::day::{Day, Moment, Span, When};
use crate::model::labels::{Effort, Verdict};
use crate::model::metric::Metric;
use crate::model::text::headline;
use crate::model::volume::By;
use crate::model::words;
use crate::model::workout::WorkoutType;

/// A type that an argument can have.
pub trait Argument: Sized {
    fn schema() -> Value;
    /// What to give, for a message.
    fn expected() -> String;
    fn read(value: &Value) -> Result<Self, Unfit>;
    /// Its value where it is left out. None makes it required.
    fn absent() -> Option<Self> {
        None
    }
}

pub enum Unfit {
    /// It is not what `expected` says.
    Other,
    Because(String),
}

/// All the arguments of one tool. [`arguments!`] implements it.
pub trait Arguments: Sized {
    fn parameters() -> Vec<Parameter>;
    fn read(given: &Map<String, Value>) -> Result<Self>;
}

pub struct Parameter {
    name: &'static str,
    schema: Value,
    required: bool,
}

/// Declares a tool's arguments as a struct. A field's comment is its description.
macro_rules! arguments {
    ($(#[$derived:meta])? $name:ident { $($(#[doc = $about:literal])? $field:ident: $type:ty),* $(,)? }) => {
        $(#[$derived])?
        pub struct $name { $(pub $field: $type),* }

        impl $crate::answers::arguments::Arguments for $name {
            fn parameters() -> Vec<$crate::answers::arguments::Parameter> {
                vec![$($crate::answers::arguments::Parameter::new::<$type>(stringify!($field), concat!($($about)?))),*]
            }

            fn read(_given: &serde_json::Map<String, serde_json::Value>) -> anyhow::Result<Self> {
                Ok($name { $($field: $crate::answers::arguments::read_one(stringify!($field), _given)?),* })
            }
        }
    };
}
pub(super) use arguments;

arguments!(NoArguments {});

impl Parameter {
    pub fn new<A: Argument>(name: &'static str, about: &str) -> Parameter {
        let mut schema = A::schema();
        if !about.is_empty() {
            schema["description"] = about.trim().into();
        }
        Parameter { name: public(name), schema, required: A::absent().is_none() }
    }
}

/// A field that is named after a keyword, such as `type`, has a prefix.
fn public(field: &str) -> &str {
    field.trim_start_matches("r#")
}

pub fn schema(parameters: Vec<Parameter>) -> Map<String, Value> {
    let required: Vec<&str> =
        parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name).collect();
    let properties = parameters.into_iter().map(|parameter| (parameter.name.to_owned(), parameter.schema));
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), Value::Object(properties.collect()));
    schema.insert("additionalProperties".into(), false.into());
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

pub fn read<A: Arguments>(given: &Map<String, Value>) -> Result<A> {
    let is_unknown = |name: &&String| !A::parameters().iter().any(|parameter| parameter.name == *name);
    if let Some(unknown) = given.keys().find(is_unknown) {
        let known: Vec<String> =
            A::parameters().iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        bail!("`{}` is not an argument of this tool; its arguments are: {known}", headline(unknown));
    }
    A::read(given)
}

pub fn read_one<A: Argument>(name: &str, given: &Map<String, Value>) -> Result<A> {
    let name = public(name);
    let Some(value) = given.get(name).filter(|value| !value.is_null()) else {
        return A::absent().ok_or_else(|| anyhow!("`{name}` is missing; give {}", A::expected()));
    };
    A::read(value).map_err(|unfit| match unfit {
        Unfit::Because(why) => anyhow!("`{name}`: {why}"),
        Unfit::Other => anyhow!("`{name}` is {}; give {}", headline(&value.to_string()), A::expected()),
    })
}

/// The range between the arguments `{prefix}from` and `{prefix}to`.
pub fn span(prefix: &str, from: Day, to: Day) -> Result<Span> {
    ensure!(
        from <= to,
        "`{prefix}from` ({from}) is after `{prefix}to` ({to}); give the earlier date as `{prefix}from`"
    );
    Ok(Span { from, to })
}

impl<A: Argument> Argument for Option<A> {
    fn schema() -> Value {
        A::schema()
    }

    fn expected() -> String {
        A::expected()
    }

    fn read(value: &Value) -> Result<Self, Unfit> {
        A::read(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

/// A day, as an agent or a person names it.
#[derive(Debug, Clone, Copy)]
pub enum Date {
    When(When),
    /// The first day of the plan.
    Block,
}

impl Date {
    pub fn day(self, view: &View) -> Result<Day> {
        Ok(match self {
            Date::When(when) => when.day(view.today),
            Date::Block => view.required_plan()?.first_day,
        })
    }
}

impl View<'_> {
    /// The day that an argument names, if it was given.
    pub(super) fn day_of(&self, date: Option<Date>) -> Result<Option<Day>> {
        date.map(|date| date.day(self)).transpose()
    }

    /// The days that `from` and `to` name. An end that was not given is open.
    pub(super) fn span_of(&self, from: Option<Date>, to: Option<Date>) -> Result<Span> {
        let (from, to) = (self.day_of(from)?, self.day_of(to)?);
        span("", from.unwrap_or(Day::EARLIEST), to.unwrap_or(Day::LATEST))
    }
}

impl FromStr for Date {
    type Err = String;
    fn from_str(text: &str) -> Result<Date, String> {
        if text.trim().eq_ignore_ascii_case("block") {
            return Ok(Date::Block);
        }
        text.trim().parse().map(Date::When).map_err(|why| format!("{why}, `today` or `yesterday`"))
    }
}

impl Argument for Date {
    fn schema() -> Value {
        json!({ "type": "string" })
    }

    fn expected() -> String {
        "a date as YYYY-MM-DD, `today` or `yesterday`".to_owned()
    }

    fn read(value: &Value) -> Result<Date, Unfit> {
        value.as_str().ok_or(Unfit::Other)?.parse().map_err(Unfit::Because)
    }
}

/// A type that is given as a string.
pub trait Text: Sized {
    fn from_text(text: String) -> Result<Self, Unfit>;
}

impl<T: Text> Argument for T {
    fn schema() -> Value {
        json!({ "type": "string" })
    }

    fn expected() -> String {
        "a string".to_owned()
    }

    /// An id may come as a number.
    fn read(value: &Value) -> Result<T, Unfit> {
        let text = value.as_str().map(str::to_owned).or(value.as_u64().map(|number| number.to_string()));
        T::from_text(text.ok_or(Unfit::Other)?)
    }
}

impl Text for String {
    fn from_text(text: String) -> Result<String, Unfit> {
        Ok(text)
    }
}

impl Text for ActivityId {
    fn from_text(text: String) -> Result<ActivityId, Unfit> {
        Ok(ActivityId(text))
    }
}

pub enum DayOrInstant {
    Day(Date),
    Instant(Moment),
}

impl DayOrInstant {
    /// A day stands for its start.
    pub fn moment(self, view: &View) -> Result<Moment> {
        Ok(match self {
            DayOrInstant::Day(date) => date.day(view)?.begins(view.timezone),
            DayOrInstant::Instant(instant) => instant,
        })
    }
}

impl Text for DayOrInstant {
    fn from_text(text: String) -> Result<DayOrInstant, Unfit> {
        if let Ok(instant) = DateTime::parse_from_rfc3339(&text) {
            return Ok(DayOrInstant::Instant(instant.to_utc()));
        }
        let unfit = |why| Unfit::Because(format!("{why}, or as an instant such as 2026-06-22T07:00:00Z"));
        text.parse().map(DayOrInstant::Day).map_err(unfit)
    }
}

#[derive(Clone, Copy)]
pub struct Whole<const LEAST: i64, const MOST: i64>(pub i64);

pub type Days = Whole<1, 36_600>;

impl<const LEAST: i64, const MOST: i64> Argument for Whole<LEAST, MOST> {
    fn schema() -> Value {
        json!({ "type": "integer", "minimum": LEAST, "maximum": MOST })
    }

    fn expected() -> String {
        format!("a whole number from {LEAST} to {MOST}")
    }

    /// Some clients send 7.0, or "7".
    fn read(value: &Value) -> Result<Self, Unfit> {
        let number = match value {
            Value::String(text) => text.parse().ok(),
            _ => value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64),
        };
        number.filter(|number| (LEAST..=MOST).contains(number)).map(Whole).ok_or(Unfit::Other)
    }
}

/// The lower end of a range of lengths.
#[derive(Debug, Clone, Copy)]
pub struct Least(pub f64);

impl FromStr for Least {
    type Err = String;
    fn from_str(text: &str) -> Result<Least, String> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        number.map(Least).ok_or_else(|| format!("give {}", Least::expected()))
    }
}

impl Argument for Least {
    fn schema() -> Value {
        json!({ "type": "number" })
    }

    fn expected() -> String {
        "a number of 0 or more, such as 21.1".to_owned()
    }

    fn read(value: &Value) -> Result<Least, Unfit> {
        value.as_str().map_or(value.to_string(), str::to_owned).parse().map_err(|_| Unfit::Other)
    }
}

impl Argument for bool {
    fn schema() -> Value {
        json!({ "type": "boolean" })
    }

    fn expected() -> String {
        "true or false".to_owned()
    }

    fn read(value: &Value) -> Result<bool, Unfit> {
        value.as_bool().or(value.as_str().and_then(|text| text.parse().ok())).ok_or(Unfit::Other)
    }
}

macro_rules! one_of_its_words {
    ($($name:ty),+) => {
        $(impl Argument for $name {
            fn schema() -> Value {
                json!({ "type": "string", "enum": <$name>::VARIANTS })
            }

            fn expected() -> String {
                format!("one of: {}", <$name>::VARIANTS.join(", "))
            }

            fn read(value: &Value) -> Result<Self, Unfit> {
                value.as_str().and_then(|word| word.trim().to_lowercase().parse().ok()).ok_or(Unfit::Other)
            }
        })+
    };
}

words!(Detail { Full = "full", Brief = "brief" });

one_of_its_words!(By, Detail, Effort, Metric, Sort, Sport, Verdict, WorkoutType);
