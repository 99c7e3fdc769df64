//! Which type answers an operator, and the operators of sequences.

use axiom_core::Error;

use super::{complex, integers};
use crate::borrowed::is_array;
use crate::vm::{CaretUse, base_and_derived, class_of};
use crate::{
    BinaryOp, Dict, DictKind, EngineValue, ExactFloat, Exception, Object, Result, UnaryOp, Value,
    Vm, heap,
};

/// `-number`.
pub fn negated(number: &Value) -> Option<Value> {
    Some(match number {
        Value::Int(small) if let Some(opposite) = small.checked_neg() => opposite.into(),
        Value::Float(double) => (-double).into(),
        Value::ExactFloat(float) => ExactFloat::value(
            -float.double,
            (-float.numerator).into(),
            float.denominator.into(),
            float.steps,
        ),
        Value::Fraction(fraction) => Value::fraction(-rug::Rational::clone(fraction)),
        Value::Complex(complex) => (-**complex).into(),
        _ => (-number.as_integer()?).into(),
    })
}

/// The objects of libraries among two operands, in the order in which they are asked.
pub(super) fn objects_among<'v>(
    left: &'v Value,
    right: &'v Value,
) -> impl Iterator<Item = &'v dyn Object> {
    let mut objects = [left, right].map(|value| match value {
        Value::Object(object) => Some(&***object),
        _ => None,
    });
    if let [Some(first), Some(second)] = objects
        && second.priority() > first.priority()
    {
        objects.swap(0, 1);
    }
    objects.into_iter().flatten()
}

/// The built-in number that a library's object stands in for.
pub(super) fn plain(value: &Value) -> Option<Value> {
    match value {
        Value::Object(object) => object.plain(),
        _ => None,
    }
}

/// The operands as built-in values, if that changes either.
pub(super) fn plain_pair(left: &Value, right: &Value) -> Option<(Value, Value)> {
    match (plain(left), plain(right)) {
        (None, None) => None,
        (first, second) => Some((
            first.unwrap_or_else(|| left.clone()),
            second.unwrap_or_else(|| right.clone()),
        )),
    }
}

