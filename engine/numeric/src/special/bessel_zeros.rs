//! The positive zeros of `besselj` and `bessely`, for an order that is not negative.
//!
//! The first zero exceeds both the order and 1/2, and zeros are more than 5/2 apart, by Sturm's
//! comparison theorem. So changes of sign at steps of 2 count them. Newton's method then narrows
//! the one that is wanted, and a last change of sign proves it.

use axiom_core::Func;
use rug::Float;

use super::bessel::bessel;
use super::whole;
use crate::{Complex, Enclosure, Failure, Interval};

/// The zero of `function` that has this number, from 1.
pub(crate) fn nth(function: Func, order: &Complex, number: &Complex) -> Enclosure {
    let (Some(least), Some(number @ 1..)) = (order.real().filter(|v| v.lo >= 0), whole(number))
    else {
        return Err(Failure::Unsupported);
    };
    let bits = order.bits();
    let at = |order: &Complex, x: &Float| {
        let x = Interval::point(x).with_bits(bits);
        Ok(bessel(function, order, &x.into())?.re)
    };
    let is_positive_at = |x: &Float| {
        let sign = at(order, x)?.sign().ok_or(Failure::Unclear)?;
        Ok(sign.is_gt())
    };

    let mut low = Float::with_val(bits, &least.lo).max(&Float::with_val(bits, 0.5));
    let (mut is_positive, mut passed) = (is_positive_at(&low)?, 0);
    loop {
        let next = low.clone() + 2;
        if is_positive_at(&next)? != is_positive {
            passed += 1;
            if passed == number {
                break;
            }
            is_positive = !is_positive;
        }
        low = next;
    }

    let mut high = low.clone() + 2;
    for _ in 0..6 {
        let middle: Float = (low.clone() + &high) >> 1u32;
        if is_positive_at(&middle)? == is_positive {
            low = middle;
        } else {
            high = middle;
        }
    }

    let mut x = low.clone();
    let mut radius = Float::new(32);
    for _ in 0..=bits.ilog2() {
        let value: Interval = at(order, &x)?;
        let slope = &value * least / Interval::point(&x) - at(&(order + 1), &x)?;
        let change = value / slope;
        x -= change.middle();
        radius = (change.magnitude() << 4u32).max(&(x.clone() >> (bits - 8)));
    }
    let zero = Interval::point(&x).widen(&radius);
    let is_near = zero.lo > low - 1 && zero.hi < high + 1;
    if is_near && is_positive_at(&zero.lo)? != is_positive_at(&zero.hi)? {
        Ok(zero.into())
    } else {
        Err(Failure::Unclear)
    }
}
