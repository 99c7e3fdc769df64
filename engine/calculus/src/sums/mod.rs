//! Sums and products over a range with symbolic or infinite ends.
//!
//! A series is first shown to converge. Every closed form is then compared with partial sums.

mod check;
mod convergence;
mod gosper;
mod hypergeometric;
mod numerical;
mod power_series;
mod products;
mod rational;
mod telescoping;
mod zeilberger;

use axiom_algebra::{
    Domain, Tidy, approximate, checked_call, compare, decide, exact, factor_list, is_nonnegative,
    normal, refine, simplify, tidy,
};
use axiom_core::{
    Error, Expr, Facts, Func, Number, Result, add, budget, call, distribute, expand,
    linear_coefficients, notes, pow,
};
use axiom_series::{Side, limit};

pub use products::product;

/// The terms `f` for whole `k` from `from` to `to`.
#[derive(Clone)]
struct Range {
    f: Expr,
    k: Expr,
    from: Expr,
    to: Expr,
}

/// `domain` holds what the term needed before it was made canonical. A series that grows without bound is `inf`, and
/// one with no sum is an `undefined` error.
pub fn sum(term: &Expr, domain: &Domain, k: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
    with_whole_ends(
        term,
        domain,
        k,
        from,
        to,
        |range| {
            if range.to.is_infinite() {
                infinite(range)
            } else {
                finite(range)
            }
        },
        add,
    )
}

/// Checks the range, makes the variables of its ends whole numbers, and folds a range that starts at `-inf`.
fn with_whole_ends(
    term: &Expr,
    domain: &Domain,
    k: &Expr,
    from: &Expr,
    to: &Expr,
    solve: fn(&Range) -> Result<Expr>,
    join: fn([Expr; 2]) -> Expr,
) -> Result<Expr> {
    if from.is_infinite() && from.is_negative() {
        let mirrored = |start: &Expr| {
            with_whole_ends(
                &term.subs(k, &-k),
                &domain.map(|condition| condition.subs(k, &-k)),
                k,
                start,
                &-from,
                solve,
                join,
            )
        };
        return if to.is_infinite() {
            join([
                with_whole_ends(term, domain, k, &Expr::zero(), to, solve, join)?,
                mirrored(&Expr::one())?,
            ])
            .defined()
        } else {
            mirrored(&-to)
        };
    }
    let is_fraction = |end: &Expr| end.is_constant() && !end.is_infinite() && !end.is_integer();
    if from.is_infinite()
        || to.is_infinite() && !to.is_positive()
        || is_fraction(from)
        || is_fraction(to)
        || to.contains(k)
    {
        return Err(Error::bad_argument(
            "the ends of the range must be whole numbers, the lower one first",
        ));
    }
    let mut ends = [from.symbols(), to.symbols()].concat();
    ends.sort();
    ends.dedup();
    let whole = |symbol: Expr| {
        let sign = if to.contains(&symbol)
            && from.is_constant()
            && from.is_nonnegative()
            && !symbol.is_nonpositive()
        {
            Facts::NONNEGATIVE
        } else {
            Facts::REAL
        };
        (
            Expr::dummy(
                &symbol.to_string(),
                symbol.facts().and(Facts::INTEGER).and(sign),
            ),
            symbol,
        )
    };
    let restore: Vec<(Expr, Expr)> = ends.into_iter().map(whole).collect();
    let mut forward: Vec<(Expr, Expr)> = restore
        .iter()
        .map(|(dummy, symbol)| (symbol.clone(), dummy.clone()))
        .collect();
    let start = from.subs_all(&forward);
    let facts = if start.is_positive() {
        Facts::POSITIVE
    } else if start.is_nonnegative() {
        Facts::NONNEGATIVE
    } else {
        Facts::REAL
    };
    let index = Expr::dummy(&k.to_string(), facts.and(Facts::INTEGER));
    forward.push((k.clone(), index.clone()));
    let range = Range {
        f: exact(&term.subs_all(&forward)).defined()?,
        k: index,
        from: start,
        to: to.subs_all(&forward),
    };
    range.require_terms(&domain.map(|condition| condition.subs_all(&forward)))?;
    let value = solve(&range)?;
    if value.contains(&range.k) {
        return Err(Error::unsolved("no closed form was found"));
    }
    let value = if value.has_inexact() || value.has_infinity() {
        value
    } else {
        tidy(&on_unit_circle(&value), Tidy::Factored)
    };
    note_divisors(&value, &range);
    if !to.is_infinite() && !(to - from).is_constant() {
        notes::condition(format!("{to} is an integer, at least {from}"));
    }
    let value = value.subs_all(&restore);
    Ok(if term.has_inexact() && !value.has_inexact() {
        approximate(&value, 0)
    } else {
        value
    })
}

impl Range {
    fn with(&self, f: Expr) -> Self {
        Self { f, ..self.clone() }
    }

    fn term(&self, index: impl Into<Expr>) -> Result<Expr> {
        refine(&self.f.subs(&self.k, &index.into()))
    }

