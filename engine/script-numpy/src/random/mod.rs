//! `numpy.random`. With a seed, a function draws what NumPy draws, or is refused.
//!
//! The functions of the module use the Mersenne Twister, and `default_rng` uses PCG64. Where our
//! method is not NumPy's, it needs a stream that the script has not seeded.

mod bits;
mod variates;
mod ziggurat;

use std::cell::RefCell;
use std::rc::Rc;

use axiom_script::{Args, Exception, Module, Native, Object, Result, Setting, Table, Value, Vm};

use self::bits::Stream;
use crate::argument::Arguments;
use crate::array::{Array, Element, Shape, common_shape, reserve};

#[derive(Clone)]
struct Generator(Rc<RefCell<Stream>>);

impl Generator {
    fn new(vm: &mut Vm, seed: Option<&Value>, is_legacy: bool) -> Result<Self> {
        let number = match seed {
            Some(seed) => seed.as_integer().and_then(|seed| seed.to_u128()),
            None => Some((vm.random_bits() >> 32).into()),
        };
        let stream = number.and_then(|number| Stream::new(number, is_legacy, seed.is_some()));
        let stream = stream.ok_or_else(|| Exception::unsupported("this seed"))?;
        Ok(Self(Rc::new(RefCell::new(stream))))
    }

    fn shared(vm: &mut Vm) -> Result<Self> {
        if let Shared(Some(shared)) = vm.setting() {
            return Ok(shared.clone());
        }
        let fresh = Self::new(vm, None, true)?;
        Ok(vm.setting::<Shared>().0.insert(fresh).clone())
    }
}

/// The generator behind the module's functions.
#[derive(Default)]
struct Shared(Option<Generator>);

impl Setting for Shared {
    const OWNER: &'static str = "numpy.random";
    type Kept = Stream;

    fn kept(&self) -> Option<Stream> {
        let stream = self.0.as_ref()?.0.borrow();
        stream.is_seeded.then(|| stream.clone())
    }

    fn resumed(stream: &Stream) -> Self {
        Self(Some(Generator(Rc::new(RefCell::new(stream.clone())))))
    }
}

impl Object for Generator {
    fn type_name(&self) -> &'static str {
        if self.0.borrow().is_legacy() {
            "RandomState"
        } else {
            "Generator"
        }
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a random generator"))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[METHODS];
        MEMBERS
    }
}

macro_rules! forwarded {
    ($($name:literal)*) => {
        &[$(Native::constant($name, |vm, _| {
            let shared = Value::object(Generator::shared(vm)?);
            vm.attribute(&shared, $name)
        })),*]
    };
}

pub static MODULE: Module = Module {
    name: "numpy.random",
    members: &[
        &[
            Native::function("seed", "seed?", |vm, args| {
                // A function that was imported earlier holds the shared generator.
                let fresh = Generator::new(vm, args.optional(0), true)?;
                let shared = vm
                    .setting::<Shared>()
                    .0
                    .get_or_insert_with(|| fresh.clone());
                if !Rc::ptr_eq(&shared.0, &fresh.0) {
                    shared.0.swap(&fresh.0);
                }
                Ok(Value::None)
            }),
            Native::function("default_rng", "seed?", |vm, args| {
                Generator::new(vm, args.optional(0), false).map(Value::object)
            }),
            Native::function("RandomState", "seed?", |vm, args| {
                Generator::new(vm, args.optional(0), true).map(Value::object)
            }),
        ],
        forwarded!(
            "rand" "random" "uniform" "randint" "randn" "normal" "standard_normal" "choice"
            "shuffle" "permutation" "exponential" "binomial" "poisson" "geometric" "gamma" "beta"
            "dirichlet" "lognormal"
        ),
    ],
};

