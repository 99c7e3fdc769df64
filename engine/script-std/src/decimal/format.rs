//! Format specifications for `Decimal`, which round in decimal by the context's rule.

use axiom_script::{Exception, Result, Vm};

use super::number::{Context, Decimal, Rounding};

pub(super) fn format(
    vm: &mut Vm,
    number: &Decimal,
    spec: &str,
    rounding: Rounding,
) -> Result<String> {
    let refusal = || Exception::unsupported(format!("the format `{spec}` for `Decimal`"));
    let is_alignment = |c: char| "<>^".contains(c);
    let aligned = spec
        .char_indices()
        .take(2)
        .filter(|(_, c)| is_alignment(*c))
        .last();
    let (alignment, rest) = aligned.map_or((">", spec), |(at, _)| spec.split_at(at + 1));
    let (sign, rest) = rest.split_at(usize::from(rest.starts_with(['+', '-', ' '])));
    let (width, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let (is_grouped, rest) = rest
        .strip_prefix(',')
        .map_or((false, rest), |rest| (true, rest));
    let (places, kind) = rest.split_at(rest.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
    let places = match places.strip_prefix('.').map(str::parse::<u32>) {
        Some(Ok(places)) => Some(i64::from(places)),
        None if places.is_empty() && !width.starts_with('0') => None,
        _ => return Err(refusal()),
    };
    if width.starts_with('0') {
        return Err(refusal());
    }

    let mut body = digits(number, places, kind, rounding).ok_or_else(refusal)?;
    if is_grouped {
        let whole = body.bytes().take_while(u8::is_ascii_digit).count();
        let mut groups: Vec<_> = body.as_bytes()[..whole]
            .rchunks(3)
            .map(String::from_utf8_lossy)
            .collect();
        groups.reverse();
        body = groups.join(",") + &body[whole..];
    }
    let sign = if number.is_negative {
        "-"
    } else {
        sign.trim_matches('-')
    };
    vm.format(
        &format!("{sign}{body}").into(),
        &format!("{alignment}{width}"),
    )
}

fn digits(number: &Decimal, places: Option<i64>, kind: &str, rounding: Rounding) -> Option<String> {
    let significant = |precision| {
        number.clone().round(Context {
            precision,
            rounding,
        })
    };
    Some(match kind {
        "f" | "F" => {
            let fixed = number.rescale(
                places.map_or(number.exponent.min(0), |places| -places),
                rounding,
            );
            fixed.positional(fixed.adjusted() + 1)
        }
        "%" => {
            let percent = Decimal {
                exponent: number.exponent + 2,
                ..number.clone()
            };
            digits(&percent, places, "f", rounding)? + "%"
        }
        "e" | "E" if !number.is_zero() => {
            let places = places.unwrap_or(number.digits() - 1);
            let rounded = significant(places + 1);
            let padded = rounded.rescale(rounded.adjusted() - places, rounding);
            format!("{}{kind}{:+}", padded.positional(1), padded.adjusted())
        }
        "" | "G" => significant(places.unwrap_or(i64::MAX).max(1)).unsigned_text(),
        "g" => digits(number, places, "G", rounding)?.to_lowercase(),
        _ => return None,
    })
}
