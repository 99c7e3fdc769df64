//! Claims about indefinite integrals, which hold up to a constant of integration.
//!
//! `exp(-x)*integrate(exp(x), x) = 7` is solved for its integral, and so says that `7*exp(x)` is an
//! antiderivative of `exp(x)`. An antiderivative has the right derivative, and does not jump.

use axiom_algebra::{Domain, factor_list, is_zero, normal};
use axiom_core::{Error, Expr, Func, Result, add, budget, derivative, notes};
use axiom_grammar::{Node, Syntax};
use axiom_series::{Side, limit};
use axiom_solve::region::{Point, Region, breakpoint_equations, value_at};

use crate::claim::verb_of;
use crate::verdict::{brief, describe_point};
use crate::{Judge, Proof, Verdict};

/// The integrand and the variable of an indefinite integral.
pub(crate) fn indefinite(node: &Node) -> Option<(&Node, Option<&str>)> {
    match verb_of(node)? {
        ("integrate", [integrand]) => Some((integrand, None)),
        ("integrate", [integrand, variable]) => Some((integrand, Some(variable.name()?))),
        _ => None,
    }
}

/// An indefinite integral that a side is linear in.
fn integral_in(node: &Node) -> Option<(&Node, Option<&str>)> {
    match &node.syntax {
        Syntax::Sum(parts) | Syntax::Product(parts) => parts.iter().find_map(integral_in),
        Syntax::Negate(inner) => integral_in(inner),
        _ => indefinite(node),
    }
}

/// A claim as `weight*integral + … + rest = 0`.
#[derive(Default)]
struct Linear {
    /// The weight and the integrand of each integral.
    integrals: Vec<(Expr, Expr)>,
    rest: Vec<Expr>,
    domain: Domain,
    /// Whether a part was evaluated with one choice of a constant, as an inner integral is.
    has_choice: bool,
}

impl Judge<'_, '_> {
    /// Judges an equation that is linear in indefinite integrals. `None` for any other.
    pub(crate) fn antiderivative(&mut self, left: &Node, right: &Node) -> Result<Option<Verdict>> {
        let Some((integrand, variable)) = integral_in(left).or(integral_in(right)) else {
            return Ok(None);
        };
        let mut x = self.evaluator.symbol(variable.unwrap_or("x"));
        if variable.is_none() {
            let symbols = self.side(integrand)?.value.symbols();
            // `int` of a number or a text is no integral.
            let Some(first) = symbols.first() else {
                return Ok(None);
            };
            if !symbols.contains(&x) {
                x = first.clone();
            }
        }

        let mut linear = Linear::default();
        if !self.gather(left, &1.into(), &x, &mut linear)?
            || !self.gather(right, &(-1).into(), &x, &mut linear)?
        {
            return Ok(None);
        }
        // Each integral has a constant of its own, so their weights must vary alike.
        let first = &linear.integrals[0].0;
        let scale = if first.contains(&x) {
            first.clone()
        } else {
            Expr::one()
        };
        let mut integrands = Vec::new();
        for (weight, integrand) in &linear.integrals {
            let ratio = normal(&(weight / &scale));
            if ratio.contains(&x) || ratio.is_zero() {
                return Ok(None);
            }
            integrands.push(ratio * integrand);
        }
        let (integrand, claimed) = (add(integrands), -add(linear.rest) / scale);
        linear.domain.defined.extend(self.predicates());

        let verdict = self.has_derivative(&claimed, &integrand, &x, linear.domain)?;
        if !verdict.holds && linear.has_choice {
            return Err(crate::computed::another_choice());
        }
        let integral = [left, right]
            .into_iter()
            .find(|side| indefinite(side).is_some());
        let found = integral.filter(|_| !verdict.holds).and_then(|integral| {
            let found = self.evaluator.guarded(|evaluator| {
                evaluator.scoped(|evaluator| {
                    budget::attempt(budget::CORRECT_VALUE, || evaluator.value(integral))?
                })
            });
            Some(found.ok()?.value)
        });
        Ok(Some(match found {
            Some(found) => self.with_correct(verdict, &found),
            None => verdict,
        }))
    }

