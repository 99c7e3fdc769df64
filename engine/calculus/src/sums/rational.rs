//! Rational terms, perhaps times `z^k`: polygamma functions, polylogarithms, and residues of the
//! cotangent.

use axiom_algebra::{Over, Ring, decide, is_zero, polynomial_roots, refine};
use axiom_core::{
    Expr, Facts, Func, add, call, exp, expand, factorial, formula, linear_coefficients, ln, mul,
    notes, pow,
};
use axiom_poly::RatFun;

use super::hypergeometric::quotient;
use super::{Range, value_at};
use crate::formal::try_sum;

/// A term `weight/(k - root)^order`.
pub(super) struct Pole {
    pub weight: Expr,
    pub root: Expr,
    pub order: i64,
}

/// The polynomial part and the partial fractions over the complex numbers.
pub(super) fn poles(ring: &Ring, value: &RatFun) -> Option<(Expr, Vec<Pole>)> {
    let (numerator, denominator) = value.to_fraction(0);
    let z = Expr::dummy("z", Facts::COMPLEX);
    let whole = ring.factored(value).subs(ring.variable(), &z);
    let mut found = Vec::new();

    for (factor, multiplicity) in denominator.factor() {
        let dense = ring.coefficients(&factor);
        for (root, _) in notes::quietly(|| polynomial_roots(&dense, Over::Complexes)).ok()? {
            if multiplicity == 1 {
                let weight = ring.poly_expr(
                    &(&numerator * denominator.derivative().inverse_modulo(&factor)?).rem(&factor),
                    &root,
                );
                found.push(Pole {
                    weight: expand(&weight),
                    root,
                    order: 1,
                });
                continue;
            }
            for (exponent, weight) in notes::quietly(|| axiom_series::taylor(&whole, &z, &root, -1))
                .ok()?
                .terms
            {
                found.push(Pole {
                    weight,
                    root: root.clone(),
                    order: -exponent.as_i64()?,
                });
            }
        }
    }

    Some((
        ring.poly_expr(&numerator.quo(&denominator), ring.variable()),
        found,
    ))
}

impl Pole {
    fn antidifference(&self, k: &Expr) -> Expr {
        &self.weight
            * pow(-1, self.order - 1)
            * call(Func::Polygamma, [Expr::int(self.order - 1), k - &self.root])
            / factorial(self.order - 1)
    }
}

pub(super) fn antidifference(f: &Expr, k: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(k);
    let value = ring.cancelled_to_rational(f)?;
    let (polynomial, poles) = poles(&ring, &value).filter(|(_, poles)| !poles.is_empty())?;
    Some(
        super::antidifference(&polynomial, k)?
            + add(poles.iter().map(|pole| pole.antidifference(k))),
    )
}

/// The sum to infinity of `z^k*R(k)`.
pub(super) fn series(range: &Range) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let (geometric, rest) = f.partition_factors(|factor| {
        factor
            .as_power()
            .is_some_and(|(_, exponent)| exponent.contains(k))
    });
    let mut ring = Ring::in_variable(k);
    let z = quotient(&geometric, k)?;
    let value = ring.cancelled_to_rational(&rest)?;
    let decay = i64::from(value.denominator().degree(0)) - i64::from(value.numerator().degree(0));
    if !super::convergence::is_within_radius(&z, &Expr::one(), decay >= 2, decay >= 1) {
        return None;
    }

    let scale = geometric.subs(k, &Expr::zero());
    if z != 1 && z != -1 {
        return Some(scale * by_polylogarithms(&ring, &value, &z, from)?);
    }
    let rational = ring.factored(&value);
    if let Some(total) = by_residues(&range.with(pow(&z, k) * &rational), &ring, &value, &z) {
        return Some(scale * total);
    }

    // Polygamma functions sum a rational term from zero. An alternating one is rational in pairs.
    let from_zero = if z == 1 {
        rational.subs(k, &(from + k))
    } else {
        rational.subs(k, &(from + 2 * k)) - rational.subs(k, &(from + 2 * k + 1))
    };
    let value = ring.cancelled_to_rational(&from_zero)?;
    let (_, poles) = poles(&ring, &value)?;
    let at_zero = add(poles.iter().map(|pole| pole.antidifference(&Expr::zero())));
    refine(&(-scale * pow(z, from) * at_zero)).ok()
}

/// The sum of `z^k*value` from `from`: Gosper's algorithm for the polynomial part, and [`lerch`]
/// for each pole.
fn by_polylogarithms(ring: &Ring, value: &RatFun, z: &Expr, from: &Expr) -> Option<Expr> {
    let k = ring.variable();
    let (polynomial, poles) = poles(ring, value)?;
    let mut total = Expr::zero();
    if !polynomial.is_zero() {
        let w = Expr::dummy("w", Facts::COMPLEX);
        let partial = super::gosper::antidifference(&(polynomial * pow(&w, k)), k)?;
        total = -value_at(&partial, k, from)?.subs(&w, z);
    }
    let of_pole = |pole: &Pole| {
        Some(&pole.weight * pow(z, from) * lerch(z, pole.order, &(from - &pole.root))?)
    };
    Some(total + try_sum(&poles, of_pole)?)
}

