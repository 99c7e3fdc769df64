//! Matrices of rationals. Determinants, characteristic polynomials and the solutions of regular
//! systems are combined from images modulo primes, up to Hadamard's bound. Other echelon forms are
//! found without fractions (Bareiss, Math. Comp. 22, 1968).

use axiom_core::{Number, budget};
use axiom_poly::{Remainders, Zp};
use rug::{Integer, Rational};

use super::modular::{self, Triangles};

/// Below this side, or with entries of more bits than this, elimination in whole numbers is quicker.
const LEAST_MODULAR_SIDE: usize = 12;
const MOST_MODULAR_BITS: u64 = 256;
/// From this side on, lifting a divisor of a determinant saves more primes than it costs.
const LEAST_LIFTED_SIDE: usize = 40;

fn common_denominator<'a>(entries: impl IntoIterator<Item = &'a Number>) -> Integer {
    entries
        .into_iter()
        .filter(|entry| !entry.is_integer())
        .fold(Integer::from(1), |common, entry| {
            common.lcm(&entry.denominator())
        })
}

fn scaled(row: &[Number], scale: &Integer) -> Vec<Number> {
    if *scale == 1 {
        return row.to_vec();
    }
    let scale = Number::from(scale.clone());
    row.iter().map(|entry| entry * &scale).collect()
}

/// Each row times its common denominator, and the product of those.
fn cleared(rows: &[Vec<Number>]) -> (Vec<Vec<Number>>, Integer) {
    let scales: Vec<Integer> = rows.iter().map(common_denominator).collect();
    let whole = rows
        .iter()
        .zip(&scales)
        .map(|(row, scale)| scaled(row, scale));
    (whole.collect(), scales.iter().product())
}

fn squared_length(row: &[Number]) -> Number {
    row.iter()
        .fold(Number::ZERO, |sum, entry| sum + entry * entry)
}

/// A bound on the bits of any minor of whole `rows`: the product of their lengths (Hadamard).
fn minor_bits(rows: &[Vec<Number>]) -> u64 {
    let squares = rows.iter().map(|row| squared_length(row).max(Number::ONE));
    squares
        .fold(Number::ONE, |product, square| product * square)
        .bits()
        .div_ceil(2)
}

/// The image of the square that the rows start with.
fn reduced(field: Zp, rows: &[Vec<Number>]) -> Vec<Vec<u64>> {
    let square = rows.iter().map(|row| &row[..rows.len()]);
    square
        .map(|row| row.iter().map(|entry| field.reduce_number(entry)).collect())
        .collect()
}

/// The `count` integers of at most `bits` bits that `image` gives modulo each prime, at the cost of
/// so many `products`. It may pass over a prime.
fn lifted(
    count: usize,
    bits: u64,
    products: usize,
    image: impl Fn(Zp) -> Option<Vec<u64>>,
) -> Vec<Integer> {
    budget::reserve_bits(bits as f64);
    let primes = bits / 61 + 1;
    budget::foresee(primes * (products as u64 / 200 + count as u64 * primes / 50));

    let mut lifted = Remainders::new(count);
    for field in Zp::large() {
        if let Some(residues) = image(field) {
            lifted.include(field, &residues);
        }
        if u64::from(lifted.modulus.significant_bits()) > bits + 2 {
            break;
        }
    }
    lifted.values
}

/// A divisor of the determinant of whole `rows`, and nearly all of it as a rule: the denominator of
/// one unknown of a system. That is lifted digit by digit from a single factorisation modulo a prime
/// (Dixon, Numer. Math. 40, 1982; Abbott, Bronstein and Mulders, ISSAC 1999).
fn determinant_divisor(rows: &[Vec<Number>], bits: u64) -> Option<Integer> {
    // A row times digits then fits 127 bits.
    let word = |entry: &Number| entry.to_i64().filter(|word| word.abs() < 1 << 44);
    let words = rows.iter().map(|row| row.iter().map(word).collect());
    let words: Vec<Vec<i64>> = words.collect::<Option<_>>()?;
    let field = Zp::large().next()?;
    let triangles = Triangles::new(field, reduced(field, rows))?;

    // By Cramer's rule the numerator is a sum of minors, each times an entry of the right side.
    let mut rest: Vec<i64> = (0..rows.len() as i64)
        .map(|row| row * row % 251 - 125)
        .collect();
    let top_bits = bits as u32 + (128 * rows.len()).ilog2() + 1;
    let (mut value, mut modulus) = (Integer::new(), Integer::from(1));
    while modulus.significant_bits() <= top_bits + bits as u32 + 2 {
        let digits = triangles.solve(|row| field.reduce_number(&rest[row].into()));
        for (rest, row) in rest.iter_mut().zip(&words) {
            let products = row
                .iter()
                .zip(&digits)
                .map(|(&a, &b)| i128::from(a) * i128::from(b as i64));
            *rest = ((i128::from(*rest) - products.sum::<i128>()) / i128::from(field.p)) as i64;
        }
        value += &modulus * digits[0];
        modulus *= field.p;
    }

    // Only one fraction within the bounds has this residue, and Euclid's algorithm meets it.
    let (mut before, mut below) = (Integer::new(), Integer::from(1));
    while value.significant_bits() > top_bits {
        budget::charge(2 + bits / 1024);
        let (quotient, remainder) = modulus.div_rem(value.clone());
        before -= &quotient * &below;
        (modulus, value, before, below) = (value, remainder, below, before);
    }
    Some(below.abs())
}

