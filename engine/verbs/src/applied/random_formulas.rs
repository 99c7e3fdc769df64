//! Formulas in random variables as arguments of verbs, and the questions that verbs ask of them.

use axiom_algebra::{Domain, approximate, exact};
use axiom_chance::{Law, Space};
use axiom_core::{
    Condition as Taken, Error, Expr, Func, Guarded, Result, call as function, ln, notes, pow, sqrt,
};
use axiom_eval::verb::{Argument, Given};
use axiom_eval::{Call, Evaluator, Value};
use axiom_grammar::{Node, Syntax};

use super::figures::short;

const MOST_TABULATED: usize = 300;

/// A formula in random variables, with their laws.
pub struct Random {
    pub formula: Expr,
    pub space: Space,
}

impl<'a> Argument<'a> for Random {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        let mut found = false;
        node.walk(&mut |part| {
            found |= part
                .name()
                .is_some_and(|name| evaluator.is_random_name(name))
        });
        found && !matches!(node.syntax, Syntax::List(_) | Syntax::Comprehension(..))
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Self::of_node(call, given.node, |evaluator, node| evaluator.scalar(node))
    }
}

/// A condition on random variables.
pub struct Event(pub Random);

impl<'a> Argument<'a> for Event {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let read =
            |evaluator: &mut Evaluator, node: &Node| evaluator.value(node)?.condition().cloned();
        Random::of_node(call, given.node, read).map(Self)
    }
}

impl Event {
    pub fn or_always(event: Option<Self>) -> Expr {
        event.map_or_else(|| true.into(), |event| event.0.formula)
    }
}

/// Adds the random variables of a formula, each after those that its law mentions.
fn gather(
    evaluator: &mut Evaluator,
    formula: &Expr,
    space: &mut Space,
    path: &mut Vec<Expr>,
) -> Result<()> {
    for variable in formula.symbols() {
        if path.contains(&variable) {
            return Err(Error::bad_argument(format!(
                "the law of {variable} depends on {variable}"
            )));
        }
        let Some(held) = evaluator
            .law_of(&variable)?
            .filter(|_| !space.is_random(&variable))
        else {
            continue;
        };
        let [Value::Text(name), parameters] = held.items()? else {
            continue;
        };
        let parameters = parameters.scalars()?;
        path.push(variable.clone());
        parameters
            .iter()
            .try_for_each(|parameter| gather(evaluator, parameter, space, path))?;
        path.pop();
        space.add(variable, notes::quietly(|| Law::new(name, &parameters))?);
    }
    Ok(())
}

impl Random {
    pub fn of(call: &mut Call, formula: Expr, given: &Expr) -> Result<Self> {
        let mut space = Space::default();
        for part in [&formula, given] {
            gather(call.evaluator, part, &mut space, &mut Vec::new())?;
        }
        Ok(Self { formula, space })
    }

    /// The same formula, with the laws that another needs too.
    pub fn beside(&self, call: &mut Call, other: &Expr) -> Result<Self> {
        Self::of(call, self.formula.clone(), other)
    }

    /// Evaluates a node. A formula that may not hold for some values of its random variables, as that
    /// of `gcd(X, 6)` or `X/X`, gives way to a table of the values.
    fn of_node(
        call: &mut Call,
        node: &Node,
        read: fn(&mut Evaluator, &Node) -> Result<Expr>,
    ) -> Result<Self> {
        let (mut names, mut space) = (Vec::new(), Space::default());
        node.walk(&mut |part| {
            names.extend(
                part.name()
                    .filter(|name| call.evaluator.is_random_name(name)),
            )
        });
        for name in names {
            for variable in call.evaluator.random_variables_of(name) {
                let variable = call.evaluator.symbol(&variable.to_string());
                gather(call.evaluator, &variable, &mut space, &mut Vec::new())?;
            }
        }

        // A function or a list may hold others, which the node does not name.
        let variables = call.evaluator.random_variables();
        let found = call
            .evaluator
            .guarded(|evaluator| evaluator.with_domain(|evaluator| read(evaluator, node)));
        let formula = found.and_then(
            |Guarded {
                 value: (formula, domain),
                 when,
             }| {
                let shown = Domain::of(&formula).defined;
                let lost = domain
                    .defined
                    .into_iter()
                    .filter(|need| !shown.contains(need))
                    .map(Taken::Holds);
                let is_random =
                    |condition: &Taken| variables.iter().any(|x| condition.restricts(x));
                let (random, others): (Vec<_>, Vec<_>) = when.into_iter().partition(is_random);
                let open = random.into_iter().chain(lost.filter(is_random));
                let mut all = space.clone();
                for condition in open {
                    for x in variables.iter().filter(|x| condition.restricts(x)) {
                        gather(call.evaluator, x, &mut all, &mut Vec::new())?;
                    }
                    if !all.is_almost_sure(&condition) {
                        return Err(axiom_eval::found_only_where(&condition));
                    }
                }
                others.into_iter().for_each(notes::condition);
                Ok(formula)
            },
        );
        let formula = match formula {
            Err(error) => tabulated(call.evaluator, node, read, &space).unwrap_or(Err(error))?,
            Ok(formula) => formula,
        };
        Self::of(call, formula, &true.into())
    }

