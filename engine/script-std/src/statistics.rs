//! `statistics`. As in CPython, sums are exact, and a result has the widest type among the data.

use axiom_script::{
    Args, BinaryOp, Dict, Exception, ExceptionKind, Module, Native, Object, Parts, Result, Table,
    Tuple, Value, Vm, float_repr,
};
use rug::{Float, Rational};

use crate::collections::tuple_class;
use crate::gaussian;
use crate::math::float_sum;

pub(crate) static MODULE: Module = Module {
    name: "statistics",
    members: &[&[
        Native::function("mean", "data", |vm, args| {
            let data = Sample::read(vm, &args[0], 1, "mean")?;
            Ok(data.convert(data.mean()))
        }),
        Native::function("fmean", "data", |vm, args| {
            let data = at_least(vm, &args[0], 1, "fmean")?;
            let total = float_sum(vm, &data)?;
            vm.binary(BinaryOp::Divide, &total, &data.len().into())
        }),
        Native::function("median", "data", |vm, args| {
            let data = sorted(vm, &args[0])?;
            if data.len() % 2 == 1 {
                return Ok(data[data.len() / 2].clone());
            }
            let sum = vm.binary(
                BinaryOp::Add,
                &data[data.len() / 2 - 1],
                &data[data.len() / 2],
            )?;
            vm.binary(BinaryOp::Divide, &sum, &2.into())
        }),
        Native::function("median_low", "data", |vm, args| {
            sorted(vm, &args[0]).map(|data| data[(data.len() - 1) / 2].clone())
        }),
        Native::function("median_high", "data", |vm, args| {
            sorted(vm, &args[0]).map(|data| data[data.len() / 2].clone())
        }),
        Native::function("mode", "data", |vm, args| {
            modes(vm, &args[0])?
                .into_iter()
                .next()
                .ok_or_else(|| error("no mode for empty data"))
        }),
        Native::function("multimode", "data", |vm, args| {
            Ok(modes(vm, &args[0])?.into())
        }),
        Native::function("variance", "data, xbar?", |vm, args| {
            spread(vm, args, 1, Sample::convert)
        }),
        Native::function("pvariance", "data, mu?", |vm, args| {
            spread(vm, args, 0, Sample::convert)
        }),
        Native::function("stdev", "data, xbar?", |vm, args| {
            spread(vm, args, 1, |_, x| root(&x))
        }),
        Native::function("pstdev", "data, mu?", |vm, args| {
            spread(vm, args, 0, |_, x| root(&x))
        }),
        Native::function("geometric_mean", "data", geometric_mean),
        Native::function("harmonic_mean", "data", harmonic_mean),
        Native::function("quantiles", "data, *, n?, method?", quantiles),
        Native::function("covariance", "x, y", |vm, args| {
            let (x, y) = paired(vm, args, "covariance")?;
            Ok(Value::exact_float(&(x.comoment(&y) / (x.values.len() - 1))))
        }),
        Native::function("correlation", "x, y", |vm, args| {
            let (x, y) = paired(vm, args, "correlation")?;
            let scale = x.comoment(&x) * y.comoment(&y);
            if scale == 0 {
                return Err(error("at least one of the inputs is constant"));
            }
            vm.binary(
                BinaryOp::Divide,
                &Value::exact_float(&x.comoment(&y)),
                &root(&scale),
            )
        }),
        Native::function("linear_regression", "x, y", regression),
        Native::class("NormalDist", "mu?, sigma?", |vm, args| {
            let mean = args.get(0).map_or(Ok(0.0), |mean| vm.to_f64(mean))?;
            let deviation = args
                .get(1)
                .map_or(Ok(1.0), |deviation| vm.to_f64(deviation))?;
            if deviation < 0.0 {
                return Err(error("sigma must be non-negative"));
            }
            Ok(Value::object(Normal { mean, deviation }))
        }),
        Native::constant("StatisticsError", |vm, _| {
            Ok(vm.exception_class(ExceptionKind::StatisticsError))
        }),
    ]],
};

fn error(message: impl Into<String>) -> Exception {
    Exception::new(ExceptionKind::StatisticsError, message)
}

fn at_least(vm: &mut Vm, data: &Value, count: usize, function: &str) -> Result<Vec<Value>> {
    let data = vm.collect(data)?;
    if data.len() < count {
        let wanted = if count == 1 {
            "one data point"
        } else {
            "two data points"
        };
        return Err(error(format!("{function} requires at least {wanted}")));
    }
    Ok(data)
}

fn sorted(vm: &mut Vm, data: &Value) -> Result<Vec<Value>> {
    let data = vm.collect(data)?;
    if data.is_empty() {
        return Err(error("no median for empty data"));
    }
    vm.sort(data, None, false)
}

