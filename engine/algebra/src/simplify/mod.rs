//! Picks the shortest of several equal forms.

use axiom_core::Expr;

use crate::rational::map_kernel_arguments;
use crate::{factor, normal};

pub fn simplify(expr: &Expr) -> Expr {
    let expr = map_kernel_arguments(expr, &mut simplify);
    [expr.clone(), normal(&expr), factor(&expr)].into_iter().min_by_key(Expr::leaves).unwrap_or(expr)
}
