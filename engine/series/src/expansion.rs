//! Expands an expression as a series in a small positive `w`: sums, products, powers and
//! logarithms.

use std::cmp::Ordering;

use axiom_algebra::{checked_call, checked_power, is_zero, sign};
use axiom_core::function::Cut;
use axiom_core::{Constant, Error, Expr, Func, Kind, Result, budget, exp, ln, notes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cuts::may_be_complex;
use crate::series::{Outcome, Series, Stop, rank};

const MAX_TERMS: usize = 4096;

/// What is known about coefficients. In a limit they may still depend on its variable.
pub(crate) trait Coefficients {
    fn is_zero(&mut self, coefficient: &Expr) -> Result<bool> {
        is_zero(coefficient).ok_or_else(|| {
            Error::unsolved(format!("could not decide whether {coefficient} is zero"))
        })
    }

    fn sign(&mut self, coefficient: &Expr) -> Result<Ordering> {
        sign(coefficient).ok_or_else(|| unknown_sign(coefficient))
    }

    /// Called before dividing by a coefficient that is not identically zero.
    fn require_nonzero(&mut self, coefficient: &Expr) -> Result<()> {
        note_nonzero(coefficient);
        Ok(())
    }
}

pub(crate) fn unknown_sign(expr: &Expr) -> Error {
    Error::unsolved(format!("the result depends on the sign of {expr}"))
        .with_hint("state it first, as in assume(a > 0)")
}

/// Whether an expression holds none of the stand-ins that an algorithm made.
pub(crate) fn is_in_users_variables(expr: &Expr) -> bool {
    let is_users = |symbol: &Expr| symbol.as_symbol().is_some_and(axiom_core::Symbol::is_users);
    expr.symbols().iter().all(is_users)
}

/// Records as a condition each factor in the user's variables that may be zero.
pub(crate) fn note_nonzero(coefficient: &Expr) {
    for factor in coefficient.factors() {
        let (base, exponent) = factor.base_and_exponent();
        let is_users = is_in_users_variables(base);
        if !base.is_constant() && !exponent.is_negative() && is_users && sign(base).is_none() {
            notes::condition(base.nonzero());
        }
    }
}

/// One attempt at an expansion, with a fixed number of terms and the series of the parts seen so
/// far.
pub(crate) struct Expansion<'a> {
    pub w: &'a Expr,
    /// What stands for `ln(w)` in coefficients.
    pub logarithm: &'a Expr,
    pub coefficients: &'a mut dyn Coefficients,
    /// How many terms each part keeps.
    pub limit: usize,
    pub known: FxHashMap<Expr, Series>,
    /// The parts that may not be real, even if all their known terms are.
    pub complex: FxHashSet<Expr>,
    /// Whether there is such a part in the node that is being expanded.
    pub is_complex: bool,
}

/// A series as `coefficient*w^exponent*(1 + rest)`.
pub(crate) struct Factored {
    pub coefficient: Expr,
    pub exponent: Expr,
    pub rest: Series,
}

impl<'a> Expansion<'a> {
    pub fn new(
        w: &'a Expr,
        logarithm: &'a Expr,
        coefficients: &'a mut dyn Coefficients,
        limit: usize,
    ) -> Self {
        Self {
            w,
            logarithm,
            coefficients,
            limit,
            known: FxHashMap::default(),
            complex: FxHashSet::default(),
            is_complex: false,
        }
    }

