//! Seeded problems whose answers are planted. `AXIOM_GENERATED` sets how many of each kind there
//! are.

use axiom_core::{Expr, Number, read};
use axiom_numeric::Evaluator;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::answer;

fn count() -> usize {
    std::env::var("AXIOM_GENERATED").map_or(60, |count| count.parse().unwrap())
}

/// Expressions whose only real zero is `R`, with the distance to the left of it where they stop
/// being defined.
const PLANTED: &[(&str, Option<i64>)] = &[
    ("x - R", None),
    ("(x - R)^2", None),
    ("x^3 - R^3", None),
    ("abs(x - R) + 2*(x - R)", None),
    ("2^x - 2^R", None),
    ("exp(2*x) + exp(x) - exp(2*R) - exp(R)", None),
    ("x + exp(x - R) - R - 1", None),
    ("atan(x - R) + x - R", None),
    ("sqrt(x - R + 4) - (x - R + 2)", Some(4)), // squaring adds R - 3
    ("sqrt(x - R + 9) + sqrt(x - R + 16) - 7", Some(9)),
    ("ln(x - R + 2) + ln(x - R + 5) - ln(10)", Some(2)), // the product adds R - 7
];

#[test]
fn planted_roots_are_found_and_no_others() {
    let (mut rng, mut declined) = (SmallRng::seed_from_u64(7), 0);
    for _ in 0..count() {
        let (mut factors, mut roots, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..rng.random_range(1..=3) {
            let (root, (shape, reach)) = (
                rng.random_range(-12..=12),
                *PLANTED.choose(&mut rng).unwrap(),
            );
            let root = Number::ratio(root, rng.random_range(1..=3));
            factors.push(format!("({})", shape.replace('R', &format!("({root})"))));
            edges.extend(reach.map(|reach| (&root - reach, shape.starts_with("ln"))));
            roots.push(root);
        }
        let hole = if rng.random_bool(0.3) {
            roots[0].clone()
        } else {
            Number::ratio(1, 7)
        };
        let product = factors.join("*");
        let disguised = if rng.random_bool(0.5) {
            format!("expand({product})")
        } else {
            product
        };
        let problem = format!("solve({disguised}/(x - ({hole})) = 0, x)");
        roots.retain(|root| {
            *root != hole
                && edges
                    .iter()
                    .all(|(edge, is_open)| root > edge || root == edge && !is_open)
        });
        roots.sort();
        roots.dedup();
        let wanted = format!(
            "{{{}}}",
            roots
                .iter()
                .map(Number::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        );
        match answer(&problem).as_str() {
            "!unsolved" | "!limit" => declined += 1,
            found => assert_eq!(found, wanted, "{problem}"),
        }
    }
    println!("{declined} of {} equations were declined", count());
    assert!(declined * 10 <= count());
}

fn expression(rng: &mut SmallRng, depth: u32) -> String {
    if depth == 0 {
        return [
            "x", "y", "(x + 1)", "(2*x)", "(x - y)", "2", "(-3)", "(1/2)",
        ]
        .choose(rng)
        .unwrap()
        .to_string();
    }
    let shapes = [
        "(U + V)",
        "(U - V)",
        "(U*V)",
        "(U/V)",
        "(U)^2",
        "sqrt(U)",
        "sqrt((U)^2)",
        "ln(U)",
        "exp(U)",
        "sin(U)",
        "cos(U)",
        "tan(U)",
        "abs(U)",
        "atan(U)",
        "cosh(U)",
        "(U)^(1/3)",
        "expand(U*(V + 1)^2)",
        "(ln(U*V) - ln(V))",
        "(U*sin(V)^2 + U*cos(V)^2)",
        "(sqrt(U)*sqrt(V))",
        "(gamma(U + 1)/gamma(U))",
    ];
    let shape = shapes.choose(rng).unwrap();
    let second = rng.random_range(0..depth);
    shape
        .replace('U', &expression(rng, depth - 1))
        .replace('V', &expression(rng, second))
}

#[test]
fn simplifying_keeps_the_value() {
    let (mut rng, mut compared) = (SmallRng::seed_from_u64(8), 0);
    for round in 0..count() {
        let text = expression(&mut rng, 2 + round as u32 % 2);
        let (before, after) = (answer(&text), answer(&format!("simplify({text})")));
        if before.starts_with('!') || after == "!undefined" {
            continue;
        }
        let [before, after] = [before, after]
            .map(|shown| read(&shown).unwrap_or_else(|_| panic!("{text} gave {shown}")));
        for _ in 0..6 {
            let point = ["x", "y"].map(|name| {
                (
                    Expr::symbol(name),
                    Number::ratio(rng.random_range(-4000..4000), 1009),
                )
            });
            let mut evaluator = Evaluator::new(128).at(&point);
            if let (Ok(old), Ok(new)) = (evaluator.enclose(&before), evaluator.enclose(&after)) {
                assert!(
                    old.overlaps(&new),
                    "{text} became {after}, which differs at {point:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared >= 4 * count());
}
