//! Resultants and discriminants by the subresultant remainder sequence.
//!
//! Euclid's algorithm runs on pseudo-remainders, which need no fractions, and each is divided by a
//! factor that it is known to have, which keeps the coefficients small. In `x`, the resultant of
//! `x^2 + y^2 - 1` and `x - y` is the remainder `2*y^2 - 1`, which is zero where the two curves
//! meet.
//!
//! Source: Collins, JACM 14, 1967.

use super::MPoly;
use super::interpolation::by_interpolation;

/// `lc(b)^(deg a - deg b + 1)*a` modulo `b`, on dense coefficient lists.
fn pseudo_remainder(a: &[MPoly], b: &[MPoly]) -> Vec<MPoly> {
    let (leading, lower) = b.split_last().expect("callers test for a zero divisor");
    let mut rest = a.to_vec();
    while rest.len() > lower.len() {
        let top = rest.pop().expect("longer than the divisor");
        let offset = rest.len() - lower.len();
        for coefficient in &mut rest {
            *coefficient = &*coefficient * leading;
        }
        for (target, coefficient) in rest[offset..].iter_mut().zip(lower) {
            *target = &*target - &top * coefficient;
        }
    }
    while rest.pop_if(|last| last.is_zero()).is_some() {}
    rest
}

impl MPoly {
    /// The resultant, and the remainder sequence that starts with the two polynomials, that of
    /// higher degree first.
    pub fn subresultants(&self, other: &Self, variable: usize) -> (Self, Vec<Self>) {
        let (mut a, mut b) = (self.coefficients(variable), other.coefficients(variable));
        let both_odd =
            |a: &[MPoly], b: &[MPoly]| a.len().is_multiple_of(2) && b.len().is_multiple_of(2);
        let mut negate = a.len() < b.len() && both_odd(&a, &b);
        if a.len() < b.len() {
            std::mem::swap(&mut a, &mut b);
        }

        let mut sequence = vec![Self::from_coefficients(&a, variable)];
        let (mut leading, mut scale) = (Self::one(), Self::one());
        while let Some(head) = b.last().cloned() {
            sequence.push(Self::from_coefficients(&b, variable));
            let drop = (a.len() - b.len()) as u32;
            let next_scale = if drop == 0 {
                scale.clone()
            } else {
                head.pow(drop).quo(&scale.pow(drop - 1))
            };
            if b.len() == 1 {
                return (if negate { -next_scale } else { next_scale }, sequence);
            }

            negate ^= both_odd(&a, &b);
            let divisor = leading * scale.pow(drop);
            let remainder = pseudo_remainder(&a, &b)
                .iter()
                .map(|coefficient| coefficient.quo(&divisor))
                .collect();
            (a, b, leading, scale) = (b, remainder, head, next_scale);
        }
        (Self::zero(), sequence)
    }

    /// The resultant in `variable`, which is zero exactly if the two share a factor that holds it.
    pub fn resultant(&self, other: &Self, variable: usize) -> Self {
        if let (Some(a), Some(b)) = (self.to_univariate(variable), other.to_univariate(variable)) {
            return Self::constant(a.resultant(&b).into());
        }
        let others = self.degrees().lcm(&other.degrees()).with(variable, 0);
        let others: Vec<_> = others.powers().collect();
        match others[..] {
            [(parameter, _)] if self.degree(variable).min(other.degree(variable)) > 3 => {
                by_interpolation(self, other, variable, parameter)
            }
            _ => self.subresultants(other, variable).0,
        }
    }

    /// The subresultants of full degree, by rising degree, ending with a multiple of `other`,
    /// whose degree must be the lower. At a point where both leading coefficients are not zero, the gcd of the two
    /// is the first of these whose own leading coefficient is not zero.
    pub fn regular_subresultants(&self, other: &Self, variable: usize) -> Vec<Self> {
        let sequence = self.subresultants(other, variable).1;
        let (mut regular, mut scale) = (Vec::new(), Self::one());
        for pair in sequence.windows(2) {
            let drop = pair[0].degree(variable) - pair[1].degree(variable);
            let head = pair[1].leading_coefficient(variable);
            let member = (&pair[1] * head.pow(drop - 1)).quo(&scale.pow(drop - 1));
            scale = member.leading_coefficient(variable);
            regular.push(member);
        }
        regular.reverse();
        regular
    }

    /// The discriminant in `variable`, in which the degree must be positive.
    pub fn discriminant(&self, variable: usize) -> Self {
        let value = self
            .resultant(&self.derivative(variable), variable)
            .quo(&self.leading_coefficient(variable));
        if self.degree(variable) % 4 >= 2 {
            -value
        } else {
            value
        }
    }
}
