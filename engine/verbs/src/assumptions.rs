//! Restricting variables, for the rest of the request.

use axiom_algebra::Domain;
use axiom_core::{Condition, Error, Expr, Facts, Func, Result};
use axiom_eval::verb::Rest;
use axiom_eval::{Call, Evaluator, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_matrices::symbols::Structure;
use axiom_solve::conjuncts;

use crate::Congruence;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["assume"],
        summary: "Restricts variables: any condition, or integer, real, complex, positive, \
            negative, nonnegative, nonzero, matrix, symmetric or orthogonal",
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

/// Assumes conditions and `x in integers`, or for two arguments a variable's property.
pub fn assume(evaluator: &mut Evaluator, arguments: &[&Node]) -> Result<()> {
    let mut names = Vec::new();
    for node in arguments {
        node.walk(&mut |part| names.extend(part.name()));
    }
    if let Some(name) = names.iter().find(|name| evaluator.is_random_name(name)) {
        return Err(Error::bad_argument(format!(
            "{name} is random, so its law says what it may be"
        ))
        .with_hint("give a condition, as in E(X | X > 0)"));
    }
    if let [matrices, kind] = arguments
        && let Some(structure) = structure(kind)
    {
        return items(matrices).iter().try_for_each(|node| {
            let name = node
                .name()
                .ok_or_else(|| Error::bad_argument("expected a name").at(node.span))?;
            evaluator.assume_matrix(name, structure)
        });
    }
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

/// The value of a condition or a list of them, with `a = b mod m` read as a congruence.
pub fn stated_condition(evaluator: &mut Evaluator, node: &Node) -> Result<Expr> {
    if let parts @ [_, _, ..] = items(node) {
        let parts = parts.iter().map(|part| stated_condition(evaluator, part));
        return Ok(axiom_core::call(
            Func::And,
            parts.collect::<Result<Vec<_>>>()?,
        ));
    }
    match Congruence::stated(node) {
        Some(congruence) => congruence.condition(evaluator),
        None => evaluator.condition(node),
    }
}

fn assume_condition(evaluator: &mut Evaluator, node: &Node) -> Result<()> {
    let found = evaluator.guarded(|evaluator| {
        evaluator.with_domain(|evaluator| stated_condition(evaluator, node))
    })?;
    let (condition, mut domain) = found.value;
    // `gcd(m, n) = 1` is true of polynomials, and so would say nothing of m and n.
    let is_inequality = |link: &Expr| {
        matches!(
            link.as_call(),
            Some((Func::Less | Func::LessOrEqual | Func::NotEqual, _))
        )
    };
    let are_inequalities = conjuncts(&condition).iter().all(is_inequality);
    if !are_inequalities && evaluator.is_differential(node) {
        return Err(Error::unsolved("a differential equation cannot be assumed").at(node.span));
    }
    for taken in &found.when {
        match evaluator.condition_at(taken, &[]) {
            Condition::Exists(predicate) => domain.defined.push(predicate),
            Condition::Holds(_) | Condition::Tacit(_) | Condition::Integer(_)
                if are_inequalities => {}
            _ if evaluator.decide_condition(taken, &[]) == Some(true) => {}
            _ => {
                let message = "this cannot be assumed: its formula holds only for generic values";
                return Err(Error::unsolved(message).at(node.span));
            }
        }
    }
    // `sqrt(x)^2 < 1` says that x is not negative, which its canonical form does not show.
    let shown = Domain::of(&condition);
    let is_hidden = |hole: &&Expr| {
        hole.symbols().iter().all(Expr::is_real) && shown.conditions().all(|other| other != *hole)
    };
    let holes = domain.conditions().filter(is_hidden);
    for link in holes.chain(conjuncts(&condition)) {
        // An earlier link may have given a variable new facts.
        let current = link.replace(&mut |part| Some(evaluator.symbol(&part.as_symbol()?.name)));
        evaluator
            .assume(&current)
            .map_err(|error| error.at(node.span))?;
    }
    Ok(())
}

fn structure(node: &Node) -> Option<Structure> {
    Some(match node.name()? {
        "matrix" | "matrices" => Structure::General,
        "symmetric" => Structure::Symmetric,
        "orthogonal" => Structure::Orthogonal,
        _ => return None,
    })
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
