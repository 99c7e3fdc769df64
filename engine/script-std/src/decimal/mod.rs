//! `decimal`, with the default traps. Infinities and NaNs are refused.

mod context;
mod format;
mod number;

use std::borrow::Cow;

use axiom_core::budget;
use axiom_script::{
    Args, BinaryOp, CompareOp, EngineValue, Exception, ExceptionKind, Module, Native, Object,
    Parts, Result, Table, Tuple, UnaryOp, Value, Vm, hash_of_rational, nearest_double,
};
pub(crate) use number::Decimal;
use number::{Context, Rounding};
use rug::ops::Pow;
use rug::{Float, Integer};

use self::context::current;

pub(crate) static MODULE: Module = Module {
    name: "decimal",
    members: &[
        &[
            Native::class("Decimal", "value?", construct).with_members(&[
                &[Native::static_method("from_float", "f", construct)],
                METHODS,
            ]),
            Native::constant("DivisionByZero", |vm, _| {
                Ok(vm.exception_class(ExceptionKind::DivisionByZero))
            }),
            Native::constant("InvalidOperation", |vm, _| {
                Ok(vm.exception_class(ExceptionKind::InvalidOperation))
            }),
        ],
        context::FUNCTIONS,
        context::CONSTANTS,
    ],
};

fn invalid(signal: &str) -> Exception {
    Exception::new(
        ExceptionKind::InvalidOperation,
        format!("[<class 'decimal.{signal}'>]"),
    )
}

fn not_finite() -> Exception {
    Exception::unsupported("a `Decimal` that is not finite")
}

fn construct(vm: &mut Vm, args: Args) -> Result<Value> {
    let value = args.get(0).unwrap_or(&Value::Int(0));
    let decimal = if let Some(text) = value.as_str() {
        let is_special = ["inf", "nan"]
            .iter()
            .any(|word| text.to_lowercase().contains(word));
        Decimal::parse(text).ok_or_else(|| {
            if is_special {
                not_finite()
            } else {
                invalid("ConversionSyntax")
            }
        })?
    } else if value.as_double().is_some() || value.type_name() == "float64" {
        Decimal::from_double(vm.to_f64(value)?).ok_or_else(not_finite)?
    } else if value.as_sequence().is_some() {
        return Err(Exception::unsupported("a `Decimal` from a tuple"));
    } else {
        required(value)?
    };
    Ok(Value::object(decimal))
}

/// Only integers mix with decimals.
fn operand(value: &Value) -> Option<Cow<'_, Decimal>> {
    let integer = || Some(Cow::Owned(Decimal::new(value.as_integer()?, 0)));
    value.downcast().map(Cow::Borrowed).or_else(integer)
}

fn required(value: &Value) -> Result<Decimal> {
    operand(value).map(Cow::into_owned).ok_or_else(|| {
        let kind = value.type_name();
        Exception::type_error(format!(
            "conversion from {kind} to Decimal is not supported"
        ))
    })
}

fn quantize(number: &Decimal, exponent: i64, context: Context) -> Result<Value> {
    let result = number.rescale(exponent, context.rounding);
    if result.digits() > context.precision {
        return Err(invalid("InvalidOperation"));
    }
    Ok(Value::object(result))
}

/// `exact` has the arguments at which the function is rational.
fn transcendental(
    vm: &mut Vm,
    args: Args,
    function: fn(Float) -> Float,
    exact: fn(&Decimal) -> Option<i64>,
) -> Result<Value> {
    let number = args.receiver::<Decimal>()?;
    let context = Context {
        rounding: Rounding::HalfEven,
        ..current(vm)
    };
    let result = match exact(&number.clone().reduce(number.adjusted())) {
        Some(whole) => Some(Decimal::new(whole.into(), 0).round(context)),
        None => number.through(context, function),
    };
    result.map(Value::object).ok_or_else(not_finite)
}

fn integral(vm: &mut Vm, args: Args) -> Result<Value> {
    let number = args.receiver::<Decimal>()?;
    let rounding = context::rounding(vm, args.optional(1))?;
    Ok(Value::object(
        number.rescale(number.exponent.max(0), rounding),
    ))
}

