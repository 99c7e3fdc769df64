//! Eigenvalues, eigenvectors, the Jordan form, and functions of a matrix.
//!
//! For a matrix of rationals, vectors are found once for each irreducible factor of the
//! characteristic polynomial, as polynomials in its root. So eigenvalues with no closed form cost
//! no more than others, and all digits are exact.

use axiom_core::{
    Condition, Error, Expr, Facts, Kind, Number, Result, add, budget, derivative, expand, pow,
    real_and_imaginary,
};
use axiom_poly::{Field, Poly, ZPoly};

use super::{Matrix, integer};
use crate::{Over, Tidy, polynomial_roots, roots_of_irreducible, simplify, sort_roots, tidy};

/// An element of the field that a root of `modulus` generates. Rationals have no modulus of their
/// own.
#[derive(Clone, Debug, PartialEq)]
struct Residue<'a> {
    value: Poly<Number>,
    modulus: Option<&'a Poly<Number>>,
}

impl Field for Residue<'_> {
    fn from_number(number: Number) -> Self {
        Self {
            value: Poly::constant(number),
            modulus: None,
        }
    }

    fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    fn plus(&self, other: &Self) -> Self {
        Self {
            value: &self.value + &other.value,
            modulus: self.modulus.or(other.modulus),
        }
    }

    fn times(&self, other: &Self) -> Self {
        let (product, modulus) = (&self.value * &other.value, self.modulus.or(other.modulus));
        Self {
            value: modulus.map_or_else(|| product.clone(), |modulus| product.rem(modulus)),
            modulus,
        }
    }

    fn negated(&self) -> Self {
        Self {
            value: -&self.value,
            ..*self
        }
    }

    fn inverse(&self) -> Self {
        let inverse = self
            .modulus
            .and_then(|modulus| self.value.inverse_modulo(modulus));
        Self {
            value: inverse.unwrap_or_else(|| Poly::constant(self.value.leading().recip())),
            ..*self
        }
    }

    fn weight(&self) -> usize {
        self.value.degree()
    }
}

/// An eigenvalue with its algebraic multiplicity and a basis of its eigenvectors.
pub type Eigenspace = (Expr, u32, Vec<Vec<Expr>>);

fn in_order<T>(mut items: Vec<T>, key: impl Fn(&T) -> &Expr) -> Vec<T> {
    let mut keys: Vec<Expr> = items.iter().map(|item| key(item).clone()).collect();
    sort_roots(&mut keys);
    items.sort_by_key(|item| keys.iter().position(|own| own == key(item)));
    items
}

/// Scales a vector of rationals to coprime integers.
fn whole(vector: Vec<Expr>) -> Vec<Expr> {
    let unit = vector.iter().try_fold(Number::ZERO, |unit, entry| {
        Some(unit.gcd(entry.as_number()?))
    });
    unit.map_or_else(
        || vector.clone(),
        |unit| {
            vector
                .iter()
                .map(|entry| entry / Expr::from(&unit))
                .collect()
        },
    )
}

impl Matrix {
    /// The distinct eigenvalues with their multiplicities, the real ones first and rising.
    pub fn eigenvalues(&self) -> Result<Vec<(Expr, u32)>> {
        let roots = polynomial_roots(&self.characteristic()?, Over::Complexes)?;
        let simplified = |(root, times): (Expr, u32)| {
            (
                if root.is_constant() {
                    root
                } else {
                    simplify(&root)
                },
                times,
            )
        };
        Ok(in_order(
            roots.into_iter().map(simplified).collect(),
            |root| &root.0,
        ))
    }

    /// Each eigenvalue with its multiplicity and eigenvectors, in the order of
    /// [`Matrix::eigenvalues`].
    pub fn eigenspaces(&self) -> Result<Vec<Eigenspace>> {
        let side = self.side()?;
        let Some(numbers) = self.numbers() else {
            let space = |(value, times): (Expr, u32)| {
                Ok((value.clone(), times, self.shifted(&-value).kernel()?))
            };
            return self.eigenvalues()?.into_iter().map(space).collect();
        };

        let mut spaces = Vec::new();
        for (factor, times) in Poly::new(integer::characteristic(&numbers)).factor() {
            let root = Residue {
                value: Poly::x().rem(&factor),
                modulus: Some(&factor),
            };
            let entry = |row: usize, column: usize| {
                let own =
                    Residue::from_number(numbers[row].get(column).cloned().unwrap_or(Number::ZERO));
                if row == column { own.minus(&root) } else { own }
            };
            let rows = (0..side)
                .map(|row| (0..=side).map(|column| entry(row, column)).collect())
                .collect();
            let kernel = axiom_poly::solve_linear(rows, side)
                .expect("a homogeneous system has a solution")
                .kernel;

            for value in roots_of_irreducible(&ZPoly::from_rational(&factor), Over::Complexes)? {
                let at = |entry: &Residue| {
                    expand(&add(entry
                        .value
                        .coefficients()
                        .iter()
                        .zip(0i64..)
                        .map(|(c, k)| Expr::from(c) * pow(&value, k))))
                };
                spaces.push((
                    value.clone(),
                    times,
                    kernel
                        .iter()
                        .map(|vector| whole(vector.iter().map(at).collect()))
                        .collect(),
                ));
            }
        }
        Ok(in_order(spaces, |space| &space.0))
    }

