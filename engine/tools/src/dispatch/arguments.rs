//! A tool's parameters, their JSON schema, and the check of a request against them.
//!
//! Models often send `"20"` for `20` and `null` for "not given", so both are read as what they
//! mean.

use axiom_core::{Error, Result};
use serde_json::{Map, Value as Json, json};

use super::Tool;

/// The type of value that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A string. A number is read as its digits.
    Text,
    /// A whole number that is not negative.
    Count,
    /// A number, or a formula for one such as `2*pi`.
    Number,
    /// True or false.
    Flag,
    /// One of these words, in any letter case.
    Choice(&'static [&'static str]),
    /// A formula, a number, or a nested list of them.
    Data,
    /// Names with their values.
    Bindings,
}

/// A named argument that a tool accepts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in the request.
    pub name: &'static str,
    /// The type of its value.
    pub kind: Kind,
    /// Whether a request without it is refused.
    pub required: bool,
    /// What it means, for the schema. May be empty.
    pub description: &'static str,
}

pub(super) const fn required(
    name: &'static str,
    kind: Kind,
    description: &'static str,
) -> Parameter {
    Parameter {
        name,
        kind,
        required: true,
        description,
    }
}

pub(super) const fn optional(
    name: &'static str,
    kind: Kind,
    description: &'static str,
) -> Parameter {
    Parameter {
        name,
        kind,
        required: false,
        description,
    }
}

impl Parameter {
    /// Gemini reads only part of JSON Schema: a node has one type, a list says what it holds, and
    /// `anyOf` has no other key beside it. So the first alternative carries the description.
    pub(super) fn schema(&self) -> Json {
        let of = |kind: &str| json!({ "type": kind });
        let list = |items: Json| json!({ "type": "array", "items": { "anyOf": items } });
        let mut alternatives = match self.kind {
            Kind::Text => vec![of("string")],
            Kind::Count => vec![of("integer")],
            Kind::Number => vec![of("number"), of("string")],
            Kind::Flag => vec![of("boolean")],
            Kind::Choice(choices) => vec![json!({ "type": "string", "enum": choices })],
            Kind::Data => {
                let row = list(json!([of("number"), of("string")]));
                let rows = list(json!([of("number"), of("string"), row]));
                vec![rows, of("string"), of("number")]
            }
            Kind::Bindings => vec![of("object")],
        };

        if !self.description.is_empty() {
            alternatives[0]["description"] = self.description.into();
        }
        match alternatives.len() {
            1 => alternatives.remove(0),
            _ => json!({ "anyOf": alternatives }),
        }
    }

    /// The value in this parameter's type, or an error that says what was expected.
    fn read(&self, value: &Json) -> Result<Json> {
        check_exactness(value)?;
        let word = || {
            value
                .as_str()
                .map_or_else(|| value.to_string(), |text| text.trim().to_lowercase())
        };

        let (found, wanted) = match self.kind {
            Kind::Text | Kind::Number if value.is_number() => {
                (Some(value.to_string().into()), String::new())
            }
            Kind::Text => (value.is_string().then(|| value.clone()), "text".into()),
            Kind::Number => (value.is_string().then(|| value.clone()), "a number".into()),
            Kind::Count => {
                let count = word()
                    .parse::<f64>()
                    .ok()
                    .filter(|count| *count >= 0.0 && count.fract() == 0.0);
                (
                    count.map(|count| (count as u64).into()),
                    "a whole number that is not negative".into(),
                )
            }
            Kind::Flag => (
                word().parse::<bool>().ok().map(Json::from),
                "true or false".into(),
            ),
            Kind::Choice(choices) => {
                let word = word();
                (
                    choices.contains(&word.as_str()).then(|| word.into()),
                    format!("one of {}", choices.join(", ")),
                )
            }
            Kind::Data => (Some(value.clone()), String::new()),
            Kind::Bindings => (
                value.is_object().then(|| value.clone()),
                r#"an object such as {"x": 2}"#.into(),
            ),
        };

        found.ok_or_else(|| {
            let given: String = value.to_string().chars().take(40).collect();
            Error::bad_argument(format!("`{}` must be {wanted}, but is {given}", self.name))
        })
    }
}

/// A JSON reader rounds an integer that does not fit 64 bits, and the digits that it lost cannot be
/// known.
fn check_exactness(value: &Json) -> Result<()> {
    match value {
        Json::Number(number)
            if number.is_f64()
                && number
                    .as_f64()
                    .is_some_and(|size| size.abs() >= 2f64.powi(63)) =>
        {
            Err(Error::bad_argument(format!(
                "a JSON number as large as {number} may have lost digits"
            ))
            .with_hint("send it as a string"))
        }
        Json::Array(items) => items.iter().try_for_each(check_exactness),
        Json::Object(entries) => entries.values().try_for_each(check_exactness),
        _ => Ok(()),
    }
}

/// Arguments that have passed their tool's check.
pub(super) struct Arguments(Map<String, Json>);

impl Arguments {
    /// Converts each argument to its declared type. An unknown or missing one is an error.
    pub fn check(tool: &Tool, arguments: &Json) -> Result<Self> {
        let usage = || {
            let names: Vec<_> = tool
                .parameters
                .iter()
                .map(|parameter| parameter.name)
                .collect();
            format!(
                "{} takes: {}",
                tool.name,
                if names.is_empty() {
                    "nothing".into()
                } else {
                    names.join(", ")
                }
            )
        };
        if !arguments.is_object() && !arguments.is_null() {
            return Err(
                Error::bad_argument("the arguments must be a JSON object").with_hint(usage())
            );
        }

        let mut checked = Map::new();
        for (name, value) in arguments
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null())
        {
            let parameter = tool
                .parameters
                .iter()
                .find(|parameter| parameter.name == name)
                .ok_or_else(|| {
                    let name: String = name.escape_debug().take(40).collect();
                    Error::bad_argument(format!("unknown argument `{name}`")).with_hint(usage())
                })?;
            checked.insert(name.clone(), parameter.read(value)?);
        }

        match tool
            .parameters
            .iter()
            .find(|parameter| parameter.required && !checked.contains_key(parameter.name))
        {
            Some(missing) => Err(
                Error::bad_argument(format!("`{}` is required", missing.name)).with_hint(usage()),
            ),
            None => Ok(Self(checked)),
        }
    }

    pub fn into_json(self) -> Json {
        self.0.into()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Json)> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        self.0.get(name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// A whole number, capped at `u32::MAX`.
    pub fn count(&self, name: &str) -> Option<u32> {
        Some(u32::try_from(self.get(name)?.as_u64()?).unwrap_or(u32::MAX))
    }

    /// False if the argument is absent.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value == true)
    }
}
