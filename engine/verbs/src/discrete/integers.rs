//! Primes, factors and divisors.

use axiom_core::{Expr, Func, Number, Result, notes};
use axiom_discrete::factor::{self, Factors, factor};
use axiom_discrete::{primes, properties};
use axiom_eval::verb::{Argument, Given, LazyInteger, Natural};
use axiom_eval::{Call, Report, Value, Verb, form};
use rug::Integer;

const MOST_LISTED_DIVISORS: u32 = 2000;

type SieveEnd = Natural<50_000_000>;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["isprime"],
        summary: "Whether n is prime; a warning says when that is only probable",
        example: ("isprime(2^61 - 1)", "true"),
        forms: &[form!(|n: Number| n
            .to_integer()
            .map_or(Ok(false), |n| primes::is_prime(&n))?)],
    },
    Verb {
        names: &["nextprime"],
        summary: "The least prime above n",
        example: ("nextprime(97)", "101"),
        forms: &[form!(|n: Number| primes::neighbour(
            &n.floor().numerator(),
            1
        )?)],
    },
    Verb {
        names: &["prevprime"],
        summary: "The greatest prime below n",
        example: ("prevprime(97)", "89"),
        forms: &[form!(|n: Number| primes::neighbour(
            &n.ceil().numerator(),
            -1
        )?)],
    },
    Verb {
        names: &["ithprime", "nthprime", "prime"],
        summary: "The nth prime",
        example: ("ithprime(1000)", "7919"),
        forms: &[form!(|n: Natural<300_000_000_000>| primes::nth(n.0)? as i64)],
    },
    Verb {
        names: &["nprimes", "primepi"],
        summary: "The number of primes up to n",
        example: ("nprimes(10^6)", "78498"),
        forms: &[form!(|n: Number| {
            let end = n.floor().numerator().max(Integer::new());
            primes::count(end.to_u64().unwrap_or(u64::MAX))? as i64
        })],
    },
    Verb {
        names: &["primerange", "primes"],
        summary: "The primes from a start up to, but without, an end",
        example: ("primerange(10, 20)", "[11, 13, 17, 19]"),
        forms: &[
            form!(|end: SieveEnd| primes_between(0, end.0)),
            form!(|start: Natural<{ u64::MAX }>, end: SieveEnd| primes_between(start.0, end.0)),
        ],
    },
    Verb {
        names: &["ifactor", "factorize", "prime_factorization"],
        summary: "The prime factorization of an integer or a fraction",
        example: ("ifactor(360)", "2^3*3^2*5"),
        forms: &[form!(|n: Number| factorization(n)?)],
    },
    Verb {
        names: &["ifactors"],
        summary: "Each prime factor followed by its exponent",
        example: ("ifactors(40)", "[2, 3, 5, 1]"),
        forms: &[form!(|n: Integer| pairs(factor(&n)?).concat())],
    },
    Verb {
        names: &["factorint"],
        summary: "The prime factors paired with their exponents",
        example: ("factorint(40)", "[[2, 3], [5, 1]]"),
        forms: &[form!(|n: Integer| pairs(factor(&n)?))],
    },
    Verb {
        names: &["primefactors"],
        summary: "The distinct prime factors",
        example: ("primefactors(360)", "[2, 3, 5]"),
        forms: &[form!(|n: Integer| Value::list(
            factor(&n)?.into_iter().map(|(prime, _)| prime)
        ))],
    },
    Verb {
        names: &["divisors", "idivis"],
        summary: "The positive divisors, ascending",
        example: ("divisors(12)", "[1, 2, 3, 4, 6, 12]"),
        forms: &[form!(|n: Integer| factor::divisors(&factor(&n)?)?)],
    },
    Verb {
        names: &["divisor_count", "numdiv"],
        summary: "The number of positive divisors",
        example: ("divisor_count(360)", "24"),
        forms: &[form!(|n: Integer| factor::divisor_count(&factor(&n)?))],
    },
    Verb {
        names: &["divisor_sigma", "divisor_sum"],
        summary: "The sum of the divisors, each to the power k",
        example: ("divisor_sigma(12)", "28"),
        forms: &[form!(|n: Integer, k: Option<Natural<1_000_000>>| {
            factor::divisor_sigma(&factor(&n)?, k.map_or(1, |k| k.0 as u32))
        })],
    },
    Verb {
        names: &["euler", "totient", "eulerphi"],
        summary: "Euler's totient",
        example: ("euler(4620)", "960"),
        forms: &[form!(|n: Positive| factor::totient(&factor(&n.0)?))],
    },
    Verb {
        names: &["carmichael", "reduced_totient"],
        summary: "The least exponent that takes every unit to 1",
        example: ("carmichael(561)", "80"),
        forms: &[form!(|n: Positive| factor::carmichael(&factor(&n.0)?))],
    },
    Verb {
        names: &["mobius", "moebius"],
        summary: "The Moebius function",
        example: ("mobius(30)", "-1"),
        forms: &[form!(|n: Positive| factor::mobius(&factor(&n.0)?))],
    },
    Verb {
        names: &["valuation"],
        summary: "The exponent of p in n",
        example: ("valuation(100!, 5)", "24"),
        forms: &[form!(|call, n: LazyInteger, p: Integer| valuation(
            call, n, &p
        )?)],
    },
    Verb {
        names: &["issquare", "is_perfect_square"],
        summary: "Whether n is the square of an integer",
        example: ("issquare(144)", "true"),
        forms: &[form!(|n: Number| n
            .to_integer()
            .is_some_and(|n| n.is_perfect_square()))],
    },
    Verb {
        names: &["isinteger"],
        summary: "Whether a number is an integer",
        example: ("isinteger(sqrt(49))", "true"),
        forms: &[form!(|call, x: Expr| is_integer(call, &x)?)],
    },
    Verb {
        names: &["isqrt"],
        summary: "The floor of the square root",
        example: ("isqrt(99)", "9"),
        forms: &[form!(|call, n: Integer| {
            if n < 0 {
                return Err(call.wrong(0, "an integer that is not negative"));
            }
            n.sqrt()
        })],
    },
    Verb {
        names: &["analyze", "number_properties", "prime_analysis"],
        summary: "The factorization, with divisors and properties in `data`",
        example: ("analyze(496)", "2^4*31"),
        forms: &[form!(|n: Positive| analyze(&n.0)?)],
    },
];

