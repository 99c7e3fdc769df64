//! Between the values of a script and terms.

use axiom_core::Number;
use axiom_script::{Args, CompareOp, Dict, Exception, Object, Result, Set, Value, Vm};
use rug::Integer;

use crate::geometry::Figure;
use crate::matrix::Matrix;
use crate::polys::Poly;
use crate::term::{Head, Term};

/// SymPy's `Tuple` becomes Python's.
impl From<Term> for Value {
    fn from(term: Term) -> Self {
        match term.head() {
            Head::Tuple => Value::tuple(term.args()),
            _ => Value::object(term),
        }
    }
}

impl From<&Term> for Value {
    fn from(term: &Term) -> Self {
        term.clone().into()
    }
}

/// The term for a number of any library, or for a term itself.
pub fn operand(value: &Value) -> Option<Term> {
    Some(match value {
        Value::Object(object) => match value.downcast::<Term>() {
            Some(term) => term.clone(),
            None => operand(&object.plain()?)?,
        },
        Value::Bool(truth) => (*truth).into(),
        Value::Int(small) => Term::int(*small),
        Value::Complex(number) => Term::double(number.re) + Term::double(number.im) * Term::i(),
        _ => match value.as_double() {
            Some(double) => Term::double(double),
            None => value.as_rational()?.into(),
        },
    })
}

/// The term for an argument, which may also be a text, a tuple or a `Poly`.
pub fn term(vm: &mut Vm, value: &Value) -> Result<Term> {
    if let Some(term) = operand(value) {
        return Ok(term);
    }
    if let Some(poly) = value.downcast::<Poly>() {
        return Ok(poly.to_term());
    }
    if let Some(text) = value.as_str() {
        let parsed = crate::expression::parse(vm, text, None)?;
        return vm.nested(|vm| term(vm, &parsed));
    }
    match value.as_sequence() {
        Some(items) => vm.nested(|vm| Ok(Term::tuple(terms(vm, &items)?))),
        None => Err(Exception::unsupported(format!(
            "`{}` as an expression",
            value.type_name()
        ))),
    }
}

/// The term for each argument.
pub fn terms(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    values.iter().map(|value| term(vm, value)).collect()
}

/// The term for an argument that must be no condition, set or tuple.
pub fn expression(vm: &mut Vm, value: &Value) -> Result<Term> {
    match term(vm, value)? {
        term if term.is_expression() => Ok(term),
        term => Err(Exception::unsupported(format!(
            "`{}` as an expression",
            term.class_name()
        ))),
    }
}

/// The expression for each argument.
pub fn expressions(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    values.iter().map(|value| expression(vm, value)).collect()
}

/// The expression for an argument that may be left out.
pub fn expression_or(vm: &mut Vm, value: Option<&Value>, default: impl Into<Term>) -> Result<Term> {
    value.map_or_else(|| Ok(default.into()), |value| expression(vm, value))
}

/// A symbol, or what can be treated as one: an undefined function or a derivative.
pub fn variable(vm: &mut Vm, value: &Value) -> Result<Term> {
    let term = term(vm, value)?;
    match term.head() {
        Head::Symbol(_) | Head::Applied(_) | Head::Derivative => Ok(term),
        _ => Err(Exception::unsupported(format!("`{term}` as a variable"))),
    }
}

/// The variable that is given, or else the only symbol of `subject`.
pub fn variable_of(vm: &mut Vm, value: Option<&Value>, subject: &Term) -> Result<Term> {
    match (value, &subject.free_symbols()[..]) {
        (Some(value), _) => variable(vm, value),
        (None, [only]) => Ok(only.clone()),
        _ => Err(Exception::value_error(format!(
            "specify the variable of {subject}"
        ))),
    }
}

/// Whether a value holds items, and is no text or expression.
pub fn is_collection(value: &Value) -> bool {
    match value {
        Value::Str(_) => false,
        Value::Object(_) => match value.downcast::<Term>() {
            Some(term) => matches!(term.head(), Head::FiniteSet | Head::Range),
            None => value.downcast::<Poly>().is_none() && operand(value).is_none(),
        },
        _ => !value.is_number() && !value.is_none(),
    }
}

/// The items of a collection. Anything else is its own one item.
pub fn items(vm: &mut Vm, value: &Value) -> Result<Vec<Value>> {
    if is_collection(value) {
        vm.collect(value)
    } else {
        Ok(vec![value.clone()])
    }
}

