//! The built-in names, and the methods of the built-in types.

mod counters;
mod descriptors;
mod dicts;
mod functions;
mod iterables;
mod lists;
mod named_tuples;
mod numbers;
mod searching;
mod sets;
mod strings;
mod types;
mod views;

pub use counters::COUNTER;
pub use descriptors::Descriptor;
pub use dicts::{DICT, ORDERED_DICT};
pub use lists::{LIST, RANGE, TUPLE};
pub use named_tuples::{NAMED_TUPLE, field_of, fields_of, named_tuple_maker, new_named_tuple};
pub use numbers::{COMPLEX, FLOAT, FRACTION, INT};
pub use sets::{FROZEN_SET, SET};
pub use strings::{STR, is_printable};
pub use types::{OtherType, ellipsis, is_not_implemented, type_repr};
pub use views::read_only;

use crate::{Exception, Native, Table, Value};

static BUILTINS: Table = &[
    functions::FUNCTIONS,
    iterables::FUNCTIONS,
    numbers::FUNCTIONS,
    types::NAMES,
    descriptors::CLASSES,
];

/// Python's built-in names that scripts lack.
#[rustfmt::skip]
const ABSENT: &[&str] = &[
    "open", "input", "exec", "compile", "globals", "locals", "dir", "help", "breakpoint", "ascii",
    "bytes", "bytearray", "memoryview", "delattr", "aiter", "anext", "__import__", "__file__",
    "__doc__", "__builtins__", "__debug__", "OSError", "IOError", "EOFError", "FileNotFoundError",
    "TimeoutError", "GeneratorExit", "UnicodeError", "FutureWarning",
];

/// Attributes of Python's built-in types that ours lack.
#[rustfmt::skip]
const ABSENT_MEMBERS: &[&str] = &[
    "encode", "casefold", "expandtabs", "format_map", "isidentifier", "istitle", "to_bytes",
    "from_bytes", "hex", "fromhex", "default_factory", "from_float", "from_decimal", "add_note",
    "with_traceback", "value", "code", "mro", "_numerator", "_denominator",
];

/// The row of a built-in name.
pub fn find(name: &str) -> Option<&'static Native> {
    Native::find(BUILTINS, name)
}

pub fn is_absent(name: &str) -> bool {
    ABSENT.contains(&name)
}

pub fn is_absent_member(name: &str) -> bool {
    ABSENT_MEMBERS.contains(&name)
}

/// The complaint about a call such as `str.upper(3)`.
#[cold]
fn wrong_receiver(type_name: &str, receiver: &Value) -> Exception {
    Exception::type_error(format!(
        "a method of '{type_name}' objects doesn't apply to a '{}' object",
        receiver.type_name()
    ))
}
