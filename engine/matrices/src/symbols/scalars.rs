//! Traces and determinants as variables, and the value of a formula at given matrices.

use std::collections::BTreeMap;

use axiom_algebra::{Matrix, refine};
use axiom_core::{Error, Expr, Facts, Result, add, pow};

use super::word::{self, Base, Letter, Word};
use super::{Formula, Structure, Symbol};

/// What a variable of the coefficients stands for.
#[derive(Clone, Debug)]
pub(super) enum Scalar {
    Trace(Formula),
    Determinant(Formula),
}

/// The traces and determinants that have been made. Each is a variable named by its own text.
#[derive(Clone, Debug, Default)]
pub struct Scalars(pub(super) BTreeMap<Expr, Scalar>);

impl Scalars {
    fn variable(&mut self, name: &str, scalar: Scalar) -> Expr {
        let variable = Expr::symbol_with(name, Facts::REAL);
        self.0.insert(variable.clone(), scalar);
        variable
    }

    /// The trace. That of a matrix with one entry is that entry.
    pub fn trace(&mut self, formula: &Formula) -> Result<Expr> {
        let side = formula.side()?;
        let terms = formula.terms.iter();
        Ok(add(terms.map(|(word, coefficient)| {
            coefficient * self.trace_of_word(word, side)
        })))
    }

    /// A trace is the same for each rotation of the word and of its transpose, so one stands for
    /// all.
    fn trace_of_word(&mut self, word: &[Letter], side: &Expr) -> Expr {
        let mut rotations: Vec<Word> = Vec::new();
        for own in [word.to_vec(), word::transposed(word)] {
            for at in 0..own.len() {
                let turned = word::reduced([&own[at..], &own[..at]].concat());
                if turned.len() < own.len() {
                    return self.trace_of_word(&turned, &own[at].shape()[0]);
                }
                rotations.push(turned);
            }
        }

        let rank = |word: &Word| {
            let transposes = word.iter().filter(|letter| letter.is_transposed).count();
            (!word[0].shape()[0].is_one(), transposes, word.clone())
        };
        let Some(chosen) = rotations.into_iter().min_by_key(rank) else {
            return side.clone();
        };

        // `x'*y*u'*v` is a product of two numbers.
        let side = chosen[0].shape()[0].clone();
        let is_break = |at: &usize| side.is_one() && chosen[*at].shape()[0].is_one();
        if let Some(at) = (1..chosen.len()).find(is_break) {
            return self.trace_of_word(&chosen[..at], &side)
                * self.trace_of_word(&chosen[at..], &side);
        }
        let head = if side.is_one() { "" } else { "trace" };
        let name = format!("{head}({})", word::text(&chosen));
        let formula = Formula::new([side.clone(), side], [(chosen, Expr::one())]);
        self.variable(&name, Scalar::Trace(formula))
    }

    /// The determinant, which splits over a product of square matrices.
    pub fn determinant(&mut self, formula: &Formula) -> Result<Expr> {
        let side = formula.side()?;
        if formula.is_zero() || side.is_one() {
            return self.trace(formula);
        }
        let is_square = |(word, _): &(&[Letter], &Expr)| word.iter().all(Letter::is_square);
        let Some((word, coefficient)) = formula.only_term().filter(is_square) else {
            let chosen = formula.clone().min(formula.transpose());
            return Ok(self.variable(&format!("det({chosen})"), Scalar::Determinant(chosen)));
        };

        let mut product = pow(coefficient, side);
        for letter in word {
            product = match &letter.base {
                Base::Inverse(inner) => product / self.determinant(inner)?,
                Base::Symbol(symbol) => {
                    let name = format!("det({})", symbol.name);
                    let own = self.variable(&name, Scalar::Determinant(symbol.clone().into()));
                    product * pow(own, if letter.is_inverted { -1 } else { 1 })
                }
            };
        }
        Ok(product)
    }
}

