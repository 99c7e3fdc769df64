//! Random variables, studies, measurements, matrix symbols, control and finite fields.

use axiom_api::{Method, Options, verify};

use crate::{check, check_cells, reply_in};

#[test]
fn random_variables() {
    check(&[
        (
            "X ~ Normal(mu, sigma); E(X^4)",
            "mu^4 + 6*mu^2*sigma^2 + 3*sigma^4",
        ),
        (
            "X, Y ~ U(0, 1); pdf(X + Y, z)",
            "piecewise(z < 0, 0, z < 1, z, z < 2, 2 - z, 0)",
        ),
        (
            "X, Y, Z ~ U(0, 1); density(max(X, Y, Z), z)",
            "piecewise(z < 0, 0, z < 1, 3*z^2, 0)",
        ),
        ("X, Y ~ U(0, 1); P(X^2 + Y^2 < 1)", "pi/4"),
        ("X, Y ~ U(0, 1); P(X < 1/2, Y < 1/2)", "1/4"),
        ("X, Y ~ U(0, 1); P(X = Y)", "0"),
        ("X, Y ~ U(-1, 1); P(X*Y > 0)", "1/2"),
        ("X, Y ~ U(0, 1); P(X/Y < 2)", "3/4"),
        ("X ~ Exp(a); Y ~ Exp(b); P(X < Y)", "a/(a + b)"),
        ("X, Y ~ N(0, 1); E(X | X + Y = 3)", "3/2"),
        ("X ~ N(0, 1); P(|X| < 1 | X > 0)", "0.6826894921"),
        ("X ~ N(1, 3^2); Var(X)", "9"),
        ("X ~ N(0, 4); var(X)", "!ambiguous"),
        ("X, Y ~ N(0, 1); E(X/Y)", "!undefined"),
        ("X ~ N(0, 1); pdf(max(X, 0), x)", "!unsolved"),
        ("X ~ Cauchy(0, 1); E(X)", "!undefined"),
        ("X ~ U(0, 1); P(X > 1/2 | X > 2)", "!undefined"),
        ("A, B, C ~ Die(6); E(max(A, B, C))", "119/24"),
        ("X, Y ~ Die(6); P(X = 6 | X + Y >= 10)", "1/2"),
        ("X ~ Die(6); P(X mod 2 = 0)", "1/2"),
        ("X ~ Finite([-1, 5], [0.9, 0.1]); E(X)", "-2/5"),
        ("X ~ Finite([-1, 5], [0.9, 0.2]); E(X)", "!bad_argument"),
        (
            "X ~ Poisson(l); P(X = k)",
            "piecewise(k >= 0, l^k*exp(-l)/factorial(k), 0)",
        ),
        (
            "X ~ Poisson(2); Y ~ Poisson(3); P(X = 2 | X + Y = 5)",
            "216/625",
        ),
        ("p ~ Beta(2, 2); X ~ Binomial(10, p); E(p | X = 7)", "9/14"),
        ("N ~ Poisson(l); X ~ Binomial(N, p); var(X)", "l*p"),
        ("S ~ Normal(0, 1); X ~ Normal(0, S); E(X)", "!bad_argument"),
        ("X ~ Normal(m, 2); m = 5; E(X^2)", "29"),
        ("X ~ Normal(0, -1); E(X)", "!bad_argument"),
        ("X = Die(\"X\", 4); E(X)", "5/2"),
        ("X ~ Die(6); E(gcd(X, 6))", "5/2"),
        ("X ~ Die(6); G = gcd(X, 6); E(G)", "!unsolved"),
        ("X, Y ~ Die(6); S = X + Y; P(isprime(S))", "5/12"),
        ("X ~ Binomial(3, 1/2); E(X/X)", "!undefined"),
        ("X, Y ~ N(0, 1); P(X^2 + Y^2 > 2)", "exp(-1)"),
        (r"X \sim U(0, 4); P(X > 1)", "3/4"),
        ("E(x + 1)", "E*(x + 1)"),
        ("P(5, 2)", "20"),
        (
            "stationary_distribution([[1 - a, a], [b, 1 - b]])",
            "[b/(a + b), a/(a + b)]",
        ),
        ("stationary_distribution([[-1, 1], [2, -2]])", "[2/3, 1/3]"),
        ("stationary_distribution(eye(2))", "!undefined"),
        (
            "hitting_times([[1, 0, 0], [1/2, 0, 1/2], [0, 0, 1]], 0)",
            "[0, inf, inf]",
        ),
    ]);
}

