//! Tests on counts.

use axiom_applied::statistics::counts;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::families::CHI_SQUARE;
use super::{alternative, mean, outcome, sample};
use crate::argument::Arguments;
use crate::array::{Array, float};
use crate::numpy::reductions::total;
use crate::scipy::record::Record;
use crate::scipy::{exact, text_or};

pub static TESTS: &[Native] = &[
    Native::function("chisquare", "f_obs, f_exp?, ddof?", goodness_of_fit),
    Native::function("chi2_contingency", "observed, correction?", independence),
    Native::function("binomtest", "k, n, p?, alternative?", |vm, args| {
        let (successes, trials) = (vm.integer(&args[0])?, vm.integer(&args[1])?);
        let (chance, side) = (
            exact::number(vm.real_or(args.get(2), 0.5)?)?,
            alternative(vm, args.get(3))?,
        );
        let test = counts::binomial_test(&successes.into(), &trials.into(), &chance, side)?;
        Ok(Record::new("BinomTestResult", [])
            .showing("k", successes.into())
            .showing("n", trials.into())
            .showing("alternative", text_or(vm, args.get(3), "two-sided")?.into())
            .showing("statistic", (successes as f64 / trials as f64).into())
            .showing("pvalue", exact::real(&test.p_value)?.into())
            .into())
    }),
    Native::function("fisher_exact", "table, alternative?", |vm, args| {
        let table = Array::read(vm, &args[0])?;
        let (&[2, 2], &[a, b, c, d]) = (table.shape(), &table.to_vec::<i64>(vm)?[..]) else {
            return Err(Exception::unsupported(
                "`fisher_exact` of a table that is not 2 by 2",
            ));
        };
        let rows = [[a, b], [c, d]].map(|row| row.map(Into::into).to_vec());
        let test = counts::fisher_exact(&rows, alternative(vm, args.get(1))?)?;
        let odds = a as f64 * d as f64 / (b as f64 * c as f64);
        Ok(outcome("SignificanceResult", odds, exact::real(&test.p_value)?).into())
    }),
];

/// Pearson's statistic, with each difference lessened by `correction`, and its p-value.
fn pearson(observed: &[f64], expected: &[f64], correction: f64, freedom: f64) -> (f64, f64) {
    let term = |(seen, expected): (&f64, &f64)| {
        ((seen - expected).abs() - correction).max(0.0).powi(2) / expected
    };
    let statistic = total(&observed.iter().zip(expected).map(term).collect::<Vec<_>>());
    (
        statistic,
        if freedom > 0.0 {
            CHI_SQUARE.standard(&[freedom]).tails(statistic).upper
        } else {
            f64::NAN
        },
    )
}

fn goodness_of_fit(vm: &mut Vm, args: Args) -> Result<Value> {
    let observed = sample(vm, &args[0])?;
    let expected = match args.optional(1) {
        Some(expected) => Array::read(vm, expected)?
            .broadcast(&[observed.len()])?
            .floats(vm)?,
        None => vec![mean(&observed); observed.len()],
    };
    let (seen, wanted) = (total(&observed), total(&expected));
    if (seen - wanted).abs() > f64::EPSILON.sqrt() * seen.min(wanted) {
        return Err(Exception::value_error(
            "the sum of the observed frequencies must agree with the sum of the expected \
             frequencies",
        ));
    }
    let freedom = observed.len() as f64 - 1.0 - vm.real_or(args.get(2), 0.0)?;
    let (statistic, p_value) = pearson(&observed, &expected, 0.0, freedom);
    Ok(outcome("Power_divergenceResult", statistic, p_value).into())
}

fn independence(vm: &mut Vm, args: Args) -> Result<Value> {
    let table = Array::read(vm, &args[0])?;
    if table.rank() != 2 || table.shape().iter().any(|&length| length < 2) {
        return Err(Exception::unsupported(
            "`chi2_contingency` of a table smaller than 2 by 2",
        ));
    }
    let mut sums = |table: &Array| {
        table
            .rows()
            .map(|row| Ok(total(&row.floats(vm)?)))
            .collect::<Result<Vec<_>>>()
    };
    let (rows, columns, observed) = (sums(&table)?, sums(&table.transpose())?, table.floats(vm)?);
    let all = total(&rows);
    let expected: Vec<_> = rows
        .iter()
        .flat_map(|row| columns.iter().map(move |column| row * column / all))
        .collect();
    if observed.iter().any(|&count| count < 0.0) || !expected.iter().all(|&count| count > 0.0) {
        return Err(Exception::value_error(
            "the table has a negative count, or an expected frequency of zero",
        ));
    }

    // Yates's correction is for one degree of freedom.
    let freedom = (rows.len() - 1) * (columns.len() - 1);
    let correction = if freedom == 1 && vm.flag(args.get(1), true)? {
        0.5
    } else {
        0.0
    };
    let (statistic, p_value) = pearson(&observed, &expected, correction, freedom as f64);
    let expected = Array::new(table.shape(), expected).into();
    let fields = [
        ("statistic", float(statistic)),
        ("pvalue", float(p_value)),
        ("dof", freedom.into()),
        ("expected_freq", expected),
    ];
    Ok(Record::tuple("Chi2ContingencyResult", fields).into())
}
