//! Number theory. Where SymPy answers with Python's integers, so do these.

pub mod counting;
pub mod expansions;
pub mod modular;

use axiom_core::{Func, Number};
use axiom_discrete::factor::{self, Factors};
use axiom_discrete::{primes, properties};
use axiom_script::{Args, Exception, Iter, Native, Result, Value, Vm};
pub use modular::inverse;
use rug::Integer;
use rug::ops::Pow;

use crate::convert::{self, expression, integer, natural};
use crate::term::{Term, call};

/// The prime factors of an integer's size. Zero has none.
fn factors(value: &Value) -> Result<Factors> {
    let n = integer(value)?;
    Ok(if n == 0 {
        Vec::new()
    } else {
        factor::factor(&n)?
    })
}

fn divisors(value: &Value, is_proper: bool) -> Result<Vec<Integer>> {
    let mut divisors = if integer(value)? == 0 {
        Vec::new()
    } else {
        factor::divisors(&factors(value)?)?
    };
    divisors.truncate(divisors.len().saturating_sub(is_proper.into()));
    Ok(divisors)
}

/// The divisors other than the number, minus the number.
fn abundance(value: &Value) -> Result<Integer> {
    Ok(factor::divisor_sigma(&factors(value)?, 1) - integer(value)? * 2)
}

/// A real number, rounded to an integer.
fn rounded(vm: &mut Vm, value: &Value, direction: Func) -> Result<Integer> {
    match value.as_integer() {
        Some(whole) => Ok(whole),
        None => integer(&call(direction, [expression(vm, value)?]).into()),
    }
}

fn next_prime(n: &Integer) -> Result<Integer> {
    Ok(if *n < 2 {
        2.into()
    } else {
        primes::neighbour(n, 1)?
    })
}

/// The primes from `a` and below `b`, found as they are asked for.
fn prime_range(vm: &mut Vm, args: Args) -> Result<Value> {
    let (start, end) = match args.optional(1) {
        Some(end) => (
            rounded(vm, &args[0], Func::Ceil)?,
            rounded(vm, end, Func::Ceil)?,
        ),
        None => (2.into(), rounded(vm, &args[0], Func::Ceil)?),
    };
    const MAX_SIEVED: u64 = 20_000_000;
    if let Some(limit) = end
        .to_u64()
        .filter(|limit| *limit <= MAX_SIEVED && start < limit / 2)
    {
        let mut found = primes::up_to(limit)
            .into_iter()
            .filter(move |prime| start <= *prime && *prime < limit);
        return Ok(
            Iter::from_fn(move |_| Ok(found.next().map(|prime| Value::Int(prime as i64))))
                .into_value("generator"),
        );
    }
    let mut last = start - 1;
    let next = move |_: &mut Vm| {
        last = next_prime(&last)?;
        Ok((last < end).then(|| last.clone().into()))
    };
    Ok(Iter::from_fn(next).into_value("generator"))
}

fn factorint(vm: &mut Vm, args: Args) -> Result<Value> {
    let n = integer(&args[0])?;
    let mut found = factors(&args[0])?;
    if n <= 0 {
        found.push((n.signum(), 1));
    }
    if convert::flag(vm, args, "multiple")? {
        found.sort();
        return Ok(Value::list(found.into_iter().flat_map(|(prime, power)| {
            std::iter::repeat_n(prime, power as usize)
        })));
    }
    convert::dict(
        vm,
        found
            .into_iter()
            .map(|(prime, power)| (prime, i64::from(power))),
    )
}

fn folded(args: Args, join: fn(Integer, &Integer) -> Integer) -> Result<Value> {
    let all = args
        .rest(0)
        .iter()
        .map(integer)
        .collect::<Result<Vec<_>>>()?;
    Ok(all[1..].iter().fold(all[0].clone(), join).into())
}

