//! `random`. After `seed(n)` it draws what CPython draws: it has the same generator, and each
//! function consumes its words in the same way.

use std::cell::RefCell;
use std::f64::consts::TAU;

use axiom_core::budget;
use axiom_script::{
    Args, BinaryOp, Exception, Module, Native, Object, Result, Setting, Table, Value, Vm, heap,
};
use rand_mt::Mt;
use rug::Integer;
use rug::integer::Order;

/// The Mersenne Twister of Matsumoto and Nishimura (1998).
#[derive(Clone, PartialEq)]
pub struct Twister {
    words: Mt,
    /// Normal deviates come in pairs, and this is the one that has not been used.
    spare_normal: Option<f64>,
}

impl Twister {
    /// Seeded with one word, as by NumPy.
    pub fn from_word(seed: u32) -> Self {
        Self {
            words: Mt::new(seed),
            spare_normal: None,
        }
    }

    fn from_integer(seed: &Integer) -> Self {
        let mut key = seed.to_digits::<u32>(Order::Lsf);
        key.resize(key.len().max(1), 0);
        Self {
            words: Mt::new_with_key(key),
            spare_normal: None,
        }
    }

    /// The next 32 bits.
    pub fn word(&mut self) -> u32 {
        self.words.next_u32()
    }

    /// A multiple of 2^-53 in `[0, 1)`.
    pub fn uniform(&mut self) -> f64 {
        let bits = u64::from(self.word() >> 5) << 26 | u64::from(self.word() >> 6);
        bits as f64 / (1_u64 << 53) as f64
    }

    fn bits(&mut self, count: u32) -> Integer {
        budget::reserve_bits(count.into());
        let word = |k| self.word() >> 32_u32.saturating_sub(count - 32 * k);
        Integer::from_digits(
            &(0..count.div_ceil(32)).map(word).collect::<Vec<_>>(),
            Order::Lsf,
        )
    }

    /// Each draw is accepted with a probability of at least 1/2. The bound is positive.
    fn below(&mut self, bound: usize) -> usize {
        let bits = bound.ilog2() + 1;
        loop {
            let drawn = match bits {
                ..=32 => u64::from(self.word() >> (32 - bits)),
                _ => u64::from(self.word()) | u64::from(self.word() >> (64 - bits)) << 32,
            };
            if drawn < bound as u64 {
                return drawn as usize;
            }
        }
    }
}

#[derive(Default)]
struct Shared {
    twister: Option<Box<Twister>>,
    /// Whether the script chose the seed. If not, each cell warns anew of the one that we chose.
    is_seeded: bool,
}

impl Setting for Shared {
    const OWNER: &'static str = "random";
    type Kept = Twister;

    fn kept(&self) -> Option<Twister> {
        self.twister.as_deref().filter(|_| self.is_seeded).cloned()
    }

    fn resumed(twister: &Twister) -> Self {
        Self {
            twister: Some(Box::new(twister.clone())),
            is_seeded: true,
        }
    }
}

fn generator<'v>(vm: &'v mut Vm) -> &'v mut Twister {
    let is_unseeded = vm.setting::<Shared>().twister.is_none();
    let seed = if is_unseeded { vm.random_bits() } else { 0 };
    vm.setting::<Shared>()
        .twister
        .get_or_insert_with(|| Box::new(Twister::from_integer(&seed.into())))
}

