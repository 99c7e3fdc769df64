//! Linear equations of any order: a basis of the homogeneous solutions, and one particular
//! solution.
//!
//! `y'' + y = x` has the characteristic roots `i` and `-i`, so the basis `cos(x)` and `sin(x)`; the
//! operator method adds `x`. A forcing term that it does not cover goes to variation of parameters.

use std::cmp::Ordering;

use axiom_algebra::{
    Matrix, Over, is_rational, normal, note_nonzero, polynomial_roots, shorter, simplify,
    to_exponentials,
};
use axiom_core::{
    Expr, Facts, Func, add, budget, call, coefficients, cos, exp, expand, linear_coefficients, ln,
    notes, pow, real_and_imaginary, sin,
};

use super::Equation;
use super::ansatz::relations;
use crate::formal::{
    combination, exp_of_integral, independent_of, integral, polynomial, real_form, slope, try_sum,
    vanishes,
};

/// The powers of the variable that are tried in a particular solution.
const ANSATZ_POWERS: std::ops::RangeInclusive<i64> = -3..=6;

/// The sum of each coefficient times its derivative equals `forcing`. The last coefficient is 1.
pub(super) struct Linear {
    pub coefficients: Vec<Expr>,
    pub forcing: Expr,
    pub x: Expr,
}

/// The solutions for a characteristic polynomial, in real form where its roots show their
/// conjugates.
pub(super) fn exponential_basis(dense: &[Expr], t: &Expr) -> Option<Vec<Expr>> {
    let roots = notes::quietly(|| polynomial_roots(dense, Over::Complexes)).ok()?;
    // For the values of the parameters at which two roots meet, the basis is another.
    if !dense.iter().all(Expr::is_constant) {
        for (index, (first, _)) in roots.iter().enumerate() {
            for (second, _) in &roots[..index] {
                note_nonzero(&simplify(&pow(first - second, 2)));
            }
        }
    }

    let parts = |root: &Expr| {
        if root.has_inexact() && !root.is_real() {
            return Some((call(Func::Re, [root]), call(Func::Im, [root])));
        }
        real_and_imaginary(root).filter(|_| dense.iter().all(Expr::is_real))
    };
    let is_lower =
        |im: &Expr| axiom_algebra::sign(im).map_or_else(|| im.looks_negative(), Ordering::is_lt);

    let mut basis = Vec::new();
    for (root, times) in &roots {
        // Of two conjugate roots, the lower gives the cosine and the upper the sine.
        let solution = match parts(root).filter(|(_, im)| !im.is_zero()) {
            Some((re, im)) if is_lower(&im) => exp(re * t) * cos(-im * t),
            Some((re, im)) => exp(re * t) * sin(im * t),
            None => exp(root * t),
        };
        basis.extend((0..i64::from(*times)).map(|power| pow(t, power) * &solution));
    }
    Some(basis)
}

/// Writes each `exp(k*logarithm)` as a power of the `base` whose logarithm that symbol stands for.
pub(super) fn as_powers(solution: &Expr, logarithm: &Expr, base: &Expr) -> Expr {
    solution.rewrite(&mut |node| {
        let exponent = node.as_exp().filter(|e| e.contains(logarithm))?;
        Some(pow(base, normal(&(exponent / logarithm))))
    })
}

impl Linear {
    /// `None` if the equation is not linear.
    pub fn of(equation: &Equation) -> Option<Self> {
        let (mut rest, mut found) = (equation.expr.clone(), Vec::new());
        for jet in &equation.jets {
            let mut dense = coefficients(&rest, jet)
                .filter(|dense| dense.len() <= 2)?
                .into_iter();
            rest = dense.next().unwrap_or_else(Expr::zero);
            let coefficient = dense.next().unwrap_or_else(Expr::zero);
            if equation.jets.iter().any(|jet| coefficient.contains(jet)) {
                return None;
            }
            found.push(coefficient);
        }
        let leading = found.last().filter(|leading| !leading.is_zero())?.clone();
        Some(Self {
            coefficients: found.iter().map(|c| normal(&(c / &leading))).collect(),
            forcing: -rest / leading,
            x: equation.x.clone(),
        })
    }

    fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    fn is_constant(&self) -> bool {
        self.coefficients
            .iter()
            .all(|coefficient| coefficient.is_free_of(&self.x))
    }

    /// The general solution, with one of the `constants` for each order.
    pub fn general(&self, constants: &[Expr]) -> Option<Expr> {
        let basis = self.basis()?;
        Some(combination(constants, &basis) + self.particular(&basis)?)
    }

    /// As many independent solutions of the homogeneous equation as its order.
    pub fn basis(&self) -> Option<Vec<Expr>> {
        let basis = match &self.coefficients[..] {
            [rate, _] => vec![exp_of_integral(&-rate, &self.x)?],
            _ if self.is_constant() => exponential_basis(&self.coefficients, &self.x)?,
            _ if let Some(basis) = self.euler() => basis,
            [q, p, _] => super::second_order::basis(p, q, &self.x)?,
            [zero, higher @ ..] if zero.is_zero() => {
                let rates = Self {
                    coefficients: higher.to_vec(),
                    forcing: Expr::zero(),
                    x: self.x.clone(),
                }
                .basis()?;
                rates
                    .iter()
                    .map(|rate| integral(rate, &self.x))
                    .chain([Some(Expr::one())])
                    .collect::<Option<_>>()?
            }
            _ => self.rescaled()?,
        };

        Some(
            basis
                .iter()
                .map(|solution| solution.split_factors(&self.x).1)
                .collect(),
        )
    }

    /// `y = g*z` removes the second highest derivative, and may leave constant coefficients.
    fn rescaled(&self) -> Option<Vec<Expr>> {
        let (x, order) = (&self.x, self.order());
        let rate = -&self.coefficients[order - 1] / order as i64;
        // The derivatives of g, each over g.
        let next = |ratio: &Expr| Some(normal(&(slope(ratio, x)? + ratio * &rate)));
        let ratios: Vec<Expr> = std::iter::successors(Some(Expr::one()), next)
            .take(order + 1)
            .collect();
        let coefficient = |k: usize| {
            let term = |j: usize| {
                Some(
                    &self.coefficients[j]
                        * call(Func::Binomial, [j as i64, k as i64])
                        * ratios.get(j - k)?,
                )
            };
            independent_of(
                &add((k..=order).map(term).collect::<Option<Vec<_>>>()?),
                &[x],
            )
        };

        let basis = exponential_basis(
            &(0..=order).map(coefficient).collect::<Option<Vec<_>>>()?,
            x,
        )?;
        let scale = exp_of_integral(&rate, x)?;
        Some(basis.iter().map(|solution| solution * &scale).collect())
    }

    /// Each coefficient is a constant over a power of one line, so powers of that line are
    /// solutions.
    fn euler(&self) -> Option<Vec<Expr>> {
        let (x, order) = (&self.x, self.order());
        let (index, first) = self
            .coefficients
            .iter()
            .enumerate()
            .find(|(_, c)| c.contains(x))?;
        let line = normal(&(first * (index as i64 - order as i64) / slope(first, x)?));
        linear_coefficients(&line, x).filter(|(_, slope)| slope.is_one())?;
        let (r, t) = (
            Expr::dummy("r", Facts::COMPLEX),
            Expr::dummy("t", Facts::REAL),
        );

        let (mut falling, mut indicial) = (Expr::one(), Expr::zero());
        for (index, coefficient) in self.coefficients.iter().enumerate() {
            indicial = indicial
                + independent_of(
                    &normal(&(coefficient * pow(&line, (order - index) as i64))),
                    &[x],
                )? * &falling;
            falling = falling * (&r - index as i64);
        }

        let basis = exponential_basis(&coefficients(&indicial, &r)?, &t)?;
        Some(
            basis
                .iter()
                .map(|solution| as_powers(solution, &t, &line).subs(&t, &ln(&line)))
                .collect(),
        )
    }

