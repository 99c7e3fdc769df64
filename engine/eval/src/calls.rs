//! What a call means: a user's function, a verb, a function of the table, a product, or an unknown
//! function.

use axiom_core::{Code, Error, Expr, Func, Guarded, Result, UnknownFunction, notes};
use axiom_grammar::{Node, Span, Syntax};

use crate::control::Signal;
use crate::value::{ForeignBody, Function, Pattern, Value};
use crate::{Evaluator, operators};

const MAX_CALL_DEPTH: usize = 20_000;
const MAX_MEMO_ENTRIES: usize = 1_000_000;

impl Evaluator<'_> {
    pub(crate) fn call(&mut self, name: &str, arguments: &[Node], span: Span) -> Result<Value> {
        let stem = name.trim_end_matches('\'');
        let order = (name.len() - stem.len()) as u32;
        if let Some(Value::Function(function)) = self.bound(stem).cloned().map(Value::plain) {
            let values = self.values(arguments)?;
            return if order == 0 {
                self.invoke(&function, values)
            } else {
                self.invoke_derivative(&function, order, &values)
            };
        }

        if let ([point], Some((_, variable, solution))) = (
            arguments,
            self.trials.iter().find(|trial| trial.0 == stem).cloned(),
        ) {
            let derivative = axiom_core::nth_derivative(&solution, &variable, order.into())?;
            return Ok(
                axiom_algebra::refine(&derivative.subs(&variable, &self.scalar(point)?))?.into(),
            );
        }
        if let Some(factor) = self.as_product(name, arguments) {
            return operators::product(vec![self.look_up(name)?.plain(), self.value(factor)?]);
        }

        // Counting takes two arguments, so with one these letters are free for a sequence.
        let is_sequence =
            matches!(name, "C" | "P") && arguments.len() == 1 && self.allows_unknown_functions;
        if !is_sequence && let Some(answer) = self.call_built_in(name, arguments, span) {
            return answer;
        }
        if self.may_be_unknown_function(stem) && !arguments.is_empty() {
            let values = arguments
                .iter()
                .map(|argument| self.scalar(argument))
                .collect::<Result<Vec<_>>>()?;
            let mut orders = vec![0; values.len()];
            orders[0] = order;
            return Ok(Expr::unknown(
                UnknownFunction {
                    name: stem.into(),
                    orders,
                },
                values,
            )
            .into());
        }

        Err(self.unknown_function(name))
    }

    /// `None` if no verb and no function of the table has this name.
    pub(crate) fn call_built_in(
        &mut self,
        name: &str,
        arguments: &[Node],
        span: Span,
    ) -> Option<Result<Value>> {
        if let Some(verb) = self.verbs.select(self, name, arguments) {
            return Some(verb.call(self, name, arguments, span));
        }
        let named = Func::named(name).next()?;
        Some(
            match Func::named(name).find(|function| function.accepts(arguments.len())) {
                Some(function) => self.apply_to_nodes(function, arguments),
                None => Err(Error::bad_argument(format!(
                    "{} does not take {} arguments",
                    named.name(),
                    arguments.len()
                ))),
            },
        )
    }

    /// A few verbs that are spelled like `name`, the closest first.
    pub fn nearest_verbs(&self, name: &str) -> Vec<&'static str> {
        self.verbs.nearest(name)
    }

    /// What the reply calls the method of an answer that this verb gave.
    pub fn method_of(&self, name: &str) -> &'static str {
        self.verbs.find(name).map_or("evaluate", |verb| verb.name())
    }

    pub(crate) fn unknown_function(&self, name: &str) -> Error {
        let error = Error::new(Code::UnknownName, format!("unknown function `{name}`"));
        error.with_hint(match self.verbs.nearest(name).as_slice() {
            _ if let Some(recipe) = self.verbs.recipe(name) => format!("write {recipe}"),
            [] => format!("define it first, as in {name}(x) := …, or see help()"),
            names => format!("did you mean {}?", names.join(" or ")),
        })
    }

    fn may_be_unknown_function(&self, name: &str) -> bool {
        let stem = name
            .split('_')
            .next()
            .unwrap_or(name)
            .trim_end_matches(|part: char| part.is_ascii_digit());
        self.allows_unknown_functions
            && (stem.len() <= 1 || matches!(stem, "theta" | "phi" | "psi" | "omega" | "rho"))
    }

    /// The other factor, if `name(…)` is a product.
    pub(crate) fn as_product<'node>(
        &self,
        name: &str,
        arguments: &'node [Node],
    ) -> Option<&'node Node> {
        let [factor] = arguments else { return None };
        let is_known = || self.is_built_in(name);
        match self.bound(name) {
            Some(Value::Function(_)) => None,
            _ if self.may_be_unknown_function(name)
                || self.trials.iter().any(|trial| trial.0 == name) =>
            {
                None
            }
            Some(value)
                if value.scalar().is_ok_and(Expr::is_constant)
                    && (name.len() == 1 || !is_known()) =>
            {
                Some(factor)
            }
            _ if name.len() == 1 && !matches!(name, "f" | "g" | "h") && !is_known() => {
                notes::warn(format!(
                    "{name}(…) is read as a product, since {name} is not a function"
                ));
                Some(factor)
            }
            _ => None,
        }
    }

    /// Calls a verb on values, whatever its name is bound to. A variable among them can be the
    /// verb's variable.
    pub fn call_verb(&mut self, name: &str, values: Vec<Value>) -> Result<Value> {
        let verb = self
            .verbs
            .find(name)
            .expect("the source names a verb of the table");
        self.with_quoted(values, |evaluator, nodes| {
            verb.call(evaluator, name, nodes, Span::default())
        })
        .map_err(|error| Error {
            span: None,
            ..error
        })
    }

    /// Runs `work` on nodes that evaluate to `values`. Their names cannot be typed.
    pub(crate) fn with_quoted<T>(
        &mut self,
        values: Vec<Value>,
        work: impl FnOnce(&mut Self, &[Node]) -> T,
    ) -> T {
        self.scoped(|evaluator| {
            let mut nodes = Vec::new();
            for value in values {
                let name = format!("#{}", evaluator.locals.len());
                evaluator.bind_local(&name, value);
                nodes.push(Node::new(Syntax::Name(name), Span::default()));
            }
            work(evaluator, &nodes)
        })
    }

    /// A function of one argument acts on each item of a list.
    fn apply_to_nodes(&mut self, function: Func, arguments: &[Node]) -> Result<Value> {
        if matches!(function, Func::And | Func::Or) {
            return self.connect(function, arguments);
        }
        let values = self.values(arguments)?;
        match values.as_slice() {
            [Value::Quantity(quantity)]
                if matches!(function, Func::Abs | Func::Floor | Func::Ceil) =>
            {
                if function == Func::Abs {
                    values[0].without_readings()?;
                }
                values[0]
                    .try_map(&mut |_| self.apply(function, std::slice::from_ref(&quantity.amount)))
            }
            [list @ Value::List(items)]
                if items.iter().all(|item| !matches!(item, Value::Quantity(_))) =>
            {
                list.without_units()?.try_map(&mut |item| {
                    self.apply(function, &[Value::from(item).scalar()?.clone()])
                })
            }
            _ => Ok(self
                .apply(function, &Value::from(values).scalars()?)?
                .into()),
        }
    }

    /// `and` and `or` stop at the first part that settles them.
    fn connect(&mut self, function: Func, parts: &[Node]) -> Result<Value> {
        let mut open = Vec::new();
        for part in parts {
            match self.operand_of(function, part)? {
                settled if settled.as_bool() == Some(function == Func::Or) => {
                    return Ok(settled.into());
                }
                condition => open.push(condition),
            }
        }
        Ok(self.apply(function, &open)?.into())
    }

    /// An alternative keeps the holes that its formula has lost, since they are not those of the
    /// others: `x^2/x = 0 or x = 5`.
    fn operand_of(&mut self, connective: Func, node: &Node) -> Result<Expr> {
        if connective == Func::And {
            return self.condition(node);
        }
        let Guarded {
            value: (condition, domain),
            when,
        } =
            self.guarded(|evaluator| evaluator.with_domain(|evaluator| evaluator.condition(node)))?;
        // Where this alternative has no value, another may hold.
        self.keep(when.into_iter().map(|condition| match condition {
            axiom_core::Condition::Exists(predicate) => predicate.into(),
            other => other,
        }));
        if domain.is_empty() {
            return Ok(condition);
        }

        let shown = axiom_algebra::Domain::of(&condition);
        let mut parts: Vec<Expr> = domain
            .conditions()
            .filter(|hole| shown.conditions().all(|known| known != *hole))
            .cloned()
            .collect();
        if parts.is_empty() {
            return Ok(condition);
        }
        parts.push(condition);
        axiom_algebra::checked_call(Func::And, &parts)
    }

    /// The value of a user's function at these arguments.
    pub fn invoke(&mut self, function: &Function, arguments: Vec<Value>) -> Result<Value> {
        if let Some(body) = &function.foreign {
            return self.invoke_foreign(&**body, arguments);
        }
        if arguments.len() != function.parameters.len() {
            let (wanted, given) = (function.parameters.len(), arguments.len());
            return Err(Error::bad_argument(format!(
                "the function takes {wanted} arguments, but got {given}"
            )));
        }
        if self.call_depth >= MAX_CALL_DEPTH {
            return Err(Error::limit(format!("calls nest deeper than the limit of {MAX_CALL_DEPTH}"))
                .with_hint("a recursion needs a start and a number to count down from; rsolve finds a closed form"));
        }

        let constant = |value: &Value| {
            value
                .scalar()
                .ok()
                .filter(|expr| expr.is_constant())
                .cloned()
        };
        let key = function.memo.and_then(|serial| {
            Some((
                serial,
                arguments.iter().map(constant).collect::<Option<Vec<_>>>()?,
            ))
        });
        if let Some(known) = key.as_ref().and_then(|key| self.memo.get(key)) {
            return Ok(known.clone());
        }

        self.call_depth += 1;
        let result = self.scoped(|evaluator| {
            evaluator.frame = evaluator.locals.len();
            for (name, value) in function.captured.iter() {
                let value = evaluator.as_set_aside(value)?;
                evaluator.bind_local(name, value);
            }
            let body = evaluator.choose_case(function, arguments)?;
            let value = stacker::maybe_grow(8 << 20, 32 << 20, || evaluator.value(body))?;
            Ok(
                if let Some(Signal::Return(returned)) = evaluator.signal.take() {
                    returned
                } else {
                    value
                },
            )
        });
        self.call_depth -= 1;

        if let (Some(key), Ok(value)) = (key, &result)
            && self.memo.len() < MAX_MEMO_ENTRIES
        {
            self.memo.insert(key, Value::clone(value));
        }
        result
    }

    /// Such a call holds a whole interpreter on the stack, so it counts as many.
    fn invoke_foreign(&mut self, body: &dyn ForeignBody, arguments: Vec<Value>) -> Result<Value> {
        const WEIGHT: usize = 100;
        if self.call_depth >= MAX_CALL_DEPTH {
            return Err(Error::limit(
                "formulas and scripts call each other too deeply",
            ));
        }
        self.call_depth += WEIGHT;
        let result = stacker::maybe_grow(16 << 20, 48 << 20, || body.call(self, arguments));
        self.call_depth -= WEIGHT;
        result
    }

    /// Binds the parameters of the first case that fits, and returns its body.
    fn choose_case<'function>(
        &mut self,
        function: &'function Function,
        arguments: Vec<Value>,
    ) -> Result<&'function Node> {
        if function.cases.is_empty() {
            self.locals
                .extend(function.parameters.iter().cloned().zip(arguments));
            return Ok(&function.body);
        }
        let fits = |(pattern, value): (&Pattern, &Value)| match pattern {
            Pattern::Fixed(fixed) => value.scalar().is_ok_and(|value| {
                value == fixed
                    || value.is_constant()
                        && value.as_number().is_none()
                        && axiom_algebra::is_zero(&(value - fixed)) == Some(true)
            }),
            Pattern::Name(..) => true,
        };
        let case = function
            .cases
            .iter()
            .find(|(patterns, _)| patterns.iter().zip(&arguments).all(fits));
        let (patterns, body) = case
            .ok_or_else(|| Error::undefined("the function is not defined for these arguments"))?;
        let earlier = function
            .cases
            .iter()
            .take_while(|(known, _)| !std::ptr::eq(known, patterns));
        for (skipped, _) in earlier {
            self.keep(differs_from(skipped, &arguments)?.map(axiom_core::Condition::Holds));
        }

        for (pattern, value) in patterns.iter().zip(arguments) {
            if let Pattern::Name(name, shift) = pattern {
                self.bind_local(
                    name,
                    if *shift == 0 {
                        value
                    } else {
                        (value.scalar()? - *shift).into()
                    },
                );
            }
        }
        Ok(body)
    }

    /// `f'(a)` for a function that the user defined.
    fn invoke_derivative(
        &mut self,
        function: &Function,
        order: u32,
        arguments: &[Value],
    ) -> Result<Value> {
        let [point] = arguments else {
            return Err(Error::bad_argument(
                "a prime needs a function of one variable",
            ));
        };
        let variable = Expr::bound_variable(
            function.parameters.first().map_or("x", |name| name),
            axiom_core::Facts::REAL,
        );
        let (Guarded { value: body, when }, _) = self.with_domain(|evaluator| {
            evaluator.guarded(|evaluator| evaluator.invoke(function, vec![variable.clone().into()]))
        })?;
        let left = self.conditions_after(&when, &[(variable.clone(), point.scalar()?.clone())])?;
        self.keep(left);

        body.try_map(&mut |expr| {
            let Guarded { value: found, when } = notes::guarded(|| {
                axiom_calculus::derivative_with_holes(expr, &variable, order.into())
            });
            let ((slope, holes), pairs) = (found?, [(variable.clone(), point.scalar()?.clone())]);
            if holes
                .iter()
                .any(|hole| axiom_algebra::decide(&hole.subs_all(&pairs)) == Some(false))
            {
                return Err(Error::undefined(
                    "the function has no derivative at this point",
                ));
            }
            let left = self.conditions_after(&when, &pairs)?;
            self.keep(left);
            axiom_algebra::refine(&slope.subs_all(&pairs))
        })
    }
}

/// The condition that symbolic arguments miss a case with fixed ones. `None` if they are sure to.
fn differs_from(patterns: &[Pattern], arguments: &[Value]) -> Result<Option<Expr>> {
    let mut differences = Vec::new();
    for (pattern, argument) in patterns.iter().zip(arguments) {
        let Pattern::Fixed(fixed) = pattern else {
            continue;
        };
        match argument.scalar() {
            Ok(value) if value.as_number().is_none() || value == fixed => {
                differences.push(axiom_core::call(Func::NotEqual, [value, fixed]))
            }
            _ => return Ok(None),
        }
    }

    let differs = axiom_core::call(Func::Or, differences);
    match axiom_algebra::decide(&differs) {
        Some(true) => Ok(None),
        None if !differs.is_constant() => Ok(Some(differs)),
        _ => Err(Error::unsolved(format!(
            "could not decide whether {differs}"
        ))),
    }
}
