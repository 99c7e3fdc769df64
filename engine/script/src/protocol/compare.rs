//! Comparisons.

use std::cmp::Ordering;

use axiom_core::budget;

use super::operators::{objects_among, plain_pair};
use crate::vm::{base_and_derived, class_of};
use crate::{CompareOp, Dict, DictKind, Exception, Result, Value, Vm};

/// The order of two real numbers as CPython holds them. `None` if one is `nan`.
fn order_as_held(left: &Value, right: &Value) -> Option<Ordering> {
    const EXACT_IN_A_DOUBLE: u64 = 1 << f64::MANTISSA_DIGITS;
    match (left.as_double(), right.as_double()) {
        (Some(a), Some(b)) => a.partial_cmp(&b),
        (Some(_), None) => order_as_held(right, left).map(Ordering::reverse),
        (None, Some(double)) => match left {
            Value::Int(small) if small.unsigned_abs() <= EXACT_IN_A_DOUBLE => {
                (*small as f64).partial_cmp(&double)
            }
            _ => left.as_rational()?.partial_cmp(&double),
        },
        (None, None) => match (left, right) {
            (Value::Fraction(a), Value::Fraction(b)) => {
                budget::charge(u64::from(a.denom().significant_bits()) / 256);
                Some((***a).cmp(b))
            }
            (Value::Fraction(a), _) => (***a).partial_cmp(&*right.integer()?),
            (_, Value::Fraction(_)) => order_as_held(right, left).map(Ordering::reverse),
            (Value::BigInt(a), Value::BigInt(b)) => {
                budget::charge(u64::from(a.significant_bits()) / 4096);
                Some((***a).cmp(b))
            }
            (Value::BigInt(big), _) => Some(big.cmp0()),
            (_, Value::BigInt(big)) => Some(big.cmp0().reverse()),
            _ => Some(left.small_integer()?.cmp(&right.small_integer()?)),
        },
    }
}

/// The order by exact values, where an exact float meets anything but a bare double.
fn exact_order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Float(_), _) | (_, Value::Float(_)) => None,
        (Value::ExactFloat(_), _) | (_, Value::ExactFloat(_)) => {
            match (left.exact(), right.exact()) {
                (Some(left), Some(right)) => Some(left.compare(&right)),
                _ => Some(left.as_rational()?.cmp(&right.as_rational()?)),
            }
        }
        _ => None,
    }
}

/// The order of small integers, of short strings and of short tuples of them. They are the usual
/// keys of a sort, a heap or a dictionary, and need no call and no charge.
#[inline]
fn order_of_keys(left: &Value, right: &Value) -> Option<Ordering> {
    const SHORT: usize = 64;
    let of_scalars = |left: &Value, right: &Value| match (left, right) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Str(a), Value::Str(b)) if a.len() <= SHORT => Some((***a).cmp(b)),
        _ => None,
    };
    let (Value::Tuple(a), Value::Tuple(b)) = (left, right) else {
        return of_scalars(left, right);
    };
    if a.len() > SHORT || a.class().is_some() || b.class().is_some() {
        return None;
    }
    for (first, second) in a.iter().zip(b.iter()) {
        match of_scalars(first, second)? {
            Ordering::Equal => {}
            order => return Some(order),
        }
    }
    Some(a.len().cmp(&b.len()))
}

