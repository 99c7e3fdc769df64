//! Compares a closed form with the terms themselves.

use axiom_core::{Condition, Expr, Func, Guarded, budget, call, notes};
use axiom_numeric::enclose;
use axiom_series::{admissible_samples, is_admissible};

use super::convergence::{self, Verdict};
use super::{Method, Range, attempt, numerical};
use crate::formal::largest_number;

/// How many small values the upper end is given.
const SMALL_ENDS: i64 = 8;

/// No more terms than this are put together one by one.
const MAX_TERMS: i64 = 200;

/// The values of a parameter at which a generic formula is most likely to fail.
const SPECIAL_VALUES: [i64; 4] = [0, 1, -1, 2];

/// Adds or multiplies terms.
type Join = fn(Vec<Expr>) -> Expr;

/// Variables, each with its value.
type Values = Vec<(Expr, Expr)>;

/// `None` if either side cannot be evaluated.
fn agree(a: &Expr, b: &Expr, bits: u32) -> Option<bool> {
    if a.as_number().is_some() && a == b {
        return Some(true);
    }
    let [a, b] = [a, b].map(|side| enclose(side, bits).ok());
    Some(a?.widen(&(b.as_ref()?.width() * 16u32)).overlaps(&b?))
}

/// What `method` finds, with its conditions, if it passes `check`.
fn confirmed(
    method: impl FnOnce() -> Option<Expr>,
    check: impl FnOnce(&Expr, &[Condition]) -> bool,
) -> Option<Expr> {
    notes::tentatively(|| {
        let Guarded { value, when } = notes::guarded(|| attempt(method));
        let value = value?;
        if !check(&value, &when) {
            return None;
        }
        for condition in when {
            notes::condition(condition);
        }
        Some(value)
    })
}

/// What `method` finds for a finite range, if that equals the `join` of the terms.
pub(super) fn partial(method: Method, range: &Range, join: Join) -> Option<Expr> {
    let check = |value: &Expr, when: &[Condition]| {
        let mut parameters = range.f.symbols();
        let ends = range.variables_of_ends();
        parameters.retain(|symbol| *symbol != range.k && !ends.contains(symbol));
        let sample = admissible_samples(parameters, when).next()?;

        let comparison = Comparison {
            value,
            when,
            range,
            sample,
            join,
        };
        Some(if ends.is_empty() {
            comparison.holds_for_fixed_ends(method)
        } else {
            comparison.holds_for_each_end(&ends)
        })
    };
    confirmed(
        || method(range),
        |value, when| attempt(|| check(value, when)) == Some(true),
    )
}

/// A closed form of a finite range, and a sample of its parameters.
struct Comparison<'a> {
    value: &'a Expr,
    when: &'a [Condition],
    range: &'a Range,
    sample: Values,
    join: Join,
}

