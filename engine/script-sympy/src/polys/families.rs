//! Polynomials that are made from something else: named families, points, and algebraic numbers.

use axiom_algebra::polynomial::{self as engine, OrthogonalFamily, PolynomialPair};
use axiom_core::{Error, Expr, Facts, Kind};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::Poly;
use crate::bridge::{Bridge, generic};
use crate::convert::{self, expression, natural};
use crate::rewrite::factor_list;
use crate::term::{Term, add};

fn member(family: OrthogonalFamily, degree: u64, point: &Term) -> axiom_core::Result<Term> {
    axiom_core::budget::reserve_bits(degree as f64 * degree as f64);
    let (mut bridge, x) = (Bridge::new(), Term::dummy("x", Facts::COMPLEX));
    let variable = bridge.lower(&x);
    Ok(bridge
        .lift(&family.member(degree, &variable)?)?
        .expand()
        .subs(&x, point))
}

/// The Chebyshev polynomial of the first kind, at a point.
pub fn chebyshev(degree: u64, point: &Term) -> axiom_core::Result<Term> {
    member(OrthogonalFamily::CHEBYSHEV_T, degree, point)
}

fn of_family(vm: &mut Vm, args: Args, family: OrthogonalFamily) -> Result<Value> {
    Ok(member(
        family,
        natural(&args[0])? as u64,
        &expression(vm, &args[1])?,
    )?
    .into())
}

/// The points are pairs, or a `dict`, or values at 1, 2, 3 and so on.
fn interpolate(vm: &mut Vm, args: Args) -> Result<Value> {
    let points = match args[0].as_sequence() {
        Some(values) if values.iter().all(|value| value.as_sequence().is_none()) => {
            (1..).map(Value::Int).zip(values).collect()
        }
        _ => convert::pairs(vm, &args[0])?,
    };
    let (nodes, values): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    let mut bridge = Bridge::new();
    let nodes = bridge.lower_all(&convert::expressions(vm, &nodes)?);
    let (values, x) = (
        bridge.lower_all(&convert::expressions(vm, &values)?),
        bridge.lower(&expression(vm, &args[1])?),
    );
    Ok(bridge
        .answer(&generic(|| engine::interpolate(&nodes, values, &x))?)?
        .expand()
        .into())
}

/// The irreducible polynomial in `x` that vanishes at an algebraic number. That of a sum, a product
/// or a power divides a resultant of those of its parts.
fn minimal_polynomial(value: &Expr, x: &Expr) -> axiom_core::Result<Expr> {
    use axiom_core::pow;
    let y = Expr::dummy("y", Facts::COMPLEX);
    let eliminated = |part: &Expr, relation: Expr| {
        let relation = axiom_algebra::numerator_denominator(&relation).0;
        Ok::<_, Error>(
            PolynomialPair::new(&minimal_polynomial(part, &y)?, &relation, &y)?.resultant(),
        )
    };
    let multiple = match value.kind() {
        Kind::Number(_) => x - value,
        _ if *value == Expr::i() => x * x + 1,
        Kind::Sum(terms) => eliminated(
            &terms[0],
            minimal_polynomial(&(value - &terms[0]), x)?.subs(x, &(x - &y)),
        )?,
        Kind::Product(factors) => eliminated(
            &factors[0],
            minimal_polynomial(&(value / &factors[0]), x)?.subs(x, &(x / &y)),
        )?,
        Kind::Power([base, exponent])
            if let Some((above, below)) = exponent.as_number().and_then(|n| n.small()) =>
        {
            eliminated(base, pow(x, below) - pow(&y, above))?
        }
        Kind::Computed(root) if let Some(dense) = root.defining_polynomial() => {
            axiom_core::add((0..).zip(dense).map(|(power, coefficient): (i64, _)| {
                Expr::from(coefficient.clone()) * pow(x, power)
            }))
        }
        _ => match of_turn(value) {
            Some((order, relation)) => {
                let unity = cyclotomic(order, &y);
                PolynomialPair::new(
                    &unity,
                    &axiom_algebra::numerator_denominator(&(relation(&y) - x)).0,
                    &y,
                )?
                .resultant()
            }
            None => {
                return Err(Error::unsolved(format!(
                    "{value} is not known to be algebraic"
                )));
            }
        },
    };

    // It is a root of just one factor, so all the others can be shown not to vanish.
    let mut factors = axiom_algebra::factor_list(&multiple).1;
    factors.retain(|(factor, _)| {
        axiom_numeric::enclose(&factor.subs(x, value), 1000)
            .is_ok_and(|range| range.contains_zero())
    });
    match &factors[..] {
        [(only, _)] => Ok(only.clone()),
        _ => Err(Error::unsolved(
            "the minimal polynomial could not be told from the other factors",
        )),
    }
}

