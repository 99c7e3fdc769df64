//! Random variables and Markov chains.

use axiom_algebra::Matrix;
use axiom_applied::probability::Family;
use axiom_chance::Law;
use axiom_chance::markov::Chain;
use axiom_core::{Condition as Taken, Error, Expr, Facts, Func, Guarded, Result, exp, notes};
use axiom_eval::verb::Natural;
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::Node;
use axiom_solve::conjuncts;

use super::figures::short;
use super::laws;
use super::random_formulas::{Event, Random};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["distributed"],
        summary: "Declares independent random variables, also written X, Y ~ law; mean, var, std, \
            cov, correlation, skewness, kurtosis, pdf, cdf, quantile and median take \
            formulas in them",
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
        summary: "The one distribution that a Markov chain keeps; rows add up to 1, or \
            for rates to 0",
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
        summary: "The expected time from each state to a target, counted from 0, or else \
            to absorption",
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
        ("finite" | "categorical", _) => {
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
            continue;
        }
        if parents.is_random(need) {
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
        let assumed = notes::assumptions();
        if assumed
            .iter()
            .flat_map(Expr::symbols)
            .any(|symbol| symbol.to_string() == name)
        {
            return Err(Error::bad_argument(format!(
                "something is assumed of {name}, so it cannot be given a law"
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
