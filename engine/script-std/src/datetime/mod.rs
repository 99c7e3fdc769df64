//! `datetime` without clocks or time zones, and the arithmetic of `calendar`.

mod duration;
mod moment;

use axiom_script::{Module, Native, Value};

use self::moment::{MONTHS, WEEKDAYS, civil_date};

pub(crate) static MODULE: Module = Module {
    name: "datetime",
    members: &[moment::CLASSES, duration::CLASSES],
};

pub(crate) static CALENDAR: Module = Module {
    name: "calendar",
    members: &[&[
        Native::function("isleap", "year", |vm, args| {
            let year = vm.to_i64(&args[0])?;
            Ok((year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)).into())
        }),
        Native::function("weekday", "year, month, day", |vm, args| {
            let date = civil_date(vm, &args[0], &args[1], &args[2])?;
            Ok(i64::from(date.weekday().to_monday_zero_offset()).into())
        }),
        Native::function("monthrange", "year, month", |vm, args| {
            let first = civil_date(vm, &args[0], &args[1], &1.into())?;
            let parts = [
                first.weekday().to_monday_zero_offset(),
                first.days_in_month(),
            ];
            Ok(Value::tuple(parts.map(i64::from)))
        }),
        Native::constant("day_name", |_, _| Ok(Value::list(WEEKDAYS.split(' ')))),
        Native::constant("month_name", |_, _| Ok(Value::list(MONTHS.split(' ')))),
    ]],
};
