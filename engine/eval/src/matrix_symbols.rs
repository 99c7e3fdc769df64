//! Statements about symbols that stand for matrices.
//!
//! Expressions commute, so such a statement is not evaluated in the usual way. Its tree is read
//! into a [`Formula`], and any other use of a matrix symbol is refused.

use std::collections::BTreeMap;

use axiom_algebra::{normal, simplify};
use axiom_core::{Error, Expr, Func, Result, notes};
use axiom_grammar::{Node, Syntax};
use axiom_matrices::symbols::{Formula, Scalars, Structure, Symbol};

use crate::{Evaluator, Report, Value, latex_text};

/// What a part of such a statement stands for. A matrix with one entry is a scalar.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Scalar(Expr),
    Matrix(Formula),
}

/// The names that stand for matrices or for formulas in them.
#[derive(Clone, Default)]
pub struct MatrixSymbols {
    pub(crate) names: BTreeMap<String, Operand>,
    /// The traces and determinants in those formulas.
    pub scalars: Scalars,
}

impl MatrixSymbols {
    /// The variables in the sizes of the matrices, without repeats.
    pub fn sizes(&self) -> Vec<Expr> {
        let shapes = self.names.values().filter_map(|operand| match operand {
            Operand::Matrix(formula) => Some(formula.shape().to_vec()),
            Operand::Scalar(_) => None,
        });
        Value::list(shapes).symbols()
    }

    /// The place of a name among them.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.keys().position(|known| known == name)
    }
}

