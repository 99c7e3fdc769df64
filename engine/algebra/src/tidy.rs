//! Shortens what an algorithm has found.
//!
//! The value never changes where the expression is defined. Length is the count of numbers and
//! names, [`Expr::leaves`]. A form that runs out of its share of the budget is passed over.

use axiom_core::{
    Constant, Expr, Func, Kind, budget, call, exp, expand, memo, notes, real_and_imaginary,
};

use crate::{Ring, factor, is_zero, normal, simplify};

/// How many leaves longer than the simplified form an expanded one may be, and still be preferred.
const EXPANSION_ALLOWANCE: usize = 4;

/// Which forms [`tidy`] tries, from the cheapest style to the most thorough.
#[derive(Clone, Copy, Debug)]
pub enum Tidy<'a> {
    /// Rational arithmetic alone, collected by the powers of this variable.
    In(&'a Expr),
    /// The same, for an expression that has no main variable.
    Constant,
    /// Multiplied out, or one fraction where that is shorter. For the entries of a matrix.
    Entry,
    /// [`simplify()`], if it ends within this share of the budget.
    Within(u64),
    /// [`simplify()`], only if it saves a leaf. For transforms, whose tables give good forms.
    IfShorter,
    /// A sum of terms, unless [`simplify()`] is much shorter. For solutions of linear equations.
    Expanded,
    /// The shortest form, expanded ones included, without `i` if possible. For definite integrals.
    Value,
    /// The shortest form, factored ones included, without `i` if possible. For sums and products.
    Factored,
}

/// A short form of `expr` in the given style. It leaves no notes.
///
/// ```
/// use axiom_algebra::{Tidy, tidy};
/// use axiom_core::{Expr, formula};
///
/// let fraction = formula("(x^2 - 1)/(x - 1)", &[]);
/// assert_eq!(tidy(&fraction, Tidy::In(&Expr::symbol("x"))).to_string(), "x + 1");
/// ```
pub fn tidy(expr: &Expr, style: Tidy) -> Expr {
    match style {
        Tidy::In(x) => by_rational_arithmetic(expr, x),
        Tidy::Constant => by_rational_arithmetic(expr, &Expr::pi()),
        Tidy::Entry => expanded_or_normal(expr),
        Tidy::Within(share) => within(share, || simplify(expr)).unwrap_or_else(|| expr.clone()),
        Tidy::IfShorter => shorter(expr.clone(), tidy(expr, Tidy::Within(budget::TIDY_RESULT))),
        Tidy::Expanded => preferring_expanded(expr),
        Tidy::Value => shortest_value(expr),
        Tidy::Factored => preferring_factored(expr),
    }
}

/// The first of the shortest forms that are defined.
pub fn shortest(forms: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    forms
        .into_iter()
        .filter(|form| !form.is_undefined())
        .min_by_key(Expr::leaves)
}

/// `first`, unless `second` is defined and strictly shorter.
pub fn shorter(first: Expr, second: Expr) -> Expr {
    if second.leaves() < first.leaves() && !second.is_undefined() {
        second
    } else {
        first
    }
}

/// One fraction with its numerator and denominator multiplied out, so that radicals and `i` reduce.
pub fn multiplied_out(expr: &Expr) -> Expr {
    if matches!(expr.kind(), Kind::Number(_) | Kind::Symbol(_)) {
        return expr.clone();
    }
    let mut ring = Ring::in_variable(&Expr::pi()).with_opaque_exponents();
    ring.convert(expr)
        .map_or_else(|| expr.clone(), |value| ring.quotient(&value))
}

fn within<T>(share: u64, work: impl FnOnce() -> T) -> Option<T> {
    budget::attempt(share, || notes::quietly(work)).ok()
}

fn has_i(expr: &Expr) -> bool {
    expr.contains(&Expr::i())
}

/// The real part, if the imaginary part is proved to vanish.
fn as_real(expr: &Expr) -> Option<Expr> {
    let (re, im) = real_and_imaginary(expr)?;
    (is_zero(&im) == Some(true)).then_some(re)
}

