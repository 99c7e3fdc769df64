use crate::check;

#[test]
fn limits_compare_rates_of_growth() {
    check(&[
        ("limit(((1 + x)^(1/x) - e)/x, x, 0)", "-e/2"),
        ("limit((2^x + 7^x)^(1/x), x, inf)", "7"),
        ("limit(sqrt(x^2 + x) + x, x, -inf)", "-1/2"),
        ("limit(gamma(x + 1/2)/(gamma(x)*sqrt(x)), x, inf)", "1"),
        ("limit(x*floor(1/x), x, 0)", "1"),
        ("limit((-1)^n/n, n, inf)", "0"),
        ("limit(1/x, x, 0, -)", "-inf"),
        ("limit(x^x, x, 0)", "1"),
    ]);
}

#[test]
fn a_limit_that_does_not_exist_is_not_given() {
    check(&[
        ("limit(atan(1/x), x, 0)", "!undefined"),
        ("limit(x*cos(x), x, inf)", "!undefined"),
        ("limit(tan(x)/x, x, inf)", "!unsolved"),
        ("limit(1/(x*sin(x)), x, inf)", "!unsolved"),
        ("limit(x^a, x, inf)", "!unsolved"),
    ]);
}

#[test]
fn series_reach_the_order_asked() {
    check(&[
        (
            "taylor(1/sin(x)^2 - 1/x^2, x = 0, 4)",
            "1/3 + x^2/15 + 2*x^4/189",
        ),
        ("taylor(ln(x), x = 1, 2)", "(x - 1) - (x - 1)^2/2"),
        (
            "taylor(sqrt(x^2 + 1), x = inf, 3)",
            "x + 1/(2*x) - 1/(8*x^3)",
        ),
        ("taylor(abs(x), x = 0, 3)", "!undefined"),
        ("residue(1/(z^2 + 1)^2, z, i)", "-i/4"),
    ]);
}
