//! Rewrites among trigonometric and hyperbolic forms. Each holds for complex arguments too.

use axiom_core::{Expr, Func, Number, add, budget, call, expand, formula, mul, pow};

use crate::{as_exponentials, normal};

/// Multiple angles are unfolded up to this size.
const MAX_MULTIPLE: i64 = 200;

/// The circular functions or the hyperbolic ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Family {
    pub sine: Func,
    pub cosine: Func,
    pub tangent: Func,
    /// `cosine^2 + sign*sine^2 = 1`.
    pub sign: i64,
}

pub(crate) const CIRCULAR: Family = Family {
    sine: Func::Sin,
    cosine: Func::Cos,
    tangent: Func::Tan,
    sign: 1,
};
pub(crate) const HYPERBOLIC: Family = Family {
    sine: Func::Sinh,
    cosine: Func::Cosh,
    tangent: Func::Tanh,
    sign: -1,
};

impl Family {
    /// The family of a call, its place among sin, cos, tan, cot, sec and csc, and its argument.
    pub fn of(node: &Expr) -> Option<(Family, usize, &Expr)> {
        let (function, [argument]) = node.as_call()? else {
            return None;
        };
        let family = if function.is_trigonometric() {
            CIRCULAR
        } else {
            function.is_hyperbolic().then_some(HYPERBOLIC)?
        };
        Some((family, function as usize - family.sine as usize, argument))
    }

    pub fn pair(self, angle: &Expr) -> [Expr; 2] {
        [call(self.sine, [angle]), call(self.cosine, [angle])]
    }

    /// The sine and cosine of a sum, from those of its two parts.
    fn added(self, [s, c]: &[Expr; 2], [t, d]: &[Expr; 2]) -> [Expr; 2] {
        [
            expand(&(s * d + c * t)),
            expand(&(c * d - s * t * self.sign)),
        ]
    }

    fn multiplied(self, pair: &[Expr; 2], count: i64) -> [Expr; 2] {
        let [sine, cosine] =
            (1..count.abs()).fold(pair.clone(), |total, _| self.added(&total, pair));
        [sine * count.signum(), cosine]
    }
}

/// The function at `position` among sin, cos, tan, cot, sec and csc, from a sine and a cosine.
pub(crate) fn from_pair(position: usize, [sine, cosine]: &[Expr; 2]) -> Expr {
    formula(
        ["s", "c", "s/c", "c/s", "1/c", "1/s"][position],
        &[("s", sine), ("c", cosine)],
    )
}

/// Leaves only sines and cosines.
pub fn as_sines_and_cosines(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        Family::of(node)
            .filter(|found| found.1 > 1)
            .map(|(family, position, u)| from_pair(position, &family.pair(u)))
    })
}

/// Applies the addition formulas, down to the multiple of each shape of angle that `unit` gives.
pub(crate) fn expand_angles_to(expr: &Expr, unit: &impl Fn(&Number, &Expr) -> Number) -> Expr {
    expr.rewrite(&mut |node| {
        let (family, position, argument) = Family::of(node)?;
        let pairs = expand(argument).terms().to_vec().into_iter().map(|term| {
            let (multiple, shape) = term.split_coefficient();
            let unit = unit(&multiple, &shape);
            match (multiple / &unit)
                .to_i64()
                .filter(|count| (1..=MAX_MULTIPLE).contains(&count.abs()))
            {
                Some(count) if shape != Expr::pi() => {
                    family.multiplied(&family.pair(&(shape * Expr::from(unit))), count)
                }
                _ => family.pair(&term),
            }
        });
        let pair = pairs.reduce(|total, pair| family.added(&total, &pair))?;
        (pair != family.pair(argument)).then(|| from_pair(position, &pair))
    })
}

/// Applies the addition and multiple-angle formulas.
pub fn expand_angles(expr: &Expr) -> Expr {
    expand_angles_to(expr, &|multiple, _| {
        Number::from(multiple.denominator()).recip()
    })
}

