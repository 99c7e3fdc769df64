//! Determinants, echelon forms, and what follows from them.

use std::collections::BTreeMap;

use axiom_core::{Error, Expr, Facts, Number, Result, add, coefficients};
use axiom_poly::{Field, MPoly, Poly, RatFun};

use super::{Matrix, integer};
use crate::polynomial::interpolate;
use crate::{Ring, exact, is_zero, note_nonzero, ranked_symbols, simplify};

/// Up to this side, expanding by minors beats elimination on symbolic entries, since it never
/// divides.
const MAX_MINORS_SIDE: usize = 9;
/// With rows of a higher degree, interpolating a determinant takes too many values.
const MAX_MEAN_DEGREE: usize = 4;

/// Fails if the zero test cannot decide.
pub(super) fn vanishes(entry: &Expr) -> Result<bool> {
    is_zero(entry).ok_or_else(|| {
        Error::unsolved(format!(
            "could not decide whether the pivot {entry} is zero"
        ))
    })
}

/// A matrix under elimination, with its entries as rational functions.
struct Elimination {
    ring: Ring,
    rows: Vec<Vec<RatFun>>,
}

impl Elimination {
    fn new(matrix: &Matrix) -> Result<Self> {
        let matrix = matrix.map(exact);
        let mut ring = Ring::fitted(&matrix.0.concat());
        let rows = matrix
            .0
            .iter()
            .map(|row| row.iter().map(|entry| ring.convert(entry)).collect())
            .collect::<Option<_>>();
        Ok(Self {
            rows: rows
                .ok_or_else(|| Error::undefined("an entry of the matrix has no finite value"))?,
            ring,
        })
    }

    /// Whether the generators are independent, so that the form of a fraction decides whether it is
    /// zero.
    fn is_plain(&self) -> bool {
        self.ring
            .generators()
            .iter()
            .all(|generator| generator.as_symbol().is_some())
    }

    /// Lowers radicals, and makes a disguised zero plain.
    fn canonical(&mut self, value: RatFun) -> Result<RatFun> {
        if self.is_plain() || value.as_number().is_some() {
            return Ok(value);
        }
        let value = self
            .ring
            .rationalize(&value, Expr::is_constant)
            .unwrap_or(value);
        Ok(if vanishes(&self.ring.polynomial(value.numerator()))? {
            RatFun::zero()
        } else {
            value
        })
    }

    fn expr(&self, value: &RatFun) -> Expr {
        let expr = self.ring.expr(value);
        if self.is_plain() {
            expr
        } else {
            simplify(&expr)
        }
    }

    /// Gauss-Jordan elimination. Returns the pivot columns and the signed product of the pivots.
    fn reduce(&mut self, columns: usize) -> Result<(Vec<usize>, RatFun)> {
        let (mut pivots, mut product) = (Vec::new(), RatFun::one());
        for column in 0..columns {
            let rank = pivots.len();
            for row in 0..self.rows.len() {
                self.rows[row][column] = self.canonical(self.rows[row][column].clone())?;
            }

            let candidates =
                (rank..self.rows.len()).filter(|&row| !self.rows[row][column].is_zero());
            let Some(best) = candidates.min_by_key(|&row| self.rows[row][column].weight()) else {
                continue;
            };
            self.rows.swap(rank, best);
            product = product * &self.rows[rank][column] * if rank == best { 1 } else { -1 };
            let inverse = self.canonical(self.rows[rank][column].recip())?;
            let pivot: Vec<RatFun> = self.rows[rank]
                .iter()
                .map(|entry| entry * &inverse)
                .collect();

            for (index, row) in self
                .rows
                .iter_mut()
                .enumerate()
                .filter(|(_, row)| !row[column].is_zero())
                .collect::<Vec<_>>()
            {
                let factor = row[column].clone();
                for (entry, above) in row
                    .iter_mut()
                    .zip(&pivot)
                    .filter(|(_, above)| !above.is_zero())
                {
                    let value = if index == rank {
                        above.clone()
                    } else {
                        &*entry - &factor * above
                    };
                    *entry = self.ring.reduce(&value).unwrap_or(value);
                }
                row[column] = i64::from(index == rank).into();
            }
            pivots.push(column);
        }
        Ok((pivots, product))
    }

