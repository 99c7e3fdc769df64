//! Integrals of powers of linear factors, by Euler's integrals (DLMF 15.6.1 and 16.15.1):
//!
//! ```text
//! u^a*(1 - p*u)^b*(1 - q*u)^c  gives  u^(a + 1)/(a + 1)*appellf1(a + 1, -b, -c, a + 2, p*u, q*u)
//! ```
//!
//! With one factor fewer that is Gauss's function. A power `z = (t - o)^k` makes binomials linear,
//! and partial fractions in `z` then leave terms of this form. If infinity is no branch point, a
//! Möbius map moves one there, which saves a factor.

use axiom_core::{Expr, Func, call, hypergeom, mul};
use axiom_poly::RatFun;

use super::frame::{Frame, as_whole, factors, power};
use super::{Flaw, Found};
use crate::fractions::Polynomial;

/// The most terms that partial fractions may give.
const MAX_TERMS: usize = 24;

/// Appell's series is of use while one of its variables stays below this in size.
const APPELL_REACH: f64 = 0.9;

/// A root and its exponent.
type Point = (RatFun, RatFun);

/// A part `rational(z)*weight*unit` of the integrand, where `weight*unit*dx` is a multiple of the
/// product of `(z - root)^exponent` over the points, times `dz`.
#[derive(Clone)]
struct Product {
    /// `z` and the weight, as functions of the frame's variable.
    variable: RatFun,
    weight: RatFun,
    rational: RatFun,
    /// No exponent is whole.
    points: Vec<Point>,
}

pub(super) fn integrate(frame: &mut Frame) -> Option<Found> {
    // Exponents that differ by whole numbers are made equal, so that their factors can be joined.
    let mut classes: Vec<RatFun> = Vec::new();
    frame.lower_branches(|exponent| {
        let shift = classes
            .iter()
            .find_map(|class| as_whole(&(exponent - class)));
        classes.extend(shift.is_none().then(|| exponent.clone()));
        shift
    });

    let mut origins = vec![RatFun::zero()];
    for (factor, _) in &frame.branches {
        let centre = -factor.coefficient(factor.degree() - 1) / factor.degree() as i64;
        if !origins.contains(&centre) {
            origins.push(centre);
        }
    }

    let mut ways: Vec<Found> = Vec::new();
    for origin in &origins {
        let Some((step, products)) = in_powers(frame, origin, &classes) else {
            continue;
        };
        if step > 1 || origin.is_zero() {
            let whole: Option<Found> = products
                .iter()
                .map(|product| product.integrate(frame))
                .sum();
            ways.extend(whole);
        }
    }
    ways.into_iter().min_by_key(Found::rank)
}

/// The greatest `k` for which each polynomial is one in `t^k`.
fn common_step<'a>(polynomials: impl Iterator<Item = &'a Polynomial>) -> usize {
    let coefficients =
        polynomials.flat_map(|polynomial| polynomial.coefficients().iter().enumerate());
    let degrees = coefficients.filter(|(_, coefficient)| !coefficient.is_zero());
    let step = degrees.fold(axiom_core::Number::ZERO, |step, (degree, _)| {
        step.gcd(&(degree as i64).into())
    });
    step.to_i64().map_or(1, |step| step.max(1) as usize)
}

/// The coefficients of `t^(offset + step*j)`, as a polynomial in `z`.
fn section(polynomial: &Polynomial, offset: usize, step: usize) -> Polynomial {
    Polynomial::new(
        polynomial
            .coefficients()
            .iter()
            .skip(offset)
            .step_by(step)
            .cloned()
            .collect(),
    )
}

