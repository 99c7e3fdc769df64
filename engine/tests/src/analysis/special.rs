//! Elliptic and hypergeometric functions, their integrals, and closed forms. Decimals are mpmath's.

use axiom_api::{Language, Method, Options, verify};

use super::{check_values, conditions};
use crate::{answer, check, reply_in};

#[test]
fn functions_have_their_digits_on_cuts_and_at_degenerate_parameters() {
    check(&[
        (
            "evalf(hypergeom([1/3, 1/4], [5/2], -7), 12)",
            "0.889816675222",
        ),
        ("evalf(elliptic_f(5, 9/10), 12)", "8.55851108503"),
        ("evalf(elliptic_pi(1/4, 1, 1/2), 12)", "1.17163542162"),
        ("evalf(elliptic_k(2))", "1.311028777 - 1.311028777*i"),
        ("evalf(hyperu(3/2, 1/3, 4))", "0.07133222077"),
        ("evalf(expint(5/2, 3))", "0.009718155244"),
        ("evalf(besseljzero(0, 1))", "2.404825558"),
        ("elliptic_k(1)", "!undefined"),
        ("elliptic_f(2, 1)", "!undefined"),
        ("hypergeom([1, 2], [-3], 1/2)", "!undefined"),
        ("hypergeom([1, 1, 1], [2], 1/2)", "!undefined"),
    ]);
}

#[test]
fn functions_reduce_where_they_can() {
    check(&[
        ("hypergeom([1, 1], [2], x)", "-ln(1 - x)/x"),
        ("subst(hypergeom([1, 1], [2], x), x, 0)", "1"),
        ("hypergeom([1/2, 1], [3/2], -x^2)", "atan(x)/x"),
        ("hypergeom([1/2, -1/2], [1], m)", "2*elliptic_e(m)/pi"),
        ("hypergeom([-1, 2], [-3], x)", "2*x/3 + 1"),
        ("elliptic_f(pi, 1/2)", "2*elliptic_k(1/2)"),
        ("assoc_legendre(2, 1, x)", "-3*x*sqrt(1 - x^2)"),
        (
            "taylor(elliptic_k(m), m, 0, 2)",
            "pi/2 + pi*m/8 + 9*pi*m^2/128",
        ),
        ("limit((elliptic_e(x, 1/2) - x)/x^3, x, 0)", "-1/12"),
        (
            "D[Hypergeometric1F1[1/3, 2, x], x]",
            "hypergeom([4/3], [3], x)/6",
        ),
    ]);
}

#[test]
fn antiderivatives_take_their_usual_forms() {
    check(&[
        (
            "integrate(1/sqrt(1 + x^4), x)",
            "elliptic_f(2*atan(x), 1/2)/2",
        ),
        ("integrate(1/sqrt(1 - x^4), x)", "elliptic_f(asin(x), -1)"),
        ("integrate(sqrt(cos(x)), x)", "2*elliptic_e(x/2, 2)"),
        ("integrate(sqrt(1 - m*sin(x)^2), x)", "elliptic_e(x, m)"),
        (
            "integrate(sqrt(1 + x^5), x)",
            "x*hypergeom([-1/2, 1/5], [6/5], -x^5)",
        ),
        (
            "integrate(sin(x)^(1/3), x)",
            "-cos(x)*hypergeom([1/3, 1/2], [3/2], cos(x)^2)",
        ),
    ]);
    assert!(answer("integrate(x^(1/3)*(1 - x)^(1/5)*(2 + x)^(1/7), x)").contains("appellf1"));
    assert_eq!(
        conditions("integrate((a + b*x^2)^p, x)"),
        ["a > 0", "b > 0"]
    );
}

#[test]
fn a_symbolic_exponent_does_not_make_its_base_positive() {
    let slope = "evalf(subst(diff(integrate(sin(x)^n, x), x), [n = 3, x = 4]), 6)";
    assert_eq!(answer(slope), answer("evalf(sin(4)^3, 6)"));
}

#[test]
fn an_antiderivative_beyond_appells_series_is_only_a_hint() {
    let reply = reply_in(Language::Auto, "integrate(x^m*(a + b*x)^p*(c + d*x)^q, x)");
    assert_eq!(reply["error"]["code"], "unsolved");
    assert!(
        reply["error"]["hint"]
            .as_str()
            .unwrap()
            .contains("appellf1")
    );
}

#[test]
fn ellipses_and_pendulums_are_measured() {
    check(&[
        (
            "integrate(sqrt(9*sin(x)^2 + 4*cos(x)^2), x, 0, 2*pi)",
            "8*elliptic_e(-5/4)",
        ),
        (
            "integrate(1/sqrt(1 - k^2*sin(x)^2), x, 0, pi/2)",
            "elliptic_k(k^2)",
        ),
        (
            "integrate(1/sqrt(cos(x) - cos(1)), x, 0, 1)",
            "sqrt(2)*elliptic_k(sin(1/2)^2)",
        ),
    ]);
    assert_eq!(
        conditions("integrate(1/sqrt(1 - m*sin(x)^2), x, 0, pi/2)"),
        ["1 - m > 0"]
    );
}

#[test]
fn a_power_in_a_family_must_vary() {
    let needs = conditions("integrate(x^(n - 1)*exp(-x^n), x, 0, inf)");
    assert!(
        needs.iter().any(|need| need == "n != 0" || need == "n > 0"),
        "{needs:?}"
    );
}

