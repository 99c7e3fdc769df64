//! A formula in several variables, compiled to closures over doubles. NaN stands for "no value".

use axiom_core::function::Double;
use axiom_core::{Expr, Kind};
use axiom_numeric::{Evaluator, Interval};

/// Takes a value for each variable.
pub type Compiled = Box<dyn Fn(&[f64]) -> f64>;

pub fn compile(expr: &Expr, variables: &[Expr]) -> Compiled {
    if let Some(index) = variables.iter().position(|variable| variable == expr) {
        return Box::new(move |point| point[index]);
    }
    if expr.is_constant() {
        let value = by_intervals(expr, &[], &[]);
        return Box::new(move |_| value);
    }

    let fold = |combine: fn(f64, f64) -> f64| -> Compiled {
        let parts: Vec<_> = expr
            .children()
            .iter()
            .map(|part| compile(part, variables))
            .collect();
        Box::new(move |point| {
            parts
                .iter()
                .map(|part| part(point))
                .reduce(combine)
                .unwrap_or(f64::NAN)
        })
    };
    match expr.kind() {
        Kind::Sum(_) => fold(|a, b| a + b),
        Kind::Product(_) => fold(|a, b| a * b),
        Kind::Power(_) => fold(f64::powf),
        Kind::Call(function, parts) if let Double::Unary(apply) = function.row().double => {
            let argument = compile(&parts[0], variables);
            Box::new(move |point| apply(argument(point)))
        }
        _ => {
            let (expr, variables) = (expr.clone(), variables.to_vec());
            Box::new(move |point| by_intervals(&expr, &variables, point))
        }
    }
}

fn by_intervals(expr: &Expr, variables: &[Expr], point: &[f64]) -> f64 {
    let bind = |evaluator: Evaluator, (variable, &value): (&Expr, &f64)| {
        evaluator.with(variable, Interval::between(96, value, value))
    };
    let mut evaluator = variables.iter().zip(point).fold(Evaluator::new(96), bind);
    evaluator
        .enclose_real(expr)
        .map_or(f64::NAN, |value| value.middle().to_f64())
}
