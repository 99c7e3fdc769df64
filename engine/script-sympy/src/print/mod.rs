//! Terms as SymPy's `str` and `latex` write them.

mod latex;

use std::fmt;

use axiom_core::Number;
use axiom_script::CompareOp;
pub use latex::latex;
use rug::Float;

use crate::term::{Constant, DOUBLE_BITS, Head, Term, digits_for_bits};

/// How tightly the text of a term holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Relation,
    Sum,
    Product,
    Power,
    Atom,
}

fn precedence(term: &Term) -> Precedence {
    match term.head() {
        Head::Or => Precedence::Or,
        Head::And => Precedence::And,
        Head::Relation(op) if !op.0.is_equality() => Precedence::Relation,
        Head::Add => Precedence::Sum,
        _ if term.has_minus_sign() => Precedence::Sum,
        Head::Mul | Head::Call(axiom_core::Func::Mod) => Precedence::Product,
        Head::Rational(number) if !number.is_integer() => Precedence::Product,
        Head::Pow if term.as_exp().is_none() => Precedence::Power,
        _ => Precedence::Atom,
    }
}

/// A float shows all its digits only when it stands alone.
impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // A number that has no closed form is shown as a decimal.
        let is_unnamed = |node: &Term| matches!(node.view(), (Head::Computed(_), []));
        let shown = match self.is_constant() && self.any(&is_unnamed) {
            true => self.evalf(DOUBLE_BITS),
            false => self.clone(),
        };
        match shown.as_float() {
            Some(value) => out.write_str(&decimal(value, false)),
            None => out.write_str(&text(&shown)),
        }
    }
}

/// The digits that a float's precision gives it, with an exponent if it is very large or small.
pub fn decimal(value: &Float, strips_zeros: bool) -> String {
    if value.is_zero() {
        return "0.0".into();
    }
    let count = digits_for_bits(value.prec()) as usize;
    let (is_negative, digits, point) = value.to_sign_string_exp(10, Some(count));
    let exponent = i64::from(point.unwrap_or(0)) - 1;

    let is_fixed = -(count as i64 / 3).max(5) < exponent && exponent < count as i64;
    let (digits, whole) = match exponent {
        _ if !is_fixed => (digits, 1),
        ..0 => ("0".repeat(-exponent as usize) + &digits, 1),
        _ => (digits, exponent as usize + 1),
    };
    let (whole, mut fraction) = digits.split_at(whole);
    if strips_zeros {
        fraction = Some(fraction.trim_end_matches('0'))
            .filter(|rest| !rest.is_empty())
            .unwrap_or("0");
    }

    let sign = if is_negative { "-" } else { "" };
    let scale = if is_fixed {
        String::new()
    } else {
        format!("e{exponent:+}")
    };
    format!("{sign}{whole}.{fraction}{scale}")
}

/// The text of a term that is part of something larger.
pub fn text(term: &Term) -> String {
    let call = |args: &[Term]| format!("{}({})", term.function_name(), listed(args));
    match term.view() {
        (Head::Rational(number), _) => number.rational().to_string(),
        (Head::Float(value, _), _) => decimal(value.as_float(), true),
        (Head::Constant(constant), _) => constant.names().1.into(),
        (Head::Symbol(symbol), _) if symbol.serial != 0 => format!("_{}", symbol.name),
        (Head::Symbol(symbol) | Head::Random(symbol), _) => symbol.name.to_string(),
        (Head::Computed(number), []) => match term.evalf(DOUBLE_BITS) {
            value if value == *term => number.to_string(),
            value => wrapped(&value, Precedence::Sum),
        },
        (Head::Computed(_), args) => format!("CRootOf({})", listed(args)),
        (Head::Add, _) => sum(term, text),
        (Head::Mul, _) => product(term),
        (Head::Pow, [base, exponent]) if !base.is(Constant::E) => power(base, exponent),
        (Head::Relation(op), sides @ [left, right]) => match op.0 {
            CompareOp::Equal => format!("Eq({})", listed(sides)),
            CompareOp::NotEqual => format!("Ne({})", listed(sides)),
            op => format!(
                "{} {} {}",
                text(left),
                op.symbol_and_method().0,
                text(right)
            ),
        },
        (Head::And, parts) => connected(parts, " & "),
        (Head::Or, parts) => connected(parts, " | "),
        (Head::Not, [inner]) => format!("~{}", wrapped(inner, Precedence::Power)),
        (Head::Call(function), [count, parameters @ .., z])
            if function.is_hypergeometric()
                && let Some(count) = count.as_i64() =>
        {
            let (upper, lower) = parameters.split_at(parameters.len().min(count as usize));
            let [upper, lower] = [upper, lower].map(|list| Term::tuple(list.to_vec()));
            format!("hyper({})", listed(&[upper, lower, z.clone()]))
        }
        (Head::Tuple, [only]) => format!("({},)", text(only)),
        (Head::Tuple, items) => format!("({})", listed(items)),
        (Head::FiniteSet, members) => {
            let mut members = members.to_vec();
            crate::term::sort(&mut members);
            format!("{{{}}}", listed(&members))
        }
        (Head::Range, [first, .., last]) => format!("Range({first}, {}, 1)", last + 1),
        (Head::Interval(open), ends @ [low, high]) => interval(*open, [low, high], listed(ends)),
        (Head::Derivative | Head::Integral | Head::Lambda, args) => {
            let shortened = |arg: &Term| match arg.view() {
                (Head::Tuple, [x]) => x.clone(),
                (Head::Tuple, [x, order]) if *order == 1 && *term.head() == Head::Derivative => {
                    x.clone()
                }
                _ => arg.clone(),
            };
            call(&args.iter().map(shortened).collect::<Vec<_>>())
        }
        (Head::Limit, [args @ .., direction]) => {
            format!("Limit({}, dir='{direction}')", listed(args))
        }
        (Head::Order, [size, _, point]) if *point == 0 => format!("O({})", text(size)),
        (Head::Order, [size, place @ ..]) => format!("O({}, ({}))", text(size), listed(place)),
        _ => call(term.visible_args()),
    }
}

