//! Solves `kernel = value` by undoing the outermost function, on all of its branches.

use std::cmp::Ordering;

use axiom_algebra::{Over, guess_rational, is_zero, note_nonzero, sign, split_logarithm};
use axiom_core::{
    Expr, Func, Kind, Number, Result, add, budget, call, distribute, exp, formula,
    linear_coefficients, ln, notes, pow,
};
use axiom_numeric::{Evaluator, Interval, enclose};

use super::Search;
use crate::Span;
use crate::truth::residual;

/// A bounded family is listed up to this many members.
const MAX_MEMBERS: i64 = 5000;

impl Search {
    /// Rational bounds on the values of `part` in the window, or the whole line.
    pub(super) fn range_of(&self, part: &Expr) -> Span {
        let bounds = || {
            let window = enclose(&self.window.low, 64)
                .ok()?
                .re
                .hull(&enclose(&self.window.high, 64).ok()?.re);
            let value = Evaluator::new(64)
                .with(&self.x, window)
                .enclose(part)
                .ok()
                .filter(|_| self.over == Over::Reals)?;
            let end = |end: &rug::Float, direction: i64| match end
                .to_rational()
                .filter(|_| end.clone().abs() < 1e18)
            {
                Some(end) => {
                    Expr::from((Number::from(end) * 16).floor() / 16 + Number::ratio(direction, 16))
                }
                None => Expr::infinity() * direction,
            };
            Some(Span::closed(end(&value.re.lo, -1), end(&value.re.hi, 1)))
        };
        bounds().unwrap_or_else(Span::whole_line)
    }

    /// Where `part` takes `value`. A family is listed member by member where the range of the part
    /// is bounded.
    pub(super) fn reaching(&mut self, part: &Expr, value: &Expr) -> Result<Vec<Expr>> {
        let members = || {
            let (start, step) = linear_coefficients(value, &self.index)?;
            let range = Some(self.range_of(part)).filter(Span::is_bounded)?;
            let index_at = |end: &Expr| {
                enclose(&((end - &start) / &step), 64)
                    .ok()
                    .map(|index_at| index_at.re)
            };
            let indices: Interval = index_at(&range.low)?.hull(&index_at(&range.high)?);
            let [first, last] =
                [indices.lo.ceil(), indices.hi.floor()].map(|end| end.to_integer()?.to_i64());
            let (first, last) = (first?, last?);
            (last.checked_sub(first)? <= MAX_MEMBERS)
                .then(|| (first..=last).map(|n| part - &start - &step * n).collect())
        };

        let differences: Vec<Expr> = members().unwrap_or_else(|| vec![part - value]);
        let mut found = Vec::new();
        for difference in differences {
            match linear_coefficients(&difference, &self.x).filter(|(_, slope)| slope.is_nonzero())
            {
                Some((constant, slope)) => found.push(distribute(&(-constant / slope))),
                None => found.extend(self.zeros(&difference)?),
            }
        }
        Ok(found)
    }

    /// The candidates for `kernel = value`.
    pub(super) fn invert(&mut self, kernel: &Expr, value: &Expr) -> Result<Vec<Expr>> {
        if *kernel == self.x {
            return Ok(vec![value.clone()]);
        }
        // A power whose base varies vanishes with it, which a logarithm would not show.
        if value.is_zero()
            && kernel
                .as_power()
                .is_some_and(|(base, _)| base.contains(&self.x))
        {
            return self.zeros(kernel);
        }
        let equation = call(Func::Equal, [kernel, value]);
        let (inner, values) = self
            .undo(kernel, value)
            .ok_or_else(|| self.unsolved(&(kernel - value)))?;
        let mut found = Vec::new();
        for value in values.iter().filter(|value| !value.is_undefined()) {
            notes::step(
                "apply the inverse function",
                &equation,
                &call(Func::Equal, [&inner, value]),
            );
            found.extend(self.reaching(&inner, value)?);
        }
        Ok(found)
    }

    /// Whether it is proved that a real unknown cannot give `value`, because `condition` of
    /// `u = value` fails.
    fn is_out_of_range(&self, condition: &'static str, value: &Expr) -> bool {
        let verdict = || {
            residual(&formula(condition, &[("u", value)]), &[])
                .ok()?
                .as_bool()
        };
        self.over == Over::Reals && verdict() == Some(false)
    }

    /// The inner expression and the values that it may have.
    fn undo(&self, kernel: &Expr, value: &Expr) -> Option<(Expr, Vec<Expr>)> {
        match kernel.kind() {
            Kind::Power([base, exponent]) if exponent.is_free_of(&self.x) => {
                Some((base.clone(), self.undo_power(base, exponent, value)?))
            }
            Kind::Power(_) | Kind::Product(_) => self.undo_exponentials(kernel, value),
            Kind::Call(function, arguments) => {
                let values = match arguments.as_slice() {
                    [_, degree] if *function == Func::Surd && degree.is_free_of(&self.x) => {
                        vec![pow(value, degree)]
                    }
                    [_, ..] if *function == Func::LambertW => vec![value * exp(value)],
                    [_] => self.preimages(*function, value)?,
                    _ => return None,
                };
                Some((arguments[0].clone(), values))
            }
            _ => None,
        }
    }

