//! Shares out the arguments of a call among the parameters of a form, as Python does.

use axiom_core::{Error, Result};
use axiom_grammar::{Node, Syntax};

use super::{Count, Form, Given, Parameter, Passing, Verb};
use crate::Evaluator;

/// A form, and the arguments that each of its parameters takes.
pub(super) struct Matched<'a> {
    pub form: &'static Form,
    pub slots: Vec<Vec<Given<'a>>>,
    pub positional: Vec<&'a Node>,
}

type Keyword<'a> = (&'a str, &'a Node);

/// Why a form cannot take the arguments, from the least telling reason to the most.
enum Mismatch<'a> {
    Count,
    UnknownKeyword(Keyword<'a>),
    Missing(&'static str),
    /// A parameter was given twice, so this argument is left over.
    Displaced(&'a Node),
}

impl Mismatch<'_> {
    fn rank(&self) -> u8 {
        match self {
            Mismatch::Count => 0,
            Mismatch::UnknownKeyword(_) => 1,
            Mismatch::Missing(_) => 2,
            Mismatch::Displaced(_) => 3,
        }
    }

    fn error(self, verb: &Verb, count: usize) -> Error {
        let name = verb.name();
        match self {
            Mismatch::Count => {
                Error::bad_argument(format!("{name} does not take {count} arguments"))
            }
            Mismatch::UnknownKeyword((key, value)) => {
                Error::bad_argument(format!("{name} has no parameter `{}`", key.escape_debug()))
                    .at(value.span)
            }
            Mismatch::Missing(keyword) => Error::bad_argument(format!("{name} needs `{keyword}`")),
            Mismatch::Displaced(node) => no_place(verb, node),
        }
    }
}

pub(super) fn no_place(verb: &Verb, argument: &Node) -> Error {
    Error::bad_argument(format!("{} has no place for {argument}", verb.name())).at(argument.span)
}

/// The first form whose parameters the arguments fit. Failing that, the last one that has room for
/// them, so that reading them names the one at fault.
pub(super) fn choose_form<'a>(
    verb: &'static Verb,
    evaluator: &Evaluator,
    arguments: &'a [Node],
) -> Result<Matched<'a>> {
    let (positional, keywords) = separate(verb, arguments);
    let mut fallback = None;
    let mut mismatch = Mismatch::Count;
    for form in verb.forms {
        match assign(form, evaluator, &positional, &keywords) {
            Ok(slots) if all_fit(form, &slots, evaluator) => {
                return Ok(Matched {
                    form,
                    slots,
                    positional,
                });
            }
            Ok(slots) => fallback = Some((form, slots)),
            Err(reason) if reason.rank() > mismatch.rank() => mismatch = reason,
            Err(_) => {}
        }
    }

    let (form, slots) = fallback.ok_or_else(|| mismatch.error(verb, positional.len()))?;
    Ok(Matched {
        form,
        slots,
        positional,
    })
}

fn separate<'a>(verb: &Verb, arguments: &'a [Node]) -> (Vec<&'a Node>, Vec<Keyword<'a>>) {
    let (mut positional, mut keywords) = (Vec::new(), Vec::new());
    for argument in arguments {
        if let Some(entries) = json_entries(argument)
            && verb.keywords().next().is_some()
        {
            keywords.extend(entries);
        } else if let Some(keyword) = argument.as_keyword()
            && verb.keywords().any(|known| known == keyword.0)
        {
            keywords.push(keyword);
        } else {
            positional.push(argument);
        }
    }
    (positional, keywords)
}

/// The keywords of `{"key": value, …}`.
fn json_entries(node: &Node) -> Option<Vec<Keyword<'_>>> {
    let Syntax::Set(entries) = &node.syntax else {
        return None;
    };
    let pairs = entries.iter().map(|entry| match &entry.syntax {
        Syntax::Range(key, value) if let Syntax::Text(key) = &key.syntax => {
            Some((key.as_str(), &**value))
        }
        _ => None,
    });
    pairs
        .collect::<Option<Vec<_>>>()
        .filter(|pairs| !pairs.is_empty())
}

fn assign<'a>(
    form: &'static Form,
    evaluator: &Evaluator,
    positional: &[&'a Node],
    keywords: &[Keyword<'a>],
) -> std::result::Result<Vec<Vec<Given<'a>>>, Mismatch<'a>> {
    let mut slots = by_position(form, evaluator, positional).ok_or(Mismatch::Count)?;

    for &(key, node) in keywords {
        let has_key =
            |parameter: &'static Parameter| parameter.keywords().any(|known| known == key);
        let index = form
            .parameters
            .iter()
            .position(has_key)
            .ok_or(Mismatch::UnknownKeyword((key, node)))?;
        if let Some(earlier) = slots[index].first() {
            return Err(Mismatch::Displaced(earlier.node));
        }
        slots[index].push(Given {
            node,
            position: index,
        });
    }

    for (parameter, slot) in form.parameters.iter().zip(&slots) {
        if parameter.count == Count::One && slot.is_empty() {
            return Err(parameter
                .keywords()
                .next()
                .map_or(Mismatch::Count, Mismatch::Missing));
        }
    }
    Ok(slots)
}

/// `None` if there are too many arguments.
fn by_position<'a>(
    form: &Form,
    evaluator: &Evaluator,
    positional: &[&'a Node],
) -> Option<Vec<Vec<Given<'a>>>> {
    let mut slots = vec![Vec::new(); form.parameters.len()];
    let mut next = 0;
    for (position, &node) in positional.iter().enumerate() {
        let given = Given { node, position };
        let claims = |(parameter, slot): (&Parameter, &Vec<Given>)| {
            parameter.passing == Passing::Anywhere
                && slot.is_empty()
                && (parameter.fits)(evaluator, node)
        };
        if let Some(index) = form.parameters.iter().zip(&slots).position(claims) {
            slots[index].push(given);
            continue;
        }

        while matches!(
            form.parameters.get(next)?.passing,
            Passing::Keyword | Passing::Anywhere
        ) {
            next += 1;
        }
        slots[next].push(given);
        if form.parameters[next].count != Count::Any {
            next += 1;
        }
    }
    Some(slots)
}

fn all_fit(form: &Form, slots: &[Vec<Given>], evaluator: &Evaluator) -> bool {
    let fits = |(parameter, slot): (&Parameter, &Vec<Given>)| {
        slot.iter()
            .all(|given| (parameter.fits)(evaluator, given.node))
    };
    form.parameters.iter().zip(slots).all(fits)
}