/// The sum of `z^k/(k + a)^order` from `k = 0`, for rational `a`.
fn lerch(z: &Expr, order: i64, a: &Expr) -> Option<Expr> {
    let (top, bottom) = a
        .as_number()?
        .small()
        .filter(|(top, bottom)| *top > 0 && *top <= 1000 && *bottom <= 6)?;
    let first = (top - 1) % bottom + 1;
    let head = add((0..(top - first) / bottom)
        .map(|index| pow(z, index) / pow(Expr::ratio(first, bottom) + index, order)));
    let has_minus = z.looks_negative() && z.is_free_of(&Expr::i());
    let root = super::power_series::formal_root(
        &if has_minus && bottom == 2 {
            -z
        } else {
            z.clone()
        },
        bottom,
    );

    let whole = match (bottom, order) {
        (1, _) => call(Func::Polylog, [&Expr::int(order), z]) / z,
        (2, 1) => 2 * call(if has_minus { Func::Atan } else { Func::Atanh }, [&root]) / &root,
        _ => {
            // The roots of unity pick out one class of exponents.
            let root = if has_minus && bottom == 2 {
                Expr::i() * root
            } else {
                root
            };
            let unit = |count: i64| exp(2 * Expr::pi() * Expr::i() * count / bottom);
            pow(bottom, order - 1)
                * add((0..bottom).map(|turn| {
                    unit(-turn * first)
                        * call(Func::Polylog, [Expr::int(order), unit(turn) * &root])
                }))
                / pow(&root, first)
        }
    };
    Some((whole - head) / pow(z, (top - first) / bottom))
}

/// A term that is symmetric about a whole or half number sums over all integers to minus the
/// residues of `pi*cot(pi*x)*R(x)`, or of `pi*csc(pi*x)*R(x)` if it alternates, at the poles of
/// `R`.
fn by_residues(range: &Range, ring: &Ring, value: &RatFun, z: &Expr) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let denominator = value.to_fraction(0).1;
    let twice_centre = (denominator.coefficient(denominator.degree() - 1) * -2
        / denominator.degree() as i64)
        .as_number()?
        .to_i64()?;
    let start = from
        .as_i64()
        .filter(|start| (1..=200).contains(&(2 * start - twice_centre + 1)))?;
    let rational = ring.factored(value);
    if is_zero(&(rational.subs(k, &(twice_centre - k)) * pow(z, twice_centre) - &rational))
        != Some(true)
    {
        return None;
    }

    let x = Expr::dummy("x", Facts::COMPLEX);
    let kernel = formula(
        if *z == 1 {
            "pi*cos(pi*x)/sin(pi*x)"
        } else {
            "pi/sin(pi*x)"
        },
        &[("x", &x)],
    );
    let mut poles = poles(ring, value)?.1;
    poles.dedup_by(|a, b| a.root == b.root);
    let residue = |pole: &Pole| {
        notes::quietly(|| axiom_series::residue(&(&kernel * rational.subs(k, &x)), &x, &pole.root))
            .ok()
    };
    let total = -try_sum(&poles, residue)?;

    // The terms between the start and its mirror image belong to neither half.
    let middle = add((twice_centre - start + 1..start)
        .filter_map(|index| refine(&f.subs(k, &index.into())).ok()));
    let repeated = if 2 * start == twice_centre {
        range.term(start).ok()?
    } else {
        Expr::zero()
    };
    Some((total - middle + repeated) / 2)
}

/// `(a*k + b)^-s` for any `s`, through the zeta function, where `a` is 1 or 2; and the derivative
/// of the alternating series at `s = 1`.
pub(super) fn dirichlet(range: &Range) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let signs: Expr = mul(f
        .factors()
        .iter()
        .filter(|factor| factor.base_and_exponent().0 == &Expr::int(-1))
        .cloned());
    let (z, rest) = (quotient(&signs, k)?, f / &signs);
    let from_one = |total: Expr, term: &Expr, first: i64| {
        Some(total - try_sum(1..first, |index| refine(&term.subs(k, &index.into())).ok())?)
    };
    if z == -1 && rest == ln(k) / k {
        return from_one(
            signs.subs(k, &Expr::zero()) * formula("euler_gamma*ln(2) - ln(2)^2/2", &[]),
            f,
            from.as_i64().filter(|&start| start <= 1000)?,
        );
    }

    let (base, exponent) = rest
        .as_power()
        .filter(|(_, exponent)| exponent.is_free_of(k))?;
    let (offset, slope) = linear_coefficients(base, k)?;
    let (s, slope) = (-exponent, slope.as_i64()?);
    let (text, shift) = match (z.as_i64()?, slope) {
        (1, 1) => ("zeta(s)", offset.as_i64()?),
        (-1, 1) => ("(2^(1 - s) - 1)*zeta(s)", offset.as_i64()?),
        (1, 2) => ("(1 - 2^-s)*zeta(s)", ((offset + 1) / 2).as_i64()?),
        _ => return None,
    };
    let condition = call(Func::Less, [Expr::int((z == 1).into()), s.clone()]);
    match decide(&condition) {
        Some(false) => return None,
        Some(true) => {}
        None => notes::condition(condition),
    }

    let term = f.subs(k, &(k - shift));
    let first = from
        .as_i64()
        .map(|start| start + shift)
        .filter(|first| (1..=1000).contains(first))?;
    from_one(
        signs.subs(k, &(-shift).into()) * formula(text, &[("s", &s)]),
        &term,
        first,
    )
}
