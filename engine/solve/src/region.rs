//! Points at which to test a claim: small exact ones first, then those where its pieces meet, then scattered ones.

use crate::{RealSet, point_between, real_zeros, solve_real};
use axiom_algebra::{Domain, decide, exact, refine};
use axiom_core::{Expr, Facts, Func, Kind, Number, budget, linear_coefficients, notes};
use axiom_numeric::{Evaluator, Sampler, enclose};

/// A value for each variable, as pairs of variable and value.
pub type Point = Vec<(Expr, Expr)>;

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

/// The values that the variables may take.
pub struct Region {
    /// The free variables, sorted.
    pub variables: Vec<Expr>,
    /// The domain of the claim, and the assumptions.
    pub conditions: Vec<Expr>,
}

impl Region {
    /// The region within `domain` and the assumptions on which all `parts` are defined and real.
    pub fn new(parts: &[&Expr], domain: &Domain) -> Self {
        let mut domain = domain.clone();
        for part in parts {
            domain.add_all_of(part);
        }
        Self::within(parts, &domain)
    }

    /// The points at which every part is real only because an exponent that varies is whole there, as in `(-1)^a`.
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

    /// The region that `domain` and the assumptions describe, adding no condition for `parts`.
    fn within(parts: &[&Expr], domain: &Domain) -> Self {
        let is_real = |condition: &&Expr| condition.symbols().iter().all(Expr::is_real);
        let mut conditions: Vec<Expr> = domain
            .defined
            .iter()
            .chain(domain.real.iter().filter(is_real))
            .cloned()
            .collect();
        let mut variables: Vec<Expr> = parts
            .iter()
            .copied()
            .chain(&conditions)
            .flat_map(Expr::symbols)
            .collect();

        let assumptions = notes::assumptions();
        let is_relevant = |assumption: &Expr| {
            variables
                .iter()
                .any(|variable| assumption.contains(variable))
        };
        if assumptions.iter().any(is_relevant) {
            variables.extend(assumptions.iter().flat_map(Expr::symbols));
            conditions.extend(assumptions);
        }

        variables.sort();
        variables.dedup();
        Self {
            variables,
            conditions,
        }
    }

    /// True only if it is proved that the point belongs.
    pub fn admits(&self, point: &Point) -> bool {
        point
            .iter()
            .all(|(variable, value)| has_facts(value, variable.facts()))
            && self
                .conditions
                .iter()
                .all(|condition| holds_at(condition, point) == Some(true))
    }

    /// The points that belong, the simplest first. `subject` suggests where its behaviour may change.
    pub fn points(&self, subject: &Expr) -> impl Iterator<Item = Point> {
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

    /// The real values in the region at which a condition in its one variable holds.
    pub fn solve(&self, condition: &Expr, x: &Expr) -> Option<RealSet> {
        let free = Expr::dummy("x", Facts::REAL);
        let signs = [
            (x.is_nonnegative(), "0 <= x"),
            (x.is_nonpositive(), "x <= 0"),
            (x.is_nonzero(), "x != 0"),
        ];
        let signs = signs
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, text)| axiom_core::formula(text, &[("x", &free)]));
        let all = axiom_core::call(
            Func::And,
            self.conditions
                .iter()
                .chain([condition])
                .map(|part| exact(part).subs(x, &free))
                .chain(signs),
        );

        let solve = || notes::quietly(|| solve_real(&all, &free)).ok();
        if !x.is_real() {
            return None;
        }
        budget::attempt(budget::SOLVE_FOR_WITNESS, solve).ok()?
    }

    /// Points on and between the places where `subject` may change its formula, along each axis through `base`.
    /// `None` if those places could not be found.
    pub fn pieces(&self, subject: &Expr, base: &Point) -> Option<Vec<Point>> {
        let mut points = Vec::new();
        for (axis, (x, _)) in base
            .iter()
            .enumerate()
            .filter(|(_, (x, _))| x.is_real() && !x.is_integer())
        {
            let others: Point = base
                .iter()
                .filter(|(other, _)| other != x)
                .cloned()
                .collect();
            let ends: Vec<Expr> = [-Expr::infinity()]
                .into_iter()
                .chain(breakpoints(subject, x, &others)?)
                .chain([Expr::infinity()])
                .collect();

            let between = ends
                .windows(2)
                .filter_map(|pair| inside(&pair[0], &pair[1]));
            let finite_ends = ends[1..ends.len() - 1].iter().cloned();
            for value in between.chain(finite_ends).take(400) {
                let mut point = base.clone();
                point[axis].1 = value;
                points.push(point);
            }
        }
        points.retain(|point| self.admits(point));
        Some(points)
    }

    /// The places where a linear part vanishes, points around and between them, and points far out at every scale.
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
        around
            .chain(between)
            .chain(exact_marks)
            .chain(angles.into_iter().flatten())
            .chain(far)
            .collect()
    }
}

