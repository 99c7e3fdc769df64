//! The parts of statsmodels that our verbs compute: proportions, power, multiple tests, and linear,
//! logistic and Poisson regression on arrays.

use axiom_script::{Args, EngineValue, Exception, Module, Native, Result, Value, Vm};

use crate::array::Array;
use crate::scipy::record::Record;
use crate::verbs::{self, Answer};

pub static MODULES: [Module; 6] = [
    Module {
        name: "statsmodels",
        members: &[],
    },
    Module {
        name: "statsmodels.stats",
        members: &[],
    },
    Module {
        name: "statsmodels.stats.proportion",
        members: &[PROPORTIONS],
    },
    Module {
        name: "statsmodels.stats.power",
        members: &[POWER],
    },
    Module {
        name: "statsmodels.stats.multitest",
        members: &[MULTIPLE_TESTS],
    },
    Module {
        name: "statsmodels.api",
        members: &[MODELS],
    },
];

/// A function whose verb has its name, and gives one figure or a tuple of them.
macro_rules! by_verb {
    ($name:literal, $signature:literal, $shape:expr) => {
        Native::function($name, $signature, |vm, args| {
            let answer = verbs::by_keywords(vm, $name, $signature, args)?;
            $shape(answer)
        })
    };
}

fn pair(answer: Answer) -> Result<Value> {
    Ok(Value::tuple(
        answer
            .0
            .items()?
            .iter()
            .map(verbs::to_array)
            .collect::<Result<Vec<_>>>()?,
    ))
}

fn figure(answer: Answer) -> Result<Value> {
    verbs::to_array(&answer.0)
}

static PROPORTIONS: &[Native] = &[
    by_verb!(
        "proportions_ztest",
        "count, nobs, value?, alternative?, prop_var?",
        |test: Answer| {
            Ok(Value::tuple([
                test.field("statistic")?,
                test.field("p_value")?,
            ]))
        }
    ),
    by_verb!(
        "proportion_confint",
        "count, nobs, alpha?, method?",
        |answer: Answer| {
            let ends = answer.0.scalars()?;
            Ok(Value::tuple(
                ends.iter()
                    .map(crate::scipy::exact::real)
                    .collect::<Result<Vec<_>>>()?,
            ))
        }
    ),
    by_verb!(
        "confint_proportions_2indep",
        "count1, nobs1, count2, nobs2, method?, *, alpha?",
        pair
    ),
    by_verb!("proportion_effectsize", "prop1, prop2", figure),
];

/// A class whose `solve_power` and `power` are one verb. Its instance is a record of the two.
macro_rules! power_class {
    ($class:literal, $verb:literal, $solve:literal, $power:literal) => {
        Native::class($class, "", |_, _| {
            static METHODS: [Native; 2] = [
                Native::function("solve_power", $solve, |vm, args| {
                    plain(verbs::by_keywords(vm, $verb, $solve, args)?)
                }),
                Native::function("power", $power, |vm, args| {
                    figure(verbs::by_keywords(vm, $verb, $power, args)?)
                }),
            ];
            Ok(Record::new(
                $class,
                METHODS
                    .each_ref()
                    .map(|method| (method.name, Value::Native(method))),
            )
            .into())
        })
    };
}

fn plain(answer: Answer) -> Result<Value> {
    Ok(crate::scipy::exact::real(answer.0.scalar()?)?.into())
}

static POWER: &[Native] = &[
    by_verb!(
        "tt_solve_power",
        "effect_size?, nobs?, alpha?, power?, alternative?",
        plain
    ),
    by_verb!(
        "tt_ind_solve_power",
        "effect_size?, nobs1?, alpha?, power?, ratio?, alternative?",
        plain
    ),
    by_verb!(
        "zt_ind_solve_power",
        "effect_size?, nobs1?, alpha?, power?, ratio?, alternative?",
        plain
    ),
    power_class!(
        "TTestPower",
        "tt_solve_power",
        "effect_size?, nobs?, alpha?, power?, alternative?",
        "effect_size, nobs, alpha, *, alternative?"
    ),
    power_class!(
        "TTestIndPower",
        "tt_ind_solve_power",
        "effect_size?, nobs1?, alpha?, power?, ratio?, alternative?",
        "effect_size, nobs1, alpha, ratio?, *, alternative?"
    ),
    power_class!(
        "NormalIndPower",
        "zt_ind_solve_power",
        "effect_size?, nobs1?, alpha?, power?, ratio?, alternative?",
        "effect_size, nobs1, alpha, ratio?, alternative?"
    ),
    power_class!(
        "FTestAnovaPower",
        "anova_solve_power",
        "effect_size?, nobs?, alpha?, power?, k_groups?",
        "effect_size, nobs, alpha, k_groups?"
    ),
    power_class!(
        "GofChisquarePower",
        "chisquare_solve_power",
        "effect_size?, nobs?, alpha?, power?, n_bins?",
        "effect_size, nobs, alpha, n_bins"
    ),
];

