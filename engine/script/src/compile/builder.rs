//! The function that is being compiled: its instructions, labels and registers.

use axiom_core::{Error, Result, budget};
use rustc_hash::FxHashSet;

use super::Compiler;
use super::control::Construct;
use super::names::Names;
use super::variables::Block;
use crate::Value;
use crate::code::{Code, Handler, Index, Op, Origin, Register, Run, Target};

/// A `finally` block is compiled once for each way out, so nested ones multiply.
const MAX_INSTRUCTIONS: usize = 2_000_000;

pub struct Builder {
    pub code: Code,
    pub names: Names,
    pub blocks: Vec<Block>,
    /// The loops and `try` statements around this point.
    pub constructs: Vec<Construct>,
    /// Where an exception raised at this point goes. Its target is still a label.
    pub handler: Option<Handler>,
    /// The register of the exception that the innermost `except` clause is handling.
    pub handled: Option<Register>,
    /// The variables that surely have a value at this point.
    pub assigned: FxHashSet<Register>,
    /// Registers are taken and given back like a stack.
    pub next_register: Register,
    /// The instruction at each label. Until [`Builder::finish`], a target is an index into this.
    labels: Vec<Target>,
}

impl Builder {
    pub fn new(name: &str) -> Self {
        Self {
            code: Code {
                name: name.into(),
                ..Code::default()
            },
            names: Names::default(),
            blocks: Vec::new(),
            constructs: Vec::new(),
            handler: None,
            handled: None,
            assigned: FxHashSet::default(),
            next_register: 0,
            labels: Vec::new(),
        }
    }

    pub fn finish(self, source: usize, serial: usize) -> Code {
        let mut code = Code {
            source,
            serial,
            ..self.code
        };
        let jumps = code.ops.iter_mut().filter_map(Op::target_mut);
        let handlers = code
            .origins
            .iter_mut()
            .filter_map(|origin| origin.handler.as_mut());
        for target in jumps.chain(handlers.map(|handler| &mut handler.target)) {
            *target = self.labels[*target as usize];
        }
        code
    }
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        budget::charge(1);
        if self.current.code.ops.len() >= MAX_INSTRUCTIONS {
            budget::stop(Error::limit("the script is too large to compile"));
        }
        self.current.code.ops.push(op);
        self.current.code.origins.push(Origin {
            statement: self.statement,
            handler: self.current.handler,
        });
    }

    pub(super) fn label(&mut self) -> Target {
        self.current.labels.push(0);
        self.current.labels.len() as Target - 1
    }

    /// Puts a label at the next instruction.
    pub(super) fn place(&mut self, label: Target) {
        self.current.labels[label as usize] = self.current.code.ops.len() as Target;
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.emit(Op::Jump { target });
    }

    pub(super) fn temporaries(&mut self, count: usize) -> Result<Run> {
        let first = self.current.next_register;
        let end = usize::from(first) + count;
        self.current.next_register = Register::try_from(end).map_err(|_| {
            Error::limit("a function has more than the limit of 65,535 variables and arguments")
        })?;
        self.current.code.registers = self.current.code.registers.max(end);
        Ok(Run {
            first,
            count: count as u16,
        })
    }

    pub(super) fn temporary(&mut self) -> Result<Register> {
        Ok(self.temporaries(1)?.first)
    }

    /// Runs `work`, and gives back the registers that it took.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.current.next_register;
        let result = stacker::maybe_grow(1 << 18, 1 << 24, || work(self));
        self.current.next_register = mark;
        result
    }

    /// Compiles code that may not run to its end, so that what it assigns cannot be relied on.
    pub(super) fn optionally<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        budget::charge(self.current.assigned.len() as u64 / 64);
        let before = self.current.assigned.clone();
        let result = work(self);
        self.current.assigned = before;
        result
    }

    pub(super) fn load_constant(&mut self, value: Value, to: Register) {
        if let Value::Int(small) = value
            && let Ok(value) = i32::try_from(small)
        {
            return self.emit(Op::Int { to, value });
        }
        let index = self.current.code.constants.len() as Index;
        self.current.code.constants.push(value);
        self.emit(Op::Constant { to, index });
    }

    /// A temporary that holds a constant.
    pub(super) fn constant(&mut self, value: Value) -> Result<Register> {
        let to = self.temporary()?;
        self.load_constant(value, to);
        Ok(to)
    }

    pub(super) fn name_index(&mut self, name: &str) -> Index {
        self.current.code.names.push(name.into());
        self.current.code.names.len() as Index - 1
    }

    pub(super) fn copy(&mut self, from: Register, to: Register) {
        if from != to {
            self.emit(Op::Move { to, from });
        }
    }
}
