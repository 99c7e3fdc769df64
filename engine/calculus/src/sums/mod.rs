//! Sums and products over a range with symbolic or infinite ends.
//!
//! A series is first shown to converge. Every closed form is then compared with partial sums.

mod check;
mod coefficients;
mod convergence;
mod euler;
mod gosper;
mod holonomic;
mod hypergeometric;
mod numerical;
mod poles;
mod power_series;
mod products;
mod rational;
mod telescoping;
mod zeilberger;

use axiom_algebra::{
    Domain, Tidy, approximate, checked_call, compare, decide, exact, normal, note_nonzero, refine,
    simplify, tidy,
};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Number, Result, add, budget, call, distribute, expand,
    linear_coefficients, notes, pow,
};
use axiom_series::{Side, admissible_samples, limit};

use crate::formal::{paired, try_sum};

pub use coefficients::series_coefficient;
pub use products::product;

/// A way to the closed form of a sum.
type Method = fn(&Range) -> Option<Expr>;

/// The terms `f` for whole `k` from `from` to `to`.
#[derive(Clone)]
struct Range {
    f: Expr,
    k: Expr,
    from: Expr,
    to: Expr,
}

/// The sum of `term` for whole `k` from `from` to `to`.
///
/// `domain` holds what the term needed before it was made canonical. A series that grows without
/// bound is `inf`, and one with no sum is an `undefined` error.
pub fn sum(term: &Expr, domain: &Domain, k: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
    let operation = Operation {
        finite,
        infinite,
        join: add,
    };
    operation.over(term, domain, k, from, to)
}

/// What tells a sum from a product.
struct Operation {
    finite: fn(&Range) -> Result<Expr>,
    infinite: fn(&Range) -> Result<Expr>,
    join: fn([Expr; 2]) -> Expr,
}

/// Checks the range, makes the variables of its ends whole numbers, and folds a range that starts
/// at `-inf`.
impl Operation {
    /// Reflects a range that starts at `-inf`, so that only an upper end is ever infinite.
    fn over(&self, term: &Expr, domain: &Domain, k: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
        if !(from.is_infinite() && from.is_negative()) {
            return self.upwards(term, domain, k, from, to);
        }
        let reflected = |start: &Expr| {
            let domain = domain.map(|condition| condition.subs(k, &-k));
            self.upwards(&term.subs(k, &-k), &domain, k, start, &-from)
        };
        if !to.is_infinite() {
            return reflected(&-to);
        }
        let halves = notes::guarded(|| {
            let upper = self.upwards(term, domain, k, &Expr::zero(), to)?;
            (self.join)([upper, reflected(&Expr::one())?]).defined()
        });
        let value = halves.value?;
        if convergence::are_disjoint(&halves.when) {
            return Err(Error::undefined(
                "the series does not converge: where one end does, the other does not",
            ));
        }

        let mut parameters = term.symbols();
        parameters.retain(|symbol| symbol != k);
        if admissible_samples(parameters, &halves.when)
            .next()
            .is_none()
        {
            return Err(Error::unsolved(
                "no values of the parameters were found for which both ends converge",
            ));
        }
        for condition in halves.when {
            notes::condition(condition);
        }
        Ok(value)
    }

    fn upwards(
        &self,
        term: &Expr,
        domain: &Domain,
        k: &Expr,
        from: &Expr,
        to: &Expr,
    ) -> Result<Expr> {
        require_whole_ends(k, from, to)?;
        let (ends, stand_ins) = whole_stand_ins(from, to);
        let mut forward = paired(&ends, &stand_ins);
        let start = from.subs_all(&forward);
        let index = index_from(k, &start);
        forward.push((k.clone(), index.clone()));
        let range = Range {
            f: exact(&term.subs_all(&forward)).defined()?,
            k: index,
            from: start,
            to: to.subs_all(&forward),
        };
        range.require_terms(&domain.map(|condition| condition.subs_all(&forward)))?;

        let solve = if range.to.is_infinite() {
            self.infinite
        } else {
            self.finite
        };
        let mut value = solve(&range)?;
        if value.contains(&range.k) {
            return Err(Error::unsolved("no closed form was found"));
        }
        if !value.has_inexact() && !value.has_infinity() {
            value = tidy(&on_unit_circle(&value), Tidy::Factored);
        }

        note_divisors(&value, &range);
        if to.is_infinite() || !(to - from).is_constant() {
            range.note_ends(&ends, &stand_ins, self.holds_when_empty(&value, &range));
        }
        let value = value.subs_all(&paired(&stand_ins, &ends));
        if term.has_inexact() && !value.has_inexact() {
            return Ok(approximate(&value, 0));
        }
        Ok(value)
    }

