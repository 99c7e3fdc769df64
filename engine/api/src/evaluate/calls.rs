//! What a call means: a user's function, a verb, a function of the table, a product, or an unknown function.

use axiom_core::{Code, Error, Expr, Func, Result, UnknownFunction, notes};
use axiom_grammar::{Node, Span, Syntax};

use super::{Evaluator, arithmetic};
use crate::value::{Function, Value};
use crate::verbs;

const MAX_CALL_DEPTH: usize = 20_000;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Node], span: Span) -> Result<Value> {
        let stem = name.trim_end_matches('\'');
        let order = (name.len() - stem.len()) as u32;
        match (self.bound(stem).cloned(), arguments) {
            (Some(Value::Function(function)), _) => {
                let values = self.values(arguments)?;
                return if order == 0 {
                    self.invoke(&function, values)
                } else {
                    self.invoke_derivative(&function, order, &values)
                };
            }
            (Some(value), [factor])
                if order == 0 && !self.allows_unknown_functions && value.scalar().is_ok_and(Expr::is_constant) =>
            {
                return arithmetic::product(vec![value.plain(), self.value(factor)?]);
            }
            _ => {}
        }
        if let Some(verb) = verbs::find(name) {
            return verbs::run(verb, self, name, arguments, span);
        }
        if let Some(named) = Func::named(name).next() {
            let function = Func::named(name).find(|function| function.accepts(arguments.len())).ok_or_else(|| {
                Error::bad_argument(format!("{} does not take {} arguments", named.name(), arguments.len()))
            })?;
            return self.apply_to_nodes(function, arguments);
        }
        if self.allows_unknown_functions
            && !arguments.is_empty()
            && stem.trim_end_matches(|c: char| c.is_ascii_digit()).len() <= 1
        {
            let values = arguments.iter().map(|argument| self.scalar(argument)).collect::<Result<Vec<_>>>()?;
            let mut orders = vec![0; values.len()];
            orders[0] = order;
            return Ok(Expr::unknown(UnknownFunction { name: stem.into(), orders }, values).into());
        }
        if let ([factor], 0, 1) = (arguments, order, name.len())
            && !matches!(name, "f" | "g" | "h")
        {
            notes::warn(format!("{name}(…) is read as a product, since {name} is not a function"));
            return arithmetic::product(vec![self.look_up(name)?.plain(), self.value(factor)?]);
        }
        let error = Error::new(Code::UnknownName, format!("unknown function `{name}`"));
        Err(error.with_hint(match verbs::nearest(name).as_slice() {
            [] => format!("define it first, as in {name}(x) := …, or see help()"),
            names => format!("did you mean {}?", names.join(" or ")),
        }))
    }

    /// Calls a verb or a function on values. A variable among them can be the verb's variable.
    pub fn call_verb(&mut self, name: &str, values: Vec<Value>) -> Result<Value> {
        self.scoped(|evaluator| {
            let nodes: Vec<Node> = values.into_iter().map(|value| evaluator.quote(value)).collect();
            match verbs::find(name) {
                Some(verb) => verbs::run(verb, evaluator, name, &nodes, Span::default()),
                None => evaluator.call(name, &nodes, Span::default()),
            }
        })
        .map_err(|error| Error { span: None, ..error })
    }

    /// A node that evaluates to `value` until the enclosing [`Evaluator::scoped`] ends.
    pub fn quote(&mut self, value: Value) -> Node {
        let name = format!("#{}", self.locals.len());
        self.bind_local(&name, value);
        Node::new(Syntax::Name(name), Span::default())
    }

    /// A function of one argument acts on each item of a list.
    fn apply_to_nodes(&mut self, function: Func, arguments: &[Node]) -> Result<Value> {
        let values = self.values(arguments)?;
        if matches!(function, Func::And | Func::Or) {
            let conditions = values.iter().map(|value| value.condition().cloned()).collect::<Result<Vec<_>>>()?;
            return Ok(self.apply(function, &conditions)?.into());
        }
        match values.as_slice() {
            [list @ Value::List(_)] => {
                list.try_map(&mut |item| self.apply(function, &[Value::from(item).scalar()?.clone()]))
            }
            _ => Ok(self.apply(function, &Value::from(values).scalars()?)?.into()),
        }
    }

    pub fn invoke(&mut self, function: &Function, arguments: Vec<Value>) -> Result<Value> {
        if arguments.len() != function.parameters.len() {
            let (wanted, given) = (function.parameters.len(), arguments.len());
            return Err(Error::bad_argument(format!("the function takes {wanted} arguments, but got {given}")));
        }
        if self.call_depth >= MAX_CALL_DEPTH {
            return Err(Error::limit(format!("calls nest deeper than the limit of {MAX_CALL_DEPTH}")));
        }
        self.call_depth += 1;
        let result = self.scoped(|evaluator| {
            evaluator.frame = evaluator.locals.len();
            evaluator.locals.extend(function.captured.iter().cloned());
            evaluator.locals.extend(function.parameters.iter().cloned().zip(arguments));
            stacker::maybe_grow(8 << 20, 32 << 20, || evaluator.value(&function.body))
        });
        self.call_depth -= 1;
        result
    }

    /// `f'(a)` for a function that the user defined.
    fn invoke_derivative(&mut self, function: &Function, order: u32, arguments: &[Value]) -> Result<Value> {
        let [point] = arguments else { return Err(Error::bad_argument("a prime needs a function of one variable")) };
        let variable = Expr::dummy("x", axiom_core::Facts::REAL);
        let (body, _) = self.with_domain(|evaluator| evaluator.invoke(function, vec![variable.clone().into()]))?;
        body.try_map(&mut |expr| {
            axiom_algebra::settle(
                &axiom_core::nth_derivative(expr, &variable, order.into())?.subs(&variable, point.scalar()?),
            )
        })
    }
}
