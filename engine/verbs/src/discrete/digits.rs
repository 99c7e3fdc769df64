//! Digits, bases, repeating decimals and continued fractions.

use axiom_algebra::exact;
use axiom_core::{Error, Expr, Number, Result, add, budget, notes, pow};
use axiom_discrete::expansion;
use axiom_eval::verb::Natural;
use axiom_eval::{Call, Report, Value, Verb, form, latex_text};
use rug::Integer;

const LONGEST_SHIFT: u64 = 1 << 30;
const DEFAULT_TERMS: u64 = 20;
const MOST_SHOWN_DIGITS: u32 = 2000;
const LONGEST_SHOWN_PERIOD: usize = 1000;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["digits"],
        summary: "The digits, the most significant first",
        example: ("digits(2026, 7)", "[5, 6, 2, 3]"),
        forms: &[form!(|n: Integer, base: Option<Integer>| digits(&n, base)?)],
    },
    Verb {
        names: &["digit_sum"],
        summary: "The sum of the digits",
        example: ("digit_sum(2^100)", "115"),
        forms: &[form!(|n: Integer, base: Option<Integer>| digits(&n, base)?
            .into_iter()
            .sum::<Integer>())],
    },
    Verb {
        names: &["bitand"],
        summary: "The bits that both have, also written a & b",
        example: ("bitand(12, 10)", "8"),
        forms: &[form!(|a: Integer, b: Integer| a & b)],
    },
    Verb {
        names: &["bitor"],
        summary: "The bits that either has",
        example: ("bitor(12, 10)", "14"),
        forms: &[form!(|a: Integer, b: Integer| a | b)],
    },
    Verb {
        names: &["bitxor"],
        summary: "The bits in which they differ, also written a xor b",
        example: ("bitxor(12, 10)", "6"),
        forms: &[form!(|a: Integer, b: Integer| a ^ b)],
    },
    Verb {
        names: &["shift_left"],
        summary: "a*2^n, also written a << n",
        example: ("1 << 10", "1024"),
        forms: &[form!(|a: Integer, n: Natural<LONGEST_SHIFT>| {
            budget::reserve_bits(f64::from(a.significant_bits()) + n.0 as f64);
            a << n.0 as u32
        })],
    },
    Verb {
        names: &["shift_right"],
        summary: "The floor of a/2^n, also written a >> n",
        example: ("-9 >> 1", "-5"),
        forms: &[form!(
            |a: Integer, n: Natural<LONGEST_SHIFT>| a >> n.0 as u32
        )],
    },
    Verb {
        names: &["from_digits", "from_base"],
        summary: "The number with these digits, which may be a text",
        example: ("from_digits([4, 0, 3, 2], 5)", "517"),
        forms: &[form!(|call, digits: Value, base: Option<Expr>| {
            from_digits(call, &digits, &base.unwrap_or_else(|| 10.into()))?
        })],
    },
    Verb {
        names: &["to_base"],
        summary: "An integer written in a base, with `data.digits`",
        example: ("to_base(333, 6)", "1313_6"),
        forms: &[form!(|n: Integer, base: Integer| to_base(n, base)?)],
    },
    Verb {
        names: &["repeating_decimal"],
        summary: "A fraction as a decimal, with the lengths `data.preperiod` and `data.period`",
        example: ("repeating_decimal(5/84)", "0.05(952380)"),
        forms: &[form!(|q: Number| repeating(q)?)],
    },
    Verb {
        names: &["dfc", "continued_fraction"],
        summary: "The terms of the continued fraction",
        example: ("dfc(43/19)", "[2, 3, 1, 4]"),
        forms: &[form!(|call, x: Expr, terms: Option<Natural<10_000>>| {
            continued_fraction(call, &exact(&x), terms.map(|terms| terms.0))?
        })],
    },
    Verb {
        names: &["dfc2f", "from_continued_fraction"],
        summary: "The value of a continued fraction",
        example: ("dfc2f([2, 3, 1, 4])", "43/19"),
        forms: &[form!(|call, terms: Vec<Expr>| {
            let value = terms
                .into_iter()
                .rev()
                .reduce(|tail, term| term + pow(tail, -1));
            value
                .ok_or_else(|| call.wrong(0, "a list that is not empty"))?
                .defined()?
        })],
    },
    Verb {
        names: &["convergents"],
        summary: "The values of a continued fraction, term by term",
        example: ("convergents([3, 7, 15])", "[3, 22/7, 333/106]"),
        forms: &[form!(|terms: Vec<Integer>| {
            let quotient = |(top, bottom)| (Expr::from(top) / Expr::from(bottom)).defined();
            expansion::convergents(terms)
                .map(quotient)
                .collect::<Result<Vec<_>>>()?
        })],
    },
    Verb {
        names: &["to_exact", "exact"],
        summary: "The fraction that a decimal stands for: within 1e-9, with a denominator up \
            to 10000",
        example: ("to_exact(0.3333333333)", "1/3"),
        forms: &[form!(|call, x: Value| {
            call.evaluator.read_decimals = false;
            x.try_map(&mut to_exact)?
        })],
    },
];

