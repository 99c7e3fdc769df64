//! Finds candidates for the zeros of an expression: every zero is among them, unless it lies on a
//! plateau, an interval on which the expression vanishes.
//!
//! The expression is cleared of fractions and factored. Each factor is a polynomial in *kernels*,
//! the functions and radicals of the unknown, and goes to the first rule that applies. Rules call
//! back with simpler equations. `exp(2*x) - 3*exp(x) + 2` has the one kernel `exp(x)`; its factors
//! give that the values 1 and 2, and inverting it gives the candidates 0 and `ln(2)`.

mod branches;
mod exponential;
mod invert;
mod trigonometric;

use axiom_algebra::{
    Domain, Over, Ring, as_sines_and_cosines, is_zero, normal, note_nonzero, numerator_denominator,
    polynomial_roots,
};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Kind, Number, Result, add, budget, call,
    linear_coefficients, mul, notes, pow,
};
use axiom_poly::{MPoly, Monomial, RatFun};

use crate::check::cofactors_of_radicals;
use crate::truth::{difference, is_root};
use crate::{Span, numeric};

const MAX_DEPTH: usize = 24;

/// The state of a search for the zeros in `x`.
pub(crate) struct Search {
    x: Expr,
    over: Over,
    /// Zeros outside it may be left out.
    window: Span,
    /// Runs over the integers in a family of candidates.
    index: Expr,
    depth: usize,
    /// Whether an expression may vanish on a whole interval. The ends of that interval are among
    /// the candidates.
    pub has_plateau: bool,
    /// Whether roots were left out that are real only for special values of the parameters, where
    /// they are multiple.
    pub has_hidden_roots: bool,
}

/// An irreducible polynomial in kernels.
struct Factor<'a> {
    ring: &'a mut Ring,
    poly: &'a MPoly,
    expr: Expr,
    /// The generators that hold the unknown.
    kernels: Vec<usize>,
}

impl Factor<'_> {
    fn kernel(&self, index: usize) -> &Expr {
        &self.ring.generators()[index]
    }
}

/// `Ok(None)` means that the rule does not apply.
type Outcome = Result<Option<Vec<Expr>>>;
type Rule = fn(&mut Search, &mut Factor) -> Outcome;

/// Each rule with whether it holds for a complex unknown too.
const RULES: &[(Rule, bool)] = &[
    (Search::in_one_kernel, true),
    (Search::equal_angles, true),
    (Search::in_one_monomial, false),
    (Search::in_common_part, true),
    (Search::without_radical, true),
    (Search::in_one_angle, true),
    (Search::without_hyperbolic, true),
    (Search::by_lambert, false),
    (Search::without_logarithms, false),
    (Search::without_inverse_angles, false),
    (Search::in_split_logarithms, false),
    (Search::in_the_logarithm, false),
];

fn equation(expr: &Expr) -> Expr {
    call(Func::Equal, [expr, &Expr::zero()])
}

impl Search {
    pub fn new(x: &Expr, over: Over, window: &Span, index: &Expr) -> Self {
        Self {
            x: x.clone(),
            over,
            window: window.clone(),
            index: index.clone(),
            depth: 0,
            has_plateau: false,
            has_hidden_roots: false,
        }
    }

    fn unsolved(&self, expr: &Expr) -> Error {
        Error::unsolved(format!("no method finds all the solutions of {expr} = 0")).with_hint(
            format!(
                "for a numerical root, try fsolve(equation, {} = a..b)",
                self.x
            ),
        )
    }

    /// Candidates for the zeros of `expr`. It fails unless they are sure to include all.
    pub fn zeros(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        budget::charge(10);
        if self.depth > MAX_DEPTH {
            return Err(self.unsolved(expr));
        }
        self.depth += 1;
        let found = self.zeros_by_shape(expr);
        self.depth -= 1;
        found
    }

