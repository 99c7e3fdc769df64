//! Sample points: small exact ones first, then those that a formula suggests, then scattered ones.

use axiom_algebra::Domain;
use axiom_core::{Expr, Func, Number, linear_coefficients};
use axiom_numeric::{Evaluator, Sampler};

use super::{Point, Region};

/// Numerators and denominators, in the order in which they make the best counterexamples.
const SMALL_FRACTIONS: &[(i64, i64)] = &[
    (1, 1),
    (2, 1),
    (0, 1),
    (-1, 1),
    (3, 1),
    (-2, 1),
    (1, 2),
    (-1, 2),
    (4, 1),
    (-3, 1),
    (5, 1),
    (3, 2),
    (1, 3),
    (-5, 1),
    (7, 1),
    (1, 10),
    (-1, 10),
    (10, 1),
    (-10, 1),
];

impl Region {
    /// The points that belong, the simplest first. `subject` suggests where its behaviour may
    /// change.
    pub fn points(&self, subject: &Expr) -> impl Iterator<Item = Point> + use<'_> {
        let count = self.variables.len();
        let mut rows = self.small_grid();
        for (axis, variable) in self.variables.iter().enumerate() {
            for landmark in self.landmarks(subject, variable) {
                let row = |other: usize| {
                    if other == axis {
                        landmark.clone()
                    } else {
                        Expr::int(1 + other as i64)
                    }
                };
                rows.push((0..count).map(row).collect());
            }
        }

        let listed = rows
            .into_iter()
            .map(|row| self.variables.iter().cloned().zip(row).collect::<Point>());
        let scattered = Sampler::new(self.variables.clone())
            .take(if count == 0 { 0 } else { 48 })
            .map(|point| {
                let own = point
                    .into_iter()
                    .filter(|(variable, _)| self.variables.contains(variable));
                own.map(|(variable, value)| (variable, value.into()))
                    .collect::<Point>()
            });
        listed.chain(scattered).filter(|point| self.admits(point))
    }

    /// Rows of small values, one for each variable, the simplest first.
    fn small_grid(&self) -> Vec<Vec<Expr>> {
        let count = self.variables.len();
        let mut values: Vec<Expr> = SMALL_FRACTIONS
            .iter()
            .map(|&(top, bottom)| Expr::ratio(top, bottom))
            .collect();
        if self.variables.iter().any(|variable| !variable.is_real()) {
            values.splice(
                4..4,
                [
                    Expr::i(),
                    -Expr::i(),
                    Expr::i() - 1,
                    4 * Expr::i() + 1,
                    -2 - 3 * Expr::i(),
                ],
            );
        }

        let side = if count < 2 {
            values.len()
        } else {
            [12, 5, 3, 2][(count - 2).min(3)]
        };
        let mut grid: Vec<Vec<usize>> = (0..side.pow(count.min(6) as u32))
            .map(|code| {
                (0..count)
                    .map(|axis| code / side.pow((axis % 6) as u32) % side)
                    .collect()
            })
            .collect();
        grid.sort_by_key(|indices| indices.iter().sum::<usize>());
        grid.iter()
            .map(|indices| indices.iter().map(|&index| values[index].clone()).collect())
            .collect()
    }

    /// The places where a linear part vanishes, points around and between them, and points far out
    /// at every scale.
    fn landmarks(&self, subject: &Expr, variable: &Expr) -> Vec<Expr> {
        let mut marks: Vec<Number> = Vec::new();
        let mut exact_marks = Vec::new();
        for whole in self.conditions.iter().chain([subject]) {
            for part in whole
                .find_all(|part| part.size() < 40 && part.contains(variable))
                .into_iter()
                .take(200)
            {
                let part = match part.as_call() {
                    Some((function, [left, right])) if function.is_relation() => left - right,
                    _ => part,
                };
                let Some((constant, slope)) = linear_coefficients(&part, variable) else {
                    continue;
                };
                // Twice the reciprocal of a slope is past where an inverse function would wrap.
                for root in [-constant / &slope, 2 / &slope] {
                    match root.as_number() {
                        Some(number) => marks.push(number.clone()),
                        None if root.is_constant() && root.is_real() && !root.is_undefined() => {
                            exact_marks.push(root)
                        }
                        None => {}
                    }
                }
            }
            whole.walk(&mut |part| {
                marks.extend(
                    part.as_number()
                        .filter(|number| number.bits() < 400)
                        .cloned(),
                )
            });
        }

        marks.sort();
        marks.dedup();
        marks.truncate(24);
        let between = marks
            .windows(2)
            .map(|pair| Expr::from(&pair[0] + &pair[1]) / 2);
        let around = marks
            .iter()
            .map(Expr::from)
            .flat_map(|mark| [mark.clone(), &mark + 1, &mark - 1, -mark]);

        let far = [2, 3, 6, 12, -3, -9].map(|power| axiom_core::pow(10, power));
        let angles = subject
            .calls(Func::is_trigonometric)
            .then(|| [1, 2, -1, 3, 4].map(|k| Expr::pi() * k / 2));
        exact_marks.truncate(8);
        let far = far.into_iter().flat_map(|size| [-&size, size]);
        let mut found: Vec<Expr> = around
            .chain(between)
            .chain(exact_marks)
            .chain(angles.into_iter().flatten())
            .chain(far)
            .collect();

        if !variable.is_real() {
            let turned: Vec<Expr> = found.iter().map(|mark| mark * Expr::i() + 1).collect();
            found.extend(turned);
        }
        found
    }

    /// The points at which every part is real only because an exponent that varies is whole there,
    /// as in `(-1)^a`.
    pub fn points_at_whole_exponents(&self, parts: &[&Expr], domain: &Domain) -> Vec<Point> {
        let mut domain = domain.clone();
        for part in parts {
            domain.add_all_of(part);
        }
        if domain.real.len() == domain.always_real.len() {
            return Vec::new();
        }
        domain.real = domain.always_real.clone();

        let is_real = |point: &Point| {
            parts.iter().all(|part| {
                let at = point
                    .iter()
                    .try_fold(Evaluator::real(64), |at, (variable, value)| {
                        Some(at.with(variable, axiom_numeric::enclose(value, 64).ok()?))
                    });
                at.is_some_and(|mut at| at.enclose(part).is_ok())
            })
        };

        let wider = Self::within(parts, &domain);
        let simple = [Expr::int(2), Expr::ratio(1, 2), Expr::int(-2), Expr::int(3)];
        let count = wider.variables.len().min(4) as u32;
        let grid = (0..simple.len().pow(count)).map(|code| {
            let value =
                |axis: u32| simple[code / simple.len().pow(axis % count) % simple.len()].clone();
            wider
                .variables
                .iter()
                .cloned()
                .zip((0..).map(value))
                .collect::<Point>()
        });
        grid.filter(|point| is_real(point) && wider.admits(point) && !self.admits(point))
            .collect()
    }
}
