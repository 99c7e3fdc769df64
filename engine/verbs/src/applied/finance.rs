//! Loans, savings and cash flows, with a spreadsheet's signs: money paid is negative.

use axiom_applied::finance::{self, Annuity};
use axiom_applied::returns::{annuity_flows, rates_of_return};
use axiom_core::{Error, Expr, Number, Result, formula};
use axiom_eval::verb::{Rest, Spread};
use axiom_eval::{Call, Value, Verb, form};

use super::figures::rational_or_decimal;

const MOST_PERIODS: i64 = 100_000;

pub const VERBS: &[Verb] =
    &[
        Verb {
            names: &["pmt"],
            summary: "The payment of each period; due=1 pays at its start",
            example: ("pmt(0.065/12, 360, 320000)", "-2022.617675"),
            forms: &[form!(
                |call,
                 #[keyword] rate: Expr,
                 #[keyword(n, nper)] n: Expr,
                 #[keyword] pv: Expr,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| annuity(call, rate, n, due)?
                    .payment(&pv, &or_zero(fv))?
            )],
        },
        Verb {
            names: &["pv"],
            summary: "The present value",
            example: ("pv(10%, 2, 0, -121)", "100"),
            forms: &[form!(
                |call,
                 #[keyword] rate: Expr,
                 #[keyword(n, nper)] n: Expr,
                 #[keyword] pmt: Option<Expr>,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| annuity(call, rate, n, due)?
                    .present_value(&or_zero(pmt), &or_zero(fv))?
            )],
        },
        Verb {
            names: &["fv"],
            summary: "The future value",
            example: ("fv(10%, 2, -100)", "210"),
            forms: &[form!(
                |call,
                 #[keyword] rate: Expr,
                 #[keyword(n, nper)] n: Expr,
                 #[keyword] pmt: Option<Expr>,
                 #[keyword] pv: Option<Expr>,
                 #[keyword] due: Option<Expr>| annuity(call, rate, n, due)?
                    .future_value(&or_zero(pmt), &or_zero(pv))?
            )],
        },
        Verb {
            names: &["ipmt"],
            summary: "The interest in payment k, counted from 1",
            example: ("ipmt(1%, 1, 12, 1000)", "-10"),
            forms: &[form!(
                |call,
                 rate: Expr,
                 k: Expr,
                 n: Expr,
                 pv: Expr,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| annuity(call, rate, n, due)?
                    .interest(&k, &pv, &or_zero(fv))?
            )],
        },
        Verb {
            names: &["ppmt"],
            summary: "The principal in payment k",
            example: ("ppmt(10%, 1, 2, 210)", "-100"),
            forms: &[form!(
                |call,
                 rate: Expr,
                 k: Expr,
                 n: Expr,
                 pv: Expr,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| {
                    let (loan, fv) = (annuity(call, rate, n, due)?, or_zero(fv));
                    loan.payment(&pv, &fv)? - loan.interest(&k, &pv, &fv)?
                }
            )],
        },
        Verb {
            names: &["nper"],
            summary: "The number of periods, not rounded",
            example: ("nper(1%, -100, 1000)", "10.58864446"),
            forms: &[form!(
                |#[keyword] rate: Expr,
                 #[keyword] pmt: Expr,
                 #[keyword] pv: Expr,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| {
                    let periods = finance::periods(&rate, &pmt, &pv, &or_zero(fv), &timing(due)?)?;
                    if periods.is_constant() {
                        rational_or_decimal(&periods)
                    } else {
                        periods
                    }
                }
            )],
        },
        Verb {
            names: &["rate"],
            summary: "The rate of each period",
            example: ("rate(2, 0, -100, 121)", "1/10"),
            forms: &[form!(
                |call,
                 #[keyword(n, nper)] n: Expr,
                 #[keyword] pmt: Expr,
                 #[keyword] pv: Expr,
                 #[keyword] fv: Option<Expr>,
                 #[keyword] due: Option<Expr>| {
                    let Some(periods @ 1..=MOST_PERIODS) = n.as_i64() else {
                        return Err(call.wrong(0, &format!("an integer from 1 to {MOST_PERIODS}")));
                    };
                    let flows =
                        annuity_flows(periods as usize, &pmt, &pv, &or_zero(fv), &timing(due)?);
                    rates(&Value::from(flows).rationals()?)?
                }
            )],
        },
        Verb {
            names: &["npv"],
            summary: "The net present value; the first flow is at time 0",
            example: ("npv(10%, [-100, 55, 121])", "50"),
            forms: &[form!(|call, rate: Expr, flows: Rest<Value>| {
                net_present_value(call, &rate, &flows.0)?
            })],
        },
        Verb {
            names: &["spreadsheet_npv"],
            summary: "As npv, with the first flow one period away",
            example: ("=NPV(10%, 110, 121)", "200"),
            forms: &[form!(
                |call, rate: Expr, flows: Rest<Value>| net_present_value(call, &rate, &flows.0)?
                    / (rate + 1)
            )],
        },
        Verb {
            names: &["irr"],
            summary: "The rate above -1 at which npv is 0; the set of them if there are several",
            example: ("irr([-100, 230, -132])", "{1/10, 1/5}"),
            forms: &[form!(|flows: Spread| rates(&flows.rationals()?)?)],
        },
        Verb {
            names: &["effective_rate"],
            summary: "The yearly yield of a nominal rate that compounds n times",
            example: ("effective_rate(20%, 2)", "21/100"),
            forms: &[form!(|call, rate: Expr, n: Expr| {
                show_as_money(call);
                formula("(1 + r/n)^n - 1", &[("r", &rate), ("n", &n)]).defined()?
            })],
        },
    ];

fn or_zero(amount: Option<Expr>) -> Expr {
    amount.unwrap_or_else(Expr::zero)
}

fn timing(due: Option<Expr>) -> Result<Expr> {
    let due = or_zero(due);
    if !due.is_zero() && !due.is_one() {
        return Err(Error::bad_argument("due must be 0 or 1"));
    }
    Ok(due)
}

/// Money is shown as a decimal when its fraction is long, as if the input had decimals.
fn show_as_money(call: &mut Call) {
    call.evaluator.read_decimals = true;
}

fn annuity(call: &mut Call, rate: Expr, periods: Expr, due: Option<Expr>) -> Result<Annuity> {
    show_as_money(call);
    Ok(Annuity {
        rate,
        periods,
        due: timing(due)?,
    })
}

fn net_present_value(call: &mut Call, rate: &Expr, groups: &[Value]) -> Result<Expr> {
    show_as_money(call);
    let flows = groups
        .iter()
        .map(Value::scalar_or_scalars)
        .collect::<Result<Vec<_>>>()?;
    finance::net_present_value(rate, &flows.concat())
}

fn rates(flows: &[Number]) -> Result<Value> {
    let mut rates: Vec<Expr> = rates_of_return(flows)?
        .iter()
        .map(rational_or_decimal)
        .collect();
    Ok(if rates.len() == 1 {
        rates.remove(0).into()
    } else {
        Value::set(rates)
    })
}