/// The values of `x` at which `subject` may change its formula, in increasing order, with the
/// other variables fixed. Where the whole line is too much, only those near zero are found.
fn breakpoints(subject: &Expr, x: &Expr, others: &Point) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    for equation in breakpoint_equations(subject) {
        let equation = equation.subs_all(others);
        if !equation.contains(x) {
            continue;
        }
        let zeros_within = |radius: Expr| {
            let search = || notes::quietly(|| real_zeros(&equation, x, &-&radius, &radius)).ok();
            budget::attempt(budget::FIND_BREAKPOINTS, search).ok()?
        };
        let zeros = zeros_within(Expr::infinity())
            .or_else(|| zeros_within(10.into()))
            .or_else(|| zeros_within(1.into()))?;
        found.extend(zeros);
    }

    let mut ordered: Vec<(Number, Expr)> = Vec::new();
    for zero in found {
        let middle = enclose(&zero, 256).ok()?.re.middle().to_rational()?;
        ordered.push((middle.into(), zero));
    }
    ordered.sort();
    Some(ordered.into_iter().map(|(_, zero)| zero).collect())
}

/// A point strictly between two values, if `low < high` is proved.
fn inside(low: &Expr, high: &Expr) -> Option<Expr> {
    (axiom_algebra::compare(low, high)?.is_lt()).then(|| point_between(low, high))
}

/// Some members of a set that `x` may take, or `None` if it has none.
pub fn members(set: &RealSet, x: &Expr) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    let mut is_empty = true;
    for span in &set.spans {
        for turn in if set.index.is_some() {
            &[0, 1, -1, 2][..]
        } else {
            &[0]
        } {
            let [low, high] = [&span.low, &span.high].map(|end| {
                set.index
                    .as_ref()
                    .map_or(end.clone(), |index| end.subs(index, &(*turn).into()))
            });
            let ends = [(span.has_low, low.clone()), (span.has_high, high.clone())]
                .into_iter()
                .filter(|(has, _)| *has)
                .map(|(_, end)| end);
            let mut inner: Vec<Expr> = inside(&low, &high).into_iter().chain(ends).collect();

            if x.is_integer() {
                let anchor = if !low.is_infinite() {
                    low
                } else if !high.is_infinite() {
                    high
                } else {
                    Expr::zero()
                };
                let Ok(floor) = axiom_algebra::checked_call(Func::Floor, &[anchor]) else {
                    return Some(found);
                };
                inner = (-1..=1).map(|step| &floor + step).collect();
                inner.retain(|value| {
                    set.index.is_some() || decide(&span.condition(value)) != Some(false)
                });
            }

            is_empty &= x.is_integer() && inner.is_empty();
            found.extend(inner);
        }
    }
    found.dedup();
    (!is_empty).then_some(found)
}

/// Expressions whose zeros are where `subject` may jump, bend or change its branch.
fn breakpoint_equations(subject: &Expr) -> Vec<Expr> {
    use Func::*;
    let mut breakpoint_equations = Vec::new();
    subject.walk(&mut |part| match (part.as_power(), part.as_call()) {
        _ if part.is_constant() => {}
        (Some((base, exponent)), _)
            if !(base.is_positive() || exponent.is_integer() && exponent.is_positive()) =>
        {
            breakpoint_equations.push(base.clone())
        }
        (_, Some((Abs | Sign | Heaviside | Ln | Surd | Acot | Atan2 | Arg, [u, ..])))
            if !u.is_positive() =>
        {
            breakpoint_equations.push(u.clone())
        }
        (_, Some((Asin | Acos | Acosh | Atanh | Asec | Acsc, [u]))) => {
            breakpoint_equations.extend([u - 1, u + 1])
        }
        (_, Some((Tan | Sec, [u]))) => breakpoint_equations.push(axiom_core::cos(u)),
        (_, Some((Cot | Csc, [u]))) => breakpoint_equations.push(axiom_core::sin(u)),
        (_, Some((Floor | Ceil, [u]))) => {
            breakpoint_equations.push(axiom_core::sin(Expr::pi() * u))
        }
        (_, Some((Mod, [u, v]))) => breakpoint_equations.push(axiom_core::sin(Expr::pi() * u / v)),
        (_, Some((Min | Max | Equal | NotEqual | Less | LessOrEqual, parts))) => {
            breakpoint_equations.extend(
                parts
                    .iter()
                    .enumerate()
                    .flat_map(|(index, a)| parts[..index].iter().map(move |b| a - b)),
            )
        }
        _ => {}
    });
    breakpoint_equations.sort();
    breakpoint_equations.dedup();
    breakpoint_equations
}

