//! Nonlinear regression.
//!
//! Descents in doubles, from the given start and from scattered ones, propose minima. Krawczyk's
//! test encloses the zero of the gradient near the best, and a positive definite Hessian proves it
//! a strict local minimum. The standard errors are those of the linearised model, as NIST's are.

use axiom_algebra::is_zero;
use axiom_core::{Error, Expr, Number, Result, budget, derivative, notes};
use axiom_matrices::enclosures::{self, Rows};
use axiom_matrices::real_figures;
use axiom_numeric::{Evaluator, Interval};

use super::compiled::{Compiled, compile};
use super::marquardt::{Squares, Vector};
use super::{Estimates, residual_figures};
use crate::enclosed::real;
use crate::require;
use crate::statistics::count;

const MAX_PARAMETERS: usize = 16;
const SCATTERED_STARTS: usize = 60;
/// The search ends once this many descents have found the best minimum so far.
const AGREEING_DESCENTS: usize = 6;
/// Scattered starts are tried on at most so many points, spread through the data.
const MOST_POINTS_SEARCHED: usize = 100;

/// A model and the data that it is to fit.
pub struct Curve {
    pub model: Expr,
    pub parameters: Vec<Expr>,
    /// Each variable of the model, with its column.
    pub columns: Vec<(Expr, Vec<Number>)>,
    pub responses: Vec<Expr>,
}

/// A formula with its first and second derivatives by the parameters.
struct Jet {
    /// The formula, then its first derivatives.
    parts: Vec<Expr>,
    /// The lower triangle.
    curvatures: Vec<Vec<Expr>>,
    /// The exponents of the powers of 0 that were taken as 0.
    exponents: Vec<Expr>,
}

/// A [`Curve`] that is ready to be evaluated.
struct Problem {
    curve: Curve,
    /// The model, and what it becomes at points with a coordinate of 0, where `x^b` has no
    /// logarithm.
    jets: Vec<Jet>,
    jet_of_point: Vec<usize>,
}

impl Jet {
    fn new(model: &Expr, zeros: &[(Expr, Expr)], parameters: &[Expr]) -> Result<Self> {
        let mut exponents = Vec::new();
        let formula = model.replace(&mut |part| {
            let (base, exponent) = part
                .as_power()
                .filter(|(_, exponent)| !exponent.is_constant())?;
            base.subs_all(zeros).is_zero().then(|| {
                exponents.push(exponent.subs_all(zeros));
                Expr::zero()
            })
        });
        let formula = formula.subs_all(zeros).defined()?;

        let slopes = |f: &Expr, count: usize| {
            parameters[..count]
                .iter()
                .map(|p| derivative(f, p))
                .collect::<Result<Vec<_>>>()
        };
        let first = slopes(&formula, parameters.len())?;
        let curvatures = first
            .iter()
            .zip(1..)
            .map(|(slope, count)| slopes(slope, count))
            .collect::<Result<_>>()?;
        Ok(Self {
            parts: [vec![formula], first].concat(),
            curvatures,
            exponents,
        })
    }
}

