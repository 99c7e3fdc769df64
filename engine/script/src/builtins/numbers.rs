//! The types of numbers, their methods, and the built-in functions on them.

use axiom_core::budget;
use rug::{Integer, Rational};

use super::wrong_receiver;
use crate::{Args, BinaryOp, Complex64, Exception, Native, Result, Table, UnaryOp, Value, Vm};

pub const FUNCTIONS: &[Native] = &[
    Native::class("int", "x?, base?", int).with_members(INT),
    Native::class("float", "x?", float).with_members(FLOAT),
    Native::class("complex", "real?, imag?", complex).with_members(COMPLEX),
    Native::class("bool", "x?", |vm, args| {
        Ok(vm.flag(args.get(0), false)?.into())
    }),
    Native::function("abs", "x", |vm, args| vm.unary(UnaryOp::Abs, &args[0])),
    Native::function("round", "number, ndigits?", |vm, args| {
        let places = args
            .optional(1)
            .map(|places| vm.to_i64(places))
            .transpose()?;
        vm.round(&args[0], places)
    }),
    Native::function("divmod", "a, b", |vm, args| {
        if let Some(pair) = vm.special(&args[0], "__divmod__", args.rest(1))? {
            return Ok(pair);
        }
        let quotient = vm.binary(BinaryOp::FloorDivide, &args[0], &args[1])?;
        Ok(Value::tuple([
            quotient,
            vm.binary(BinaryOp::Modulo, &args[0], &args[1])?,
        ]))
    }),
    Native::function("pow", "base, exp, mod?", pow),
    Native::function("bin", "x", |vm, args| in_base(vm, &args[0], "#b")),
    Native::function("oct", "x", |vm, args| in_base(vm, &args[0], "#o")),
    Native::function("hex", "x", |vm, args| in_base(vm, &args[0], "#x")),
];

const REAL: &[Native] = &[
    Native::property("real", |vm, args| vm.unary(UnaryOp::Plus, &args[0])),
    Native::property("imag", |_, args| {
        Ok(if args[0].as_double().is_some() {
            Value::exact_float(&Rational::new())
        } else {
            0.into()
        })
    }),
    Native::function("conjugate", "self", |vm, args| {
        vm.unary(UnaryOp::Plus, &args[0])
    }),
    Native::function("is_integer", "self", |vm, args| {
        let is_integer = args[0]
            .as_rational()
            .is_some_and(|number| number.is_integer());
        if args[0]
            .as_double()
            .is_some_and(|double| (double.fract() == 0.0) != is_integer)
        {
            vm.note_exactness("`is_integer`");
        }
        Ok(is_integer.into())
    }),
    Native::function("as_integer_ratio", "self", |_, args| {
        let held = args[0]
            .as_double()
            .map_or_else(|| args[0].clone(), Value::Float);
        Ok(Value::tuple(<[Integer; 2]>::from(
            rational(&held)?.into_numer_denom(),
        )))
    }),
];

const RATIONAL: &[Native] = &[
    Native::property("numerator", |_, args| {
        Ok(rational(&args[0])?.into_numer_denom().0.into())
    }),
    Native::property("denominator", |_, args| {
        Ok(rational(&args[0])?.into_numer_denom().1.into())
    }),
];

pub static INT: Table = &[
    &[
        Native::function("bit_length", "self", |vm, args| {
            Ok(Value::Int(
                vm.to_integer(&args[0])?.significant_bits().into(),
            ))
        }),
        Native::function("bit_count", "self", |vm, args| {
            Ok(vm
                .to_integer(&args[0])?
                .abs()
                .count_ones()
                .map(i64::from)
                .into())
        }),
    ],
    REAL,
    RATIONAL,
];

pub static FLOAT: Table = &[REAL];

pub static FRACTION: Table = &[
    &[Native::function(
        "limit_denominator",
        "self, max_denominator?",
        |vm, args| {
            let most = args
                .get(1)
                .map_or(Ok(1_000_000.into()), |most| vm.to_integer(most))?;
            if most < 1 {
                return Err(Exception::value_error(
                    "max_denominator should be at least 1",
                ));
            }
            Ok(Value::fraction(best_approximation(
                rational(&args[0])?,
                &most,
            )))
        },
    )],
    REAL,
    RATIONAL,
];

