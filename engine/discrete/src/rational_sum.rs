//! The sum of many rationals, with few gcds of long numbers.
//!
//! Short fractions are first added in machine words, with no gcd. Those sums are gathered in runs
//! over the lcm of their denominators, and each run is put in lowest terms, so that a sum that
//! telescopes stays short. The runs are joined in a balanced tree, again over lcms, and the total is
//! reduced once.

use axiom_core::{Number, budget};
use rug::{Integer, Rational};

use crate::total::BalancedTotal;

/// A run ends when its denominator has this many words.
const RUN_WORDS: usize = 32;

/// A fraction that need not be in lowest terms. Its denominator is positive.
struct Fraction {
    top: Integer,
    bottom: Integer,
}

impl Fraction {
    fn zero() -> Self {
        Rational::new().into()
    }

    fn plus(self, other: Self) -> Self {
        budget::charge(4);
        budget::reserve_bits(self.bits() + other.bits());
        let common = Integer::from(self.bottom.gcd_ref(&other.bottom));
        let own_part = self.bottom.div_exact(&common);
        let other_part = Integer::from(other.bottom.div_exact_ref(&common));
        Self {
            top: self.top * other_part + other.top * &own_part,
            bottom: own_part * other.bottom,
        }
    }

    fn bits(&self) -> f64 {
        let [top, bottom] = [&self.top, &self.bottom].map(Integer::significant_bits);
        top.max(bottom).into()
    }

    fn reduced(self) -> Rational {
        budget::reserve_bits(self.bits());
        (self.top, self.bottom).into()
    }
}

impl From<Rational> for Fraction {
    fn from(value: Rational) -> Self {
        let (top, bottom) = value.into_numer_denom();
        Self { top, bottom }
    }
}

/// A sum that takes its terms one at a time.
pub struct RationalSum {
    whole: Number,
    /// A numerator and a positive denominator.
    in_words: (i128, i64),
    run: Fraction,
    runs: BalancedTotal<Fraction>,
}

impl Default for RationalSum {
    fn default() -> Self {
        Self {
            whole: Number::ZERO,
            in_words: (0, 1),
            run: Fraction::zero(),
            runs: BalancedTotal::new(Fraction::plus),
        }
    }
}

impl RationalSum {
    /// Takes the next term.
    pub fn push(&mut self, term: &Number) {
        match term.small() {
            _ if term.is_integer() => self.whole = &self.whole + term,
            Some((top, bottom)) => match sum_in_words(self.in_words, (top, bottom)) {
                Some(sum) => self.in_words = sum,
                None => {
                    self.extend_run();
                    self.in_words = (top.into(), bottom);
                }
            },
            None => self.runs.push(term.rational().into_owned().into()),
        }
    }

    fn extend_run(&mut self) {
        let words = Fraction {
            top: self.in_words.0.into(),
            bottom: self.in_words.1.into(),
        };
        let run = std::mem::replace(&mut self.run, Fraction::zero()).plus(words);
        if run.bottom.as_limbs().len() < RUN_WORDS {
            self.run = run;
        } else {
            self.runs.push(run.reduced().into());
        }
    }

    /// The sum, which is 0 if there was no term.
    pub fn finish(mut self) -> Number {
        self.extend_run();
        let fractions = match self.runs.finish() {
            Some(runs) => runs.plus(self.run),
            None => self.run,
        };
        self.whole + Number::from(fractions.reduced())
    }
}

/// `a/b + c/d`, unless it does not fit.
fn sum_in_words((a, b): (i128, i64), (c, d): (i64, i64)) -> Option<(i128, i64)> {
    let bottom = b.checked_mul(d)?;
    let top = a
        .checked_mul(d.into())?
        .checked_add(i128::from(c) * i128::from(b))?;
    Some((top, bottom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_is_that_of_adding_in_turn() {
        let families: [fn(i64) -> Number; 5] = [
            |k| Number::ratio(i64::MAX - k, 2 + k % 3),
            |k| Number::ratio(1, k),
            |k| Number::ratio(1, k * (k + 1)),
            |k| Number::ratio(k % 7 - 3, k.pow(4)),
            |k| Number::ratio(-3, 2).pow(k % 90 - 45),
        ];
        for term in families {
            let (mut sum, mut wanted) = (RationalSum::default(), Number::ZERO);
            for k in 1..=900 {
                sum.push(&term(k));
                wanted = wanted + term(k);
            }
            assert_eq!(sum.finish(), wanted);
        }
        assert_eq!(RationalSum::default().finish(), Number::ZERO);
    }
}
