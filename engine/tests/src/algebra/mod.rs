//! Rewriting, solving and matrices.

mod generated;

use crate::check;

#[test]
fn simplifying_finds_short_forms() {
    check(&[
        ("factor(x^(1/10^7) - x)", "x^(1/10000000) - x"),
        ("simplify(cos(3*acos(x)))", "4*x^3 - 3*x"),
        ("sum(sin(k°)^2 for k in 1..89)", "89/2"),
        ("prod(1 + tan(k°) for k in 1..45)", "8388608"),
        ("simplify((x^3 - 8)/(x - 2) - x^2)", "2*x + 4"),
        ("simplify((1 - cos(2*x))/sin(2*x))", "tan(x)"),
        ("simplify(sqrt(x^2 - 6*x + 9))", "abs(x - 3)"),
        ("simplify(sqrt(7 - 4*sqrt(3)))", "2 - sqrt(3)"),
        ("simplify(cos(pi/5) - cos(2*pi/5))", "1/2"),
        ("simplify((n + 1)!/(n - 1)!)", "n*(n + 1)"),
        ("simplify(atan(x) + atan(1/x))", "pi*sign(x)/2"),
        ("simplify(ln(x) + ln(y))", "ln(x) + ln(y)"), // they differ where both are negative
    ]);
}

#[test]
fn solving_neither_loses_nor_invents_a_root() {
    check(&[
        ("solve(a*inf < 3, a)", "!unsolved"),
        ("solve(variance(inf) = x, x)", "!undefined"),
        (
            "solve(sin(x - y) = sin(x)*cos(x) - cos(y)*sin(y), y)",
            "{2*pi*n - asin(sin(x)), 2*pi*n + asin(sin(x)) + pi, 2*pi*n + acos(cos(x)), 2*pi*n - acos(cos(x))}",
        ),
        (
            "solve((x^2 - 5x + 5)^(x^2 - 9x + 20) = 1, x)",
            "{1, 2, 3, 4, 5}",
        ),
        ("solve((x - 2)^(x + 1) = 1, x)", "{-1, 1, 3}"),
        (
            "assume(a > 0); solve(sqrt(x + a) = x, x)",
            "{(sqrt(4*a + 1) + 1)/2}",
        ),
        ("solve(exp(2*x) + 2*exp(x) + 1 = z, x)", "{ln(sqrt(z) - 1)}"),
        ("solve(ln(x + 1) + ln(x - 1) = 2, x)", "{sqrt(1 + exp(2))}"),
        ("solve(sqrt(sin(x)) = sqrt(cos(x)), x)", "{2*pi*n + pi/4}"),
        ("solve(abs(z - 1) = abs(z + i), z)", "!unsolved"),
        (
            "assume(n, integer); solve(n^2 - 10n + 16 < 0, n)",
            "{3, 4, 5, 6, 7}",
        ),
        ("solve((x^2 - 1)/(x - 1) = 2, x)", "{}"),
        ("solve(sqrt(x)*(x + 1) = 0, x)", "{0}"),
        ("solve(sec(x) + tan(x) = 1, x)", "{2*pi*n}"),
        ("solve(x^x = 1/sqrt(2), x)", "{1/4, 1/2}"),
        ("solve(exp(x) = 1 + x + x^2/2, x)", "{0}"),
        ("solve(erf(x) = 1/2, x)", "{0.4769362762}"),
        ("solve(binomial(n, 2) = 45 and n > 0, n)", "{10}"),
        ("evalf(solve(2^x = 3^(x - 1), x))", "{2.709511291}"),
        ("solve(sin(x) + sin(sqrt(2)*x) = 2, x)", "!unsolved"),
    ]);
}

#[test]
fn equations_may_hold_on_intervals() {
    check(&[
        (
            "solve(floor(x)^2 - 5*floor(x) + 6 = 0, x)",
            "2 <= x and x < 4",
        ),
        ("solve(abs(x) = x, x)", "x >= 0"),
        ("solve(floor(x) = 3, x)", "3 <= x and x < 4"),
        (
            "solve(sqrt(x + 3 - 4*sqrt(x - 1)) + sqrt(x + 8 - 6*sqrt(x - 1)) = 1, x)",
            "5 <= x and x <= 10",
        ),
        (
            "solve(tan(x) <= 1, x)",
            "pi*n - pi/2 < x and x <= pi*n + pi/4",
        ),
        ("solve(acot(x) > 0, x)", "x >= 0"),
        (
            "solve(a*x > b, x)",
            "a < 0 and x < b/a or a = 0 and b < 0 or a > 0 and b/a < x",
        ),
    ]);
}