/// The integrand as products in `z = (t - origin)^k`, one for each residue of the powers of `t`.
fn in_powers(
    frame: &mut Frame,
    origin: &RatFun,
    classes: &[RatFun],
) -> Option<(usize, Vec<Product>)> {
    let mut at_origin = RatFun::zero();
    let mut groups = vec![Polynomial::one(); classes.len()];
    for (factor, exponent) in &frame.branches {
        let shifted = factor.shift(origin);
        if shifted == Polynomial::x() {
            at_origin = exponent.clone();
        } else {
            let group = &mut groups[classes.iter().position(|class| class == exponent)?];
            *group = &*group * shifted;
        }
    }

    // A pole that divides a group is completed to it, and one at the origin is set apart.
    let shifted = frame
        .rational
        .substitute(0, &(RatFun::variable(0) + origin))?;
    let (mut above, mut below) = shifted.to_fraction(0);
    let order = below
        .coefficients()
        .iter()
        .take_while(|c| c.is_zero())
        .count();
    below = section(&below, order, 1);
    let mut completed = Polynomial::one();
    for group in &groups {
        loop {
            let common = below.gcd(group);
            if common.is_constant() {
                break;
            }
            (above, below) = (above * group.quo(&common), below.quo(&common));
            completed = completed * group;
        }
    }
    let below = below * completed;
    let step = common_step(groups.iter().chain([&below]));

    let mut points = Vec::new();
    let mut rational_below = section(&below, 0, step).to_ratfun(0);
    for (group, exponent) in groups.iter().zip(classes) {
        for (factor, _) in factors(&section(group, 0, step).to_ratfun(0)) {
            let roots = frame.roots(&factor)?;
            // A pole here must be written in the same roots, or it would not be seen to be one.
            let split = roots.iter().fold(RatFun::one(), |split, root| {
                split * (RatFun::variable(0) - root)
            });
            while roots.len() > 1 && rational_below.to_poly(0)?.rem(&factor).is_zero() {
                rational_below = rational_below / factor.to_ratfun(0) * &split;
            }
            points.extend(roots.into_iter().map(|root| (root, exponent.clone())));
        }
    }

    let distance = RatFun::variable(0) - origin;
    let product = |offset: usize| {
        let power = offset as i64 - order as i64;
        let product = Product {
            variable: distance.pow(step as i64),
            weight: distance.pow(power),
            rational: section(&above, offset, step).to_ratfun(0) / &rational_below,
            points: points.clone(),
        };
        product.with_point(RatFun::zero(), (&at_origin + (power + 1)) / step as i64 - 1)
    };
    let products = (0..step)
        .map(product)
        .filter(|product| !product.rational.is_zero());
    Some((step, products.collect()))
}

impl Product {
    /// Takes in one more factor that the weight has. A whole power moves to the rational part.
    fn with_point(mut self, root: RatFun, exponent: RatFun) -> Self {
        match as_whole(&exponent) {
            Some(whole) => {
                self.weight = self.weight / (&self.variable - &root).pow(whole);
                self.rational = self.rational * (RatFun::variable(0) - root).pow(whole);
            }
            None => self.points.push((root, exponent)),
        }
        self
    }

    fn integrate(&self, frame: &mut Frame) -> Option<Found> {
        if self.points.len() > 3 {
            return None;
        }
        let about_each = |product: &Self, frame: &mut Frame| {
            let ways = (0..product.points.len()).filter_map(|origin| product.about(frame, origin));
            ways.min_by_key(Found::rank)
        };
        let direct = about_each(self, frame);
        let total = self
            .points
            .iter()
            .fold(RatFun::zero(), |total, (_, exponent)| total + exponent);
        let is_gauss = |found: &Found| !found.value.calls(|called| called == Func::AppellF1);
        if as_whole(&total).is_none() || direct.as_ref().is_some_and(is_gauss) {
            return direct;
        }

        let count = self.points.len();
        let moved = (0..count).filter_map(|far| self.moved((far + 1) % count, far, &total));
        let ways: Vec<_> = moved
            .filter_map(|product| about_each(&product, frame))
            .collect();
        ways.into_iter().chain(direct).min_by_key(Found::rank)
    }

    /// The product in the variable that is 0 at the point `near` and infinite at the point `far`.
    fn moved(&self, near: usize, far: usize, total: &RatFun) -> Option<Self> {
        let (zero, pole, w) = (
            &self.points[near].0,
            &self.points[far].0,
            RatFun::variable(0),
        );
        let image = |z: &RatFun| (z - zero) / (z - pole);
        let kept = self.points.iter().filter(|(root, _)| root != pole);
        let moved = Self {
            variable: image(&self.variable),
            weight: self.weight.clone(),
            rational: self
                .rational
                .substitute(0, &((pole * &w - zero) / (w - 1)))?,
            points: kept
                .map(|(root, exponent)| (image(root), exponent.clone()))
                .collect(),
        };
        Some(moved.with_point(RatFun::one(), -total - 2))
    }

