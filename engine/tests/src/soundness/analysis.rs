//! Limits, series, transforms and sums.

use axiom_api::{Options, compute};

use crate::check;

/// Checks that each reply lists a condition.
fn check_conditions(rows: &[(&str, &str)]) {
    for (problem, wanted) in rows {
        let reply = compute(problem, &Options::default());
        let listed = reply["conditions"].as_array();
        assert!(
            listed.is_some_and(|listed| listed.iter().any(|condition| condition == wanted)),
            "{problem} lacks {wanted}: {reply}"
        );
    }
}

#[test]
fn no_antiderivative_divides_by_a_zero_in_disguise() {
    check(&[
        ("integrate(2^x*3^x/6^x, x, 0, 1)", "1.000000000"),
        ("integrate(x*2^x*3^x/6^x, x, 0, 1)", "1/2"),
        ("integrate(2^x*3^x/6^x, x)", "!unsolved"),
        (
            "integrate(1/((x + sin(a)^2)*(x + 1 - cos(a)^2)), x)",
            "!unsolved",
        ),
    ]);
}

#[test]
fn varying_powers_keep_their_value() {
    check(&[
        (
            "limit(n^2*((n + 2)/n)^n/((n + 1)*(n + 3)), n, inf)",
            "exp(2)",
        ),
        ("limit((1/t + 1/t^2)^(1 - sqrt(3 + 2/t)), t, inf)", "inf"),
    ]);
}

#[test]
fn a_cut_is_reached_from_the_side_of_the_argument() {
    check(&[
        ("limit(ln(-1 + x - i*x^20), x, 0, +)", "-pi*i"),
        ("limit(ln(-1 + x + i*x^20), x, 0, +)", "pi*i"),
        ("limit(sqrt(sin(x) - 4 - i*x^5), x, 0, +)", "-2*i"),
        ("limit(sqrt(-4 - x*sqrt(x - 1)), x, 0, +)", "-2*i"),
        ("limit(Ei(-2 - i*x), x, 0, +)", "Ei(-2) - pi*i"),
        (
            "limit(bessely(0, -2 - i*x), x, 0, +)",
            "conj(bessely(0, -2))",
        ),
        ("round(re(limit(asinh(2*i - x), x, 0, +))*1000)", "-1317"),
    ]);
}

#[test]
fn one_path_is_not_enough() {
    check(&[
        ("taylor(sqrt(-4 + i*x), x, 0, 2)", "!undefined"),
        ("residue(1/conj(z), z, 0)", "!undefined"),
        ("residue(ln(z)/(z + 1), z, -1)", "!undefined"),
        ("residue(cos(sqrt(z))/z^2, z, 0)", "-1/2"),
    ]);
}

#[test]
fn a_sequence_may_have_a_limit_that_the_function_lacks() {
    check(&[
        (
            "assume(n, integer); limit(n*sin(2*pi*sqrt(n^2 + 1)), n, inf)",
            "pi",
        ),
        (
            "assume(n, integer); limit(sin(pi*sqrt(n^2 + n)), n, inf)",
            "!undefined",
        ),
        ("assume(n, integer); limit(sin(n), n, inf)", "!undefined"),
        ("limit(n*sin(2*pi*sqrt(n^2 + 1)), n, inf)", "!undefined"),
    ]);
}

#[test]
fn special_functions_have_series_at_infinity() {
    check(&[
        (
            "series(ln(n!), n, inf, 2) - series(ln(n!), n, inf, 0)",
            "1/(12*n)",
        ),
        ("series(exp(x^2)*erfc(x), x, inf, 2)", "1/(sqrt(pi)*x)"),
    ]);
}

#[test]
fn limits_and_series_mind_a_parameter_that_vanishes() {
    check(&[
        ("limit(a*sin(x), x, inf)", "!unsolved"),
        ("limit(a*abs(x)/x, x, 0)", "!unsolved"),
    ]);
    check_conditions(&[
        ("limit(a^x, x, 0, +)", "a != 0"),
        ("limit(i*a*x, x, inf)", "a != 0"),
        ("sum(a/k, k, 1, inf)", "a != 0"),
    ]);
}

