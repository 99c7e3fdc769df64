//! Making and converting quantities.

use std::sync::Arc;

use axiom_applied::units::{Quantity, Unit};
use axiom_core::{Error, Result};
use axiom_grammar::{Node, Syntax};

use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["convert"],
        "Q, unit | x, from, unit",
        "A quantity in another unit, also written Q to U",
        ("100 km/h to m/s", "250/9 m/s"),
        convert,
    ),
    verb(
        &["quantity"],
        "x, unit",
        "An amount of a unit, also written with a space between",
        ("quantity(2, \"km\") + 300 m", "23/10 km"),
        |call| {
            let unit = unit(call.node(1)?)?;
            each(&call.value(0)?, &|amount| {
                Ok(Quantity {
                    amount: amount.scalar()?.clone(),
                    unit: unit.clone(),
                }
                .into())
            })
        },
    ),
    verb(
        &["compound"],
        "Q, R",
        "Quantities side by side: a sum if they are alike, else a product",
        ("5 ft 6 in", "11/2 ft"),
        |call| {
            let (first, second) = (call.value(0)?.quantity()?, call.value(1)?.quantity()?);
            Ok(if first.unit.dimension() == second.unit.dimension() {
                first.add(&second, 1)?
            } else {
                first.multiply(&second)?
            }
            .into())
        },
    ),
];

fn unit(node: &Node) -> Result<Unit> {
    match &node.syntax {
        Syntax::Text(text) => Unit::parse(text),
        _ => Unit::parse(&node.to_string()),
    }
    .map_err(|error| error.at(node.span))
}

fn each(value: &Value, change: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    match value {
        Value::List(items) => Ok(Value::List(
            items
                .iter()
                .map(|item| each(item, change))
                .collect::<Result<_>>()?,
        )),
        Value::Set(items) => Ok(Value::Set(
            items
                .iter()
                .map(|item| each(item, change))
                .collect::<Result<_>>()?,
        )),
        _ => change(value),
    }
}

fn convert(call: &mut Call) -> Result<Value> {
    let target = unit(call.node(call.count() - 1)?)?;
    let source = (call.count() == 3)
        .then(|| unit(call.node(1)?))
        .transpose()?;
    each(&call.value(0)?, &|value| {
        let quantity = match &source {
            Some(unit) => Quantity {
                amount: value.scalar()?.clone(),
                unit: unit.clone(),
            },
            None => value.quantity()?,
        };
        if let Some(unknown) = quantity
            .amount
            .symbols()
            .first()
            .filter(|_| quantity.unit.dimension() != target.dimension())
        {
            return Err(Error::bad_argument(format!(
                "`{unknown}` is neither a known unit nor a name with a value"
            )));
        }
        // An angle has no dimension, but keeps the unit that was asked for.
        Ok(Value::Quantity(Arc::new(quantity.convert(&target)?)))
    })
}
