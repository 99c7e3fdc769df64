//! Differential equations, recurrences, several variables and optimisation.

mod differential;
mod numerical;
mod partial;

use axiom_api::{Options, compute};

use crate::check;

#[test]
fn conditions_pick_the_right_branch() {
    check(&[
        ("desolve([y' = cos(y)^2, y(0) = pi], x, y)", "atan(x) + pi"),
        ("desolve([y' = abs(y), y(0) = -1], x, y)", "-exp(-x)"),
        ("desolve([y' + y/(2*x) = 0, y(-1) = 1], x, y)", "1/sqrt(-x)"),
        (
            "desolve([y'' + y = 0, y(0) = 0, y(pi) = 0], x, y)",
            "c2*sin(x)",
        ),
        (
            "desolve([y'' + y = 0, y(0) = 0, y(pi) = 1], x, y)",
            "!undefined",
        ),
        ("desolve([y'' = y, y(0) = 1, y(inf) = 0], x, y)", "exp(-x)"),
    ]);
}

#[test]
fn steps_and_impulses_start_from_rest() {
    check(&[
        (
            "desolve([y'' + y = Heaviside(t - 1), y(0) = 0, y'(0) = 0], t, y)",
            "(1 - cos(t - 1))*Heaviside(t - 1)",
        ),
        (
            "desolve([y'' + y = Dirac(t - pi), y(0) = 0, y'(0) = 0], t, y)",
            "-sin(t)*Heaviside(t - pi)",
        ),
    ]);
}

#[test]
fn other_kinds_of_equation() {
    check(&[
        (
            "desolve(x*y' = y*(x*ln(x^2/y) + 2), x, y)",
            "x^2*exp(c1*exp(-x))",
        ),
        (
            "desolve(x*y''' + 3*y'' + x*y = 0, x, y)",
            "c1*exp(-x)/x + c2*exp(x/2)*cos(sqrt(3)*x/2)/x + c3*exp(x/2)*sin(sqrt(3)*x/2)/x",
        ),
        ("y'' = x*y", "c1*airyai(x) + c2*airybi(x)"),
        (
            "desolve(y' = x^2/(1 - y^2), x, y)",
            "x^3/3 + y^3/3 - y = c1",
        ),
        (
            "desolve([x' = y + t, y' = -x, x(0) = 0, y(0) = 0], t)",
            "[1 - cos(t), sin(t) - t]",
        ),
        (
            "desolve([y' = x^2 + y^2, y(0) = 1], x, y, order=4)",
            "1 + x + x^2 + 4*x^3/3 + 7*x^4/6",
        ),
        ("desolve(y'' + sin(y) = 0, x, y)", "!unsolved"),
        ("rsolve(a(n) = n*a(n - 1), a(n), a(0) = 1)", "factorial(n)"),
        ("rsolve(a(n + 1) = 2*a(n) + 3^n, a(n))", "c1*2^n + 3^n"),
    ]);
}

#[test]
fn optima_are_global() {
    check(&[
        ("argmax(x*(4 - x), {}, 0, 1)", "!bad_argument"),
        ("minimize(x + 1/x, x)", "-inf"),
        ("argmin(exp(x), x)", "!undefined"),
        (
            "maximize(x*y*z, [x + y + z = 12, x >= 0, y >= 0, z >= 0], [x, y, z])",
            "64",
        ),
        ("maximize(x + 2*y, [x^2 + y^2 <= 5], [x, y])", "5"),
        (
            "minimize(2*(x*y + y*z + x*z), [x*y*z = 8, x > 0, y > 0, z > 0], [x, y, z])",
            "24",
        ),
        ("argmin((1 - x)^2 + 100*(y - x^2)^2, [x, y])", "{[1, 1]}"),
        (
            "minimize(x + y, [x + y >= 3, x + y <= 2], [x, y])",
            "!undefined",
        ),
        ("minimize(x^2 + y^2*(1 + x)^3, [x, y])", "-inf"), // its only critical point is not global
    ]);
}

#[test]
fn a_graph_is_described() {
    let data = &compute("analyze_function((x^2 + 1)/(x - 1))", &Options::default())["data"];
    assert_eq!(data["minima"][0][0], "1 + sqrt(2)");
    assert_eq!(data["vertical_asymptotes"][0], "1");
    assert_eq!(data["asymptotes"][0], "x + 1");
}
