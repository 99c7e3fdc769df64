//! Congruences and Diophantine equations, and the calls of `solve` that are one of these.

use axiom_core::{Code, Expr, Facts, Func, Guarded, Number, Result, add, formula, notes};
use axiom_discrete::{expansion, integer_problem};
use axiom_eval::verb::LazyInteger;
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use crate::algebra::{Constraint, holds_at, restricted_to};
use crate::calculus::as_point;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["isolve", "diophantine"],
        summary: "All integer solutions; of congruences alone, every residue",
        example: ("isolve([3*x + 5*y = 22, x > 0, y > 0], [x, y])", "{[4, 2]}"),
        forms: &[form!(|call, conditions: &Node, unknowns: Option<&Node>| {
            solve_in_integers(
                call,
                &[Constraint::Written(conditions)],
                unknowns.as_slice(),
            )?
        })],
    },
    Verb {
        names: &["congruent"],
        summary: "Whether a - b is a multiple of m, also written a ≡ b (mod m)",
        example: ("17 ≡ 2 (mod 5)", "true"),
        forms: &[form!(|call,
                        a: LazyInteger,
                        b: LazyInteger,
                        m: LazyInteger| Congruence {
            terms: vec![(1, a), (-1, b)],
            modulus: m
        }
        .condition(call.evaluator)?)],
    },
    Verb {
        names: &["pell"],
        summary: "The least positive [x, y] with x^2 - d*y^2 = 1, or = -1",
        example: ("pell(61)", "[1766319049, 226153980]"),
        forms: &[form!(|call, d: Integer, norm: Option<Integer>| {
            let norm = norm.unwrap_or_else(|| 1.into());
            if norm != 1 && norm != -1 {
                return Err(call.wrong(1, "1 or -1"));
            }
            let (x, y) = expansion::pell(&d, norm < 0)?;
            vec![x, y]
        })],
    },
];

/// The statement that a sum of terms, each with a sign, is a multiple of a modulus.
pub struct Congruence<'a> {
    terms: Vec<(i64, LazyInteger<'a>)>,
    modulus: LazyInteger<'a>,
}

impl<'a> Congruence<'a> {
    /// Reads `a = b mod m`, where `mod m` closes the right side.
    pub fn of(equation: &'a Node) -> Option<Self> {
        let (left, right) = equation.as_equation()?;
        let mut congruence = Self::of_side(right, -1)?;
        congruence.terms.insert(0, (1, LazyInteger::new(left)));
        Some(congruence)
    }

    /// As [`Congruence::of`], for a claim or a hypothesis, where a remainder on the left as well
    /// makes it an equation between remainders. It notes the reading.
    pub fn stated(equation: &'a Node) -> Option<Self> {
        let mut has_remainder = false;
        let (left, _) = equation.as_equation()?;
        left.walk(&mut |part| has_remainder |= part.arguments_of("mod").is_some());
        let congruence = Self::of(equation).filter(|_| !has_remainder)?;
        axiom_core::notes::warn("a = b mod m is read as a congruence");
        Some(congruence)
    }

    /// The terms of a side that ends in `mod m`.
    fn of_side(side: &'a Node, sign: i64) -> Option<Self> {
        match &side.syntax {
            Syntax::Negate(inner) => Self::of_side(inner, -sign),
            Syntax::Sum(terms) => {
                let (last, earlier) = terms.split_last()?;
                let mut congruence = Self::of_side(last, sign)?;
                congruence.terms.splice(
                    0..0,
                    earlier.iter().map(|term| (sign, LazyInteger::new(term))),
                );
                Some(congruence)
            }
            _ => {
                let [dividend, modulus] = side.arguments_of("mod")? else {
                    return None;
                };
                Some(Self {
                    terms: vec![(sign, LazyInteger::new(dividend))],
                    modulus: LazyInteger::new(modulus),
                })
            }
        }
    }

    /// The condition `mod(sum, m) = 0`, decided if it can be.
    pub fn condition(&self, evaluator: &mut Evaluator) -> Result<Expr> {
        let modulus = self.modulus.value(evaluator)?.scalar()?.clone();
        if let Some(positive) = modulus.as_number().and_then(Number::to_integer)
            && positive > 0
            && self.terms.iter().any(|(_, term)| term.may_be_huge())
            && let Some(total) = self.residue(evaluator, &positive)?
        {
            return Ok(total.is_divisible(&positive).into());
        }

        let mut terms = Vec::new();
        for &(sign, term) in &self.terms {
            terms.push(term.value(evaluator)?.scalar()? * sign);
        }
        let remainder = evaluator.apply(Func::Mod, &[add(terms).defined()?, modulus])?;
        evaluator.apply(Func::Equal, &[remainder, Expr::zero()])
    }

    fn residue(&self, evaluator: &mut Evaluator, modulus: &Integer) -> Result<Option<Integer>> {
        let signed = |&(sign, term): &(i64, LazyInteger)| {
            Ok(term
                .residue(evaluator, modulus)?
                .map(|residue| residue * sign))
        };
        self.terms.iter().map(signed).sum()
    }
}

/// Opens every list and chain of `and`.
fn parts<'a>(constraints: &[Constraint<'a>]) -> Vec<Constraint<'a>> {
    let open = |&constraint: &Constraint<'a>| {
        let Constraint::Written(node) = constraint else {
            return vec![constraint];
        };
        let items = match (&node.syntax, node.arguments_of("and")) {
            (Syntax::List(items) | Syntax::Set(items), _) => items,
            (_, Some(items)) => items,
            _ => return vec![constraint],
        };
        parts(&items.iter().map(Constraint::Written).collect::<Vec<_>>())
    };
    constraints.iter().flat_map(open).collect()
}