    /// The values of `base` for which `base^exponent = value`.
    fn undo_power(&self, base: &Expr, exponent: &Expr, value: &Expr) -> Option<Vec<Expr>> {
        if !exponent.is_integer() && self.is_out_of_range("0 <= u", value) {
            return Some(Vec::new());
        }

        let is_real = self.over == Over::Reals;
        let is_radical = exponent
            .as_number()
            .is_some_and(|number| number.numerator() == 1);
        let is_square_root = |root: Expr| {
            root.as_power()
                .is_some_and(|(_, n)| n.as_number() == Some(&Number::HALF))
        };
        // A principal root is minus another only where both vanish.
        if is_real && is_radical && !value.is_constant() && is_square_root(-value) {
            note_nonzero(&pow(value, 2));
            return Some(Vec::new());
        }

        let is_one_to_one =
            is_radical || is_real && (!exponent.is_integer() || base.is_nonnegative());
        is_one_to_one.then(|| vec![pow(value, pow(exponent, -1))])
    }

    /// Takes the logarithm of a product of powers.
    fn undo_exponentials(&self, kernel: &Expr, value: &Expr) -> Option<(Expr, Vec<Expr>)> {
        let is_real = self.over == Over::Reals;
        // A base that varies is not negative where the power is real.
        let logarithm = |factor: &Expr| {
            let (base, exponent) = factor.as_power().filter(|(base, _)| !base.is_zero())?;
            (!is_real || sign(base) != Some(Ordering::Less)).then(|| exponent * ln(base))
        };
        let inner = add(kernel
            .factors()
            .iter()
            .map(logarithm)
            .collect::<Option<Vec<_>>>()?);
        let inner = inner.rewrite(&mut |node| {
            node.argument_of(Func::Ln)
                .filter(|u| u.as_number().is_some())
                .map(split_logarithm)
        });

        let turns = if is_real {
            Expr::zero()
        } else {
            self.fresh_index(value)? * formula("2*pi*i", &[])
        };
        if value.is_zero() || self.is_out_of_range("0 < u", value) {
            return Some((inner, Vec::new()));
        }
        let principal = if is_real && value.as_number().is_some() {
            split_logarithm(value)
        } else {
            ln(value)
        };
        Some((inner, vec![principal + turns]))
    }

    /// The index of a new family; there can be only one.
    pub(super) fn fresh_index(&self, value: &Expr) -> Option<&Expr> {
        value.is_free_of(&self.index).then_some(&self.index)
    }

    /// The arguments at which `function` has `value`. In the table, `a` is the principal one, and
    /// `n` runs over the integers.
    fn preimages(&self, function: Func, value: &Expr) -> Option<Vec<Expr>> {
        use Func::*;
        let (range, texts): (_, &[_]) = match function {
            Sec | Csc | Sech | Csch | Coth if value.is_zero() => return Some(Vec::new()),
            Acot if value.is_zero() => return Some(Vec::new()),
            Cot if value.is_zero() => return self.preimages(Cos, value),
            Sec | Csc | Cot | Sech | Csch | Coth => {
                let reciprocal = [
                    (Sec, Cos),
                    (Csc, Sin),
                    (Cot, Tan),
                    (Sech, Cosh),
                    (Csch, Sinh),
                    (Coth, Tanh),
                ];

                return self.preimages(
                    reciprocal.iter().find(|pair| pair.0 == function)?.1,
                    &pow(value, -1),
                );
            }
            Sin if value.is_zero() => ("true", &["pi*n"]),
            Cos if value.is_zero() => ("true", &["pi/2 + pi*n"]),
            Cos if *value == -1 => ("true", &["pi + 2*pi*n"]),
            Sin => ("-1 <= u and u <= 1", &["a + 2*pi*n", "pi - a + 2*pi*n"]),
            Cos => ("-1 <= u and u <= 1", &["a + 2*pi*n", "-a + 2*pi*n"]),
            Tan => ("true", &["a + pi*n"]),
            Sinh | Cosh | Tanh if self.over == Over::Complexes => match function {
                Sinh => ("true", &["a + 2*pi*i*n", "pi*i - a + 2*pi*i*n"]),
                Cosh => ("true", &["a + 2*pi*i*n", "-a + 2*pi*i*n"]),
                _ => ("true", &["a + pi*i*n"]),
            },
            Cosh => ("1 <= u", &["a", "-a"]),
            Tanh => ("-1 < u and u < 1", &["a"]),
            Sinh => ("true", &["a"]),
            Ln => return Some(vec![exp(value)]),
            Erf | Erfi | Si | Shi if value.is_zero() && self.over == Over::Reals => {
                return Some(vec![Expr::zero()]);
            }
            Gamma | Factorial if value.is_zero() => return Some(Vec::new()),
            _ => return Some(vec![call(function.inverse()?, [value])]),
        };
        if self.is_out_of_range(range, value) {
            return Some(Vec::new());
        }

        let index = if texts[0].contains("*n") {
            self.fresh_index(value)?
        } else {
            &self.index
        };
        let angle = principal_angle(function, value)?;
        Some(
            texts
                .iter()
                .map(|text| formula(text, &[("a", &angle), ("n", index)]))
                .collect(),
        )
    }
}

/// The inverse of `function` at `value`, as a rational multiple of pi if it is one.
fn principal_angle(function: Func, value: &Expr) -> Option<Expr> {
    let angle = call(function.inverse()?, [value]);
    if !function.is_trigonometric()
        || !angle.calls(Func::is_inverse_trigonometric)
        || value.as_number().is_some()
    {
        return Some(angle);
    }
    let guess = guess_rational(&(&angle / Expr::pi())).map(|turns| Expr::pi() * Expr::from(turns));
    let is_right = |guess: &Expr| {
        budget::attempt(budget::CONFIRM_INVERSE, || {
            is_zero(&(call(function, [guess]) - value))
        }) == Ok(Some(true))
    };
    Some(guess.filter(is_right).unwrap_or(angle))
}