impl Curve {
    /// The least-squares fit. Without a start, only scattered ones are tried.
    pub fn fit(self, start: Option<Vec<Number>>) -> Result<Estimates> {
        let (n, fitted) = (count(&self.responses), self.parameters.len());
        require(fitted > 0, "the model has no parameter to fit")?;
        if fitted > MAX_PARAMETERS {
            return Err(Error::limit(format!(
                "a model has at most {MAX_PARAMETERS} parameters"
            )));
        }
        require(
            self.columns.iter().all(|column| count(&column.1) == n),
            "the columns differ in length",
        )?;
        require(
            n >= fitted as i64,
            "there are fewer points than parameters to fit",
        )?;
        require(
            self.responses.iter().all(|y| real(y, 64).is_some()),
            "the responses must be real numbers",
        )?;

        let problem = Problem::new(self)?;
        let best = problem.search(start)?;
        let all = real_figures(move |bits| problem.enclose(&best, bits)).ok_or_else(|| {
            Error::unsolved(
                "the best fit that was found is no isolated minimum: the data do not determine \
                 each parameter, or one runs off to infinity",
            )
            .with_hint("give other starting values, or a model with fewer parameters")
        })?;
        notes::checked(
            "a strict local minimum of the sum of squares is enclosed by Krawczyk's test",
        );

        let (residual, freedom) = (&all[2 * fitted], n - fitted as i64);
        let mut figures = residual_figures(residual, n, freedom);
        if !all[2 * fitted + 1].is_zero() {
            figures.push(("r_squared", (1 - residual / &all[2 * fitted + 1]).into()));
        }
        let variances = all[fitted..2 * fitted]
            .iter()
            .map(|entry| entry * residual / freedom);
        Ok(Estimates {
            coefficients: all[..fitted].to_vec(),
            variances: (freedom > 0 && !residual.is_zero()).then(|| variances.collect()),
            freedom: Some(freedom),
            figures,
        })
    }
}

impl Problem {
    fn new(curve: Curve) -> Result<Self> {
        let (mut patterns, mut jet_of_point) = (vec![Vec::new()], Vec::new());
        for at in 0..curve.responses.len() {
            let vanishing = curve
                .columns
                .iter()
                .filter(|(_, column)| column[at].is_zero());
            let zeros: Vec<_> = vanishing.map(|(x, _)| (x.clone(), Expr::zero())).collect();
            jet_of_point.push(
                patterns
                    .iter()
                    .position(|known| *known == zeros)
                    .unwrap_or_else(|| {
                        patterns.push(zeros);
                        patterns.len() - 1
                    }),
            );
        }
        let jets = patterns
            .iter()
            .map(|zeros| Jet::new(&curve.model, zeros, &curve.parameters));
        Ok(Self {
            jets: jets.collect::<Result<_>>()?,
            jet_of_point,
            curve,
        })
    }

    /// The parameters in which the model is linear, all at once.
    fn linear_parameters(&self) -> Vec<usize> {
        let mut linear = Vec::new();
        for (k, row) in self.jets[0].curvatures.iter().enumerate() {
            if linear
                .iter()
                .chain([&k])
                .all(|&other| is_zero(&row[other]) == Some(true))
            {
                linear.push(k);
            }
        }
        linear
    }