pub(crate) static MODULE: Module = Module {
    name: "random",
    members: &[&[
        Native::function("random", "", |vm, _| Ok(generator(vm).uniform().into())),
        Native::function("randint", "a, b", |vm, args| {
            let stop = vm.binary(BinaryOp::Add, &args[1], &1.into())?;
            from_range(vm, &args[0], &stop, &1.into())
        }),
        Native::function("uniform", "a, b", |vm, args| {
            let (low, high) = (vm.to_f64(&args[0])?, vm.to_f64(&args[1])?);
            Ok((low + (high - low) * generator(vm).uniform()).into())
        }),
        Native::function("choice", "seq", |vm, args| match vm.length(&args[0])? {
            0 => Err(Exception::index_error(
                "Cannot choose from an empty sequence",
            )),
            length => {
                let index = generator(vm).below(length);
                vm.get_item(&args[0], &index.into())
            }
        }),
        Native::function("randrange", "start, stop?, step?", |vm, args| {
            match args.optional(1) {
                Some(stop) => from_range(vm, &args[0], stop, args.get(2).unwrap_or(&Value::Int(1))),
                None => from_range(vm, &0.into(), &args[0], &1.into()),
            }
        }),
        Native::function("shuffle", "x", shuffle),
        Native::function("sample", "population, k", sample),
        Native::function(
            "choices",
            "population, weights?, *, cum_weights?, k?",
            choices,
        ),
        Native::function("seed", "a?", |vm, args| {
            let seed = args.optional(0).map(|seed| {
                seed.as_integer()
                    .ok_or_else(|| Exception::unsupported("a seed that is no integer"))
            });
            let seed = seed.transpose()?;
            *vm.setting() = Shared {
                is_seeded: seed.is_some(),
                twister: seed.map(|seed| Box::new(Twister::from_integer(&seed))),
            };
            Ok(Value::None)
        }),
        Native::class("Random", "x?", |vm, args| {
            let own = Value::object(Private(RefCell::default()));
            vm.call_method(&own, "seed", args.rest(0)).map(|_| own)
        }),
        Native::function("getrandbits", "k", |vm, args| {
            let count = u32::try_from(vm.to_i64(&args[0])?.min(u32::MAX.into()))
                .map_err(|_| Exception::value_error("number of bits must be non-negative"))?;
            Ok(generator(vm).bits(count).into())
        }),
        Native::function("gauss", "mu?, sigma?", |vm, args| {
            normal(vm, args, box_muller)
        }),
        Native::function("normalvariate", "mu?, sigma?", |vm, args| {
            normal(vm, args, kinderman_monahan)
        }),
        Native::function("expovariate", "lambd", |vm, args| {
            let standard = -(1.0 - generator(vm).uniform()).ln();
            vm.binary(BinaryOp::Divide, &standard.into(), &args[0])
        }),
    ]],
};

/// A `random.Random`. Its methods are the module's functions, run with its generator in place.
struct Private(RefCell<Shared>);

impl Object for Private {
    fn type_name(&self) -> &'static str {
        "Random"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `Random`"))
    }

    fn members(&self) -> Table {
        macro_rules! forwarded {
            ($($name:literal)*) => {
                &[$(Native::function($name, "self, *args, **", |vm, args| {
                    forward(vm, args, $name)
                })),*]
            };
        }
        static MEMBERS: Table = &[forwarded!(
            "random" "randint" "uniform" "choice" "randrange" "shuffle" "sample" "choices" "seed"
            "getrandbits" "gauss" "normalvariate" "expovariate"
        )];
        MEMBERS
    }
}

fn forward(vm: &mut Vm, args: Args, name: &str) -> Result<Value> {
    let (Private(own), function) = (
        args.receiver()?,
        vm.attribute(&Value::Module(&MODULE), name)?,
    );
    std::mem::swap(vm.setting(), &mut *own.borrow_mut());
    let result = vm.call_with(
        &function,
        Args::new(args.rest(1)).with_keywords(args.keywords()),
    );
    std::mem::swap(vm.setting(), &mut *own.borrow_mut());
    result
}

fn from_range(vm: &mut Vm, start: &Value, stop: &Value, step: &Value) -> Result<Value> {
    if let (&Value::Int(start), &Value::Int(stop), Value::Int(1)) = (start, stop, step)
        && let Some(width @ 1..) = stop.checked_sub(start)
    {
        return Ok((start + generator(vm).below(width as usize) as i64).into());
    }
    let (start, stop, step) = (
        vm.to_integer(start)?,
        vm.to_integer(stop)?,
        vm.to_integer(step)?,
    );
    if step == 0 {
        return Err(Exception::value_error("zero step for randrange()"));
    }
    let (count, _) = (stop - &start).div_rem_ceil(step.clone());
    if count <= 0 {
        return Err(Exception::value_error("empty range for randrange()"));
    }

    loop {
        let drawn = generator(vm).bits(count.significant_bits());
        if drawn < count {
            return Ok((start + step * drawn).into());
        }
    }
}

fn shuffle(vm: &mut Vm, args: Args) -> Result<Value> {
    let Value::List(list) = &args[0] else {
        return Err(Exception::unsupported(
            "`random.shuffle` of anything but a list",
        ));
    };
    budget::charge(list.length() as u64 / 8);
    let generator = generator(vm);
    list.edit(|items| {
        (1..items.len())
            .rev()
            .for_each(|k| items.swap(k, generator.below(k + 1)))
    });
    Ok(Value::None)
}

