use axiom_api::{Method, Options, verify};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::Value as Json;

fn reply(claim: &str) -> Json {
    verify(claim, Method::Both, &Options::default())
}

/// `true`, `false` or `unknown`.
fn expect(verdict: &str, claims: &[&str]) {
    let wrong = claims
        .iter()
        .map(|claim| (claim, reply(claim)))
        .filter(|(_, reply)| reply["display"] != verdict);
    let failures: Vec<_> = wrong
        .map(|(claim, reply)| format!("{claim}: {}", reply["explanation"]))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn true_claims_hold() {
    expect(
        "true",
        &[
            "abs(x + y) <= abs(x) + abs(y)",
            "(x*y)^a = x^a*y^a",
            "ln(x*y) = ln(x) + ln(y)",
            "int(sec(x)^2*tan(x), x) = sec(x)^2/2 + C",
            "solve(x^2 = -4, x) = {2i, -2i}",
            "solve(sin(x) = 0, x) = {2*pi*k, pi + 2*pi*k}",
            "solve(x^2 > 4, x) = x < -2 or x > 2",
            "desolve(y'' + y = 0, x, y) = A*cos(x) + B*sin(x)",
            "y = exp(2t) satisfies y' = 2y, y(0) = 1",
            "x = 1, y = 2 satisfies x + y = 3, x - y = -1",
            "sum(2k - 1, k, 1, n) = n^2",
            "taylor(exp(x), x = 0, 2) = 1 + x + x^2/2 + O(x^3)",
            "x^2 + y^2 + z^2 >= x*y + y*z + z*x",
            "assume(a > 0, b > 0); (a + b)/2 >= sqrt(a*b)",
            "assume(n, integer); n^2 >= n",
            "assume(n, integer); (n^5 - n) mod 30 = 0",
            "17 = 2 mod 5",
            "if x > 0 then sqrt(x^2) = x",
            "x^2 >= x for x >= 1",
            "cos(n*pi) = (-1)^n for all integers n",
            "diff(f(x)*g(x), x) = f'(x)*g(x) + f(x)*g'(x)",
            "26.2 mi ≈ 42.2 km",
            "6.02214076e23 ≈ 6.02*10^23",
        ],
    );
}

#[test]
fn false_claims_are_refuted() {
    expect(
        "false",
        &[
            "(x^a)^b = x^(a*b)",
            "sqrt(x^a) = x^(a/2)",
            "x^a >= 0",
            "abs(x^2 - 1001*x + 250500.2) = x^2 - 1001*x + 250500.2",
            "x^2 - 2*x/7 + 1/49 > 0",
            "limit(sin(1/x), x, 0) = 0",
            "solve(sin(x) = 1/2, x) = {pi/6 + 2*pi*n}",
            "desolve(y'' + y = 0, x, y) = (A + B)*cos(x)",
            "y = x^2 satisfies y' = y",
            "x = 1 satisfies (x^2 - 1)/(x - 1) = 2",
            "assume(n, integer); gcd(n, n + 2) = 1",
            "isprime(2^(2^n) + 1)",
            "1 N = 1 kg",
            "sum(k^2, k, 1, n) = n*(n + 1)*(2*n - 1)/6",
        ],
    );
}

#[test]
fn what_is_not_proved_is_not_decided() {
    expect(
        "unknown",
        &[
            "0/0 = 1",
            "pi ≈ 3.1415",
            "assume(n, integer); gcd(n, n + 1009) = 1",
            "ln(x) = ln(-x)",
            "x^2 + 1",
        ],
    );
}

#[test]
fn a_refutation_carries_its_witness() {
    assert_eq!(reply("sqrt(x^2) = x")["counterexample"]["x"], "-1");
    assert_eq!(
        reply("diff(sin(x^2), x) = cos(x^2)")["correct_value"],
        "2*x*cos(x^2)"
    );
    assert_eq!(
        reply("solve(x^2 = 49, x) = {7}")["counterexample"]["member"],
        "-7"
    );
}

#[test]
fn sampling_is_no_proof() {
    let by = |method| {
        verify(
            "floor(x) + floor(x + 1/2) = floor(2*x)",
            method,
            &Options::default(),
        )
    };
    assert_eq!(
        (&by(Method::Both)["proof"], &by(Method::Both)["confidence"]),
        (&"sampled".into(), &"medium".into())
    );
    assert_eq!(by(Method::Symbolic)["evaluated"], false);
}

#[test]
fn a_derivation_names_the_first_step_that_fails() {
    for (derivation, step) in [
        ("(x + 1)^2 - 1 = x^2 + 2x = x(x + 2)", None),
        ("(x + 1)^2 - 1\n= x^2 + 2x\n= x(x + 1)\n= x^2", Some(2)),
        ("2x + 3 = 7\n2x = 4\nx = 2", None),
        ("2x + 3 = 7\n2x = 10\nx = 5", Some(1)),
        ("x^2 = 3x\nx*x = 3x\nx = 3", Some(2)),
        (
            "sqrt(x + 7) = x - 5\nx + 7 = (x - 5)^2\nx = 2 or x = 9",
            Some(1),
        ),
        (
            "sqrt(x + 7) = x - 5\nx + 7 = (x - 5)^2\nx^2 - 11x + 18 = 0",
            None,
        ),
        ("1 - 2x < 5\n-2x < 4\nx < -2", Some(2)),
        ("2*v = u + a*t\n2*v - u = a*t\nt = (2*v + u)/a", Some(2)),
        ("x + y = 5, x - y = 1\n2x = 6\nx = 3", None),
    ] {
        let reply = reply(derivation);
        assert_eq!(
            (reply["failed_step"].as_u64(), &reply["verified"]),
            (step, &step.is_none().into()),
            "{derivation}: {reply}"
        );
    }
}

/// Each right side is a list of terms, none of which vanishes everywhere.
const IDENTITIES: &[(&str, &[&str])] = &[
    ("(U + V)^2", &["U^2", "2*U*V", "V^2"]),
    ("(U - V)*(U^2 + U*V + V^2)", &["U^3", "-V^3"]),
    ("1/U + 1/V", &["(U + V)/(U*V)"]),
    ("sin(U + V)", &["sin(U)*cos(V)", "cos(U)*sin(V)"]),
    ("cos(2*U)", &["1", "-2*sin(U)^2"]),
    ("sin(U)*sin(V)", &["cos(U - V)/2", "-cos(U + V)/2"]),
    ("sec(U)^2", &["1", "tan(U)^2"]),
    ("cosh(U + V)", &["cosh(U)*cosh(V)", "sinh(U)*sinh(V)"]),
    ("exp(U)*(exp(V) + 1)", &["exp(U + V)", "exp(U)"]),
    ("ln(U^2 + 1) + ln(V^2 + 2)", &["ln((U^2 + 1)*(V^2 + 2))"]),
    ("sqrt(U^2)*V", &["abs(U)*V"]),
    ("max(U, V)", &["(U + V)/2", "abs(U - V)/2"]),
    (
        "diff(U*sin(U), x)",
        &["diff(U, x)*sin(U)", "U*cos(U)*diff(U, x)"],
    ),
];

#[test]
fn no_mutant_of_a_true_identity_is_accepted() {
    let mut random = SmallRng::seed_from_u64(8);
    let (mut proved, mut refuted) = (0, 0);
    for _ in 0..2000 {
        let (left, terms) = IDENTITIES[random.random_range(0..IDENTITIES.len())];
        let [a, b, c, d] = [(); 4].map(|()| random.random_range(1..6));
        let u = [
            format!("({a}*x + {b})"),
            format!("(x/{a} - {b})"),
            format!("(x^2/{a} + {b})"),
        ][random.random_range(0..3)]
        .clone();
        let v = [
            format!("({c}*y - {d})"),
            format!("(y/{c})"),
            format!("({c}*x + 1/{})", d + 1),
        ][random.random_range(0..3)]
        .clone();
        let claim = |terms: &[String]| {
            format!("{left} = {}", terms.join(" + "))
                .replace('U', &u)
                .replace('V', &v)
        };
        let mut terms: Vec<String> = terms.iter().map(|term| term.to_string()).collect();
        let original = reply(&claim(&terms));
        assert_ne!(original["display"], "false", "{}", claim(&terms));
        proved += i32::from(original["verified"] == true);
        let (place, change) = (
            random.random_range(0..terms.len()),
            [
                "-(@)",
                "2*(@)",
                "(1 + 1e-40)*(@)",
                "@ + 1e-40",
                "@ + 1e-40*x",
            ][random.random_range(0..5)],
        );
        terms[place] = change.replace('@', &terms[place]);
        let mutant = reply(&claim(&terms));
        assert_eq!(mutant["verified"], false, "{}", claim(&terms));
        refuted += i32::from(mutant["evaluated"] == true);
    }
    assert!(
        proved >= 1980 && refuted >= 1980,
        "{proved} originals held, and {refuted} mutants were refuted"
    );
}
