//! Random variables and Markov chains.

use axiom_algebra::{Domain, Matrix, approximate, exact};
use axiom_applied::probability::Family;
use axiom_chance::markov::Chain;
use axiom_chance::{Law, Space};
use axiom_core::{
    Condition as Taken, Error, Expr, Facts, Func, Guarded, Result, call as function, exp, ln,
    notes, pow, sqrt,
};
use axiom_eval::verb::{Argument, Given, Natural};
use axiom_eval::{Call, Evaluator, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_solve::conjuncts;

use super::figures::short;
use super::laws;

const MOST_TABULATED: usize = 300;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["distributed"],
        summary: "Declares independent random variables, also written X, Y ~ law; mean, var, std, \
            cov, correlation, skewness, kurtosis, pdf, cdf, quantile and median take formulas in them",
        example: ("X, Y ~ Die(6); var(X + Y)", "35/6"),
        forms: &[form!(|call, variables: &Node, law: &Node| declare(
            call, variables, law
        )?)],
    },
    Verb {
        names: &["expectation"],
        summary: "The mean of a formula in random variables, also written E(f) or E(f | given)",
        example: ("X ~ Normal(mu, sigma); E(X^2)", "mu^2 + sigma^2"),
        forms: &[form!(|call, f: Random, given: Option<Event>| {
            let given = Event::or_always(given);
            f.beside(call, &given)?
                .ask(call, |space, f| space.expectation(f, &given))?
        })],
    },
    Verb {
        names: &["prob"],
        summary: "The probability of an event, also written P(event) or P(event | given)",
        example: ("X ~ Exponential(2); P(X > 3 | X > 1)", "exp(-4)"),
        forms: &[form!(|call, event: Event, given: Option<Event>| {
            let (event, given) = (event.0, Event::or_always(given));
            if !event.formula.is_constant() && !event.space.is_random(&event.formula) {
                return Err(Error::bad_argument("the event has no random variable")
                    .with_hint("declare one first, as in X ~ Normal(0, 1); P(X > 1)"));
            }
            event
                .beside(call, &given)?
                .ask(call, |space, event| space.probability(event, &given))?
        })],
    },
    Verb {
        names: &["density"],
        summary: "The density of a formula in random variables at x; without x, its values with \
            their probabilities",
        example: (
            "X, Y ~ Coin(); density(X + Y)",
            "[[0, 1/4], [1, 1/2], [2, 1/4]]",
        ),
        forms: &[form!(|call, f: Random, x: Option<Expr>| match x {
            Some(x) => Value::from(f.density(call, &x)?),
            None if f.space.has_density(&f.formula) => {
                let x = call.evaluator.symbol("x");
                if f.formula.contains(&x) || f.space.has_children(&x) {
                    return Err(Error::bad_argument("name the variable of the density"));
                }
                f.density(call, &x)?.into()
            }
            None => Value::list(
                f.space
                    .outcomes(&f.formula)?
                    .into_iter()
                    .map(|(value, chance)| { vec![value, short(call.options(), chance)] })
            ),
        })],
    },
    Verb {
        names: &["mgf", "moment_generating_function"],
        summary: "The mean of exp(t*f)",
        example: ("X ~ Normal(0, 1); mgf(X, t)", "exp(t^2/2)"),
        forms: &[form!(|call, f: Random, t: Expr| {
            f.ask(call, |space, f| {
                space.expectation(&exp(f * t), &true.into())
            })?
        })],
    },
    Verb {
        names: &["central_moment", "cmoment"],
        summary: "The mean of (f - E(f))^n",
        example: ("X ~ Exponential(1); central_moment(X, 3)", "2"),
        forms: &[form!(|call, f: Random, n: Natural<100>| {
            f.ask(call, |space, f| space.central_moment(f, n.0 as i64))?
        })],
    },
    Verb {
        names: &["stationary_distribution", "steady_state"],
        summary: "The one distribution that a Markov chain keeps; rows add up to 1, or for rates to 0",
        example: (
            "stationary_distribution([[0.9, 0.1], [0.3, 0.7]])",
            "[3/4, 1/4]",
        ),
        forms: &[form!(|chain: Matrix| Chain::new(&chain)?.stationary()?)],
    },
    Verb {
        names: &[
            "hitting_times",
            "absorption_times",
            "mean_first_passage_times",
        ],
        summary: "The expected time from each state to a target, counted from 0, or else to absorption",
        example: ("hitting_times([[1/2, 1/2], [0, 1]], 1)", "[2, 0]"),
        forms: &[form!(|chain: Matrix, targets: Option<Value>| {
            let chain = Chain::new(&chain)?;
            let state = |target: &Expr| target.as_i64().map_or(usize::MAX, |state| state as usize);
            chain.hitting_times(&match targets {
                Some(targets) => targets.scalar_or_scalars()?.iter().map(state).collect(),
                None => chain.absorbing_states()?,
            })?
        })],
    },
    Verb {
        names: &["absorption_probabilities", "absorbing_probabilities"],
        summary: "A row for each other state, with its chance of ending in each absorbing one",
        example: (
            "absorption_probabilities([[1, 0, 0], [1/4, 1/4, 1/2], [0, 0, 1]])",
            "[[1/3, 2/3]]",
        ),
        forms: &[form!(
            |chain: Matrix| Chain::new(&chain)?.absorption_probabilities()?
        )],
    },
    Verb {
        names: &["fundamental_matrix"],
        summary: "The expected visits to each state of an absorbing chain that is not absorbing",
        example: ("fundamental_matrix([[3/4, 1/4], [0, 1]])", "[[4]]"),
        forms: &[form!(
            |chain: Matrix| Chain::new(&chain)?.fundamental_matrix()?
        )],
    },
];

