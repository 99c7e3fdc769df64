//! Limits as a positive variable grows without bound, by Gruntz's algorithm.
//!
//! The most rapidly varying parts (the MRV set) are rewritten in terms of one of them, `w`, which
//! tends to zero. The leading term of the series in `w` decides the limit, or leaves a coefficient
//! that varies more slowly, whose limit is found in the same way.
//!
//! For `exp(x)*(exp(1/x + exp(-x)) - exp(1/x))`, the MRV set is `exp(x)` and `exp(-x)`. With
//! `w = exp(-x)` the expression is `(exp(1/x + w) - exp(1/x))/w`, which is `exp(1/x) + O(w)`. The
//! MRV set of that coefficient is `x`, and with `w = 1/x` it is `1 + O(w)`. So the limit is 1.
//!
//! To follow a limit, print the expression and the result of each call of `find_leading_term`.
//!
//! Source: Gruntz, "On computing limits in a symbolic manipulation system", ETH Zurich, 1996.

use std::cmp::Ordering;

use axiom_algebra::{is_zero, refine, sign};
use axiom_core::{
    Error, Expr, Facts, Kind, Result, UnknownFunction, exp, ln, pow, real_and_imaginary,
};
use rustc_hash::FxHashMap;

use crate::expansion::{Coefficients, Expansion, note_nonzero, unknown_sign};
use crate::prepare::Oscillation;
use crate::series::{Stop, rank};

const MAX_DEPTH: usize = 60;

/// Past this many terms, a series that is still all remainder is suspected of being zero.
const TERMS_BEFORE_ZERO_TEST: usize = 6;

/// The name of an exponential that is kept as it stands. A canonical one gives up each logarithm in
/// its exponent as a factor, and what is left may then vary as fast as `w`.
pub(crate) const HELD_EXPONENTIAL: &str = "held exponential";

/// The state of one limit, as `x` tends to infinity.
pub(crate) struct Gruntz {
    pub x: Expr,
    /// Stand-ins that are known only to lie between -1 and 1.
    pub bounded: Vec<Expr>,
    pub oscillations: Vec<Oscillation>,
    pub prepared: FxHashMap<Expr, Expr>,
    leading_terms: FxHashMap<Expr, (Expr, Ordering)>,
    depth: usize,
}