    /// The integral in powers of the distance from one of the points.
    fn about(&self, frame: &mut Frame, origin: usize) -> Option<Found> {
        let centre = &self.points[origin].0;
        let mut terms = Vec::new();
        let mut rest = self.rational.clone();
        for (factor, order) in factors(&RatFun::from(self.rational.denominator().clone())) {
            let [constant, _] = factor.coefficients() else {
                return None;
            };
            for order in (1..=order).rev() {
                let pole = factor.to_ratfun(0).pow(order);
                let coefficient = (&rest * &pole).substitute(0, &-constant)?;
                rest = rest - &coefficient / pole;
                terms.push((coefficient, -constant, -order));
            }
        }
        let polynomial = rest.to_poly(0)?.shift(centre);
        terms.extend(
            polynomial
                .coefficients()
                .iter()
                .zip(0..)
                .map(|(c, k)| (c.clone(), centre.clone(), k)),
        );

        terms.retain(|(coefficient, ..)| !coefficient.is_zero());
        if terms.len() > MAX_TERMS {
            return None;
        }
        terms
            .iter()
            .map(|(c, root, k)| self.term(frame, origin, c, root, *k))
            .sum()
    }

    /// The integral of the part whose rational function is `coefficient*(z - root)^k`.
    fn term(
        &self,
        frame: &mut Frame,
        origin: usize,
        coefficient: &RatFun,
        root: &RatFun,
        k: i64,
    ) -> Option<Found> {
        let mut others = self.points.clone();
        match others.iter_mut().find(|(known, _)| known == root) {
            Some((_, exponent)) => *exponent = &*exponent + k,
            None => others.push((root.clone(), k.into())),
        }
        let (centre, exponent) = others.remove(origin);
        let (u, first) = (&self.variable - &centre, exponent + 1);

        // Each other point gives an upper parameter, a variable and a power to divide by.
        let (mut uppers, mut variables, mut powers) = (Vec::new(), Vec::new(), Vec::new());
        for (root, exponent) in others {
            let variable = &u / (root - &centre);
            let upper = frame.ring.expr(&-exponent);
            powers.push(power(&frame.written(&(-&variable + 1)), &upper));
            variables.push(frame.written(&variable));
            uppers.push(upper);
        }

        let part = coefficient * (&self.variable - root).pow(k) * &self.weight;
        let rational = part * u / (self.variable.derivative(0) * &first);
        let factor = frame.times_unit(&rational) / &frame.slope * mul(powers);
        let (a, c) = (frame.ring.expr(&first), frame.ring.expr(&(first + 1)));
        let function = match (&uppers[..], &variables[..]) {
            ([], _) => Expr::one(),
            ([b], [z]) => hypergeom(&[a, b.clone()], &[c], z),
            ([b1, b2], [x, y]) => call(Func::AppellF1, [&a, b1, b2, &c, x, y]),
            _ => return None,
        };
        Some(Found {
            flaw: frame
                .flaw_of(&factor)
                .max(flaw_of_variables(frame, &variables)),
            value: factor * function,
        })
    }
}

fn flaw_of_variables(frame: &Frame, variables: &[Expr]) -> Flaw {
    let variables: Vec<Expr> = variables
        .iter()
        .map(|variable| frame.in_x(variable))
        .collect();
    // With parameters, a few samples cannot show that a variable stays small.
    let stays_small = |variable: &Expr| {
        let mut sizes = frame.samples.values(variable).map(|value| value.norm());
        variable.symbols().len() == 1 && sizes.all(|size| size < APPELL_REACH)
    };
    if variables.len() > 1 && !variables.iter().any(stays_small) {
        Flaw::FarContinuation
    } else if variables
        .iter()
        .all(|variable| frame.samples.is_at_most_one(variable))
    {
        Flaw::None
    } else {
        Flaw::Complex
    }
}
