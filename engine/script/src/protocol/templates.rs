//! `template % values` and `template.format(…)`.

use super::format::{Spec, take_one_of, take_size};
use crate::code::Conversion;
use crate::{Args, Exception, Result, UnaryOp, Value, Vm, heap};

/// The arguments of `format`, and the next one for `{}`.
struct Fields<'a> {
    args: Args<'a>,
    next: usize,
}

impl Vm<'_> {
    pub(super) fn interpolate(&mut self, template: &str, values: &Value) -> Result<String> {
        let mut arguments = match values {
            Value::Tuple(tuple) => tuple.iter(),
            single => std::slice::from_ref(single).iter(),
        };
        let (mut text, mut rest) = (String::new(), template);
        while let Some((literal, after)) = rest.split_once('%') {
            text += literal;
            rest = after;
            if take_one_of(&mut rest, "%").is_some() {
                text.push('%');
                continue;
            }

            let mut named = None;
            if let Some((key, after)) = rest
                .strip_prefix('(')
                .and_then(|inside| inside.split_once(')'))
            {
                (named, rest) = (Some(self.get_item(values, &key.into())?), after);
            }
            let spec = conversion_spec(&mut rest)?;
            let value = named.as_ref().or_else(|| arguments.next());
            let value = value
                .ok_or_else(|| Exception::type_error("not enough arguments for format string"))?;
            text += &self.converted(value, spec)?;
            heap::reserve_bytes(text.len());
        }

        if arguments.next().is_some() && !matches!(values, Value::Dict(_) | Value::List(_)) {
            return Err(Exception::type_error(
                "not all arguments converted during string formatting",
            ));
        }
        Ok(text + rest)
    }

    fn converted(&mut self, value: &Value, spec: Spec) -> Result<String> {
        let as_text = Spec {
            align: spec.align.or(Some('>')),
            pads_with_zeros: false,
            ..spec.clone()
        };
        match spec.kind {
            Some('s') => Ok(as_text.text(&self.str(value)?)),
            Some('r') => Ok(as_text.text(&self.repr(value)?)),
            Some('c') if let Some(text) = value.as_str() => Ok(as_text.text(text)),
            Some('d' | 'i' | 'u') => {
                let whole = self.unary(UnaryOp::Truncate, value)?;
                spec.integer(&self.to_integer(&whole)?)
            }
            Some('c' | 'o' | 'x' | 'X') => spec.integer(&self.to_integer(value)?),
            _ => self.format_real(value, &spec),
        }
    }

    pub(crate) fn fill_fields(&mut self, template: &str, args: Args) -> Result<String> {
        self.filled(template, &mut Fields { args, next: 0 })
    }

    fn filled(&mut self, template: &str, fields: &mut Fields) -> Result<String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(start) = rest.find(['{', '}']) {
            text += &rest[..start];
            rest = &rest[start..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text += &rest[..1];
                rest = &rest[2..];
                continue;
            }
            let end = closing_brace(rest).ok_or_else(|| {
                Exception::value_error(format!(
                    "Single '{}' encountered in format string",
                    &rest[..1]
                ))
            })?;
            text += &self.nested(|vm| vm.field(&rest[1..end], fields))?;
            heap::reserve_bytes(text.len());
            rest = &rest[end + 1..];
        }
        Ok(text + rest)
    }

    /// `name.attribute[key]!r:spec`
    fn field(&mut self, field: &str, fields: &mut Fields) -> Result<String> {
        let (path, spec) = field.split_once(':').unwrap_or((field, ""));
        let (path, conversion) = match path.split_once('!') {
            None => (path, Conversion::None),
            Some((path, "s")) => (path, Conversion::Str),
            Some((path, "r")) => (path, Conversion::Repr),
            Some((_, other)) => {
                return Err(Exception::unsupported(format!("the conversion `!{other}`")));
            }
        };

        let (name, mut steps) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let mut value = fields.argument(name)?.clone();
        while let Some(opener) = take_one_of(&mut steps, ".[") {
            let end = if opener == '.' {
                steps.find(['.', '['])
            } else {
                steps.find(']')
            };
            let (step, after) = steps.split_at(end.unwrap_or(steps.len()));
            steps = after.strip_prefix(']').unwrap_or(after);
            value = match (opener, step.parse::<usize>()) {
                ('.', _) => self.attribute(&value, step)?,
                (_, Ok(index)) => self.get_item(&value, &index.into())?,
                _ => self.get_item(&value, &step.into())?,
            };
        }
        let spec = self.filled(spec, fields)?;
        self.format_field(&value, conversion, &spec)
    }
}

impl<'a> Fields<'a> {
    fn argument(&mut self, name: &str) -> Result<&'a Value> {
        let position = match name.parse() {
            Ok(position) => position,
            Err(_) if name.is_empty() => {
                self.next += 1;
                self.next - 1
            }
            Err(_) => {
                return self
                    .args
                    .keyword(name)
                    .ok_or_else(|| Exception::key_error(&name.into()));
            }
        };
        self.args.get(position).ok_or_else(|| {
            Exception::index_error(format!(
                "Replacement index {position} out of range for positional args tuple"
            ))
        })
    }
}

/// Where the brace that `text` opens with is closed.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (offset, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" {
            depth + 1
        } else {
            depth.checked_sub(1)?
        };
        if depth == 0 {
            return Some(offset);
        }
    }
    None
}

/// Reads what follows a `%`.
fn conversion_spec(rest: &mut &str) -> Result<Spec> {
    let mut spec = Spec::default();
    while let Some(flag) = take_one_of(rest, "-+ #0") {
        match flag {
            '-' => (spec.align, spec.fill) = (Some('<'), Some(' ')),
            '#' => spec.is_alternate = true,
            '0' => spec.pads_with_zeros = true,
            _ => spec.sign = spec.sign.max(Some(flag)),
        }
    }
    spec.width = take_size(rest).unwrap_or(0);
    spec.precision = take_one_of(rest, ".").map(|_| take_size(rest).unwrap_or(0));
    take_one_of(rest, "hlL");
    spec.kind = take_one_of(rest, "cdeEfFgGiorsuxX");
    match spec.kind {
        None if rest.starts_with(['*', 'a']) => {
            Err(Exception::unsupported("`%*` or `%a` in a format"))
        }
        None => Err(Exception::value_error("unsupported format character")),
        Some(_) => Ok(spec),
    }
}