static MULTIPLE_TESTS: &[Native] = &[Native::function(
    "multipletests",
    "pvals, alpha?, method?",
    |vm, args| {
        let answer = verbs::by_keywords(vm, "multipletests", "pvals, alpha?, method?", args)?;
        let alpha = args
            .optional(1)
            .map_or(Ok(0.05), |alpha| vm.to_f64(alpha))?;
        let count = answer.0.items()?.len() as f64;
        let sidak = crate::array::float(1.0 - (1.0 - alpha).powf(1.0 / count));
        Ok(Value::tuple([
            answer.field("reject")?,
            answer.field("p_values")?,
            sidak,
            (alpha / count).into(),
        ]))
    },
)];

/// A model with its data, whose one method is `fit`.
macro_rules! model_class {
    ($class:literal) => {
        Native::class($class, "endog, exog", |_, args| {
            static FIT: Native =
                Native::function("fit", "self, *, disp?", |vm, args| fit(vm, $class, args));
            let data = Value::tuple([args[0].clone(), args[1].clone()]);
            Ok(Record::new($class, [("fit", Value::method(data, Value::Native(&FIT)))]).into())
        })
    };
}

static MODELS: &[Native] = &[
    Native::function("add_constant", "data", |vm, args| {
        let rows = verbs::to_engine(vm, &args[0])?;
        let columns = rows.scalars().map_or_else(
            |_| rows.matrix().map(|rows| rows.transpose().rows().to_vec()),
            |only| Ok(vec![only]),
        )?;
        let is_constant =
            |column: &Vec<axiom_core::Expr>| column.iter().all(|x| *x == column[0] && !x.is_zero());
        let ones = (!columns.iter().any(is_constant))
            .then(|| vec![axiom_core::Expr::one(); columns[0].len()]);
        verbs::to_array(
            &EngineValue::list(ones.into_iter().chain(columns))
                .matrix()?
                .transpose()
                .into(),
        )
    }),
    model_class!("OLS"),
    model_class!("Logit"),
    model_class!("Poisson"),
];

fn fit(vm: &mut Vm, class: &'static str, args: Args) -> Result<Value> {
    let is_linear = class == "OLS";
    if !is_linear && vm.flag(args.keyword("disp"), true)? {
        return Err(
            Exception::unsupported("the report of the optimizer").with_hint("write fit(disp=0)")
        );
    }
    let data = args[0]
        .as_sequence()
        .map(|pair| pair.to_vec())
        .unwrap_or_default();
    let [ys, rows] = [
        verbs::to_engine(vm, &data[0])?,
        verbs::to_engine(vm, &data[1])?,
    ];
    let answer = match class {
        "OLS" => verbs::call(vm, "ols", vec![ys, rows], Vec::new())?,
        _ => {
            let verb = if class == "Logit" {
                "logistic_regression"
            } else {
                "poisson_regression"
            };
            verbs::call(
                vm,
                verb,
                vec![rows, ys],
                vec![("intercept".into(), false.into())],
            )?
        }
    };

    const OURS: &[(&str, &str)] = &[
        ("params", "coefficients"),
        ("bse", "std_errors"),
        ("tvalues", "t_values"),
        ("tvalues", "z_values"),
        ("pvalues", "p_values"),
        ("rsquared", "r_squared"),
        ("rsquared_adj", "adj_r_squared"),
        ("fvalue", "f_statistic"),
        ("prsquared", "pseudo_r_squared"),
        ("ssr", "ss_residual"),
        ("aic", "aic"),
        ("bic", "bic"),
        ("llf", "log_likelihood"),
    ];
    static CONF_INT: Native = Native::function("conf_int", "self", |vm, args| {
        Ok(Array::read(vm, &args[0])?.copy().into())
    });
    let overall = (if is_linear { "f_pvalue" } else { "llr_pvalue" }, "p_value");
    let found = OURS
        .iter()
        .chain([&overall])
        .filter_map(|(theirs, ours)| Some((*theirs, answer.field(ours).ok()?)));
    let intervals = answer
        .field("ci")
        .ok()
        .map(|ends| ("conf_int", Value::method(ends, Value::Native(&CONF_INT))));
    Ok(Record::new(
        "RegressionResults",
        found.chain(intervals).collect::<Vec<_>>(),
    )
    .into())
}
