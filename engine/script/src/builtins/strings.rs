//! The methods of `str` that test, change or pad its characters.

use super::{searching, wrong_receiver};
use crate::{Args, Dict, Exception, ExceptionKind, Native, Result, Table, Text, Value, Vm, heap};

pub static STR: Table = &[
    &[
        Native::function("join", "self, iterable", join),
        Native::function("format", "self, *values, **", |vm, args| {
            let values = Args::new(args.rest(1)).with_keywords(args.keywords());
            Ok(vm.fill_fields(text(args)?, values)?.into())
        }),
        Native::function("lower", "self", |_, args| {
            Ok(text(args)?.to_lowercase().into())
        }),
        Native::function("upper", "self", |_, args| {
            Ok(text(args)?.to_uppercase().into())
        }),
        Native::function("swapcase", "self", |_, args| {
            recased(args, |_, character| character.is_lowercase())
        }),
        Native::function("capitalize", "self", |_, args| {
            recased(args, |before, _| before.is_none())
        }),
        Native::function("title", "self", |_, args| {
            recased(args, |before, _| !before.is_some_and(is_cased))
        }),
        Native::function("isdigit", "self", |_, args| {
            numeric(args, |character| character.is_ascii_digit())
        }),
        Native::function("isdecimal", "self", |_, args| {
            numeric(args, |character| character.is_ascii_digit())
        }),
        Native::function("isnumeric", "self", |_, args| {
            consists_of(args, char::is_numeric)
        }),
        Native::function("isalpha", "self", |_, args| {
            consists_of(args, char::is_alphabetic)
        }),
        Native::function("isalnum", "self", |_, args| {
            consists_of(args, char::is_alphanumeric)
        }),
        Native::function("isspace", "self", |_, args| consists_of(args, is_space)),
        Native::function("isascii", "self", |_, args| {
            Ok(text(args)?.is_ascii().into())
        }),
        Native::function("isprintable", "self", |_, args| {
            Ok(text(args)?.chars().all(is_printable).into())
        }),
        Native::function("islower", "self", |_, args| {
            has_case(args, char::is_lowercase)
        }),
        Native::function("isupper", "self", |_, args| {
            has_case(args, char::is_uppercase)
        }),
        Native::function("ljust", "self, width, fill?", |vm, args| {
            padded(vm, args, |_, _| 0)
        }),
        Native::function("rjust", "self, width, fill?", |vm, args| {
            padded(vm, args, |missing, _| missing)
        }),
        // An odd space goes to the left if the width is odd too.
        Native::function("center", "self, width, fill?", |vm, args| {
            padded(vm, args, |missing, width| {
                missing / 2 + (missing & width & 1)
            })
        }),
        Native::function("zfill", "self, width", |vm, args| {
            let (text, (missing, _)) = (text(args)?, missing_width(vm, args)?);
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            Ok(format!("{sign}{}{digits}", "0".repeat(missing)).into())
        }),
        Native::static_method("maketrans", "old, new?, deleted?", translation_table),
        Native::function("translate", "self, table", translate),
        Native::function("__contains__", "self, part", |vm, args| {
            Ok(vm.contains(&args[0], &args[1])?.into())
        }),
    ],
    searching::METHODS,
];

/// The receiver. Most methods go through all of it, which is charged here.
#[inline]
pub fn text(args: Args<'_>) -> Result<&Text> {
    match &args.values[0] {
        Value::Str(text) => {
            axiom_core::budget::charge(text.len() as u64 / 128);
            Ok(text)
        }
        other => Err(wrong_receiver("str", other)),
    }
}

/// Python counts the four separator controls too.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// Whether `repr` shows it as it is.
pub fn is_printable(character: char) -> bool {
    let is_invisible = matches!(
        character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e000}'..='\u{f8ff}' | '\u{feff}'
    );
    character == ' ' || !(character.is_control() || character.is_whitespace() || is_invisible)
}

