//! Which names a function binds, and which of them its inner functions may use.

use axiom_core::budget;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, ExprContext, Pattern, Stmt};
use rustc_hash::FxHashSet;

use crate::Name;

/// The names in the body of one function. Its list, set and dictionary comprehensions are part of it.
#[derive(Default)]
pub struct Names {
    /// Those that it assigns, in order, apart from the variables of comprehensions.
    pub bound: Vec<Name>,
    bound_set: FxHashSet<Name>,
    used: FxHashSet<Name>,
    /// At least those that an inner function takes from outside itself.
    pub captured: FxHashSet<Name>,
    pub global: FxHashSet<Name>,
    /// Those that a function inside it declares global.
    pub declared_global: FxHashSet<Name>,
    pub nonlocal: FxHashSet<Name>,
    /// Those that `del` or `:=` can change while their value is in use, or known to be there.
    pub volatile: FxHashSet<Name>,
    /// Those that it assigns with `:=`.
    assigned_by_walrus: Vec<Name>,
    pub has_yield: bool,
    pub has_star_import: bool,
}

impl Names {
    pub fn of_statements(body: &[Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(body);
        names
    }

    pub fn of_expression(body: &Expr) -> Self {
        let mut names = Self::default();
        names.visit_expr(body);
        names
    }

    /// The first iterable of a generator expression is evaluated outside it. A `:=` inside binds
    /// outside too.
    pub fn of_generator(generator: &ast::ExprGenerator) -> Self {
        let mut names = Self::default();
        for (index, clause) in generator.generators.iter().enumerate() {
            if index > 0 {
                names.visit_expr(&clause.iter);
            }
            names.visit_expr(&clause.target);
            clause.ifs.iter().for_each(|test| names.visit_expr(test));
        }
        names.visit_expr(&generator.elt);
        names
            .nonlocal
            .extend(names.assigned_by_walrus.iter().cloned());
        names
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.used.contains(name) || self.captured.contains(name)
    }

    /// The names that it takes from outside.
    pub fn free(&self) -> impl Iterator<Item = &str> {
        self.used
            .iter()
            .chain(&self.captured)
            .map(Name::as_ref)
            .filter(|name| !self.is_local(name))
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.bound_set.contains(name)
            && !self.global.contains(name)
            && !self.nonlocal.contains(name)
    }

    fn bind(&mut self, name: &str) {
        let name = Name::from(name);
        if self.bound_set.insert(name.clone()) {
            self.bound.push(name.clone());
        }
        self.used.insert(name);
    }

    fn assign_by_walrus(&mut self, name: Name) {
        self.bind(&name);
        self.volatile.insert(name.clone());
        self.assigned_by_walrus.push(name);
    }

    fn capture_from(&mut self, mut inner: Names, parameters: Option<&ast::Parameters>) {
        for parameter in parameters.into_iter().flatten() {
            inner.bind(parameter.name());
            parameter
                .default()
                .into_iter()
                .for_each(|default| self.visit_expr(default));
        }
        let free = inner
            .used
            .iter()
            .chain(&inner.captured)
            .filter(|name| !inner.is_local(name));
        self.captured.extend(free.cloned());
        self.global_in_inner(&inner);
    }

    /// A name that some function declares global is a global, whatever the functions between bind.
    fn global_in_inner(&mut self, inner: &Names) {
        self.declared_global
            .extend(inner.global.iter().chain(&inner.declared_global).cloned());
    }
}

impl<'a> Visitor<'a> for Names {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let names = |names: &'a [ast::Identifier]| names.iter().map(|name| name.as_str().into());
        match statement {
            Stmt::FunctionDef(function) => {
                self.bind(&function.name);
                function
                    .decorator_list
                    .iter()
                    .for_each(|each| self.visit_decorator(each));
                self.capture_from(
                    Self::of_statements(&function.body),
                    Some(&function.parameters),
                );
            }
            Stmt::ClassDef(class) => {
                self.bind(&class.name);
                class
                    .decorator_list
                    .iter()
                    .for_each(|each| self.visit_decorator(each));
                class.bases().iter().for_each(|base| self.visit_expr(base));
                let inner = Self::of_statements(&class.body);
                self.global_in_inner(&inner);
                self.used.extend(inner.used);
                self.captured.extend(inner.captured);
                self.volatile.extend(inner.volatile);
            }
            Stmt::Global(declared) => self.global.extend(names(&declared.names)),
            Stmt::Nonlocal(declared) => {
                self.nonlocal.extend(names(&declared.names));
                self.used.extend(names(&declared.names));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        budget::charge(1);
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Load => {
                self.used.insert(name.id.as_str().into());
            }
            Expr::Name(name) => {
                self.bind(&name.id);
                if name.ctx == ExprContext::Del {
                    self.volatile.insert(name.id.as_str().into());
                }
            }
            Expr::Named(named) if let Expr::Name(name) = &*named.target => {
                self.visit_expr(&named.value);
                self.assign_by_walrus(name.id.as_str().into());
            }
            Expr::Lambda(lambda) => {
                self.capture_from(
                    Self::of_expression(&lambda.body),
                    lambda.parameters.as_deref(),
                );
            }
            Expr::Generator(generator) => {
                generator
                    .generators
                    .iter()
                    .take(1)
                    .for_each(|first| self.visit_expr(&first.iter));
                let inner = Self::of_generator(generator);
                inner
                    .assigned_by_walrus
                    .iter()
                    .for_each(|name| self.assign_by_walrus(name.clone()));
                self.capture_from(inner, None);
            }
            _ => {
                self.has_yield |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
                stacker::maybe_grow(1 << 18, 1 << 24, || visitor::walk_expr(self, expr));
            }
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.visit_expr(&clause.iter);
        clause.ifs.iter().for_each(|test| self.visit_expr(test));
        let target = Self::of_expression(&clause.target);
        self.used.extend(target.used);
        self.captured.extend(target.captured);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
            "*" => self.has_star_import = true,
            name => self.bind(name.split('.').next().unwrap_or(name)),
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name);
            self.volatile.insert(name.as_str().into());
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs {
            name: Some(name), ..
        })
        | Pattern::MatchStar(ast::PatternMatchStar {
            name: Some(name), ..
        }) = pattern
        {
            self.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }
}
