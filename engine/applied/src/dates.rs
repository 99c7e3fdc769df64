//! Arithmetic on the dates of the Gregorian calendar.

use axiom_core::{Code, Error, Expr, Result, notes};
use jiff::Span;
pub use jiff::civil::Date;

use crate::units::{Quantity, Unit};

fn out_of_range<Cause>(_: Cause) -> Error {
    Error::undefined("a date must lie in the years 0 to 9999")
}

/// The date that a text spells as `2030-02-01`.
pub fn parse(text: &str) -> Option<Date> {
    text.parse().ok().filter(|_| text.len() == 10)
}

/// The date with this year, month and day.
pub fn of_parts([year, month, day]: [i64; 3]) -> Result<Date> {
    let text = format!("{year:04}-{month:02}-{day:02}");
    parse(&text).ok_or_else(|| Error::bad_argument(format!("there is no date {text}")))
}

/// The days from one date to another.
pub fn days_between(start: Date, end: Date) -> i64 {
    end.duration_since(start).as_hours() / 24
}

/// The date after a span of time. Months and years are those of the calendar.
pub fn shifted(date: Date, span: &Quantity) -> Result<Date> {
    if span.unit.has_mean_months() {
        let message = "this span mixes months with days, and a month has no fixed length";
        return Err(Error::new(Code::Ambiguous, message)
            .with_hint("add the parts to the date in turn, as in d + 16 months + 1 day"));
    }
    let in_units = |name| {
        let unit = notes::quietly(|| Unit::parse(name))?;
        Ok::<Expr, Error>(axiom_algebra::exact(&span.convert(&unit)?.amount))
    };
    let is_calendar = span.unit.is_of_calendar();
    let name = if is_calendar { "month" } else { "day" };
    let count = in_units(name)?.as_i64();
    let count = count
        .ok_or_else(|| Error::bad_argument(format!("a date moves by a whole number of {name}s")))?;

    let span = if is_calendar {
        Span::new().try_months(count)
    } else {
        Span::new().try_days(count)
    };
    let moved = date
        .checked_add(span.map_err(out_of_range)?)
        .map_err(out_of_range)?;
    if moved.year() < 0 {
        return Err(out_of_range(()));
    }
    if is_calendar && moved.day() != date.day() {
        notes::warn(format!(
            "that month has no day {}, so its last day is taken",
            date.day()
        ));
    }
    Ok(moved)
}

/// The English name of the day of the week.
pub fn weekday(date: Date) -> String {
    date.strftime("%A").to_string()
}

/// The days from Monday to Friday, from `start` up to but not including `end`. As in NumPy, the
/// count is negative if `end` comes first, and then too it includes `start` and not `end`.
pub fn business_days(start: Date, end: Date) -> i64 {
    let days = days_between(start, end);
    let first = i64::from(start.weekday().to_monday_zero_offset());
    let rest =
        (0..days.abs() % 7).filter(|offset| (first + offset * days.signum()).rem_euclid(7) < 5);
    (days.abs() / 7 * 5 + rest.count() as i64) * days.signum()
}
