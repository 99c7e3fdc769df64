//! Compiles calls.

use std::cell::Cell;

use axiom_core::Result;
use ruff_python_ast::{self as ast, Expr};

use super::Compiler;
use super::expressions::is_short_and_plain;
use crate::builtins;
use crate::code::{Index, Op, Register, Run, Site};

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &ast::ExprCall, to: Register) -> Result<Op> {
        let unbound_name = match &*call.func {
            Expr::Name(name) if self.is_never_bound(&name.id) => Some(name.id.as_str()),
            _ => None,
        };
        if unbound_name == Some("super") && call.arguments.is_empty() {
            return self.implicit_super(to);
        }
        self.globals.called.extend(unbound_name.map(Into::into));

        let is_verb = self.settings.has_verbs
            && unbound_name.is_some_and(|name| builtins::find(name).is_none());
        let was_in_verb = std::mem::replace(&mut self.is_in_verb, is_verb);
        let op = self.call_with_arguments(call, to);
        self.is_in_verb = was_in_verb;
        op
    }

    fn call_with_arguments(&mut self, call: &ast::ExprCall, to: Register) -> Result<Op> {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        if !is_short_and_plain(args) || keywords.iter().any(|keyword| keyword.arg.is_none()) {
            return self.spread_call(call, to);
        }
        if keywords.is_empty()
            && let Expr::Attribute(method) = &*call.func
        {
            let arguments = self.in_run(std::iter::once(&*method.value).chain(args))?;
            return Ok(self.method_call(&method.attr, arguments, to));
        }

        let function = self.operand(&call.func)?;
        let arguments =
            self.in_run(args.iter().chain(keywords.iter().map(|named| &named.value)))?;
        if keywords.is_empty() {
            return Ok(Op::Call {
                to,
                function,
                arguments,
            });
        }
        let names = keywords.iter().flat_map(|named| &named.arg);
        let lists = &mut self.current.code.keywords;
        lists.push(names.map(|name| name.as_str().into()).collect());
        let keywords = lists.len() as Index - 1;
        Ok(Op::CallWithKeywords {
            to,
            function,
            arguments,
            keywords,
        })
    }

    pub(super) fn method_call(&mut self, name: &str, arguments: Run, to: Register) -> Op {
        let sites = &mut self.current.code.sites;
        sites.push(Site {
            name: name.into(),
            last: Cell::new(None),
        });
        let site = sites.len() as Index - 1;
        Op::CallMethod {
            to,
            arguments,
            site,
        }
    }

    /// A call with `*` or `**`.
    fn spread_call(&mut self, call: &ast::ExprCall, to: Register) -> Result<Op> {
        let function = self.operand(&call.func)?;
        let (list, dict) = (self.temporary()?, self.temporary()?);
        self.list(&call.arguments.args, list)?;

        self.emit(Op::Dict { to: dict });
        for keyword in &call.arguments.keywords {
            let mut from = self.operand(&keyword.value)?;
            if let Some(name) = &keyword.arg {
                let (container, index) = (self.temporary()?, self.constant(name.as_str().into())?);
                self.emit(Op::Dict { to: container });
                self.emit(Op::SetItem {
                    container,
                    index,
                    from,
                });
                from = container;
            }
            self.emit(Op::AddKeywords { dict, from });
        }
        Ok(Op::CallSpread {
            to,
            function,
            list,
            dict,
        })
    }

    /// `super()` is `super(__class__, self)`.
    fn implicit_super(&mut self, to: Register) -> Result<Op> {
        let Some(receiver) = self.current.code.parameters.names.first().cloned() else {
            return Err(self.unsupported("`super()` outside a method"));
        };
        let (function, arguments) = (self.temporary()?, self.temporaries(2)?);
        self.load("super", function);
        self.load("__class__", arguments.first);
        self.load(&receiver, arguments.first + 1);
        Ok(Op::Call {
            to,
            function,
            arguments,
        })
    }

    /// Replaces the value in a register by the result of calling `function` on it.
    pub(super) fn apply(&mut self, function: Register, value: Register) {
        let arguments = Run {
            first: value,
            count: 1,
        };
        self.emit(Op::Call {
            to: value,
            function,
            arguments,
        });
    }
}
