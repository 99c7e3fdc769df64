//! `numpy.random`. With a seed, a function draws what NumPy draws, or is refused.
//!
//! The functions of the module use the Mersenne Twister, and `default_rng` uses PCG64. Where NumPy's
//! method rests on tables or long rejection schemes, ours is another, and needs an unseeded stream.

use std::cell::RefCell;
use std::rc::Rc;

use axiom_script::{Args, Exception, Module, Native, Object, Result, Table, Value, Vm};
use axiom_script_std::Twister;

use crate::array::{Array, Element, Shape, common_shape, reserve};

/// O'Neill's PCG XSL RR 128/64 (2014).
struct Pcg {
    state: u128,
    increment: u128,
    /// The upper half of a word whose lower half has been used.
    spare: Option<u32>,
}

impl Pcg {
    /// NumPy's `SeedSequence` hashes the seed into a pool of four words, and the pool into the state.
    fn new(seed: u128) -> Self {
        fn hasher(mut key: u32, multiplier: u32) -> impl FnMut(u32) -> u32 {
            move |word| {
                let keyed = word ^ key;
                key = key.wrapping_mul(multiplier);
                let product = keyed.wrapping_mul(key);
                product ^ product >> 16
            }
        }
        let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
        let mut pool = [0, 32, 64, 96].map(|shift| hash((seed >> shift) as u32));
        for (from, to) in (0..16)
            .map(|k| (k / 4, k % 4))
            .filter(|(from, to)| from != to)
        {
            let mixed = pool[to]
                .wrapping_mul(0xca01_f9dd)
                .wrapping_sub(hash(pool[from]).wrapping_mul(0x4973_f715));
            pool[to] = mixed ^ mixed >> 16;
        }

        let mut hash = hasher(0x8b51_f9dd, 0x58f3_8ded);
        let mut draw = || {
            pool.iter()
                .zip([64, 96, 0, 32])
                .map(|(&word, shift)| u128::from(hash(word)) << shift)
                .sum()
        };
        let (start, stream): (u128, u128) = (draw(), draw());
        let increment = stream << 1 | 1;
        let mut generator = Self {
            state: increment.wrapping_add(start),
            increment,
            spare: None,
        };
        generator.next();
        generator
    }

    fn next(&mut self) -> u64 {
        const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
        self.state = self
            .state
            .wrapping_mul(MULTIPLIER)
            .wrapping_add(self.increment);
        ((self.state >> 64) as u64 ^ self.state as u64).rotate_right((self.state >> 122) as u32)
    }
}

enum Bits {
    Legacy(Box<Twister>),
    Modern(Pcg),
}

struct Stream {
    bits: Bits,
    /// Whether the script chose the seed, and so can tell our numbers from NumPy's.
    is_seeded: bool,
}

impl Stream {
    fn word(&mut self) -> u32 {
        match &mut self.bits {
            Bits::Legacy(twister) => twister.word(),
            Bits::Modern(pcg) => pcg.spare.take().unwrap_or_else(|| {
                let both = pcg.next();
                pcg.spare = Some((both >> 32) as u32);
                both as u32
            }),
        }
    }

    fn uniform(&mut self) -> f64 {
        match &mut self.bits {
            Bits::Legacy(twister) => twister.uniform(),
            Bits::Modern(pcg) => (pcg.next() >> 11) as f64 / (1_u64 << 53) as f64,
        }
    }

    /// An integer up to `most`, by masking words until one is small enough.
    fn masked(&mut self, most: u32) -> u32 {
        if most == 0 {
            return 0;
        }
        loop {
            let drawn = self.word() & u32::MAX >> most.leading_zeros();
            if drawn <= most {
                return drawn;
            }
        }
    }

    /// An integer up to `most`. The modern way is that of Lemire (2019).
    fn bounded(&mut self, most: u32) -> u32 {
        if matches!(self.bits, Bits::Legacy(_)) || most == 0 {
            return self.masked(most);
        }
        let count = u64::from(most) + 1;
        loop {
            let product = u64::from(self.word()) * count;
            if product % (1 << 32) >= (1 << 32) % count {
                return (product >> 32) as u32;
            }
        }
    }

    /// Marsaglia's polar method.
    fn normal(&mut self) -> f64 {
        if let Bits::Legacy(twister) = &mut self.bits
            && let Some(spare) = twister.spare_normal.take()
        {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if 0.0 < square && square < 1.0 {
                let scale = (-2.0 * square.ln() / square).sqrt();
                if let Bits::Legacy(twister) = &mut self.bits {
                    twister.spare_normal = Some(scale * x);
                }
                return scale * y;
            }
        }
    }

    fn exponential(&mut self) -> f64 {
        -(1.0 - self.uniform()).ln()
    }

