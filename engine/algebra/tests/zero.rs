//! The normal form proves identities, and never a near miss.

use axiom_algebra::vanishes_in_normal_form;
use axiom_core::read;

fn unproved(rows: &[&'static str], expected: bool) -> Vec<&'static str> {
    rows.iter()
        .copied()
        .filter(|text| vanishes_in_normal_form(&read(text).unwrap()) != expected)
        .collect()
}

#[test]
fn identities_are_proved() {
    let rows = [
        "(x^2 - 1)/(x - 1) - x - 1",
        "sin(3*x) - 3*sin(x) + 4*sin(x)^3",
        "tan(x)*tan(pi/3 - x)*tan(pi/3 + x) - tan(3*x)",
        "sin(x + pi/7)*cos(pi/7) - cos(x + pi/7)*sin(pi/7) - sin(x)",
        "cosh(x)^2 - sinh(x)^2 - 1",
        "6^x*15^x - 10^x*9^x",
        "x^(n + 1) - x*x^n",
        "2^ln(3) - 3^ln(2)",
        "ln(x^4 + 2*x^2 + 1) - 2*ln(x^2 + 1)",
        "ln(x^2) - 2*ln(abs(x))",
        "ln(x + sqrt(x^2 + 1)) + ln(sqrt(x^2 + 1) - x)",
        "asinh(x) - ln(x + sqrt(x^2 + 1))",
        "ln(7 + 5*sqrt(2))/ln(1 + sqrt(2)) - 3",
        "1/(sqrt(x^2 + 1) - x) - x - sqrt(x^2 + 1)",
        "sqrt(x^2 + 2*x + 1) - abs(x + 1)",
        "sqrt(4 - 4*x^2) - 2*sqrt(1 - x^2)",
        "sqrt(1 - sin(x)^2)^3 - cos(x)^2*sqrt(1 - sin(x)^2)",
        "x*sign(x) - abs(x)",
        "(20 + 14*sqrt(2))^(1/3) + (20 - 14*sqrt(2))^(1/3) - 4",
        "3*sqrt(5^(1/3) - 4^(1/3)) - 2^(1/3) - 20^(1/3) + 25^(1/3)",
        "cos(pi/7)*cos(2*pi/7)*cos(4*pi/7) + 1/8",
        "4*atan(1/5) - atan(1/239) - pi/4",
        "asin(3/5) + asin(5/13) + asin(33/65) - pi/2",
        "asin(x) + acos(x) - pi/2",
        "sin(2*atan(x))*(1 + x^2) - 2*x",
        "factorial(n + 2) - (n + 2)*(n + 1)*factorial(n)",
        "binomial(n + 1, k + 1) - binomial(n, k) - binomial(n, k + 1)",
        "gamma(x)*gamma(1 - x)*sin(pi*x) - pi",
        "gamma(x)*gamma(x + 1/2)*4^x - 2*sqrt(pi)*gamma(2*x)",
        "gamma(1/3)*gamma(2/3) - 2*pi/sqrt(3)",
        "LambertW(x)*exp(LambertW(x)) - x",
    ];
    assert_eq!(unproved(&rows, true), [""; 0]);
}

#[test]
fn near_misses_are_not() {
    let rows = [
        "sqrt(x^2) - x",
        "ln(x^2) - 2*ln(x)",
        "ln(x*y) - ln(x) - ln(y)",
        "sqrt(x*y) - sqrt(x)*sqrt(y)",
        "sqrt(1/x) - 1/sqrt(x)",
        "sqrt(x^3) - x*sqrt(x)",
        "sign(x)^2 - 1",
        "atan(x) + atan(1/x) - pi/2",
        "atan(2) + atan(3) + pi/4",
        "sqrt(10^40 + 1) - 10^20 - 1/(2*10^20)",
        "sqrt(1 - sin(x)^2) - cos(x)",
        "ln(exp(i*x)) - i*x",
    ];
    assert_eq!(unproved(&rows, false), [""; 0]);
}
