//! Laplace pairs that the rules of shifting and differentiation do not reach. Both sides are
//! written in `x`.

use axiom_algebra::decide;
use axiom_core::{Expr, formula, notes};

/// A function and its transform. Names other than `x` stand for constants.
pub(super) struct Pair {
    pub matches: &'static str,
    /// Noted as a condition where it is not decided.
    pub when: &'static str,
    pub gives: &'static str,
}

const fn pair(matches: &'static str, when: &'static str, gives: &'static str) -> Pair {
    Pair {
        matches,
        when,
        gives,
    }
}

#[rustfmt::skip]
pub(super) const FORWARD: &[Pair] = &[
    pair("x^n", "n > -1", "gamma(n + 1)/x^(n + 1)"),
    pair("sin(a + b*x)", "true", "(b*cos(a) + x*sin(a))/(x^2 + b^2)"),
    pair("cos(a + b*x)", "true", "(x*cos(a) - b*sin(a))/(x^2 + b^2)"),
    pair("sinh(a + b*x)", "true", "(b*cosh(a) + x*sinh(a))/(x^2 - b^2)"),
    pair("cosh(a + b*x)", "true", "(x*cosh(a) + b*sinh(a))/(x^2 - b^2)"),
    pair("sin(b*x)/x", "true", "atan(b/x)"),
    pair("ln(b*x)", "b > 0", "-(ln(x/b) + euler_gamma)/x"),
    pair("sin(b*sqrt(x))", "true", "b*sqrt(pi)*exp(-b^2/(4*x))/(2*x^(3/2))"),
    pair("cos(b*sqrt(x))/sqrt(x)", "true", "sqrt(pi)*exp(-b^2/(4*x))/sqrt(x)"),
    pair("sinh(b*sqrt(x))", "true", "b*sqrt(pi)*exp(b^2/(4*x))/(2*x^(3/2))"),
    pair("cosh(b*sqrt(x))/sqrt(x)", "true", "sqrt(pi)*exp(b^2/(4*x))/sqrt(x)"),
    pair("erf(b*sqrt(x))", "true", "b/(x*sqrt(x + b^2))"),
    pair("erfc(b*sqrt(x))", "true", "(1 - b/sqrt(x + b^2))/x"),
    pair("erf(b/sqrt(x))", "b > 0", "(1 - exp(-2*b*sqrt(x)))/x"),
    pair("erfc(b/sqrt(x))", "b > 0", "exp(-2*b*sqrt(x))/x"),
    pair("erf(b*x)", "b > 0", "exp(x^2/(4*b^2))*erfc(x/(2*b))/x"),
    pair("exp(b*x^2)", "b < 0", "sqrt(pi)*exp(-x^2/(4*b))*erfc(x/(2*sqrt(-b)))/(2*sqrt(-b))"),
    pair("exp(b/x)/sqrt(x)", "b < 0", "sqrt(pi)*exp(-2*sqrt(-b)*sqrt(x))/sqrt(x)"),
    pair("exp(b/x)/x^(3/2)", "b < 0", "sqrt(pi)*exp(-2*sqrt(-b)*sqrt(x))/sqrt(-b)"),
    pair("besselj(n, b*x)", "n > -1 and b > 0", "((sqrt(x^2 + b^2) - x)/b)^n/sqrt(x^2 + b^2)"),
    pair("besseli(n, b*x)", "n > -1 and b > 0", "((x - sqrt(x^2 - b^2))/b)^n/sqrt(x^2 - b^2)"),
    pair("besselj(0, b*sqrt(x))", "true", "exp(-b^2/(4*x))/x"),
    pair("Si(b*x)", "true", "atan(b/x)/x"),
    pair("Ci(b*x)", "b > 0", "-ln(1 + x^2/b^2)/(2*x)"),
    pair("Ei(b*x)", "b < 0", "-ln(1 - x/b)/x"),
    pair("abs(sin(b*x))", "b > 0", "b*coth(pi*x/(2*b))/(x^2 + b^2)"),
    pair("floor(b*x)", "b > 0", "1/(x*(exp(x/b) - 1))"),
];

#[rustfmt::skip]
pub(super) const INVERSE: &[Pair] = &[
    pair("(a + b*x)^n", "n < 0 and b > 0", "b^n*x^(-n - 1)*exp(-a*x/b)/gamma(-n)"),
    pair("1/sqrt(a + b*x^2)", "a > 0 and b > 0", "besselj(0, sqrt(a/b)*x)/sqrt(b)"),
    pair("1/sqrt(a + b*x^2)", "a < 0 and b > 0", "besseli(0, sqrt(-a/b)*x)/sqrt(b)"),
    pair("(a + x^2)^n", "a > 0 and n < 0", "sqrt(pi)*(x/(2*sqrt(a)))^(-n - 1/2)*besselj(-n - 1/2, sqrt(a)*x)/gamma(-n)"),
    pair("exp(b*sqrt(x))", "b < 0", "-b*exp(-b^2/(4*x))/(2*sqrt(pi)*x^(3/2))"),
    pair("exp(b*sqrt(x))/x", "b < 0", "erfc(-b/(2*sqrt(x)))"),
    pair("exp(b*sqrt(x))/sqrt(x)", "b < 0", "exp(-b^2/(4*x))/sqrt(pi*x)"),
    pair("exp(b/x)/sqrt(x)", "b < 0", "cos(2*sqrt(-b*x))/sqrt(pi*x)"),
    pair("exp(b/x)/x^(3/2)", "b < 0", "sin(2*sqrt(-b*x))/sqrt(-pi*b)"),
    pair("exp(b/x)*x^n", "b < 0 and n < 0", "(-x/b)^((-n - 1)/2)*besselj(-n - 1, 2*sqrt(-b*x))"),
    pair("exp(b/x)*x^n", "b > 0 and n < 0", "(x/b)^((-n - 1)/2)*besseli(-n - 1, 2*sqrt(b*x))"),
    pair("1/(a + sqrt(x))", "true", "1/sqrt(pi*x) - a*exp(a^2*x)*erfc(a*sqrt(x))"),
    pair("1/(sqrt(x)*(a + sqrt(x)))", "true", "exp(a^2*x)*erfc(a*sqrt(x))"),
    pair("1/(x*sqrt(a + x))", "a > 0", "erf(sqrt(a*x))/sqrt(a)"),
    pair("1/(sqrt(x)*(a + x))", "a < 0", "exp(-a*x)*erf(sqrt(-a*x))/sqrt(-a)"),
    pair("ln(x)*x^n", "n < 0", "x^(-n - 1)*(digamma(-n) - ln(x))/gamma(-n)"),
];

/// A row whose condition is proved is preferred to one whose condition must be assumed.
pub(super) fn look_up(table: &[Pair], expr: &Expr, from: &Expr, to: &Expr) -> Option<Expr> {
    let apply = |pair: &Pair| {
        let found = axiom_integrate::bindings(&formula(pair.matches, &[]), expr, from)?;
        let bindings: Vec<(&str, &Expr)> = found
            .iter()
            .map(|(name, value)| (&**name, value))
            .chain([("x", to)])
            .collect();
        let condition = formula(pair.when, &bindings);
        let verdict = decide(&condition);
        if verdict == Some(false) {
            return None;
        }
        let value = formula(pair.gives, &bindings).defined().ok()?;
        Some((verdict.is_none().then_some(condition), value))
    };

    let (condition, value) = table
        .iter()
        .filter_map(apply)
        .min_by_key(|(condition, _)| condition.is_some())?;
    if let Some(condition) = condition {
        notes::condition(condition);
    }
    Some(value)
}
