//! The roots of a polynomial, written as SymPy writes them. Their form decides their order.

use axiom_algebra::Over;
use axiom_core::{Error, Func, Result, notes};

use crate::bridge::{Bridge, generic};
use crate::polys::Poly;
use crate::rewrite::{cancel, factor_list};
use crate::term::{DOUBLE_BITS, Head, Term, abs, call, mul, pow, sqrt};

/// The roots of a polynomial in one variable with their multiplicities, factor by factor.
pub fn polynomial_roots(poly: &Poly) -> Result<Vec<(Term, i64)>> {
    if let [constant, slope] = &poly.dense()[..] {
        return Ok(vec![(-constant / slope, 1)]);
    }
    let mut roots: Vec<(Term, i64)> = Vec::new();
    for (factor, multiplicity) in factor_list(&poly.to_term(), &poly.gens)?.1 {
        if multiplicity <= 0 || !factor.has(&poly.gens[0]) {
            continue;
        }
        for root in of_irreducible(&Poly::new(&factor, poly.gens.clone())?)? {
            match roots.iter_mut().find(|(known, _)| *known == root) {
                Some((_, total)) => *total += multiplicity,
                None => roots.push((root, multiplicity)),
            }
        }
    }
    // SymPy knows the roots of unity as those of one binomial, and not factor by factor.
    if poly.terms().count() == 2 && poly.dense()[0] != 0 {
        roots.sort_by_cached_key(|(root, _)| place(root));
    }
    Ok(roots)
}

/// Real numbers first and rising, then the others by real and imaginary part.
pub fn place(root: &Term) -> Option<(bool, [crate::term::SortKey; 2])> {
    let [re, im] = root.digits(DOUBLE_BITS)?;
    Some((
        !im.is_zero(),
        [re, im].map(|part| Term::from(part).sort_key()),
    ))
}

/// The factor is irreducible over the rationals, with anything else taken as a symbol.
fn of_irreducible(poly: &Poly) -> Result<Vec<Term>> {
    let dense = poly.dense();
    let degree = dense.len() as i64 - 1;
    let step = poly.terms().fold(0, |step, (powers, _)| {
        rug::Integer::from(step)
            .gcd_u(powers[0])
            .to_u32()
            .unwrap_or(1)
    });
    match &dense[..] {
        [constant, slope] => Ok(vec![-constant / slope]),
        [c, b, a] => quadratic(a, b, c),
        [constant, .., leading] if i64::from(step) == degree => {
            Ok(binomial(&cancel(&(-constant / leading))?, degree))
        }
        [d, c, b, a] => Ok(cubic(&(b / a), &(c / a), &(d / a))),
        [c, .., a] if i64::from(step) * 2 == degree => {
            let inner = quadratic(a, &dense[step as usize], c)?;
            Ok(inner
                .iter()
                .flat_map(|value| binomial(value, step.into()))
                .collect())
        }
        _ => by_engine(poly),
    }
}

fn quadratic(a: &Term, b: &Term, c: &Term) -> Result<Vec<Term>> {
    let radical = match b.is_zero() {
        true => root_up_to_sign(&cancel(&(-c / a))?)?,
        false => root_up_to_sign(&(b * b - a * c * 4).expand())? / (a * 2),
    };
    let middle = -b / (a * 2);
    let roots = if radical == 0 {
        vec![middle; 2]
    } else {
        vec![&middle - &radical, middle + radical]
    };
    Ok(roots
        .into_iter()
        .map(|root| {
            if root.is_constant() {
                root.expand()
            } else {
                root
            }
        })
        .collect())
}

/// A square root of either sign, with the squares taken out.
fn root_up_to_sign(square: &Term) -> Result<Term> {
    if square.is_constant() {
        return Ok(sqrt(square));
    }
    let (unit, factors) = factor_list(square, &[])?;
    let outside = mul(factors.iter().map(|(factor, power)| pow(factor, power / 2)));
    let inside = mul(factors.iter().map(|(factor, power)| pow(factor, power % 2)));
    let sign = if unit.is_negative_number() { -1 } else { 1 };
    let inside = if inside.fraction().1 == 1 {
        (inside * sign).expand()
    } else {
        inside * sign
    };
    Ok(mul([sqrt(unit * sign), outside, sqrt(inside)]))
}

