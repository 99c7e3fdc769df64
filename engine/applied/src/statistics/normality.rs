//! The Shapiro-Wilk test, with Royston's weights and p-value (Applied Statistics 44, 1995,
//! algorithm R94).

use axiom_algebra::exact;
use axiom_core::{Error, Expr, Number, Result, add, formula, pow, sqrt};

use super::{Test, co_moment, count, sorted, upper_tail};
use crate::enclosed::folded;
use crate::probability::{Distribution, Family};
use crate::require;

/// What is added to the two outermost weights, in `u = 1/sqrt(n)`.
const CORRECTIONS: [&str; 2] = [
    "0.221157*u - 0.147981*u^2 - 2.071190*u^3 + 4.434685*u^4 - 2.706056*u^5",
    "0.042981*u - 0.293762*u^2 - 1.752461*u^3 + 5.682633*u^4 - 3.582633*u^5",
];
const SMALL_SAMPLE_SCORE: &str = "(-ln(0.459*n - 2.273 - ln(1 - w)) - (0.544 - 0.39978*n + 0.025054*n^2 - 0.0006714*n^3))\
    /exp(1.3822 - 0.77857*n + 0.062767*n^2 - 0.0020322*n^3)";
const LARGE_SAMPLE_SCORE: &str = "(ln(1 - w) - (-1.5861 - 0.31082*ln(n) - 0.083751*ln(n)^2 + 0.0038915*ln(n)^3))\
    /exp(-0.4803 - 0.082676*ln(n) + 0.0030302*ln(n)^2)";

/// Tests whether a sample of 3 to 5000 values comes from a normal distribution.
pub fn shapiro(sample: &[Number]) -> Result<Test> {
    require(
        (3..=5000).contains(&sample.len()),
        "the Shapiro-Wilk test needs from 3 to 5000 values",
    )?;
    let (n, values) = (count(sample), sorted(sample));
    let spread = co_moment(sample, sample);
    if spread.is_zero() {
        return Err(Error::undefined("the sample has no spread"));
    }

    let gaps = values
        .iter()
        .rev()
        .zip(&values)
        .map(|(high, low)| Expr::from(high - low));
    let w = folded(
        pow(
            add(weights(n)?
                .into_iter()
                .zip(gaps)
                .map(|(weight, gap)| weight * gap)),
            2,
        ) / Expr::from(spread),
    );
    let at = |text| formula(text, &[("w", &w), ("n", &n.into())]);
    let p_value = match n {
        3 => at("6*asin(sqrt(w))/pi - 2"),
        _ => upper_tail(
            Family::Normal,
            &[],
            &at(if n <= 11 {
                SMALL_SAMPLE_SCORE
            } else {
                LARGE_SAMPLE_SCORE
            }),
        )?,
    };
    Ok(Test::new(
        "W",
        w,
        p_value,
        "the sample comes from a normal distribution",
    ))
}

/// For the upper half of the sorted sample, the outermost first.
fn weights(n: i64) -> Result<Vec<Expr>> {
    if n == 3 {
        return Ok(vec![sqrt(Number::HALF)]);
    }
    let normal = Distribution::of(Family::Normal, &[])?;
    let scores = (1..=n / 2)
        .map(|rank| {
            Ok(-exact(
                &normal.quantile(&Expr::ratio(8 * rank - 3, 8 * n + 2))?,
            ))
        })
        .collect::<Result<Vec<_>>>()?;
    let squares = |values: &[Expr]| folded(add(values.iter().map(|value| pow(value, 2))) * 2);
    let (outer, inner) = scores.split_at(if n > 5 { 2 } else { 1 });
    let correct = |(score, text): (&Expr, &'static str)| {
        folded(score / sqrt(squares(&scores)) + formula(text, &[("u", &pow(n, -Number::HALF))]))
    };
    let corrected: Vec<Expr> = outer.iter().zip(CORRECTIONS).map(correct).collect();
    let scale = folded(sqrt((Expr::one() - squares(&corrected)) / squares(inner)));
    Ok(corrected
        .into_iter()
        .chain(inner.iter().map(|score| score * &scale))
        .collect())
}
