//! Calls: matching arguments to parameters, frames, and generators.

use std::rc::Rc;

use smallvec::SmallVec;

use super::attributes::members_of;
use super::execute::FINISHED;
use crate::code::{Code, Parameters, Register, Run, Site};
use crate::heap::Footprint;
use crate::native::Role;
use crate::value::Function;
use crate::{Args, Dict, Exception, ExceptionKind, Iter, Name, Native, Result, Value, Vm};

/// A call that has yielded, or has not begun.
pub struct Generator {
    function: Rc<Function>,
    registers: Vec<Value>,
    next: usize,
    _footprint: Footprint,
}

impl Generator {
    pub fn resume(&mut self, vm: &mut Vm) -> Result<Option<Value>> {
        if self.next == FINISHED {
            return Ok(None);
        }
        match vm.execute(&self.function, &mut self.registers, &mut self.next) {
            Ok(value) => Ok((self.next != FINISHED).then_some(value)),
            Err(exception) if exception.is(ExceptionKind::StopIteration) => Err(Exception::new(
                ExceptionKind::RuntimeError,
                "generator raised StopIteration",
            )),
            Err(exception) => Err(exception),
        }
    }
}

impl Parameters {
    /// Whether this many arguments by position are just what it takes.
    #[inline]
    fn is_exactly(&self, count: usize) -> bool {
        self.positional == count
            && self.names.len() == count
            && !self.has_rest
            && !self.has_keywords
    }
}

