//! The roots of polynomials: radicals where they are tidy, and computed numbers otherwise.

mod computed;
mod numbered;
mod radicals;

use axiom_core::{
    Error, Expr, Facts, Result, add, budget, coefficients, mul, pow, real_and_imaginary,
};
use axiom_numeric::enclose;
use axiom_poly::{MPoly, RatFun, ZPoly};

use crate::{Ring, factor_list, is_zero, normal, simplify};
pub(crate) use numbered::{defining_relation, with_constant_coefficients};
pub use numbered::{has_exact_form, real_root};
use radicals::{possible_radicands, radical_roots, split_over};

/// A radical form with more numbers than this says less than a decimal.
const MAX_RADICAL_LEAVES: usize = 40;

/// The numbers among which roots or solutions are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Over {
    Reals,
    Complexes,
}

/// Whether a constant is real, where an enclosure shows it.
fn is_real(value: &Expr) -> Option<bool> {
    [128, 1024].into_iter().find_map(|bits| {
        let value = enclose(value, bits).ok()?;
        (value.im.is_zero() || !value.im.contains_zero()).then(|| value.im.is_zero())
    })
}

/// Real roots first and rising, then the others by real and imaginary part. The order is only for
/// show.
pub fn sort_roots(roots: &mut [Expr]) {
    roots.sort_by_cached_key(|root| {
        let value = enclose(root, 192).ok()?;
        let rounded = |part: &axiom_numeric::Interval| {
            rug::float::OrdFloat::from(if part.contains_zero() {
                rug::Float::new(96)
            } else {
                rug::Float::with_val(96, part.middle())
            })
        };
        Some((
            !value.im.contains_zero(),
            rounded(&value.re),
            rounded(&value.im),
        ))
    });
}

/// Keeps the real ones if asked. `None` if a constant root is untidy, or is not visibly real or not
/// real.
fn usable_radicals(roots: Vec<Expr>, over: Over) -> Option<Vec<Expr>> {
    let mut kept = Vec::new();
    for root in roots {
        if !root.is_constant() {
            let parts = real_and_imaginary(&root).filter(|_| over == Over::Reals);
            // Such a root is real only for special values of the parameters, where it meets a real
            // one.
            if parts.is_none_or(|(_, imaginary)| is_zero(&imaginary) != Some(false)) {
                kept.push(root);
            }
        } else if over == Over::Complexes || is_real(&root)? {
            let parts = real_and_imaginary(&root)
                .map(|(re, im)| axiom_core::expand(&(re + Expr::i() * im)));
            let root = parts
                .filter(|parts| parts.leaves() <= 2 * root.leaves())
                .unwrap_or_else(|| axiom_core::expand(&root));
            if root.leaves() > MAX_RADICAL_LEAVES {
                return None;
            }
            kept.push(root);
        }
    }
    Some(kept)
}

fn as_exprs(poly: &ZPoly) -> Vec<Expr> {
    poly.coefficients()
        .iter()
        .cloned()
        .map(Expr::from)
        .collect()
}

/// The roots of an irreducible polynomial.
pub fn roots_of_irreducible(poly: &ZPoly, over: Over) -> Result<Vec<Expr>> {
    if let (Over::Reals, [constant, middle @ .., leading]) = (over, poly.coefficients())
        && middle.iter().all(rug::Integer::is_zero)
    {
        let value = -Expr::from(constant.clone()) / Expr::from(leading.clone());
        let root = axiom_core::call(
            axiom_core::Func::Surd,
            [&value, &Expr::int(poly.degree() as i64)],
        );
        return Ok(match (poly.degree() % 2, value.is_negative()) {
            (1, _) => vec![root],
            (_, true) => Vec::new(),
            _ => vec![-&root, root],
        });
    }

    let real = if poly.degree() > 2 {
        computed::real_roots(poly)
    } else {
        Vec::new()
    };
    if over == Over::Reals && poly.degree() > 2 && real.is_empty() {
        return Ok(real);
    }

    let by_splitting = || {
        let radicands = if matches!(poly.degree(), 4 | 6 | 8) {
            possible_radicands(poly)
        } else {
            Vec::new()
        };
        radicands.into_iter().find_map(|radicand| {
            let [first, second] = split_over(poly, radicand)?;
            usable_radicals(
                [radical_roots(&first, over)?, radical_roots(&second, over)?].concat(),
                over,
            )
        })
    };

    let exact = || {
        let direct = || usable_radicals(radical_roots(&as_exprs(poly), over)?, over);
        (poly.degree() > 2)
            .then(|| roots_of_unity(poly, over))
            .flatten()
            .or_else(direct)
            .or_else(by_splitting)
    };
    let exact = if poly.degree() <= 2 {
        exact()
    } else {
        budget::attempt(budget::ROOTS_IN_RADICALS, exact)
            .ok()
            .flatten()
    };

    let mut roots = match (exact, over) {
        (Some(roots), _) => roots,
        (None, Over::Reals) => return Ok(computed::real_roots(poly)),
        (None, Over::Complexes) => {
            let all = computed::all_roots(&as_exprs(poly))
                .ok_or_else(|| Error::unsolved("the roots could not be told apart"))?;
            computed::real_roots(poly)
                .into_iter()
                .chain(all.into_iter().filter(|root| !root.1).map(|root| root.0))
                .collect()
        }
    };
    sort_roots(&mut roots);
    Ok(roots)
}

