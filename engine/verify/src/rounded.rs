//! `≈`: a value equals a decimal to the digits that were written.

use axiom_algebra::{compare, decimal, exact};
use axiom_core::{Error, Expr, Func, Number, Result, pow};
use axiom_grammar::{Literal, Node, Syntax};

use crate::verdict::Proof;
use crate::{Judge, Verdict};
use axiom_eval::Value;

/// The number whose last digit sets the tolerance: `3.2` in `-3.2*10^5` or `3.2 m/s`.
fn written_number(node: &Node) -> Option<&Literal> {
    match &node.syntax {
        Syntax::Number(literal) => Some(literal),
        Syntax::Negate(inner) => written_number(inner),
        Syntax::Product(factors) => {
            let literal = written_number(&factors[0])?;
            let is_scale = |factor| is_scale(factor, literal.places.is_some());
            factors[1..].iter().all(is_scale).then_some(literal)
        }
        Syntax::Call(name, arguments)
            if matches!(name.as_str(), "quantity" | "percent" | "radians") =>
        {
            written_number(arguments.first()?)
        }
        _ => None,
    }
}

/// Whether a factor only scales the digits before it: a power of ten or a unit, and after a decimal
/// also a constant such as `pi`.
fn is_scale(factor: &Node, is_after_decimal: bool) -> bool {
    match &factor.syntax {
        Syntax::Power(base, _) if matches!(base.syntax, Syntax::Number(_)) => {
            written_number(base) == Some(&Literal::whole(10))
        }
        Syntax::Reciprocal(inner) | Syntax::Power(inner, _) => is_scale(inner, is_after_decimal),
        Syntax::Name(_) => is_after_decimal,
        _ => factor.arguments_of("quantity").is_some(),
    }
}

/// The digits of a literal as a whole number: 314 for `3.14`.
fn digits(literal: &Literal) -> Number {
    Number::from(&literal.value) * Number::from(10).pow(literal.places.unwrap_or(0).into())
}

/// Judges `left ≈ right` by the digits of the right side, or else of the left. Of two decimals,
/// either may be the other one rounded.
pub fn judge_sides(nodes: [&Node; 2], [left, right]: [&Value; 2]) -> Result<Verdict> {
    match nodes.map(written_number) {
        [Some(first), Some(second)] if first.places.is_some() && digits(first) < digits(second) => {
            let by_right = judge_values(left, right, second);
            if by_right.as_ref().is_ok_and(|verdict| verdict.holds) {
                return by_right;
            }
            judge_values(right, left, first)
        }
        [_, Some(literal)] => judge_values(left, right, literal),
        [Some(literal), _] => judge_values(right, left, literal),
        _ => Err(Error::bad_argument(
            "one side of `≈` must be a decimal, whose digits set the tolerance",
        )),
    }
}

impl Judge<'_, '_> {
    /// Whether `result` is shown in decimals, and `claimed` may be those decimals.
    pub(crate) fn is_shown_as(&mut self, result: &Node, claimed: &Node) -> bool {
        let mut tolerance: f64 = 0.0;
        claimed.walk(&mut |node| {
            if let Syntax::Number(literal) = &node.syntax
                && literal.places.is_some()
                && !digits(literal).is_zero()
            {
                tolerance = tolerance.max(1.0 / digits(literal).to_f64());
            }
        });
        if tolerance == 0.0 || written_number(result).is_some() {
            return false;
        }

        let compared = self.evaluator.guarded(|evaluator| {
            evaluator.read_decimals = false;
            let found = evaluator.report(result)?;
            let mut has_decimals =
                matches!(&found, Value::Report(report) if report.written.is_some());
            let shown = evaluator.with_decimals(&found)?.unwrap_or(found);
            shown.for_each_expr(&mut |entry| has_decimals |= entry.has_inexact());
            Ok(has_decimals && are_close(&shown, &evaluator.value(claimed)?, tolerance))
        });
        compared.is_ok_and(|found| found.value)
    }
}

/// Whether each entry of a result is within a relative tolerance of a claimed one. This only ever
/// withholds a refutation, so floating point is enough.
fn are_close(result: &Value, claimed: &Value, tolerance: f64) -> bool {
    let [result, claimed] = [result, claimed].map(|value| {
        let mut entries = Vec::new();
        value.for_each_expr(&mut |entry| entries.push(entry.clone()));
        entries
    });
    let size = |expr: &Expr| {
        let value = axiom_numeric::enclose(&exact(expr), 256).ok()?;
        Some(value.magnitude().to_f64())
    };
    let is_near = |a: &Expr, b: &Expr| {
        if a.is_condition() || b.is_condition() {
            return true;
        }
        match (size(&(a - b)), size(b)) {
            (Some(distance), Some(size)) => distance <= tolerance * size,
            _ => true,
        }
    };
    result.len() == claimed.len() && result.iter().all(|a| claimed.iter().any(|b| is_near(a, b)))
}

/// Judges `value ≈ claimed` to the last digit of `literal`. A quantity is compared in the
/// claimed unit.
fn judge_values(value: &Value, claimed: &Value, literal: &Literal) -> Result<Verdict> {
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