pub static COMPLEX: Table = &[&[
    Native::property("real", |vm, args| Ok(vm.to_complex(&args[0])?.re.into())),
    Native::property("imag", |vm, args| Ok(vm.to_complex(&args[0])?.im.into())),
    Native::function("conjugate", "self", |vm, args| {
        Ok(vm.to_complex(&args[0])?.conj().into())
    }),
]];

fn rational(number: &Value) -> Result<Rational> {
    number
        .as_rational()
        .ok_or_else(|| wrong_receiver("finite number", number))
}

/// The nearest fraction whose denominator is at most `most`. It is the last convergent that fits, or
/// the last semiconvergent after it (Khinchin, Continued Fractions, chapter 2).
fn best_approximation(number: Rational, most: &Integer) -> Rational {
    if number.denom() <= most {
        return number;
    }
    let (mut earlier, mut last) = (
        (Integer::ZERO, Integer::from(1)),
        (Integer::from(1), Integer::ZERO),
    );
    let step = |earlier: &(Integer, Integer), last: &(Integer, Integer), times: &Integer| {
        (
            earlier.0.clone() + times * &last.0,
            earlier.1.clone() + times * &last.1,
        )
    };
    let (mut top, mut bottom) = number.clone().into_numer_denom();
    loop {
        budget::charge(1 + u64::from(top.significant_bits()) / 256);
        let (quotient, remainder) = top.div_rem_floor(bottom.clone());
        let next = step(&earlier, &last, &quotient);
        if next.1 > *most {
            break;
        }
        (earlier, last, top, bottom) = (last, next, bottom, remainder);
    }

    let times = Integer::from(most - &earlier.1) / &last.1;
    let (between, convergent) = (
        Rational::from(step(&earlier, &last, &times)),
        Rational::from(last),
    );
    let distance = |candidate: &Rational| Rational::from(candidate - &number).abs();
    if distance(&convergent) <= distance(&between) {
        convergent
    } else {
        between
    }
}

fn in_base(vm: &mut Vm, number: &Value, spec: &str) -> Result<Value> {
    Ok(match (number, spec) {
        (Value::Int(word @ 0..), "#b") => format!("{word:#b}"),
        (Value::Int(word @ 0..), "#x") => format!("{word:#x}"),
        _ => {
            let whole = vm.to_integer(number)?.into();
            vm.format(&whole, spec)?
        }
    }
    .into())
}

fn pow(vm: &mut Vm, args: Args) -> Result<Value> {
    let Some(modulus) = args.optional(2) else {
        return vm.binary(BinaryOp::Power, &args[0], &args[1]);
    };
    if let Some(answer) = vm.special(&args[0], "__pow__", args.rest(1))? {
        return Ok(answer);
    }
    let (base, exponent, modulus) = (
        vm.to_integer(&args[0])?,
        vm.to_integer(&args[1])?,
        vm.to_integer(modulus)?,
    );
    if modulus == 0 {
        return Err(Exception::value_error("pow() 3rd argument cannot be 0"));
    }

    // GMP cannot be interrupted, so the work is charged before it is done.
    let words = u64::from(modulus.significant_bits()) / 64 + 1;
    let products = u64::from(exponent.significant_bits()).saturating_mul(words * words.isqrt());
    budget::charge(if words < 64 {
        products / 8
    } else {
        products.saturating_mul(2)
    });
    let residue = base.pow_mod(&exponent, &modulus.as_abs());
    let residue = residue
        .map_err(|_| Exception::value_error("base is not invertible for the given modulus"))?;
    Ok(if modulus < 0 && residue != 0 {
        residue + modulus
    } else {
        residue
    }
    .into())
}

/// Whether each `_` stands between two digits.
fn has_sound_underscores(text: &str, radix: u32) -> bool {
    let is_digit = |neighbour: Option<char>| neighbour.is_some_and(|digit| digit.is_digit(radix));
    text.match_indices('_').all(|(at, _)| {
        is_digit(text[..at].chars().next_back()) && is_digit(text[at + 1..].chars().next())
    })
}

