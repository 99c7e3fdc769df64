//! The methods of `str` that search, split, strip and replace.

use super::strings::{is_space, text};
use crate::{Args, Exception, Native, Result, Value, Vm, heap};

pub const METHODS: &[Native] = &[
    Native::function("count", "self, part, start?, end?", |vm, args| {
        let part = vm.to_str(&args[1])?;
        Ok(window(vm, args)?
            .map_or(0, |(window, _)| window.matches(part).count())
            .into())
    }),
    Native::function("find", "self, part, start?, end?", |vm, args| {
        Ok(find(vm, args, Side::Left)?.unwrap_or(Value::Int(-1)))
    }),
    Native::function("rfind", "self, part, start?, end?", |vm, args| {
        Ok(find(vm, args, Side::Right)?.unwrap_or(Value::Int(-1)))
    }),
    Native::function("index", "self, part, start?, end?", |vm, args| {
        find(vm, args, Side::Left)?.ok_or_else(not_found)
    }),
    Native::function("rindex", "self, part, start?, end?", |vm, args| {
        find(vm, args, Side::Right)?.ok_or_else(not_found)
    }),
    Native::function("startswith", "self, prefix, start?, end?", |vm, args| {
        has_affix(vm, args, Side::Left)
    }),
    Native::function("endswith", "self, suffix, start?, end?", |vm, args| {
        has_affix(vm, args, Side::Right)
    }),
    Native::function("removeprefix", "self, prefix", |vm, args| {
        Ok(text(args)?
            .strip_prefix(vm.to_str(&args[1])?)
            .map_or_else(|| args[0].clone(), Value::from))
    }),
    Native::function("removesuffix", "self, suffix", |vm, args| {
        Ok(text(args)?
            .strip_suffix(vm.to_str(&args[1])?)
            .map_or_else(|| args[0].clone(), Value::from))
    }),
    Native::function("strip", "self, chars?", |vm, args| {
        Ok(text(args)?.trim_matches(stripped(vm, args)?).into())
    }),
    Native::function("lstrip", "self, chars?", |vm, args| {
        Ok(text(args)?.trim_start_matches(stripped(vm, args)?).into())
    }),
    Native::function("rstrip", "self, chars?", |vm, args| {
        Ok(text(args)?.trim_end_matches(stripped(vm, args)?).into())
    }),
    Native::function("split", "self, sep?, maxsplit?", |vm, args| {
        split(vm, args, Side::Left)
    }),
    Native::function("rsplit", "self, sep?, maxsplit?", |vm, args| {
        split(vm, args, Side::Right)
    }),
    Native::function("partition", "self, sep", |vm, args| {
        partition(vm, args, Side::Left)
    }),
    Native::function("rpartition", "self, sep", |vm, args| {
        partition(vm, args, Side::Right)
    }),
    Native::function("splitlines", "self, keepends?", split_lines),
    Native::function("replace", "self, old, new, count?", |vm, args| {
        let (text, old, new) = (text(args)?, vm.to_str(&args[1])?, vm.to_str(&args[2])?);
        let mut count = limit(vm, args.get(3))?;
        let mut growth = 0;
        if new.len() > old.len() {
            count = text.matches(old).take(count).count();
            growth = count.saturating_mul(new.len());
        }
        heap::reserve_bytes(text.len().saturating_add(growth));
        Ok(text.replacen(old, new, count).into())
    }),
];

/// The end of a text at which a method starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

fn not_found() -> Exception {
    Exception::value_error("substring not found")
}

/// A negative limit is none.
fn limit(vm: &mut Vm, given: Option<&Value>) -> Result<usize> {
    Ok(given
        .map_or(Ok(-1), |limit| vm.to_i64(limit))?
        .try_into()
        .unwrap_or(usize::MAX))
}

/// The text between `start` and `end`, with its index. `None` if the start is past the end, where not
/// even the empty text is found.
fn window<'a>(vm: &mut Vm, args: Args<'a>) -> Result<Option<(&'a str, usize)>> {
    let text = text(args)?;
    let length = text.characters() as i64;
    let mut bound = |position, default| {
        let index = args
            .optional(position)
            .map_or(Ok(default), |index| vm.to_i64(index))?;
        Ok::<_, Exception>(if index < 0 {
            (index + length).max(0)
        } else {
            index
        } as usize)
    };
    let (start, end) = (bound(2, 0)?, bound(3, length)?.min(text.characters()));
    Ok((start <= end).then(|| (&text[text.offset(start)..text.offset(end)], start)))
}

