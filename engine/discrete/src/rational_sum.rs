//! The sum of many rationals, with few gcds of long numbers.
//!
//! Short fractions are added in runs over the lcm of their denominators, which takes only divisions
//! by a word. Each run is put in lowest terms, so that a sum that telescopes stays short. The runs
//! are joined in a balanced tree, again over lcms, and the total is reduced once.

use axiom_core::{Number, budget};
use rug::{Integer, Rational};

use crate::total::BalancedTotal;

/// A run ends when its denominator has this many words.
const RUN_WORDS: usize = 16;

/// A fraction that need not be in lowest terms. Its denominator is positive.
struct Fraction {
    top: Integer,
    bottom: Integer,
}

impl Fraction {
    fn zero() -> Self {
        Rational::new().into()
    }

    fn add_short(&mut self, top: i64, bottom: u32) {
        budget::charge(1 + self.bottom.as_limbs().len() as u64 / 8);
        let (mut common, mut rest) = (bottom, self.bottom.mod_u(bottom));
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }

        self.bottom.div_exact_u_mut(common);
        self.top *= bottom / common;
        self.top += &self.bottom * top;
        self.bottom *= bottom;
    }

    fn plus(self, other: Self) -> Self {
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
    run: Fraction,
    runs: BalancedTotal<Fraction>,
}

impl Default for RationalSum {
    fn default() -> Self {
        Self {
            whole: Number::ZERO,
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
            Some((top, bottom)) if let Ok(bottom) = u32::try_from(bottom) => {
                self.run.add_short(top, bottom);
                if self.run.bottom.as_limbs().len() >= RUN_WORDS {
                    let run = std::mem::replace(&mut self.run, Fraction::zero());
                    self.runs.push(run.reduced().into());
                }
            }
            _ => self.runs.push(term.rational().into_owned().into()),
        }
    }

    /// The sum, which is 0 if there was no term.
    pub fn finish(self) -> Number {
        let fractions = match self.runs.finish() {
            Some(runs) => runs.plus(self.run),
            None => self.run,
        };
        self.whole + Number::from(fractions.reduced())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_is_that_of_adding_in_turn() {
        let families: [fn(i64) -> Number; 4] = [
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
