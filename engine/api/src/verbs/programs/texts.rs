//! Texts, as far as searches over digits need them.

use axiom_core::{Error, Result, notes};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use crate::evaluate::Evaluator;
use crate::render::Renderer;
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["str"],
        "x",
        "A value as a text; int(text, base?) reads an integer back",
        ("int(str(123)[::-1])", "321"),
        |call| match call.value(0)? {
            Value::Expr(expr)
                if let Some(whole) = expr.as_number().and_then(|number| number.to_integer()) =>
            {
                Ok(whole.to_string().into())
            }
            value => Ok(Renderer::new(call.evaluator.options).text(&value)?.into()),
        },
    ),
    verb(
        &["join"],
        "separator, L",
        "Texts end to end",
        ("\"-\".join([\"a\", \"b\"])", "a-b"),
        |call| {
            let text = |value: Value| {
                if let Value::Text(text) = value {
                    Ok(text.to_string())
                } else {
                    Err(value.expected("text"))
                }
            };
            let (separator, parts) = (
                text(call.value(0)?)?,
                call.items(1)?
                    .into_iter()
                    .map(text)
                    .collect::<Result<Vec<_>>>()?,
            );
            axiom_core::budget::reserve_bits(
                8.0 * parts
                    .iter()
                    .map(|part| (part.len() + separator.len()) as f64)
                    .sum::<f64>(),
            );
            Ok(parts.join(&separator).into())
        },
    ),
    verb(
        &["bin", "hex", "oct"],
        "n",
        "An integer in base 2, 16 or 8, with its prefix",
        ("bin(10)", "0b1010"),
        prefixed,
    ),
];

fn prefixed(call: &mut Call) -> Result<Value> {
    let whole = call.integer(0)?;
    Ok(match call.name.to_ascii_lowercase().as_str() {
        "bin" => format!("{whole:#b}"),
        "hex" => format!("{whole:#x}"),
        _ => format!("{whole:#o}"),
    }
    .into())
}

/// Python's `int`: of a text, a truth value or a number. Anything else is an integral.
pub fn whole_number(evaluator: &mut Evaluator, arguments: &[Node]) -> Result<Option<Value>> {
    let has_base = |base: &Node| {
        matches!(base.syntax, Syntax::Number(_))
            || base
                .name()
                .is_some_and(|name| evaluator.bound(name).is_some())
    };
    let (subject, base) = match arguments {
        [subject] => (subject, None),
        [subject, base] if has_base(base) => (subject, Some(base)),
        _ => return Ok(None),
    };
    let Ok((value, _)) = evaluator.with_domain(|evaluator| evaluator.value(subject)) else {
        return Ok(None);
    };
    match (value, base) {
        (Value::Text(text), _) => {
            let base = base
                .map(|base| evaluator.scalar(base))
                .transpose()?
                .map_or(Some(10), |base| base.as_i64());
            let base = base
                .filter(|base| (2..=36).contains(base))
                .ok_or_else(|| Error::bad_argument("the base must be from 2 to 36"))?;
            let prefix = [(2, "0b"), (8, "0o"), (16, "0x")]
                .iter()
                .find(|(known, _)| *known == base)
                .map_or("", |(_, prefix)| prefix);
            let whole =
                Integer::from_str_radix(text.strip_prefix(prefix).unwrap_or(&text), base as i32);
            Ok(Some(
                whole
                    .map_err(|_| {
                        Error::bad_argument(format!("the text is not an integer in base {base}"))
                    })?
                    .into(),
            ))
        }
        (Value::Expr(expr), None) if let Some(truth) = expr.as_bool() => {
            Ok(Some(i64::from(truth).into()))
        }
        (Value::Expr(expr), None) if expr.is_constant() => {
            if !expr.is_integer() {
                notes::warn(
                    "int of a number is read as its integer part; write int(c, x) for the integral",
                );
            }
            evaluator.call_verb("trunc", vec![expr.into()]).map(Some)
        }
        _ => Ok(None),
    }
}
