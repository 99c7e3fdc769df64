//! Terms that have no value. A closed form may pass over them without a trace, as a telescoping sum
//! does, so they are looked for first.

use axiom_algebra::{Domain, Over, decide, factor_list, is_nonnegative, polynomial_roots, refine};
use axiom_core::{Condition, Error, Expr, Func, Result, budget, call, coefficients, notes, sin};
use axiom_numeric::{Evaluator, Interval};

use super::Range;

/// How many boxes of indices are enclosed for one condition.
const MAX_BOXES: usize = 400;

/// Where the search ends in a range that does not.
const LAST_INDEX: i64 = 1 << 60;

fn has_no_zero(factor: &Expr) -> bool {
    match factor.as_call() {
        Some((Func::Gamma | Func::Factorial, _)) => true,
        Some((Func::Binomial, [u, v])) => is_nonnegative(v) && is_nonnegative(&(u - v)),
        _ => factor.is_nonzero(),
    }
}

impl Range {
    /// Fails if a term in the range has no value. Where that depends on a parameter, it is noted.
    pub(super) fn require_terms(&self, domain: &Domain) -> Result<()> {
        let Self { f, k, from, to } = self;
        let mut domain = domain.clone();
        domain.add_all_of(f);
        let is_in_range = |index: &Expr| {
            let is_open_ended = to.is_infinite() || !to.is_constant() && index.is_constant();
            is_nonnegative(&(index - from)) && (is_open_ended || is_nonnegative(&(to - index)))
        };

        for condition in domain.defined.iter().filter(|part| part.contains(k)) {
            let (roots, is_complete) = self.roots_of_divisor(condition);
            let mut suspects: Vec<Expr> = (0..3).map(|step| from + step).collect();
            suspects.extend(roots.iter().filter(|root| root.is_integer()).cloned());
            if !to.is_infinite() {
                suspects.push(to.clone());
            }
            if !is_complete {
                suspects.extend(self.first_failure(condition).map(Expr::int));
            }

            let fails = |index: &&Expr| is_in_range(index) && self.fails_at(condition, index);
            if let Some(index) = suspects.iter().find(fails) {
                return Err(Error::undefined(format!(
                    "the term for {k} = {index} has no value"
                )));
            }
            for root in &roots {
                self.note_outside(root);
            }
        }
        Ok(())
    }

    fn fails_at(&self, condition: &Expr, index: &Expr) -> bool {
        refine(&condition.subs(&self.k, index)).is_ok_and(|there| decide(&there) == Some(false))
    }

    /// For a condition `u != 0`, zeros of `u`, and whether every whole zero is among them.
    fn roots_of_divisor(&self, condition: &Expr) -> (Vec<Expr>, bool) {
        let Some((Func::NotEqual, [left, right])) = condition.as_call() else {
            return (Vec::new(), false);
        };
        let (mut roots, mut is_complete) = (Vec::new(), true);
        for (factor, _) in factor_list(&(left - right)).1 {
            let is_rational = |dense: &[Expr]| dense.iter().all(|part| part.as_number().is_some());
            match coefficients(&factor, &self.k).as_deref() {
                _ if factor.is_free_of(&self.k) || has_no_zero(&factor) => {}
                Some([constant, slope]) => roots.push(-constant / slope),
                // An irreducible polynomial of higher degree has no rational root.
                Some(dense) if is_rational(dense) => {}
                Some(dense @ [_, _, _]) if factor.symbols().len() > 1 => {
                    let found = notes::quietly(|| polynomial_roots(dense, Over::Complexes));
                    roots.extend(found.into_iter().flatten().map(|(root, _)| root));
                }
                _ => is_complete = false,
            }
        }
        (roots, is_complete)
    }

    /// Notes that a zero of a divisor is not one of the indices, unless that is proved.
    fn note_outside(&self, root: &Expr) {
        if root.is_constant() && (!root.is_integer() || self.from.is_constant()) {
            return;
        }
        let mut ways = vec![call(Func::Less, [root, &self.from])];
        if !root.is_integer() {
            let shown = if root.looks_negative() {
                -root
            } else {
                root.clone()
            };
            ways.push(sin(Expr::pi() * shown).nonzero());
        }
        if !self.to.is_infinite() {
            ways.push(call(Func::Less, [&self.to, root]));
        }
        let condition = call(Func::Or, ways);
        if !root.contains(&Expr::i()) && decide(&condition) != Some(true) {
            notes::condition(Condition::Exists(condition));
        }
    }

    /// The first index at which a condition without parameters fails, by bisection with intervals.
    fn first_failure(&self, condition: &Expr) -> Option<i64> {
        if condition.symbols() != [self.k.clone()] {
            return None;
        }
        let last = self.to.as_i64().unwrap_or(LAST_INDEX).min(LAST_INDEX);
        let first = self.from.as_i64()?.max(-LAST_INDEX);
        let mut boxes = vec![(first, last)];

        for _ in 0..MAX_BOXES {
            let (low, high) = boxes.pop()?;
            let mut evaluator = Evaluator::new(96).with(&self.k, Interval::between(96, low, high));
            if low > high || evaluator.holds(condition) == Some(true) {
                continue;
            }
            if low == high {
                let exactly = || self.fails_at(condition, &low.into());
                if budget::attempt(budget::TIDY_QUICKLY, exactly).ok()? {
                    return Some(low);
                }
                continue;
            }

            // A wide box is split by orders of magnitude.
            let middle = if low >= 0 && high / 16 > low {
                (low + 1).isqrt() * high.isqrt()
            } else {
                low + (high - low) / 2
            };
            boxes.extend([(middle + 1, high), (low, middle)]);
        }
        None
    }
}
