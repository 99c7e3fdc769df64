//! `CONVERT`, whose codes are not our units: `C` is Celsius, and `oz` is a fluid ounce.

use axiom_applied::units::{Quantity, Unit};
use axiom_core::{Error, Result};
use axiom_eval::Value;

use crate::cells;

/// Each code, with our unit after `=` if that is spelled otherwise.
const CODES: &str = "mi Nmi=nmi in ft yd ang=angstrom ly \
    sg=slug lbm=lb ozm=oz grain stone ton=short_ton uk_ton=long_ton \
    yr=year day d=day hr=h mn=min min \
    C=degC cel=degC F=degF fah=degF K kel=K Rank=degR \
    tsp tbs=tbsp oz=floz cup pt=pint us_pt=pint qt=quart gal barrel=bbl \
    in2=in^2 ft2=ft^2 yd2=yd^2 mi2=mi^2 ha in3=in^3 ft3=ft^3 yd3=yd^3 \
    lbf dyn atm psi Torr BTU btu=BTU HP=hp h=hp mph kn=knot bit byte";

/// As `CODES`, for those that take one of `PREFIXES`.
const METRIC_CODES: &str = "m g s sec=s l=L L lt=L m2=m^2 m3=m^3 m/s m/h N Pa J Wh wh=Wh W w=W";
const PREFIXES: [&str; 9] = ["", "G", "M", "k", "d", "c", "m", "u", "n"];

/// The amount in another unit, as a plain number.
pub fn convert(amount: &Value, from: &Value, to: &Value) -> Result<Value> {
    let quantity = Quantity {
        amount: cells::number(amount)?.scalar()?.clone(),
        unit: unit(from)?,
    };
    Ok(quantity.convert(&unit(to)?)?.amount.into())
}

fn unit(code: &Value) -> Result<Unit> {
    let Value::Text(code) = code else {
        return Err(code.expected("a unit in quotes, such as \"km\""));
    };
    let metric = |prefix: &str| {
        let ours = our_name(METRIC_CODES, code.strip_prefix(prefix)?)?;
        Some(format!("{prefix}{ours}"))
    };
    let ours = our_name(CODES, code).map(str::to_owned);
    match ours.or_else(|| PREFIXES.into_iter().find_map(metric)) {
        Some(ours) => Unit::parse(&ours),
        None => Err(
            Error::unsolved(format!("CONVERT does not support the unit \"{code}\""))
                .with_hint("leave out the `=`, and write a conversion such as 5 mi to km"),
        ),
    }
}

fn our_name(codes: &'static str, wanted: &str) -> Option<&'static str> {
    let mut pairs = codes
        .split(' ')
        .map(|entry| entry.split_once('=').unwrap_or((entry, entry)));
    pairs
        .find(|(code, _)| *code == wanted)
        .map(|(_, ours)| ours)
}
