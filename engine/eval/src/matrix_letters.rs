//! Which undeclared letters stand for matrices, and which for columns.
//!
//! Capitals are square. A small letter is a column where it ends a product that is transposed, or
//! where it closes a product of matrices, as `y` does in `transpose(x)*A*y`. Any other is a number.

use axiom_core::{Code, Error, Expr, Result};
use axiom_grammar::{Node, Syntax};
use axiom_matrices::symbols::Structure;

use crate::Evaluator;

/// The letters of a statement that has the transpose, the trace or the determinant of some.
#[derive(Default)]
pub struct MatrixLetters<'a> {
    squares: Vec<&'a str>,
    /// The small letters that are columns.
    pub columns: Vec<&'a str>,
    /// The small letters with no value, columns among them.
    small: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Number,
    Column,
    Row,
    Square,
}

impl Shape {
    fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Number, shape) | (shape, Self::Number) => shape,
            (Self::Row, Self::Column) => Self::Number,
            (Self::Row, _) => Self::Row,
            (_, Self::Column) => Self::Column,
            _ => Self::Square,
        }
    }
}

fn is_capital(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The `x` of `transpose(x)` or `x^T`.
fn transposed(node: &Node) -> Option<&Node> {
    match (&node.syntax, node.as_call()) {
        (Syntax::Power(base, exponent), _) if exponent.name() == Some("T") => Some(base),
        (_, Some(("transpose", [operand]))) => Some(operand),
        _ => None,
    }
}

fn factors_of(node: &Node) -> Option<&[Node]> {
    match &node.syntax {
        Syntax::Product(factors) => Some(factors),
        _ => node.arguments_of("matmul"),
    }
}

/// Whether a product has `x^T*A` or `x^T*x` in it, which nobody writes for a power.
fn is_bilinear_form(node: &Node) -> bool {
    let Syntax::Product(factors) = &node.syntax else {
        return false;
    };
    factors.windows(3).any(|run| {
        transposed(&run[0]).and_then(Node::name).is_some()
            && run[1].name().is_some_and(is_capital)
            && run[2].name().is_some_and(|name| !is_capital(name))
    }) || factors.windows(2).any(|run| {
        run[1].name().is_some() && transposed(&run[0]).and_then(Node::name) == run[1].name()
    })
}

impl<'a> MatrixLetters<'a> {
    /// The small letters that end the terms of a sum.
    fn last_factors(&self, node: &'a Node) -> Vec<&'a str> {
        match &node.syntax {
            Syntax::Name(name) if self.small.contains(&name.as_str()) => vec![name.as_str()],
            Syntax::Sum(terms) => terms
                .iter()
                .flat_map(|term| self.last_factors(term))
                .collect(),
            Syntax::Product(factors) => self.last_factors(&factors[factors.len() - 1]),
            Syntax::Negate(inner) => self.last_factors(inner),
            _ => Vec::new(),
        }
    }

    fn shape(&self, node: &Node) -> Shape {
        if let Some(operand) = transposed(node) {
            return match self.shape(operand) {
                Shape::Column => Shape::Row,
                Shape::Row => Shape::Column,
                shape => shape,
            };
        }
        match (&node.syntax, node.as_call()) {
            (Syntax::Name(name), _) if self.columns.contains(&name.as_str()) => Shape::Column,
            (Syntax::Name(name), _) if self.squares.contains(&name.as_str()) => Shape::Square,
            (Syntax::Sum(terms), _) => terms
                .iter()
                .map(|term| self.shape(term))
                .find(|shape| *shape != Shape::Number)
                .unwrap_or(Shape::Number),
            _ if let Some(factors) = factors_of(node) => self.product(factors),
            (Syntax::Negate(inner) | Syntax::Power(inner, _), _) => self.shape(inner),
            (_, Some(("inv", [inner]))) => self.shape(inner),
            _ => Shape::Number,
        }
    }

    fn product(&self, factors: &[Node]) -> Shape {
        let shapes = factors.iter().map(|factor| self.shape(factor));
        shapes.fold(Shape::Number, Shape::times)
    }

    /// Finds the columns that close a product. One that `must_be_square` is closed only after a row.
    fn close(&mut self, factors: &'a [Node], must_be_square: bool) -> Result<()> {
        let mut before = Shape::Number;
        for (at, factor) in factors.iter().enumerate() {
            let is_open = before == Shape::Row || before == Shape::Square && !must_be_square;
            if is_open && self.shape(factor) == Shape::Number {
                let rest = &factors[at..];
                let is_number = |factor: &&Node| self.shape(factor) == Shape::Number;
                let (numbers, after) = rest.split_at(rest.iter().take_while(is_number).count());
                let is_last = after
                    .first()
                    .is_none_or(|next| self.shape(next) == Shape::Row);
                let candidates: Vec<_> = numbers
                    .iter()
                    .map(|number| self.last_factors(number))
                    .filter(|names| is_last && !names.is_empty())
                    .collect();
                match &candidates[..] {
                    [] => {}
                    [names] => self.columns.extend(names),
                    [first, second, ..] => {
                        let message = format!("{} or {} may be a column", first[0], second[0]);
                        return Err(Error::new(Code::Ambiguous, message)
                            .with_hint("write numbers before the matrices of a product"));
                    }
                }
            }
            before = before.times(self.shape(factor));
        }
        Ok(())
    }
}

impl Evaluator<'_> {
    /// `None` if nothing shows that the letters are more than numbers.
    pub fn implied_matrices<'a>(&self, statement: &'a Node) -> Result<Option<MatrixLetters<'a>>> {
        let is_free = |name: &str| {
            self.bound(name).is_none()
                && !self.has_table(name)
                && axiom_core::constant_named(name).is_none()
        };
        let is_made_of_letters = |operand: &Node| {
            let mut is_so = true;
            operand.walk(&mut |part| {
                is_so &= match &part.syntax {
                    Syntax::Name(name) => is_free(name) && name.len() <= 2,
                    Syntax::Call(name, _) => matches!(name.as_str(), "transpose" | "inv"),
                    Syntax::Method(..)
                    | Syntax::Sum(_)
                    | Syntax::Product(_)
                    | Syntax::Negate(_)
                    | Syntax::Power(..)
                    | Syntax::Number(_) => true,
                    _ => false,
                }
            });
            is_so
        };

        let mut nodes = Vec::new();
        statement.walk(&mut |node| nodes.push(node));
        let count = |test: fn(&Node) -> bool| nodes.iter().filter(|node| test(node)).count();
        let t_only_transposes = is_free("T")
            && count(|node| node.name() == Some("T"))
                == count(|node| transposed(node).is_some() && node.as_call().is_none());
        let is_evident = |node: &&Node| match node.as_call() {
            Some(("transpose" | "trace" | "tr" | "det", [operand])) => is_made_of_letters(operand),
            _ => t_only_transposes && is_bilinear_form(node) && is_made_of_letters(node),
        };
        if !nodes.iter().any(is_evident) {
            return Ok(None);
        }

        let mut letters = MatrixLetters::default();
        for name in nodes.iter().filter_map(|node| node.name()) {
            let known = if is_capital(name) {
                &mut letters.squares
            } else {
                &mut letters.small
            };
            if is_free(name) && name != "T" && !known.contains(&name) {
                known.push(name);
            }
        }
        for operand in nodes.iter().filter_map(|node| transposed(node)) {
            if is_made_of_letters(operand) {
                letters.columns.extend(letters.last_factors(operand));
            }
        }
        // Where symbols are declared, a letter that is not is a number.
        if !self.has_matrix_symbols(statement) {
            let mut in_squares: Vec<*const Node> = Vec::new();
            for node in nodes {
                match node.as_call() {
                    _ if let Some(factors) = factors_of(node) => {
                        letters.close(factors, in_squares.contains(&std::ptr::from_ref(node)))?
                    }
                    Some(("trace" | "tr" | "det" | "inv", [operand])) => {
                        operand.walk(&mut |part| in_squares.push(part))
                    }
                    _ => {}
                }
            }
        }
        Ok(Some(letters).filter(|letters| letters.squares.len() + letters.columns.len() > 0))
    }

    /// Declares the letters that are not yet, and returns the warnings that say how each is read.
    pub fn declare_letters(&mut self, letters: &MatrixLetters) -> Result<Vec<String>> {
        let n = self.symbol("n");
        let squares = letters.squares.iter().filter(|name| **name != "I");
        let mut readings = Vec::new();
        for name in squares.chain(&letters.columns) {
            if !self.is_matrix_name(name) {
                let (width, kind) = if is_capital(name) {
                    (n.clone(), "an n by n matrix")
                } else {
                    (Expr::one(), "a column of n entries")
                };
                readings.push(format!("{name} is read as {kind}"));
                self.declare_matrix(name, [n.clone(), width], Structure::General)?;
            }
        }
        if !readings.is_empty() {
            let is_number = |name: &&&str| !self.is_matrix_name(name) && **name != "n";
            let numbers = letters.small.iter().filter(is_number);
            readings.extend(numbers.map(|name| format!("{name} is read as a number")));
        }
        Ok(readings)
    }
}
