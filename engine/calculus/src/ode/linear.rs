//! Linear equations of any order: a basis of the homogeneous solutions, and one particular solution.

use axiom_algebra::{
    Matrix, Over, normal, note_nonzero, polynomial_roots, simplify, to_exponentials,
};
use axiom_core::{
    Expr, Facts, Func, add, call, coefficients, cos, exp, expand, linear_coefficients, ln, notes,
    pow, sin,
};

use super::Equation;
use crate::formal::{growth, independent_of, integral, real_form, slope, vanishes};

/// The sum of each coefficient times its derivative equals `forcing`. The last coefficient is 1.
pub(super) struct Linear {
    pub coefficients: Vec<Expr>,
    pub forcing: Expr,
    pub x: Expr,
}

/// The solutions for a characteristic polynomial, in real form where its roots show their conjugates.
pub(super) fn exponential_basis(dense: &[Expr], t: &Expr) -> Option<Vec<Expr>> {
    let roots = notes::quietly(|| polynomial_roots(dense, Over::Complexes)).ok()?;
    if !dense.iter().all(Expr::is_constant) {
        let gaps = roots.iter().enumerate().flat_map(|(at, a)| {
            roots[..at]
                .iter()
                .map(move |b| simplify(&pow(&a.0 - &b.0, 2)))
        });
        gaps.for_each(|gap| note_nonzero(&gap));
    }
    let parts = |root: &Expr| match root.has_inexact() && !root.is_real() {
        true => Some((call(Func::Re, [root]), call(Func::Im, [root]))),
        false => axiom_core::real_and_imaginary(root).filter(|_| dense.iter().all(Expr::is_real)),
    };
    let mut basis = Vec::new();
    for (root, times) in &roots {
        let wave = match parts(root).filter(|(_, im)| !im.is_zero()) {
            Some((re, im))
                if axiom_algebra::sign(&im)
                    .map_or_else(|| im.looks_negative(), |sign| sign.is_lt()) =>
            {
                exp(re * t) * cos(-im * t)
            }
            Some((re, im)) => exp(re * t) * sin(im * t),
            None => exp(root * t),
        };
        basis.extend((0..i64::from(*times)).map(|power| pow(t, power) * &wave));
    }
    Some(basis)
}

impl Linear {
    pub fn of(equation: &Equation) -> Option<Self> {
        let (mut rest, mut found) = (equation.expr.clone(), Vec::new());
        for jet in &equation.jets {
            let mut dense = coefficients(&rest, jet)
                .filter(|dense| dense.len() <= 2)?
                .into_iter();
            rest = dense.next().unwrap_or_else(Expr::zero);
            found.push(
                Some(dense.next().unwrap_or_else(Expr::zero))
                    .filter(|c| equation.jets.iter().all(|jet| c.is_free_of(jet)))?,
            );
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

    pub fn general(&self, constants: &[Expr]) -> Option<Expr> {
        let basis = self.basis()?;
        Some(
            add(basis
                .iter()
                .zip(constants)
                .map(|(solution, constant)| solution * constant))
                + self.particular(&basis)?,
        )
    }

    pub fn basis(&self) -> Option<Vec<Expr>> {
        let basis = match &self.coefficients[..] {
            [rate, _] => vec![growth(&-rate, &self.x)?],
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
        let scale = growth(&rate, x)?;
        Some(basis.iter().map(|solution| solution * &scale).collect())
    }

    /// Each coefficient is a constant over a power of one line, so powers of that line are solutions.
    fn euler(&self) -> Option<Vec<Expr>> {
        let (x, order) = (&self.x, self.order());
        let (place, first) = self
            .coefficients
            .iter()
            .enumerate()
            .find(|(_, c)| c.contains(x))?;
        let line = normal(&(first * (place as i64 - order as i64) / slope(first, x)?));
        linear_coefficients(&line, x).filter(|(_, slope)| slope.is_one())?;
        let (r, t) = (
            Expr::dummy("r", Facts::COMPLEX),
            Expr::dummy("t", Facts::REAL),
        );
        let (mut falling, mut indicial) = (Expr::one(), Expr::zero());
        for (place, coefficient) in self.coefficients.iter().enumerate() {
            indicial = indicial
                + independent_of(
                    &normal(&(coefficient * pow(&line, (order - place) as i64))),
                    &[x],
                )? * &falling;
            falling = falling * (&r - place as i64);
        }
        let as_power = &mut |node: &Expr| {
            node.as_exp()
                .map(|exponent| pow(&line, normal(&(exponent / &t))))
        };
        let basis = exponential_basis(&coefficients(&indicial, &r)?, &t)?;
        Some(
            basis
                .iter()
                .map(|solution| solution.rewrite(as_power).subs(&t, &ln(&line)))
                .collect(),
        )
    }

    fn particular(&self, basis: &[Expr]) -> Option<Expr> {
        let x = &self.x;
        let is_switch = |factor: &&Expr| {
            matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _)))
                && factor.contains(x)
        };
        if !self.forcing.any(&|node| is_switch(&node)) {
            return self.smooth_particular(&self.forcing, basis);
        }
        let mut total = Vec::new();
        for term in expand(&self.forcing).terms() {
            let Some(switch) = term.factors().iter().find(is_switch) else {
                total.push(self.smooth_particular(term, basis)?);
                continue;
            };
            // The response starts from rest at the switch, or with a jump in its highest derivative for an impulse.
            let (offset, rate) = linear_coefficients(&switch.children()[0], x)
                .filter(|(_, rate)| *rate == 1 || *rate == -1)?;
            let (moment, rest) = (-offset / rate, term / switch);
            let is_impulse = switch.argument_of(Func::Dirac).is_some();
            let forced = if is_impulse {
                Expr::zero()
            } else {
                self.smooth_particular(&rest, basis)?
            };
            let mut wanted: Vec<Expr> = self
                .wronskian(std::slice::from_ref(&forced))?
                .iter()
                .map(|row| -row[0].subs(x, &moment))
                .collect();
            if is_impulse {
                wanted[self.order() - 1] = rest.subs(x, &moment);
            }
            let matrix = Matrix::new(self.wronskian(basis)?)
                .ok()?
                .map(|entry| entry.subs(x, &moment));
            let weights = matrix.solve(&wanted, basis).ok()??;
            let step = if is_impulse {
                call(Func::Heaviside, [x - &moment])
            } else {
                switch.clone()
            };
            total.push(
                step * simplify(
                    &(forced
                        + add(weights
                            .iter()
                            .zip(basis)
                            .map(|(weight, solution)| weight * solution))),
                ),
            );
        }
        Some(add(total))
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
        (!forcing.calls(|function| {
            matches!(
                function,
                Heaviside | Dirac | Sign | Floor | Ceil | Piecewise | Mod
            )
        }))
        .then_some(())?;
        if self.is_constant()
            && let Some(solution) = self.by_operator(forcing)
        {
            return Some(solution);
        }
        // Variation of parameters.
        let mut sides = vec![Expr::zero(); self.order()];
        sides[self.order() - 1] = Expr::one();
        let rates = notes::quietly(|| {
            Matrix::new(self.wronskian(basis)?)
                .ok()?
                .solve(&sides, basis)
                .ok()?
        })?;
        let terms = rates.iter().zip(basis).map(|(rate, solution)| {
            Some(solution * integral(&simplify(&(rate * forcing)), &self.x)?)
        });
        let total = simplify(&expand(&add(terms.collect::<Option<Vec<_>>>()?)));
        let is_own = |term: &&Expr| !basis.contains(&term.split_factors(&self.x).1);
        [
            total.clone(),
            add(expand(&total).terms().iter().filter(is_own).cloned()),
        ]
        .into_iter()
        .min_by_key(Expr::leaves)
    }