struct Sample {
    values: Vec<Rational>,
    has_float: bool,
    has_fraction: bool,
    has_integer: bool,
}

impl Sample {
    fn read(vm: &mut Vm, data: &Value, count: usize, function: &str) -> Result<Self> {
        let data = at_least(vm, data, count, function)?;
        axiom_script::heap::reserve_items(data.len() * 8);
        Ok(Self {
            values: data.iter().map(exact).collect::<Result<_>>()?,
            has_float: data
                .iter()
                .any(|x| x.as_double().is_some() || x.type_name() == "float64"),
            has_integer: data.iter().any(|x| x.as_integer().is_some()),
            has_fraction: data.iter().any(|x| matches!(x, Value::Fraction(_))),
        })
    }

    fn mean(&self) -> Rational {
        sum(self.values.iter().cloned()) / self.values.len()
    }

    /// The sum of the products of the deviations from the means.
    fn comoment(&self, other: &Self) -> Rational {
        let products = self
            .values
            .iter()
            .zip(&other.values)
            .map(|(x, y)| Rational::from(x * y));
        sum(products) - self.mean() * other.mean() * self.values.len()
    }

    fn convert(&self, result: Rational) -> Value {
        match (self.has_float, self.has_fraction) {
            (false, true) => Value::fraction(result),
            (false, false) if result.is_integer() => result.into_numer_denom().0.into(),
            _ => Value::exact_float(&result),
        }
    }
}

fn sum(terms: impl Iterator<Item = Rational>) -> Rational {
    terms.fold(Rational::new(), |total, term| {
        axiom_core::budget::reserve_bits(total.denom().significant_bits().into());
        total + term
    })
}

fn exact(value: &Value) -> Result<Rational> {
    let number = match value {
        Value::Object(object) => object.plain().filter(|plain| plain.as_double().is_some()),
        _ => Some(value.clone()),
    };
    number
        .and_then(|number| number.as_rational())
        .ok_or_else(|| {
            Exception::unsupported(format!("`statistics` on this `{}`", value.type_name()))
        })
}

fn root(square: &Rational) -> Value {
    if square.numer().is_perfect_square() && square.denom().is_perfect_square() {
        let (top, bottom) = square.clone().into_numer_denom();
        return Value::exact_float(&(top.sqrt(), bottom.sqrt()).into());
    }
    Float::with_val(128, square).sqrt().to_f64().into()
}

fn spread(
    vm: &mut Vm,
    args: Args,
    lost: usize,
    finish: fn(&Sample, Rational) -> Value,
) -> Result<Value> {
    let data = Sample::read(vm, &args[0], lost + 1, "variance")?;
    let mut data = Sample {
        has_float: data.has_float || args.optional(1).is_some_and(|x| x.as_double().is_some()),
        ..data
    };
    let centre = args.optional(1).map_or_else(|| Ok(data.mean()), exact)?;
    let count = data.values.len();
    let squares = sum(data.values.drain(..).map(|x| (x - &centre).square()));
    Ok(finish(&data, squares / (count - lost)))
}

fn modes(vm: &mut Vm, data: &Value) -> Result<Vec<Value>> {
    let (counts, mut most) = (Dict::default(), 0);
    for item in vm.collect(data)? {
        let count = 1 + counts
            .get(vm, &item)?
            .map_or(Ok(0), |count| vm.to_i64(&count))?;
        most = most.max(count);
        counts.insert(vm, item, count.into())?;
    }
    let commonest = counts
        .pairs()
        .into_iter()
        .filter(|(_, count)| count.is(&most.into()));
    Ok(commonest.map(|(item, _)| item).collect())
}

fn geometric_mean(vm: &mut Vm, args: Args) -> Result<Value> {
    let data = vm.collect(&args[0])?;
    let data = data
        .iter()
        .map(|x| vm.to_f64(x))
        .collect::<Result<Vec<_>>>()?;
    if data.is_empty() || data.iter().any(|&x| x <= 0.0) {
        return Err(error(
            "geometric mean requires a non-empty dataset containing positive numbers",
        ));
    }
    let total = float_sum(vm, &data.iter().map(|x| x.ln().into()).collect::<Vec<_>>())?;
    Ok((vm.to_f64(&total)? / data.len() as f64).exp().into())
}

fn harmonic_mean(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut data = Sample::read(vm, &args[0], 1, "harmonic_mean")?;
    match data.values.iter().find(|x| **x <= 0) {
        Some(x) if *x < 0 => return Err(error("harmonic mean does not support negative values")),
        Some(_) => return Ok(0.into()),
        // The reciprocal of an `int` is a `float`.
        None => data.has_float |= data.has_integer && data.values.len() > 1,
    }
    let total = sum(data.values.iter().map(|x| x.clone().recip()));
    Ok(data.convert(data.values.len() / total))
}

