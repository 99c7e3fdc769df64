//! The methods that all distributions share. Parameters out of range give NaN.

use std::f64::consts::TAU;

use axiom_script::{Args, BinaryOp, Exception, Native, Object, Parts, Result, Table, Value, Vm};

use super::families::{Family, Shapes};
use crate::array::{Array, Number, float};
use crate::scipy::special::incomplete::{Tails, first_double};

/// A family, or one member of it if it has been called with parameters.
#[derive(Clone)]
pub struct Distribution {
    name: &'static str,
    family: &'static Family,
    /// The shapes, the location and the scale.
    frozen: Option<Vec<Value>>,
}

/// A family with numbers for its parameters, which are valid.
pub struct Member<'a> {
    family: &'a Family,
    shapes: Shapes,
    location: f64,
    scale: f64,
}

impl Family {
    /// The member with these shapes, at location 0 and scale 1.
    pub fn standard(&self, shapes: &[f64]) -> Member<'_> {
        let shapes = std::array::from_fn(|k| shapes.get(k).copied().unwrap_or(0.0));
        Member {
            family: self,
            shapes,
            location: 0.0,
            scale: 1.0,
        }
    }
}

impl Member<'_> {
    fn support(&self) -> (f64, f64) {
        (self.family.support)(self.shapes)
    }

    pub fn density(&self, x: f64) -> f64 {
        let (z, (low, high)) = ((x - self.location) / self.scale, self.support());
        if z < low
            || z > high
            || z.is_infinite()
            || self.family.is_discrete && z.fract().abs() > 0.0
        {
            return 0.0;
        }
        (self.family.density)(z, self.shapes) / self.scale
    }

    pub fn tails(&self, x: f64) -> Tails {
        self.standard_tails((x - self.location) / self.scale)
    }

    fn standard_tails(&self, z: f64) -> Tails {
        let (z, (low, high)) = (
            if self.family.is_discrete {
                z.floor()
            } else {
                z
            },
            self.support(),
        );
        match z {
            _ if z.is_nan() => Tails::from_lower(z),
            _ if z >= high => Tails::from_upper(0.0),
            _ if z < low || z == low && !self.family.is_discrete => Tails::from_lower(0.0),
            _ => (self.family.tails)(z, self.shapes),
        }
    }

    /// The first point with these tails. The smaller of them decides, since it has more digits.
    pub fn quantile(&self, wanted: Tails) -> f64 {
        let (low, high) = self.support();
        // A step of the distribution that is met exactly must not be missed by a rounding error.
        let slack = if self.family.is_discrete {
            1.0 + 4.0 * f64::EPSILON
        } else {
            1.0
        };
        let is_reached = |z: f64| match self.standard_tails(z) {
            tails if wanted.lower < 0.5 => tails.lower * slack >= wanted.lower,
            tails => tails.upper <= wanted.upper * slack,
        };
        let z = match self.family.quantile {
            _ if !(wanted.lower >= 0.0 && wanted.upper >= 0.0) => f64::NAN,
            _ if wanted.lower == 0.0 => low - f64::from(self.family.is_discrete),
            _ if wanted.upper == 0.0 => high,
            Some(formula) => formula(wanted, self.shapes),
            None if wanted.lower == 0.5 && self.standard_tails(0.0).lower == 0.5 => 0.0,
            None => {
                // The tails far past the answer are slow, and may overflow.
                let mut ends = std::iter::successors(Some(1.0), |end| Some(end * 4.0))
                    .take_while(|end| *end < high);
                first_double(
                    low,
                    ends.find(|&end| end >= low && is_reached(end))
                        .unwrap_or(high),
                    is_reached,
                )
            }
        };
        z * self.scale + self.location
    }

    fn mean(&self) -> f64 {
        (self.family.moments)(self.shapes).0 * self.scale + self.location
    }

    fn variance(&self) -> f64 {
        (self.family.moments)(self.shapes).1 * self.scale * self.scale
    }
}

impl Distribution {
    pub fn of(name: &'static str, family: &'static Family) -> Self {
        Self {
            name,
            family,
            frozen: None,
        }
    }

