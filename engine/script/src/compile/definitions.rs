//! Compiles `def`, `lambda` and `class`.

use std::rc::Rc;

use axiom_core::Result;
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::Compiler;
use super::builder::Builder;
use super::names::Names;
use super::variables::BlockKind;
use crate::code::{Index, Op, Parameters, Register, Run};
use crate::{Name, Value};

/// The parameters, and the names of `*rest` and `**keywords`.
fn parameters_of(written: Option<&ast::Parameters>) -> (Parameters, Vec<Name>) {
    let Some(written) = written else {
        return Default::default();
    };
    let parameters = Parameters {
        names: written
            .iter_non_variadic_params()
            .map(|each| each.name().as_str().into())
            .collect(),
        positional: written.posonlyargs.len() + written.args.len(),
        positional_only: written.posonlyargs.len(),
        has_rest: written.vararg.is_some(),
        has_keywords: written.kwarg.is_some(),
    };
    let variadic = written.vararg.iter().chain(&written.kwarg);
    (
        parameters,
        variadic.map(|each| each.name.as_str().into()).collect(),
    )
}

fn docstring(body: &[Stmt]) -> Option<Value> {
    let literal = body
        .first()?
        .as_expr_stmt()?
        .value
        .as_string_literal_expr()?;
    Some(literal.value.to_str().into())
}

