//! Differential equations in closed form and in series, and recurrences.

use axiom_api::{Options, compute};

use crate::{answer, check};

fn conditions(problem: &str) -> String {
    compute(problem, &Options::default())["conditions"].to_string()
}

#[test]
fn singular_points_name_the_special_function() {
    check(&[
        (
            "x*(1 - x)*y'' + (c - (a + b + 1)*x)*y' - a*b*y = 0",
            "c1*hypergeom([a, b], [c], x) + c2*x^(1 - c)*hypergeom([a - c + 1, b - c + 1], [2 - c], x)",
        ),
        (
            "(1 - x^2)*y'' - 2*x*y' + n*(n + 1)*y = 0",
            "c2*x*hypergeom([1/2 - n/2, n/2 + 1], [3/2], x^2) + c1*hypergeom([-n/2, n/2 + 1/2], [1/2], x^2)",
        ),
        (
            "x*y'' + (b - x)*y' = a*y",
            "c1*hypergeom([a], [b], x) + c2*x^(1 - b)*hypergeom([a - b + 1], [2 - b], x)",
        ),
        (
            "x*y'' + (1 - x)*y' = y/3",
            "c1*hypergeom([1/3], [1], x) + c2*hyperu(1/3, 1, x)",
        ),
        (
            "y'' - 2*x*y' + 2*n*y = 0",
            "c2*x*hypergeom([1/2 - n/2], [3/2], x^2) + c1*hypergeom([-n/2], [1/2], x^2)",
        ),
        (
            "x^2*y'' + x*y' + (x^m - 1)*y = 0",
            "c1*besselj(2/m, 2*x^(m/2)/m) + c2*bessely(2/m, 2*x^(m/2)/m)",
        ),
        (
            "desolve([x*y'' + y' + x*y = 0, y(0) = 1], x, y)",
            "besselj(0, x)",
        ),
        ("y'' + (a*cos(x)^2 + b)*y = 0", "!unsolved"),
    ]);
}

