//! The LaTeX notation.

use super::layout::Layout;
use crate::Constant;

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon phi \
    chi psi omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega";

pub(super) fn render(layout: &Layout) -> String {
    match layout {
        Layout::Number(digits) => match digits.split_once('e') {
            Some((mantissa, exponent)) => format!(r"{mantissa} \times 10^{{{exponent}}}"),
            None => digits.clone(),
        },
        Layout::Name(text) => name(text),
        Layout::Constant(constant) => match constant {
            Constant::Pi => r"\pi",
            Constant::E => "e",
            Constant::EulerGamma => r"\gamma",
            Constant::Catalan => "G",
            Constant::I => "i",
            Constant::Infinity => r"\infty",
            Constant::True => r"\text{true}",
            Constant::False => r"\text{false}",
        }
        .to_owned(),
        Layout::Sum(terms) => {
            let signed = |(index, (negative, term)): (usize, &(bool, Layout))| {
                [["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(*negative)]
                    .to_owned()
                    + &operand(term, 4)
            };
            terms.iter().enumerate().map(signed).collect()
        }
        Layout::Fraction(above, below) if below.is_empty() => product(above),
        Layout::Fraction(above, below) => {
            format!(r"\frac{{{}}}{{{}}}", product(above), product(below))
        }
        Layout::Power(parts) => match &parts[0] {
            Layout::Call(head, _) if matches!(head.as_str(), "exp" | "factorial") => {
                format!("{}^{{{}}}", operand(&parts[0], 7), render(&parts[1]))
            }
            base => format!("{}^{{{}}}", operand(base, 6), render(&parts[1])),
        },
        Layout::Call(head, arguments) => call(head, arguments),
        Layout::Infix(operator, parts) => {
            let separator = match *operator {
                "and" => r" \land ",
                "or" => r" \lor ",
                "<=" => r" \le ",
                ">=" => r" \ge ",
                "!=" => r" \ne ",
                other => &format!(" {other} "),
            };
            parts
                .iter()
                .map(|part| operand(part, layout.binding() + 1))
                .collect::<Vec<_>>()
                .join(separator)
        }
    }
}

fn operand(layout: &Layout, least_binding: u8) -> String {
    if layout.binding() >= least_binding {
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
    for factor in factors.iter().map(|factor| operand(factor, 4)) {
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

fn name(text: &str) -> String {
    let bare = text.trim_end_matches('\'');
    let primes = &text[bare.len()..];
    let (stem, index) = bare.split_once('_').unwrap_or_else(|| {
        bare.split_at(bare.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    });
    let stem = match stem {
        _ if GREEK.split(' ').any(|letter| letter == stem) => format!(r"\{stem}"),
        _ if stem.chars().count() == 1 => stem.to_owned(),
        _ => format!(r"\mathrm{{{stem}}}"),
    };
    if index.is_empty() {
        stem + primes
    } else {
        format!("{stem}_{{{}}}{primes}", index.replace('_', r"\_"))
    }
}

fn call(head: &str, arguments: &[Layout]) -> String {
    let parts: Vec<String> = arguments.iter().map(render).collect();
    let applied =
        |head: &str, parts: &[String]| format!(r"{head}\left({}\right)", parts.join(", "));
    match (head, parts.as_slice()) {
        ("exp", [power]) => format!("e^{{{power}}}"),
        ("sqrt", [inner]) => format!(r"\sqrt{{{inner}}}"),
        ("cbrt", [inner]) => format!(r"\sqrt[3]{{{inner}}}"),
        ("surd", [inner, degree]) => format!(r"\sqrt[{degree}]{{{inner}}}"),
        ("abs", [inner]) => format!(r"\left|{inner}\right|"),
        ("floor", [inner]) => format!(r"\left\lfloor {inner} \right\rfloor"),
        ("ceil", [inner]) => format!(r"\left\lceil {inner} \right\rceil"),
        ("conj", [inner]) => format!(r"\overline{{{inner}}}"),
        ("factorial", [_]) => operand(&arguments[0], 6) + "!",
        ("binomial", [top, bottom]) => format!(r"\binom{{{top}}}{{{bottom}}}"),
        ("polylog", [order, rest @ ..]) => {
            applied(&format!(r"\operatorname{{Li}}_{{{order}}}"), rest)
        }
        ("besselj" | "bessely" | "besseli" | "besselk", [order, rest @ ..]) => {
            applied(&format!("{}_{{{order}}}", head[6..].to_uppercase()), rest)
        }
        ("piecewise", _) => {
            let row = |branch: &[String]| match branch {
                [condition, value] => format!("{value} & {condition}"),
                _ => format!(r"{} & \text{{otherwise}}", branch[0]),
            };
            format!(
                r"\begin{{cases}} {} \end{{cases}}",
                parts.chunks(2).map(row).collect::<Vec<_>>().join(r" \\ ")
            )
        }
        ("asin" | "acos" | "atan", _) => applied(&format!(r"\arc{}", &head[1..]), &parts),
        (
            "ln" | "sin" | "cos" | "tan" | "cot" | "sec" | "csc" | "sinh" | "cosh" | "tanh"
            | "coth" | "min" | "max" | "arg" | "zeta",
            _,
        ) => applied(&format!(r"\{head}"), &parts),
        ("gamma", _) => applied(r"\Gamma", &parts),
        ("digamma", _) => applied(r"\psi", &parts),
        _ if head.trim_end_matches('\'').len() == 1 => applied(head, &parts),
        _ => applied(
            &format!(r"\operatorname{{{}}}", head.replace('_', r"\_")),
            &parts,
        ),
    }
}
