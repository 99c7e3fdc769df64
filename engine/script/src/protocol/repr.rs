//! `repr` and `str`.

use std::fmt::Write;

use axiom_core::budget;

use crate::native::Role;
use crate::{
    Class, Complex64, Dict, DictKind, Exception, Instance, Result, Tuple, Value, Vm, builtins, heap,
};

/// `repr` of a float: the shortest digits that read back as it.
pub fn float_repr(double: f64) -> String {
    if !double.is_finite() {
        return double.to_string().to_lowercase();
    }
    let scientific = format!("{double:e}");
    let (mantissa, exponent) = scientific
        .split_once('e')
        .expect("the format has an exponent");
    match exponent.parse::<i32>().expect("an exponent is an integer") {
        -4..16 if double.fract() == 0.0 => format!("{double}.0"),
        -4..16 => double.to_string(),
        exponent => format!("{mantissa}e{exponent:+03}"),
    }
}

/// `repr` of a complex number.
pub fn complex_repr(number: Complex64) -> String {
    let part = |double| float_repr(double).trim_end_matches(".0").to_owned();
    let imaginary = part(number.im);
    if number.re == 0.0 && number.re.is_sign_positive() {
        return format!("{imaginary}j");
    }
    let plus = if imaginary.starts_with('-') { "" } else { "+" };
    format!("({}{plus}{imaginary}j)", part(number.re))
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') {
        '"'
    } else {
        '\''
    };
    let mut written = String::from(quote);
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '\n' => written += "\\n",
            '\r' => written += "\\r",
            '\t' => written += "\\t",
            _ if character == quote || character == '\\' => written.extend(['\\', character]),
            _ if builtins::is_printable(character) => written.push(character),
            _ if code < 0x100 => written += &format!("\\x{code:02x}"),
            _ if code < 0x1_0000 => written += &format!("\\u{code:04x}"),
            _ => written += &format!("\\U{code:08x}"),
        }
    }
    written.push(quote);
    written
}

fn class_repr(class: &Class) -> String {
    let module = if class.built_in.is_some() {
        ""
    } else {
        "__main__."
    };
    format!("<class '{module}{}'>", class.name)
}

