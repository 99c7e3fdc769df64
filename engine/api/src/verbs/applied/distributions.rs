//! Distributions as arguments, `cdf(normal(0, 1), x)`, and in the keyword form, `normal cdf mu=0 x=1`.

use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Error, Expr, Func, Result, formula};
use axiom_grammar::{Node, Syntax};

use super::word;
use crate::evaluate::Evaluator;
use crate::render::Renderer;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["pdf", "pmf"],
        "D, x",
        "The density, or the probability of one outcome",
        ("pmf(poisson(3), 2)", "9*exp(-3)/2"),
        |call| apply(call, Operation::Density),
    ),
    verb(
        &["cdf"],
        "D, x",
        "P(X <= x)",
        ("cdf(beta(2, 3), 0.4)", "328/625"),
        |call| apply(call, Operation::Lower),
    ),
    verb(
        &["sf"],
        "D, x",
        "P(X > x)",
        ("sf(normal(0, 1), 40)", "3.655893541e-350"),
        |call| apply(call, Operation::Upper),
    ),
    verb(
        &["isf"],
        "D, q",
        "The least x with P(X > x) <= q",
        ("isf(normal(0, 1), 0.025)", "1.959963985"),
        |call| apply(call, Operation::UpperQuantile),
    ),
    verb(
        &["interval"],
        "D, a, b",
        "P(a < X <= b)",
        ("interval(binomial(10, 0.5), 3, 6)", "21/32"),
        |call| apply(call, Operation::Between),
    ),
    verb(
        &["probability"],
        "D, x, cumulative",
        "cdf or pdf, as a spreadsheet's last argument chooses",
        ("probability(binomial(4, 0.5), 1, true)", "5/16"),
        |call| {
            let operation = if call.evaluator.truth(call.node(2)?)? {
                Operation::Lower
            } else {
                Operation::Density
            };
            call.arguments.pop();
            apply(call, operation)
        },
    ),
    verb(
        &["binomial"],
        "n, k | n, k, p",
        "The binomial coefficient, or the chance of k successes; as D, binomial(n, p)",
        ("binomial cdf n=10 k=3 p=0.5", "11/64"),
        |call| {
            if call.count() == 2 {
                return crate::verbs::discrete::choose(call);
            }
            let distribution =
                Distribution::of(Family::Binomial, &[call.scalar(0)?, call.scalar(2)?])?;
            call.scalar(1)
                .and_then(|k| Operation::Density.report(call, &distribution, &[k]))
        },
    ),
    verb(
        &["normal", "gaussian"],
        "f",
        "One reduced fraction; as D, normal(mu, sigma)",
        ("normal quantile mu=100 sigma=15 p=0.9", "119.2232735"),
        |call| {
            let subject = call.value(0)?;
            call.evaluator.call_verb("ratnormal", vec![subject])
        },
    ),
    verb(
        &["beta", "beta_dist"],
        "a, b",
        "Euler's beta function; as D, beta(alpha, beta)",
        ("Beta(3, 5)", "1/105"),
        |call| {
            let (a, b) = (call.scalar(0)?, call.scalar(1)?);
            let [a, b, sum] = [a.clone(), b.clone(), a + b]
                .map(|value| call.evaluator.apply(Func::Gamma, &[value]));
            Ok((a? * b? / sum?).into())
        },
    ),
    verb(
        &["poisson"],
        "lambda, k?",
        "As D, or the chance of k events",
        ("poisson(2, 0)", "exp(-2)"),
        density,
    ),
    verb(
        &["student_t", "student"],
        "df, x?",
        "As D, or the density at x",
        ("student_t cdf df=8 x=1.7", "0.9362235651"),
        density,
    ),
    verb(
        &["chi_square", "chisquare", "chi2", "chi_squared"],
        "df, x?",
        "As D, or the density at x",
        ("chi_square quantile df=10 p=0.95", "18.30703805"),
        density,
    ),
    verb(
        &["f_distribution", "fisher", "f_dist"],
        "df1, df2, x?",
        "As D, or the density at x",
        ("quantile(f_distribution(3, 10), 0.95)", "3.708264819"),
        density,
    ),
    verb(
        &["exponential", "exponential_dist"],
        "lambda, x?",
        "As D, with a rate, or the density at x",
        ("quantile(exponential(0.5), 0.75)", "4*ln(2)"),
        density,
    ),
    verb(
        &["uniform"],
        "a, b, x?",
        "As D, or the density at x",
        ("cdf(uniform(2, 10), 5)", "3/8"),
        density,
    ),
    verb(
        &["gamma_dist"],
        "shape, scale, x?",
        "As D, also written gamma(shape, scale), or the density at x",
        ("cdf(gamma(2.5, 2), 4)", "0.4505840486"),
        density,
    ),
    verb(
        &["lognormal"],
        "mu, sigma, x?",
        "As D, or the density at x",
        ("cdf(lognormal(0, 1), 1)", "1/2"),
        density,
    ),
    verb(
        &["weibull"],
        "shape, scale, x?",
        "As D, or the density at x",
        ("sf(weibull(2, 10), 10)", "exp(-1)"),
        density,
    ),
    verb(
        &["cauchy"],
        "loc, scale, x?",
        "As D, or the density at x",
        ("cdf(cauchy(0, 1), 1)", "3/4"),
        density,
    ),
    verb(
        &["geometric"],
        "p, k?",
        "As D, counting trials from 1, or the chance of k",
        ("cdf(geometric(1/6), 4)", "671/1296"),
        density,
    ),
    verb(
        &["hypergeometric"],
        "N, K, n, k?",
        "As D, of a population, its marked members and the draws, or the chance of k",
        ("hypergeometric pmf N=49 K=6 n=6 k=3", "8815/499422"),
        density,
    ),
    verb(
        &["discrete_uniform"],
        "a, b, k?",
        "As D, or the chance of k",
        ("mean(discrete_uniform(1, 6))", "7/2"),
        density,
    ),
    verb(
        &["negative_binomial"],
        "r, p, k?",
        "As D, counting failures, or the chance of k",
        ("pmf(negative_binomial(3, 0.4), 5)", "40824/390625"),
        density,
    ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Density,
    Lower,
    Upper,
    Between,
    Quantile,
    UpperQuantile,
    Mean,
    Variance,
    Deviation,
}

