//! Rules for equations in exponentials and logarithms, for a real unknown.

use std::cmp::Ordering;

use axiom_algebra::{factor_list, guess_rational, is_zero, normal, simplify, split_logarithm};
use axiom_core::{
    Expr, Func, Number, abs, add, call, exp, expand, formula, linear_coefficients, ln, mul, notes,
    pow,
};

use super::{Factor, Outcome, Search};
use crate::periodic::common_measure;
use crate::truth::residual;

impl Search {
    /// Writes `12^x` as `2^(2*x)*3^x`, so that related powers share their kernels.
    pub(super) fn with_prime_bases(&self, expr: &Expr) -> Expr {
        expr.rewrite(&mut |node| {
            let (base, exponent) = node.as_power().filter(|(base, exponent)| {
                exponent.contains(&self.x) && base.is_free_of(&self.x)
            })?;
            let exponent = expand(exponent);
            if !base
                .as_number()
                .is_some_and(|number| number.is_positive() && number.bits() <= 10)
            {
                return Some(pow(base, exponent));
            }
            let logarithm = split_logarithm(base);
            let primes = logarithm.terms().iter().map(|term| {
                let (times, prime) = term.split_coefficient();
                Some(pow(
                    prime.argument_of(Func::Ln)?,
                    &exponent * Expr::from(times),
                ))
            });
            primes.collect::<Option<Vec<_>>>().map(mul)
        })
    }

    /// `c*(x + b)^m = exp(a*x + d)`, by both real branches of the Lambert function.
    pub(super) fn by_lambert(&mut self, factor: &mut Factor) -> Outcome {
        let Some(LambertForm {
            start,
            slope,
            scale,
            arguments,
        }) = LambertForm::of(&factor.expr, &self.x)
        else {
            return Ok(None);
        };

        let mut found = Vec::new();
        for u in arguments {
            let branches = [
                (call(Func::LambertW, [&u]), "-exp(-1) <= u"),
                (
                    call(Func::LambertW, [&u, &Expr::int(-1)]),
                    "-exp(-1) < u and u < 0",
                ),
            ];
            for (branch, range) in branches {
                if residual(&formula(range, &[("u", &u)]), &[])?.as_bool() == Some(false) {
                    continue;
                }
                let value = expand(&((plain_lambert(&branch, &scale) / &scale - &start) / &slope));
                let solved = call(Func::Equal, [&self.x, &value]);
                notes::step(
                    "apply the Lambert function",
                    &super::equation(&factor.expr),
                    &solved,
                );
                found.push(value);
            }
        }
        Ok(Some(found))
    }

    /// A sum of multiples of logarithms, and at most a line, is exponentiated.
    pub(super) fn without_logarithms(&mut self, factor: &mut Factor) -> Outcome {
        let (mut rest, mut logarithms) = (factor.expr.clone(), Vec::new());
        for kernel in factor
            .kernels
            .iter()
            .map(|&index| factor.kernel(index))
            .filter(|kernel| **kernel != self.x)
        {
            let linear =
                linear_coefficients(&rest, kernel).filter(|(_, slope)| slope.is_free_of(&self.x));
            let Some((argument, (others, slope))) = kernel.argument_of(Func::Ln).zip(linear) else {
                return Ok(None);
            };
            logarithms.push((argument, slope));
            rest = others;
        }
        if rest.contains(&self.x) && linear_coefficients(&rest, &self.x).is_none() {
            return Ok(None);
        }

        let slopes: Vec<Expr> = logarithms.iter().map(|(_, slope)| slope.clone()).collect();
        let Some(measure) = common_measure(&slopes) else {
            return Ok(None);
        };
        let product = mul(logarithms
            .iter()
            .map(|(argument, slope)| pow(*argument, normal(&(slope / &measure)))));
        self.rewritten(
            "exponentiate both sides",
            &factor.expr,
            &(product - exp(expand(&(-rest / measure)))),
        )
    }

    /// The argument of a real logarithm is positive, so it is the product of the sizes of its
    /// factors.
    pub(super) fn in_split_logarithms(&mut self, factor: &mut Factor) -> Outcome {
        let split = factor.expr.rewrite(&mut |node| {
            let argument = node
                .argument_of(Func::Ln)
                .filter(|argument| argument.contains(&self.x))?;
            let (unit, parts) = factor_list(argument);
            let is_whole = unit.abs().is_one()
                && matches!(&parts[..], [(only, 1)] if only.as_power().is_none());
            let of_part = |(part, times): &(Expr, i64)| match part.as_power() {
                Some((base, exponent)) => exponent * *times * ln(base),
                None if parts.len() == 1 && times % 2 != 0 => {
                    ln(part * unit.sign() as i64) * *times
                }
                None => ln(abs(part)) * *times,
            };
            (!is_whole)
                .then(|| add(parts.iter().map(of_part)) + split_logarithm(&unit.abs().into()))
        });

        if split == factor.expr {
            return Ok(None);
        }
        self.rewritten("split the logarithms", &factor.expr, &split)
    }