#[test]
fn a_mean_needs_a_finite_part() {
    check(&[
        ("X ~ Pareto(1, 1/2); Y ~ Normal(1, 1); E(X*Y)", "!unsolved"),
        ("X ~ Pareto(1, 1/2); Y ~ Normal(1, 1); E(X + Y)", "inf"),
        (
            "T ~ Gamma(1/2, 2); X ~ Normal(0, 1/sqrt(T)); E(X)",
            "!unsolved",
        ),
        ("L ~ Exp(1); X, Y ~ Exp(L); E(X - Y)", "!unsolved"),
        ("S ~ Exp(1); X ~ Normal(m, S); [E(X), var(X)]", "[m, 2]"),
        ("X ~ Geometric(1/2); E((-2)^X/X)", "!unsolved"),
        ("X, Y ~ U(-1, 1); E(X^2 | X*Y = 0)", "!unsolved"),
    ]);
}

#[test]
fn a_random_variable_is_no_ordinary_one() {
    check(&[
        ("X ~ N(0, 1); P(sqrt(X) < 1)", "!unsolved"),
        ("X ~ N(0, 1); P(sqrt(X) < 1 | X > 0)", "0.6826894921"),
        ("X ~ N(0, 1); pdf(sqrt(X), z)", "!unsolved"),
        ("X ~ N(0, 1); assume(X > 0); P(X > 0)", "!bad_argument"),
        ("assume(X > 3); X ~ N(0, 1); P(X > 3)", "!bad_argument"),
        ("X ~ N(0, 1); pvariance(X)", "1"),
        ("X ~ N(0, 1); f(t) = t + X; variance(f(1))", "!bad_argument"),
        ("X ~ Die(6); f(t) = gcd(t, X); E(f(6))", "!unsolved"),
        ("X ~ Categorical([0.2, 0.3, 0.5]); E(X)", "!bad_argument"),
        ("X = Normal(\"X\", 0, 3**2); var(X)", "81"),
    ]);
}

#[test]
fn no_call_is_read_by_another_convention() {
    check(&[
        ("margin((1 - s)/(2*(s + 1)))[0]", "2"),
        ("step_response(1/(z - 0.5))", "!unsolved"),
        ("is_stable([1, -0.5], z)", "true"),
        (
            "euler_lagrange(x'(t)^2/2 - x^2/2, x(t), t)",
            "[-x(t) - x''(t) = 0]",
        ),
        ("euler_lagrange(x'(t)^2 + x(2*t), x(t), t)", "!unsolved"),
        ("300 K +/- 9 degF", "(300 +/- 5) K"),
        ("sin(30 +/- 1°)", "!ambiguous"),
        ("uncertainty(30° +/- 10%)", "pi/60"),
        ("-174 dBm/Hz * 1 MHz", "!bad_argument"),
        ("gf(det([[3, 1], [1, 3]]), 16)", "!unsolved"),
        ("gf((x + 1)^2, 2)", "!bad_argument"),
        (
            "x = [1, 2, 3]; y = [1, 3, 2]; ols(y/max(y) ~ x)",
            "!bad_argument",
        ),
        ("x = [1, 2, 3]; y = [1, 3, 2]; ols(y ~ x*x)[1]", "1/2"),
        ("fitlm([1, 2, 3, 4], [2, 4, 7, 8])", "!bad_argument"),
        ("x = MatrixSymbol(\"x\", n, 1); norm(i*x)", "!unsolved"),
        ("X = MatrixSymbol(\"X\", 3, 2); inv(X*X^T)", "!undefined"),
        ("assume([A, B], matrix); A'*B - B*A'", "!unsolved"),
    ]);
}