/// For a function of a rational multiple of pi: an order `n`, and the value in terms of a primitive
/// `n`th root of unity.
fn of_turn(value: &Expr) -> Option<(usize, impl Fn(&Expr) -> Expr)> {
    use axiom_core::{Func, pow};
    let (function, angle) = match (value.as_call(), value.as_exp()) {
        (Some((function @ (Func::Cos | Func::Sin | Func::Tan), [angle])), _) => {
            (Some(function), angle.clone())
        }
        (_, Some(exponent)) => (None, exponent / Expr::i()),
        _ => return None,
    };
    let (above, below) = (angle / Expr::pi())
        .as_number()?
        .small()
        .filter(|(_, below)| *below <= 500)?;
    let in_root = move |root: &Expr| {
        let (unit, i) = (pow(root, 2 * above), pow(root, below));
        let (cosine, sine) = (
            (&unit + pow(&unit, -1)) / 2,
            (&unit - pow(&unit, -1)) / (i * 2),
        );
        match function {
            Some(Func::Cos) => cosine,
            Some(Func::Sin) => sine,
            Some(_) => sine / cosine,
            None => unit,
        }
    };
    Some((4 * below as usize, in_root))
}

fn cyclotomic(order: usize, x: &Expr) -> Expr {
    let poly = axiom_poly::ZPoly::cyclotomic(order);
    let terms = (0..).zip(poly.coefficients());
    axiom_core::add(terms.map(|(power, coefficient): (i64, _)| {
        Expr::from(coefficient.clone()) * axiom_core::pow(x, power)
    }))
}

fn minpoly(vm: &mut Vm, args: Args) -> Result<Value> {
    let value = expression(vm, &args[0])?;
    if !value.is_constant() || value.has_float() {
        return Err(Exception::unsupported(format!(
            "the minimal polynomial of {value}"
        )));
    }
    let x = args.optional(1).map_or_else(
        || Ok(Term::dummy("x", Facts::COMPLEX)),
        |x| convert::variable(vm, x),
    )?;
    let mut bridge = Bridge::new();
    let (variable, number) = (bridge.assume(&x, Facts::COMPLEX), bridge.lower(&value));
    let found = bridge.lift(&generic(|| minimal_polynomial(&number, &variable))?)?;
    Ok(add(factor_list(&found, &[x])?
        .1
        .into_iter()
        .map(|(factor, _)| factor))
    .into())
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("legendre", "n, x", |vm, args| {
        of_family(vm, args, OrthogonalFamily::LEGENDRE)
    }),
    Native::function("hermite", "n, x", |vm, args| {
        of_family(vm, args, OrthogonalFamily::HERMITE)
    }),
    Native::function("laguerre", "n, x", |vm, args| {
        of_family(vm, args, OrthogonalFamily::LAGUERRE)
    }),
    Native::function("chebyshevt", "n, x", |vm, args| {
        of_family(vm, args, OrthogonalFamily::CHEBYSHEV_T)
    }),
    Native::function("chebyshevu", "n, x", |vm, args| {
        of_family(vm, args, OrthogonalFamily::CHEBYSHEV_U)
    }),
    Native::function("cyclotomic_poly", "n, x", |vm, args| {
        let (order, x, mut bridge) = (natural(&args[0])?, expression(vm, &args[1])?, Bridge::new());
        if order == 0 {
            return Err(Exception::value_error(
                "Cannot generate cyclotomic polynomial of order 0",
            ));
        }
        axiom_core::budget::charge((order * order / 16) as u64);
        let variable = bridge.lower(&x);
        Ok(bridge.answer(&cyclotomic(order, &variable))?.into())
    }),
    Native::function("compose", "f, g", |vm, args| {
        let (outer, inner) = (expression(vm, &args[0])?, expression(vm, &args[1])?);
        let x = convert::variable_of(vm, None, &outer)?;
        let outer = Poly::new(&outer, vec![x.clone()])?;
        Ok(outer
            .like(&outer.to_term().subs(&x, &inner))?
            .to_term()
            .into())
    }),
    Native::function("interpolate", "data, x", interpolate),
    Native::function("minimal_polynomial", "ex, x?", minpoly),
    Native::function("minpoly", "ex, x?", minpoly),
    Native::function("horner", "f, x?", |vm, args| {
        let f = expression(vm, &args[0])?;
        let x = convert::variable_of(vm, args.optional(1), &f)?;
        let dense = Poly::new(&f, vec![x.clone()])?.dense();
        Ok(dense
            .into_iter()
            .rev()
            .fold(Term::zero(), |inner, coefficient| inner * &x + coefficient)
            .into())
    }),
];
