//! `help`, made from the verb table and the function table.

use axiom_core::{Code, Error, Func, Result};
use axiom_grammar::Syntax;

use super::{Call, Verb};
use crate::value::Value;

pub const VERBS: &[Verb] = &[Verb {
    names: &["help"],
    parameters: "name?",
    summary: "The forms of a verb, or the list of all verbs",
    example: (
        "help(lhs)",
        "lhs(equation): The left side. Also: left. Example: lhs(x^2 = 4) gives x^2",
    ),
    run: help,
}];

fn help(call: &mut Call) -> Result<Value> {
    let Some(node) = call.arguments.first() else {
        return Ok(overview().into());
    };
    let (Syntax::Name(name) | Syntax::Text(name)) = &node.syntax else {
        return Err(call.wrong(0, "a name"));
    };
    if let Some(verb) = super::find(name) {
        let aliases = if verb.names.len() > 1 {
            format!(" Also: {}.", verb.names[1..].join(", "))
        } else {
            String::new()
        };
        let (problem, answer) = verb.example;
        return Ok(format!(
            "{}: {}.{aliases} Example: {problem} gives {answer}",
            verb.usage(),
            verb.summary
        )
        .into());
    }
    match Func::named(name).next() {
        Some(function) => Ok(format!(
            "{} is a function, on its principal branch. Names: {}",
            function.name(),
            function.names().join(", ")
        )
        .into()),
        None => Err(Error::new(
            Code::UnknownName,
            format!("unknown name `{}`", name.escape_debug()),
        )
        .with_hint(format!(
            "try help(), or one of: {}",
            super::nearest(name).join(", ")
        ))),
    }
}

fn overview() -> String {
    let topic = |(title, verbs): &(&str, &[Verb])| {
        format!(
            "{title}: {}",
            verbs.iter().map(Verb::name).collect::<Vec<_>>().join(" ")
        )
    };
    let functions = Func::ALL
        .iter()
        .filter(|function| **function < Func::Piecewise)
        .map(|function| function.name());
    let functions = format!("Functions: {}", functions.collect::<Vec<_>>().join(" "));
    super::topics()
        .map(topic)
        .chain([functions])
        .collect::<Vec<_>>()
        .join("\n")
}
