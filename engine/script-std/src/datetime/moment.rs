//! `date` and `datetime`, in the proleptic Gregorian calendar.

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Native, Object, Parts, Result, Table, Tuple, Value, Vm,
};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;

use super::duration::{DAY, Duration};

pub(super) const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
/// The first name is empty, so that January is 1.
pub(super) const MONTHS: &str =
    " January February March April May June July August September October November December";

const FIELDS: [&str; 7] = [
    "year",
    "month",
    "day",
    "hour",
    "minute",
    "second",
    "microsecond",
];
const FIRST: DateTime = DateTime::constant(1, 1, 1, 0, 0, 0, 0);

pub(super) static CLASSES: &[Native] = &[
    Native::class("date", "year, month, day", |vm, args| {
        construct(vm, args, false)
    })
    .with_members(&[&[
        Native::static_method("fromisoformat", "date_string", |vm, args| {
            parse(vm.to_str(&args[0])?, "%Y-%m-%d", false)
        }),
        Native::static_method("fromordinal", "ordinal", |vm, args| {
            Moment::after_first((i128::from(vm.to_i64(&args[0])?) - 1) * DAY, false)
        }),
    ]]),
    Native::class(
        "datetime",
        "year, month, day, hour?, minute?, second?, microsecond?",
        |vm, args| construct(vm, args, true),
    )
    .with_members(&[&[
        Native::static_method("strptime", "string, format", |vm, args| {
            parse(vm.to_str(&args[0])?, vm.to_str(&args[1])?, true)
        }),
        Native::static_method("fromisoformat", "date_string", |vm, args| {
            let text = vm.to_str(&args[0])?.replace('T', " ");
            let fields = text.matches(['-', ' ', ':']).count() + 1;
            parse(&text, &"%Y-%m-%d %H:%M:%S"[..fields.min(6) * 3 - 1], true)
        }),
    ]]),
];

#[derive(Clone, Copy)]
struct Moment {
    civil: DateTime,
    has_time: bool,
}

fn in_range(vm: &mut Vm, value: &Value, low: i64, high: i64, otherwise: &str) -> Result<i64> {
    let number = vm.to_i64(value)?;
    if (low..=high).contains(&number) {
        return Ok(number);
    }
    Err(Exception::value_error(
        otherwise.replace("{}", &number.to_string()),
    ))
}

pub(super) fn civil_date(vm: &mut Vm, year: &Value, month: &Value, day: &Value) -> Result<Date> {
    const BAD_DAY: &str = "day is out of range for month";
    let year = in_range(vm, year, 1, 9999, "year {} is out of range")?;
    let month = in_range(vm, month, 1, 12, "month must be in 1..12")?;
    let day = in_range(vm, day, 1, 31, BAD_DAY)?;
    Date::new(year as i16, month as i8, day as i8).map_err(|_| Exception::value_error(BAD_DAY))
}

fn construct(vm: &mut Vm, args: Args, has_time: bool) -> Result<Value> {
    let date = civil_date(vm, &args[0], &args[1], &args[2])?;
    let mut part = |position: usize, high| {
        let otherwise = format!("{} must be in 0..{high}", FIELDS[position]);
        args.get(position)
            .map_or(Ok(0), |value| in_range(vm, value, 0, high, &otherwise))
    };
    let (hour, minute, second) = (part(3, 23)? as i8, part(4, 59)? as i8, part(5, 59)? as i8);
    let time = Time::constant(hour, minute, second, part(6, 999_999)? as i32 * 1000);
    Ok(Value::object(Moment {
        civil: date.to_datetime(time),
        has_time,
    }))
}

/// The directives that mean the same to Jiff as to C.
fn check_directives(format: &str) -> Result<()> {
    let text = format.replace("%%", "");
    let is_shared = |rest: &str| {
        rest.trim_start_matches('-')
            .starts_with(|c| "aAbBdeFHIjmMpSTuUwWyY".contains(c))
    };
    if text.split('%').skip(1).all(is_shared) {
        return Ok(());
    }
    Err(Exception::unsupported(format!(
        "the time format `{format}`"
    )))
}

fn parse(text: &str, format: &str, has_time: bool) -> Result<Value> {
    check_directives(format)?;
    let refusal = || Exception::unsupported(format!("reading `{text}` as `{format}`"));
    let parsed = strtime::parse(format, text).map_err(|_| refusal())?;
    if ["%j", "%U", "%W"]
        .iter()
        .any(|directive| format.contains(directive))
    {
        return Err(refusal());
    }

    let year = parsed.year().unwrap_or(1900);
    let date = Date::new(year, parsed.month().unwrap_or(1), parsed.day().unwrap_or(1));
    let date = date.map_err(|_| Exception::value_error("day is out of range for month"))?;
    let time = if parsed.hour().is_some() {
        parsed.to_time()
    } else {
        Time::new(
            0,
            parsed.minute().unwrap_or(0),
            parsed.second().unwrap_or(0),
            0,
        )
    };
    let civil = date.to_datetime(time.map_err(|_| refusal())?);
    Moment::after_first(civil.duration_since(FIRST).as_micros(), has_time)
}

impl Moment {
    fn after_first(microseconds: i128, has_time: bool) -> Result<Value> {
        let elapsed = i64::try_from(microseconds)
            .ok()
            .filter(|elapsed| *elapsed >= 0);
        let civil = elapsed.and_then(|x| FIRST.checked_add(SignedDuration::from_micros(x)).ok());
        let civil = civil.ok_or_else(|| Exception::overflow("date value out of range"))?;
        Ok(Value::object(Self { civil, has_time }))
    }

