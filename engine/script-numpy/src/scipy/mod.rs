//! SciPy, but for `scipy.linalg`.

pub mod constants;
pub mod exact;
pub mod integrate;
pub mod interpolate;
pub mod optimize;
pub mod record;
pub mod special;
pub mod stats;

use axiom_script::{Module, Result, Value, Vm};
use nalgebra::DVector;

use crate::array::Array;

pub static MODULE: Module = Module {
    name: "scipy",
    members: &[],
};

type Vector = DVector<f64>;

/// A function of the script's, with the `args` that follow our arguments in each call.
#[derive(Clone)]
struct Callback {
    function: Value,
    extra: Vec<Value>,
}

impl Callback {
    /// Anything but a tuple is one extra argument.
    fn new(function: &Value, extra: Option<&Value>) -> Self {
        let extra = match extra {
            Some(Value::Tuple(values)) => values.to_vec(),
            _ => extra.into_iter().cloned().collect(),
        };
        Self {
            function: function.clone(),
            extra,
        }
    }

    fn call(&self, vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
        vm.tick();
        vm.nested(|vm| vm.call(&self.function, &[arguments, &self.extra].concat()))
    }

    /// Its result as one real number.
    fn number(&self, vm: &mut Vm, arguments: &[Value]) -> Result<f64> {
        let result = self.call(vm, arguments)?;
        match result.downcast::<Array>() {
            Some(array) => array.item(vm).and_then(|item| vm.to_f64(&item)),
            None => vm.to_f64(&result),
        }
    }

    /// Its result as a vector of real numbers.
    fn vector(&self, vm: &mut Vm, arguments: &[Value]) -> Result<Vector> {
        let result = self.call(vm, arguments)?;
        read_vector(vm, &result)
    }
}

/// The items of any real array.
fn read_vector(vm: &mut Vm, value: &Value) -> Result<Vector> {
    Array::read_floats(vm, value).map(Vector::from_vec)
}

fn array_of(vector: &Vector) -> Value {
    Array::vector(vector.iter().copied()).into()
}

/// A text argument that may be left out.
fn text_or<'v>(vm: &mut Vm, value: Option<&'v Value>, default: &'v str) -> Result<&'v str> {
    value
        .filter(|value| !value.is_none())
        .map_or(Ok(default), |value| vm.to_str(value))
}
