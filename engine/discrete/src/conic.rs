//! Equations in two integer unknowns whose solutions are finitely many for a reason of divisibility
//! or size.

use axiom_core::{Expr, Number, Result, budget, coefficients};
use rug::Integer;

use crate::congruence::rational_coefficients;
use crate::factor::{divisors, factor};

const MAX_ELLIPSE_RADIUS: i64 = 5_000_000;

fn signed_divisors(n: &Integer) -> Result<Vec<Integer>> {
    Ok(divisors(&factor(n)?)?
        .into_iter()
        .flat_map(|divisor| [-divisor.clone(), divisor])
        .collect())
}

/// The same polynomials with their common denominator cleared.
fn cleared(rows: &[Vec<Number>]) -> Vec<Vec<Integer>> {
    let scale = rows
        .iter()
        .flatten()
        .fold(Integer::from(1), |scale, coefficient| {
            scale.lcm(&coefficient.denominator())
        });
    let whole = |coefficient: &Number| coefficient.numerator() * &scale / coefficient.denominator();
    rows.iter()
        .map(|row| row.iter().map(whole).collect())
        .collect()
}

/// The integer roots of a polynomial that is not zero.
pub fn integer_roots(polynomial: Vec<Number>) -> Result<Vec<Integer>> {
    let whole = cleared(&[polynomial]).remove(0);
    let zeros = whole
        .iter()
        .take_while(|coefficient| **coefficient == 0)
        .count();
    let mut found = match &whole[zeros..] {
        [] | [_] => Vec::new(),
        [constant, slope] => vec![-constant.clone() / slope],
        [c, b, a] => {
            let root = (b.clone().square() - a.clone() * c * 4u32).abs().sqrt();
            [-root.clone(), root]
                .map(|root| (root - b) / a / 2u32)
                .into()
        }
        [constant, ..] => signed_divisors(constant)?,
    };
    found.push(Integer::new());
    found.retain(|candidate| crate::congruence::value_at(&whole, candidate) == 0);
    found.sort();
    found.dedup();
    Ok(found)
}

/// Values of `x` among which every solution of `polynomial = 0` lies, if a method applies.
pub fn candidates(polynomial: &Expr, x: &Expr, y: &Expr) -> Result<Option<Vec<Integer>>> {
    let rows = coefficients(polynomial, y).and_then(|rows| {
        rows.iter()
            .map(|row| rational_coefficients(row, x))
            .collect::<Option<Vec<_>>>()
    });
    let Some(rows) = rows.map(|rows| cleared(&rows)) else {
        return Ok(None);
    };

    let at = |row: usize, degree: usize| rows[row].get(degree).cloned().unwrap_or_default();
    let found = match &rows[..] {
        // y = -p(x)/(a*x + b), so a*x + b divides a^deg * p(-b/a).
        [top, bottom] if let [b, a] = &bottom[..] => {
            let step = |(value, scale): (Integer, Integer), coefficient: &Integer| {
                (value * -b.clone() + &scale * coefficient, scale * a)
            };
            let rest = top
                .iter()
                .rev()
                .fold((Integer::new(), Integer::from(1)), step)
                .0;
            if rest == 0 {
                return Ok(None);
            }
            signed_divisors(&rest)?
                .into_iter()
                .map(|divisor| (divisor - b) / a)
                .collect()
        }
        // The discriminant in y, p*x^2 + q*x + r, must be a square s^2. Then (2*p*x + q)^2 -
        // 4*p*s^2 = q^2 - 4*p*r.
        [constant, linear, leading]
            if constant.len() <= 3 && linear.len() <= 2 && leading.len() == 1 =>
        {
            let four_a = at(2, 0) * 4u32;
            let p = at(1, 1).square() - &four_a * at(0, 2);
            let q = at(1, 1) * at(1, 0) * 2u32 - &four_a * at(0, 1);
            let r = at(1, 0).square() - &four_a * at(0, 0);
            let norm = q.clone().square() - p.clone() * &r * 4u32;
            let from_shifted = |shifted: Integer| (shifted - &q) / &p / 2u32;
            if p < 0 {
                let reach = norm.max(Integer::new()).sqrt();
                let (low, high) = (
                    from_shifted(reach.clone()) - 1u32,
                    from_shifted(-reach) + 1u32,
                );
                let Some(width) = (high - &low)
                    .to_i64()
                    .filter(|width| *width <= 2 * MAX_ELLIPSE_RADIUS)
                else {
                    return Ok(None);
                };
                let is_square = |x: &Integer| {
                    budget::charge(1);
                    ((Integer::from(&p * x) + &q) * x + &r).is_perfect_square()
                };
                (0..=width)
                    .map(|step| low.clone() + step)
                    .filter(is_square)
                    .collect()
            } else if p > 0 && p.is_perfect_square() && norm != 0 {
                signed_divisors(&norm)?
                    .into_iter()
                    .map(|divisor| from_shifted((norm.clone() / &divisor + divisor) / 2u32))
                    .collect()
            } else {
                return Ok(None);
            }
        }
        _ => return Ok(None),
    };

    let mut found: Vec<Integer> = found;
    found.sort();
    found.dedup();
    Ok(Some(found))
}