static METHODS: &[Native] = &[
    Native::function("random", "self, size?", |vm, args| {
        draw(vm, args, [], |s, []| Ok(s.uniform()))
    }),
    Native::function("rand", "self, *shape", |vm, args| {
        with_shape(vm, args, "random")
    }),
    Native::function("randn", "self, *shape", |vm, args| {
        with_shape(vm, args, "standard_normal")
    }),
    Native::function("uniform", "self, low?, high?, size?", |vm, args| {
        draw(vm, args, [0.0, 1.0], |stream, [low, high]| {
            Ok(low + (high - low) * stream.uniform())
        })
    }),
    Native::function("randint", "self, low, high?, size?", integers),
    Native::function(
        "integers",
        "self, low, high?, size?, *, endpoint?",
        integers,
    ),
    Native::function("standard_normal", "self, size?", |vm, args| {
        draw(vm, args, [], |stream, []| Ok(stream.normal()))
    }),
    Native::function("normal", "self, loc?, scale?, size?", |vm, args| {
        draw(vm, args, [0.0, 1.0], |stream, [mean, scale]| {
            Ok(mean + nonnegative(scale)? * stream.normal())
        })
    }),
    Native::function("exponential", "self, scale?, size?", |vm, args| {
        draw(vm, args, [1.0], |stream, [scale]| {
            Ok(nonnegative(scale)? * stream.exponential())
        })
    }),
    Native::function("poisson", "self, lam?, size?", |vm, args| {
        draw(vm, args, [1.0], |stream, [mean]| {
            Ok(stream.poisson(nonnegative(mean)?))
        })
    }),
    Native::function("binomial", "self, n, p, size?", |vm, args| {
        draw(vm, args, [0.0, 0.0], |stream, [trials, p]| {
            let rarer = nonnegative(p.min(1.0 - p))?;
            stream.require_followed(0.0 < trials * rarer && trials * rarer <= 30.0, "binomial")?;
            Ok(stream.binomial(nonnegative(trials)? as i64, p))
        })
    }),
    Native::function("geometric", "self, p, size?", |vm, args| {
        draw(vm, args, [0.0], |stream, [p]| {
            nonnegative((1.0 - p).min(p - 1e-17)).map(|_| stream.geometric(p))
        })
    }),
    Native::function("lognormal", "self, mean?, sigma?, size?", |vm, args| {
        draw(vm, args, [0.0, 1.0], |stream, [mean, scale]| {
            Ok((mean + nonnegative(scale)? * stream.normal()).exp())
        })
    }),
    Native::function("gamma", "self, shape, scale?, size?", |vm, args| {
        draw(vm, args, [0.0, 1.0], |stream, [shape, scale]| {
            Ok(nonnegative(scale)? * gamma(stream, shape)?)
        })
    }),
    Native::function("beta", "self, a, b, size?", |vm, args| {
        draw(vm, args, [0.0, 0.0], |stream, [a, b]| {
            stream.require_followed(a.max(b) > 1.0, "beta")?;
            let (x, y) = (gamma(stream, a)?, gamma(stream, b)?);
            Ok(x / (x + y))
        })
    }),
    Native::function("dirichlet", "self, alpha, size?", |vm, args| {
        let (shapes, (mut shape, count)) = (
            Array::read_vector(vm, &args[1])?,
            size(vm, args.optional(2))?,
        );
        shape.push(shapes.len());
        let mut shares = Vec::with_capacity(reserve(&shape, size_of::<f64>()));
        let mut stream = args.receiver::<Generator>()?.0.borrow_mut();
        for _ in 0..count {
            let parts = shapes
                .iter()
                .map(|&shape| gamma(&mut stream, shape))
                .collect::<Result<Vec<_>>>()?;
            let scale = parts.iter().sum::<f64>().recip();
            shares.extend(parts.iter().map(|part| part * scale));
        }
        Ok(Array::new(&shape, shares).into())
    }),
    Native::function("choice", "self, a, size?, replace?, p?", choice),
    Native::function("permutation", "self, x", |vm, args| {
        let items = population(vm, &args[1])?;
        let order = args
            .receiver::<Generator>()?
            .0
            .borrow_mut()
            .permutation(items.shape()[0]);
        Ok(items.take_along(0, &order).into())
    }),
    Native::function("shuffle", "self, x", |vm, args| {
        let length = vm.length(&args[1])?;
        let order = args
            .receiver::<Generator>()?
            .0
            .borrow_mut()
            .permutation(length);
        match (&args[1], args[1].downcast::<Array>()) {
            (Value::List(list), _) => {
                list.edit(|items| *items = order.iter().map(|&k| items[k].clone()).collect())
            }
            (_, Some(array)) => array.assign(vm, &array.take_along(0, &order))?,
            _ => {
                return Err(Exception::unsupported(
                    "shuffling anything but a list or an array",
                ));
            }
        }
        Ok(Value::None)
    }),
];

fn nonnegative(parameter: f64) -> Result<f64> {
    match parameter {
        0.0..1e18 => Ok(parameter),
        ..0.0 => Err(Exception::value_error("a parameter is out of range")),
        _ => Err(Exception::unsupported(
            "a random draw with a parameter this large",
        )),
    }
}

/// A shape below 1 is raised by 1, and a power of a uniform number makes up for that.
fn gamma(stream: &mut Stream, shape: f64) -> Result<f64> {
    stream.require_followed(nonnegative(shape)? >= 1.0, "gamma")?;
    if shape < 1.0 {
        return Ok(stream.gamma(shape + 1.0) * stream.uniform().powf(shape.recip()));
    }
    Ok(stream.gamma(shape))
}

fn with_shape(vm: &mut Vm, args: Args, method: &str) -> Result<Value> {
    let size = if args.rest(1).is_empty() {
        Value::None
    } else {
        Value::tuple(args.rest(1))
    };
    vm.call_method(&args[0], method, &[size])
}