#[test]
fn a_date_never_moves_by_mean_months() {
    check(&[
        ("d = 2024-01-31; d + (1 day + 16 months)", "!ambiguous"),
        (
            "d = 2024-01-31; s = 16 months + 487 days; d - 2*s",
            "!ambiguous",
        ),
        ("d = 2024-01-31; d + sum([1 day, 4 years])", "!ambiguous"),
        ("d = 2024-01-31; d + (16 months to days)", "!ambiguous"),
        ("d = 2024-01-31; d + 16 months + 1 day", "2025-06-01"),
        ("d = 2024-01-31; d + (1 year + 2 months)", "2025-03-31"),
        ("d = 2024-01-31; d + (1 week + 7 days)", "2024-02-14"),
    ]);
}

#[test]
fn a_function_does_not_take_a_reading_for_its_number() {
    check(&[
        ("abs(-10 dBm)", "!ambiguous"),
        ("abs(-10 degC)", "!ambiguous"),
        ("phasor(-10 dBm)", "!ambiguous"),
        ("diff(quantity(x^2, \"dBm\"), x)", "!ambiguous"),
        ("integrate(quantity(x, \"dBm\"), x)", "!ambiguous"),
        ("norm([3 km, 4 m])", "!bad_argument"),
        ("pow2db(10 W)", "!bad_argument"),
        ("db2pow([10 dBm])", "!bad_argument"),
        ("denom(1.5 km)", "!bad_argument"),
        ("mod([10 dBm], 3)", "!bad_argument"),
        ("sin([[1 m]])", "!bad_argument"),
        ("abs(-3 dB)", "3 dB"),
        ("round(-10.4 dBm)", "-10 dBm"),
    ]);
}

#[test]
fn a_letter_that_closes_a_product_of_matrices_is_a_column() {
    check(&[
        ("diff(transpose(x)*A*y, y)", "transpose(A)*x"),
        ("diff(transpose(x)*A*(y - z), x)", "A*y - A*z"),
        ("expand(transpose(A)*y)", "transpose(A)*y"),
        ("diff(x^T*A*x, x)", "A*x + transpose(A)*x"),
        ("diff(transpose(x)*x*c, x)", "2*c*x"),
        ("expand(trace(A*t))", "t*trace(A)"),
        ("expand(transpose(x)*c*y)", "!ambiguous"),
    ]);
    for (claim, holds) in [
        ("transpose(x)*y = transpose(y)*x", true),
        ("transpose(x)*A*y = transpose(y)*transpose(A)*x", true),
        ("transpose(x)*A*y = transpose(y)*A*x", false),
        ("transpose(a*b) = transpose(b)*transpose(a)", true),
    ] {
        let reply = verify(claim, Method::Symbolic, &Options::default());
        assert_eq!(reply["display"], holds.to_string(), "{claim}: {reply}");
    }
}

#[test]
fn a_few_sizes_do_not_stand_for_all() {
    for (claim, verdict) in [
        ("assume(A, matrix); (n - 2)*(n - 3)*(n - 4)*A = 0", "false"),
        ("assume(A, matrix); floor(n/20)*A = 0", "unknown"),
        (
            "A = MatrixSymbol(\"A\", m, n); B = MatrixSymbol(\"B\", n, m); det(A*B)*det(B*A) = 0",
            "false",
        ),
        (
            "assume([A, B], matrix); det(I + A*B) = det(I + B*A)",
            "true",
        ),
    ] {
        let reply = verify(claim, Method::Both, &Options::default());
        assert_eq!(reply["display"], verdict, "{claim}: {reply}");
    }
}

#[test]
fn a_counterexample_meets_what_was_declared() {
    for claim in [
        "X ~ Die(6); X <= 6",
        "x = 3 +/- 0.1; x > 1",
        "assume(A, symmetric); assume(A, orthogonal); A*A = I",
        "assume(A, symmetric); assume([A, B], matrix); A^T = A",
        "assume(A, matrix); B = A*A; assume(A, symmetric); B^T = B",
        "assume(A, matrix); n = 1; det(A) = trace(A)",
    ] {
        let reply = verify(claim, Method::Symbolic, &Options::default());
        assert_ne!(reply["display"], "false", "{claim}: {reply}");
    }
}

