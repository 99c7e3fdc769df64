use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::conditions;
use crate::{answer, check};

#[test]
fn answers_are_those_of_a_textbook() {
    check(&[
        ("integrate(sin(x)^3, x)", "cos(x)^3/3 - cos(x)"),
        ("integrate(1/x, x)", "ln(abs(x))"),
        ("integrate(x*exp(x), x)", "(x - 1)*exp(x)"),
        ("integrate(1/sqrt(4 - x^2), x)", "asin(x/2)"),
        ("integrate(exp(-x^2), x)", "sqrt(pi)*erf(x)/2"),
        ("integrate(ln(1 - x)/x, x)", "-polylog(2, x)"),
        ("integrate(abs(x), x)", "x*abs(x)/2"),
        ("integrate(2^x, x)", "2^x/ln(2)"),
        ("integrate(1/(x^2 - 1), x)", "-ln(abs((x + 1)/(x - 1)))/2"),
    ]);
}

#[test]
fn the_derivative_of_a_product_is_recognised_as_a_whole() {
    check(&[
        (
            "integrate(diff(sqrt(x)*tanh(sin(x)), x), x)",
            "sqrt(x)*tanh(sin(x))",
        ),
        (
            "integrate(diff(sqrt(x)*tanh(sin(x)), x), x, 0, pi/2)",
            "sqrt(2)*sqrt(pi)*tanh(1)/2",
        ),
        (
            "integrate(diff(asin(x^2)*sinh(x)/(x + 1), x) + 2*x, x)",
            "x^2 + asin(x^2)*sinh(x)/(x + 1)",
        ),
        (
            "integrate(sign(x)*cos(x)*exp(x) - sign(x)*sin(x)*exp(x), x, -pi/2, pi/2)",
            "-2",
        ),
    ]);
}

#[test]
fn arctangents_do_not_jump_where_the_integrand_is_continuous() {
    for (integrand, from, to) in [
        ("1/(2 + cos(x))", 0, 7),
        ("1/(1 + 3*sin(x)^2)", 0, 5),
        ("1/(3 + sin(x) + cos(x))", -4, 4),
        ("(x^4 - 3*x^2 + 6)/(x^6 - 5*x^4 + 5*x^2 + 4)", 1, 2),
    ] {
        let ends = format!(
            "F := integrate({integrand}, x); evalf(subst(F, x = {to}) - subst(F, x = {from}))"
        );
        assert_eq!(
            answer(&ends),
            answer(&format!("evalf(integrate({integrand}, x, {from}, {to}))")),
            "{integrand}"
        );
    }
}

#[test]
fn abs_never_encloses_a_value_that_may_be_complex() {
    assert!(!answer("integrate(1/(a^2 - b^2*cosh(x)^2), x)").contains("abs"));
}

#[test]
fn generic_parameters_become_conditions() {
    assert_eq!(conditions("integrate(x^n, x)"), ["n != -1"]);
}

#[test]
fn a_proof_of_impossibility_is_reported() {
    let message = |problem| {
        axiom_api::compute(problem, &axiom_api::Options::default())["display"].to_string()
    };
    assert!(message("integrate(x^(5/3)/(-3 - x^2)^(3/2), x)").contains("Chebyshev"));
    assert!(message("integrate(1/(x + exp(x)), x)").contains("no elementary antiderivative"));
    assert!(!message("integrate(x^x, x)").contains("no elementary"));
}

fn random_expression(random: &mut SmallRng, depth: u32) -> String {
    if depth == 0 {
        return ["x", "(2*x + 1)", "(3 - x)", "x^2", "(x^2 + 2)"]
            .choose(random)
            .unwrap()
            .to_string();
    }
    let (first, second) = (
        random_expression(random, depth - 1),
        random_expression(random, 0),
    );
    match random.random_range(0..6) {
        0 => format!("({first} + {second})"),
        1 => format!("({first}*{second})"),
        2 => format!("({first}/{second})"),
        _ => format!(
            "{}({first})",
            ["sin", "cos", "exp", "ln", "sqrt", "atan"]
                .choose(random)
                .unwrap()
        ),
    }
}

#[test]
fn random_derivatives_integrate_back() {
    let mut random = SmallRng::seed_from_u64(4);
    let mut returned = 0;
    for _ in 0..100 {
        let original = random_expression(&mut random, 2);
        let found = answer(&format!("integrate(simplify(diff({original}, x)), x)"));
        if !found.starts_with('!') {
            let change = |f: &str| format!("subst({f}, x = 7/10) - subst({f}, x = 3/5)");
            assert_eq!(
                answer(&format!(
                    "abs({} - ({})) < 10^-30",
                    change(&found),
                    change(&original)
                )),
                "true",
                "{original}: {found}"
            );
            returned += 1;
        }
    }
    assert!(returned >= 95, "only {returned} returned");
}
