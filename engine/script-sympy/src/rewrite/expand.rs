//! Multiplying out, and the other expansions.

use axiom_algebra::expand_angles;
use axiom_core::{Error, Facts, Func, Number, Result, budget};

use crate::bridge::Bridge;
use crate::term::{Head, Sequence, Term, add, call, log, mul, pow};

/// Which expansions are made.
#[derive(Clone, Copy)]
pub struct Hints {
    /// Products of sums.
    pub mul: bool,
    /// Whole powers of sums.
    pub multinomial: bool,
    /// Sums in exponents, and products in bases.
    pub powers: bool,
    pub log: bool,
    /// Whether every base and every argument of a logarithm is taken to be positive.
    pub force: bool,
}

impl Hints {
    pub const NONE: Self = Self {
        mul: false,
        multinomial: false,
        powers: false,
        log: false,
        force: false,
    };
    pub const DEFAULT: Self = Self {
        mul: true,
        multinomial: true,
        powers: true,
        log: true,
        force: false,
    };
}

/// A product of powers may become a new sum, as `sqrt(x + 1)**2` does, but each round is shallower.
const MAX_ROUNDS: usize = 8;

impl Term {
    /// As SymPy's `expand` does by default.
    pub fn expand(&self) -> Term {
        self.expand_with(Hints::DEFAULT)
    }

    /// With just these expansions.
    pub fn expand_with(&self, hints: Hints) -> Term {
        if hints.mul
            && hints.multinomial
            && let Some(expanded) = as_polynomial(self)
        {
            return expanded;
        }
        let mut current = self.clone();
        for _ in 0..MAX_ROUNDS {
            let next = current.rewrite(&mut |node| expanded(node, hints));
            if next == current {
                break;
            }
            current = next;
        }
        current
    }
}

/// The engine multiplies long polynomials far faster.
fn as_polynomial(term: &Term) -> Option<Term> {
    let is_other = |node: &Term| match node.view() {
        (Head::Pow, [_, exponent]) => exponent.as_i64().is_none_or(|power| power < 0),
        (head, _) => !matches!(
            head,
            Head::Rational(_) | Head::Symbol(_) | Head::Add | Head::Mul
        ),
    };
    if term.any(&is_other) {
        return None;
    }
    let mut bridge = Bridge::new();
    let expanded = axiom_algebra::polynomial::multiplied_out(&bridge.lower(term));
    Some(add(bridge.lift(&expanded).ok()?.terms().iter().cloned()))
}

fn expanded(node: &Term, hints: Hints) -> Option<Term> {
    match node.view() {
        (Head::Mul, factors) if hints.mul => Some(product(factors)),
        (Head::Pow, [base, exponent]) => power(base, exponent, hints),
        (Head::Call(Func::Ln), [argument]) if hints.log => logarithm(argument, hints.force),
        _ => None,
    }
}

fn times(a: &Term, b: &Term) -> Term {
    budget::charge((a.terms().len() * b.terms().len()) as u64);
    add(a
        .terms()
        .iter()
        .flat_map(|left| b.terms().iter().map(move |right| left * right)))
}

/// A denominator that has a sum is multiplied out as a whole.
fn product(factors: &[Term]) -> Term {
    let (numerator, denominator) = mul(factors.iter().cloned()).fraction();
    let spread = |factors: &[Term]| {
        factors
            .iter()
            .fold(Term::one(), |total, factor| times(&total, factor))
    };
    if denominator.is_mul() && denominator.args().iter().any(Term::is_add) {
        return times(
            &spread(numerator.factors()),
            &pow(spread(denominator.args()), -1),
        );
    }
    if denominator.is_add() {
        return times(&spread(numerator.factors()), &pow(denominator, -1));
    }
    spread(factors)
}

fn power(base: &Term, exponent: &Term, hints: Hints) -> Option<Term> {
    if hints.powers && exponent.is_add() && (hints.force || base.facts().implies(Facts::NONZERO)) {
        return Some(mul(exponent.args().iter().map(|term| pow(base, term))));
    }
    if hints.powers && base.is_mul() {
        let splits = |factor: &Term| hints.force || factor.is_nonnegative();
        let (outside, inside): (Vec<_>, Vec<_>) = base.args().iter().cloned().partition(splits);
        return Some(mul(outside
            .iter()
            .chain([&mul(inside)])
            .map(|factor| pow(factor, exponent))));
    }

    let exponent = exponent
        .as_rational()
        .filter(|power| hints.multinomial && base.is_add() && power.abs() > 1)?;
    let whole = exponent.abs().floor();
    let count = whole.to_i64().unwrap_or(i64::MAX);
    budget::reserve_bits(count as f64);
    let mut result = Term::one();
    for bit in (0..=count.ilog2()).rev() {
        result = times(&result, &result);
        if count >> bit & 1 == 1 {
            result = times(&result, base);
        }
    }
    Some(pow(
        times(&result, &pow(base, exponent.abs() - whole)),
        exponent.sign() as i64,
    ))
}

