//! Differential equations, solved numerically.

use axiom_api::{Options, compute};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::{answer, check, check_cells};

fn reply(problem: &str) -> serde_json::Value {
    compute(problem, &Options::default())
}

/// Each curve is planted in an equation that pulls other solutions towards it or away from it.
#[test]
fn planted_solutions_are_found_to_thirty_digits() {
    const CURVES: &[&str] = &["2 + sin(x)", "exp(x/3)", "1/(2 + x^2)", "4 + atan(x)"];
    const PULLS: &[&str] = &[
        "U",
        "U^2",
        "sin(U)",
        "sqrt(1 + U^2)",
        "x*exp(-U^2)",
        "erf(U)",
    ];
    let mut rng = SmallRng::seed_from_u64(20);
    for _ in 0..16 {
        let (curve, pull) = (
            CURVES.choose(&mut rng).unwrap(),
            PULLS.choose(&mut rng).unwrap(),
        );
        let [gain, start, end] = [(); 3].map(|_| rng.random_range(-2..=2));
        let (own, planted) = (
            pull.replace('U', "y"),
            pull.replace('U', &format!("({curve})")),
        );
        let problem = format!(
            "evalf(ndsolve([y' = diff({curve}, x) + ({gain})*({own} - {planted}), \
             y({start}) = subst({curve}, x = {start})], x, y, at={end} + 1/7), 30)"
        );
        let (got, wanted) = (reply(&problem), format!("subst({curve}, x = {end} + 1/7)"));
        assert_eq!(
            got["display"],
            answer(&format!("evalf({wanted}, 30)")),
            "{problem}"
        );
        assert!(
            !got["verification"].to_string().contains("estimate"),
            "{got}"
        );
    }
}

#[test]
fn an_estimate_is_called_one() {
    for (problem, value) in [
        // Robertson's stiff reactions, as in the test set of Mazzia and Magherini.
        (
            "ndsolve([a' = -a/25 + 10^4*b*c, b' = a/25 - 10^4*b*c - 3*10^7*b^2, c' = 3*10^7*b^2, \
             a(0) = 1, b(0) = 0, c(0) = 0], t, b, at=40)",
            "9.185534765e-6",
        ),
        // Blasius's boundary layer.
        (
            "ndsolve([2*y''' + y*y'' = 0, y(0) = 0, y'(0) = 0, y'(15) = 1], x, y'', at=0)",
            "0.3320573362",
        ),
        // This is 7 + cos(10).
        (
            "ndsolve([y' = abs(sin(x)), y(0) = 0], x, y, at=10)",
            "6.160928471",
        ),
    ] {
        let got = reply(problem);
        assert_eq!(got["display"], value);
        assert!(
            got["verification"].to_string().contains("estimate"),
            "{got}"
        );
    }
}

#[test]
fn no_step_passes_over_a_pulse() {
    check(&[
        (
            "ndsolve([y' = exp(-100*(x - 5)^2), y(0) = 0], x, y, at=9)",
            "0.1772453851",
        ),
        (
            "ndsolve([y' = Heaviside(10^-6 - (x - 5)^2), y(0) = pi], x, y, at=9)",
            "3.143592654",
        ),
    ]);
}

#[test]
fn the_end_of_a_solution_is_reported_with_its_place() {
    for (problem, message) in [
        ("[y' = y^2, y(0) = 1], x, y, at=2", "blows up near x = 1"),
        (
            "[y' = 1 + y^2, y(0) = 0], x, y, at=-2",
            "blows up near x = -1.570796327",
        ),
        (
            "[y' = -1/y, y(1) = 1], x, y, at=2",
            "past x = 1.5, where the equation is singular",
        ),
        (
            "[y' = -sign(y), y(0) = 1], x, y, at=2",
            "jump of the equation at x = 1",
        ),
        (
            "[y'' = -y, y(0) = 0, y(pi) = 0], x, y, at=1",
            "none, or many",
        ),
        ("[y' = a*y, y(0) = 1], x, y, at=1", "needs a number for a"),
        ("[y'' = y, y(0) = 1], x, y, at=1", "but there are 1"),
        ("[y' = y, y(0) = 1], x, y, 1", "no place for 1"),
    ] {
        let got = reply(&format!("ndsolve({problem})"));
        assert!(
            got["error"]["message"].as_str().unwrap().ends_with(message),
            "{got}"
        );
    }
}

#[test]
fn a_solution_is_a_function() {
    check_cells(&[
        ("f = ndsolve([y' = -y, y(0) = 1], x, y)", "(x) -> y(x)"),
        (
            "[f(1), f'(1), f(-1)]",
            "[0.3678794412, -0.3678794412, 2.718281828]",
        ),
        ("fsolve(f(t) = 1/2, t, 1)", "0.6931471806"),
    ]);

    let formula = answer("ndsolve([y'' = -y, y(0) = 0, y'(0) = 1], x, y', at=2*t)");
    assert_eq!(
        answer(&format!("subst({formula}, t = 1/2)")),
        "0.5403023059"
    );
}

#[test]
fn wolfram_and_scipy_have_their_own_forms() {
    let robertson = "from scipy.integrate import solve_ivp\n\
        def f(t, y):\n    a, b, c = -0.04*y[0], 1e4*y[1]*y[2], 3e7*y[1]**2\n    \
        return [a + b, -a - b - c, c]\n";
    let stiff = |options: &str| {
        format!("{robertson}print(int(1e6*solve_ivp(f, [0, 1e5], [1, 0, 0], {options}).y[0, -1]))")
    };
    check(&[
        (
            "y[1] /. First[NDSolve[{y'[x] == -y[x], y[0] == 1}, y, {x, 0, 3}]]",
            "0.3678794412",
        ),
        (
            "NDSolveValue[{y''[x] == -y[x], y[0] == 0, y'[0] == 1}, y'[1], {x, 0, Pi}]",
            "0.5403023059",
        ),
        (
            "NDSolveValue[{y'[x] == y[x]^2, y[0] == 1}, y[1/2], {x, 0, 3}]",
            "!undefined",
        ),
        (&stiff("'Radau'"), "17865"),
        (&stiff("'BDF', rtol=1e-9, atol=1e-12"), "17865"),
    ]);
}

#[test]
fn fine_details_are_not_rounded_away() {
    let grown =
        "ndsolve([y' = -10000*(y - 1), z' = z - 1, y(0) = 0, z(0) = 1 + 10^(-50)], x, z, at=120)";
    let found = answer(grown);
    assert!(
        found.starts_with("131.4") || found.starts_with('!'),
        "{found}"
    );
    assert!(answer("ndsolve([y' = abs(x - 1), y(0) = 0], x, y'', at=1)").starts_with('!'));
    check(&[
        (
            "ndsolve([y' = floor(z), z' = 0, y(0) = 0, z(0) = 1 - 10^(-50)], x, y, at=1)",
            "0",
        ),
        (
            "f = ndsolve([y' = y, y(0) = 1], x, y); a = ndsolve([y' = y, y(0) = f(1)], x, y, at=1); \
             b = ndsolve([y' = y, y(0) = f(1 + 10^(-12))], x, y, at=1); b > a",
            "true",
        ),
    ]);
}