/// Lowers the powers of the cosines, or else of the sines, by Pythagoras.
pub fn lower_squares(expr: &Expr, of_cosines: bool) -> Expr {
    expr.rewrite(&mut |node| {
        let (base, exponent) = node.as_power()?;
        let (family, _, argument) =
            Family::of(base).filter(|found| found.1 == usize::from(of_cosines))?;
        let (count, [sine, cosine]) = (
            exponent.as_i64().filter(|count| count.abs() > 1)?,
            family.pair(argument),
        );
        let square = if of_cosines {
            1 - pow(sine, 2) * family.sign
        } else {
            (1 - pow(cosine, 2)) * family.sign
        };
        Some(pow(square, count / 2) * pow(base, count % 2))
    })
}

/// Turns products and powers of sines and cosines into sums.
pub fn linearize(expr: &Expr) -> Expr {
    let as_sinusoid = |factor: &Expr| {
        let (base, exponent) = factor.base_and_exponent();
        let (family, position, angle) = Family::of(base).filter(|found| found.1 < 2)?;
        Some((
            family,
            position,
            angle.clone(),
            exponent.as_i64().filter(|count| *count > 0)?,
        ))
    };

    // Each term has at most one sine or cosine of each family.
    let times_sinusoid = |term: &Expr, family: Family, position: usize, b: &Expr| {
        let own = |factor: &Expr| {
            as_sinusoid(factor)
                .filter(|sinusoid| sinusoid.0 == family)
                .map(|sinusoid| (factor.clone(), sinusoid.1, sinusoid.2))
        };
        let Some((factor, other, a)) = term.factors().iter().find_map(own) else {
            return vec![term * &family.pair(b)[position]];
        };
        let ([sum, difference], half) = (
            [&a + b, &a - b].map(|angle| family.pair(&angle)),
            term / factor / 2,
        );
        let parts = match (other, position) {
            (0, 0) => [&difference[1] * family.sign, &sum[1] * -family.sign],
            (0, _) => [sum[0].clone(), difference[0].clone()],
            (_, 0) => [sum[0].clone(), -&difference[0]],
            _ => [sum[1].clone(), difference[1].clone()],
        };
        parts
            .iter()
            .map(|part| axiom_core::distribute(&(part * &half)))
            .collect()
    };

    add(expand(expr).terms().iter().map(|term| {
        let mut total = mul(term
            .factors()
            .iter()
            .filter(|factor| as_sinusoid(factor).is_none())
            .cloned());
        for (family, position, angle, count) in term.factors().iter().filter_map(as_sinusoid) {
            budget::charge(count as u64);
            for _ in 0..count {
                total = add(total
                    .terms()
                    .iter()
                    .flat_map(|term| times_sinusoid(term, family, position, &angle)));
            }
        }
        total
    }))
}

/// In terms of the tangent of half the angle, which has no value where the angle is an odd multiple
/// of pi.
pub fn half_tangents(expr: &Expr) -> Expr {
    expr.replace(&mut |node| {
        let (family, position, argument) = Family::of(node)?;
        let t = call(family.tangent, [argument / 2]);
        let (square, twice) = (pow(&t, 2) * family.sign, 2 * &t);
        Some(from_pair(
            position,
            &[twice / (1 + &square), (1 - &square) / (1 + &square)],
        ))
    })
}

/// Replaces the trigonometric and hyperbolic functions by exponentials.
pub fn to_exponentials(expr: &Expr) -> Expr {
    expr.rewrite(&mut as_exponentials)
}

/// Euler's formula, for the imaginary part of each exponent.
pub fn from_exponentials(expr: &Expr) -> Expr {
    normal(&expr.rewrite(&mut |node| {
        let (real, imaginary) = expand(node.as_exp()?).split_terms(&Expr::i());
        let [sine, cosine] = CIRCULAR.pair(&expand(&(imaginary / Expr::i())));
        Some(axiom_core::exp(real) * (cosine + Expr::i() * sine))
    }))
}