fn find(vm: &mut Vm, args: Args, side: Side) -> Result<Option<Value>> {
    let part = vm.to_str(&args[1])?;
    Ok(window(vm, args)?.and_then(|(window, start)| {
        let offset = if side == Side::Left {
            window.find(part)
        } else {
            window.rfind(part)
        }?;
        Some((start + window[..offset].chars().count()).into())
    }))
}

fn has_affix(vm: &mut Vm, args: Args, side: Side) -> Result<Value> {
    let affixes = match &args[1] {
        Value::Tuple(several) => &several[..],
        single => std::slice::from_ref(single),
    };
    let window = window(vm, args)?;
    for affix in affixes {
        let affix = vm.to_str(affix)?;
        if window.is_some_and(|(text, _)| {
            if side == Side::Left {
                text.starts_with(affix)
            } else {
                text.ends_with(affix)
            }
        }) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn stripped<'a>(vm: &mut Vm, args: Args<'a>) -> Result<impl Fn(char) -> bool + use<'a>> {
    let listed = args
        .optional(1)
        .map(|characters| vm.to_str(characters))
        .transpose()?;
    Ok(move |character| {
        axiom_core::budget::charge(listed.map_or(0, str::len) as u64 / 1024);
        listed.map_or(is_space(character), |listed| listed.contains(character))
    })
}

fn separator<'a>(vm: &mut Vm, given: &'a Value) -> Result<&'a str> {
    match vm.to_str(given)? {
        "" => Err(Exception::value_error("empty separator")),
        separator => Ok(separator),
    }
}

/// The piece at one end of a text and the rest, if there is a separator between them.
fn cut<'a>(text: &'a str, separator: Option<&str>, side: Side) -> Option<(&'a str, &'a str)> {
    match (separator, side) {
        (Some(separator), Side::Left) => text.split_once(separator),
        (None, Side::Left) => text.split_once(is_space),
        (Some(separator), Side::Right) => text
            .rsplit_once(separator)
            .map(|(rest, piece)| (piece, rest)),
        (None, Side::Right) => text
            .rsplit_once(is_space)
            .map(|(rest, piece)| (piece, rest)),
    }
}

fn split(vm: &mut Vm, args: Args, side: Side) -> Result<Value> {
    let separator = args
        .optional(1)
        .map(|given| separator(vm, given))
        .transpose()?;
    let (mut rest, most, mut pieces) = (&**text(args)?, limit(vm, args.get(2))?, Vec::new());
    loop {
        vm.tick();
        if separator.is_none() {
            rest = if side == Side::Left {
                rest.trim_start_matches(is_space)
            } else {
                rest.trim_end_matches(is_space)
            };
        }
        let Some((piece, others)) = cut(rest, separator, side).filter(|_| pieces.len() < most)
        else {
            break;
        };
        heap::push(&mut pieces, piece.into());
        rest = others;
    }

    if separator.is_some() || !rest.is_empty() {
        pieces.push(rest.into());
    }
    if side == Side::Right {
        pieces.reverse();
    }
    Ok(pieces.into())
}

fn partition(vm: &mut Vm, args: Args, side: Side) -> Result<Value> {
    let (text, separator) = (&**text(args)?, separator(vm, &args[1])?);
    let mut parts = cut(text, Some(separator), side)
        .map_or([text, "", ""], |(piece, rest)| [piece, separator, rest]);
    if side == Side::Right {
        parts.reverse();
    }
    Ok(Value::tuple(parts))
}

fn split_lines(vm: &mut Vm, args: Args) -> Result<Value> {
    const BREAKS: [char; 10] = [
        '\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}',
    ];
    let (mut rest, keeps_ends, mut lines) =
        (&**text(args)?, vm.flag(args.get(1), false)?, Vec::new());
    while !rest.is_empty() {
        vm.tick();
        let end = rest.find(BREAKS).unwrap_or(rest.len());
        let ending = if rest[end..].starts_with("\r\n") {
            2
        } else {
            rest[end..].chars().next().map_or(0, char::len_utf8)
        };
        heap::push(
            &mut lines,
            rest[..if keeps_ends { end + ending } else { end }].into(),
        );
        rest = &rest[end + ending..];
    }
    Ok(lines.into())
}