fn parse_integer(text: &str, base: u32) -> Option<Integer> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let marked = match unsigned.get(..2) {
        Some("0b" | "0B") => Some(2),
        Some("0o" | "0O") => Some(8),
        Some("0x" | "0X") => Some(16),
        _ => None,
    };
    let (radix, digits) = match marked {
        Some(radix) if base == 0 || base == radix => (
            radix,
            unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..]),
        ),
        _ => (if base == 0 { 10 } else { base }, unsigned),
    };
    if !digits
        .chars()
        .all(|digit| digit == '_' || digit.is_digit(radix))
        || !has_sound_underscores(digits, radix)
    {
        return None;
    }

    budget::reserve_bits(digits.len() as f64 * f64::from(radix).log2());
    let size = Integer::from_str_radix(digits, radix as i32).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// Python reads the digits of every script.
fn require_ascii_digits(text: &str) -> Result<()> {
    if text
        .chars()
        .any(|character| !character.is_ascii() && character.is_numeric())
    {
        return Err(Exception::unsupported("a number with digits outside ASCII"));
    }
    Ok(())
}

fn int(vm: &mut Vm, args: Args) -> Result<Value> {
    match (args.get(0), args.get(1)) {
        (None, None) => Ok(0.into()),
        (Some(Value::Str(text)), None) if let Ok(small) = text.parse::<i64>() => Ok(small.into()),
        (Some(value @ Value::Str(text)), base) => {
            let base = base.map_or(Ok(10), |base| vm.to_i64(base))?;
            if !matches!(base, 0 | 2..=36) {
                return Err(Exception::value_error(
                    "int() base must be >= 2 and <= 36, or 0",
                ));
            }
            require_ascii_digits(text)?;
            match parse_integer(text, base as u32) {
                Some(whole) => Ok(whole.into()),
                None => Err(Exception::value_error(format!(
                    "invalid literal for int() with base {base}: {}",
                    vm.repr(value)?
                ))),
            }
        }
        (_, Some(_)) => Err(Exception::type_error(
            "int() can't convert non-string with explicit base",
        )),
        (Some(value), None) if let Some(whole) = vm.special(value, "__int__", &[])? => Ok(whole),
        (Some(value), None)
            if !value.is_number() && !matches!(value, Value::Object(_))
                || matches!(value, Value::Complex(_)) =>
        {
            Err(Exception::type_error(format!(
                "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                value.type_name()
            )))
        }
        (Some(value), None) => match vm.unary(UnaryOp::Truncate, value)? {
            small @ Value::Int(_) => Ok(small),
            whole => Ok(vm.to_integer(&whole)?.into()),
        },
    }
}

fn float(vm: &mut Vm, args: Args) -> Result<Value> {
    match args.get(0) {
        None => Ok(Value::exact_float(&Rational::new())),
        Some(value @ Value::Str(text)) => {
            require_ascii_digits(text)?;
            match Value::parse_float(text.trim()).filter(|_| has_sound_underscores(text, 10)) {
                Some(float) => Ok(float),
                None => Err(Exception::value_error(format!(
                    "could not convert string to float: {}",
                    vm.repr(value)?
                ))),
            }
        }
        Some(value @ (Value::Float(_) | Value::ExactFloat(_))) => Ok(value.clone()),
        Some(value) => {
            let double = vm.to_f64(value)?;
            let exact = match value {
                Value::Object(object) => object.plain().and_then(|plain| plain.exact()),
                _ => value.exact(),
            };
            Ok(exact.map_or(Value::Float(double), |exact| {
                Value::float_with(&exact.rational(), double)
            }))
        }
    }
}

fn complex(vm: &mut Vm, args: Args) -> Result<Value> {
    if let Some(Value::Str(text)) = args.get(0) {
        let number = text
            .trim()
            .trim_start_matches('(')
            .trim_end_matches(')')
            .parse::<Complex64>()
            .ok();
        let number = number.filter(|_| !text.trim().contains([' ', 'i']) && args.get(1).is_none());
        return number
            .map(Value::from)
            .ok_or_else(|| Exception::unsupported("`complex` of this text"));
    }
    let mut part = |position| {
        args.get(position)
            .map(|part| vm.to_complex(part))
            .transpose()
    };
    let (real, imaginary) = (part(0)?.unwrap_or_default(), part(1)?);
    Ok(match imaginary {
        None => real,
        // Adding a zero would lose the sign of one.
        Some(imaginary) if real.im == 0.0 && imaginary.im == 0.0 => {
            Complex64::new(real.re, imaginary.re)
        }
        Some(imaginary) => Complex64::new(real.re - imaginary.im, real.im + imaginary.re),
    }
    .into())
}
