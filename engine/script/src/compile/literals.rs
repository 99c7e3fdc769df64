//! Compiles constants, displays of containers, and f-strings.

use axiom_core::Result;
use ruff_python_ast::{self as ast, ConversionFlag, Expr, FStringPart, InterpolatedStringElement};
use rug::Integer;

use super::Compiler;
use crate::builtins::ellipsis;
use crate::code::{Conversion, Op, Register, Run};
use crate::protocol::negated;
use crate::{Complex64, Value};

/// Whether CPython computes it while compiling.
fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::UnaryOp(unary) => is_constant(&unary.operand),
        Expr::BinOp(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Tuple(tuple) => tuple.elts.iter().all(is_constant),
        _ => expr.is_literal_expr(),
    }
}

impl Compiler<'_> {
    /// The value of an expression that is an immutable constant.
    pub(super) fn literal(&mut self, expr: &Expr) -> Result<Option<Value>> {
        Ok(Some(match expr {
            Expr::NoneLiteral(_) => Value::None,
            Expr::EllipsisLiteral(_) => ellipsis(),
            Expr::BooleanLiteral(truth) => truth.value.into(),
            Expr::StringLiteral(string) => string.value.to_str().into(),
            Expr::NumberLiteral(number) => self.number(number)?,
            Expr::UnaryOp(unary)
                if unary.op == ast::UnaryOp::USub
                    && let Expr::NumberLiteral(number) = &*unary.operand =>
            {
                return Ok(negated(&self.number(number)?));
            }
            Expr::Tuple(tuple) => {
                let mut items = Vec::new();
                for item in &tuple.elts {
                    match self.literal(item)? {
                        Some(item) => items.push(item),
                        None => return Ok(None),
                    }
                }
                Value::tuple(items)
            }
            _ => return Ok(None),
        }))
    }

    fn number(&self, number: &ast::ExprNumberLiteral) -> Result<Value> {
        let text = &self.text[number.range];
        let malformed = || self.syntax_error("invalid number");
        Ok(match &number.value {
            ast::Number::Int(_) => {
                let (radix, digits) = match text.get(..2) {
                    Some("0x" | "0X") => (16, &text[2..]),
                    Some("0o" | "0O") => (8, &text[2..]),
                    Some("0b" | "0B") => (2, &text[2..]),
                    _ => (10, text),
                };
                let digits = digits.trim_start_matches('_');
                let whole = Integer::from_str_radix(digits, radix).map_err(|_| malformed())?;
                match self.settings.exact_integers {
                    Some(symbolic) => symbolic(whole.into()),
                    None => whole.into(),
                }
            }
            ast::Number::Float(_) => Value::parse_float(text).ok_or_else(malformed)?,
            ast::Number::Complex { real, imag } => Complex64::new(*real, *imag).into(),
        })
    }

    pub(super) fn empty_list(&mut self, to: Register) {
        let items = Run { first: 0, count: 0 };
        self.emit(Op::List { to, items });
    }

    pub(super) fn list(&mut self, items: &[Expr], to: Register) -> Result<()> {
        self.empty_list(to);
        items.iter().try_for_each(|item| self.append(item, to))
    }

    /// CPython makes a set of three or more constants by copying a frozen one, which affects its order.
    pub(super) fn set(&mut self, items: &[Expr], to: Register) -> Result<()> {
        self.emit(Op::Set { to });
        if items.len() < 3 || !items.iter().all(is_constant) {
            return items.iter().try_for_each(|item| self.append(item, to));
        }
        let items = self.constant_set(items)?;
        self.emit(Op::Extend {
            container: to,
            items,
        });
        Ok(())
    }

    /// What a loop goes over. For a set of constants, CPython takes the frozen one itself.
    pub(super) fn iterable(&mut self, expr: &Expr) -> Result<Register> {
        match expr {
            Expr::Set(set) if set.elts.iter().all(is_constant) => self.constant_set(&set.elts),
            _ => self.operand(expr),
        }
    }

    /// CPython's compiler builds it, and then builds it again from its members in their order.
    fn constant_set(&mut self, items: &[Expr]) -> Result<Register> {
        let (first, second) = (self.temporary()?, self.temporary()?);
        self.emit(Op::Set { to: first });
        items.iter().try_for_each(|item| self.append(item, first))?;
        self.emit(Op::Freeze { list: first });
        self.emit(Op::Set { to: second });
        self.emit(Op::Extend {
            container: second,
            items: first,
        });
        Ok(second)
    }

    /// Adds an item, or the items of `*iterable`, to a list or a set.
    pub(super) fn append(&mut self, item: &Expr, container: Register) -> Result<()> {
        self.scoped(|compiler| {
            let op = match item {
                Expr::Starred(starred) => {
                    let items = compiler.operand(&starred.value)?;
                    Op::Extend { container, items }
                }
                _ => {
                    let item = compiler.operand(item)?;
                    Op::Append { container, item }
                }
            };
            compiler.emit(op);
            Ok(())
        })
    }

    pub(super) fn dict(&mut self, dict: &ast::ExprDict, to: Register) -> Result<()> {
        self.emit(Op::Dict { to });
        dict.items
            .iter()
            .try_for_each(|item| self.insert(item.key.as_ref(), &item.value, to))
    }

    /// Adds an entry to a dictionary, or with no key the entries of `**value`.
    pub(super) fn insert(
        &mut self,
        key: Option<&Expr>,
        value: &Expr,
        container: Register,
    ) -> Result<()> {
        self.scoped(|compiler| {
            let index = key.map(|key| compiler.operand(key)).transpose()?;
            let from = compiler.operand(value)?;
            compiler.emit(match index {
                Some(index) => Op::SetItem {
                    container,
                    index,
                    from,
                },
                None => Op::Extend {
                    container,
                    items: from,
                },
            });
            Ok(())
        })
    }

    pub(super) fn interpolated(&mut self, string: &ast::ExprFString, to: Register) -> Result<Op> {
        let first = self.current.next_register;
        for part in string.value.as_slice() {
            match part {
                FStringPart::Literal(literal) => drop(self.constant((*literal.value).into())?),
                FStringPart::FString(inner) => self.pieces(&inner.elements)?,
            }
        }
        Ok(self.concatenation_from(first, to))
    }

    fn concatenation_from(&self, first: Register, to: Register) -> Op {
        let count = self.current.next_register - first;
        Op::Concatenate {
            to,
            parts: Run { first, count },
        }
    }

    /// Puts the text of each piece in the next temporary.
    fn pieces(&mut self, pieces: &[InterpolatedStringElement]) -> Result<()> {
        for piece in pieces {
            match piece {
                InterpolatedStringElement::Literal(literal) => {
                    self.constant((*literal.value).into())?;
                }
                InterpolatedStringElement::Interpolation(field) => {
                    if let Some(label) = &field.debug_text {
                        self.constant(label.as_str().into())?;
                    }
                    let to = self.temporary()?;
                    self.scoped(|compiler| compiler.field(field, to))?;
                }
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &ast::InterpolatedElement, to: Register) -> Result<()> {
        let conversion = match field.conversion {
            ConversionFlag::None if field.debug_text.is_some() && field.format_spec.is_none() => {
                Conversion::Repr
            }
            ConversionFlag::None => Conversion::None,
            ConversionFlag::Str => Conversion::Str,
            ConversionFlag::Repr => Conversion::Repr,
            ConversionFlag::Ascii => return Err(self.unsupported("the conversion `!a`")),
        };
        let value = self.operand(&field.expression)?;

        let mut spec = None;
        if let Some(written) = &field.format_spec {
            let text = self.temporary()?;
            self.pieces(&written.elements)?;
            self.emit(self.concatenation_from(text + 1, text));
            spec = Some(text);
        }
        self.emit(Op::Format {
            to,
            value,
            conversion,
            spec,
        });
        Ok(())
    }
}