    /// The lowest of the minima that the descents reach. Of equally good ones, the first is kept.
    fn search(&self, start: Option<Vec<Number>>) -> Result<Vec<f64>> {
        let Curve {
            model,
            parameters,
            columns,
            responses,
        } = &self.curve;
        let variables: Vec<_> = parameters
            .iter()
            .chain(columns.iter().map(|column| &column.0))
            .cloned()
            .collect();
        let compiled = |jet: &Jet| {
            jet.parts
                .iter()
                .map(|part| compile(part, &variables))
                .collect()
        };
        let jets: Vec<Vec<Compiled>> = self.jets.iter().map(compiled).collect();
        let coordinates = |at: usize| columns.iter().map(|column| column.1[at].to_f64()).collect();
        let points: Vec<Vec<f64>> = (0..responses.len()).map(coordinates).collect();
        let ys: Vec<_> = responses.iter().map(|y| compile(y, &[])(&[])).collect();

        let linear = self.linear_parameters();
        let descend = |stride: usize, start: Vector| {
            let part = |part: usize, at: &Vector| {
                let mut values: Vec<_> = at.iter().copied().collect();
                budget::charge((1 + points.len() / stride) as u64 * (1 + model.size() as u64 / 4));
                Vector::from_fn(points.len().div_ceil(stride), |row, _| {
                    let row = row * stride;
                    values.splice(at.len().., points[row].iter().copied());
                    jets[self.jet_of_point[row]][part](&values)
                        - if part == 0 { ys[row] } else { 0.0 }
                })
            };
            Squares {
                residuals: &|at| part(0, at),
                slopes: &|at, k| part(k + 1, at),
                linear: &linear,
            }
            .descend(start)
        };

        let given =
            start.map(|start| Vector::from_iterator(start.len(), start.iter().map(Number::to_f64)));
        let first = given
            .clone()
            .unwrap_or_else(|| Vector::repeat(parameters.len(), 1.0));
        let (stride, noise) = (
            points.len().div_ceil(MOST_POINTS_SEARCHED),
            1e-24 * ys.iter().map(|y| y * y).sum::<f64>(),
        );
        let is_below = |sum: f64, other: f64| sum < other * (1.0 - 1e-7) - noise;
        let (mut best, mut agreeing, mut scatter) =
            (descend(stride, first.clone()), 1, Scatter::new(&points));
        for _ in 0..SCATTERED_STARTS {
            match (
                descend(stride, scatter.next(given.as_ref(), parameters.len())),
                &best,
            ) {
                (Some(found), None) => best = Some(found),
                (Some(found), Some(old)) if is_below(found.1, old.1) => {
                    (best, agreeing) = (Some(found), 1)
                }
                (Some(found), Some(old)) if !is_below(old.1, found.1) => agreeing += 1,
                _ => {}
            }
            let is_isolated = |(point, _): &(Vector, f64)| self.is_determined(point.as_slice());
            if agreeing >= AGREEING_DESCENTS && best.as_ref().is_some_and(is_isolated) {
                break;
            }
        }

        let finished = [Some(first), best.map(|best| best.0)]
            .into_iter()
            .flatten()
            .filter_map(|start| descend(1, start));
        let best = finished.reduce(|old, new| if is_below(new.1, old.1) { new } else { old });
        let (point, _) = best.ok_or_else(|| {
            Error::undefined("the model has no real value at some point of the data")
                .with_hint("give other starting values")
        })?;
        Ok(point.iter().copied().collect())
    }

    /// Whether each parameter has an effect of its own at a point. On a plateau it has none.
    fn is_determined(&self, point: &[f64]) -> bool {
        let point: Vec<_> = point.iter().map(|&x| Interval::between(64, x, x)).collect();
        self.sums(&point).is_some_and(|sums| {
            let is_felt = |k: usize| {
                (&sums.information[k][k] * (point[k].square() + 1)).lo
                    > sums.squares.hi.clone() >> 30
            };
            (0..point.len()).all(is_felt) && enclosures::is_positive_definite(sums.hessian)
        })
    }

    fn sums(&self, at: &[Interval]) -> Option<Sums> {
        let Curve {
            parameters,
            columns,
            responses,
            ..
        } = &self.curve;
        let (zero, size) = (Interval::int(at[0].bits(), 0), at.len());
        let (mut squares, mut gradient) = (zero.clone(), vec![zero.clone(); size]);
        let (mut information, mut bends) =
            (vec![gradient.clone(); size], vec![gradient.clone(); size]);
        for (row, y) in responses.iter().enumerate() {
            let point: Vec<_> = columns
                .iter()
                .map(|(x, column)| (x.clone(), column[row].clone()))
                .collect();
            let bind = |evaluator: Evaluator, (name, value): (&Expr, &Interval)| {
                evaluator.with(name, value.clone())
            };
            let mut evaluator = parameters
                .iter()
                .zip(at)
                .fold(Evaluator::real(zero.bits()).at(&point), bind);
            let mut enclose = |parts: &[Expr]| {
                let each = parts.iter().map(|part| {
                    evaluator
                        .enclose_real(part)
                        .ok()
                        .filter(Interval::is_finite)
                });
                each.collect::<Option<Vec<_>>>()
            };

            let jet = &self.jets[self.jet_of_point[row]];
            if !enclose(&jet.exponents)?.iter().all(Interval::is_positive) {
                return None;
            }
            let mut slopes = enclose(&jet.parts)?;
            let residual = slopes.remove(0) - real(y, zero.bits())?;
            squares = squares + residual.square();
            for (j, curvatures) in jet.curvatures.iter().enumerate() {
                gradient[j] = &gradient[j] + &residual * &slopes[j];
                for (k, curvature) in enclose(curvatures)?.iter().enumerate() {
                    information[j][k] = &information[j][k] + &slopes[j] * &slopes[k];
                    bends[j][k] = &bends[j][k] + &residual * curvature;
                }
            }
        }

        let whole = |lower: &Rows| {
            enclosures::from_fn(size, size, |j, k| lower[j.max(k)][j.min(k)].clone())
        };
        let information = whole(&information);
        Some(Sums {
            hessian: enclosures::combine(&information, 1, &whole(&bends)),
            information,
            squares,
            gradient,
        })
    }

