//! `help`, made from the verb table and the function table.

use axiom_core::{Code, Error, Func, Result};
use axiom_eval::verb::{Argument, Given};
use axiom_eval::{Call, Verb, form};
use axiom_grammar::Syntax;

use crate::search::search;
use crate::{Topic, find, nearest, topics};

pub const VERBS: &[Verb] = &[Verb {
    names: &["help"],
    summary: "The forms of a verb, a search for words in quotes, or the list of all verbs",
    example: (
        "help(lhs)",
        "lhs(equation): The left side. Also: left. Example: lhs(x^2 = 4) gives x^2",
    ),
    forms: &[form!(|name: Option<Name>| match name {
        Some(Name(name)) => describe(&name).or_else(|unknown| found_by(&name).ok_or(unknown))?,
        None => overview(),
    })],
}];

/// A name as it is written, quoted or not.
struct Name(String);

impl<'a> Argument<'a> for Name {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match &given.node.syntax {
            Syntax::Name(name) | Syntax::Text(name) => Ok(Self(name.clone())),
            _ => Err(call.wrong(given.position, "a name")),
        }
    }
}

/// How to call a verb or a function.
pub fn describe(name: &str) -> Result<String> {
    if let Some(verb) = find(name) {
        return Ok(describe_verb(verb));
    }
    let Some(function) = Func::named(name).next() else {
        return Err(Error::new(
            Code::UnknownName,
            format!("unknown name `{}`", name.escape_debug()),
        )
        .with_hint(format!(
            "try help(), or one of: {}",
            nearest(name).join(", ")
        )));
    };
    Ok(format!(
        "{} is a function, on its principal branch. Names: {}",
        function.name(),
        function.names().join(", ")
    ))
}

/// The verbs whose names or summaries have these words.
fn found_by(words: &str) -> Option<String> {
    const MOST_VERBS: usize = 6;
    let lines: Vec<_> = search(words, MOST_VERBS)
        .into_iter()
        .map(describe_verb)
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn describe_verb(verb: &Verb) -> String {
    let mut text = format!("{}: {}.", verb.usage().join(" or "), verb.summary);
    let mut keywords: Vec<_> = verb.keywords().collect();
    keywords.sort_unstable();
    keywords.dedup();
    for (label, words) in [("Keywords", &keywords[..]), ("Also", &verb.names[1..])] {
        if !words.is_empty() {
            text += &format!(" {label}: {}.", words.join(", "));
        }
    }
    let (problem, answer) = verb.example;
    text + &format!(" Example: {problem} gives {answer}")
}

/// The mathematical functions, without the relations and the engine's own nodes.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    Func::ALL
        .iter()
        .filter(|function| !function.is_construct())
        .map(|function| function.name())
}

fn overview() -> String {
    let topic = |(title, verbs): &Topic| {
        format!(
            "{title}: {}",
            verbs.iter().map(Verb::name).collect::<Vec<_>>().join(" ")
        )
    };
    let functions = format!(
        "Functions: {}",
        function_names().collect::<Vec<_>>().join(" ")
    );
    topics()
        .map(topic)
        .chain([functions])
        .collect::<Vec<_>>()
        .join("\n")
}
