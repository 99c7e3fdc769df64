//! The arguments of `solve`. After the unknowns may come a set of numbers, an interval, or
//! conditions.

use axiom_core::{Error, Facts, Func, Result, notes};
use axiom_eval::{Evaluator, Value, operators};
use axiom_grammar::{Comparison, Node, Syntax};

use crate::assumptions::restrict;

/// A set of numbers to solve or factor over.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Real,
    Complex,
    Integer,
    Natural,
    Rational,
    Signed(Facts),
}

impl Numbers {
    /// The set that an argument such as `Integers` or `domain=complex` may name, and that name.
    pub fn named<'a>(argument: &'a Node, evaluator: &Evaluator) -> Option<(Self, &'a str)> {
        let word = match argument.as_equation() {
            Some((key, value)) if matches!(key.name(), Some("domain" | "over")) => value,
            _ => argument,
        };
        let (Syntax::Name(name) | Syntax::Text(name)) = &word.syntax else {
            return None;
        };
        let spelling = match evaluator.bound(name) {
            Some(Value::Text(text)) => text.to_string(),
            Some(_) => return None,
            None => name.clone(),
        };

        let lower = if spelling.len() > 2 {
            spelling.to_ascii_lowercase()
        } else {
            spelling
        };
        let numbers = match lower.as_str() {
            "R" | "RR" | "real" | "reals" => Self::Real,
            "C" | "CC" | "complex" | "complexes" => Self::Complex,
            "Z" | "ZZ" | "integer" | "integers" => Self::Integer,
            "N" | "NN" | "natural" | "naturals" | "positiveintegers" => Self::Natural,
            "Q" | "QQ" | "rational" | "rationals" => Self::Rational,
            "positive" | "positivereals" => Self::Signed(Facts::POSITIVE),
            "negative" | "negativereals" => Self::Signed(Facts::NEGATIVE),
            "nonnegative" | "nonnegativereals" => Self::Signed(Facts::NONNEGATIVE),
            _ => return None,
        };
        Some((numbers, name))
    }
}

