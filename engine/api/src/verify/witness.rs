//! Points at which to test a claim: small exact ones first, then those where its pieces meet, then scattered ones.

use axiom_algebra::{Domain, decide, exact, settle};
use axiom_core::{Expr, Facts, Func, Kind, Number, budget, linear_coefficients, notes};
use axiom_numeric::{Evaluator, Sampler};

pub type Point = Vec<(Expr, Expr)>;

const SMALL: &[(i64, i64)] = &[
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
    pub variables: Vec<Expr>,
    /// The domain of the claim, and the assumptions.
    pub conditions: Vec<Expr>,
}

impl Region {
    pub fn new(parts: &[&Expr], domain: &Domain) -> Self {
        let mut domain = domain.clone();
        parts.iter().for_each(|part| domain.add_all_of(part));
        let is_real = |condition: &&Expr| condition.symbols().iter().all(Expr::is_real);
        let mut conditions: Vec<Expr> =
            domain.defined.iter().chain(domain.real.iter().filter(is_real)).cloned().collect();
        let mut variables: Vec<Expr> = parts.iter().copied().chain(&conditions).flat_map(Expr::symbols).collect();
        let assumptions = notes::assumptions();
        let is_relevant = |assumption: &Expr| variables.iter().any(|variable| assumption.contains(variable));
        if assumptions.iter().any(is_relevant) {
            variables.extend(assumptions.iter().flat_map(Expr::symbols));
            conditions.extend(assumptions);
        }
        variables.sort();
        variables.dedup();
        Self { variables, conditions }
    }

    /// True only if it is proved that the point belongs.
    pub fn admits(&self, point: &Point) -> bool {
        point.iter().all(|(variable, value)| has_facts(value, variable.facts()))
            && self.conditions.iter().all(|condition| holds_at(condition, point) == Some(true))
    }

    /// The points that belong, the simplest first. `subject` suggests where its behaviour may change.
    pub fn points(&self, subject: &Expr) -> impl Iterator<Item = Point> {
        let count = self.variables.len();
        let mut values: Vec<Expr> = SMALL.iter().map(|&(top, bottom)| Expr::ratio(top, bottom)).collect();
        if self.variables.iter().any(|variable| !variable.is_real()) {
            values.splice(4..4, [Expr::i(), -Expr::i(), Expr::i() - 1, 4 * Expr::i() + 1, -2 - 3 * Expr::i()]);
        }
        let side = if count < 2 { values.len() } else { [12, 5, 3, 2][(count - 2).min(3)] };
        let mut grid: Vec<Vec<usize>> = (0..side.pow(count.min(6) as u32))
            .map(|code| (0..count).map(|place| code / side.pow((place % 6) as u32) % side).collect())
            .collect();
        grid.sort_by_key(|indices| indices.iter().sum::<usize>());
        let mut rows: Vec<Vec<Expr>> =
            grid.iter().map(|indices| indices.iter().map(|&index| values[index].clone()).collect()).collect();
        for (place, variable) in self.variables.iter().enumerate() {
            for landmark in self.landmarks(subject, variable) {
                let row = |other: usize| if other == place { landmark.clone() } else { Expr::int(1 + other as i64) };
                rows.push((0..count).map(row).collect());
            }
        }
        let listed = rows.into_iter().map(|row| self.variables.iter().cloned().zip(row).collect::<Point>());
        let scattered = Sampler::new(self.variables.clone()).take(if count == 0 { 0 } else { 48 }).map(|point| {
            let own = point.into_iter().filter(|(variable, _)| self.variables.contains(variable));
            own.map(|(variable, value)| (variable, value.into())).collect::<Point>()
        });
        listed.chain(scattered).filter(|point| self.admits(point))
    }

    /// The places where a linear part vanishes, points around and between them, and points far out at every scale.
    fn landmarks(&self, subject: &Expr, variable: &Expr) -> Vec<Expr> {
        let mut marks: Vec<Number> = Vec::new();
        let mut exact_marks = Vec::new();
        for whole in self.conditions.iter().chain([subject]) {
            for part in whole.find_all(|part| part.size() < 40 && part.contains(variable)).into_iter().take(200) {
                let part = match part.as_call() {
                    Some((function, [left, right])) if function.is_relation() => left - right,
                    _ => part,
                };
                let Some((first, second)) = linear_coefficients(&part, variable) else { continue };
                for root in [-&first / &second, -&second / &first, 2 / &first, 2 / &second] {
                    match root.as_number() {
                        Some(number) => marks.push(number.clone()),
                        None if root.is_constant() && root.is_real() && !root.is_undefined() => exact_marks.push(root),
                        None => {}
                    }
                }
            }
            whole.walk(&mut |part| marks.extend(part.as_number().filter(|number| number.bits() < 400).cloned()));
        }
        marks.sort();
        marks.dedup();
        marks.truncate(24);
        let between = marks.windows(2).map(|pair| Expr::from(&pair[0] + &pair[1]) / 2);
        let around = marks.iter().map(Expr::from).flat_map(|mark| [mark.clone(), &mark + 1, &mark - 1, -mark]);
        let far = [2, 3, 6, 12, -3, -9].map(|power| axiom_core::pow(10, power));
        let angles = subject.calls(Func::is_trigonometric).then(|| [1, 2, -1, 3, 4].map(|k| Expr::pi() * k / 2));
        exact_marks.truncate(8);
        let far = far.into_iter().flat_map(|size| [-&size, size]);
        around.chain(between).chain(exact_marks).chain(angles.into_iter().flatten()).chain(far).collect()
    }
}

fn has_facts(value: &Expr, facts: Facts) -> bool {
    match value.as_number() {
        Some(_) => value.facts().implies(facts),
        None if facts == Facts::COMPLEX => true,
        None => axiom_algebra::sign(value)
            .is_some_and(|sign| (Expr::ratio(sign as i64, 2)).facts().implies(facts) && value.is_real()),
    }
}

/// An evaluator with the point's values, or `None` if one has no enclosure.
pub fn evaluator_at(point: &Point, bits: u32) -> Option<Evaluator> {
    point.iter().try_fold(Evaluator::new(bits), |evaluator, (variable, value)| {
        Some(evaluator.with(variable, axiom_numeric::enclose(value, bits).ok()?))
    })
}

/// Decides a condition at a point: by intervals, then exactly.
pub fn holds_at(condition: &Expr, point: &Point) -> Option<bool> {
    let by_intervals = || evaluator_at(point, 128)?.holds(condition);
    let exactly = || decide(&value_at(condition, point)?);
    budget::attempt(100 * budget::MILLISECOND, || by_intervals().or_else(exactly)).ok()?
}

pub fn value_at(expr: &Expr, point: &Point) -> Option<Expr> {
    budget::attempt(100 * budget::MILLISECOND, || settle(&exact(expr).subs_all(point)).ok()).ok()?
}

pub fn has_unknown_function(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part.kind(), Kind::Unknown(..)))
}
