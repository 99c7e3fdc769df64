//! LLL lattice reduction in whole numbers.
//!
//! Each row is shortened by whole multiples of the rows before it, and two neighbours are swapped
//! while that shrinks the earlier Gram-Schmidt vector by enough. So `(1, 0), (7, 1)` becomes
//! `(1, 0), (0, 1)`. The Gram-Schmidt coefficients are kept multiplied by Gram determinants, as
//! `lambda`, which makes every division exact.
//!
//! Source: Cohen, A Course in Computational Algebraic Number Theory, 2.6.7.

use axiom_core::budget;
use rug::Integer;

/// LLL-reduces independent `rows` in place. Returns the Gram determinants of the leading rows,
/// starting with 1: the quotient of two neighbours is the squared length of a Gram-Schmidt vector.
pub fn reduce_lattice(rows: &mut [Vec<Integer>]) -> Vec<Integer> {
    let count = rows.len();
    let (mut gram, mut lambda) = gram_schmidt(rows);
    let mut k = 1;
    while k < count {
        budget::charge(count as u64 * (2 + gram[k].as_limbs().len() as u64));
        size_reduce(rows, &mut lambda, &gram, k, k - 1);

        // Lovász's condition, with the constant 3/4.
        let cross = lambda[k][k - 1].clone();
        let swapped = cross.clone().square() + &gram[k - 1] * &gram[k + 1];
        if swapped.clone() * 4u32 >= gram[k].clone().square() * 3u32 {
            for lower in (0..k - 1).rev() {
                size_reduce(rows, &mut lambda, &gram, k, lower);
            }
            k += 1;
            continue;
        }

        rows.swap(k, k - 1);
        lambda.swap(k, k - 1);
        lambda[k][k - 1] = cross.clone();
        let next = swapped.div_exact(&gram[k]);
        for row in &mut lambda[k + 1..] {
            let old = row[k].clone();
            row[k] = (gram[k + 1].clone() * &row[k - 1] - &cross * &old).div_exact(&gram[k]);
            row[k - 1] = (old * &next + &cross * &row[k]).div_exact(&gram[k + 1]);
        }
        gram[k] = next;
        k = (k - 1).max(1);
    }
    gram
}

/// The Gram determinants, and the Gram-Schmidt coefficients multiplied by them.
fn gram_schmidt(rows: &[Vec<Integer>]) -> (Vec<Integer>, Vec<Vec<Integer>>) {
    let count = rows.len();
    let mut gram = vec![Integer::from(1); count + 1];
    let mut lambda = vec![vec![Integer::new(); count]; count];
    for k in 0..count {
        budget::charge((count * count) as u64);
        for j in 0..=k {
            let mut value: Integer = rows[k].iter().zip(&rows[j]).map(|(a, b)| a * b).sum();
            for i in 0..j {
                value = (value * &gram[i + 1] - &lambda[k][i] * &lambda[j][i]).div_exact(&gram[i]);
            }
            if j < k {
                lambda[k][j] = value;
            } else {
                gram[k + 1] = value;
            }
        }
    }
    (gram, lambda)
}

/// Subtracts from row `k` the multiple of row `lower` that leaves their coefficient at most 1/2.
fn size_reduce(
    rows: &mut [Vec<Integer>],
    lambda: &mut [Vec<Integer>],
    gram: &[Integer],
    k: usize,
    lower: usize,
) {
    let (quotient, remainder) = lambda[k][lower]
        .clone()
        .div_rem_round(gram[lower + 1].clone());
    if quotient.is_zero() {
        return;
    }

    lambda[k][lower] = remainder;
    let width = rows[k].len();
    for (table, length) in [(rows, width), (lambda, lower)] {
        let (before, after) = table.split_at_mut(k);
        for (target, source) in after[0].iter_mut().zip(&before[lower][..length]) {
            *target -= &quotient * source;
        }
    }
}
