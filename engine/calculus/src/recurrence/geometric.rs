//! Recurrences of divide and conquer, whose members are taken at `n`, `n/b`, `n/b^2` and so on.
//!
//! At `n = b^k` they are ordinary recurrences in `k`. `T(n) = 2*T(n/2) + n` becomes
//! `S(k) = 2*S(k - 1) + 2^k`, whose solution `2^k*(k + c)` is `n*(log2(n) + c)`.
//!
//! Source: Cormen, Leiserson, Rivest and Stein, Introduction to Algorithms, chapter 4.

use axiom_algebra::{normal, rational_value, simplify, split_logarithm};
use axiom_core::{Condition, Expr, Facts, Func, Number, Result, expand, ln, notes, pow};

use super::{argument, members, solve_recurrence, unsolved};

/// The indices `first*ratio^k`.
pub(super) struct Geometric {
    first: Expr,
    ratio: Expr,
}

/// At the indices that count, a quotient of `n` by a power of the ratio is whole.
fn without_rounding(expr: &Expr, n: &Expr, is_whole: &dyn Fn(&Number) -> bool) -> Expr {
    expr.rewrite(&mut |node| match node.as_call()? {
        (Func::Floor | Func::Ceil, [inner]) if is_whole((inner / n).as_number()?) => {
            Some(inner.clone())
        }
        _ => None,
    })
}

impl Geometric {
    /// `None` unless each member is taken at a multiple of `n`, and they are not all the same.
    pub fn of(equation: &Expr, starts: &[Expr], name: &str, n: &Expr) -> Option<Self> {
        let scale = |member: &Expr| {
            let at = without_rounding(argument(member, name)?, n, &|_| true);
            (at / n)
                .as_number()
                .filter(|scale| scale.is_positive())
                .cloned()
        };
        let mut scales: Vec<Number> = members(equation, name)
            .iter()
            .map(scale)
            .collect::<Option<_>>()?;
        scales.sort();
        scales.dedup();
        let ratio = scales.windows(2).map(|pair| &pair[1] / &pair[0]).min()?;

        let given = starts.iter().flat_map(|start| members(start, name));
        let first = given.map(|member| member.children()[0].as_i64()).min();
        let first = first.unwrap_or(Some(1)).filter(|first| *first > 0)?;
        ratio.is_integer().then(|| Self {
            first: first.into(),
            ratio: ratio.into(),
        })
    }

    /// The whole `k` for which the number is `ratio^k`.
    fn exponent(&self, number: &Expr) -> Option<i64> {
        rational_value(&(ln(number) / ln(&self.ratio)))?.as_i64()
    }

    pub fn solve(&self, differences: &[Expr], name: &str, n: &Expr) -> Result<Vec<Expr>> {
        // Conditions know variables by name, so the new one takes the name that has become free.
        let k = Expr::dummy(&n.to_string(), Facts::INTEGER.and(Facts::NONNEGATIVE));
        let index = &self.first * pow(&self.ratio, &k);

        // Only a rounded quotient that is itself an index of the recurrence is known to be whole.
        let arguments: Vec<Expr> = differences.iter().flat_map(|d| members(d, name)).collect();
        let is_whole = |scale: &Number| {
            let quotient = n * Expr::from(scale);
            arguments
                .iter()
                .any(|m| without_rounding(&m.children()[0], n, &|_| true) == quotient)
        };
        let mut is_on_grid = true;
        let mut in_k = |difference: &Expr| {
            let moved = without_rounding(difference, n, &is_whole).replace(&mut |node| {
                let at = argument(node, name)?;
                let (base, shift) = if at.contains(n) {
                    (n, &k)
                } else {
                    (&self.first, &Expr::zero())
                };
                let exponent = self.exponent(&(at / base));
                is_on_grid &= exponent.is_some();
                Some(node.with_children(vec![shift + exponent?]))
            });
            let moved = moved.subs(n, &index);
            moved.rewrite(&mut |node| node.argument_of(Func::Ln).map(split_logarithm))
        };
        let moved: Vec<Expr> = differences.iter().map(&mut in_k).collect();
        if !is_on_grid {
            return Err(unsolved());
        }

        let found = notes::guarded(|| solve_recurrence(&moved, name, &k));
        let depth = ln(n / &self.first) / ln(&self.ratio);
        let solutions = found.value?;
        let is_of_parameters = |condition: &Condition| !condition.restricts(&k);
        found
            .when
            .into_iter()
            .filter(is_of_parameters)
            .for_each(notes::condition);
        notes::condition(Condition::Integer(depth.clone()));
        notes::condition(Condition::Tacit(self.first.at_most(n)));
        Ok(solutions
            .iter()
            .map(|solution| self.in_index(solution, &k, n, &depth))
            .collect())
    }

    /// Writes `a^k` as a power of `n`, and `k` as its logarithm.
    fn in_index(&self, solution: &Expr, k: &Expr, n: &Expr, depth: &Expr) -> Expr {
        let powers = expand(solution).replace(&mut |node| {
            let (base, exponent) = node.as_power().filter(|(base, _)| base.is_positive())?;
            let (offset, rate) = axiom_core::linear_coefficients(exponent, k)?;
            if rate.is_zero() || base.contains(k) {
                return None;
            }
            let degree = simplify(&normal(&(rate * ln(base) / ln(&self.ratio))));
            Some(pow(base, offset) * pow(n / &self.first, degree))
        });
        powers.subs(k, depth)
    }
}