    /// Where a line must be positive, as under a logarithm or in `x^x`, it is written as an
    /// exponential.
    pub(super) fn in_the_logarithm(&mut self, factor: &mut Factor) -> Outcome {
        let positive_line = |&index: &usize| {
            let kernel = factor.kernel(index);
            let base = || {
                kernel
                    .as_power()
                    .filter(|(_, exponent)| !exponent.is_integer())
                    .map(|(base, _)| base)
            };
            let line = kernel.argument_of(Func::Ln).or_else(base)?;
            Some((line.clone(), linear_coefficients(line, &self.x)?))
        };
        let Some((line, (start, slope))) = factor.kernels.iter().find_map(positive_line) else {
            return Ok(None);
        };
        let t = self.fresh_unknown();
        let outer = expand(&factor.expr.subs(&self.x, &((exp(&t) - &start) / &slope)));

        // Only a polynomial in t and exponentials is progress.
        let is_tower = |node: &Expr| {
            node.contains(&t)
                && (node.as_call().is_some()
                    || node
                        .as_power()
                        .is_some_and(|(base, n)| base.contains(&t) && !n.is_integer()))
        };
        let nested = |node: &Expr| {
            node.as_power().is_some_and(|(_, exponent)| {
                exponent.any(&|inner| inner.as_exp().is_some() && inner.contains(&t))
            })
        };
        if outer.any(&is_tower) || outer.any(&nested) && outer.terms().len() > 2 {
            return Ok(None);
        }

        let mut found = self
            .by_substitution(&outer, &t, &ln(&line))?
            .unwrap_or_default();
        found.push(-start / slope);
        Ok(Some(found))
    }
}

/// A value of the Lambert function that is a rational multiple of `scale`, or the logarithm of a
/// rational. The guess is on the same branch, because it agrees to many digits and `w*exp(w)` takes
/// no value twice so closely.
fn plain_lambert(branch: &Expr, scale: &Expr) -> Expr {
    let Some((Func::LambertW, [argument, ..])) = branch.as_call() else {
        return branch.clone();
    };
    let multiple = guess_rational(&(branch / scale)).map(|multiple| scale * Expr::from(multiple));
    let logarithm = || {
        guess_rational(&exp(branch))
            .filter(Number::is_positive)
            .map(ln)
    };
    let is_right = |w: &Expr| is_zero(&(w * exp(w) - argument)) == Some(true);
    multiple
        .filter(is_right)
        .or_else(|| logarithm().filter(is_right))
        .unwrap_or_else(|| branch.clone())
}

/// An equation as `w*exp(w) = u`, where `w = scale*(start + slope*x)` and `u` is one of
/// `arguments`.
struct LambertForm {
    start: Expr,
    slope: Expr,
    scale: Expr,
    arguments: Vec<Expr>,
}

impl LambertForm {
    fn of(expr: &Expr, x: &Expr) -> Option<Self> {
        let [(first_exponent, first), (second_exponent, second)] = &by_exponent(expr, x)[..] else {
            return None;
        };
        let (offset, rate) = linear_coefficients(&(first_exponent - second_exponent), x)?;
        let ratio = -second / first;
        let (_, mut varying) = factor_list(&ratio);
        varying.retain(|(part, _)| part.contains(x));
        let [(part, times)] = &varying[..] else {
            return None;
        };
        let (line, root) = part.base_and_exponent();
        let (start, slope) = linear_coefficients(line, x)?;
        let m = root.as_number()? * *times;

        // With v the line, v^m*exp(-rate*v/slope) is constant. Its real m-th roots give the
        // arguments.
        let scale = -&rate / &slope / Expr::from(&m);
        let constant =
            exp(expand(&(offset - &rate * &start / &slope))) / normal(&(ratio / pow(part, *times)));
        let size = pow(abs(&constant), m.recip());
        let roots = if m.is_integer() && !m.is_even() {
            vec![call(Func::Surd, [constant, Expr::from(&m)])]
        } else if axiom_algebra::sign(&constant) == Some(Ordering::Less) {
            Vec::new()
        } else if m.is_even() {
            vec![-&size, size]
        } else {
            vec![size]
        };

        let arguments = roots
            .iter()
            .map(|root| simplify(&(root * &scale)))
            .collect();
        Some(Self {
            start,
            slope,
            scale,
            arguments,
        })
    }
}

/// `expr` as a sum of `coefficient*exp(exponent)`: each exponent with its coefficient.
fn by_exponent(expr: &Expr, x: &Expr) -> Vec<(Expr, Expr)> {
    let is_exponential = |part: &Expr| {
        part.as_power()
            .is_some_and(|(base, n)| base.is_free_of(x) && n.contains(x) && base.is_positive())
    };
    let mut groups: Vec<(Expr, Expr)> = Vec::new();
    for term in expr.terms() {
        let (powers, rest): (Vec<_>, Vec<_>) =
            term.factors().iter().cloned().partition(is_exponential);
        let exponent = add(powers
            .iter()
            .filter_map(Expr::as_power)
            .map(|(base, n)| n * ln(base)));
        match groups.iter_mut().find(|(known, _)| *known == exponent) {
            Some((_, total)) => *total = &*total + mul(rest),
            None => groups.push((exponent, mul(rest))),
        }
    }
    groups
}