impl Vm<'_> {
    /// `bool(left op right)`.
    #[inline(always)]
    pub fn holds(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(op.holds(a.cmp(b))),
            (Value::Float(a), Value::Float(b)) => Ok(op.holds_partially(a.partial_cmp(b))),
            (Value::Str(a), Value::Str(b)) if a.len() == 1 && b.len() == 1 => {
                Ok(op.holds(a.as_bytes()[0].cmp(&b.as_bytes()[0])))
            }
            _ => self.holds_in_general(op, left, right),
        }
    }

    #[inline(never)]
    fn holds_in_general(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        if let Some(order) = order_of_keys(left, right) {
            return Ok(op.holds(order));
        }
        let answer = self.compare(op, left, right)?;
        self.truth(&answer)
    }

    /// Whether they are one object, or equal: the test that containers apply.
    #[inline]
    pub fn equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            _ => Ok(left.is(right) || self.holds_in_general(CompareOp::Equal, left, right)?),
        }
    }

    /// `left op right`, which for a library's objects need not be a `bool`.
    pub fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
        let has_methods =
            |value: &Value| class_of(value).is_some() || matches!(value, Value::Object(_));
        if (has_methods(left) || has_methods(right))
            && let Some(answer) = self.compare_objects(op, left, right)?
        {
            return Ok(answer);
        }
        let holds = match self.compare_built_in(op, left, right)? {
            Some(holds) => holds,
            None if op.is_equality() => left.is(right) == (op == CompareOp::Equal),
            None => return Err(unordered(op, left, right)),
        };
        Ok(holds.into())
    }

    #[inline(never)]
    fn compare_objects(
        &mut self,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (op, left, right) = match base_and_derived(left, right) {
            Some(_) => (op.reflected(), right, left),
            None => (op, left, right),
        };
        if let Some(answer) = self.compare_by_method(op, left, right)? {
            return Ok(Some(answer));
        }
        for object in objects_among(left, right) {
            self.require_definite(object)?;
            if let Some(answer) = self.nested(|vm| object.compare(vm, op, left, right))? {
                return Ok(Some(answer));
            }
        }
        if let Some(answer) = self.compare_by_method(op.reflected(), right, left)? {
            return Ok(Some(answer));
        }
        plain_pair(left, right)
            .map(|(left, right)| self.compare(op, &left, &right))
            .transpose()
    }

    fn compare_by_method(
        &mut self,
        op: CompareOp,
        value: &Value,
        other: &Value,
    ) -> Result<Option<Value>> {
        let answer = self.special_operator(value, op.symbol_and_method().1, other)?;
        if answer.is_none()
            && op == CompareOp::NotEqual
            && let Some(equal) = self.special_operator(value, "__eq__", other)?
        {
            return Ok(Some((!self.truth(&equal)?).into()));
        }
        Ok(answer)
    }

    fn compare_built_in(
        &mut self,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<bool>> {
        let as_asked = |are_equal: bool| {
            op.is_equality()
                .then_some(are_equal == (op == CompareOp::Equal))
        };
        Ok(match (left, right) {
            (Value::Int(a), Value::Int(b)) => Some(op.holds(a.cmp(b))),
            (Value::Str(a), Value::Str(b)) => {
                budget::charge(a.len().min(b.len()) as u64 / 1024);
                Some(op.holds((***a).cmp(b)))
            }
            (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
                Some(self.nested(|vm| vm.compare_sequences(op, left, right))?)
            }
            (Value::Complex(a), Value::Complex(b)) => as_asked(a == b),
            (Value::Complex(complex), real) | (real, Value::Complex(complex))
                if real.is_number() =>
            {
                as_asked(
                    complex.im == 0.0
                        && order_as_held(&complex.re.into(), real) == Some(Ordering::Equal),
                )
            }
            _ if left.is_number() && right.is_number() => {
                let in_python = op.holds_partially(order_as_held(left, right));
                let holds = exact_order(left, right).map_or(in_python, |order| op.holds(order));
                if holds != in_python {
                    self.note_exactness("a comparison");
                }
                Some(holds)
            }
            (Value::Set(a), Value::Set(b)) => Some(self.nested(|vm| vm.compare_sets(op, a, b))?),
            (Value::Dict(a), Value::Dict(b)) => match (&a.kind, &b.kind) {
                (DictKind::Counter, DictKind::Counter) => {
                    Some(self.nested(|vm| vm.compare_counters(op, a, b))?)
                }
                _ => as_asked(self.nested(|vm| vm.are_equal_dicts(a, b))?),
            },
            (Value::Range(a), Value::Range(b)) => {
                let starts_alike = (0..a.length().min(2)).all(|index| a.at(index) == b.at(index));
                as_asked(a.length() == b.length() && starts_alike)
            }
            (Value::Method(a), Value::Method(b)) => {
                as_asked(a.receiver.is(&b.receiver) && a.function.is(&b.function))
            }
            _ => None,
        })
    }

    /// The first items that differ decide. Comparing them may change a list, so none is borrowed.
    fn compare_sequences(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let item = |sequence: &Value, index: usize| match sequence {
            Value::List(list) => list.get(index),
            Value::Tuple(tuple) => tuple.get(index).map(Value::share),
            _ => None,
        };
        if op.is_equality() && self.length(left)? != self.length(right)? {
            return Ok(op == CompareOp::NotEqual);
        }

        let mut index = 0;
        loop {
            match (item(left, index), item(right, index)) {
                (Some(a), Some(b)) if self.equal(&a, &b)? => index += 1,
                (Some(_), Some(_)) if op.is_equality() => return Ok(op == CompareOp::NotEqual),
                (Some(a), Some(b)) => return self.holds(op, &a, &b),
                (a, b) => return Ok(op.holds(a.is_some().cmp(&b.is_some()))),
            }
            self.tick();
        }
    }

    fn are_equal_dicts(&mut self, left: &Dict, right: &Dict) -> Result<bool> {
        if left.length() != right.length() {
            return Ok(false);
        }
        if let (DictKind::Ordered, DictKind::Ordered) = (&left.kind, &right.kind) {
            for ((first, _), (second, _)) in left.pairs().iter().zip(&right.pairs()) {
                if !self.equal(first, second)? {
                    return Ok(false);
                }
            }
        }
        for (key, value) in left.pairs() {
            match right.get(self, &key)? {
                Some(other) if self.equal(&value, &other)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

#[cold]
fn unordered(op: CompareOp, left: &Value, right: &Value) -> Exception {
    let (symbol, first, second) = (
        op.symbol_and_method().0,
        left.type_name(),
        right.type_name(),
    );
    if objects_among(left, right).next().is_some() {
        return Exception::unsupported(format!("`{symbol}` between `{first}` and `{second}`"));
    }
    Exception::type_error(format!(
        "'{symbol}' not supported between instances of '{first}' and '{second}'"
    ))
}