    /// Runs `work` with more and more terms until they are enough.
    pub fn until_enough<T>(mut self, mut work: impl FnMut(&mut Self) -> Outcome<T>) -> Result<T> {
        while self.limit <= MAX_TERMS {
            self.known.clear();
            self.is_complex = false;
            match budget::attempt(u64::MAX, || work(&mut self))? {
                Ok(found) => return Ok(found),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::NeedsMoreTerms) => self.limit += 2 + self.limit / 2,
            }
        }
        Err(Error::limit(format!(
            "the series needs more than {MAX_TERMS} terms"
        )))
    }

    /// The series of an expression.
    pub fn of(&mut self, expr: &Expr) -> Outcome<Series> {
        if let Some(known) = self.known.get(expr) {
            self.is_complex |= self.complex.contains(expr);
            return Ok(known.clone());
        }

        let outer = std::mem::take(&mut self.is_complex);
        let series = self.of_node(expr)?;
        let has_complex_term = || series.terms.iter().any(|(_, term)| may_be_complex(term));
        let is_complex = !expr.is_real() && (self.is_complex || has_complex_term());
        if is_complex {
            self.complex.insert(expr.clone());
        }
        self.is_complex = outer || is_complex;

        self.known.insert(expr.clone(), series.clone());
        Ok(series)
    }

    fn of_node(&mut self, expr: &Expr) -> Outcome<Series> {
        Ok(match expr.kind() {
            _ if expr.is_free_of(self.w) => Series::constant(expr.clone().defined()?),
            Kind::Sum(terms) => {
                let parts: Outcome<Vec<_>> = terms.iter().map(|term| self.of(term)).collect();
                Series::sum(&parts?, self.limit)
            }
            Kind::Product(factors) => {
                let mut product = self.of(&factors[0])?;
                for factor in &factors[1..] {
                    product = product.times(&self.of(factor)?, self.limit);
                }
                product
            }
            Kind::Power([base, exponent]) if exponent.is_free_of(self.w) => {
                if !exponent.is_integer() {
                    self.note_real_argument(Cut::Below(0), base)?;
                }
                let base = self.of(base)?;
                self.power(base, exponent)?
            }
            Kind::Power([base, exponent]) => {
                let logarithm = if base.is(Constant::E) {
                    self.of(exponent)?
                } else {
                    if base.is_free_of(self.w) {
                        note_nonzero(base);
                    }
                    self.of(&ln(base))?.times(&self.of(exponent)?, self.limit)
                };
                self.exponential(logarithm)?
            }
            Kind::Call(function, arguments) => self.call(*function, arguments)?,
            Kind::Unknown(function, arguments) => self.unknown(function, arguments)?,
            // Any other leaf that holds w is w itself.
            _ => Series::monomial(Expr::one(), Expr::one()),
        })
    }

    /// Expands a formula in `u`, where `u` is the given series.
    pub fn formula(&mut self, text: &'static str, u: &Series) -> Outcome<Series> {
        let stand_in = self.stand_in(u);
        self.of(&axiom_core::formula(text, &[("u", &stand_in)]))
    }

    /// An opaque expression whose expansion is `series`.
    pub fn stand_in(&mut self, series: &Series) -> Expr {
        let name = axiom_core::UnknownFunction {
            name: "series".into(),
            orders: vec![0, 0],
        };
        let stand_in = Expr::unknown(
            name,
            vec![self.w.clone(), Expr::dummy("u", axiom_core::Facts::COMPLEX)],
        );
        self.known.insert(stand_in.clone(), series.clone());
        if self.is_complex {
            self.complex.insert(stand_in.clone());
        }
        stand_in
    }

    /// Drops leading terms that are zero in disguise, as far as the exponent `until`.
    pub fn strip(&mut self, series: &mut Series, until: Option<&Expr>) -> Outcome<()> {
        while let Some((exponent, coefficient)) = series.terms.first()
            && until.is_none_or(|until| rank(exponent, until).is_lt())
            && self.coefficients.is_zero(coefficient)?
        {
            series.terms.remove(0);
        }
        Ok(())
    }

    /// The first exponent and coefficient; `None` for an exact zero.
    pub fn leading(&mut self, series: &mut Series) -> Outcome<Option<(Expr, Expr)>> {
        self.strip(series, None)?;
        if series.terms.is_empty() && series.order.is_some() {
            Err(Stop::NeedsMoreTerms)
        } else {
            Ok(series.terms.first().cloned())
        }
    }

    /// Takes out the leading term, which must be proved not zero.
    pub fn factored(&mut self, mut series: Series) -> Outcome<Factored> {
        let (exponent, coefficient) = self
            .leading(&mut series)?
            .ok_or_else(|| Error::undefined("division by zero"))?;
        self.coefficients.require_nonzero(&coefficient)?;
        series.terms.remove(0);
        Ok(Factored {
            rest: series.scaled(&(1 / &coefficient), &-&exponent),
            coefficient,
            exponent,
        })
    }

    /// The constant term and the vanishing rest, or `None` if the series grows without bound.
    pub fn centre(&mut self, series: &Series) -> Outcome<Option<(Expr, Series)>> {
        let (mut rest, zero) = (series.clone(), Expr::zero());
        self.strip(&mut rest, Some(&zero))?;
        match rest
            .terms
            .first()
            .map(|(exponent, _)| rank(exponent, &zero))
        {
            Some(Ordering::Less) => Ok(None),
            Some(Ordering::Equal) => Ok(Some((rest.terms.remove(0).1, rest))),
            _ if rest.start().is_some_and(|start| rank(start, &zero).is_le()) => {
                Err(Stop::NeedsMoreTerms)
            }
            _ => Ok(Some((zero, rest))),
        }
    }

    /// A power whose exponent is free of `w`.
    pub fn power(&mut self, base: Series, power: &Expr) -> Outcome<Series> {
        if let Some(count @ 1..=8) = power.as_i64() {
            return Ok((1..count).fold(base.clone(), |product, _| product.times(&base, self.limit)));
        }
        if base.start().is_none() && power.is_positive() {
            return Ok(base);
        }

        let parts = self.factored(base)?;
        let branch = if power.is_integer() {
            Expr::one()
        } else {
            exp(power * self.branch_correction(&parts)?)
        };
        let scale = checked_power(&parts.coefficient, power)? * branch;
        Ok(parts
            .rest
            .binomial(power, self.limit)
            .scaled(&scale, &(parts.exponent * power)))
    }

    /// The exponential of a series that does not grow like a power.
    pub fn exponential(&mut self, series: Series) -> Outcome<Series> {
        let (mut constant, rest) = self.centre(&series)?.ok_or_else(essential_singularity)?;
        let mut shift = Expr::zero();
        // In x^x and the like the constant term holds ln(w), which is a power of w once
        // exponentiated.
        if self
            .logarithm
            .as_symbol()
            .is_some_and(|symbol| &*symbol.name == "logarithm")
            && constant.contains(self.logarithm)
        {
            (constant, shift) = axiom_core::linear_coefficients(&constant, self.logarithm)
                .ok_or_else(essential_singularity)?;
        }
        Ok(rest.exp(self.limit).scaled(&exp(constant), &shift))
    }

    /// The principal logarithm.
    pub fn logarithm_of(&mut self, series: Series) -> Outcome<Series> {
        let parts = self.factored(series)?;
        let constant = checked_call(Func::Ln, std::slice::from_ref(&parts.coefficient))?
            + &parts.exponent * self.logarithm
            + self.branch_correction(&parts)?;
        Ok(Series::constant(constant).plus(&parts.rest.ln_1p(self.limit)))
    }

    /// `-2*pi*i` if the series reaches the negative axis from below, where `ln(c*(1 + h))` is not
    /// `ln(c) + ln(1 + h)`.
    fn branch_correction(&mut self, parts: &Factored) -> Outcome<Expr> {
        let is_exact = parts.rest.start().is_none();
        if !self.is_complex || is_exact || !self.is_on_cut(Cut::Below(0), &parts.coefficient)? {
            return Ok(Expr::zero());
        }
        // The coefficient is negative, so the series is on the other side from `h`.
        Ok(match self.side_of_real_axis(&parts.rest)? {
            Ordering::Greater => -2 * Expr::pi() * Expr::i(),
            _ => Expr::zero(),
        })
    }
}

pub(crate) fn essential_singularity() -> Error {
    Error::unsolved(
        "no series was found: the function may oscillate, or change faster than any power",
    )
    .with_hint("use limit")
}
