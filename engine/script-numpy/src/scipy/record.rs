//! The results of SciPy's tests and solvers: named fields, of which the first few may be unpacked.

use axiom_script::{Exception, Iter, Object, Parts, Result, Value, Vm};

/// A field that we cannot match is left out, so that reading it is refused.
pub struct Record {
    class: &'static str,
    fields: Vec<(&'static str, Value)>,
    /// How many fields it has as a tuple, and how many it prints.
    unpacked: usize,
    printed: usize,
}

impl Record {
    /// One that is no tuple, and cannot be printed.
    pub fn new(class: &'static str, fields: impl Into<Vec<(&'static str, Value)>>) -> Self {
        Self {
            class,
            fields: fields.into(),
            unpacked: 0,
            printed: 0,
        }
    }

    /// One that unpacks to these fields, and prints them.
    pub fn tuple(class: &'static str, fields: impl Into<Vec<(&'static str, Value)>>) -> Self {
        let fields = fields.into();
        Self {
            class,
            unpacked: fields.len(),
            printed: fields.len(),
            fields,
        }
    }

    /// Adds a field that is printed.
    pub fn showing(mut self, name: &'static str, value: Value) -> Self {
        self.printed += 1;
        self.with(name, value)
    }

    /// Adds a field that is only read by name.
    pub fn with(mut self, name: &'static str, value: Value) -> Self {
        self.fields.push((name, value));
        self
    }

    fn as_tuple(&self) -> Result<Value> {
        match self.unpacked {
            0 => Err(Exception::unsupported(format!(
                "unpacking `{}`",
                self.class
            ))),
            count => Ok(Value::tuple(
                self.fields[..count].iter().map(|(_, value)| value),
            )),
        }
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Value::object(record)
    }
}

impl Object for Record {
    fn type_name(&self) -> &'static str {
        self.class
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        if self.printed == 0 {
            let names: Vec<_> = self.fields.iter().map(|(name, _)| *name).collect();
            let refusal = Exception::unsupported(format!("printing a whole `{}`", self.class));
            return Err(refusal.with_hint(format!("print its fields: {}", names.join(", "))));
        }
        let parts = self.fields[..self.printed]
            .iter()
            .map(|(name, value)| Ok(format!("{name}={}", vm.repr(value)?)));
        Ok(format!(
            "{}({})",
            self.class,
            parts.collect::<Result<Vec<_>>>()?.join(", ")
        ))
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok(self
            .fields
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value.clone()))
    }

    fn length(&self) -> Option<usize> {
        Some(self.unpacked).filter(|&count| count > 0)
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let Some(name) = index.as_str() else {
            return vm.get_item(&self.as_tuple()?, index);
        };
        self.attribute(vm, name)?
            .ok_or_else(|| Exception::unsupported(format!("`{}.{name}`", self.class)))
    }

    fn iterate(&self, vm: &mut Vm, _: &Value) -> Result<Iter> {
        vm.iterate(&self.as_tuple()?)
    }

    fn parts(&self) -> Option<Parts> {
        let Self {
            class,
            unpacked,
            printed,
            ..
        } = *self;
        let (names, values): (Vec<_>, Vec<_>) = self.fields.iter().cloned().unzip();
        Some(Parts::new(values, move |values| {
            Self {
                class,
                fields: names.iter().copied().zip(values).collect(),
                unpacked,
                printed,
            }
            .into()
        }))
    }
}
