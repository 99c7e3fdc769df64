//! Sets that are given by formulas: points, families such as `pi/6 + 2*pi*n`, lines and lattices.
//!
//! One family lies in another if the other's indices and free unknowns can be solved for, with
//! values of the right kind. To place `pi*k` in `{2*pi*n, pi + 2*pi*n}`, solving gives `n = k/2`.
//! So `k` is split into `2*j` and `2*j + 1`, which give `n = j` in the first and in the second.

use axiom_algebra::{Domain, checked_call, decide, is_zero, normal, numerator_denominator, refine};
use axiom_core::{Expr, Facts, Func, Number, expand, linear_coefficients, notes};

use crate::region::Point;
use crate::truth::assumed_of;

const MOST_CLASSES: i64 = 500;

/// The points that some formulas give as their own symbols vary.
#[derive(Clone, Debug)]
pub struct Family {
    /// One for each coordinate.
    pub formulas: Vec<Expr>,
    /// The symbols that vary: integers are indices, and the others take any value.
    symbols: Vec<Expr>,
    /// What the symbols must satisfy.
    when: Vec<Expr>,
}

impl Family {
    /// Of `conditions`, those on the family's own symbols are kept. Other symbols are parameters.
    pub fn new(formulas: &[Expr], indices: &[Expr], free: &[Expr], conditions: &[Expr]) -> Self {
        let mut domain = Domain::default();
        for formula in formulas {
            domain.add_all_of(formula);
        }
        let is_real = |condition: &&Expr| condition.symbols().iter().all(Expr::is_real);
        let mut when: Vec<Expr> = conditions.iter().chain(&domain.defined).cloned().collect();
        when.extend(domain.real.iter().filter(is_real).cloned());

        // Two families may use one letter, so each gets symbols of its own.
        let mut renamed = Vec::new();
        for symbol in free.iter().chain(indices) {
            let facts = if indices.contains(symbol) {
                Facts::INTEGER
            } else if symbol.is_real() {
                Facts::REAL
            } else {
                Facts::COMPLEX
            };
            if formulas.iter().any(|formula| formula.contains(symbol)) {
                when.extend(assumed_of(symbol));
                renamed.push((symbol.clone(), Expr::dummy(&symbol.to_string(), facts)));
            }
        }
        when.retain(|condition| renamed.iter().any(|(old, _)| condition.contains(old)));

        let family = Self {
            formulas: formulas.to_vec(),
            symbols: renamed.iter().map(|(_, new)| new.clone()).collect(),
            when,
        };
        family.at(&renamed)
    }

    /// Whether it is a single point.
    pub fn is_point(&self) -> bool {
        self.symbols.is_empty()
    }

    /// The family with values for some symbols.
    pub fn at(&self, values: &[(Expr, Expr)]) -> Self {
        let put = |exprs: &[Expr]| {
            let changed = exprs.iter().map(|expr| expr.subs_all(values));
            changed.map(|expr| refine(&expr).unwrap_or(expr)).collect()
        };
        if values.is_empty() {
            return self.clone();
        }
        Self {
            formulas: put(&self.formulas),
            symbols: self.symbols.clone(),
            when: put(&self.when),
        }
    }

    /// Some of its points, the simplest first.
    pub fn members(&self) -> Vec<Vec<Expr>> {
        let whole = [0, 1, -1, 2, -2, 3, 7, -7].map(Expr::int);
        let count = self.symbols.len().min(3) as u32;
        let side = [1, whole.len(), 5, 3][count as usize];
        let member = |code: usize| {
            let value = |(symbol, axis): (&Expr, u32)| {
                let place = code / side.pow(axis % count) % side;
                let is_halved = !symbol.is_integer() && place % 3 == 2;
                let divisor = if is_halved { 2 } else { 1 };
                (symbol.clone(), &whole[place] / divisor)
            };
            let values: Vec<_> = self.symbols.iter().zip(0..).map(value).collect();
            let point = self.at(&values);
            let is_allowed = point.when.iter().all(|need| decide(need) == Some(true));
            (is_allowed && !point.formulas.iter().any(Expr::is_undefined)).then_some(point.formulas)
        };
        (0..side.pow(count)).filter_map(member).collect()
    }

    /// The same points, in families where `(-1)^n` has a value.
    pub fn without_alternation(&self) -> Vec<Self> {
        let alternates = |index: &&Expr| {
            let is_sign = |node: &Expr| {
                node.as_power()
                    .is_some_and(|(base, power)| base.as_i64() == Some(-1) && power.contains(index))
            };
            index.is_integer() && self.formulas.iter().any(|formula| formula.any(&is_sign))
        };
        match self.symbols.iter().find(alternates) {
            Some(index) => self.residue_classes(index, 2),
            None => vec![self.clone()],
        }
    }

    fn residue_classes(&self, index: &Expr, modulus: i64) -> Vec<Self> {
        let class = |residue: i64| self.at(&[(index.clone(), index * modulus + residue)]);
        (0..modulus).map(class).collect()
    }

