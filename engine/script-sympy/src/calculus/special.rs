//! Special functions that the engine lacks, at numbers: each is an integral or a root.

use axiom_core::{Expr, Facts, Func};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::integrate;
use crate::bridge::{Bridge, generic};
use crate::convert::expression;
use crate::term::{Term, abs, call, pow};

pub static FUNCTIONS: &[Native] = &[
    Native::function("elliptic_k", "m", |vm, args| {
        complete_elliptic(vm, args, -1)
    }),
    Native::function("elliptic_e", "m", |vm, args| complete_elliptic(vm, args, 1)),
    Native::function("erfinv", "z", |vm, args| {
        let value = expression(vm, &args[0])?;
        if !value.is_constant() || !value.is_real() || !(abs(&value) - 1).is_negative() {
            return Err(Exception::unsupported(format!("`erfinv` of {value}")));
        }
        let (mut bridge, x) = (Bridge::new(), Expr::dummy("x", Facts::REAL));
        let difference = axiom_core::call(Func::Erf, [&x]) - bridge.lower(&value);
        let root = generic(|| axiom_solve::root_near(&difference, &x, &Expr::zero()))?;
        Ok(bridge.answer(&root)?.into())
    }),
];

/// The integral of `(1 - m*sin(t)**2)**(halves/2)` over a quarter turn.
fn complete_elliptic(vm: &mut Vm, args: Args, halves: i64) -> Result<Value> {
    let m = expression(vm, &args[0])?;
    if !m.is_constant() || !(&m - 1).is_negative() {
        return Err(Exception::unsupported(format!(
            "an elliptic integral with the parameter {m}"
        )));
    }
    let t = Term::dummy("t", Facts::REAL);
    let body = pow(
        -m * pow(call(Func::Sin, [t.clone()]), 2) + 1,
        Term::ratio(halves, 2),
    );
    Ok(integrate(
        &body,
        &[Term::tuple([t, Term::zero(), Term::pi() / 2])],
        false,
    )?
    .into())
}