fn quantiles(vm: &mut Vm, args: Args) -> Result<Value> {
    let parts = args.keyword("n").map_or(Ok(4), |n| vm.to_i64(n))?;
    let data = vm.collect(&args[0])?;
    let (length, data) = (data.len() as i64, vm.sort(data, None, false)?);
    if parts < 1 || length < 2 {
        return Err(error(if parts < 1 {
            "n must be at least 1"
        } else {
            "must have at least two data points"
        }));
    }
    axiom_script::heap::reserve_items(parts as usize);
    let (span, shift) = match args
        .keyword("method")
        .map_or(Ok("exclusive"), |x| vm.to_str(x))?
    {
        "exclusive" => (length + 1, 0),
        "inclusive" => (length - 1, parts),
        other => return Err(Exception::value_error(format!("Unknown method: '{other}'"))),
    };

    let cuts = (1..parts).map(|cut| {
        let above = ((cut * span + shift) / parts).clamp(1, length - 1);
        let weight = cut * span + shift - above * parts;
        let low = vm.binary(
            BinaryOp::Multiply,
            &data[above as usize - 1],
            &(parts - weight).into(),
        )?;
        let high = vm.binary(BinaryOp::Multiply, &data[above as usize], &weight.into())?;
        let total = vm.binary(BinaryOp::Add, &low, &high)?;
        vm.binary(BinaryOp::Divide, &total, &parts.into())
    });
    cuts.collect::<Result<Vec<_>>>().map(Value::from)
}

fn paired(vm: &mut Vm, args: Args, function: &str) -> Result<(Sample, Sample)> {
    let (x, y) = (
        Sample::read(vm, &args[0], 2, function)?,
        Sample::read(vm, &args[1], 2, function)?,
    );
    if x.values.len() != y.values.len() {
        return Err(error(format!(
            "{function} requires that both inputs have same number of data points"
        )));
    }
    Ok((x, y))
}

fn regression(vm: &mut Vm, args: Args) -> Result<Value> {
    let (x, y) = paired(vm, args, "linear regression")?;
    let spread = x.comoment(&x);
    if spread == 0 {
        return Err(error("x is constant"));
    }
    let slope = x.comoment(&y) / spread;
    let intercept = y.mean() - x.mean() * &slope;
    let class = tuple_class("LinearRegression", &["slope", "intercept"])?;
    Ok(Tuple::named(
        class,
        [&slope, &intercept].map(Value::exact_float).into(),
    ))
}

#[derive(Clone)]
struct Normal {
    mean: f64,
    deviation: f64,
}

/// The distribution, and the standard score of the argument.
fn standardize<'a>(vm: &mut Vm, args: Args<'a>) -> Result<(&'a Normal, f64)> {
    let normal = args.receiver::<Normal>()?;
    if normal.deviation == 0.0 {
        return Err(error("not defined when sigma is zero"));
    }
    Ok((
        normal,
        (vm.to_f64(&args[1])? - normal.mean) / normal.deviation,
    ))
}

impl Object for Normal {
    fn type_name(&self) -> &'static str {
        "NormalDist"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(format!(
            "NormalDist(mu={}, sigma={})",
            float_repr(self.mean),
            float_repr(self.deviation)
        ))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::function("cdf", "self, x", |vm, args| {
                let (_, z) = standardize(vm, args)?;
                Ok((0.5 * (1.0 + libm::erf(z / std::f64::consts::SQRT_2))).into())
            }),
            Native::function("pdf", "self, x", |vm, args| {
                standardize(vm, args)
                    .map(|(normal, z)| (gaussian::density(z) / normal.deviation).into())
            }),
            Native::function("zscore", "self, x", |vm, args| {
                Ok(standardize(vm, args)?.1.into())
            }),
            Native::function("inv_cdf", "self, p", |vm, args| {
                let (normal, p) = (standardize(vm, args)?.0, vm.to_f64(&args[1])?);
                if p <= 0.0 || p >= 1.0 {
                    return Err(error("p must be in the range 0.0 < p < 1.0"));
                }
                Ok((normal.mean + gaussian::quantile(p) * normal.deviation).into())
            }),
            Native::property("mean", |_, args| Ok(args.receiver::<Normal>()?.mean.into())),
            Native::property("stdev", |_, args| {
                Ok(args.receiver::<Normal>()?.deviation.into())
            }),
            Native::property("variance", |_, args| {
                Ok(args.receiver::<Normal>()?.deviation.powi(2).into())
            }),
        ]];
        MEMBERS
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