impl Operation {
    fn named(name: &str) -> Option<Operation> {
        Some(match name {
            "pdf" | "pmf" => Operation::Density,
            "cdf" => Operation::Lower,
            "sf" => Operation::Upper,
            "interval" => Operation::Between,
            "quantile" | "ppf" | "icdf" => Operation::Quantile,
            "isf" => Operation::UpperQuantile,
            "expected_value" | "mean" => Operation::Mean,
            "variance" | "var" => Operation::Variance,
            "std" => Operation::Deviation,
            _ => return None,
        })
    }

    fn evaluate(self, distribution: &Distribution, points: &[Expr]) -> Result<Expr> {
        match (self, points) {
            (Operation::Density, [x]) => distribution.density(x),
            (Operation::Lower | Operation::Upper, [x]) => {
                distribution.tail(x, self == Operation::Upper)
            }
            (Operation::Between, [low, high]) => distribution.between(low, high),
            (Operation::Quantile, [level]) => distribution.quantile(level),
            (Operation::UpperQuantile, [level]) => distribution.quantile(&(Expr::one() - level)),
            (Operation::Mean, []) => distribution.mean(),
            (Operation::Variance, []) => distribution.variance(),
            (Operation::Deviation, []) => distribution.variance().map(axiom_core::sqrt),
            _ => Err(
                Error::bad_argument("the operation lacks its point, or has one too many")
                    .with_hint(
                        "give x= or k=; p= or q= for a quantile; lower= and upper= for an interval",
                    ),
            ),
        }
    }