    /// For a sum of terms `x^m*exp(k*x)`: `P(D)` acts on `u*exp(k*x)` as `P(D + k)` acts on `u`.
    fn by_operator(&self, forcing: &Expr) -> Option<Expr> {
        let (x, d) = (&self.x, Expr::dummy("d", Facts::COMPLEX));
        let mut total = Vec::new();
        for term in expand(&to_exponentials(forcing)).terms() {
            let is_growth = |factor: &Expr| {
                factor
                    .as_power()
                    .is_some_and(|(base, exponent)| base.is_free_of(x) && exponent.contains(x))
            };
            let (growths, others): (Vec<_>, Vec<_>) =
                term.factors().iter().cloned().partition(is_growth);
            let exponent = add(growths
                .iter()
                .filter_map(Expr::as_power)
                .map(|(base, exponent)| exponent * ln(base)));
            let rate = slope(&exponent, x).filter(|rate| rate.is_free_of(x))?;
            let mut rest = axiom_core::mul(others);
            let degree = coefficients(&rest, x)?.len();
            let moved = coefficients(
                &add(self
                    .coefficients
                    .iter()
                    .zip(0i64..)
                    .map(|(c, k)| c * pow(&d + &rate, k))),
                &d,
            )?;
            let resonance = moved
                .iter()
                .position(|coefficient| !vanishes(coefficient))?;
            let (lead, higher) = (normal(&moved[resonance]), &moved[resonance + 1..]);
            note_nonzero(&real_form(&(&lead * lead.subs(&Expr::i(), &-Expr::i()))));
            // Each round solves for the top term, and leaves a remainder of lower degree.
            let mut u = Expr::zero();
            for _ in 0..degree {
                let step = expand(&(&rest * normal(&pow(&lead, -1))));
                let derivatives = std::iter::successors(slope(&step, x), |last| slope(last, x));
                rest = expand(&-add(higher
                    .iter()
                    .zip(derivatives)
                    .map(|(coefficient, derivative)| coefficient * derivative)));
                u = u + step;
            }
            let u = (0..resonance).try_fold(u, |u, _| {
                Some(add(coefficients(&u, x)?
                    .iter()
                    .zip(1i64..)
                    .map(|(c, k)| c * pow(x, k) / k)))
            })?;
            total.push(u * axiom_core::mul(growths));
        }
        let is_real = forcing.is_free_of(&Expr::i()) && self.coefficients.iter().all(Expr::is_real);
        Some(if is_real {
            real_form(&expand(&add(total)))
        } else {
            add(total)
        })
    }
}