fn is_cased(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

/// `is_upper` gets the character before, and the character.
fn recased(args: Args, is_upper: fn(Option<char>, char) -> bool) -> Result<Value> {
    let (mut result, mut before) = (String::new(), None);
    for character in text(args)?.chars() {
        if is_upper(before.replace(character), character) {
            result.extend(character.to_uppercase());
        } else {
            result.extend(character.to_lowercase());
        }
    }
    Ok(result.into())
}

fn consists_of(args: Args, is_kind: fn(char) -> bool) -> Result<Value> {
    let text = text(args)?;
    Ok((!text.is_empty() && text.chars().all(is_kind)).into())
}

/// Which numerals outside ASCII are digits takes a table that we lack.
fn numeric(args: Args, is_kind: fn(char) -> bool) -> Result<Value> {
    if text(args)?
        .chars()
        .any(|character| !character.is_ascii() && character.is_numeric())
    {
        return Err(Exception::unsupported("a test of digits outside ASCII"));
    }
    consists_of(args, is_kind)
}

fn has_case(args: Args, is_case: fn(char) -> bool) -> Result<Value> {
    let mut cased = text(args)?
        .chars()
        .filter(|&character| is_cased(character))
        .peekable();
    Ok((cased.peek().is_some() && cased.all(is_case)).into())
}

/// How many characters the text lacks of the width, and the width.
fn missing_width(vm: &mut Vm, args: Args) -> Result<(usize, usize)> {
    let width = usize::try_from(vm.to_i64(&args[1])?).unwrap_or(0);
    heap::reserve_bytes(width.saturating_mul(4));
    Ok((width.saturating_sub(text(args)?.characters()), width))
}

fn padded(vm: &mut Vm, args: Args, on_the_left: fn(usize, usize) -> usize) -> Result<Value> {
    let fill = args.get(2).map_or(Ok(" "), |fill| vm.to_str(fill))?;
    if fill.chars().count() != 1 {
        return Err(Exception::type_error(
            "The fill character must be exactly one character long",
        ));
    }
    let (missing, width) = missing_width(vm, args)?;
    let left = on_the_left(missing, width);
    Ok([
        &fill.repeat(left),
        &**text(args)?,
        &fill.repeat(missing - left),
    ]
    .concat()
    .into())
}

fn join(vm: &mut Vm, args: Args) -> Result<Value> {
    let (separator, items) = (text(args)?, vm.collect(&args[1])?);
    let mut length = separator.len().saturating_mul(items.len());
    for (index, item) in items.iter().enumerate() {
        length += item.as_str().map(str::len).ok_or_else(|| {
            Exception::type_error(format!(
                "sequence item {index}: expected str instance, {} found",
                item.type_name()
            ))
        })?;
    }

    heap::reserve_bytes(length);
    let mut joined = String::with_capacity(length);
    for (index, part) in items.iter().filter_map(Value::as_str).enumerate() {
        if index > 0 {
            joined += separator;
        }
        joined += part;
    }
    Ok(joined.into())
}

fn code_of(character: char) -> Value {
    Value::Int(u32::from(character).into())
}

fn translation_table(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut pairs = Vec::new();
    if let (Value::Dict(dict), None) = (&args[0], args.get(1)) {
        for (key, new) in dict.pairs() {
            let ord = vm.builtin("ord")?;
            pairs.push((
                if key.is_integer() {
                    key
                } else {
                    vm.call(&ord, &[key])?
                },
                new,
            ));
        }
        return Ok(Dict::from_pairs(vm, pairs)?.into());
    }

    let mut characters = |position| {
        args.get(position)
            .map_or(Ok(""), |text| vm.to_str(text))
            .map(str::chars)
    };
    let (old, new, deleted) = (characters(0)?, characters(1)?, characters(2)?);
    if old.clone().count() != new.clone().count() {
        return Err(Exception::value_error(
            "the first two maketrans arguments must have equal length",
        ));
    }
    pairs.extend(old.map(code_of).zip(new.map(code_of)));
    pairs.extend(deleted.map(|character| (code_of(character), Value::None)));
    Ok(Dict::from_pairs(vm, pairs)?.into())
}

fn translate(vm: &mut Vm, args: Args) -> Result<Value> {
    let (mut result, chr) = (String::new(), vm.builtin("chr")?);
    for character in text(args)?.chars() {
        match vm.get_item(&args[1], &code_of(character)) {
            Err(exception) if exception.is(ExceptionKind::LookupError) => result.push(character),
            Ok(Value::None) => {}
            Ok(Value::Str(new)) => result += &new,
            code => result += vm.call(&chr, &[code?])?.as_str().unwrap_or_default(),
        }
        vm.tick();
        if result.len() > 1 << 24 {
            return Err(Exception::unsupported(
                "`translate` to over 16 million characters",
            ));
        }
    }
    Ok(result.into())
}
