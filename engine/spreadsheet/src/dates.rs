//! Dates, as the serial numbers of the 1900 system.

use axiom_applied::dates::days_between as days;
pub use axiom_applied::dates::parse;
use axiom_core::{Error, Result};
use jiff::Span;
use jiff::civil::{Date, date};

const EPOCH: Date = date(1899, 12, 30);
/// 1 March 1900. Excel counts a 29 February before it, which other spreadsheets do not.
const FIRST_AGREED_SERIAL: i64 = 61;

fn out_of_range<Cause>(_: Cause) -> Error {
    Error::undefined("a date must lie in the years 1900 to 9999")
}

/// The serial number of a date.
pub fn serial(date: Date) -> Result<i64> {
    match days(EPOCH, date) {
        serial if serial >= FIRST_AGREED_SERIAL => Ok(serial),
        _ => Err(Error::unsolved(
            "spreadsheets differ on dates before March 1900",
        )),
    }
}

/// The date of a serial number.
pub fn of_serial(number: i64) -> Result<Date> {
    let span = Span::new().try_days(number).map_err(out_of_range)?;
    let date = EPOCH.checked_add(span).map_err(out_of_range)?;
    serial(date).map(|_| date)
}

/// `DATE`: a year below 1900 counts from 1900, and months and days run over into the next.
pub fn serial_of_parts(year: i64, month: i64, day: i64) -> Result<i64> {
    let year = match year {
        0..1900 => year + 1900,
        1900..10_000 => year,
        _ => return Err(out_of_range(())),
    };
    let months = Span::new().try_months(month.saturating_sub(1));
    let first = date(year as i16, 1, 1).checked_add(months.map_err(out_of_range)?);
    let number = (serial(first.map_err(out_of_range)?)? - 1).saturating_add(day);
    of_serial(number).map(|_| number)
}