impl Gruntz {
    pub fn new() -> Self {
        Self {
            x: Expr::dummy("x", Facts::POSITIVE),
            bounded: Vec::new(),
            oscillations: Vec::new(),
            prepared: FxHashMap::default(),
            leading_terms: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Whether the expression holds a bounded stand-in.
    pub fn oscillates(&self, expr: &Expr) -> bool {
        self.bounded.iter().any(|quantity| expr.contains(quantity))
    }

    /// The limit of a prepared expression. It may hold bounded stand-ins.
    pub fn limit(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.is_free_of(&self.x) {
            return refine(expr);
        }
        if *expr == self.x {
            return Ok(Expr::infinity());
        }
        match self.leading_term(expr)? {
            (_, Ordering::Greater) => Ok(Expr::zero()),
            (coefficient, Ordering::Equal) => self.limit(&coefficient),
            (coefficient, Ordering::Less) if coefficient.contains(&Expr::i()) => {
                self.complex_infinity(&coefficient)
            }
            (coefficient, Ordering::Less) => {
                Ok(Expr::infinity() * Gruntz::sign(self, &coefficient)? as i64)
            }
        }
    }

    /// Infinity in the direction of a coefficient that may not be real.
    fn complex_infinity(&mut self, coefficient: &Expr) -> Result<Expr> {
        if coefficient.contains(&self.x) {
            let (inner, _) = self.leading_term(coefficient)?;
            return self.complex_infinity(&inner);
        }
        match real_and_imaginary(coefficient) {
            Some((re, im)) if is_zero(&im) == Some(true) => {
                Ok(Expr::infinity() * Gruntz::sign(self, &re)? as i64)
            }
            _ if self.oscillates(coefficient) || is_zero(coefficient) != Some(false) => {
                Err(unknown_sign(coefficient))
            }
            _ => {
                note_nonzero(coefficient);
                Ok(coefficient * Expr::infinity())
            }
        }
    }

    /// The sign that a prepared expression ends up with.
    pub fn sign(&mut self, expr: &Expr) -> Result<Ordering> {
        match expr.kind() {
            _ if expr.is_positive() => Ok(Ordering::Greater),
            _ if expr.is_free_of(&self.x) => sign(expr).ok_or_else(|| unknown_sign(expr)),
            Kind::Product(factors) if expr.is_free_of(&Expr::i()) => {
                let signs = factors
                    .iter()
                    .map(|factor| Ok(Gruntz::sign(self, factor)? as i8))
                    .collect::<Result<Vec<_>>>()?;
                Ok(signs.iter().product::<i8>().cmp(&0))
            }
            _ if expr
                .as_exp()
                .is_some_and(|exponent| exponent.is_free_of(&Expr::i())) =>
            {
                Ok(Ordering::Greater)
            }
            _ => {
                let (coefficient, _) = self.leading_term(expr)?;
                Gruntz::sign(self, &coefficient)
            }
        }
    }

    /// The leading coefficient and the sign of its exponent.
    fn leading_term(&mut self, expr: &Expr) -> Result<(Expr, Ordering)> {
        if let Some(known) = self.leading_terms.get(expr) {
            return Ok(known.clone());
        }
        if self.depth >= MAX_DEPTH {
            return Err(Error::unsolved("the limit did not settle"));
        }
        self.depth += 1;
        let found = self.find_leading_term(expr);
        self.depth -= 1;
        self.leading_terms.insert(expr.clone(), found.clone()?);
        found
    }

    fn find_leading_term(&mut self, expr: &Expr) -> Result<(Expr, Ordering)> {
        let mrv = self.mrv(expr)?;
        if mrv.is_empty() {
            return Ok((expr.clone(), Ordering::Equal));
        }

        let w = Expr::dummy("w", Facts::POSITIVE);
        let x = self.x.clone();
        let (rewritten, logarithm) = if mrv == [x.clone()] {
            // With x = 1/w, and x standing afresh for its own logarithm. No exponential is there to
            // be rewritten.
            (expr.subs(&x, &(1 / &w)), -x)
        } else if mrv.contains(&x) {
            // Putting exp(x) for x keeps the limit, and makes every member an exponential.
            let raised = expr.subs(&x, &exp(&x));
            let mrv = self.mrv(&raised)?;
            self.rewrite(&raised, &mrv, &w)?
        } else {
            self.rewrite(expr, &mrv, &w)?
        };
        self.expand(expr, &rewritten, &w, &logarithm)
    }

    /// The leading term of `rewritten`, which is `expr` in terms of `w`.
    fn expand(
        &mut self,
        expr: &Expr,
        rewritten: &Expr,
        w: &Expr,
        logarithm: &Expr,
    ) -> Result<(Expr, Ordering)> {
        Expansion::new(w, logarithm, self, 2).until_enough(|expansion| {
            let outcome = expansion
                .of(rewritten)
                .and_then(|mut series| expansion.leading(&mut series));
            let leading = match outcome {
                Err(Stop::NeedsMoreTerms)
                    if expansion.limit >= TERMS_BEFORE_ZERO_TEST && is_zero(expr) == Some(true) =>
                {
                    None
                }
                Err(Stop::NeedsMoreTerms) if expansion.limit > 60 => {
                    return Err(Error::unsolved("no leading term was found").into());
                }
                other => other?,
            };
            Ok(leading.map_or(
                (Expr::zero(), Ordering::Equal),
                |(exponent, coefficient)| (coefficient, rank(&exponent, &Expr::zero())),
            ))
        })
    }

    /// The expression in terms of `w`, and `ln(w)`.
    fn rewrite(&mut self, expr: &Expr, mrv: &[Expr], w: &Expr) -> Result<(Expr, Expr)> {
        let exponent_of = |member: &Expr| {
            member
                .as_exp()
                .cloned()
                .ok_or_else(|| Error::unsolved("the limit did not settle"))
        };
        // The smallest member holds no other.
        let smallest = mrv.iter().min_by_key(|member| member.size());
        let chosen = exponent_of(smallest.expect("the set is not empty"))?;
        let logarithm = if Gruntz::sign(self, &chosen)?.is_gt() {
            -chosen
        } else {
            chosen
        };

        // Each member is a power of w, times something that varies more slowly.
        let powers = mrv
            .iter()
            .map(|member| self.limit(&(exponent_of(member)? / &logarithm)))
            .collect::<Result<Vec<_>>>()?;
        if powers
            .iter()
            .any(|power| self.oscillates(power) || power.has_infinity())
        {
            return Err(Error::unsolved("an exponent oscillates"));
        }

        let make = |index: usize, exponent: Expr| {
            let slower = axiom_core::distribute(&(exponent - &powers[index] * &logarithm));
            held_exponential(slower, w) * pow(w, &powers[index])
        };
        Ok((replace(expr, mrv, &make), logarithm))
    }

    /// The most rapidly varying parts: `x` itself, or exponentials whose exponents are unbounded.
    fn mrv(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        if expr.is_free_of(&self.x) {
            return Ok(Vec::new());
        }
        let is_candidate = match expr.as_exp() {
            Some(exponent) => self.limit(exponent)?.is_infinite(),
            None => *expr == self.x,
        };
        let mut best = if is_candidate {
            vec![expr.clone()]
        } else {
            Vec::new()
        };

        for child in expr.children() {
            let mut other = self.mrv(child)?;
            let order = match (best.first(), other.first()) {
                (_, None) => Ordering::Greater,
                (None, _) => Ordering::Less,
                _ if other.iter().any(|member| best.contains(member)) => Ordering::Equal,
                (Some(ours), Some(theirs)) => self.compare_growth(ours, theirs)?,
            };
            match order {
                Ordering::Less => best = other,
                Ordering::Equal => {
                    other.retain(|member| !best.contains(member));
                    best.append(&mut other);
                }
                Ordering::Greater => {}
            }
        }
        Ok(best)
    }

    /// Which of two members varies more rapidly, by the limit of the ratio of their logarithms.
    fn compare_growth(&mut self, a: &Expr, b: &Expr) -> Result<Ordering> {
        let logarithm = |member: &Expr| member.as_exp().cloned().unwrap_or_else(|| ln(member));
        let ratio = self.limit(&(logarithm(a) / logarithm(b)))?;
        Ok(if ratio.is_infinite() {
            Ordering::Greater
        } else if Coefficients::is_zero(self, &ratio)? {
            Ordering::Less
        } else {
            Ordering::Equal
        })
    }
}

fn held_exponential(exponent: Expr, w: &Expr) -> Expr {
    if exponent.is_free_of(w) {
        return exp(exponent);
    }
    let function = UnknownFunction {
        name: HELD_EXPONENTIAL.into(),
        orders: vec![0],
    };
    Expr::unknown(function, vec![exponent])
}

/// Puts `make(index, exponent)` for each exponential of the MRV set, from the inside out.
fn replace(expr: &Expr, mrv: &[Expr], make: &dyn Fn(usize, Expr) -> Expr) -> Expr {
    match mrv.iter().position(|member| member == expr) {
        Some(index) => make(index, replace(&expr.children()[1], mrv, make)),
        None => expr.map_children(|child| replace(child, mrv, make)),
    }
}

impl Coefficients for Gruntz {
    fn is_zero(&mut self, coefficient: &Expr) -> Result<bool> {
        // A stand-in for an oscillation passes the test as not zero, which `require_nonzero` makes
        // safe.
        let has_tail = coefficient.any(&|node| matches!(node.kind(), Kind::Unknown(..)));
        let verdict = if has_tail { None } else { is_zero(coefficient) };
        match verdict {
            Some(verdict) => Ok(verdict),
            None if coefficient.contains(&self.x) => Ok(axiom_algebra::normal(coefficient)
                .is_zero()
                || Gruntz::sign(self, coefficient)?.is_eq()),
            None => is_zero(coefficient).ok_or_else(|| {
                Error::unsolved(format!("could not decide whether {coefficient} is zero"))
            }),
        }
    }

    fn sign(&mut self, coefficient: &Expr) -> Result<Ordering> {
        Gruntz::sign(self, coefficient)
    }

    fn require_nonzero(&mut self, coefficient: &Expr) -> Result<()> {
        if self.oscillates(coefficient) {
            return Gruntz::sign(self, coefficient).map(drop);
        }
        note_nonzero(coefficient);
        Ok(())
    }
}
