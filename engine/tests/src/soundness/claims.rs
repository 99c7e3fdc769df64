//! Subtly false claims, with true ones beside them.

use axiom_api::{Method, Options, compute, verify};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const HOLDS: &[&str] = &["true"];
const FAILS: &[&str] = &["false"];
const UNDECIDED: &[&str] = &["unknown"];
const NOT_ACCEPTED: &[&str] = &["false", "unknown"];

/// Judges every claim, and reports all whose verdict is not one of those allowed.
fn judge(rows: &[(&[&str], &str)]) {
    let failure = |(allowed, claim): &(&[&str], &str)| {
        let reply = verify(claim, Method::Both, &Options::default());
        let is_allowed = allowed.iter().any(|verdict| reply["display"] == *verdict);
        (!is_allowed).then(|| format!("{claim}: {}, {}", reply["display"], reply["explanation"]))
    };
    let failures: Vec<_> = rows.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_condition_of_a_computed_side_is_not_taken_for_granted() {
    judge(&[
        (FAILS, "integrate(sin(a*x)/x, x, 0, inf) = pi/2"),
        (
            HOLDS,
            "assume(a > 0); integrate(sin(a*x)/x, x, 0, inf) = pi/2",
        ),
        (HOLDS, "integrate(sin(a*x)/x, x, 0, inf) = pi/2*sign(a)"),
        (FAILS, "sum((-1)^k*k^2*binomial(n, k), k, 0, n) = 0"),
        (HOLDS, "sum(x^k, k, 0, n) = (1 - x^(n + 1))/(1 - x)"),
        (HOLDS, "sum(x^k, k, 0, inf) = 1/(1 - x)"),
        (HOLDS, "integrate(x^n, x) = x^(n + 1)/(n + 1)"),
        (HOLDS, "integrate(exp(-a*x), x, 0, inf) = 1/a"),
        (HOLDS, "integrate(x^n, x, 0, 1) = 1/(n + 1)"),
        (HOLDS, "integrate(exp(-a*x^2), x, -inf, inf) = sqrt(pi/a)"),
        (FAILS, "integrate(1/(x^2 + a^2), x, 0, inf) = pi/(2*a)"),
        (HOLDS, "integrate(cos(a*x), x, 0, 1) = sin(a)/a"),
        (FAILS, "rank([[a, 1], [1, a]]) = 2"),
        (HOLDS, "rank([[a, 1, 0], [1, a, 1]]) = 2"),
        (FAILS, "rank([[a, b], [b, a]]) = 2"),
        (
            HOLDS,
            "inv([[a, b], [c, d]]) = [[d, -b], [-c, a]]/(a*d - b*c)",
        ),
        (HOLDS, "diff(abs(x), x) = sign(x)"),
        (HOLDS, "diff(abs(x), x) = x/abs(x)"),
        (HOLDS, "laplace(exp(a*t), t, s) = 1/(s - a)"),
        (HOLDS, "laplace(sin(2*t)/t, t, s) = pi/2 - atan(s/2)"),
        (
            HOLDS,
            "rsolve(a(n) = -a(n - 1), a(n), a(0) = 1) = cos(pi*n)",
        ),
        (FAILS, "laplace(exp(a*t), t, s) = 1/(s + a)"),
        (HOLDS, "ilaplace(1/s, s, t) = Heaviside(t)"),
        (
            HOLDS,
            "ilaplace(exp(-2*s)/s, s, t) = piecewise(t >= 2, 1, 0)",
        ),
        (FAILS, "ilaplace(s/(s + 2), s, t) = -2*exp(-2*t)"),
        (HOLDS, "ilaplace(s/(s + 2), s, t) = Dirac(t) - 2*exp(-2*t)"),
        (HOLDS, "fourier_bn(x, x, 2*pi, n, -pi) = -2*(-1)^n/n"),
        (HOLDS, "lnexpand(ln(x*y)) = ln(x) + ln(y)"),
        (HOLDS, "gcd(x^2 - 1, x^2 + 2*x + 1) = x + 1"),
        (UNDECIDED, "gcd(x^2 + 1, x + 1) = 1"),
        (FAILS, "assume(x, integer); gcd(x^2 + 1, x + 1) = 1"),
        (FAILS, "limit(exp(-a*x), x, inf) = 0"),
    ]);
}

#[test]
fn sets_are_compared_by_their_members() {
    judge(&[
        (FAILS, "csolve(exp(z) = 1, z) = {2*pi*n}"),
        (HOLDS, "csolve(exp(z) = 1, z) = {-2*pi*i*k}"),
        (FAILS, "solve(sin(x)/x = 0, x) = {pi*n}"),
        (HOLDS, "assume(k != 0); solve(sin(x)/x = 0, x) = {pi*k}"),
        (HOLDS, "solve(sin(x) = 1/2, x) = {pi*k + (-1)^k*pi/6}"),
        (FAILS, "solve(sin(x) = 1/2, x) = {pi*k + pi/6}"),
        (
            HOLDS,
            "solve(cos(3*x) = 0, x) = {pi/6 + pi*k, pi/2 + pi*k, 5*pi/6 - pi*k}",
        ),
        (
            FAILS,
            "solve(cos(3*x) = 0, x) = {pi/6 + pi*k, 5*pi/6 - pi*k}",
        ),
        (UNDECIDED, "solve(sin(x) = 1/2, x) = {pi/6, 5*pi/6}"),
        (FAILS, "solve(sin(x) = 1/2, x) = {}"),
        (HOLDS, "solve(x^2 = a^2, x) = {abs(a), -abs(a)}"),
        (FAILS, "solve(x^2 = a^2, x) = {abs(a), -a}"),
        (HOLDS, "solve(x^2 = a, x) = {sqrt(a), -sqrt(a)}"),
        (
            HOLDS,
            "solve((x - a)*(x - b) = 0, x) = {min(a, b), max(a, b)}",
        ),
        (HOLDS, "solve(a*x = 1, x) = {1/a}"),
        (FAILS, "solve(a*x = a, x) = {1}"),
        (FAILS, "solve(a*x = 0, x) = {0}"),
        (
            HOLDS,
            "solve(a*x^2 + b*x + c = 0, x) = \
             {(-b + sqrt(b^2 - 4*a*c))/(2*a), (-b - sqrt(b^2 - 4*a*c))/(2*a)}",
        ),
        (
            HOLDS,
            "solve([x + y = 1, 2*x + 2*y = 2], [x, y]) = {[x, 1 - x]}",
        ),
        (HOLDS, "solve([x + y = 1], [x, y]) = {[2*t, 1 - 2*t]}"),
        (FAILS, "solve([x + y = 1], [x, y]) = {[t, 1 + t]}"),
        (FAILS, "solve([x + y = 1], [x, y]) = {[0, 1]}"),
        (
            NOT_ACCEPTED,
            "solve([x + y = 1], [x, y]) = {[t^2, 1 - t^2]}",
        ),
        (
            HOLDS,
            "solve([x + y = 3, x - y = 1], [x, y]) = [y = 1, x = 2]",
        ),
        (HOLDS, "solve([x + y = 3, x - y = 1], [x, y]) = [2, 1]"),
        (FAILS, "solve([x + y = 3, x - y = 1], [x, y]) = [1, 2]"),
        (HOLDS, "linsolve([x + y = 1], [x, y]) = [t, 1 - t]"),
        (HOLDS, "linsolve([x + y = 3, x - y = 1], [x, y]) = [2, 1]"),
        (HOLDS, "linsolve([[1, 2], [3, 4]], [5, 6]) = [-4, 9/2]"),
        (HOLDS, "linsolve([[1, 2], [3, 4]], [5, 6]) = [[-4], [9/2]]"),
        (HOLDS, "linsolve([x + y = 3, x + y = 1], [x, y]) = []"),
        (
            HOLDS,
            "isolve(3*x + 5*y = 1, [x, y]) = {[-3 - 5*k, 2 + 3*k]}",
        ),
        (
            FAILS,
            "isolve(3*x + 5*y = 1, [x, y]) = {[2 + 10*k, -1 - 6*k]}",
        ),
        (HOLDS, "solve(sin(x) > 0, x) = 2*pi*k < x < pi + 2*pi*k"),
        (HOLDS, "solve(x^2 <= 0, x) = {0}"),
        (FAILS, "argmin(abs(x - 2) + abs(x - 5), x) = {2, 5}"),
        (HOLDS, "argmin(x^2 - 6*x, x) = 3"),
        (FAILS, "solve(x < 1, x) = (sqrt(x) < 1)"),
        (HOLDS, "solve(x^2 = 4, x) = (x = 2 or x = -2)"),
        (FAILS, "roots(x^3 - x^2, x) = [0, 1, 1]"),
        (HOLDS, "roots(x^3 - x^2, x) = [1, 0, 0]"),
        (HOLDS, "eigenvals([[2, 0], [0, 2]]) = {2}"),
        (FAILS, "[[1, 2], [3, 4]] = [1, 2, 3, 4]"),
        (HOLDS, "[[1], [2]] = [1, 2]"),
        (HOLDS, "{a, b} = {b, a}"),
        (FAILS, "{a, b} = {a, -b}"),
        (UNDECIDED, "solve(cos(x) = x, x) = {0.7390851332}"),
        (FAILS, "solve(cos(x) = x, x) = {0.7390851432}"),
    ]);
}

#[test]
fn an_antiderivative_is_fixed_up_to_a_constant() {
    judge(&[
        (FAILS, "exp(-x)*integrate(exp(x), x) = 7"),
        (HOLDS, "exp(-x)*integrate(exp(x), x) = 1 + C*exp(-x)"),
        (FAILS, "exp(-x)*integrate(exp(x), x) = 1 + C"),
        (FAILS, "integrate(2*x, x) = x^2 + floor(x)"),
        (FAILS, "integrate(2*x, x) = x^2 + sign(x - 500)"),
        (FAILS, "integrate(floor(x), x) = x*floor(x)"),
        (
            HOLDS,
            "integrate(floor(x), x) = x*floor(x) - floor(x)*(floor(x) + 1)/2",
        ),
        (HOLDS, "integrate(abs(x), x) = x^2*sign(x)/2"),
        (HOLDS, "integrate(Heaviside(x), x) = max(x, 0)"),
        (FAILS, "integrate(sign(a*x)^2, x) = x"),
        (HOLDS, "integrate(Heaviside(x), x) = x*Heaviside(x)"),
        (FAILS, "integrate(Heaviside(x - 1), x) = x*Heaviside(x - 1)"),
        (
            FAILS,
            "integrate(abs(x), x) = piecewise(x < 0, -x^2/2, x^2/2 + 1)",
        ),
        (HOLDS, "integrate(1/x, x) = ln(abs(x)) + sign(x)"),
        (
            HOLDS,
            "integrate(x*exp(x), x) = x*exp(x) - integrate(exp(x), x)",
        ),
        (
            FAILS,
            "integrate(x*exp(x), x) = x*exp(x) + integrate(exp(x), x)",
        ),
        (HOLDS, "2*integrate(x, x) = x^2 + 5"),
        (UNDECIDED, "integrate(integrate(2, x), x) = x^2 + C*x + D"),
        (HOLDS, "potential([y, x], [x, y]) = x*y + C"),
        (FAILS, "potential([y, x], [x, y]) = x*y + y"),
    ]);
}

#[test]
fn a_general_solution_leaves_none_out() {
    judge(&[
        (FAILS, "desolve(y' = y, x, y) = C^2*exp(x)"),
        (FAILS, "desolve(y' = y, x, y) = exp(x + C)"),
        (FAILS, "y = floor(x) satisfies y' = 0"),
        (FAILS, "y = abs(x) satisfies y'' = 0"),
        (HOLDS, "y = x*abs(x) satisfies y' = 2*abs(x)"),
        (HOLDS, "desolve(y' = y, x, y) = C^3*exp(x)"),
        (HOLDS, "desolve(y' = y, x, y) = C*exp(x + 1)"),
        (FAILS, "dsolve(y' = y, ics={y(0): 1}) = C*exp(x)"),
        (FAILS, "dsolve(y' = y, ics=[y(0) = 1]) = 2*exp(x)"),
        (HOLDS, "dsolve(y' = y, ics=[y(0) = 1]) = exp(x)"),
        (FAILS, "dsolve(y' = y, y(0) = 1, order=3) = exp(x)"),
        (HOLDS, "dsolve(y' = y, y(0) = 1, order=2) = 1 + x + x^2/2"),
        (HOLDS, "desolve(y'' + y = 0, x, y) = A*cos(x + B)"),
        (
            NOT_ACCEPTED,
            "desolve(y'' + y = 0, x, y) = A^2*cos(x) + B*sin(x)",
        ),
        (HOLDS, "desolve(y' = y^2, x, y) = 1/(C - x)"),
        (HOLDS, "desolve(y' = 1 + y^2, x, y) = tan(x + C)"),
        (HOLDS, "desolve(y' = y*(1 - y), x, y) = 1/(1 + C*exp(-x))"),
        (FAILS, "desolve(y' = y*(1 - y), x, y) = 1/(1 + exp(C - x))"),
        (FAILS, "desolve(y' = -x/y, x, y) = sqrt(C - x^2)"),
        (
            HOLDS,
            "desolve(y' = -x/y, x, y) = {sqrt(C - x^2), -sqrt(C - x^2)}",
        ),
        (
            FAILS,
            "desolve([y'' + y = 0, y(0) = 0, y(pi) = 0], x, y) = sin(x)",
        ),
        (
            HOLDS,
            "desolve([y' = z, z' = -y], x, [y, z]) = [A*sin(x) + B*cos(x), A*cos(x) - B*sin(x)]",
        ),
        (
            HOLDS,
            "assume(w > 0); desolve(y'' + w^2*y = 0, x, y) = A*cos(w*x) + B*sin(w*x)",
        ),
        (HOLDS, "desolve(y' = k*y, t, y) = C*exp(k*t)"),
        (HOLDS, "rsolve(a(n) = 2*a(n - 1), a(n)) = C*2^(n - 1)"),
        (FAILS, "rsolve(a(n) = 2*a(n - 1), a(n)) = C*3^n"),
        (
            HOLDS,
            "rsolve(a(n) = 5*a(n - 1) - 6*a(n - 2), a(n)) = A*3^n + B*(2^n + 3^n)",
        ),
        (
            FAILS,
            "rsolve(a(n) = 5*a(n - 1) - 6*a(n - 2), a(n)) = A*3^n",
        ),
    ]);
}

#[test]
fn an_identity_holds_on_every_piece() {
    judge(&[
        (FAILS, "erf(100) = 1"),
        (FAILS, "erf(x^2 + 100) = 1"),
        (NOT_ACCEPTED, "erf(100) + erf(101) = 2"),
        (NOT_ACCEPTED, "zeta(10^6) = 1"),
        (FAILS, "assume(z, complex); ln(exp(z/2)) = z/2"),
        (NOT_ACCEPTED, "assume(z, complex); atan(tan(z/50)) = z/50"),
        (FAILS, "ln(exp(i*x/777)) = i*x/777"),
        (FAILS, "max(0, min(x - 100, y - 100)) = 0"),
        (FAILS, "max(0, 1 - (x - 70)^2 - (y + 40)^2) = 0"),
        (HOLDS, "max(x, y) + min(x, y) = x + y"),
        (HOLDS, "abs(x*y) = abs(x)*abs(y)"),
        (HOLDS, "max(x, min(y, z)) = min(max(x, y), max(x, z))"),
        (HOLDS, "floor(floor(x)/2) = floor(x/2)"),
        (HOLDS, "ceil(x) = -floor(-x)"),
        (NOT_ACCEPTED, "sin(x)^2 + cos(x)^2 + pi^(-1000) = 1"),
        (HOLDS, "sqrt(1 - cos(x)^2) = abs(sin(x))"),
        (HOLDS, "atan(x) + atan(1/x) = sign(x)*pi/2"),
        (HOLDS, "acos(x) = 2*atan(sqrt((1 - x)/(1 + x)))"),
        (NOT_ACCEPTED, "floor(sqrt(x^2 + 1/1000)) = floor(abs(x))"),
        (
            FAILS,
            "assume(n, integer); abs(n^2 - 1001*n + 250499) = n^2 - 1001*n + 250499",
        ),
        (FAILS, "sign(x^2 - 2)^2 = 1"),
    ]);
}

#[test]
fn a_remainder_is_a_bound() {
    judge(&[
        (HOLDS, "exp(x) = 1 + x + O(x^2)"),
        (FAILS, "exp(x) = 1 + x + O(x^3)"),
        (HOLDS, "sin(x) = x + O(x^3)"),
        (FAILS, "sin(x) = x + o(x^3)"),
        (HOLDS, "sin(x) = x + o(x^2)"),
        (HOLDS, "sqrt(x^2 + 1) = x + O(1/x)"),
        (HOLDS, "ln(x) = (x - 1) + O((x - 1)^2)"),
        (HOLDS, "n*log(n) = O(n^1.1)"),
        (FAILS, "n^2 = O(n*log(n))"),
        (UNDECIDED, "x^2 = O(x)"),
        (UNDECIDED, "x + O(x^2) = sin(x) + O(x^3)"),
        (HOLDS, "x^2 = O(x, x = 0)"),
        (FAILS, "taylor(exp(x), x = 0, 2) = 1 + x + x^2/2 + O(x^7)"),
        (UNDECIDED, "taylor(exp(x), x = 1, 2) = 1 + x + O(x^2)"),
        (HOLDS, "1/(exp(x) - 1) = 1/x + O(1)"),
        (HOLDS, "ln(n!) = n*ln(n) - n + O(ln(n))"),
    ]);
}

#[test]
fn numbers_are_rounded_and_ordered_only_as_written() {
    judge(&[
        (FAILS, "100 ≈ 2*41"),
        (HOLDS, "3.14 ≈ 3.14159"),
        (HOLDS, "299792458 ≈ 3*10^8"),
        (HOLDS, "32.17 ft/s^2 ≈ 9.81 m/s^2"),
        (UNDECIDED, "1 + i < 2 + i"),
        (UNDECIDED, "1 + i < 2 + i or 1 > 2"),
        (UNDECIDED, "x + i < x + 1 + i"),
        (HOLDS, "abs(1 + i) < 2"),
    ]);
}

#[test]
fn matrices_are_not_numbers_and_bases_are_not_unique() {
    judge(&[
        (FAILS, "A @ B = B @ A"),
        (FAILS, "(A*B)^T = A^T*B^T"),
        (HOLDS, "(A*B)^T = B^T*A^T"),
        (UNDECIDED, "(AB)^T = B^T A^T"),
        (FAILS, "inv(A*B) = inv(A)*inv(B)"),
        (HOLDS, "inv(A*B) = inv(B)*inv(A)"),
        (FAILS, "det(A + B) = det(A) + det(B)"),
        (HOLDS, "det(A*B) = det(A)*det(B)"),
        (FAILS, "det(2*A) = 4*det(A)"),
        (HOLDS, "trace(A*B) = trace(B*A)"),
        (HOLDS, "(1 + r)^T = (1 + r)*(1 + r)^(T - 1)"),
        (HOLDS, "ker([[1, 2], [2, 4]]) = [[2, -1]]"),
        (FAILS, "ker([[1, 2], [2, 4]]) = [[0, 0]]"),
        (FAILS, "ker([[1, 1, 1]]) = [[1, -1, 0], [2, -2, 0]]"),
        (HOLDS, "ker([[1, 1, 1]]) = [[1, -1, 0], [1, 1, -2]]"),
        (HOLDS, "ker([[1, 0], [0, 1]]) = []"),
        (HOLDS, "image([[1, 2], [3, 6]]) = [[2, 6]]"),
        (HOLDS, "eigenvects([[1, 4], [2, 3]]) = [[2, 3], [-1, 3]]"),
        (FAILS, "eigenvects([[1, 4], [2, 3]]) = [[2, 3], [1, 3]]"),
        (
            HOLDS,
            "jordan([[1, 4], [2, 3]]) = [[[1, 2], [1, -1]], [[5, 0], [0, -1]]]",
        ),
        (
            HOLDS,
            "qr([[3, 1], [4, 2]]) = [[[-3/5, -4/5], [-4/5, 3/5]], [[-5, -11/5], [0, 2/5]]]",
        ),
        (HOLDS, "iegcd(3, 5) = [-3, 2, 1]"),
        (UNDECIDED, "ker([[1, 2], [2, 4]])[0] = [2, -1]"),
    ]);
}

#[test]
fn a_step_loses_no_solution() {
    judge(&[
        (FAILS, "x*y = 2*y\nx = 2"),
        (FAILS, "(x - 1)*(y - 2) = 0\nx = 1"),
        (HOLDS, "(x - 1)*(y - 2) = 0\nx = 1 or y = 2"),
        (FAILS, "x = y\nln(x) = ln(y)"),
        (HOLDS, "ln(x) = ln(y)\nx = y"),
        (HOLDS, "v = u + a*t\nv - u = a*t\nt = (v - u)/a"),
        (FAILS, "a*a = a*b\n(a*a - a*b)/(a - b) = 0"),
        (FAILS, "x^2 = y^2\nx = y"),
        (HOLDS, "x^2 + y^2 = 1\n2*x^2 + 2*y^2 = 2"),
        (FAILS, "x*y = z\nx*y*x > z*x - x^2"),
        (HOLDS, "x + y = 5, x - y = 1\nx = 3, y = 2"),
        (
            FAILS,
            "x + y = 5, x - y = 1\n(x = 3 and y = 2) or (x = 2 and y = 3)",
        ),
        (
            HOLDS,
            "x^2 + y^2 = 25, x - y = 1\n(x = 4 and y = 3) or (x = -3 and y = -4)",
        ),
        (FAILS, "x^2 + y^2 = 25, x - y = 1\nx = 4, y = 3"),
        (HOLDS, "x + y > 2\n2*x > 4 - 2*y"),
        (FAILS, "x*y > y\nx > 1"),
        (HOLDS, "assume(y > 0); x*y = 2*y\nx = 2"),
    ]);
}

/// The verdicts on the answers to some problems: how many hold, and those that are refuted. An
/// answer with conditions may be refuted where they fail.
fn judge_own_answers(problems: impl IntoIterator<Item = String>) -> (usize, Vec<String>) {
    let (mut held, mut refuted) = (0, Vec::new());
    for problem in problems {
        let answer = compute(&problem, &Options::default());
        let Some(display) = answer["display"]
            .as_str()
            .filter(|_| answer["success"] == true)
        else {
            continue;
        };
        let (earlier, last) = problem.split_at(problem.rfind(';').map_or(0, |at| at + 1));
        let claim = format!("{earlier}({last}) = ({display})");
        let reply = verify(&claim, Method::Both, &Options::default());

        let mut conditions = answer["conditions"].as_array().into_iter().flatten();
        let is_conditional = conditions.any(|condition| condition != "n in Z");
        held += usize::from(reply["display"] == "true");
        if reply["display"] == "false" && !is_conditional {
            refuted.push(format!("{claim}: {}", reply["explanation"]));
        }
    }
    (held, refuted)
}

#[test]
fn no_example_of_the_manual_is_refuted() {
    let manual = include_str!("../../../../docs/verbs.md");
    let examples = manual.lines().filter_map(|row| {
        let (before, _) = row.rsplit_once("` gives `")?;
        Some(before.rsplit_once("| `")?.1.to_owned())
    });
    let (held, refuted) = judge_own_answers(examples);
    assert!(refuted.is_empty(), "\n{}", refuted.join("\n"));
    assert!(held > 300, "only {held} examples hold");
}

#[test]
fn no_answer_to_a_generated_problem_is_refuted() {
    const PROBLEMS: &[&str] = &[
        "diff(F*G, x)",
        "integrate(F + G, x)",
        "integrate(F, x, 1, 2)",
        "nintegrate(F*G, x, 1, 2)",
        "limit(F/G, x, inf)",
        "taylor(F, x = 1, 2)",
        "simplify(F^2 - G^2)",
        "solve(F = J, x)",
        "solve(F > J, x)",
        "solve([J*x + K*y = 1], [x, y])",
        "isolve(J*x + K*y = 6, [x, y])",
        "desolve(y' + J*y = F, x, y)",
        "desolve(y' = J*y^2*x, x, y)",
        "desolve(y'' + J*y' + K*y = 0, x, y)",
        "rsolve(a(n) = J*a(n - 1) + K, a(n))",
        "ker([[J, K, 1], [1, J, K]])",
        "eigenvects([[J, K], [1, 2]])",
        "roots(x^3 + J*x + K, x)",
        "ilaplace((s + J)/(s^2 + K), s, t)",
    ];
    const FUNCTIONS: &[&str] = &[
        "sin(U)", "tan(U)", "exp(U)", "ln(U)", "sqrt(U)", "abs(U)", "atan(U)", "(1/(U))", "((U)^2)",
    ];

    let mut random = SmallRng::seed_from_u64(16);
    let problem = |template: &&str| {
        let mut problem = template.to_string();
        for letter in ['F', 'G'] {
            let inner = format!(
                "{}*x + {}",
                random.random_range(1..4),
                random.random_range(-2..3)
            );
            let function = FUNCTIONS
                .choose(&mut random)
                .expect("the list is not empty");
            problem = problem.replace(letter, &function.replace('U', &inner));
        }
        for letter in ['J', 'K'] {
            problem = problem.replace(letter, &format!("({})", random.random_range(-3..4)));
        }
        problem
    };
    let (held, refuted) = judge_own_answers(PROBLEMS.iter().cycle().take(190).map(problem));
    assert!(refuted.is_empty(), "\n{}", refuted.join("\n"));
    assert!(held > 120, "only {held} answers hold");
}
