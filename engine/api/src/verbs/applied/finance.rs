//! Loans, savings and cash flows, with a spreadsheet's signs: money paid is negative.

use axiom_algebra::approximate;
use axiom_applied::finance::{self, Annuity};
use axiom_core::{Error, Expr, Facts, Number, Result, formula};

use super::{numbers, rational};
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["pmt"],
        "rate?, n?, pv?, fv?, due?, rate=, n=, nper=, pv=, fv=, due=",
        "The payment of each period; due=1 pays at its start",
        ("pmt(0.065/12, 360, 320000)", "-2022.617675"),
        |call| {
            Ok(annuity(call, 1, 4)?
                .payment(&call.required("pv", 2)?, &or_zero(call, "fv", 3)?)?
                .into())
        },
    ),
    verb(
        &["pv"],
        "rate?, n?, pmt?, fv?, due?, rate=, n=, nper=, pmt=, fv=, due=",
        "The present value",
        ("pv(10%, 2, 0, -121)", "100"),
        |call| {
            Ok(annuity(call, 1, 4)?
                .present_value(&or_zero(call, "pmt", 2)?, &or_zero(call, "fv", 3)?)?
                .into())
        },
    ),
    verb(
        &["fv"],
        "rate?, n?, pmt?, pv?, due?, rate=, n=, nper=, pmt=, pv=, due=",
        "The future value",
        ("fv(10%, 2, -100)", "210"),
        |call| {
            Ok(annuity(call, 1, 4)?
                .future_value(&or_zero(call, "pmt", 2)?, &or_zero(call, "pv", 3)?)?
                .into())
        },
    ),
    verb(
        &["ipmt"],
        "rate, k, n, pv, fv?, due?, fv=, due=",
        "The interest in payment k, counted from 1",
        ("ipmt(1%, 1, 12, 1000)", "-10"),
        |call| Ok(interest(call)?.into()),
    ),
    verb(
        &["ppmt"],
        "rate, k, n, pv, fv?, due?, fv=, due=",
        "The principal in payment k",
        ("ppmt(10%, 1, 2, 210)", "-100"),
        |call| {
            Ok(
                (annuity(call, 2, 5)?.payment(&call.scalar(3)?, &or_zero(call, "fv", 4)?)?
                    - interest(call)?)
                .into(),
            )
        },
    ),
    verb(
        &["nper"],
        "rate?, pmt?, pv?, fv?, due?, rate=, pmt=, pv=, fv=, due=",
        "The number of periods, not rounded",
        ("nper(1%, -100, 1000)", "10.58864446"),
        |call| {
            let periods = finance::periods(
                &call.required("rate", 0)?,
                &call.required("pmt", 1)?,
                &call.required("pv", 2)?,
                &or_zero(call, "fv", 3)?,
                &due(call, 4)?,
            )?;
            Ok(if periods.is_constant() && periods.as_number().is_none() {
                approximate(&periods, 0)
            } else {
                periods
            }
            .into())
        },
    ),
    verb(
        &["rate"],
        "n?, pmt?, pv?, fv?, due?, n=, nper=, pmt=, pv=, fv=, due=",
        "The rate of each period",
        ("rate(2, 0, -100, 121)", "1/10"),
        |call| {
            let periods = call
                .required("n nper", 0)?
                .as_i64()
                .filter(|periods| (1..=100_000).contains(periods))
                .ok_or_else(|| call.wrong(0, "an integer from 1 to 100000"))?;
            let (payment, present, future, due) = (
                call.required("pmt", 1)?,
                call.required("pv", 2)?,
                or_zero(call, "fv", 3)?,
                due(call, 4)?,
            );
            let flows = [present + &payment * &due]
                .into_iter()
                .chain(std::iter::repeat_n(payment.clone(), periods as usize - 1))
                .chain([future + &payment - &payment * due]);
            let flows = flows
                .map(|flow| rational(&flow.into()))
                .collect::<Result<Vec<_>>>()?;
            rates_of_return(call, &flows)
        },
    ),
    verb(
        &["npv"],
        "rate, flows...",
        "The net present value; the first flow is at time 0",
        ("npv(10%, [-100, 55, 121])", "50"),
        |call| Ok(net_present_value(call)?.into()),
    ),
    verb(
        &["spreadsheet_npv"],
        "rate, flows...",
        "As npv, with the first flow one period away",
        ("=NPV(10%, 110, 121)", "200"),
        |call| Ok((net_present_value(call)? / (call.scalar(0)? + 1)).into()),
    ),
    verb(
        &["irr"],
        "flows...",
        "The rate above -1 at which npv is 0; the set of them if there are several",
        ("irr([-100, 230, -132])", "{1/10, 1/5}"),
        |call| numbers(&call.spread()?.into()).and_then(|flows| rates_of_return(call, &flows)),
    ),
    verb(
        &["effective_rate"],
        "rate, n",
        "The yearly yield of a nominal rate that compounds n times",
        ("effective_rate(20%, 2)", "21/100"),
        |call| {
            call.evaluator.read_decimals = true;
            Ok(formula(
                "(1 + r/n)^n - 1",
                &[("r", &call.scalar(0)?), ("n", &call.scalar(1)?)],
            )
            .defined()?
            .into())
        },
    ),
];

