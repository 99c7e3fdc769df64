//! Limits, series and residues whose values are known.

use axiom_algebra::is_zero;
use axiom_core::{Code, Expr, read};
use axiom_series::{Side, leading_term, limit, residue, taylor};

fn parsed(text: &str) -> Expr {
    read(text).unwrap()
}

fn x() -> Expr {
    Expr::symbol("x")
}

#[track_caller]
fn assert_same(found: &Expr, wanted: &str, problem: &str) {
    let wanted = parsed(wanted);
    let is_same = *found == wanted || is_zero(&(found - &wanted)) == Some(true);
    assert!(is_same, "{problem} gives {found}, not {wanted}");
}

#[test]
fn limits_have_their_known_values() {
    for (expr, point, wanted) in [
        ("sin(x)/x", "0", "1"),
        ("(tan(x) - sin(x))/x^3", "0", "1/2"),
        ("x^x", "0", "1"),
        ("(1 + 1/x)^x", "inf", "e"),
        ("sqrt(x^2 + x) + x", "-inf", "-1/2"),
        ("exp(x)/x^100", "inf", "inf"),
        ("exp(x)*(exp(1/x + exp(-x)) - exp(1/x))", "inf", "1"),
        ("(3^x + 5^x)^(1/x)", "inf", "5"),
        ("sin(x)/x", "inf", "0"),
        ("gamma(x + 1/2)/(gamma(x)*sqrt(x))", "inf", "1"),
        ("x*exp(x^2)*erfc(x)", "inf", "1/sqrt(pi)"),
        ("zeta(x) - 1/(x - 1)", "1", "euler_gamma"),
    ] {
        let found = limit(&parsed(expr), &x(), &parsed(point), Side::Both);
        assert_same(&found.unwrap(), wanted, expr);
    }
}

#[test]
fn two_sides_that_differ_leave_no_limit() {
    for (expr, left, right) in [
        ("abs(x)/x", "-1", "1"),
        ("1/x", "-inf", "inf"),
        ("exp(1/x)", "0", "inf"),
        ("floor(x)", "-1", "0"),
        ("atan(1/x)", "-pi/2", "pi/2"),
    ] {
        let from = |side| limit(&parsed(expr), &x(), &Expr::zero(), side);
        assert_same(&from(Side::Left).unwrap(), left, expr);
        assert_same(&from(Side::Right).unwrap(), right, expr);
        assert_eq!(
            from(Side::Both).unwrap_err().code,
            Code::Undefined,
            "{expr}"
        );
    }
}

#[test]
fn an_oscillation_gets_no_limit() {
    for expr in ["sin(x)", "x*cos(x)", "tan(x)/x", "x - floor(x)"] {
        let found = limit(&parsed(expr), &x(), &Expr::infinity(), Side::Both);
        assert!(found.is_err(), "{expr} gives {found:?}");
    }
}

#[test]
fn series_have_their_known_terms() {
    for (expr, point, degree, wanted) in [
        ("tan(x)", "0", 5, "x + x^3/3 + 2*x^5/15"),
        ("exp(sin(x))", "0", 4, "1 + x + x^2/2 - x^4/8"),
        ("ln(x)", "1", 2, "(x - 1) - (x - 1)^2/2"),
        ("1/(exp(x) - 1)", "0", 1, "1/x - 1/2 + x/12"),
        ("sqrt(x + x^2)", "0", 2, "sqrt(x) + x^(3/2)/2"),
        ("x^x", "0", 1, "1 + x*ln(x)"),
        ("atan(x)", "inf", 3, "pi/2 - 1/x + 1/(3*x^3)"),
        ("LambertW(x)", "0", 3, "x - x^2 + 3*x^3/2"),
    ] {
        let series = taylor(&parsed(expr), &x(), &parsed(point), degree).unwrap();
        assert_same(&series.polynomial(), wanted, expr);
        assert!((series.order.unwrap() - degree).is_positive(), "{expr}");
    }
}

#[test]
fn a_corner_or_an_essential_singularity_has_no_series() {
    for expr in ["abs(x)", "exp(1/x)", "sin(1/x)"] {
        assert!(
            taylor(&parsed(expr), &x(), &Expr::zero(), 3).is_err(),
            "{expr}"
        );
    }
}

#[test]
fn the_leading_term_is_found_after_long_cancellation() {
    let expr = parsed("sin(tan(x)) - tan(sin(x))");
    let found = leading_term(&expr, &x(), &Expr::zero(), Side::Right).unwrap();
    assert_eq!(found, (Expr::ratio(-1, 30), Expr::int(7)));
}

#[test]
fn residues_have_their_known_values() {
    for (expr, point, wanted) in [
        ("1/(x^2 + 1)", "i", "-i/2"),
        ("exp(x)/x^3", "0", "1/2"),
        ("gamma(x)", "-3", "-1/6"),
        ("1/x", "inf", "-1"),
    ] {
        assert_same(
            &residue(&parsed(expr), &x(), &parsed(point)).unwrap(),
            wanted,
            expr,
        );
    }
    assert!(residue(&parsed("ln(x)/x"), &x(), &Expr::zero()).is_err());
}
