//! The identities that the e-graph may use. Each holds for all complex values that its guard
//! allows, wherever the left side is defined. `u`, `v` and `w` match anything.

use axiom_core::Expr;

/// What must be proved of the first variables before a rule may fire.
#[derive(Clone, Copy, Debug)]
pub(super) enum Guard {
    Always,
    Real(&'static str),
    Nonnegative(&'static str),
    Positive(&'static str),
    Negative(&'static str),
}

impl Guard {
    /// The names of the variables, and the test that each must pass.
    pub fn parts(self) -> (&'static str, fn(&Expr) -> bool) {
        match self {
            Guard::Always => ("", |_| true),
            Guard::Real(names) => (names, Expr::is_real),
            Guard::Nonnegative(names) => (names, crate::is_nonnegative),
            Guard::Positive(names) => (names, Expr::is_positive),
            Guard::Negative(names) => (names, Expr::is_negative),
        }
    }
}

use Guard::*;

/// Name, left side, right side and guard.
pub(super) const RULES: &[(&str, &str, &str, Guard)] = &[
    ("pythagoras", "sin(u)^2 + cos(u)^2", "1", Always),
    ("one-less-sine-squared", "1 - sin(u)^2", "cos(u)^2", Always),
    (
        "one-less-cosine-squared",
        "1 - cos(u)^2",
        "sin(u)^2",
        Always,
    ),
    (
        "one-and-tangent-squared",
        "1 + tan(u)^2",
        "sec(u)^2",
        Always,
    ),
    (
        "one-and-cotangent-squared",
        "1 + cot(u)^2",
        "csc(u)^2",
        Always,
    ),
    (
        "secant-squared-less-one",
        "sec(u)^2 - 1",
        "tan(u)^2",
        Always,
    ),
    (
        "cosecant-squared-less-one",
        "csc(u)^2 - 1",
        "cot(u)^2",
        Always,
    ),
    ("tangent", "sin(u)/cos(u)", "tan(u)", Always),
    ("cotangent", "cos(u)/sin(u)", "cot(u)", Always),
    ("tangent-times-cosine", "tan(u)*cos(u)", "sin(u)", Always),
    ("double-sine", "sin(u)*cos(u)", "sin(2*u)/2", Always),
    ("double-cosine", "cos(u)^2 - sin(u)^2", "cos(2*u)", Always),
    (
        "double-cosine-from-cosine",
        "2*cos(u)^2 - 1",
        "cos(2*u)",
        Always,
    ),
    (
        "double-cosine-from-sine",
        "1 - 2*sin(u)^2",
        "cos(2*u)",
        Always,
    ),
    (
        "sine-of-sum",
        "sin(u)*cos(v) + cos(u)*sin(v)",
        "sin(u + v)",
        Always,
    ),
    (
        "sine-of-difference",
        "sin(u)*cos(v) - cos(u)*sin(v)",
        "sin(u - v)",
        Always,
    ),
    (
        "cosine-of-sum",
        "cos(u)*cos(v) - sin(u)*sin(v)",
        "cos(u + v)",
        Always,
    ),
    (
        "cosine-of-difference",
        "cos(u)*cos(v) + sin(u)*sin(v)",
        "cos(u - v)",
        Always,
    ),
    (
        "hyperbolic-pythagoras",
        "cosh(u)^2 - sinh(u)^2",
        "1",
        Always,
    ),
    ("one-and-sinh-squared", "1 + sinh(u)^2", "cosh(u)^2", Always),
    (
        "cosh-squared-less-one",
        "cosh(u)^2 - 1",
        "sinh(u)^2",
        Always,
    ),
    ("double-sinh", "sinh(u)*cosh(u)", "sinh(2*u)/2", Always),
    ("cosh-and-sinh", "cosh(u) + sinh(u)", "exp(u)", Always),
    ("cosh-less-sinh", "cosh(u) - sinh(u)", "exp(-u)", Always),
    (
        "cosh-from-exponentials",
        "exp(u) + exp(-u)",
        "2*cosh(u)",
        Always,
    ),
    (
        "sinh-from-exponentials",
        "exp(u) - exp(-u)",
        "2*sinh(u)",
        Always,
    ),
    ("asin-and-acos", "asin(u) + acos(u)", "pi/2", Always),
    (
        "atan-and-acot",
        "atan(u) + acot(u)",
        "pi/2",
        Nonnegative("u"),
    ),
    (
        "atan-of-reciprocal",
        "atan(u) + atan(1/u)",
        "pi/2",
        Positive("u"),
    ),
    (
        "atan-of-negative-reciprocal",
        "atan(u) + atan(1/u)",
        "-pi/2",
        Negative("u"),
    ),
    (
        "atan-of-real-reciprocal",
        "atan(u) + atan(1/u)",
        "pi*sign(u)/2",
        Real("u"),
    ),
    ("asinh", "ln(u + sqrt(u^2 + 1))", "asinh(u)", Real("u")),
    ("erf-and-erfc", "erf(u) + erfc(u)", "1", Always),
    ("one-less-erf", "1 - erf(u)", "erfc(u)", Always),
    ("lambert", "LambertW(u)*exp(LambertW(u))", "u", Always),
    (
        "logarithm-of-product",
        "ln(u) + ln(v)",
        "ln(u*v)",
        Nonnegative("u"),
    ),
    (
        "logarithm-of-quotient",
        "ln(v) - ln(u)",
        "ln(v/u)",
        Nonnegative("u"),
    ),
    ("logarithm-of-exponential", "ln(exp(u))", "u", Real("u")),
    ("exponential-of-logarithm", "exp(v*ln(u))", "u^v", Always),
    ("product-of-powers", "u^w*v^w", "(u*v)^w", Nonnegative("u")),
    ("product-of-sizes", "abs(u)*abs(v)", "abs(u*v)", Always),
    ("size-times-sign", "abs(u)*sign(u)", "u", Real("u")),
    ("times-own-sign", "u*sign(u)", "abs(u)", Real("u")),
    ("over-own-size", "u/abs(u)", "sign(u)", Real("u")),
    ("size-over-itself", "abs(u)/u", "sign(u)", Real("u")),
    ("times-conjugate", "u*conj(u)", "abs(u)^2", Always),
    ("gamma-recurrence", "u*gamma(u)", "gamma(u + 1)", Always),
    (
        "largest-and-least",
        "max(u, v) + min(u, v)",
        "u + v",
        Real("uv"),
    ),
];

#[cfg(test)]
mod tests {
    use axiom_core::{Facts, formula, read};
    use axiom_numeric::enclose;

    use super::*;

    #[test]
    fn every_rule_holds_wherever_its_guard_allows() {
        let points = [
            "3/7",
            "-5/9",
            "13/4",
            "-17/5",
            "2/3 + 5*i/4",
            "-7/3 - 9*i/2",
            "-i/3",
        ]
        .map(|text| read(text).unwrap());
        let symbols = ["u", "v", "w"].map(|name| Expr::symbol_with(name, Facts::COMPLEX));
        let bindings: Vec<_> = ["u", "v", "w"].into_iter().zip(&symbols).collect();

        for (name, left, right, guard) in RULES {
            let (sides, (guarded, test)) = (
                [*left, *right].map(|text| formula(text, &bindings)),
                guard.parts(),
            );

            let mut compared = 0;
            for choice in 0..points.len().pow(2) {
                let values = [choice % 7, choice / 7, (choice * 3 + choice / 7) % 7]
                    .map(|place| points[place].clone());
                if "uvw"
                    .chars()
                    .zip(&values)
                    .any(|(variable, value)| guarded.contains(variable) && !test(value))
                {
                    continue;
                }
                let point: Vec<_> = symbols.iter().cloned().zip(values).collect();
                if let [Ok(left), Ok(right)] = sides
                    .each_ref()
                    .map(|side| enclose(&side.subs_all(&point), 128))
                {
                    assert!(
                        left.overlaps(&right) && left.width() < 1e-20,
                        "{name} fails at {point:?}"
                    );
                    compared += 1;
                }
            }
            assert!(compared >= 7, "{name} was compared at {compared} points");
        }
    }
}
