//! Compiles expressions.
//!
//! Invariant: an expression writes its destination only after it has read all that it needs, and
//! only if it succeeds. So the destination may be a variable that the expression mentions.

use axiom_core::Result;
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, Operator};

use super::Compiler;
use crate::code::{Branch, Op, Operands, Register, Run, Target};
use crate::{BinaryOp, CompareOp, UnaryOp, Value};

fn binary_op(operator: Operator) -> BinaryOp {
    match operator {
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Subtract,
        Operator::Mult => BinaryOp::Multiply,
        Operator::MatMult => BinaryOp::MatrixMultiply,
        Operator::Div => BinaryOp::Divide,
        Operator::FloorDiv => BinaryOp::FloorDivide,
        Operator::Mod => BinaryOp::Modulo,
        Operator::Pow => BinaryOp::Power,
        Operator::LShift => BinaryOp::ShiftLeft,
        Operator::RShift => BinaryOp::ShiftRight,
        Operator::BitAnd => BinaryOp::And,
        Operator::BitOr => BinaryOp::Or,
        Operator::BitXor => BinaryOp::Xor,
    }
}

/// `None` for `is` and `in`.
fn compare_op(operator: CmpOp) -> Option<CompareOp> {
    Some(match operator {
        CmpOp::Eq => CompareOp::Equal,
        CmpOp::NotEq => CompareOp::NotEqual,
        CmpOp::Lt => CompareOp::Less,
        CmpOp::LtE => CompareOp::LessOrEqual,
        CmpOp::Gt => CompareOp::Greater,
        CmpOp::GtE => CompareOp::GreaterOrEqual,
        CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn => return None,
    })
}