    fn determinant(&mut self) -> Result<RatFun> {
        let side = self.rows.len();
        if side > MAX_MINORS_SIDE {
            let (pivots, product) = self.reduce(side)?;
            return Ok(if pivots.len() == side {
                product
            } else {
                RatFun::zero()
            });
        }

        // The minors of the rows so far, by their set of columns.
        let (mut minors, mut denominator) = (BTreeMap::from([(0u32, MPoly::one())]), MPoly::one());
        for row in &self.rows {
            let common = row.iter().fold(MPoly::one(), |common, entry| {
                common.lcm(entry.denominator())
            });
            let mut larger = BTreeMap::<u32, MPoly>::new();
            for (column, entry) in row.iter().enumerate().filter(|(_, entry)| !entry.is_zero()) {
                let entry = entry.numerator() * common.quo(entry.denominator());
                for (used, minor) in minors.iter().filter(|(used, _)| *used >> column & 1 == 0) {
                    let total = larger.entry(used | 1 << column).or_default();
                    *total = if (used >> column).count_ones() % 2 == 0 {
                        &*total + &entry * minor
                    } else {
                        &*total - &entry * minor
                    };
                }
            }
            (minors, denominator) = (larger, denominator * common);
        }

        Ok(RatFun::new(
            minors.into_values().next().unwrap_or_default(),
            denominator,
        ))
    }
}

impl Matrix {
    /// The determinant of a square matrix.
    pub fn determinant(&self) -> Result<Expr> {
        self.side()?;
        if let Some(numbers) = self.numbers() {
            return Ok(integer::determinant(&numbers).into());
        }
        if let Some(value) = self.interpolated_determinant() {
            return Ok(value);
        }
        let mut elimination = Elimination::new(self)?;
        let value = elimination.determinant()?;
        let value = elimination.ring.reduce(&value).unwrap_or(value);
        Ok(elimination.expr(&value))
    }

    /// For a large matrix of polynomials of low degree in one variable, from its values at integers.
    fn interpolated_determinant(&self) -> Option<Expr> {
        if self.height() <= MAX_MINORS_SIDE || !integer::is_dense(&self.0, Expr::is_zero) {
            return None;
        }
        let [x] = &ranked_symbols(&self.0.concat())[..] else {
            return None;
        };
        let dense = |entry: &Expr| {
            let numbers = coefficients(entry, x)?
                .into_iter()
                .map(|c| c.as_number().cloned());
            numbers.collect::<Option<_>>().map(Poly::new)
        };
        let rows = self.0.iter().map(|row| row.iter().map(dense).collect());
        let rows: Vec<Vec<Poly<Number>>> = rows.collect::<Option<_>>()?;
        let degree: usize = rows
            .iter()
            .filter_map(|row| row.iter().map(Poly::degree).max())
            .sum();
        if degree > MAX_MEAN_DEGREE * rows.len() {
            return None;
        }

        let value_at = |point: i64| {
            let row = |row: &Vec<Poly<Number>>| {
                row.iter()
                    .map(|entry| entry.evaluate(&point.into()))
                    .collect()
            };
            (
                Expr::int(point),
                Expr::from(integer::determinant(
                    &rows.iter().map(row).collect::<Vec<_>>(),
                )),
            )
        };
        let (points, values): (Vec<_>, Vec<_>) = (0..=degree as i64).map(value_at).unzip();
        interpolate(&points, values, x).ok()
    }

    /// The coefficients of `det(t*I - A)`, constant term first.
    pub fn characteristic(&self) -> Result<Vec<Expr>> {
        self.side()?;
        if let Some(numbers) = self.numbers() {
            return Ok(integer::characteristic(&numbers)
                .into_iter()
                .map(Expr::from)
                .collect());
        }
        let t = Expr::dummy("t", Facts::COMPLEX);
        let mut elimination = Elimination::new(&self.map(|entry| -entry).shifted(&t))?;
        let value = elimination.determinant()?;
        let value = elimination.ring.reduce(&value).unwrap_or(value);
        let poly = value
            .to_poly(elimination.ring.register(&t))
            .expect("a determinant is a polynomial in the entries");
        Ok(poly
            .coefficients()
            .iter()
            .map(|coefficient| elimination.expr(coefficient))
            .collect())
    }

