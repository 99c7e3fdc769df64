//! Functions of integers. They stay as they are written until their arguments are numbers.

use axiom_core::{Func, Number, budget};
use axiom_discrete::{combinatorics, factor, primes};
use rug::Integer;

use super::{Constant, Head, Term, add, call, mul, pow, sqrt};

/// Past these, the recurrences take longer than a request may.
const MAX_BELL: u32 = 10_000;
const MAX_DERANGED: u32 = 200_000;
const MAX_PARTITIONED: usize = 300_000;

macro_rules! sequences {
    ($($variant:ident $name:literal,)*) => {
        /// A function that the engine's expressions cannot call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Sequence {
            $($variant,)*
        }

        impl Sequence {
            /// SymPy's name for it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

sequences! {
    Fibonacci "fibonacci",
    Lucas "lucas",
    Harmonic "harmonic",
    Catalan "catalan",
    Bell "bell",
    Bernoulli "bernoulli",
    Subfactorial "subfactorial",
    DoubleFactorial "factorial2",
    Rising "RisingFactorial",
    Falling "FallingFactorial",
    Partition "partition",
    Totient "totient",
    ReducedTotient "reduced_totient",
    Mobius "mobius",
    DivisorSigma "divisor_sigma",
    PrimePi "primepi",
    PrimeNu "primenu",
    PrimeOmega "primeomega",
    KroneckerDelta "KroneckerDelta",
    Beta "beta",
    Frac "frac",
}

impl Sequence {
    /// The value at these arguments, or the call as it is written.
    pub fn at(self, args: Vec<Term>) -> Term {
        let value = self.of_terms(&args).or_else(|| self.of_integer(&args));
        value.unwrap_or_else(|| Term::raw(Head::Sequence(self), args))
    }

    /// The same value in the engine's functions, where there is a formula.
    pub fn definition(self, args: &[Term]) -> Option<Term> {
        let gamma = |x: Term| call(Func::Gamma, [x]);
        let golden = |sign: i64, n: &Term| pow((sqrt(5) * sign + 1) / 2, n);
        Some(match (self, args) {
            (Self::Fibonacci, [n]) if n.is_integer() => (golden(1, n) - golden(-1, n)) / sqrt(5),
            (Self::Lucas, [n]) if n.is_integer() => golden(1, n) + golden(-1, n),
            (Self::Harmonic, [n]) => call(Func::Digamma, [n + 1]) + Constant::EulerGamma,
            (Self::Catalan, [n]) => call(Func::Binomial, [n * 2, n.clone()]) / (n + 1),
            (Self::Rising, [x, k]) => gamma(x + k) / gamma(x.clone()),
            (Self::Falling, [x, k]) => gamma(x + 1) / gamma(x - k + 1),
            (Self::Beta, [a, b]) => gamma(a.clone()) * gamma(b.clone()) / gamma(a + b),
            (Self::Frac, [x]) => x - call(Func::Floor, [x.clone()]),
            _ => return None,
        })
    }

    fn of_terms(self, args: &[Term]) -> Option<Term> {
        match (self, args) {
            (Self::Rising | Self::Falling, [x, k]) => {
                let step = if self == Self::Rising { 1 } else { -1 };
                let count = k.as_i64()?;
                budget::charge(count.unsigned_abs());
                let product = mul((count.min(0)..count.max(0)).map(|index| x + step * index));
                Some(pow(product, count.signum()))
            }
            (Self::KroneckerDelta, [i, j]) => Some(Term::int((i - j).sign()?.is_eq().into())),
            (Self::Beta, [a, b]) if a.is_scalar() && b.is_scalar() => self.definition(args),
            (Self::Frac, [x]) if x.is_constant() => self.definition(args),
            (Self::Harmonic, [n, rest @ ..]) => {
                let power = rest.first().map_or(Term::int(-1), |power| -power);
                let count = n.as_i64().filter(|count| *count >= 0)?;
                budget::charge(count.unsigned_abs());
                Some(add((1..=count).map(|k| pow(k, &power))))
            }
            (Self::PrimePi, [x]) => {
                let limit = call(Func::Floor, [x.clone()]).as_i64()?;
                Some(Integer::from(primes::count(limit.max(0).unsigned_abs()).ok()?).into())
            }
            _ => None,
        }
    }

    fn of_integer(self, args: &[Term]) -> Option<Term> {
        let n = args.first()?.as_integer()?;
        let factors = || (n > 0).then(|| factor::factor(&n).ok()).flatten();
        let whole = match (self, args) {
            (Self::DivisorSigma, [_]) => factor::divisor_sigma(&factors()?, 1),
            (Self::DivisorSigma, [_, k]) => {
                factor::divisor_sigma(&factors()?, k.as_integer()?.to_u32()?)
            }
            (_, [_, _, ..]) => return None,
            (Self::Fibonacci, _) => combinatorics::fibonacci(n.to_i64()?),
            (Self::Lucas, _) => combinatorics::lucas(n.to_i64()?),
            (Self::Catalan, _) if n >= 0 => return self.definition(args),
            (Self::Bell, _) => combinatorics::bell(n.to_u32().filter(|n| *n <= MAX_BELL)?),
            // SymPy takes the first Bernoulli number to be positive.
            (Self::Bernoulli, _) if n == 1 => return Some(Number::HALF.into()),
            (Self::Bernoulli, _) => return Some(axiom_core::bernoulli(n.to_u32()? as _).into()),
            (Self::Subfactorial, _) => {
                combinatorics::derangements(n.to_u32().filter(|n| *n <= MAX_DERANGED)?)
            }
            (Self::DoubleFactorial, _) if n == -1 => Integer::from(1),
            (Self::DoubleFactorial, _) => combinatorics::double_factorial(n.to_u32()?),
            (Self::Partition, _) if n < 0 => Integer::new(),
            (Self::Partition, _) => {
                combinatorics::partitions(n.to_usize().filter(|n| *n <= MAX_PARTITIONED)?)
            }
            (Self::Totient, _) => factor::totient(&factors()?),
            (Self::ReducedTotient, _) => factor::carmichael(&factors()?),
            (Self::Mobius, _) => factor::mobius(&factors()?).into(),
            (Self::PrimeNu, _) => factors()?.len().into(),
            (Self::PrimeOmega, _) => factors()?
                .iter()
                .map(|(_, power)| power)
                .sum::<u32>()
                .into(),
            _ => return None,
        };
        Some(whole.into())
    }
}