impl Compiler<'_> {
    /// Compiles an inner function, and returns its index among those of the current one.
    pub(super) fn function(
        &mut self,
        name: &str,
        parameters: Parameters,
        variadic: &[Name],
        names: Names,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Index> {
        let outer = std::mem::replace(&mut self.current, Builder::new(name));
        self.enclosing.push(outer);
        let (statement, was_in_verb) = (self.statement, std::mem::take(&mut self.is_in_verb));

        self.declare_locals(&[&parameters.names, variadic].concat(), &names)?;
        self.current.code.parameters = parameters;
        self.current.code.is_generator = names.has_yield;
        self.current.names = names;
        body(self)?;
        let from = self.constant(Value::None)?;
        self.emit(Op::Return { from });

        (self.statement, self.is_in_verb) = (statement, was_in_verb);
        let outer = self.enclosing.pop().expect("it was pushed above");
        let inner = std::mem::replace(&mut self.current, outer);
        let code = Rc::new(inner.finish(self.settings.source, self.functions.len()));
        self.functions.push(code.clone());
        self.current.code.functions.push(code);
        Ok(self.current.code.functions.len() as Index - 1)
    }

    fn declare_locals(&mut self, parameters: &[Name], names: &Names) -> Result<()> {
        self.open_block(BlockKind::Function);
        let others = names.bound.iter();
        let others = others.filter(|name| names.is_local(name) && !parameters.contains(name));
        for (index, name) in parameters.iter().chain(others).enumerate() {
            let is_cell = names.captured.contains(name);
            let variable = self.declare(name, is_cell)?;
            if is_cell {
                self.emit(Op::NewCell { variable });
            } else if index < parameters.len() {
                self.current.assigned.insert(variable);
            }
        }
        Ok(())
    }

    pub(super) fn require_function(&self, keyword: &str) -> Result<()> {
        if self.enclosing.is_empty() || self.is_in_class_body() {
            return Err(self.syntax_error(&format!("{keyword} outside function")));
        }
        Ok(())
    }

    fn defaults(&mut self, written: Option<&ast::Parameters>) -> Result<Run> {
        let named = || {
            written
                .into_iter()
                .flat_map(ast::Parameters::iter_non_variadic_params)
        };
        let mut run = self.temporaries(0)?;
        if named().any(|parameter| parameter.default.is_some()) {
            for parameter in named() {
                match &parameter.default {
                    Some(default) => self.in_temporary(default)?,
                    None => self.constant(Value::Unbound)?,
                };
                run.count += 1;
            }
        }
        Ok(run)
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda, to: Register) -> Result<Op> {
        let defaults = self.defaults(lambda.parameters.as_deref())?;
        let (parameters, variadic) = parameters_of(lambda.parameters.as_deref());
        let names = Names::of_expression(&lambda.body);
        let code = self.function("<lambda>", parameters, &variadic, names, |compiler| {
            let from = compiler.operand(&lambda.body)?;
            compiler.emit(Op::Return { from });
            Ok(())
        })?;
        Ok(Op::Function { to, code, defaults })
    }

    pub(super) fn define_function(&mut self, function: &ast::StmtFunctionDef) -> Result<()> {
        if function.is_async {
            return Err(self.unsupported("`async`"));
        }
        let decorators =
            self.in_run(function.decorator_list.iter().map(|each| &each.expression))?;
        let defaults = self.defaults(Some(&function.parameters))?;
        let (parameters, variadic) = parameters_of(Some(&function.parameters));
        let names = Names::of_statements(&function.body);
        let code = self.function(&function.name, parameters, &variadic, names, |compiler| {
            compiler.current.code.doc = docstring(&function.body);
            compiler.statements(&function.body)
        })?;

        let to = self.temporary()?;
        self.emit(Op::Function { to, code, defaults });
        self.decorate_and_store(decorators, to, &function.name);
        Ok(())
    }

    fn decorate_and_store(&mut self, decorators: Run, value: Register, name: &str) {
        for decorator in decorators.range().rev() {
            self.apply(decorator as Register, value);
        }
        self.store(name, value);
    }

    /// Python makes `__size` another name in each class. We do not, so no two may share one.
    fn claim_private_names(&mut self, class: &ast::StmtClassDef) -> Result<()> {
        let words = self.text[class.range].split(|c: char| !c.is_alphanumeric() && c != '_');
        let own: Vec<_> = words
            .filter(|word| word.starts_with("__") && !word.ends_with("__"))
            .collect();
        if let Some(shared) = own.iter().find(|name| self.private_names.contains(*name)) {
            return Err(self.unsupported(&format!("the private name `{shared}` in two classes")));
        }
        self.private_names.extend(own);
        Ok(())
    }

    /// The body runs inline, in a block whose variables then become the attributes.
    pub(super) fn define_class(&mut self, class: &ast::StmtClassDef) -> Result<()> {
        if !class.keywords().is_empty() {
            return Err(self.unsupported("a metaclass"));
        }
        self.claim_private_names(class)?;
        let decorators = self.in_run(class.decorator_list.iter().map(|each| &each.expression))?;
        let bases = self.in_run(class.bases())?;
        let (object, name) = (self.temporary()?, self.name_index(&class.name));
        self.emit(Op::Class {
            to: object,
            name,
            bases,
        });

        self.open_block(BlockKind::Comprehension);
        self.declare_afresh(&"__class__".into(), true)?;
        self.store("__class__", object);
        self.open_block(BlockKind::Class);
        let names = Names::of_statements(&class.body).bound;
        let variables = names.iter().map(|name| self.declare_afresh(name, false));
        let variables = variables.collect::<Result<Vec<_>>>()?;
        self.statements(&class.body)?;
        self.close_block();
        self.close_block();

        for (name, from) in names.iter().zip(variables) {
            let name = self.name_index(name);
            self.emit(Op::SetAttribute { object, name, from });
        }
        let from = self.constant(annotated_names(&class.body))?;
        let name = self.name_index("__annotated__");
        self.emit(Op::SetAttribute { object, name, from });
        self.emit(Op::FinishClass {
            class: object,
            bases,
        });
        self.decorate_and_store(decorators, object, &class.name);
        Ok(())
    }
}

/// The names that have annotations, which are the fields of a data class. Annotations themselves are
/// never evaluated.
fn annotated_names(body: &[Stmt]) -> Value {
    let is_class_variable = |annotation: &Expr| {
        let head = annotation
            .as_subscript_expr()
            .map_or(annotation, |generic| &generic.value);
        head.as_name_expr()
            .is_some_and(|name| name.id == "ClassVar")
    };
    let annotated = body.iter().filter_map(Stmt::as_ann_assign_stmt);
    let fields = annotated.filter(|field| !is_class_variable(&field.annotation));
    Value::tuple(fields.filter_map(|field| Some(field.target.as_name_expr()?.id.as_str())))
}
