//! Eigenvectors, singular vectors and exponentials of rational matrices that are too large for
//! closed forms.
//!
//! Each function gives `None` where the exact method is the better one, or where its own proof
//! fails, as it does for a repeated irrational eigenvalue.

mod eigenpairs;
mod exponential;
mod fixed;
mod starts;

use axiom_algebra::{Eigenspace, Matrix, orthogonalize, unit_vector};
use axiom_core::{Expr, Number, notes, sqrt};
use axiom_numeric::{Complex, Interval};
use axiom_poly::Poly;

use crate::figures;
use eigenpairs::{Eigenpair, Eigenproblem};
use fixed::Fixed;

/// Up to this side, roots of degree 3 and 4 are left to the exact method, which may find radicals.
const LARGEST_WITH_RADICALS: usize = 6;

const CERTIFIED: &str = "the eigenpairs are enclosed by Gershgorin's theorem, from exact residuals";

/// The rational eigenvalues with their multiplicities, if the others have no short closed form.
fn rational_eigenvalues(matrix: &Matrix) -> Option<Vec<(Number, usize)>> {
    let side = matrix.side().ok().filter(|side| *side > 4)?;
    matrix
        .rows()
        .iter()
        .flatten()
        .try_for_each(|entry| entry.as_number().map(drop))?;
    let coefficients = matrix.characteristic().ok()?;
    let coefficients = coefficients.iter().map(|c| c.as_number().cloned());
    let factors = Poly::new(coefficients.collect::<Option<_>>()?).factor();

    let highest = factors.iter().map(|(factor, _)| factor.degree()).max()?;
    if highest <= if side > LARGEST_WITH_RADICALS { 2 } else { 4 } {
        return None;
    }
    let linear = factors.iter().filter(|(factor, _)| factor.degree() == 1);
    let root = |(factor, times): &(Poly<Number>, u32)| {
        (-factor.coefficient(0) / factor.leading(), *times as usize)
    };
    Some(linear.map(root).collect())
}

fn exact_eigenvectors(matrix: &Matrix, value: &Number) -> Option<Vec<Vec<Expr>>> {
    let shifted = Matrix::from_fn(matrix.height(), matrix.width(), |row, column| {
        &matrix[row][column] - Expr::from(value) * i64::from(row == column)
    });
    shifted.kernel().ok()
}

/// The eigenvalues, each with its multiplicity and its vectors, as [`Matrix::eigenspaces`] gives.
pub fn eigenspaces(matrix: &Matrix) -> Option<Vec<Eigenspace>> {
    let rational = rational_eigenvalues(matrix)?;
    let problem = Eigenproblem::new(matrix, starts::eigenpairs(matrix)?, &rational)?;

    // As in the exact method, the last entry that is not 0 becomes 1.
    let last_nonzero = |pair: &Eigenpair| pair.vector.iter().rposition(|x| !x.contains_zero());
    let pivots: Vec<_> = problem
        .enclose(160)?
        .iter()
        .map(last_nonzero)
        .collect::<Option<_>>()?;
    let all = figures(move |bits| {
        let mut all = Vec::new();
        for (pair, &pivot) in problem.enclose(bits)?.into_iter().zip(&pivots) {
            let scale = pair.vector[pivot].recip();
            let mut vector: Vec<_> = pair.vector.iter().map(|entry| entry * &scale).collect();
            vector[pivot] = Complex::int(bits, 1);
            all.push(pair.value);
            all.extend(vector);
        }
        Some(all)
    })?;

    let pairs = all.chunks(matrix.height() + 1);
    let mut spaces: Vec<_> = pairs
        .map(|pair| (pair[0].clone(), 1, vec![pair[1..].to_vec()]))
        .collect();
    for (value, times) in &rational {
        spaces.push((
            value.into(),
            *times as u32,
            exact_eigenvectors(matrix, value)?,
        ));
    }
    let mut keyed = Vec::new();
    for space in spaces {
        let value = axiom_numeric::enclose(&space.0, 64).ok()?;
        let [re, im] = [&value.re, &value.im].map(|part| part.middle().to_f64());
        keyed.push(((im != 0.0, re, im), space));
    }
    keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    notes::checked(CERTIFIED);
    Some(keyed.into_iter().map(|(_, space)| space).collect())
}

