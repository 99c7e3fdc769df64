//! Conditions travel with values, and no generic value is used under a binder.

use axiom_api::{Options, compute};

use crate::check;

fn conditions(problem: &str) -> Vec<String> {
    let reply = compute(problem, &Options::default());
    assert_eq!(reply["success"], true, "{problem}");
    let listed = reply["conditions"].as_array().into_iter().flatten();
    listed
        .map(|text| text.as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_condition_stays_with_its_value() {
    check(&[
        ("F := integrate(x^n, x); subst(n^3, n = -1)", "-1"),
        ("F := integrate(x^n, x); subst(F, n = -1)", "!unsolved"),
        ("subst(integrate(exp(a*x), x, 0, 2), a = 0)", "2"),
        ("subst(integrate((a*x + 1)^2, x, 3, a), a = 0)", "-3"),
        ("subst(sum(k, k, 4, n), n = 1)", "0"),
        ("subst(sum(x^k, k, 0, inf), x = 3)", "!undefined"),
        ("subst(len({a, 2}), a = 2)", "1"),
        ("subst(solve(x^2 = a, x), a = 0)", "{0}"),
        ("subst(solve(x^n = 4, x), n = 2)", "{-2, 2}"),
        ("subst(root(-8, n), n = 3)", "-2"),
        ("subst(coeff((x + 1)^4, x, k), k = 2)", "6"),
        ("subst(cdf(uniform(2, b), 5), b = 3)", "1"),
        ("subst(harmonic_mean([a, 60]), a = -1)", "!undefined"),
        ("subst(kl_divergence([1, a], [1/2, 1/2]), a = 1)", "0"),
        ("subst(degree(a*x^2 + x, x), a = 0)", "1"),
        ("subst(singular_values([[a, 0], [0, 3]]), a = 7)", "[7, 3]"),
    ]);
}

#[test]
fn a_result_that_needs_distinct_parameters_says_so() {
    for problem in [
        "partfrac(1/((x - a)*(x - b)), x)",
        "expm([[a, 1], [0, b]])",
        "interp([a, b], [1, 2], x)",
    ] {
        let listed = conditions(problem);
        assert!(
            listed.iter().any(|text| text.contains("!=")),
            "{problem}: {listed:?}"
        );
    }
}

#[test]
fn a_sum_uses_the_formula_of_its_term_only_where_that_holds() {
    check(&[
        ("sum(gcd(k, 4), k, 1, 60000)", "120000"),
        ("sum(len(str(k)), k, 1, 60000)", "288894"),
        ("sum(rem(k, 3), k, 1, 60000)", "60000"),
        ("sum(gcd(k, 4), k, 1, n)", "!unsolved"),
        (
            "subst(expand(sum(sum(1, j, k + 1, n), k, 1, n)), n = 5)",
            "10",
        ),
        (
            "simplify(sum(sum(1, j, k + 1, n), k, 1, n) - n*(n - 1)/2)",
            "0",
        ),
        ("sum(sum(1, j, 4, k)/2^k, k, 1, inf)", "1/4"),
        (
            "sum(limit((k*x + 1)/(k*x + 3), x, inf)/3^k, k, 0, inf)",
            "5/6",
        ),
        ("sum(sum(1/m^n, n, 2, inf), m, 2, inf)", "1"),
        ("k := 7; sum(1, k, 0, 4)", "!ambiguous"),
    ]);
}

#[test]
fn solving_honours_the_conditions_of_the_equation() {
    check(&[
        ("solve(sum(x^k, k, 0, inf) = 1/3, x)", "{}"),
        ("solve(sum(x^k, k, 0, inf) = 3, x)", "{2/3}"),
        ("solve(sum(x^k, k, 0, inf) > 2, x)", "1/2 < x and x < 1"),
        (
            "solve(piecewise(x < 1/2, sum(x^k, k, 0, inf), x) = 5, x)",
            "{5}",
        ),
        ("solve(piecewise(x = 0, 0, diff(abs(x), x)) = 0, x)", "{0}"),
        ("solve(sum(x^2/(1 + x^2)^k, k, 0, inf) = 0, x)", "!unsolved"),
        ("solve(rank([[a, 4], [1, a]]) = 1, a)", "{-2, 2}"),
        ("f(1) = 9; f(x) = x; solve(f(x) = 9, x)", "{1, 9}"),
        ("f(1) = 9; f(x) = x; solve(f(x) = 1, x)", "{}"),
        ("solve(x^3/x = 0 or x = 2, x)", "{2}"),
        ("solve(1/x = 1 or x = 0, x)", "{0, 1}"),
        ("solve(x^2/x*(x - 1) = 0 and (x < 3 or x > 5), x)", "{1}"),
        ("solve(gcd(x, 10) = 5, x)", "!unsolved"),
        ("isolve([gcd(x, 10) = 5, 0 < x < 30], x)", "{5, 15, 25}"),
        (
            "minimize(4*a + integrate(exp(-a*x), x, 0, inf), a)",
            "!unsolved",
        ),
    ]);
}

#[test]
fn limits_and_series_need_the_formula_near_their_point() {
    check(&[
        ("limit(sum(x^k, k, 0, inf), x, 1/2)", "2"),
        ("limit(sum(x^k, k, 0, inf), x, inf)", "!unsolved"),
        ("taylor(sum(x^k, k, 0, inf), x, 2, 1)", "!unsolved"),
        ("limit(sum(1/2^k, k, 1, n), n, inf)", "1"),
        ("limit((1 - x)*sum(x^k, k, 0, inf), x, 1)", "1"),
    ]);
}

#[test]
fn a_family_is_not_its_one_formula() {
    check(&[
        ("3*pi in solve(sin(x) = 0, x)", "true"),
        ("1 in solve(sin(x) = 0, x)", "false"),
        ("len(solve(sin(x) = 0, x))", "!unsolved"),
        (
            "intersect({0, pi/2, 3*pi/2}, solve(cos(x) = 0, x))",
            "{pi/2, 3*pi/2}",
        ),
        ("difference({0, pi/2}, solve(cos(x) = 0, x))", "{0}"),
        ("len({set([1, 2]), set([2, 1])})", "1"),
    ]);
}

#[test]
fn no_derivative_is_taken_at_a_corner() {
    check(&[
        ("tangent_line(abs(x - 1), x, 1)", "!undefined"),
        ("tangent_line(x*abs(x), x, 0)", "0"),
        ("subst(diff(x^8*abs(x), x, 9), x = 0)", "!unsolved"),
        (
            "subst(jacobian([abs(x), y], [x, y]), [x = 0, y = 1])",
            "!undefined",
        ),
        (
            "desolve([y' = abs(y), y(0) = 0], x, y, order=3)",
            "!unsolved",
        ),
        ("f(x) := piecewise(x != 0, (1 - cos(x))/x, 0); f'(0)", "1/2"),
    ]);
}

#[test]
fn a_solution_of_an_initial_value_problem_says_where_it_holds() {
    for (problem, wanted) in [
        ("desolve([y' = -sqrt(y), y(0) = 4], x, y)", &["x <= 4"][..]),
        ("desolve([y' = y^2, y(0) = 1], x, y)", &["x < 1"]),
        (
            "desolve([y' = -x/y, y(0) = 1], x, y)",
            &["-1 < x and x < 1"],
        ),
        ("desolve([y' = abs(x), y(1) = 0], x, y)", &[]),
        ("desolve([y' = y/x, y(1) = 2], x, y)", &[]),
    ] {
        assert_eq!(conditions(problem), wanted, "{problem}");
    }
    check(&[
        (
            "subst(desolve([y' = abs(sin(x)), y(0) = 0], x, y), x = pi/2)",
            "1",
        ),
        (
            "subst(desolve([y' = -sqrt(y), y(0) = 4], x, y), x = 5)",
            "!unsolved",
        ),
        (
            "subst(desolve([y' = y^2, y(0) = a], x, y), [a = 1, x = 2])",
            "!unsolved",
        ),
        (
            "rsolve(a(n + 1) = 3*a(n), a(n), a(0)^2 = 4)",
            "{-2*3^n, 2*3^n}",
        ),
    ]);
}

#[test]
fn units_compare_as_they_convert() {
    check(&[
        ("600 rpm = 10 Hz", "true"),
        ("(300 K - 0 degC) to degF", "4833/100 delta_degF"),
        ("1 british_thermal_unit = 1 BTU", "true"),
        ("10 chain = 660 ft", "true"),
    ]);
}

#[test]
fn values_are_bounded_in_depth_and_size() {
    check(&[
        ("iterate(L -> [L], 1, 10^5)", "!limit"),
        ("-iterate(L -> [L, L], [], 40)", "!limit"),
        ("a = 2^(4*10^7); [a + k for k in 1..1000]", "!limit"),
    ]);
}

#[test]
fn a_formal_result_is_not_solved_for_a_variable_that_it_has_lost() {
    check(&[
        (
            "solve(degree(gcd(x^2 - 1, (x - a)*(x + 1)), x) = 2, a)",
            "!unsolved",
        ),
        (
            "minimize(degree(gcd(x^2 - 1, (x - a)*(x + 1)), x) + a^2, a)",
            "!unsolved",
        ),
        ("solve(rem(k^2 + 3, k + 1) = 0, k)", "!unsolved"),
        ("solve(lcm(x - 1, x - a) = x - 1, a)", "!unsolved"),
        ("r := rem(k^2 + 3, k + 1); solve(r = 0, k)", "!unsolved"),
        ("r := rem(x^2 + 3, x + 1); solve(r*x = 8, x)", "{2}"),
        ("solve(rem(n, m) = 0, m)", "!unsolved"),
        ("solve(rem(x^3 + a*x + 2, x - 1) = 0, a)", "{-3}"),
        ("solve(gcd(x^2 - 1, x^2 + 2*x + 1) = 0, x)", "{-1}"),
    ]);
}

#[test]
fn a_denominator_has_a_value_at_a_pole() {
    check(&[("solve(denom(1/(x - 2) + 1) = 0, x)", "{2}")]);
}

#[test]
fn braces_within_braces_are_sets_where_sets_are_expected() {
    check(&[
        ("len({{1, 2}, {2, 1}})", "1"),
        ("union({{1, 2}}, {{2, 1}})", "{{1, 2}}"),
        ("{1, 2} in {{2, 1}, {3, 4}}", "true"),
        ("Length[{{1, 2}, {2, 1}}]", "2"),
        ("det({{1, 2}, {2, 1}})", "-3"),
    ]);
}

#[test]
fn nested_braces_that_may_be_sets_are_named_as_lists() {
    for problem in [
        "{{1, 2}, {2, 1}} = {{2, 1}, {1, 2}}",
        "A := {{1, 2}, {2, 1}}; len(A)",
    ] {
        let warnings = compute(problem, &Options::default())["warnings"].to_string();
        assert!(warnings.contains("braces are read as lists"), "{problem}");
    }
}

#[test]
fn a_gcd_or_a_limit_is_not_taken_at_a_generic_parameter() {
    check(&[
        (
            "g := gcd(x^2 - 1, (x - a)*(x + 1)); subst(g, a = 1)",
            "!unsolved",
        ),
        (
            "g := gcd(x^2 - 1, (x - a)*(x + 1)); subst(g, a = 2)",
            "x + 1",
        ),
        ("solve(lcm(x - 1, x - y) = x - 1, y)", "{x - 1, 1}"),
        ("limit(sign(x) + sqrt(a*x), x, 0)", "!unsolved"),
        ("limit(sqrt(a*x), x, 0)", "0"),
        ("limit(abs(floor((a*x^3)^(-x))), x, 0, +)", "!unsolved"),
    ]);
}
