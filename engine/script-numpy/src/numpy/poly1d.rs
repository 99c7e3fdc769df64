//! `np.poly1d`.

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Iter, Native, Object, Parts, Result, Table, UnaryOp,
    Value, Vm,
};

use super::binary::{ADD, DIVIDE, MULTIPLY, SUBTRACT};
use super::polynomials::{self, aligned, coefficients};
use super::products::convolution;
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number, print};

pub static CLASSES: &[Native] = &[Native::class("poly1d", "c_or_r, r?", |vm, args| {
    let mut given = coefficients(vm, &args[0])?;
    if vm.flag(args.get(1), false)? {
        given = polynomials::from_roots(vm, &given)?;
    }
    Polynomial::of(vm, &given)
})];

/// There is at least one coefficient.
pub struct Polynomial(pub Array);

impl Polynomial {
    pub fn of(vm: &mut Vm, coefficients: &Array) -> Result<Value> {
        Ok(Value::object(Self(polynomials::trimmed(vm, coefficients)?)))
    }
}

impl Object for Polynomial {
    fn type_name(&self) -> &'static str {
        "poly1d"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        if self.0.dtype() == Dtype::Object {
            return Err(Exception::unsupported("printing a `poly1d` of objects"));
        }
        Ok(format!(
            "poly1d({})",
            print::layout(vm, &self.0, ", ", "array(".len(), 1)?
        ))
    }

    /// Two lines, of which the upper has the exponents.
    fn str(&self, vm: &mut Vm) -> Result<String> {
        let (mut upper, mut lower) = (String::new(), String::new());
        for (coefficient, power) in self.0.floats(vm)?.into_iter().zip((0..self.0.size()).rev()) {
            if coefficient.to_bits() == 0 && self.0.size() > 1 {
                continue;
            }
            lower += match (lower.is_empty(), coefficient.is_sign_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            lower += &vm.format(&coefficient.abs().into(), ".4g")?;
            lower += if power > 0 { " x" } else { "" };
            if power > 1 {
                upper += &format!("{}{power}", " ".repeat(lower.len() - upper.len()));
                lower += &" ".repeat(upper.len() - lower.len() - 1);
            }
        }
        if lower.len() > 70 {
            return Err(Exception::unsupported("printing a `poly1d` this long"));
        }
        let upper = if upper.is_empty() { " ".into() } else { upper };
        Ok(format!("{upper}\n{lower}"))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::function("deriv", "self, m?", polynomials::derivative),
            Native::function("integ", "self, m?", polynomials::integral),
        ]];
        MEMBERS
    }

    fn attribute(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok(match name {
            "c" | "coef" | "coeffs" | "coefficients" => Some(self.0.clone().into()),
            "r" | "roots" => Some(polynomials::roots(vm, &self.0)?.into()),
            "o" | "order" => self.length().map(Value::from),
            _ => None,
        })
    }

    fn priority(&self) -> u8 {
        2
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if left.downcast::<Number>().is_some() {
            return Err(Exception::unsupported("a NumPy scalar before a `poly1d`")
                .with_hint("put it after"));
        }
        let (a, b) = (coefficients(vm, left)?, coefficients(vm, right)?);
        let is_by_scalar = Number::of(right).is_some();
        let result = match op {
            BinaryOp::Add => aligned(vm, &ADD, &a, &b)?,
            BinaryOp::Subtract => aligned(vm, &SUBTRACT, &a, &b)?,
            BinaryOp::Multiply => convolution(vm, &a, &b)?,
            BinaryOp::Divide if is_by_scalar => DIVIDE.apply(vm, &a, &b)?,
            BinaryOp::Divide if !left.is_number() => {
                return polynomials::divide(vm, Args::new(&[left.clone(), right.clone()]))
                    .map(Some);
            }
            BinaryOp::Power if is_by_scalar => (0..Array::read_count(vm, right)?)
                .try_fold(Array::filled(&[1], 1_i64), |power, _| {
                    convolution(vm, &a, &power)
                })?,
            _ => return Ok(None),
        };
        Self::of(vm, &result).map(Some)
    }

    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        if op != UnaryOp::Negate {
            return Ok(None);
        }
        let negated = MULTIPLY.apply(vm, &self.0, &Array::filled(&[], -1_i64))?;
        Self::of(vm, &negated).map(Some)
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (Some(Self(left)), Some(Self(right)), true) =
            (left.downcast(), right.downcast(), op.is_equality())
        else {
            return Ok(None);
        };
        let (left, right) = (left.to_list(vm)?, right.to_list(vm)?);
        vm.compare(op, &left, &right).map(Some)
    }

    /// Its degree.
    fn length(&self) -> Option<usize> {
        Some(self.0.size() - 1)
    }

    /// The coefficient of a power.
    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let coefficient = match usize::try_from(vm.integer(index)?) {
            Ok(power) if power < self.0.size() => self.0.flip(0).at(0, power),
            _ => Array::zeros(&[], self.0.dtype()),
        };
        Ok(coefficient.into_result())
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(Iter::over(self.0.scalars()))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        match (args.rest(0), args.keywords()) {
            ([x], []) => polynomials::evaluate(vm, &self.0, x),
            _ => Err(Exception::type_error("a poly1d takes one argument")),
        }
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::new(vec![self.0.clone().into()], |parts| {
            parts[0]
                .downcast()
                .cloned()
                .map(|array| Value::object(Self(array)))
                .into()
        }))
    }
}
