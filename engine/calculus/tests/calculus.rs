//! Each part of the crate on problems whose answers are known.

use axiom_algebra::{Domain, is_zero};
use axiom_calculus::sums::{product, sum};
use axiom_calculus::transforms::{inverse_laplace, inverse_z_transform, laplace, z_transform};
use axiom_calculus::{OdeSolution, minimize, solve_ode, solve_recurrence};
use axiom_core::{Code, Expr, Facts, UnknownFunction, formula};

fn read(text: &'static str) -> Expr {
    formula(text, &[])
}

#[track_caller]
fn assert_equal(found: &Expr, wanted: &Expr) {
    assert_eq!(
        is_zero(&(found - wanted)),
        Some(true),
        "{found} is not {wanted}"
    );
}

/// The derivative of this order of an unknown function `y`.
fn y(order: u32, at: impl Into<Expr>) -> Expr {
    Expr::unknown(
        UnknownFunction {
            name: "y".into(),
            orders: vec![order],
        },
        vec![at.into()],
    )
}

#[test]
fn sums_have_their_closed_forms() {
    let cases = [
        ("k^2", "1", "n", "n*(n + 1)*(2*n + 1)/6"),
        ("k*factorial(k)", "0", "n", "factorial(n + 1) - 1"),
        ("binomial(n, k)", "0", "n", "2^n"),
        ("1/k^2", "1", "inf", "pi^2/6"),
        ("k/factorial(k)", "0", "inf", "exp(1)"),
    ];
    for (term, from, to, wanted) in cases {
        let found = sum(
            &read(term),
            &Domain::default(),
            &read("k"),
            &read(from),
            &read(to),
        );
        assert_equal(&found.unwrap(), &read(wanted));
    }
}

#[test]
fn divergent_series_get_no_number() {
    let series = |term| {
        sum(
            &read(term),
            &Domain::default(),
            &read("k"),
            &1.into(),
            &read("inf"),
        )
    };
    assert_eq!(series("1/k").unwrap(), Expr::infinity());
    assert_eq!(series("(-1)^k").unwrap_err().code, Code::Undefined);
}

#[test]
fn wallis_product_is_half_of_pi() {
    let term = read("4*k^2/(4*k^2 - 1)");
    let found = product(
        &term,
        &Domain::default(),
        &read("k"),
        &1.into(),
        &read("inf"),
    );
    assert_equal(&found.unwrap(), &read("pi/2"));
}

#[test]
fn initial_values_fix_the_solution() {
    let x = read("x");
    let cases = [
        (
            vec![y(2, &x) + y(0, &x) - &x, y(0, 0) - 1, y(1, 0)],
            "x + cos(x) - sin(x)",
        ),
        (
            vec![y(1, &x) - y(0, &x) * y(0, &x), y(0, 0) - 1],
            "1/(1 - x)",
        ),
    ];
    for (problem, wanted) in cases {
        let Ok(OdeSolution::Explicit(found)) = solve_ode(&problem, &x, &["y".into()]) else {
            panic!("{wanted} was not found");
        };
        assert_eq!(found.len(), 1);
        assert_equal(&found[0][0], &read(wanted));
    }
}

#[test]
fn a_recurrence_meets_its_starting_values() {
    let n = read("n");
    let problem = [
        y(0, &n + 2) - 3 * y(0, &n + 1) + 2 * y(0, &n),
        y(0, 0),
        y(0, 1) - 1,
    ];
    assert_equal(
        &solve_recurrence(&problem, "y", &n).unwrap()[0],
        &read("2^n - 1"),
    );
}

#[test]
fn inverse_transforms_undo_the_transforms() {
    let (t, s) = (Expr::symbol_with("t", Facts::POSITIVE), read("s"));
    for text in [
        "t*exp(-t)*sin(t)",
        "cosh(2*t) + t^3",
        "sin(t)/t",
        "besselj(0, t)",
    ] {
        let f = formula(text, &[("t", &t)]);
        assert_equal(
            &inverse_laplace(&laplace(&f, &t, &s).unwrap(), &s, &t).unwrap(),
            &f,
        );
    }

    let (sequence, n, z) = (read("n*2^n"), read("n"), read("z"));
    let transformed = z_transform(&sequence, &n, &z).unwrap();
    assert_equal(
        &inverse_z_transform(&transformed, &z, &n).unwrap(),
        &sequence,
    );
}

#[test]
fn a_minimum_says_whether_it_is_attained() {
    let on_circle = minimize(
        &read("3*x + 4*y"),
        &read("x^2 + y^2 = 25"),
        &["x", "y"].map(read),
    )
    .unwrap();
    assert_eq!(on_circle.value, Expr::int(-25));
    assert_eq!(on_circle.points, [["-3", "-4"].map(read)]);

    let approached = minimize(&read("exp(x)"), &true.into(), &[read("x")]).unwrap();
    assert!(approached.value.is_zero() && approached.points.is_empty());
}