    /// The parts of the family that are not proved to lie in one of the others.
    pub fn outside(&self, others: &[Self]) -> Vec<Self> {
        let is_outside = |part: &Self| {
            !others
                .iter()
                .any(|other| other.formulas == part.formulas && other.when.is_empty())
                && !others
                    .iter()
                    .any(|other| other.contains(part) == Some(true))
        };
        if !is_outside(self) {
            return Vec::new();
        }

        let mut classes = vec![self.clone()];
        for index in self.symbols.iter().filter(|symbol| symbol.is_integer()) {
            let modulus = self.common_modulus(index, others);
            if modulus * classes.len() as i64 <= MOST_CLASSES {
                let split = |class: &Self| class.residue_classes(index, modulus);
                classes = classes.iter().flat_map(split).collect();
            }
        }
        if classes.len() > 1 {
            classes.retain(is_outside);
        }
        classes
    }

    /// How many steps of an index make whole steps of the others' indices.
    fn common_modulus(&self, index: &Expr, others: &[Self]) -> i64 {
        let mut modulus = Number::ONE;
        for other in others {
            let Some((values, _)) = other.solved_for(&self.formulas) else {
                continue;
            };
            for (_, value) in values.iter().filter(|(symbol, _)| symbol.is_integer()) {
                if let Some((_, slope)) = linear_coefficients(value, index)
                    && let Some(slope) = slope.as_number()
                {
                    modulus = &modulus / Number::ONE.gcd(&(slope * &modulus));
                }
            }
        }
        modulus.to_i64().unwrap_or(i64::MAX).min(MOST_CLASSES + 1)
    }

    /// The values of the symbols that the coordinates force, and what must then still vanish.
    /// `None` unless they can be found one at a time, from linear formulas.
    fn solved_for(&self, point: &[Expr]) -> Option<(Point, Vec<Expr>)> {
        let pairs = self.formulas.iter().zip(point);
        let mut differences: Vec<Expr> = pairs.map(|(own, given)| own - given).collect();
        let mut values: Point = Vec::new();
        for symbol in &self.symbols {
            let (position, value) =
                differences
                    .iter()
                    .enumerate()
                    .find_map(|(at, difference)| {
                        let (constant, slope) = linear_coefficients(difference, symbol)?;
                        let never_vanishes = if slope.is_constant() {
                            is_zero(&slope) == Some(false)
                        } else {
                            numerator_denominator(&slope).0.is_nonzero()
                        };
                        never_vanishes.then(|| (at, expand(&normal(&(-constant / slope)))))
                    })?;

            differences.remove(position);
            let earlier = values.iter_mut().map(|(_, earlier)| earlier);
            for expr in differences.iter_mut().chain(earlier) {
                *expr = expr.subs(symbol, &value);
            }
            values.push((symbol.clone(), value));
        }
        for (_, value) in &mut values {
            *value = expand(value);
        }
        Some((values, differences))
    }

    /// Whether every point of `part` is one of these. `Some(false)` is given only for a point whose
    /// coordinates are constants.
    pub fn contains(&self, part: &Self) -> Option<bool> {
        if self.formulas.len() != part.formulas.len() {
            return Some(false);
        }
        let (values, differences) = self.solved_for(&part.formulas)?;

        notes::quietly(|| {
            for condition in &part.when {
                notes::assume(condition.clone());
            }
            let needs = self.when.iter().map(|need| {
                let need = refine(&need.subs_all(&values)).ok()?;
                let is_given = part.when.contains(&need);
                decide(&need).or(is_given.then_some(true))
            });
            let kinds = values
                .iter()
                .map(|(symbol, value)| is_allowed(symbol, value));
            let zeros = differences.iter().map(|difference| {
                is_zero(difference).filter(|vanishes| *vanishes || difference.is_constant())
            });

            let mut answer = Some(true);
            for test in kinds.chain(needs).chain(zeros) {
                match test {
                    Some(true) => {}
                    Some(false) => return Some(false),
                    None => answer = None,
                }
            }
            answer
        })
    }
}

/// Whether some whole values of the indices, and some values of the free unknowns, make the
/// formulas equal a constant point. `None` unless they can be found one at a time, from linear
/// formulas.
pub fn has_member(
    formulas: &[Expr],
    indices: &[Expr],
    free: &[Expr],
    point: &[Expr],
) -> Option<bool> {
    Family::new(formulas, indices, free, &[]).contains(&Family::new(point, &[], &[], &[]))
}

/// Whether a value is of the kind that a symbol takes.
fn is_allowed(symbol: &Expr, value: &Expr) -> Option<bool> {
    if value.facts().implies(symbol.facts()) {
        return Some(true);
    }
    if !value.is_constant() {
        // A quotient of real values is real wherever it is defined.
        let (top, bottom) = numerator_denominator(value);
        return (!symbol.is_integer() && top.is_real() && bottom.is_real()).then_some(true);
    }

    let part = |function| checked_call(function, std::slice::from_ref(value)).ok();
    if !is_zero(&part(Func::Im)?)? {
        return Some(false);
    }
    if !symbol.is_integer() {
        return Some(true);
    }
    let nearest = checked_call(Func::Floor, &[part(Func::Re)? + Expr::ratio(1, 2)]).ok()?;
    is_zero(&(value - nearest))
}