pub(super) fn determinant(rows: &[Vec<Number>]) -> Number {
    let (whole, scale) = cleared(rows);
    let bits = minor_bits(&whole);
    let divisor = (rows.len() >= LEAST_LIFTED_SIDE).then(|| determinant_divisor(&whole, bits));
    let divisor = divisor.flatten().unwrap_or_else(|| 1.into());

    let image = |field: Zp| {
        let known = Some(field.reduce(&divisor)).filter(|known| *known != 0)?;
        let triangles = Triangles::new(field, reduced(field, &whole));
        let value = triangles.map_or(0, |found| found.determinant);
        Some(vec![field.mul(value, field.inverse(known))])
    };
    let bits = bits + 1 - u64::from(divisor.significant_bits());
    let cofactor = lifted(1, bits, rows.len().pow(3) / 3, image).remove(0);
    Rational::from((cofactor * divisor, scale)).into()
}

/// The coefficients of `det(t*I - A)`, constant term first.
pub(super) fn characteristic(rows: &[Vec<Number>]) -> Vec<Number> {
    let scale = common_denominator(rows.iter().flatten());
    let whole: Vec<_> = rows.iter().map(|row| scaled(row, &scale)).collect();
    // A coefficient is a sum of principal minors, each at most the product of the lengths of its rows.
    let above_length = |row: &Vec<Number>| Number::from(squared_length(row).numerator().sqrt() + 2);
    let bound = whole
        .iter()
        .map(above_length)
        .fold(Number::ONE, |a, b| a * b);

    let image = |field| Some(modular::characteristic(field, reduced(field, &whole)));
    let values = lifted(rows.len() + 1, bound.bits(), rows.len().pow(3), image)
        .into_iter()
        .zip(-(rows.len() as i64)..);
    values
        .map(|(value, power)| Number::from(value) * Number::from(scale.clone()).pow(power))
        .collect()
}

/// The reduced echelon form of whole `rows`, if one prime shows that their first columns are a
/// regular square. By Cramer's rule its entries are quotients of minors.
fn solved(rows: &[Vec<Number>]) -> Option<Vec<Vec<Number>>> {
    let (side, width) = (rows.len(), rows[0].len());
    let bits = Some(minor_bits(rows)).filter(|bits| *bits <= MOST_MODULAR_BITS * side as u64)?;
    let first = Zp::large().next()?;
    Triangles::new(first, reduced(first, rows))?;

    let count = side * (width - side);
    let image = |field| {
        let triangles = Triangles::new(field, reduced(field, rows))?;
        let scaled = |entry: &Number| field.mul(field.reduce_number(entry), triangles.determinant);
        let minors =
            (side..width).flat_map(|column| triangles.solve(|row| scaled(&rows[row][column])));
        Some(minors.chain([triangles.determinant]).collect())
    };
    let products = side.pow(3) / 3 + side * count;
    let minors = match count {
        0 => Vec::new(),
        _ => lifted(count + 1, bits, products, image),
    };
    let entry = |row: usize, column: usize| match column.checked_sub(side) {
        None => Number::from(i64::from(row == column)),
        Some(column) => {
            budget::charge(1 + bits / 32);
            Rational::from((&minors[column * side + row], &minors[count])).into()
        }
    };
    let row = |row| (0..width).map(|column| entry(row, column)).collect();
    Some((0..side).map(row).collect())
}

/// Whether a quarter of the entries in the leading square are not zero. Elimination skips zeros,
/// and the methods that work with images do not.
pub(super) fn is_dense<T>(rows: &[Vec<T>], is_zero: impl Fn(&T) -> bool) -> bool {
    let square = rows.iter().flat_map(|row| &row[..rows.len()]);
    4 * square.filter(|entry| !is_zero(entry)).count() >= rows.len().pow(2)
}

/// The reduced echelon form with pivots among the first `columns` columns, and those.
pub(super) fn echelon(rows: &[Vec<Number>], columns: usize) -> (Vec<Vec<Number>>, Vec<usize>) {
    let (rows, _) = cleared(rows);
    if (LEAST_MODULAR_SIDE..=columns).contains(&rows.len())
        && is_dense(&rows, Number::is_zero)
        && let Some(found) = solved(&rows)
    {
        return (found, (0..rows.len()).collect());
    }

    let whole = |row: &Vec<Number>| row.iter().map(Number::numerator).collect();
    let mut rows: Vec<Vec<Integer>> = rows.iter().map(whole).collect();
    let (mut pivots, mut divisor) = (Vec::new(), Integer::from(1));
    for column in 0..columns {
        let rank = pivots.len();
        let Some(place) = (rank..rows.len()).find(|&row| !rows[row][column].is_zero()) else {
            continue;
        };
        rows.swap(rank, place);
        let pivot = std::mem::take(&mut rows[rank]);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            budget::charge(row.len() as u64 * (2 + divisor.as_limbs().len() as u64) / 4);
            let factor = row[column].clone();
            for (entry, above) in row
                .iter_mut()
                .zip(&pivot)
                .filter(|(entry, above)| !entry.is_zero() || !above.is_zero())
            {
                *entry *= &pivot[column];
                *entry -= &factor * above;
                entry.div_exact_mut(&divisor);
            }
        }
        divisor = pivot[column].clone();
        rows[rank] = pivot;
        pivots.push(column);
    }

    let fraction = |entry: Integer| Number::from(Rational::from((entry, divisor.clone())));
    (
        rows.into_iter()
            .map(|row| row.into_iter().map(fraction).collect())
            .collect(),
        pivots,
    )
}
