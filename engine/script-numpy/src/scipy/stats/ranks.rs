//! Tests on ranks, which the engine does in exact arithmetic with SciPy's conventions.

use axiom_applied::statistics::{Test, ranks, shapiro};
use axiom_core::Number;
use axiom_script::{Native, Result, Value, Vm};

use super::{alternative, outcome, paired, sample};
use crate::scipy::exact;

pub static TESTS: &[Native] = &[
    Native::function(
        "mannwhitneyu",
        "x, y, use_continuity?, alternative?",
        |vm, args| {
            let (x, y) = (numbers(vm, &args[0])?, numbers(vm, &args[1])?);
            let (is_corrected, side) = (vm.flag(args.get(2), true)?, alternative(vm, args.get(3))?);
            result(
                "MannwhitneyuResult",
                ranks::mann_whitney(&x, &y, side, is_corrected)?,
            )
        },
    ),
    Native::function("wilcoxon", "x, y?, *, alternative?", |vm, args| {
        // Rounding in the differences breaks ties, as it does in SciPy.
        let differences = match args.optional(1) {
            Some(y) => paired(vm, &args[0], y)
                .map(|(x, y)| x.iter().zip(y).map(|(x, y)| x - y).collect())?,
            None => sample(vm, &args[0])?,
        };
        let differences = differences
            .into_iter()
            .map(exact::number)
            .collect::<Result<Vec<_>>>()?;
        result(
            "WilcoxonResult",
            ranks::wilcoxon(&differences, alternative(vm, args.keyword("alternative"))?)?,
        )
    }),
    Native::function("kruskal", "first, second, *samples", |vm, args| {
        let groups = args
            .rest(0)
            .iter()
            .map(|group| numbers(vm, group))
            .collect::<Result<Vec<_>>>()?;
        result("KruskalResult", ranks::kruskal(&groups)?)
    }),
    Native::function("shapiro", "x", |vm, args| {
        result("ShapiroResult", shapiro(&numbers(vm, &args[0])?)?)
    }),
];

fn numbers(vm: &mut Vm, value: &Value) -> Result<Vec<Number>> {
    sample(vm, value)?.into_iter().map(exact::number).collect()
}

fn result(class: &'static str, test: Test) -> Result<Value> {
    Ok(outcome(
        class,
        exact::real(&test.statistic)?,
        exact::real(&test.p_value)?,
    )
    .into())
}
