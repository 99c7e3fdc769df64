//! The regularised incomplete beta and gamma functions, exact where they are elementary and else on
//! intervals.
//!
//! The series have positive terms and a geometric bound on the rest (DLMF 8.17.8, 8.7.1); the upper
//! gamma tail has the asymptotic series and its bound (DLMF 8.11.2). A small tail is summed
//! directly, so it never underflows.

use axiom_core::{Expr, Number, add, budget, exp, pow};
use axiom_numeric::Interval;
use rug::float::Round;

use crate::enclosed::{enclosed, real};

const MAX_EXACT_BITS: u64 = 100_000;
const MAX_EXACT_TERMS: i64 = 5000;
const MAX_ELEMENTARY_SHAPE: i64 = 30;
const MAX_TERMS: i64 = 20_000_000;

/// `I_x(a, b)`, for `x` from 0 to 1.
pub fn beta(x: &Expr, a: &Expr, b: &Expr) -> Expr {
    if x.is_zero() || x.is_one() || a == b && x.as_number() == Some(&Number::HALF) {
        return x.clone();
    }
    if let (Some(a @ ..=MAX_EXACT_TERMS), Some(b @ ..=MAX_EXACT_TERMS), Some(x)) =
        (a.as_i64(), b.as_i64(), x.as_number())
        && x.bits() * (a + b) as u64 <= MAX_EXACT_BITS
    {
        return if b <= a {
            binomial_tail(x, a, b)
        } else {
            Number::ONE - binomial_tail(&(Number::ONE - x), b, a)
        }
        .into();
    }

    let parts = [x.clone(), Expr::one() - x, a.clone(), b.clone()];
    enclosed(identity("beta", &parts), move |bits| {
        let read = |bits| {
            Some([
                real(&parts[0], bits)?,
                real(&parts[1], bits)?,
                real(&parts[2], bits)?,
                real(&parts[3], bits)?,
            ])
        };
        let [x, y, a, b] = read(64)?.map(|value| value.middle().to_f64());
        // Near 1 the series is slow, and it is quicker to sum the other tail with the bits that
        // will cancel.
        let lost = |x: f64, a: f64| {
            Some(-a * x.log2())
                .filter(|lost| x > 0.9 && *lost < 20_000.0 || x > 0.6 && *lost < 64.0)
        };
        let (is_direct, spare) = if x * (a + b + 2.0) < a + 1.0 {
            lost(x, a).map_or((true, 0.0), |lost| (false, lost))
        } else {
            (lost(y, b).is_some(), 0.0)
        };
        let [x, y, a, b] = read(bits + 32 + (spare + 2.0 * (a + b + 2.0).log2()).min(1e6) as u32)?;
        if is_direct {
            beta_series(&x, &y, &a, &b)
        } else {
            Some(-beta_series(&y, &x, &b, &a)? + 1)
        }
    })
}

/// Equal texts must mean equal numbers, which decimals cannot promise.
fn identity(name: &str, parts: &[Expr]) -> Option<String> {
    parts
        .iter()
        .all(|part| !part.has_inexact())
        .then(|| format!("{name}{parts:?}"))
}

/// The chance of at least `a` successes in `a + b - 1` trials.
fn binomial_tail(x: &Number, a: i64, b: i64) -> Number {
    let (trials, success) = (a + b - 1, x.numerator());
    let failure = x.denominator() - &success;
    let mut term = Number::from(success.clone()).pow(trials).numerator();
    let mut total = term.clone();
    for failures in 1..b {
        budget::charge(2 + u64::from(term.significant_bits()) / 1024);
        term = (term * &failure * (trials - failures + 1)).div_exact(&(success.clone() * failures));
        total += &term;
    }
    Number::from(total) / Number::from(x.denominator()).pow(trials)
}

