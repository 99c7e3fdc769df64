//! Student's tests and the analysis of variance.

use axiom_applied::statistics::Alternative;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::families::{FISHER, STUDENT};
use super::{alternative, mean, moment, outcome, p_value, paired, sample, variance};
use crate::argument::Arguments;
use crate::array::{Number, float};
use crate::scipy::record::Record;
use crate::scipy::special::incomplete::Tails;

pub static TESTS: &[Native] = &[
    Native::function("ttest_1samp", "a, popmean, *, alternative?", |vm, args| {
        let (sample, expected) = (sample(vm, &args[0])?, vm.real(&args[1])?);
        one_sample(vm, args, &sample, expected)
    }),
    Native::function("ttest_rel", "a, b, *, alternative?", |vm, args| {
        let (first, second) = paired(vm, &args[0], &args[1])?;
        one_sample(
            vm,
            args,
            &first
                .iter()
                .zip(second)
                .map(|(a, b)| a - b)
                .collect::<Vec<_>>(),
            0.0,
        )
    }),
    Native::function(
        "ttest_ind",
        "a, b, *, equal_var?, alternative?",
        |vm, args| {
            let samples = [sample(vm, &args[0])?, sample(vm, &args[1])?];
            if samples.iter().any(|sample| sample.len() < 2) {
                return Err(Exception::unsupported(
                    "`ttest_ind` with a sample of one value",
                ));
            }
            let summaries = samples.map(|x| [mean(&x), variance(&x, 1.0), x.len() as f64]);
            let estimate =
                Estimate::of_difference(summaries, vm.flag(args.keyword("equal_var"), true)?);
            estimate.test(vm, args, 0.0, float(estimate.freedom))
        },
    ),
    Native::function(
        "ttest_ind_from_stats",
        "mean1, std1, nobs1, mean2, std2, nobs2, equal_var?, alternative?",
        |vm, args| {
            let given = args.rest(0)[..6]
                .iter()
                .map(|x| vm.real(x))
                .collect::<Result<Vec<_>>>()?;
            let summaries = [0, 3].map(|k| [given[k], given[k + 1].powi(2), given[k + 2]]);
            let estimate = Estimate::of_difference(summaries, vm.flag(args.get(6), true)?);
            let (statistic, p_value) = estimate.against(0.0, alternative(vm, args.get(7))?);
            Ok(outcome("Ttest_indResult", statistic, p_value).into())
        },
    ),
    Native::function("f_oneway", "first, second, *samples", one_way),
];

/// An estimate whose error, over its standard error, has Student's distribution.
pub struct Estimate {
    pub value: f64,
    pub error: f64,
    pub freedom: f64,
}

impl Estimate {
    /// From the mean, the variance and the size of each sample. Unless they are pooled, this is
    /// Welch's approximation.
    fn of_difference(
        [[mean1, var1, n1], [mean2, var2, n2]]: [[f64; 3]; 2],
        is_pooled: bool,
    ) -> Self {
        let (variance, freedom) = if is_pooled {
            let freedom = n1 + n2 - 2.0;
            (
                ((n1 - 1.0) * var1 + (n2 - 1.0) * var2) / freedom * (1.0 / n1 + 1.0 / n2),
                freedom,
            )
        } else {
            let (a, b) = (var1 / n1, var2 / n2);
            let freedom = (a + b).powi(2) / (a * a / (n1 - 1.0) + b * b / (n2 - 1.0));
            (a + b, if freedom.is_nan() { 1.0 } else { freedom })
        };
        Self {
            value: mean1 - mean2,
            error: variance.sqrt(),
            freedom,
        }
    }

    /// The statistic and its p-value.
    pub fn against(&self, expected: f64, alternative: Alternative) -> (f64, f64) {
        let statistic = (self.value - expected) / self.error;
        (
            statistic,
            p_value(
                STUDENT.standard(&[self.freedom]).tails(statistic),
                alternative,
            ),
        )
    }

    fn test(&self, vm: &mut Vm, args: Args, expected: f64, freedom: Value) -> Result<Value> {
        let (statistic, p_value) =
            self.against(expected, alternative(vm, args.keyword("alternative"))?);
        let side = Value::from(args.keyword("alternative").cloned());
        let state = Value::tuple([
            self.value.into(),
            self.error.into(),
            self.freedom.into(),
            side,
        ]);
        let result = outcome("TtestResult", statistic, p_value).showing("df", freedom);
        Ok(result
            .with(
                "confidence_interval",
                Value::method(state, Value::Native(&INTERVAL)),
            )
            .into())
    }
}

static INTERVAL: Native = Native::function(
    "confidence_interval",
    "self, confidence_level?",
    |vm, args| {
        let state = vm.collect(&args[0])?;
        let (value, error, freedom) = (
            vm.real(&state[0])?,
            vm.real(&state[1])?,
            vm.real(&state[2])?,
        );
        let risk = 1.0 - vm.real_or(args.get(1), 0.95)?;
        let risks = match alternative(vm, state.get(3))? {
            Alternative::TwoSided => [risk / 2.0; 2],
            Alternative::Less => [0.0, risk],
            Alternative::Greater => [risk, 0.0],
        };
        let [below, above] = risks.map(|risk| {
            error
                * STUDENT
                    .standard(&[freedom])
                    .quantile(Tails::from_upper(risk))
        });
        Ok(Record::tuple(
            "ConfidenceInterval",
            [
                ("low", float(value - below)),
                ("high", float(value + above)),
            ],
        )
        .into())
    },
);

fn one_sample(vm: &mut Vm, args: Args, sample: &[f64], expected: f64) -> Result<Value> {
    let size = sample.len() as f64;
    let estimate = Estimate {
        value: mean(sample),
        error: (variance(sample, 1.0) / size).sqrt(),
        freedom: size - 1.0,
    };
    estimate.test(
        vm,
        args,
        expected,
        Value::object(Number::Int(sample.len() as i64 - 1)),
    )
}

fn one_way(vm: &mut Vm, args: Args) -> Result<Value> {
    let groups = args
        .rest(0)
        .iter()
        .map(|group| sample(vm, group))
        .collect::<Result<Vec<_>>>()?;
    let all = groups.concat();
    let centre = mean(&all);
    let between: f64 = groups
        .iter()
        .map(|group| group.len() as f64 * (mean(group) - centre).powi(2))
        .sum();
    let within: f64 = groups
        .iter()
        .map(|group| group.len() as f64 * moment(group, 2))
        .sum();

    let freedoms = [groups.len() - 1, all.len() - groups.len()].map(|count| count as f64);
    let statistic = (between / freedoms[0]) / (within / freedoms[1]);
    Ok(outcome(
        "F_onewayResult",
        statistic,
        FISHER.standard(&freedoms).tails(statistic).upper,
    )
    .into())
}