fn or_zero(call: &mut Call, keyword: &str, index: usize) -> Result<Expr> {
    Ok(call.optional(keyword, index)?.unwrap_or_else(Expr::zero))
}

fn due(call: &mut Call, index: usize) -> Result<Expr> {
    Some(or_zero(call, "due", index)?)
        .filter(|due| due.is_zero() || due.is_one())
        .ok_or_else(|| Error::bad_argument("due must be 0 or 1"))
}

/// Money is shown as a decimal when its fraction is long, as if the input had decimals.
fn annuity(call: &mut Call, periods: usize, due_index: usize) -> Result<Annuity> {
    call.evaluator.read_decimals = true;
    Ok(Annuity {
        rate: call.required("rate", 0)?,
        periods: call.required("n nper", periods)?,
        due: due(call, due_index)?,
    })
}

fn interest(call: &mut Call) -> Result<Expr> {
    annuity(call, 2, 5)?.interest(&call.scalar(1)?, &call.scalar(3)?, &or_zero(call, "fv", 4)?)
}

fn net_present_value(call: &mut Call) -> Result<Expr> {
    call.evaluator.read_decimals = true;
    let mut flows = Vec::new();
    for index in 1..call.count() {
        let value = call.value(index)?;
        flows.extend(
            value
                .scalars()
                .or_else(|_| value.scalar().map(|flow| vec![flow.clone()]))?,
        );
    }
    finance::net_present_value(&call.scalar(0)?, &flows)
}

fn rates_of_return(call: &mut Call, flows: &[Number]) -> Result<Value> {
    let decimal = |rate: Expr| {
        if rate.as_number().is_some() {
            rate
        } else {
            approximate(&rate, 0)
        }
    };
    if let Some(rate) = finance::only_rate_of_return(flows)? {
        return Ok(decimal(rate).into());
    }
    let growth = Expr::dummy("g", Facts::POSITIVE);
    let value = axiom_core::add(
        flows
            .iter()
            .rev()
            .zip(0..)
            .map(|(flow, power)| Expr::from(flow) * axiom_core::pow(&growth, power)),
    );
    let roots = call
        .evaluator
        .call_verb(
            "solve",
            vec![formula("u = 0", &[("u", &value)]).into(), growth.into()],
        )?
        .scalars()?;
    let mut rates: Vec<Expr> = roots
        .iter()
        .filter(|root| axiom_algebra::sign(root).is_some_and(|sign| sign.is_gt()))
        .map(|root| decimal(root - 1))
        .collect();
    match rates.len() {
        0 => Err(Error::undefined(
            "no rate above -1 makes the net present value zero",
        )),
        1 => Ok(rates.remove(0).into()),
        _ => Ok(Value::set(rates)),
    }
}
