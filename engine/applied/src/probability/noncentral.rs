//! The noncentral t, χ² and F distributions, as Poisson mixtures of central ones.
//!
//! One incomplete beta or gamma function starts a sum, and each later one is the one before it less
//! a step (DLMF 8.17.20, 8.8.5). Every tail is at most 1, so the weights that are left bound the
//! rest. Source for t: Lenth, Applied Statistics 38, 1989.

use axiom_core::{Expr, Func, Number, Result, budget, call, formula, pow, sqrt};
use axiom_numeric::Interval;

use super::tails::{self, ln_gamma};
use super::{Distribution, Family};
use crate::enclosed::{enclosed, real};
use crate::order;

const MAX_TERMS: i64 = 2_000_000;

/// `sum(w(j) T(a + j), j)`, where `w(j) = exp(-m) m^(j + offset)/Γ(j + offset + 1)`. `T` is the
/// incomplete beta function at `x` with second shape `b`, or without `b` the gamma function.
#[derive(Clone)]
struct Mixture {
    mean: Expr,
    offset: Number,
    a: Expr,
    b: Option<Expr>,
    x: Expr,
}

impl Mixture {
    /// The sum, and its derivative times `x (1 - x)`, or for the gamma function times `x`.
    fn enclose(&self, bits: u32) -> Option<[Interval; 2]> {
        let working = bits + 32;
        let read = |part: &Expr| real(part, working);
        let (mean, mut a, x) = (read(&self.mean)?, read(&self.a)?, read(&self.x)?);
        let offset = Interval::number(working, &self.offset);
        let mut weight = (&offset * mean.ln() - &mean - ln_gamma(&(&offset + 1))).exp();

        let shared = &a * x.ln() - ln_gamma(&(&a + 1));
        let (mut tail, mut step, b) = match &self.b {
            Some(shape) => {
                let (b, y) = (read(shape)?, read(&(1 - &self.x))?);
                let step = (shared + &b * y.ln() + ln_gamma(&(&a + &b)) - ln_gamma(&b)).exp();
                (read(&tails::beta(&self.x, &self.a, shape))?, step, Some(b))
            }
            None => (
                read(&tails::gamma(&self.a, &self.x, false))?,
                (shared - &x).exp(),
                None,
            ),
        };

        let (mut sum, mut slope) = (Interval::int(working, 0), Interval::int(working, 0));
        let mut index = offset;
        for _ in 0..MAX_TERMS {
            budget::charge(4);
            sum = sum + &weight * &tail;
            slope = slope + &weight * &step * &a;
            index = index + 1;
            let ratio = &mean / &index;
            weight = weight * &ratio;
            tail = tail - &step;
            step = b
                .as_ref()
                .map_or_else(|| &step * &x, |b| &step * &x * (&a + b));
            a = a + 1;
            step = step / &a;

            // The weights times the shapes fall by at least this ratio, and a step is at most 1.
            let room = -(ratio * (&a + 1) / &a) + 1;
            if room.is_positive() {
                let rest = (&weight * (&a + 1) / room).hi;
                if rest.get_exp().is_none_or(|size| size < -(bits as i32)) {
                    return Some([sum.widen(&rest), slope.widen(&rest)]);
                }
            }
        }
        None
    }

    fn figure(self, is_slope: bool) -> Expr {
        enclosed(None, move |bits| {
            Some(self.enclose(bits)?[usize::from(is_slope)].clone())
        })
    }
}

impl Distribution {
    /// The central distribution, if this is a noncentral one whose last parameter is 0.
    pub(super) fn as_central(&self) -> Option<Self> {
        let family = match self.family {
            Family::NoncentralT => Family::StudentT,
            Family::NoncentralChiSquare => Family::ChiSquare,
            Family::NoncentralFisher => Family::Fisher,
            _ => return None,
        };
        let (last, others) = self.parameters.split_last()?;
        last.is_zero().then(|| Self {
            family,
            parameters: others.to_vec(),
        })
    }

    /// The mixtures at a point that is not 0: their sum, or that of their slopes.
    fn mixed(&self, x: &Expr, is_slope: bool) -> Result<Expr> {
        let at = |text| self.formula(text, x);
        let mixture = |mean, a, b: Option<&'static str>, x| Mixture {
            mean: at(mean),
            offset: Number::ZERO,
            a: at(a),
            b: b.map(at),
            x: at(x),
        };
        Ok(match self.family {
            Family::NoncentralChiSquare => mixture("b/2", "a/2", None, "x/2").figure(is_slope),
            Family::NoncentralFisher => {
                mixture("c/2", "a/2", Some("b/2"), "a*x/(a*x + b)").figure(is_slope)
            }
            _ => {
                let even = mixture("b^2/2", "1/2", Some("a/2"), "x^2/(x^2 + a)");
                let odd = Mixture {
                    offset: Number::HALF,
                    a: Expr::one(),
                    ..even.clone()
                };
                let sign = |value: &Expr| order(value, &Expr::zero()).map(|sign| sign as i64);
                (even.figure(is_slope) * sign(x)?
                    + odd.figure(is_slope) * sign(&self.parameters[1])?)
                    / 2
            }
        })
    }

    /// `P(X <= x)`, for numbers inside the support.
    pub(super) fn noncentral_tail(&self, x: &Expr) -> Result<Expr> {
        if self.family != Family::NoncentralT {
            return self.mixed(x, false);
        }
        let below_zero = call(Func::Erfc, [&self.parameters[1] / sqrt(2)]) / 2;
        Ok(if x.is_zero() {
            below_zero
        } else {
            below_zero + self.mixed(x, false)?
        })
    }

    /// The density, for numbers. At 0 only the first term of the mixture counts.
    pub(super) fn noncentral_density(&self, x: &Expr) -> Result<Expr> {
        let (last, others) = self.parameters.split_last().expect("it has parameters");
        let is_t = self.family == Family::NoncentralT;
        if !x.is_zero() {
            return Ok(self.mixed(x, true)? / x * if is_t { 2 } else { 1 });
        }
        let central = Self {
            family: self.family,
            parameters: [others, &[Expr::zero()]].concat(),
        };
        let weight = formula("exp(-m/2)", &[("m", &pow(last, if is_t { 2 } else { 1 }))]);
        Ok(weight
            * central
                .as_central()
                .expect("its last parameter is 0")
                .density(x)?)
    }
}