impl Compiler<'_> {
    /// A register with the value: that of a variable, or else a new temporary.
    pub(super) fn operand(&mut self, expr: &Expr) -> Result<Register> {
        if let Expr::Name(name) = expr
            && let Some(register) = self.readable_register(&name.id)
        {
            return Ok(register);
        }
        self.in_temporary(expr)
    }

    pub(super) fn in_temporary(&mut self, expr: &Expr) -> Result<Register> {
        let to = self.temporary()?;
        self.expression(expr, to)?;
        Ok(to)
    }

    /// The values in consecutive temporaries.
    pub(super) fn in_run<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> Result<Run> {
        let mut run = self.temporaries(0)?;
        for item in items {
            self.in_temporary(item)?;
            run.count += 1;
        }
        Ok(run)
    }

    pub(super) fn expression(&mut self, expr: &Expr, to: Register) -> Result<()> {
        self.scoped(|compiler| compiler.expression_unscoped(expr, to))
    }

    fn expression_unscoped(&mut self, expr: &Expr, to: Register) -> Result<()> {
        if let Some(value) = self.literal(expr)? {
            self.load_constant(value, to);
            return Ok(());
        }
        let op = match expr {
            Expr::Name(name) => {
                self.load(&name.id, to);
                return Ok(());
            }
            Expr::BinOp(binary) => {
                let left = self.operand(&binary.left)?;
                return self.binary(binary.op, left, &binary.right, to, false);
            }
            Expr::UnaryOp(unary) => self.unary(unary, to)?,
            Expr::Attribute(attribute) => Op::GetAttribute {
                to,
                object: self.operand(&attribute.value)?,
                name: self.name_index(&attribute.attr),
            },
            Expr::Subscript(subscript) => Op::GetItem {
                to,
                container: self.operand(&subscript.value)?,
                index: self.operand(&subscript.slice)?,
            },
            Expr::Slice(slice) => self.slice(slice, to)?,
            Expr::Call(call) => self.call(call, to)?,
            Expr::Lambda(lambda) => self.lambda(lambda, to)?,
            Expr::Generator(generator) => self.generator(generator, to)?,
            Expr::FString(string) => self.interpolated(string, to)?,
            Expr::Tuple(ast::ExprTuple { elts, .. }) if is_short_and_plain(elts) => Op::Tuple {
                to,
                items: self.in_run(elts)?,
            },
            Expr::List(ast::ExprList { elts, .. }) if is_short_and_plain(elts) => Op::List {
                to,
                items: self.in_run(elts)?,
            },
            Expr::Yield(yielded) => {
                self.require_function("'yield'")?;
                let from = self.operand_or_none(yielded.value.as_deref())?;
                let sent = self.temporary()?;
                self.suspend(from, sent);
                Op::Move { to, from: sent }
            }
            _ => {
                let from = self.temporary()?;
                self.in_steps(expr, from)?;
                Op::Move { to, from }
            }
        };
        self.emit(op);
        Ok(())
    }

    /// The expressions that write their destination more than once.
    fn in_steps(&mut self, expr: &Expr, to: Register) -> Result<()> {
        match expr {
            Expr::BoolOp(connective) => self.connective(connective, to),
            Expr::Compare(comparison) => self.comparison(comparison, to),
            Expr::If(conditional) => {
                let (otherwise, end) = (self.label(), self.label());
                self.branch(&conditional.test, false, otherwise)?;
                self.expression(&conditional.body, to)?;
                self.jump(end);
                self.place(otherwise);
                self.expression(&conditional.orelse, to)?;
                self.place(end);
                Ok(())
            }
            Expr::Named(named) => {
                self.expression(&named.value, to)?;
                self.assign(&named.target, to)
            }
            Expr::List(list) => self.list(&list.elts, to),
            Expr::Tuple(tuple) => {
                self.list(&tuple.elts, to)?;
                self.emit(Op::Freeze { list: to });
                Ok(())
            }
            Expr::Set(set) => self.set(&set.elts, to),
            Expr::Dict(dict) => self.dict(dict, to),
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) => {
                self.comprehension(expr, to)
            }
            Expr::Starred(_) => Err(self.syntax_error("can't use starred expression here")),
            Expr::YieldFrom(_) => Err(self.unsupported("the value of `yield from`")),
            Expr::BytesLiteral(_) => Err(self.unsupported("`bytes`")),
            Expr::Await(_) => Err(self.unsupported("`await`")),
            _ => Err(self.unsupported("this kind of expression")),
        }
    }

    pub(super) fn operand_or_none(&mut self, expr: Option<&Expr>) -> Result<Register> {
        match expr {
            Some(expr) => self.operand(expr),
            None => self.constant(Value::None),
        }
    }

    fn small_integer(&mut self, expr: &Expr) -> Result<Option<i32>> {
        if !matches!(expr, Expr::NumberLiteral(_) | Expr::UnaryOp(_)) {
            return Ok(None);
        }
        Ok(match self.literal(expr)? {
            Some(Value::Int(small)) => i32::try_from(small).ok(),
            _ => None,
        })
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Register,
        right: &Expr,
        to: Register,
        is_update: bool,
    ) -> Result<()> {
        let op = binary_op(operator);
        let with_constant = self.small_integer(right)?.and_then(|right| {
            let operands = Operands {
                to,
                left,
                right,
                is_update,
            };
            Some(match op {
                BinaryOp::Add => Op::AddInt(operands),
                BinaryOp::Subtract => Op::SubtractInt(operands),
                BinaryOp::Multiply => Op::MultiplyInt(operands),
                BinaryOp::FloorDivide => Op::FloorDivideInt(operands),
                BinaryOp::Modulo => Op::ModuloInt(operands),
                BinaryOp::Power if right == 2 => Op::Square(operands),
                _ => return None,
            })
        });
        if let Some(op) = with_constant {
            self.emit(op);
            return Ok(());
        }

        let right = self.operand(right)?;
        let operands = Operands {
            to,
            left,
            right,
            is_update,
        };
        self.emit(match op {
            BinaryOp::Add => Op::Add(operands),
            BinaryOp::Subtract => Op::Subtract(operands),
            BinaryOp::Multiply => Op::Multiply(operands),
            BinaryOp::FloorDivide => Op::FloorDivide(operands),
            BinaryOp::Modulo => Op::Modulo(operands),
            _ => Op::Binary(op, operands),
        });
        Ok(())
    }

    fn unary(&mut self, unary: &ast::ExprUnaryOp, to: Register) -> Result<Op> {
        let from = self.operand(&unary.operand)?;
        let op = match unary.op {
            ast::UnaryOp::Not => return Ok(Op::Not { to, from }),
            ast::UnaryOp::Invert => UnaryOp::Invert,
            ast::UnaryOp::UAdd => UnaryOp::Plus,
            ast::UnaryOp::USub => UnaryOp::Negate,
        };
        Ok(Op::Unary { op, to, from })
    }

    fn slice(&mut self, slice: &ast::ExprSlice, to: Register) -> Result<Op> {
        let parts = self.temporaries(0)?.first;
        for part in [&slice.lower, &slice.upper, &slice.step] {
            match part {
                Some(part) => self.in_temporary(part)?,
                None => self.constant(Value::None)?,
            };
        }
        Ok(Op::Slice { to, parts })
    }

    fn connective(&mut self, connective: &ast::ExprBoolOp, to: Register) -> Result<()> {
        let (target, when) = (self.label(), connective.op == BoolOp::Or);
        for (index, part) in connective.values.iter().enumerate() {
            if index > 0 {
                self.emit(Op::JumpIf {
                    test: to,
                    when,
                    target,
                });
            }
            self.expression(part, to)?;
        }
        self.place(target);
        Ok(())
    }

    fn comparison(&mut self, comparison: &ast::ExprCompare, to: Register) -> Result<()> {
        let target = self.label();
        let mut left = self.operand(&comparison.left)?;
        for (index, (operator, side)) in comparison
            .ops
            .iter()
            .zip(&comparison.comparators)
            .enumerate()
        {
            if index > 0 {
                self.emit(Op::JumpIf {
                    test: to,
                    when: false,
                    target,
                });
            }
            let right = self.operand(side)?;
            let is_negated = matches!(operator, CmpOp::IsNot | CmpOp::NotIn);
            self.emit(match (compare_op(*operator), operator) {
                (Some(CompareOp::Equal), _) if self.is_in_verb => Op::Equation { to, left, right },
                (Some(op), _) => Op::Compare {
                    op,
                    to,
                    left,
                    right,
                },
                (None, CmpOp::Is | CmpOp::IsNot) => Op::Is {
                    is_negated,
                    to,
                    left,
                    right,
                },
                (None, _) => Op::In {
                    is_negated,
                    to,
                    left,
                    right,
                },
            });
            left = right;
        }
        self.place(target);
        Ok(())
    }

    /// Goes to `target` if `test` has the truth value `when`.
    pub(super) fn branch(&mut self, test: &Expr, when: bool, target: Target) -> Result<()> {
        self.scoped(|compiler| match test {
            Expr::UnaryOp(unary) if unary.op == ast::UnaryOp::Not => {
                compiler.branch(&unary.operand, !when, target)
            }
            Expr::BoolOp(connective) => compiler.branch_on_connective(connective, when, target),
            Expr::Compare(comparison)
                if comparison
                    .ops
                    .iter()
                    .all(|operator| compare_op(*operator).is_some()) =>
            {
                compiler.branch_on_comparison(comparison, when, target)
            }
            _ => {
                let test = compiler.operand(test)?;
                compiler.emit(Op::JumpIf { test, when, target });
                Ok(())
            }
        })
    }

    fn branch_on_connective(
        &mut self,
        connective: &ast::ExprBoolOp,
        when: bool,
        target: Target,
    ) -> Result<()> {
        let (settling, past) = (connective.op == BoolOp::Or, self.label());
        let settled = if settling == when { target } else { past };
        if let Some((last, earlier)) = connective.values.split_last() {
            earlier
                .iter()
                .try_for_each(|part| self.branch(part, settling, settled))?;
            self.branch(last, when, target)?;
        }
        self.place(past);
        Ok(())
    }

    fn branch_on_comparison(
        &mut self,
        comparison: &ast::ExprCompare,
        when: bool,
        target: Target,
    ) -> Result<()> {
        let past = self.label();
        let refuted = if when { past } else { target };
        let mut left = self.operand(&comparison.left)?;
        let ops = comparison
            .ops
            .iter()
            .filter_map(|operator| compare_op(*operator));

        for (index, (op, side)) in ops.zip(&comparison.comparators).enumerate() {
            let is_last = index + 1 == comparison.ops.len();
            if is_last && let Some(right) = self.small_integer(side)? {
                self.emit(Op::BranchInt(Branch {
                    op,
                    when,
                    left,
                    right,
                    target,
                }));
                break;
            }
            let (when, target) = if is_last {
                (when, target)
            } else {
                (false, refuted)
            };
            let right = self.operand(side)?;
            self.emit(Op::Branch(Branch {
                op,
                when,
                left,
                right,
                target,
            }));
            left = right;
        }
        self.place(past);
        Ok(())
    }
}

/// Whether the items of a display can have a register each.
pub fn is_short_and_plain(items: &[Expr]) -> bool {
    items.len() <= 200 && !items.iter().any(Expr::is_starred_expr)
}
