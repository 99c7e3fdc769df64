//! Digits, bases, repeating decimals and continued fractions.

use axiom_core::{Error, Expr, Number, Result, add, notes, pow};
use axiom_discrete::expansion;
use rug::Integer;

use super::residues::integers;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

const DEFAULT_TERMS: u64 = 20;
const MOST_SHOWN_DIGITS: u32 = 2000;

pub const VERBS: &[Verb] = &[
    verb(
        &["digits"],
        "n, base?",
        "The digits, the most significant first",
        ("digits(2026, 7)", "[5, 6, 2, 3]"),
        |call| Ok(expansion::digits(&call.integer(0)?, &base(call)?)?.into()),
    ),
    verb(
        &["digit_sum"],
        "n, base?",
        "The sum of the digits",
        ("digit_sum(2^100)", "115"),
        |call| {
            Ok(expansion::digits(&call.integer(0)?, &base(call)?)?
                .into_iter()
                .sum::<Integer>()
                .into())
        },
    ),
    verb(
        &["bitand"],
        "a, b",
        "The bits that both have",
        ("bitand(12, 10)", "8"),
        |call| Ok((call.integer(0)? & call.integer(1)?).into()),
    ),
    verb(
        &["bitor"],
        "a, b",
        "The bits that either has",
        ("bitor(12, 10)", "14"),
        |call| Ok((call.integer(0)? | call.integer(1)?).into()),
    ),
    verb(
        &["bitxor"],
        "a, b",
        "The bits in which they differ",
        ("bitxor(12, 10)", "6"),
        |call| Ok((call.integer(0)? ^ call.integer(1)?).into()),
    ),
    verb(
        &["from_digits", "from_base"],
        "digits, base?",
        "The number with these digits, which may be a text",
        ("from_digits([4, 0, 3, 2], 5)", "517"),
        from_digits,
    ),
    verb(
        &["to_base"],
        "n, base",
        "An integer written in a base, with `data.digits`",
        ("to_base(333, 6)", "1313_6"),
        to_base,
    ),
    verb(
        &["repeating_decimal"],
        "q",
        "A fraction as a decimal, with the lengths `data.preperiod` and `data.period`",
        ("repeating_decimal(5/84)", "0.05(952380)"),
        repeating,
    ),
    verb(
        &["dfc", "continued_fraction"],
        "x, terms?",
        "The terms of the continued fraction",
        ("dfc(43/19)", "[2, 3, 1, 4]"),
        |call| {
            let x = axiom_algebra::exact(&call.scalar(0)?);
            let count = if call.count() > 1 {
                call.natural(1, 10_000)?
            } else if x.as_number().is_some() {
                u64::MAX
            } else {
                DEFAULT_TERMS
            };
            if !x.is_constant() {
                return Err(call.wrong(0, "a number"));
            }
            let report = Report::new(expansion::continued_fraction(&x, count as usize)?);
            let square = pow(&x, 2)
                .as_number()
                .and_then(Number::to_integer)
                .filter(|_| x.as_number().is_none() && x.is_positive());
            Ok(
                match square
                    .and_then(|square| expansion::square_root_period(&square).ok())
                    .filter(|(_, period)| period.len() < 1000)
                {
                    Some((_, period)) => report.with("period", period).into(),
                    None => report.into(),
                },
            )
        },
    ),
    verb(
        &["dfc2f", "from_continued_fraction"],
        "terms",
        "The value of a continued fraction",
        ("dfc2f([2, 3, 1, 4])", "43/19"),
        |call| {
            let mut terms = call.value(0)?.scalars()?.into_iter().rev();
            let last = terms
                .next()
                .ok_or_else(|| call.wrong(0, "a list that is not empty"))?;
            Ok(terms
                .fold(last, |tail, term| term + pow(tail, -1))
                .defined()?
                .into())
        },
    ),
    verb(
        &["convergents"],
        "terms",
        "The values of a continued fraction, term by term",
        ("convergents([3, 7, 15])", "[3, 22/7, 333/106]"),
        |call| {
            let values = expansion::convergents(integers(&call.value(0)?)?)
                .map(|(top, bottom)| (Expr::from(top) / Expr::from(bottom)).defined());
            Ok(values.collect::<Result<Vec<_>>>()?.into())
        },
    ),
    verb(
        &["to_exact", "exact"],
        "x",
        "The fraction that a decimal stands for: within 1e-9, with a denominator up to 10000",
        ("to_exact(0.3333333333)", "1/3"),
        to_exact,
    ),
];

