//! The ASCII notation.

use super::layout::Layout;
use crate::Constant;

pub(super) fn write(layout: &Layout, output: &mut String) {
    match layout {
        Layout::Number(text) | Layout::Name(text) => output.push_str(text),
        Layout::Constant(constant) => output.push_str(match constant {
            Constant::Pi => "pi",
            Constant::E => "e",
            Constant::EulerGamma => "euler_gamma",
            Constant::Catalan => "catalan",
            Constant::I => "i",
            Constant::Infinity => "inf",
            Constant::True => "true",
            Constant::False => "false",
        }),
        Layout::Sum(terms) => {
            for (index, (negative, term)) in terms.iter().enumerate() {
                output.push_str(
                    [["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(*negative)],
                );
                operand(term, 4, output);
            }
        }
        Layout::Fraction(above, below) => {
            joined(above, "*", 4, output);
            match below.as_slice() {
                [] => {}
                [only] => {
                    output.push('/');
                    operand(only, 5, output);
                }
                _ => {
                    output.push_str("/(");
                    joined(below, "*", 4, output);
                    output.push(')');
                }
            }
        }
        Layout::Power(parts) => joined(&parts[..], "^", 6, output),
        Layout::Function(function, arguments) => call(function.name(), arguments, output),
        Layout::Call(name, arguments) => call(name, arguments, output),
        Layout::Infix(operator, parts) => joined(
            parts,
            &format!(" {operator} "),
            layout.binding() + 1,
            output,
        ),
    }
}

fn call(name: &str, arguments: &[Layout], output: &mut String) {
    output.push_str(name);
    output.push('(');
    joined(arguments, ", ", 0, output);
    output.push(')');
}

fn operand(layout: &Layout, least_binding: u8, output: &mut String) {
    if layout.binding() >= least_binding {
        return write(layout, output);
    }
    output.push('(');
    write(layout, output);
    output.push(')');
}

fn joined(parts: &[Layout], separator: &str, least_binding: u8, output: &mut String) {
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            output.push_str(separator);
        }
        operand(part, least_binding, output);
    }
}
