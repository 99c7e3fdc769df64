//! One angle of which every trigonometric argument is a whole multiple, up to a constant.

use axiom_algebra::{Tidy, multiplied_out, shorter, tidy};
use axiom_core::{
    Expr, Facts, Func, add, call, expand, formula, linear_coefficients, mul, pow, sin, sinh,
};

use crate::substitution::{common_unit, ratio};

const MAX_MULTIPLE: i64 = 40;

/// The angle `theta`, which is linear in `x` with this `slope`.
pub(crate) struct Angle {
    pub theta: Expr,
    pub slope: Expr,
    /// 1 for circular functions, and -1 for hyperbolic ones.
    pub e: i64,
    /// Stand-ins for the sine and the cosine.
    pub s: Expr,
    pub c: Expr,
    /// Whether every argument is the angle itself.
    pub is_single: bool,
    x: Expr,
}

impl Angle {
    /// `None` unless the arguments are linear, with slopes that are small multiples of one.
    pub fn of(f: &Expr, x: &Expr) -> Option<Self> {
        let is_trigonometric_or_hyperbolic =
            |function: Func| function.is_trigonometric() || function.is_hyperbolic();
        let calls = f.find_all(|node| {
            node.as_call().is_some_and(|(function, arguments)| {
                is_trigonometric_or_hyperbolic(function)
                    && linear_coefficients(&arguments[0], x).is_some()
            })
        });

        let is_hyperbolic = calls.first()?.as_call()?.0.is_hyperbolic();
        let arguments: Vec<&Expr> = calls
            .iter()
            .filter(|node| {
                node.as_call()
                    .is_some_and(|(function, _)| function.is_hyperbolic() == is_hyperbolic)
            })
            .map(|node| &node.children()[0])
            .collect();
        let slope_of = |argument: &Expr| linear_coefficients(argument, x).map(|(_, slope)| slope);
        let slope = arguments.iter().try_fold(Expr::zero(), |unit, argument| {
            common_unit(&unit, &slope_of(argument)?)
        })?;

        let multiples = arguments
            .iter()
            .map(|argument| {
                ratio(&slope_of(argument)?, &slope)?
                    .to_i64()
                    .filter(|count| count.abs() <= MAX_MULTIPLE)
            })
            .collect::<Option<Vec<_>>>()?;
        let (argument, count) = arguments
            .iter()
            .zip(&multiples)
            .min_by_key(|(argument, count)| (count.abs(), argument.size()))?;
        let e = if is_hyperbolic { -1 } else { 1 };

        let c = Expr::dummy(
            "c",
            if is_hyperbolic {
                Facts::POSITIVE
            } else {
                Facts::REAL
            },
        );
        let theta = add([*argument / *count]);
        Some(Self {
            is_single: arguments.iter().all(|argument| **argument == theta),
            theta,
            slope,
            e,
            s: Expr::dummy("s", Facts::REAL),
            c,
            x: x.clone(),
        })
    }

    /// A circular `function` of `argument`, or its hyperbolic kin if the angle is hyperbolic.
    pub fn apply(&self, function: Func, argument: &Expr) -> Expr {
        let shift = if self.e > 0 {
            0
        } else {
            Func::Sinh as usize - Func::Sin as usize
        };
        call(Func::ALL[function as usize + shift], [argument])
    }

    pub fn variable(&self) -> &Expr {
        &self.x
    }

    pub fn half_tangent(&self) -> Expr {
        self.apply(Func::Tan, &(&self.theta / 2))
    }