    /// Whether the formula also gives the value of a range that ends just before it starts.
    fn holds_when_empty(&self, value: &Expr, range: &Range) -> bool {
        let count = &range.to - &range.from + 1;
        let when_empty = count.symbols().into_iter().find_map(|variable| {
            let (offset, slope) = linear_coefficients(&count, &variable)?;
            let is_unit = slope == 1 || slope == -1;
            is_unit.then(|| value.subs(&variable, &(-offset / slope)).defined().ok())?
        });
        // Only the empty sum and the empty product leave another value as it is.
        when_empty.is_some_and(|empty| {
            !empty.has_infinity()
                && normal(&((self.join)([empty, Expr::pi()]) - Expr::pi())).is_zero()
        })
    }
}

fn require_whole_ends(k: &Expr, from: &Expr, to: &Expr) -> Result<()> {
    let is_fraction = |end: &Expr| end.is_constant() && !end.is_infinite() && !end.is_integer();
    let is_backwards = from.is_infinite() || to.is_infinite() && !to.is_positive();
    if is_backwards || is_fraction(from) || is_fraction(to) || to.contains(k) {
        return Err(Error::bad_argument(
            "the ends of the range must be whole numbers, the lower one first",
        ));
    }
    Ok(())
}

/// The variables of the ends, and a whole number to stand for each.
fn whole_stand_ins(from: &Expr, to: &Expr) -> (Vec<Expr>, Vec<Expr>) {
    let mut ends = [from.symbols(), to.symbols()].concat();
    ends.sort();
    ends.dedup();

    let starts_from_natural = from.is_constant() && from.is_nonnegative();
    let stand_in = |symbol: &Expr| {
        let is_natural = starts_from_natural && to.contains(symbol) && !symbol.is_nonpositive();
        let sign = if is_natural {
            Facts::NONNEGATIVE
        } else {
            Facts::REAL
        };
        Expr::dummy(
            &symbol.to_string(),
            symbol.facts().and(Facts::INTEGER).and(sign),
        )
    };
    let stand_ins = ends.iter().map(stand_in).collect();
    (ends, stand_ins)
}

