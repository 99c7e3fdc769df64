//! Verbs that every kind of problem uses: decimals, substitution and cases.

use axiom_algebra::decide;
use axiom_algebra::{approximate, refine};
use axiom_core::{Code, Error, Expr, Func, Guarded, Result};
use axiom_eval::verb::{Condition, Rest};
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use crate::assumptions::{assuming, items};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["evalf", "approx", "N", "to_decimal", "float"],
        summary: "The decimal value, every digit right",
        example: ("evalf(sqrt(2), 20)", "1.4142135623730950488"),
        forms: &[form!(|call, e: Value, digits: Option<Integer>| evalf(
            call, &e, digits
        )?)],
    },
    Verb {
        names: &["subst", "subs", "substitute"],
        summary: "Puts values for variables, all at once",
        example: ("subst(x^2 - 3*y, [x = 2, y = 5])", "-11"),
        forms: &[
            form!(|call, f: &Node, replacements: Rest<&Node>| substitute(
                call,
                f,
                &replacements.0
            )?)
            .shown_as(&["f, x = a...", "f, variables, values"]),
        ],
    },
    Verb {
        names: &["given"],
        summary: "An expression with values for its variables, or under an assumption; also \
            written `e where x = 2`",
        example: ("x^2 + 1 where x = 3", "10"),
        forms: &[form!(|call, e: &Node, fact: &Node, more: Rest<&Node>| {
            given(call, e, &[vec![fact], more.0].concat())?
        })],
    },
    Verb {
        names: &["piecewise", "when", "ifte"],
        summary: "The value of the first condition that holds; a last lone value is the default",
        example: ("piecewise(1 > 2, a, b)", "b"),
        forms: &[
            form!(|call, first: &Node, more: Rest<&Node>| piecewise(call, first, &more.0)?)
                .shown_as(&["condition, value, more...", "[value, condition]..."]),
        ],
    },
    Verb {
        names: &["not"],
        summary: "The opposite of a condition",
        example: ("not 1 > 2", "true"),
        forms: &[form!(|condition: Condition| axiom_core::not(&condition.0))],
    },
    Verb {
        names: &["lhs", "left"],
        summary: "The left side",
        example: ("lhs(x^2 = 4)", "x^2"),
        forms: &[form!(|call, equation: &Node| side(call, equation, 0)?)],
    },
    Verb {
        names: &["rhs", "right"],
        summary: "The right side",
        example: ("rhs(x^2 = 4)", "4"),
        forms: &[form!(|call, equation: &Node| side(call, equation, 1)?)],
    },
];

fn evalf(call: &Call, value: &Value, digits: Option<Integer>) -> Result<Value> {
    // No digits stand for the precision of the request.
    let digits = match digits {
        None => 0,
        Some(digits) if digits == 0 => return Err(call.wrong(1, "at least 1")),
        Some(digits) => call.natural(1, &digits, call.options().limits.precision.into())?,
    };
    value.try_map(&mut |expr| Ok(approximate(expr, digits as u32)))
}

fn given(call: &mut Call, subject: &Node, facts: &[&Node]) -> Result<Value> {
    if facts
        .iter()
        .flat_map(|node| items(node))
        .all(|fact| fact.as_equation().is_some())
    {
        return substitute(call, subject, facts);
    }
    match facts {
        [condition] => assuming(call, condition, subject),
        _ => Err(call.wrong(1, "values such as x = 2, or conditions joined by `and`")),
    }
}

/// SymPy and Wolfram list pairs of a value and its condition.
fn piecewise(call: &mut Call, first: &Node, more: &[&Node]) -> Result<Value> {
    let is_pair = |node: &Node| matches!(&node.syntax, Syntax::List(pair) if pair.len() == 2);
    let mut cases = match &first.syntax {
        Syntax::List(pairs) if pairs.iter().all(is_pair) => pairs.iter().collect(),
        _ => vec![first],
    };
    cases.extend(more);

    let has_pairs = matches!(first.syntax, Syntax::List(_));
    let mut parts = Vec::new();
    for case in cases {
        if has_pairs && is_pair(case) {
            parts.extend(items(case).iter().rev());
        } else {
            parts.push(case);
        }
    }
    call.evaluator.branch(&parts)
}

/// A relation that is written out is taken apart before it can be decided.
fn side(call: &mut Call, equation: &Node, index: usize) -> Result<Value> {
    if let Syntax::Compare(left, rest) = &equation.syntax {
        return call.evaluator.value(if index == 0 {
            left
        } else {
            &rest[rest.len() - 1].1
        });
    }
    match call.evaluator.value(equation)?.condition()?.as_call() {
        Some((Func::Equal, sides)) => Ok(sides[index].clone().into()),
        _ => Err(call.wrong(0, "an equation")),
    }
}

