//! How an array answers Python's operators.

use axiom_script::{
    BinaryOp, CompareOp, Complex64, EngineValue, Exception, Iter, Native, Object, Parts, Result,
    Table, UnaryOp, Value, Vm,
};

use super::element::Data;
use super::{Array, Dtype, print, shape_text};
use crate::numpy::{binary, logic, products, reductions, shapes, sorting, unary};

macro_rules! of_array {
    (
        $kind:ident, $name:literal $(, $signature:literal)?;
        |$vm:pat_param, $array:ident| $body:expr
    ) => {
        Native::$kind($name, $($signature,)? |vm, args| {
            let $array = Array::read(vm, &args[0])?;
            let $vm = vm;
            Ok($body.into())
        })
    };
}

/// What arrays and scalars both have.
pub(super) static PROPERTIES: &[Native] = &[
    of_array!(property, "shape"; |_, array| Value::tuple(array.shape().iter().copied())),
    of_array!(property, "T"; |_, array| array.transpose().into_result()),
    of_array!(property, "size"; |_, array| array.size()),
    of_array!(property, "ndim"; |_, array| array.rank()),
    of_array!(property, "dtype"; |_, array| Value::object(array.dtype())),
    of_array!(property, "real"; |vm, array| unary::real(vm, &array)?.into_result()),
    of_array!(property, "imag"; |vm, array| unary::imaginary(vm, &array)?.into_result()),
    of_array!(function, "tolist", "self"; |vm, array| array.to_list(vm)?),
    of_array!(function, "item", "self"; |vm, array| array.item(vm)?),
    of_array!(function, "flatten", "self"; |_, array| array.copy().flat()),
    Native::function("astype", "self, dtype", |vm, args| {
        Ok(Array::read(vm, &args[0])?
            .cast(vm, Dtype::read(&args[1])?)?
            .into_result())
    }),
];

static IN_PLACE: &[Native] = &[
    Native::function("fill", "self, value", |vm, args| {
        let array = args.receiver::<Array>()?;
        let value = Array::from_values(vm, &[], args.rest(1), array.dtype())?;
        array.assign(vm, &value).map(|()| Value::None)
    }),
    Native::function("sort", "self, axis?", |vm, args| {
        let sorted = sorting::sort(vm, args)?;
        args.receiver::<Array>()?
            .assign(vm, &sorted)
            .map(|()| Value::None)
    }),
];

impl Array {
    /// Only an array with no dimensions converts to a number.
    fn as_scalar(&self) -> Result<Value> {
        if self.rank() > 0 {
            let message = "only 0-dimensional arrays can be converted to Python scalars";
            return Err(Exception::type_error(message));
        }
        Ok(self.scalar_at(self.offset))
    }
}

