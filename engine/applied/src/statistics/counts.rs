//! Tests on counts: chi-square, Fisher's exact test and the binomial test.

use axiom_core::{Error, Expr, Number, Result, notes};
use rug::Integer;

use super::{Alternative, Figure, Test, count, total, upper_tail};
use crate::probability::{Distribution, Family};
use crate::require;

const INDEPENDENT: &str = "rows and columns are independent";

fn chi_square(
    observed: &[Number],
    expected: &[Number],
    correction: Number,
    freedom: i64,
    null: &str,
) -> Result<Test> {
    let term = |(seen, wanted): (&Number, &Number)| {
        ((seen - wanted).abs() - &correction)
            .max(Number::ZERO)
            .pow(2)
            / wanted
    };
    let statistic = Expr::from(total(observed.iter().zip(expected).map(term)));
    if expected.iter().any(|wanted| *wanted < 5) {
        notes::warn("an expected count is below 5, so the chi-square approximation is rough");
    }
    let p_value = upper_tail(Family::ChiSquare, &[freedom.into()], &statistic)?;
    Ok(Test::new("chi2", statistic, p_value, null).with("df", freedom))
}

/// Yates's correction applies only to a 2 by 2 table.
pub fn independence(table: &[Vec<Number>], is_corrected: bool) -> Result<Test> {
    require(
        table.len() > 1 && table[0].len() > 1,
        "the table must be at least 2 by 2",
    )?;
    require(
        table.iter().all(|row| row.len() == table[0].len()),
        "the rows of the table differ in length",
    )?;
    require(
        !table.iter().flatten().any(Number::is_negative),
        "a count is negative",
    )?;

    let rows: Vec<Number> = table.iter().map(|row| total(row.iter().cloned())).collect();
    let columns: Vec<Number> = (0..table[0].len())
        .map(|column| total(table.iter().map(|row| row[column].clone())))
        .collect();
    if rows.iter().chain(&columns).any(Number::is_zero) {
        return Err(Error::undefined(
            "a row or a column is all zero, so an expected count is zero",
        ));
    }

    let all = total(rows.iter().cloned());
    let expected: Vec<Vec<Number>> = rows
        .iter()
        .map(|row| columns.iter().map(|column| row * column / &all).collect())
        .collect();
    let freedom = (count(&rows) - 1) * (count(&columns) - 1);
    let correction = if is_corrected && freedom == 1 {
        Number::HALF
    } else {
        Number::ZERO
    };

    let test = chi_square(
        &table.concat(),
        &expected.concat(),
        correction,
        freedom,
        INDEPENDENT,
    )?;
    Ok(test.with(
        "expected",
        expected
            .into_iter()
            .map(Figure::from_iter)
            .collect::<Figure>(),
    ))
}

/// `expected` holds counts of the same total, or probabilities.
pub fn goodness_of_fit(observed: &[Number], expected: Option<Vec<Number>>) -> Result<Test> {
    let all = total(observed.iter().cloned());
    require(
        observed.len() > 1 && all.is_positive() && !observed.iter().any(Number::is_negative),
        "the test needs at least two counts, none negative and not all zero",
    )?;
    let expected = expected.unwrap_or_else(|| vec![&all / count(observed); observed.len()]);
    let sum = total(expected.iter().cloned());
    require(
        expected.len() == observed.len() && expected.iter().all(Number::is_positive),
        "each count needs a positive expected value",
    )?;
    require(
        sum == all || sum.is_one(),
        "the expected values must add up to the total count, or to 1",
    )?;
    let expected: Vec<Number> = expected.iter().map(|share| share * &all / &sum).collect();
    let test = chi_square(
        observed,
        &expected,
        Number::ZERO,
        count(observed) - 1,
        "the counts follow the expected proportions",
    )?;
    Ok(test.with("expected", Figure::from_iter(expected)))
}

/// Two-sided, this sums the outcomes that are no likelier than the observed one.
fn exact_p_value(
    distribution: &Distribution,
    observed: &Number,
    alternative: Alternative,
) -> Result<Expr> {
    match alternative {
        Alternative::Less => distribution.tail(&observed.into(), false),
        Alternative::Greater => distribution.tail(&(observed - 1).into(), true),
        Alternative::TwoSided => {
            let masses = distribution.masses()?;
            let seen = masses
                .iter()
                .find(|(k, _)| observed.to_i64() == Some(*k))
                .map(|(_, weight)| weight);
            let weights = || masses.iter().map(|(_, weight)| weight);
            Ok(Expr::from(
                weights()
                    .filter(|weight| Some(*weight) <= seen)
                    .sum::<Integer>(),
            ) / Expr::from(weights().sum::<Integer>()))
        }
    }
}

fn is_count(value: &Number) -> bool {
    value.is_integer() && !value.is_negative()
}

/// Fisher's exact test of independence in a 2 by 2 table.
pub fn fisher_exact(table: &[Vec<Number>], alternative: Alternative) -> Result<Test> {
    require(
        table.len() == 2
            && table
                .iter()
                .all(|row| row.len() == 2 && row.iter().all(is_count)),
        "the table must be 2 by 2, of whole numbers that are not negative",
    )?;
    let [a, b, c, d] = [&table[0][0], &table[0][1], &table[1][0], &table[1][1]];
    let odds = match ((a * d).is_zero(), (b * c).is_zero()) {
        (true, true) => {
            return Err(Error::undefined(
                "a row or a column is all zero, so the odds ratio is undefined",
            ));
        }
        (_, true) => Expr::infinity(),
        _ => (a * d / (b * c)).into(),
    };
    let distribution = Distribution::of(
        Family::Hypergeometric,
        &[a + b + c + d, a + b, a + c].map(Expr::from),
    )?;
    Ok(Test::new(
        "odds ratio",
        odds,
        exact_p_value(&distribution, a, alternative)?,
        INDEPENDENT,
    ))
}

/// The exact test that each trial succeeds with probability `chance`.
pub fn binomial_test(
    successes: &Number,
    trials: &Number,
    chance: &Number,
    alternative: Alternative,
) -> Result<Test> {
    require(
        is_count(successes) && successes <= trials && trials.is_positive(),
        "the test needs whole numbers with 0 <= k <= n and n > 0",
    )?;
    let p_value = exact_p_value(
        &Distribution::of(Family::Binomial, &[trials.into(), chance.into()])?,
        successes,
        alternative,
    )?;
    Ok(Test::new(
        "proportion",
        successes / trials,
        p_value,
        format!("the chance of success is {chance}"),
    ))
}
