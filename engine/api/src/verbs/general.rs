//! Verbs that every kind of problem uses: decimals, substitution, assumptions and cases.

use axiom_algebra::{approximate, decide, refine};
use axiom_core::{Error, Expr, Facts, Func, Result};
use axiom_grammar::{Node, Syntax};

use super::{Call, Verb};
use crate::value::Value;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["evalf", "approx", "N", "to_decimal", "float"],
        parameters: "e, digits?",
        summary: "The decimal value, every digit right",
        example: ("evalf(sqrt(2), 20)", "1.4142135623730950488"),
        run: evalf,
    },
    Verb {
        names: &["subst", "subs", "substitute"],
        parameters: "f, x = a... | f, variables, values",
        summary: "Puts values for variables, all at once",
        example: ("subst(x^2 - 3*y, [x = 2, y = 5])", "-11"),
        run: substitute,
    },
    Verb {
        names: &["assume"],
        parameters: "condition... | x, property",
        summary: "Restricts variables: an inequality, or integer, real, complex, positive, negative, nonnegative or nonzero",
        example: ("assume(x < 0); sqrt(x^2)", "-x"),
        run: assume,
    },
    Verb {
        names: &["assuming"],
        parameters: "condition, e",
        summary: "Makes an assumption, then evaluates",
        example: ("assuming(x > 0, sqrt(x^2))", "x"),
        run: |call| assuming(call, 0, 1),
    },
    Verb {
        names: &["given"],
        parameters: "e, fact, more...",
        summary: "An expression with values for its variables, or under an assumption; also written `e where x = 2`",
        example: ("x^2 + 1 where x = 3", "10"),
        run: |call| match call.arguments[1..]
            .iter()
            .flat_map(|node| items(node))
            .all(|fact| fact.as_equation().is_some())
        {
            true => substitute(call),
            false if call.count() == 2 => assuming(call, 1, 0),
            false => Err(call.wrong(1, "values such as x = 2, or conditions joined by `and`")),
        },
    },
    Verb {
        names: &["piecewise", "when", "ifte"],
        parameters: "condition, value, more... | [value, condition]...",
        summary: "The value of the first condition that holds; a last lone value is the default",
        example: ("piecewise(1 > 2, a, b)", "b"),
        run: piecewise,
    },
    Verb {
        names: &["not"],
        parameters: "condition",
        summary: "The opposite of a condition",
        example: ("not 1 > 2", "true"),
        run: |call| Ok(axiom_core::not(&call.evaluator.condition(call.node(0)?)?).into()),
    },
    Verb {
        names: &["lhs", "left"],
        parameters: "equation",
        summary: "The left side",
        example: ("lhs(x^2 = 4)", "x^2"),
        run: |call| side(call, 0),
    },
    Verb {
        names: &["rhs", "right"],
        parameters: "equation",
        summary: "The right side",
        example: ("rhs(x^2 = 4)", "4"),
        run: |call| side(call, 1),
    },
];

fn evalf(call: &mut Call) -> Result<Value> {
    let digits = if call.count() > 1 {
        call.natural(1, call.evaluator.options.limits.precision.into())?
    } else {
        0
    };
    if call.count() > 1 && digits == 0 {
        return Err(call.wrong(1, "at least 1"));
    }
    call.value(0)?
        .try_map(&mut |expr| Ok(approximate(expr, digits as u32)))
}

/// SymPy and Wolfram list pairs of a value and its condition.
fn piecewise(call: &mut Call) -> Result<Value> {
    let is_pair = |node: &Node| matches!(&node.syntax, Syntax::List(pair) if pair.len() == 2);
    let first = call.node(0)?;
    let cases: Vec<&Node> = match &first.syntax {
        Syntax::List(pairs) if pairs.iter().all(is_pair) => pairs
            .iter()
            .chain(call.arguments[1..].iter().copied())
            .collect(),
        _ => call.arguments.clone(),
    };
    let has_pairs = matches!(first.syntax, Syntax::List(_));
    let parts = cases.into_iter().flat_map(|case| {
        if has_pairs && is_pair(case) {
            items(case)
        } else {
            std::slice::from_ref(case)
        }
        .iter()
        .rev()
    });
    call.evaluator.branch(&parts.cloned().collect::<Vec<_>>())
}

fn assuming(call: &mut Call, condition: usize, subject: usize) -> Result<Value> {
    let condition = call.node(condition)?;
    call.evaluator.value(&Node::new(
        Syntax::Call("assume".into(), vec![condition.clone()]),
        condition.span,
    ))?;
    call.evaluator.report(call.node(subject)?)
}

fn side(call: &mut Call, index: usize) -> Result<Value> {
    if let Syntax::Compare(left, rest) = &call.node(0)?.syntax {
        return call.evaluator.value(if index == 0 {
            left
        } else {
            &rest[rest.len() - 1].1
        });
    }
    match call.value(0)?.condition()?.as_call() {
        Some((Func::Equal, sides)) => Ok(sides[index].clone().into()),
        _ => Err(call.wrong(0, "an equation")),
    }
}

