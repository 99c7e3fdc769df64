//! Products: gamma functions for rational factors, sums for exponents, and telescoping.

use axiom_algebra::{Domain, Over, Ring, Tidy, is_zero, polynomial_roots, refine, sign, tidy};
use axiom_core::{
    Code, Error, Expr, Facts, Func, Result, add, cos, exp, expand, factorial, formula, gamma,
    linear_coefficients, ln, mul, notes, pow, sin, sinh,
};

use super::hypergeometric::{NormalForm, normal_form};
use super::{Range, attempt, check, with_whole_ends};

/// The product of the terms; an infinite one is the limit of its partial products.
pub fn product(term: &Expr, domain: &Domain, k: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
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
        mul,
    )
}

fn finite(range: &Range) -> Result<Expr> {
    if axiom_algebra::compare(&range.to, &range.from).is_some_and(|order| order.is_lt()) {
        return Ok(Expr::one());
    }
    let found =
        attempt(|| closed_form(range).filter(|value| check::matches_partial(value, range, mul)));
    found.ok_or_else(|| {
        Error::unsolved("no closed form was found for this product")
            .with_hint("give the upper end a value")
    })
}

fn infinite(range: &Range) -> Result<Expr> {
    let Range { f, k, from, .. } = range;
    // An alternating term becomes rational when neighbours are paired, which changes nothing if the terms tend to 1.
    let alternates = f.any(&|node| {
        node.as_power()
            .is_some_and(|(base, exponent)| *base == -1 && exponent.contains(k))
    });
    if alternates && range.at_infinity(f).is_ok_and(|end| end.is_one()) {
        let j = Expr::dummy("k", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let paired = f.subs(k, &(from + 2 * &j)) * f.subs(k, &(from + 2 * &j + 1));
        return infinite(&Range {
            f: paired,
            k: j,
            from: Expr::zero(),
            to: range.to.clone(),
        });
    }
    if let Some(value) = attempt(|| balanced(range)) {
        notes::checked("the factors are 1 + O(1/k^2), so the product converges");
        return Ok(value);
    }
    let n = Expr::dummy("n", Facts::INTEGER.and(Facts::POSITIVE));
    if let Ok(partial) = finite(&Range {
        to: n.clone(),
        ..range.clone()
    }) {
        let whole = Range {
            k: n,
            ..range.clone()
        };
        match whole.at_infinity(&partial) {
            Err(error) if error.code != Code::Undefined => {}
            outcome => return outcome,
        }
    }
    let is_positive = |index: i64| {
        range
            .term(from + index)
            .is_ok_and(|term| sign(&term).is_some_and(|sign| sign.is_gt()))
    };
    let logarithms = (0..16)
        .all(is_positive)
        .then(|| super::infinite(&range.with(ln(f))).ok())
        .flatten();
    logarithms
        .map(exp)
        .filter(|value| !value.is_undefined())
        .ok_or_else(|| Error::unsolved("no value was found for this product"))
}

/// The leading coefficient of a rational term, and its roots and poles with their signed multiplicities.
fn roots(
    ring: &Ring,
    above: &super::hypergeometric::Polynomial,
    below: &super::hypergeometric::Polynomial,
) -> Option<(Expr, Vec<(Expr, i64)>)> {
    let mut found = Vec::new();
    for (part, direction) in [(above, 1), (below, -1)]
        .into_iter()
        .filter(|(part, _)| !part.is_constant())
    {
        let dense: Vec<Expr> = part
            .coefficients()
            .iter()
            .map(|coefficient| ring.expr(coefficient))
            .collect();
        found.extend(
            notes::quietly(|| polynomial_roots(&dense, Over::Complexes))
                .ok()?
                .into_iter()
                .map(|(root, count)| (root, i64::from(count) * direction)),
        );
    }
    Some((ring.factored(&(above.leading() / below.leading())), found))
}

fn balanced(range: &Range) -> Option<Expr> {
    let mut ring = Ring::in_variable(&range.k);
    let (above, below) = ring.cancelled_to_rational(&range.f)?.to_fraction(0);
    let next = above
        .degree()
        .checked_sub(1)
        .filter(|_| above.degree() == below.degree())?;
    (above.leading().is_one() && above.coefficient(next) == below.coefficient(next))
        .then_some(())?;
    let NormalForm { a, b, c } = normal_form(&(above.to_ratfun(0) / below.to_ratfun(0)), true);
    let (_, mut roots) = roots(&ring, &a, &b)?;
    let mut value = ring
        .factored(&(c.numerator().to_poly(0).leading() / c.denominator().to_poly(0).leading()))
        / ring.factored(&c).subs(&range.k, &range.from);
    while let Some((root, count)) = roots.pop() {
        let argument = &range.from - &root;
        if argument.is_integer() && argument.is_nonpositive() {
            return (count > 0).then(Expr::zero);
        }
        // Two arguments that add up to a whole number make a sine, by the reflection formula.
        let total = |other: &(Expr, i64)| {
            expand(&(&argument + &range.from - &other.0))
                .as_i64()
                .filter(|total| {
                    other.1 == count && (1..=50).contains(total) && !argument.is_integer()
                })
        };
        value = value
            * match roots
                .iter()
                .enumerate()
                .find_map(|(index, other)| Some((index, total(other)?)))
            {
                Some((index, total)) => {
                    roots.remove(index);
                    pow(
                        mul((1..total).map(|step| step - &argument)) * Expr::pi()
                            / sin(expand(&(Expr::pi() * &argument))),
                        -count,
                    )
                }
                None => pow(gamma(argument), -count),
            };
    }
    refine(&value).ok()
}

/// The product over a finite range, not yet checked.
pub(super) fn closed_form(range: &Range) -> Option<Expr> {
    let Range { f, k, from, to } = range;
    let count = to - from + 1;
    if f.is_free_of(k) {
        return Some(pow(f, count));
    }
    let mut ring = Ring::in_variable(k);
    if let Some(value) = ring.cancelled_to_rational(f) {
        let NormalForm { a, b, c } = normal_form(&value, true);
        let (leading, roots) = roots(&ring, &a, &b)?;
        let telescoped = ring.factored(&c);
        let run = |(root, power): &(Expr, i64)| {
            // Factors that fall as k rises, as n - k does, are counted from the other end.
            let falls =
                root.symbols().iter().any(|symbol| to.contains(symbol)) && !root.looks_negative();
            pow(
                if falls
                    || root
                        .terms()
                        .iter()
                        .all(|term| term.is_constant() || !term.looks_negative())
                        && !root.is_constant()
                        && root.is_real()
                {
                    pow(-1, &count) * rising(&(root - to), &count)
                } else {
                    rising(&(from - root), &count)
                },
                *power,
            )
        };
        return (pow(leading, &count) * mul(roots.iter().map(run)) * telescoped.subs(k, &(to + 1))
            / telescoped.subs(k, from))
        .defined()
        .ok();
    }
    match f.as_power() {
        Some((base, exponent)) if base.is_free_of(k) => Some(pow(
            base,
            tidy(
                &super::finite(&range.with(exponent.clone())).ok()?,
                Tidy::Factored,
            ),
        )),
        Some((base, exponent))
            if exponent.is_free_of(k) && (exponent.is_integer() || base.is_nonnegative()) =>
        {
            Some(pow(closed_form(&range.with(base.clone()))?, exponent))
        }
        _ if f.is_product() => f
            .factors()
            .iter()
            .map(|factor| closed_form(&range.with(factor.clone())))
            .collect::<Option<Vec<_>>>()
            .map(mul)
            .or_else(|| telescoped(range)),
        _ => telescoped(range).or_else(|| around_half_circle(range)),
    }
}

/// `sin(k*pi/n)` and `a + b*cos(k*pi/n)` for `0 < k < n`, from the factors of `p^n - q^n`.
fn around_half_circle(Range { f, k, from, to }: &Range) -> Option<Expr> {
    let n = Some(to + 1).filter(|_| from.is_one())?;
    let (angle, wave) = (k * Expr::pi() / &n, Expr::dummy("wave", Facts::REAL));
    if *f == sin(&angle) {
        return Some(n / pow(2, to));
    }
    let (a, b) = linear_coefficients(&f.subs(&cos(angle), &wave), &wave)
        .filter(|(a, b)| a.is_free_of(k) && b.is_free_of(k))?;
    // Either square root serves, since the result is symmetric in p and q.
    let gap = crate::formal::square_root(&expand(&(&a * &a - &b * &b)));
    let [p, q] = [1, -1].map(|side| expand(&((&a + &gap * side) / 2)));
    ((pow(&p, &n) - pow(&q, &n)) / (p - q)).defined().ok()
}

/// `first*(first + 1)*…`, with `count` factors. Halves give factorials by the duplication formula.
fn rising(first: &Expr, count: &Expr) -> Expr {
    let as_factorials = |argument: Expr| match () {
        _ if argument.is_integer() => factorial(argument - 1),
        _ if (&argument - Expr::ratio(1, 2)).is_integer() && !argument.is_constant() => formula(
            "sqrt(pi)*factorial(2*m)/(4^m*factorial(m))",
            &[("m", &(argument - Expr::ratio(1, 2)))],
        ),
        _ => gamma(argument),
    };
    as_factorials(first + count) / as_factorials(first.clone())
}

/// Looks for `g` with `f(k) = g(k + 1)/g(k)` among the factors of `f`, and the doubling identities.
fn telescoped(Range { f, k, from, to }: &Range) -> Option<Expr> {
    let mut candidates: Vec<Expr> = f
        .factors()
        .iter()
        .flat_map(|factor| [factor.subs(k, &(k - 1)), 1 / factor])
        .collect();
    if let Some((function @ (Func::Cos | Func::Cosh), [angle])) = f.as_call() {
        let wave = |angle: Expr| {
            if function == Func::Cos {
                sin(angle)
            } else {
                sinh(angle)
            }
        };
        candidates.extend([
            wave(angle.clone()) / pow(2, k),
            1 / (wave(angle.subs(k, &(k - 1))) * pow(2, k)),
        ]);
    }
    if f.is_sum() {
        candidates.push(2 - f);
    }
    let works = |g: &Expr| {
        let (next, index) = (g.subs(k, &(k + 1)), Expr::dummy("power", Facts::POSITIVE));
        let difference = (next - f * g).replace(&mut |node| {
            node.as_power()
                .filter(|(base, exponent)| **base == 2 && exponent.contains(k))
                .and_then(|(_, exponent)| {
                    let (offset, slope) = linear_coefficients(exponent, k)?;
                    Some(pow(2, offset) * pow(&index, slope))
                })
        });
        is_zero(&difference) == Some(true)
    };
    let g = candidates.into_iter().find(works)?;
    (g.subs(k, &(to + 1)) / g.subs(k, from)).defined().ok()
}

/// A sum of logarithms of positive rational terms is the logarithm of their product.
pub(super) fn sum_of_logarithms(range: &Range) -> Option<Expr> {
    let (constant, varying) = range.f.split_factors(&range.k);
    let inner = varying.argument_of(Func::Ln).filter(|inner| {
        Ring::in_variable(&range.k)
            .cancelled_to_rational(inner)
            .is_some()
    })?;
    let is_positive = notes::quietly(|| {
        notes::assume(formula("a <= k", &[("a", &range.from), ("k", &range.k)]));
        [inner.clone(), axiom_algebra::factor(inner)]
            .iter()
            .any(|form| sign(form).is_some_and(|sign| sign.is_gt()))
    });
    let terms = range.with(inner.clone());
    is_positive.then(|| {
        Some(add([constant
            * ln(if range.to.is_infinite() {
                balanced(&terms)?
            } else {
                closed_form(&terms)?
            })]))
    })?
}
