mod dialects;
mod forms;
mod guidance;
mod programs;
mod round_trips;
mod verify;

use crate::check;

#[test]
fn arithmetic_is_exact() {
    check(&[
        ("0.1 + 0.2", "3/10"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^3!", "64"),
        ("48/4/2 - 3 - 1", "2"),
        ("6*7 mod 4", "2"),
        ("-17 mod 5", "3"),
        ("9223372036854775807 + 1", "9223372036854775808"),
        ("sqrt(12)/sqrt(18)", "sqrt(6)/3"),
        ("sqrt(-4)*sqrt(-9)", "-6"),
        ("(1 + i)^-3", "-1/4 - i/4"),
        ("(-1)^(10^100 + 1)", "-1"),
        ("floor(log(10^25 - 1, 10))", "24"),
        ("floor((sqrt(2) + sqrt(3))^2 - 2*sqrt(6))", "5"),
    ]);
}

#[test]
fn expressions_print_as_people_write_them() {
    check(&[
        ("1 + x + x^2 - 3x", "x^2 - 2*x + 1"),
        ("1 - x^2", "1 - x^2"),
        ("x/(2y)/(x + 1)^2", "x/(2*y*(x + 1)^2)"),
        ("e^x*e^(2x)", "exp(3*x)"),
        ("x(x + 2)^2", "x*(x + 2)^2"),
        ("|x - 1| + |-2|", "abs(x - 1) + 2"),
        ("diff(x*sin(x), x)", "x*cos(x) + sin(x)"),
        ("diff(f(x)*x, x)", "x*f'(x) + f(x)"),
    ]);
}

#[test]
fn branches_are_respected() {
    check(&[
        ("sqrt(x^2)", "abs(x)"),
        ("assume(x > 2); sqrt((x - 1)^2)", "x - 1"),
        ("assume(a > b); abs(b - a)", "a - b"),
        ("subst(sqrt(x^2), x = -2*i)", "2*i"),
        ("asin(sin(10))", "3*pi - 10"),
        ("atan(tan(8))", "8 - 3*pi"),
        ("ln(exp(5*i))", "i*(5 - 2*pi)"),
        ("cos(7*pi/6)", "-sqrt(3)/2"),
        ("sin(x + pi/2)", "cos(x)"),
        ("cos(x - 3*pi/2)", "-sin(x)"),
        ("acos(-1/2)", "2*pi/3"),
    ]);
}

#[test]
fn every_printed_digit_is_right() {
    check(&[
        (
            "evalf(exp(pi*sqrt(163)) - 640320^3 - 744)",
            "-7.499274028e-13",
        ),
        ("evalf(sin(10^50))", "-0.7896724934"),
        ("evalf((1 - cos(10^-20))*10^41)", "5.000000000"),
        ("evalf(1/4)", "0.25"),
        ("evalf(2/3)*3", "2"),
        ("evalf(pi*x + 1/3, 4)", "3.142*x + 0.3333"),
        ("evalf(ln(-2), 3)", "0.693 + 3.14*i"),
    ]);
}

#[test]
fn statements_bind_and_define() {
    check(&[
        ("F := int(x^n, x, 0, 1); subst(F, n = -2)", "!unsolved"),
        ("S := sum(x^k, k, 0, inf); x := 2; S", "!undefined"),
        ("subst(sum(x^k, k, 0, inf), x = 1/2)", "2"),
        ("subst(diff(abs(x), x), x = 0)", "!undefined"),
        ("subst(diff(x*abs(x), x), x = 0)", "0"),
        ("f(x) := piecewise(x < 0, 0, x^2 + 1); f'(0)", "!undefined"),
        ("solve(diff(abs(x), x) = 0, x)", "{}"),
        ("max(1, i)", "!undefined"),
        ("f(x) := x^2 + 1; a = f(3); a + f'(2)", "14"),
        ("y = x^2\nx = 3\ny", "9"),
        ("f(n) := 1 if n = 0 else n*f(n - 1); f(5)", "120"),
        ("L := [4, 5, 6]; L[0] + L[-1]", "10"),
        ("L := [4, 5, 6]; L[]", "!bad_argument"),
        ("L = [4, 5, 6]; L[] = 3; L", "!bad_argument"),
        ("2*[1, 2] - [1, 1]", "[1, 3]"),
    ]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let deep = "(".repeat(300) + "1" + &")".repeat(300);
    check(&[
        ("", "!syntax"),
        ("3 4", "!syntax"),
        ("3 + 4)*2", "!syntax"),
        ("sqrtt(16)", "!unknown_name"),
        ("sin(1, 2)", "!bad_argument"),
        ("0*(1/0)", "!undefined"),
        ("inf - inf", "!undefined"),
        ("tan(pi/2)", "!undefined"),
        ("1/((1 + sqrt(2))^2 - 3 - 2*sqrt(2))", "!undefined"),
        ("subst(x/x, x = 0)", "!undefined"),
        ("9^9^9^9", "!limit"),
        ("f(x) := f(x + 1); f(0)", "!limit"),
        (&deep, "!limit"),
    ]);
}

#[test]
fn a_parameter_that_is_a_verbs_variable_has_its_value_in_the_result() {
    check(&[
        ("f(x) := diff(x^2, x); f(3)", "6"),
        ("f(x) := diff(x^2, x); f(x + 1)", "2*(x + 1)"),
        ("f(x) := diff(x^2, x); f(i)", "2*i"),
        ("f(x) := diff(abs(x), x); f(0)", "!undefined"),
        ("f(x) := diff(1/x, x); f(0)", "!undefined"),
        ("assume(x > 0); f(x) := diff(abs(x), x); f(-1)", "-1"),
        ("f(x) := integrate(x^2, x); f(3)", "9"),
        (
            "f(x) := integrate(2*x, x, 0, x); f(x + 1) - (x + 1)^2 where x = 5",
            "0",
        ),
        ("f(x, b) := integrate(2*x, x, 0, b); f(3, x)", "x^2"),
        ("f(x) := taylor(exp(x), x, 0, 2); f(1)", "5/2"),
        ("f(x) := fourier_an(x, x, x, 0); f(x + 1)", "(x + 1)/2"),
        ("f(x) := grad(x^2*y, [x, y]); f(1)", "[2*y, 1]"),
        ("f(x) := desolve([y' = y, y(0) = 1], y); f(2)", "exp(2)"),
        ("f(x) := solve(x^2 = 4, x); f(1)", "{-2, 2}"),
        ("f(x) := solve(x^2 < 4, x); f(1)", "-2 < x and x < 2"),
        (
            "g(k) := x^k; f(x) := integrate(g(2), x, 0, 1); f(x + 1)",
            "1/3",
        ),
        ("g(k) := x^k; f(x) := diff(g(2), x); f(x + 1)", "2*(x + 1)"),
        (
            "assume(x > 1); f(p, x) := integrate(p, x, 1, x); f(x^2, 3)",
            "26/3",
        ),
        ("assume(x > 1); f(x) := minimize(x^2, x); f(3)", "1"),
        ("assume(x > 0); f(x) := solve(x^2 = 4, x); f(-1)", "{2}"),
        (
            "assume(x > 0); f(x) := integrate(x^3, x, 0, 1); f(-2)",
            "1/4",
        ),
        (
            "f(x) := desolve([y' = y, y(0) = 1], x, y); f(sqrt(a))",
            "exp(sqrt(a))",
        ),
        ("f(x, y) := [diff(x^2, x), y]; f(3, x)", "[6, x]"),
        ("f(x, y) := diff(x^2*y, x); f(3, x + 1)", "!unsolved"),
        ("f(x) := diff(x^2, x); f([1, 2])", "!unsolved"),
        ("f(x) := diff(sqrt(x^2), x); f(i)", "!unsolved"),
        ("sum(diff(x^2, x), x, 1, 3)", "12"),
        (
            "sum(rsolve([a(n + 1) = 2*a(n), a(0) = 1], a(n)), n, 0, 3)",
            "15",
        ),
        (
            "sum(rsolve([a(n + 1) = 2*a(n), a(0) = 1], a(n)), n, 0, m) where m = 3",
            "15",
        ),
        ("[diff(x^2, x) for x in [1, 2]]", "[2, 4]"),
    ]);
}

#[test]
fn a_variable_that_is_read_as_an_order_has_a_warning() {
    let warnings =
        |problem| crate::reply_in(axiom_api::Language::Auto, problem)["warnings"].to_string();
    assert!(warnings("f(x, y) := diff(x^2*y, x, y); f(1, 2)").contains("order of the derivative"));
    assert_eq!(warnings("f(n) := diff(x^n, x, n); f(2)"), "null");
    check(&[("f(x, y) := diff(diff(x^2*y, x), y); f(3, 2)", "6")]);
}
