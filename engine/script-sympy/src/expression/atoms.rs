//! Symbols, numbers and constants, and reading them from text.

use axiom_core::{Facts, Number};
use axiom_script::{Args, Exception, Native, Result, Value, Vm, heap};
use rug::{Float, Integer};

use super::functions::UndefinedFunction;
use super::qualities::FACTS;
use crate::convert::{self, integer, natural, operand};
use crate::sets;
use crate::term::{Constant, DOUBLE_BITS, Symbol, Term, bits_for_digits};

macro_rules! constants {
    ($($name:literal $value:expr,)*) => {
        &[$(Native::constant($name, |_, _| Ok(Term::from($value).into())),)*]
    };
}

/// The constants that are both in the module and in `S`.
pub static CONSTANTS: &[Native] = constants! {
    "pi" Constant::Pi,
    "E" Constant::E,
    "I" Constant::I,
    "oo" Constant::Infinity,
    "zoo" Constant::ComplexInfinity,
    "nan" Constant::NaN,
    "EulerGamma" Constant::EulerGamma,
    "Catalan" Constant::Catalan,
    "GoldenRatio" Constant::GoldenRatio,
    "true" true,
    "false" false,
    "EmptySet" Constant::EmptySet,
    "Naturals" Constant::Naturals,
    "Naturals0" Constant::Naturals0,
    "Integers" Constant::Integers,
    "Rationals" Constant::Rationals,
    "Reals" sets::reals(),
    "Complexes" Constant::Complexes,
};

static SINGLETONS: &[Native] = constants! {
    "Zero" 0,
    "One" 1,
    "NegativeOne" -1,
    "Half" Number::HALF,
    "Pi" Constant::Pi,
    "Exp1" Constant::E,
    "ImaginaryUnit" Constant::I,
    "Infinity" Constant::Infinity,
    "NegativeInfinity" Constant::NegativeInfinity,
    "ComplexInfinity" Constant::ComplexInfinity,
    "NaN" Constant::NaN,
};

macro_rules! letters {
    ($($name:ident)*) => {
        &[$(Native::constant(stringify!($name), |_, _| {
            Ok(Term::symbol(stringify!($name)).into())
        }),)*]
    };
}

/// The members of `sympy.abc`.
pub static LETTERS: &[Native] = letters!(
    a b c d e f g h i j k l m n o p q r s t u v w x y z
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    alpha beta gamma delta epsilon zeta eta theta iota kappa lamda mu nu xi omicron pi rho sigma tau
    upsilon phi chi psi omega
);

pub static FUNCTIONS: &[Native] = &[
    Native::class("Symbol", "name, **", |vm, args| {
        let name = vm.to_str(&args[0])?;
        Ok(Term::from(declared(vm, name, args)?).into())
    }),
    Native::class("Dummy", "name?, **", |vm, args| {
        let name = args
            .optional(0)
            .map_or(Ok("Dummy"), |name| vm.to_str(name))?;
        Ok(Term::dummy(name, declared(vm, name, args)?.facts).into())
    }),
    Native::function("symbols", "names, *, cls?, seq?, **", |vm, args| {
        symbols(vm, &args[0], args)
    }),
    Native::class("Integer", "i", |vm, args| {
        let int = vm.builtin("int")?;
        Ok(Term::from(integer(&vm.call(&int, args.rest(0))?)?).into())
    }),
    Native::class("Rational", "p, q?", |vm, args| {
        let p = fraction(vm, &args[0])?;
        let q = args
            .optional(1)
            .map_or(Ok(Term::one()), |q| fraction(vm, q))?;
        Ok((p / q).into())
    }),
    Native::class("Float", "num, dps?", float),
    Native::class("Number", "value", |vm, args| sympify(vm, &args[0], None)),
    Native::function("S", "a", |vm, args| sympify(vm, &args[0], None))
        .with_members(&[SINGLETONS, CONSTANTS]),
    Native::function("sympify", "a, locals?, *, rational?", |vm, args| {
        let value = sympify(vm, &args[0], args.optional(1))?;
        if args[0].as_str().is_some() && convert::flag(vm, args, "rational")? {
            return convert::map(vm, &value, |term| Ok(term.rationalized()));
        }
        Ok(value)
    }),
    Native::function("parse_expr", "s, local_dict?", |vm, args| {
        let text = vm.to_str(&args[0])?;
        parse(vm, text, args.optional(1))
    }),
];

