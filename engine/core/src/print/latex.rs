//! The LaTeX notation.

use super::layout::precedence::{ATOM, PRODUCT};
use super::layout::{Layout, sign_before};
use crate::function::Latex;
use crate::{Constant, Func};

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho \
    sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega";

/// Whether a name spells a Greek letter.
pub fn is_greek(name: &str) -> bool {
    GREEK.split(' ').any(|letter| letter == name)
}

pub(super) fn render(layout: &Layout) -> String {
    match layout {
        Layout::Number(digits) => match digits.split_once('e') {
            Some((mantissa, exponent)) => format!(r"{mantissa} \times 10^{{{exponent}}}"),
            None => digits.clone(),
        },
        Layout::Name(text) => name(text),
        Layout::Constant(constant) => symbol(*constant).to_owned(),
        Layout::Sum(terms) => {
            let signed = |(index, (negative, term)): (usize, &(bool, Layout))| {
                sign_before(index, *negative).to_owned() + &operand(term, PRODUCT)
            };
            terms.iter().enumerate().map(signed).collect()
        }
        Layout::Fraction(above, below) if below.is_empty() => product(above),
        Layout::Fraction(above, below) => {
            format!(r"\frac{{{}}}{{{}}}", product(above), product(below))
        }
        Layout::Power(parts) => power(&parts[0], &parts[1]),
        Layout::Parameters(parameters) => {
            parameters.iter().map(render).collect::<Vec<_>>().join(", ")
        }
        Layout::Function(function, arguments) => table_function(*function, arguments),
        Layout::Call(head, arguments) => call(head, arguments),
        Layout::Infix(operator, parts) => {
            let least = layout.precedence() + 1;
            let parts: Vec<_> = parts.iter().map(|part| operand(part, least)).collect();
            parts.join(&format!(" {} ", infix(operator)))
        }
    }
}

fn symbol(constant: Constant) -> &'static str {
    match constant {
        Constant::Pi => r"\pi",
        Constant::E => "e",
        Constant::EulerGamma => r"\gamma",
        Constant::Catalan => "G",
        Constant::I => "i",
        Constant::Infinity => r"\infty",
        Constant::True => r"\text{true}",
        Constant::False => r"\text{false}",
    }
}

fn infix(operator: &str) -> &str {
    match operator {
        "and" => r"\land",
        "or" => r"\lor",
        "<=" => r"\le",
        ">=" => r"\ge",
        "!=" => r"\ne",
        other => other,
    }
}

fn operand(layout: &Layout, least: u8) -> String {
    if layout.precedence() >= least {
        render(layout)
    } else {
        format!(r"\left({}\right)", render(layout))
    }
}

fn product(factors: &[Layout]) -> String {
    if let [only] = factors {
        return render(only);
    }
    let mut output = String::new();
    for factor in factors.iter().map(|factor| operand(factor, PRODUCT)) {
        if !output.is_empty() {
            output.push_str(
                if factor.starts_with(|first: char| first.is_ascii_digit()) {
                    r" \cdot "
                } else {
                    " "
                },
            );
        }
        output.push_str(&factor);
    }
    output
}

/// A variable: `alpha` is a Greek letter, and `x1` and `x_a` have subscripts.
fn name(text: &str) -> String {
    let bare = text.trim_end_matches('\'');
    let primes = &text[bare.len()..];
    let (stem, index) = bare.split_once('_').unwrap_or_else(|| {
        bare.split_at(bare.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    });
    let stem = match stem {
        _ if stem.chars().count() == 1 => stem.to_owned(),
        _ if is_greek(stem) => format!(r"\{stem}"),
        _ => format!(r"\mathrm{{{stem}}}"),
    };
    if index.is_empty() {
        stem + primes
    } else {
        format!("{stem}_{{{}}}{primes}", index.replace('_', r"\_"))
    }
}

fn power(base: &Layout, exponent: &Layout) -> String {
    // These end in a superscript or a sign, which an exponent must not follow directly.
    let needs_parentheses = match base {
        Layout::Call(head, _) => head == "exp",
        Layout::Function(function, _) => matches!(function.row().latex, Latex::Postfix(_)),
        _ => false,
    };
    let base = operand(base, if needs_parentheses { ATOM + 1 } else { ATOM });
    format!("{base}^{{{}}}", render(exponent))
}

fn table_function(function: Func, arguments: &[Layout]) -> String {
    let parts = || arguments.iter().map(render).collect::<Vec<_>>();
    match function.row().latex {
        Latex::Name => applied(&operator_name(function.name()), arguments),
        Latex::Command(command) => applied(command, arguments),
        Latex::Subscripted(command) => applied(
            &format!("{command}_{{{}}}", render(&arguments[0])),
            &arguments[1..],
        ),
        Latex::Template(template) => filled(template, &parts()),
        Latex::Postfix(sign) => operand(&arguments[0], ATOM) + sign,
        Latex::Cases => cases(&parts()),
        Latex::Hypergeometric => {
            let [p, q] = [0, 1].map(|index| match &arguments[index] {
                Layout::Parameters(parameters) => parameters.len(),
                _ => 1,
            });
            format!(r"{{}}_{{{p}}}F_{{{q}}}\left({}\right)", parts().join("; "))
        }
    }
}

fn call(head: &str, arguments: &[Layout]) -> String {
    match (head, arguments) {
        ("exp", [power]) => format!("e^{{{}}}", render(power)),
        ("sqrt", [inner]) => format!(r"\sqrt{{{}}}", render(inner)),
        ("cbrt", [inner]) => format!(r"\sqrt[3]{{{}}}", render(inner)),
        _ if head.trim_end_matches('\'').len() == 1 => applied(head, arguments),
        _ => applied(&operator_name(head), arguments),
    }
}

fn operator_name(name: &str) -> String {
    format!(r"\operatorname{{{}}}", name.replace('_', r"\_"))
}

fn applied(head: &str, arguments: &[Layout]) -> String {
    let parts: Vec<_> = arguments.iter().map(render).collect();
    format!(r"{head}\left({}\right)", parts.join(", "))
}

/// The template with the parts in place of `#1`, `#2` and so on.
fn filled(template: &str, parts: &[String]) -> String {
    let mut pieces = template.split('#');
    let mut output = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digit, rest) = piece.split_at(1);
        let position: usize = digit.parse().expect("a digit follows each # of a template");
        output.push_str(&parts[position - 1]);
        output.push_str(rest);
    }
    output
}

fn cases(parts: &[String]) -> String {
    let line = |branch: &[String]| match branch {
        [condition, value] => format!("{value} & {condition}"),
        _ => format!(r"{} & \text{{otherwise}}", branch[0]),
    };
    let lines: Vec<_> = parts.chunks(2).map(line).collect();
    format!(r"\begin{{cases}} {} \end{{cases}}", lines.join(r" \\ "))
}
