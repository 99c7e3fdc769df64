//! How a library defines a type of its own.

use std::any::Any;
use std::sync::Arc;

use crate::{
    Args, BinaryOp, CompareOp, Complex64, EngineValue, Exception, Iter, Result, Table, UnaryOp,
    Value, Vm,
};

/// Makes an object anew from copies of the values inside it.
pub(crate) type Rebuild = Arc<dyn Fn(Vec<Value>) -> Value + Send + Sync>;

/// An object taken apart, for `copy` and to keep it between the cells of a notebook.
pub struct Parts {
    pub(crate) values: Vec<Value>,
    pub(crate) rebuild: Rebuild,
}

impl Parts {
    /// `rebuild` gets copies of `values`, and captures whatever else it needs.
    pub fn new(
        values: Vec<Value>,
        rebuild: impl Fn(Vec<Value>) -> Value + Send + Sync + 'static,
    ) -> Self {
        Self {
            values,
            rebuild: Arc::new(rebuild),
        }
    }

    /// For an object that holds no script values.
    pub fn of(object: &(impl Object + Clone + Send + Sync)) -> Self {
        let object = object.clone();
        Self::new(Vec::new(), move |_| Value::object(object.clone()))
    }
}

/// A type that a library defines, such as an array or an expression. Each method stands for one of
/// Python's special methods. What a type leaves out is refused, and is no `TypeError`.
///
/// A mutable type keeps its state in a `RefCell`, and holds no borrow while it calls the [`Vm`].
#[allow(unused_variables)]
pub trait Object: Any {
    /// `type(x).__name__`.
    fn type_name(&self) -> &'static str;

    /// `repr(x)`.
    fn repr(&self, vm: &mut Vm) -> Result<String>;

    /// `str(x)`.
    fn str(&self, vm: &mut Vm) -> Result<String> {
        self.repr(vm)
    }

    /// `format(x, spec)`, where `spec` is not empty.
    fn format(&self, vm: &mut Vm, spec: &str) -> Result<String> {
        match self.plain() {
            Some(plain) => vm.format(&plain, spec),
            None => Err(lacks(self, "a format specification")),
        }
    }

    /// `isinstance(x, class)`, for the name of a [`Native::class`](crate::Native::class).
    fn is_instance(&self, class: &str) -> bool {
        class == self.type_name()
    }

    /// The built-in number that this can stand in for, as `np.float64` can for a `float`. It gives
    /// the conversions, the truth value, the hash and the format, and any operator that the type
    /// leaves out. If it is an `int`, the object can be an index.
    fn plain(&self) -> Option<Value> {
        None
    }

    /// Its methods and properties.
    fn members(&self) -> Table {
        &[]
    }

    /// An attribute that is not among its members.
    fn attribute(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// `x.name = value`.
    fn set_attribute(&self, vm: &mut Vm, name: &str, value: &Value) -> Result<()> {
        Err(lacks(self, &format!("setting `{name}`")))
    }

    /// Of two objects in an operation, the one with the higher priority is asked first. Scalars of
    /// NumPy have 1, SymPy's expressions 2, arrays 3 and SymPy's matrices 4.
    fn priority(&self) -> u8 {
        0
    }

    /// `left op right`, where this object is either operand. `None` is `NotImplemented`.
    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// `x op= other`, for a type that changes in place. It says whether it did.
    fn update(&self, vm: &mut Vm, op: BinaryOp, other: &Value) -> Result<bool> {
        Ok(false)
    }

    /// `-x`, `abs(x)`, `math.floor(x)`, `int(x)` and the like.
    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok(None)
    }

    /// `round(x)` and `round(x, digits)`.
    fn round(&self, vm: &mut Vm, digits: Option<i64>) -> Result<Option<Value>> {
        Ok(None)
    }

    /// `left op right`, where this object is either operand. If neither side answers, `==` compares
    /// their [`plain`](Self::plain) values, or else their identities.
    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// `hash(x)`. Equal values must have equal hashes.
    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        match self.plain() {
            Some(plain) => vm.hash(&plain),
            None => Err(lacks(self, "a hash")),
        }
    }

    /// `bool(x)`.
    fn truth(&self, vm: &mut Vm) -> Result<bool> {
        match self.plain() {
            Some(plain) => vm.truth(&plain),
            None => Ok(self.length() != Some(0)),
        }
    }

    /// `float(x)`.
    fn to_f64(&self, vm: &mut Vm) -> Result<f64> {
        match self.plain() {
            Some(plain) => vm.to_f64(&plain),
            None => Err(lacks(self, "conversion to a float")),
        }
    }

    /// `complex(x)`.
    fn to_complex(&self, vm: &mut Vm) -> Result<Complex64> {
        match self.plain() {
            Some(plain) => vm.to_complex(&plain),
            None => Ok(self.to_f64(vm)?.into()),
        }
    }

    /// `len(x)`.
    fn length(&self) -> Option<usize> {
        None
    }

    /// `x[index]`.
    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        Err(lacks(self, "indexing"))
    }

    /// `x[index] = value`.
    fn set_item(&self, vm: &mut Vm, index: &Value, value: &Value) -> Result<()> {
        Err(lacks(self, "item assignment"))
    }

    /// `item in x`. `None` means a search of its items.
    fn contains(&self, vm: &mut Vm, item: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// `iter(x)`. `this` is the value that holds the object.
    fn iterate(&self, vm: &mut Vm, this: &Value) -> Result<Iter> {
        Err(lacks(self, "iteration"))
    }

    /// Whether it can be called.
    fn is_callable(&self) -> bool {
        false
    }

    /// `x(…)`. [`Native::call`](crate::Native::call) can match the arguments.
    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Result<Value> {
        Err(lacks(self, "a call"))
    }

    /// Whether, as an attribute of a class, it gets the instance as its first argument.
    fn is_method(&self) -> bool {
        false
    }

    /// The same value for formulas, and for the reply's `display`.
    fn to_engine(&self, vm: &mut Vm) -> Result<Option<EngineValue>> {
        match self.plain() {
            Some(plain) => vm.to_engine(&plain),
            None => Ok(None),
        }
    }

    /// What it is made of. Without this it cannot be copied, and is lost when a notebook's cell ends.
    fn parts(&self) -> Option<Parts> {
        None
    }
}

fn lacks(object: &(impl Object + ?Sized), feature: &str) -> Exception {
    Exception::unsupported(format!("{feature} for `{}`", object.type_name()))
}