/// The symbol with the assumptions that the keywords give.
pub fn declared(vm: &mut Vm, name: &str, args: Args) -> Result<Symbol> {
    let mut symbol = Symbol::new(name, Facts::COMPLEX);
    for (keyword, value) in args.keywords().iter().filter(|(_, value)| !value.is_none()) {
        let known = FACTS.iter().find(|(name, _)| *name == &**keyword);
        let facts = match (&**keyword, vm.truth(value)?, known) {
            ("cls" | "seq", ..) | ("complex" | "commutative" | "finite" | "constant", true, _) => {
                continue;
            }
            (_, true, Some((_, facts))) => *facts,
            ("zero", false, _) => Facts::NONZERO,
            ("extended_real", true, _) => Facts::REAL,
            ("even" | "odd", true, _) => {
                symbol.is_even = Some(&**keyword == "even");
                Facts::INTEGER
            }
            _ => {
                return Err(Exception::unsupported(format!(
                    "the assumption `{keyword}={}`",
                    vm.repr(value)?
                )));
            }
        };
        symbol.facts = symbol.facts.and(facts);
    }
    if symbol.facts.is_contradictory() {
        return Err(Exception::value_error("inconsistent assumptions"));
    }
    Ok(symbol)
}

fn symbols(vm: &mut Vm, names: &Value, args: Args) -> Result<Value> {
    let Some(text) = names.as_str() else {
        let made = vm
            .collect(names)?
            .into_iter()
            .map(|name| vm.nested(|vm| symbols(vm, &name, args)));
        let made = made.collect::<Result<Vec<_>>>()?;
        return Ok(if matches!(names, Value::Tuple(_)) {
            Value::tuple(made)
        } else {
            made.into()
        });
    };
    let class = match args.optional_keyword("cls") {
        None => "Symbol",
        Some(Value::Native(class)) if ["Symbol", "Function", "Dummy"].contains(&class.name) => {
            class.name
        }
        Some(_) => return Err(Exception::unsupported("`symbols` of this class")),
    };

    let mut made = Vec::new();
    let words = text.split(|character: char| character == ',' || character.is_whitespace());
    for word in words.filter(|word| !word.is_empty()) {
        for name in expanded_names(word)? {
            let symbol = declared(vm, &name, args)?;
            made.push(match class {
                "Function" => Value::object(UndefinedFunction(symbol)),
                "Dummy" => Term::dummy(&name, symbol.facts).into(),
                _ => Term::from(symbol).into(),
            });
        }
    }
    let is_sequence =
        text.contains(':') || text.trim_end().ends_with(',') || convert::flag(vm, args, "seq")?;
    match made.len() {
        0 if !is_sequence => Err(Exception::value_error("no symbols given")),
        1 if !is_sequence => Ok(made.remove(0)),
        _ => Ok(Value::tuple(made)),
    }
}

/// The names that a word with ranges stands for: `a1:3` is `a1, a2`, and `x:z` is `x, y, z`.
fn expanded_names(word: &str) -> Result<Vec<String>> {
    let Some((before, after)) = word.split_once(':') else {
        return Ok(vec![word.to_owned()]);
    };
    let refusal = || Exception::unsupported(format!("the range of names `{word}`"));
    let is_digit = |character: char| character.is_ascii_digit();

    let (stem, middles, rest): (_, Vec<String>, _) = if after.starts_with(is_digit) {
        let (stem, rest) = (
            before.trim_end_matches(is_digit),
            after.trim_start_matches(is_digit),
        );
        let start: usize = before[stem.len()..].parse().unwrap_or(0);
        let end: usize = after[..after.len() - rest.len()]
            .parse()
            .map_err(|_| refusal())?;
        heap::reserve_items(end.saturating_sub(start).saturating_mul(8));
        (
            stem,
            (start..end).map(|index| index.to_string()).collect(),
            rest,
        )
    } else {
        let end = after
            .chars()
            .next()
            .filter(char::is_ascii_alphabetic)
            .ok_or_else(refusal)?;
        let start = before.chars().last().filter(char::is_ascii_alphabetic);
        let stem = &before[..before.len() - usize::from(start.is_some())];
        let letters = (start.unwrap_or('a')..=end).filter(char::is_ascii_alphabetic);
        (stem, letters.map(String::from).collect(), &after[1..])
    };
    // Brackets around a range only set it apart.
    let (stem, rest) = stem
        .strip_suffix('(')
        .zip(rest.strip_prefix(')'))
        .unwrap_or((stem, rest));
    if rest.matches(':').count() > 4 {
        return Err(refusal());
    }

    let endings = expanded_names(rest)?;
    heap::reserve_items(
        middles
            .len()
            .saturating_mul(endings.len())
            .saturating_mul(8),
    );
    let names = middles.iter().flat_map(|middle| {
        endings
            .iter()
            .map(move |end| format!("{stem}{middle}{end}"))
    });
    Ok(names.collect())
}

