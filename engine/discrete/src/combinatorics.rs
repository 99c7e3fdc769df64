//! Counting numbers, and walks over selections by position.

use axiom_core::{Expr, mul};
use axiom_core::{Number, Result, budget};
use rug::Integer;
use rug::ops::Pow;

fn charge_for(value: &Integer) {
    budget::charge(1 + u64::from(value.significant_bits()) / 4096);
}

fn factorial(n: u32) -> Integer {
    Number::factorial(n.into()).numerator()
}

/// `n*(n - 1)*…`, with `k` factors.
pub fn falling(n: &Integer, k: u32) -> Integer {
    budget::reserve_bits(f64::from(k) * f64::from(n.significant_bits()));
    n.clone().binomial(k) * factorial(k)
}

/// `n*(n - 2)*(n - 4)*…`, down to 1 or 2.
pub fn double_factorial(n: u32) -> Integer {
    budget::reserve_bits(f64::from(n) / 2.0 * f64::from(n + 1).log2());
    Integer::factorial_2(n).into()
}

/// The Fibonacci number at an index of either sign, with `F(0) = 0` and `F(1) = 1`.
pub fn fibonacci(index: i64) -> Integer {
    budget::reserve_bits(index.unsigned_abs() as f64 * 0.7);
    Integer::from(Integer::fibonacci(index.unsigned_abs() as u32))
        * if index < 0 && index % 2 == 0 { -1 } else { 1 }
}

/// The ways to split `n` things into `k` groups, by inclusion and exclusion.
pub fn stirling_second(n: u32, k: u32) -> Integer {
    if k > n {
        return Integer::new();
    }
    let mut choices = Integer::from(1);
    let term = |left_out: u32| {
        budget::reserve_bits(f64::from(n) * f64::from(k + 1).log2());
        let term = Integer::from(k - left_out).pow(n) * &choices;
        choices = choices.clone() * (k - left_out) / (left_out + 1);
        if left_out.is_multiple_of(2) {
            term
        } else {
            -term
        }
    };
    (0..=k).map(term).sum::<Integer>() / factorial(k)
}

/// The permutations of `n` things that have `k` cycles.
pub fn stirling_first(n: u32, k: u32) -> Integer {
    let mut row = vec![Integer::new(); k.min(n + 1) as usize + 1];
    row[0] = 1.into();
    for size in 0..n {
        for cycles in (0..row.len()).rev() {
            charge_for(&row[cycles]);
            row[cycles] = Integer::from(&row[cycles] * size)
                + if cycles > 0 {
                    row[cycles - 1].clone()
                } else {
                    Integer::new()
                };
        }
    }
    row.pop().unwrap_or_default()
}

/// By Aitken's triangle.
pub fn bell(n: u32) -> Integer {
    let next_row = |row: Vec<Integer>, _| {
        let mut next = vec![row[row.len() - 1].clone()];
        for above in row {
            charge_for(&above);
            next.push(above + &next[next.len() - 1]);
        }
        next
    };
    (0..n).fold(vec![Integer::from(1)], next_row).swap_remove(0)
}

/// The number of permutations of `n` things that leave none in place.
pub fn derangements(n: u32) -> Integer {
    (1..=n).fold(Integer::from(1), |count, size| {
        charge_for(&count);
        count * size + if size % 2 == 0 { 1 } else { -1 }
    })
}

/// By Euler's pentagonal number theorem.
pub fn partitions(n: usize) -> Integer {
    let mut counts = vec![Integer::from(1)];
    for total in 1..=n {
        budget::charge(total.isqrt() as u64 / 2);
        let mut count = Integer::new();
        let pentagonal = (1..).flat_map(|k| [(k, k * (3 * k - 1) / 2), (k, k * (3 * k + 1) / 2)]);
        for (k, step) in pentagonal.take_while(|(_, step)| *step <= total) {
            if k % 2 == 1 {
                count += &counts[total - step]
            } else {
                count -= &counts[total - step]
            }
        }
        counts.push(count);
    }
    counts.swap_remove(n)
}

/// The partitions of `n` into exactly `k` parts.
pub fn partitions_into(n: usize, k: usize) -> Integer {
    let Some(rest) = n.checked_sub(k) else {
        return Integer::new();
    };
    let mut counts: Vec<Integer> = (0..=rest)
        .map(|total| u32::from(total == 0).into())
        .collect();
    for part in 1..=k.min(rest) {
        budget::charge(rest as u64 / 2);
        (part..=rest).for_each(|total| {
            counts[total] = Integer::from(&counts[total] + &counts[total - part])
        });
    }
    counts.swap_remove(rest)
}

/// A way to choose some items of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Ordered, without repeats.
    Permutation,
    /// Ascending, without repeats.
    Combination,
    /// Ascending, with repeats.
    Multiset,
}

/// Visits each selection of `size` positions out of `count`, in lexicographic order, while `visit`
/// returns true.
pub fn select(
    kind: Selection,
    count: usize,
    size: usize,
    visit: &mut dyn FnMut(&[usize]) -> Result<bool>,
) -> Result<bool> {
    if size > count && (kind != Selection::Multiset || count == 0) {
        return Ok(true);
    }

    let mut chosen: Vec<usize> = match kind {
        Selection::Permutation => (0..count).collect(),
        Selection::Combination => (0..size).collect(),
        Selection::Multiset => vec![0; size],
    };
    loop {
        budget::charge(1);
        if !visit(&chosen[..size])? {
            return Ok(false);
        }
        if kind == Selection::Permutation {
            chosen[size..].reverse();
            let Some(place) = (1..count)
                .rev()
                .find(|place| chosen[place - 1] < chosen[*place])
            else {
                return Ok(true);
            };
            let larger = (place..count)
                .rev()
                .find(|other| chosen[*other] > chosen[place - 1])
                .unwrap_or(place);
            chosen.swap(place - 1, larger);
            chosen[place..].reverse();
        } else {
            let gap = usize::from(kind == Selection::Combination);
            let Some(place) = (0..size)
                .rev()
                .find(|place| chosen[*place] + gap * (size - 1 - place) + 1 < count)
            else {
                return Ok(true);
            };
            chosen[place] += 1;
            (place + 1..size).for_each(|later| chosen[later] = chosen[later - 1] + gap);
        }
    }
}

/// Binet's formula for the Fibonacci number of an integer `n`.
pub const BINET_FIBONACCI: &str = "(((1 + sqrt(5))/2)^n - ((1 - sqrt(5))/2)^n)/sqrt(5)";

/// Binet's formula for the Lucas number of an integer `n`.
pub const BINET_LUCAS: &str = "((1 + sqrt(5))/2)^n + ((1 - sqrt(5))/2)^n";

/// The Lucas number, with `lucas(0) = 2` and `lucas(1) = 1`.
pub fn lucas(n: i64) -> Integer {
    fibonacci(n - 1) + fibonacci(n + 1)
}

/// `n*(n - 1)*…*(n - k + 1)`, where either may be symbolic.
pub fn falling_factorial(n: &Expr, k: &Expr) -> Result<Expr> {
    Ok(
        match (n.as_number().and_then(|n| n.to_integer()), k.as_i64()) {
            (Some(n), Some(k @ 0..=100_000_000)) => falling(&n, k as u32).into(),
            (None, Some(k @ 0..=100)) => mul((0..k).map(|step| n - step)),
            _ => (axiom_core::factorial(n) / axiom_core::factorial(n - k)).defined()?,
        },
    )
}