    /// The event in words, both ways where an outcome can equal the bound.
    fn meaning(self, is_discrete: bool, points: &[Expr], renderer: Renderer) -> Result<String> {
        let at =
            |index: usize, text| renderer.text(&formula(text, &[("x", &points[index])]).into());
        let is_whole = is_discrete && points.iter().all(|point| point.as_number().is_some());
        let also = |text: String| {
            if is_whole {
                format!(", which is {text}")
            } else {
                String::new()
            }
        };
        let next = |index| {
            if is_whole {
                at(index, "floor(x) + 1")
            } else {
                Ok(String::new())
            }
        };
        Ok(match self {
            Operation::Density if is_discrete => format!("P(X = {})", at(0, "x")?),
            Operation::Density => {
                format!("the density at {}, which is not a probability", at(0, "x")?)
            }
            Operation::Lower => format!(
                "P(X <= {}){}",
                at(0, "x")?,
                also(format!("P(X < {})", next(0)?))
            ),
            Operation::Upper => format!(
                "P(X > {}){}",
                at(0, "x")?,
                also(format!("P(X >= {})", next(0)?))
            ),
            Operation::Between => format!(
                "P({} < X <= {}){}",
                at(0, "x")?,
                at(1, "x")?,
                also(format!("P({} <= X < {})", next(0)?, next(1)?))
            ),
            Operation::Quantile => format!("the least x with P(X <= x) >= {}", at(0, "x")?),
            Operation::UpperQuantile => format!("the least x with P(X > x) <= {}", at(0, "x")?),
            Operation::Mean => "the mean of X".into(),
            Operation::Variance => "the variance of X".into(),
            Operation::Deviation => "the standard deviation of X".into(),
        })
    }

    fn describe(
        self,
        value: Expr,
        distribution: &Distribution,
        points: &[Expr],
        renderer: Renderer,
    ) -> Result<Value> {
        let mut report = Report::new(&value).with("result", value).with(
            "meaning",
            self.meaning(distribution.family.is_discrete(), points, renderer)?,
        );
        let moments = [
            ("mean", distribution.mean()),
            ("variance", distribution.variance()),
        ];
        report.data.extend(
            moments
                .into_iter()
                .filter_map(|(name, moment)| Some((name, moment.ok()?.into()))),
        );
        Ok(Report {
            result_type: Some("distribution"),
            ..report
        }
        .into())
    }

    pub fn report(
        self,
        call: &mut Call,
        distribution: &Distribution,
        points: &[Expr],
    ) -> Result<Value> {
        let value = call.short(self.evaluate(distribution, points)?);
        self.describe(
            value,
            distribution,
            points,
            Renderer::new(call.evaluator.options),
        )
    }
}