static METHODS: &[Native] = &[
    Native::function("sqrt", "self", |vm, args| {
        match args.receiver::<Decimal>()? {
            number if number.signed() < 0 => Err(invalid("InvalidOperation")),
            number => Ok(Value::object(number.square_root(current(vm)))),
        }
    }),
    Native::function("quantize", "self, exp, rounding?", |vm, args| {
        let context = Context {
            rounding: context::rounding(vm, args.optional(2))?,
            ..current(vm)
        };
        quantize(args.receiver()?, required(&args[1])?.exponent, context)
    }),
    Native::function("exp", "self", |vm, args| {
        transcendental(vm, args, Float::exp, |x| x.is_zero().then_some(1))
    }),
    Native::function("ln", "self", |vm, args| {
        transcendental(vm, args, Float::ln, |x| {
            (x.signed() == 1 && x.exponent == 0).then_some(0)
        })
    }),
    Native::function("log10", "self", |vm, args| {
        transcendental(vm, args, Float::log10, |x| {
            (x.signed() == 1).then_some(x.exponent)
        })
    }),
    Native::function("to_integral_value", "self, rounding?", integral),
    Native::function("to_integral", "self, rounding?", integral),
    Native::function("to_integral_exact", "self, rounding?", integral),
    Native::function("normalize", "self", |vm, args| {
        let rounded = args.receiver::<Decimal>()?.clone().round(current(vm));
        let ideal = if rounded.is_zero() { 0 } else { i64::MAX };
        Ok(Value::object(rounded.reduce(ideal)))
    }),
    Native::function("scaleb", "self, other", |vm, args| {
        let mut number = args.receiver::<Decimal>()?.clone();
        let shift = Some(required(&args[1])?).filter(|shift| shift.exponent == 0);
        let shift = shift.and_then(|shift| shift.signed().to_i32());
        number.exponent += i64::from(shift.ok_or_else(|| invalid("InvalidOperation"))?);
        Ok(Value::object(number.round(current(vm))))
    }),
    Native::function("copy_abs", "self", |_, args| {
        Ok(Value::object(
            args.receiver::<Decimal>()?.clone().with_sign(false),
        ))
    }),
    Native::function("adjusted", "self", |_, args| {
        Ok(args.receiver::<Decimal>()?.adjusted().into())
    }),
    Native::function("is_zero", "self", |_, args| {
        Ok(args.receiver::<Decimal>()?.is_zero().into())
    }),
    Native::function("as_integer_ratio", "self", |_, args| {
        let (top, bottom) = args.receiver::<Decimal>()?.rational().into_numer_denom();
        Ok(Value::tuple([top, bottom]))
    }),
    Native::function("as_tuple", "self", |_, args| {
        let number = args.receiver::<Decimal>()?;
        let digits = Value::tuple(
            number
                .coefficient
                .to_string()
                .bytes()
                .map(|x| i64::from(x - b'0')),
        );
        let class = crate::tuple_class("DecimalTuple", &["sign", "digits", "exponent"])?;
        Ok(Tuple::named(
            class,
            vec![
                i64::from(number.is_negative).into(),
                digits,
                number.exponent.into(),
            ],
        ))
    }),
];

fn power(base: &Decimal, exponent: &Decimal, context: Context) -> Result<Decimal> {
    let count = exponent.rational();
    if base.is_zero() && count <= 0 || base.signed() < 0 && !count.is_integer() {
        return Err(if count < 0 && base.is_zero() {
            not_finite()
        } else {
            invalid("InvalidOperation")
        });
    }
    let is_negative = base.is_negative && count.is_integer() && count.numer().is_odd();
    if base.is_zero() {
        return Ok(Decimal::new(0.into(), 0).with_sign(is_negative));
    }

    // A power that is much longer than the precision is not worth having exactly.
    let length = count.to_f64().abs() * base.digits() as f64;
    if let Some(whole) = count.numer().to_i32()
        && count.is_integer()
        && length < 4.0 * context.precision as f64 + 10_000.0
    {
        budget::reserve_bits(length * 4.0);
        let times = whole.unsigned_abs();
        let exact = Decimal::new(base.signed().pow(times), base.exponent * i64::from(times));
        return Ok(if whole < 0 {
            Decimal::new(1.into(), 0).divide(&exact, context)
        } else {
            exact.round(context)
        });
    }
    if base.rational().abs() == 1 && base.exponent == 0 && count.is_integer() {
        return Ok(base.clone().with_sign(is_negative));
    }
    let raise = |x: Float| {
        let exponent = Float::with_val(x.prec(), &count);
        x.pow(exponent)
    };
    base.through(context, raise).ok_or_else(not_finite)
}