/// The exact value of a number, or of a text such as `3/4` or `0.125`.
fn fraction(vm: &mut Vm, value: &Value) -> Result<Term> {
    if let Some(text) = value.as_str() {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let parts = decimal_value(above).zip(decimal_value(below));
        let (above, below) =
            parts.ok_or_else(|| Exception::type_error(format!("invalid input: {text}")))?;
        return Ok(Term::from(above) / below);
    }
    match operand(value).and_then(|term| term.scalar_value()) {
        Some(number) => Ok(number.into()),
        None if value.downcast::<Term>().is_some() => Err(Exception::type_error(format!(
            "invalid input: {}",
            vm.str(value)?
        ))),
        None => Err(Exception::unsupported(format!(
            "`Rational` of `{}`",
            value.type_name()
        ))),
    }
}

/// The exact value of a decimal such as `1.5e-3`.
pub fn decimal_value(text: &str) -> Option<Number> {
    let text = text.replace([' ', '_'], "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, part)| part.len());
    let digits: Integer = mantissa.replacen('.', "", 1).parse().ok()?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) - places as i64;
    Some(Number::from(digits) * Number::from(10).pow(shift))
}

/// The precision for a number of digits that a script asks for.
pub fn precision(digits: Option<&Value>) -> Result<u32> {
    const MAX_DIGITS: usize = 100_000;
    match digits.map(natural).transpose()? {
        None => Ok(DOUBLE_BITS),
        Some(digits @ 1..=MAX_DIGITS) => Ok(bits_for_digits(digits as u32)),
        Some(digits) => Err(Exception::unsupported(format!(
            "a precision of {digits} digits"
        ))),
    }
}

/// A text or an integer keeps all its digits unless a precision is given.
fn float(vm: &mut Vm, args: Args) -> Result<Value> {
    let text = args[0]
        .as_str()
        .map(str::to_owned)
        .or_else(|| Some(args[0].as_integer()?.to_string()));
    let mantissa = text
        .as_deref()
        .and_then(|text| text.split(['e', 'E']).next())
        .unwrap_or("");
    let written = mantissa
        .trim_start_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();
    let bits = match args.optional(1) {
        None => precision(Some(&written.max(15).into()))?,
        digits => precision(digits)?,
    };

    let value = match operand(&args[0]) {
        Some(term) if term.is_constant() => term,
        _ => fraction(vm, &args[0])?,
    };
    match value.digits(bits) {
        Some([re, im]) if im.is_zero() => Ok(Term::from(Float::with_val(bits, re)).into()),
        _ => Err(Exception::unsupported(format!("`Float` of {value}"))),
    }
}

/// SymPy's value for one of Python's. A collection keeps its type.
pub fn sympify(vm: &mut Vm, value: &Value, names: Option<&Value>) -> Result<Value> {
    if let Some(text) = value.as_str() {
        return parse(vm, text, names);
    }
    let Some(items) = value.as_sequence() else {
        return Ok(operand(value).map_or_else(|| value.clone(), Value::from));
    };
    let items = items
        .iter()
        .map(|item| vm.nested(|vm| sympify(vm, item, names)))
        .collect::<Result<Vec<_>>>()?;
    Ok(if matches!(value, Value::Tuple(_)) {
        Value::tuple(items)
    } else {
        items.into()
    })
}

/// Reads an expression. A name is one of `names`, or else of the module, or else a symbol.
pub fn parse(vm: &mut Vm, text: &str, names: Option<&Value>) -> Result<Value> {
    let is_called = |name: &str| {
        let is_letter = |character: char| character.is_alphanumeric() || character == '_';
        text.match_indices(name).any(|(start, _)| {
            !text[..start].ends_with(is_letter)
                && text[start + name.len()..].trim_start().starts_with('(')
        })
    };
    if text.replace("!=", "").contains('!') || text.contains(".[") {
        return Err(Exception::unsupported(
            "a factorial sign or a repeating decimal in a text",
        ));
    }
    vm.evaluate_symbolic(text, &mut |vm, name| {
        if let Some(Value::Dict(names)) = names
            && let Some(value) = names.get(vm, &name.into())?
        {
            return Ok(value);
        }
        match name {
            "abs" | "max" | "min" => {
                crate::member(vm, &format!("{}{}", name[..1].to_uppercase(), &name[1..]))
            }
            _ if crate::row(name).is_some() => crate::member(vm, name),
            // SymPy may know a longer name that we lack.
            _ if is_called(name) && name.len() > 2 => {
                Err(Exception::unsupported(format!("`{name}` in a text")))
            }
            _ if is_called(name) => Ok(Value::object(UndefinedFunction(Symbol::new(
                name,
                Facts::COMPLEX,
            )))),
            _ => Ok(Term::symbol(name).into()),
        }
    })
}