    /// The arguments named `own`, and then the shapes, the location and the scale.
    fn bind(&self, own: &[&str], values: &[Value], args: Args) -> Result<Vec<Value>> {
        let mut names = own.to_vec();
        if self.frozen.is_none() {
            names.extend(self.family.shapes);
            names.extend(if self.family.is_discrete {
                &["loc"][..]
            } else {
                &["loc", "scale"]
            });
        }
        let refusal = || {
            let refusal = Exception::unsupported(format!("`{}` with these arguments", self.name));
            refusal.with_hint(format!("the parameters are {}", names.join(", ")))
        };
        let by_name = names.get(values.len()..).ok_or_else(refusal)?;
        if args
            .keywords()
            .iter()
            .any(|(name, _)| !by_name.contains(&&**name))
        {
            return Err(refusal());
        }

        let mut bound = values.to_vec();
        for name in by_name {
            let default = ["loc", "scale"]
                .iter()
                .position(|known| known == name)
                .map(Value::from);
            bound.push(
                args.keyword(name)
                    .cloned()
                    .or(default)
                    .ok_or_else(refusal)?,
            );
        }
        match &self.frozen {
            Some(parameters) => bound.extend_from_slice(parameters),
            None if self.family.is_discrete => bound.push(1.into()),
            None => {}
        }
        Ok(bound)
    }
}

/// Evaluates a method for each member, and for each value of its own argument, if it has one.
fn evaluate(
    vm: &mut Vm,
    args: Args,
    own: &[&str],
    method: impl Fn(&Member, f64) -> Result<f64>,
) -> Result<Value> {
    let distribution = args.receiver::<Distribution>()?;
    let own = if own == ["x"] && distribution.family.is_discrete {
        &["k"]
    } else {
        own
    };
    let bound = distribution.bind(own, args.rest(1), args)?;

    Array::map_floats(vm, &bound.iter().collect::<Vec<_>>(), |values| {
        let (shapes, place) = values[own.len()..].split_at(distribution.family.shapes.len());
        if shapes.iter().any(|shape| shape.abs() > 1e12) {
            return Err(Exception::unsupported(
                "a parameter of a distribution above 10^12",
            ));
        }
        axiom_core::budget::charge(16);
        let member = Member {
            location: place[0],
            scale: place[1],
            ..distribution.family.standard(shapes)
        };
        let is_valid = (member.family.is_valid)(member.shapes) && member.scale > 0.0;
        if is_valid && !values[0].is_nan() {
            method(&member, values[0])
        } else {
            Ok(f64::NAN)
        }
    })
}

macro_rules! method {
    ($name:literal, [$($own:literal)?], |$member:ident, $x:pat_param| $body:expr) => {
        Native::function($name, "self, *args, **", |vm, args| {
            evaluate(vm, args, &[$($own)?], |$member, $x| Ok($body))
        })
    };
}

static SHARED: &[Native] = &[
    method!("cdf", ["x"], |member, x| member.tails(x).lower),
    method!("sf", ["x"], |member, x| member.tails(x).upper),
    method!("ppf", ["q"], |member, q| member
        .quantile(Tails::from_lower(q))),
    method!("isf", ["q"], |member, q| member
        .quantile(Tails::from_upper(q))),
    method!("mean", [], |member, _| member.mean()),
    method!("var", [], |member, _| member.variance()),
    method!("std", [], |member, _| member.variance().sqrt()),
    method!("median", [], |member, _| member
        .quantile(Tails::from_lower(0.5))),
    method!("logcdf", ["x"], |member, x| logarithm(member.tails(x))?),
    method!("logsf", ["x"], |member, x| logarithm(
        member.tails(x).swapped()
    )?),
    Native::function("stats", "self, *args, **", |vm, args| {
        let mean = evaluate(vm, args, &[], |member, _| Ok(member.mean()))?;
        Ok(Value::tuple([
            mean,
            evaluate(vm, args, &[], |member, _| Ok(member.variance()))?,
        ]))
    }),
    Native::function("interval", "self, *args, **", |vm, args| {
        let ends = [-1.0, 1.0].map(|side| {
            evaluate(vm, args, &["confidence"], |member, confidence| {
                if !(0.0..=1.0).contains(&confidence) {
                    return Err(Exception::value_error(
                        "alpha must be between 0 and 1 inclusive",
                    ));
                }
                Ok(member.quantile(Tails::from_lower((1.0 + side * confidence) / 2.0)))
            })
        });
        ends.into_iter()
            .collect::<Result<Vec<_>>>()
            .map(Value::tuple)
    }),
    Native::function("rvs", "self, *args, **", draw),
];

static CONTINUOUS: Table = &[
    &[
        method!("pdf", ["x"], |member, x| member.density(x)),
        Native::function("logpdf", "self, *args, **", log_density),
        Native::function("fit", "self, data", fit),
    ],
    SHARED,
];