    fn particular(&self, basis: &[Expr]) -> Option<Expr> {
        let is_switch = |node: &Expr| {
            matches!(node.as_call(), Some((Func::Heaviside | Func::Dirac, _)))
                && node.contains(&self.x)
        };
        if !self.forcing.any(&is_switch) {
            return self.smooth_particular(&self.forcing, basis);
        }
        try_sum(expand(&self.forcing).terms(), |term| {
            match term.factors().iter().find(|factor| is_switch(factor)) {
                Some(switch) => self.response(switch, &(term / switch), basis),
                None => self.smooth_particular(term, basis),
            }
        })
    }

    /// The response to `switch*amplitude`. After a step it starts from rest, and after an impulse
    /// with a jump in its highest derivative.
    fn response(&self, switch: &Expr, amplitude: &Expr, basis: &[Expr]) -> Option<Expr> {
        let x = &self.x;
        let (offset, rate) = linear_coefficients(&switch.children()[0], x)
            .filter(|(_, rate)| *rate == 1 || *rate == -1)?;
        let moment = -offset / rate;

        // The free part makes up these values of the derivatives at that moment.
        let (step, forced, wanted) = if switch.argument_of(Func::Dirac).is_some() {
            let mut wanted = vec![Expr::zero(); self.order()];
            wanted[self.order() - 1] = amplitude.subs(x, &moment);
            (call(Func::Heaviside, [x - &moment]), Expr::zero(), wanted)
        } else {
            let forced = self.smooth_particular(amplitude, basis)?;
            let derivatives = self.wronskian(std::slice::from_ref(&forced))?;
            let wanted = derivatives
                .iter()
                .map(|row| -row[0].subs(x, &moment))
                .collect();
            (switch.clone(), forced, wanted)
        };

        let matrix = Matrix::new(self.wronskian(basis)?)
            .ok()?
            .map(|entry| entry.subs(x, &moment));
        let weights = matrix.solve(&wanted, basis).ok()??;
        Some(step * simplify(&(forced + combination(&weights, basis))))
    }

    /// A row for each derivative below the order.
    fn wronskian(&self, functions: &[Expr]) -> Option<Vec<Vec<Expr>>> {
        let next = |row: &Vec<Expr>| row.iter().map(|entry| slope(entry, &self.x)).collect();
        let rows: Vec<_> = std::iter::successors(Some(functions.to_vec()), next)
            .take(self.order())
            .collect();
        (rows.len() == self.order()).then_some(rows)
    }

    fn smooth_particular(&self, forcing: &Expr, basis: &[Expr]) -> Option<Expr> {
        use Func::*;
        if forcing.is_zero() {
            return Some(Expr::zero());
        }
        // An antiderivative need not be continuous across a jump of the integrand.
        if forcing.calls(|f| matches!(f, Heaviside | Dirac | Sign | Floor | Ceil | Piecewise | Mod))
        {
            return None;
        }
        if self.is_constant()
            && let Some(solution) = self.by_operator(forcing)
        {
            return Some(solution);
        }
        // Integrals of special functions are seldom found, and the search for them is slow.
        let is_special = |f| {
            matches!(
                f,
                Hypergeom
                    | EntireHypergeom
                    | HyperU
                    | BesselJ
                    | BesselI
                    | AiryAi
                    | Ei
                    | Li
                    | Erf
                    | Erfi
            )
        };
        if basis.iter().any(|solution| solution.calls(is_special)) {
            return self
                .by_ansatz(forcing)
                .or_else(|| self.by_variation_of_parameters(forcing, basis));
        }
        self.by_variation_of_parameters(forcing, basis)
            .or_else(|| self.by_ansatz(forcing))
    }

