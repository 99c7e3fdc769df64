//! An integrand as `rational*unit`, where `unit*dx` is a product of powers of polynomials in `t`
//! times `dt`, up to a factor that is constant on each interval.
//!
//! Answers are written in *stand-ins*: a symbol for each polynomial under a root. Where the real
//! domain proves one positive, its stand-in is, and the constructors then split and cancel its
//! powers. So only what is true on that domain cancels.

use axiom_algebra::{Ring, is_rational, shorter, sign};
use axiom_core::{Expr, Facts, Func, Kind, distribute, mul, pow, sqrt};
use axiom_poly::RatFun;

use super::Flaw;
use super::change::Change;
use super::domain::Samples;
use crate::fractions::{Polynomial, ring_in};

/// One hyperexponential part of an integrand, and the means to write its antiderivative.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub change: &'a Change,
    pub samples: &'a Samples,
    /// Its variable is `t`.
    pub ring: Ring,
    pub rational: RatFun,
    /// The monic irreducible polynomials of the unit, with their exponents. None is whole.
    pub branches: Vec<(Polynomial, RatFun)>,
    /// `dt/dx`, in stand-ins.
    pub slope: Expr,
    /// The unit is `scale*radicals`. The radicals are in stand-ins.
    scale: RatFun,
    radicals: Expr,
    /// Each polynomial that has a stand-in.
    atoms: Vec<(RatFun, Expr)>,
    /// The square of the companion, and what stands in for the companion.
    companion: Option<(RatFun, Expr)>,
}

/// The degrees of the numerator and the denominator together.
fn degree(value: &RatFun) -> u32 {
    value.numerator().degree(0) + value.denominator().degree(0)
}

/// Divides by `divisor` or multiplies by it while that cancels it wholly. Gives the power.
fn divide_out(value: &mut RatFun, divisor: &RatFun) -> i64 {
    let mut power = 0;
    for direction in [1, -1] {
        while degree(value) >= degree(divisor) {
            let smaller = &*value / divisor.pow(direction);
            if degree(&smaller) + degree(divisor) != degree(value) {
                break;
            }
            (*value, power) = (smaller, power + direction);
        }
    }
    power
}

/// The irreducible factors of a rational function, with negative multiplicities below the line.
pub(super) fn factors(value: &RatFun) -> Vec<(Polynomial, i64)> {
    let (above, below) = value.to_fraction(0);
    let signed = |part: Polynomial, sign: i64| {
        let factors = if part.is_constant() {
            Vec::new()
        } else {
            part.factor()
        };
        factors
            .into_iter()
            .map(move |(factor, times)| (factor, sign * i64::from(times)))
    };
    signed(above, 1).chain(signed(below, -1)).collect()
}

/// `product^exponent`, with each positive factor under a power of its own.
pub(super) fn power(product: &Expr, exponent: &Expr) -> Expr {
    let (coefficient, _) = product.coefficient_and_factors();
    let size = Expr::from(coefficient.abs());
    let (positive, others): (Vec<_>, Vec<_>) = (product / &size)
        .factors()
        .iter()
        .cloned()
        .partition(Expr::is_positive);
    let parts = positive.into_iter().chain([size, mul(others)]);
    mul(parts.map(|part| pow(part, exponent)))
}

/// The value, if it is a whole number.
pub(super) fn as_whole(value: &RatFun) -> Option<i64> {
    value.as_number()?.to_i64()
}

impl<'a> Frame<'a> {
    /// The integrand as one frame, or as two if it has an even and an odd part in the companion.
    pub fn all_of(change: &'a Change, samples: &'a Samples) -> Option<Vec<Self>> {
        let mut empty = Self {
            change,
            samples,
            ring: ring_in(&change.t),
            rational: RatFun::one(),
            branches: Vec::new(),
            slope: Expr::one(),
            scale: RatFun::one(),
            radicals: Expr::one(),
            atoms: Vec::new(),
            companion: None,
        };
        if let Some((w, square)) = &change.companion {
            empty.companion = Some((empty.ring.convert(square)?, w.clone()));
        }
        for polynomial in &change.positive {
            let value = empty.ring.convert(polynomial)?;
            empty.atoms.push((value, Expr::dummy("p", Facts::POSITIVE)));
        }

        let (rational, radicals) = change
            .integrand
            .partition_factors(|factor| empty.is_rational(factor));
        let parts = empty.by_parity(&rational)?;
        empty.name_radicands(&radicals)?;
        empty.slope = empty.in_stand_ins(&change.slope)?;

        let w = change
            .companion
            .as_ref()
            .map_or_else(Expr::one, |(w, _)| w.clone());
        let nonzero = parts
            .into_iter()
            .zip([Expr::one(), w])
            .filter(|(part, _)| !part.is_zero());
        let frame = |(rational, w): (RatFun, Expr)| {
            let mut frame = Self {
                rational,
                ..empty.clone()
            };
            let radicals = w * &radicals;
            frame.radicals = frame.in_stand_ins(&radicals)?;
            frame.gather(&(radicals / &change.slope), &RatFun::one())?;
            frame.lower_branches(as_whole);
            Some(frame)
        };
        nonzero.map(frame).collect()
    }