fn nth_prime(position: &Value) -> Result<u64> {
    match natural(position)? {
        0 => Err(Exception::value_error(
            "nth must be a positive integer; prime(1) == 2",
        )),
        position => Ok(primes::nth(position as u64)?),
    }
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("isprime", "n", |_, args| {
        Ok(match args[0] {
            Value::Int(small) => small > 1 && primes::is_small_prime(small.unsigned_abs()),
            _ => primes::is_prime(&integer(&args[0])?)?,
        }
        .into())
    }),
    Native::function("primerange", "a, b?", prime_range),
    Native::function("sieve", "", |_, _| {
        Err(Exception::unsupported("calling `sieve`"))
    })
    .with_members(&[&[Native::static_method("primerange", "a, b?", prime_range)]]),
    Native::function("prime", "nth", |_, args| {
        Ok(Integer::from(nth_prime(&args[0])?).into())
    }),
    Native::function("nextprime", "n, ith?", |vm, args| {
        let start = rounded(vm, &args[0], Func::Floor)?;
        Ok((0..args.optional(1).map_or(Ok(1), natural)?)
            .try_fold(start, |n, _| next_prime(&n))?
            .into())
    }),
    Native::function("prevprime", "n", |vm, args| {
        match rounded(vm, &args[0], Func::Ceil)? {
            n if n < 3 => Err(Exception::value_error("no preceding primes")),
            n => Ok(primes::neighbour(&n, -1)?.into()),
        }
    }),
    Native::function("primorial", "n, nth?", |vm, args| {
        let limit = if vm.flag(args.optional(1), true)? {
            nth_prime(&args[0])?
        } else {
            natural(&args[0])? as u64
        };
        axiom_core::budget::reserve_bits(1.5 * limit as f64);
        Ok(Integer::from(Integer::primorial(limit as u32)).into())
    }),
    Native::function("factorint", "n, *, multiple?", factorint),
    Native::function("factorrat", "rat", |vm, args| {
        let number = Some(convert::rational(&args[0])?).filter(Number::is_positive);
        let number =
            number.ok_or_else(|| Exception::unsupported("`factorrat` of what is not positive"))?;
        let signed = |part: Integer, sign: i64| {
            Ok::<_, Exception>(
                factor::factor(&part)?
                    .into_iter()
                    .map(move |(prime, power)| (prime, sign * i64::from(power))),
            )
        };
        convert::dict(
            vm,
            signed(number.numerator(), 1)?.chain(signed(number.denominator(), -1)?),
        )
    }),
    Native::function("primefactors", "n", |_, args| {
        Ok(Value::list(
            factors(&args[0])?.into_iter().map(|(prime, _)| prime),
        ))
    }),
    Native::function("divisors", "n, *, proper?", |vm, args| {
        divisors(&args[0], convert::flag(vm, args, "proper")?).map(Value::list)
    }),
    Native::function("proper_divisors", "n", |_, args| {
        divisors(&args[0], true).map(Value::list)
    }),
    Native::function("divisor_count", "n", |_, args| {
        match integer(&args[0])? == 0 {
            true => Ok(0.into()),
            false => Ok(Term::from(factor::divisor_count(&factors(&args[0])?)).into()),
        }
    }),
    Native::function("proper_divisor_count", "n", |_, args| {
        Ok(Term::from(factor::divisor_count(&factors(&args[0])?) - 1).into())
    }),
    Native::function("is_perfect", "n", |_, args| {
        Ok((abundance(&args[0])? == 0).into())
    }),
    Native::function("is_abundant", "n", |_, args| {
        Ok((abundance(&args[0])? > 0).into())
    }),
    Native::function("is_deficient", "n", |_, args| {
        Ok((abundance(&args[0])? < 0).into())
    }),
    Native::function("multiplicity", "p, n", |_, args| {
        match (integer(&args[0])?, convert::rational(&args[1])?) {
            (base, number) if base > 1 && !number.is_zero() => {
                Ok(properties::valuation(&number, &base)?.into())
            }
            (base, number) => Err(Exception::unsupported(format!(
                "the multiplicity of {base} in {}",
                Term::from(number)
            ))),
        }
    }),
    Native::function("perfect_power", "n", |_, args| {
        let n = integer(&args[0])?;
        if !n.is_perfect_power() || n.clone().abs() <= 1 {
            return Ok(false.into());
        }
        let degrees = (2..=n.significant_bits())
            .rev()
            .filter(|degree| n > 0 || degree % 2 == 1);
        let mut roots = degrees.map(|degree| {
            axiom_core::budget::charge(u64::from(n.significant_bits()) / 8);
            (n.clone().root_rem(Integer::new(), degree), degree)
        });
        let found = roots.find(|((_, remainder), _)| *remainder == 0);
        Ok(found.map_or(false.into(), |((root, _), degree)| {
            Value::tuple([root, degree.into()])
        }))
    }),
    Native::function("integer_nthroot", "y, n", |_, args| {
        match (integer(&args[0])?, natural(&args[1])?) {
            (y, degree) if y < 0 || degree == 0 => Err(Exception::value_error(
                "y must be nonnegative, and n positive",
            )),
            (y, degree) => {
                let (root, remainder) = y.root_rem(Integer::new(), degree as u32);
                Ok(Value::tuple([Value::from(root), (remainder == 0).into()]))
            }
        }
    }),
    Native::function("integer_log", "y, x", |_, args| {
        let (y, base) = (integer(&args[0])?, integer(&args[1])?);
        if y < 1 || base < 2 {
            return Err(Exception::unsupported(
                "`integer_log` below 1, or to a base below 2",
            ));
        }
        let exponent = axiom_discrete::expansion::digits(&y, &base)?.len() - 1;
        Ok(Value::tuple([
            Value::from(exponent),
            (base.pow(exponent as u32) == y).into(),
        ]))
    }),
    Native::function("igcd", "a, b, *args", |_, args| folded(args, Integer::gcd)),
    Native::function("ilcm", "a, b, *args", |_, args| folded(args, Integer::lcm)),
    Native::function("prod", "a, start?", |vm, args| {
        let start = args.optional(1).cloned().unwrap_or(1.into());
        vm.collect(&args[0])?
            .iter()
            .try_fold(start, |product, factor| {
                vm.binary(axiom_script::BinaryOp::Multiply, &product, factor)
            })
    }),
];

/// These are in their own modules, but not in `sympy`.
pub static SPECIALISED: &[Native] = &[
    Native::function("is_square", "n", |_, args| {
        Ok(integer(&args[0])?.is_perfect_square().into())
    }),
    Native::function("core", "n, t?", |_, args| {
        match args.optional(1).map_or(Ok(2), natural)? as u32 {
            degree if degree < 2 || integer(&args[0])? < 1 => Err(Exception::value_error(
                "n must be positive, and t at least 2",
            )),
            degree => Ok(factors(&args[0])?
                .into_iter()
                .map(|(prime, power)| prime.pow(power % degree))
                .product::<Integer>()
                .into()),
        }
    }),
    Native::function("igcdex", "a, b", |_, args| {
        let (gcd, s, t) = integer(&args[0])?.extended_gcd(integer(&args[1])?, Integer::new());
        Ok(Value::tuple([s, t, gcd]))
    }),
];