impl Vm<'_> {
    /// `str(value)`.
    pub fn str(&mut self, value: &Value) -> Result<String> {
        match value {
            Value::Str(text) => Ok(text.to_string()),
            Value::Int(small) => Ok(small.to_string()),
            Value::Fraction(fraction) => {
                budget::charge(
                    u64::from(
                        fraction.numer().significant_bits() + fraction.denom().significant_bits(),
                    ) / 8,
                );
                Ok(fraction.to_string())
            }
            Value::Object(object) => self.nested(|vm| object.str(vm)),
            _ if let Some(text) = self.text_by_method(value, "__str__")? => Ok(text),
            Value::Instance(instance) if instance.class.exception_kind().is_some() => {
                self.nested(|vm| vm.exception_message(instance))
            }
            _ => self.repr(value),
        }
    }

    fn text_by_method(&mut self, value: &Value, name: &str) -> Result<Option<String>> {
        match self.special(value, name, &[])? {
            None => Ok(None),
            Some(Value::Str(text)) => Ok(Some(text.to_string())),
            Some(other) => Err(Exception::type_error(format!(
                "{name} returned non-string (type {})",
                other.type_name()
            ))),
        }
    }

    /// `repr(value)`.
    pub fn repr(&mut self, value: &Value) -> Result<String> {
        Ok(match value {
            Value::None => "None".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(small) => small.to_string(),
            Value::BigInt(big) => {
                budget::charge(u64::from(big.significant_bits()) / 8);
                big.to_string()
            }
            Value::Float(double) => {
                self.note_double();
                float_repr(*double)
            }
            Value::ExactFloat(float) => float_repr(float.nearest()),
            Value::Complex(complex) => {
                self.note_double();
                complex_repr(**complex)
            }
            Value::Fraction(fraction) => {
                budget::charge(
                    u64::from(
                        fraction.numer().significant_bits() + fraction.denom().significant_bits(),
                    ) / 8,
                );
                format!("Fraction({}, {})", fraction.numer(), fraction.denom())
            }
            Value::Str(text) => {
                heap::reserve_bytes(text.len());
                quoted(text)
            }
            Value::Range(range) if range.step == 1 => {
                format!("range({}, {})", range.start, range.stop)
            }
            Value::Range(range) => {
                format!("range({}, {}, {})", range.start, range.stop, range.step)
            }
            Value::Class(class) => class_repr(class),
            Value::Native(native) if native.role == Role::Class => {
                builtins::type_repr(native.name)?
            }
            Value::Native(native) if native.role == Role::Computed => native.name.into(),
            Value::Native(native) => format!("<built-in function {}>", native.name),
            Value::Function(function) => format!("<function {}>", function.code.name),
            Value::Module(module) => format!("<module '{}'>", module.name),
            _ if let Some(text) = self.text_by_method(value, "__repr__")? => text,
            _ => self.repr_of_container(value)?,
        })
    }

    fn repr_of_container(&mut self, value: &Value) -> Result<String> {
        let address = value.address().unwrap_or(0);
        if !self.being_shown.insert(address) {
            return Ok(match value {
                Value::Dict(_) => "{...}",
                Value::Tuple(_) => "(...)",
                _ => "[...]",
            }
            .into());
        }

        let text = self.nested(|vm| match value {
            Value::List(list) => Ok(format!("[{}]", vm.listed(&list.to_vec())?)),
            Value::Tuple(tuple) => vm.tuple_repr(tuple),
            Value::Dict(dict) => vm.dict_repr(dict),
            Value::Set(set) if set.length() == 0 => Ok(format!("{}()", value.type_name())),
            Value::Set(set) if set.is_frozen => {
                Ok(format!("frozenset({{{}}})", vm.listed(&set.members())?))
            }
            Value::Set(set) => Ok(format!("{{{}}}", vm.listed(&set.members())?)),
            Value::Object(object) => object.repr(vm),
            Value::Instance(instance) => vm.instance_repr(instance),
            _ => Ok(format!("<{} object>", value.type_name())),
        });
        self.being_shown.remove(&address);
        text
    }

    fn listed(&mut self, items: &[Value]) -> Result<String> {
        self.joined(items, |vm, item| vm.repr(item))
    }

    /// The text of each item, with commas between.
    fn joined<T>(
        &mut self,
        items: &[T],
        mut show: impl FnMut(&mut Self, &T) -> Result<String>,
    ) -> Result<String> {
        let (mut text, footprint) = (String::new(), heap::Footprint::new(0));
        for (index, item) in items.iter().enumerate() {
            let shown = show(self, item)?;
            heap::reserve_bytes(shown.len());
            let separator = if index > 0 { ", " } else { "" };
            write!(text, "{separator}{shown}").expect("a string takes any text");
            footprint.set(text.capacity());
            self.tick();
        }
        Ok(text)
    }

    fn tuple_repr(&mut self, tuple: &Tuple) -> Result<String> {
        if let Some(class) = tuple.class() {
            let fields: Vec<_> = builtins::fields_of(class)
                .unwrap_or_default()
                .into_iter()
                .zip(tuple.iter())
                .collect();
            let inside = self.joined(&fields, |vm, (name, item)| {
                Ok(format!("{}={}", vm.str(name)?, vm.repr(item)?))
            })?;
            return Ok(format!("{}({inside})", class.name));
        }
        let comma = if tuple.len() == 1 { "," } else { "" };
        Ok(format!("({}{comma})", self.listed(tuple)?))
    }

    fn dict_repr(&mut self, dict: &Dict) -> Result<String> {
        let pairs = match dict.kind {
            DictKind::Counter => self.most_common(dict).unwrap_or_else(|_| dict.pairs()),
            _ => dict.pairs(),
        };
        if let DictKind::Counter | DictKind::Ordered = dict.kind
            && pairs.is_empty()
        {
            return Ok(format!("{}()", dict.kind.type_name()));
        }

        let inside = self.joined(&pairs, |vm, (key, value)| {
            let (key, value) = (vm.repr(key)?, vm.repr(value)?);
            Ok(match dict.kind {
                DictKind::Ordered => format!("({key}, {value})"),
                _ => format!("{key}: {value}"),
            })
        })?;
        Ok(match &dict.kind {
            DictKind::Plain => format!("{{{inside}}}"),
            DictKind::Default(factory) => {
                format!("defaultdict({}, {{{inside}}})", self.repr(factory)?)
            }
            DictKind::Counter => format!("Counter({{{inside}}})"),
            DictKind::Ordered => format!("OrderedDict([{inside}])"),
        })
    }

    fn instance_repr(&mut self, instance: &Instance) -> Result<String> {
        let arguments = instance
            .attributes
            .get("args")
            .and_then(|arguments| arguments.as_sequence());
        Ok(
            match arguments.filter(|_| instance.class.exception_kind().is_some()) {
                Some(arguments) => format!("{}({})", instance.class.name, self.listed(&arguments)?),
                None => format!("<__main__.{} object>", instance.class.name),
            },
        )
    }
}
