use super::check_values;
use crate::check;

#[test]
fn finite_sums_and_products_have_closed_forms() {
    check_values(&[
        ("sum(k*k!, k, 1, n)", "(n + 1)! - 1"),
        ("sum(binomial(n, k)^2, k, 0, n)", "binomial(2*n, n)"),
        (
            "sum(binomial(n, k)/(k + 1), k, 0, n)",
            "(2^(n + 1) - 1)/(n + 1)",
        ),
        ("sum(k, k, a, b)", "(b - a + 1)*(a + b)/2"),
        ("product(1 - 1/k^2, k, 2, n)", "(n + 1)/(2*n)"),
    ]);
}

#[test]
fn series_are_summed_or_get_their_decimal() {
    check_values(&[
        ("sum(1/(k^2 + 1), k, -inf, inf)", "pi*coth(pi)"),
        ("sum(1/((2*k + 1)*4^k), k, 0, inf)", "ln(3)"),
        ("sum(k/(2*k + 1)!, k, 0, inf)", "1/(2*e)"),
        ("sum(atan(2/k^2), k, 1, inf)", "3*pi/4"),
        ("product(1 - x^2/k^2, k, 1, inf)", "sin(pi*x)/(pi*x)"),
        ("sum(1/k^k, k, 1, inf)", "1.291285997"),
        ("sum((-1)^k/ln(k), k, 2, inf)", "0.9242998972"),
        ("sum(1/(k*ln(k)^2), k, 2, inf)", "2.109742801"),
    ]);
}

#[test]
fn a_divergent_series_gets_no_finite_value() {
    check(&[
        ("sum(sin(1/k), k, 1, inf)", "inf"),
        ("sum((-2)^k, k, 0, inf)", "!undefined"),
        ("sum(1/(k - 3)^2, k, 1, inf)", "!undefined"),
        ("sum((-1)^k/(sqrt(k) + (-1)^k), k, 2, inf)", "!unsolved"),
    ]);
}

#[test]
fn transforms_go_both_ways() {
    check_values(&[
        (
            "laplace(Heaviside(t - pi)*sin(t), t, s)",
            "-exp(-pi*s)/(s^2 + 1)",
        ),
        ("laplace(exp(t^2), t, s)", "!unsolved"),
        ("ilaplace(1/(s^2 + 1)^2, s, t)", "(sin(t) - t*cos(t))/2"),
        ("ilaplace(atan(2/s), s, t)", "sin(2*t)/t"),
        ("fourier(1/(1 + x^2), x, s)", "pi*exp(-abs(s))"),
        ("invztrans(ztrans(n^2*2^n, n, z), z, n)", "n^2*2^n"),
    ]);
}