#[test]
fn sums_have_closed_forms() {
    check_values(&[
        ("sum(harmonic(n)/n^3, n, 1, inf)", "pi^4/72"),
        (
            "sum(harmonic(n)*x^n/n, n, 1, inf)",
            "ln(1 - x)^2/2 + polylog(2, x)",
        ),
        (
            "sum(sum(1/(j + k)^3, k, 1, inf), j, 1, inf)",
            "pi^2/6 - zeta(3)",
        ),
        (
            "sum(binomial(2*n, n)^2/32^n, n, 0, inf)",
            "2*elliptic_k(1/2)/pi",
        ),
        ("sum(x^n/n!^3, n, 0, inf)", "hypergeom([], [1, 1], x)"),
        (
            "sum((-1)^k*binomial(n, k)*binomial(3*k, n), k, 0, n)",
            "(-3)^n",
        ),
        ("sum(binomial(3*n, 3*k), k, 0, n)", "(8^n + 2*(-1)^n)/3"),
        ("sum(binomial(n, k)^3, k, 0, n)", "!unsolved"),
        ("series_coefficient(1/(1 - 2*x)^2, x, n)", "(n + 1)*2^n"),
        (
            "series_coefficient(1/((1 - x)*(1 - x^2)*(1 - x^5)), x, 1000)",
            "50401",
        ),
    ]);
    assert!(conditions("sum(binomial(n, 2*k), k, 0, n)").contains(&"n >= 1".to_owned()));
}

#[test]
fn numbers_are_identified() {
    check(&[
        ("identify(0.2721982612879503)", "pi*ln(2)/8"),
        ("identify(-1.4142135623730951)", "-sqrt(2)"),
        ("identify(0.333333)", "1/3"),
        ("identify(0)", "0"),
        ("identify(5.859874482048838, [pi, e])", "pi + e"),
        ("identify(0.7390851332)", "!unsolved"),
        ("minpoly(cos(2*pi/7))", "8*x^3 + 4*x^2 - 4*x - 1"),
        ("minpoly(pi)", "!unsolved"),
        ("sin(20°)*sin(40°)*sin(80°)", "sqrt(3)/8"),
    ]);
}

#[test]
fn a_match_says_so_and_proves_nothing() {
    let problem = "integrate(asin(x)^2/x, x, 0, 1)";
    let reply = reply_in(Language::Auto, problem);
    assert_eq!(reply["display"], "pi^2*ln(2)/4 - 7*zeta(3)/8");
    assert!(
        reply["verification"]["check"]
            .as_str()
            .unwrap()
            .contains("matched, not derived")
    );

    let claim = format!("{problem} = pi^2*ln(2)/4 - 7*zeta(3)/8");
    assert_ne!(
        verify(&claim, Method::Symbolic, &Options::default())["proof"],
        "exact"
    );
}

#[test]
fn a_near_identity_is_not_matched() {
    // These differ from 5*sqrt(pi) - 1/2 and from 1/1024 - 1/65536 only after 80 digits or more.
    for problem in [
        "sum(exp(-k^2/100), k, 1, inf)",
        "sum((k^2 + 1024)^(-3/2), k, 1, inf)",
    ] {
        assert!(answer(problem).parse::<f64>().is_ok(), "{problem}");
    }
}

#[test]
fn a_part_that_has_stopped_changing_is_not_matched() {
    for problem in [
        "integrate(erf(x + 16)/(1 + x^2), x, 0, 1)",
        "integrate(tanh(x)/x^2, x, 70, inf)",
        "sum(erf(k + 12)/2^k, k, 1, inf)",
    ] {
        assert!(answer(problem).contains('.'), "{problem}");
    }
}

#[test]
fn special_antiderivatives_keep_the_signs_that_they_need() {
    for integrand in [
        "(a + b*x^2)^(1/4)",
        "1/sqrt(a + b*cosh(x))",
        "sqrt(a + b*x^2)/sqrt(1 + x^2)",
    ] {
        let needs = conditions(&format!("integrate({integrand}, x)"));
        assert!(
            needs.contains(&"a > 0".to_owned()),
            "{integrand}: {needs:?}"
        );
    }
    assert!(conditions("integrate(sqrt(1 - m*sin(x)^2), x)").is_empty());
}

#[test]
fn an_antiderivative_that_jumps_says_so() {
    for integrand in [
        "1/sqrt(1 + cos(x)^4)",
        "1/sqrt((x^2 + 1)*(x^2 + 2*x + 5))",
        "(2 + sin(x))^(1/3)",
    ] {
        let reply = reply_in(Language::Auto, &format!("integrate({integrand}, x)"));
        assert!(
            reply["warnings"].to_string().contains("may jump"),
            "{reply}"
        );
    }
}

#[test]
fn a_recurrence_needs_ends_that_keep_their_behaviour() {
    check(&[
        ("sum(binomial(n, 2*k), k, 0, 60 - n)", "!unsolved"),
        ("sum(binomial(n, 2*k), k, 0, min(n, 40))", "!unsolved"),
        ("sum(binomial(n, 2*k), k, 0, floor(n/3) + 20)", "!unsolved"),
    ]);
}

#[test]
fn exceptional_parameters_keep_their_values() {
    check(&[
        ("subst(hyp1f1(-n, -n, x), n, 2)", "x^2/2 + x + 1"),
        ("evalf(assoc_laguerre(1/2, -2, 3/2), 6)", "2.55305"),
        ("abs(x + re(gamma(i)))", "abs(x + re(gamma(i)))"),
    ]);
}