    /// The term as a function of a real variable, which limits and integrals need.
    fn smooth(&self, expr: &Expr) -> (Expr, Expr) {
        let x = Expr::dummy(&self.k.to_string(), Facts::REAL);
        (expr.subs(&self.k, &x), x)
    }

    fn at_infinity(&self, expr: &Expr) -> Result<Expr> {
        let (smooth, x) = self.smooth(expr);
        notes::quietly(|| limit(&smooth, &x, &Expr::infinity(), Side::Both))
    }

    /// Fails if a term in the range has no value: among the first few, or at a whole root of a denominator.
    fn require_terms(&self, domain: &Domain) -> Result<()> {
        let mut domain = domain.clone();
        domain.add_all_of(&self.f);
        for condition in domain
            .defined
            .iter()
            .filter(|condition| condition.contains(&self.k))
        {
            let mut suspects: Vec<Expr> = (0..3)
                .map(|step| &self.from + step)
                .chain((!self.to.is_infinite()).then(|| self.to.clone()))
                .collect();
            if let Some((Func::NotEqual, [divisor, _])) = condition.as_call() {
                let linear = |(factor, _): &(Expr, i64)| {
                    linear_coefficients(factor, &self.k).map(|(constant, slope)| -constant / slope)
                };
                suspects.extend(
                    factor_list(divisor)
                        .1
                        .iter()
                        .filter_map(linear)
                        .filter(Expr::is_integer),
                );
            }
            let is_in_range = |index: &&Expr| {
                is_nonnegative(&(*index - &self.from))
                    && (self.to.is_infinite()
                        || !self.to.is_constant() && index.is_constant()
                        || is_nonnegative(&(&self.to - *index)))
            };
            if let Some(index) = suspects
                .iter()
                .filter(is_in_range)
                .find(|index| decide(&condition.subs(&self.k, index)) == Some(false))
            {
                return Err(Error::undefined(format!(
                    "the term for {} = {index} has no value",
                    self.k
                )));
            }
        }
        Ok(())
    }
}

fn attempt<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    notes::tentatively(|| budget::attempt(budget::SUMMATION_METHOD, work).ok()?)
}

/// Polylogarithms at conjugate points of the unit circle add up to a Bernoulli polynomial.
fn on_unit_circle(value: &Expr) -> Expr {
    let inverted = |node: &Expr| {
        let (Func::Polylog, [order, point]) = node.as_call()? else {
            return None;
        };
        let (n, angle) = (
            order.as_i64().filter(|n| (2..=20).contains(n))?,
            point.as_exp()? * Expr::i(),
        );
        let mirror = call(Func::Polylog, [order, &(1 / point)]);
        (angle.is_constant() && angle.is_positive() && value.contains(&mirror)).then_some(())?;
        let turns = angle / (2 * Expr::pi());
        let share = &turns - checked_call(Func::Floor, std::slice::from_ref(&turns)).ok()?;
        let term = |k: i64| {
            call(Func::Binomial, [n, k])
                * Expr::from(axiom_core::bernoulli(k as u64))
                * pow(&share, n - k)
        };
        let scale = pow(2 * Expr::pi() * Expr::i(), n) / Expr::from(Number::factorial(n as u64));
        Some(pow(-1, n + 1) * (mirror + scale * add((0..=n).map(term))))
    };
    let changed = value.replace(&mut |node| inverted(node));
    let expanded = (changed != *value).then(|| expand(&changed));
    expanded
        .filter(|form| !form.calls(|function| function == Func::Polylog))
        .unwrap_or_else(|| value.clone())
}

/// Notes each parameter that the closed form divides by, as `x - 1` in a geometric sum.
fn note_divisors(value: &Expr, range: &Range) {
    let is_parameter = |base: &Expr| {
        !base.is_constant()
            && base
                .symbols()
                .iter()
                .all(|symbol| range.to.is_free_of(symbol))
            && range.f.is_free_of(&(1 / base))
    };
    for power in value.find_all(|node| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.is_negative() && is_parameter(base) && axiom_algebra::sign(base).is_none()
        })
    }) {
        notes::condition(format!("{} != 0", power.children()[0]));
    }
}

/// `S` with `S(k + 1) - S(k) = f`.
fn antidifference(f: &Expr, k: &Expr) -> Option<Expr> {
    let (constant, varying) = f.split_factors(k);
    if varying.is_one() {
        return Some(constant * k);
    }
    let methods: [fn(&Expr, &Expr) -> Option<Expr>; 8] = [
        gosper::antidifference,
        rational::antidifference,
        telescoping::antidifference,
        by_terms,
        telescoping::of_waves,
        telescoping::of_arctangent,
        by_parts,
        of_similar_terms,
    ];
    Some(
        constant
            * methods
                .iter()
                .find_map(|method| attempt(|| method(&varying, k)))?,
    )
}

/// Terms whose quotients are rational are one hypergeometric term.
fn of_similar_terms(f: &Expr, k: &Expr) -> Option<Expr> {
    let first = f.is_sum().then(|| &f.terms()[0])?;
    let multiple = add(f.terms().iter().map(|term| simplify(&(term / first))));
    gosper::antidifference(&(axiom_algebra::factor(&multiple) * first), k)
}