/// A formula in random variables, with their laws.
pub struct Random {
    formula: Expr,
    space: Space,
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
pub struct Event(Random);

impl<'a> Argument<'a> for Event {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let read =
            |evaluator: &mut Evaluator, node: &Node| evaluator.value(node)?.condition().cloned();
        Random::of_node(call, given.node, read).map(Self)
    }
}

impl Event {
    fn or_always(event: Option<Self>) -> Expr {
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
    fn of(call: &mut Call, formula: Expr, given: &Expr) -> Result<Self> {
        let mut space = Space::default();
        for part in [&formula, given] {
            gather(call.evaluator, part, &mut space, &mut Vec::new())?;
        }
        Ok(Self { formula, space })
    }

    /// The same formula, with the laws that another needs too.
    fn beside(&self, call: &mut Call, other: &Expr) -> Result<Self> {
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
            let held = call.evaluator.look_up(name)?;
            gather(call.evaluator, held.scalar()?, &mut space, &mut Vec::new())?;
        }

        let variables = space.variables();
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
                let mut open = random.into_iter().chain(lost.filter(is_random));
                if let Some(open) = open.find(|condition| !space.is_almost_sure(condition)) {
                    return Err(axiom_eval::found_only_where(&open));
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
    fn ask(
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

fn read_law(call: &mut Call, node: &Node) -> Result<Law> {
    let Some((name, arguments)) = node.as_call() else {
        return Err(call.wrong(1, "a distribution, such as Normal(0, 1)"));
    };
    let name = name.to_lowercase();
    if Family::named(&name).is_some() {
        return Ok(laws::written(call.evaluator, node)?.into());
    }
    let values = call.evaluator.values(arguments)?;
    let parameters = match (name.as_str(), &values[..]) {
        ("finite", [outcomes, chances]) if outcomes.items()?.len() == chances.items()?.len() => {
            [outcomes.scalars()?, chances.scalars()?].concat()
        }
        ("finite", [outcomes]) if let count @ 1.. = outcomes.items()?.len() => [
            outcomes.scalars()?,
            vec![Expr::ratio(1, count as i64); count],
        ]
        .concat(),
        ("finite", _) => {
            return Err(Error::bad_argument(
                "write Finite(values), or Finite(values, probabilities)",
            ));
        }
        _ => Value::from(values).scalars()?,
    };
    Law::new(&name, &parameters)
}

/// Declares the variables. What the law needs of its parameters is assumed from here on.
fn declare(call: &mut Call, variables: &Node, law: &Node) -> Result<Value> {
    let Guarded { value: first, when } = notes::guarded(|| read_law(call, law));
    let parents = Random::of(
        call,
        axiom_core::add(first?.parts().1.iter().map(axiom_core::abs)),
        &true.into(),
    )?
    .space;
    for need in when.iter().filter_map(Taken::predicate).flat_map(conjuncts) {
        let need = &parents.in_own_variables(need, &[]);
        let whole = match need.as_call() {
            Some((Func::Equal, [n, rounded])) if rounded.argument_of(Func::Floor) == Some(n) => {
                n.as_symbol()
            }
            _ => None,
        };
        if axiom_algebra::decide(need) == Some(true) {
        } else if parents.is_random(need) {
            if !parents.is_sure(need) {
                return Err(Error::bad_argument(format!(
                    "the law needs {need}, which may not hold"
                ))
                .at(law.span));
            }
        } else if let Some(n) = whole {
            let facts = call.evaluator.symbol(&n.name).facts().and(Facts::INTEGER);
            call.evaluator.redeclare(&n.name, facts)?;
        } else {
            let current =
                |symbol: Expr| (symbol.clone(), call.evaluator.symbol(&symbol.to_string()));
            let need = need.subs_all(&need.symbols().into_iter().map(current).collect::<Vec<_>>());
            call.evaluator.assume(&need)?;
        }
    }

    let law = notes::guarded(|| read_law(call, law)).value?;
    let (family, parameters) = law.parts();
    let held = Value::list([Value::from(family), parameters.into()]);
    let mut declared = Vec::new();
    for node in crate::assumptions::items(variables) {
        let name = node
            .name()
            .ok_or_else(|| call.wrong(0, "a name or a list of names"))?;
        if held
            .symbols()
            .iter()
            .any(|symbol| symbol.to_string() == name)
        {
            return Err(Error::bad_argument(format!(
                "the law of {name} depends on {name}"
            )));
        }
        let held = Guarded {
            value: held.clone(),
            when: Vec::new(),
        };
        declared.push(call.evaluator.declare_random(name, law.facts(), held)?);
    }
    Ok(crate::calculus::as_point(&declared))
}