impl Vm<'_> {
    /// `function(*arguments)`.
    pub fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        self.call_with(function, Args::new(arguments))
    }

    /// A call that may have keywords.
    pub fn call_with(&mut self, function: &Value, args: Args) -> Result<Value> {
        match function {
            Value::Function(function) => {
                let mut frame = self.spare_frames.pop().unwrap_or_default();
                self.bind_arguments(function, args, &mut frame)?;
                self.run_frame(function, frame)
            }
            Value::Native(native) => self.call_native(native, args),
            Value::Method(method) => {
                self.nested(|vm| vm.call_on(&method.receiver, &method.function, args))
            }
            Value::Class(class) => self.instantiate(class, args),
            Value::Object(object) => self.nested(|vm| object.call(vm, function, args)),
            Value::Instance(instance) if let Some(method) = instance.class.look_up("__call__") => {
                self.nested(|vm| vm.call_on(function, &method, args))
            }
            _ => Err(Exception::type_error(format!(
                "'{}' object is not callable",
                function.type_name()
            ))),
        }
    }

    /// A call with `receiver` before the other arguments.
    pub(crate) fn call_on(
        &mut self,
        receiver: &Value,
        function: &Value,
        args: Args,
    ) -> Result<Value> {
        let values = std::iter::once(receiver)
            .chain(args.values)
            .map(Value::share);
        let values: SmallVec<[Value; 4]> = values.collect();
        self.call_with(function, Args::new(&values).with_keywords(args.keywords))
    }

    /// `receiver.name(*arguments)`.
    pub fn call_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value> {
        let method = self.attribute(receiver, name)?;
        self.call(&method, arguments)
    }

    /// `callable(value)`.
    pub fn is_callable(&mut self, value: &Value) -> bool {
        match value {
            Value::Function(_) | Value::Native(_) | Value::Method(_) | Value::Class(_) => true,
            Value::Object(object) => object.is_callable(),
            Value::Instance(instance) => instance.class.look_up("__call__").is_some(),
            _ => false,
        }
    }

    #[inline]
    fn call_native(&mut self, native: &'static Native, args: Args) -> Result<Value> {
        if !native.accepts_count(args.values.len()) && self.is_verb_behind(native, args) {
            return self.call_verb(native.name, args);
        }
        native.call(self, args)
    }

    /// The arguments are temporaries, so they can be moved to the callee.
    #[inline(never)]
    pub(super) fn call_in_frame(
        &mut self,
        registers: &mut [Value],
        function: Register,
        arguments: Run,
    ) -> Result<Value> {
        match &registers[usize::from(function)] {
            Value::Function(function)
                if function.code.parameters.is_exactly(arguments.count.into()) =>
            {
                let function = function.clone();
                let mut frame = self.spare_frames.pop().unwrap_or_default();
                frame.extend(registers[arguments.range()].iter_mut().map(std::mem::take));
                self.run_frame(&function, frame)
            }
            Value::Native(native) => {
                self.call_native(native, Args::new(&registers[arguments.range()]))
            }
            callee => self.call(callee, &registers[arguments.range()]),
        }
    }

    /// A call of a method, whose receiver is the first of the arguments.
    #[inline(never)]
    pub(super) fn call_at_site(&mut self, site: &Site, arguments: &[Value]) -> Result<Value> {
        let (table, passed) = match &arguments[0] {
            Value::Module(module) => (module.members, &arguments[1..]),
            Value::Instance(instance) => {
                if instance.attributes.get(&site.name).is_none()
                    && let Some(method @ Value::Function(_)) = instance.class.look_up(&site.name)
                {
                    return self.call(&method, arguments);
                }
                (&[][..], arguments)
            }
            receiver => (members_of(receiver), arguments),
        };

        let address = table.as_ptr().addr();
        let native = match site.last.get() {
            Some((known, native)) if known == address && !table.is_empty() => native,
            _ => match Native::find(table, &site.name).filter(|row| row.role == Role::Function) {
                Some(native) => native,
                None => return self.call_method(&arguments[0], &site.name, &arguments[1..]),
            },
        };
        site.last.set(Some((address, native)));
        native.call(self, Args::new(passed))
    }

    /// Python runs the cleanup of a generator that is dropped halfway, and we run no code on a drop.
    pub(crate) fn require_no_owed_cleanup(&self) -> Result<()> {
        match self.owed_cleanups {
            0 => Ok(()),
            _ => Err(Exception::unsupported(
                "leaving a generator inside `finally` or `with`",
            )),
        }
    }

    /// Runs the top level of a text.
    pub(crate) fn run_code(&mut self, code: Rc<Code>) -> Result<Value> {
        self.run_frame(&Function::new(code, Vec::new(), Vec::new()), Vec::new())
    }

    /// The frame holds the values of the parameters.
    #[inline]
    fn run_frame(&mut self, function: &Rc<Function>, mut frame: Vec<Value>) -> Result<Value> {
        frame.resize_with(function.code.registers, || Value::Unbound);
        if function.code.is_generator {
            return Ok(generator(function, frame));
        }
        // The frames of a deep recursion take memory too.
        let _footprint = (frame.len() > 64).then(|| Footprint::new(size_of_val(&frame[..])));
        let result = self.nested(|vm| vm.execute(function, &mut frame, &mut 0));

        while let Some(value) = frame.pop() {
            if value.is_immediate() {
                std::mem::forget(value);
            }
        }
        self.spare_frames.push(frame);
        result
    }

    fn bind_arguments(
        &mut self,
        function: &Function,
        args: Args,
        frame: &mut Vec<Value>,
    ) -> Result<()> {
        let (parameters, name) = (&function.code.parameters, &function.code.name);
        let (fixed, rest) = args
            .values
            .split_at(args.values.len().min(parameters.positional));
        frame.extend(fixed.iter().map(Value::share));
        if args.keywords.is_empty() && parameters.is_exactly(args.values.len()) {
            return Ok(());
        }
        if !rest.is_empty() && !parameters.has_rest {
            return Err(too_many_arguments(function, args.values.len()));
        }

        frame.resize(parameters.names.len(), Value::Unbound);
        let mut others = Vec::new();
        for (keyword, value) in args.keywords {
            let position = parameters.names.iter().position(|known| known == keyword);
            let complaint =
                match position.filter(|&position| position >= parameters.positional_only) {
                    Some(position) if matches!(frame[position], Value::Unbound) => {
                        frame[position] = value.clone();
                        continue;
                    }
                    None if parameters.has_keywords => {
                        others.push((Value::from(&**keyword), value.clone()));
                        continue;
                    }
                    Some(_) => "multiple values for",
                    None => "an unexpected keyword",
                };
            return Err(Exception::type_error(format!(
                "{name}() got {complaint} argument '{keyword}'"
            )));
        }

        for (slot, default) in frame.iter_mut().zip(&function.defaults) {
            if matches!(slot, Value::Unbound) {
                *slot = default.share();
            }
        }
        let unfilled = parameters
            .names
            .iter()
            .zip(&*frame)
            .filter(|(_, value)| matches!(value, Value::Unbound));
        let missing: Vec<&Name> = unfilled.map(|(name, _)| name).collect();
        if !missing.is_empty() {
            return Err(missing_arguments(name, &missing));
        }

        if parameters.has_rest {
            frame.push(Value::tuple(rest));
        }
        if parameters.has_keywords {
            frame.push(Dict::from_pairs(self, others)?.into());
        }
        Ok(())
    }
}

#[inline(never)]
fn generator(function: &Rc<Function>, registers: Vec<Value>) -> Value {
    let generator = Generator {
        _footprint: Footprint::new(size_of_val(&registers[..])),
        function: function.clone(),
        registers,
        next: 0,
    };
    Iter::of_generator(generator).into_value("generator")
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn too_many_arguments(function: &Function, given: usize) -> Exception {
    let most = function.code.parameters.positional;
    let optional = function
        .defaults
        .iter()
        .take(most)
        .filter(|default| !matches!(default, Value::Unbound));
    let takes = match optional.count() {
        0 => format!("{most} positional argument{}", plural(most)),
        optional => format!("from {} to {most} positional arguments", most - optional),
    };
    let verb = if given == 1 { "was" } else { "were" };
    Exception::type_error(format!(
        "{}() takes {takes} but {given} {verb} given",
        function.code.name
    ))
}

fn missing_arguments(function: &str, missing: &[&Name]) -> Exception {
    let quoted: Vec<_> = missing.iter().map(|name| format!("'{name}'")).collect();
    let list = match &quoted[..] {
        [earlier @ .., last] if earlier.len() > 1 => format!("{}, and {last}", earlier.join(", ")),
        _ => quoted.join(" and "),
    };
    let count = missing.len();
    Exception::type_error(format!(
        "{function}() missing {count} required positional argument{}: {list}",
        plural(count)
    ))
}
