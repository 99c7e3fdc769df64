//! Congruences and Diophantine equations, and the calls of `solve` that are one of these.

use axiom_core::{Error, Expr, Facts, Func, Result, formula, notes};
use axiom_discrete::congruence::{self, Residues};
use axiom_discrete::{diophantine, expansion, modular};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use super::residues::whole;
use crate::evaluate::Evaluator;
use crate::value::{Report, Value};
use crate::verbs::{self, Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["isolve", "diophantine"],
        "conditions, unknowns?",
        "All integer solutions; of congruences alone, every residue",
        ("isolve([3*x + 5*y = 22, x > 0, y > 0], [x, y])", "{[4, 2]}"),
        solve,
    ),
    verb(
        &["congruent"],
        "a, b, m",
        "Whether a - b is a multiple of m, also written a ≡ b (mod m)",
        ("17 ≡ 2 (mod 5)", "true"),
        |call| {
            let [a, b, modulus] = [call.node(0)?, call.node(1)?, call.node(2)?].map(Node::clone);
            let node = |syntax| Node::new(syntax, call.span);
            let gap = node(Syntax::Sum(vec![a, node(Syntax::Negate(b.into()))]));
            let rest = call
                .evaluator
                .scalar(&node(Syntax::Call("mod".into(), vec![gap, modulus])))?;
            Ok(call
                .evaluator
                .apply(Func::Equal, &[rest, Expr::zero()])?
                .into())
        },
    ),
    verb(
        &["pell"],
        "d, norm?",
        "The least positive [x, y] with x^2 - d*y^2 = 1, or = -1",
        ("pell(61)", "[1766319049, 226153980]"),
        |call| {
            let norm = if call.count() > 1 {
                call.integer(1)?
                    .to_i8()
                    .filter(|norm| matches!(norm, 1 | -1))
                    .ok_or_else(|| call.wrong(1, "1 or -1"))?
            } else {
                1
            };
            expansion::pell(&call.integer(0)?, norm < 0).map(|(x, y)| vec![x, y].into())
        },
    ),
];

fn parts(node: &Node) -> Vec<&Node> {
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) => items.iter().flat_map(parts).collect(),
        Syntax::Call(name, items) if name == "and" => items.iter().flat_map(parts).collect(),
        _ => vec![node],
    }
}

/// The dividend without its closing `mod m`, and that modulus.
fn without_modulus(side: &Node) -> Option<(Node, &Node)> {
    let rebuilt = |syntax| Node::new(syntax, side.span);
    match &side.syntax {
        Syntax::Call(name, parts)
            if let ("mod", [dividend, modulus]) = (name.as_str(), &parts[..]) =>
        {
            Some((dividend.clone(), modulus))
        }
        Syntax::Negate(inner) => without_modulus(inner)
            .map(|(inner, modulus)| (rebuilt(Syntax::Negate(inner.into())), modulus)),
        Syntax::Sum(terms) => {
            let (last, modulus) = without_modulus(terms.last()?)?;
            Some((
                rebuilt(Syntax::Sum([&terms[..terms.len() - 1], &[last]].concat())),
                modulus,
            ))
        }
        _ => None,
    }
}

/// `a = b mod m` as `congruent(a, b, m)`.
pub fn as_congruence(equation: &Node) -> Option<Node> {
    let (left, right) = equation.as_equation()?;
    let (right, modulus) = without_modulus(right)?;
    Some(Node::new(
        Syntax::Call(
            "congruent".into(),
            vec![left.clone(), right, modulus.clone()],
        ),
        equation.span,
    ))
}