fn base(call: &mut Call) -> Result<Integer> {
    if call.count() > 1 {
        call.integer(1)
    } else {
        Ok(10.into())
    }
}

fn from_digits(call: &mut Call) -> Result<Value> {
    let spelled = |text: &str| {
        text.chars()
            .map(|digit| digit.to_digit(36).map(|digit| Expr::int(digit.into())))
            .collect::<Option<Vec<_>>>()
    };
    let digits = match call.value(0)? {
        Value::Text(text) => spelled(&text),
        Value::Expr(number) => number
            .as_number()
            .and_then(|number| spelled(&number.to_string())),
        list => list.scalars().ok(),
    };
    let (digits, base) = (
        digits.ok_or_else(|| call.wrong(0, "a list of digits"))?,
        call.optional("", 1)?.unwrap_or_else(|| 10.into()),
    );
    if let Some(base) = base.as_number()
        && let Some(digit) = digits
            .iter()
            .filter_map(Expr::as_number)
            .find(|digit| *digit >= base)
    {
        return Err(Error::bad_argument(format!(
            "{digit} is not a digit in base {base}"
        )));
    }
    Ok(add(digits
        .iter()
        .rev()
        .zip(0..)
        .map(|(digit, place)| digit * pow(&base, place)))
    .into())
}

fn to_base(call: &mut Call) -> Result<Value> {
    let (n, base) = (call.integer(0)?, call.integer(1)?);
    let digits = expansion::digits(&n, &base)?;
    let sign = if n < 0 { "-" } else { "" };
    let text = match base.to_i32() {
        Some(..=10) => format!("{}_{base}", n.to_string_radix(base.to_i32_wrapping())),
        Some(16) => format!("{n:#X}"),
        Some(base @ ..=36) => format!(
            "int(\"{}\", {base})",
            n.to_string_radix(base).to_uppercase()
        ),
        _ => format!("{sign}from_digits({digits:?}, {base})"),
    };
    let written = Some((text.clone(), crate::render::latex_text(&text)));
    Ok(Report {
        written,
        ..Report::new(n).with("digits", digits).with("base", base)
    }
    .into())
}

fn repeating(call: &mut Call) -> Result<Value> {
    let number = call.number(0)?;
    let (preperiod, period) = expansion::decimal_period(&number)?;
    let shown = period
        .to_u32()
        .and_then(|period| period.checked_add(preperiod))
        .filter(|length| *length <= MOST_SHOWN_DIGITS);
    let written = shown.map(|length| {
        let digits = format!(
            "{:0>width$}",
            (number.abs() * Number::from(10).pow(length.into()))
                .floor()
                .to_string(),
            width = length as usize + 1
        );
        let (whole, fraction) = digits.split_at(digits.len() - length as usize);
        let (start, cycle) = fraction.split_at(preperiod as usize);
        let head = format!(
            "{}{whole}{}{start}",
            if number.is_negative() { "-" } else { "" },
            if length > 0 { "." } else { "" }
        );
        let latex = if cycle.is_empty() {
            head.clone()
        } else {
            format!(r"{head}\overline{{{cycle}}}")
        };
        // A short period in brackets could be read back as a product.
        (
            if cycle.len() > 2 || start.is_empty() && !cycle.is_empty() {
                format!("{head}({cycle})")
            } else {
                latex.clone()
            },
            latex,
        )
    });
    Ok(Report {
        written,
        ..Report::new(number)
            .with("preperiod", i64::from(preperiod))
            .with("period", period)
    }
    .into())
}

fn to_exact(call: &mut Call) -> Result<Value> {
    call.evaluator.read_decimals = false;
    call.value(0)?.try_map(&mut |x| {
        let x = axiom_algebra::exact(x);
        let Some(number) = x.as_number() else {
            return Ok(x);
        };
        let simple = expansion::convergents(expansion::continued_fraction(&x, 30)?)
            .take_while(|(_, bottom)| *bottom <= 10_000);
        let is_near = |guess: &Number| {
            !guess.is_zero() && (guess - number).abs() <= Number::ratio(1, 1_000_000_000)
        };
        let found = simple
            .map(|(top, bottom)| Number::from(top) / Number::from(bottom))
            .find(is_near)
            .filter(|guess| guess != number);
        found.iter().for_each(|guess| {
            notes::warn(format!(
                "{guess} is within 1e-9 of the input, and not equal to it"
            ))
        });
        Ok(found.map_or(x, Expr::from))
    })
}
