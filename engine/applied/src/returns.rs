//! Internal rates of return: the rates above -1 at which cash flows are worth nothing.

use axiom_algebra::{Domain, Over, sign};
use axiom_core::{Error, Expr, Facts, Number, Result, add, formula, pow};
use axiom_solve::{Problem, Solutions};

use crate::finance::only_rate_of_return;

/// Every rate, and at least one. With `g = 1 + rate`, the future value is a polynomial in `g`.
pub fn rates_of_return(flows: &[Number]) -> Result<Vec<Expr>> {
    if let Some(rate) = only_rate_of_return(flows)? {
        return Ok(vec![rate]);
    }

    let growth = Expr::dummy("g", Facts::POSITIVE);
    let terms = flows
        .iter()
        .rev()
        .zip(0..)
        .map(|(flow, power)| Expr::from(flow) * pow(&growth, power));
    let problem = Problem {
        condition: formula("u = 0", &[("u", &add(terms))]),
        domain: Domain::default(),
        unknowns: vec![growth],
        over: Over::Reals,
    };
    let Solutions::Points(roots) = problem.solve()? else {
        return Err(Error::bad_argument(
            "every rate makes the net present value zero",
        ));
    };

    let positive = roots
        .iter()
        .flatten()
        .filter(|root| sign(root).is_some_and(|sign| sign.is_gt()));
    let rates: Vec<Expr> = positive.map(|root| root - 1).collect();
    if rates.is_empty() {
        return Err(Error::undefined(
            "no rate above -1 makes the net present value zero",
        ));
    }
    Ok(rates)
}

/// The flow at each time from 0 to `periods`, which is positive. `due` is 1 for payments in
/// advance.
pub fn annuity_flows(
    periods: usize,
    payment: &Expr,
    present: &Expr,
    future: &Expr,
    due: &Expr,
) -> Vec<Expr> {
    let mut flows = vec![payment.clone(); periods + 1];
    flows[0] = present + payment * due;
    flows[periods] = future + payment - payment * due;
    flows
}