/// For a positive argument. The shift by 2 moves it to where the function increases.
pub fn ln_gamma(a: &Interval) -> Interval {
    let Interval { mut lo, mut hi } = a + 2;
    budget::charge(u64::from(a.bits()).pow(2) / 100);
    lo.ln_gamma_round(Round::Down);
    hi.ln_gamma_round(Round::Up);
    Interval { lo, hi } - (a * (a + 1)).ln()
}

/// The sum of a series that starts at 1. `ratio(n)` leads from term `n` on, and no later ratio is
/// above both it and `floor`.
fn positive_series(floor: &Interval, ratio: impl Fn(i64) -> Interval) -> Option<Interval> {
    let bits = floor.bits();
    let (mut term, mut sum) = (Interval::int(bits, 1), Interval::int(bits, 1));
    for index in 0..MAX_TERMS {
        budget::charge(4);
        let next = ratio(index);
        if term.hi < sum.lo.clone() >> bits && next.hi < 1 {
            return Some(sum.widen(&(term / (-next.hull(floor) + 1)).magnitude()));
        }
        term = term * next;
        sum = sum + &term;
    }
    None
}

fn beta_series(x: &Interval, y: &Interval, a: &Interval, b: &Interval) -> Option<Interval> {
    let total = a + b;
    let scale = (a * x.ln() + b * y.ln() + ln_gamma(&total) - ln_gamma(a) - ln_gamma(b)).exp() / a;
    Some(scale * positive_series(x, |n| (&total + n) / (a + (n + 1)) * x)?)
}

/// `Q(a, x)` if `is_upper`, else `P(a, x)`, for a positive `x`.
pub fn gamma(a: &Expr, x: &Expr, is_upper: bool) -> Expr {
    if let Some(count @ ..=MAX_ELEMENTARY_SHAPE) = a.as_i64() {
        let upper = exp(-x) * add((0..count).map(|k| pow(x, k) / axiom_core::factorial(k)));
        return if is_upper { upper } else { Expr::one() - upper };
    }

    let parts = [a.clone(), x.clone()];
    enclosed(
        identity(
            if is_upper {
                "upper gamma"
            } else {
                "lower gamma"
            },
            &parts,
        ),
        move |bits| {
            let read = |bits| Some([real(&parts[0], bits)?, real(&parts[1], bits)?]);
            let [a, x] = read(64)?.map(|value| value.middle().to_f64());
            let bits = bits + 32 + (2.0 * (a + x + 2.0).log2()).min(1e4) as u32;
            if x > a + 1.0
                && let Some(upper) = read(bits).and_then(|[a, x]| asymptotic_gamma(&a, &x))
            {
                return Some(if is_upper { upper } else { -upper + 1 });
            }
            let lost = if is_upper && x > a {
                1.5 * (x - a - a * (x / a).ln())
            } else {
                0.0
            };
            let [a, x] = read(bits + lost.min(1e6) as u32)?;
            let series = positive_series(&Interval::int(a.bits(), 0), |n| &x / (&a + (n + 1)))?;
            let lower = (&a * x.ln() - &x - ln_gamma(&(&a + 1))).exp() * series;
            Some(if is_upper { -lower + 1 } else { lower })
        },
    )
}

/// `None` if the terms stop falling before they are small enough.
fn asymptotic_gamma(a: &Interval, x: &Interval) -> Option<Interval> {
    let bits = a.bits();
    let (mut term, mut sum) = (Interval::int(bits, 1), Interval::int(bits, 0));
    for index in 1..MAX_TERMS {
        budget::charge(4);
        let ratio = (a - index) / x;
        let is_shrinking = ratio.magnitude() < 1;
        if !is_shrinking {
            return None;
        }
        if term.magnitude() < sum.lo.clone() >> bits {
            let rest = term.abs()
                / (-ratio.hull(&Interval::int(bits, 0)) + 1)
                    .intersect(&Interval::between(bits, 0, 1));
            return Some(((a - 1) * x.ln() - x - ln_gamma(a)).exp() * sum.widen(&rest.magnitude()));
        }
        sum = sum + &term;
        term = term * ratio;
    }
    None
}