#[test]
fn degenerate_input_gets_its_reason() {
    for (problem, reason) in [
        (
            "a = [1, 2, 3, 4]; b = 2*a; y = [1, 3, 2, 5]; ols(y ~ a + b)",
            "the design is singular: b is a combination of the terms before",
        ),
        (
            "x = [1, 2, 3, 4]; y = [0, 0, 1, 1]; logit(y ~ x)",
            "the predictors separate the classes, so no finite coefficients",
        ),
        (
            "x = [1, 2, 2, 3]; y = [0, 0, 1, 1]; logit(y ~ x)",
            "the predictors nearly or partly separate the classes, so no",
        ),
        (
            "x = [1, 2, 3]; y = [2, 4, 6]; ols(y ~ x)",
            "Intercept = 0, x = 2",
        ),
        (
            "x = [1, 2, 3]; y = [2, 4, 7]; ols(y ~ z)",
            "`z` is neither a column nor a list",
        ),
        (
            "x = [1, 2, 3]; y = [2, 4, 7]; nls(y ~ a*b*x)",
            "the best fit that was found is no isolated minimum: the data do",
        ),
        (
            "x = [0, 1, 4, 9]; y = [0, 2, 16, 54]; nls(y ~ a*x^b)",
            "a = 2.000000000, b = 1.500000000",
        ),
        (
            "tt_ind_solve_power(effect_size=0, power=0.8)",
            "no sample gives this power, since the effect is 0 or is against",
        ),
        (
            "tt_ind_solve_power(effect_size=0.5, power=0.01)",
            "the power must lie between the significance level and 1",
        ),
        (
            "proportions_ztest([0, 0], [10, 10])",
            "the proportion is not between 0 and 1, so z is undefined",
        ),
        (
            "proportion_confint(11, 10)",
            "a count must lie from 0 to its number of trials, which must be",
        ),
        (
            "place([[1, 0], [0, 2]], [1, 0], [-1, -2])",
            "not controllable: no input moves the eigenvalue 2",
        ),
        (
            "lqr([[1, 0], [0, 2]], [1, 0], eye(2), 1)",
            "cannot be stabilised",
        ),
    ] {
        let reply = reply_in(axiom_api::Language::Auto, problem);
        let display = reply["display"].as_str().unwrap();
        assert!(display.contains(reason), "{problem}: {display}");
    }
}

#[test]
fn measurements_and_their_notations() {
    check(&[
        (
            "(12.5 ± 0.2) m / (4.1 ± 0.1) s",
            "(3.048780488 +/- 0.08893267064) m/s",
        ),
        ("(3 ± √5)/2", "{(3 + sqrt(5))/2, (3 - sqrt(5))/2}"),
        ("12.5 ± 0.2", "{127/10, 123/10}"),
        ("x = 1 ± 2; x > 0", "{3}"),
        ("x = 3 ± 0.1; x - x", "0"),
        (
            "x = 3 ± 0.1; y = 3 ± 0.1; [x + x, x + y]",
            "[6 +/- 0.2, 6 +/- 0.1414213562]",
        ),
        (
            "R = 4.7 kΩ ± 5%; V = 12 V ± 100 mV; V/R to mA",
            "(2.553191489 +/- 0.1294204794) mA",
        ),
        ("(20 +/- 0.5) degC to degF", "(68 +/- 0.9) degF"),
        ("2*3 +/- 0.1", "!ambiguous"),
        ("1/(0 +/- 1)", "!undefined"),
        (
            "x = 2 +/- 0.1; solve(y^2 = x, y)",
            "{1.414213562 +/- 0.03535533906, -1.414213562 +/- 0.03535533906}",
        ),
        ("x = 2 +/- 0.1; x > 2", "!unsolved"),
        ("h*c/(500 nm) to eV", "2.479683969 eV"),
        ("20 dBm to mW", "100 mW"),
        ("10 dBm + 3 dB - 0.2 dB/km * 50 km", "3 dBm"),
        ("30 dBm - 0 dBW", "0 dB"),
        ("10 dBm + 10 dBm", "!ambiguous"),
        ("3 dB + 1", "!ambiguous"),
        ("phasor(120∠30°/(3 + 4i))", "24∠-23.13010235°"),
        ("phasor(120 V∠0° / (10∠-30° ohm))", "12∠30° A"),
        ("2∠pi/2", "2*i"),
        ("1∠1.57", "!ambiguous"),
        ("2024-01-31 + 1 month", "2024-02-29"),
        ("2024-02-29 - 1 year + 2 weeks", "2023-03-14"),
        ("2024-01-15 + 1.5 days", "!bad_argument"),
        ("d = 2024-01-15; weekday(d - 2 weeks)", "Monday"),
        ("date(2023, 2, 29)", "!bad_argument"),
        ("DATE(2030, 1, 1)", "47484"),
        ("2000-10-15", "1975"),
    ]);
}

