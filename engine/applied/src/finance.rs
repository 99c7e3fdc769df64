//! The time value of money, with a spreadsheet's signs: money paid is negative.
//!
//! Every function solves `pv*(1 + r)^n + pmt*(1 + r*due)*((1 + r)^n - 1)/r + fv = 0` for one of its
//! names.

use axiom_algebra::{checked_call, checked_power};
use axiom_core::{Error, Expr, Func, Number, Result, add, pow};
use axiom_numeric::Interval;

use crate::enclosed::{positive_zero, real};
use crate::{order, quotient, require};

/// Equal payments at equal intervals.
pub struct Annuity {
    /// The interest for one period, as a fraction.
    pub rate: Expr,
    /// The number of payments.
    pub periods: Expr,
    /// 1 if payments fall at the start of a period, and 0 if at its end.
    pub due: Expr,
}

impl Annuity {
    fn growth(&self) -> Result<Expr> {
        checked_power(&(&self.rate + 1), &self.periods)
    }

    /// What payments of 1 are worth at the end.
    fn accumulation(&self) -> Result<Expr> {
        Ok(if self.rate.is_zero() {
            self.periods.clone()
        } else {
            (&self.rate * &self.due + 1) * (self.growth()? - 1) / &self.rate
        })
    }

    /// The final sum that balances the payments and the present value.
    pub fn future_value(&self, payment: &Expr, present: &Expr) -> Result<Expr> {
        Ok(-(present * self.growth()? + payment * self.accumulation()?))
    }

    /// The sum today that balances the payments and the future value.
    pub fn present_value(&self, payment: &Expr, future: &Expr) -> Result<Expr> {
        quotient(
            -(future + payment * self.accumulation()?),
            &self.growth()?,
            "the rate is -100%",
        )
    }

    /// The payment each period that balances the present and future values.
    pub fn payment(&self, present: &Expr, future: &Expr) -> Result<Expr> {
        quotient(
            -(future + present * self.growth()?),
            &self.accumulation()?,
            "there are no periods to pay in",
        )
    }

    /// The interest in payment `index`, counted from 1.
    pub fn interest(&self, index: &Expr, present: &Expr, future: &Expr) -> Result<Expr> {
        let is_outside =
            |low: &Expr, high: &Expr| order(low, high).is_ok_and(|order| order.is_gt());
        require(
            !is_outside(&Expr::one(), index) && !is_outside(index, &self.periods),
            "the payment's number must be from 1 to n",
        )?;
        if self.due.is_one() && index.is_one() {
            return Ok(Expr::zero());
        }
        let elapsed = Annuity {
            rate: self.rate.clone(),
            periods: index - 1,
            due: self.due.clone(),
        };
        Ok(
            elapsed.future_value(&self.payment(present, future)?, present)? * &self.rate
                / (&self.rate * &self.due + 1),
        )
    }
}

/// The number of payments that balances the present and future values.
pub fn periods(
    rate: &Expr,
    payment: &Expr,
    present: &Expr,
    future: &Expr,
    due: &Expr,
) -> Result<Expr> {
    const NEVER: &str = "these payments never reach the future value";
    if rate.is_zero() {
        return quotient(-(present + future), payment, NEVER);
    }
    let perpetuity = payment * (rate * due + 1) / rate;
    let growth = quotient(&perpetuity - future, &(perpetuity + present), NEVER)?;
    if order(&growth, &Expr::zero()).is_ok_and(|order| order.is_le()) {
        return Err(Error::undefined(NEVER));
    }
    Ok(checked_call(Func::Ln, &[growth])? / checked_call(Func::Ln, &[rate + 1])?)
}

/// The first flow is at time 0.
pub fn net_present_value(rate: &Expr, flows: &[Expr]) -> Result<Expr> {
    let discount = quotient(Expr::one(), &(rate + 1), "the rate is -100%")?;
    Ok(add(flows
        .iter()
        .zip(0..)
        .map(|(flow, time)| flow * pow(&discount, time))))
}

/// The rate of return, if the flows change sign exactly once: then Descartes's rule shows that
/// there is exactly one.
pub fn only_rate_of_return(flows: &[Number]) -> Result<Option<Expr>> {
    let mut signs: Vec<bool> = flows
        .iter()
        .filter(|flow| !flow.is_zero())
        .map(Number::is_positive)
        .collect();
    signs.dedup();
    let [starts_positive, _] = signs[..] else {
        return if signs.len() < 2 {
            Err(Error::undefined("flows of one sign have no rate of return"))
        } else {
            Ok(None)
        };
    };

    let owned = flows.to_vec();
    let growth = positive_zero(1.05, move |growth, bits| {
        let growth = Interval::number(bits, growth);
        let value = owned
            .iter()
            .rev()
            .fold(Interval::int(bits, 0), |value, flow| {
                value / &growth + Interval::number(bits, flow)
            });
        Some(if starts_positive { value } else { -value })
    });

    // A rate of up to six decimal places is tried exactly.
    let rounded = real(&(&growth * 1_000_000), 64)
        .and_then(|scaled| scaled.middle().to_integer())
        .map(|scaled| Expr::from(scaled) / 1_000_000 - 1);
    let flows: Vec<Expr> = flows.iter().map(Expr::from).collect();
    let is_exact = |rate: &Expr| {
        flows.len() < 2000 && net_present_value(rate, &flows).is_ok_and(|value| value.is_zero())
    };
    Ok(Some(rounded.filter(is_exact).unwrap_or_else(|| growth - 1)))
}

/// A whole power of a positive fraction, as a decimal, where its exact value would be too long to
/// hold.
pub fn long_power(base: &Expr, exponent: &Expr) -> Option<Expr> {
    const MOST_EXACT_BITS: f64 = (1 << 23) as f64;
    let (base, exponent) = (
        base.as_number()
            .filter(|base| base.is_positive() && !base.is_integer())?
            .clone(),
        exponent.as_number()?.clone(),
    );
    let size = (&base - 1).to_f64().ln_1p().abs();
    let is_long = exponent.is_integer()
        && base.bits() as f64 * exponent.abs().to_f64() > MOST_EXACT_BITS
        && size * exponent.abs().to_f64() < 1e8;
    let identity = is_long.then(|| format!("({base})^{exponent}"))?;
    Some(crate::enclosed::enclosed(Some(identity), move |bits| {
        let bits = bits + exponent.bits() as u32 + 32;
        Some((Interval::number(bits, &base).ln() * Interval::number(bits, &exponent)).exp())
    }))
}