fn roots_of_unity(poly: &ZPoly, over: Over) -> Option<Vec<Expr>> {
    let coprime = |order: usize| {
        (1..order as i64).filter(move |&k| rug::Integer::from(k).gcd(&order.into()) == 1)
    };
    let is_unit = |whole: &rug::Integer| *whole == 1;
    if over != Over::Complexes
        || !is_unit(poly.leading())
        || !is_unit(&poly.coefficients()[0])
        || poly.degree() > 200
    {
        return None;
    }
    let order = (poly.degree()..6 * poly.degree()).find(|&order| {
        coprime(order).count() == poly.degree() && ZPoly::cyclotomic(order) == *poly
    })?;
    let angles = coprime(order).map(|k| Expr::pi() * (2 * k) / order as i64);
    Some(
        angles
            .map(|angle| axiom_core::cos(&angle) + Expr::i() * axiom_core::sin(&angle))
            .collect(),
    )
}

/// The roots of a polynomial, constant term first, with their multiplicities. With parameters they
/// are generic: the leading coefficient is taken as not zero, and over the reals a root may be real
/// for some values only.
pub fn polynomial_roots(dense: &[Expr], over: Over) -> Result<Vec<(Expr, u32)>> {
    let mut dense = dense.to_vec();
    while let Some(leading) = dense.last() {
        match is_zero(leading) {
            Some(true) => drop(dense.pop()),
            None if leading.is_constant() => {
                return Err(Error::unsolved(format!(
                    "could not decide whether {leading} is zero"
                )));
            }
            _ => break,
        }
    }

    let t = Expr::dummy("t", Facts::COMPLEX);
    let poly = add(dense
        .iter()
        .zip(0i64..)
        .map(|(coefficient, k)| crate::exact(coefficient) * pow(&t, k)));
    let mut ring = Ring::with_generators([t]);
    let value = ring.convert(&poly).and_then(|value| ring.reduce(&value));
    let value = value.ok_or_else(|| Error::undefined("a coefficient has no value"))?;

    let mut found: Vec<(Expr, u32)> = Vec::new();
    for (factor, times) in value
        .numerator()
        .factor()
        .1
        .iter()
        .filter(|(factor, _)| factor.degree(0) > 0)
    {
        let Some(whole) = factor.to_univariate(0) else {
            // Factors over related generators may share roots.
            for (root, own) in roots_of_factor(&mut ring, factor, over)? {
                match found
                    .iter_mut()
                    .find(|(known, _)| is_zero(&(known - &root)) == Some(true))
                {
                    Some((_, total)) => *total += own * times,
                    None => found.push((root, own * times)),
                }
            }
            continue;
        };

        found.extend(
            roots_of_irreducible(&whole, over)?
                .into_iter()
                .map(|root| (root, *times)),
        );
    }
    Ok(found)
}