#[test]
fn matrices() {
    check(&[
        (
            "assume([A, B], matrix); expand((A + B)^2)",
            "A^2 + A*B + B*A + B^2",
        ),
        (
            "assume(Q, orthogonal); assume(S, symmetric); (Q*S*Q^T)^T*Q",
            "Q*S",
        ),
        ("assume(A, matrix); sin(A)", "!unsolved"),
        ("X = MatrixSymbol(\"X\", m, n); X*X", "!bad_argument"),
        (
            "X = MatrixSymbol(\"X\", m, n); y = MatrixSymbol(\"y\", m, 1); w = \
             MatrixSymbol(\"w\", n, 1); diff(norm(X*w - y)^2, w)",
            "2*transpose(X)*X*w - 2*transpose(X)*y",
        ),
        ("diff(transpose(x)*A*x, x)", "A*x + transpose(A)*x"),
        ("hessian(transpose(x)*A*x, x)", "A + transpose(A)"),
        ("diff(log(det(X)), X)", "transpose(inv(X))"),
        (
            "diff(trace(A*inv(X)*B), X)",
            "-transpose(inv(X))*transpose(A)*transpose(B)*transpose(inv(X))",
        ),
        ("det(A)", "!bad_argument"),
        ("eigenvals([[2, -1], [-1, 2]], [[1, 0], [0, 0]])", "[3/2]"),
        (
            "eigenvals([[1, 0], [0, 0]], [[1, 0], [0, 0]])",
            "!undefined",
        ),
        ("kron([1, 2], [1, 0, -1])", "[1, 0, -1, 2, 0, -2]"),
        (
            "svd(matrix(10, 10, (j, k) -> 1/(j + k + 1)))[1][9]",
            "1.093153819e-13",
        ),
    ]);
}

#[test]
fn mechanics_and_control() {
    check(&[
        ("dsolve(y'' + y = 0, ics={y(0): 0, y'(0): 2})", "2*sin(x)"),
        (
            "L = m*x'(t)^2/2 - k*x(t)^2/2; diff(diff(L, x'(t)), t) - diff(L, x(t))",
            "k*x(t) + m*x''(t)",
        ),
        (
            "euler_lagrange(m*(r'^2 + r^2*phi'^2)/2 + k/r, [r, phi], t)",
            "[-k/r(t)^2 + m*phi'(t)^2*r(t) - m*r''(t) = 0, -m*(2*phi'(t)*r'(t) + \
             phi''(t)*r(t))*r(t) = 0]",
        ),
        (
            "euler_equations(diff(u(x, t), t)^2/2 - diff(u(x, t), x)^2/2, u(x, t), [x, t])",
            "[diff(u(x, t), x, x) - diff(u(x, t), t, t) = 0]",
        ),
        (
            "divergence([1/r^2, 0, 0], [r, theta, phi], \"spherical\")",
            "0",
        ),
        ("curl([0, r, 0], [r, phi, z], cylindrical)", "[0, 0, 2]"),
        (
            "gradient(r*cos(theta), [r, theta], \"polar\")",
            "[cos(theta), -sin(theta)]",
        ),
        (
            "fourier_series(x^2, (x, -pi, pi))",
            "[pi^2/3, 4*(-1)^n/n^2, 0]",
        ),
        (
            "fourier_series(abs(x), (x, -pi, pi)).truncate(3)",
            "-4*cos(x)/pi - 4*cos(3*x)/(9*pi) + pi/2",
        ),
        (
            "is_stable(s^3 + a*s^2 + b*s + c, s)",
            "c > 0 and a > 0 and a*b - c > 0",
        ),
        ("is_stable(s^2 + 1)", "false"),
        ("is_stable(z^2 - z + K, z)", "0 < K and K < 1"),
        ("is_stable(-s^2 - s - 1)", "true"),
        (
            "routh(s^3 + 3*s^2 + 2*s + 6)",
            "[[1, 2], [3, 6], [6, 0], [6, 0]]",
        ),
        (
            "margin(1/(s + 1))",
            "gain margin = inf, in dB = inf, phase margin = inf",
        ),
        ("place([[1, 0], [0, 2]], [1, 0], [-1, -2])", "!undefined"),
        ("lqr([[1, 0], [0, 2]], [1, 0], eye(2), 1)", "!undefined"),
        (
            "lqr([[0, 1], [-1, 0]], [0, 1], [[0, 0], [0, 0]], 1)",
            "!unsolved",
        ),
        ("lyap([[0, 1], [-1, 0]], eye(2))", "!undefined"),
        ("lyap([[-a]], [[q]])", "[[q/(2*a)]]"),
    ]);
}

