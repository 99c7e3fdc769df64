//! The instructions of the register machine.
//!
//! Each call has a frame of registers: the parameters, the other local variables, then temporaries.
//! An instruction names its registers, so `a = b + c` is one instruction and no name is looked up.

use std::cell::Cell;
use std::rc::Rc;

use axiom_grammar::Span;

use crate::{BinaryOp, CompareOp, Name, Native, UnaryOp, Value};

pub type Register = u16;

/// The index of an instruction.
pub type Target = u32;

/// An index into one of the lists of a [`Code`], or into the globals.
pub type Index = u32;

/// `to = left op right`.
#[derive(Clone, Copy)]
pub struct Operands<Right> {
    pub to: Register,
    pub left: Register,
    pub right: Right,
    /// Whether it was written `op=`.
    pub is_update: bool,
}

/// Goes to `target` if `left op right` has the truth value `when`.
#[derive(Clone, Copy)]
pub struct Branch<Right> {
    pub op: CompareOp,
    pub when: bool,
    pub left: Register,
    pub right: Right,
    pub target: Target,
}

/// Consecutive registers.
#[derive(Clone, Copy)]
pub struct Run {
    pub first: Register,
    pub count: u16,
}

impl Run {
    pub fn range(self) -> std::ops::Range<usize> {
        usize::from(self.first)..usize::from(self.first) + usize::from(self.count)
    }
}

/// What `!r` and `!s` ask for in a replacement field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    None,
    Str,
    Repr,
}

#[rustfmt::skip]
#[derive(Clone, Copy)]
pub enum Op {
    Constant { to: Register, index: Index },
    Int { to: Register, value: i32 },
    Move { to: Register, from: Register },
    /// Fails if a local variable has no value.
    /// `is_free` says that a comprehension reads it, which to Python is another function.
    CheckBound { variable: Register, name: Index, is_free: bool },
    Unbind { variable: Register },
    Global { to: Register, slot: Index },
    SetGlobal { slot: Index, from: Register },
    /// A variable of the top level that may not have been assigned yet, and is then a built-in.
    VariableOrGlobal { to: Register, variable: Register, slot: Index },
    /// Puts the value of a register into a new cell, which takes its place.
    NewCell { variable: Register },
    GetCell { to: Register, cell: Register, name: Index, is_free: bool },
    SetCell { cell: Register, from: Register },
    GetCaptured { to: Register, cell: u16, name: Index },
    SetCaptured { cell: u16, from: Register },

    // The commonest operators have instructions of their own, also with a small constant.
    Add(Operands<Register>),
    Subtract(Operands<Register>),
    Multiply(Operands<Register>),
    FloorDivide(Operands<Register>),
    Modulo(Operands<Register>),
    Binary(BinaryOp, Operands<Register>),
    AddInt(Operands<i32>),
    SubtractInt(Operands<i32>),
    MultiplyInt(Operands<i32>),
    FloorDivideInt(Operands<i32>),
    ModuloInt(Operands<i32>),
    Square(Operands<i32>),
    Unary { op: UnaryOp, to: Register, from: Register },
    Not { to: Register, from: Register },
    Compare { op: CompareOp, to: Register, left: Register, right: Register },
    /// `==` among the arguments of one of our verbs, where it states an equation.
    Equation { to: Register, left: Register, right: Register },
    Is { is_negated: bool, to: Register, left: Register, right: Register },
    In { is_negated: bool, to: Register, left: Register, right: Register },

    Jump { target: Target },
    JumpIf { test: Register, when: bool, target: Target },
    Branch(Branch<Register>),
    BranchInt(Branch<i32>),
    /// Turns the iterable in `state` into the state of a loop, which takes three registers.
    BeginLoop { state: Register },
    /// Goes to `target` with the next item, if there is one.
    NextItem { state: Register, to: Register, target: Target },