/// A whole number named as `k`, with the sign that it has from `start` on.
fn index_from(k: &Expr, start: &Expr) -> Expr {
    let sign = if start.is_positive() {
        Facts::POSITIVE
    } else if start.is_nonnegative() {
        Facts::NONNEGATIVE
    } else {
        Facts::REAL
    };
    Expr::dummy(&k.to_string(), sign.and(Facts::INTEGER))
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
        limit(&smooth, &x, &Expr::infinity(), Side::Both)
    }

    fn variables_of_ends(&self) -> Vec<Expr> {
        let mut ends = [self.from.symbols(), self.to.symbols()].concat();
        ends.sort();
        ends.dedup();
        ends
    }

    /// Notes what the stand-ins for the variables of the ends took for granted.
    fn note_ends(&self, variables: &[Expr], stand_ins: &[Expr], may_be_empty: bool) {
        let Self { from, to, .. } = self;
        let ends = [from, to].into_iter().filter(|end| !end.is_infinite());
        for part in variables
            .iter()
            .chain(ends)
            .filter(|part| !part.is_integer())
        {
            notes::condition(Condition::Integer(part.clone()));
        }
        if to.is_infinite() {
            return;
        }
        notes::condition((from - i64::from(may_be_empty)).at_most(to));

        for (variable, stand_in) in variables.iter().zip(stand_ins) {
            let is_implied = linear_coefficients(to, stand_in).is_some_and(|(offset, slope)| {
                slope.is_positive() && (from - offset + slope).is_positive()
            });
            if stand_in.is_nonnegative() && !variable.is_nonnegative() && !is_implied {
                notes::condition(Expr::zero().at_most(variable));
            }
        }
    }

    /// Notes each divisor of an antidifference that is zero for some ends. Those are whole numbers,
    /// so no continuity makes up for it if the divisor cancels later.
    fn note_exceptional_ends(&self, partial: &Expr) {
        let ends = self.variables_of_ends();
        let is_divisor = |node: &Expr| {
            node.as_power().is_some_and(|(base, exponent)| {
                exponent.is_negative()
                    && base.is_free_of(&self.k)
                    && ends.iter().any(|end| base.contains(end))
            })
        };
        for divisor in partial.find_all(is_divisor) {
            let condition = divisor.children()[0].nonzero();
            let is_proved = notes::quietly(|| {
                notes::assume(self.from.at_most(&self.to));
                decide(&condition) == Some(true)
            });
            if !is_proved && self.f.is_free_of(&divisor) {
                notes::condition(condition);
            }
        }
    }
}

/// Runs one method within its share of the budget. If it fails, its notes are dropped.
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
        if !angle.is_constant() || !angle.is_positive() || !value.contains(&mirror) {
            return None;
        }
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
        notes::condition(power.children()[0].nonzero());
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
        telescoping::of_sinusoids,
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

/// Abel's summation, for a polygamma function of `k + a`, whose difference is rational.
fn by_parts(f: &Expr, k: &Expr) -> Option<Expr> {
    let (slow, order, argument) =
        f.factors()
            .iter()
            .find_map(|factor| match factor.as_call()? {
                (Func::Digamma, [argument]) => Some((factor, 0, argument)),
                (Func::Polygamma, [order, argument]) => Some((factor, order.as_i64()?, argument)),
                _ => None,
            })?;
    if !(argument - k).is_free_of(k) {
        return None;
    }
    let partial = antidifference(&(f / slow), k).filter(|partial| {
        !partial.calls(|function| matches!(function, Func::Digamma | Func::Polygamma))
    })?;
    let step = pow(-1, order) * axiom_core::factorial(order) / pow(argument, order + 1);
    Some(&partial * slow - antidifference(&normal(&(partial.subs(k, &(k + 1)) * step)), k)?)
}

fn by_terms(f: &Expr, k: &Expr) -> Option<Expr> {
    let mut sum = distribute(f);
    if !sum.is_sum() {
        sum = expand(f);
    }
    term_by_term(&sum, |term| antidifference(term, k))
}

/// Adds what `method` gives for each term. `None` if `sum` has only one, which would be no
/// progress.
fn term_by_term(sum: &Expr, method: impl Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    if !sum.is_sum() {
        return None;
    }
    try_sum(sum.terms(), method)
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
    let methods: [Method; 5] = [
        finite_by_antidifference,
        zeilberger::closed_form,
        finite_by_terms,
        products::sum_of_logarithms,
        holonomic::closed_form,
    ];
    let checked = |method: &Method| check::partial(*method, range, add);
    methods.iter().find_map(checked).ok_or_else(|| {
        let hint = match attempt(|| holonomic::recurrence(range)) {
            Some(recurrence) => {
                format!("give the upper end a value; the sum S has {recurrence} = 0")
            }
            None => "give the upper end a value".to_owned(),
        };
        Error::unsolved("no closed form was found for this sum").with_hint(hint)
    })
}