impl Vm<'_> {
    /// `left op right`.
    pub fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        if let (&Value::Int(a), &Value::Int(b)) = (left, right)
            && let Some(result) = integers::small(op, a, b)
        {
            return Ok(Value::Int(result));
        }
        if op == BinaryOp::Xor {
            self.note_caret(left, right)?;
        }

        let answer = if left.is_number() && right.is_number() {
            self.arithmetic(op, left, right)?
        } else {
            self.operation_on_objects(op, left, right)?
        };
        answer.ok_or_else(|| mismatch(op, left, right))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
        match (left, right) {
            (Value::Complex(_), _) | (_, Value::Complex(_)) => {
                let result =
                    complex::operation(op, self.to_complex(left)?, self.to_complex(right)?)?;
                Ok(result.map(Value::from))
            }
            (Value::Float(_) | Value::ExactFloat(_), _)
            | (_, Value::Float(_) | Value::ExactFloat(_)) => self.float_operation(op, left, right),
            (Value::Fraction(_), _) | (_, Value::Fraction(_)) => {
                self.fraction_operation(op, left, right)
            }
            _ => self.integer_operation(op, left, right),
        }
    }

    #[inline(never)]
    fn operation_on_objects(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if let (BinaryOp::Modulo, Value::Str(template)) = (op, left) {
            return Ok(Some(self.interpolate(template, right)?.into()));
        }
        if is_array(left) || is_array(right) {
            return self.array_operation(op, left, right).map(Some);
        }
        let stem = op.symbol_and_stem().1;
        if let Some([base, derived]) = base_and_derived(left, right)
            && let reflected = format!("__r{stem}__")
            && let Some(method) = derived.look_up(&reflected)
            && !base
                .look_up(&reflected)
                .is_some_and(|inherited| inherited.is(&method))
            && let Some(answer) = self.special_operator(right, &reflected, left)?
        {
            return Ok(Some(answer));
        }
        if class_of(left).is_some()
            && let Some(answer) = self.special_operator(left, &format!("__{stem}__"), right)?
        {
            return Ok(Some(answer));
        }
        for object in objects_among(left, right) {
            if let Some(answer) = object.binary(self, op, left, right)? {
                return Ok(Some(answer));
            }
        }
        if let Some(class) = class_of(right)
            && !class_of(left).is_some_and(|own| std::rc::Rc::ptr_eq(own, class))
            && let Some(answer) = self.special_operator(right, &format!("__r{stem}__"), left)?
        {
            return Ok(Some(answer));
        }
        if let Some((left, right)) = plain_pair(left, right) {
            return self.binary(op, &left, &right).map(Some);
        }

        match (op, left, right) {
            (_, Value::Set(left), Value::Set(_)) => self.set_operation(op, left, right),
            (_, Value::Dict(left), Value::Dict(right)) => self.dict_operation(op, left, right),
            (BinaryOp::Add, ..) => Ok(concatenated(left, right)),
            (BinaryOp::Multiply, _, count) if count.is_integer() => self.repeated(left, count),
            (BinaryOp::Multiply, count, _) if count.is_integer() => self.repeated(right, count),
            _ => Ok(None),
        }
    }

    /// In a script that may mean a power by `^`, the first operands decide.
    fn note_caret(&mut self, left: &Value, right: &Value) -> Result<()> {
        if left.is_integer() && right.is_integer() {
            self.caret = CaretUse::Integers;
        }
        if !self.is_lenient {
            return Ok(());
        }
        for object in objects_among(left, right)
            .filter(|object| object.plain().is_none() || object.priority() == 2)
        {
            if matches!(object.to_engine(self)?, Some(EngineValue::Expr(expr)) if !expr.is_condition())
            {
                if self.caret == CaretUse::Nothing {
                    self.caret = CaretUse::Expression;
                }
                let message =
                    "`^` is applied both to integers, as exclusive or, and to an expression";
                return Err(Error::new(axiom_core::Code::Ambiguous, message)
                    .with_hint("write `**` for a power")
                    .into());
            }
        }
        Ok(())
    }

    /// `left op= right`. It gives the value to assign.
    pub(crate) fn update(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        let is_in_place = match (left, right) {
            _ if is_array(left) => false,
            (Value::List(list), _)
                if op == BinaryOp::Add
                    && objects_among(left, right).all(|other| other.priority() < 3) =>
            {
                self.extend_list(list, right)?;
                true
            }
            (Value::List(list), _) if op == BinaryOp::Multiply && right.is_integer() => {
                let repeated = self
                    .binary(op, left, right)?
                    .as_sequence()
                    .unwrap_or_default();
                list.edit(|items| *items = repeated);
                true
            }
            (Value::Set(set), Value::Set(_)) if !set.is_frozen => {
                self.update_set_by(op, set, right)?
            }
            (Value::Dict(dict), _) => self.update_dict_by(op, dict, right)?,
            (Value::Object(object), _) => object.update(self, op, right)?,
            (Value::Instance(_), _) => {
                let method = format!("__i{}__", op.symbol_and_stem().1);
                if let Some(answer) = self.special_operator(left, &method, right)? {
                    return Ok(answer);
                }
                false
            }
            _ => false,
        };
        if is_in_place {
            Ok(left.clone())
        } else {
            self.binary(op, left, right)
        }
    }

    fn repeated(&mut self, sequence: &Value, count: &Value) -> Result<Option<Value>> {
        let count = usize::try_from(self.to_i64(count)?).unwrap_or(0);
        if let Value::Str(text) = sequence {
            heap::reserve_bytes(text.len().saturating_mul(count));
            return Ok(Some(text.repeat(count).into()));
        }
        let Some(items) = sequence.as_sequence() else {
            return Ok(None);
        };
        let length = items.len().saturating_mul(count);
        heap::reserve_items(length);
        let mut all = Vec::with_capacity(length);
        all.extend(items.iter().cycle().take(length).map(Value::share));
        Ok(Some(if matches!(sequence, Value::List(_)) {
            all.into()
        } else {
            Value::tuple(all)
        }))
    }

    /// `-value`, `abs(value)`, `math.floor(value)` and the like.
    pub fn unary(&mut self, op: UnaryOp, value: &Value) -> Result<Value> {
        let answer = match value {
            Value::Int(small) if let (UnaryOp::Abs, Some(size)) = (op, small.checked_abs()) => {
                return Ok(Value::Int(size));
            }
            Value::List(_) if matches!(op, UnaryOp::Negate) && is_array(value) => {
                Some(self.array_operation(BinaryOp::Multiply, &Value::Int(-1), value)?)
            }
            Value::Object(object) => match (object.unary(self, op)?, object.plain()) {
                (None, Some(plain)) => Some(self.unary(op, &plain)?),
                (None, None) => {
                    return Err(Exception::unsupported(format!(
                        "`{}` for `{}`",
                        op.method(),
                        object.type_name()
                    )));
                }
                (answer, _) => answer,
            },
            Value::Instance(_) => self.special(value, op.method(), &[])?,
            Value::Dict(counter) if matches!(counter.kind, DictKind::Counter) => {
                let empty = Dict::new(DictKind::Counter).into();
                match op {
                    UnaryOp::Plus => Some(self.binary(BinaryOp::Add, &empty, value)?),
                    UnaryOp::Negate => Some(self.binary(BinaryOp::Subtract, &empty, value)?),
                    _ => None,
                }
            }
            Value::Bool(truth) => Some(self.unary(op, &Value::Int((*truth).into()))?),
            _ if value.is_number() => self.unary_on_number(op, value)?,
            _ => None,
        };

        answer.ok_or_else(|| {
            let name = match op {
                UnaryOp::Negate => "unary -",
                UnaryOp::Plus => "unary +",
                UnaryOp::Invert => "unary ~",
                UnaryOp::Abs => "abs()",
                _ => {
                    return Exception::type_error(format!(
                        "must be real number, not {}",
                        value.type_name()
                    ));
                }
            };
            Exception::type_error(format!(
                "bad operand type for {name}: '{}'",
                value.type_name()
            ))
        })
    }

    fn unary_on_number(&mut self, op: UnaryOp, number: &Value) -> Result<Option<Value>> {
        Ok(match (op, number) {
            (UnaryOp::Negate, _) => negated(number),
            (UnaryOp::Plus, _) => Some(number.clone()),
            (UnaryOp::Invert, Value::Int(small)) => Some(Value::Int(!small)),
            (UnaryOp::Invert, _) => number.as_integer().map(|whole| (!whole).into()),

            (UnaryOp::Abs, Value::Int(small)) if *small >= 0 => Some(Value::Int(*small)),
            (UnaryOp::Abs, Value::Int(_)) => negated(number),
            (UnaryOp::Abs, Value::Float(double)) => Some(double.abs().into()),
            (UnaryOp::Abs, Value::ExactFloat(float)) => {
                let (top, bottom) = (float.numerator.abs(), float.denominator);
                Some(ExactFloat::value(
                    float.double.abs(),
                    top.into(),
                    bottom.into(),
                    float.steps,
                ))
            }
            (UnaryOp::Abs, Value::Complex(complex)) => Some(complex.norm().into()),
            (UnaryOp::Abs, Value::Fraction(fraction)) => {
                Some(Value::fraction(rug::Rational::clone(fraction).abs()))
            }
            (UnaryOp::Abs, _) => number.as_integer().map(|whole| whole.abs().into()),

            (_, Value::Complex(_)) => None,
            _ => Some(self.integer_part(op, number)?),
        })
    }
}

