//! Python's operators.

use std::cmp::Ordering;

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    /// How it is written, and the stem of its special methods: `add` for `__add__`.
    pub fn symbol_and_stem(self) -> (&'static str, &'static str) {
        match self {
            Self::Add => ("+", "add"),
            Self::Subtract => ("-", "sub"),
            Self::Multiply => ("*", "mul"),
            Self::MatrixMultiply => ("@", "matmul"),
            Self::Divide => ("/", "truediv"),
            Self::FloorDivide => ("//", "floordiv"),
            Self::Modulo => ("%", "mod"),
            Self::Power => ("**", "pow"),
            Self::ShiftLeft => ("<<", "lshift"),
            Self::ShiftRight => (">>", "rshift"),
            Self::And => ("&", "and"),
            Self::Or => ("|", "or"),
            Self::Xor => ("^", "xor"),
        }
    }
}

/// An operator with one operand, or a function that each type of number defines for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Invert,
    Abs,
    /// `math.floor`
    Floor,
    /// `math.ceil`
    Ceil,
    /// `math.trunc`, and `int` of a number.
    Truncate,
}

impl UnaryOp {
    /// The special method that defines it.
    pub fn method(self) -> &'static str {
        match self {
            Self::Negate => "__neg__",
            Self::Plus => "__pos__",
            Self::Invert => "__invert__",
            Self::Abs => "__abs__",
            Self::Floor => "__floor__",
            Self::Ceil => "__ceil__",
            Self::Truncate => "__trunc__",
        }
    }
}

/// A comparison that a type can define. Its bits say which orderings satisfy it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Less = 0b001,
    Equal = 0b010,
    LessOrEqual = 0b011,
    Greater = 0b100,
    NotEqual = 0b101,
    GreaterOrEqual = 0b110,
}

impl CompareOp {
    /// Whether it holds of operands in this order.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        (self as u8 >> (order as i8 + 1)) & 1 == 1
    }

    /// As [`Self::holds`]. Of operands with no order, such as `nan`, only `!=` holds.
    #[inline]
    pub fn holds_partially(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Self::NotEqual, |order| self.holds(order))
    }

    /// Whether it is `==` or `!=`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The same comparison with its operands swapped.
    pub fn reflected(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }

    /// How it is written, and the special method that defines it.
    pub fn symbol_and_method(self) -> (&'static str, &'static str) {
        match self {
            Self::Less => ("<", "__lt__"),
            Self::Equal => ("==", "__eq__"),
            Self::LessOrEqual => ("<=", "__le__"),
            Self::Greater => (">", "__gt__"),
            Self::NotEqual => ("!=", "__ne__"),
            Self::GreaterOrEqual => (">=", "__ge__"),
        }
    }
}