/// Matrices of small numbers for the symbols, made as they are needed.
pub struct Example<'a> {
    scalars: &'a Scalars,
    state: i64,
    /// The variables among the sizes, with their values.
    sizes: Vec<(Expr, Expr)>,
    /// The matrix of each symbol that has been met.
    pub matrices: BTreeMap<String, Matrix>,
    /// Whether a coefficient that has been met holds one of the sizes.
    pub has_size_in_coefficient: bool,
}

impl<'a> Example<'a> {
    /// An example with these values for the sizes. Another `seed` gives other matrices.
    pub fn new(scalars: &'a Scalars, sizes: Vec<(Expr, Expr)>, seed: i64) -> Self {
        Self {
            scalars,
            state: seed,
            sizes,
            matrices: BTreeMap::new(),
            has_size_in_coefficient: false,
        }
    }

    fn size(&self, size: &Expr) -> Result<usize> {
        match size.subs_all(&self.sizes).as_i64() {
            Some(size @ 1..=12) => Ok(size as usize),
            _ => Err(Error::unsolved(
                "the matrices are too large to try an example",
            )),
        }
    }

    fn matrix_of(&mut self, symbol: &Symbol) -> Result<Matrix> {
        if let Some(known) = self.matrices.get(&symbol.name) {
            return Ok(known.clone());
        }
        let (height, width) = (self.size(&symbol.shape[0])?, self.size(&symbol.shape[1])?);
        let any = Matrix::from_fn(height, width, |_, _| {
            // Lehmer's generator, with the constants of Park and Miller.
            self.state = self.state * 16_807 % 2_147_483_647;
            Expr::int(self.state / 7 % 11 - 4)
        });

        let matrix = match symbol.structure {
            Structure::General => any,
            Structure::Symmetric => {
                Matrix::from_fn(height, width, |j, k| any[j.min(k)][j.max(k)].clone())
            }
            // Cayley's transform of a skew matrix is a rotation, and a change of sign reflects it.
            Structure::Orthogonal => {
                let shifted = Matrix::from_fn(height, width, |j, k| {
                    &any[j][k] - &any[k][j] + i64::from(j == k)
                });
                let rotation = shifted.inverse()?.times(&shifted.transpose())?;
                let sign = if self.state % 2 == 0 { 1 } else { -1 };
                Matrix::from_fn(height, width, |j, k| {
                    &rotation[j][k] * if j == 0 { sign } else { 1 }
                })
            }
        };
        self.matrices.insert(symbol.name.clone(), matrix.clone());
        Ok(matrix)
    }

    /// The value of a coefficient.
    pub fn scalar(&mut self, expr: &Expr) -> Result<Expr> {
        let mut pairs = self.sizes.clone();
        self.has_size_in_coefficient |= pairs.iter().any(|(size, _)| expr.contains(size));
        for variable in expr.symbols() {
            let value = match self.scalars.0.get(&variable) {
                Some(Scalar::Trace(inner)) => self.value(inner)?.trace()?,
                Some(Scalar::Determinant(inner)) => self.value(inner)?.determinant()?,
                None => continue,
            };
            pairs.push((variable, value));
        }
        refine(&expr.subs_all(&pairs))
    }

    /// The value of a formula. It fails where an inverse does not exist.
    pub fn value(&mut self, formula: &Formula) -> Result<Matrix> {
        let (height, width) = (self.size(&formula.shape[0])?, self.size(&formula.shape[1])?);
        let mut total = Matrix::from_fn(height, width, |_, _| Expr::zero());
        for (word, coefficient) in &formula.terms {
            let mut product = Matrix::identity(height);
            for letter in word {
                let matrix = match &letter.base {
                    Base::Symbol(symbol) if letter.is_inverted => {
                        self.matrix_of(symbol)?.inverse()?
                    }
                    Base::Symbol(symbol) => self.matrix_of(symbol)?,
                    Base::Inverse(inner) => self.value(inner)?.inverse()?,
                };
                product = product.times(&if letter.is_transposed {
                    matrix.transpose()
                } else {
                    matrix
                })?;
            }
            let factor = self.scalar(coefficient)?;
            total = Matrix::from_fn(height, width, |j, k| {
                &total[j][k] + &factor * &product[j][k]
            });
        }
        Ok(total)
    }
}