fn items(node: &Node) -> &[Node] {
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) => items,
        Syntax::Call(name, items) if name == "and" => items,
        _ => std::slice::from_ref(node),
    }
}

/// The parts of `x = a`, `x -> a` or `x: a`.
fn as_replacement(node: &Node) -> Option<(&Node, &Node)> {
    match &node.syntax {
        Syntax::Arrow(target, value) | Syntax::Range(target, value) => Some((target, value)),
        _ => node.as_equation(),
    }
}

fn substitute(call: &mut Call) -> Result<Value> {
    // SymPy lists pairs: `subs([(x, 1), (y, 2)])`.
    let has_pairs = call.count() == 2;
    let replacement = |node| match node {
        &Node {
            syntax: Syntax::List(ref pair),
            ..
        } if has_pairs && pair.len() == 2 => Some((&pair[0], &pair[1])),
        _ => as_replacement(node),
    };
    let written: Option<Vec<_>> = call.arguments[1..]
        .iter()
        .flat_map(|node| items(node))
        .map(replacement)
        .collect();
    let (targets, values): (Vec<&Node>, Vec<Expr>) = match written {
        Some(pairs) if !pairs.is_empty() => pairs
            .into_iter()
            .map(|(target, value)| Ok((target, call.evaluator.scalar(value)?)))
            .collect::<Result<_>>()?,
        _ if call.count() == 3 => {
            let values = call.value(2)?;
            (
                items(call.node(1)?).iter().collect(),
                values
                    .scalars()
                    .or_else(|_| values.scalar().map(|value| vec![value.clone()]))?,
            )
        }
        _ => return Err(call.wrong(1, "x = a, or a list of these")),
    };
    if targets.len() != values.len() {
        return Err(Error::bad_argument(format!(
            "there are {} variables but {} values",
            targets.len(),
            values.len()
        )));
    }
    let mut pairs = Vec::new();
    for (target, value) in targets.into_iter().zip(values) {
        let Some(name) = target.name() else {
            pairs.push((call.evaluator.scalar(target)?, value));
            continue;
        };
        let mut variable = call.declare(target)?;
        // The subject must not be simplified with facts that the value lacks, as sqrt(x^2) is for real x.
        if !value.facts().implies(variable.facts()) {
            variable = Expr::dummy(name, variable.facts().or(value.facts()));
            call.evaluator.bind_local(name, variable.clone().into());
        }
        pairs.push((variable, value));
    }
    let subject = call.node(0)?;
    let (value, domain) = call
        .evaluator
        .with_domain(|evaluator| evaluator.value(subject))?;
    if let Some(broken) = domain
        .defined
        .iter()
        .find(|condition| decide(&condition.subs_all(&pairs)) == Some(false))
    {
        return Err(
            Error::undefined(format!("the expression is defined only where {broken}"))
                .with_hint("use limit"),
        );
    }
    let result = value.try_map(&mut |expr| refine(&expr.subs_all(&pairs)))?;
    crate::evaluate::conditions::require(&axiom_core::notes::conditions(), &pairs)?;
    Ok(result)
}

fn property(name: &str) -> Option<Facts> {
    Some(match name.to_ascii_lowercase().as_str() {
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

/// Gives variables a property, if `kind` names one.
fn declare_property(call: &mut Call, variables: &Node, kind: &Node) -> Result<bool> {
    let Some(facts) = kind.name().and_then(property) else {
        return Ok(false);
    };
    for variable in items(variables) {
        let name = variable.name().ok_or_else(|| call.wrong(0, "a variable"))?;
        let known = if facts == Facts::COMPLEX {
            facts
        } else {
            call.evaluator.symbol(name).facts()
        };
        call.evaluator.redeclare(name, known.and(facts))?;
    }
    Ok(true)
}

fn assume(call: &mut Call) -> Result<Value> {
    if let [variables, kind] = call.arguments[..]
        && declare_property(call, variables, kind)?
    {
        return Ok(true.into());
    }
    for node in call.arguments.clone().into_iter().flat_map(items) {
        if let Some([variables, kind]) = node.arguments_of("member")
            && declare_property(call, variables, kind)?
        {
            continue;
        }
        let condition = call.evaluator.condition(node)?;
        let links = match condition.as_call() {
            Some((Func::And, links)) => links,
            _ => std::slice::from_ref(&condition),
        };
        for link in links {
            // An earlier link may have given a variable new facts.
            let current =
                link.replace(&mut |part| Some(call.evaluator.symbol(&part.as_symbol()?.name)));
            call.evaluator
                .assume(&current)
                .map_err(|error| error.at(node.span))?;
        }
    }
    Ok(true.into())
}
