//! A distribution as an argument, `cdf(normal(0, 1), x)`, and in the keyword form,
//! `normal cdf mu=0 x=1`.

use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Error, Expr, Result};
use axiom_eval::verb::{Argument, Given, Rest, Word};
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

use super::operation::Operation;

/// A distribution, written out or held under a name.
pub struct Law(pub Distribution);

impl<'a> Argument<'a> for Law {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        held_under(evaluator, node).is_some()
            || node
                .as_call()
                .is_some_and(|(name, _)| Family::named(name).is_some())
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if let Some((family, parameters)) = held_under(call.evaluator, given.node) {
            return Distribution::of(family, &parameters.scalars()?).map(Self);
        }
        if !Self::fits(call.evaluator, given.node) {
            return Err(call.wrong(given.position, "a distribution, such as normal(0, 1)"));
        }
        written(call.evaluator, given.node).map(Self)
    }
}

/// The distribution that a call of its family names.
pub fn written(evaluator: &mut Evaluator, node: &Node) -> Result<Distribution> {
    let (name, arguments) = node.as_call().expect("the caller saw a call");
    let family = Family::named(name).expect("the caller saw a family");
    let settings = arguments
        .iter()
        .map(|node| Setting::of(evaluator, node))
        .collect::<Result<_>>()?;
    let (distribution, others) = distribution(family, settings)?;
    match others.first() {
        Some((key, _)) => Err(Error::bad_argument(format!(
            "{name} has no parameter `{key}`"
        ))),
        None => Ok(distribution),
    }
}

/// A distribution as a value that can be bound to a name.
pub fn held(name: &str, parameters: &[Expr]) -> Report {
    let written: Vec<_> = parameters.iter().map(Expr::to_string).collect();
    Report::new(format!("{name}({})", written.join(", ")))
        .with("family", name)
        .with("parameters", parameters.to_vec())
}

fn held_under<'a>(evaluator: &'a Evaluator, node: &Node) -> Option<(Family, &'a Value)> {
    let Value::Report(report) = evaluator.bound(node.name()?)? else {
        return None;
    };
    let [("family", Value::Text(name)), ("parameters", values)] = &report.data[..] else {
        return None;
    };
    Some((Family::named(name)?, values))
}

/// A parameter of a distribution, or the point at which it is taken, perhaps with its keyword.
struct Setting<'a>(Option<&'a str>, Expr);

impl<'a> Setting<'a> {
    fn of(evaluator: &mut Evaluator, node: &'a Node) -> Result<Self> {
        Ok(match node.as_keyword() {
            Some((key, value)) => Self(Some(key), evaluator.scalar(value)?),
            None => Self(None, evaluator.scalar(node)?),
        })
    }
}

impl<'a> Argument<'a> for Setting<'a> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if Operation::fits(call.evaluator, given.node) {
            return Err(Error::bad_argument("name one operation"));
        }
        Self::of(call.evaluator, given.node)
    }
}

impl<'a> Argument<'a> for Operation {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        let is_word = node
            .name()
            .is_some_and(|name| evaluator.bound(name).is_none())
            || matches!(node.syntax, Syntax::Text(_));
        is_word && Operation::named(&Word::of(node).0).is_some()
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Operation::named(&Word::of(given.node).0)
            .ok_or_else(|| call.wrong(given.position, "an operation, such as cdf"))
    }
}

/// The member of a family that the settings describe, and the keywords that are no parameter.
fn distribution(
    family: Family,
    settings: Vec<Setting<'_>>,
) -> Result<(Distribution, Vec<(&str, Expr)>)> {
    let (mut parameters, mut others) = (Vec::new(), Vec::new());
    for Setting(key, value) in settings {
        let Some(key) = key else {
            parameters.push(Some(value));
            continue;
        };
        let has_key = |(keywords, _): &(&str, _)| keywords.split(' ').any(|known| known == key);
        match family.row().parameters.iter().position(has_key) {
            Some(index) if parameters.get(index).is_some_and(Option::is_some) => {
                return Err(Error::bad_argument(format!("`{key}` is given twice")));
            }
            Some(index) => {
                parameters.resize(parameters.len().max(index + 1), None);
                parameters[index] = Some(value);
            }
            None => others.push((key, value)),
        }
    }
    Ok((Distribution::new(family, parameters)?, others))
}

/// What the name of any family means beside a keyword or an operation. The manual lists it under
/// `binomial` and `normal`.
const KEYWORD_FORM: Verb = Verb {
    names: &["binomial"],
    summary: "An operation on a distribution whose parameters have keywords",
    example: ("binomial cdf n=10 k=3 p=0.5", "11/64"),
    forms: &[form!(
        |call, #[anywhere] operation: Option<Operation>, settings: Rest<Setting>| keyword_form(
            call, operation, settings.0
        )?
    )
    .shown_as(&["operation?, parameter = value..."])],
};

/// The verb for `binomial(n=10, p=0.5, k=3, cdf)`, if that is the shape of the call.
pub fn keyword_distribution(
    evaluator: &Evaluator,
    name: &str,
    arguments: &[Node],
) -> Option<&'static Verb> {
    let is_telling = |node: &Node| node.as_keyword().is_some() || Operation::fits(evaluator, node);
    let is_pair = name == "normal" && arguments.len() == 2;
    ((is_pair || arguments.iter().any(is_telling)) && Family::named(name).is_some())
        .then_some(&KEYWORD_FORM)
}

fn keyword_form(
    call: &mut Call,
    operation: Option<Operation>,
    settings: Vec<Setting>,
) -> Result<Report> {
    let family = Family::named(call.name).expect("only the name of a family selects this form");
    let (distribution, mut points) = distribution(family, settings)?;
    if operation.is_none() && points.is_empty() {
        return Ok(held(call.name, distribution.parameters()));
    }

    let operation = operation.unwrap_or(Operation::Density);
    let wanted = operation.keywords();
    if let Some((key, _)) = points.iter().find(|(key, _)| !wanted.contains(key)) {
        return Err(Error::bad_argument(format!(
            "`{key}` is not a parameter of {}, and this operation takes {}",
            call.name,
            wanted.join(" or ")
        )));
    }
    points.sort_by_key(|(key, _)| *key);
    let points: Vec<Expr> = points.into_iter().map(|(_, value)| value).collect();

    call.evaluator.read_decimals = true;
    let value = operation.evaluate(&distribution, &points)?;
    operation.describe(call.options(), value, &distribution, &points)
}
