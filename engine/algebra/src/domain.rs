//! Where an expression is defined, and where it is real.

use axiom_core::{Expr, Func, formula};

/// Conditions on the variables. The evaluator gathers them before an expression becomes canonical,
/// so that `x/x` keeps its hole.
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
    /// The domain of an expression. Piecewise branches are left out: each restricts only the points
    /// where it applies.
    pub fn of(expr: &Expr) -> Self {
        let mut domain = Self::default();
        domain.add_all_of(expr);
        domain
    }

    /// Adds the conditions of every power and call in an expression.
    pub fn add_all_of(&mut self, expr: &Expr) {
        if expr.is_constant()
            || matches!(expr.as_call(), Some((Func::Piecewise | Func::RootSum, _)))
        {
            return;
        }
        for child in expr.children() {
            self.add_all_of(child);
        }
        if let Some((base, exponent)) = expr.as_power() {
            self.add_power(base, exponent);
        } else if let Some((function, arguments)) = expr.as_call() {
            self.add_call(function, arguments);
        }
    }

    /// Adds the conditions of another domain.
    pub fn extend(&mut self, other: &Domain) {
        for (own, added) in [
            (&mut self.defined, &other.defined),
            (&mut self.real, &other.real),
            (&mut self.always_real, &other.always_real),
        ] {
            for condition in added {
                push(own, condition.clone());
            }
        }
    }

    /// The conditions for a real value.
    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.defined.iter().chain(&self.real)
    }

    /// Whether nothing restricts the variables.
    pub fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.real.is_empty()
    }

    /// Applies `change` to each condition.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        let [defined, real, always_real] = [&self.defined, &self.real, &self.always_real]
            .map(|conditions| conditions.iter().map(&mut change).collect());
        Self {
            defined,
            real,
            always_real,
        }
    }

    /// A power whose exponent varies is taken as real only for a base that is not negative,
    /// although isolated whole exponents give real values too.
    pub fn add_power(&mut self, base: &Expr, exponent: &Expr) {
        if base.is_constant() {
            return;
        }
        let bindings = [("u", base), ("v", exponent)];
        if !base.is_nonzero() && !exponent.is_nonnegative() {
            let text = if exponent.is_negative() {
                "u != 0"
            } else {
                "u != 0 or v > 0"
            };
            push(&mut self.defined, formula(text, &bindings));
        }
        if !base.is_nonnegative() && !exponent.is_integer() {
            let condition = formula("0 <= u", &bindings);
            if exponent.is_constant() {
                push(&mut self.always_real, condition.clone());
            }
            push(&mut self.real, condition);
        }
    }

    /// Adds what this one call needs of its arguments, as the function table states it.
    pub fn add_call(&mut self, function: Func, arguments: &[Expr]) {
        let conditions = function.conditions(arguments);
        for condition in conditions.defined {
            push(&mut self.defined, condition);
        }
        for condition in conditions.real {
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