#[test]
fn each_delay_keeps_its_own_step() {
    check(&[
        (
            "subst(ilaplace(exp(-2*s)*(1 - exp(-3*s))/s, s, t), t = 4)",
            "1",
        ),
        ("subst(ilaplace((1 - exp(-s))^2/s^2, s, t), t = 3/2)", "1/2"),
        ("ilaplace(s/(s + 2), s, t)", "Dirac(t) - 2*exp(-2*t)"),
    ]);
}

#[test]
fn transforms_say_where_they_hold() {
    check_conditions(&[
        ("laplace(t*exp(-t)*cosh(3*t), t, s)", "s > 2"),
        ("laplace(Heaviside(a*t - 2), t, s)", "a > 0"),
        ("ztrans(n*3^n, n, z)", "abs(z) > 3"),
        ("ilaplace(1/((s - a)*(s - b)), s, t)", "a - b != 0"),
        ("invztrans(z/((z - a)*(z - b)), z, n)", "a - b != 0"),
    ]);
}

#[test]
fn sums_mind_their_exceptional_terms_and_ends() {
    check(&[
        (
            "sum(1/(sqrt(k) - 70) - 1/(sqrt(k + 1) - 70), k, 1, 10^9)",
            "!undefined",
        ),
        ("sum(k^2*r^k, k, -inf, inf)", "!undefined"),
        ("sum(floor(k/50)*(9/10)^k, k, 1, inf)", "0.05180474207"),
    ]);
    check_conditions(&[
        ("sum(cos(26*pi*k/n), k, 1, n)", "sin(13*pi/n) != 0"),
        (
            "sum((-1)^k*binomial(n, k)*binomial(k, 12), k, 0, n)",
            "n - 12 != 0",
        ),
    ]);
}

#[test]
fn every_section_of_the_exponential_series_is_summed() {
    check(&[
        (
            "sum(x^(4*k + 1)/(4*k + 1)!, k, 0, inf)",
            "(exp(x) - exp(-x) + 2*sin(x))/4",
        ),
        (
            "sum(1/(6*k)!, k, 0, inf)",
            "2*cos(sqrt(3)/2)*cosh(1/2)/3 + cosh(1)/3",
        ),
    ]);
}

#[test]
fn a_series_says_where_its_parameters_keep_it_off_a_cut() {
    check_conditions(&[
        (
            "assume(x > 0); taylor(atan(ln(1 + a + x)), x, 0, 2)",
            "a + 1 > 0",
        ),
        ("taylor(sqrt(ln(a + x)), x, 0, 1)", "a > 0"),
    ]);
}

#[test]
fn an_integral_up_to_a_branch_point_says_when_it_converges() {
    check_conditions(&[
        ("integrate(x^(s - 1)*exp(-x), x, 0, inf)", "s > 0"),
        ("integrate(x^(s - 1)*exp(-x), x, 0, 1)", "s > 0"),
    ]);
}

#[test]
fn a_series_names_its_side_where_parameters_decide_which_is_real() {
    check_conditions(&[
        ("taylor(sqrt(a*x + x^2), x, 0, 2)", "x >= 0"),
        ("taylor(ln(sin(a*x)), x, 0, 2)", "x >= 0"),
    ]);
    for function in ["sqrt(x)*exp(a*x)", "sin(a*x)", "ln(1 + a*x)", "exp(i*a*x)"] {
        let reply = compute(&format!("taylor({function}, x, 0, 2)"), &Options::default());
        assert!(reply["conditions"].is_null(), "{reply}");
    }
}

#[test]
fn a_rescaled_range_keeps_its_direction() {
    // By mpmath's quadrature.
    check(&[(
        "F := integrate(3*cosh(a*x)/(x^2 + 1), x, a, 1); evalf(subst(F, a = 2))",
        "-9.856414037",
    )]);
}

#[test]
fn a_power_whose_phase_turns_has_no_infinite_limit() {
    check(&[
        ("limit(ln(1 + 2/x)^ln(1 + 1/(2*x)), x, 0, -)", "!unsolved"),
        ("limit(ln(1 + 2/x)^ln(1 + 1/(2*x)), x, 0, +)", "inf"),
    ]);
}