    /// Answers a question.
    pub fn ask(
        &self,
        call: &mut Call,
        question: impl FnOnce(&Space, &Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        call.forget_domain();
        let value = question(&self.space, &self.formula)?;
        let is_special = value.has_inexact()
            || value.calls(|function| matches!(function, Func::Erf | Func::Erfc));
        Ok(if value.is_constant() && is_special {
            approximate(&value, 0)
        } else {
            short(call.options(), value)
        })
    }

    pub fn mean(&self, call: &mut Call) -> Result<Expr> {
        self.ask(call, |space, f| space.expectation(f, &true.into()))
    }

    pub fn variance(&self, call: &mut Call, given: Option<Event>) -> Result<Expr> {
        let given = Event::or_always(given);
        self.beside(call, &given)?
            .ask(call, |space, f| space.covariance(f, f, &given))
    }

    pub fn deviation(&self, call: &mut Call, given: Option<Event>) -> Result<Expr> {
        let variance = self.variance(call, given)?;
        let root = sqrt(exact(&variance));
        Ok(if variance.has_inexact() {
            approximate(&root, 0)
        } else {
            root
        })
    }

    pub fn covariance(&self, call: &mut Call, other: &Self, is_scaled: bool) -> Result<Expr> {
        let (g, always) = (&other.formula, &true.into());
        self.beside(call, g)?.ask(call, |space, f| {
            let covariance = space.covariance(f, g, always)?;
            if !is_scaled {
                return Ok(covariance);
            }
            scaled(
                covariance,
                space.covariance(f, f, always)? * space.covariance(g, g, always)?,
                1,
            )
        })
    }

    /// The central moment over that power of the standard deviation.
    pub fn standard_moment(&self, call: &mut Call, order: i64) -> Result<Expr> {
        self.ask(call, |space, f| {
            scaled(
                space.central_moment(f, order)?,
                space.central_moment(f, 2)?,
                order,
            )
        })
    }

    pub fn density(&self, call: &mut Call, x: &Expr) -> Result<Expr> {
        self.require_fixed(call, x)?;
        self.ask(call, |space, f| space.density(f, x))
    }

    /// `P(f > x)` if `is_upper`, else `P(f <= x)`.
    pub fn tail(&self, call: &mut Call, x: &Expr, is_upper: bool) -> Result<Expr> {
        self.require_fixed(call, x)?;
        let event = if is_upper {
            (&self.formula - x).positive()
        } else {
            self.formula.at_most(x)
        };
        self.ask(call, |space, _| space.probability(&event, &true.into()))
    }

    pub fn quantile(&self, call: &mut Call, level: &Expr) -> Result<Expr> {
        self.ask(call, |space, f| space.quantile(f, level))
    }

    /// Shannon's entropy in nats, of a formula with finitely many values.
    pub fn entropy(&self, call: &mut Call) -> Result<Expr> {
        self.ask(call, |space, f| {
            let terms = space
                .outcomes(f)?
                .into_iter()
                .map(|(_, chance)| -&chance * ln(&chance));
            Ok(axiom_algebra::simplify(&axiom_core::add(terms)))
        })
    }

    fn require_fixed(&self, call: &mut Call, x: &Expr) -> Result<()> {
        if Self::of(call, x.clone(), &true.into())?.space.is_random(x) {
            return Err(call.wrong(1, "a number or a variable that is not random"));
        }
        Ok(())
    }
}

/// A node by cases, from its value at each outcome. `None` unless there are few.
fn tabulated(
    evaluator: &mut Evaluator,
    node: &Node,
    read: fn(&mut Evaluator, &Node) -> Result<Expr>,
    space: &Space,
) -> Option<Result<Expr>> {
    let mut points = vec![Vec::new()];
    for x in Some(space.variables()).filter(|all| !all.is_empty())? {
        let values = notes::quietly(|| space.outcomes(&x)).ok()?;
        if points.len() * values.len() > MOST_TABULATED {
            return None;
        }
        let longer = |point: &Vec<(Expr, Expr)>| {
            Vec::from_iter(
                values
                    .iter()
                    .map(|(value, _)| [&point[..], &[(x.clone(), value.clone())]].concat()),
            )
        };
        points = points.iter().flat_map(longer).collect();
    }

    let case = |point: &Vec<(Expr, Expr)>| {
        let value = evaluator.scoped(|evaluator| {
            point
                .iter()
                .for_each(|(x, value)| evaluator.bind_local(&x.to_string(), value.into()));
            read(evaluator, node)
        })?;
        Ok([
            function(
                Func::And,
                point
                    .iter()
                    .map(|(x, value)| function(Func::Equal, [x, value])),
            ),
            value,
        ])
    };
    Some(
        points
            .iter()
            .map(case)
            .collect::<Result<Vec<_>>>()
            .map(|cases| {
                if cases.iter().any(|[_, value]| value.is_condition()) {
                    return function(
                        Func::Or,
                        cases.into_iter().map(|case| function(Func::And, case)),
                    );
                }
                function(Func::Piecewise, cases.concat())
            }),
    )
}

/// `moment/variance^(order/2)`.
fn scaled(moment: Expr, variance: Expr, order: i64) -> Result<Expr> {
    if variance.is_zero() || variance.has_infinity() {
        return Err(Error::undefined(
            "this needs a variance that is finite and not 0",
        ));
    }
    Ok(axiom_algebra::simplify(
        &(moment / pow(variance, Expr::ratio(order, 2))),
    ))
}
