//! Derivatives by a matrix or a vector, through differentials.
//!
//! If `df = trace(G' dX)`, the gradient of `f` is `G`, which has the shape of `X`. The rules are
//! `d inv(M) = -inv(M) dM inv(M)` and `d det(M) = det(M) trace(inv(M) dM)`.
//! Source: Magnus and Neudecker, Matrix Differential Calculus, chapters 8 and 9.

use axiom_core::{Error, Expr, Result, derivative};

use super::scalars::Scalar;
use super::word::{Base, Letter, Word};
use super::{Formula, Scalars, Structure, Symbol};

fn product(rows: &Expr, word: &[Letter]) -> Formula {
    let columns = word
        .last()
        .map_or_else(|| rows.clone(), |last| last.shape()[1].clone());
    Formula::new([rows.clone(), columns], [(Word::from(word), Expr::one())])
}

fn zero(x: &Symbol) -> Formula {
    Formula::new(x.shape.clone(), [])
}

impl Scalars {
    /// The gradient of a scalar by `x`.
    pub fn gradient(&mut self, f: &Expr, x: &Symbol) -> Result<Formula> {
        if x.structure != Structure::General {
            let message = format!(
                "the entries of {} are not independent, so it has no one gradient",
                x.name
            );
            return Err(Error::unsolved(message).with_hint("differentiate by a general matrix"));
        }
        let mut total = zero(x);
        for variable in f.symbols() {
            let own = match self.0.get(&variable).cloned() {
                Some(Scalar::Trace(inner)) => {
                    self.pull_back(&Formula::identity(inner.side()?), &inner, x)?
                }
                Some(Scalar::Determinant(inner)) => {
                    self.pull_back(&inner.inverse()?.scaled(&variable), &inner, x)?
                }
                None => continue,
            };
            total = total.plus(&own.scaled(&derivative(f, &variable)?))?;
        }
        Ok(total)
    }

    /// The Jacobian matrix of a column by the column `x`.
    pub fn jacobian(&mut self, f: &Formula, x: &Symbol) -> Result<Formula> {
        if !f.shape[1].is_one() || !x.shape[1].is_one() {
            return Err(Error::bad_argument(
                "a Jacobian matrix is of one column by another",
            ));
        }

        // The gradient of `u'*f` is `J'*u`, for any constant column `u`.
        let probe = Symbol {
            name: String::new(),
            shape: f.shape.clone(),
            structure: Structure::General,
        };
        let mut transposed = Formula::new([x.shape[0].clone(), f.shape[0].clone()], []);
        for (mut word, coefficient) in self
            .pull_back(&Formula::from(probe.clone()).transpose(), f, x)?
            .terms
        {
            let is_last = word.pop().is_some_and(|last| last.symbol() == Some(&probe));
            if !is_last
                || coefficient
                    .symbols()
                    .iter()
                    .any(|own| self.mentions(own, &probe))
            {
                return Err(Error::unsolved(
                    "this Jacobian matrix is not a product of the matrices",
                ));
            }
            transposed = transposed.plus(&product(&x.shape[0], &word).scaled(&coefficient))?;
        }
        Ok(transposed.transpose())
    }

    fn mentions(&self, variable: &Expr, symbol: &Symbol) -> bool {
        matches!(self.0.get(variable), Some(Scalar::Trace(inner))
            if inner.terms.keys().flatten().any(|letter| letter.symbol() == Some(symbol)))
    }

    /// The gradient of `trace(weight*f)`, with the weight held constant.
    fn pull_back(&mut self, weight: &Formula, f: &Formula, x: &Symbol) -> Result<Formula> {
        let mut total = zero(x);
        for (word, coefficient) in &f.terms {
            let slope = self.gradient(coefficient, x)?;
            if !slope.is_zero() {
                let weighted = weight.times(&product(&f.shape[0], word))?;
                total = total.plus(&slope.scaled(&self.trace(&weighted)?))?;
            }

            for (at, letter) in word.iter().enumerate() {
                let before = product(&f.shape[0], &word[..at]);
                let after = product(&letter.shape()[1], &word[at + 1..]);
                let around = after.times(weight)?.times(&before)?.scaled(coefficient);
                total = total.plus(&self.pull_back_letter(&around, letter, x)?)?;
            }
        }
        Ok(total)
    }

    fn pull_back_letter(
        &mut self,
        weight: &Formula,
        letter: &Letter,
        x: &Symbol,
    ) -> Result<Formula> {
        if letter.is_transposed {
            let plain = Letter {
                is_transposed: false,
                ..letter.clone()
            };
            return self.pull_back_letter(&weight.transpose(), &plain, x);
        }
        match &letter.base {
            Base::Symbol(symbol) if symbol != x => Ok(zero(x)),
            Base::Symbol(_) if !letter.is_inverted => Ok(weight.transpose()),
            _ => {
                let own = Formula::of_letter(letter.clone());
                let inner_weight = own.times(weight)?.times(&own)?.scaled(&Expr::int(-1));
                self.pull_back(&inner_weight, &letter.inverse(), x)
            }
        }
    }
}
