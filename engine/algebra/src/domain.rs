//! Where an expression is defined, and where it is real.

use axiom_core::{Expr, Func, formula};

/// Conditions on the variables. The evaluator gathers them before an expression becomes canonical, so that `x/x`
/// keeps its hole.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// Needed for a value to exist at all, such as `x != 0`.
    pub defined: Vec<Expr>,
    /// Needed as well for every part to be real, such as `0 <= x`.
    pub real: Vec<Expr>,
    /// Those of `real` that are needed even where every exponent that varies is whole.
    pub always_real: Vec<Expr>,
}

impl Domain {
    /// Piecewise branches are left out: each restricts only the points where it applies.
    pub fn of(expr: &Expr) -> Self {
        let mut domain = Self::default();
        domain.add_all_of(expr);
        domain
    }

    pub fn add_all_of(&mut self, expr: &Expr) {
        if expr.is_constant()
            || matches!(expr.as_call(), Some((Func::Piecewise | Func::RootSum, _)))
        {
            return;
        }
        expr.children()
            .iter()
            .for_each(|child| self.add_all_of(child));
        if let Some((base, exponent)) = expr.as_power() {
            self.add_power(base, exponent);
        } else if let Some((function, arguments)) = expr.as_call() {
            self.add_call(function, arguments);
        }
    }

    pub fn extend(&mut self, other: &Domain) {
        other
            .defined
            .iter()
            .for_each(|condition| push(&mut self.defined, condition.clone()));
        other
            .real
            .iter()
            .for_each(|condition| push(&mut self.real, condition.clone()));
        other
            .always_real
            .iter()
            .for_each(|condition| push(&mut self.always_real, condition.clone()));
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.defined.iter().chain(&self.real)
    }

    pub fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.real.is_empty()
    }

    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        let [defined, real, always_real] = [&self.defined, &self.real, &self.always_real]
            .map(|conditions| conditions.iter().map(&mut change).collect());
        Self {
            defined,
            real,
            always_real,
        }
    }

    /// A power whose exponent varies is taken as real only for a base that is not negative, although isolated whole
    /// exponents give real values too.
    pub fn add_power(&mut self, base: &Expr, exponent: &Expr) {
        if base.is_constant() {
            return;
        }
        let bindings = [("u", base), ("v", exponent)];
        if !base.is_nonzero() && !exponent.is_nonnegative() {
            push(
                &mut self.defined,
                formula(
                    if exponent.is_negative() {
                        "u != 0"
                    } else {
                        "u != 0 or v > 0"
                    },
                    &bindings,
                ),
            );
        }
        if !base.is_nonnegative() && !exponent.is_integer() {
            let condition = formula("0 <= u", &bindings);
            if exponent.is_constant() {
                push(&mut self.always_real, condition.clone());
            }
            push(&mut self.real, condition);
        }
    }

    pub fn add_call(&mut self, function: Func, arguments: &[Expr]) {
        use Func::*;
        let Some(argument) = arguments
            .last()
            .filter(|last| !last.is_constant() || function == LambertW)
        else {
            return;
        };
        let (argument, defined, real): (_, &[&str], &[&str]) = match function {
            Ln | Ci | Chi | BesselY | BesselK if !argument.is_positive() => {
                (argument, &["u != 0"], &["0 < u"])
            }
            Tan | Sec => (argument, &["cos(u) != 0"], &[]),
            Cot | Csc => (argument, &["sin(u) != 0"], &[]),
            Coth | Csch | Acsch | Ei | Mod => (argument, &["u != 0"], &[]),
            Asin | Acos => (argument, &[], &["-1 <= u", "u <= 1"]),
            Asec | Acsc => (argument, &["u != 0"], &["1 <= u^2"]),
            Acosh => (argument, &[], &["1 <= u"]),
            Atanh => (argument, &["u^2 != 1"], &["-1 < u", "u < 1"]),
            Acoth => (argument, &["u^2 != 1"], &["1 < u^2"]),
            Asech => (argument, &["u != 0"], &["0 < u", "u <= 1"]),
            Li => (argument, &["u != 1"], &["0 <= u"]),
            Zeta => (argument, &["u != 1"], &[]),
            Polylog => (argument, &[], &["u <= 1"]),
            Gamma | Digamma | Polygamma if !argument.is_positive() => {
                (argument, &["0 < u or sin(pi*u) != 0"], &[])
            }
            Factorial if !argument.is_nonnegative() => {
                (argument, &["-1 < u or sin(pi*u) != 0"], &[])
            }
            LambertW if arguments[0].is_constant() => return,
            LambertW => (
                &arguments[0],
                &[],
                &["-exp(-1) <= u", "u < 0"][..arguments.len()],
            ),
            _ => return,
        };
        defined
            .iter()
            .for_each(|text| push(&mut self.defined, formula(text, &[("u", argument)])));
        for condition in real.iter().map(|text| formula(text, &[("u", argument)])) {
            push(&mut self.always_real, condition.clone());
            push(&mut self.real, condition);
        }
    }
}

/// Repeats are looked for among the latest only, so that a long input stays linear.
fn push(conditions: &mut Vec<Expr>, condition: Expr) {
    if !conditions
        .iter()
        .rev()
        .take(64)
        .any(|known| *known == condition)
    {
        conditions.push(condition);
    }
}
