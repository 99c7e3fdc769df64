//! Making and converting quantities.

use std::sync::Arc;

use axiom_applied::units::{Quantity, Unit};
use axiom_core::{Error, Result};
use axiom_eval::{Value, Verb, form};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["convert"],
        summary: "A quantity in another unit, also written Q to U",
        example: ("100 km/h to m/s", "250/9 m/s"),
        forms: &[
            form!(
                |quantity: Value, unit: Unit| each(&quantity, &|value| convert(
                    &value.quantity()?,
                    &unit
                ))?
            ),
            form!(
                |x: Value, from: Unit, unit: Unit| each(&x, &|amount| convert(
                    &quantity(amount, &from)?,
                    &unit
                ))?
            ),
        ],
    },
    Verb {
        names: &["quantity"],
        summary: "An amount of a unit, also written with a space between",
        example: ("quantity(2, \"km\") + 300 m", "23/10 km"),
        forms: &[form!(|x: Value, unit: Unit| each(&x, &|amount| Ok(
            quantity(amount, &unit)?.into()
        ))?)],
    },
    Verb {
        names: &["compound"],
        summary: "Quantities side by side: a sum if they are alike, else a product",
        example: ("5 ft 6 in", "11/2 ft"),
        forms: &[form!(|first: Value, second: Value| compound(
            &first.quantity()?,
            &second.quantity()?
        )?)],
    },
];

fn each(value: &Value, change: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    let all = |items: &[Value]| {
        items
            .iter()
            .map(|item| each(item, change))
            .collect::<Result<_>>()
    };
    match value {
        Value::List(items) => all(items).map(Value::List),
        Value::Set(items) => all(items).map(Value::Set),
        _ => change(value),
    }
}

fn quantity(amount: &Value, unit: &Unit) -> Result<Quantity> {
    Ok(Quantity {
        amount: amount.scalar()?.clone(),
        unit: unit.clone(),
    })
}

fn compound(first: &Quantity, second: &Quantity) -> Result<Quantity> {
    if first.unit.dimension() == second.unit.dimension() {
        first.add(second, 1)
    } else {
        first.multiply(second)
    }
}

fn convert(quantity: &Quantity, target: &Unit) -> Result<Value> {
    if quantity.unit.dimension() != target.dimension()
        && let Some(unknown) = quantity.amount.symbols().first()
    {
        return Err(Error::bad_argument(format!(
            "`{unknown}` is neither a known unit nor a name with a value"
        )));
    }
    // An angle has no dimension, but keeps the unit that was asked for.
    Ok(Value::Quantity(Arc::new(quantity.convert(target)?)))
}
