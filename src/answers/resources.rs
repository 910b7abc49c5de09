//! What an agent can read besides the tools' answers.

use super::sql;

pub struct Resource {
    pub uri: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub mime_type: &'static str,
    pub text: fn() -> String,
}

pub static RESOURCES: [Resource; 2] = [
    Resource {
        uri: sql::SCHEMA_RESOURCE,
        name: "schema",
        description: "The public tables",
        mime_type: "text/plain",
        text: sql::schema,
    },
    Resource {
        uri: "formd://plan-format",
        name: "plan-format",
        description: "How to write a training plan as the CSV that formd imports",
        mime_type: "text/markdown",
        text: || include_str!("plan_format.md").to_owned(),
    },
];
