//! The ASCII notation.

use super::layout::precedence::{ATOM, OR, POWER, PRODUCT};
use super::layout::{Layout, sign_before};
use crate::Constant;

pub(super) fn write(layout: &Layout, output: &mut String) {
    match layout {
        Layout::Number(text) | Layout::Name(text) => output.push_str(text),
        Layout::Constant(constant) => output.push_str(name_of(*constant)),
        Layout::Sum(terms) => {
            for (index, (negative, term)) in terms.iter().enumerate() {
                output.push_str(sign_before(index, *negative));
                operand(term, PRODUCT, output);
            }
        }
        Layout::Fraction(above, below) => fraction(above, below, output),
        Layout::Power(parts) => joined(&parts[..], "^", ATOM, output),
        Layout::Parameters(parameters) => {
            output.push('[');
            joined(parameters, ", ", OR, output);
            output.push(']');
        }
        Layout::Function(function, arguments) => call(function.name(), arguments, output),
        Layout::Call(name, arguments) => call(name, arguments, output),
        Layout::Infix(operator, parts) => joined(
            parts,
            &format!(" {operator} "),
            layout.precedence() + 1,
            output,
        ),
    }
}

fn name_of(constant: Constant) -> &'static str {
    match constant {
        Constant::Pi => "pi",
        Constant::E => "e",
        Constant::EulerGamma => "euler_gamma",
        Constant::Catalan => "catalan",
        Constant::I => "i",
        Constant::Infinity => "inf",
        Constant::True => "true",
        Constant::False => "false",
    }
}

fn fraction(above: &[Layout], below: &[Layout], output: &mut String) {
    joined(above, "*", PRODUCT, output);
    match below {
        [] => {}
        [only] => {
            output.push('/');
            operand(only, POWER, output);
        }
        _ => {
            output.push_str("/(");
            joined(below, "*", PRODUCT, output);
            output.push(')');
        }
    }
}

fn call(name: &str, arguments: &[Layout], output: &mut String) {
    output.push_str(name);
    output.push('(');
    joined(arguments, ", ", OR, output);
    output.push(')');
}

fn operand(layout: &Layout, least: u8, output: &mut String) {
    if layout.precedence() >= least {
        return write(layout, output);
    }
    output.push('(');
    write(layout, output);
    output.push(')');
}

fn joined(parts: &[Layout], separator: &str, least: u8, output: &mut String) {
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            output.push_str(separator);
        }
        operand(part, least, output);
    }
}
