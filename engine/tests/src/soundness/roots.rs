//! Real algebraic numbers, and roots that depend on parameters.

use axiom_api::{Domain, Options, compute};

use crate::check;

#[test]
fn an_exact_domain_shows_a_real_root_as_rootof() {
    let mut options = Options::default();
    options.domain = Domain::Exact;
    for (problem, wanted) in [
        ("solve(x^5 = x + 1, x)", "{rootof(t^5 - t - 1, t, 1)}"),
        ("solve(x^5 > x + 1, x)", "x > rootof(t^5 - t - 1, t, 1)"),
        (
            "max(solve(x^5 + 1 = 4*x, x))",
            "rootof(t^5 - 4*t + 1, t, 3)",
        ),
        ("evalf(rootof(t^5 - t - 1, t, 1))", "1.167303978"),
    ] {
        assert_eq!(compute(problem, &options)["display"], wanted, "{problem}");
    }
    let reply = compute("rootof(t^5 - t - 1, t, 1) + 1", &options);
    assert_eq!(reply["decimal"], "2.167303978");
}

#[test]
fn real_roots_count_from_the_left_and_by_multiplicity() {
    check(&[
        ("rootof(t^2 - 2, t, 1)", "-sqrt(2)"),
        ("rootof((t - 1)^2*(t - 3), t, 2)", "1"),
        ("rootof((t - 1)^2*(t - 3), t, 3)", "3"),
        ("r := rootof(t^5 - t - 1, t, 1); r^5 - r", "1"),
        ("rootof(t^5 - t - 1, t, 2)", "!undefined"),
        ("rootof(t^5 - t - 1, t, 0)", "!undefined"),
        ("rootof(t^2 + i, t, 1)", "!unsolved"),
        ("rootof(sin(t), t, 1)", "!bad_argument"),
    ]);
}

#[test]
fn a_root_with_parameters_is_resolved_once_they_have_values() {
    check(&[
        (
            "solve(x^5 + a^2*x = 1, x)",
            "{rootof(t^5 + a^2*t - 1, t, 1)}",
        ),
        ("subst(solve(x^5 + x = a, x), a = 2)", "{1}"),
        ("solve(x^5 - x = a, x)", "!unsolved"),
        ("rootof(x^2 - t, x, 1)", "rootof(t1^2 - t, t1, 1)"),
        ("subst(rootof(a*t^2 + t - 1, t, 1), a = 0)", "1"),
        ("subst(rootof(t^2 - a, t, 1), a = -1)", "!undefined"),
        ("solve(rootof(t^2 - a, t, 1)^2 = a, a)", "!unsolved"),
    ]);
}

#[test]
fn a_root_of_a_negative_power_in_a_product_takes_the_sign_out() {
    crate::check(&[
        ("assume(a < 0); cbrt(a^6*(a - 1)^3) - a^2*(a - 1)", "0"),
        ("assume(a < 0); (-8*a^3)^(1/3)", "-2*a"),
    ]);
}
