//! Raising and catching exceptions, and reporting one that nothing caught.

use std::rc::Rc;

use axiom_core::{Code as ErrorCode, Error};

use super::class_of;
use crate::code::Code;
use crate::exception::Cause;
use crate::{Class, Exception, ExceptionKind, Instance, Result, Value, Vm};

impl Vm<'_> {
    /// The class of a kind of exception.
    pub fn exception_class(&mut self, kind: ExceptionKind) -> Value {
        Value::Class(self.class_of_kind(kind))
    }

    fn class_of_kind(&mut self, kind: ExceptionKind) -> Rc<Class> {
        if let Some(class) = self.exception_classes.get(&kind) {
            return class.clone();
        }
        let ancestors = std::iter::successors(kind.parent(), |kind| kind.parent());
        let class = Rc::new(Class {
            name: kind.name().into(),
            attributes: Default::default(),
            ancestors: ancestors
                .map(|ancestor| self.class_of_kind(ancestor))
                .collect(),
            built_in: Some(kind),
        });
        self.exception_classes.insert(kind, class.clone());
        class
    }

    fn exception_object(&mut self, cause: Cause) -> std::result::Result<Value, Error> {
        match cause {
            Cause::Pending(kind, arguments) => {
                let instance = Instance::new(self.class_of_kind(kind));
                instance
                    .attributes
                    .set(&"args".into(), Value::tuple(arguments));
                Ok(Value::Instance(instance))
            }
            Cause::Raised(object) => Ok(object),
            Cause::Refusal(error) => Err(error),
        }
    }

    /// Where to go on after the instruction `failed` has raised an exception, if it has a handler.
    #[cold]
    pub(super) fn handle(
        &mut self,
        mut exception: Exception,
        code: &Code,
        failed: usize,
        registers: &mut [Value],
    ) -> Result<usize> {
        let origin = code.origins[failed];
        if self.main_source == Some(code.source) {
            exception.0.place.get_or_insert(origin.statement);
        }
        let Some(handler) = origin.handler.filter(|_| exception.refusal().is_none()) else {
            return Err(exception);
        };

        self.tick();
        let object = self.exception_object(exception.0.cause)?;
        self.last_caught = object.address().zip(exception.0.place);
        registers[usize::from(handler.exception)] = object;
        Ok(handler.target as usize)
    }

    /// `raise value`.
    pub(super) fn raised(&mut self, value: &Value) -> Exception {
        match value {
            Value::Class(class) if class.exception_kind().is_some() => {
                match self.call(value, &[]) {
                    Ok(object) => Exception::from_cause(Cause::Raised(object)),
                    Err(other) => other,
                }
            }
            Value::Instance(instance) if instance.class.exception_kind().is_some() => {
                Exception::from_cause(Cause::Raised(value.clone()))
            }
            _ => Exception::type_error("exceptions must derive from BaseException"),
        }
    }

    pub(super) fn raised_again(&mut self, object: &Value) -> Exception {
        let mut exception = self.raised(object);
        let caught = self
            .last_caught
            .filter(|(address, _)| object.address() == Some(*address));
        exception.0.place = caught.map(|(_, place)| place);
        exception
    }

    /// Leaves a `with` block, and says whether its manager swallows the exception.
    pub(super) fn exit(&mut self, manager: &Value, exception: Option<&Value>) -> Result<bool> {
        let class = exception.and_then(class_of).cloned().map(Value::Class);
        let answer = self.call_method(
            manager,
            "__exit__",
            &[class.into(), exception.into(), Value::None],
        )?;
        Ok(exception.is_some() && self.truth(&answer)?)
    }

    /// `str` of an exception.
    pub(crate) fn exception_message(&mut self, exception: &Instance) -> Result<String> {
        let arguments = exception.attributes.get("args").unwrap_or(Value::None);
        match &arguments.as_sequence().unwrap_or_default()[..] {
            [] => Ok(String::new()),
            [key] if exception.class.exception_kind() == Some(ExceptionKind::KeyError) => {
                self.repr(key)
            }
            [message] => self.str(message),
            _ => self.repr(&arguments),
        }
    }

    /// The error for an exception that has ended the script. Its span is in the compiled text.
    pub(crate) fn uncaught(&mut self, exception: Exception) -> Error {
        let code = if exception.is(ExceptionKind::ZeroDivisionError) {
            ErrorCode::Undefined
        } else if exception.is(ExceptionKind::NameError) {
            ErrorCode::UnknownName
        } else {
            ErrorCode::BadArgument
        };
        let error = match self.exception_object(exception.0.cause) {
            Ok(object) => {
                let message = self.str(&object).unwrap_or_default();
                let message: String = message.chars().take(2000).collect();
                let separator = if message.is_empty() { "" } else { ": " };
                Error::new(code, format!("{}{separator}{message}", object.type_name()))
            }
            Err(refusal) => refusal,
        };
        Error {
            span: exception.0.place,
            ..error
        }
    }

    /// Whether it is that of `exit()` with no complaint.
    pub(crate) fn is_clean_exit(&mut self, exception: &Exception) -> bool {
        let arguments = match &exception.0.cause {
            Cause::Pending(_, arguments) => Some(arguments.clone()),
            Cause::Raised(object) => self
                .attribute(object, "args")
                .ok()
                .and_then(|all| all.as_sequence()),
            Cause::Refusal(_) => None,
        };
        exception.is(ExceptionKind::SystemExit)
            && matches!(
                arguments.as_deref(),
                Some([] | [Value::None | Value::Int(0)])
            )
    }
}
