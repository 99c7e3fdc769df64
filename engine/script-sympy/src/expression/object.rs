//! A term as an object of Python: its operators and conversions.

use axiom_core::{Func, Number};
use axiom_script::{
    Args, BinaryOp, CompareOp, Complex64, EngineValue, Exception, Iter, Object, Parts, Result,
    Table, UnaryOp, Value, Vm, hash_of_rational,
};

use crate::bridge::Bridge;
use crate::convert::{self, operand};
use crate::term::{
    Constant, DOUBLE_BITS, Head, SortKey, Term, abs, and, bits_for_digits, call, not, or, pow,
    relation,
};
use crate::{calculus, sets};

impl Object for Term {
    fn type_name(&self) -> &'static str {
        self.class_name()
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        if self.has_float() {
            vm.note_double();
        }
        Ok(self.to_string())
    }

    fn format(&self, vm: &mut Vm, spec: &str) -> Result<String> {
        if !self.is_number() || !spec.ends_with(['f', 'e', 'E', 'g', 'G', '%']) && !self.is_scalar()
        {
            let kind = self.class_name();
            return Err(Exception::type_error(format!(
                "unsupported format string passed to {kind}.__format__"
            )));
        }
        if let Some(places) = spec
            .strip_prefix('.')
            .and_then(|rest| rest.strip_suffix('f')?.parse().ok())
        {
            return fixed(self, places);
        }
        match self.as_integer() {
            Some(whole) => vm.format(&whole.into(), spec),
            None => self
                .to_f64(vm)
                .and_then(|double| vm.format(&double.into(), spec)),
        }
    }

    fn is_instance(&self, class: &str) -> bool {
        match class {
            "Basic" => true,
            "Expr" => self.is_expression(),
            "Atom" => self.args().is_empty(),
            "Number" => self.is_scalar() || self.is_infinity() || self.is(Constant::NaN),
            "Rational" => self.as_rational().is_some(),
            "Integer" => self.as_integer().is_some(),
            "Symbol" => self.as_symbol().is_some(),
            "Function" => self.is_function(),
            "Relational" => self.as_relation().is_some(),
            "Set" => self.is_set(),
            _ => class == self.class_name(),
        }
    }

    fn plain(&self) -> Option<Value> {
        match self.head() {
            Head::Rational(number) => Some(match number.to_integer() {
                Some(whole) => whole.into(),
                None => Value::fraction(number.rational().into_owned()),
            }),
            Head::Float(value, _) => Some(value.as_float().to_f64().into()),
            _ => None,
        }
    }

    fn members(&self) -> Table {
        if self.is_set() {
            super::SET_MEMBERS
        } else {
            super::MEMBERS
        }
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok(name
            .strip_prefix("is_")
            .and_then(|quality| super::qualities::ask(self, quality)))
    }

    fn priority(&self) -> u8 {
        2
    }

    fn binary(
        &self,
        _: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let Some((a, b)) = operand(left).zip(operand(right)) else {
            return Ok(None);
        };
        // An integer takes Python's truth values for 0 and 1.
        let [a, b] = [(left, a), (right, b)].map(|(value, term)| match value {
            Value::Bool(truth) if self.as_integer().is_some() => Term::int((*truth).into()),
            _ => term,
        });
        if a.is_set() && b.is_set() {
            return Ok(Some(sets::operate(op, &a, &b)?.into()));
        }
        Ok(Some(operate(op, &a, &b)?.into()))
    }

    fn unary(&self, _: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        Ok(Some(match op {
            UnaryOp::Invert if is_logical(self) => not(self).into(),
            _ if !self.is_expression() => return Ok(None),
            UnaryOp::Invert => return Ok(None),
            UnaryOp::Negate => (-self).into(),
            UnaryOp::Plus => self.into(),
            UnaryOp::Abs => abs(self).into(),
            UnaryOp::Floor => rounded(Func::Floor, self)?.into(),
            UnaryOp::Ceil => rounded(Func::Ceil, self)?.into(),
            UnaryOp::Truncate if self.is_negative() => rounded(Func::Ceil, self)?.into(),
            UnaryOp::Truncate => rounded(Func::Floor, self)?.into(),
        }))
    }

    fn round(&self, _: &mut Vm, digits: Option<i64>) -> Result<Option<Value>> {
        Ok(Some(round(self, digits)?.into()))
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let side = |value: &Value| match value {
            Value::Set(set) => set
                .members()
                .iter()
                .map(operand)
                .collect::<Option<Vec<_>>>()
                .map(sets::finite),
            _ => operand(value),
        };
        let Some((a, b)) = side(left).zip(side(right)) else {
            return Ok(None);
        };
        if op.is_equality() {
            return Ok(Some(((a == b) == (op == CompareOp::Equal)).into()));
        }
        // Python turns `1 > x` round, because the number does not know the expression.
        match left.downcast::<Term>() {
            Some(_) => Ok(Some(ordering(&a, op, &b)?.into())),
            None => Ok(Some(ordering(&b, op.reflected(), &a)?.into())),
        }
    }

    fn hash(&self, vm: &mut Vm) -> Result<i64> {
        match self.head() {
            Head::Rational(number) => Ok(hash_of_rational(&number.rational())),
            Head::Float(value, _) => vm.hash(&value.as_float().to_f64().into()),
            // A small set of symbols then lists them by name.
            Head::Symbol(symbol) => Ok(symbol.name.bytes().fold(0, |hash: i64, byte| {
                hash.wrapping_mul(32).wrapping_add(byte.into())
            })),
            _ => Ok(self
                .as_bool()
                .map_or((self.fingerprint() >> 1) as i64, i64::from)),
        }
    }

    fn truth(&self, _: &mut Vm) -> Result<bool> {
        match self.as_bool() {
            Some(truth) => Ok(truth),
            None if self.as_relation().is_none() => {
                Ok(!self.is_zero() && !self.is(Constant::EmptySet))
            }
            None if self.is_constant() => Err(Exception::unsupported(format!("deciding {self}"))),
            None => Err(Exception::type_error(format!(
                "cannot determine truth value of Relational: {self}"
            ))),
        }
    }

    fn to_f64(&self, vm: &mut Vm) -> Result<f64> {
        match Object::to_complex(self, vm)? {
            number if number.im == 0.0 => Ok(number.re),
            _ => Err(Exception::type_error("Cannot convert complex to float")),
        }
    }

    fn to_complex(&self, _: &mut Vm) -> Result<Complex64> {
        let [re, im] = digits(self, DOUBLE_BITS)?;
        Ok(Complex64::new(re.to_f64(), im.to_f64()))
    }

    fn length(&self) -> Option<usize> {
        sets::members(self).map(<[Term]>::len)
    }

    fn contains(&self, vm: &mut Vm, item: &Value) -> Result<Option<bool>> {
        if !self.is_set() {
            return Ok(None);
        }
        let condition = sets::contains(self, &convert::term(vm, item)?)?;
        let undecided = || Exception::unsupported(format!("deciding {condition}"));
        condition.as_bool().map(Some).ok_or_else(undecided)
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        match sets::members(self) {
            Some(members) => Ok(Iter::over(members.iter().map(Value::from).collect())),
            None if self.is_set() => Err(Exception::unsupported("iteration over an infinite set")),
            None => Err(Exception::type_error(format!(
                "'{}' object is not iterable",
                self.class_name()
            ))),
        }
    }

    fn get_item(&self, _: &mut Vm, _: &Value) -> Result<Value> {
        Err(Exception::type_error(format!(
            "'{}' object is not subscriptable",
            self.class_name()
        )))
    }

    fn is_callable(&self) -> bool {
        matches!(self.head(), Head::Lambda)
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        match self.view() {
            (Head::Lambda, [variables, _])
                if variables.args().len() == args.rest(0).len() && args.keywords().is_empty() =>
            {
                Ok(super::functions::apply_lambda(self, &convert::terms(vm, args.rest(0))?).into())
            }
            _ => Err(Exception::type_error(format!(
                "'{}' object is not callable",
                self.class_name()
            ))),
        }
    }

    fn to_engine(&self, _: &mut Vm) -> Result<Option<EngineValue>> {
        Ok(engine_value(self))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

/// The same value for formulas, if they can hold it.
pub fn engine_value(term: &Term) -> Option<EngineValue> {
    let each = |items: &[Term]| items.iter().map(engine_value).collect::<Option<Vec<_>>>();
    if let Some(members) = sets::members(term) {
        return each(members).map(EngineValue::set);
    }
    if matches!(term.head(), Head::Tuple) {
        return each(term.args()).map(EngineValue::list);
    }
    // Only the analytic bridge carries an undefined function, and it takes every symbol as real.
    let is_analytic = term.any(&|node| matches!(node.head(), Head::Applied(_)))
        && term.free_symbols().iter().all(Term::is_real);
    let mut bridge = if is_analytic {
        Bridge::analytic()
    } else {
        Bridge::new()
    };
    let expr = bridge.lower(term);
    let is_stand_in = |node: &axiom_core::Expr| {
        node.as_symbol()
            .is_some_and(|symbol| symbol.name.starts_with('#'))
    };
    if expr.is_undefined() || expr.any(&is_stand_in) {
        return None;
    }
    Some(
        if term.has_float() {
            // A float of the default precision is shown at the request's.
            let bits = term.float_bits().filter(|bits| *bits != DOUBLE_BITS);
            axiom_algebra::approximate(&expr, bits.map_or(0, crate::term::digits_for_bits))
        } else {
            expr
        }
        .into(),
    )
}

fn is_logical(term: &Term) -> bool {
    term.is_condition() || term.as_symbol().is_some()
}

/// `a op b`, for operands that are no sets.
pub fn operate(op: BinaryOp, a: &Term, b: &Term) -> Result<Term> {
    let (symbol, _) = op.symbol_and_stem();
    let bitwise = a.as_integer().zip(b.as_integer());
    Ok(match (op, bitwise) {
        (BinaryOp::And, _) if is_logical(a) && is_logical(b) => and([a.clone(), b.clone()]),
        (BinaryOp::Or, _) if is_logical(a) && is_logical(b) => or([a.clone(), b.clone()]),
        _ if !a.is_expression() || !b.is_expression() => {
            let (a, b) = (a.class_name(), b.class_name());
            return Err(Exception::unsupported(format!(
                "`{symbol}` of `{a}` and `{b}`"
            )));
        }
        (BinaryOp::Add, _) => (a + b).or_rational_value(),
        (BinaryOp::Subtract, _) => a - b,
        (BinaryOp::Multiply, _) => a * b,
        (BinaryOp::Divide, _) => a / b,
        (BinaryOp::Modulo | BinaryOp::FloorDivide, _) if b.is_zero() => {
            return Err(Exception::zero_division(
                "integer division or modulo by zero",
            ));
        }
        (BinaryOp::Modulo, _) => call(Func::Mod, [a.clone(), b.clone()]),
        (BinaryOp::FloorDivide, _) => call(Func::Floor, [a / b]),
        (BinaryOp::And, Some((a, b))) => (a & b).into(),
        (BinaryOp::Or, Some((a, b))) => (a | b).into(),
        (BinaryOp::Xor, Some((a, b))) => (a ^ b).into(),
        (BinaryOp::ShiftLeft, Some((_, count))) if count >= 0 => a * pow(2, b),
        (BinaryOp::ShiftRight, Some((_, count))) if count >= 0 => {
            call(Func::Floor, [a / pow(2, b)])
        }
        (BinaryOp::Power | BinaryOp::Xor, _) => pow(a, b),
        _ => return Err(Exception::unsupported(format!("`{symbol}` of expressions"))),
    })
}

/// `a < b` and the like, which numbers that are not real do not allow.
pub fn ordering(a: &Term, op: CompareOp, b: &Term) -> Result<Term> {
    for side in [a, b]
        .into_iter()
        .filter(|side| !side.is_scalar() && !side.is_infinity())
    {
        if !side.is_expression() {
            return Err(Exception::unsupported(format!(
                "an order of `{}`",
                side.class_name()
            )));
        }
        if side.is(Constant::NaN) {
            return Err(Exception::type_error("Invalid NaN comparison"));
        }
        if side.is_constant() && side.satisfies(axiom_core::Facts::REAL) == Some(false) {
            return Err(Exception::type_error(format!(
                "Invalid comparison of non-real {side}"
            )));
        }
    }
    Ok(relation(a, op, b))
}

/// The real and imaginary parts of a number, which may hold integrals and sums.
fn digits(term: &Term, bits: u32) -> Result<[rug::Float; 2]> {
    if !term.is_number() {
        return Err(Exception::type_error("Cannot convert expression to float"));
    }
    let value = if term.is_constant() {
        term.clone()
    } else {
        calculus::doit(term)?
    };
    value
        .digits(bits)
        .ok_or_else(|| Exception::unsupported(format!("the digits of {term}")))
}

fn rounded(function: Func, term: &Term) -> Result<rug::Integer> {
    if !term.is_number() {
        return Err(Exception::type_error("Cannot convert symbols to int"));
    }
    match term.satisfies(axiom_core::Facts::REAL) {
        Some(false) => Err(Exception::type_error(format!(
            "Cannot convert {term} to int"
        ))),
        _ => call(function, [calculus::doit(term)?])
            .as_integer()
            .ok_or_else(|| Exception::unsupported(format!("rounding {term}"))),
    }
}

/// The integer nearest to `term*10**places`, with halves to even. A float counts as what it shows.
fn scaled_to_integer(term: &Term, places: i64) -> Result<rug::Integer> {
    let shifted = term.rationalized() * pow(10, places) + Number::HALF;
    let above = rounded(Func::Floor, &shifted)?;
    let is_half = shifted.as_integer().is_some();
    Ok(if is_half && above.is_odd() {
        above - 1
    } else {
        above
    })
}

/// `round(term, places)`: an integer, or a float that has just the digits that are left.
pub fn round(term: &Term, places: Option<i64>) -> Result<Term> {
    if term.is_unbounded() {
        return Ok(term.clone());
    }
    if term.is_constant() && !term.is_real() {
        let (re, im) = crate::rewrite::real_and_imaginary(term)?;
        if re.is_real() && im.is_real() {
            return Ok(round(&re, places)? + round(&im, places)? * Term::i());
        }
    }
    let whole = scaled_to_integer(term, places.unwrap_or(0))?;
    let value = Term::from(whole.clone()) / pow(10, places.unwrap_or(0));
    if places.is_none() || term.as_integer().is_some() {
        return Ok(value);
    }
    let own = term.float_bits().unwrap_or(DOUBLE_BITS);
    let shown = bits_for_digits(whole.abs().to_string().len() as u32);
    Ok(value.evalf(match value.as_integer() {
        Some(_) => own,
        None if term.has_float() => shown.min(own),
        None => shown,
    }))
}

/// The format `.Nf`, with every digit right.
fn fixed(term: &Term, places: u16) -> Result<String> {
    let places = usize::from(places);
    let digits = scaled_to_integer(term, places as i64)?.abs().to_string();
    let digits = format!("{digits:0>width$}", width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if term.is_negative() { "-" } else { "" };
    Ok(format!(
        "{sign}{whole}{}{fraction}",
        if places == 0 { "" } else { "." }
    ))
}

/// What `default_sort_key` gives.
impl Object for SortKey {
    fn type_name(&self) -> &'static str {
        "tuple"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a sort key"))
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(left
            .downcast::<Self>()
            .zip(right.downcast())
            .map(|(a, b)| op.holds(a.cmp(b)).into()))
    }
}
