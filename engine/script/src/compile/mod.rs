//! From text to instructions. Nothing outside this module knows Ruff's parser or its tree.

mod builder;
mod calls;
mod comprehensions;
mod control;
mod definitions;
mod expressions;
mod literals;
mod names;
mod parse;
mod patterns;
mod statements;
mod variables;

use std::rc::Rc;

use axiom_core::{Code as ErrorCode, Error, Result};
use axiom_grammar::Span;
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use self::builder::Builder;
use self::names::Names;
pub use self::parse::{Parsed, Traits};
use self::variables::BlockKind;
use crate::code::{Code, Op};
use crate::vm::Globals;
use crate::{Name, Value};

/// How a text is to be compiled.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// Which of the machine's sources this is.
    pub source: usize,
    /// Whether other code may look at the variables of the top level, so that they must be globals.
    pub shares_globals: bool,
    /// Whether a call of a name that is never bound may be one of our verbs.
    pub has_verbs: bool,
    /// Turns each integer literal into an expression of the engine.
    pub exact_integers: Option<fn(axiom_core::Expr) -> Value>,
}

/// The result of compiling a text.
pub struct Compiled {
    /// It returns the value of a last line that is an expression.
    pub top_level: Rc<Code>,
    /// Every function, by its serial.
    pub functions: Vec<Rc<Code>>,
    /// The names that are local to some function or comprehension.
    pub local_names: FxHashSet<Name>,
    /// What the last statement gives a value to, if it is an assignment or a `def`.
    pub last_defined: Option<Name>,
}

struct Compiler<'a> {
    text: &'a str,
    settings: Settings,
    globals: &'a mut Globals,
    /// The function being compiled, and those around it with the innermost last.
    current: Builder,
    enclosing: Vec<Builder>,
    functions: Vec<Rc<Code>>,
    local_names: FxHashSet<Name>,
    /// The names such as `__size` that the classes so far have used.
    private_names: FxHashSet<&'a str>,
    statement: Span,
    /// Whether `==` states an equation here.
    is_in_verb: bool,
}

/// Compiles a script. The names that it mentions get slots among the `globals`.
pub fn compile(parsed: &Parsed, settings: Settings, globals: &mut Globals) -> Result<Compiled> {
    let body = parsed.statements();
    let names = Names::of_statements(body);
    let last_defined = body.last().and_then(defined_name);
    let mut compiler = Compiler {
        text: &parsed.text,
        settings,
        globals,
        current: Builder::new("<module>"),
        enclosing: Vec::new(),
        functions: Vec::new(),
        local_names: FxHashSet::default(),
        private_names: FxHashSet::default(),
        statement: Span::default(),
        is_in_verb: false,
    };

    // A variable that no function uses is kept in a register, like a local one.
    let shares_all = settings.shares_globals || names.has_star_import || names.mentions("eval");
    compiler.open_block(BlockKind::Module);
    for name in &names.bound {
        compiler.globals.note_assigned(name);
        let is_shared = names.captured.contains(name) || names.declared_global.contains(name);
        if !shares_all && !is_shared && last_defined.as_ref() != Some(name) {
            compiler.declare(name, false)?;
        }
    }
    names
        .declared_global
        .iter()
        .for_each(|name| compiler.globals.note_assigned(name));
    compiler.current.names = names;

    let result = compiler.top_level(body)?;
    compiler.emit(Op::Return { from: result });
    Ok(Compiled {
        top_level: Rc::new(compiler.current.finish(settings.source, 0)),
        functions: compiler.functions,
        local_names: compiler.local_names,
        last_defined,
    })
}

fn defined_name(statement: &Stmt) -> Option<Name> {
    let target = match statement {
        Stmt::FunctionDef(function) => return Some(function.name.as_str().into()),
        Stmt::Assign(assign) => assign.targets.first()?,
        Stmt::AugAssign(assign) => &assign.target,
        Stmt::AnnAssign(assign) => &assign.target,
        _ => return None,
    };
    Some(target.as_name_expr()?.id.as_str().into())
}

fn span_of(node: &impl Ranged) -> Span {
    Span {
        start: node.start().to_usize(),
        end: node.end().to_usize(),
    }
}

impl Compiler<'_> {
    fn top_level(&mut self, body: &[Stmt]) -> Result<crate::code::Register> {
        if let Some((last @ Stmt::Expr(shown), earlier)) = body.split_last() {
            self.statements(earlier)?;
            self.statement = span_of(last);
            return self.operand(&shown.value);
        }
        self.statements(body)?;
        self.constant(Value::None)
    }

    /// An error that CPython's compiler finds after parsing.
    fn syntax_error(&self, message: &str) -> Error {
        Error::new(ErrorCode::Syntax, format!("SyntaxError: {message}")).at(self.statement)
    }

    fn unsupported(&self, feature: &str) -> Error {
        Error::unsolved(format!("{feature} is not supported in scripts")).at(self.statement)
    }
}