    List { to: Register, items: Run },
    Tuple { to: Register, items: Run },
    Set { to: Register },
    Dict { to: Register },
    Slice { to: Register, parts: Register },
    /// Adds an item to a list or a set.
    Append { container: Register, item: Register },
    /// Adds the items of an iterable to a list or a set, or the entries of a mapping to a dictionary.
    Extend { container: Register, items: Register },
    /// Adds the entries of a mapping to the keywords of a call, none of which may repeat.
    AddKeywords { dict: Register, from: Register },
    /// Counts the generators that wait at a `yield` with a cleanup still to run.
    OweCleanup { change: i8 },
    /// Turns a list or a set into a tuple.
    Freeze { list: Register },
    /// `star` is the position of the target that takes the rest.
    Unpack { from: Register, targets: Run, star: Option<u16> },
    /// Whether a value is a list or a tuple of this length, or of at least this length.
    FitsPattern { to: Register, subject: Register, length: u16, may_be_longer: bool },
    Format { to: Register, value: Register, conversion: Conversion, spec: Option<Register> },
    Concatenate { to: Register, parts: Run },

    GetItem { to: Register, container: Register, index: Register },
    SetItem { container: Register, index: Register, from: Register },
    DeleteItem { container: Register, index: Register },
    GetAttribute { to: Register, object: Register, name: Index },
    SetAttribute { object: Register, name: Index, from: Register },
    DeleteAttribute { object: Register, name: Index },

    /// The arguments are temporaries, which the callee may take.
    Call { to: Register, function: Register, arguments: Run },
    /// The first argument is the receiver.
    CallMethod { to: Register, arguments: Run, site: Index },
    /// The last arguments have the names of a list in [`Code::keywords`].
    CallWithKeywords { to: Register, function: Register, arguments: Run, keywords: Index },
    /// With a list of arguments and a dictionary of keywords.
    CallSpread { to: Register, function: Register, list: Register, dict: Register },
    Function { to: Register, code: Index, defaults: Run },
    Class { to: Register, name: Index, bases: Run },
    /// Lets a base such as `NamedTuple` complete a class that has its attributes.
    FinishClass { class: Register, bases: Run },
    Return { from: Register },
    /// `to` gets what is sent in.
    Yield { to: Register, from: Register },

    Raise { exception: Register },
    /// Raises an exception that was caught, from the place where it was first raised.
    Reraise { exception: Register },
    Assertion { message: Option<Register> },
    Catches { to: Register, exception: Register, classes: Register },
    /// Calls `__exit__`, and gives whether it swallows the exception.
    Exit { to: Register, manager: Register, exception: Option<Register> },
    Import { to: Register, module: Index },
    ImportName { to: Register, module: Register, name: Index },
    ImportAll { module: Register },
}

impl Op {
    /// The target of a jump.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::NextItem { target, .. }
            | Op::Branch(Branch { target, .. })
            | Op::BranchInt(Branch { target, .. }) => Some(target),
            _ => None,
        }
    }
}

/// Where an exception goes, and the register that receives it.
#[derive(Clone, Copy)]
pub struct Handler {
    pub target: Target,
    pub exception: Register,
}

/// What is needed of an instruction only when it fails.
#[derive(Clone, Copy)]
pub struct Origin {
    pub statement: Span,
    pub handler: Option<Handler>,
}

/// A call of a method. It remembers the row that it found last, and the address of that row's table.
pub struct Site {
    pub name: Name,
    pub last: Cell<Option<(usize, &'static Native)>>,
}

/// Where a function finds a cell that it closes over, at the time that it is defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    Local(Register),
    Captured(u16),
}

/// The parameters of a function. They have the first registers: the named ones, `*rest`, `**keywords`.
#[derive(Default)]
pub struct Parameters {
    pub names: Vec<Name>,
    /// How many of the names can be given by position, and how many only so.
    pub positional: usize,
    pub positional_only: usize,
    pub has_rest: bool,
    pub has_keywords: bool,
}

/// A compiled function, or the top level of a script.
#[derive(Default)]
pub struct Code {
    pub name: Name,
    pub doc: Option<Value>,
    pub parameters: Parameters,
    pub is_generator: bool,
    pub registers: usize,
    pub ops: Vec<Op>,
    pub origins: Vec<Origin>,
    pub constants: Vec<Value>,
    pub names: Vec<Name>,
    pub sites: Vec<Site>,
    pub keywords: Vec<Vec<Name>>,
    pub functions: Vec<Rc<Code>>,
    pub captures: Vec<Capture>,
    /// Which of the machine's sources it is from.
    pub source: usize,
    /// Its place among the functions of that source, in the order of compiling.
    pub serial: usize,
}
