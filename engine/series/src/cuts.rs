//! The side from which a series reaches a branch cut.
//!
//! `-1 + w - i*w^20` tends to the cut of the logarithm from below, which only its third term shows.
//! So an expansion tracks which parts may not be real, and takes more terms of those until one has
//! an imaginary part.

use std::cmp::Ordering;

use axiom_algebra::{Domain, decide, sign};
use axiom_core::function::Cut;
use axiom_core::{
    Constant, Error, Expr, Facts, Kind, exp, expand, linear_coefficients, notes, real_and_imaginary,
};

use crate::expansion::{Expansion, is_in_users_variables};
use crate::series::{Outcome, Series, Stop};

/// Past this many real terms, the search for an imaginary one ends.
const MAX_REAL_TERMS: usize = 32;

/// Whether a node is a source of values that are not real.
fn leaves_real_line(node: &Expr) -> bool {
    match node.kind() {
        _ if node.is_real() => false,
        Kind::Constant(Constant::I) | Kind::Symbol(_) => true,
        Kind::Power([base, exponent]) if base.is_negative() => !exponent.is_integer(),
        Kind::Power(_) | Kind::Call(..) => node.is_constant() && sign(node).is_none(),
        _ => false,
    }
}

/// False if an expression is real wherever its parts that vary are in their real domains.
pub(crate) fn may_be_complex(expr: &Expr) -> bool {
    !expr.is_real() && expr.any(&leaves_real_line)
}

/// The real and imaginary parts, for an expression whose parts that vary are in their real domains.
pub(crate) fn complex_parts(expr: &Expr) -> Option<(Expr, Expr)> {
    if !may_be_complex(expr) {
        return Some((expr.clone(), Expr::zero()));
    }
    real_and_imaginary(expr).or_else(|| {
        let unit = Expr::dummy("i", Facts::COMPLEX);
        linear_coefficients(&expand(expr).subs(&Expr::i(), &unit), &unit)
            .filter(|(re, im)| !may_be_complex(re) && !may_be_complex(im))
    })
}

fn unknown_side() -> Stop {
    Error::unsolved("could not place the point beside a branch cut").into()
}

impl Expansion<'_> {
    /// Whether a point lies on a cut, and is not one of its ends.
    pub fn is_on_cut(&mut self, cut: Cut, point: &Expr) -> Outcome<bool> {
        let Some((re, im)) = complex_parts(point) else {
            // A complex parameter is generic, and so is off the cut.
            let is_generic = point.symbols().iter().any(|symbol| !symbol.is_real());
            let is_off_both_axes = axiom_numeric::enclose(point, 64)
                .is_ok_and(|value| !value.re.contains_zero() && !value.im.contains_zero());
            if is_generic || is_off_both_axes {
                return Ok(false);
            }
            return Err(unknown_side());
        };

        let (along, across) = match cut {
            Cut::ImaginaryOutsideUnit | Cut::ImaginaryInsideUnit => (im, re),
            _ => (re, im),
        };
        if !self.coefficients.is_zero(&across)? {
            self.coefficients.require_nonzero(&across)?;
            return Ok(false);
        }

        let mut is_negative = |expr: Expr| Outcome::Ok(self.coefficients.sign(&expr)?.is_lt());
        match cut {
            Cut::None | Cut::NotAnalytic => Ok(false),
            Cut::Below(end) => is_negative(along - end),
            Cut::Above(end) => is_negative(end - along),
            Cut::NegativeUnlessWholeOrder => is_negative(along),
            Cut::BelowMinusInverseE => is_negative(along + exp(-1)),
            Cut::RealOutsideUnit | Cut::ImaginaryOutsideUnit => is_negative(1 - &along * &along),
            Cut::RealInsideUnit | Cut::ImaginaryInsideUnit => is_negative(&along * &along - 1),
            Cut::RealOutsideZeroToOne => is_negative(&along * (1 - &along)),
            Cut::NegativeValuesOf(_) => Err(unknown_side()),
        }
    }

    /// Notes where the parameters keep the argument of a function with a cut real. Elsewhere it may
    /// cross the cut, as `ln(a + w)` crosses that of `atan` when `a` is -1.
    pub fn note_real_argument(&mut self, cut: Cut, argument: &Expr) -> Outcome<()> {
        if matches!(cut, Cut::None | Cut::NotAnalytic) || argument.is_real() {
            return Ok(());
        }
        let series = self.of(argument)?;
        let mut domain = Domain::of(argument);
        for (_, coefficient) in &series.terms {
            domain.add_all_of(coefficient);
        }
        let at_point = domain
            .real
            .iter()
            .map(|need| need.subs(self.w, &Expr::zero()));
        let open: Vec<Expr> = at_point
            .filter(|need| !need.is_constant() && is_in_users_variables(need))
            .filter(|need| decide(need).is_none())
            .collect();

        if !open.is_empty() && !self.keeps_clear_of(cut, &series) {
            open.into_iter().for_each(notes::condition);
        }
        Ok(())
    }

    /// Whether the first term of a series keeps it off a cut, whatever the parameters are.
    fn keeps_clear_of(&mut self, cut: Cut, series: &Series) -> bool {
        let Some((exponent, first)) = series.terms.first() else {
            return false;
        };
        match cut {
            Cut::Below(0) if first.is_positive() => true,
            Cut::RealOutsideUnit | Cut::ImaginaryOutsideUnit if exponent.is_positive() => true,
            _ => {
                exponent.is_zero()
                    && first.is_constant()
                    && !first.is_one()
                    && *first != -1
                    && matches!(self.is_on_cut(cut, first), Ok(false))
            }
        }
    }

    /// The sign of the imaginary part of a series, for every small enough `w`.
    pub fn side_of_real_axis(&mut self, series: &Series) -> Outcome<Ordering> {
        for (_, coefficient) in &series.terms {
            let (_, im) = complex_parts(coefficient).ok_or_else(unknown_side)?;
            if !self.coefficients.is_zero(&im)? {
                return Ok(self.coefficients.sign(&im)?);
            }
        }
        match series.order {
            None => Ok(Ordering::Equal),
            Some(_) if self.limit < MAX_REAL_TERMS => Err(Stop::NeedsMoreTerms),
            Some(_) => Err(unknown_side()),
        }
    }
}
