//! Symbols that stand for real matrices, which do not commute.
//!
//! A [`Formula`] is a sum of words in letters, each with a scalar coefficient. Products are
//! multiplied out, and transposes and inverses are moved down to the letters, so formulas that the
//! laws of a ring with a transpose make equal are written alike. A trace or a determinant is a
//! variable of the coefficients, whose definition is kept in [`Scalars`].

mod derivative;
mod scalars;
mod word;

use std::collections::BTreeMap;
use std::fmt;

use axiom_algebra::normal;
use axiom_core::{Error, Expr, Result, budget};

pub use scalars::{Example, Scalars};
pub use word::{Structure, Symbol};

use word::{Base, Letter, Word};

const MAX_POWER: u64 = 1000;

/// The numbers of rows and of columns, which may be variables.
pub type Shape = [Expr; 2];

/// A polynomial in matrices, their transposes and their inverses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Formula {
    shape: Shape,
    /// No coefficient is 0. The empty word is the identity.
    terms: BTreeMap<Word, Expr>,
}

impl From<Symbol> for Formula {
    fn from(symbol: Symbol) -> Self {
        Self::of_letter(Letter::new(Base::Symbol(symbol)))
    }
}

impl Formula {
    fn new(shape: Shape, terms: impl IntoIterator<Item = (Word, Expr)>) -> Self {
        let mut collected = BTreeMap::<Word, Expr>::new();
        for (word, coefficient) in terms {
            budget::charge(10 + word.len() as u64);
            let total = collected
                .entry(word::reduced(word))
                .or_insert_with(Expr::zero);
            *total = normal(&(&*total + coefficient));
        }
        collected.retain(|_, coefficient| !coefficient.is_zero());
        Self {
            shape,
            terms: collected,
        }
    }

    fn of_letter(letter: Letter) -> Self {
        Self::new(letter.shape(), [(vec![letter], Expr::one())])
    }

    /// The identity matrix.
    pub fn identity(side: &Expr) -> Self {
        Self::new([side.clone(), side.clone()], [(Word::new(), Expr::one())])
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether it is the zero matrix by the laws of the normal form.
    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether it has one row and one column, and so is a number.
    pub fn is_scalar(&self) -> bool {
        self.shape.iter().all(Expr::is_one)
    }

    /// The symbol, if that is all there is.
    pub fn as_symbol(&self) -> Option<&Symbol> {
        match self.only_term()? {
            ([letter], factor)
                if factor.is_one() && !letter.is_transposed && !letter.is_inverted =>
            {
                letter.symbol()
            }
            _ => None,
        }
    }

    fn only_term(&self) -> Option<(&[Letter], &Expr)> {
        let (word, coefficient) = self
            .terms
            .first_key_value()
            .filter(|_| self.terms.len() == 1)?;
        Some((word, coefficient))
    }

    fn described(&self) -> String {
        format!("{self} ({} by {})", self.shape[0], self.shape[1])
    }

    /// The number of rows. It fails unless the matrix is square.
    pub fn side(&self) -> Result<&Expr> {
        if self.shape[0] != self.shape[1] {
            return Err(Error::bad_argument(format!(
                "{} is not square",
                self.described()
            )));
        }
        Ok(&self.shape[0])
    }

    /// The sum of two matrices of one shape.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        if self.shape != other.shape {
            let message = format!("cannot add {} and {}", self.described(), other.described());
            return Err(Error::bad_argument(message));
        }
        let terms = self.terms.clone().into_iter().chain(other.terms.clone());
        Ok(Self::new(self.shape.clone(), terms))
    }

    /// The multiple by a scalar.
    pub fn scaled(&self, factor: &Expr) -> Self {
        let terms = self
            .terms
            .iter()
            .map(|(word, own)| (word.clone(), own * factor));
        Self::new(self.shape.clone(), terms)
    }

    /// The matrix product.
    pub fn times(&self, other: &Self) -> Result<Self> {
        if self.shape[1] != other.shape[0] {
            let message = format!(
                "cannot multiply {} by {}",
                self.described(),
                other.described()
            );
            return Err(Error::bad_argument(message));
        }
        let terms = self.terms.iter().flat_map(|(left, a)| {
            other
                .terms
                .iter()
                .map(move |(right, b)| ([&left[..], right].concat(), a * b))
        });
        Ok(Self::new(
            [self.shape[0].clone(), other.shape[1].clone()],
            terms,
        ))
    }

    /// The transpose.
    pub fn transpose(&self) -> Self {
        let terms = self
            .terms
            .iter()
            .map(|(word, own)| (word::transposed(word), own.clone()));
        Self::new([self.shape[1].clone(), self.shape[0].clone()], terms)
    }

    /// The inverse, where there is one. That of a sum is a new letter.
    pub fn inverse(&self) -> Result<Self> {
        let side = self.side()?;
        let Some((word, leading)) = self.terms.first_key_value() else {
            return Err(Error::undefined("the zero matrix has no inverse"));
        };
        let is_narrow = |letter: &Letter| {
            let inner = &letter.shape()[1];
            inner.is_one() && !side.is_one() || (side - inner).as_i64() > Some(0)
        };
        if self.terms.len() == 1 && word.iter().any(is_narrow) {
            return Err(Error::undefined(format!(
                "{} has a factor of lower rank, and so no inverse",
                self.described()
            )));
        }
        if self.terms.len() > 1 || !word.iter().all(Letter::is_square) {
            // Multiples and transposes of one sum share their letter.
            let monic = |formula: Self| {
                let first = formula.terms.values().next().unwrap_or(leading).clone();
                (formula.scaled(&(1 / &first)), first)
            };
            let (own, flipped) = (monic(self.clone()), monic(self.transpose()));
            let is_transposed = flipped.0 < own.0;
            let (inner, factor) = if is_transposed { flipped } else { own };
            let letter = Letter {
                is_transposed,
                ..Letter::new(Base::Inverse(Box::new(inner)))
            };
            return Ok(Self::of_letter(letter).scaled(&(1 / factor)));
        }

        let start = Self::identity(side).scaled(&(1 / leading));
        word.iter()
            .rev()
            .try_fold(start, |product, letter| product.times(&letter.inverse()))
    }

    /// A whole power.
    pub fn power(&self, exponent: i64) -> Result<Self> {
        if exponent.unsigned_abs() > MAX_POWER {
            return Err(Error::limit(format!(
                "a power of a matrix symbol is at most {MAX_POWER}"
            )));
        }
        let base = if exponent < 0 {
            self.inverse()?
        } else {
            self.clone()
        };
        (0..exponent.abs()).try_fold(Self::identity(self.side()?), |power, _| power.times(&base))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [rows, columns] = &self.shape;
        if self.is_zero() {
            return write!(formatter, "ZeroMatrix({rows}, {columns})");
        }
        for (index, (word, coefficient)) in self.terms.iter().enumerate() {
            let is_negative = coefficient.looks_negative();
            let size = if is_negative {
                -coefficient
            } else {
                coefficient.clone()
            };
            formatter.write_str(match (index, is_negative) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            })?;

            let letters = if word.is_empty() {
                format!("Identity({rows})")
            } else {
                word::text(word)
            };
            if size.is_one() {
                formatter.write_str(&letters)?;
            } else if size.is_sum() || size.to_string().contains('/') {
                write!(formatter, "({size})*{letters}")?;
            } else {
                write!(formatter, "{size}*{letters}")?;
            }
        }
        Ok(())
    }
}
