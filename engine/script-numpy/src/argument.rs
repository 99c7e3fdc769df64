//! Numbers that are arguments of functions.
//!
//! NumPy and SciPy often take an array, or a whole float, where we take one number. So a value that
//! we cannot read is refused, and is no `TypeError` for the script to catch.

use axiom_script::{Exception, ExceptionKind, Result, Value, Vm};

pub trait Arguments {
    fn real(&mut self, value: &Value) -> Result<f64>;
    fn integer(&mut self, value: &Value) -> Result<i64>;

    /// A real argument that may be left out or `None`.
    fn real_or(&mut self, value: Option<&Value>, default: f64) -> Result<f64> {
        value
            .filter(|value| !value.is_none())
            .map_or(Ok(default), |value| self.real(value))
    }

    /// An integer argument that may be left out or `None`.
    fn integer_or(&mut self, value: Option<&Value>, default: i64) -> Result<i64> {
        value
            .filter(|value| !value.is_none())
            .map_or(Ok(default), |value| self.integer(value))
    }
}

impl Arguments for Vm<'_> {
    fn real(&mut self, value: &Value) -> Result<f64> {
        self.to_f64(value)
            .map_err(|error| refusal(error, value, "one real number"))
    }

    fn integer(&mut self, value: &Value) -> Result<i64> {
        self.to_i64(value)
            .map_err(|error| refusal(error, value, "one integer"))
    }
}

fn refusal(error: Exception, value: &Value, wanted: &str) -> Exception {
    if !error.is(ExceptionKind::TypeError) {
        return error;
    }
    Exception::unsupported(format!("`{}` in place of {wanted}", value.type_name()))
}
