//! Terms as SymPy's `latex` writes them.

use axiom_core::Func;
use axiom_script::{CompareOp, Exception, Result};

use super::{Precedence, decimal, fraction_parts, precedence, sum};
use crate::term::{Constant, Head, Term};

const GREEK: &str = "\
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau \
    upsilon phi chi psi omega varphi varepsilon vartheta hbar ell Gamma Delta Theta Lambda Xi \
    Pi Sigma Upsilon Phi Psi Omega";

/// The functions that LaTeX has a command for.
const OPERATORS: [&str; 12] = [
    "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "log", "arg",
];

/// The LaTeX of a term. It fails for a kind of node that has none here.
pub fn latex(term: &Term) -> Result<String> {
    let lacks_form = |node: &Term| {
        matches!(
            node.head(),
            Head::Computed(_) | Head::Sequence(_) | Head::Subs | Head::Not
        ) || matches!(node.head(), Head::Lambda | Head::ImageSet)
    };
    match term.find_all(lacks_form).first() {
        Some(node) => Err(Exception::unsupported(format!(
            "`latex` of `{}`",
            node.class_name()
        ))),
        None => Ok(written(term)),
    }
}

fn written(term: &Term) -> String {
    match term.view() {
        (Head::Rational(number), _) if number.is_integer() => super::text(term),
        (Head::Rational(_) | Head::Mul, _) => product(term),
        (Head::Float(value, _), _) => match decimal(value.as_float(), true).split_once('e') {
            Some((digits, scale)) => {
                format!(r"{digits} \cdot 10^{{{}}}", scale.trim_start_matches('+'))
            }
            None => super::text(term),
        },
        (Head::Constant(constant), _) => constant_name(*constant).into(),
        (Head::Symbol(symbol) | Head::Random(symbol), _) => name(&symbol.name),
        (Head::Add, _) => sum(term, written),
        (Head::Pow, [base, exponent]) => power(term, base, exponent),
        (Head::Relation(op), [left, right]) => {
            let sign = match op.0 {
                CompareOp::Equal => "=",
                CompareOp::NotEqual => r"\neq",
                CompareOp::LessOrEqual => r"\leq",
                CompareOp::GreaterOrEqual => r"\geq",
                strict => strict.symbol_and_method().0,
            };
            format!("{} {sign} {}", written(left), written(right))
        }
        (Head::And, parts) => joined(parts, r" \wedge ", |part| wrapped(part, Precedence::Or)),
        (Head::Or, parts) => joined(parts, r" \vee ", |part| wrapped(part, Precedence::And)),
        (Head::Union, parts) => joined(parts, r" \cup ", written),
        (Head::Complement, parts) => joined(parts, r" \setminus ", written),
        (Head::Tuple, items) => format!(r"\left( {}\right)", joined(items, r", \  ", written)),
        (Head::FiniteSet | Head::Range, items) => {
            format!(r"\left\{{{}\right\}}", joined(items, ", ", written))
        }
        (Head::Interval(_), [low, high]) if low.is_infinity() && high.is_infinity() => {
            r"\mathbb{R}".into()
        }
        (Head::Interval([left, right]), ends) => {
            let (left, right) = (
                if *left { '(' } else { '[' },
                if *right { ')' } else { ']' },
            );
            format!(r"\left{left}{}\right{right}", joined(ends, ", ", written))
        }
        (Head::Piecewise, branches) => {
            let branch = |branch: &Term| match branch.args() {
                [value, last] if last.as_bool().is_some() => {
                    format!(r"{} & \text{{otherwise}}", written(value))
                }
                parts => joined(parts, r" & \text{for}\: ", written),
            };
            format!(
                r"\begin{{cases}} {} \end{{cases}}",
                joined(branches, r" \\", branch)
            )
        }
        (Head::Order, [size, ..]) => format!(r"O\left({}\right)", written(size)),
        (
            Head::Derivative | Head::Integral | Head::Sum | Head::Product | Head::Limit,
            [body, rest @ ..],
        ) => operator(term.head(), body, rest),
        _ => call(term, ""),
    }
}

fn joined(terms: &[Term], separator: &str, show: impl Fn(&Term) -> String) -> String {
    terms.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn wrapped(term: &Term, level: Precedence) -> String {
    if precedence(term) <= level {
        format!(r"\left({}\right)", written(term))
    } else {
        written(term)
    }
}

fn constant_name(constant: Constant) -> &'static str {
    match constant {
        Constant::Pi => r"\pi",
        Constant::E => "e",
        Constant::EulerGamma => r"\gamma",
        Constant::Catalan => "G",
        Constant::GoldenRatio => r"\phi",
        Constant::I => "i",
        Constant::Infinity => r"\infty",
        Constant::NegativeInfinity => r"-\infty",
        Constant::ComplexInfinity => r"\tilde{\infty}",
        Constant::NaN => r"\text{NaN}",
        Constant::True => r"\text{True}",
        Constant::False => r"\text{False}",
        Constant::EmptySet => r"\emptyset",
        Constant::Naturals => r"\mathbb{N}",
        Constant::Naturals0 => r"\mathbb{N}_0",
        Constant::Integers => r"\mathbb{Z}",
        Constant::Rationals => r"\mathbb{Q}",
        Constant::Complexes => r"\mathbb{C}",
    }
}