    /// Writes the functions of multiples of the angle in the stand-ins.
    pub fn expanded(&self, expr: &Expr) -> Expr {
        // The addition formulas, on pairs of a sine and a cosine.
        let turn = |(s, c): (Expr, Expr), (ds, dc): (&Expr, &Expr)| {
            (
                expand(&(&s * dc + &c * ds)),
                expand(&(c * dc - self.e * s * ds)),
            )
        };
        expr.rewrite(&mut |node| {
            let (function, [argument]) = node.as_call()? else {
                return None;
            };
            let is_own = if self.e > 0 {
                function.is_trigonometric()
            } else {
                function.is_hyperbolic()
            };
            if !is_own {
                return None;
            }

            if *argument == self.theta {
                return from_sine_and_cosine(function, &self.s, &self.c);
            }

            let (_, slope) = linear_coefficients(argument, &self.x)?;
            let count = ratio(&slope, &self.slope)?
                .to_i64()
                .filter(|n| n.abs() <= MAX_MULTIPLE)?;
            let phase = multiplied_out(&(argument - count * &self.theta));
            let multiple = (0..count.abs()).fold((Expr::zero(), Expr::one()), |pair, _| {
                turn(pair, (&(&self.s * count.signum()), &self.c))
            });
            let (s, c) = turn(
                multiple,
                (
                    &self.apply(Func::Sin, &phase),
                    &self.apply(Func::Cos, &phase),
                ),
            );
            from_sine_and_cosine(function, &s, &c)
        })
    }

    /// Puts the functions back for the stand-ins, with tangents and secants for quotients.
    pub fn restored(&self, expr: &Expr) -> Expr {
        let power_of = |stand_in: &Expr, factor: &Expr| {
            let (base, exponent) = factor.base_and_exponent();
            exponent.as_i64().filter(|_| base == stand_in)
        };
        expr.replace(&mut |node| {
            let [m, n] = [&self.s, &self.c].map(|stand_in| {
                node.factors()
                    .iter()
                    .find_map(|factor| power_of(stand_in, factor))
            });
            m.or(n)?;
            let monomial = self.monomial(m.unwrap_or(0), n.unwrap_or(0));
            let is_other = |factor: &&Expr| {
                power_of(&self.s, factor)
                    .or(power_of(&self.c, factor))
                    .is_none()
            };
            let others = node.factors().iter().filter(is_other);
            Some(mul(others.map(|factor| self.restored(factor))) * monomial)
        })
    }

    /// `sin^m*cos^n` of the angle, with no negative exponent.
    fn monomial(&self, m: i64, n: i64) -> Expr {
        let power = |function: Func, count: i64| pow(self.apply(function, &self.theta), count);
        let plain = power(if m < 0 { Func::Csc } else { Func::Sin }, m.abs())
            * power(if n < 0 { Func::Sec } else { Func::Cos }, n.abs());
        if 0 < m && m <= -n {
            shorter(power(Func::Tan, m) * power(Func::Sec, -n - m), plain)
        } else if 0 < n && n <= -m {
            shorter(power(Func::Cot, n) * power(Func::Csc, -n - m), plain)
        } else {
            plain
        }
    }
}

/// Writes sines and cosines of multiples of `t` through those of `t`, which an inverse function
/// then makes algebraic.
pub(crate) fn in_single_angle(expr: &Expr, t: &Expr) -> Expr {
    let sine = if expr.calls(Func::is_hyperbolic) {
        sinh(t)
    } else {
        sin(t)
    };
    let Some(angle) = Angle::of(&sine, t) else {
        return expr.clone();
    };
    let whole = expr.subs(
        &angle.half_tangent(),
        &(sine / (1 + angle.apply(Func::Cos, t))),
    );
    let expanded = angle.expanded(&whole).rewrite(&mut |node| {
        (node.is_sum() && node.is_free_of(t)).then(|| tidy(node, Tidy::In(&angle.s)))
    });
    angle.restored(&expanded)
}

/// Writes the sines and cosines of commensurable angles through those of one.
pub(crate) fn in_common_angle(expr: &Expr, x: &Expr) -> Expr {
    match Angle::of(expr, x) {
        Some(angle) if !angle.is_single => angle.restored(&angle.expanded(expr)),
        _ => expr.clone(),
    }
}

/// The value of a trigonometric or hyperbolic function, given the sine and cosine of its kind.
pub(crate) fn from_sine_and_cosine(function: Func, sine: &Expr, cosine: &Expr) -> Option<Expr> {
    let text = match function {
        Func::Sin | Func::Sinh => "s",
        Func::Cos | Func::Cosh => "c",
        Func::Tan | Func::Tanh => "s/c",
        Func::Cot | Func::Coth => "c/s",
        Func::Sec | Func::Sech => "1/c",
        Func::Csc | Func::Csch => "1/s",
        _ => return None,
    };
    Some(formula(text, &[("s", sine), ("c", cosine)]))
}
