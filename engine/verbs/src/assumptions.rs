//! Restricting variables, for the rest of the request.

use axiom_core::{Error, Facts, Func, Result};
use axiom_eval::verb::Rest;
use axiom_eval::{Call, Evaluator, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["assume"],
        summary: "Restricts variables: an inequality, or integer, real, complex, positive, \
            negative, nonnegative or nonzero",
        example: ("assume(x < 0); sqrt(x^2)", "-x"),
        forms: &[form!(|call, conditions: Rest<&Node>| {
            assume(call.evaluator, &conditions.0)?;
            true
        })
        .shown_as(&["condition...", "x, property"])],
    },
    Verb {
        names: &["assuming"],
        summary: "Makes an assumption, then evaluates",
        example: ("assuming(x > 0, sqrt(x^2))", "x"),
        forms: &[form!(|call, condition: &Node, e: &Node| assuming(
            call, condition, e
        )?)],
    },
];

/// The parts of a list or of a chain of `and`. Anything else is one part.
pub(crate) fn items(node: &Node) -> &[Node] {
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) => items,
        _ => node
            .arguments_of("and")
            .unwrap_or(std::slice::from_ref(node)),
    }
}

pub(crate) fn assuming(call: &mut Call, condition: &Node, subject: &Node) -> Result<Value> {
    assume(call.evaluator, &[condition])?;
    call.evaluator.report(subject)
}

/// Assumes inequalities and `x in integers`, or for two arguments a variable's property.
pub fn assume(evaluator: &mut Evaluator, arguments: &[&Node]) -> Result<()> {
    if let [variables, kind] = arguments
        && let Some(facts) = property(kind)
    {
        return restrict(evaluator, items(variables), facts);
    }
    for node in arguments.iter().flat_map(|node| items(node)) {
        match node.arguments_of("member") {
            Some([variables, kind]) if let Some(facts) = property(kind) => {
                restrict(evaluator, items(variables), facts)?
            }
            _ => assume_condition(evaluator, node)?,
        }
    }
    Ok(())
}

fn assume_condition(evaluator: &mut Evaluator, node: &Node) -> Result<()> {
    let condition = evaluator.condition(node)?;
    let links = match condition.as_call() {
        Some((Func::And, links)) => links,
        _ => std::slice::from_ref(&condition),
    };
    for link in links {
        // An earlier link may have given a variable new facts.
        let current = link.replace(&mut |part| Some(evaluator.symbol(&part.as_symbol()?.name)));
        evaluator
            .assume(&current)
            .map_err(|error| error.at(node.span))?;
    }
    Ok(())
}

fn property(node: &Node) -> Option<Facts> {
    Some(match node.name()?.to_ascii_lowercase().as_str() {
        "integer" | "integers" | "z" => Facts::INTEGER,
        "real" | "reals" | "r" => Facts::REAL,
        "complex" | "complexes" | "c" => Facts::COMPLEX,
        "positive" => Facts::POSITIVE,
        "negative" => Facts::NEGATIVE,
        "nonnegative" => Facts::NONNEGATIVE,
        "nonpositive" => Facts::NONPOSITIVE,
        "nonzero" => Facts::NONZERO,
        _ => return None,
    })
}

/// Adds facts to variables. Calling one complex takes its other facts away.
pub(crate) fn restrict(evaluator: &mut Evaluator, variables: &[Node], facts: Facts) -> Result<()> {
    for variable in variables {
        let name = variable.name().ok_or_else(|| {
            Error::bad_argument(format!("expected a variable, but got {variable}"))
                .at(variable.span)
        })?;
        let known = if facts == Facts::COMPLEX {
            facts
        } else {
            evaluator.symbol(name).facts()
        };
        evaluator.redeclare(name, known.and(facts))?;
    }
    Ok(())
}