fn sample(vm: &mut Vm, args: Args) -> Result<Value> {
    if matches!(args[0], Value::Set(_) | Value::Dict(_)) {
        return Err(Exception::type_error(
            "Population must be a sequence.  For dicts or sets, use sorted(d).",
        ));
    }
    let length = vm.length(&args[0])?;
    let count = usize::try_from(vm.to_i64(&args[1])?)
        .ok()
        .filter(|&count| count <= length);
    let count = count
        .ok_or_else(|| Exception::value_error("Sample larger than population or is negative"))?;
    heap::reserve_items(count.saturating_mul(8));

    // CPython draws from a shrinking pool if that takes less memory than a set of the drawn.
    let set_size = 21
        + if count > 5 {
            4_usize.pow((3 * count).ilog(4) + 1)
        } else {
            0
        };
    let (generator, mut drawn) = (generator(vm), Vec::new());
    if length <= set_size {
        let mut pool: Vec<usize> = (0..length).collect();
        drawn.extend((0..count).map(|k| pool.swap_remove(generator.below(length - k))));
    } else {
        let mut seen = std::collections::HashSet::new();
        let fresh = std::iter::repeat_with(|| generator.below(length)).filter(|&k| seen.insert(k));
        drawn.extend(fresh.take(count));
    }
    let items = drawn
        .into_iter()
        .map(|index| vm.get_item(&args[0], &index.into()));
    items.collect::<Result<Vec<_>>>().map(Value::from)
}

fn choices(vm: &mut Vm, args: Args) -> Result<Value> {
    let length = vm.length(&args[0])?;
    let count = args.keyword("k").map_or(Ok(1), |k| vm.to_i64(k))?.max(0) as usize;
    heap::reserve_items(count);

    let mut cumulative: Vec<f64> = Vec::new();
    if let Some(weights) = args.optional(1).or(args.optional_keyword("cum_weights")) {
        for weight in vm.collect(weights)? {
            let before = cumulative.last().filter(|_| args.optional(1).is_some());
            cumulative.push(before.unwrap_or(&0.0) + vm.to_f64(&weight)?);
        }
        if cumulative.len() != length {
            return Err(Exception::value_error(
                "The number of weights does not match the population",
            ));
        }
        if cumulative
            .last()
            .is_some_and(|total| *total <= 0.0 || !total.is_finite())
        {
            return Err(Exception::value_error(
                "Total of weights must be greater than zero",
            ));
        }
    }

    let items = (0..count).map(|_| {
        let uniform = generator(vm).uniform();
        let index = match cumulative.split_last() {
            Some((total, rest)) => rest.partition_point(|&sum| sum <= uniform * total),
            None => (uniform * length as f64) as usize,
        };
        vm.get_item(&args[0], &index.into())
    });
    items.collect::<Result<Vec<_>>>().map(Value::from)
}

fn normal(vm: &mut Vm, args: Args, standard: fn(&mut Twister) -> f64) -> Result<Value> {
    let mean = args.get(0).map_or(Ok(0.0), |mean| vm.to_f64(mean))?;
    let deviation = args
        .get(1)
        .map_or(Ok(1.0), |deviation| vm.to_f64(deviation))?;
    Ok((mean + standard(generator(vm)) * deviation).into())
}

fn box_muller(generator: &mut Twister) -> f64 {
    if let Some(spare) = generator.spare_normal.take() {
        return spare;
    }
    let angle = generator.uniform() * TAU;
    let radius = (-2.0 * (1.0 - generator.uniform()).ln()).sqrt();
    generator.spare_normal = Some(angle.sin() * radius);
    angle.cos() * radius
}

/// The ratio of uniforms, of which three in four are accepted.
fn kinderman_monahan(generator: &mut Twister) -> f64 {
    let width = 4.0 * (-0.5_f64).exp() / 2.0_f64.sqrt();
    loop {
        let (u, v) = (generator.uniform(), 1.0 - generator.uniform());
        let z = width * (u - 0.5) / v;
        if z * z / 4.0 <= -v.ln() {
            return z;
        }
    }
}
