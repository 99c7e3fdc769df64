//! Matrices modulo an integer. Elimination needs a prime; inverses and powers do not.

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Number, Result, budget};
use rug::Integer;

use crate::modular::{power, require_modulus};
use crate::primes::is_prime;

/// The residue of a rational whose denominator is a unit.
pub fn residue(value: &Expr, modulus: &Integer) -> Result<Integer> {
    require_modulus(modulus)?;
    let number = value.as_number().ok_or_else(|| {
        Error::bad_argument(format!(
            "{value} has no residue, since it is not a rational number"
        ))
    })?;
    let inverse = power(&number.denominator(), &Integer::from(-1), modulus)?;
    Ok((number.numerator() * inverse).modulo(modulus))
}

fn matrix_of(rows: Vec<Vec<Integer>>) -> Result<Matrix> {
    let row = |row: Vec<Integer>| {
        row.into_iter()
            .map(|entry| Number::from(entry).into())
            .collect()
    };
    Matrix::new(rows.into_iter().map(row).collect())
}

fn residues(matrix: &Matrix, modulus: &Integer) -> Result<Vec<Vec<Integer>>> {
    let row = |row: &Vec<Expr>| row.iter().map(|entry| residue(entry, modulus)).collect();
    matrix.rows().iter().map(row).collect()
}

/// The residue of each entry.
pub fn reduced(matrix: &Matrix, modulus: &Integer) -> Result<Matrix> {
    matrix_of(residues(matrix, modulus)?)
}

/// The inverse, which exists if the determinant is a unit.
pub fn inverse(matrix: &Matrix, modulus: &Integer) -> Result<Matrix> {
    let matrix = reduced(matrix, modulus)?;
    let determinant = residue(&matrix.determinant()?, modulus)?;
    if determinant.clone().gcd(modulus) != 1 {
        return Err(Error::undefined(format!(
            "the matrix has no inverse modulo {modulus}: its determinant {determinant} is not \
             coprime to that"
        )));
    }
    reduced(&matrix.inverse()?, modulus)
}

/// A power, by repeated squaring.
pub fn matrix_power(matrix: &Matrix, exponent: &Integer, modulus: &Integer) -> Result<Matrix> {
    let base = if *exponent < 0 {
        inverse(matrix, modulus)?
    } else {
        reduced(matrix, modulus)?
    };
    let size = exponent.clone().abs();
    let mut result = reduced(&Matrix::identity(base.side()?), modulus)?;
    for bit in (0..size.significant_bits()).rev() {
        result = reduced(&result.times(&result)?, modulus)?;
        if size.get_bit(bit) {
            result = reduced(&result.times(&base)?, modulus)?;
        }
    }
    Ok(result)
}

/// The reduced row echelon form modulo a prime, and its pivot columns.
pub fn echelon(matrix: &Matrix, prime: &Integer) -> Result<(Matrix, Vec<usize>)> {
    if !is_prime(prime)? {
        return Err(Error::bad_argument(format!(
            "elimination needs a prime modulus, and {prime} is none"
        )));
    }
    let (mut rows, mut pivots) = (residues(matrix, prime)?, Vec::new());
    for column in 0..matrix.width() {
        let top = pivots.len();
        let Some(found) = (top..rows.len()).find(|&row| rows[row][column] != 0) else {
            continue;
        };
        rows.swap(top, found);
        let scale = power(&rows[top][column], &Integer::from(-1), prime)?;
        let lead: Vec<_> = rows[top]
            .iter()
            .map(|entry| Integer::from(entry * &scale).modulo(prime))
            .collect();
        for row in rows.iter_mut().filter(|row| row[column] != 0) {
            budget::charge(lead.len() as u64);
            let factor = row[column].clone();
            for (entry, step) in row.iter_mut().zip(&lead).skip(column) {
                *entry -= &factor * step;
                entry.modulo_mut(prime);
            }
        }
        rows[top] = lead;
        pivots.push(column);
    }
    Ok((matrix_of(rows)?, pivots))
}

/// A basis of the null space modulo a prime. Each vector has a 1 for its own free unknown.
pub fn kernel(matrix: &Matrix, prime: &Integer) -> Result<Vec<Vec<Integer>>> {
    let (rows, pivots) = echelon(matrix, prime)?;
    let vector = |free: usize| {
        let entry = |column: usize| match pivots.iter().position(|&pivot| pivot == column) {
            Some(row) => residue(&-&rows[row][free], prime),
            None => Ok(u8::from(column == free).into()),
        };
        (0..matrix.width()).map(entry).collect()
    };
    (0..matrix.width())
        .filter(|column| !pivots.contains(column))
        .map(vector)
        .collect()
}

/// The one solution of `matrix*x = sides`.
pub fn solve(matrix: &Matrix, sides: &[Expr], modulus: &Integer) -> Result<Vec<Integer>> {
    if sides.len() != matrix.height() {
        return Err(Error::bad_argument(
            "there must be one right side for each row",
        ));
    }
    if !is_prime(modulus)? {
        return inverse(matrix, modulus)?
            .apply(sides)
            .iter()
            .map(|x| residue(x, modulus))
            .collect();
    }
    let width = matrix.width();
    let joined = Matrix::from_fn(sides.len(), width + 1, |j, k| {
        matrix[j].get(k).unwrap_or(&sides[j]).clone()
    });
    let (rows, pivots) = echelon(&joined, modulus)?;
    if pivots.contains(&width) {
        return Err(Error::undefined(format!(
            "the system has no solution modulo {modulus}"
        )));
    }
    if pivots.len() < width {
        return Err(
            Error::unsolved(format!("the system has many solutions modulo {modulus}"))
                .with_hint("rref and ker with this modulus describe them"),
        );
    }
    (0..width)
        .map(|row| residue(&rows[row][width], modulus))
        .collect()
}