impl Evaluator<'_> {
    /// The matrix symbols in force.
    pub fn matrix_symbols(&mut self) -> &mut MatrixSymbols {
        &mut self.scope.matrices
    }

    /// Makes a name stand for any real matrix of this shape and structure.
    pub fn declare_matrix(
        &mut self,
        name: &str,
        shape: [Expr; 2],
        structure: Structure,
    ) -> Result<Formula> {
        if shape
            .iter()
            .any(|size| size.is_constant() && size.as_i64().is_none_or(|size| size <= 0))
        {
            return Err(Error::bad_argument(
                "the size of a matrix is a positive integer or a variable",
            ));
        }
        let formula = Formula::from(Symbol {
            name: name.to_owned(),
            shape,
            structure,
        });
        if structure != Structure::General {
            formula.side()?;
        }
        self.scope.forget(name);
        self.scope
            .matrices
            .names
            .insert(name.to_owned(), Operand::Matrix(formula.clone()));
        Ok(formula)
    }

    /// Gives a name a structure. It keeps any shape that it has, and else is `n` by `n`.
    pub fn assume_matrix(&mut self, name: &str, structure: Structure) -> Result<()> {
        let names = &self.scope.matrices.names;
        let Some(known) = names.get(name) else {
            let shape = [self.symbol("n"), self.symbol("n")];
            return self.declare_matrix(name, shape, structure).map(drop);
        };
        let symbol_of = |operand: &Operand| match operand {
            Operand::Matrix(formula) => formula.as_symbol().cloned(),
            Operand::Scalar(_) => None,
        };
        // A formula that has been named would keep the symbol as it was.
        let is_unused = names
            .iter()
            .all(|(own, operand)| symbol_of(operand).is_some_and(|symbol| symbol.name == *own));
        match symbol_of(known) {
            Some(symbol) if [Structure::General, symbol.structure].contains(&structure) => Ok(()),
            Some(symbol) if symbol.structure == Structure::General && is_unused => {
                self.declare_matrix(name, symbol.shape, structure).map(drop)
            }
            _ => Err(Error::unsolved(format!(
                "{name} can have one structure, which must be assumed before a formula in matrix \
                 symbols is named"
            ))),
        }
    }

    pub(crate) fn is_matrix_name(&self, name: &str) -> bool {
        self.scope.matrices.names.contains_key(name) && self.bound(name).is_none()
    }

    /// Whether a node mentions a matrix symbol, or makes one.
    pub fn has_matrix_symbols(&self, node: &Node) -> bool {
        let mut found = node.arguments_of("MatrixSymbol").is_some();
        if !self.scope.matrices.names.is_empty() {
            node.walk(&mut |part| {
                found |= part
                    .head()
                    .is_some_and(|name| self.is_matrix_name(name.trim_end_matches('\'')))
            });
        }
        found
    }

    /// Declares the letters of a derivative or a simplification that shows them to be matrices.
    fn infer_matrix_symbols(&mut self, question: &Node) -> Result<()> {
        let verb = question
            .as_call()
            .and_then(|(name, _)| self.verbs.find(name))
            .map(crate::Verb::name);
        if !matches!(
            verb,
            Some("diff" | "gradient" | "jacobian" | "hessian" | "expand" | "simplify")
        ) {
            return Ok(());
        }
        if let Some(letters) = self.implied_matrices(question)? {
            for reading in self.declare_letters(&letters)? {
                notes::warn(reading);
            }
        }
        Ok(())
    }

    /// Binds a name to a formula in matrix symbols.
    pub(crate) fn define_matrix(&mut self, name: &str, source: &Node) -> Result<Value> {
        let operand = self.matrix_operand(source)?;
        self.scope.forget(name);
        self.scope
            .matrices
            .names
            .insert(name.to_owned(), operand.clone());
        Ok(shown(&operand))
    }

    /// The answer to a question, if it is about matrix symbols. Those that it only implies do not
    /// outlive it.
    pub(crate) fn matrix_answer(&mut self, question: &Node) -> Result<Option<Value>> {
        let declared = self.scope.matrices.names.clone();
        self.infer_matrix_symbols(question)?;
        if !self.has_matrix_symbols(question) || question.arguments_of("assume").is_some() {
            return Ok(None);
        }
        if question.as_equation().is_some() {
            return Err(
                Error::unsolved("an equation in matrix symbols is not solved")
                    .with_hint("verify proves or refutes it"),
            );
        }
        let answer = self.matrix_operand(question);
        self.scope.matrices.names = declared;
        Ok(Some(shown(&answer?)))
    }

    /// What a node stands for.
    pub fn matrix_operand(&mut self, node: &Node) -> Result<Operand> {
        let found = self
            .read_operand(node)
            .map_err(|error| error.at(node.span))?;
        Ok(match found {
            Operand::Matrix(formula) if formula.is_scalar() => {
                Operand::Scalar(self.scope.matrices.scalars.trace(&formula)?)
            }
            other => other,
        })
    }

    /// `left - right`, or `left + right` for a `sign` of 1. Beside a square matrix, 0 is the zero
    /// matrix and `I` the identity.
    pub fn matrix_sum(&self, left: Operand, sign: i64, right: Operand) -> Result<Operand> {
        let like = |scalar: &Expr, other: &Formula| {
            let factor = normal(&(scalar / self.symbol("I")));
            if factor.contains(&self.symbol("I")) {
                return Err(Error::bad_argument(format!(
                    "cannot add the number {scalar} to a matrix"
                ))
                .with_hint("multiply it by I"));
            }
            require_real(&factor)?;
            Ok(if factor.is_zero() {
                other.scaled(&factor)
            } else {
                Formula::identity(other.side()?).scaled(&factor)
            })
        };
        let (left, right) = match (left, right) {
            (Operand::Scalar(a), Operand::Scalar(b)) => return Ok(Operand::Scalar(a + b * sign)),
            (Operand::Scalar(a), Operand::Matrix(b)) => (like(&a, &b)?, b),
            (Operand::Matrix(a), Operand::Scalar(b)) => (a.clone(), like(&b, &a)?),
            (Operand::Matrix(a), Operand::Matrix(b)) => (a, b),
        };
        Ok(Operand::Matrix(left.plus(&right.scaled(&sign.into()))?))
    }

    fn matrix_product(&mut self, left: Operand, right: Operand) -> Result<Operand> {
        Ok(match (left, right) {
            (Operand::Scalar(a), Operand::Scalar(b)) => Operand::Scalar(a * b),
            (Operand::Scalar(c), Operand::Matrix(m)) | (Operand::Matrix(m), Operand::Scalar(c)) => {
                require_real(&c)?;
                if axiom_core::coefficients(&c, &self.symbol("I")).is_none() {
                    return Err(not_for_symbols("a function of the identity"));
                }
                Operand::Matrix(m.scaled(&c.subs(&self.symbol("I"), &Expr::one())))
            }
            (Operand::Matrix(a), Operand::Matrix(b)) => match a.times(&b)? {
                one if one.is_scalar() => Operand::Scalar(self.scope.matrices.scalars.trace(&one)?),
                product => Operand::Matrix(product),
            },
        })
    }

    fn read_operand(&mut self, node: &Node) -> Result<Operand> {
        use Operand::*;
        match (&node.syntax, node.as_call()) {
            (Syntax::Name(name), _) if self.is_matrix_name(name) => {
                Ok(self.scope.matrices.names[name].clone())
            }
            (_, Some(("MatrixSymbol", [name, rows, columns])))
                if let Syntax::Text(name) | Syntax::Name(name) = &name.syntax =>
            {
                let shape = [self.scalar(rows)?, self.scalar(columns)?];
                self.declare_matrix(name, shape, Structure::General)
                    .map(Matrix)
            }
            (_, Some(("Identity" | "identity" | "eye" | "idn", [side]))) => {
                Ok(Matrix(Formula::identity(&self.scalar(side)?)))
            }
            (_, Some(("ZeroMatrix", [rows, columns]))) => {
                let shape = [self.scalar(rows)?, self.scalar(columns)?];
                Ok(Matrix(
                    Formula::from(Symbol {
                        name: String::new(),
                        shape,
                        structure: Structure::General,
                    })
                    .scaled(&Expr::zero()),
                ))
            }
            (Syntax::Sum(terms), _) => {
                terms[1..]
                    .iter()
                    .try_fold(self.matrix_operand(&terms[0])?, |sum, term| {
                        let term = self.matrix_operand(term)?;
                        self.matrix_sum(sum, 1, term)
                    })
            }
            (Syntax::Product(factors), _) => self.product_of(factors),
            (_, Some(("matmul" | "times", factors))) => self.product_of(factors),
            (Syntax::Negate(inner), _) => {
                let inner = self.matrix_operand(inner)?;
                self.matrix_product(Scalar((-1).into()), inner)
            }
            _ if !self.has_matrix_symbols(node) => Ok(Scalar(self.scalar(node)?)),
            (Syntax::Reciprocal(inner), _) => match self.matrix_operand(inner)? {
                Scalar(divisor) => Ok(Scalar(self.scalar_power(&divisor, &(-1).into())?)),
                Matrix(_) => Err(Error::bad_argument("a division by a matrix has no side")
                    .with_hint("multiply by inv(…)")),
            },
            (Syntax::Power(base, exponent), _)
                if exponent.name() == Some("T") && self.bound("T").is_none() =>
            {
                self.matrix_call("transpose", std::slice::from_ref(base))
            }
            (Syntax::Power(base, exponent), _) => {
                match (self.matrix_operand(base)?, self.matrix_operand(exponent)?) {
                    (Scalar(base), Scalar(exponent)) => {
                        Ok(Scalar(self.scalar_power(&base, &exponent)?))
                    }
                    (Matrix(base), Scalar(exponent)) if let Some(whole) = exponent.as_i64() => {
                        base.power(whole).map(Matrix)
                    }
                    _ => Err(Error::unsolved(
                        "the power of a matrix symbol must be an integer",
                    )),
                }
            }
            (_, Some((name, [factor]))) if self.is_matrix_name(name) => {
                let factor = self.matrix_operand(factor)?;
                self.matrix_product(self.scope.matrices.names[name].clone(), factor)
            }
            (_, Some((name, arguments))) => self.matrix_call(name, arguments),
            _ => Err(not_for_symbols("this")),
        }
    }

    fn product_of(&mut self, factors: &[Node]) -> Result<Operand> {
        factors
            .iter()
            .try_fold(Operand::Scalar(Expr::one()), |product, factor| {
                let factor = self.matrix_operand(factor)?;
                self.matrix_product(product, factor)
            })
    }

    fn matrix_call(&mut self, name: &str, arguments: &[Node]) -> Result<Operand> {
        use Operand::*;
        let operands = arguments
            .iter()
            .map(|node| self.matrix_operand(node))
            .collect::<Result<Vec<_>>>()?;
        let verb = self.verbs.find(name).map_or(name, |verb| verb.name());
        let identity = self.symbol("I");
        let scalars = &mut self.scope.matrices.scalars;
        Ok(match (verb, &operands[..]) {
            (_, [Scalar(x)]) if x.contains(&identity) => {
                return Err(not_for_symbols("an identity of no known size"));
            }
            ("expand" | "simplify" | "doit", [only])
            | ("transpose" | "trace" | "Trace" | "det", [only @ Scalar(_)]) => only.clone(),
            ("transpose", [Matrix(m)]) => Matrix(m.transpose()),
            ("inv", [Matrix(m)]) => Matrix(m.inverse()?),
            ("inv", [Scalar(x)]) => Scalar(self.scalar_power(x, &(-1).into())?),
            ("trace", [Matrix(m)]) => Scalar(scalars.trace(m)?),
            ("det", [Matrix(m)]) => Scalar(scalars.determinant(m)?),
            ("norm", [Matrix(m)]) => {
                Scalar(axiom_core::sqrt(scalars.trace(&m.transpose().times(m)?)?))
            }
            ("dot", [Matrix(a), Matrix(b)]) if a.shape()[1].is_one() && b.shape()[1].is_one() => {
                Scalar(scalars.trace(&a.transpose().times(b)?)?)
            }
            ("diff" | "gradient", [Scalar(f), Matrix(x)]) if let Some(x) = x.as_symbol() => {
                Matrix(scalars.gradient(f, x)?)
            }
            ("jacobian", [Matrix(f), Matrix(x)]) if let Some(x) = x.as_symbol() => {
                Matrix(scalars.jacobian(f, x)?)
            }
            ("hessian", [Scalar(f), Matrix(x)]) if let Some(x) = x.as_symbol() => {
                let gradient = scalars.gradient(f, x)?;
                Matrix(scalars.jacobian(&gradient, x)?)
            }
            ("diff", [Matrix(_), Matrix(_)]) => {
                return Err(Error::new(
                    axiom_core::Code::Ambiguous,
                    "the derivative of a matrix or a vector has several layouts",
                )
                .with_hint("differentiate a scalar, or use jacobian(f, x) for a column"));
            }
            ("log", [Scalar(x)]) => Scalar(self.apply(Func::Ln, std::slice::from_ref(x))?),
            ("exp", [Scalar(x)]) => Scalar(axiom_core::exp(x)),
            ("sqrt", [Scalar(x)]) => Scalar(axiom_core::sqrt(x)),
            (_, [Scalar(x)])
                if let Some(function) = Func::named(name).find(|function| function.accepts(1)) =>
            {
                Scalar(self.apply(function, std::slice::from_ref(x))?)
            }
            _ => return Err(not_for_symbols(&format!("this use of `{name}`"))),
        })
    }
}

/// Norms, traces and determinants are those of real matrices.
fn require_real(factor: &Expr) -> Result<()> {
    if factor.contains(&Expr::i()) {
        return Err(not_for_symbols("a complex multiple"));
    }
    Ok(())
}

pub(crate) fn not_for_symbols(what: &str) -> Error {
    Error::unsolved(format!("{what} is not computed with matrix symbols")).with_hint(
        "they take sums, products, powers, transpose, inv, trace, det, norm, diff, \
            jacobian and hessian",
    )
}

/// As a text, so that no later step takes it for a formula that commutes.
fn shown(operand: &Operand) -> Value {
    let (text, kind) = match operand {
        Operand::Scalar(value) => (simplify(value).to_string(), "symbolic"),
        Operand::Matrix(formula) => (formula.to_string(), "matrix_expression"),
    };
    let mut report = Report::new(text.clone());
    (report.written, report.result_type) = (Some((text.clone(), latex_text(&text))), Some(kind));
    if let Operand::Matrix(formula) = operand {
        report = report.with("shape", formula.shape().to_vec());
    }
    report.into()
}
