//! A tool's arguments: one declaration gives both the advertised schema and the checks.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use chrono::DateTime;
use chrono_tz::Tz;
use serde_json::{Map, Value, json};

use crate::model::day::{Day, Moment, Span};
use crate::model::text::headline;

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Date,
    Text,
    Whole(i64, i64),
    OneOf(&'static [&'static str]),
}

#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub about: &'static str,
}

pub const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Parameter {
    Parameter { name, shape, required: false, about }
}

pub const fn required(name: &'static str, shape: Shape, about: &'static str) -> Parameter {
    Parameter { name, shape, required: true, about }
}

pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |parameter: &Parameter| {
        let mut schema = match parameter.shape {
            Shape::Date => json!({ "type": "string", "format": "date" }),
            Shape::Text => json!({ "type": "string" }),
            Shape::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Shape::OneOf(words) => json!({ "type": "string", "enum": words }),
        };
        if !parameter.about.is_empty() {
            schema["description"] = parameter.about.into();
        }
        (parameter.name.to_owned(), schema)
    };
    let required: Vec<&str> = parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), Value::Object(parameters.iter().map(property).collect()));
    schema.insert("additionalProperties".into(), false.into());
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}

/// Arguments that have passed their checks, as text.
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    pub fn check(parameters: &[Parameter], given: &Map<String, Value>) -> Result<Arguments> {
        if let Some(unknown) = given.keys().find(|name| !parameters.iter().any(|it| it.name == *name)) {
            let known: Vec<String> = parameters.iter().map(|it| format!("`{}`", it.name)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            bail!("`{}` is not an argument of this tool; its arguments are: {known}", headline(unknown));
        }
        let mut checked = Vec::new();
        for parameter in parameters {
            match given.get(parameter.name).filter(|value| !value.is_null()) {
                Some(value) => checked.push((parameter.name, check(parameter, value)?)),
                None => ensure!(
                    !parameter.required,
                    "`{}` is missing; give {}",
                    parameter.name,
                    expected(parameter.shape)
                ),
            }
        }
        Ok(Arguments(checked))
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.0.iter().find(|argument| argument.0 == name)?.1.parse().ok()
    }

    pub fn need<T: FromStr>(&self, name: &str) -> Result<T> {
        self.get(name).ok_or_else(|| anyhow!("`{name}` is missing"))
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.0.iter().any(|argument| names.contains(&argument.0))
    }

    /// A range whose ends default to those of `open`.
    pub fn span(&self, from: &str, to: &str, open: Span) -> Result<Span> {
        let span = Span { from: self.get(from).unwrap_or(open.from), to: self.get(to).unwrap_or(open.to) };
        ensure!(
            span.from <= span.to,
            "`{from}` ({}) is after `{to}` ({}); give the earlier date as `{from}`",
            span.from,
            span.to
        );
        Ok(span)
    }

    /// An instant, or the start of one of the athlete's days.
    pub fn moment(&self, name: &str, zone: Tz) -> Result<Option<Moment>> {
        let Some(text) = self.get::<String>(name) else { return Ok(None) };
        let instant = DateTime::parse_from_rfc3339(&text).map(|instant| instant.to_utc());
        let day = text.parse::<Day>().map(|day| day.begins(zone));
        let fault = |why| anyhow!("`{name}`: {why}, or as an instant such as 2026-06-22T07:00:00Z");
        instant.or(day).map(Some).map_err(fault)
    }
}

fn expected(shape: Shape) -> String {
    match shape {
        Shape::Date => "a date as YYYY-MM-DD".to_owned(),
        Shape::Text => "a string".to_owned(),
        Shape::Whole(least, most) => format!("a whole number from {least} to {most}"),
        Shape::OneOf(words) => format!("one of: {}", words.join(", ")),
    }
}

fn check(&Parameter { name, shape, .. }: &Parameter, value: &Value) -> Result<String> {
    let text = value.as_str();
    let checked = match shape {
        Shape::Date => text
            .map(|text| text.parse::<Day>().map_err(|why| anyhow!("`{name}`: {why}")))
            .transpose()?
            .map(|it| it.to_string()),
        Shape::Text => text.map(str::to_owned).or(value.as_u64().map(|number| number.to_string())),
        Shape::Whole(least, most) => {
            let number = value
                .as_f64()
                .filter(|it| it.fract() == 0.0)
                .map(|it| it as i64)
                .or(text.and_then(|it| it.parse().ok()));
            number.filter(|number| (least..=most).contains(number)).map(|number| number.to_string())
        }
        Shape::OneOf(words) => {
            text.map(|text| text.trim().to_lowercase()).filter(|text| words.contains(&text.as_str()))
        }
    };
    checked.ok_or_else(|| anyhow!("`{name}` is {}; give {}", headline(&value.to_string()), expected(shape)))
}