    /// The number of arrivals in unit time. NumPy counts them too, below a mean of 10.
    fn poisson(&mut self, mean: f64) -> i64 {
        let (mut time, mut count) = (0.0, -1);
        while time < mean {
            axiom_core::budget::charge(1);
            (time, count) = (time - self.uniform().ln(), count + 1);
        }
        count.max(0)
    }

    /// By inversion, as in NumPy, up to a mean of 30. More trials are split in two.
    fn binomial(&mut self, trials: i64, p: f64) -> i64 {
        axiom_core::budget::charge(1);
        if p > 0.5 {
            return trials - self.binomial(trials, 1.0 - p);
        }
        if trials as f64 * p > 30.0 {
            return self.binomial(trials / 2, p) + self.binomial(trials - trials / 2, p);
        }
        let (mut count, mut mass, mut rest) =
            (0, (trials as f64 * (-p).ln_1p()).exp(), self.uniform());
        while rest > mass && mass > 0.0 {
            (count, rest) = (count + 1, rest - mass);
            mass *= (trials - count + 1) as f64 * p / (count as f64 * (1.0 - p));
        }
        count.min(trials)
    }

    fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..reserve(&[length], size_of::<usize>())).collect();
        (1..length)
            .rev()
            .for_each(|k| order.swap(k, self.masked(k as u32) as usize));
        order
    }

    /// Refuses a method that is not NumPy's, if the script could tell.
    fn require_followed(&self, is_followed: bool, function: &str) -> Result<()> {
        if is_followed || !self.is_seeded {
            return Ok(());
        }
        let refusal = Exception::unsupported(format!("this `{function}` with a seed"));
        Err(refusal.with_hint("leave out the seed; the numbers are the same in every run"))
    }

    fn is_legacy(&self) -> bool {
        matches!(self.bits, Bits::Legacy(_))
    }
}

#[derive(Clone)]
struct Generator(Rc<RefCell<Stream>>);

impl Generator {
    fn new(vm: &mut Vm, seed: Option<&Value>, is_legacy: bool) -> Result<Self> {
        let number = match seed {
            Some(seed) => seed.as_integer().and_then(|seed| seed.to_u128()),
            None => Some((vm.random_bits() >> 32).into()),
        };
        let bits = number.and_then(|number| match is_legacy {
            true => Some(Bits::Legacy(Box::new(Twister::from_word(
                number.try_into().ok()?,
            )))),
            false => Some(Bits::Modern(Pcg::new(number))),
        });
        let bits = bits.ok_or_else(|| Exception::unsupported("this seed"))?;
        Ok(Self(Rc::new(RefCell::new(Stream {
            bits,
            is_seeded: seed.is_some(),
        }))))
    }

    fn shared(vm: &mut Vm) -> Result<Self> {
        if let Some(shared) = vm.state::<Option<Self>>() {
            return Ok(shared.clone());
        }
        let fresh = Self::new(vm, None, true)?;
        Ok(vm.state::<Option<Self>>().insert(fresh).clone())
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
                    .state::<Option<Generator>>()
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
            "rand" "random" "uniform" "randint" "randn" "normal" "standard_normal" "choice" "shuffle"
            "permutation" "exponential" "binomial" "poisson"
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
        draw(vm, args, [], |stream, []| {
            stream
                .require_followed(stream.is_legacy(), "normal")
                .map(|()| stream.normal())
        })
    }),
    Native::function("normal", "self, loc?, scale?, size?", |vm, args| {
        draw(vm, args, [0.0, 1.0], |stream, [mean, scale]| {
            stream.require_followed(stream.is_legacy(), "normal")?;
            Ok(mean + nonnegative(scale)? * stream.normal())
        })
    }),
    Native::function("exponential", "self, scale?, size?", |vm, args| {
        draw(vm, args, [1.0], |stream, [scale]| {
            stream.require_followed(stream.is_legacy(), "exponential")?;
            Ok(nonnegative(scale)? * stream.exponential())
        })
    }),
    Native::function("poisson", "self, lam?, size?", |vm, args| {
        draw(vm, args, [1.0], |stream, [mean]| {
            stream.require_followed(mean < 10.0, "poisson")?;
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
    if parameter >= 0.0 {
        Ok(parameter)
    } else {
        Err(Exception::value_error("a parameter is out of range"))
    }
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
    let first = vm.to_i64(&args[1])?;
    let (low, high) = args.optional(2).map_or(Ok((0, first)), |high| {
        vm.to_i64(high).map(|high| (first, high))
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
        (None, false) => {
            stream.require_followed(stream.is_legacy(), "choice")?;
            stream.permutation(length)[..count].to_vec()
        }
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