/// Digits at the end of a name, and what follows `_`, are a subscript.
fn name(text: &str) -> String {
    let letter = |word: &str| match word {
        "lamda" => r"\lambda".into(),
        _ if GREEK.split_whitespace().any(|known| known == word) => format!(r"\{word}"),
        _ => word.to_owned(),
    };
    let mut parts: Vec<&str> = text.split('_').collect();
    let stem = parts[0].trim_end_matches(|character: char| character.is_ascii_digit());
    if !stem.is_empty() && stem != parts[0] {
        parts.splice(..1, [stem, &parts[0][stem.len()..]]);
    }
    match &parts[..] {
        [stem, subscripts @ ..] if !subscripts.is_empty() => {
            let subscripts: Vec<_> = subscripts.iter().map(|word| letter(word)).collect();
            format!("{}_{{{}}}", letter(stem), subscripts.join(" "))
        }
        _ => letter(text),
    }
}

fn product(term: &Term) -> String {
    let side = |factors: &[Term]| {
        let mut out = String::new();
        for factor in factors {
            let shown = if factors.len() > 1 {
                wrapped(factor, Precedence::Sum)
            } else {
                written(factor)
            };
            let is_digit = |character: char| character.is_ascii_digit();
            let are_numbers =
                shown.starts_with(is_digit) && out.trim_end_matches('}').ends_with(is_digit);
            out += if out.is_empty() {
                ""
            } else if are_numbers {
                r" \cdot "
            } else {
                " "
            };
            out += &shown;
        }
        if out.is_empty() { "1".into() } else { out }
    };
    let [above, below] = fraction_parts(term);
    let sign = if term.has_minus_sign() { "- " } else { "" };
    match &above[..] {
        _ if !below.is_empty() => format!(r"{sign}\frac{{{}}}{{{}}}", side(&above), side(&below)),
        [sum] if sum.is_add() => format!("{sign}({})", written(sum)),
        _ => format!("{sign}{}", side(&above)),
    }
}

fn power(term: &Term, base: &Term, exponent: &Term) -> String {
    match exponent.as_rational().and_then(axiom_core::Number::small) {
        _ if base.is(Constant::E) => format!("e^{{{}}}", written(exponent)),
        Some((..=0, _)) => product(term),
        Some((1, 2)) => format!(r"\sqrt{{{}}}", written(base)),
        Some((1, degree)) => format!(r"\sqrt[{degree}]{{{}}}", written(base)),
        _ if base.is_function() && base.as_exp().is_none() => {
            call(base, &format!("^{{{}}}", written(exponent)))
        }
        _ if base.as_exp().is_some() => {
            format!(r"\left({}\right)^{{{}}}", written(base), written(exponent))
        }
        _ => format!(
            "{}^{{{}}}",
            wrapped(base, Precedence::Power),
            written(exponent)
        ),
    }
}

/// `power` is empty, or the superscript that the call is raised to.
fn call(term: &Term, power: &str) -> String {
    let args = joined(term.args(), ",", written);
    let head = match term.view() {
        (Head::Call(Func::Abs), _) => return format!(r"\left|{{{args}}}\right|{power}"),
        (Head::Call(Func::Floor), _) => {
            return format!(r"\left\lfloor{{{args}}}\right\rfloor{power}");
        }
        (Head::Call(Func::Ceil), _) => return format!(r"\left\lceil{{{args}}}\right\rceil{power}"),
        (Head::Call(Func::Conj), _) => return format!(r"\overline{{{args}}}{power}"),
        (Head::Call(Func::Gamma), _) => return format!(r"\Gamma{power}\left({args}\right)"),
        (Head::Call(Func::Factorial), [n]) => {
            return format!("{}!{power}", wrapped(n, Precedence::Power));
        }
        (Head::Call(Func::Binomial), [n, k]) => {
            return format!(r"{{\binom{{{}}}{{{}}}}}{power}", written(n), written(k));
        }
        (Head::Applied(function), _)
            if function.name.len() == 1 || name(&function.name) != *function.name =>
        {
            name(&function.name)
        }
        _ if OPERATORS.contains(&term.function_name()) => format!(r"\{}", term.function_name()),
        _ => format!(r"\operatorname{{{}}}", term.function_name()),
    };
    format!(r"{head}{power}{{\left({args} \right)}}")
}

/// A derivative, an integral, a sum, a product or a limit.
fn operator(head: &Head, body: &Term, rest: &[Term]) -> String {
    let body = wrapped(body, Precedence::Sum);
    if let (Head::Limit, [x, point, direction]) = (head, rest) {
        let is_sided = !point.is_infinity() && direction.to_string() != "+-";
        let side = if is_sided {
            format!("^{direction}")
        } else {
            String::new()
        };
        return format!(
            r"\lim_{{{} \to {}{side}}} {body}",
            written(x),
            written(point)
        );
    }
    rest.iter().fold(body, |inner, range| {
        let parts: Vec<String> = range.args().iter().map(written).collect();
        match (head, &parts[..]) {
            (Head::Derivative, [x, order]) if order == "1" => {
                format!(r"\frac{{d}}{{d {x}}} {inner}")
            }
            (Head::Derivative, [x, n]) => format!(r"\frac{{d^{{{n}}}}}{{d {x}^{{{n}}}}} {inner}"),
            (Head::Integral, [x, a, b]) => format!(r"\int\limits_{{{a}}}^{{{b}}} {inner}\, d{x}"),
            (Head::Sum, [k, a, b]) => format!(r"\sum_{{{k}={a}}}^{{{b}}} {inner}"),
            (Head::Product, [k, a, b]) => format!(r"\prod_{{{k}={a}}}^{{{b}}} {inner}"),
            _ => format!(r"\int {inner}\, d{}", parts[0]),
        }
    })
}
