//! Special functions that are not plain calls of the engine's table.

use axiom_core::{Expr, Facts, Func};
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use crate::bridge::{Bridge, generic};
use crate::convert::{expression, expressions};
use crate::term::{Head, Term, abs};

pub static FUNCTIONS: &[Native] = &[
    Native::function("hyper", "ap, bq, z", hyper),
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

/// The hypergeometric function, held as the engine holds it: after the count of upper parameters.
fn hyper(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut parameters = |list: &Value| {
        let items = vm.collect(list)?;
        expressions(vm, &items)
    };
    let (upper, lower) = (parameters(&args[0])?, parameters(&args[1])?);
    if upper.iter().any(|a| lower.contains(a)) {
        return Err(Exception::unsupported(
            "`hyper` with a parameter in both lists",
        ));
    }
    let function = if upper.len() > lower.len() {
        Func::Hypergeom
    } else {
        Func::EntireHypergeom
    };
    let count = vec![Term::int(upper.len() as i64)];
    let parts = [count, upper, lower, vec![expression(vm, &args[2])?]].concat();
    Ok(Term::raw(Head::Call(function), parts).into())
}