/// Fills the shape that follows the `N` parameters, or else that of the parameters themselves.
fn draw<T: Element, const N: usize>(
    vm: &mut Vm,
    args: Args,
    defaults: [f64; N],
    sample: impl Fn(&mut Stream, [f64; N]) -> Result<T>,
) -> Result<Value> {
    let parameters =
        (0..N).map(|k| Array::read(vm, args.get(k + 1).unwrap_or(&defaults[k].into())));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let shape = match args.optional(N + 1) {
        Some(size) => Array::read_shape(vm, size)?,
        None => common_shape(&parameters.iter().collect::<Vec<_>>())?,
    };
    let columns = parameters.iter().map(|x| {
        if x.rank() == 0 {
            x.floats(vm)
        } else {
            x.broadcast(&shape)?.floats(vm)
        }
    });
    let columns = columns.collect::<Result<Vec<_>>>()?;

    let mut stream = args.receiver::<Generator>()?.0.borrow_mut();
    let at = |k: usize| std::array::from_fn(|j| columns[j][k.min(columns[j].len() - 1)]);
    let samples = (0..reserve(&shape, size_of::<T>())).map(|k| sample(&mut stream, at(k)));
    let samples = Array::new(&shape, samples.collect::<Result<_>>()?);
    if shape.is_empty() {
        samples.item(vm)
    } else {
        Ok(samples.into())
    }
}

fn size(vm: &mut Vm, size: Option<&Value>) -> Result<(Shape, usize)> {
    let shape = size.map_or(Ok(Shape::new()), |size| Array::read_shape(vm, size))?;
    let count = reserve(&shape, size_of::<usize>());
    Ok((shape, count))
}

fn integers(vm: &mut Vm, args: Args) -> Result<Value> {
    let first = vm.integer(&args[1])?;
    let (low, high) = args.optional(2).map_or(Ok((0, first)), |high| {
        vm.integer(high).map(|high| (first, high))
    })?;
    let most =
        i128::from(high) - i128::from(low) - i128::from(!vm.flag(args.keyword("endpoint"), false)?);
    if most < 0 {
        return Err(Exception::value_error("low >= high"));
    }
    let most = u32::try_from(most)
        .map_err(|_| Exception::unsupported("random integers from over 2^32 values"))?;

    let (shape, count) = size(vm, args.optional(3))?;
    let mut stream = args.receiver::<Generator>()?.0.borrow_mut();
    let samples = Array::new(
        &shape,
        (0..count)
            .map(|_| low + i64::from(stream.bounded(most)))
            .collect(),
    );
    if shape.is_empty() && stream.is_legacy() {
        samples.item(vm)
    } else {
        Ok(samples.into_result())
    }
}

/// The rows to draw from. An integer stands for a range.
fn population(vm: &mut Vm, value: &Value) -> Result<Array> {
    match Array::read(vm, value)? {
        array if array.rank() > 0 => Ok(array),
        _ => Ok(Array::vector(
            0..reserve(&[Array::read_count(vm, value)?], size_of::<i64>()) as i64,
        )),
    }
}

fn choice(vm: &mut Vm, args: Args) -> Result<Value> {
    let (items, (shape, count)) = (population(vm, &args[1])?, size(vm, args.optional(2))?);
    let (length, replaces) = (items.shape()[0], vm.flag(args.get(3), true)?);
    let weights = args
        .optional(4)
        .map(|weights| Array::read_vector(vm, weights))
        .transpose()?;
    if length == 0 || !replaces && count > length {
        return Err(Exception::value_error(
            "Cannot take a larger sample than population",
        ));
    }

    let mut stream = args.receiver::<Generator>()?.0.borrow_mut();
    let indices: Vec<_> = match (weights, replaces) {
        (None, true) => (0..count)
            .map(|_| stream.bounded(length as u32 - 1) as usize)
            .collect(),
        (None, false) => stream.sample(length, count)?,
        (Some(mut sums), true) => {
            let is_valid = sums.len() == length && sums.iter().all(|&weight| weight >= 0.0);
            (1..sums.len()).for_each(|k| sums[k] += sums[k - 1]);
            if !is_valid || (sums[length - 1] - 1.0).abs() > f64::EPSILON.sqrt() {
                return Err(Exception::value_error("probabilities do not sum to 1"));
            }
            let place =
                |uniform: f64| sums.partition_point(|sum| sum / sums[length - 1] <= uniform);
            (0..count).map(|_| place(stream.uniform())).collect()
        }
        (Some(_), false) => {
            return Err(Exception::unsupported(
                "`choice` with `p` and no replacement",
            ));
        }
    };
    let chosen = items
        .take_along(0, &indices)
        .reshape(&[&shape, &items.shape()[1..]].concat());
    if shape.is_empty() && args[1].is_number() {
        chosen.item(vm)
    } else {
        Ok(chosen.into_result())
    }
}
