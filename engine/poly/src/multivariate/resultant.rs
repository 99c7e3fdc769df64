//! Resultants and discriminants by the subresultant remainder sequence. Source: Collins, JACM 14, 1967.

use super::MPoly;

/// `lc(b)^(deg a - deg b + 1)*a` modulo `b`, on dense coefficient lists.
fn pseudo_remainder(a: &[MPoly], b: &[MPoly]) -> Vec<MPoly> {
    let (leading, lower) = b.split_last().expect("callers test for a zero divisor");
    let mut rest = a.to_vec();
    while rest.len() > lower.len() {
        let top = rest.pop().expect("longer than the divisor");
        let offset = rest.len() - lower.len();
        rest.iter_mut()
            .for_each(|coefficient| *coefficient = &*coefficient * leading);
        rest[offset..]
            .iter_mut()
            .zip(lower)
            .for_each(|(target, coefficient)| *target = &*target - &top * coefficient);
    }
    while rest.pop_if(|last| last.is_zero()).is_some() {}
    rest
}

impl MPoly {
    /// The resultant, and the remainder sequence that starts with the two polynomials, that of higher degree first.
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

    pub fn resultant(&self, other: &Self, variable: usize) -> Self {
        match (self.to_univariate(variable), other.to_univariate(variable)) {
            (Some(a), Some(b)) => Self::constant(a.resultant(&b).into()),
            _ => self.subresultants(other, variable).0,
        }
    }

    /// For a polynomial of positive degree in `variable`.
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