fn digits(n: &Integer, base: Option<Integer>) -> Result<Vec<Integer>> {
    expansion::digits(n, &base.unwrap_or_else(|| 10.into()))
}

fn from_digits(call: &Call, written: &Value, base: &Expr) -> Result<Expr> {
    let spelled = |text: &str| {
        text.chars()
            .map(|digit| Some(Expr::int(digit.to_digit(36)?.into())))
            .collect::<Option<Vec<_>>>()
    };
    let digits = match written {
        Value::Text(text) => spelled(text),
        Value::Expr(number) => number
            .as_number()
            .and_then(|number| spelled(&number.to_string())),
        list => list.scalars().ok(),
    };
    let digits = digits.ok_or_else(|| call.wrong(0, "a list of digits"))?;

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
        .map(|(digit, position)| digit * pow(base, position))))
}

/// The text parses back to the same number.
fn to_base(n: Integer, base: Integer) -> Result<Report> {
    let digits = expansion::digits(&n, &base)?;
    let sign = if n < 0 { "-" } else { "" };
    let text = match base.to_i32() {
        Some(base @ ..=10) => format!("{}_{base}", n.to_string_radix(base)),
        Some(16) => format!("{n:#X}"),
        Some(base @ ..=36) => format!(
            "int(\"{}\", {base})",
            n.to_string_radix(base).to_uppercase()
        ),
        _ => format!("{sign}from_digits({digits:?}, {base})"),
    };
    let written = Some((text.clone(), latex_text(&text)));
    Ok(Report {
        written,
        ..Report::new(n).with("digits", digits).with("base", base)
    })
}

fn repeating(number: Number) -> Result<Report> {
    let (preperiod, period) = expansion::decimal_period(&number)?;
    let length = period
        .to_u32()
        .and_then(|period| period.checked_add(preperiod));
    let written = length
        .filter(|length| *length <= MOST_SHOWN_DIGITS)
        .map(|length| with_period(&number, preperiod, length));
    Ok(Report {
        written,
        ..Report::new(number)
            .with("preperiod", i64::from(preperiod))
            .with("period", period)
    })
}

/// Text and LaTeX of the first `length` places, of which those after `preperiod` repeat.
fn with_period(number: &Number, preperiod: u32, length: u32) -> (String, String) {
    let scaled = (number.abs() * Number::from(10).pow(length.into()))
        .floor()
        .to_string();
    let digits = format!("{scaled:0>width$}", width = length as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - length as usize);
    let (start, cycle) = fraction.split_at(preperiod as usize);

    let sign = if number.is_negative() { "-" } else { "" };
    let point = if length > 0 { "." } else { "" };
    let head = format!("{sign}{whole}{point}{start}");
    if cycle.is_empty() {
        return (head.clone(), head);
    }

    let latex = format!(r"{head}\overline{{{cycle}}}");
    // A short period in brackets could be read back as a product.
    let is_clear = cycle.len() > 2 || start.is_empty();
    (
        if is_clear {
            format!("{head}({cycle})")
        } else {
            latex.clone()
        },
        latex,
    )
}

fn continued_fraction(call: &Call, x: &Expr, terms: Option<u64>) -> Result<Report> {
    if !x.is_constant() {
        return Err(call.wrong(0, "a number"));
    }
    let is_rational = x.as_number().is_some();
    let terms = terms.unwrap_or(if is_rational { u64::MAX } else { DEFAULT_TERMS });
    let report = Report::new(expansion::continued_fraction(x, terms as usize)?);

    if !is_rational
        && x.is_positive()
        && let Some(square) = pow(x, 2).as_number().and_then(Number::to_integer)
        && let Ok((_, period)) = expansion::square_root_period(&square)
        && period.len() < LONGEST_SHOWN_PERIOD
    {
        return Ok(report.with("period", period));
    }
    Ok(report)
}

fn to_exact(x: &Expr) -> Result<Expr> {
    let x = exact(x);
    let Some(number) = x.as_number() else {
        return Ok(x);
    };
    let Some(guess) = expansion::nearby_fraction(number)? else {
        return Ok(x);
    };
    notes::warn(format!(
        "{guess} is within 1e-9 of the input, and not equal to it"
    ));
    Ok(guess.into())
}