fn finite_by_antidifference(range: &Range) -> Option<Expr> {
    let Range { f, k, from, to } = range;
    let partial = antidifference(f, k)?;
    range.note_exceptional_ends(&partial);

    // A term that holds the upper end may have no value past it.
    let past_end = if f.is_free_of(to) {
        value_at(&partial, k, &(to + 1))
    } else {
        None
    };
    let upper = past_end.or_else(|| value_at(&(&partial + f), k, to))?;
    Some(upper - value_at(&partial, k, from)?)
}

fn finite_by_terms(range: &Range) -> Option<Expr> {
    term_by_term(&distribute(&range.f), |term| {
        finite(&range.with(term.clone())).ok()
    })
}

fn infinite(range: &Range) -> Result<Expr> {
    let tested = notes::guarded(|| convergence::test(range));
    let verdict = tested.value;
    if let Some(convergence::Verdict::Diverges(outcome)) = verdict.clone() {
        for condition in tested.when {
            notes::condition(condition);
        }
        notes::checked("the terms were compared with those of a divergent series");
        return outcome;
    }
    let estimate = || numerical::value(range, verdict.clone()?);
    let checked = |method: &Method| check::series(|| series_by(*method, range), range, estimate);
    let last_resort: Method = power_series::as_hypergeometric;
    let closed = notes::guarded(|| {
        SERIES_METHODS
            .iter()
            .chain([&last_resort])
            .find_map(checked)
    });
    for condition in closed.when {
        notes::condition(only_if_sharp(condition, range));
    }

    closed.value.or_else(estimate).ok_or_else(|| {
        Error::unsolved(
            "no closed form was found for this series, and its convergence is not established",
        )
        .with_hint("give every parameter a value")
    })
}

/// A parameter that a condition does not name may make the series converge elsewhere too, as a
/// whole `a` does in `binomial(a, k)*x^k`. So may a factor that vanishes, as in `(1 - x)*x^k`.
fn only_if_sharp(condition: Condition, range: &Range) -> Condition {
    let is_covered = |symbol: &Expr| *symbol == range.k || condition.restricts(symbol);
    let may_vanish = |factor: &Expr| {
        let has_parameter = factor.symbols().iter().any(|symbol| *symbol != range.k);
        has_parameter && !factor.is_nonzero() && (factor.is_free_of(&range.k) || factor.is_sum())
    };
    match &condition {
        Condition::Exists(predicate)
            if !range.f.symbols().iter().all(is_covered)
                || range.f.factors().iter().any(may_vanish) =>
        {
            predicate.into()
        }
        _ => condition,
    }
}

/// Each method proves the convergence of what it sums.
const SERIES_METHODS: [Method; 7] = [
    rational::series,
    power_series::sum,
    euler::series,
    series_by_terms,
    series_by_antidifference,
    rational::dirichlet,
    products::sum_of_logarithms,
];

fn series_by(method: Method, range: &Range) -> Option<Expr> {
    let (constant, varying) = range.f.split_factors(&range.k);
    let value = method(&range.with(varying))?;
    if value.has_infinity() {
        note_nonzero(&constant);
    }
    (constant * value).defined().ok()
}

fn closed_series(range: &Range) -> Option<Expr> {
    SERIES_METHODS
        .iter()
        .find_map(|method| attempt(|| series_by(*method, range)))
}

fn series_by_terms(range: &Range) -> Option<Expr> {
    let Range { f, k, .. } = range;
    let is_sinusoid = |node: &Expr| {
        node.contains(k)
            && matches!(
                node.as_call(),
                Some((Func::Sin | Func::Cos | Func::Sinh | Func::Cosh, _))
            )
    };
    let f = if f.any(&is_sinusoid) {
        axiom_algebra::to_exponentials(f)
    } else {
        f.clone()
    };
    term_by_term(&expand(&f), |term| {
        closed_series(&range.with(term.clone())).filter(|value| !value.has_infinity())
    })
}

fn series_by_antidifference(range: &Range) -> Option<Expr> {
    let partial = antidifference(&range.f, &range.k)?;
    Some(range.at_infinity(&partial).ok()? - value_at(&partial, &range.k, &range.from)?)
}