    fn zeros_of_all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Expr>> {
        Ok(exprs
            .into_iter()
            .map(|expr| self.zeros(expr))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// Goes on with a consequence of `before = 0`.
    fn rewritten(&mut self, rule: &str, before: &Expr, after: &Expr) -> Outcome {
        notes::step(rule, &equation(before), &equation(after));
        self.zeros(after).map(Some)
    }

    fn zeros_by_shape(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        match expr.kind() {
            Kind::Undefined(_) => Ok(Vec::new()),
            _ if *expr == self.x => Ok(vec![Expr::zero()]),
            _ if expr.is_free_of(&self.x) => self.without_unknown(expr),
            _ if expr.is_nonzero() || expr.is_infinite() => Ok(Vec::new()),
            Kind::Product(factors) => self.zeros_of_all(factors),
            Kind::Power([base, _]) => self.zeros(base),
            _ => match self.by_branches(expr)? {
                Some(found) => Ok(found),
                None => self.by_factors(expr),
            },
        }
    }

    fn without_unknown(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        let vanishes = if expr.is_constant() {
            Some(is_root(expr)?)
        } else {
            is_zero(expr)
        };
        if vanishes.ok_or_else(|| self.unsolved(expr))? {
            self.has_plateau = true;
        } else if expr.is_free_of(&self.index) {
            note_nonzero(expr);
        }
        Ok(Vec::new())
    }

    fn by_factors(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        let prepared = self.with_prime_bases(&self.without_factorials(expr));
        let mut ring = Ring::fitted(std::slice::from_ref(&prepared));
        let Some(value) = ring.convert(&prepared) else {
            return Ok(Vec::new());
        };
        if value.is_zero() {
            return self.without_unknown(&Expr::zero());
        }

        let (_, factors) = value.numerator().factor();
        if factors.len() > 1 || factors.iter().any(|(_, times)| *times > 1) {
            let factored = ring.factored(&value.numerator().clone().into());
            notes::step("factor", &equation(expr), &equation(&factored));
        }

        let mut found = Vec::new();
        for (poly, _) in &factors {
            let mut kernels = poly.variables();
            kernels.retain(|&index| ring.generators()[index].contains(&self.x));
            let expr = ring.polynomial(poly);
            if kernels.is_empty() {
                found.extend(self.without_unknown(&expr)?);
            } else {
                found.extend(self.of_factor(&mut Factor {
                    ring: &mut ring,
                    poly,
                    expr,
                    kernels,
                })?);
            }
        }
        Ok(found)
    }

    /// Cancels factorials and their kin, if the unknown then leaves them altogether.
    fn without_factorials(&self, expr: &Expr) -> Expr {
        if !expr
            .calls(|function| matches!(function, Func::Factorial | Func::Binomial | Func::Gamma))
        {
            return expr.clone();
        }
        let cancelled = normal(&axiom_algebra::in_shifted_gammas(expr));
        let is_stuck =
            |node: &Expr| node.argument_of(Func::Gamma).is_some() && node.contains(&self.x);
        if cancelled.any(&is_stuck) {
            expr.clone()
        } else {
            cancelled
        }
    }

    fn of_factor(&mut self, factor: &mut Factor) -> Result<Vec<Expr>> {
        let mut failure = None;
        let is_real = self.over == Over::Reals;
        for (rule, _) in RULES
            .iter()
            .filter(|(_, for_complex)| is_real || *for_complex)
        {
            let had_plateau = self.has_plateau;
            let applied = notes::tentatively(|| {
                rule(self, factor).unwrap_or_else(|error| {
                    failure = Some(error);
                    None
                })
            });
            if let Some(found) = applied {
                return Ok(found);
            }
            // One route is tried; the others would mostly arrive at the same hard equation.
            if failure.is_some() {
                self.has_plateau = had_plateau;
                break;
            }
        }

        if is_zero(&factor.expr) == Some(true) {
            return self.without_unknown(&Expr::zero());
        }
        if is_real
            && factor.expr.symbols().len() == 1
            && let Some(found) = self.by_intervals(&factor.expr)?
        {
            return Ok(found);
        }
        match failure {
            Some(error) if factor.kernels.len() == 1 => Err(error),
            _ => Err(self.unsolved(&factor.expr)),
        }
    }

    /// Isolates the zeros numerically, between the points where the domain may end.
    fn by_intervals(&mut self, expr: &Expr) -> Outcome {
        let (plain, _) = numerator_denominator(&as_sines_and_cosines(expr));
        let mut edges = self.angle_cuts(&plain);
        edges.extend(
            Domain::of(&plain)
                .conditions()
                .flat_map(relation_differences),
        );
        let edges = self.edges(&edges)?;

        let found = numeric::all_zeros(&plain, &self.x, &self.window, edges);
        if found.is_some() {
            notes::step(
                "isolate the roots by interval arithmetic",
                &equation(expr),
                &equation(&plain),
            );
        }
        Ok(found)
    }

    /// The values of `kernel` that make the polynomial with these coefficients vanish, and then
    /// those of the unknown.
    fn through_polynomial(&mut self, dense: &[Expr], kernel: &Expr) -> Outcome {
        let Some(leading) = dense
            .iter()
            .rev()
            .find(|coefficient| is_zero(coefficient) != Some(true))
        else {
            return self.without_unknown(&Expr::zero()).map(Some);
        };
        note_nonzero(leading);
        let mut found = Vec::new();
        let roots = polynomial_roots(dense, self.over)?;
        if roots.len() + 1 < dense.len() && !dense.iter().all(Expr::is_constant) {
            self.has_hidden_roots = true;
            if let [c, b, a] = dense {
                note_nonzero(&(b * b - 4 * a * c));
            } else if roots.is_empty() {
                notes::condition(Condition::in_words(
                    "the polynomial has no multiple root",
                    dense,
                ));
            }
        }

        for (value, _) in roots {
            self.has_hidden_roots |= dense.len() > 2 && !cofactors_of_radicals(&value).is_empty();
            if dense.len() > 2 || *kernel == self.x {
                let before = add(dense.iter().zip(0i64..).map(|(c, k)| c * pow(kernel, k)));
                notes::step(
                    "solve the polynomial",
                    &equation(&before),
                    &call(Func::Equal, [kernel, &value]),
                );
            }
            found.extend(self.invert(kernel, &value)?);
        }
        Ok(Some(found))
    }

    fn in_one_kernel(&mut self, factor: &mut Factor) -> Outcome {
        let [only] = factor.kernels[..] else {
            return Ok(None);
        };
        let dense: Vec<Expr> = factor
            .poly
            .coefficients(only)
            .iter()
            .map(|c| factor.ring.polynomial(c))
            .collect();
        self.through_polynomial(&dense, factor.kernel(only))
    }

    /// A polynomial in one product of exponentials, such as `(2/3)^x`: the exponents of its terms
    /// lie on a line.
    fn in_one_monomial(&mut self, factor: &mut Factor) -> Outcome {
        let is_exponential = |&index: &usize| {
            factor
                .kernel(index)
                .as_power()
                .is_some_and(|(base, _)| base.is_free_of(&self.x))
        };
        if !factor.kernels.iter().all(is_exponential) {
            return Ok(None);
        }

        let terms = factor.poly.terms();
        let offset = |monomial: &Monomial| -> Vec<i64> {
            factor
                .kernels
                .iter()
                .map(|&at| i64::from(monomial.exponent(at)) - i64::from(terms[0].0.exponent(at)))
                .collect()
        };
        let Some(direction) = terms
            .iter()
            .map(|term| offset(&term.0))
            .find(|offset| offset.iter().any(|&n| n != 0))
        else {
            return Ok(None);
        };

        let divisor = direction
            .iter()
            .fold(Number::ZERO, |divisor, &n| divisor.gcd(&n.into()))
            .to_i64()
            .unwrap_or(1);
        let direction: Vec<i64> = direction.iter().map(|n| n / divisor).collect();
        let pivot = direction
            .iter()
            .position(|&n| n != 0)
            .expect("the direction is not zero");

        let mut placed = Vec::new();
        for (monomial, coefficient) in terms {
            let own = offset(monomial);
            let step = own[pivot] / direction[pivot];
            if own
                .iter()
                .zip(&direction)
                .any(|(n, unit)| *n != step * unit)
            {
                return Ok(None);
            }
            let rest = factor
                .kernels
                .iter()
                .fold(monomial.clone(), |rest, &at| rest.with(at, 0));
            placed.push((
                step,
                factor
                    .ring
                    .polynomial(&MPoly::term(rest, coefficient.clone())),
            ));
        }

        let steps = || placed.iter().map(|(step, _)| *step);
        let at = |degree: i64| {
            add(placed
                .iter()
                .filter(|term| term.0 == degree)
                .map(|term| term.1.clone()))
        };
        let dense: Vec<Expr> = (steps().min().unwrap_or(0)..=steps().max().unwrap_or(0))
            .map(at)
            .collect();
        let monomial = mul(factor
            .kernels
            .iter()
            .zip(direction)
            .map(|(&at, count)| pow(factor.kernel(at), count)));
        self.through_polynomial(&dense, &monomial)
    }

    /// Solves for a part that holds every appearance of the unknown.
    fn in_common_part(&mut self, factor: &mut Factor) -> Outcome {
        let t = self.fresh_unknown();
        let parts = factor
            .expr
            .find_all(|node| node.contains(&self.x) && *node != self.x && *node != factor.expr);
        let is_progress =
            |outer: &Expr| outer.is_free_of(&self.x) && linear_coefficients(outer, &t).is_none();
        let mut outers = parts
            .iter()
            .rev()
            .map(|part| (part, factor.expr.subs(part, &t)));
        let Some((part, outer)) = outers.find(|(_, outer)| is_progress(outer)) else {
            return Ok(None);
        };
        self.by_substitution(&outer, &t, part)
    }

    fn fresh_unknown(&self) -> Expr {
        Expr::dummy(
            "t",
            if self.over == Over::Reals {
                Facts::REAL
            } else {
                Facts::COMPLEX
            },
        )
    }

    /// The zeros of `outer`, in which `t` stands for `part`.
    fn by_substitution(&mut self, outer: &Expr, t: &Expr, part: &Expr) -> Outcome {
        notes::step(
            "substitute",
            &call(Func::Equal, [t, part]),
            &equation(outer),
        );
        let mut inner = Self {
            depth: self.depth,
            ..Self::new(t, self.over, &self.range_of(part), &self.index)
        };
        let values = inner.zeros(outer)?;
        self.has_plateau |= inner.has_plateau;
        self.has_hidden_roots |= inner.has_hidden_roots;
        Ok(Some(
            values
                .iter()
                .map(|value| self.reaching(part, value))
                .collect::<Result<Vec<_>>>()?
                .concat(),
        ))
    }

    /// Multiplies by the conjugates of the outermost radical.
    fn without_radical(&mut self, factor: &mut Factor) -> Outcome {
        // Otherwise sin(x) would be read back as the square of sqrt(sin(x)), which is no relation.
        for index in factor.kernels.clone() {
            if let Some((base, exponent)) = factor.kernel(index).clone().as_power()
                && base.as_call().is_some()
                && exponent.as_number().is_some()
            {
                factor.ring.register(base);
            }
        }

        let radicals = factor
            .ring
            .algebraic_generators(&factor.poly.clone().into());
        let is_compound = |&index: &usize| {
            factor.kernels.contains(&index) && factor.kernel(index).children()[0] != self.x
        };
        let is_plain = |&index: &usize| {
            factor.kernels.contains(&index) && factor.kernel(index).as_call().is_some()
        };

        let Some(index) = radicals
            .into_iter()
            .find(|index| is_compound(index) || is_plain(index))
        else {
            return Ok(None);
        };
        let Some((degree, power)) = factor
            .ring
            .relation(index)
            .filter(|(degree, _)| *degree <= 12)
        else {
            return Ok(None);
        };

        let relation = RatFun::variable(index).pow(degree.into()) - power;
        let norm = factor
            .ring
            .polynomial(&factor.poly.resultant(relation.numerator(), index));
        let had_plateau = std::mem::take(&mut self.has_plateau);

        let mut found = self
            .rewritten(
                "isolate a radical and raise to its power",
                &factor.expr,
                &norm,
            )?
            .unwrap_or_default();
        if self.has_plateau {
            // On a plateau of a^2 - b^2*r, the sum a + b*sqrt(r) is 0 or 2*a, and switches only
            // where a or r vanishes.
            let radical = factor.kernel(index).clone();
            let even_part = &factor.expr + factor.expr.subs(&radical, &-&radical);
            if degree != 2 {
                return Err(self.unsolved(&factor.expr));
            }
            found.extend(self.zeros_of_all([&even_part, &radical.children()[0]])?);
        }
        self.has_plateau |= had_plateau;
        Ok(Some(found))
    }
}

/// `left - right` of each relation in a condition.
fn relation_differences(condition: &Expr) -> Vec<Expr> {
    let relations = condition.find_all(|node| {
        node.as_call()
            .is_some_and(|(function, _)| function.is_relation())
    });
    relations.iter().map(difference).collect()
}
