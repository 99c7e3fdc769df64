//! Verbs that take a variable beyond what is assumed of it.

use axiom_api::Session;
use axiom_api::dispatch::{self, Settings};

use crate::{answer, check};

#[test]
fn an_assumption_does_not_follow_a_variable_beyond_it() {
    check(&[
        ("assume(x > 0); integrate(abs(x), x, -1, 1)", "1"),
        ("assume(x > 0); nintegrate(sqrt(x^2), x, -2, 0)", "2"),
        ("assume(x > 1); integrate(abs(x - 1), x, 0, 1)", "1/2"),
        ("assume(x > a); integrate(abs(x - a), x, a - 2, a)", "2"),
        ("assume(x, integer); integrate(sin(pi*x), x, 0, 1)", "2/pi"),
        (
            "assume(x > 0, y > 0); iint(abs(x*y), y, 0, x, x, -2, 0)",
            "-2",
        ),
        (
            "assume(x > 0); g(u) := integrate(u^2, x, -1, 1); g(x)",
            "2/3",
        ),
        ("v := x; assume(x > 0); integrate(abs(x), v, -1, 1)", "1"),
        (
            "assume(x > 0); integrate(abs(x), x, -1, 1) + abs(x)",
            "x + 1",
        ),
        ("assume(x > 0); limit(abs(x)/x, x, -1)", "-1"),
        ("assume(x > 0); limit(abs(x)/x, x, -inf)", "-1"),
        ("assume(x > 0); limit(abs(x)/x, x, 0, left)", "-1"),
        ("assume(x > 0); limit(abs(x)/x, x, 0)", "1"),
        ("assume(x > 0); diff(series(abs(x), x, -1, 2), x)", "-1"),
        ("assume(x > 0); fourier_bn(abs(x), x, 2*pi, 1, -pi)", "0"),
        ("assume(t > 0); fourier(exp(-abs(t)), t, w)", "2/(w^2 + 1)"),
        ("assume(t > 0); laplace(dirac(t), t, s)", "1"),
        ("assume(x < a); integrate(abs(x - a), x, a - 1, a + 1)", "1"),
        (
            "assume(sin(x) > 0); integrate(abs(sin(x)), x, 0, 2*pi)",
            "4",
        ),
        ("assume(x < a); limit(abs(x - a)/(x - a), x, a + 1)", "1"),
        ("assume(x >= 0); limit(abs(x)/x, x, 0, left)", "-1"),
        ("assume(x > 0, x != 1, x^2 < 4); limit(abs(x)/x, x, 0)", "1"),
        (
            "assume(x > 0); J(g) := integrate(g(x), x, -1, 1); K(c) := J(t -> t*c); K(x)",
            "2/3",
        ),
        (
            "assume(t > 2); integrate(piecewise(t < 1, 1, 0), t, 0, t)",
            "!unsolved",
        ),
        ("assume(x < 1); subst(abs(x - 1), x = 3)", "2"),
        (
            "assume(x > 0); diff(desolve([y' = 1, y(0) = 0], y), x)",
            "1",
        ),
        (
            "assume(x > 0); g(u) := desolve([y' = u, y(0) = 0], y); g(x)",
            "x^2/2",
        ),
        (
            "assume(t > 0); diff(pdsolve([u_t + u_x = 0, u(x, 0) = x], u(x, t)), t)",
            "-1",
        ),
        ("assume(x < 1); subst(abs(x - 1), x = x + 5)", "abs(x + 4)"),
        (
            "assume(x > 0); subst(desolve([y' = 1, y(0) = 0], y), x = -1)",
            "-1",
        ),
        (
            "assume(x < 1); subst(desolve([y' = abs(x - 1), y(2) = 0], y), x = 0)",
            "-1",
        ),
        ("assume(n, integer); taylor(sin(pi*n), n, 0, 1)", "pi*n"),
        (
            "assume(n >= 0); rsolve(a(n + 1) = a(n) + abs(n), a(n), a(-2) = 0)",
            "!unsolved",
        ),
        ("sum(integrate(abs(x), x, -1, 1), x, 1, n)", "n"),
        ("assume(n > 0); ztrans(sign(n), n, z)", "!unsolved"),
        (
            "assume(x > 0); ndsolve([y' = abs(x), y(0) = 0], x, y, at=-2)",
            "-2.000000000",
        ),
    ]);
}

#[test]
fn an_assumption_on_a_bound_variable_changes_no_answer() {
    let assumptions = [
        "x > 0",
        "x < 0",
        "x > 1",
        "x < 1",
        "x^2 < 1",
        "x != 0",
        "x, integer",
    ];
    let formulas = [
        "abs(x)",
        "sqrt(x^2)*x",
        "sign(x)*exp(x)",
        "abs(x - 1)",
        "cos(pi*x)",
        "max(x, 0)",
    ];
    for formula in formulas {
        for (from, to) in [(-2, -1), (-1, 2), (0, 1), (3, 0), (2, 3)] {
            let integral = format!("integrate({formula}, x, {from}, {to})");
            let wanted = answer(&integral);
            for assumption in assumptions {
                let problem = format!("assume({assumption}); {integral}");
                assert_eq!(answer(&problem), wanted, "{problem}");
            }
        }
    }
}

#[test]
fn a_picture_is_drawn_without_the_assumptions() {
    let caption = |first: &str| {
        let (settings, mut session) = (Settings::default(), Session::new());
        dispatch::run_cell(first, &settings, &mut session);
        dispatch::run_cell("plot(abs(x) - 1, x, -2, 2)", &settings, &mut session)["display"].clone()
    };
    assert!(caption("1").as_str().unwrap().contains("abs(x)"));
    assert_eq!(caption("assume(x > 0)"), caption("1"));
}
