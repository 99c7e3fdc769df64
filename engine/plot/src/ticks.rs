//! Round numbers for axes and captions.

use crate::Range;

/// The nearest step of 1, 2 or 5 times a power of ten.
pub(crate) fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    let limits = [(1.45, 1.0), (3.2, 2.0), (7.1, 5.0)];
    power
        * limits
            .iter()
            .find(|(limit, _)| rough / power < *limit)
            .map_or(10.0, |(_, step)| *step)
}

/// About `count` round values in the range, with their labels.
pub(crate) fn ticks(range: Range, count: f64) -> Vec<(f64, String)> {
    let step = round_step(range.span() / count.max(2.5));
    let digits = ((range.size() / step).log10().floor() as usize + 2).min(16);
    let first = (range.min / step - 1e-9).ceil();
    let values = (0..100).map(|index| (first + f64::from(index)) * step);
    let shown = values.take_while(|value| *value <= range.max + 1e-9 * step);
    shown
        .map(|value| (value, significant(value, digits).replace('-', "−")))
        .collect()
}

/// As [`ticks`], for a range of exponents of 10. A tick with no label is a minor one.
pub(crate) fn logarithmic_ticks(range: Range, count: f64) -> Vec<(f64, String)> {
    if range.span() < 0.8 {
        let values = ticks(
            Range::new(10f64.powf(range.min), 10f64.powf(range.max)),
            count,
        );
        return values
            .into_iter()
            .map(|(value, label)| (value.log10(), label))
            .collect();
    }
    let stride = (range.span() / count.max(2.0)).ceil();
    let multiples = if range.span() > 8.0 { 1..2 } else { 1..10 };
    let powers = (range.min.floor() as i32..=range.max.ceil() as i32)
        .filter(|power| multiples.len() > 1 || f64::from(*power) % stride == 0.0);
    let mut all = Vec::new();
    for power in powers.take(400) {
        for multiple in multiples.clone() {
            let has_label = multiple == 1 && f64::from(power) % stride == 0.0
                || range.span() < count / 3.0 && matches!(multiple, 2 | 5);
            let label = if has_label {
                significant(f64::from(multiple) * 10f64.powi(power), 3)
            } else {
                String::new()
            };
            all.push((
                f64::from(power) + f64::from(multiple).log10(),
                label.replace('-', "−"),
            ));
        }
    }
    all.retain(|tick| range.padded(1e-9).contains(tick.0));
    all
}

/// A number rounded to `digits` significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.max(1) - 1)
        .parse()
        .unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        size if (1e-4..1e6).contains(&size)
            || size >= 1.0 && size < 10f64.powi(digits as i32 - 1) =>
        {
            rounded.to_string()
        }
        _ => format!("{rounded:e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_round_and_distinct() {
        let labels = |min, max| {
            ticks(Range::new(min, max), 4.0)
                .into_iter()
                .map(|tick| tick.1)
                .collect::<Vec<_>>()
        };
        assert_eq!(labels(-0.1, 0.3), ["−0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(
            labels(1e6, 1e6 + 2.0),
            ["1000000", "1000000.5", "1000001", "1000001.5", "1000002"]
        );
        assert_eq!(labels(0.0, 4e20), ["0", "1e20", "2e20", "3e20", "4e20"]);
    }
}
