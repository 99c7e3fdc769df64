//! Compiles simple statements: assignments, `del`, `assert` and imports.

use axiom_core::Result;
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::expressions::is_short_and_plain;
use super::{Compiler, span_of};
use crate::code::{Op, Register};

/// The items of `a, b` or `[a, b]`.
fn items_of(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            Some(elts)
        }
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn statements(&mut self, body: &[Stmt]) -> Result<()> {
        let outer = self.statement;
        for statement in body {
            self.statement = span_of(statement);
            self.scoped(|compiler| compiler.statement(statement))?;
        }
        self.statement = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        match statement {
            Stmt::Pass(_) | Stmt::Global(_) => Ok(()),
            Stmt::Nonlocal(declared) => self.nonlocal(declared),
            Stmt::Expr(effect) => match &*effect.value {
                Expr::YieldFrom(source) => self.yield_from(&source.value),
                Expr::StringLiteral(_) => Ok(()),
                expr => self.in_temporary(expr).map(drop),
            },
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => match &assign.value {
                Some(value) => self.assignment(std::slice::from_ref(&assign.target), value),
                None => Ok(()),
            },
            Stmt::AugAssign(assign) => self.update(assign),
            Stmt::Delete(delete) => delete.targets.iter().try_for_each(|each| self.delete(each)),
            Stmt::Assert(assertion) => self.assertion(assertion),
            Stmt::Import(import) => import.names.iter().try_for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.define_function(function),
            Stmt::ClassDef(class) => self.define_class(class),
            Stmt::If(conditional) => self.conditional(conditional),
            Stmt::While(repeated) => self.while_loop(repeated),
            Stmt::For(repeated) => self.for_loop(repeated),
            Stmt::Break(_) => self.leave_loop(true),
            Stmt::Continue(_) => self.leave_loop(false),
            Stmt::Return(returned) => self.leave_function(returned.value.as_deref()),
            Stmt::Raise(raise) => self.raise(raise),
            Stmt::Try(guarded) => self.try_statement(guarded),
            Stmt::With(with) if !with.is_async => self.with(&with.items, &with.body),
            Stmt::Match(matching) => self.match_statement(matching),
            _ => Err(self.unsupported("this kind of statement")),
        }
    }

    fn nonlocal(&mut self, declared: &ast::StmtNonlocal) -> Result<()> {
        match declared
            .names
            .iter()
            .find(|name| self.resolve_outside(name).is_none())
        {
            Some(name) => {
                Err(self.syntax_error(&format!("no binding for nonlocal '{name}' found")))
            }
            None => Ok(()),
        }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Result<()> {
        if let [Expr::Name(name)] = targets
            && let Some(variable) = self.writable_register(&name.id)
        {
            self.expression(value, variable)?;
            self.store(&name.id, variable);
            return Ok(());
        }

        // `a, b = b, a + b` needs no tuple.
        if let [target] = targets
            && let (Some(targets), Some(values)) = (items_of(target), items_of(value))
            && targets.len() == values.len()
            && is_short_and_plain(targets)
            && is_short_and_plain(values)
        {
            let values = self.in_run(values)?;
            let mut pairs = targets.iter().zip(values.first..);
            return pairs.try_for_each(|(target, from)| self.assign(target, from));
        }

        let from = match targets {
            [_] => self.operand(value)?,
            _ => self.in_temporary(value)?,
        };
        targets
            .iter()
            .try_for_each(|target| self.assign(target, from))
    }

    pub(super) fn assign(&mut self, target: &Expr, from: Register) -> Result<()> {
        self.scoped(|compiler| {
            let op = match target {
                Expr::Name(name) => {
                    compiler.store(&name.id, from);
                    return Ok(());
                }
                Expr::Attribute(attribute) => Op::SetAttribute {
                    object: compiler.operand(&attribute.value)?,
                    name: compiler.name_index(&attribute.attr),
                    from,
                },
                Expr::Subscript(subscript) => Op::SetItem {
                    container: compiler.operand(&subscript.value)?,
                    index: compiler.operand(&subscript.slice)?,
                    from,
                },
                _ if let Some(targets) = items_of(target) => return compiler.unpack(targets, from),
                _ => return Err(compiler.syntax_error("cannot assign to this")),
            };
            compiler.emit(op);
            Ok(())
        })
    }

    fn unpack(&mut self, written: &[Expr], from: Register) -> Result<()> {
        if written
            .iter()
            .filter(|target| target.is_starred_expr())
            .count()
            > 1
        {
            return Err(self.syntax_error("multiple starred expressions in assignment"));
        }
        let star = written
            .iter()
            .position(Expr::is_starred_expr)
            .map(|at| at as u16);
        let targets = self.temporaries(written.len())?;
        self.emit(Op::Unpack {
            from,
            targets,
            star,
        });
        for (target, from) in written.iter().zip(targets.first..) {
            self.assign(
                target.as_starred_expr().map_or(target, |star| &star.value),
                from,
            )?;
        }
        Ok(())
    }

    /// `target op= value`, which evaluates the parts of its target once.
    fn update(&mut self, update: &ast::StmtAugAssign) -> Result<()> {
        let (to, store) = match &*update.target {
            Expr::Name(name) => {
                let left = self.operand(&update.target)?;
                let to = self.writable_register(&name.id).unwrap_or(left);
                self.binary(update.op, left, &update.value, to, true)?;
                self.store(&name.id, to);
                return Ok(());
            }
            Expr::Attribute(attribute) => {
                let object = self.operand(&attribute.value)?;
                let (name, to) = (self.name_index(&attribute.attr), self.temporary()?);
                self.emit(Op::GetAttribute { to, object, name });
                (
                    to,
                    Op::SetAttribute {
                        object,
                        name,
                        from: to,
                    },
                )
            }
            Expr::Subscript(subscript) => {
                let container = self.operand(&subscript.value)?;
                let (index, to) = (self.operand(&subscript.slice)?, self.temporary()?);
                self.emit(Op::GetItem {
                    to,
                    container,
                    index,
                });
                (
                    to,
                    Op::SetItem {
                        container,
                        index,
                        from: to,
                    },
                )
            }
            _ => return Err(self.syntax_error("illegal expression for augmented assignment")),
        };
        self.binary(update.op, to, &update.value, to, true)?;
        self.emit(store);
        Ok(())
    }

    fn delete(&mut self, target: &Expr) -> Result<()> {
        let op = match target {
            Expr::Name(name) => {
                self.operand(target)?;
                return self.unbind(&name.id);
            }
            Expr::Attribute(attribute) => Op::DeleteAttribute {
                object: self.operand(&attribute.value)?,
                name: self.name_index(&attribute.attr),
            },
            Expr::Subscript(subscript) => Op::DeleteItem {
                container: self.operand(&subscript.value)?,
                index: self.operand(&subscript.slice)?,
            },
            _ if let Some(targets) = items_of(target) => {
                return targets.iter().try_for_each(|each| self.delete(each));
            }
            _ => return Err(self.syntax_error("cannot delete this")),
        };
        self.emit(op);
        Ok(())
    }

    fn assertion(&mut self, assertion: &ast::StmtAssert) -> Result<()> {
        let holds = self.label();
        self.branch(&assertion.test, true, holds)?;
        let message = assertion
            .msg
            .as_ref()
            .map(|text| self.operand(text))
            .transpose()?;
        self.emit(Op::Assertion { message });
        self.place(holds);
        Ok(())
    }

    fn module(&mut self, name: &str) -> Result<Register> {
        let (to, module) = (self.temporary()?, self.name_index(name));
        self.emit(Op::Import { to, module });
        Ok(to)
    }

    /// `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
    fn import(&mut self, alias: &ast::Alias) -> Result<()> {
        let module = self.module(&alias.name)?;
        match (&alias.asname, alias.name.split_once('.')) {
            (Some(name), _) => self.store(name, module),
            (None, None) => self.store(&alias.name, module),
            (None, Some((package, _))) => {
                let outermost = self.module(package)?;
                self.store(package, outermost);
            }
        }
        Ok(())
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) -> Result<()> {
        let Some(path) = import.module.as_ref().filter(|_| import.level == 0) else {
            return Err(self.unsupported("a relative import"));
        };
        let (module, to) = (self.module(path)?, self.temporary()?);
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                if !self.enclosing.is_empty() {
                    return Err(self.syntax_error("import * only allowed at module level"));
                }
                self.emit(Op::ImportAll { module });
                continue;
            }
            let name = self.name_index(&alias.name);
            self.emit(Op::ImportName { to, module, name });
            self.store(alias.asname.as_ref().unwrap_or(&alias.name), to);
        }
        Ok(())
    }
}