    fn elapsed(&self) -> i128 {
        self.civil.duration_since(FIRST).as_micros()
    }

    fn fields(&self) -> Vec<i64> {
        let at = self.civil;
        let mut fields = vec![at.year().into(), at.month().into(), at.day().into()];
        if self.has_time {
            fields.extend([at.hour(), at.minute(), at.second()].map(i64::from));
            fields.push((at.subsec_nanosecond() / 1000).into());
        }
        fields
    }

    fn iso_text(&self, separator: &str) -> String {
        let date = self.civil.date();
        match self.fields()[3..] {
            [hour, minute, second, 0] => {
                format!("{date}{separator}{hour:02}:{minute:02}:{second:02}")
            }
            [hour, minute, second, rest] => {
                format!("{date}{separator}{hour:02}:{minute:02}:{second:02}.{rest:06}")
            }
            _ => date.to_string(),
        }
    }
}

static METHODS: Table = &[&[
    Native::function("weekday", "self", |_, args| {
        Ok(i64::from(
            args.receiver::<Moment>()?
                .civil
                .weekday()
                .to_monday_zero_offset(),
        )
        .into())
    }),
    Native::function("isoweekday", "self", |_, args| {
        Ok(i64::from(
            args.receiver::<Moment>()?
                .civil
                .weekday()
                .to_monday_one_offset(),
        )
        .into())
    }),
    Native::function("strftime", "self, format", |vm, args| {
        let format = vm.to_str(&args[1])?;
        Ok(args.receiver::<Moment>()?.format(vm, format)?.into())
    }),
    Native::function("isoformat", "self", |_, args| {
        Ok(args.receiver::<Moment>()?.iso_text("T").into())
    }),
    Native::function("toordinal", "self", |_, args| {
        Ok(((args.receiver::<Moment>()?.elapsed() / DAY) as i64 + 1).into())
    }),
    Native::function("date", "self", |_, args| {
        Moment::after_first(args.receiver::<Moment>()?.elapsed() / DAY * DAY, false)
    }),
    Native::function("isocalendar", "self", |_, args| {
        let week = args.receiver::<Moment>()?.civil.iso_week_date();
        let parts = [
            week.year(),
            week.week().into(),
            week.weekday().to_monday_one_offset().into(),
        ];
        let class = crate::tuple_class("datetime.IsoCalendarDate", &["year", "week", "weekday"])?;
        Ok(Tuple::named(
            class,
            parts.map(|part| i64::from(part).into()).into(),
        ))
    }),
    Native::function(
        "replace",
        "self, year?, month?, day?, hour?, minute?, second?, microsecond?",
        |vm, args| {
            let moment = args.receiver::<Moment>()?;
            if !moment.has_time && !args.rest(4).is_empty() {
                return Err(Exception::type_error("a date has no time to replace"));
            }
            let fields = moment.fields().into_iter().enumerate();
            let fields: Vec<_> = fields
                .map(|(k, old)| args.get(k + 1).cloned().unwrap_or(old.into()))
                .collect();
            construct(vm, Args::new(&fields), moment.has_time)
        },
    ),
]];

impl Object for Moment {
    fn type_name(&self) -> &'static str {
        if self.has_time { "datetime" } else { "date" }
    }

    fn is_instance(&self, class: &str) -> bool {
        class == "date" || class == self.type_name()
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let mut fields = self.fields();
        while fields.len() > 5 && fields.last() == Some(&0) {
            fields.pop();
        }
        Ok(format!(
            "datetime.{}{}",
            self.type_name(),
            vm.repr(&Value::tuple(fields))?
        ))
    }

    fn str(&self, _: &mut Vm) -> Result<String> {
        Ok(self.iso_text(" "))
    }

    fn format(&self, _: &mut Vm, spec: &str) -> Result<String> {
        check_directives(spec)?;
        // The C library does not pad the year.
        let spec = if spec.contains("%%") {
            spec.into()
        } else {
            spec.replace("%Y", "%-Y")
        };
        strtime::format(&spec, self.civil)
            .map_err(|_| Exception::unsupported(format!("the time format `{spec}`")))
    }

    fn members(&self) -> Table {
        METHODS
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        let found = FIELDS
            .into_iter()
            .zip(self.fields())
            .find(|(known, _)| *known == name);
        Ok(found.map(|(_, value)| value.into()))
    }

    fn binary(
        &self,
        _: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if let (Some(later), Some(earlier)) = (left.downcast::<Self>(), right.downcast::<Self>()) {
            let is_defined = op == BinaryOp::Subtract && later.has_time == earlier.has_time;
            return Ok(
                is_defined.then(|| Value::object(Duration(later.elapsed() - earlier.elapsed())))
            );
        }
        let (sign, Duration(step)) = match (op, left.downcast(), right.downcast()) {
            (BinaryOp::Add, Some(&step), _) | (BinaryOp::Add, _, Some(&step)) => (1, step),
            (BinaryOp::Subtract, _, Some(&step)) => (-1, step),
            _ => return Ok(None),
        };
        let step = if self.has_time {
            step
        } else {
            step.div_euclid(DAY) * DAY
        };
        Self::after_first(self.elapsed() + sign * step, self.has_time).map(Some)
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let both = left.downcast::<Self>().zip(right.downcast::<Self>());
        let both = both.filter(|(left, right)| left.has_time == right.has_time);
        Ok(both.map(|(left, right)| op.holds(left.civil.cmp(&right.civil)).into()))
    }

    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        vm.hash(&Value::tuple(self.fields()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