fn listed(terms: &[Term]) -> String {
    terms.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// In brackets, unless it binds more tightly than `level`.
fn wrapped(term: &Term, level: Precedence) -> String {
    if precedence(term) <= level {
        format!("({})", text(term))
    } else {
        text(term)
    }
}

/// A bound of `-oo` comes first.
fn connected(parts: &[Term], separator: &str) -> String {
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| {
        !part
            .args()
            .iter()
            .any(|side| side.is(Constant::NegativeInfinity))
    });
    let parts: Vec<_> = parts
        .iter()
        .map(|part| wrapped(part, Precedence::Relation))
        .collect();
    parts.join(separator)
}

fn interval(open: [bool; 2], ends: [&Term; 2], listed: String) -> String {
    let kind = match (open, ends.map(Term::is_infinity)) {
        (_, [true, true]) => return "Reals".into(),
        ([_, false], [true, _]) | ([false, _], [_, true]) | ([false, false], _) => "",
        ([true, true], _) => ".open",
        ([true, false], _) => ".Lopen",
        ([false, true], _) => ".Ropen",
    };
    format!("Interval{kind}({listed})")
}

fn sum(term: &Term, show: fn(&Term) -> String) -> String {
    let mut out = String::new();
    for part in term.ordered_terms() {
        let shown = if part.is_add() {
            format!("({})", show(&part))
        } else {
            show(&part)
        };
        match shown.strip_prefix('-') {
            _ if out.is_empty() => out = shown,
            Some(size) => out.extend([" - ", size.trim_start()]),
            None => out.extend([" + ", &shown]),
        }
    }
    out
}

/// The factors of a product above and below the line, without its sign.
fn fraction_parts(product: &Term) -> [Vec<Term>; 2] {
    let (mut above, mut below) = (Vec::new(), Vec::new());
    let mut factors = product.factors().to_vec();
    if product.has_minus_sign() {
        factors[0] = -&factors[0];
    }
    crate::term::sort(&mut factors);

    for factor in factors {
        match factor.view() {
            (Head::Rational(number), _) => {
                above.extend(Some(Term::from(number.numerator())).filter(|part| *part != 1));
                below.extend(Some(Term::from(number.denominator())).filter(|part| *part != 1));
            }
            (Head::Pow, [base, exponent]) if exponent.has_minus_sign() && !base.is(Constant::E) => {
                let raised = || Term::raw(Head::Pow, vec![base.clone(), -exponent]);
                below.push(if *exponent == -1 {
                    base.clone()
                } else {
                    raised()
                });
            }
            _ => above.push(factor),
        }
    }
    [above, below]
}

fn product(term: &Term) -> String {
    let [above, below] = fraction_parts(term);
    let joined = |factors: &[Term]| {
        let texts: Vec<_> = factors
            .iter()
            .map(|factor| wrapped(factor, Precedence::Product))
            .collect();
        if texts.is_empty() {
            "1".into()
        } else {
            texts.join("*")
        }
    };
    let sign = if term.has_minus_sign() { "-" } else { "" };
    match below.len() {
        0 => format!("{sign}{}", joined(&above)),
        1 => format!("{sign}{}/{}", joined(&above), joined(&below)),
        _ => format!("{sign}{}/({})", joined(&above), joined(&below)),
    }
}

fn power(base: &Term, exponent: &Term) -> String {
    match exponent.as_rational().and_then(Number::small) {
        Some((1, 2)) => format!("sqrt({})", text(base)),
        Some((-1, 2)) => format!("1/sqrt({})", text(base)),
        Some((-1, 1)) => format!("1/{}", wrapped(base, Precedence::Power)),
        _ => [base, exponent]
            .map(|part| wrapped(part, Precedence::Power))
            .join("**"),
    }
}