    /// The parameters, the diagonal of the inverse of `J' J`, the sum of the squared residuals, and
    /// that of the squared deviations.
    fn enclose(&self, start: &[f64], bits: u32) -> Option<Vec<Interval>> {
        let system = |at: &[Interval]| self.sums(at).map(|sums| (sums.gradient, sums.hessian));
        let mut all = enclosures::simple_zero(system, start, bits)?;
        let sums = self.sums(&all)?;
        let inverse = enclosures::inverse(&sums.information)?;
        if !enclosures::is_positive_definite(sums.hessian) {
            return None;
        }

        let ys: Vec<_> = self
            .curve
            .responses
            .iter()
            .map(|y| real(y, bits + 64))
            .collect::<Option<_>>()?;
        let total = ys.iter().cloned().reduce(|sum, y| sum + y)?;
        all.extend((0..start.len()).map(|k| inverse[k][k].clone()));
        all.extend([
            sums.squares,
            enclosures::dot(&ys, &ys) - total.square() / count(&ys),
        ]);
        Some(all)
    }
}

/// The sum of squares over a box of parameters, with the derivatives of its half.
struct Sums {
    squares: Interval,
    gradient: Vec<Interval>,
    hessian: Rows,
    /// `J' J`.
    information: Rows,
}

/// Seeded starting values: near a given start, or of the sizes that a parameter usually has, which
/// are those of 1, of a coordinate, of its reciprocal, and of the range of the data.
struct Scatter {
    state: u64,
    coordinates: Vec<f64>,
}

impl Scatter {
    fn new(points: &[Vec<f64>]) -> Self {
        let nonzero = points.iter().flatten().copied().filter(|x| *x != 0.0);
        Self {
            state: 1,
            coordinates: nonzero.chain([1.0]).collect(),
        }
    }

    /// Lehmer's generator, with the constants of Park and Miller.
    fn uniform(&mut self) -> f64 {
        self.state = self.state * 48_271 % 2_147_483_647;
        self.state as f64 / 2_147_483_647.0
    }

    fn coordinate(&mut self) -> f64 {
        let at = self.uniform() * self.coordinates.len() as f64;
        self.coordinates[at as usize]
    }

    fn next(&mut self, given: Option<&Vector>, size: usize) -> Vector {
        let near = given.filter(|_| self.uniform() < 0.6);
        Vector::from_fn(size, |k, _| {
            let factor = 10f64.powf(2.0 * self.uniform() - 1.0);
            let sign = if self.uniform() < 0.25 { -1.0 } else { 1.0 };
            match (near, (4.0 * self.uniform()) as u8) {
                (Some(given), _) if given[k] != 0.0 => given[k] * factor,
                (_, 0) => self.coordinate(),
                (_, 1) => sign * factor / self.coordinate(),
                (_, 2) => (self.coordinate() - self.coordinate()).abs() * factor,
                _ => sign * factor,
            }
        })
    }
}