    fn variables(&self) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let companion = self.change.companion.iter().map(|(w, _)| w);
        companion.chain([&self.change.t])
    }

    fn varies(&self, expr: &Expr) -> bool {
        self.variables().any(|variable| expr.contains(variable))
    }

    fn is_rational(&self, expr: &Expr) -> bool {
        self.variables().all(|variable| is_rational(expr, variable))
    }

    /// `[a, b]` for a rational expression `a + w*b`, where `a` and `b` are functions of `t`.
    fn by_parity(&mut self, expr: &Expr) -> Option<[RatFun; 2]> {
        let Some((w, square)) = self
            .change
            .companion
            .as_ref()
            .filter(|(w, _)| expr.contains(w))
        else {
            return Some([self.ring.rational(expr)?, RatFun::zero()]);
        };
        if !self.is_rational(expr) {
            return None;
        }
        let mirrored = expr.subs(w, &-w);
        let [even, odd] = [(expr + &mirrored) / 2, (expr - mirrored) / (2 * w)].map(|part| {
            let in_squares = self.ring.convert(&part)?;
            self.ring
                .rational(&self.ring.quotient(&in_squares).subs(w, &sqrt(square)))
        });
        Some([even?, odd?])
    }

    /// A rational function of `t`, and whether the expression is that times the companion.
    fn of_one_parity(&mut self, expr: &Expr) -> Option<(RatFun, bool)> {
        match self.by_parity(expr)? {
            [even, odd] if odd.is_zero() && !even.is_zero() => Some((even, false)),
            [even, odd] if even.is_zero() && !odd.is_zero() => Some((odd, true)),
            _ => None,
        }
    }

    /// Gives a stand-in to the part of each radicand whose sign is not plain.
    fn name_radicands(&mut self, radicals: &Expr) -> Option<()> {
        let mut powers = radicals.find_all(|node| {
            node.as_power().is_some_and(|(base, exponent)| {
                !exponent.is_integer() && self.varies(base) && self.is_rational(base)
            })
        });
        powers.sort_by_key(|power| (!power.children()[1].is_constant(), power.size()));
        for power in powers {
            let (base, exponent) = power.as_power()?;
            let (radicand, is_odd) = self.of_one_parity(base)?;
            // A symbolic exponent may be whole, and then the base may be negative.
            self.name_radicand(radicand, is_odd, exponent.as_number().is_some());
        }
        Some(())
    }

    fn name_radicand(&mut self, mut rest: RatFun, is_odd: bool, is_positive: bool) {
        for (atom, stand_in) in &self.atoms {
            if stand_in.is_positive() {
                divide_out(&mut rest, atom);
            }
        }
        let mut unknown = RatFun::one();
        for (factor, times) in factors(&rest) {
            let (primitive, written) = self.ring.primitive(&factor);
            rest = rest / primitive.to_ratfun(0).pow(times);
            if self.is_definite(&primitive) || sign(&written).is_some_and(|sign| sign.is_gt()) {
                if !written.is_positive() {
                    self.atoms
                        .push((primitive.to_ratfun(0), Expr::dummy("p", Facts::POSITIVE)));
                }
            } else if times % 2 != 0 {
                unknown = unknown * primitive.to_ratfun(0);
            }
        }

        let Some(direction) = sign(&self.ring.expr(&rest)).map(|sign| sign as i64) else {
            return;
        };
        let facts = if is_positive {
            Facts::POSITIVE
        } else {
            Facts::REAL
        };
        match &mut self.companion {
            Some((_, stand_in)) if is_odd && !stand_in.is_positive() && !stand_in.is_negative() => {
                if unknown.is_one() && is_positive {
                    *stand_in = direction * Expr::dummy("w", facts);
                }
            }
            Some((_, stand_in)) if is_odd && stand_in.is_negative() => {}
            _ if unknown.is_one() => {}
            _ => self
                .atoms
                .push((unknown * direction, Expr::dummy("p", facts))),
        }
    }

    /// Whether a polynomial is a quadratic that is positive everywhere.
    fn is_definite(&self, polynomial: &Polynomial) -> bool {
        let [c, b, a] = polynomial.coefficients() else {
            return false;
        };
        let is_positive =
            |value: &RatFun| sign(&self.ring.expr(value)).is_some_and(|sign| sign.is_gt());
        is_positive(a) && is_positive(&(a * c * 4 - b.pow(2)))
    }

    /// A product of powers of rational functions, with the stand-ins put in. It is the same function.
    fn in_stand_ins(&mut self, expr: &Expr) -> Option<Expr> {
        match expr.kind() {
            _ if !self.varies(expr) => Some(expr.clone()),
            Kind::Product(_) => expr.try_map_children(|factor| self.in_stand_ins(factor)),
            Kind::Power([base, exponent]) if !self.varies(exponent) => {
                Some(power(&self.in_stand_ins(base)?, exponent))
            }
            _ => {
                let (value, is_odd) = self.of_one_parity(expr)?;
                let companion = self.companion().filter(|_| is_odd);
                Some(self.written(&value) * companion.map_or_else(Expr::one, |(_, w)| w))
            }
        }
    }

    /// Adds to the branches those of `expr^exponent`.
    fn gather(&mut self, expr: &Expr, exponent: &RatFun) -> Option<()> {
        match expr.kind() {
            _ if !self.varies(expr) => {}
            Kind::Product(parts) => parts
                .iter()
                .try_for_each(|part| self.gather(part, exponent))?,
            Kind::Power([base, own]) if !self.varies(own) => {
                let exponent = self.ring.convert(own)? * exponent;
                self.gather(base, &exponent)?;
            }
            _ => {
                let (value, is_odd) = self.of_one_parity(expr)?;
                self.add_branches(&value, exponent);
                if is_odd {
                    let square = self.companion.as_ref()?.0.clone();
                    self.add_branches(&square, &(exponent / 2));
                }
            }
        }
        Some(())
    }

    fn add_branches(&mut self, value: &RatFun, exponent: &RatFun) {
        for (factor, times) in factors(value) {
            match self.branches.iter_mut().find(|(known, _)| *known == factor) {
                Some((_, total)) => *total = &*total + exponent * times,
                None => self.branches.push((factor, exponent * times)),
            }
        }
    }

    /// Moves a whole power of each branch from the unit to the rational part. `shift` gives that
    /// power from the exponent.
    pub fn lower_branches(&mut self, mut shift: impl FnMut(&RatFun) -> Option<i64>) {
        for (polynomial, exponent) in &mut self.branches {
            if let Some(whole) = shift(exponent).filter(|whole| whole.abs() <= 1000) {
                let moved = polynomial.to_ratfun(0).pow(whole);
                self.rational = &self.rational * &moved;
                self.scale = &self.scale / moved;
                *exponent = &*exponent - whole;
            }
        }
        self.branches.retain(|(_, exponent)| !exponent.is_zero());
    }

    /// Whether there is at most the square root of a quadratic.
    pub fn is_elementary(&self) -> bool {
        self.radicand_degree().is_some_and(|degree| degree <= 2)
    }

    /// The degree of the polynomial under the root, if every branch is a square root.
    pub fn radicand_degree(&self) -> Option<usize> {
        let degree = |(polynomial, exponent): &(Polynomial, RatFun)| {
            as_whole(&(exponent * 2)).map(|_| polynomial.degree())
        };
        self.branches.iter().map(degree).sum()
    }

    /// This part of the integrand, in `x`.
    pub fn integrand(&mut self) -> Expr {
        let integrand = self.times_unit(&self.rational.clone());
        self.in_x(&integrand)
    }

    /// `rational*unit`, in stand-ins.
    pub fn times_unit(&mut self, rational: &RatFun) -> Expr {
        self.written(&(rational * &self.scale)) * &self.radicals
    }

    /// The square of the companion, and the companion in stand-ins.
    pub fn companion(&self) -> Option<(RatFun, Expr)> {
        self.companion.clone()
    }

    /// A rational function of `t` as a product, in stand-ins.
    pub fn written(&mut self, value: &RatFun) -> Expr {
        if value.is_zero() || !value.contains(0) || self.ring.algebraic_generators(value).is_empty()
        {
            return self.written_whole(value);
        }
        // Reducing the radicals among the constants would hide the factors, so they are found first.
        let (mut plain, mut constant, mut parts) = (RatFun::one(), value.clone(), Vec::new());
        for (factor, times) in factors(value) {
            let factor = self.ring.primitive(&factor).0.to_ratfun(0);
            constant = constant / factor.pow(times);
            if self.ring.algebraic_generators(&factor).is_empty() {
                plain = plain * factor.pow(times);
            } else {
                parts.push(pow(self.written_whole(&factor), times));
            }
        }
        mul(parts) * self.written_whole(&(plain * constant))
    }

    fn written_whole(&mut self, value: &RatFun) -> Expr {
        let mut rest = self.reduced(value);
        if rest.is_zero() {
            return Expr::zero();
        }
        let squared = self.companion.iter().map(|(square, w)| (square, pow(w, 2)));
        let atoms = self
            .atoms
            .iter()
            .map(|(atom, stand_in)| (atom, stand_in.clone()));
        let powers = squared
            .chain(atoms)
            .map(|(atom, name)| pow(name, divide_out(&mut rest, atom)));
        mul(powers.collect::<Vec<_>>()) * self.ring.short_factors(&rest)
    }

    /// The same value, with the powers of the radicals among the constants reduced.
    pub fn reduced(&mut self, value: &RatFun) -> RatFun {
        self.ring.reduce(value).unwrap_or_else(|| value.clone())
    }

    /// An expression in stand-ins, as a function of `x`.
    pub fn in_x(&self, expr: &Expr) -> Expr {
        let value = |(atom, name): &(RatFun, Expr)| (name.clone(), self.ring.expr(atom));
        let mut pairs: Vec<_> = self.atoms.iter().map(value).collect();
        if let (Some((_, stand_in)), Some((w, _))) = (&self.companion, &self.change.companion) {
            let (direction, name) = stand_in.split_coefficient();
            pairs.push((name, Expr::from(direction) * w));
        }
        let back = self.change.back.iter();
        let restored = back.fold(expr.subs_all(&pairs), |expr, (name, value)| {
            expr.subs(name, value)
        });
        restored.rewrite(&mut |node| {
            let (base, exponent) = node
                .as_power()
                .filter(|(_, exponent)| exponent.is_product())?;
            Some(pow(base, shorter(exponent.clone(), distribute(exponent))))
        })
    }

    /// Whether a factor in stand-ins may jump where the integrand does not. The powers of the
    /// integrand's own radicands break only where it does.
    pub fn flaw_of(&self, factor: &Expr) -> Flaw {
        let own = self.radicals.find_all(|node| node.as_power().is_some());
        let is_own = |base: &Expr| own.iter().any(|power| power.children()[0] == *base);
        let names = self
            .atoms
            .iter()
            .chain(&self.companion)
            .flat_map(|(_, name)| name.symbols());
        let names: Vec<Expr> = names.chain([self.change.t.clone()]).collect();

        let may_jump = |node: &Expr| match node.kind() {
            _ if !names.iter().any(|name| node.contains(name)) => false,
            Kind::Call(Func::Abs | Func::Sign, _) => true,
            Kind::Power([base, exponent]) => {
                !exponent.is_integer() && !base.is_positive() && !is_own(base)
            }
            _ => false,
        };
        if factor.any(&may_jump) {
            Flaw::Jumps
        } else {
            Flaw::None
        }
    }

    /// Whether an antiderivative may jump where the variable turns back or passes infinity, as a
    /// sine or a tangent does. It cannot if the companion keeps its sign on the real domain, or if
    /// only amplitudes that are linear in `x` enter the special functions.
    pub fn wraps_around(&self, found: &Expr) -> bool {
        let may_turn = self
            .companion
            .as_ref()
            .is_some_and(|(_, w)| !w.is_positive() && !w.is_negative());
        let is_linear = |call: &Expr| match call.as_call() {
            Some((Func::EllipticF | Func::IncompleteE | Func::IncompletePi, [.., phi, _])) => {
                !phi.calls(|_| true)
            }
            _ => false,
        };
        may_turn
            && !found
                .find_all(Expr::is_higher_function)
                .iter()
                .all(is_linear)
    }

    /// The roots of a monic polynomial of degree 1 or 2. A square root becomes a new constant.
    pub fn roots(&mut self, polynomial: &Polynomial) -> Option<Vec<RatFun>> {
        match polynomial.coefficients() {
            [constant, _] => Some(vec![-constant]),
            [constant, linear, _] => {
                let centre = -linear / 2;
                let square = self.reduced(&(centre.pow(2) - constant));
                let radius = self.square_root(&square)?;
                Some(vec![&centre + &radius, centre - radius])
            }
            _ => None,
        }
    }

    /// Either square root of a constant.
    pub fn square_root(&mut self, constant: &RatFun) -> Option<RatFun> {
        let root = crate::constants::root(&self.ring.expr(constant), 2);
        self.ring.convert(&root).filter(|root| !root.is_zero())
    }
}
