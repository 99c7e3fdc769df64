//! An expression compiled to closures over doubles. NaN stands for "no real value".

use axiom_core::function::Double;
use axiom_core::{Expr, Func, Kind, budget};
use axiom_numeric::{Evaluator, Interval};

use crate::Point;

/// Takes the values of at most two variables. A condition gives 1 or 0.
pub(crate) type Compiled = Box<dyn Fn(Point) -> f64>;

pub(crate) fn compile(expr: &Expr, variables: &[Expr]) -> Compiled {
    budget::charge(1);
    if let Some(index) = variables.iter().position(|variable| variable == expr) {
        return Box::new(move |point| point[index]);
    }
    if expr.is_constant() && !expr.is_condition() || expr.as_bool().is_some() {
        let value = expr
            .as_bool()
            .map_or_else(|| precise(expr, &[], [0.0; 2]), f64::from);
        return Box::new(move |_| value);
    }

    let all = |parts: &[Expr]| {
        parts
            .iter()
            .map(|part| compile(part, variables))
            .collect::<Vec<_>>()
    };
    match expr.kind() {
        // `abs(exp(i*x))` is real although its parts are not.
        Kind::Call(Func::Abs | Func::Re | Func::Im | Func::Arg, parts)
            if !is_plainly_real(&parts[0]) =>
        {
            by_intervals(expr, variables)
        }

        Kind::Sum(terms) => fold(all(terms), |a, b| a + b),
        Kind::Product(factors) => fold(all(factors), |a, b| a * b),
        Kind::Power(_) if let Some(exponent) = expr.as_exp() => {
            let exponent = compile(exponent, variables);
            Box::new(move |point| exponent(point).exp())
        }
        Kind::Power(parts) => fold(all(parts), f64::powf),

        // Where one alternative has no value, another may hold.
        Kind::Call(Func::Or, parts) => {
            let parts = all(parts);
            Box::new(move |point| {
                parts
                    .iter()
                    .map(|part| part(point))
                    .fold(f64::NAN, f64::max)
            })
        }
        Kind::Call(Func::Piecewise, parts) => piecewise(all(parts)),
        Kind::Call(function, parts) => match function.row().double {
            Double::Unary(apply) => {
                let argument = compile(&parts[0], variables);
                Box::new(move |point| apply(argument(point)))
            }
            Double::Fold(combine) => fold(all(parts), combine),
            Double::None => by_intervals(expr, variables),
        },
        _ => by_intervals(expr, variables),
    }
}

fn is_plainly_real(expr: &Expr) -> bool {
    !expr.contains(&Expr::i())
}

fn fold(parts: Vec<Compiled>, combine: fn(f64, f64) -> f64) -> Compiled {
    let strict = move |a: f64, b: f64| {
        if a.is_nan() || b.is_nan() {
            f64::NAN
        } else {
            combine(a, b)
        }
    };
    Box::new(move |point| {
        parts
            .iter()
            .map(|part| part(point))
            .reduce(strict)
            .unwrap_or(f64::NAN)
    })
}

fn piecewise(parts: Vec<Compiled>) -> Compiled {
    Box::new(move |point| {
        let branch = parts
            .chunks(2)
            .find(|branch| branch.len() == 1 || branch[0](point) == 1.0);
        branch.map_or(f64::NAN, |branch| branch[branch.len() - 1](point))
    })
}

fn by_intervals(expr: &Expr, variables: &[Expr]) -> Compiled {
    let (expr, variables) = (expr.clone(), variables.to_vec());
    Box::new(move |point| precise(&expr, &variables, point))
}

/// The value from intervals, with the precision raised until cancellation no longer spoils it.
pub(crate) fn precise(expr: &Expr, variables: &[Expr], point: Point) -> f64 {
    for bits in [96, 384, 1536] {
        let bind = |evaluator: Evaluator, (variable, value): (&Expr, f64)| {
            evaluator.with(variable, Interval::between(bits, value, value))
        };
        let Ok(value) = variables
            .iter()
            .zip(point)
            .fold(Evaluator::new(bits), bind)
            .enclose_real(expr)
        else {
            break;
        };
        let (low, high) = (value.lo.to_f64(), value.hi.to_f64());
        if low == high || high - low <= 1e-14 * low.abs().max(1e-200) {
            return if value.contains_zero() {
                0.0
            } else {
                value.middle().to_f64()
            };
        }
    }
    f64::NAN
}
