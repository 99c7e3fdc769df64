//! Descriptive figures.

use axiom_core::{Error, Expr, Number, Result, add, expand, pow, sqrt};

use super::{Figure, Figures, co_moment, count, sorted, total};
use crate::require;

/// The values may be symbolic.
pub fn mean(values: &[Expr]) -> Result<Expr> {
    require(!values.is_empty(), "the list is empty")?;
    Ok(add(values.iter().cloned()) / count(values))
}

/// The covariance, which divides by one less than the count if `is_sample`.
pub fn covariance(xs: &[Expr], ys: &[Expr], is_sample: bool) -> Result<Expr> {
    require(xs.len() == ys.len(), "the lists differ in length")?;
    if is_sample && xs.len() == 1 {
        return Err(Error::undefined("a sample of one value has no spread"));
    }
    let products = add(xs.iter().zip(ys).map(|(x, y)| x * y));
    Ok(expand(
        &((products - mean(xs)? * mean(ys)? * count(xs)) / (count(xs) - i64::from(is_sample))),
    ))
}

/// Linear interpolation between the values of a sorted list that is not empty (R's type 7).
pub(super) fn interpolate(values: &[Number], level: &Number) -> Number {
    let position = level * (count(values) - 1);
    let below = position.floor().to_i64().unwrap_or(0) as usize;
    &values[below]
        + (&position - position.floor())
            * (values.get(below + 1).unwrap_or(&values[below]) - &values[below])
}

/// The quantile at a level from 0 to 1, interpolated linearly between the sorted values.
pub fn quantile(values: &[Number], level: &Number) -> Result<Number> {
    require(!values.is_empty(), "the list is empty")?;
    require(
        !level.is_negative() && *level <= Number::ONE,
        "the level must be from 0 to 1, or 0 to 100 for a percentile",
    )?;
    Ok(interpolate(&sorted(values), level))
}

/// The most frequent values, ascending.
pub fn modes(values: &[Number]) -> Vec<Number> {
    let values = sorted(values);
    let runs = || values.chunk_by(|a, b| a == b);
    let longest = runs().map(<[_]>::len).max();
    runs()
        .filter(|run| Some(run.len()) == longest)
        .map(|run| run[0].clone())
        .collect()
}

/// Figures that the data leave undefined are left out.
pub fn describe(values: &[Number]) -> Result<Figures> {
    const MOST_MODES: usize = 20;
    require(!values.is_empty(), "the list is empty")?;
    let (n, mean, ordered, squares) = (
        count(values),
        super::mean(values),
        sorted(values),
        co_moment(values, values),
    );
    let [least, q1, median, q3, most] =
        [0, 1, 2, 3, 4].map(|quarters| interpolate(&ordered, &Number::ratio(quarters, 4)));

    let mut figures: Figures = vec![
        ("n", n.into()),
        ("sum", (&mean * n).into()),
        ("mean", (&mean).into()),
        ("median", median.into()),
        ("min", (&least).into()),
        ("max", (&most).into()),
        ("range", (most - least).into()),
        ("q1", (&q1).into()),
        ("q3", (&q3).into()),
        ("iqr", (q3 - q1).into()),
        ("pvariance", (&squares / n).into()),
        ("pstdev", sqrt(&squares / n).into()),
    ];
    figures.extend(
        Some(modes(&ordered))
            .filter(|modes| modes.len() <= MOST_MODES)
            .map(|modes| ("mode", Figure::from_iter(modes))),
    );

    if n > 1 {
        let variance = &squares / (n - 1);
        figures.extend([
            ("std", sqrt(&variance).into()),
            ("sem", sqrt(&variance / n).into()),
            ("var", variance.into()),
        ]);
    }

    if !squares.is_zero() {
        // Moments about a value of the data keep the numbers small; the binomial theorem moves them
        // to the mean.
        let shifted: Vec<Number> = values.iter().map(|value| value - &values[0]).collect();
        let centre = &mean - &values[0];
        let [second, third, fourth] =
            [2, 3, 4].map(|power| total(shifted.iter().map(|value| value.pow(power))) / n);
        let skew = &third - &second * &centre * 3 + centre.pow(3) * 2;
        let peak = fourth - third * &centre * 4 + second * centre.pow(2) * 6 - centre.pow(4) * 3;
        let inner = &centre * (2 * n) - &shifted[shifted.len() - 1];
        let lagged = total(shifted.windows(2).map(|pair| &pair[0] * &pair[1])) - &centre * inner
            + centre.pow(2) * (n - 1);
        figures.extend([
            (
                "skewness",
                (Expr::from(skew) * pow(&squares / n, Number::ratio(-3, 2))).into(),
            ),
            ("kurtosis", (peak / (&squares / n).pow(2) - 3).into()),
            ("autocorrelation", (lagged / squares).into()),
        ]);
    }
    Ok(figures)
}

fn require_positive(values: &[Expr]) -> Result<()> {
    if values
        .iter()
        .any(|value| axiom_algebra::sign(value).is_some_and(|sign| sign.is_le()))
    {
        return Err(axiom_core::Error::undefined(
            "this mean needs positive values",
        ));
    }
    for value in values
        .iter()
        .filter(|value| !value.is_constant() && !value.is_positive())
    {
        axiom_core::notes::condition(axiom_core::Condition::Tacit(value.positive()));
    }
    Ok(())
}

/// The nth root of the product of `n` positive values, of which there is at least one.
pub fn geometric_mean(values: &[Expr]) -> Result<Expr> {
    require_positive(values)?;
    Ok(pow(
        axiom_core::mul(values.to_vec()),
        Number::ratio(1, values.len() as i64),
    ))
}

/// The reciprocal of the mean reciprocal of positive values.
pub fn harmonic_mean(values: &[Expr]) -> Result<Expr> {
    require_positive(values)?;
    let reciprocals: Vec<Expr> = values.iter().map(|value| pow(value, -1)).collect();
    Ok(pow(mean(&reciprocals)?, -1))
}
