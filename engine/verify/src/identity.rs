//! Equalities of numbers, and identities. An identity is judged where both sides are defined and
//! real.

use axiom_algebra::{Domain, exact, is_zero};
use axiom_core::{Error, Expr, Func, Kind, Result, abs, call, linear_coefficients};

use crate::verdict::{Proof, brief, describe_point};
use crate::{Judge, Method, Verdict};
use axiom_solve::region::{
    Point, Region, Sample, evaluator_at, has_unknown_function, is_saturated, narrowed, sample,
    value_at,
};

/// The fewest points at which the sides must agree for a sampled verdict.
const LEAST_SAMPLES: usize = 8;

/// What the sample points have said about an identity.
struct Tally<'a> {
    sides: [&'a Expr; 2],
    difference: &'a Expr,
    /// In a real claim, a point with a complex side is no counterexample.
    is_real: bool,
    agreed: usize,
    /// The agreements at which no function is close to its limit, until there are enough.
    telling: usize,
    unclear: usize,
}

impl<'a> Tally<'a> {
    fn new(sides: [&'a Expr; 2], difference: &'a Expr, region: &Region) -> Self {
        let is_real = region.variables.iter().all(Expr::is_real)
            && !sides.iter().any(|side| side.contains(&Expr::i()));
        Self {
            sides,
            difference,
            is_real,
            agreed: 0,
            telling: 0,
            unclear: 0,
        }
    }

    /// Counts one point, and says whether it could be evaluated. `Err` is a refutation.
    fn test(&mut self, point: Point) -> std::result::Result<bool, Box<Verdict>> {
        let is_complex = |side: &&Expr| {
            evaluator_at(&point, 64)
                .and_then(|mut at| at.enclose(side).ok())
                .is_some_and(|value| !value.im.contains_zero())
        };
        match sample(self.difference, &point) {
            Sample::Agrees => {
                self.agreed += 1;
                if self.telling < LEAST_SAMPLES && !is_saturated(self.difference, &point) {
                    self.telling += 1;
                }
            }
            Sample::Differs if self.is_real && self.sides.iter().any(is_complex) => {
                self.unclear += 1
            }
            Sample::Differs => {
                return Err(counterexample(self.sides[0], self.sides[1], &point).into());
            }
            Sample::Unclear => {
                self.unclear += 1;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The chain of identities that leads from one side to the other, if the sides have a function and
/// the e-graph finds one. It explains a proof by normal forms, which shows a reader nothing.
fn by_rewrites(left: &Expr, right: &Expr) -> Option<Verdict> {
    if left == right || [left, right].iter().all(|side| !side.calls(|_| true)) {
        return None;
    }
    let search = || axiom_algebra::rewrites_between(left, right);
    let rules =
        axiom_core::budget::attempt(axiom_core::budget::CANCELLING_TERMS, search).ok()??;
    Some(Verdict::proved(format!(
        "the difference reduces to 0 wherever both sides are defined, by these identities in turn: {}",
        rules.join(", ")
    )))
}

impl Judge<'_, '_> {
    /// Judges `left = right` on a domain: by a proof if there is one, else by sampling.
    pub(crate) fn equal(&mut self, left: &Expr, right: &Expr, domain: &Domain) -> Result<Verdict> {
        let (left, right) = (&exact(left), &exact(right));
        if left.has_infinity() || right.has_infinity() {
            return equal_infinities(left, right);
        }

        let difference = with_tails(&(left - right));
        if difference.calls(|function| function == Func::Dirac) {
            return self.equal_with_impulses(&difference, domain);
        }
        let region = Region::new(&[left, right], domain);
        if region.variables.is_empty() && difference.is_constant() {
            return self.equal_numbers(left, right);
        }
        if has_unknown_function(&difference) {
            return match is_zero(&difference) {
                Some(true) => Ok(Verdict::proved("the difference reduces to 0")),
                Some(false) => Ok(Verdict::refuted(format!(
                    "the sides differ by {}",
                    brief(&difference)
                ))),
                None => Err(Error::unsolved(
                    "the identity was neither proved nor refuted",
                )),
            };
        }

        let mut points = region.points(&difference).peekable();
        if points.peek().is_none() {
            if !self.cases.is_empty() && region.is_empty() {
                return Ok(crate::conditions::no_value());
            }
            return Err(Error::unsolved(
                "no point was found at which both sides are defined and real",
            ));
        }
        if self.method != Method::Numeric && is_zero(&difference) == Some(true) {
            return Ok(by_rewrites(left, right).unwrap_or_else(|| {
                Verdict::proved("the difference reduces to 0 wherever both sides are defined")
            }));
        }

        let differs = |point: &Point| matches!(sample(&difference, point), Sample::Differs);
        if let Some(point) = region
            .points_at_whole_exponents(&[left, right], domain)
            .into_iter()
            .find(differs)
        {
            return Ok(counterexample(left, right, &point));
        }

        let base = points.peek().cloned().unwrap_or_default();
        let mut tally = Tally::new([left, right], &difference, &region);
        if let Some(refutation) = points.find_map(|point| tally.test(point).err()) {
            return Ok(*refutation);
        }

        // None was found, so the costlier proofs are worth trying.
        if let [n] = &region.variables[..]
            && let Some(proof) =
                crate::inequality::by_residues(&axiom_core::call(Func::Equal, [left, right]), n)
        {
            return Ok(proof);
        }
        if self.method != Method::Numeric && is_zero(&narrowed(&difference, &region)) == Some(true)
        {
            return Ok(Verdict::proved(
                "the difference reduces to 0 where both sides are defined and real",
            ));
        }

        // The sides may differ on a piece of the domain that no sample has met.
        let pieces = region.pieces(&difference, &base);
        let may_jump =
            difference.calls(|function| function.may_jump() || function == Func::Piecewise);
        let mut has_gaps = pieces.has_gaps;
        for point in pieces.points {
            // A boundary at an irrational place follows from its sides, unless the formula jumps.
            let is_needed = may_jump || point.iter().all(|(_, value)| value.as_number().is_some());
            match tally.test(point) {
                Err(refutation) => return Ok(*refutation),
                Ok(is_clear) => has_gaps |= is_needed && !is_clear,
            }
        }

        // Agreement at some whole numbers says little about the others.
        let is_arithmetic = difference
            .calls(|function| matches!(function, Func::Mod | Func::Floor | Func::Ceil))
            && region.variables.iter().any(Expr::is_integer);
        if self.method == Method::Symbolic
            || has_gaps
            || is_arithmetic
            || tally.telling < LEAST_SAMPLES
            || tally.unclear > tally.agreed / 4
        {
            return Err(Error::unsolved(
                "the identity was neither proved nor refuted",
            ));
        }
        Ok(Verdict::new(
            true,
            Proof::Sampled,
            format!(
                "the sides agree to 150 digits at {} points, on every piece of the domain",
                tally.agreed
            ),
        ))
    }

    /// Judges `difference = 0` where it holds impulses, which no sample point sees.
    fn equal_with_impulses(&mut self, difference: &Expr, domain: &Domain) -> Result<Verdict> {
        let undecided = || Error::unsolved("the impulses could not be compared");
        let mut regular = difference.clone();
        let mut weights: Vec<(Point, Expr)> = Vec::new();
        for impulse in difference.find_all(|node| node.argument_of(Func::Dirac).is_some()) {
            let argument = &impulse.children()[0];
            let (rest, factor) = linear_coefficients(&regular, &impulse).ok_or_else(undecided)?;
            let [x] = &argument.symbols()[..] else {
                return is_zero(difference)
                    .filter(|vanishes| *vanishes && is_zero(&factor) == Some(true))
                    .map(|_| Verdict::proved("the difference reduces to 0"))
                    .ok_or_else(undecided);
            };
            let (constant, slope) = linear_coefficients(argument, x).ok_or_else(undecided)?;
            let place = vec![(x.clone(), -constant / &slope)];
            let weight = value_at(&(factor / abs(slope)), &place).ok_or_else(undecided)?;

            regular = rest;
            match weights.iter_mut().find(|(known, _)| *known == place) {
                Some((_, total)) => *total = &*total + weight,
                None => weights.push((place, weight)),
            }
        }

        for (place, weight) in weights {
            let is_allowed = Region::new(&[&place[0].0], &Domain::default()).admits(&place);
            if is_allowed && !is_zero(&weight).ok_or_else(undecided)? {
                let text = format!(
                    "the sides differ by an impulse at {}",
                    describe_point(&place)
                );
                return Ok(Verdict::refuted(text).at(&place));
            }
        }
        self.equal(&regular, &Expr::zero(), domain)
    }

    /// Judges an equality without variables.
    fn equal_numbers(&mut self, left: &Expr, right: &Expr) -> Result<Verdict> {
        let difference = with_tails(&(left - right));
        let is_estimate = difference
            .any(&|part| matches!(part.kind(), Kind::Computed(number) if !number.is_rigorous()));
        match is_zero(&difference) {
            Some(true) => Ok(Verdict::proved("the difference is exactly 0")),
            Some(false) if is_estimate => Err(Error::unsolved(format!(
                "the sides seem to differ by {}, but that rests on an error estimate",
                brief(&difference)
            ))),
            Some(false) => {
                let proof = if difference.as_number().is_some() {
                    Proof::Exact
                } else {
                    Proof::Interval
                };
                let sides = format!(
                    "the left side is {} and the right side is {}",
                    with_decimal(left),
                    with_decimal(right)
                );
                let mut verdict = Verdict::new(
                    false,
                    proof,
                    sides + &agreement(left, &difference).unwrap_or_default(),
                );
                verdict.counterexample =
                    vec![("left".into(), brief(left)), ("right".into(), brief(right))];
                Ok(verdict)
            }
            None if self.method != Method::Symbolic
                && !is_saturated(&difference, &Vec::new())
                && matches!(sample(&difference, &Vec::new()), Sample::Agrees) =>
            {
                Ok(Verdict::new(
                    true,
                    Proof::Sampled,
                    "the sides agree to 150 digits; no proof was found",
                ))
            }
            None => Err(Error::unsolved(
                "the equality was neither proved nor refuted",
            )),
        }
    }
}

/// Writes `erf(u)` as `1 - erfc(u)` if that is shorter, since a tail keeps its digits.
fn with_tails(difference: &Expr) -> Expr {
    if !difference.calls(|function| function == Func::Erf) {
        return difference.clone();
    }
    let rewritten = difference.replace(&mut |node| {
        let argument = node.argument_of(Func::Erf)?;
        Some(1 - call(Func::Erfc, [argument]))
    });
    std::cmp::min_by_key(
        difference.clone(),
        axiom_core::distribute(&rewritten),
        |form| form.terms().len(),
    )
}

/// Judges an equality in which infinity appears.
fn equal_infinities(left: &Expr, right: &Expr) -> Result<Verdict> {
    let is_plain = |side: &Expr| !side.has_infinity() || side.is_constant() && side.is_infinite();
    if left != right && !(is_plain(left) && is_plain(right)) {
        return Err(Error::unsolved(
            "the equality was neither proved nor refuted",
        ));
    }
    let sides = format!(
        "the left side is {} and the right side is {}",
        brief(left),
        brief(right)
    );
    Ok(Verdict::new(left == right, Proof::Exact, sides))
}

/// A number for a message, followed by its decimal where that says more.
fn with_decimal(number: &Expr) -> String {
    let text = brief(number);
    match axiom_algebra::decimal(number, 12) {
        Ok(decimal) if !text.ends_with(&decimal) => format!("{text} (about {decimal})"),
        _ => text,
    }
}

/// How many leading digits the sides share, if they share some.
fn agreement(left: &Expr, difference: &Expr) -> Option<String> {
    let relative: f64 = {
        let text = axiom_algebra::decimal(
            &(axiom_core::ln(axiom_core::abs(difference / left)) / axiom_core::ln(10)),
            8,
        )
        .ok()?;
        text.parse().ok()?
    };
    (relative < -2.0).then(|| {
        format!(
            "; they agree to about {} digits (use ≈ for a rounded value)",
            (-relative) as u64
        )
    })
}

/// The refutation at a point where the sides are known to differ.
fn counterexample(left: &Expr, right: &Expr, point: &Point) -> Verdict {
    let side = |side: &Expr| {
        value_at(side, point).map_or_else(|| "another value".into(), |value| brief(&value))
    };
    let explanation = format!(
        "at {} the left side is {} and the right side is {}",
        describe_point(point),
        side(left),
        side(right)
    );
    let is_rational =
        value_at(&(left - right), point).is_some_and(|difference| difference.as_number().is_some());
    Verdict::new(
        false,
        if is_rational {
            Proof::Exact
        } else {
            Proof::Interval
        },
        explanation,
    )
    .at(point)
}