fn roots_of_factor(ring: &mut Ring, factor: &MPoly, over: Over) -> Result<Vec<(Expr, u32)>> {
    let dense: Vec<Expr> = factor
        .coefficients(0)
        .iter()
        .map(|coefficient| ring.polynomial(coefficient))
        .collect();
    let is_constant = dense.iter().all(Expr::is_constant);

    let by_radicals = |ring: &mut Ring| {
        let is_simple = dense.len() == 2
            || dense.len() < 10 && is_zero(&ring.polynomial(&factor.discriminant(0)))?.eq(&false);
        match &dense[..] {
            [_, b, a] if !is_simple => Some(vec![(simplify(&(-b / (2 * a))), 2)]),
            _ if is_simple || !is_constant => Some(
                usable_radicals(radical_roots(&dense, over)?, over)?
                    .into_iter()
                    .map(|root| (root, 1))
                    .collect(),
            ),
            _ => None,
        }
    };
    if let Some(roots) = (dense.len() <= 3 || !is_constant)
        .then(|| by_radicals(ring))
        .flatten()
    {
        return Ok(roots);
    }

    let unsolved = || {
        Error::unsolved(format!(
            "a factor of degree {} has no roots in tidy radicals",
            dense.len() - 1
        ))
    };
    if !is_constant {
        return Err(unsolved().with_hint("give the parameters values"));
    }
    if let Some(roots) = by_radicals(ring) {
        return Ok(roots);
    }

    if let Some(norm) = norm(ring, factor) {
        let multiplicity = |root: &Expr| {
            let slopes =
                std::iter::successors(Some(factor.clone()), |poly| Some(poly.derivative(0)));
            let mut vanishing = slopes
                .map(|poly| is_zero(&ring.polynomial(&poly).subs(&ring.generators()[0], root)));
            vanishing
                .by_ref()
                .enumerate()
                .find(|(_, zero)| *zero != Some(true))
                .and_then(|(order, zero)| zero.map(|_| order as u32))
        };
        let candidates = polynomial_roots(&as_exprs(&norm), over)?.into_iter();
        if let Some(roots) = candidates
            .map(|(root, _)| Some((root.clone(), multiplicity(&root)?)))
            .collect::<Option<Vec<_>>>()
        {
            return Ok(roots.into_iter().filter(|(_, times)| *times > 0).collect());
        }
    }

    let roots = computed::all_roots(&dense)
        .ok_or_else(unsolved)?
        .into_iter();
    let real_part = |root: Expr| axiom_core::call(axiom_core::Func::Re, [root]);
    Ok(roots
        .filter(|root| root.1 || over == Over::Complexes)
        .map(|(root, real)| (if real { real_part(root) } else { root }, 1))
        .collect())
}

/// The product of the conjugates, if all the coefficients are radicals.
fn norm(ring: &mut Ring, poly: &MPoly) -> Option<ZPoly> {
    let mut norm = poly.clone();
    while let Some(&index) = ring.algebraic_generators(&norm.clone().into()).first() {
        let (degree, power) = ring.relation(index)?;
        let relation = RatFun::variable(index).pow(degree.into()) - power;
        norm = Some(norm.resultant(relation.numerator(), index))
            .filter(|norm| norm.degree(0) <= 48)?;
    }
    norm.to_univariate(0).filter(|norm| !norm.is_zero())
}

/// Factors over the complex numbers: in one variable into linear factors, and in several as far as
/// `i` and square roots of numbers split a factor.
pub fn complex_factor(expr: &Expr) -> Result<Expr> {
    let (unit, factors) = factor_list(expr);
    let mut pieces = vec![Expr::from(unit)];
    for (factor, times) in factors {
        let variables = crate::ranked_symbols(std::slice::from_ref(&factor));
        let split = variables.iter().find_map(|variable| {
            let dense = coefficients(&factor, variable).filter(|dense| dense.len() > 2)?;
            let roots = polynomial_roots(&dense, Over::Complexes);
            let is_polynomial = |(root, _): &(Expr, u32)| {
                variables
                    .iter()
                    .all(|other| coefficients(root, other).is_some())
            };
            (variables.len() == 1
                || roots
                    .as_ref()
                    .is_ok_and(|roots| roots.iter().all(is_polynomial)))
            .then(|| {
                let linear = roots?
                    .into_iter()
                    .map(|(root, own)| pow(variable - normal(&root), i64::from(own)));
                Ok::<_, Error>(mul(linear) * &dense[dense.len() - 1])
            })
        });
        pieces.push(pow(split.transpose()?.unwrap_or(factor), times));
    }
    Ok(mul(pieces))
}
