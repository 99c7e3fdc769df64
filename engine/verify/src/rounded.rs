//! `≈`: a value equals a decimal to the digits that were written.

use axiom_algebra::{compare, decimal, exact};
use axiom_core::{Error, Expr, Func, Number, Result, pow};
use axiom_grammar::{Literal, Node, Syntax};

use crate::Verdict;
use crate::verdict::Proof;
use axiom_eval::Value;

/// The number whose last digit sets the tolerance: `3.2` in `-3.2*10^5` or `3.2 m/s`.
pub fn written_number(node: &Node) -> Option<&Literal> {
    match &node.syntax {
        Syntax::Number(literal) => Some(literal),
        Syntax::Negate(inner) => written_number(inner),
        Syntax::Product(factors) => {
            let is_fraction = |factor: &Node| match &factor.syntax {
                Syntax::Reciprocal(inner) => matches!(inner.syntax, Syntax::Number(_)),
                _ => false,
            };
            written_number(&factors[0])
                .filter(|literal| literal.places.is_some() || !factors.iter().any(is_fraction))
        }
        Syntax::Call(name, arguments)
            if matches!(name.as_str(), "quantity" | "percent" | "radians") =>
        {
            written_number(arguments.first()?)
        }
        _ => None,
    }
}

/// Judges `value ≈ claimed` to the last digit of `literal`. A quantity is compared in the
/// claimed unit.
pub fn judge_values(value: &Value, claimed: &Value, literal: &Literal) -> Result<Verdict> {
    match (value, claimed) {
        (_, Value::Quantity(claimed)) => judge(
            &value.quantity()?.convert(&claimed.unit)?.amount,
            &claimed.amount,
            literal,
        ),
        (Value::Set(members), _) if let [only] = &members[..] => {
            judge_values(only, claimed, literal)
        }
        _ => judge(value.scalar()?, claimed.scalar()?, literal),
    }
}

/// `claimed` is the value of the side in which `literal` stands.
fn judge(value: &Expr, claimed: &Expr, literal: &Literal) -> Result<Verdict> {
    let (value, claimed) = (exact(value), exact(claimed));
    if !value.is_constant() || !claimed.is_constant() {
        return Err(
            Error::bad_argument("`≈` compares two numbers").with_hint("use `=` for an identity")
        );
    }

    let size = |expr: Expr| axiom_algebra::checked_call(Func::Abs, &[expr]);
    let written = Expr::from(Number::from(&literal.value));
    let scale = if written.is_zero() {
        Expr::one()
    } else {
        size(&claimed / &written)?
    };
    let unit = pow(10, -i64::from(literal.places.unwrap_or(0))) * scale;
    let distance = size(&value - &claimed)?;
    let order = |a: &Expr, b: &Expr| {
        compare(a, b).ok_or_else(|| Error::unsolved("the value could not be placed"))
    };

    let digits = literal
        .to_string()
        .chars()
        .filter(char::is_ascii_digit)
        .count() as u32;
    let actual = decimal(&value, digits.min(1000) + 4)?;

    if order(&distance, &(&unit / 2))?.is_le() {
        return Ok(Verdict::new(
            true,
            Proof::Interval,
            format!("the value is {actual}, which rounds to the digits written"),
        ));
    }
    if order(&distance, &unit)?.is_lt() && order(&size(claimed)?, &size(value)?)?.is_lt() {
        return Err(Error::new(
            axiom_core::Code::Ambiguous,
            format!("the digits are cut off, not rounded: the value is {actual}"),
        ));
    }

    let mut verdict = Verdict::new(
        false,
        Proof::Interval,
        format!("the value is {actual}, which does not round to the digits written"),
    );
    verdict.counterexample = vec![("value".into(), actual.clone())];
    verdict.correct_value = Some(actual);
    Ok(verdict)
}