    /// Adds `weight` times a node to the claim. False if it is not linear in integrals over `x`.
    fn gather(
        &mut self,
        node: &Node,
        weight: &Expr,
        x: &Expr,
        linear: &mut Linear,
    ) -> Result<bool> {
        let mut scalar = |judge: &mut Self, node: &Node| {
            let side = judge.side(node)?;
            linear.domain.extend(&side.domain);
            linear.has_choice |= crate::computed::depends_on_a_choice(node);
            side.value
                .scalar()
                .cloned()
                .map_err(|error| error.at(node.span))
        };
        match &node.syntax {
            _ if integral_in(node).is_none() => {
                let term = weight * scalar(self, node)?;
                linear.rest.push(term);
            }
            Syntax::Negate(inner) => return self.gather(inner, &-weight, x, linear),
            Syntax::Sum(terms) => {
                for term in terms {
                    if !self.gather(term, weight, x, linear)? {
                        return Ok(false);
                    }
                }
            }
            Syntax::Product(factors) => {
                let (inner, others): (Vec<&Node>, Vec<&Node>) = factors
                    .iter()
                    .partition(|factor| integral_in(factor).is_some());
                let mut weight = weight.clone();
                for factor in others {
                    weight = weight * scalar(self, factor)?;
                }
                return Ok(inner.len() == 1 && self.gather(inner[0], &weight, x, linear)?);
            }
            _ => {
                let (integrand, variable) = indefinite(node).expect("the node holds an integral");
                if variable.is_some_and(|name| name != x.to_string()) {
                    return Ok(false);
                }
                let integrand = scalar(self, integrand)?;
                linear.integrals.push((weight.clone(), integrand));
            }
        }
        Ok(true)
    }

    /// Judges whether `claimed` is an antiderivative, on each interval where both are defined.
    fn has_derivative(
        &mut self,
        claimed: &Expr,
        integrand: &Expr,
        x: &Expr,
        domain: Domain,
    ) -> Result<Verdict> {
        let slope = derivative(claimed, x)?;
        let smooth = off_breakpoints(&[claimed, integrand], x, &domain);
        let verdict = self
            .equal(integrand, &slope, &smooth)?
            .within("with both sides differentiated");

        if !verdict.holds
            || !may_jump(claimed, x)
            || integrand.calls(|function| function == Func::Dirac)
        {
            return Ok(verdict);
        }
        let region = Region::new(&[claimed, integrand, x], &domain);
        Ok(match jumps(claimed, x, &region)? {
            refutation if !refutation.holds => refutation,
            continuity => verdict.resting_on(continuity),
        })
    }
}

/// Whether a formula has a part that may jump as `x` varies.
pub(crate) fn may_jump(formula: &Expr, x: &Expr) -> bool {
    formula.any(&|part| {
        let jumps = |function: Func| function.may_jump() || function == Func::Piecewise;
        part.contains(x) && part.as_call().is_some_and(|(function, _)| jumps(function))
    })
}

/// The domain without the single values of `x` at which a formula changes, which no integral sees.
pub(crate) fn off_breakpoints(formulas: &[&Expr], x: &Expr, domain: &Domain) -> Domain {
    let mut domain = domain.clone();
    for equation in formulas
        .iter()
        .flat_map(|formula| breakpoint_equations(formula))
    {
        for (factor, _) in factor_list(&equation).1 {
            // One that has pieces itself may vanish on a whole interval.
            let is_analytic =
                breakpoint_equations(&factor).is_empty() && Domain::of(&factor).real.is_empty();
            if factor.contains(x) && is_analytic && is_zero(&factor) == Some(false) {
                domain.defined.push(factor.nonzero());
            }
        }
    }
    domain
}

/// Refutes a formula that jumps in `x` at a point of the region.
pub(crate) fn jumps(formula: &Expr, x: &Expr, region: &Region) -> Result<Verdict> {
    let undecided = || Error::unsolved("the derivative is right, but the formula may jump");
    let base = region.points(formula).next().ok_or_else(undecided)?;
    let pieces = region.pieces(formula, &base);
    let equations = breakpoint_equations(formula);
    let is_breakpoint = |point: &&Point| {
        let may_vanish =
            |equation| value_at(equation, point).is_none_or(|at| is_zero(&at) != Some(false));
        equations.iter().any(may_vanish)
    };

    let mut is_open = pieces.has_gaps;
    for point in pieces.points.iter().filter(is_breakpoint) {
        let (own, others): (Point, Point) = point.iter().cloned().partition(|(name, _)| name == x);
        let (section, value) = (formula.subs_all(&others), value_at(formula, point));
        for side in [Side::Left, Side::Right] {
            let approach = || notes::quietly(|| limit(&section, x, &own[0].1, side));
            let near = budget::attempt(budget::BEHAVIOUR_AT_AN_END, approach).and_then(|near| near);
            let (Ok(near), Some(value)) = (near, &value) else {
                is_open = true;
                continue;
            };
            match is_zero(&(near - value)) {
                Some(true) => {}
                Some(false) => {
                    let text = format!("{} jumps at {}", brief(formula), describe_point(point));
                    return Ok(Verdict::refuted(text).at(point));
                }
                None => is_open = true,
            }
        }
    }

    if is_open {
        return Err(undecided());
    }
    let is_endless = formula.calls(|function| {
        matches!(function, Func::Floor | Func::Ceil | Func::Mod) || function.is_trigonometric()
    });
    let proof = if is_endless || region.variables.len() > 1 {
        Proof::Sampled
    } else {
        Proof::Exact
    };
    Ok(Verdict::new(
        true,
        proof,
        "it is continuous where its formula changes",
    ))
}