#[test]
fn finite_fields() {
    check(&[
        ("gf(0x53*0xCA, 256, 0x11B)", "1"),
        ("gf(1/0x53, 2^8, x^8 + x^4 + x^3 + x + 1)", "202"),
        ("gf((a + 1)^8, 9)", "1"),
        ("gf(3/5, 7)", "2"),
        ("gf(1, 6)", "!bad_argument"),
        ("gf(2, 4, x^2 + 1)", "!bad_argument"),
        ("gf(1/0, 4)", "!undefined"),
        ("sqrt_mod(0, 16, all_roots=true)", "[0, 4, 8, 12]"),
        ("sqrt_mod(-1, 65, true)", "[8, 18, 47, 57]"),
        ("sqrt_mod(5, 13)", "!undefined"),
        ("inv([[2, 0], [0, 1]], modulus=26)", "!undefined"),
        (
            "Matrix([[3, 3], [2, 5]]).inv_mod(26)",
            "[[15, 17], [20, 9]]",
        ),
        ("rank([[1, 2], [3, 4]], modulus=6)", "!bad_argument"),
        ("quo(x^3 + 1, 3*x + 1, modulus=4)", "3*x^2 + 3*x + 3"),
        ("primitive_poly(2, 8)", "x^8 + x^4 + x^3 + x^2 + 1"),
    ]);
}

#[test]
fn declarations_outlive_their_cell() {
    check_cells(&[
        ("X ~ Exponential(2)", "X"),
        ("Y := 3*X", "3*X"),
        ("E(Y)", "3/2"),
        ("r := 2 +/- 0.1", "2 +/- 0.1"),
        ("r^2", "4 +/- 0.4"),
        ("ans - r^2", "0"),
        ("diff(trace(A*B), A)", "transpose(B)"),
        ("A*B - B*A", "0"),
    ]);
}

#[test]
fn identities_of_matrices_are_proved_or_refuted() {
    for (claim, holds) in [
        ("(A*B)^T = B^T*A^T", true),
        ("assume([A, B], matrix); A*B = B*A", false),
        ("assume([A, B], matrix); (A + B)*inv(A + B)*A = A", true),
        ("assume([A, B], matrix); (A + B)*(A - B) = A^2 - B^2", false),
        ("assume([A, B], matrix); det(A*B*inv(A)) = det(B)", true),
        (
            "assume([A, B, C], matrix); trace(A*B*C) = trace(C*A*B)",
            true,
        ),
        (
            "assume([A, B, C], matrix); trace(A*B*C) = trace(B*A*C)",
            false,
        ),
        ("assume(A, matrix); det(2*A) = 2*det(A)", false),
        ("assume([A, B], symmetric); (A*B)^T = A*B", false),
        ("assume(Q, orthogonal); Q^T*Q = I", true),
        ("assume(Q, orthogonal); det(Q) = 1", false),
        (
            "X = MatrixSymbol(\"X\", m, n); X*inv(X^T*X)*X^T*X = X",
            true,
        ),
        ("((p -> q) and (q -> r)) -> (p -> r)", true),
        ("(p -> q) -> (q -> p)", false),
    ] {
        let reply = verify(claim, Method::Symbolic, &Options::default());
        assert_eq!(reply["verified"], holds, "{claim}: {reply}");
    }
}
