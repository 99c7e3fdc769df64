//! Equations and optima.

use axiom_api::{Options, compute};

use crate::check;

/// The text of one part of a reply, named by a JSON pointer.
fn part(problem: &str, pointer: &str) -> String {
    let reply = compute(problem, &Options::default());
    reply
        .pointer(pointer)
        .map_or_else(String::new, |part| part.to_string().replace('"', ""))
}

/// Runs rows of a problem, a JSON pointer and the text that is wanted there.
fn check_parts(rows: &[(&str, &str, &str)]) {
    for (problem, pointer, wanted) in rows {
        assert_eq!(part(problem, pointer), *wanted, "{problem}");
    }
}

#[test]
fn real_solutions_with_parameters_are_real() {
    check(&[
        ("solve(x^6 = c, x)", "{c^(1/6), -c^(1/6)}"),
        ("solve((x - 1)^4 = c, x)", "{c^(1/4) + 1, 1 - c^(1/4)}"),
        ("subst(solve(x^6 + a*x^3 + 8 = 0, x), a = 9)", "{-2, -1}"),
    ]);
}

#[test]
fn systems_keep_isolated_points_and_fix_every_unknown() {
    check(&[
        ("solve([y^2 = x^2*(x - 4), x < 3], [x, y])", "{[0, 0]}"),
        ("solve(sqrt(x) + sqrt(y) = 0, [x, y])", "{[0, 0]}"),
        ("solve([p/x = y, q/x^2 = y], [x, y])", "{[q/p, p^2/q]}"),
        ("solve([sin(x) = 1, y = 2*x, 0 <= x, x <= 1], [x, y])", "{}"),
        (
            "solve([sin(x) = 1, y = 2*x, 0 <= x, x <= 2], [x, y])",
            "{[pi/2, pi]}",
        ),
    ]);
}

#[test]
fn a_root_near_a_start_meets_the_whole_problem() {
    check(&[
        ("fsolve(sqrt(x)^2 = -3, x, 1)", "!unsolved"),
        ("assume(x < 0); fsolve(x^2 = 9, x, 2)", "-3"),
        ("fsolve(x^2*(x - 2)/x = 0, x, 0.1)", "2"),
        (
            "assume(x > 0); fsolve([x^2 = 4, y = x], [x, y], [-1, -1])",
            "!unsolved",
        ),
    ]);
}

#[test]
fn powers_of_zero_and_of_negative_numbers() {
    check(&[
        ("solve(0^(x - 1) = 0, x)", "x > 1"),
        ("solve(0^(x^2 - 1) = 1, x)", "{-1, 1}"),
        ("solve(x^(x + 1)*(x - 2) + x^(x + 1)*x = 0, x)", "{0, 1}"),
        ("solve((-2)^x > 0, x)", "!unsolved"),
    ]);
}

#[test]
fn a_complex_modulus_is_not_one_of_two_signs() {
    check(&[
        ("assume(w > 0); solve(abs(2/(1 + i*w)) = 1, w)", "{sqrt(3)}"),
        (
            "fsolve(abs(10/((i*w)*(i*w + 1))) = 10/sqrt(20), w = 0..9)",
            "[2]",
        ),
    ]);
}

#[test]
fn families_are_restricted_to_the_integers() {
    check(&[
        ("solve(cos(pi*x/3) = 0, x, Integers)", "{}"),
        ("solve(sin(2*pi*x/3) = 0, x, Integers)", "{3*n}"),
        ("solve(sin(x) = 0, x, Integers)", "{0}"),
        ("solve(sin(pi*x/2) > 0, x, Integers)", "{4*n + 1}"),
    ]);
    check_parts(&[("solve(2*x = a, x, Integers)", "/conditions", "[a/2 in Z]")]);
}

#[test]
fn tiny_is_not_zero() {
    check(&[
        (
            "solve([cos(x) = x, cos(x) - x + exp(-2000) > 0], x)",
            "{0.7390851332}",
        ),
        ("solve([cos(x) = x, cos(x) - x + exp(-2000) = 0], x)", "{}"),
        (
            "solve([x^5 + x^2 = 3, x^5 + x^2 + exp(-2000) <= 3], x)",
            "{}",
        ),
    ]);
}

#[test]
fn roots_with_no_closed_form_are_proved() {
    check(&[
        ("solve(sqrt(cos(x) - x) = 0, x)", "{0.7390851332}"),
        (
            "solve(cos(x) = x or cos(x)^2 = x^2, x)",
            "{-0.7390851332, 0.7390851332}",
        ),
        (
            "solve(ln(x) + ln(x + 1) = x - 1, x)",
            "{0.3910108970, 3.992234872}",
        ),
        (
            "solve(acosh(1 + x^2) = x^2 - 1, x)",
            "{-1.756469759, 1.756469759}",
        ),
        ("solve(x*ln(x) - 3*cbrt(x/2) = 2, x)", "{4.112342433}"),
        ("argmin(x^2 + 3*cos(x), x)", "{-1.495781568, 1.495781568}"),
    ]);
}

#[test]
fn complex_roots_are_not_left_out_in_silence() {
    let warning = "[complex roots are left out; csolve gives them]";
    check_parts(&[
        ("solve(8/x^3 = 1, x)", "/warnings", warning),
        (
            "solve([x^2 + y^2 = 1, x + y = 3], [x, y])",
            "/warnings",
            warning,
        ),
        ("solve([x^2 + y^2 = 5, x + y = 3], [x, y])", "/warnings", ""),
    ]);
}

