//! Primes, factors and divisors.

use axiom_core::{Error, Expr, Func, Result, notes};
use axiom_discrete::factor::{self, Factors};
use axiom_discrete::primes;
use rug::Integer;

use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["isprime"],
        "n",
        "Whether n is prime; a warning says when that is only probable",
        ("isprime(2^61 - 1)", "true"),
        |call| {
            Ok(call
                .number(0)?
                .to_integer()
                .map_or(Ok(false), |n| primes::is_prime(&n))?
                .into())
        },
    ),
    verb(
        &["nextprime"],
        "n",
        "The least prime above n",
        ("nextprime(97)", "101"),
        |call| Ok(primes::neighbour(&call.number(0)?.floor().numerator(), 1)?.into()),
    ),
    verb(
        &["prevprime"],
        "n",
        "The greatest prime below n",
        ("prevprime(97)", "89"),
        |call| Ok(primes::neighbour(&call.number(0)?.ceil().numerator(), -1)?.into()),
    ),
    verb(
        &["ithprime", "nthprime", "prime"],
        "n",
        "The nth prime",
        ("ithprime(1000)", "7919"),
        |call| Ok((primes::nth(call.natural(0, 300_000_000_000)?)? as i64).into()),
    ),
    verb(
        &["nprimes", "primepi"],
        "n",
        "The number of primes up to n",
        ("nprimes(10^6)", "78498"),
        |call| {
            Ok((primes::count(
                call.number(0)?
                    .floor()
                    .numerator()
                    .max(Integer::new())
                    .to_u64()
                    .unwrap_or(u64::MAX),
            )? as i64)
                .into())
        },
    ),
    verb(
        &["primerange", "primes"],
        "end | start, end",
        "The primes from a start up to, but without, an end",
        ("primerange(10, 20)", "[11, 13, 17, 19]"),
        |call| {
            let end = call.natural(call.count() - 1, 50_000_000)?;
            let start = if call.count() > 1 {
                call.natural(0, u64::MAX)?
            } else {
                0
            };
            Ok(Value::list(
                primes::up_to(end.saturating_sub(1))
                    .into_iter()
                    .filter(|prime| *prime >= start)
                    .map(|prime| prime as i64),
            ))
        },
    ),
    verb(
        &["ifactor", "factorize", "prime_factorization"],
        "n",
        "The prime factorization of an integer or a fraction",
        ("ifactor(360)", "2^3*3^2*5"),
        factorization,
    ),
    verb(
        &["ifactors"],
        "n",
        "Each prime factor followed by its exponent",
        ("ifactors(40)", "[2, 3, 5, 1]"),
        |call| Ok(pairs(factors(call)?).concat().into()),
    ),
    verb(
        &["factorint"],
        "n",
        "The prime factors paired with their exponents",
        ("factorint(40)", "[[2, 3], [5, 1]]"),
        |call| Ok(pairs(factors(call)?).into()),
    ),
    verb(
        &["primefactors"],
        "n",
        "The distinct prime factors",
        ("primefactors(360)", "[2, 3, 5]"),
        |call| {
            Ok(Value::list(
                factors(call)?.into_iter().map(|(prime, _)| prime),
            ))
        },
    ),
    verb(
        &["divisors", "idivis"],
        "n",
        "The positive divisors, ascending",
        ("divisors(12)", "[1, 2, 3, 4, 6, 12]"),
        |call| Ok(factor::divisors(&factors(call)?)?.into()),
    ),
    verb(
        &["divisor_count", "numdiv"],
        "n",
        "The number of positive divisors",
        ("divisor_count(360)", "24"),
        |call| Ok(factor::divisor_count(&factors(call)?).into()),
    ),
    verb(
        &["divisor_sigma", "divisor_sum"],
        "n, k?",
        "The sum of the divisors, each to the power k",
        ("divisor_sigma(12)", "28"),
        |call| {
            let power = if call.count() > 1 {
                call.natural(1, 1_000_000)?
            } else {
                1
            };
            Ok(factor::divisor_sigma(&factors(call)?, power as u32).into())
        },
    ),
    verb(
        &["euler", "totient", "eulerphi"],
        "n",
        "Euler's totient",
        ("euler(4620)", "960"),
        |call| Ok(factor::totient(&positive_factors(call)?).into()),
    ),
    verb(
        &["carmichael", "reduced_totient"],
        "n",
        "The least exponent that takes every unit to 1",
        ("carmichael(561)", "80"),
        |call| Ok(factor::carmichael(&positive_factors(call)?).into()),
    ),
    verb(
        &["mobius", "moebius"],
        "n",
        "The Moebius function",
        ("mobius(30)", "-1"),
        |call| Ok(factor::mobius(&positive_factors(call)?).into()),
    ),
    verb(
        &["valuation"],
        "n, p",
        "The exponent of p in n",
        ("valuation(100!, 5)", "24"),
        valuation,
    ),
    verb(
        &["issquare", "is_perfect_square"],
        "n",
        "Whether n is the square of an integer",
        ("issquare(144)", "true"),
        |call| {
            Ok(call
                .number(0)?
                .to_integer()
                .is_some_and(|n| n.is_perfect_square())
                .into())
        },
    ),
    verb(
        &["isinteger"],
        "x",
        "Whether a number is an integer",
        ("isinteger(sqrt(49))", "true"),
        |call| {
            let x = Some(call.scalar(0)?)
                .filter(Expr::is_constant)
                .ok_or_else(|| call.wrong(0, "a number"))?;
            let floor = call
                .evaluator
                .apply(Func::Floor, &[axiom_core::call(Func::Re, [&x])])?;
            Ok(call.evaluator.apply(Func::Equal, &[x, floor])?.into())
        },
    ),
    verb(
        &["isqrt"],
        "n",
        "The floor of the square root",
        ("isqrt(99)", "9"),
        |call| {
            Some(call.integer(0)?)
                .filter(|n| *n >= 0)
                .map(|n| n.sqrt().into())
                .ok_or_else(|| call.wrong(0, "an integer that is not negative"))
        },
    ),
    verb(
        &["analyze", "number_properties", "prime_analysis"],
        "n",
        "The factorization, with divisors and properties in `data`",
        ("analyze(496)", "2^4*31"),
        analyze,
    ),
];

