//! Conditions that are claimed for all values of their variables.

use axiom_algebra::{Domain, decide, factor, is_nonnegative, numerator_denominator, refine, sign};
use axiom_core::{
    Error, Expr, Facts, Func, Result, budget, call, coefficients, expand, not, notes, pow,
};

use super::verdict::{Proof, brief, describe_point};
use super::witness::{Region, holds_at, members};
use super::{Judge, Verdict};

const MAX_COMPLETED_SQUARES: u32 = 4;

impl Judge<'_, '_> {
    pub(super) fn always(&mut self, condition: &Expr, domain: &Domain) -> Result<Verdict> {
        if let Some((Func::Equal, [left, right])) = condition.as_call()
            && !condition.calls(|function| function == Func::Mod)
        {
            return self.equal(left, right, domain);
        }
        let region = Region::new(&[condition], domain);
        let decided = decide(condition);
        if let Some(holds) = decided.filter(|holds| *holds || region.variables.is_empty()) {
            let is_rational = condition
                .children()
                .iter()
                .all(|side| side.as_number().is_some());
            let proof = if is_rational || !condition.is_constant() {
                Proof::Exact
            } else {
                Proof::Interval
            };
            let explanation = match condition.as_bool() {
                Some(_) => format!("the claim evaluates to {holds}"),
                None => format!("the sign test shows that {} is {holds}", brief(condition)),
            };
            return Ok(Verdict::new(holds, proof, explanation));
        }
        let fails_at = |point: Vec<(Expr, Expr)>| {
            Verdict::refuted(format!("it fails at {}", describe_point(&point))).at(&point)
        };
        let sides: Vec<&Expr> = condition.children().iter().collect();
        let mut points = region
            .points(condition)
            .chain(region.points_at_whole_exponents(&sides, domain));
        if let Some(point) = points.find(|point| holds_at(condition, point) == Some(false)) {
            return Ok(fails_at(point));
        }
        if let [x] = &region.variables[..] {
            if let Some(verdict) =
                by_residues(condition, x).filter(|_| region.conditions.is_empty())
            {
                return Ok(verdict);
            }
            if let Some(failures) = region.solve(&not(condition), x) {
                let Some(candidates) = members(&failures, x) else {
                    return Ok(Verdict::proved(
                        "solving for the points where it fails gives none",
                    ));
                };
                let mut points = candidates.into_iter().map(|value| vec![(x.clone(), value)]);
                if let Some(point) = points
                    .find(|point| region.admits(point) && holds_at(condition, point) == Some(false))
                {
                    return Ok(fails_at(point));
                }
            }
        }
        match budget::attempt(budget::SUM_OF_SQUARES, || {
            notes::quietly(|| is_sum_of_squares(condition, &region))
        }) {
            Ok(true) => Ok(Verdict::proved(
                "factoring and completing squares show the sign of the difference",
            )),
            _ => Err(Error::unsolved(
                "no counterexample was found, but no proof either",
            )),
        }
    }
}

/// A polynomial with whole coefficients repeats its remainders, so one period decides a congruence.
pub(super) fn by_residues(condition: &Expr, n: &Expr) -> Option<Verdict> {
    let (Func::Equal, [remainder, rest]) = condition.as_call()? else {
        return None;
    };
    let (Func::Mod, [dividend, modulus]) = remainder
        .as_call()
        .filter(|_| n.is_integer() && rest.is_constant())?
    else {
        return None;
    };
    coefficients(dividend, n)?
        .iter()
        .all(|coefficient| {
            coefficient
                .as_number()
                .is_some_and(|number| number.is_integer())
        })
        .then_some(())?;
    let modulus = modulus
        .as_i64()
        .filter(|modulus| (1..100_000).contains(modulus))?;
    let holds = (0..modulus).all(|value| decide(&condition.subs(n, &value.into())) == Some(true));
    holds.then(|| Verdict::proved(format!("it holds for each of the {modulus} residues")))
}

