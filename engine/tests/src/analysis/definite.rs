use super::{check_values, conditions};
use crate::check;

#[test]
fn poles_are_found_before_an_antiderivative_is_used() {
    check(&[
        ("int(1/(x - 1)^2, x, 0, 3)", "inf"),
        ("int(1/(x - cos(x))^2, x, 0, 1)", "inf"),
        ("int(1/(x*ln(x)), x, 2, inf)", "inf"),
        ("int(1/x, x, -1, 1)", "!undefined"),
        ("int(tan(x), x, 0, 3)", "!undefined"),
        ("int(sin(x), x, 0, inf)", "!undefined"),
    ]);
}

#[test]
fn corners_and_jumps_are_respected() {
    check_values(&[
        ("int(1/(3 + cos(x)), x, 0, 2*pi)", "pi/sqrt(2)"),
        ("int(sqrt(1 - cos(x)), x, 0, 4*pi)", "8*sqrt(2)"),
        ("int(floor(x^2), x, 0, 2)", "5 - sqrt(2) - sqrt(3)"),
        ("int(abs(t), t, 0, x)", "x*abs(x)/2"),
        ("int(exp(-floor(x)), x, 0, inf)", "e/(e - 1)"),
        ("int(Dirac(x - 1)*x^2, x, 0, 3)", "1"),
    ]);
}

#[test]
fn families_need_no_antiderivative() {
    check_values(&[
        ("int(sin(x)/x, x, 0, inf)", "pi/2"),
        ("int(cos(x)/sqrt(x), x, 0, inf)", "sqrt(pi/2)"),
        ("int(sin(x)^2/x^2, x, 0, inf)", "pi/2"),
        ("int(besselj(0, x), x, 0, inf)", "1"),
        ("int(x*sin(x)/(x^2 + 4), x, 0, inf)", "pi*exp(-2)/2"),
        ("int(ln(x)^2/(1 + x^2), x, 0, inf)", "pi^3/8"),
        ("int(x*ln(sin(x)), x, 0, pi)", "-pi^2*ln(2)/2"),
        ("int(atan(x)/x, x, 0, 1)", "catalan"),
        ("int(1/(1 + tan(x)^sqrt(2)), x, 0, pi/2)", "pi/4"),
        (
            "iiint(1, z, 0, sqrt(1 - x^2 - y^2), y, 0, sqrt(1 - x^2), x, 0, 1)",
            "pi/6",
        ),
    ]);
}

#[test]
fn quadrature_answers_where_nothing_else_does() {
    check(&[
        ("int(x^x, x, 0, 1)", "0.7834305107"),
        (
            "evalf(int(sin(sin(x)), x, 0, 1), 25)",
            "0.4306061031206906049123774",
        ),
    ]);
}

#[test]
fn an_inner_integral_assumes_nothing_that_the_outer_range_breaks() {
    check(&[
        ("int(int(exp(-x*y), y, 0, inf), x, 1, 2)", "ln(2)"),
        ("int(int(exp(-x*y), y, 0, inf), x, -2, -1)", "!undefined"),
        ("int(2*int(exp(-x*y), y, 0, inf), x, -2, -1)", "!unsolved"),
    ]);
}

#[test]
fn what_is_assumed_of_parameters_is_stated() {
    assert_eq!(conditions("int(exp(-a*x), x, 0, inf)"), ["a > 0"]);
    assert_eq!(conditions("int(1/t, t, 1, x)"), ["x > 0"]);
    check(&[("int(1/(x^2 + a^2), x, -inf, inf)", "pi/abs(a)")]);
}

#[test]
fn the_name_of_a_function_is_no_variable_of_integration() {
    check(&[
        ("integrate(sin, 0, pi)", "2"),
        ("integrate(exp, t)", "exp(t)"),
        ("diff(sin, x)", "cos(x)"),
        ("integrate(gamma, 0, 1)", "1/2"),
        ("integrate(Re, x, 0, 1)", "Re"),
        ("Integrate[sin, {x, 0, 1}]", "sin"),
        ("integrate(sin, sin)", "sin^2/2"),
    ]);
}

#[test]
fn a_whole_exponent_past_64_bits_is_not_split_for_ever() {
    check(&[("integrate(x^2*exp(-x^(-2^63)), x, -inf, inf)", "inf")]);
}