    /// Looks for a solution among the calls and radicals of the forcing, each times powers of `x`.
    fn by_ansatz(&self, forcing: &Expr) -> Option<Expr> {
        let x = &self.x;
        let shape = |term: &Expr| term.partition_factors(|factor| !is_rational(factor, x)).0;
        let both = [expand(forcing), expand(&slope(forcing, x)?)];
        let mut shapes: Vec<Expr> = both.iter().flat_map(Expr::terms).map(shape).collect();
        shapes.sort();
        shapes.dedup();
        let multiples = |shape: &Expr| ANSATZ_POWERS.map(|k| shape * pow(x, k)).collect::<Vec<_>>();
        let terms: Vec<Expr> = shapes.iter().flat_map(multiples).collect();

        let image = |term: &Expr| {
            let derivatives = std::iter::successors(Some(term.clone()), |last| slope(last, x));
            add(self
                .coefficients
                .iter()
                .zip(derivatives)
                .map(|(c, d)| c * d))
        };
        let search = || {
            let columns: Vec<Expr> = terms.iter().map(image).chain([-forcing]).collect();
            relations(&columns, &[x])
        };
        let found = budget::attempt(budget::ODE_ANSATZ, search).ok()?;
        let weights = found
            .iter()
            .find(|weights| !weights[terms.len()].is_zero())?;
        Some(simplify(
            &(combination(weights, &terms) / &weights[terms.len()]),
        ))
    }

    fn by_variation_of_parameters(&self, forcing: &Expr, basis: &[Expr]) -> Option<Expr> {
        let mut sides = vec![Expr::zero(); self.order()];
        sides[self.order() - 1] = Expr::one();
        let wronskian = Matrix::new(self.wronskian(basis)?).ok()?;
        let rates = notes::quietly(|| wronskian.solve(&sides, basis)).ok()??;
        let total = try_sum(rates.iter().zip(basis), |(rate, solution)| {
            Some(solution * integral(&simplify(&(rate * forcing)), &self.x)?)
        })?;
        let total = simplify(&expand(&total));

        // Terms that solve the homogeneous equation may be left to the constants.
        let is_own = |term: &&Expr| !basis.contains(&term.split_factors(&self.x).1);
        let own = add(expand(&total).terms().iter().filter(is_own).cloned());
        Some(shorter(total, own))
    }

    /// For a sum of terms `x^m*exp(k*x)`: `P(D)` acts on `u*exp(k*x)` as `P(D + k)` acts on `u`.
    fn by_operator(&self, forcing: &Expr) -> Option<Expr> {
        let terms = expand(&to_exponentials(forcing));
        let total = try_sum(terms.terms(), |term| self.invert_operator(term))?;
        let is_real = forcing.is_free_of(&Expr::i()) && self.coefficients.iter().all(Expr::is_real);
        Some(if is_real {
            real_form(&expand(&total))
        } else {
            total
        })
    }

    fn invert_operator(&self, term: &Expr) -> Option<Expr> {
        let (x, d) = (&self.x, Expr::dummy("d", Facts::COMPLEX));
        let (exponential, mut rest) = term.partition_factors(|factor| {
            factor
                .as_power()
                .is_some_and(|(base, exponent)| base.is_free_of(x) && exponent.contains(x))
        });
        let powers = exponential.factors().iter().filter_map(Expr::as_power);
        let exponent = add(powers.map(|(base, exponent)| exponent * ln(base)));
        let rate = slope(&exponent, x).filter(|rate| rate.is_free_of(x))?;
        let length = coefficients(&rest, x)?.len();

        // P(D + k) is D^resonance times an operator that can be inverted on polynomials.
        let shifted = coefficients(&polynomial(&self.coefficients, &(&d + &rate)), &d)?;
        let resonance = shifted
            .iter()
            .position(|coefficient| !vanishes(coefficient))?;
        let (lead, higher) = (normal(&shifted[resonance]), &shifted[resonance + 1..]);
        note_nonzero(&real_form(&(&lead * lead.subs(&Expr::i(), &-Expr::i()))));

        // Each round solves for the top term, and leaves a remainder of lower degree.
        let mut u = Expr::zero();
        for _ in 0..length {
            let step = expand(&(&rest * normal(&pow(&lead, -1))));
            let derivatives = std::iter::successors(slope(&step, x), |last| slope(last, x));
            rest = expand(&-add(higher
                .iter()
                .zip(derivatives)
                .map(|(c, derivative)| c * derivative)));
            u = u + step;
        }
        for _ in 0..resonance {
            u = add(coefficients(&u, x)?
                .iter()
                .zip(1i64..)
                .map(|(c, k)| c * pow(x, k) / k));
        }
        Some(u * exponential)
    }
}