    /// `(P, J)` with `A = P*J*P^-1`.
    pub fn jordan(&self) -> Result<(Matrix, Matrix)> {
        let (mut columns, mut diagonal) = (Vec::new(), Vec::new());
        for (value, times, vectors) in self.eigenspaces()? {
            let chains = if vectors.len() == times as usize {
                vectors.into_iter().map(|vector| vec![vector]).collect()
            } else {
                self.shifted(&-&value).chains(times as usize)?
            };
            for chain in chains {
                diagonal.extend((0..chain.len()).map(|position| (value.clone(), position > 0)));
                columns.extend(chain);
            }
        }
        if columns.len() != self.height() {
            return Err(Error::unsolved("the eigenvalues could not be told apart"));
        }

        let entry = |row: usize, column: usize| match &diagonal[column] {
            (value, _) if row == column => value.clone(),
            (_, continues) => Expr::int((*continues && row + 1 == column).into()),
        };
        Ok((
            Self(columns).transpose(),
            Self::from_fn(self.height(), self.height(), entry),
        ))
    }

    /// The Jordan chains of the eigenvalue 0, each starting with its eigenvector.
    fn chains(&self, multiplicity: usize) -> Result<Vec<Vec<Vec<Expr>>>> {
        let (mut kernels, mut power) = (vec![Vec::new()], Self::identity(self.height()));
        while kernels[kernels.len() - 1].len() < multiplicity && kernels.len() <= multiplicity {
            power = power.times(self)?;
            kernels.push(power.kernel()?);
        }

        let mut chains: Vec<Vec<Vec<Expr>>> = Vec::new();
        for level in (1..kernels.len()).rev() {
            for chain in chains.iter_mut() {
                chain.insert(0, self.apply(&chain[0]));
            }
            let known: Vec<_> = kernels[level - 1]
                .iter()
                .chain(chains.iter().map(|chain| &chain[0]))
                .cloned()
                .collect();
            let pivots = Self::new([&known[..], &kernels[level]].concat())?
                .transpose()
                .echelon()?
                .1;
            let fresh = pivots
                .iter()
                .filter_map(|pivot| pivot.checked_sub(known.len()));
            chains.extend(fresh.map(|position| vec![whole(kernels[level][position].clone())]));
        }
        Ok(chains)
    }

    /// The monic polynomial of least degree that the matrix satisfies, constant term first.
    pub fn minimal_polynomial(&self) -> Result<Vec<Expr>> {
        let side = self.side()?;
        if let Some(numbers) = self.numbers() {
            // It has every root of the characteristic polynomial.
            let whole = integer::characteristic(&numbers);
            if let [(_, 1)] = ZPoly::from_rational(&Poly::new(whole.clone())).square_free()[..] {
                return Ok(whole.into_iter().map(Expr::from).collect());
            }
        }
        let powers =
            std::iter::successors(Some(Self::identity(side)), |power| power.times(self).ok())
                .take(side + 1);
        let mut relation = Self(powers.map(|power| power.0.concat()).collect())
            .transpose()
            .kernel()?
            .swap_remove(0);
        while relation.pop_if(|last| last.is_zero()).is_some() {}
        Ok(relation)
    }

    /// `formula` with the matrix for `t`, by Hermite interpolation at the roots of the minimal
    /// polynomial.
    pub fn function(&self, formula: &Expr, t: &Expr) -> Result<Matrix> {
        let minimal = axiom_core::notes::quietly(|| self.minimal_polynomial())?;
        let roots = polynomial_roots(&minimal, Over::Complexes)?;
        // Each root takes a product of matrices for every other. With roots that have no closed
        // form, the entries of those are long sums.
        let is_open =
            |root: &&(Expr, u32)| root.0.any(&|node| matches!(node.kind(), Kind::Computed(_)));
        let products = roots.len() * (roots.len() + 30 * roots.iter().filter(is_open).count());
        budget::foresee(products as u64 * (self.height() as u64).pow(3) / 2);

        let mut total = self.map(|_| Expr::zero());
        for (root, times) in &roots {
            // With q the rest of the minimal polynomial, this root's part is q(A) times the Taylor
            // polynomial of f/q.
            let others = roots.iter().filter(|other| other.0 != *root);
            let (mut part, mut quotient) = (Self::identity(self.height()), formula.clone());
            for (other, count) in others {
                part = part.times(&self.shifted(&-other).pow(&i64::from(*count).into())?)?;
                quotient = quotient / pow(t - other, i64::from(*count));
            }

            for order in 0..i64::from(*times) {
                let weight = quotient.subs(t, root).defined()?;
                let weight = weight.rewrite(&mut |node| {
                    node.as_power()
                        .filter(|(_, n)| n.as_i64().is_some_and(|n| n < 0))
                        .map(|_| crate::normal(node))
                });
                if root.is_zero()
                    && !weight.is_constant()
                    && weight.any(&|node| node.as_power().is_some_and(|(base, _)| base.is_zero()))
                {
                    axiom_core::notes::condition(Condition::in_words(
                        format!("the exponent is at least {times}"),
                        [&weight],
                    ));
                } else {
                    total = Self::from_fn(self.height(), self.height(), |row, column| {
                        &total[row][column] + &weight * &part[row][column]
                    });
                }
                part = part.times(&self.shifted(&-root))?;
                quotient = derivative(&quotient, t)? / (order + 1);
            }
        }
        Ok(total.map(|entry| tidy(&expand(entry), Tidy::Entry)))
    }

    /// `exp(A*time)` for a real `time`. A real matrix gets sines and cosines in place of complex
    /// exponentials.
    pub fn exp(&self, time: &Expr) -> Result<Matrix> {
        let t = Expr::dummy("t", Facts::COMPLEX);
        let value = self.function(&axiom_core::exp(&t * time), &t)?;
        let is_real = self.0.iter().flatten().all(Expr::is_real);
        Ok(value.map(
            |entry| match real_and_imaginary(entry).filter(|_| is_real) {
                Some((real, _)) => expand(&real),
                None => entry.clone(),
            },
        ))
    }
}
