//! Compiles conditionals, loops, `try` and `with`.
//!
//! A loop has its test at the bottom, so that a turn costs one jump. The code that must run on the
//! way out of a `try` or a `with` is compiled anew at each `break`, `continue` and `return`.

use std::rc::Rc;

use axiom_core::Result;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};

use super::{Compiler, span_of};
use crate::code::{Handler, Op, Register, Run, Target};

/// A statement that a jump may have to leave.
#[derive(Clone)]
pub enum Construct {
    Loop {
        next: Target,
        end: Target,
    },
    /// With the handler that is in force around it.
    Guarded(Cleanup, Option<Handler>),
}

/// What runs on every way out.
#[derive(Clone)]
pub enum Cleanup {
    Finally(Rc<[Stmt]>),
    /// `__exit__` of the context manager in this register.
    Exit(Register),
}

impl Compiler<'_> {
    pub(super) fn conditional(&mut self, statement: &ast::StmtIf) -> Result<()> {
        let others = statement.elif_else_clauses.iter();
        let clauses: Vec<_> = std::iter::once((Some(&*statement.test), &statement.body))
            .chain(others.map(|clause| (clause.test.as_ref(), &clause.body)))
            .collect();
        let is_exhaustive = clauses.last().is_some_and(|(test, _)| test.is_none());
        let end = self.label();
        let mut in_every_branch = (!is_exhaustive).then(|| self.current.assigned.clone());

        for (index, (test, body)) in clauses.iter().enumerate() {
            let otherwise = self.label();
            if let Some(test) = test {
                self.statement = span_of(*test);
                self.branch(test, false, otherwise)?;
            }
            self.optionally(|compiler| {
                compiler.statements(body)?;
                let assigned = &compiler.current.assigned;
                let common = in_every_branch.get_or_insert_with(|| assigned.clone());
                common.retain(|variable| assigned.contains(variable));
                Ok(())
            })?;
            if index + 1 < clauses.len() {
                self.jump(end);
            }
            self.place(otherwise);
        }
        self.place(end);
        self.current.assigned = in_every_branch.unwrap_or_default();
        Ok(())
    }

    pub(super) fn while_loop(&mut self, statement: &ast::StmtWhile) -> Result<()> {
        let (top, next, end) = (self.label(), self.label(), self.label());
        self.jump(next);
        self.place(top);
        self.optionally(|compiler| compiler.loop_body(&statement.body, next, end))?;
        self.place(next);
        self.branch(&statement.test, true, top)?;
        self.optionally(|compiler| compiler.statements(&statement.orelse))?;
        self.place(end);
        Ok(())
    }

    pub(super) fn for_loop(&mut self, statement: &ast::StmtFor) -> Result<()> {
        if statement.is_async {
            return Err(self.unsupported("`async`"));
        }
        let (iterable, end) = (self.iterable(&statement.iter)?, self.label());
        self.each_item(iterable, Some(&statement.target), |compiler, _, next| {
            compiler.loop_body(&statement.body, next, end)
        })?;
        self.optionally(|compiler| compiler.statements(&statement.orelse))?;
        self.place(end);
        Ok(())
    }

    fn loop_body(&mut self, body: &[Stmt], next: Target, end: Target) -> Result<()> {
        self.current.constructs.push(Construct::Loop { next, end });
        self.statements(body)?;
        self.current.constructs.pop();
        Ok(())
    }

    /// A loop over an iterable. `body` gets the register of the item, and the label that continues.
    pub(super) fn each_item(
        &mut self,
        iterable: Register,
        target: Option<&Expr>,
        body: impl FnOnce(&mut Self, Register, Target) -> Result<()>,
    ) -> Result<()> {
        let (state, top, next) = (self.temporaries(3)?.first, self.label(), self.label());
        let variable = target.and_then(|target| self.writable_register(&target.as_name_expr()?.id));
        let to = variable.map_or_else(|| self.temporary(), Ok)?;
        self.copy(iterable, state);
        self.emit(Op::BeginLoop { state });
        self.jump(next);

        self.place(top);
        self.optionally(|compiler| {
            target
                .into_iter()
                .try_for_each(|target| compiler.assign(target, to))?;
            compiler.scoped(|compiler| body(compiler, to, next))
        })?;
        self.place(next);
        self.emit(Op::NextItem {
            state,
            to,
            target: top,
        });
        Ok(())
    }

    /// `yield`. Under `finally` or `with`, the cleanup is owed until the generator resumes.
    pub(super) fn suspend(&mut self, from: Register, to: Register) {
        let mut around = self.current.constructs.iter();
        if !around.any(|construct| matches!(construct, Construct::Guarded(..))) {
            return self.emit(Op::Yield { to, from });
        }
        self.emit(Op::OweCleanup { change: 1 });
        self.emit(Op::Yield { to, from });
        self.emit(Op::OweCleanup { change: -1 });
    }

    pub(super) fn yield_from(&mut self, source: &Expr) -> Result<()> {
        self.require_function("'yield'")?;
        let iterable = self.operand(source)?;
        self.each_item(iterable, None, |compiler, item, _| {
            compiler.suspend(item, item);
            Ok(())
        })
    }

    /// `break`, or else `continue`.
    pub(super) fn leave_loop(&mut self, is_break: bool) -> Result<()> {
        let mut constructs = self.current.constructs.iter().enumerate().rev();
        let innermost = constructs.find_map(|(depth, construct)| match *construct {
            Construct::Loop { next, end } => Some((depth, if is_break { end } else { next })),
            Construct::Guarded(..) => None,
        });
        let (depth, target) =
            innermost.ok_or_else(|| self.syntax_error("'break' or 'continue' outside loop"))?;
        self.leave(depth, Op::Jump { target })
    }

    pub(super) fn leave_function(&mut self, value: Option<&Expr>) -> Result<()> {
        self.require_function("'return'")?;
        let has_cleanup = self
            .current
            .constructs
            .iter()
            .any(|each| matches!(each, Construct::Guarded(..)));
        let from = match value {
            // A `finally` block may assign to the variable.
            Some(value) if has_cleanup => self.in_temporary(value)?,
            _ => self.operand_or_none(value)?,
        };
        self.leave(0, Op::Return { from })
    }

    /// Cleans up after the constructs from `depth` on, and then does `exit`.
    fn leave(&mut self, depth: usize, exit: Op) -> Result<()> {
        let (constructs, handler) = (self.current.constructs.clone(), self.current.handler);
        for construct in constructs[depth..].iter().rev() {
            self.current.constructs.pop();
            if let Construct::Guarded(cleanup, outer) = construct {
                self.current.handler = *outer;
                self.clean_up(cleanup)?;
            }
        }
        self.emit(exit);
        (self.current.constructs, self.current.handler) = (constructs, handler);
        Ok(())
    }

    fn clean_up(&mut self, cleanup: &Cleanup) -> Result<()> {
        match *cleanup {
            Cleanup::Finally(ref body) => self.optionally(|compiler| compiler.statements(body)),
            Cleanup::Exit(manager) => {
                let to = self.temporary()?;
                self.emit(Op::Exit {
                    to,
                    manager,
                    exception: None,
                });
                Ok(())
            }
        }
    }

    /// Compiles `body` with a new handler, which the caller then places.
    fn handling(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<Handler> {
        let handler = Handler {
            target: self.label(),
            exception: self.temporary()?,
        };
        let outer = self.current.handler.replace(handler);
        body(self)?;
        self.current.handler = outer;
        Ok(handler)
    }

    fn guarded(
        &mut self,
        cleanup: Cleanup,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let end = self.label();
        self.current
            .constructs
            .push(Construct::Guarded(cleanup.clone(), self.current.handler));
        let Handler { target, exception } = self.optionally(|compiler| compiler.handling(body))?;
        self.current.constructs.pop();
        self.clean_up(&cleanup)?;
        self.jump(end);

        self.place(target);
        if let Cleanup::Exit(manager) = cleanup {
            let to = self.temporary()?;
            self.emit(Op::Exit {
                to,
                manager,
                exception: Some(exception),
            });
            self.emit(Op::JumpIf {
                test: to,
                when: true,
                target: end,
            });
        } else {
            self.clean_up(&cleanup)?;
        }
        self.emit(Op::Reraise { exception });
        self.place(end);
        Ok(())
    }

    pub(super) fn try_statement(&mut self, statement: &ast::StmtTry) -> Result<()> {
        if statement.is_star {
            return Err(self.unsupported("`except*`"));
        }
        if statement.finalbody.is_empty() {
            return self.try_except(statement);
        }
        let cleanup = Cleanup::Finally(statement.finalbody[..].into());
        self.guarded(cleanup, |compiler| compiler.try_except(statement))
    }

    fn try_except(&mut self, statement: &ast::StmtTry) -> Result<()> {
        let end = self.label();
        let Handler { target, exception } = self.optionally(|compiler| {
            let handler = compiler.handling(|compiler| compiler.statements(&statement.body))?;
            compiler.statements(&statement.orelse)?;
            Ok(handler)
        })?;
        self.jump(end);

        self.place(target);
        let outer = self.current.handled.replace(exception);
        for ExceptHandler::ExceptHandler(clause) in &statement.handlers {
            self.optionally(|compiler| compiler.except_clause(clause, exception, end))?;
        }
        self.current.handled = outer;
        self.emit(Op::Reraise { exception });
        self.place(end);
        Ok(())
    }

    fn except_clause(
        &mut self,
        clause: &ast::ExceptHandlerExceptHandler,
        exception: Register,
        end: Target,
    ) -> Result<()> {
        let otherwise = self.label();
        if let Some(classes) = &clause.type_ {
            let (classes, to) = (self.operand(classes)?, self.temporary()?);
            self.emit(Op::Catches {
                to,
                exception,
                classes,
            });
            self.emit(Op::JumpIf {
                test: to,
                when: false,
                target: otherwise,
            });
        }
        clause
            .name
            .iter()
            .for_each(|name| self.store(name, exception));
        self.statements(&clause.body)?;
        clause.name.iter().try_for_each(|name| self.unbind(name))?;
        self.jump(end);
        self.place(otherwise);
        Ok(())
    }

    pub(super) fn raise(&mut self, statement: &ast::StmtRaise) -> Result<()> {
        let op = match (&statement.exc, self.current.handled) {
            (Some(raised), _) => Op::Raise {
                exception: self.operand(raised)?,
            },
            (None, Some(exception)) => Op::Reraise { exception },
            (None, None) => return Err(self.unsupported("a bare `raise` outside `except`")),
        };
        statement
            .cause
            .iter()
            .try_for_each(|cause| self.operand(cause).map(drop))?;
        self.emit(op);
        Ok(())
    }

    pub(super) fn with(&mut self, items: &[ast::WithItem], body: &[Stmt]) -> Result<()> {
        let Some((item, inner)) = items.split_first() else {
            return self.statements(body);
        };
        let (manager, entered) = (self.in_temporary(&item.context_expr)?, self.temporary()?);
        self.copy(manager, entered);
        let enter = self.method_call(
            "__enter__",
            Run {
                first: entered,
                count: 1,
            },
            entered,
        );
        self.emit(enter);

        self.guarded(Cleanup::Exit(manager), |compiler| {
            item.optional_vars
                .iter()
                .try_for_each(|target| compiler.assign(target, entered))?;
            compiler.scoped(|compiler| compiler.with(inner, body))
        })
    }
}
