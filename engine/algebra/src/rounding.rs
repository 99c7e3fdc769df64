//! Exact rounding to an integer.

use axiom_core::{Expr, Func, Result};

use crate::checked_call;

/// The direction in which a number is rounded.
#[derive(Clone, Copy)]
pub enum Rounding {
    /// Halves go away from zero.
    Nearest,
    /// Halves go to the even neighbour.
    NearestEven,
    TowardsZero,
    AwayFromZero,
    Down,
    Up,
}

impl Rounding {
    /// The integer that `x` rounds to. With variables it is a formula in `floor`, `ceil` and
    /// `sign`.
    pub fn apply(self, x: &Expr) -> Result<Expr> {
        let apply =
            |function, argument: &Expr| checked_call(function, std::slice::from_ref(argument));
        let size = apply(Func::Abs, x)?;
        Ok(match self {
            Rounding::Down => apply(Func::Floor, x)?,
            Rounding::Up => apply(Func::Ceil, x)?,
            Rounding::Nearest => {
                apply(Func::Floor, &(size + Expr::ratio(1, 2)))? * apply(Func::Sign, x)?
            }
            Rounding::NearestEven => {
                // The first term steps at 3/2, 7/2, …, and the second just past 1/2, 5/2, …
                let (half, quarter) = (x * Expr::ratio(1, 2), Expr::ratio(1, 4));
                apply(Func::Floor, &(&half + &quarter))? + apply(Func::Ceil, &(&half - &quarter))?
            }
            Rounding::TowardsZero => apply(Func::Floor, &size)? * apply(Func::Sign, x)?,
            Rounding::AwayFromZero => apply(Func::Ceil, &size)? * apply(Func::Sign, x)?,
        })
    }
}
