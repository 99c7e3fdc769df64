//! `timedelta`.

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Native, Object, Parts, Result, Table, UnaryOp, Value, Vm,
};
use rug::Rational;

const SECOND: i128 = 1_000_000;
pub(super) const DAY: i128 = 86_400 * SECOND;

pub(super) static CLASSES: &[Native] = &[Native::class(
    "timedelta",
    "days?, seconds?, microseconds?, milliseconds?, minutes?, hours?, weeks?",
    construct,
)];

/// A number of microseconds.
#[derive(Clone, Copy)]
pub(super) struct Duration(pub i128);

fn construct(vm: &mut Vm, args: Args) -> Result<Value> {
    let units = [DAY, SECOND, 1, 1000, 60 * SECOND, 3600 * SECOND, 7 * DAY];
    let mut total = Rational::new();
    for (position, unit) in units.into_iter().enumerate() {
        if let Some(count) = args.get(position) {
            let count = count.as_rational();
            total +=
                count.ok_or_else(|| Exception::unsupported("this part of a `timedelta`"))? * unit;
        }
    }
    Duration::nearest(vm, &Value::fraction(total))
}

impl Duration {
    fn nearest(vm: &mut Vm, microseconds: &Value) -> Result<Value> {
        let whole = vm.round(microseconds, None)?;
        match vm.to_integer(&whole)?.to_i128() {
            Some(whole) if (whole / DAY).abs() < 1_000_000_000 => Ok(Value::object(Self(whole))),
            _ => Err(Exception::overflow("days must have magnitude <= 999999999")),
        }
    }

    /// The days, and the seconds and microseconds, which are never negative.
    fn split(self) -> [i64; 3] {
        let rest = self.0.rem_euclid(DAY);
        [self.0.div_euclid(DAY), rest / SECOND, rest % SECOND].map(|part| part as i64)
    }
}

impl Object for Duration {
    fn type_name(&self) -> &'static str {
        "timedelta"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        let named = ["days", "seconds", "microseconds"]
            .into_iter()
            .zip(self.split());
        let parts: Vec<_> = named
            .filter(|part| part.1 != 0)
            .map(|(name, n)| format!("{name}={n}"))
            .collect();
        Ok(format!(
            "datetime.timedelta({})",
            if parts.is_empty() {
                "0".into()
            } else {
                parts.join(", ")
            }
        ))
    }

    fn str(&self, _: &mut Vm) -> Result<String> {
        let [days, seconds, microseconds] = self.split();
        let days = match days {
            0 => String::new(),
            1 | -1 => format!("{days} day, "),
            _ => format!("{days} days, "),
        };
        let fraction = if microseconds == 0 {
            String::new()
        } else {
            format!(".{microseconds:06}")
        };
        Ok(format!(
            "{days}{}:{:02}:{:02}{fraction}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[Native::function("total_seconds", "self", |_, args| {
            Ok(Value::exact_float(
                &(args.receiver::<Duration>()?.0, SECOND).into(),
            ))
        })]];
        MEMBERS
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        let position = ["days", "seconds", "microseconds"]
            .iter()
            .position(|known| *known == name);
        Ok(position.map(|position| self.split()[position].into()))
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        use BinaryOp::{Add, Divide, FloorDivide, Modulo, Multiply, Subtract};
        let number = |value: &Value| match value.downcast::<Self>() {
            Some(duration) => Some(Value::fraction(duration.0.into())),
            None => value.as_rational().map(Value::fraction),
        };
        let (Some(a), Some(b)) = (number(left), number(right)) else {
            return Ok(None);
        };

        let result = vm.binary(op, &a, &b)?;
        match (op, !left.is_number(), !right.is_number()) {
            (Divide, true, true) => {
                Ok(result.as_rational().map(|ratio| Value::exact_float(&ratio)))
            }
            (FloorDivide, true, true) => Ok(Some(result)),
            (Add | Subtract | Modulo, true, true)
            | (Multiply | Divide | FloorDivide, true, false)
            | (Multiply, false, true) => Self::nearest(vm, &result).map(Some),
            _ => Ok(None),
        }
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok(match op {
            UnaryOp::Negate => Some(Value::object(Self(-self.0))),
            UnaryOp::Abs => Some(Value::object(Self(self.0.abs()))),
            _ => None,
        })
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let both = left.downcast::<Self>().zip(right.downcast::<Self>());
        Ok(both.map(|(left, right)| op.holds(left.0.cmp(&right.0)).into()))
    }

    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        vm.hash(&Value::tuple(self.split()))
    }

    fn truth(&self, _: &mut Vm) -> Result<bool> {
        Ok(self.0 != 0)
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
