//! The calculator tools: thirteen narrow fronts, each of which builds one call of a verb.
//!
//! Each argument is read into a syntax tree of its own, so no argument can change how another is
//! read.

mod builder;
mod tools;

use axiom_core::{Error, Result};
use axiom_grammar::{Node, Program};
use serde_json::{Map, Value as Json};

use builder::Builder;
pub(super) use tools::TOOLS;

use super::arguments::Arguments;
use super::content::REPEATS;
use super::{Settings, texts};
use crate::session::guarded;
use crate::{Answer, Session};
use axiom_eval::Domain;

fn count_values(value: &Json) -> usize {
    value
        .as_array()
        .map_or(1, |items| items.iter().map(count_values).sum())
}

/// Evaluates the question that `build` makes from the arguments.
fn answer(
    arguments: &Arguments,
    settings: &Settings,
    build: fn(&mut Builder) -> Result<Node>,
) -> Result<Json> {
    let within = |count: usize, limit: Option<usize>, what: &str| match limit {
        Some(limit) if count > limit => Err(Error::limit(format!(
            "{what} has {count} values; the limit is {limit}"
        ))),
        _ => Ok(()),
    };
    arguments.entries().try_for_each(|(name, value)| {
        within(
            count_values(value),
            settings.data_points,
            &format!("`{name}`"),
        )
    })?;

    let mut options = super::engine_tools::options(arguments, settings);
    if arguments.flag("numeric") || arguments.flag("numeric_only") {
        options.domain = if options.domain == Domain::Complex {
            Domain::Complex
        } else {
            Domain::Numeric
        };
    }
    let envelope = guarded(&options, || {
        let mut builder = Builder::new(Session::new().evaluator(&options), arguments)?;
        let program = Program {
            statements: vec![build(&mut builder)?],
            warnings: Vec::new(),
            lists: Default::default(),
        };
        let mut evaluator = builder.finish()?;
        Answer::new(&evaluator.run(&program)?, &evaluator).map(Json::from)
    });

    // A span would point into one argument, without saying which.
    let envelope = envelope.map_err(|error| Error {
        span: None,
        ..error
    })?;
    within(
        envelope["data"]["items"].as_array().map_or(0, Vec::len),
        settings.list_items,
        "the result",
    )?;
    Ok(flattened(&envelope))
}

/// The result first, with its figures beside it.
fn flattened(envelope: &Json) -> Json {
    let mut reply = Map::from_iter([
        ("success".into(), true.into()),
        ("result".into(), envelope["display"].clone()),
    ]);
    let figures = envelope["data"].as_object().into_iter().flatten();
    let figures =
        figures.filter(|(key, _)| *key == "solutions" || !REPEATS.contains(&key.as_str()));
    for (key, value) in envelope
        .as_object()
        .and_then(|fields| fields.get_key_value("decimal"))
        .into_iter()
        .chain(figures)
    {
        reply.entry(key).or_insert_with(|| value.clone());
    }
    let conditions =
        texts(envelope, "conditions").map(|condition| format!("holds for {condition}"));
    let notes: Vec<_> = texts(envelope, "warnings")
        .map(str::to_owned)
        .chain(conditions)
        .collect();
    if !notes.is_empty() {
        reply.insert("note".into(), notes.join("; ").into());
    }
    reply.into()
}