#[test]
fn a_value_that_makes_two_solutions_one_is_left_out() {
    let kummer = "desolve(x*y'' + (b - x)*y' = y/3, x, y)";
    assert_eq!(conditions(kummer), r#"["sin(pi*b) != 0"]"#);
    assert!(answer(&format!("subst({kummer}, b = 1)")).contains("hyperu(1/3, 1, x)"));
}

/// The two solvers share no method, so each is the other's oracle.
#[test]
fn closed_forms_agree_with_numerical_solutions() {
    for (problem, point) in [
        (
            "(1 - x^2)*y'' - 2*x*y' + y = 0, y(0) = 1, y'(0) = 1",
            "-3/4",
        ),
        ("y'' + x*y' = y/3, y(-1) = 1, y'(-1) = 2", "2"),
        ("y'' + x^2*y = 0, y(0) = 1, y'(0) = 1", "-2"),
        ("x*y'' + (2 - x)*y' = y/2, y(1) = 1, y'(1) = 0", "3"),
        ("y'' + y = x*Heaviside(x - 1), y(0) = 0, y(2) = 1", "3/2"),
    ] {
        let exact = answer(&format!(
            "evalf(subst(desolve([{problem}], x, y), x = {point}))"
        ));
        assert!(exact.parse::<f64>().is_ok(), "{problem}: {exact}");
        assert_eq!(
            answer(&format!("ndsolve([{problem}], x, y, at={point})")),
            exact
        );
    }
}

#[test]
fn a_second_solution_holds_where_its_roots_are_not_real() {
    let solution = answer("(1 - x^2)*y'' - 2*x*y' = (1/4 + 9/(4*(1 - x^2)))*y");
    assert!(
        solution.contains("ln(") && !solution.contains("abs"),
        "{solution}"
    );
}

#[test]
fn riccatis_equation_goes_through_the_linear_one() {
    let solution = answer("desolve([y' = x^2 + y^2, y(0) = 1], x, y)");
    assert_eq!(
        answer(&format!("evalf(subst({solution}, x = 1/2))")),
        "2.066999712"
    );
}

#[test]
fn algebraic_solutions_come_from_kleins_pullback() {
    // The tetrahedral equation in t = x*(x + 1)/(3*x + 8), which has eight singular points.
    let solution = answer(
        "t = x*(x + 1)/(3*x + 8); r = -3/(16*t^2) - 2/(9*(t - 1)^2) + 3/(16*t*(t - 1)); \
         desolve(y'' - diff(t, x, 2)/diff(t, x)*y' = r*diff(t, x)^2*y, x, y)",
    );
    assert!(solution.contains("hypergeom"), "{solution}");
}

#[test]
fn first_order_equations_of_the_harder_kinds() {
    check(&[
        ("y' = y/(x^2 + y^2 + x)", "y + atan(y/x) = c1"),
        (
            "x^2*y' + x*y^3 + y^2 = 0",
            "x*exp(-(1/x + 1/y)^2/2) + sqrt(2)*sqrt(pi)*erf(sqrt(2)*(1/x + 1/y)/2)/2 = c1",
        ),
        (
            "y' = x*y^3 + y^2 + 1/x^2",
            "-ln(x) - ln(x^2*y^2 + 1)/4 + ln(abs(x*y + 1))/2 + atan(x*y)/2 = c1",
        ),
        (
            "y' = exp(2*x)*y^3 - y + exp(-x)*8",
            "-x + sqrt(3)*atan(sqrt(3)*(y*exp(x) - 1)/3)/12 - ln(y^2*exp(2*x) - 2*y*exp(x) + 4)/24 + ln(abs(y*exp(x) + 2))/12 = c1",
        ),
        (
            "(y - x*y')^2 + y'^2 = 1",
            "{c1*x + sqrt(1 - c1^2), c1*x - sqrt(1 - c1^2)}",
        ),
        (
            "y = x*y'^2 + y'^3",
            "x = (-2*p^3 + 3*p^2 + 2*c1)/(2*p^2 - 4*p + 2) and y = -p^2*(p^2 - 2*c1 - 2*p)/(2*(p - 1)^2)",
        ),
        (
            "x = y' + sin(y')",
            "x = p + sin(p) and y = p^2/2 + c1 + p*sin(p) + cos(p)",
        ),
        ("y' = tan(x*y)", "!unsolved"),
    ]);
}

#[test]
fn beams_bend_as_the_tables_say() {
    let deflection = |load: &str, ends: &str, at: &str| {
        answer(&format!(
            "simplify(subst(desolve([EI*y'''' = {load}, {ends}], x, y), x = {at}))"
        ))
    };
    let supported = "y(0) = 0, y''(0) = 0, y(L) = 0, y''(L) = 0";
    let clamped = "y(0) = 0, y'(0) = 0, y(L) = 0, y'(L) = 0";
    let cantilever = "y(0) = 0, y'(0) = 0, y''(L) = 0, y'''(L) = 0";
    assert_eq!(
        deflection("P*Dirac(x - L/2)", supported, "L/2"),
        "L^3*P/(48*EI)"
    );
    assert_eq!(
        deflection("P*Dirac(x - L/2)", clamped, "L/2"),
        "L^3*P/(192*EI)"
    );
    assert_eq!(
        deflection("P*Dirac(x - L)", cantilever, "L"),
        "L^3*P/(3*EI)"
    );

    let anywhere = conditions(&format!(
        "desolve([y'''' = Dirac(x - a), {cantilever}], x, y)"
    ));
    assert!(
        anywhere.contains("\"a > 0\"") && anywhere.contains("L - a > 0"),
        "{anywhere}"
    );
}

#[test]
fn series_at_a_regular_singular_point() {
    check(&[
        (
            "desolve(2*x*y'' + y' + y = 0, x, y, order=2)",
            "c2*(x^2/6 - x + 1) + c1*sqrt(x)*(x^2/30 - x/3 + 1)",
        ),
        (
            "desolve(x*y'' + y' + x*y = 0, x, y, order=2)",
            "c1*(1 - x^2/4) + c2*(x^2/4 + (1 - x^2/4)*ln(x))",
        ),
        (
            "desolve(x*y'' + y = 0, x, y, order=2)",
            "c2*(-3*x^2/4 - x*(x^2/12 - x/2 + 1)*ln(x) + 1) + c1*x*(x^2/12 - x/2 + 1)",
        ),
        (
            "desolve([x*y'' + 2*y' + x*y = 0, y(0) = 1], x, y, order=4)",
            "1 - x^2/6 + x^4/120",
        ),
        ("desolve(x^3*y'' + y = 0, x, y, order=2)", "!unsolved"),
    ]);
}

#[test]
fn divide_and_conquer() {
    check(&[
        (
            "rsolve([T(n) = 2*T(n/2) + n, T(1) = 1], T(n))",
            "n + n*ln(n)/ln(2)",
        ),
        (
            "rsolve([T(n) = 7*T(n/2) + n^2, T(1) = 1], T(n))",
            "7*n^(ln(7)/ln(2))/3 - 4*n^2/3",
        ),
        (
            "subst(rsolve([T(n) = T(floor(n/2)) + 1, T(1) = 0], T(n)), n = 5)",
            "!unsolved",
        ),
        (
            "rsolve([T(n) = T(n/2) + T(n/3) + n, T(1) = 1], T(n))",
            "!unsolved",
        ),
        ("rsolve([C(n) = C(n - 1) + 2, C(0) = 0], C(n))", "2*n"),
    ]);
}