/// The solutions of `x**degree = value`.
pub fn binomial(value: &Term, degree: i64) -> Vec<Term> {
    let turns = value
        .is_constant()
        .then(|| call(Func::Arg, [value.clone()]) / Term::pi());
    let (radicand, turns) = match turns.filter(|turns| turns.as_rational().is_some()) {
        Some(turns) => (abs(value), turns),
        None if value.is_negative() => (-value, Term::one()),
        None => (value.clone(), Term::zero()),
    };
    let size = pow(radicand, Term::ratio(1, degree));
    let turned = |k: i64| {
        let angle = Term::pi() * ((&turns + 2 * k) / degree);
        let unit = call(Func::Cos, [angle.clone()]) + call(Func::Sin, [angle]) * Term::i();
        crate::term::add(unit.terms().iter().map(|part| part * &size))
    };
    (0..degree).map(turned).collect()
}

/// Cardano's formula for `x**3 + a*x**2 + b*x + c`.
fn cubic(a: &Term, b: &Term, c: &Term) -> Vec<Term> {
    let shift = a / 3;
    let p = b - a * a / 3;
    let q = c - a * b / 3 + pow(a, 3) * 2 / 27;
    let third = Term::ratio(1, 3);
    let units = [Term::one(), (sqrt(-3) - 1) / 2, (-sqrt(-3) - 1) / 2];
    let each = |root: &dyn Fn(&Term) -> Term| units.iter().map(root).collect();

    if p == 0 {
        let root = if q.is_positive() {
            -pow(&q, third)
        } else {
            pow(-&q, third)
        };
        return each(&|unit| unit * &root - &shift);
    }
    if q.is_constant() && q.is_negative() {
        let u = pow(-&q / 2 + sqrt(&q * &q / 4 + pow(&p, 3) / 27), third);
        return each(&|unit| unit * &u - &p / (unit * &u) / 3 - &shift);
    }
    let (first, second) = (&p * -3, &q * 27);
    let size = pow(
        (&second + sqrt(&second * &second - pow(&first, 3) * 4)) / 2,
        third,
    );
    each(&|unit| -(a + unit * &size + &first / &size / unit) / 3)
}

/// SymPy writes the roots of a quartic in radicals. Here those that have no short form are numbers
/// that print as decimals.
fn by_engine(poly: &Poly) -> Result<Vec<Term>> {
    let roots = numbered_roots(poly)?;
    if poly.dense().len() <= 5 {
        notes::warn("the roots of a quartic may be listed in another order than SymPy's");
    }
    Ok(roots
        .into_iter()
        .map(|root| match root.head() {
            Head::Computed(_) if poly.dense().len() <= 5 => {
                Term::raw(root.head().clone(), Vec::new())
            }
            _ => root,
        })
        .collect())
}

/// The engine's roots of an irreducible polynomial. One with no closed form is a `CRootOf`.
pub fn numbered_roots(poly: &Poly) -> Result<Vec<Term>> {
    let mut bridge = Bridge::new();
    let dense = bridge.lower_all(&poly.dense());
    let found = generic(|| axiom_algebra::polynomial_roots(&dense, Over::Complexes))?;
    let mut roots = Vec::new();
    for (root, multiplicity) in found {
        roots.extend(std::iter::repeat_n(
            bridge.lift(&root)?,
            multiplicity as usize,
        ));
    }
    if roots.len() + 1 != dense.len() {
        return Err(Error::unsolved(
            "not all the roots of a polynomial were found",
        ));
    }
    roots.sort_by_cached_key(place);

    let numbered = |(index, root): (i64, Term)| match root.head() {
        Head::Computed(_) => Term::raw(root.head().clone(), vec![poly.to_term(), index.into()]),
        _ => root,
    };
    Ok((0..).zip(roots).map(numbered).collect())
}