/// An integer from 1.
struct Positive(Integer);

impl<'a> Argument<'a> for Positive {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let whole = Integer::read(call, given)?;
        if whole <= 0 {
            return Err(call.wrong(given.position, "a positive integer"));
        }
        Ok(Self(whole))
    }
}

fn primes_between(start: u64, end: u64) -> Value {
    let below = primes::up_to(end.saturating_sub(1)).into_iter();
    Value::list(
        below
            .filter(|prime| *prime >= start)
            .map(|prime| prime as i64),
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
    let (mut text, mut latex) = (Vec::new(), Vec::new());
    for (factors, sign) in [(top, 1), (bottom, -1)] {
        for (prime, exponent) in factors {
            let exponent = sign * i64::from(*exponent);
            text.push(if exponent == 1 {
                prime.to_string()
            } else {
                format!("{prime}^{exponent}")
            });
            latex.push(if exponent == 1 {
                prime.to_string()
            } else {
                format!("{prime}^{{{exponent}}}")
            });
        }
    }

    let sign = if is_negative { "-" } else { "" };
    if text.is_empty() {
        return (format!("{sign}1"), format!("{sign}1"));
    }
    (
        format!("{sign}{}", text.join("*")),
        format!("{sign}{}", latex.join(r" \cdot ")),
    )
}

pub fn factorization(number: Number) -> Result<Report> {
    let (top, bottom) = (factor(&number.numerator())?, factor(&number.denominator())?);
    notes::checked("the factors come from exact division, and each passed a primality test");
    let written = Some(written(number.is_negative(), &top, &bottom));
    Ok(Report {
        written,
        ..Report::new(number).with("factors", pairs(top))
    })
}

fn valuation<'a>(
    call: &mut Call<'a, '_>,
    number: LazyInteger<'a>,
    base: &Integer,
) -> Result<Integer> {
    if *base <= 1 {
        return Err(call.wrong(1, "an integer above 1"));
    }
    match number.factorial_of(call.evaluator)? {
        Some(n) => properties::factorial_valuation(&n, base),
        None => Ok(properties::valuation(&number.read_as(call, 0)?, base)?.into()),
    }
}

fn is_integer(call: &mut Call, x: &Expr) -> Result<Expr> {
    if !x.is_constant() {
        return Err(call.wrong(0, "a number"));
    }
    let floor = call.apply(Func::Floor, [&axiom_core::call(Func::Re, [x])])?;
    call.apply(Func::Equal, [x, &floor])
}

fn analyze(n: &Integer) -> Result<Report> {
    let factors = factor(n)?;
    let written = written(false, &factors, &Vec::new());
    let (count, sum) = (
        factor::divisor_count(&factors),
        factor::divisor_sigma(&factors, 1),
    );
    let mut report = Report::new(n.clone())
        .with("is_prime", matches!(factors[..], [(_, 1)]))
        .with("factorization", written.0.clone())
        .with("divisor_count", count.clone())
        .with("totient", factor::totient(&factors))
        .with("is_perfect", sum == n.clone() * 2u32)
        .with("divisor_sum", sum)
        .with("is_square", n.is_perfect_square())
        .with(
            "is_cube",
            factors.iter().all(|(_, exponent)| exponent % 3 == 0),
        )
        .with("is_triangular", properties::is_triangular(n))
        .with("is_fibonacci", properties::is_fibonacci(n));

    if count <= MOST_LISTED_DIVISORS {
        report = report.with("divisors", factor::divisors(&factors)?);
    } else {
        notes::warn(format!(
            "the divisors are left out, since there are more than {MOST_LISTED_DIVISORS}"
        ));
    }
    Ok(Report {
        written: Some(written),
        ..report
    })
}
