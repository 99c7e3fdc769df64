//! Texts, as far as searches over digits need them.

use axiom_algebra::Rounding;
use axiom_algebra::exact;
use axiom_core::{Error, Expr, Result, budget, notes};
use axiom_eval::{Evaluator, Renderer, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["str"],
        summary: "A value as a text; int(text, base?) reads an integer back",
        example: ("int(str(123)[::-1])", "321"),
        forms: &[form!(|call, x: Value| match x
            .scalar()
            .ok()
            .and_then(|expr| expr.as_number()?.to_integer())
        {
            Some(whole) => whole.to_string(),
            None => {
                crate::algebra::note_generic(&x.symbols(), false);
                Renderer::new(call.options()).text(&x)?
            }
        })],
    },
    Verb {
        names: &["join"],
        summary: "Texts end to end",
        example: ("\"-\".join([\"a\", \"b\"])", "a-b"),
        forms: &[form!(|separator: Value, list: Vec<Value>| join(
            &separator, &list
        )?)],
    },
    Verb {
        names: &["bin", "hex", "oct"],
        summary: "An integer in base 2, 16 or 8, with its prefix",
        example: ("bin(10)", "0b1010"),
        forms: &[form!(
            |call, n: Integer| match call.name.to_ascii_lowercase().as_str() {
                "bin" => format!("{n:#b}"),
                "hex" => format!("{n:#x}"),
                _ => format!("{n:#o}"),
            }
        )],
    },
];

fn text_of(value: &Value) -> Result<&str> {
    match value {
        Value::Text(text) => Ok(text),
        _ => Err(value.expected("text")),
    }
}

fn join(separator: &Value, parts: &[Value]) -> Result<String> {
    let separator = text_of(separator)?;
    let parts = parts.iter().map(text_of).collect::<Result<Vec<_>>>()?;
    let bytes: f64 = parts
        .iter()
        .map(|part| (part.len() + separator.len()) as f64)
        .sum();
    budget::reserve_bits(8.0 * bytes);
    Ok(parts.join(separator))
}

/// Python's `int`: of a text, a truth value or a number. `None` means that it is an integral.
pub(crate) fn whole_number(
    evaluator: &mut Evaluator,
    subject: &Node,
    more: &[&Node],
) -> Result<Option<Expr>> {
    let is_base = |node: &Node| {
        matches!(node.syntax, Syntax::Number(_))
            || node
                .name()
                .is_some_and(|name| evaluator.bound(name).is_some())
    };
    let base = match more {
        [] => None,
        [base] if is_base(base) => Some(*base),
        _ => return Ok(None),
    };
    let Ok((value, _)) = evaluator.with_domain(|evaluator| evaluator.value(subject)) else {
        return Ok(None);
    };

    Ok(Some(match (value, base) {
        (Value::Text(text), None) => parse_integer(&text, Some(10))?.into(),
        (Value::Text(text), Some(base)) => {
            parse_integer(&text, evaluator.scalar(base)?.as_i64())?.into()
        }
        (Value::Expr(expr), None) if let Some(truth) = expr.as_bool() => i64::from(truth).into(),
        (Value::Expr(expr), None) if expr.is_constant() => {
            if !expr.is_integer() {
                notes::warn(
                    "int of a number is read as its integer part; write int(c, x) for the integral",
                );
            }
            Rounding::TowardsZero.apply(&exact(Value::from(expr).scalar()?))?
        }
        _ => return Ok(None),
    }))
}

fn parse_integer(text: &str, base: Option<i64>) -> Result<Integer> {
    let Some(base @ 2..=36) = base else {
        return Err(Error::bad_argument("the base must be from 2 to 36"));
    };
    let prefix = match base {
        2 => "0b",
        8 => "0o",
        16 => "0x",
        _ => "",
    };
    Integer::from_str_radix(text.strip_prefix(prefix).unwrap_or(text), base as i32)
        .map_err(|_| Error::bad_argument(format!("the text is not an integer in base {base}")))
}
