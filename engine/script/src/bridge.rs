//! Between scripts and formulas: values in both directions, and calls of our verbs.

use axiom_algebra::approximate;
use axiom_core::{Expr, Func, Number, call};
use axiom_eval::{Renderer, Request, operators};
use axiom_grammar::{Comparison, Vocabulary};

use crate::{
    Args, BinaryOp, CompareOp, EngineValue, Exception, Iter, Native, Object, Parts, Result, Value,
    Vm, builtins,
};

/// A finite double as the decimal that Python prints for it, marked as inexact.
fn inexact(double: f64) -> Option<Expr> {
    if double.is_infinite() {
        return Some(Expr::infinity() * Expr::int(double.signum() as i64));
    }
    let text = format!("{double:e}");
    let (mantissa, exponent) = text.split_once('e')?;
    let places = mantissa
        .split_once('.')
        .map_or(0, |(_, places)| places.len());
    let digits = Number::from(mantissa.replace('.', "").parse::<i64>().ok()?);
    let scale = Number::from(10).pow(exponent.parse::<i64>().ok()? - places as i64);
    Some(approximate(&(digits * scale).into(), 0))
}

impl Vm<'_> {
    /// The same value for formulas, if they have one.
    pub fn to_engine(&mut self, value: &Value) -> Result<Option<EngineValue>> {
        Ok(match value {
            Value::Bool(truth) => Some((*truth).into()),
            Value::Int(small) => Some((*small).into()),
            Value::Float(double) => inexact(*double).map(Into::into),
            Value::Complex(complex) => {
                let parts = inexact(complex.re)
                    .zip(inexact(complex.im))
                    .filter(|_| complex.is_finite());
                parts.map(|(real, imaginary)| (real + imaginary * Expr::i()).into())
            }
            Value::Str(text) => Some((&***text).into()),
            Value::List(_) | Value::Tuple(_) | Value::Range(_) => {
                self.items_to_engine(value)?.map(EngineValue::list)
            }
            Value::Set(_) => self.items_to_engine(value)?.map(EngineValue::set),
            Value::Object(object) => self.nested(|vm| object.to_engine(vm))?,
            _ => {
                self.evaluator.read_decimals |= matches!(value, Value::ExactFloat(_));
                value
                    .as_rational()
                    .map(|number| Number::from(number).into())
            }
        })
    }

    /// A list that contains itself has no such value, and formulas bound the size of theirs.
    fn items_to_engine(&mut self, container: &Value) -> Result<Option<Vec<EngineValue>>> {
        const MAX_NESTING: usize = 64;
        if self.length(container)? as u64 > axiom_eval::MAX_LIST_ITEMS as u64
            || self.converted_depth >= MAX_NESTING
        {
            return Ok(None);
        }
        let items = self.collect(container)?;
        axiom_core::budget::charge(items.len() as u64);
        self.converted_depth += 1;
        let converted = items.iter().map(|item| self.to_engine(item)).collect();
        self.converted_depth -= 1;
        converted
    }

    /// A value of formulas, as a script sees it. A finite set becomes a list, which keeps its order.
    pub fn from_engine(&mut self, value: &EngineValue) -> Result<Value> {
        Ok(match value {
            EngineValue::Expr(expr) if let Some(truth) = expr.as_bool() => truth.into(),
            EngineValue::Expr(expr)
                if let Some(whole) = expr.as_number().and_then(Number::to_integer) =>
            {
                whole.into()
            }
            EngineValue::Expr(expr) => (self.libraries.symbolic)(expr.clone()),
            EngineValue::List(items) | EngineValue::Set(items) => {
                crate::heap::reserve_items(items.len());
                let items = items
                    .iter()
                    .map(|item| self.nested(|vm| vm.from_engine(item)));
                items.collect::<Result<Vec<_>>>()?.into()
            }
            EngineValue::Text(text) => (&**text).into(),
            EngineValue::Report(report) => self.from_engine(&report.value)?,
            _ => Value::object(Carried(value.clone())),
        })
    }

    fn require_engine(&mut self, value: &Value) -> Result<EngineValue> {
        let value = match value {
            Value::Iterator(_) => &self.collect(value)?.into(),
            _ => value,
        };
        let converted = self.to_engine(value)?;
        converted.ok_or_else(|| {
            Exception::unsupported(format!(
                "a `{}` as the argument of a verb",
                value.type_name()
            ))
        })
    }

    /// A call of a verb by the script itself. The reply shows its conditions.
    pub(crate) fn call_verb(&mut self, name: &str, args: Args) -> Result<Value> {
        if let Some(answer) = self.borrowed_call(name, args)? {
            return Ok(answer);
        }
        let arguments = args
            .values
            .iter()
            .map(|value| self.require_engine(value))
            .collect::<Result<_>>()?;
        let keywords = args
            .keywords
            .iter()
            .map(|(name, value)| Ok((name.to_string(), self.require_engine(value)?)));
        let keywords = keywords.collect::<Result<_>>()?;
        let answer = self.evaluator.call_named(Request {
            name,
            values: arguments,
            keywords,
            ..Request::default()
        })?;
        if let Some(written) = WrittenNumber::of(&answer) {
            return Ok(Value::object(written));
        }
        let answer = self.from_engine(&answer)?;
        crate::borrowed::mark_answer(name, args, &answer);
        Ok(answer)
    }

    /// `left op right` as a formula computes it, if formulas have that operator.
    pub(crate) fn formula_operation(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (left, right) = (self.require_engine(left)?, self.require_engine(right)?);
        let result = match op {
            BinaryOp::Add => operators::sum(vec![left, right])?,
            BinaryOp::Subtract => operators::sum(vec![left, operators::negate(right)?])?,
            BinaryOp::Multiply => operators::product(vec![left, right])?,
            BinaryOp::Divide => {
                operators::product(vec![left, self.evaluator.power(&right, &(-1).into())?])?
            }
            BinaryOp::Power => self.evaluator.power(&left, &right)?,
            _ => return Ok(None),
        };
        self.from_engine(&result).map(Some)
    }

    /// Whether a call with more arguments than Python's function takes means our verb of that name,
    /// as in `sum(k^2, k, 1, 10)`.
    pub(crate) fn is_verb_behind(&self, native: &'static Native, args: Args) -> bool {
        self.is_lenient
            && args.keywords.is_empty()
            && builtins::find(native.name).is_some_and(|built_in| std::ptr::eq(built_in, native))
            && self.evaluator.is_function(native.name)
    }

    /// Refuses to let a function that a formula has called branch on a variable of that formula.
    pub(crate) fn require_definite(&mut self, object: &dyn Object) -> Result<()> {
        if self.refuses_symbolic_tests
            && object
                .to_engine(self)?
                .is_some_and(|value| !value.symbols().is_empty())
        {
            return Err(axiom_core::Error::unsolved(
                "a script's function tests an argument that has no value yet",
            )
            .into());
        }
        Ok(())
    }

    /// What a name means in a formula: a definition, a constant, or else a symbol.
    pub(crate) fn formula_name(&mut self, name: &str) -> Result<Value> {
        let value = self.evaluator.look_up(name)?;
        self.from_engine(&value)
    }

    /// `left == right` as an argument of a verb, where it states an equation.
    pub(crate) fn equation(&mut self, left: &Value, right: &Value) -> Result<Value> {
        if (matches!(left, Value::Object(_)) || matches!(right, Value::Object(_)))
            && let (Some(left), Some(right)) = (self.to_engine(left)?, self.to_engine(right)?)
        {
            // It is not decided yet, since the verb may make its variable complex.
            let equation = match (left.scalar(), right.scalar()) {
                (Ok(left), Ok(right)) if !(left - right).is_constant() => {
                    call(Func::Equal, [left, right])
                }
                _ => {
                    return self.from_engine(
                        &operators::relation(&left, Comparison::Equal, &right)?.into(),
                    );
                }
            };
            return Ok(Value::object(Carried(equation.into())));
        }
        self.compare(CompareOp::Equal, left, right)
    }
}