#[test]
fn systems_keep_their_special_cases() {
    check(&[
        ("solve([x^2 + y^2 = 0], [x, y])", "{[0, 0]}"),
        ("solve([(x - 1)^2 + (y + 2)^4 = 0], [x, y])", "{[1, -2]}"),
        (
            "solve([x^2 + y^2 + z^2 = 3, x + y + z = 3], [x, y, z])",
            "{[1, 1, 1]}",
        ),
        ("solve([x + y = 1, 2*x + 2*y = 2], [x, y])", "{[1 - y, y]}"),
        (
            "solve([sqrt(x) + sqrt(y) = 5, x + y = 13], [x, y])",
            "{[4, 9], [9, 4]}",
        ),
        ("solve([2^x*3^y = 12, 2^y*3^x = 18], [x, y])", "{[2, 1]}"),
        (
            "csolve(x^3 + x + 1 = 0, x)",
            "{-0.6823278038, 0.3411639019 - 1.161541400*i, 0.3411639019 + 1.161541400*i}",
        ),
    ]);
}

#[test]
fn matrices_are_exact() {
    check(&[
        ("rank([[1 + sqrt(2), 1], [1, sqrt(2) - 1]])", "1"),
        ("inv([[1, 2], [2, 4]])", "!undefined"),
        ("det([[1, 2, 3]])", "!bad_argument"),
        (
            "inv([[cos(t), -sin(t)], [sin(t), cos(t)]])",
            "[[cos(t), sin(t)], [-sin(t), cos(t)]]",
        ),
        (
            "expm([[0, t], [-t, 0]])",
            "[[cos(t), sin(t)], [-sin(t), cos(t)]]",
        ),
        (
            "jordan([[5, 4, 2, 1], [0, 1, -1, -1], [-1, -1, 3, 0], [1, 1, -1, 2]])[1][2]",
            "[0, 0, 4, 1]",
        ),
        (
            "svd([[1, 2, 3], [4, 5, 6], [7, 8, 10]])[1]",
            "[17.41250517, 0.8751613501, 0.1968665211]",
        ),
    ]);
}

#[test]
fn a_set_after_the_unknowns_is_not_one_of_them() {
    check(&[
        ("solve(x^2 = -4, x, complex)", "{-2*i, 2*i}"),
        ("solveset(x**2 + 4, x, domain=S.Complexes)", "{-2*i, 2*i}"),
        ("solve(x^2 = 2, x, Integers)", "{}"),
        (
            "solve(x^2 - y^2 = 45, x, y, naturals)",
            "{[7, 2], [9, 6], [23, 22]}",
        ),
        ("solve(x^2 = 4, x, x > 0)", "{2}"),
        ("solve(sin(x) = 0, x = 0..2*pi)", "{0, pi, 2*pi}"),
        ("solve(x^2 = 2, x, Rationals)", "!bad_argument"),
        (
            "a := P + Q = 5; b := P - Q = 1; solve([a, b], P, Q)",
            "{[3, 2]}",
        ),
        ("assume(n, integer); solve([2*n = 3, x = n], [n, x])", "{}"),
    ]);
}

#[test]
fn an_option_is_followed_or_refused() {
    check(&[
        ("factor(x^2 + 1, complex)", "(x + i)*(x - i)"),
        ("factor(3*x^4 + 3, modulus=5)", "3*(x^2 + 2)*(x^2 + 3)"),
        ("Factor[x^2 + 1, Modulus -> 2]", "(x + 1)^2"),
        ("factor(x^2 + 1, modulus=4)", "!bad_argument"),
        ("factor(x^2 + 1, gaussian=True)", "!bad_argument"),
        ("simplify(sqrt(x^2), x < 0)", "-x"),
        ("z_test([6, 8], 5, sigma=2, tail=\"less\")", "!bad_argument"),
    ]);
}