static DISCRETE: Table = &[
    &[
        method!("pmf", ["x"], |member, x| member.density(x)),
        Native::function("logpmf", "self, *args, **", log_density),
    ],
    SHARED,
];

fn underflow() -> Exception {
    Exception::unsupported("the logarithm of a probability that is too small for a float")
}

/// The logarithm of the lower tail.
fn logarithm(tails: Tails) -> Result<f64> {
    match tails.lower {
        ..f64::MIN_POSITIVE => Err(underflow()),
        ..0.5 => Ok(tails.lower.ln()),
        _ => Ok((-tails.upper).ln_1p()),
    }
}

fn log_density(vm: &mut Vm, args: Args) -> Result<Value> {
    let is_normal = args.receiver::<Distribution>()?.name == "norm";
    evaluate(vm, args, &["x"], |member, x| {
        let (z, (low, high)) = ((x - member.location) / member.scale, member.support());
        match member.density(x) {
            _ if is_normal => Ok(-z * z / 2.0 - TAU.sqrt().ln() - member.scale.ln()),
            ..f64::MIN_POSITIVE if (low..=high).contains(&z) => Err(underflow()),
            density => Ok(density.ln()),
        }
    })
}

/// The location and the scale of greatest likelihood, where there is a formula for them.
fn fit(vm: &mut Vm, args: Args) -> Result<Value> {
    let sample = super::sample(vm, &args[1])?;
    let (mean, least) = (
        super::mean(&sample),
        sample.iter().copied().fold(f64::MAX, f64::min),
    );
    match args.receiver::<Distribution>()?.name {
        "norm" => Ok(Value::tuple(
            [mean, super::moment(&sample, 2).sqrt()].map(float),
        )),
        "expon" => Ok(Value::tuple([least, mean - least])),
        other => Err(Exception::unsupported(format!("`{other}.fit`"))),
    }
}

/// `rvs`, for the families that SciPy takes straight from NumPy's generator.
fn draw(vm: &mut Vm, args: Args) -> Result<Value> {
    let distribution = args.receiver::<Distribution>()?;
    let (mut values, mut size) = (args.rest(1), args.keyword("size"));
    if let (Some(_), [only], None) = (&distribution.frozen, values, size) {
        (values, size) = (&[], Some(only));
    }
    let mut keywords = args.keywords().to_vec();
    keywords.retain(|(name, _)| !matches!(&**name, "size" | "random_state"));
    let bound = distribution.bind(&[], values, args.with_keywords(&keywords))?;

    let function = match distribution.name {
        "norm" => "normal",
        "expon" => "exponential",
        "binom" => "binomial",
        "uniform" | "poisson" => distribution.name,
        other => return Err(Exception::unsupported(format!("`{other}.rvs`"))),
    };
    let mut source = vm.import("numpy.random")?;
    if let Some(state) = args.optional_keyword("random_state") {
        let seed = std::slice::from_ref(state);
        source = if state.is_number() {
            vm.call_method(&source, "RandomState", seed)?
        } else {
            state.clone()
        };
    }

    let (shapes, place) = bound.split_at(distribution.family.shapes.len());
    if place.iter().any(|value| Number::of(value).is_none()) {
        return Err(Exception::unsupported("`rvs` with arrays of parameters"));
    }
    let (function, size) = (
        vm.attribute(&source, function)?,
        [("size".into(), size.cloned().into())],
    );
    let standard = vm.call_with(&function, Args::new(shapes).with_keywords(&size))?;
    let scaled = vm.binary(BinaryOp::Multiply, &standard, &place[1])?;
    vm.binary(BinaryOp::Add, &scaled, &place[0])
}

impl Object for Distribution {
    fn type_name(&self) -> &'static str {
        if self.family.is_discrete {
            "rv_discrete"
        } else {
            "rv_continuous"
        }
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a distribution"))
    }

    fn members(&self) -> Table {
        if self.family.is_discrete {
            DISCRETE
        } else {
            CONTINUOUS
        }
    }

    fn is_callable(&self) -> bool {
        self.frozen.is_none()
    }

    fn call(&self, _: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        Ok(Value::object(Self {
            frozen: Some(self.bind(&[], args.rest(0), args)?),
            ..*self
        }))
    }

    fn parts(&self) -> Option<Parts> {
        let Self { name, family, .. } = *self;
        Some(Parts::new(
            self.frozen.clone().unwrap_or_default(),
            move |parameters| {
                Value::object(Self {
                    name,
                    family,
                    frozen: Some(parameters).filter(|given| !given.is_empty()),
                })
            },
        ))
    }
}