fn logarithm(argument: &Term, is_forced: bool) -> Option<Term> {
    let splits = |factor: &Term| is_forced || factor.is_positive();
    match argument.view() {
        (Head::Rational(number), _) if !number.is_integer() => {
            Some(log(number.numerator()) - log(number.denominator()))
        }
        (Head::Rational(number), _) => Bridge::new().lift(&axiom_core::ln(number)).ok(),
        (Head::Mul, factors) if factors.iter().any(splits) => {
            let (outside, inside): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(splits);
            Some(add(outside.into_iter().chain([mul(inside)]).map(log)))
        }
        (Head::Pow, [base, exponent]) if is_forced || base.is_positive() && exponent.is_real() => {
            Some(exponent * log(base))
        }
        _ => None,
    }
}

/// Applies the addition and multiple-angle formulas.
pub fn expand_trig(term: &Term) -> Result<Term> {
    let node = term.try_map_args(expand_trig)?;
    match node.view() {
        (Head::Call(Func::Cos), [angle]) if let Some(whole) = whole_multiple(angle) => {
            crate::polys::chebyshev(whole.unsigned_abs(), &call(Func::Cos, [angle / whole]))
        }
        (Head::Call(Func::Cos | Func::Sin), [angle]) if angle.is_add() => {
            let (first, rest) = (&angle.args()[0], add(angle.args()[1..].iter().cloned()));
            let of = |function, angle: &Term| expand_trig(&call(function, [angle.clone()]));
            let (sine, cosine) = (of(Func::Sin, &rest)?, of(Func::Cos, &rest)?);
            Ok(match node.head() {
                Head::Call(Func::Sin) => {
                    of(Func::Sin, first)? * cosine + of(Func::Cos, first)? * sine
                }
                _ => of(Func::Cos, first)? * cosine - of(Func::Sin, first)? * sine,
            })
        }
        (Head::Call(Func::Sin), [angle])
            if let Some(whole) = whole_multiple(angle).filter(|n| *n > 1) =>
        {
            // sin((n + 2)*t) = 2*cos(2*t)*sin(n*t) - sin((n - 2)*t), all in the sine.
            let [sine, cosine] =
                [Func::Sin, Func::Cos].map(|function| call(function, [angle / whole]));
            let step = (pow(&sine, 2) * -4 + 2).expand();
            let (mut before, mut current) = if whole % 2 == 1 {
                (-&sine, sine)
            } else {
                (Term::zero(), sine * 2)
            };
            for _ in 0..(whole - 1) / 2 {
                (before, current) = (current.clone(), times(&step, &current) - before);
            }
            Ok(if whole % 2 == 1 {
                current
            } else {
                times(&current, &cosine)
            })
        }
        (Head::Call(Func::Tan), [angle]) if angle.is_add() || whole_multiple(angle).is_some() => {
            let first = whole_multiple(angle)
                .map_or_else(|| angle.args()[0].clone(), |whole| angle / whole);
            let [a, b] =
                [first.clone(), angle - first].map(|part| expand_trig(&call(Func::Tan, [part])));
            let (a, (above, below)) = (a?, b?.numerator_denominator());
            Ok((&a * &below + &above).expand() / (below - a * above).expand())
        }
        (Head::Call(function), _) if function.is_trigonometric() || function.is_hyperbolic() => {
            let mut bridge = Bridge::keeping_floats();
            let expanded = expand_angles(&bridge.lower(&node));
            bridge.lift(&expanded)
        }
        _ => Ok(node),
    }
}

fn whole_multiple(angle: &Term) -> Option<i64> {
    angle.factors()[0].as_i64().filter(|_| angle.is_mul())
}

/// Writes binomials as polynomials, and takes whole shifts out of the gamma function.
pub fn expand_functions(term: &Term) -> Term {
    term.rewrite(&mut |node| match node.view() {
        (Head::Call(Func::Binomial), [n, k]) => {
            let k = [k.clone(), n - k]
                .into_iter()
                .find(|k| k.as_i64().is_some_and(|k| k >= 0))?;
            Some(Sequence::Falling.at(vec![n.clone(), k.clone()]) / call(Func::Factorial, [k]))
        }
        (Head::Call(Func::Gamma), [x]) if x.is_add() => {
            let shift = Term::from(x.args()[0].as_rational().map(Number::floor)?);
            Some(
                Sequence::Rising.at(vec![x - &shift, shift.clone()])
                    * call(Func::Gamma, [x - shift]),
            )
        }
        _ => None,
    })
}

/// The real and imaginary parts. Those of a complex symbol `z` are `re(z)` and `im(z)`.
pub fn real_and_imaginary(term: &Term) -> Result<(Term, Term)> {
    let mut bridge = Bridge::keeping_floats();
    let split = term.replace(&mut |node| match node.head() {
        _ if node.is_real() => Some(node.clone()),
        Head::Symbol(_) | Head::Applied(_) => {
            let [re, im] =
                [Func::Re, Func::Im].map(|part| Term::raw(Head::Call(part), vec![node.clone()]));
            Some(re + im * Term::i())
        }
        _ => None,
    });
    let parts = axiom_core::real_and_imaginary(&bridge.lower(&split));
    let (re, im) =
        parts.ok_or_else(|| Error::unsolved(format!("the real part of {term} was not found")))?;
    Ok((bridge.lift(&re)?, bridge.lift(&im)?))
}
