//! Resolves a name to a register, a cell or a global, by Python's rules of scope.

use axiom_core::Result;
use rustc_hash::FxHashMap;

use super::Compiler;
use super::builder::Builder;
use crate::code::{Capture, Index, Op, Register};
use crate::{Name, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// The top level. Only its variables that no function uses are here; the others are globals.
    Module,
    Function,
    Comprehension,
    /// The body of a class, which its methods cannot see.
    Class,
}

/// A scope within one function.
pub struct Block {
    kind: BlockKind,
    variables: FxHashMap<Name, Place>,
}

/// Where a variable lives.
#[derive(Clone, Copy)]
pub enum Place {
    Register(Register),
    /// In a register, but a built-in name until it is assigned.
    TopLevel(Register),
    Cell(Register),
    Captured(u16),
    Global(Index),
}

impl Builder {
    fn capture(&mut self, capture: Capture) -> u16 {
        let captures = &mut self.code.captures;
        let known = captures.iter().position(|known| *known == capture);
        known.unwrap_or_else(|| {
            captures.push(capture);
            captures.len() - 1
        }) as u16
    }
}

impl Compiler<'_> {
    pub(super) fn open_block(&mut self, kind: BlockKind) {
        self.current.blocks.push(Block {
            kind,
            variables: FxHashMap::default(),
        });
    }

    pub(super) fn close_block(&mut self) {
        self.current.blocks.pop();
    }

    pub(super) fn is_in_class_body(&self) -> bool {
        self.current
            .blocks
            .last()
            .is_some_and(|block| block.kind == BlockKind::Class)
    }

    /// Gives a variable of the innermost block the next register.
    pub(super) fn declare(&mut self, name: &Name, is_cell: bool) -> Result<Register> {
        let register = self.temporary()?;
        self.current.assigned.remove(&register);
        let block = self
            .current
            .blocks
            .last_mut()
            .expect("a function has a block");
        let place = match block.kind {
            BlockKind::Module => Place::TopLevel(register),
            _ if is_cell => Place::Cell(register),
            _ => Place::Register(register),
        };
        if block.kind != BlockKind::Module {
            self.local_names.insert(name.clone());
        }
        block.variables.insert(name.clone(), place);
        Ok(register)
    }

    /// Declares a variable of a block inside a function, whose register may have been used before.
    pub(super) fn declare_afresh(&mut self, name: &Name, is_cell: bool) -> Result<Register> {
        let variable = self.declare(name, is_cell)?;
        self.emit(Op::Unbind { variable });
        if is_cell {
            self.emit(Op::NewCell { variable });
        }
        Ok(variable)
    }

    /// In the body of a class, a name that is read before it is assigned is that of the outside. A
    /// comprehension or a class inside the body does not see its names.
    fn resolve(&mut self, name: &str, is_read: bool) -> Place {
        for (depth, block) in self.current.blocks.iter().rev().enumerate() {
            match block.variables.get(name) {
                _ if depth > 0 && block.kind == BlockKind::Class => {}
                Some(Place::Register(register))
                    if is_read
                        && block.kind == BlockKind::Class
                        && !self.current.assigned.contains(register) => {}
                Some(place) => return *place,
                None => {}
            }
        }
        if !self.current.names.global.contains(name)
            && let Some(place) = self.resolve_outside(name)
        {
            return place;
        }
        Place::Global(self.globals.slot(name))
    }

    /// Finds a cell of an enclosing function, and has each function in between pass it on.
    pub(super) fn resolve_outside(&mut self, name: &str) -> Option<Place> {
        for level in (0..self.enclosing.len()).rev() {
            let outer = &self.enclosing[level];
            let visible = outer
                .blocks
                .iter()
                .rev()
                .filter(|block| block.kind != BlockKind::Class);
            match visible.filter_map(|block| block.variables.get(name)).next() {
                Some(&Place::Cell(register)) => {
                    let mut capture = Capture::Local(register);
                    for between in &mut self.enclosing[level + 1..] {
                        capture = Capture::Captured(between.capture(capture));
                    }
                    return Some(Place::Captured(self.current.capture(capture)));
                }
                _ if outer.names.global.contains(name) => return None,
                _ => {}
            }
        }
        None
    }

    /// Whether nothing in the script gives this name a value.
    pub(super) fn is_never_bound(&mut self, name: &str) -> bool {
        matches!(self.resolve(name, true), Place::Global(slot) if !self.globals.is_assigned(slot))
    }

    /// The register of a variable that can be read in place.
    pub(super) fn readable_register(&mut self, name: &str) -> Option<Register> {
        let (Place::Register(register) | Place::TopLevel(register)) = self.resolve(name, true)
        else {
            return None;
        };
        let is_steady = !self.current.names.volatile.contains(name);
        (is_steady && self.current.assigned.contains(&register)).then_some(register)
    }

    /// The register of a variable that can be written in place. [`Compiler::store`] must follow.
    pub(super) fn writable_register(&mut self, name: &str) -> Option<Register> {
        match self.resolve(name, false) {
            Place::Register(register) | Place::TopLevel(register) => Some(register),
            _ => None,
        }
    }

    pub(super) fn load(&mut self, name: &str, to: Register) {
        if let Some(register) = self.readable_register(name) {
            return self.copy(register, to);
        }
        let innermost = self.current.blocks.last();
        let is_free = innermost.is_some_and(|block| !block.variables.contains_key(name));
        let op = match self.resolve(name, true) {
            Place::Register(variable) => {
                let name = self.name_index(name);
                self.emit(Op::CheckBound {
                    variable,
                    name,
                    is_free,
                });
                return self.copy(variable, to);
            }
            Place::TopLevel(variable) => {
                let slot = self.globals.slot(name);
                Op::VariableOrGlobal { to, variable, slot }
            }
            Place::Cell(cell) => {
                let name = self.name_index(name);
                Op::GetCell {
                    to,
                    cell,
                    name,
                    is_free,
                }
            }
            Place::Captured(cell) => {
                let name = self.name_index(name);
                Op::GetCaptured { to, cell, name }
            }
            Place::Global(slot) => Op::Global { to, slot },
        };
        self.emit(op);
    }

    pub(super) fn store(&mut self, name: &str, from: Register) {
        match self.resolve(name, false) {
            Place::Register(variable) | Place::TopLevel(variable) => {
                self.copy(from, variable);
                self.current.assigned.insert(variable);
            }
            Place::Cell(cell) => self.emit(Op::SetCell { cell, from }),
            Place::Captured(cell) => self.emit(Op::SetCaptured { cell, from }),
            Place::Global(slot) => self.emit(Op::SetGlobal { slot, from }),
        }
    }

    /// Takes the value of a variable away.
    pub(super) fn unbind(&mut self, name: &str) -> Result<()> {
        self.scoped(|compiler| {
            let nothing = compiler.constant(Value::Unbound)?;
            compiler.store(name, nothing);
            Ok(())
        })
    }
}