fn concatenated(left: &Value, right: &Value) -> Option<Value> {
    match (left, right) {
        (Value::Str(first), Value::Str(second)) => {
            heap::reserve_bytes(first.len() + second.len());
            Some([&***first, second].concat().into())
        }
        (Value::List(first), Value::List(second)) => {
            heap::reserve_items(first.length() + second.length());
            Some(Value::list(
                first.items().iter().chain(second.items().iter()),
            ))
        }
        (Value::Tuple(first), Value::Tuple(second)) => {
            heap::reserve_items(first.len() + second.len());
            Some(Value::tuple(first.iter().chain(second.iter())))
        }
        _ => None,
    }
}

#[cold]
fn mismatch(op: BinaryOp, left: &Value, right: &Value) -> Exception {
    let (symbol, first, second) = (op.symbol_and_stem().0, left.type_name(), right.type_name());
    let is_sequence =
        |value: &Value| matches!(value, Value::Str(_) | Value::List(_) | Value::Tuple(_));
    let is_foreign =
        |value: &Value| matches!(value, Value::Object(_) | Value::Native(_) | Value::Class(_));
    if is_foreign(left) || is_foreign(right) {
        return Exception::unsupported(format!("`{symbol}` between `{first}` and `{second}`"));
    }

    Exception::type_error(match op {
        BinaryOp::Add if is_sequence(left) => {
            format!("can only concatenate {first} (not \"{second}\") to {first}")
        }
        BinaryOp::Multiply if is_sequence(left) => {
            format!("can't multiply sequence by non-int of type '{second}'")
        }
        BinaryOp::Multiply if is_sequence(right) => {
            format!("can't multiply sequence by non-int of type '{first}'")
        }
        BinaryOp::Power => {
            format!("unsupported operand type(s) for ** or pow(): '{first}' and '{second}'")
        }
        _ => format!("unsupported operand type(s) for {symbol}: '{first}' and '{second}'"),
    })
}
