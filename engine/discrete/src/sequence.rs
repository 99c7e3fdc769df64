//! Guesses the rule of a sequence. A rule is offered only if the terms overdetermine it.

use axiom_core::{Expr, Number, expand, factorial, pow};

use crate::primes;

/// A pattern that fits the given terms of a sequence.
pub struct Rule {
    /// The name of the pattern, such as `primes`.
    pub pattern: &'static str,
    /// In `n`, counted from 1.
    pub formula: Formula,
    /// The terms that it predicts.
    pub next: Vec<Number>,
}

/// The general term of a sequence.
pub enum Formula {
    Closed(Expr),
    /// A text that parses back, where no expression can hold the rule.
    Written(String),
}

const NEXT_TERMS: usize = 3;

/// A rule that gives these terms at `n = 1, 2, …`, if a known pattern fits.
pub fn identify(terms: &[Number], n: &Expr) -> Option<Rule> {
    let count = terms.len() as i64;
    let at = |formula: &Expr, position: i64| formula.subs(n, &position.into()).as_number().cloned();
    let closed = |pattern, formula: Expr| {
        let fits = terms
            .iter()
            .zip(1..)
            .all(|(term, position)| at(&formula, position).as_ref() == Some(term));
        let next = fits.then(|| {
            (1..=NEXT_TERMS as i64)
                .map(|step| at(&formula, count + step))
                .collect::<Option<_>>()
        })??;
        Some(Rule {
            pattern,
            formula: Formula::Closed(formula),
            next,
        })
    };

    let differences = |row: &[Number]| {
        row.windows(2)
            .map(|pair| &pair[1] - &pair[0])
            .collect::<Vec<_>>()
    };
    let geometric = |row: &[Number]| {
        (row.len() > 2 && !row[0].is_zero() && !row[1].is_zero())
            .then(|| (row[0].clone(), &row[1] / &row[0]))
    };

    let polynomial = |spare: usize| {
        let (mut row, mut formula, mut basis) = (terms.to_vec(), Expr::zero(), Expr::one());
        for degree in 0..terms.len().saturating_sub(spare).min(40) {
            formula = formula + &basis * Expr::from(&row[0]);
            row = differences(&row);
            if row.iter().all(Number::is_zero) {
                return closed(
                    ["constant", "arithmetic", "quadratic", "cubic"]
                        .get(degree)
                        .unwrap_or(&"polynomial"),
                    expand(&formula),
                );
            }
            basis = basis * (n - (degree as i64 + 1)) / (degree as i64 + 1);
        }
        None
    };

    polynomial(2)
        .or_else(|| {
            geometric(terms)
                .filter(|(_, ratio)| !ratio.is_one())
                .and_then(|(first, ratio)| {
                    closed("geometric", Expr::from(first) * pow(ratio, n - 1))
                })
        })
        .or_else(|| {
            (-1..3).filter(|_| count > 3).find_map(|shift| {
                closed(
                    "factorial",
                    factorial(n + shift) * Expr::from(&terms[0]) / factorial(shift + 1),
                )
            })
        })
        .or_else(|| consecutive_primes(terms))
        .or_else(|| recurrence(terms, true))
        .or_else(|| {
            let (step, ratio) =
                geometric(&differences(terms)).filter(|(_, ratio)| !ratio.is_one())?;
            let scale = Expr::from(step / (&ratio - 1));
            closed(
                "shifted geometric",
                &scale * pow(ratio, n - 1) + Expr::from(&terms[0]) - scale,
            )
        })
        .or_else(|| {
            (0..2).filter(|_| count > 4).find_map(|shift| {
                closed(
                    "catalan",
                    factorial(2 * (n - shift)) / factorial(n - shift) / factorial(n - shift + 1),
                )
            })
        })
        .or_else(|| (count > 3).then(|| closed("power", pow(n, n))).flatten())
        .or_else(|| recurrence(terms, false))
        .or_else(|| polynomial(1))
}

fn shifted(name: &str, shift: i64) -> String {
    format!("{name}({})", Expr::symbol("n") + shift)
}

fn consecutive_primes(terms: &[Number]) -> Option<Rule> {
    let first = terms
        .first()?
        .to_i64()
        .filter(|first| terms.len() > 3 && (2..1_000_000_000).contains(first))?
        as u64;
    let mut run = (first..)
        .filter(|candidate| primes::is_small_prime(*candidate))
        .map(|prime| Number::from(prime as i64));
    if !terms.iter().all(|term| run.next().as_ref() == Some(term)) {
        return None;
    }

    let formula = Formula::Written(shifted("ithprime", primes::count(first).ok()? as i64 - 1));
    Some(Rule {
        pattern: "primes",
        formula,
        next: run.take(NEXT_TERMS).collect(),
    })
}

/// `a(n) = p*a(n - 1) + q*a(n - 2)`: Fibonacci's rule, or one that is fitted to four terms and
/// confirmed by two more.
fn recurrence(terms: &[Number], is_fibonacci: bool) -> Option<Rule> {
    let [a, b, c, d, rest @ ..] = terms else {
        return None;
    };
    let determinant = b * b - a * c;
    let (p, q) = if is_fibonacci {
        (Number::ONE, Number::ONE)
    } else if rest.len() > 1 && !determinant.is_zero() {
        (
            (b * c - a * d) / &determinant,
            (b * d - c * c) / &determinant,
        )
    } else {
        return None;
    };

    let step = |(before, last): &(Number, Number)| Some((last.clone(), &p * last + &q * before));
    let mut run = std::iter::successors(Some((a.clone(), b.clone())), step).map(|(term, _)| term);
    if !terms.iter().all(|term| run.next().as_ref() == Some(term)) {
        return None;
    }

    let fibonacci = |index: i64| Number::from(crate::combinatorics::fibonacci(index));
    let formula = match (0..90).find(|index| fibonacci(*index) == *a && fibonacci(index + 1) == *b)
    {
        Some(index) if is_fibonacci => shifted("fibonacci", index - 1),
        _ => format!("a(1) := {a}; a(2) := {b}; a(n) := ({p})*a(n - 1) + ({q})*a(n - 2)"),
    };
    let pattern = if is_fibonacci {
        "fibonacci"
    } else {
        "linear recurrence"
    };
    Some(Rule {
        pattern,
        formula: Formula::Written(formula),
        next: run.take(NEXT_TERMS).collect(),
    })
}
