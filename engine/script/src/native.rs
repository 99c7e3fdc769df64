//! Functions written in Rust, and the tables that hold them.
//!
//! A row declares its parameters as Python would, and one place matches the arguments to them, so
//! that none can be dropped:
//!
//! ```
//! use axiom_script::{Module, Native};
//!
//! static SHAPES: Module = Module {
//!     name: "shapes",
//!     members: &[&[
//!         Native::constant("sides", |_, _| Ok(4.into())),
//!         Native::function("area", "width, height?", |vm, args| {
//!             let width = vm.to_f64(&args[0])?;
//!             let height = args.optional(1).map_or(Ok(width), |height| vm.to_f64(height))?;
//!             Ok((width * height).into())
//!         }),
//!     ]],
//! };
//! ```

use std::ops::Index;

use axiom_core::Expr;
use smallvec::SmallVec;

use crate::{Exception, Name, Result, Value, Vm};

/// Lists of rows, so that a module or a type can gather those of several files.
pub type Table = &'static [&'static [Native]];

type Body = fn(&mut Vm, Args) -> Result<Value>;

/// A module that scripts can import. `a.b` is also the attribute `b` of the module `a`.
pub struct Module {
    /// Its whole name, such as `numpy.linalg`.
    pub name: &'static str,
    /// Of two rows with one name, the first is found.
    pub members: Table,
}

/// What the interpreter is handed, and does not import.
pub struct Libraries {
    /// The modules of each library.
    pub modules: &'static [&'static [&'static Module]],
    /// The object that stands for an expression or a condition of the engine.
    pub symbolic: fn(Expr) -> Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    Class,
    /// Looking it up runs it: a module's constant, or an object's property.
    Computed,
    /// A member of a type that takes no receiver, such as `dict.fromkeys`.
    Static,
}

/// A row of a module or of a type.
pub struct Native {
    /// The name under which it is found.
    pub name: &'static str,
    pub(crate) role: Role,
    pub(crate) members: Table,
    signature: &'static str,
    required: usize,
    /// The most arguments that may come by position.
    most: usize,
    body: Body,
}

impl Native {
    /// A function, or a method, whose first parameter is `self`.
    ///
    /// The `signature` lists names, separated by `, `. A name with `?` is optional. `*` or `*rest`
    /// comes after those that have a position, and only the latter accepts more of them. A last `**`
    /// accepts any keyword. So `"iterable, *, key?, reverse?"` is that of `sorted`.
    pub const fn function(name: &'static str, signature: &'static str, body: Body) -> Self {
        let text = signature.as_bytes();
        let (mut required, mut most, mut at) = (0, 0, 0);
        while at < text.len() {
            if text[at] == b'*' {
                if at + 1 < text.len() && text[at + 1].is_ascii_alphabetic() {
                    most = usize::MAX;
                }
                break;
            }
            if at + 1 == text.len() || text[at + 1] == b',' {
                most += 1;
                required += (text[at] != b'?') as usize;
            }
            at += 1;
        }
        Self {
            name,
            role: Role::Function,
            members: &[],
            signature,
            required,
            most,
            body,
        }
    }

    /// A constant of a module.
    pub const fn constant(name: &'static str, body: Body) -> Self {
        Self {
            role: Role::Computed,
            ..Self::function(name, "", body)
        }
    }

    /// An attribute of an object, which is `args[0]`.
    pub const fn property(name: &'static str, body: Body) -> Self {
        Self {
            role: Role::Computed,
            ..Self::function(name, "self", body)
        }
    }

    /// A type, which is called to make a value. `isinstance` asks the value about this name.
    pub const fn class(name: &'static str, signature: &'static str, body: Body) -> Self {
        Self {
            role: Role::Class,
            ..Self::function(name, signature, body)
        }
    }

    /// A method that takes no `self`.
    pub const fn static_method(name: &'static str, signature: &'static str, body: Body) -> Self {
        Self {
            role: Role::Static,
            ..Self::function(name, signature, body)
        }
    }

    /// Gives it attributes, such as `chain.from_iterable`. Its constants are [`Native::constant`]s.
    pub const fn with_members(self, members: Table) -> Self {
        Self { members, ..self }
    }

    pub(crate) fn find(table: Table, name: &str) -> Option<&'static Native> {
        table.iter().copied().flatten().find(|row| row.name == name)
    }

    pub(crate) fn takes_self(&self) -> bool {
        self.signature.split(", ").next() == Some("self")
    }

    pub(crate) fn accepts_count(&self, count: usize) -> bool {
        self.required <= count && count <= self.most
    }