fn is_sum_of_squares(condition: &Expr, region: &Region) -> bool {
    let (is_strict, gap) = match condition.as_call() {
        Some((Func::And, parts)) => {
            return parts.iter().all(|part| is_sum_of_squares(part, region));
        }
        Some((function @ (Func::Less | Func::LessOrEqual), [low, high])) => {
            (function == Func::Less, high - low)
        }
        _ => return false,
    };
    let gap = super::identity::narrowed(&gap, region);
    // abs(u) is u or -u. A term that it enlarges may be either, and one that it shrinks must be both.
    let bars = gap.find_all(|node| node.argument_of(Func::Abs).is_some_and(Expr::is_real));
    if bars.len() <= 4
        && let Some(bar) = bars.last()
        && let Some((_, weight)) = axiom_core::linear_coefficients(&gap, bar)
        && let Some(direction) = sign(&weight)
    {
        let relation = if is_strict {
            Func::Less
        } else {
            Func::LessOrEqual
        };
        let holds = |side: i64| {
            is_sum_of_squares(
                &call(
                    relation,
                    [Expr::zero(), gap.subs(bar, &(&bar.children()[0] * side))],
                ),
                region,
            )
        };
        if if direction.is_gt() {
            holds(1) || holds(-1)
        } else {
            holds(1) && holds(-1)
        } {
            return true;
        }
    }
    // Writing a variable that is not negative as a square removes its roots.
    let as_square = |variable: Expr| {
        variable.is_nonnegative().then(|| {
            (
                variable.clone(),
                pow(Expr::dummy("t", variable.facts().or(Facts::POSITIVE)), 2),
            )
        })
    };
    let squared = refine(
        &gap.subs_all(
            &gap.symbols()
                .into_iter()
                .filter_map(as_square)
                .collect::<Vec<_>>(),
        ),
    );
    [Ok(gap), squared].into_iter().flatten().any(|gap| {
        let (top, bottom) = numerator_denominator(&gap);
        has_sign(
            &if bottom.is_positive() {
                top
            } else {
                top * bottom
            },
            is_strict,
            MAX_COMPLETED_SQUARES,
        )
    })
}

/// Whether `value > 0`, or without `is_strict` whether `value >= 0`, is proved.
fn has_sign(value: &Expr, is_strict: bool, depth: u32) -> bool {
    let is_evident = |value: &Expr| {
        if is_strict {
            sign(value).is_some_and(|sign| sign.is_gt())
        } else {
            is_nonnegative(value)
        }
    };
    let factored = factor(value);
    if is_evident(value) || is_evident(&factored) || is_evident(&expand(value)) {
        return true;
    }
    let variables = value.symbols();
    if depth == 0 || variables.iter().any(|variable| !variable.is_real()) {
        return false;
    }
    let open: Vec<&Expr> = factored
        .factors()
        .iter()
        .filter(|part| !is_evident(part))
        .collect();
    if open.len() < factored.factors().len()
        && has_sign(
            &axiom_core::mul(open.into_iter().cloned()),
            is_strict,
            depth - 1,
        )
    {
        return true;
    }
    if let [x] = &variables[..] {
        let fails = call(
            if is_strict {
                Func::LessOrEqual
            } else {
                Func::Less
            },
            [value.clone(), Expr::zero()],
        );
        return Region::new(&[value], &Domain::default())
            .solve(&fails, x)
            .is_some_and(|failures| members(&failures, x).is_none());
    }
    // a*x^2 + b*x + c with 4*a*c >= b^2 has the sign of a and c.
    variables
        .iter()
        .any(|x| match coefficients(value, x).as_deref() {
            Some([c, b, a]) => [a.clone(), c.clone(), expand(&(a * c * 4 - pow(b, 2)))]
                .iter()
                .all(|part| has_sign(part, is_strict, depth - 1)),
            _ => false,
        })
}