/// Something that the solutions must satisfy.
#[derive(Clone, Copy)]
pub enum Constraint<'a> {
    Written(&'a Node),
    /// `low <= x <= high`, in that order.
    Between([&'a Node; 3]),
}

impl<'a> Constraint<'a> {
    pub fn nodes(&self) -> &[&'a Node] {
        match self {
            Self::Written(node) => std::slice::from_ref(node),
            Self::Between(nodes) => nodes,
        }
    }

    pub fn value(self, evaluator: &mut Evaluator) -> Result<Value> {
        match self {
            Self::Written(node) => evaluator.value(node),
            Self::Between([low, x, high]) => {
                let (low, x, high) = (
                    evaluator.value(low)?,
                    evaluator.value(x)?,
                    evaluator.value(high)?,
                );
                let at_most = |a, b| operators::relation(a, Comparison::LessOrEqual, b);
                Ok(axiom_algebra::checked_call(
                    Func::And,
                    &[at_most(&low, &x)?, at_most(&x, &high)?],
                )?
                .into())
            }
        }
    }
}

/// What a call of `solve` asks for.
pub struct Request<'a> {
    /// The first argument, and then what the options add.
    pub constraints: Vec<Constraint<'a>>,
    pub unknowns: Vec<&'a Node>,
    pub is_complex: bool,
    /// Whether reals were asked for, whatever the domain and the equations suggest.
    pub is_real: bool,
    /// Whether every variable is an integer unknown.
    pub is_diophantine: bool,
    /// Whether the answer must cover every value of the parameters.
    pub wants_cases: bool,
}

impl<'a> Request<'a> {
    /// A request with no options.
    pub fn plain(equations: &'a Node, unknowns: Vec<&'a Node>) -> Self {
        Self {
            constraints: vec![Constraint::Written(equations)],
            unknowns,
            is_complex: false,
            is_real: false,
            is_diophantine: false,
            wants_cases: false,
        }
    }

    /// Takes the options off the end of the unknowns. What they say about those is assumed.
    pub fn take_options(&mut self, evaluator: &mut Evaluator) -> Result<()> {
        let mut assumed = Vec::new();
        while let Some(last) = self.unknowns.pop() {
            // A lone letter right after the equation is its unknown.
            let is_letter =
                self.unknowns.is_empty() && last.name().is_some_and(|name| name.len() == 1);
            if let Some(numbers) = self.numbers_named(last, evaluator).filter(|_| !is_letter) {
                assumed.extend(self.take_numbers(numbers, last)?);
            } else if let Some(value) = cases_option(last) {
                self.wants_cases = evaluator
                    .condition(value)?
                    .as_bool()
                    .ok_or_else(|| Error::bad_argument("cases is true or false").at(value.span))?;
            } else if !self.take_constraint(last) {
                self.unknowns.push(last);
                break;
            }
        }

        for facts in assumed {
            for unknown in &self.unknowns {
                restrict(evaluator, crate::assumptions::items(unknown), facts)?;
            }
        }
        Ok(())
    }

    /// The set that an argument names, unless the problem may use that name as a variable.
    pub fn numbers_named(&self, argument: &Node, evaluator: &Evaluator) -> Option<Numbers> {
        let (numbers, name) = Numbers::named(argument, evaluator)?;
        let mut nodes = self.constraints.iter().flat_map(Constraint::nodes);
        (!nodes.any(|node| may_use(node, name, evaluator))).then_some(numbers)
    }

    /// Returns the facts to assume about the unknowns, if there are any.
    fn take_numbers(&mut self, numbers: Numbers, option: &Node) -> Result<Option<Facts>> {
        match numbers {
            Numbers::Real | Numbers::Complex => {
                self.is_real = numbers == Numbers::Real;
                self.is_complex = !self.is_real;
            }
            Numbers::Rational => {
                return Err(
                    Error::bad_argument("solve does not work over the rationals")
                        .at(option.span)
                        .with_hint("use Reals or Integers"),
                );
            }
            Numbers::Integer if self.unknowns.is_empty() => self.is_diophantine = true,
            _ if self.unknowns.is_empty() => {
                return Err(
                    Error::bad_argument(format!("name the unknowns before {option}"))
                        .at(option.span),
                );
            }

            Numbers::Integer => {
                self.is_complex = false;
                return Ok(Some(Facts::INTEGER));
            }
            Numbers::Natural => {
                notes::warn("the natural numbers are taken to start at 1");
                self.is_complex = false;
                return Ok(Some(Facts::INTEGER.and(Facts::POSITIVE)));
            }
            Numbers::Signed(sign) => return Ok(Some(sign)),
        }
        Ok(None)
    }

    /// Returns whether the argument is an interval, a condition or a choice of shape.
    fn take_constraint(&mut self, option: &'a Node) -> bool {
        match (&self.unknowns[..], option.as_equation()) {
            (
                [],
                Some((
                    x,
                    Node {
                        syntax: Syntax::Range(low, high),
                        ..
                    },
                )),
            ) => {
                self.constraints.push(Constraint::Between([low, x, high]));
                self.unknowns.push(x);
            }
            (&[x], _) if let Some([low, high]) = option.arguments_of("Interval") => {
                self.constraints.push(Constraint::Between([low, x, high]))
            }
            // These only choose the shape of SymPy's result.
            (_, Some((key, _))) if matches!(key.name(), Some("dict" | "set")) => {}
            ([_, ..], None) if matches!(option.syntax, Syntax::Compare(..)) => {
                self.constraints.push(Constraint::Written(option))
            }
            _ => return false,
        }
        true
    }
}

/// The value of `cases=…`.
fn cases_option(argument: &Node) -> Option<&Node> {
    match &argument.syntax {
        Syntax::Keyword(key, value) => (key == "cases").then_some(value),
        _ => argument
            .as_equation()
            .and_then(|(key, value)| (key.name()? == "cases").then_some(value)),
    }
}

/// Looks inside the values of bound names too. The body of a function is not searched, and may hold
/// any short name.
fn may_use(subject: &Node, variable: &str, evaluator: &Evaluator) -> bool {
    let mut found = subject.mentions(variable);
    subject.walk(&mut |node| {
        found |= match node.head().and_then(|name| evaluator.bound(name)) {
            Some(Value::Function(_)) => variable.len() <= 2,
            Some(value) => value
                .symbols()
                .iter()
                .any(|symbol| symbol.to_string() == variable),
            None => false,
        };
    });
    found
}
