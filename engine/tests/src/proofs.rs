//! Claims with hypotheses, regions, quantifiers and global optima.

use axiom_api::{Language, Method, Options, verify};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::Value as Json;

use crate::{answer, check, check_in};

fn verdict(claim: &str) -> Json {
    verify(claim, Method::Symbolic, &Options::default())
}

/// Each claim must get `display`, and all that do not are reported.
fn judge(display: &str, claims: &[&str]) {
    let failure = |claim: &&str| {
        let reply = verdict(claim);
        (reply["display"] != display).then(|| format!("{claim}: {}", reply["explanation"]))
    };
    let failures: Vec<_> = claims.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn algebraic_claims_follow_from_their_hypotheses() {
    judge(
        "true",
        &[
            "assume(a^2 + b^2 = 8); a + b <= 4",
            "assume(x + 1/x = 3); x^3 + 1/x^3 = 18",
            "assume(x*y = 0); assume(x + y = 2); x = 2 or y = 2",
            "assume(x = 1 or x = -1); x^4 = 1",
            "if a, b, c > 0 then a/(b + c) + b/(a + c) + c/(a + b) >= 3/2",
            "if a, b, c > 0 and a*b*c = 8, then a + b + c >= 6",
            "for all real x, y: sqrt(x^2 + y^2) <= abs(x) + abs(y)",
            "x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2",
            "assume(a >= 0); assume(b >= 0); sqrt(a) + sqrt(b) + sqrt(a*b) <= 1 + a + b",
            "max(a, b) + min(a, b) = a + b",
            "assume(x^2 = 2); assume(y^2 = x); y^4 = 2",
            "assume(sqrt(x)^2 < 1); x >= 0",
        ],
    );
}

#[test]
fn a_claim_that_fails_on_a_thin_set_is_refuted() {
    judge(
        "false",
        &[
            "assume(a^2 + b^2 = 3); a + b < sqrt(6)",
            "(x^2 - 2)^2 + (y^2 - x)^2 > 0",
            "assume(x*y = 7*y); x = 7",
            "assume(x^2*(x - 9) >= 0); x >= 9",
            "assume(y^2 = (x - 5/7)^2*(x - 6)); x >= 6",
            "assume(x^2 = z*y^2); z >= 0",
            "(7*x - 3)^2 + (11*y - 5)^2 >= 1/10^12",
            "if a, b > 0 then a/b + b/a >= 2 + (a - b)^2/(a^2 + 1/10^6)",
        ],
    );
}

#[test]
fn a_witness_is_exact_and_meets_the_hypotheses() {
    let reply = verdict("assume(x > 0); assume(x^2 = 2); assume(x*y = 1); y > x");
    assert_eq!(
        reply["explanation"],
        "it fails at x = sqrt(2), y = sqrt(2)/2"
    );
}

#[test]
fn contradictory_hypotheses_are_reported() {
    for claim in [
        "assume(x + y = 1); assume(x + y = 2); x = 5",
        "assume(x^2 + y^2 < 1); assume(x*y > 1); x > 0",
        "assume(n, integer); assume(2*n = 7); n = 1",
    ] {
        let reply = verdict(claim).to_string();
        assert!(reply.contains("contradict each other"), "{claim}: {reply}");
    }
}

#[test]
fn a_proof_says_why() {
    for (claim, reason) in [
        (
            "(a^2 + b^2 + c^2)*(x^2 + y^2 + z^2) >= (a*x + b*y + c*z)^2",
            "(a*y - b*x)^2 + (a*z - c*x)^2 + (b*z - c*y)^2",
        ),
        (
            "if a, b, c >= 0 then a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + a*c*(a + c)",
            "differences",
        ),
        ("assume(x^2 = 2); assume(y^2 = x); y^4 = 2", "Gröbner"),
        ("n! > 2^n for all integers n >= 4", "induction"),
        ("30 divides n^5 - n", "30"),
        ("sin(x)^2 + cos(x)^2 = 1", "pythagoras"),
    ] {
        let reply = verdict(claim);
        assert!(
            reply["explanation"].to_string().contains(reason),
            "{claim}: {reply}"
        );
    }
}

#[test]
fn claims_about_integers() {
    judge(
        "true",
        &[
            "6 divides n^3 - n",
            "n + 1 divides n^3 + 1",
            "for all positive integers a, b with a^2 - b^2 = 101: a = 51",
            "if n is odd then 8 divides n^2 - 1",
            "for all natural numbers n, 7 divides 3^(2*n + 1) + 2^(n + 2)",
            "for all integers n >= 10, 2^n > n^3",
            "for all integers x, y: x^2 + y^2 != 4003",
            "for all positive integers x, y with x*y + x + y = 34: x + y = 10",
            "assume(n, integer); assume(n = 2 mod 6); n^2 = 1 mod 3",
            "assume(x > -1); (1 + x)^n >= 1 + n*x for all integers n >= 0",
            "sum(1/k^2, k, 1, n) <= 2 - 1/n for all integers n >= 1",
            "sum(sign(k), k, 0, n) = n",
            "sum(1/sqrt(k), k, 1, n) >= sqrt(n) for all integers n >= 1",
        ],
    );
    judge(
        "false",
        &[
            "for all integers n >= 4, 2^n > n^2",
            "for all integers n >= 0, 2 divides 2^n",
            "for all integers n >= 0, mod(2^n, 16) = 0 or n < 3",
            "for all integers n, n^2 != 1000000*n + 1000001",
            "4 divides n^3 - n",
            "sum(sign(k), k, 0, n) = n + 1",
            "for all positive integers a, b with a^2 - b^2 = 10403: a = 5202",
            "sum(1/sqrt(k), k, 1, n) > sqrt(n) for all integers n >= 1",
        ],
    );
}

#[test]
fn transcendental_claims() {
    judge(
        "true",
        &[
            "exp(x) + exp(y) >= 2 + x + y",
            "if x, y > 0 and x*y = 8 then ln(x)^2 + ln(y)^2 >= 9*ln(2)^2/2",
            "assume(3^a = 9); assume(a^b = 8); b^a = 9",
            "assume(x > 0); assume(y > 0); assume(ln(x*y^2) = 4); assume(ln(x/y) = 1); ln(x) = 2",
            "assume(3^x = 81); assume(x + y = 1); y = -3",
            "assume(sin(x) + cos(x) = 1/2); sin(2*x) = -3/4",
            "if 0 <= x <= 1 and 0 <= y <= 1 then exp(x*y) + cos(x + y) > 1.3",
        ],
    );
    judge(
        "false",
        &[
            "assume(sin(x) = 0); x = 0",
            "if 0 <= x <= 1 and 0 <= y <= 1 then exp(x*y) + cos(x + y) > 1.6",
        ],
    );
}

#[test]
fn arrows_claim_what_they_point_at() {
    judge(
        "true",
        &[
            "x > 3 => x > 2",
            "2x + 3 = 7 => 2x = 4 <=> x = 2",
            "x^3 > 8 iff x > 2",
            "for all x, x > 1 implies x^2 > x",
            "(p and q) => p",
            "((p => q) and (q => r)) => (p => r)",
            "not (p and q) <=> (not p or not q)",
        ],
    );
    judge(
        "false",
        &[
            "x^2 = 4 => x = 2",
            "x = 2 <=> x^2 = 4",
            "x > 2 ⇔ x^2 > 4",
            "(p => q) => (q => p)",
        ],
    );
}

#[test]
fn no_part_of_a_claim_is_misread() {
    judge(
        "true",
        &[
            "y = ln(x) => x > 0",
            "x^2 > 0 if x != 0",
            "sqrt(x) >= 0 => x >= 0",
            "x = 2 => y = x + 1 => y = 3",
            "for all integers a < b: a + 1 <= b",
            "if 0 < a, b < 1 then a*b < 1",
            "if a, b >= 0 and c, d <= 0 then a*c + b*d <= 0",
            "for all real x and positive y, x^2 + y > 0",
            "for all x in (0,1), x^2 < x",
            "for all odd n, mod(n^2,8) = 1",
            "for all integers n >= 0, sum(k, k, 1, n) = n*(n + 1)/2",
        ],
    );
    judge(
        "false",
        &[
            "x = 6/2 => x = 4 => x^2 = 16",
            "for all e > 0, e > 2",
            "for all integers n >= 0, sum(k, k, 1, n) > 0",
        ],
    );
    judge(
        "unknown",
        &[
            "cos(x) is even",
            "for all integers n + 1 > 0, n >= 0",
            "assume(y' = y); y'' = y",
            "assume(y = x^2); diff(y*x, x) = y",
            "x >= 3 => x => 2",
            "assume(y = x^2); x := 2; y = 4",
        ],
    );
    for claim in [
        "x := 5; for all real x, x > 1",
        "f(k) := n/sqrt(k); for all integers n >= 1, sum(f(k), k, 1, n) <= n^(3/2)",
        "if y = 3 then x^y >= 0",
        "assume(a + b = 0); (a + b)/(a + b) = 1",
    ] {
        assert_ne!(verdict(claim)["display"], "true", "{claim}");
    }
}

#[test]
fn hypotheses_and_domains_reach_every_answer() {
    check(&[
        (
            "assume(x < y); assume(x > 0); forall([x, y], y > 1)",
            "false",
        ),
        ("assume(x in (0,1)); solve(x^2 = x, x)", "{}"),
        ("solve(x^2 = x and x in (0,2), x)", "{1}"),
        ("exists(x, exp(ln(a)) = -x^2)", "false"),
        ("forall(x, x^2 + 1/a > 1)", "0 < a and a < 1"),
        ("assume(a > 0); forall(x, x^2 + a > 1)", "a > 1"),
        ("assume(m, integer); assume(gcd(m, 6) = 1); m", "!unsolved"),
        ("assume(y = x^2); diff(y*x, x)", "!unsolved"),
        ("assume(y = x^2); sum(y, x, 1, 3)", "!unsolved"),
        ("assume(a*d = b*c); rank([[a, b], [c, d]])", "!unsolved"),
        ("assume(a + b = 0); degree((a + b)*x^2 + x, x)", "!unsolved"),
        (
            "assume(x + y = 1); assume(x + y = 2); z + 1",
            "!bad_argument",
        ),
        ("iint(x*y, x > 0 and y^2 < x, [x, y])", "!unsolved"),
        ("iint(x + y, x^2 + y^2 < 1, [x, y])", "0"),
    ]);
}

#[test]
fn regions_and_quantifiers() {
    check(&[
        (
            "solve(x^2 < a, x)",
            "a > 0 and -sqrt(a) < x and x < sqrt(a)",
        ),
        (
            "solve(a*x = b, x, cases=true)",
            "a != 0 and x = b/a or a = 0 and b = 0",
        ),
        ("solve(a*x = b, x, cases=false)", "{b/a}"),
        (
            "solve(x^2 + y^2 <= 0, [x, y], cases=true)",
            "x = 0 and y = 0",
        ),
        ("resolve(forall(x, a*x^2 + 1 > 0))", "a >= 0"),
        (
            "solve([ln(y) - ln(x) = 0, ln(z) - ln(x) = 0, x + y + z = 3, x > 0], [x, y, z])",
            "{[1, 1, 1]}",
        ),
        ("exists(x, a*x = 1)", "a != 0"),
        ("forall(x, exists(y, y^2 = x))", "false"),
        ("forall(x, exists(y, y^3 = x))", "true"),
        ("forall(x, (x > 1 => x > a))", "a <= 1"),
        ("exists(x, exp(x) = a)", "!unsolved"),
        ("iint(1, x^2 + y^2 <= 4, [x, y])", "4*pi"),
        (
            "iint(x, [x >= 0, y >= 0, z >= 0, x + y + z <= 1], [x, y, z])",
            "1/24",
        ),
        ("assume(a + b = 1); a^2 + 2*a*b + b^2", "1"),
        ("assume(a + b = 1); maximize(a*b, [a, b])", "1/4"),
    ]);
    check_in(
        Language::Wolfram,
        &[
            ("Resolve[ForAll[x, x^2 + a x + 1 > 0]]", "-2 < a and a < 2"),
            ("Reduce[a x == 1, x, Reals]", "a != 0 and x = 1/a"),
            ("Minimize[(x - 1/2)^2 + y^2, {x, y}, Integers]", "1/4"),
            ("Resolve[ForAll[x, Sqrt[x] >= 0], Reals]", "!unsolved"),
            ("Resolve[Exists[x, x^2 == a], Reals]", "a >= 0"),
        ],
    );
}

#[test]
fn a_region_holds_where_its_problem_does() {
    let mut random = SmallRng::seed_from_u64(19);
    for _ in 0..25 {
        let mut relation = || {
            let mut term = || {
                let monomial = ["1", "x", "y", "x*y", "x^2", "y^2", "abs(y)"].choose(&mut random);
                format!("({})*{}", random.random_range(-2..=2), monomial.unwrap())
            };
            let side = [term(), term(), term()].join(" + ");
            format!(
                "{side} {} 0",
                ["<", "<=", "=", "!="].choose(&mut random).unwrap()
            )
        };
        let problem = format!("{} and {}", relation(), relation());
        let region = answer(&format!("solve({problem}, [x, y], cases=true)"));
        for (x, y) in (0..25).map(|code| (code / 5 - 2, code % 5 - 2)) {
            let at = |condition: &str| answer(&format!("x := {x}; y := {y}; {condition}"));
            assert_eq!(
                at(&region),
                at(&problem),
                "{problem} gave {region}, at {x}, {y}"
            );
        }
    }
}

#[test]
fn global_optima() {
    check(&[
        ("minimize(x^2 + y^2 + z^2, [x*y*z = 8], [x, y, z])", "12"),
        ("minimize((x*y - 1)^2 + x^2, [x, y])", "0"),
        ("maximize((3*x + 4*y)/(x^2 + y^2 + 1), [x, y])", "5/2"),
        (
            "minimize(x*ln(x) + y*ln(y) + z*ln(z), [x + y + z = 3], [x, y, z])",
            "0",
        ),
        (
            "maximize(5*x + 4*y, [6*x + 4*y <= 23, x + 2*y < 7, x >= 0, y >= 0], [x, y], Integers)",
            "19",
        ),
        ("minimize((2*x - 1)^2 + (3*y - x)^2, [x, y], Integers)", "1"),
        (
            "minimize(x + y, [2*x + 2*y = 1, x >= 0, y >= 0], [x, y], Integers)",
            "!undefined",
        ),
    ]);
}

#[test]
fn an_optimum_that_is_only_the_best_found_says_so() {
    for (problem, value, is_proved) in [
        (
            "nmaximize(sin(x) + sin(y) + sin(x + y), [x, y])",
            "2.598076211",
            false,
        ),
        (
            "NMinimize[{Exp[x y] + Sin[x + y], x^2 + y^2 <= 1}, {x, y}]",
            "0.1177209846",
            false,
        ),
        (
            "nminimize(exp(x)*cos(y) + x*z*sin(z), [x^2 + y^2 + z^2 = 4], [x, y, z])",
            "-1.732775764",
            false,
        ),
        ("nminimize(x^2 + y^2, [x + y = 1], [x, y])", "0.5", true),
    ] {
        let reply = axiom_api::compute(problem, &Options::default());
        assert_eq!(reply["display"], value, "{reply}");
        assert_eq!(
            reply.to_string().contains("not proved global"),
            !is_proved,
            "{reply}"
        );
    }
}
