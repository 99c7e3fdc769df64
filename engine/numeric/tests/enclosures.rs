//! Enclosures against each other on seeded random input, and against known values.

use std::cell::Cell;

use axiom_core::{Expr, Func, Number, budget, call, pow, read};
use axiom_numeric::{
    DoubleInterval, Evaluator, Failure, Interval, certified_integral, decimal, enclose,
    estimated_integral,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestCaseResult, TestRunner};

/// Checks a law on seeded cases. The law says whether it found anything to compare, and at least
/// `least` cases must, so that it cannot pass by skipping.
fn check<S: Strategy>(
    cases: u32,
    least: u32,
    inputs: S,
    law: impl Fn(S::Value) -> Result<bool, TestCaseError>,
) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let compared = Cell::new(0);
    let counting = |input| -> TestCaseResult {
        compared.set(compared.get() + u32::from(law(input)?));
        Ok(())
    };
    if let Err(failure) = TestRunner::new(config).run(&inputs, counting) {
        panic!("{failure}");
    }
    assert!(
        compared.get() >= least,
        "only {} were compared",
        compared.get()
    );
}

fn unary_function(below: Func) -> impl Strategy<Value = Func> {
    let is_wanted = |function: &Func| function.accepts(1) && *function < below;
    select(
        Func::ALL
            .iter()
            .copied()
            .filter(is_wanted)
            .collect::<Vec<_>>(),
    )
}

/// A constant expression of this depth. One that is too large to build is undefined.
fn constant(depth: u32) -> BoxedStrategy<Expr> {
    if depth == 0 {
        let imaginary = prop_oneof![4 => Just(0), 1 => -3..4i64];
        let leaf = |(top, bottom, halves)| Expr::ratio(top, bottom) + Expr::i() * halves / 2;
        return (-40..40i64, 1..12i64, imaginary).prop_map(leaf).boxed();
    }

    fn bounded(build: impl FnOnce() -> Expr) -> Expr {
        budget::attempt(1_000_000, build).unwrap_or_else(|_| Expr::undefined("too large"))
    }
    let part = || constant(depth - 1);
    prop_oneof![
        1 => (part(), part()).prop_map(|(a, b)| bounded(|| a + b)),
        1 => (part(), part()).prop_map(|(a, b)| bounded(|| a * b)),
        1 => (part(), -5..6i64, 1..4i64)
            .prop_map(|(a, top, bottom)| bounded(|| pow(a, Expr::ratio(top, bottom)))),
        4 => (unary_function(Func::Piecewise), part())
            .prop_map(|(function, a)| bounded(|| call(function, [a]))),
    ]
    .boxed()
}

#[test]
fn two_precisions_overlap() {
    check(1500, 1000, constant(2), |expr| {
        let both = budget::attempt(1_000_000, || (enclose(&expr, 40), enclose(&expr, 150)));
        let Ok((Ok(coarse), Ok(fine))) = both else {
            return Ok(false);
        };
        prop_assert!(coarse.overlaps(&fine), "{:?} and {:?}", coarse, fine);
        Ok(true)
    });
}

#[test]
fn the_enclosure_of_an_interval_holds_that_of_a_point_inside() {
    let x = Expr::symbol("x");
    let inputs = (
        unary_function(Func::Piecewise),
        -80..80i64,
        0..40i64,
        0..=8i64,
    );
    check(1500, 900, inputs, |(function, start, length, eighths)| {
        let expr = call(function, [&x]);
        let [from, to, inside] = [0, 8, eighths]
            .map(|share| Interval::number(64, &Number::ratio(8 * start + share * length, 128)));
        let over = |range: Interval| Evaluator::new(64).with(&x, range).enclose(&expr);
        let (Ok(whole), Ok(point)) = (over(from.hull(&to)), over(inside)) else {
            return Ok(false);
        };
        prop_assert!(whole.overlaps(&point), "{:?} misses {:?}", whole, point);
        Ok(true)
    });
}

#[test]
fn doubles_enclose_what_mpfr_finds() {
    let x = Expr::symbol("x");
    let value = (-999..999i64, 1..9i64, -30..12i64)
        .prop_map(|(top, bottom, scale)| Number::ratio(top, bottom) * Number::from(2).pow(scale));
    let exponent = (-2..3i64, 1..4i64).prop_map(|(top, bottom)| Expr::ratio(top, bottom));
    let inputs = (unary_function(Func::Factorial), 0..2i64, exponent, value);

    check(
        10_000,
        4000,
        inputs,
        |(function, shift, exponent, value)| {
            let (expr, point) = (
                pow(call(function, [&x + shift]), exponent),
                [(x.clone(), value)],
            );
            let fine = Evaluator::real(200).at(&point).enclose_real(&expr);
            match (DoubleInterval::at(&expr, &point), fine) {
                (Ok(quick), Ok(fine)) => {
                    prop_assert!(Interval::from(quick).overlaps(&fine), "{:?}", quick);
                    Ok(true)
                }
                (Ok(_), Err(Failure::NotReal)) | (Err(Failure::NotReal), Ok(_)) => Err(
                    TestCaseError::fail("only one of the two finds a real value"),
                ),
                _ => Ok(false),
            }
        },
    );
}

/// The digits are mpmath's.
#[test]
fn special_functions_have_their_known_digits() {
    let wrong = |line: &str| {
        let (text, wanted) = line.split_once(" = ").unwrap();
        let got = decimal(&read(text).unwrap(), 20, 2000);
        (got.as_deref() != Ok(wanted)).then(|| format!("{line}, not {got:?}"))
    };
    let failures: Vec<_> = include_str!("special_values.txt")
        .lines()
        .filter_map(wrong)
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn assert_is_close(found: &axiom_numeric::Complex, value: &str) {
    let wanted = enclose(&read(value).unwrap(), 100).unwrap();
    assert!(
        found.overlaps(&wanted) && found.width() < 1e-13,
        "{found:?} is not {value}"
    );
}

#[test]
fn certified_quadrature_encloses_known_integrals() {
    let from_zero = |integrand: &str, to: i64| {
        let [from, to] = [0, to].map(|end| Interval::int(64, end));
        certified_integral(
            &read(integrand).unwrap(),
            &Expr::symbol("x"),
            &from,
            &to,
            50,
        )
    };
    for (integrand, to, value) in [
        ("4/(1 + x^2)", 1, "pi"),
        ("sqrt(4 - x^2)", 2, "pi"),
        ("abs(x - 1/3)", 1, "5/18"),
        ("exp(-x^2)", 9, "sqrt(pi)*erf(9)/2"),
    ] {
        assert_is_close(&from_zero(integrand, to).unwrap(), value);
    }
    assert!(from_zero("1/(x - 1/3)", 1).is_none());
}

#[test]
fn estimated_quadrature_finds_improper_integrals() {
    let from_zero = |integrand: &str, to: &str, bits: u32| {
        let [integrand, to] = [integrand, to].map(|text| read(text).unwrap());
        estimated_integral(&integrand, &Expr::symbol("x"), &Expr::zero(), &to, bits)
    };
    for (integrand, to, value) in [
        ("ln(x)/sqrt(1 - x)", "1", "4*ln(2) - 4"),
        ("1/(1 + x^2)", "inf", "pi/2"),
        ("x/(exp(x) - 1)", "inf", "pi^2/6"),
    ] {
        let [quick, found] = [16, 50].map(|bits| from_zero(integrand, to, bits).unwrap());
        assert!(quick.overlaps(&found), "{integrand}: {quick:?}");
        assert_is_close(&found, value);
    }
    assert!(from_zero("1/x", "1", 50).is_none());
}
