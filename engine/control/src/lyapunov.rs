//! The linear matrix equations of Sylvester, Lyapunov and Stein, solved exactly.
//!
//! Iterating the equation and then applying the Cayley-Hamilton theorem to `B` leaves one system of
//! the size of `A`, and not of its square. Source: Jameson, SIAM J. Appl. Math. 16, 1968.

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Result, notes};

use crate::{are_equal, combine, is_singular, polynomial_at, require_shape};

/// The `X` with `A X + X B = C`.
pub fn sylvester(a: &Matrix, b: &Matrix, c: &Matrix) -> Result<Matrix> {
    require_shape("the constant term", c, a.side()?, b.side()?)?;
    let opposite = b.map(|entry| -entry);
    let polynomial = opposite.characteristic()?;
    let left = polynomial_at(&polynomial, a)?;
    if is_singular(&left)? {
        return Err(Error::undefined(
            "there is no unique solution, because two eigenvalues add up to 0",
        ));
    }

    // `gap` is `A^k X - X (-B)^k`, and `tail` is `C (-B)^k`.
    let zero = c.map(|_| Expr::zero());
    let (mut right, mut gap, mut tail) = (zero.clone(), zero, c.clone());
    for coefficient in &polynomial[1..] {
        gap = combine(&a.times(&gap)?, &Expr::one(), &tail);
        tail = tail.times(&opposite)?;
        right = combine(&right, coefficient, &gap);
    }
    let x = left.inverse()?.times(&right)?;
    let found = combine(&a.times(&x)?, &Expr::one(), &x.times(b)?);
    checked(x, &found, c)
}

/// The `X` with `X - A X B = C`.
pub fn stein(a: &Matrix, b: &Matrix, c: &Matrix) -> Result<Matrix> {
    require_shape("the constant term", c, a.side()?, b.side()?)?;
    let polynomial = b.characteristic()?;
    let reversed: Vec<_> = polynomial.iter().rev().cloned().collect();
    let left = polynomial_at(&reversed, a)?;
    if is_singular(&left)? {
        return Err(Error::undefined(
            "there is no unique solution, because two eigenvalues multiply to 1",
        ));
    }

    // `gap` is `X - A^k X B^k`.
    let zero = c.map(|_| Expr::zero());
    let (mut right, mut gap) = (zero.clone(), zero);
    for coefficient in &polynomial[1..] {
        gap = combine(c, &Expr::one(), &a.times(&gap)?.times(b)?);
        right = combine(&a.times(&right)?, coefficient, &gap);
    }
    let x = left.inverse()?.times(&right)?;
    let found = combine(&x, &Expr::int(-1), &a.times(&x)?.times(b)?);
    checked(x, &found, c)
}

fn checked(x: Matrix, found: &Matrix, wanted: &Matrix) -> Result<Matrix> {
    if !are_equal(found, wanted) {
        return Err(Error::unsolved("the solution failed its check"));
    }
    notes::checked("the solution was put back in the equation");
    Ok(x)
}