impl Comparison<'_> {
    /// A long range has no small case, so the method is put to short pieces of it.
    fn holds_for_fixed_ends(&self, method: Method) -> bool {
        let Range { from, to, .. } = self.range;
        if self.value.is_undefined() || self.value.has_infinity() {
            return false;
        }
        if let Some(verdict) = self.at(self.value, self.range, &self.sample) {
            return verdict;
        }

        let mut starts = vec![from.clone(), to - 4];
        if (from + 2).is_negative() && (to - 2).is_positive() {
            starts.push(Expr::int(-2));
        }
        let on_piece = |start: Expr| {
            let piece = Range {
                to: &start + 4,
                from: start,
                ..self.range.clone()
            };
            let compare = || self.at(&method(&piece)?, &piece, &self.sample);
            notes::quietly(|| budget::attempt(budget::TIDY_QUICKLY, compare).ok()?)
        };
        let verdict = starts
            .into_iter()
            .filter_map(on_piece)
            .reduce(|a, b| a && b);
        if verdict == Some(true) {
            notes::checked("on short pieces of the range the method equals the terms");
        }
        verdict != Some(false)
    }

    /// Gives the variables of the ends small values, and those that the term singles out. A form
    /// that fails only for the first few gets a condition.
    fn holds_for_each_end(&self, ends: &[Expr]) -> bool {
        let from = self.range.from.as_i64();
        let first = from.map_or(0, |from| (from - 1).clamp(-MAX_TERMS / 2, 1000));
        let first = if from == Some(0) { 0 } else { first };
        let verdict = |size: i64| {
            let values = self.with_ends(self.sample.clone(), ends, size);
            Some((size, self.at(self.value, self.range, &values)?))
        };
        let mut verdicts: Vec<_> = (first..first + SMALL_ENDS).filter_map(verdict).collect();

        let has_value = |size: &i64| {
            let values = self.with_ends(self.sample.clone(), ends, *size);
            !self.value.subs_all(&values).is_undefined()
        };
        let later = self.special_ends(first + SMALL_ENDS);
        verdicts.extend(later.into_iter().filter(has_value).filter_map(verdict));

        if let Some((size, _)) = verdicts.iter().rfind(|(_, holds)| !holds) {
            if *size > first + 2 || ends.len() > 1 {
                return false;
            }
            notes::condition(call(Func::Less, [&Expr::int(*size), &ends[0]]));
        }
        notes::checked("the closed form equals the partial results for small upper ends");
        verdicts.len() > 3 && self.holds_for_special_parameters(ends, first + 4)
    }

    /// The ends from `least` on that are near a number in the term, or near twice one.
    fn special_ends(&self, least: i64) -> Vec<i64> {
        let mut numbers = vec![0];
        self.range.f.walk(&mut |node| {
            let small = node.as_number().and_then(|number| number.small());
            if let Some((top, bottom)) = small {
                numbers.extend([top.abs(), bottom]);
            }
        });
        numbers.retain(|&number| number == 0 || (5..MAX_TERMS / 3).contains(&number));

        let near = |number: i64| [number - 1, number, number + 1, number + 2, 2 * number];
        let mut sizes: Vec<i64> = numbers.into_iter().flat_map(near).collect();
        sizes.retain(|size| *size >= least);
        sizes.sort_unstable();
        sizes.dedup();
        sizes.truncate(12);
        sizes
    }

    fn holds_for_special_parameters(&self, ends: &[Expr], size: i64) -> bool {
        let assumed: Vec<_> = notes::assumptions().iter().map(Condition::from).collect();
        let fails = |index: usize, special: Expr| {
            let mut values = self.with_ends(self.sample.clone(), ends, size);
            let is_allowed = special.facts().implies(values[index].0.facts());
            values[index].1 = special;
            is_allowed
                && is_admissible(&values, &assumed)
                && !self.value.subs_all(&values).is_undefined()
                && self.at(self.value, self.range, &values) == Some(false)
        };
        !(0..self.sample.len()).any(|index| {
            SPECIAL_VALUES
                .iter()
                .any(|&value| fails(index, value.into()))
        })
    }

    /// Adds `size` for the variables of the upper end, and less for those of the lower.
    fn with_ends(&self, mut values: Values, ends: &[Expr], size: i64) -> Values {
        for symbol in ends {
            let is_upper = self.range.to.contains(symbol);
            let value = if is_upper { size } else { 1 + size / 3 };
            values.push((symbol.clone(), value.into()));
        }
        values
    }

    /// `None` if with these values a condition fails, the range is empty or long, or a side cannot
    /// be evaluated.
    fn at(&self, value: &Expr, range: &Range, values: &Values) -> Option<bool> {
        let from = range.from.subs_all(values).as_i64()?;
        let to = range.to.subs_all(values).as_i64()?;
        if !(0..MAX_TERMS).contains(&to.checked_sub(from)?) || !is_admissible(values, self.when) {
            return None;
        }

        let f = range.f.subs_all(values);
        let terms = (from..=to).map(|index| f.subs(&range.k, &index.into()));
        let (direct, claimed) = ((self.join)(terms.collect()), value.subs_all(values));
        if claimed.is_undefined() && !direct.is_undefined() {
            return Some(false);
        }
        agree(&claimed, &direct, 128)
    }
}

/// What `method` finds for a series, unless the numerical sum differs at a sample of the parameters
/// that meets the conditions. `estimate` gives that sum where there are no parameters.
pub(super) fn series(
    method: impl FnOnce() -> Option<Expr>,
    range: &Range,
    estimate: impl Fn() -> Option<Expr>,
) -> Option<Expr> {
    confirmed(method, |value, when| {
        value.has_infinity() || matches_series(value, when, range, estimate)
    })
}

fn matches_series(
    value: &Expr,
    when: &[Condition],
    range: &Range,
    estimate: impl Fn() -> Option<Expr>,
) -> bool {
    let mut parameters = [range.f.symbols(), range.from.symbols()].concat();
    parameters.retain(|symbol| *symbol != range.k);
    let at_sample = |values: Values| {
        let fixed = Range {
            f: range.f.subs_all(&values),
            from: range.from.subs_all(&values),
            ..range.clone()
        };
        let claimed = value.subs_all(&values).defined().ok()?;
        match convergence::test(&fixed)? {
            Verdict::Diverges(_) => Some(false),
            verdict => agree(&claimed, &numerical::value(&fixed, verdict)?, 32),
        }
    };

    let compare = || {
        if parameters.is_empty() {
            return agree(value, &estimate()?, 32);
        }
        // Near the edge of its conditions a series converges slowly.
        let is_well_inside = |values: &Values| {
            [Expr::ratio(1, 2), Expr::int(2)].iter().all(|scale| {
                let scaled = values
                    .iter()
                    .map(|(symbol, value)| (symbol.clone(), value * scale));
                is_admissible(&scaled.collect::<Vec<_>>(), when)
            })
        };
        // The numerical sum adds terms until it is past every number in them.
        let is_modest = |values: &Values| {
            let sizes = values.iter().map(|(_, value)| largest_number(value));
            sizes.max().is_none_or(|size| size <= 10)
        };
        let modest = admissible_samples(parameters.clone(), when).filter(is_modest);
        let mut samples: Vec<_> = modest.take(4).collect();
        samples.sort_by_cached_key(|values| !is_well_inside(values));
        let samples = samples.into_iter().take(2);
        samples.filter_map(at_sample).reduce(|a, b| a && b)
    };
    let verdict = budget::attempt(budget::CHECK_SUM, compare).ok().flatten();
    notes::checked(if verdict.is_some() {
        "the series converges, and its value agrees with a numerical sum"
    } else {
        "the series converges; no numerical sum confirmed its value"
    });
    verdict != Some(false)
}