/// Whether a value is proved to be of the kind that a variable with these facts may take.
fn has_facts(value: &Expr, facts: Facts) -> bool {
    match value.as_number() {
        Some(_) => value.facts().implies(facts),
        None if facts == Facts::COMPLEX => true,
        None => axiom_algebra::sign(value).is_some_and(|sign| {
            (Expr::ratio(sign as i64, 2)).facts().implies(facts) && value.is_real()
        }),
    }
}

/// An evaluator with the point's values, or `None` if one has no enclosure.
pub fn evaluator_at(point: &Point, bits: u32) -> Option<Evaluator> {
    point
        .iter()
        .try_fold(Evaluator::new(bits), |evaluator, (variable, value)| {
            Some(evaluator.with(variable, axiom_numeric::enclose(value, bits).ok()?))
        })
}

/// Decides a condition at a point: by intervals, then exactly.
pub fn holds_at(condition: &Expr, point: &Point) -> Option<bool> {
    let by_intervals = || evaluator_at(point, 128)?.holds(condition);
    let exactly = || decide(&value_at(condition, point)?);
    budget::attempt(budget::EVALUATE_AT_A_POINT, || {
        by_intervals().or_else(exactly)
    })
    .ok()?
}

/// The exact value at a point, or `None` if it is undefined there or costs too much.
pub fn value_at(expr: &Expr, point: &Point) -> Option<Expr> {
    budget::attempt(budget::EVALUATE_AT_A_POINT, || {
        refine(&exact(expr).subs_all(point)).ok()
    })
    .ok()?
}

/// Whether an expression calls a function with no definition, such as `f(x)`.
pub fn has_unknown_function(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part.kind(), Kind::Unknown(..)))
}

/// About 300 digits: far below any term that a mistake leaves behind.
const SAMPLE_BITS: u32 = 1024;

/// What one point says about a difference.
pub enum Sample {
    /// It is zero to many digits, which proves nothing.
    Agrees,
    /// It is proved not to be zero.
    Differs,
    /// Neither could be shown.
    Unclear,
}

/// Encloses a difference at a point, to about 150 digits.
pub fn sample(difference: &Expr, point: &Point) -> Sample {
    let mut scale = 0;
    difference.walk(&mut |part| {
        scale = scale.max(
            part.as_number()
                .map_or(0, |number| number.bits().min(20_000) as u32),
        )
    });

    let by_intervals = || {
        let value = evaluator_at(point, SAMPLE_BITS + 4 * scale)?
            .enclose(difference)
            .ok()?;
        let is_narrow = value
            .width()
            .get_exp()
            .is_none_or(|exponent| exponent < -(SAMPLE_BITS as i32) / 2);
        if !value.contains_zero() {
            return Some(Sample::Differs);
        }
        (value.is_finite() && is_narrow).then_some(Sample::Agrees)
    };

    let exactly = || {
        let value = value_at(difference, point)?;
        let differs = value.is_nonzero()
            || enclose(&value, SAMPLE_BITS).is_ok_and(|value| !value.contains_zero());
        if differs {
            return Some(Sample::Differs);
        }
        value.is_zero().then_some(Sample::Agrees)
    };

    // A term such as exp(-10^12) is below every enclosure, but its structure shows that it is not zero.
    let outcome = || {
        if difference.is_nonzero() {
            Some(Sample::Differs)
        } else {
            by_intervals().or_else(exactly)
        }
    };
    budget::attempt(budget::SAMPLE_IDENTITY, outcome)
        .ok()
        .flatten()
        .unwrap_or(Sample::Unclear)
}

/// The same expression in variables that carry the signs which the domain forces on them.
pub fn narrowed(difference: &Expr, region: &Region) -> Expr {
    let mut pairs = Vec::new();
    for variable in &region.variables {
        let mut facts = variable.facts();
        for (function, sides) in region.conditions.iter().filter_map(Expr::as_call) {
            facts = facts.and(match (function, sides) {
                (Func::Less, [low, high]) if high == variable && low.is_nonnegative() => {
                    Facts::POSITIVE
                }
                (Func::LessOrEqual, [low, high]) if high == variable && low.is_nonnegative() => {
                    Facts::NONNEGATIVE
                }
                (Func::Less, [low, high]) if low == variable && high.is_nonpositive() => {
                    Facts::NEGATIVE
                }
                _ => Facts::COMPLEX,
            });
        }
        pairs.push((variable.clone(), Expr::dummy("narrowed", facts)));
    }

    notes::quietly(|| {
        for condition in &region.conditions {
            notes::assume(condition.subs_all(&pairs));
        }
        refine(&difference.subs_all(&pairs)).unwrap_or_else(|_| difference.clone())
    })
}
