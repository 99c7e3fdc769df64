//! What is known of the functions that are not polynomials.
//!
//! In each text `k` is the call, and `u` and `v` are its first and last argument. A power is `u^v`.

use axiom_core::Func;

/// How much is said of a transcendental function. More proves more, but makes more cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lemmas {
    /// Ranges, identities and tangents.
    Basic,
    /// Also the signs on each side of the special points, and monotonicity.
    Full,
}

use Lemmas::{Basic, Full};

/// The condition that fixes the value of a function that is linear in pieces.
pub(crate) fn definition(function: Func) -> Option<&'static str> {
    Some(match function {
        Func::Abs => "u >= 0 and k = u or u < 0 and k = -u",
        Func::Sign => "u > 0 and k = 1 or u = 0 and k = 0 or u < 0 and k = -1",
        Func::Heaviside => "u > 0 and k = 1 or u <= 0 and k = 0",
        Func::Floor => "k <= u and u < k + 1",
        Func::Ceil => "k - 1 < u and u <= k",
        _ => return None,
    })
}

/// The quotient `k` of `mod(u, v)`.
pub(crate) const QUOTIENT: &str =
    "v > 0 and v*k <= u and u < v*k + v or v < 0 and v*k >= u and u > v*k + v";

/// Each holds wherever the call is defined and real.
pub(crate) const OF_FUNCTIONS: &[(Func, Lemmas, &str)] = &[
    (Func::Ln, Basic, "u > 0"),
    (
        Func::Ln,
        Full,
        "u = 1 and k = 0 or k < u - 1 and u*k > u - 1",
    ),
    (Func::Sin, Basic, "k^2 + cos(u)^2 = 1"),
    (Func::Cos, Basic, "k^2 + sin(u)^2 = 1"),
    (Func::Sin, Full, "u = 0 and k = 0 or k^2 < u^2"),
    (Func::Sin, Full, "u <= 0 or u >= pi or k > 0"),
    (Func::Sin, Full, "u >= 0 or u <= -pi or k < 0"),
    (Func::Cos, Full, "4*u^2 >= pi^2 or k > 0"),
    (Func::Atan, Basic, "4*k^2 < pi^2"),
    (Func::Atan, Full, "u = 0 and k = 0 or u*k > 0 and k^2 < u^2"),
    (Func::Asin, Basic, "u^2 <= 1 and 4*k^2 <= pi^2"),
    (Func::Acos, Basic, "u^2 <= 1 and 0 <= k and k <= pi"),
    (Func::Erf, Basic, "k^2 < 1"),
];

/// Of the factorial of an integer that is not negative.
pub(crate) const OF_FACTORIALS: &str = "k >= 1 and k >= u";

/// Of a power whose exponent varies.
pub(crate) const OF_POWERS: &[(Lemmas, &str)] = &[
    (Basic, "u < 0 or u = 0 and k >= 0 or k > 0"),
    (
        Full,
        "u <= 0 or (u - 1)*v = 0 and k = 1 or (u - 1)*v*(k - 1) > 0",
    ),
];

/// Of `e^v`.
pub(crate) const OF_THE_EXPONENTIAL: &str = "v = 0 and k = 1 or k > 1 + v and k*(1 - v) < 1";

/// Bernoulli's inequality, for a rational base above 1 and a whole exponent.
pub(crate) const OF_WHOLE_POWERS: &str = "k >= 1 + (u - 1)*v";

/// Of the values `j` and `k` at `u` and `v` of a function that rises strictly.
pub(crate) const OF_RISING_PAIRS: &str = "u < v and j < k or u = v and j = k or u > v and j > k";

#[cfg(test)]
mod tests {
    use axiom_algebra::{Domain, decide};
    use axiom_core::{Expr, call, exp, formula, pow};

    use super::*;

    fn check(text: &'static str, u: &Expr, v: &Expr, k: &Expr) {
        let lemma = formula(text, &[("u", u), ("v", v), ("k", k)]);
        assert_eq!(decide(&lemma), Some(true), "{text} at {u}, {v}");
    }

    #[test]
    fn every_lemma_holds_on_a_grid() {
        let (x, grid) = (Expr::symbol("x"), || (-14..=14).map(|n| Expr::ratio(n, 2)));
        for u in grid() {
            for &(function, _, text) in OF_FUNCTIONS {
                let domain = Domain::of(&call(function, [&x]));
                if domain
                    .conditions()
                    .all(|need| decide(&need.subs(&x, &u)) == Some(true))
                {
                    check(text, &u, &u, &call(function, [&u]));
                }
            }
            for &function in Func::ALL {
                if let Some(text) = definition(function) {
                    check(text, &u, &u, &call(function, [&u]));
                }
            }
            check(OF_THE_EXPONENTIAL, &Expr::e(), &u, &exp(&u));
            for v in grid().filter(Expr::is_positive) {
                check(QUOTIENT, &u, &-&v, &call(Func::Floor, [-&u / &v]));
                for (_, text) in OF_POWERS {
                    check(text, &v, &u, &pow(&v, &u));
                }
                if u.is_integer() {
                    check(OF_WHOLE_POWERS, &(&v + 1), &u, &pow(&v + 1, &u));
                }
            }
        }
    }
}
