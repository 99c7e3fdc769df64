//! Limits as a positive variable grows without bound.
//!
//! The most rapidly varying exponentials are rewritten in terms of one of them, `w`, which tends to zero. The leading
//! term of the series in `w` decides the limit, or leaves a coefficient that varies more slowly.
//! Source: Gruntz, "On computing limits in a symbolic manipulation system", ETH Zurich, 1996.

use std::cmp::Ordering;

use axiom_algebra::{is_zero, refine, sign};
use axiom_core::{Error, Expr, Facts, Kind, Result, exp, ln, pow, real_and_imaginary};
use rustc_hash::FxHashMap;

use crate::expansion::{Coefficients, Expansion, note_nonzero, unknown_sign};
use crate::prepare::Oscillation;
use crate::series::{Stop, rank};

const MAX_DEPTH: usize = 60;

/// Past this many terms, a series that is still all remainder is suspected of being zero.
const TERMS_BEFORE_ZERO_TEST: usize = 6;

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

    pub fn oscillates(&self, expr: &Expr) -> bool {
        self.bounded.iter().any(|quantity| expr.contains(quantity))
    }

    /// Of a prepared expression. The result may hold bounded stand-ins.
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
            _ => Ok(coefficient * Expr::infinity()),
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
        let fastest = self.fastest(expr)?;
        if fastest.is_empty() {
            return Ok((expr.clone(), Ordering::Equal));
        }
        let w = Expr::dummy("w", Facts::POSITIVE);
        let x = self.x.clone();
        let (rewritten, logarithm) = if fastest == [x.clone()] {
            // With x = 1/w, and x standing afresh for its own logarithm. No exponential is there to be rewritten.
            (expr.subs(&x, &(1 / &w)), -x)
        } else if fastest.contains(&x) {
            let raise = |part: &Expr| part.subs(&x, &exp(&x));
            let raised = raise(expr);
            let fastest = self.fastest(&raised)?;
            self.rewrite(&raised, &fastest, &w)?
        } else {
            self.rewrite(expr, &fastest, &w)?
        };
        Expansion::new(&w, &logarithm, self, 2).until_enough(|expansion| {
            let outcome = expansion
                .of(&rewritten)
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
    fn rewrite(&mut self, expr: &Expr, fastest: &[Expr], w: &Expr) -> Result<(Expr, Expr)> {
        let exponent_of = |member: &Expr| {
            member
                .as_exp()
                .cloned()
                .ok_or_else(|| Error::unsolved("the limit did not settle"))
        };
        // The smallest member holds no other.
        let chosen = exponent_of(
            fastest
                .iter()
                .min_by_key(|member| member.size())
                .expect("the set is not empty"),
        )?;
        let logarithm = if Gruntz::sign(self, &chosen)?.is_gt() {
            -chosen
        } else {
            chosen
        };
        let powers = fastest
            .iter()
            .map(|member| self.limit(&(exponent_of(member)? / &logarithm)))
            .collect::<Result<Vec<_>>>()?;
        if powers
            .iter()
            .any(|power| self.oscillates(power) || power.has_infinity())
        {
            return Err(Error::unsolved("an exponent oscillates"));
        }
        fn replace(expr: &Expr, fastest: &[Expr], make: &dyn Fn(usize, Expr) -> Expr) -> Expr {
            match fastest.iter().position(|member| member == expr) {
                Some(index) => make(index, replace(&expr.children()[1], fastest, make)),
                None => expr.map_children(|child| replace(child, fastest, make)),
            }
        }
        let make = |index: usize, exponent: Expr| {
            exp(axiom_core::distribute(
                &(exponent - &powers[index] * &logarithm),
            )) * pow(w, &powers[index])
        };
        Ok((replace(expr, fastest, &make), logarithm))
    }

    /// The most rapidly varying parts: `x` itself, or exponentials whose exponents are unbounded.
    fn fastest(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        if expr.is_free_of(&self.x) {
            return Ok(Vec::new());
        }
        let is_candidate = *expr == self.x
            || expr
                .as_exp()
                .map(|exponent| self.is_unbounded(exponent))
                .transpose()?
                == Some(true);
        let mut best = if is_candidate {
            vec![expr.clone()]
        } else {
            Vec::new()
        };
        for child in expr.children() {
            let mut other = self.fastest(child)?;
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

    fn is_unbounded(&mut self, exponent: &Expr) -> Result<bool> {
        Ok(self.limit(exponent)?.is_infinite())
    }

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

impl Coefficients for Gruntz {
    fn is_zero(&mut self, coefficient: &Expr) -> Result<bool> {
        // A stand-in for an oscillation passes the test as not zero, which `require_nonzero` makes safe.
        let has_tail = coefficient.any(&|node| matches!(node.kind(), Kind::Unknown(..)));
        match (!has_tail).then(|| is_zero(coefficient)).flatten() {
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
