//! Partial differential equations.

use crate::check;

#[test]
fn first_order_equations_follow_their_characteristics() {
    check(&[
        (
            "pdsolve(y*diff(u, x) = x*diff(u, y), u(x, y))",
            "F(x^2 + y^2)",
        ),
        (
            "pdsolve([u_t + x*u_x = -u, u(x, 0) = g(x)], u(x, t))",
            "exp(-t)*g(x*exp(-t))",
        ),
        // Each circle meets the line twice, so these values contradict each other.
        (
            "pdsolve([y*u_x = x*u_y, u(x, 0) = x], u(x, y))",
            "!unsolved",
        ),
        ("pdsolve(u_t + u*u_x = 0, u(x, t))", "!unsolved"),
    ]);
}

#[test]
fn heat_and_waves_are_sums_of_modes() {
    check(&[
        (
            "pdsolve([u_t = u_xx, u(0, t) = 0, u(pi, t) = 0, u(x, 0) = sin(x)^3], u(x, t))",
            "3*exp(-t)*sin(x)/4 - exp(-9*t)*sin(3*x)/4",
        ),
        (
            "pdsolve([u_t = u_xx, u_x(0, t) = 0, u_x(pi, t) = 0, u(x, 0) = x*sin(x)], u(x, t))",
            "1 - exp(-t)*cos(x)/2 + sum(-2*(-1)^n*exp(-n^2*t)*cos(n*x)/(n^2 - 1), n, 2, inf)",
        ),
        (
            "pdsolve([u_t = u_xx + 2, u(0, t) = 0, u_x(1, t) = 0, u(x, 0) = 0], u(x, t), order=1)",
            "-x^2 + 2*x - 32*exp(-pi^2*t/4)*sin(pi*x/2)/pi^3",
        ),
        (
            "w = pdsolve([u_t = u_xx, u(0, t) = 0, u(1, t) = 0, u(x, 0) = 100], u(x, t)); w(1/2, 1/20)",
            "77.23116069",
        ),
        (
            "pdsolve([u_tt = u_xx, u_x(0, t) = 0, u_x(pi, t) = 0, u(x, 0) = 0, u_t(x, 0) = cos(x)^2], u(x, t))",
            "t/2 + sin(2*t)*cos(2*x)/4",
        ),
        (
            "pdsolve([u_tt = 4*u_xx, u(x, 0) = x^2, u_t(x, 0) = 1], u(x, t))",
            "4*t^2 + x^2 + t",
        ),
        (
            "pdsolve([u_t = -u_xx, u(0, t) = 0, u(1, t) = 0, u(x, 0) = 1], u(x, t))",
            "!unsolved",
        ),
    ]);
}

#[test]
fn an_antiderivative_that_jumps_gives_no_solution() {
    check(&[
        (
            "pdsolve([u_tt = u_xx, u(x, 0) = 0, u_t(x, 0) = abs(sin(x))], u(x, t))",
            "!unsolved",
        ),
        (
            "pdsolve([u_tt = u_xx, u(x, 0) = 0, u_t(x, 0) = 1/x^2], u(x, t))",
            "!unsolved",
        ),
        (
            "pdsolve([u_t + abs(cos(t))*u_x = 0, u(x, 0) = x], u(x, t))",
            "!unsolved",
        ),
        (
            "pdsolve([u_t + u_x = abs(sin(x)), u(x, 0) = 0], u(x, t))",
            "!unsolved",
        ),
    ]);
}