/// The parameters of a family from arguments, and the keywords that are no parameter.
fn parameters<'node>(
    evaluator: &mut Evaluator,
    family: Family,
    arguments: impl Iterator<Item = &'node Node>,
) -> Result<(Distribution, Vec<(&'node str, Expr)>)> {
    let (mut given, mut others) = (Vec::new(), Vec::new());
    for argument in arguments {
        let Some((key, value)) = argument
            .as_equation()
            .and_then(|(key, value)| Some((key.name()?, value)))
        else {
            given.push(Some(evaluator.scalar(argument)?));
            continue;
        };
        let value = evaluator.scalar(value)?;
        match family
            .row()
            .parameters
            .iter()
            .position(|(keywords, _)| keywords.split(' ').any(|known| known == key))
        {
            Some(index) if given.get(index).is_some_and(Option::is_some) => {
                return Err(
                    Error::bad_argument(format!("`{key}` is given twice")).at(argument.span)
                );
            }
            Some(index) => {
                given.resize(given.len().max(index + 1), None);
                given[index] = Some(value);
            }
            None => others.push((key, value)),
        }
    }
    Ok((Distribution::new(family, given)?, others))
}

/// The first argument, if it is a distribution or the name of a binding that holds one.
pub fn distribution_argument(call: &mut Call) -> Result<Option<Distribution>> {
    let Some(node) = call.arguments.first().copied() else {
        return Ok(None);
    };
    if let Some(Value::Report(held)) = node.name().and_then(|name| call.evaluator.bound(name))
        && let [("family", Value::Text(name)), ("parameters", values)] = &held.data[..]
    {
        return Family::named(name)
            .map(|family| Distribution::of(family, &values.scalars()?))
            .transpose();
    }
    let Syntax::Call(name, arguments) = &node.syntax else {
        return Ok(None);
    };
    let Some(family) = Family::named(name) else {
        return Ok(None);
    };
    let (distribution, others) = parameters(call.evaluator, family, arguments.iter())
        .map_err(|error| error.at(node.span))?;
    match others.first() {
        Some((key, _)) => {
            Err(Error::bad_argument(format!("{name} has no parameter `{key}`")).at(node.span))
        }
        None => Ok(Some(distribution)),
    }
}

/// Among several arguments, `binomial(4, 2)` is a value.
pub fn lone_distribution(call: &mut Call) -> Result<Option<Distribution>> {
    if call.count() == 1 {
        distribution_argument(call)
    } else {
        Ok(None)
    }
}

fn apply(call: &mut Call, operation: Operation) -> Result<Value> {
    let distribution = distribution_argument(call)?
        .ok_or_else(|| call.wrong(0, "a distribution, such as normal(0, 1)"))?;
    let points = (1..call.count())
        .map(|index| call.scalar(index))
        .collect::<Result<Vec<_>>>()?;
    operation.report(call, &distribution, &points)
}

/// The parameters and then a point give the density, as in Giac. Without the point, the distribution can be bound to a name.
fn density(call: &mut Call) -> Result<Value> {
    let name = crate::verbs::find(call.name).map_or(call.name, |verb| verb.name());
    let family = Family::named(name).ok_or_else(|| call.wrong(0, "a distribution"))?;
    let values = (0..call.count())
        .map(|index| call.scalar(index))
        .collect::<Result<Vec<_>>>()?;
    let (parameters, point) = values.split_at(family.row().parameters.len().min(values.len()));
    let distribution = Distribution::of(family, parameters)?;
    if point.is_empty() {
        Ok(held(name, parameters))
    } else {
        Operation::Density.report(call, &distribution, point)
    }
}

fn held(name: &str, parameters: &[Expr]) -> Value {
    let text = format!(
        "{name}({})",
        parameters
            .iter()
            .map(Expr::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    );
    Report::new(text)
        .with("family", name)
        .with("parameters", parameters.to_vec())
        .into()
}

/// `binomial(n=10, p=0.5, k=3, cdf)`. `None` if the call has neither a keyword nor an operation.
pub fn keyword_distribution(
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Node],
) -> Result<Option<Value>> {
    let is_operation = |node: &&Node| {
        node.name()
            .is_some_and(|name| evaluator.bound(name).is_none())
            || matches!(node.syntax, Syntax::Text(_))
    };
    let (words, rest): (Vec<&Node>, Vec<&Node>) = arguments
        .iter()
        .partition(|node| is_operation(node) && Operation::named(&word(node)).is_some());
    let has_keyword = rest.iter().any(|node| {
        node.as_equation()
            .is_some_and(|(key, _)| key.name().is_some())
    });
    let is_pair = name == "normal" && arguments.len() == 2;
    let Some(family) = (has_keyword || is_pair || !words.is_empty())
        .then(|| Family::named(name))
        .flatten()
    else {
        return Ok(None);
    };
    let (distribution, mut others) = parameters(evaluator, family, rest.into_iter())?;
    let operation = match words[..] {
        [] if others.is_empty() => return Ok(Some(held(name, distribution.parameters()))),
        [] => Operation::Density,
        [only] => Operation::named(&word(only)).unwrap_or(Operation::Density),
        [_, second, ..] => return Err(Error::bad_argument("name one operation").at(second.span)),
    };
    let wanted: &[&str] = match operation {
        Operation::Quantile | Operation::UpperQuantile => &["p", "q"],
        Operation::Between => &["lower", "upper"],
        _ => &["x", "k"],
    };
    if let Some((key, _)) = others.iter().find(|(key, _)| !wanted.contains(key)) {
        return Err(Error::bad_argument(format!(
            "`{key}` is not a parameter of {name}, and this operation takes {}",
            wanted.join(" or ")
        )));
    }
    others.sort_by_key(|(key, _)| *key);
    let points: Vec<Expr> = others.into_iter().map(|(_, value)| value).collect();
    evaluator.read_decimals = true;
    operation
        .describe(
            operation.evaluate(&distribution, &points)?,
            &distribution,
            &points,
            Renderer::new(evaluator.options),
        )
        .map(Some)
}