/// `(P, J)`, as [`Matrix::jordan`] gives them, if `J` is diagonal.
pub fn diagonalized(matrix: &Matrix) -> Option<(Matrix, Matrix)> {
    let (mut values, mut columns) = (Vec::new(), Vec::new());
    for (value, _, vectors) in eigenspaces(matrix)? {
        values.extend(vec![value; vectors.len()]);
        columns.extend(vectors);
    }
    let basis = Matrix::new(columns)
        .ok()
        .filter(|rows| rows.height() == matrix.height())?;
    Some((basis.transpose(), Matrix::diagonal(&values)))
}

/// `(U, s, V)`, as [`Matrix::svd`] gives them: from the eigenpairs of `A' A`.
pub fn svd(matrix: &Matrix) -> Option<(Matrix, Vec<Expr>, Matrix)> {
    let (height, width) = (matrix.height(), matrix.width());
    if height < width {
        return svd(&matrix.transpose()).map(|(u, values, v)| (v, values, u));
    }
    let (whole, denominator) = Fixed::of_rationals(matrix).filter(|_| width > 4)?;
    let gram = whole
        .transpose()
        .times(&whole)
        .to_rationals(&denominator.pow(2));
    let rational = rational_eigenvalues(&gram)?;
    let problem = Eigenproblem::new(&gram, starts::singular_pairs(matrix)?, &rational)?;

    let all = figures(move |bits| {
        let pairs = problem.enclose(bits)?;
        let real = |pair: &Eigenpair| pair.vector.iter().map(|x| x.real().cloned()).collect();
        let vectors: Vec<Vec<Interval>> = pairs.iter().map(real).collect::<Option<_>>()?;
        let mut all = Vec::new();
        for (pair, right) in pairs.iter().zip(vectors) {
            let size = Some(pair.value.real()?)
                .filter(|square| square.is_positive())?
                .sqrt();
            let mut length = crate::enclosures::dot(&right, &right).sqrt();
            if right
                .iter()
                .rfind(|entry| !entry.contains_zero())?
                .is_negative()
            {
                length = -length;
            }
            let stretch = &length * &size * Interval::number(size.bits(), &denominator);
            all.push(size);
            all.extend(right.iter().map(|entry| entry / &length));
            all.extend(whole.apply(&right).iter().map(|entry| entry / &stretch));
        }
        Some(all.into_iter().map(Complex::from).collect())
    })?;

    let triple = |all: &[Expr]| {
        (
            all[0].clone(),
            all[1..=width].to_vec(),
            all[width + 1..].to_vec(),
        )
    };
    let mut triples: Vec<_> = all.chunks(1 + width + height).map(triple).collect();
    for (square, _) in &rational {
        let rights = orthogonalize(exact_eigenvectors(&gram, square)?).ok()?;
        let lefts = if square.is_zero() {
            let kernel = matrix.transpose().kernel().ok()?;
            orthogonalize(kernel.into_iter().take(rights.len())).ok()?
        } else {
            rights.iter().map(|right| matrix.apply(right)).collect()
        };
        for (right, left) in rights.iter().zip(&lefts) {
            triples.push((
                sqrt(square),
                unit_vector(right).ok()?,
                unit_vector(left).ok()?,
            ));
        }
    }

    let mut keyed = Vec::new();
    for triple in triples {
        keyed.push((
            axiom_numeric::enclose(&triple.0, 128).ok()?.re.middle(),
            triple,
        ));
    }
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (values, rights, lefts): (Vec<_>, Vec<_>, Vec<_>) =
        keyed.into_iter().map(|pair| pair.1).collect();
    notes::checked(CERTIFIED);
    Some((
        Matrix::new(lefts).ok()?.transpose(),
        values,
        Matrix::new(rights).ok()?.transpose(),
    ))
}

/// The matrix exponential.
pub fn exponential(matrix: &Matrix) -> Option<Matrix> {
    rational_eigenvalues(matrix)?;
    let (whole, denominator) = Fixed::of_rationals(matrix)?;
    let entries =
        crate::real_figures(move |bits| exponential::enclose(&whole, &denominator, bits))?;
    Matrix::new(
        entries
            .chunks(matrix.width())
            .map(<[Expr]>::to_vec)
            .collect(),
    )
    .ok()
}