/// The parts of `x = a`, `x -> a` or `x: a`, and of SymPy's `(x, a)` if pairs are allowed.
fn as_replacement(node: &Node, allows_pair: bool) -> Option<(&Node, &Node)> {
    match &node.syntax {
        Syntax::List(pair) if allows_pair && let [target, value] = &pair[..] => {
            Some((target, value))
        }
        Syntax::Arrow(target, value) | Syntax::Range(target, value) => Some((target, value)),
        _ => node.as_equation(),
    }
}

/// What is to be replaced, and the values.
fn replacements<'a>(call: &mut Call, arguments: &[&'a Node]) -> Result<Vec<(&'a Node, Expr)>> {
    let parts = arguments.iter().flat_map(|node| items(node));
    let written: Option<Vec<_>> = parts
        .map(|node| as_replacement(node, arguments.len() == 1))
        .collect();
    if let Some(pairs) = written.filter(|pairs| !pairs.is_empty()) {
        return pairs
            .into_iter()
            .map(|(target, value)| Ok((target, call.evaluator.scalar(value)?)))
            .collect();
    }

    let [targets, values] = arguments else {
        return Err(call.wrong(1, "x = a, or a list of these"));
    };
    let (targets, values) = (
        items(targets),
        call.evaluator.value(values)?.scalar_or_scalars()?,
    );
    if targets.len() != values.len() {
        return Err(Error::bad_argument(format!(
            "there are {} variables but {} values",
            targets.len(),
            values.len()
        )));
    }
    Ok(targets.iter().zip(values).collect())
}

/// The expressions that `value` is to replace.
fn declare_target(call: &mut Call, target: &Node, value: &Expr) -> Result<Vec<Expr>> {
    let Some(name) = target.name() else {
        return Ok(vec![call.evaluator.scalar(target)?]);
    };
    let variable = call.declare(target)?;
    call.use_up(&variable);
    let is_bounded = |relation: &Expr| relation.contains(&variable);
    if value.facts().implies(variable.facts())
        && !axiom_core::notes::assumptions().iter().any(is_bounded)
    {
        return Ok(vec![variable]);
    }
    // The subject must not be simplified with facts that the value lacks, as sqrt(x^2) is for real
    // x, nor with an assumed bound that the value may break.
    let wider = Expr::bound_variable(name, variable.facts().or(value.facts()));
    call.evaluator.bind_local(name, wider.clone().into());
    // A function that the subject calls does not see this binding, and gives the variable itself.
    Ok(vec![wider, variable])
}

fn substitute(call: &mut Call, subject: &Node, arguments: &[&Node]) -> Result<Value> {
    let mut pairs = Vec::new();
    for (target, value) in replacements(call, arguments)? {
        let targets = declare_target(call, target, &value)?;
        pairs.extend(targets.into_iter().map(|target| (target, value.clone())));
    }

    call.leave_variables_free();
    let evaluator = &mut *call.evaluator;
    let (Guarded { value, when }, domain) = evaluator
        .with_domain(|evaluator| evaluator.guarded(|evaluator| evaluator.value(subject)))?;
    let (formal, when): (Vec<_>, Vec<_>) = when.into_iter().partition(|condition| {
        matches!(
            condition,
            axiom_core::Condition::Generic {
                is_formal: true,
                ..
            }
        ) && pairs
            .iter()
            .any(|(variable, value)| condition.restricts(variable) && value.is_constant())
    });
    let left = match evaluator.conditions_after(&when, &pairs) {
        Err(error) if error.code == Code::Unsolved => {
            return evaluator
                .values_first(&pairs, |evaluator| evaluator.value(subject))
                .map_err(|other| {
                    if other.code == Code::Undefined {
                        other
                    } else {
                        error
                    }
                });
        }
        left => left?,
    };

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
    let result = match value.try_map(&mut |expr| refine(&expr.subs_all(&pairs)))? {
        Value::Set(members) => Value::set(axiom_eval::operators::distinct(members.to_vec())?),
        other => other,
    };
    if !formal.is_empty() {
        require_same(
            &result,
            evaluator.values_first(&pairs, |evaluator| evaluator.value(subject)),
        )?;
    }
    evaluator.keep(left);
    Ok(result)
}

/// `numer(x/2 + 1/3)` at 2 is 8 as a polynomial and 4 as a number, and either may be meant.
fn require_same(afterwards: &Value, first: Result<Value>) -> Result<()> {
    match first {
        Ok(first) if !axiom_eval::operators::are_equal(afterwards, &first)? => Err(Error::new(
            Code::Ambiguous,
            "the result differs as the value is put in before or after the verb acts",
        )
        .with_hint(
            "bind the value first, as in x := 2; …, or the result, as in p := …; subst(p, x = 2)",
        )),
        _ => Ok(()),
    }
}
