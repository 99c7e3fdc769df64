//! Householder reflections and Givens rotations, with LAPACK's choice of signs.

use std::ops::Range;

use nalgebra::DMatrix;

use super::{Scalar, charge};

/// `H = I - τ v v*`, which acts on the places from `start` on. `v[0]` is 1.
pub struct Reflection<T> {
    start: usize,
    v: Vec<T>,
    tau: T,
    /// `H*` takes the vector that it was made from to `(image, 0, …, 0)`.
    pub image: f64,
}

impl<T: Scalar> Reflection<T> {
    pub fn new(start: usize, vector: impl Iterator<Item = T>) -> Self {
        let mut v: Vec<T> = vector.collect();
        let first = std::mem::replace(&mut v[0], T::one());
        let tail = f64::sqrt(v[1..].iter().map(|x| x.modulus_squared()).sum());
        if tail == 0.0 && first.imaginary() == 0.0 {
            return Self {
                start,
                v,
                tau: T::from_real(0.0),
                image: first.real(),
            };
        }

        let image = -pythagoras(first.modulus(), tail).copysign(first.real());
        let scale = (first - T::from_real(image)).recip();
        v[1..].iter_mut().for_each(|x| *x *= scale);
        Self {
            start,
            v,
            tau: (T::from_real(image) - first).unscale(image),
            image,
        }
    }

    /// Clears a column below the row `start`.
    pub fn clearing(a: &mut DMatrix<T>, start: usize, column: usize) -> Self {
        let reflection = Self::new(start, (start..a.nrows()).map(|row| a[(row, column)]));
        reflection.reflect_columns(a, column + 1..a.ncols());
        (start..a.nrows()).for_each(|row| a[(row, column)] = T::from_real(0.0));
        a[(start, column)] = T::from_real(reflection.image);
        reflection
    }

    /// `a = H* a`, in these columns.
    pub fn reflect_columns(&self, a: &mut DMatrix<T>, columns: Range<usize>) {
        self.apply(a, columns, self.tau.conjugate());
    }

    fn apply(&self, a: &mut DMatrix<T>, columns: Range<usize>, tau: T) {
        let height = a.nrows();
        for column in columns.take_while(|_| !tau.is_zero()) {
            charge(self.v.len());
            let x = &mut a.as_mut_slice()[column * height + self.start..];
            let sum = x
                .iter()
                .zip(&self.v)
                .fold(T::from_real(0.0), |sum, (x, v)| sum + v.conjugate() * *x);
            x.iter_mut()
                .zip(&self.v)
                .for_each(|(x, v)| *x -= sum * (tau * *v));
        }
    }

    /// `a = a H`, in these rows.
    pub fn reflect_rows(&self, a: &mut DMatrix<T>, rows: Range<usize>) {
        for row in rows.take_while(|_| !self.tau.is_zero()) {
            charge(self.v.len());
            let terms = || self.v.iter().copied().zip(self.start..);
            let sum = terms().fold(T::from_real(0.0), |sum, (v, column)| {
                sum + v * a[(row, column)]
            });
            terms().for_each(|(v, column)| a[(row, column)] -= sum * (self.tau * v.conjugate()));
        }
    }
}

/// `H₁ H₂ … Hₖ a`, where `a` is first extended to this shape as an identity matrix would be.
pub fn reflected<T: Scalar>(
    reflections: &[Reflection<T>],
    a: &DMatrix<T>,
    rows: usize,
    columns: usize,
) -> DMatrix<T> {
    crate::array::reserve(&[rows, columns], size_of::<T>());
    let mut result = DMatrix::identity(rows, columns);
    result.view_mut((0, 0), a.shape()).copy_from(a);
    reflections
        .iter()
        .rev()
        .for_each(|reflection| reflection.apply(&mut result, 0..columns, reflection.tau));
    result
}

/// The first columns of `H₁ H₂ … Hₖ`.
pub fn basis<T: Scalar>(reflections: &[Reflection<T>], rows: usize, columns: usize) -> DMatrix<T> {
    reflected(reflections, &DMatrix::zeros(0, 0), rows, columns)
}

/// Turns `a` into the `R` of its QR factorization, and gives the reflections whose product is `Q`.
pub fn triangularize<T: Scalar>(a: &mut DMatrix<T>) -> Vec<Reflection<T>> {
    (0..a.nrows().min(a.ncols()))
        .map(|k| Reflection::clearing(a, k, k))
        .collect()
}

/// `sqrt(x² + y²)`, rounded as LAPACK rounds it.
pub fn pythagoras(x: f64, y: f64) -> f64 {
    let (larger, smaller) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    if smaller == 0.0 {
        larger
    } else {
        larger * (1.0 + (smaller / larger).powi(2)).sqrt()
    }
}

/// A plane rotation.
#[derive(Clone, Copy)]
pub struct Rotation {
    pub cos: f64,
    pub sin: f64,
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation that takes `(f, g)` to `(r, 0)`, and `r`.
    pub fn clearing(f: f64, g: f64) -> (Self, f64) {
        if g == 0.0 {
            return (Self::IDENTITY, f);
        }
        if f == 0.0 {
            return (
                Self {
                    cos: 0.0,
                    sin: g.signum(),
                },
                g.abs(),
            );
        }
        let square = f * f + g * g;
        let r = if square.is_normal() {
            square.sqrt()
        } else {
            f.hypot(g)
        }
        .copysign(f);
        (
            Self {
                cos: f / r,
                sin: g / r,
            },
            r,
        )
    }

    pub fn turn<T: Scalar>(self, x: T, y: T) -> (T, T) {
        (
            x.scale(self.cos) + y.scale(self.sin),
            y.scale(self.cos) - x.scale(self.sin),
        )
    }

    pub fn turn_columns<T: Scalar>(self, a: &mut DMatrix<T>, first: usize, second: usize) {
        charge(a.nrows());
        for row in 0..a.nrows() {
            (a[(row, first)], a[(row, second)]) = self.turn(a[(row, first)], a[(row, second)]);
        }
    }
}
