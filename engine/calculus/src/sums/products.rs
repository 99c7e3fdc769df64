//! Products: gamma functions for rational factors, sums for exponents, and telescoping.

use axiom_algebra::{Domain, Over, Ring, Tidy, is_zero, polynomial_roots, refine, sign, tidy};
use axiom_core::{
    Code, Error, Expr, Facts, Func, Result, add, cos, exp, expand, factorial, formula, gamma,
    linear_coefficients, ln, mul, notes, pow, sin, sinh,
};
use axiom_poly::RatFun;

use super::hypergeometric::{NormalForm, Polynomial, normal_form};
use super::{Operation, Range, attempt, check};

/// The product of the terms; an infinite one is the limit of its partial products.
pub fn product(term: &Expr, domain: &Domain, k: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
    let operation = Operation {
        finite,
        infinite,
        join: mul,
    };
    operation.over(term, domain, k, from, to)
}

fn finite(range: &Range) -> Result<Expr> {
    if axiom_algebra::compare(&range.to, &range.from).is_some_and(|order| order.is_lt()) {
        return Ok(Expr::one());
    }
    check::partial(closed_form, range, mul).ok_or_else(|| {
        Error::unsolved("no closed form was found for this product")
            .with_hint("give the upper end a value")
    })
}

fn infinite(range: &Range) -> Result<Expr> {
    let Range { f, k, from, .. } = range;
    // An alternating term becomes rational when neighbours are paired, which changes nothing if the
    // terms tend to 1.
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

/// The leading coefficient of a rational term, and its roots and poles with their signed
/// multiplicities.
fn roots(ring: &Ring, above: &Polynomial, below: &Polynomial) -> Option<(Expr, Vec<(Expr, i64)>)> {
    let mut found = Vec::new();
    for (part, direction) in [(above, 1), (below, -1)] {
        if !part.is_constant() {
            let own =
                notes::quietly(|| polynomial_roots(&ring.coefficients(part), Over::Complexes))
                    .ok()?;
            found.extend(
                own.into_iter()
                    .map(|(root, count)| (root, i64::from(count) * direction)),
            );
        }
    }
    Some((ring.factored(&(above.leading() / below.leading())), found))
}

/// An infinite product of rational terms that are `1 + O(1/k^2)`: each root gives a gamma function.
fn balanced(Range { f, k, from, .. }: &Range) -> Option<Expr> {
    let mut ring = Ring::in_variable(k);
    let (above, below) = ring.cancelled_to_rational(f)?.to_fraction(0);
    let next = above.degree().checked_sub(1)?;
    if above.degree() != below.degree()
        || !above.leading().is_one()
        || above.coefficient(next) != below.coefficient(next)
    {
        return None;
    }

    // The part c(k + 1)/c(k) telescopes.
    let NormalForm { a, b, c } = normal_form(&(above.to_ratfun(0) / below.to_ratfun(0)), true);
    let (_, mut roots) = roots(&ring, &a, &b)?;
    let leading = c.numerator().to_poly(0).leading() / c.denominator().to_poly(0).leading();
    let mut value = ring.factored(&leading) / ring.factored(&c).subs(k, from);

    while let Some((root, count)) = roots.pop() {
        let argument = from - &root;
        if argument.is_integer() && argument.is_nonpositive() {
            return (count > 0).then(Expr::zero);
        }
        // Two arguments that add up to a whole number make a sine, by the reflection formula.
        let partner = roots
            .iter()
            .enumerate()
            .find_map(|(index, (other, times))| {
                let total = expand(&(&argument + from - other)).as_i64()?;
                (*times == count && (1..=50).contains(&total) && !argument.is_integer())
                    .then_some((index, total))
            });
        let gammas = match partner {
            Some((index, total)) => {
                roots.remove(index);
                mul((1..total).map(|step| step - &argument)) * Expr::pi()
                    / sin(expand(&(Expr::pi() * &argument)))
            }
            None => gamma(argument),
        };
        value = value * pow(gammas, -count);
    }
    refine(&value).ok()
}

/// The product over a finite range, not yet checked.
pub(super) fn closed_form(range: &Range) -> Option<Expr> {
    let Range { f, k, from, to } = range;
    if f.is_free_of(k) {
        return Some(pow(f, to - from + 1));
    }
    let mut ring = Ring::in_variable(k);
    if let Some(term) = ring.cancelled_to_rational(f) {
        return of_rational(range, &ring, &term);
    }

    let of_part = |part: &Expr| closed_form(&range.with(part.clone()));
    match f.as_power() {
        Some((base, exponent)) if base.is_free_of(k) => {
            let total = super::finite(&range.with(exponent.clone())).ok()?;
            Some(pow(base, tidy(&total, Tidy::Factored)))
        }
        Some((base, exponent))
            if exponent.is_free_of(k) && (exponent.is_integer() || base.is_nonnegative()) =>
        {
            Some(pow(of_part(base)?, exponent))
        }
        _ if f.is_product() => {
            let factors: Option<Vec<Expr>> = f.factors().iter().map(of_part).collect();
            factors.map(mul).or_else(|| telescoped(range))
        }
        _ => telescoped(range).or_else(|| around_half_circle(range)),
    }
}

/// Each root of a rational term gives a rising factorial, unless it telescopes with a pole.
fn of_rational(Range { k, from, to, .. }: &Range, ring: &Ring, term: &RatFun) -> Option<Expr> {
    let count = to - from + 1;
    let NormalForm { a, b, c } = normal_form(term, true);
    let (leading, roots) = roots(ring, &a, &b)?;

    // Factors that fall as k rises, as n - k does, are counted from the other end.
    let seems_beyond_range = |root: &Expr| {
        let moves_with_end = root.symbols().iter().any(|symbol| to.contains(symbol));
        let has_no_minus = root
            .terms()
            .iter()
            .all(|term| term.is_constant() || !term.looks_negative());
        moves_with_end && !root.looks_negative()
            || has_no_minus && !root.is_constant() && root.is_real()
    };
    let factorials = roots.iter().map(|(root, power)| {
        if seems_beyond_range(root) {
            pow(pow(-1, &count) * rising(&(root - to), &count), *power)
        } else {
            pow(rising(&(from - root), &count), *power)
        }
    });

    let c = ring.factored(&c);
    (pow(leading, &count) * mul(factorials) * c.subs(k, &(to + 1)) / c.subs(k, from))
        .defined()
        .ok()
}

/// `sin(k*pi/n)` and `a + b*cos(k*pi/n)` for `0 < k < n`, from the factors of `p^n - q^n`.
fn around_half_circle(Range { f, k, from, to }: &Range) -> Option<Expr> {
    if !from.is_one() {
        return None;
    }
    let n = to + 1;
    let (angle, sinusoid) = (k * Expr::pi() / &n, Expr::dummy("cosine", Facts::REAL));
    if *f == sin(&angle) {
        return Some(n / pow(2, to));
    }
    let (a, b) = linear_coefficients(&f.subs(&cos(angle), &sinusoid), &sinusoid)
        .filter(|(a, b)| a.is_free_of(k) && b.is_free_of(k))?;
    // Either square root serves, since the result is symmetric in p and q.
    let spread = crate::formal::square_root(&expand(&(&a * &a - &b * &b)));
    let [p, q] = [1, -1].map(|side| expand(&((&a + &spread * side) / 2)));
    ((pow(&p, &n) - pow(&q, &n)) / (p - q)).defined().ok()
}

/// `first*(first + 1)*…`, with `count` factors. Halves give factorials by the duplication formula.
fn rising(first: &Expr, count: &Expr) -> Expr {
    let gamma_as_factorials = |argument: Expr| {
        let m = &argument - Expr::ratio(1, 2);
        if argument.is_integer() {
            factorial(argument - 1)
        } else if m.is_integer() && !m.is_constant() {
            formula("sqrt(pi)*factorial(2*m)/(4^m*factorial(m))", &[("m", &m)])
        } else {
            gamma(argument)
        }
    };
    gamma_as_factorials(first + count) / gamma_as_factorials(first.clone())
}

/// Looks for `g` with `f(k) = g(k + 1)/g(k)` among the factors of `f`, and the doubling identities.
fn telescoped(Range { f, k, from, to }: &Range) -> Option<Expr> {
    let mut candidates: Vec<Expr> = f
        .factors()
        .iter()
        .flat_map(|factor| [factor.subs(k, &(k - 1)), 1 / factor])
        .collect();

    if let Some((function @ (Func::Cos | Func::Cosh), [angle])) = f.as_call() {
        let sinusoid = |angle: Expr| {
            if function == Func::Cos {
                sin(angle)
            } else {
                sinh(angle)
            }
        };
        candidates.extend([
            sinusoid(angle.clone()) / pow(2, k),
            1 / (sinusoid(angle.subs(k, &(k - 1))) * pow(2, k)),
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
    if !is_positive {
        return None;
    }

    let product = if range.to.is_infinite() {
        balanced(&terms)?
    } else {
        closed_form(&terms)?
    };
    Some(add([constant * ln(product)]))
}