fn is_modular(part: &Constraint) -> bool {
    let Constraint::Written(node) = part else {
        return false;
    };
    let has_modulus = |side| Congruence::of_side(side, 1).is_some();
    node.arguments_of("congruent").is_some()
        || node
            .as_equation()
            .is_some_and(|(left, right)| has_modulus(left) || has_modulus(right))
}

/// `solve` of a congruence, or for unknowns that are all assumed to be integers. `None` leaves the
/// problem to the general solver.
pub fn try_in_integers(
    call: &mut Call,
    constraints: &[Constraint],
    unknowns: &[&Node],
) -> Result<Option<Value>> {
    if unknowns.len() > 1 && unknowns.iter().any(|unknown| unknown.name().is_none()) {
        return Ok(None);
    }
    let written: Vec<&Node> = constraints
        .iter()
        .flat_map(Constraint::nodes)
        .copied()
        .collect();
    let mut names = Vec::new();
    for node in if unknowns.is_empty() {
        &written
    } else {
        unknowns
    } {
        node.walk(&mut |part| names.extend(part.name()));
    }
    names.retain(|name| {
        call.evaluator.bound(name).is_none() && axiom_core::constant_named(name).is_none()
    });

    let are_integers = !names.is_empty()
        && names
            .iter()
            .all(|name| call.evaluator.symbol(name).is_integer());
    if !are_integers && !parts(constraints).iter().any(is_modular) {
        return Ok(None);
    }
    // In one unknown, the real solutions can be searched for whole ones.
    let has_fallback = are_integers && names.iter().all(|name| *name == names[0]);
    match solve_in_integers(call, constraints, unknowns) {
        Err(error) if has_fallback && error.code == Code::Unsolved => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The conditions that one constraint puts on integers, its domain among them.
fn conditions_of(evaluator: &mut Evaluator, part: Constraint) -> Result<Vec<Expr>> {
    let (value, domain) = evaluator.with_domain(|evaluator| match part {
        Constraint::Written(node) if let Some(congruence) = Congruence::of(node) => {
            congruence.condition(evaluator).map(Value::from)
        }
        _ => part.value(evaluator),
    })?;

    let mut conditions = Vec::new();
    for item in value.items().unwrap_or(std::slice::from_ref(&value)) {
        conditions.push(match item.condition() {
            Ok(condition) => condition.clone(),
            Err(_) => formula("u = 0", &[("u", item.scalar()?)]),
        });
    }
    conditions.extend(domain.conditions().cloned());
    Ok(conditions)
}

pub fn solve_in_integers(
    call: &mut Call,
    constraints: &[Constraint],
    unknowns: &[&Node],
) -> Result<Value> {
    let mut unknowns = call.declare_each(unknowns)?;
    let (mut plain, mut guarded, mut guarded_parts) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts(constraints) {
        let Guarded { value, when } = call
            .evaluator
            .guarded(|evaluator| conditions_of(evaluator, part))?;
        if when.is_empty() {
            plain.extend(value);
        } else {
            guarded.extend(value);
            guarded_parts.push(part);
        }
        call.evaluator.keep(when);
    }
    let mut conditions = [&plain[..], &guarded].concat();
    if unknowns.is_empty() {
        let restricted = call.evaluator.restricted_variables();
        unknowns = call.variables_of(&[&conditions[..], &restricted].concat().into());
    }

    let integers: Vec<_> = unknowns
        .iter()
        .map(|unknown| Expr::symbol_with(&unknown.to_string(), Facts::INTEGER))
        .collect();
    let as_integers: Vec<_> = unknowns
        .iter()
        .cloned()
        .zip(integers.iter().cloned())
        .collect();
    let mut open = call.take_conditions_on(&integers);
    open.retain(|condition| call.evaluator.decide_condition(condition, &as_integers) != Some(true));
    if !open.is_empty()
        && let Some(points) = tried_in_turn(call.evaluator, plain, &guarded_parts, &unknowns)
    {
        return Ok(Value::set(points.iter().map(|point| as_point(point))));
    }
    for condition in &open {
        conditions.push(restricted_to(call.evaluator, condition)?);
    }

    let solutions = integer_problem::solve(conditions, &unknowns)?;
    let set = Value::set(solutions.points.iter().map(|point| as_point(point)));
    Ok(match solutions.modulus {
        Some(modulus) => Report::new(set).with("modulus", modulus).into(),
        None => set,
    })
}

/// Where the `plain` conditions leave finitely many points, the others are evaluated at each. They
/// may have no formula that holds for all integers, as `gcd(x, 12) = 4` has none.
fn tried_in_turn(
    evaluator: &mut Evaluator,
    plain: Vec<Expr>,
    others: &[Constraint],
    unknowns: &[Expr],
) -> Option<Vec<Vec<Expr>>> {
    let found = notes::quietly(|| notes::guarded(|| integer_problem::solve(plain, unknowns)));
    let candidates = found
        .value
        .ok()
        .filter(|all| found.when.is_empty() && all.modulus.is_none())?;

    let mut kept = Vec::new();
    for point in candidates.points {
        let values: Vec<_> = unknowns
            .iter()
            .cloned()
            .zip(point.iter().cloned())
            .collect();
        if !point.iter().all(Expr::is_constant) {
            return None;
        }
        if holds_at(evaluator, others, &values).ok()? {
            kept.push(point);
        }
    }
    Some(kept)
}