fn factors(call: &mut Call) -> Result<Factors> {
    factor::factor(&call.integer(0)?)
}

fn positive_factors(call: &mut Call) -> Result<Factors> {
    factor::factor(
        &Some(call.integer(0)?)
            .filter(|n| *n > 0)
            .ok_or_else(|| call.wrong(0, "a positive integer"))?,
    )
}

fn pairs(factors: Factors) -> Vec<Vec<Value>> {
    factors
        .into_iter()
        .map(|(prime, exponent)| vec![prime.into(), i64::from(exponent).into()])
        .collect()
}

/// Text and LaTeX of the product of `top` over that of `bottom`.
fn written(is_negative: bool, top: &Factors, bottom: &Factors) -> (String, String) {
    let signed = || {
        top.iter()
            .map(|(prime, power)| (prime, i64::from(*power)))
            .chain(
                bottom
                    .iter()
                    .map(|(prime, power)| (prime, -i64::from(*power))),
            )
    };
    let write = |open: &str, close: &str, times: &str| {
        let part = |(prime, power): (&Integer, i64)| {
            if power == 1 {
                prime.to_string()
            } else {
                format!("{prime}^{open}{power}{close}")
            }
        };
        let product = signed().map(part).collect::<Vec<_>>().join(times);
        format!(
            "{}{}",
            if is_negative { "-" } else { "" },
            if product.is_empty() { "1" } else { &product }
        )
    };
    (write("", "", "*"), write("{", "}", r" \cdot "))
}

fn factorization(call: &mut Call) -> Result<Value> {
    let number = call.number(0)?;
    let (top, bottom) = (
        factor::factor(&number.numerator())?,
        factor::factor(&number.denominator())?,
    );
    notes::checked("the factors come from exact division, and each passed a primality test");
    let written = Some(written(number.is_negative(), &top, &bottom));
    Ok(Report {
        written,
        ..Report::new(number).with("factors", pairs(top))
    }
    .into())
}

fn valuation(call: &mut Call) -> Result<Value> {
    let base = Some(call.integer(1)?)
        .filter(|base| *base > 1)
        .ok_or_else(|| call.wrong(1, "an integer above 1"))?;
    if let Some([inner]) = call.node(0)?.arguments_of("factorial")
        && let Some(n) = call
            .evaluator
            .scalar(inner)?
            .as_number()
            .and_then(|n| n.to_integer())
            .filter(|n| *n >= 0)
    {
        // Legendre's formula.
        let local = |(prime, exponent): (Integer, u32)| {
            let quotients = std::iter::successors(Some(n.clone()), |rest| {
                Some(Integer::from(rest / &prime)).filter(|rest| *rest > 0)
            });
            quotients
                .skip(1)
                .inspect(|_| axiom_core::budget::charge(2))
                .sum::<Integer>()
                / exponent
        };
        return Ok(factor::factor(&base)?
            .into_iter()
            .map(local)
            .min()
            .unwrap_or_default()
            .into());
    }
    let number = Some(call.number(0)?)
        .filter(|number| !number.is_zero())
        .ok_or_else(|| Error::undefined("every power divides 0"))?;
    Ok((i64::from(number.numerator().remove_factor(&base).1)
        - i64::from(number.denominator().remove_factor(&base).1))
    .into())
}

fn analyze(call: &mut Call) -> Result<Value> {
    let (n, factors) = (call.integer(0)?, positive_factors(call)?);
    let (written, sum) = (
        written(false, &factors, &Vec::new()),
        factor::divisor_sigma(&factors, 1),
    );
    let is_square = |value: Integer| value.is_perfect_square();
    let five_squares = n.clone().square() * 5u32;
    let mut report = Report::new(n.clone())
        .with("is_prime", matches!(factors[..], [(_, 1)]))
        .with("factorization", written.0.clone())
        .with("divisor_count", factor::divisor_count(&factors))
        .with("totient", factor::totient(&factors))
        .with("is_perfect", sum == n.clone() * 2u32)
        .with("divisor_sum", sum)
        .with("is_square", is_square(n.clone()))
        .with(
            "is_cube",
            factors.iter().all(|(_, exponent)| exponent % 3 == 0),
        )
        .with("is_triangular", is_square(n * 8u32 + 1u32))
        .with(
            "is_fibonacci",
            is_square(five_squares.clone() + 4u32) || is_square(five_squares - 4u32),
        );
    match factor::divisor_count(&factors) <= 2000 {
        true => report = report.with("divisors", factor::divisors(&factors)?),
        false => notes::warn("the divisors are left out, since there are more than 2000"),
    }
    Ok(Report {
        written: Some(written),
        ..report
    }
    .into())
}