/// A rational that a verb gives in a form of its own, such as `2^2*3`. It computes as the number.
#[derive(Clone)]
struct WrittenNumber {
    number: Number,
    text: String,
    report: EngineValue,
}

impl WrittenNumber {
    fn of(answer: &EngineValue) -> Option<Self> {
        let EngineValue::Report(report) = answer else {
            return None;
        };
        Some(Self {
            text: report.written.as_ref()?.0.clone(),
            number: report.value.scalar().ok()?.as_number()?.clone(),
            report: answer.clone(),
        })
    }
}

impl Object for WrittenNumber {
    fn type_name(&self) -> &'static str {
        "number"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(self.text.clone())
    }

    fn plain(&self) -> Option<Value> {
        Some(match self.number.to_integer() {
            Some(whole) => whole.into(),
            None => Value::fraction(self.number.rational().into_owned()),
        })
    }

    fn to_engine(&self, _: &mut Vm) -> Result<Option<EngineValue>> {
        Ok(Some(self.report.clone()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// One of our verbs, as a value.
#[derive(Clone)]
struct Verb(String);

pub fn verb_named(name: &str) -> Value {
    Value::object(Verb(name.to_owned()))
}

impl Object for Verb {
    fn type_name(&self) -> &'static str {
        "verb"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(self.0.clone())
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        vm.call_verb(&self.0, args)
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// A table of the request. A column is a list, of floats if any of its numbers is not whole.
struct Table(String);

pub fn table_named(name: &str) -> Value {
    Value::object(Table(name.to_owned()))
}

impl Table {
    fn column(&self, vm: &mut Vm, heading: Option<&str>) -> Result<Value> {
        let column = vm.evaluator.column(&self.0, heading)?;
        let numbers = column
            .rationals()
            .ok()
            .filter(|numbers| !numbers.iter().all(Number::is_integer));
        match numbers {
            Some(numbers) => Ok(Value::list(
                numbers
                    .iter()
                    .map(|number| Value::exact_float(&number.rational())),
            )),
            None => vm.from_engine(&column),
        }
    }
}

impl Object for Table {
    fn type_name(&self) -> &'static str {
        "table"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(format!("<table {}>", self.0))
    }

    fn attribute(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        self.column(vm, Some(name)).map(Some)
    }

    fn get_item(&self, vm: &mut Vm, heading: &Value) -> Result<Value> {
        let heading = heading
            .as_str()
            .ok_or_else(|| Exception::unsupported("a row of a table"))?;
        self.column(vm, Some(heading))
    }

    fn iterate(&self, vm: &mut Vm, _: &Value) -> Result<Iter> {
        let column = self.column(vm, None)?;
        vm.iterate(&column)
    }
}

/// A value of formulas that Python has no type for: a quantity, a function or a family of solutions.
#[derive(Clone)]
struct Carried(EngineValue);

impl Object for Carried {
    fn type_name(&self) -> &'static str {
        match self.0 {
            EngineValue::Quantity(_) => "quantity",
            EngineValue::Function(_) => "function",
            EngineValue::Expr(_) => "equation",
            _ => "solutions",
        }
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        Ok(Renderer::new(vm.evaluator.options).text(&self.0)?)
    }

    fn priority(&self) -> u8 {
        u8::MAX
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        vm.formula_operation(op, left, right)
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let order = operators::order(&vm.require_engine(left)?, &vm.require_engine(right)?)?;
        Ok(Some(op.holds(order).into()))
    }

    fn truth(&self, _: &mut Vm) -> Result<bool> {
        Err(Exception::unsupported(format!(
            "the truth of `{}`",
            self.type_name()
        )))
    }

    fn iterate(&self, vm: &mut Vm, _: &Value) -> Result<Iter> {
        let items = self.0.items()?.iter().map(|item| vm.from_engine(item));
        Ok(Iter::over(items.collect::<Result<_>>()?))
    }

    fn is_callable(&self) -> bool {
        matches!(self.0, EngineValue::Function(_))
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        let (EngineValue::Function(function), []) = (&self.0, args.keywords) else {
            return Err(Exception::unsupported(format!(
                "this call of `{}`",
                self.type_name()
            )));
        };
        let arguments = args
            .values
            .iter()
            .map(|value| vm.require_engine(value))
            .collect::<Result<_>>()?;
        let answer = vm.evaluator.invoke(function, arguments)?;
        vm.from_engine(&answer)
    }

    fn to_engine(&self, _: &mut Vm) -> Result<Option<EngineValue>> {
        Ok(Some(self.0.clone()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
