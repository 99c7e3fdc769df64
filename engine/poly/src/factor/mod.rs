//! Factoring into irreducibles: modulo a prime, over Z in one variable, and over Z in several.

mod finite;
mod hensel;
mod multivariate;
mod recombine;
mod univariate;

pub use finite::factor_modulo;

/// Steps to the next subset of `0..count` of the same size, in lexicographic order. False after the
/// last.
fn next_subset(subset: &mut [usize], count: usize) -> bool {
    let size = subset.len();
    let Some(position) = (0..size)
        .rev()
        .find(|&position| subset[position] < count - size + position)
    else {
        return false;
    };
    let start = subset[position] + 1;
    for (member, value) in subset[position..].iter_mut().zip(start..) {
        *member = value;
    }
    true
}

/// Removes the items at rising `positions`.
fn remove_all<T>(items: &mut Vec<T>, positions: &[usize]) {
    for &position in positions.iter().rev() {
        items.remove(position);
    }
}