fn arithmetic(
    op: BinaryOp,
    left: &Decimal,
    right: &Decimal,
    context: Context,
) -> Result<Option<Decimal>> {
    use BinaryOp::{Add, Divide, FloorDivide, Modulo, Multiply, Power, Subtract};
    Ok(Some(match op {
        Add => left.add(right, context),
        Subtract => left.add(&right.clone().with_sign(!right.is_negative), context),
        Multiply => left.multiply(right, context),
        Power => power(left, right, context)?,
        Modulo if right.is_zero() => return Err(invalid("InvalidOperation")),
        Divide | FloorDivide if right.is_zero() && left.is_zero() => {
            return Err(invalid("DivisionUndefined"));
        }
        Divide | FloorDivide if right.is_zero() => {
            return Err(Exception::new(
                ExceptionKind::DivisionByZero,
                "[<class 'decimal.DivisionByZero'>]",
            ));
        }
        Divide => left.divide(right, context),
        FloorDivide | Modulo => {
            // Unlike that of integers, this quotient is truncated.
            let (top, bottom, exponent) = left.align(right);
            let (quotient, rest) = top.div_rem(bottom);
            let quotient =
                Decimal::new(quotient, 0).with_sign(left.is_negative != right.is_negative);
            if quotient.digits() > context.precision {
                return Err(invalid("DivisionImpossible"));
            }
            let rest = Decimal::new(rest, exponent).with_sign(left.is_negative);
            if op == Modulo {
                rest.round(context)
            } else {
                quotient
            }
        }
        _ => return Ok(None),
    }))
}

impl Object for Decimal {
    fn type_name(&self) -> &'static str {
        "Decimal"
    }

    fn is_instance(&self, class: &str) -> bool {
        matches!(class, "Decimal" | "Number")
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        Ok(format!("Decimal('{}')", self.str(vm)?))
    }

    fn str(&self, _: &mut Vm) -> Result<String> {
        Ok(format!(
            "{}{}",
            if self.is_negative { "-" } else { "" },
            self.unsigned_text()
        ))
    }

    fn format(&self, vm: &mut Vm, spec: &str) -> Result<String> {
        let rounding = current(vm).rounding;
        format::format(vm, self, spec, rounding)
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[METHODS];
        MEMBERS
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if let (Some(left), Some(right)) = (operand(left), operand(right)) {
            return Ok(arithmetic(op, &left, &right, current(vm))?.map(Value::object));
        }
        if !left.is_number() && !right.is_number() {
            return Ok(None);
        }
        let (symbol, left, right) = (op.symbol_and_stem().0, left.type_name(), right.type_name());
        let message = format!("unsupported operand type(s) for {symbol}: '{left}' and '{right}'");
        Err(Exception::type_error(
            message.replace("'Decimal'", "'decimal.Decimal'"),
        ))
    }

    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        let whole = |rounding| Ok(Some(self.rescale(0, rounding).signed().into()));
        let is_negative = match op {
            UnaryOp::Negate => !self.is_negative,
            UnaryOp::Plus => self.is_negative,
            UnaryOp::Abs => false,
            UnaryOp::Floor => return whole(Rounding::Floor),
            UnaryOp::Ceil => return whole(Rounding::Ceiling),
            UnaryOp::Truncate => return whole(Rounding::Down),
            UnaryOp::Invert => return Ok(None),
        };
        let zero = Decimal::new(Integer::new(), self.exponent);
        Ok(Some(Value::object(
            zero.add(&self.clone().with_sign(is_negative), current(vm)),
        )))
    }

    fn round(&self, vm: &mut Vm, digits: Option<i64>) -> Result<Option<Value>> {
        match digits {
            Some(digits) => quantize(self, -digits.clamp(-1 << 40, 1 << 40), current(vm)).map(Some),
            None => Ok(Some(self.rescale(0, Rounding::HalfEven).signed().into())),
        }
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if let (Some(left), Some(right)) = (operand(left), operand(right)) {
            return Ok(Some(op.holds(left.order(&right)).into()));
        }
        if !left.is_number() && !right.is_number() {
            return Ok(None);
        }
        let exact = |value: &Value| match value.downcast::<Decimal>() {
            Some(decimal) => Value::fraction(decimal.rational()),
            None => value.clone(),
        };
        vm.compare(op, &exact(left), &exact(right)).map(Some)
    }

    fn hash(&self, _: &mut Vm) -> Result<i64> {
        Ok(hash_of_rational(&self.rational()))
    }

    fn truth(&self, _: &mut Vm) -> Result<bool> {
        Ok(!self.is_zero())
    }

    fn to_f64(&self, _: &mut Vm) -> Result<f64> {
        Ok(nearest_double(&self.rational()).copysign(if self.is_negative { -1.0 } else { 1.0 }))
    }

    fn to_engine(&self, vm: &mut Vm) -> Result<Option<EngineValue>> {
        vm.to_engine(&Value::fraction(self.rational()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