/// Abel's summation, for a factor `digamma(k + a)`, whose difference is rational.
fn by_parts(f: &Expr, k: &Expr) -> Option<Expr> {
    let (slow, argument) = f
        .factors()
        .iter()
        .find_map(|factor| Some((factor, factor.argument_of(Func::Digamma)?)))?;
    (argument - k).is_free_of(k).then_some(())?;
    let partial = antidifference(&(f / slow), k)
        .filter(|partial| !partial.calls(|function| function == Func::Digamma))?;
    Some(&partial * slow - antidifference(&normal(&(partial.subs(k, &(k + 1)) / argument)), k)?)
}

fn by_terms(f: &Expr, k: &Expr) -> Option<Expr> {
    let sum = Some(distribute(f))
        .filter(Expr::is_sum)
        .or_else(|| Some(expand(f)).filter(Expr::is_sum))?;
    Some(add(sum
        .terms()
        .iter()
        .map(|term| antidifference(term, k))
        .collect::<Option<Vec<_>>>()?))
}

/// The value at a whole number, or the limit there where a pole meets a zero.
fn value_at(expr: &Expr, k: &Expr, index: &Expr) -> Option<Expr> {
    refine(&expr.subs(k, index)).ok().or_else(|| {
        let x = Expr::dummy("x", Facts::REAL);
        notes::quietly(|| {
            limit(
                &hypergeometric::with_fixed_signs(expr, k, index).subs(k, &x),
                &x,
                index,
                Side::Right,
            )
        })
        .ok()
        .filter(|value| !value.has_infinity())
    })
}

fn finite(range: &Range) -> Result<Expr> {
    if compare(&range.to, &range.from).is_some_and(|order| order.is_lt()) {
        return Ok(Expr::zero());
    }
    let Range { f, k, from, to } = range;
    let telescoped = || {
        let partial = antidifference(f, k)?;
        Some(
            value_at(&partial, k, &(to + 1))
                .filter(|_| f.is_free_of(to))
                .or_else(|| value_at(&(&partial + f), k, to))?
                - value_at(&partial, k, from)?,
        )
    };
    let by_terms = || {
        let sum = Some(distribute(f)).filter(Expr::is_sum)?;
        Some(add(sum
            .terms()
            .iter()
            .map(|term| finite(&range.with(term.clone())).ok())
            .collect::<Option<Vec<_>>>()?))
    };
    let methods: [&dyn Fn() -> Option<Expr>; 4] = [
        &telescoped,
        &|| zeilberger::closed_form(range),
        &by_terms,
        &|| products::sum_of_logarithms(range),
    ];
    let checked = |method: &&dyn Fn() -> Option<Expr>| {
        attempt(|| method().filter(|value| check::matches_partial(value, range, add)))
    };
    methods.iter().find_map(checked).ok_or_else(|| {
        Error::unsolved("no closed form was found for this sum")
            .with_hint("give the upper end a value")
    })
}

fn infinite(range: &Range) -> Result<Expr> {
    let verdict = convergence::test(range);
    if let Some(convergence::Verdict::Diverges(outcome)) = verdict.clone() {
        notes::checked("the terms were compared with those of a divergent series");
        return outcome;
    }
    let estimate = || numerical::value(range, verdict.clone()?);
    let closed = closed_series(range)
        .filter(|value| value.has_infinity() || check::matches_series(value, range, estimate));
    closed.or_else(estimate).ok_or_else(|| {
        Error::unsolved(
            "no closed form was found for this series, and its convergence is not established",
        )
        .with_hint("give every parameter a value")
    })
}

/// Each method proves the convergence of what it sums.
fn closed_series(range: &Range) -> Option<Expr> {
    let (constant, varying) = range.f.split_factors(&range.k);
    let range = &range.with(varying);
    let Range { f, k, from, .. } = range;
    let telescoped = || {
        let partial = antidifference(f, k)?;
        Some(range.at_infinity(&partial).ok()? - value_at(&partial, k, from)?)
    };
    let by_terms = |sum: Expr| {
        sum.is_sum().then(|| {
            Some(add(sum
                .terms()
                .iter()
                .map(|term| {
                    closed_series(&range.with(term.clone())).filter(|value| !value.has_infinity())
                })
                .collect::<Option<Vec<_>>>()?))
        })?
    };
    let has_waves = f.any(&|node| {
        node.contains(k)
            && matches!(
                node.as_call(),
                Some((Func::Sin | Func::Cos | Func::Sinh | Func::Cosh, _))
            )
    });
    let methods: [&dyn Fn() -> Option<Expr>; 6] = [
        &|| rational::series(range),
        &|| power_series::sum(range),
        &|| {
            by_terms(expand(&if has_waves {
                axiom_algebra::to_exponentials(f)
            } else {
                f.clone()
            }))
        },
        &telescoped,
        &|| rational::dirichlet(range),
        &|| products::sum_of_logarithms(range),
    ];
    Some(constant * methods.iter().find_map(attempt)?).filter(|value| !value.is_undefined())
}
