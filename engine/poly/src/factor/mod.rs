//! Factoring into irreducibles: modulo a prime, over Z in one variable, and over Z in several.

mod finite;
mod hensel;
mod multivariate;
mod univariate;

pub use finite::factor_modulo;

/// Steps to the next subset of `0..count` of the same size, in lexicographic order. False after the last.
fn next_subset(subset: &mut [usize], count: usize) -> bool {
    let size = subset.len();
    let Some(place) = (0..size)
        .rev()
        .find(|&place| subset[place] < count - size + place)
    else {
        return false;
    };
    let start = subset[place] + 1;
    subset[place..]
        .iter_mut()
        .zip(start..)
        .for_each(|(member, value)| *member = value);
    true
}

/// Removes the items at rising `places`.
fn remove_all<T>(items: &mut Vec<T>, places: &[usize]) {
    places
        .iter()
        .rev()
        .for_each(|&place| drop(items.remove(place)));
}