/// The terms of arguments that are given one by one, or in one collection.
pub fn spread(vm: &mut Vm, values: &[Value]) -> Result<Vec<Term>> {
    match values {
        [only] => items(vm, only).and_then(|items| terms(vm, &items)),
        _ => terms(vm, values),
    }
}

/// An integer, of Python or of SymPy.
pub fn integer(value: &Value) -> Result<Integer> {
    let whole = value.as_integer().or_else(|| operand(value)?.as_integer());
    whole.ok_or_else(|| match operand(value) {
        Some(term) if term.is_constant() => {
            Exception::value_error(format!("{term} is not an integer"))
        }
        _ => Exception::unsupported(format!("`{}` in place of an integer", value.type_name())),
    })
}

/// An integer that is not negative and fits a word.
pub fn natural(value: &Value) -> Result<usize> {
    let whole = integer(value)?;
    let count = whole.to_u32().map(|count| count as usize);
    count.ok_or_else(|| Exception::unsupported(format!("{whole} as a count")))
}

/// A rational number.
pub fn rational(value: &Value) -> Result<Number> {
    let number = operand(value).and_then(|term| term.as_rational().cloned());
    number.ok_or_else(|| {
        Exception::unsupported(format!("`{}` in place of a rational", value.type_name()))
    })
}

/// `==` or `!=` for a type whose values equal only their own kind, and have no order.
pub fn compare_as<T: Object + PartialEq>(
    op: CompareOp,
    left: &Value,
    right: &Value,
) -> Option<Value> {
    let are_equal = left.downcast::<T>() == right.downcast::<T>();
    op.is_equality()
        .then(|| (are_equal == (op == CompareOp::Equal)).into())
}

/// Applies `change` to an expression, to each entry of a matrix, or to each measure of a figure.
pub fn map(
    vm: &mut Vm,
    value: &Value,
    mut change: impl FnMut(&Term) -> Result<Term>,
) -> Result<Value> {
    if let Some(figure) = value.downcast::<Figure>() {
        return Ok(figure.try_map(change)?.into());
    }
    match value.downcast::<Matrix>() {
        Some(matrix) => Ok(matrix.grid().try_map(change)?.into()),
        None => Ok(change(&term(vm, value)?)?.into()),
    }
}

/// As [`map`] for the first argument, where `change` is for expressions: it is applied to each side
/// of a relation, and to each member of a tuple or a set.
pub fn map_expressions(
    vm: &mut Vm,
    args: Args,
    change: impl Fn(&Term) -> Result<Term>,
) -> Result<Value> {
    fn inside(term: &Term, change: &dyn Fn(&Term) -> Result<Term>) -> Result<Term> {
        if term.is_expression() {
            change(term)
        } else {
            term.try_map_args(|arg| inside(arg, change))
        }
    }
    map(vm, &args[0], |term| inside(term, &change))
}

/// A `dict` of these pairs.
pub fn dict<K: Into<Value>, V: Into<Value>>(
    vm: &mut Vm,
    pairs: impl IntoIterator<Item = (K, V)>,
) -> Result<Value> {
    let pairs = pairs
        .into_iter()
        .map(|(key, value)| (key.into(), value.into()));
    Ok(Dict::from_pairs(vm, pairs)?.into())
}

/// A `set` of these members.
pub fn set<T: Into<Value>>(vm: &mut Vm, members: impl IntoIterator<Item = T>) -> Result<Value> {
    Ok(Set::from_values(vm, members.into_iter().map(Into::into))?.into())
}

/// The pairs of a `dict`, or of a collection of pairs.
pub fn pairs(vm: &mut Vm, value: &Value) -> Result<Vec<(Value, Value)>> {
    if let Value::Dict(dict) = value {
        return Ok(dict.pairs());
    }
    let mut pairs = Vec::new();
    for item in vm.collect(value)? {
        match item.as_sequence().as_deref() {
            Some([first, second]) => pairs.push((first.clone(), second.clone())),
            _ => return Err(Exception::unsupported("an item that is no pair")),
        }
    }
    Ok(pairs)
}

/// Whether a keyword is given and true.
pub fn flag(vm: &mut Vm, args: Args, name: &str) -> Result<bool> {
    vm.flag(args.keyword(name), false)
}