fn by_rational_arithmetic(expr: &Expr, x: &Expr) -> Expr {
    if expr.leaves() <= 2 {
        return expr.clone();
    }
    memo::remembered(&[expr.clone(), x.clone()], shortest_fraction)
}

fn shortest_fraction([expr, x]: &[Expr; 2]) -> Expr {
    let combine = |expr: &Expr| {
        let mut ring = Ring::in_variable(x).with_opaque_exponents();
        ring.convert(expr)
            .map_or_else(|| expr.clone(), |value| ring.short_form(&value))
    };
    let combined = combine(expr);
    let best = shorter(expr.clone(), combined.clone());

    // Powers of a radical reduce on the way back to an expression, which may let more cancel.
    let is_fraction = |exponent: &Expr| !exponent.is_integer() && exponent.as_number().is_some();
    let is_radical = |node: &Expr| {
        node.is(Constant::I)
            || node
                .as_power()
                .is_some_and(|(_, exponent)| is_fraction(exponent))
    };
    if expr.any(&is_radical) {
        let reduced = multiplied_out(&combined);
        if reduced != *expr {
            return shorter(best, combine(&reduced));
        }
    }
    best
}

fn expanded_or_normal(expr: &Expr) -> Expr {
    if expr.as_number().is_some() {
        return expr.clone();
    }
    [expand(expr), normal(expr), expr.clone()]
        .into_iter()
        .min_by_key(Expr::leaves)
        .expect("there are three forms")
}

fn preferring_expanded(expr: &Expr) -> Expr {
    let simplified = tidy(expr, Tidy::Within(budget::TIDY_ODE_SOLUTION));
    let expanded = expand(expr);
    if expanded.leaves() <= simplified.leaves() + EXPANSION_ALLOWANCE {
        expanded
    } else {
        simplified
    }
}

fn shortest_value(value: &Expr) -> Expr {
    if value.leaves() <= 2 || value.has_infinity() {
        return value.clone();
    }
    let expanded = within(budget::TIDY_QUICKLY, || expand(value)).unwrap_or_else(|| value.clone());
    let best = shorter(expanded.clone(), tidy(value, Tidy::Constant));
    let Some(simplified) = within(budget::TIDY_RESULT, || simplify(&best)) else {
        return best;
    };

    if has_i(&best) {
        if !has_i(&simplified) {
            return simplified;
        }
        if let Some(real) = as_real(&expanded) {
            return shorter(expand(&real), simplify(&real));
        }
    }
    shorter(best, simplified)
}

/// Joins the terms `c*exp(u)` and `c*exp(-u)` of a constant into `2*c*cosh(u)`, and likewise for
/// `sinh`. `None` if there are none.
fn with_hyperbolic_pairs(value: &Expr) -> Option<Expr> {
    let exponent_in = |term: &Expr| {
        let mut powers = term.factors().iter().map(Expr::base_and_exponent);
        let (_, exponent) = powers.find(|(base, _)| base.is(Constant::E))?;
        exponent.is_positive().then_some(exponent)
    };
    let terms = value.terms();
    let mut joined = value.clone();
    for (term, u) in terms
        .iter()
        .filter_map(|term| Some((term, exponent_in(term)?)))
    {
        let mirrored = term * exp(-2 * &u);
        for (partner, function) in [(-&mirrored, Func::Sinh), (mirrored, Func::Cosh)] {
            if terms.contains(&partner) {
                joined = joined - term - partner + 2 * term * exp(-&u) * call(function, [&u]);
            }
        }
    }
    (value.is_constant() && terms.len() > 2 && joined != *value).then_some(joined)
}

fn preferring_factored(value: &Expr) -> Expr {
    let mut forms = vec![
        within(budget::TIDY_SUM, || simplify(value)),
        with_hyperbolic_pairs(value),
    ];
    if !value.is_constant() {
        forms.push(within(budget::TIDY_SUM, || factor(value)));
    }
    if has_i(value) {
        forms.push(within(budget::TIDY_SUM, || Some(simplify(&as_real(value)?))).flatten());
    }
    forms
        .into_iter()
        .flatten()
        .chain([value.clone()])
        .min_by_key(|form| (has_i(form), form.leaves()))
        .expect("the value itself is a form")
}