/// `solve` of a congruence, or for unknowns that are all assumed to be integers.
pub fn solve_in_integers(evaluator: &mut Evaluator, arguments: &[Node]) -> Result<Option<Value>> {
    let first = match arguments {
        [] => return Ok(None),
        [first] | [first, _] => first,
        [first, unknowns @ ..] => {
            let listed = Node::new(Syntax::List(unknowns.to_vec()), unknowns[0].span);
            let are_names = unknowns.iter().all(|unknown| unknown.name().is_some());
            return if are_names {
                solve_in_integers(evaluator, &[first.clone(), listed])
            } else {
                Ok(None)
            };
        }
    };
    let is_modular = |part: &&Node| {
        part.arguments_of("congruent").is_some()
            || part.as_equation().is_some_and(|(left, right)| {
                without_modulus(right).or(without_modulus(left)).is_some()
            })
    };
    let mut names = Vec::new();
    arguments[arguments.len() - 1].walk(&mut |node| {
        names.extend(node.name().filter(|name| {
            evaluator.bound(name).is_none() && axiom_core::constant_named(name).is_none()
        }))
    });
    let are_integers =
        !names.is_empty() && names.iter().all(|name| evaluator.symbol(name).is_integer());
    if !are_integers && !parts(first).iter().any(is_modular) {
        return Ok(None);
    }
    match verbs::run(&VERBS[0], evaluator, "isolve", arguments, first.span) {
        Err(error)
            if are_integers
                && error.code == axiom_core::Code::Unsolved
                && names.windows(2).all(|pair| pair[0] == pair[1]) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

fn solve(call: &mut Call) -> Result<Value> {
    let named = call
        .arguments
        .get(1)
        .copied()
        .map(|node| call.declare_all(node))
        .transpose()?;
    let mut conditions = Vec::new();
    for part in parts(call.node(0)?) {
        let (value, domain) = call.evaluator.with_domain(|evaluator| {
            evaluator.value(as_congruence(part).as_ref().unwrap_or(part))
        })?;
        for item in value.items().unwrap_or(std::slice::from_ref(&value)) {
            conditions.push(
                item.condition()
                    .cloned()
                    .or_else(|_| item.scalar().map(|side| formula("u = 0", &[("u", side)])))?,
            );
        }
        conditions.extend(domain.conditions().cloned());
    }
    let unknowns = named.unwrap_or_else(|| call.variables_of(&conditions.clone().into()));
    conditions.extend(notes::assumptions().into_iter().filter(|assumption| {
        assumption
            .symbols()
            .iter()
            .all(|symbol| unknowns.contains(symbol))
    }));
    conditions.retain(|condition| condition.as_bool() != Some(true));
    if let Some(congruences) = conditions
        .iter()
        .map(congruence_of)
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())
    {
        return residues(&congruences, &unknowns);
    }
    let found = diophantine::solve(&conditions, &unknowns)?;
    notes::checked(
        "each solution meets every condition exactly, and the search covered every case",
    );
    let mut parameters: Vec<Expr> = found.iter().flatten().flat_map(Expr::symbols).collect();
    parameters.sort();
    parameters.dedup();
    let is_taken = unknowns.iter().any(|unknown| unknown.to_string() == "n");
    let name = |index: usize| {
        if parameters.len() == 1 && !is_taken {
            "n".to_owned()
        } else {
            format!("n{}", index + 1)
        }
    };
    let renamed: Vec<_> = parameters
        .iter()
        .enumerate()
        .map(|(index, parameter)| {
            (
                parameter.clone(),
                Expr::symbol_with(&name(index), Facts::INTEGER),
            )
        })
        .collect();
    renamed
        .iter()
        .for_each(|(_, parameter)| notes::condition(format!("{parameter} in Z")));
    Ok(solutions(found.into_iter().map(|values| {
        values
            .iter()
            .map(|value| value.subs_all(&renamed))
            .collect()
    })))
}

fn solutions(found: impl Iterator<Item = Vec<Expr>>) -> Value {
    Value::set(found.map(|mut values| {
        if values.len() == 1 {
            values.remove(0).into()
        } else {
            Value::from(values)
        }
    }))
}

/// An expression that must be a multiple of the modulus. A remainder that is out of range can never occur.
fn congruence_of(condition: &Expr) -> Option<(Expr, Integer)> {
    let (Func::Equal, [left, right]) = condition.as_call()? else {
        return None;
    };
    let (remainder, rest) = if left.is_constant() {
        (right, left)
    } else {
        (left, right)
    };
    let (Func::Mod, [dividend, modulus]) = remainder.as_call()? else {
        return None;
    };
    let (modulus, wanted) = (whole(modulus).filter(|modulus| *modulus > 0)?, whole(rest)?);
    Some(if wanted >= 0 && wanted < modulus {
        (dividend - rest, modulus)
    } else {
        (Expr::one(), Integer::from(2))
    })
}

fn residues(congruences: &[(Expr, Integer)], unknowns: &[Expr]) -> Result<Value> {
    let modulus = congruences
        .iter()
        .fold(Integer::from(1), |common, (_, modulus)| common.lcm(modulus));
    let (found, modulus) = match unknowns {
        [unknown] => {
            let all = congruences
                .iter()
                .try_fold(Residues::everything(), |all, (gap, modulus)| {
                    all.intersect(&roots(gap, unknown, modulus)?)
                })?;
            (
                all.values
                    .into_iter()
                    .map(|value| vec![value.into()])
                    .collect(),
                all.modulus,
            )
        }
        _ if congruences.iter().all(|(gap, _)| {
            unknowns
                .iter()
                .all(|unknown| axiom_core::coefficients(gap, unknown).is_some())
        }) =>
        {
            let bound = Expr::from(modulus.clone());
            let in_range = unknowns
                .iter()
                .map(|unknown| formula("0 <= u < m", &[("u", unknown), ("m", &bound)]));
            let holds = congruences.iter().map(|(gap, modulus)| {
                formula(
                    "mod(u, m) = 0",
                    &[("u", gap), ("m", &modulus.clone().into())],
                )
            });
            (
                diophantine::solve(&in_range.chain(holds).collect::<Vec<_>>(), unknowns)?,
                modulus,
            )
        }
        _ => {
            return Err(Error::unsolved(
                "only polynomial congruences are solved in several unknowns",
            ));
        }
    };
    notes::checked("every residue class was accounted for");
    notes::condition(format!("modulo {modulus}"));
    Ok(Report::new(solutions(found.into_iter()))
        .with("modulus", modulus)
        .into())
}

fn roots(gap: &Expr, unknown: &Expr, modulus: &Integer) -> Result<Residues> {
    let polynomial = congruence::rational_coefficients(gap, unknown).and_then(|row| {
        row.iter()
            .map(|entry| entry.to_integer())
            .collect::<Option<Vec<_>>>()
    });
    if let Some(polynomial) = polynomial {
        return congruence::roots(&polynomial, modulus);
    }
    let (constant, power) = gap.split_terms(unknown);
    let exponential = power
        .as_power()
        .filter(|(_, exponent)| *exponent == unknown)
        .and_then(|(base, _)| whole(base).zip(whole(&-constant)));
    let (base, value) = exponential.filter(|(base, _)| base.clone().gcd(modulus) == 1).ok_or_else(|| {
        Error::unsolved("only polynomial congruences with integer coefficients, and a^x = b for a unit a, are solved")
            .with_hint("search instead: [x for x in 0..m-1 if … mod m = 0]")
    })?;
    Ok(Residues {
        values: modular::logarithm(&value, &base, modulus)?
            .into_iter()
            .collect(),
        modulus: modular::order(&base, modulus)?,
    })
}
