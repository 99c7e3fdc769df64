//! The series of a function of several series, at a point where it is analytic in all of them.
//!
//! With `c + r` for the arguments, Taylor's formula for `f(c + t*r)` in `t` gives polynomials in the
//! vanishing parts `r`, whose series are then put in.

use axiom_algebra::refine;
use axiom_core::function::Cut;
use axiom_core::{Expr, Facts, Func, add, call, derivative, distribute};

use crate::expansion::{Expansion, essential_singularity};
use crate::functions::no_series;
use crate::series::{Outcome, Series};

impl Expansion<'_> {
    /// The series of `function(arguments)`. There is none where the call is singular.
    pub fn at_regular_point(&mut self, function: Func, arguments: &[Expr]) -> Outcome<Series> {
        let t = Expr::dummy("t", Facts::COMPLEX);
        let (mut centres, mut moving, mut rests) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_at_origin = true;
        for argument in arguments {
            if argument.is_free_of(self.w) {
                centres.push(argument.clone());
                moving.push(argument.clone());
                continue;
            }
            let series = self.of(argument)?;
            let (centre, rest) = self.centre(&series)?.ok_or_else(essential_singularity)?;
            let direction = Expr::dummy("r", Facts::COMPLEX);
            is_at_origin &= centre.is_zero();
            moving.push(&centre + &t * &direction);
            centres.push(centre);
            rests.push((direction, rest));
        }

        // A complex argument may reach a cut from either side.
        if self.is_complex && function.row().cut != Cut::None && !is_at_origin {
            return Err(no_series(function));
        }
        let singular = function.singularities(&centres);
        for (offset, varying) in singular.iter().zip(function.singularities(arguments)) {
            if varying.is_free_of(self.w) {
                continue;
            }
            if self.coefficients.is_zero(offset)? {
                return Err(no_series(function));
            }
            self.coefficients.require_nonzero(offset)?;
        }

        let (mut current, mut terms) = (call(function, moving), Vec::new());
        for k in 1..=self.limit as i64 {
            let term = refine(&current.subs(&t, &Expr::zero()));
            terms.push(term.map_err(|_| no_series(function))?);
            current = distribute(&(derivative(&current, &t)? / k));
        }

        // A series of zeros in each vanishing part carries the order of what was left out.
        let zeros = vec![Expr::zero(); self.limit];
        let (mut remainder, mut stand_ins) = (Series::constant(Expr::zero()), Vec::new());
        for (direction, rest) in rests {
            remainder = remainder.plus(&rest.compose(&zeros, self.limit));
            stand_ins.push((direction, self.stand_in(&rest)));
        }
        Ok(self.of(&add(terms).subs_all(&stand_ins))?.plus(&remainder))
    }
}