    /// The reduced echelon form with pivots among the first `columns` columns, and those. With
    /// parameters it is the generic one, and the conditions are noted.
    pub(super) fn echelon_within(&self, columns: usize) -> Result<(Matrix, Vec<usize>)> {
        if let Some(numbers) = self.numbers() {
            let (rows, pivots) = integer::echelon(&numbers, columns);
            return Ok((
                Self(
                    rows.into_iter()
                        .map(|row| row.into_iter().map(Expr::from).collect())
                        .collect(),
                ),
                pivots,
            ));
        }

        let mut elimination = Elimination::new(self)?;
        let (pivots, minor) = elimination.reduce(columns)?;
        if !elimination.ring.generators().iter().all(Expr::is_constant)
            && minor.numerator().terms().len() <= 200
        {
            note_nonzero(&elimination.expr(&minor));
        }
        let mut rows = Vec::new();
        for row in std::mem::take(&mut elimination.rows) {
            let row = row
                .into_iter()
                .map(|entry| elimination.canonical(entry))
                .collect::<Result<Vec<_>>>()?;
            rows.push(row.iter().map(|entry| elimination.expr(entry)).collect());
        }
        Ok((Self(rows), pivots))
    }

    /// The reduced row echelon form, and its pivot columns.
    pub fn echelon(&self) -> Result<(Matrix, Vec<usize>)> {
        self.echelon_within(self.width())
    }

    /// Fails if the matrix is singular. With parameters it is the generic one, and the conditions
    /// are noted.
    pub fn inverse(&self) -> Result<Matrix> {
        let side = self.side()?;
        let (reduced, pivots) = self.beside(&Self::identity(side)).echelon_within(side)?;
        if pivots.len() < side {
            return Err(
                Error::undefined("the matrix is singular, so it has no inverse")
                    .with_hint("pinv gives the pseudo-inverse"),
            );
        }
        Ok(Self(
            reduced.0.iter().map(|row| row[side..].to_vec()).collect(),
        ))
    }

    /// A basis of the null space. Each vector has a 1 for its own free unknown.
    pub fn kernel(&self) -> Result<Vec<Vec<Expr>>> {
        let (reduced, pivots) = self.echelon()?;
        let vector = |free: usize| {
            let entry = |column| {
                pivots
                    .iter()
                    .position(|&pivot| pivot == column)
                    .map_or_else(
                        || Expr::int((column == free).into()),
                        |row| -&reduced[row][free],
                    )
            };
            (0..self.width()).map(entry).collect()
        };
        Ok((0..self.width())
            .filter(|column| !pivots.contains(column))
            .map(vector)
            .collect())
    }

    /// The general solution of `A*x = sides`, in which a free unknown is its entry of `names`.
    /// `None` if there is none.
    pub fn solve(&self, sides: &[Expr], names: &[Expr]) -> Result<Option<Vec<Expr>>> {
        let width = self.width();
        if sides.len() != self.height() {
            return Err(Error::bad_argument(format!(
                "the matrix has {} rows, but the right side has {}",
                self.height(),
                sides.len()
            )));
        }
        let (reduced, pivots) = self
            .beside(&Self(vec![sides.to_vec()]).transpose())
            .echelon_within(width)?;
        if let Some(row) = reduced.0[pivots.len()..]
            .iter()
            .find(|row| !row[width].is_zero())
        {
            note_nonzero(&row[width]);
            return Ok(None);
        }

        let mut values = names.to_vec();
        for (row, &pivot) in reduced.0.iter().zip(&pivots) {
            values[pivot] =
                &row[width] - add((pivot + 1..width).map(|column| &row[column] * &names[column]));
        }
        Ok(Some(values))
    }

    /// The Moore-Penrose inverse, from the rank factorisation `A = C*F`.
    pub fn pseudo_inverse(&self) -> Result<Matrix> {
        let (reduced, pivots) = self.echelon()?;
        if pivots.is_empty() {
            return Ok(self.transpose());
        }
        let left = Self::from_fn(self.height(), pivots.len(), |row, column| {
            self[row][pivots[column]].clone()
        })
        .adjoint();
        let right = Self(reduced.0[..pivots.len()].to_vec()).adjoint();
        right
            .times(&left.times(self)?.times(&right)?.inverse()?)?
            .times(&left)
    }
}