#[test]
fn optima_at_corners_and_in_later_periods() {
    check(&[
        ("minimize(acos(1 - (x - 1)^2), x, 0, 2)", "0"),
        ("maximize(asin(sin(x)), x, 0, 3)", "pi/2"),
        ("assume(x >= 20); minimize(cos(x), x)", "-1"),
        ("maximize(sin(x), [x < -100], x)", "1"),
        ("minimize((-1)^n*n, n, 1, 3, Integers)", "!unsolved"),
        ("minimize(n^2 - 7*n, n, Integers)", "-12"),
    ]);
}

#[test]
fn constraints_are_not_relaxed() {
    check(&[
        ("minimize(x, [x + y < 1, x + y > 1], [x, y])", "!undefined"),
        ("minimize(x + y, [x > 0, y > 0], [x, y])", "0"),
        ("argmin(x + y, [x > 0, y > 0], [x, y])", "!undefined"),
        ("argmin(x^2 + y^2, [x > -1, y >= 2], [x, y])", "{[0, 2]}"),
        (
            "maximize(sin(x) + y, [0 <= x, x <= 1, 0 <= y, y <= 1], [x, y])",
            "1 + sin(1)",
        ),
    ]);
    check_parts(&[(
        "minimize(x^2 + y^2, [x + y >= a], [x, y])",
        "/conditions",
        "[a <= 0]",
    )]);
}

#[test]
fn all_the_optimal_points_are_given() {
    check(&[
        ("argmin(abs(x + 2) + abs(x - 3), x)", "-2 <= x and x <= 3"),
        ("argmax(cos(x), x)", "{2*pi*n}"),
        (
            "argmin(x + 2*y, [x + y >= 1, x >= 0, y >= 0], [x, y])",
            "{[1, 0]}",
        ),
        (
            "argmin(x, [x >= 0, y >= 0], [x, y])",
            "x = 0 and x >= 0 and y >= 0",
        ),
    ]);
}

#[test]
fn graphs_are_not_read_from_formulas_at_corners_and_holes() {
    check_parts(&[
        ("critical_points(2*abs(x) - x^2)", "/data/minima", "[0]"),
        ("critical_points(2*abs(x) - x^2)", "/data/maxima", "[-1,1]"),
        ("stationary_points(2*abs(x) - x^2)", "/display", "{-1, 1}"),
        ("analyze_function(cbrt(x^3 - x))", "/data/symmetry", "odd"),
        ("analyze_function(acot(x))", "/data/symmetry", "none"),
        (
            "analyze_function(sin(x)/x^3)",
            "/data/zeros",
            "x = pi*n and n != 0",
        ),
        (
            "analyze_function(x/sin(x))",
            "/data/vertical_asymptotes",
            "not found",
        ),
    ]);
}

#[test]
fn no_solution_needs_a_parameter_that_is_excluded() {
    check(&[
        ("solve(sign(x) = a, x)", "{}"),
        ("subst(solve(sign(x) = a, x), a = 0)", "{0}"),
        ("subst(solve(sign(x) = a, x), a = 1)", "x > 0"),
    ]);
    assert_eq!(
        part("solve(sign(x) = a, x)", "/conditions"),
        "[a - 1 != 0,a + 1 != 0,a != 0]"
    );
}

#[test]
fn an_exponent_that_the_system_fixes_allows_a_negative_base() {
    check(&[
        ("solve([x^y = 4, y = 2], [x, y])", "{[-2, 2], [2, 2]}"),
        ("solve([x^y = -8, y = 3], [x, y])", "{[-2, 3]}"),
        ("solve([x^y = 4, y = 2, x > 0], [x, y])", "{[2, 2]}"),
        ("solve([x^y/x = 0, y = 2], [x, y])", "{}"),
        ("solve([x^y = 0, y = -1], [x, y])", "{}"),
        (
            "solve([x^y = 4, y^2 = 4], [x, y])",
            "{[-2, 2], [-1/2, -2], [1/2, -2], [2, 2]}",
        ),
    ]);
}

#[test]
fn reals_that_are_asked_for_are_real() {
    crate::check(&[
        ("solve((x - 1)*(x - i) = 0, x, Reals)", "{1}"),
        ("assume(x, real); solve((x - 1)*(x - i) = 0, x)", "{1}"),
        ("Solve[(x - 1)(x - I) == 0, x, Reals]", "{1}"),
        ("assume(x, complex); solve(x^2 + 1 = 0, x, real)", "{}"),
        ("assume(a, complex); solve(x = a, x, real)", "!unsolved"),
    ]);
    let mut options = axiom_api::Options::default();
    options.domain = axiom_api::Domain::Complex;
    for (problem, wanted) in [
        ("solve(x^2 + 1 = 0, x, real)", "{}"),
        ("solve(x^3 = 1, Reals)", "{1}"),
        ("Solve[x^2 + 1 == 0, x, Reals]", "{}"),
        ("r = Solve[x^3 == 1, x, Reals]; x /. r", "[1]"),
        (
            "r := solve(x^3 = 1, x, real); solve(x^2 = -1, x)",
            "{-i, i}",
        ),
    ] {
        let reply = axiom_api::compute(problem, &options);
        assert_eq!(crate::shown(&reply), wanted, "{problem}");
    }
}