    /// Runs a constant or a property. A property that is looked up on its class has no receiver.
    pub(crate) fn compute(&self, vm: &mut Vm, receiver: &[Value]) -> Result<Value> {
        if receiver.len() < self.required {
            return Err(Exception::unsupported(format!(
                "`{}` of a class",
                self.name
            )));
        }
        (self.body)(vm, Args::new(receiver))
    }

    /// Matches the arguments to the parameters, and runs it.
    #[inline]
    pub fn call(&self, vm: &mut Vm, args: Args) -> Result<Value> {
        if args.keywords.is_empty() && self.accepts_count(args.values.len()) {
            return (self.body)(vm, args);
        }
        self.call_with_keywords(vm, args)
    }

    fn call_with_keywords(&self, vm: &mut Vm, args: Args) -> Result<Value> {
        let names = || {
            self.signature
                .split(", ")
                .map(|name| name.trim_end_matches('?'))
        };
        let positional = || names().take_while(|name| !name.starts_with('*'));
        if args.values.len() > self.most {
            return Err(self.refusal(&format!("{} arguments", args.values.len())));
        }

        let mut values: SmallVec<[Value; 6]> = args.values.into();
        let mut keywords = Vec::new();
        for (name, value) in args.keywords {
            if let Some(position) = positional().position(|known| known == &**name) {
                if values.len() <= position {
                    values.resize(position + 1, Value::Unbound);
                }
                if !matches!(values[position], Value::Unbound) {
                    return Err(Exception::type_error(format!(
                        "{}() got multiple values for argument '{name}'",
                        self.name
                    )));
                }
                values[position] = value.clone();
            } else if names().any(|known| known == &**name || known == "**") {
                keywords.push((name.clone(), value.clone()));
            } else {
                return Err(self.refusal(&format!("the keyword `{name}`")));
            }
        }

        let args = Args {
            values: &values,
            keywords: &keywords,
        };
        let mut required = positional().take(self.required).enumerate();
        match required.find(|(position, _)| args.get(*position).is_none()) {
            Some((_, missing)) => Err(self.refusal(&format!("no `{missing}`"))),
            None => (self.body)(vm, args),
        }
    }

    /// Python's own function may take more than ours, so this is no `TypeError`.
    fn refusal(&self, given: &str) -> Exception {
        Exception::unsupported(format!("`{}` with {given}", self.name))
            .with_hint(format!("use {}({})", self.name, self.signature))
    }
}

/// The arguments of a call. A [`Native`] finds those of its parameters that have a position at that
/// position, even if they were given by keyword. `args[k]` is for a required one.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub(crate) values: &'a [Value],
    pub(crate) keywords: &'a [(Name, Value)],
}

impl<'a> Args<'a> {
    /// Arguments by position alone.
    pub fn new(values: &'a [Value]) -> Self {
        Self {
            values,
            keywords: &[],
        }
    }

    /// The same, with these keywords.
    pub fn with_keywords(self, keywords: &'a [(Name, Value)]) -> Self {
        Self { keywords, ..self }
    }

    /// The argument at a position, if it was given.
    pub fn get(&self, position: usize) -> Option<&'a Value> {
        let value = self.values.get(position);
        value.filter(|value| !matches!(value, Value::Unbound))
    }

    /// The argument at a position, if it was given and is not `None`.
    pub fn optional(&self, position: usize) -> Option<&'a Value> {
        self.get(position).filter(|value| !value.is_none())
    }

    /// The arguments from a position on, for `*rest`.
    pub fn rest(&self, start: usize) -> &'a [Value] {
        self.values.get(start..).unwrap_or_default()
    }

    /// A keyword that has no position, if it was given.
    pub fn keyword(&self, name: &str) -> Option<&'a Value> {
        let found = self.keywords.iter().find(|(known, _)| **known == *name);
        found.map(|(_, value)| value)
    }

    /// A keyword that has no position, if it was given and is not `None`.
    pub fn optional_keyword(&self, name: &str) -> Option<&'a Value> {
        self.keyword(name).filter(|value| !value.is_none())
    }

    /// All the keywords that have no position, for `**`.
    pub fn keywords(&self) -> &'a [(Name, Value)] {
        self.keywords
    }

    /// The receiver of a method. It fails for a call such as `Matrix.det(3)`.
    #[inline]
    pub fn receiver<T: crate::Object>(&self) -> Result<&'a T> {
        let receiver = self.values.first().and_then(Value::downcast);
        receiver.ok_or_else(|| Exception::unsupported("a method on an object of another type"))
    }
}

impl Index<usize> for Args<'_> {
    type Output = Value;

    fn index(&self, position: usize) -> &Value {
        &self.values[position]
    }
}
