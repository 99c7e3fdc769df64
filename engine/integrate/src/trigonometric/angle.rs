//! One angle of which every trigonometric argument is a whole multiple, up to a constant.

use axiom_algebra::{Tidy, multiplied_out, shorter, tidy};
use axiom_core::{
    Expr, Facts, Func, add, call, expand, formula, linear_coefficients, mul, pow, sin, sinh,
};

use crate::substitution::{common_unit, ratio};

const MAX_MULTIPLE: i64 = 40;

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
    pub fn of(f: &Expr, x: &Expr) -> Option<Self> {
        let is_wave = |function: Func| function.is_trigonometric() || function.is_hyperbolic();
        let calls = f.find_all(|node| {
            node.as_call().is_some_and(|(function, arguments)| {
                is_wave(function) && linear_coefficients(&arguments[0], x).is_some()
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

    /// The function `offset` places after the sine in the table, of `argument`.
    pub fn wave(&self, offset: usize, argument: &Expr) -> Expr {
        call(
            Func::ALL[if self.e > 0 { Func::Sin } else { Func::Sinh } as usize + offset],
            [argument],
        )
    }

    pub fn variable(&self) -> &Expr {
        &self.x
    }

    pub fn half_tangent(&self) -> Expr {
        self.wave(2, &(&self.theta / 2))
    }

    /// Writes the functions of multiples of the angle in the stand-ins.
    pub fn expanded(&self, expr: &Expr) -> Expr {
        let first = if self.e > 0 { Func::Sin } else { Func::Sinh } as usize;
        expr.rewrite(&mut |node| {
            let (function, [argument]) = node.as_call()? else {
                return None;
            };
            let text = ["s", "c", "s/c", "c/s", "1/c", "1/s"]
                .get((function as usize).checked_sub(first)?)?;
            let count = ratio(&linear_coefficients(argument, &self.x)?.1, &self.slope)?
                .to_i64()
                .filter(|count| count.abs() <= MAX_MULTIPLE)?;
            let phase = multiplied_out(&(argument - count * &self.theta));
            let turn = |(s, c): (Expr, Expr), (ds, dc): (&Expr, &Expr)| {
                (
                    expand(&(&s * dc + &c * ds)),
                    expand(&(c * dc - self.e * s * ds)),
                )
            };
            let multiple = (0..count.abs()).fold((Expr::zero(), Expr::one()), |pair, _| {
                turn(pair, (&(&self.s * count.signum()), &self.c))
            });
            let (s, c) = turn(multiple, (&self.wave(0, &phase), &self.wave(1, &phase)));
            Some(formula(text, &[("s", &s), ("c", &c)]))
        })
    }

    /// Puts the functions back for the stand-ins, with tangents and secants for quotients.
    pub fn restored(&self, expr: &Expr) -> Expr {
        expr.replace(&mut |node| {
            let is_stand_in = |factor: &&Expr| {
                factor.base_and_exponent().1.as_i64().is_some()
                    && [&self.s, &self.c].contains(&factor.base_and_exponent().0)
            };
            let power_of = |stand_in: &Expr| {
                node.factors()
                    .iter()
                    .filter(is_stand_in)
                    .find(|factor| factor.base_and_exponent().0 == stand_in)
                    .and_then(|factor| factor.base_and_exponent().1.as_i64())
            };
            let (up, across) = match (power_of(&self.s), power_of(&self.c)) {
                (None, None) => return None,
                (up, across) => (up.unwrap_or(0), across.unwrap_or(0)),
            };
            let power = |offset: usize, count: i64| pow(self.wave(offset, &self.theta), count);
            let plain = power(if up < 0 { 5 } else { 0 }, up.abs())
                * power(if across < 0 { 4 } else { 1 }, across.abs());
            let monomial = match () {
                _ if up > 0 && across < 0 && up <= -across => {
                    shorter(power(2, up) * power(4, -across - up), plain)
                }
                _ if up < 0 && across > 0 && across <= -up => {
                    shorter(power(3, across) * power(5, -across - up), plain)
                }
                _ => plain,
            };
            Some(
                mul(node
                    .factors()
                    .iter()
                    .filter(|factor| !is_stand_in(factor))
                    .map(|factor| self.restored(factor))
                    .collect::<Vec<_>>())
                    * monomial,
            )
        })
    }
}

/// Writes sines and cosines of multiples of `t` through those of `t`, which an inverse function then makes algebraic.
pub(crate) fn in_single_angle(expr: &Expr, t: &Expr) -> Expr {
    let hyperbolic = expr.calls(Func::is_hyperbolic);
    let Some(angle) = Angle::of(&if hyperbolic { sinh(t) } else { sin(t) }, t) else {
        return expr.clone();
    };
    let halved = expr.subs(
        &angle.half_tangent(),
        &(angle.wave(0, t) / (1 + angle.wave(1, t))),
    );
    angle.restored(&angle.expanded(&halved).rewrite(&mut |node| {
        (node.is_sum() && node.is_free_of(t)).then(|| tidy(node, Tidy::In(&angle.s)))
    }))
}

/// Writes the sines and cosines of commensurable angles through those of one.
pub(crate) fn in_common_angle(expr: &Expr, x: &Expr) -> Expr {
    Angle::of(expr, x)
        .filter(|angle| !angle.is_single)
        .map_or_else(
            || expr.clone(),
            |angle| angle.restored(&angle.expanded(expr)),
        )
}