impl Object for Array {
    fn type_name(&self) -> &'static str {
        "ndarray"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        vm.nested(|vm| print::repr(vm, self))
    }

    fn str(&self, vm: &mut Vm) -> Result<String> {
        vm.nested(|vm| print::str(vm, self))
    }

    fn format(&self, vm: &mut Vm, spec: &str) -> Result<String> {
        let scalar = self.as_scalar().map_err(|_| {
            Exception::type_error("unsupported format string passed to numpy.ndarray.__format__")
        })?;
        vm.nested(|vm| vm.format(&scalar, spec))
    }

    fn plain(&self) -> Option<Value> {
        (self.rank() == 0)
            .then(|| Some(self.buffer.data.borrow().number(self.offset)?.built_in()))?
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[
            PROPERTIES,
            reductions::METHODS,
            shapes::METHODS,
            products::METHODS,
            unary::METHODS,
            sorting::METHODS,
            IN_PLACE,
        ];
        MEMBERS
    }

    fn priority(&self) -> u8 {
        3
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        binary::operate(vm, op, left, right).map(Some)
    }

    fn update(&self, vm: &mut Vm, op: BinaryOp, other: &Value) -> Result<bool> {
        let result = binary::operate(vm, op, &self.clone().into(), other)?;
        let result = Array::read(vm, &result)?;
        if result.dtype() > self.dtype() {
            let (from, to) = (result.dtype().name(), self.dtype().name());
            return Err(Exception::type_error(format!(
                "Cannot cast ufunc output from dtype('{from}') to dtype('{to}') with casting rule \
                 'same_kind'"
            )));
        }
        if result.shape != self.shape {
            let (own, wanted) = (shape_text(&self.shape), shape_text(&result.shape));
            return Err(Exception::value_error(format!(
                "non-broadcastable output operand with shape {own} doesn't match the broadcast \
                 shape {wanted}"
            )));
        }
        self.assign(vm, &result).map(|()| true)
    }

    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        match unary::operate(vm, op, &self.clone().into())? {
            None => self
                .as_scalar()
                .and_then(|scalar| vm.nested(|vm| vm.unary(op, &scalar)))
                .map(Some),
            result => Ok(result),
        }
    }

    fn round(&self, _: &mut Vm, _: Option<i64>) -> Result<Option<Value>> {
        Err(Exception::type_error(
            "type numpy.ndarray doesn't define __round__ method",
        ))
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        logic::compare(vm, op, left, right).map(Some)
    }

    fn hash(&self, _: &mut Vm) -> Result<i64> {
        Err(Exception::type_error("unhashable type: 'numpy.ndarray'"))
    }

    fn truth(&self, vm: &mut Vm) -> Result<bool> {
        match self.size() {
            1 => self
                .item(vm)
                .and_then(|item| vm.nested(|vm| vm.truth(&item))),
            0 => Err(Exception::value_error(
                "The truth value of an empty array is ambiguous.",
            )),
            _ => Err(Exception::value_error(
                "The truth value of an array with more than one element is ambiguous. Use a.any() \
                 or a.all()",
            )),
        }
    }

    fn to_f64(&self, vm: &mut Vm) -> Result<f64> {
        self.as_scalar()
            .and_then(|scalar| vm.nested(|vm| vm.to_f64(&scalar)))
    }

    fn to_complex(&self, vm: &mut Vm) -> Result<Complex64> {
        self.as_scalar()
            .and_then(|scalar| vm.nested(|vm| vm.to_complex(&scalar)))
    }

    fn length(&self) -> Option<usize> {
        self.shape.first().copied()
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        self.get(vm, index)
    }

    fn set_item(&self, vm: &mut Vm, index: &Value, value: &Value) -> Result<()> {
        self.set(vm, index, value)
    }

    fn contains(&self, vm: &mut Vm, item: &Value) -> Result<Option<bool>> {
        let matches = logic::compare(vm, CompareOp::Equal, &self.clone().into(), item)?;
        Ok(Some(Array::read(vm, &matches)?.to_vec(vm)?.contains(&true)))
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        let length = self
            .length()
            .ok_or_else(|| Exception::type_error("iteration over a 0-d array"))?;
        let (array, mut indices) = (self.clone(), 0..length);
        Ok(Iter::from_fn(move |_| {
            Ok(indices.next().map(|index| array.at(0, index).into_result()))
        }))
    }

    fn to_engine(&self, vm: &mut Vm) -> Result<Option<EngineValue>> {
        let list = self.to_list(vm)?;
        vm.nested(|vm| vm.to_engine(&list))
    }

    /// A view comes back as a copy.
    fn parts(&self) -> Option<Parts> {
        let shape = self.shape.to_vec();
        Some(match &*self.buffer.data.borrow() {
            Data::Object(values) => Parts::new(self.gather(values), move |values| {
                Self::new(&shape, values).into()
            }),
            Data::Bool(items) => numeric_parts(shape, self.gather(items)),
            Data::Int(items) => numeric_parts(shape, self.gather(items)),
            Data::Float(items) => numeric_parts(shape, self.gather(items)),
            Data::Complex(items) => numeric_parts(shape, self.gather(items)),
        })
    }
}

fn numeric_parts<T: super::Element + Send + Sync + 'static>(
    shape: Vec<usize>,
    items: Vec<T>,
) -> Parts {
    Parts::new(Vec::new(), move |_| {
        Array::new(&shape, items.clone()).into()
    })
}
