//! What a value takes for granted.
//!
//! A condition belongs to a value. Whatever consumes the value keeps its conditions, proves them,
//! or refuses. Algorithms replace variables with stand-ins of the same name, so a condition knows
//! its variables by name alone, and holds no facts about them.

use std::fmt;

use crate::{Expr, Facts, Func};

/// A value, and the conditions under which it is the answer.
#[derive(Clone, Debug)]
pub struct Guarded<T> {
    /// The value.
    pub value: T,
    /// All of these are taken for granted.
    pub when: Vec<Condition>,
}

/// One thing that a value takes for granted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The formula was found where this holds. Elsewhere the true value may be another: `n != -1`.
    Holds(Expr),
    /// There is a value exactly where this holds, as where a series converges: `abs(x) < 1`.
    Exists(Expr),
    /// As [`Condition::Holds`], but too plain to show: the members of `{a, b}` differ.
    Tacit(Expr),
    /// This expression is an integer.
    Integer(Expr),
    /// One of several solutions is there only where `need` holds.
    ForSolution {
        /// A condition on the parameters.
        need: Expr,
        /// The equations that name the solution.
        solution: Expr,
    },
    /// This symbol runs over the integers, and so makes a family of solutions.
    Index(Expr),
    /// This unknown takes any value.
    Free(Expr),
    /// A set may lack some members. A warning says why.
    Partial,
    /// The value came from the form of an expression, such as the gcd of `k` and 6 as polynomials.
    /// It need not be what the verb gives at a particular value of these variables.
    Generic {
        /// The variables.
        about: Vec<Expr>,
        /// Whether it is still a fair reading where they range over the reals.
        is_formal: bool,
    },
    /// Something that no predicate states, so these variables cannot be given values.
    InWords {
        /// What the user is told.
        words: String,
        /// The variables. With none, it only says how the answer is to be read.
        about: Vec<Expr>,
    },
}

/// The symbol that stands for every symbol of its name.
fn by_name(expr: &Expr) -> Expr {
    expr.replace(&mut |node| Some(Expr::symbol_with(&node.as_symbol()?.name, Facts::COMPLEX)))
}

impl Condition {
    /// Something that no predicate states about the variables of these expressions.
    pub fn in_words<'a>(
        words: impl Into<String>,
        about: impl IntoIterator<Item = &'a Expr>,
    ) -> Self {
        let about = about.into_iter().flat_map(Expr::symbols).collect();
        Self::InWords {
            words: words.into(),
            about,
        }
    }

    /// How the answer is to be read, such as `modulo 7`.
    pub fn remark(words: impl Into<String>) -> Self {
        Self::in_words(words, [])
    }

    /// The same condition with each of its expressions changed.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        let mut changed = self.clone();
        match &mut changed {
            Self::Holds(expr)
            | Self::Exists(expr)
            | Self::Tacit(expr)
            | Self::Integer(expr)
            | Self::Index(expr)
            | Self::Free(expr) => *expr = change(expr),
            Self::ForSolution { need, solution } => {
                (*need, *solution) = (change(need), change(solution))
            }
            Self::Generic { about, .. } | Self::InWords { about, .. } => {
                *about = about.iter().map(change).collect()
            }
            Self::Partial => {}
        }
        changed
    }

    pub(crate) fn by_names(&self) -> Self {
        self.map(by_name)
    }

    /// Puts values for the variables with these names.
    pub fn at(&self, values: &[(Expr, Expr)]) -> Self {
        let values: Vec<_> = values
            .iter()
            .map(|(variable, value)| (by_name(variable), value.clone()))
            .collect();
        self.map(|expr| by_name(expr).subs_all(&values))
    }

    /// The predicate that must be true, if the condition is one.
    pub fn predicate(&self) -> Option<&Expr> {
        match self {
            Self::Holds(predicate)
            | Self::Exists(predicate)
            | Self::Tacit(predicate)
            | Self::ForSolution {
                need: predicate, ..
            } => Some(predicate),
            _ => None,
        }
    }

    /// Whether it restricts the variable with this name. An index or a free unknown is not
    /// restricted.
    pub fn restricts(&self, variable: &Expr) -> bool {
        let Some(name) = variable.as_symbol().map(|symbol| &symbol.name) else {
            return false;
        };
        let has_name = |expr: &Expr| expr.mentions(name);
        match self {
            Self::Integer(expr) => has_name(expr),
            Self::Generic { about, .. } | Self::InWords { about, .. } => about.iter().any(has_name),
            _ => self.predicate().is_some_and(has_name),
        }
    }

    /// Whether it only excludes the zeros of an expression, as `x != 1` does.
    pub fn is_exception(&self) -> bool {
        self.predicate()
            .is_some_and(|predicate| matches!(predicate.as_call(), Some((Func::NotEqual, _))))
    }

    /// Whether a reply lists it.
    pub fn is_shown(&self) -> bool {
        !matches!(self, Self::Tacit(_) | Self::Partial | Self::Generic { .. })
    }
}

impl From<Expr> for Condition {
    fn from(predicate: Expr) -> Self {
        Self::Holds(predicate)
    }
}

impl From<&Expr> for Condition {
    fn from(predicate: &Expr) -> Self {
        Self::Holds(predicate.clone())
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Holds(predicate) | Self::Exists(predicate) | Self::Tacit(predicate) => {
                predicate.fmt(out)
            }
            Self::Integer(expr) | Self::Index(expr) => write!(out, "{expr} in Z"),
            Self::ForSolution { need, solution } => write!(out, "{need} for {solution}"),
            Self::Free(unknown) => write!(out, "{unknown} is free"),
            Self::Partial => out.write_str("the set may be incomplete"),
            Self::Generic { about, .. } => {
                let mut names: Vec<_> = about.iter().map(Expr::to_string).collect();
                names.sort();
                names.dedup();
                match &names[..] {
                    [name] => write!(out, "{name} is a symbol with no value"),
                    _ => write!(out, "{} are symbols with no values", names.join(" and ")),
                }
            }
            Self::InWords { words, .. } => out.write_str(words),
        }
    }
}

impl Expr {
    /// The predicate `self != 0`.
    pub fn nonzero(&self) -> Expr {
        crate::call(Func::NotEqual, [self, &Expr::zero()])
    }

    /// The predicate `self > 0`.
    pub fn positive(&self) -> Expr {
        crate::call(Func::Less, [&Expr::zero(), self])
    }

    /// The predicate `self <= upper`.
    pub fn at_most(&self, upper: &Expr) -> Expr {
        crate::call(Func::LessOrEqual, [self, upper])
    }
}
