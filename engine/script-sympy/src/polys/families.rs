//! Polynomials that are made from something else: named families, points, and algebraic numbers.

use axiom_algebra::polynomial::{self as engine, OrthogonalFamily, cyclotomic, minimal_polynomial};
use axiom_core::Facts;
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
