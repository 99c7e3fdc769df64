//! From a canonical expression to the shape that a person would write: terms by degree, fractions,
//! merged radicals.

use std::cmp::Ordering;

use super::Style;
use crate::{Constant, Expr, Func, Hypergeometric, Kind, Number, UnknownFunction, budget};

pub(super) enum Layout {
    /// Digits, with no sign.
    Number(String),
    Name(String),
    Constant(Constant),
    /// Terms, each with whether it is subtracted.
    Sum(Vec<(bool, Layout)>),
    /// Factors above and below the line.
    Fraction(Vec<Layout>, Vec<Layout>),
    Power(Box<[Layout; 2]>),
    /// The upper or the lower parameters of a hypergeometric function.
    Parameters(Vec<Layout>),
    /// A function of the table.
    Function(Func, Vec<Layout>),
    /// Any other name with arguments: `exp`, a root, or an unknown function.
    Call(String, Vec<Layout>),
    /// Two or more operands of a relation, `and` or `or`.
    Infix(&'static str, Vec<Layout>),
}

/// How tightly a layout holds together. A part that is looser than its place allows gets
/// parentheses.
pub(super) mod precedence {
    pub const OR: u8 = 0;
    pub const AND: u8 = 1;
    pub const RELATION: u8 = 2;
    pub const SUM: u8 = 3;
    pub const PRODUCT: u8 = 4;
    pub const POWER: u8 = 5;
    pub const ATOM: u8 = 6;
}

impl Layout {
    pub(super) fn precedence(&self) -> u8 {
        match self {
            Layout::Infix("or", _) => precedence::OR,
            Layout::Infix("and", _) => precedence::AND,
            Layout::Infix(..) => precedence::RELATION,
            Layout::Sum(_) => precedence::SUM,
            Layout::Fraction(..) => precedence::PRODUCT,
            Layout::Power(_) => precedence::POWER,
            Layout::Number(digits) if digits.contains('e') => precedence::POWER,
            _ => precedence::ATOM,
        }
    }
}

/// What is written before the term at `index` of a sum.
pub(super) fn sign_before(index: usize, is_negative: bool) -> &'static str {
    match (index, is_negative) {
        (0, false) => "",
        (0, true) => "-",
        (_, false) => " + ",
        (_, true) => " - ",
    }
}

pub(super) fn of(expr: &Expr, style: Style) -> Layout {
    let mut terms = signed_terms(expr, style);
    if matches!(terms.as_slice(), [(false, _)]) {
        terms.remove(0).1
    } else {
        Layout::Sum(terms)
    }
}

pub(super) fn of_terms(terms: &[(Expr, Expr)]) -> Layout {
    let one = |(coefficient, factor): &(Expr, Expr)| {
        let negative = !coefficient.is_sum() && coefficient.looks_negative();
        let size = if negative {
            -coefficient
        } else {
            coefficient.clone()
        };
        (negative, of(&(size * factor), Style::default()))
    };
    if terms.is_empty() {
        Layout::Number("0".into())
    } else {
        Layout::Sum(terms.iter().map(one).collect())
    }
}

fn signed_terms(expr: &Expr, style: Style) -> Vec<(bool, Layout)> {
    budget::charge(1);
    if let Some(terms) = decimal(expr, style) {
        return terms;
    }
    let Kind::Sum(terms) = expr.kind() else {
        return vec![term(expr, style)];
    };

    // The constant terms become one decimal if any of them is inexact.
    let (constants, others): (Vec<_>, Vec<_>) = terms.iter().cloned().partition(Expr::is_constant);
    let inexact_constant = (expr.has_inexact() && constants.len() > 1)
        .then(|| decimal(&crate::add(constants.clone()), style))
        .flatten();
    let shown = if inexact_constant.is_some() {
        &others
    } else {
        terms
    };

    let mut keyed: Vec<_> = shown.iter().map(|term| (Degree::of(term), term)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.compare(b, style.ascending));
    let mut signed: Vec<_> = keyed
        .iter()
        .flat_map(|(_, term)| signed_terms(term, style))
        .collect();
    signed.extend(inexact_constant.into_iter().flatten());

    // `1 - x` reads better than `-x + 1`.
    let is_complex = keyed.last().is_some_and(|(degree, _)| degree.imaginary);
    if matches!(signed.as_slice(), [(true, _), (false, _)]) && !style.ascending && !is_complex {
        signed.reverse();
    }
    signed
}

/// Reads `a`, `a + b*i` or `b*i` as the decimal printer wrote it.
fn decimal(expr: &Expr, style: Style) -> Option<Vec<(bool, Layout)>> {
    if !expr.has_inexact() || !expr.is_constant() || expr.is_condition() {
        return None;
    }
    let digits = style.decimals?(expr)?;

    let parts = digits.replace(" - ", " + -");
    let part = |text: &str| {
        let unsigned = text.trim_start_matches('-');
        let layout = match unsigned.strip_suffix("*i") {
            Some(size) => Layout::Fraction(
                vec![Layout::Number(size.into()), Layout::Constant(Constant::I)],
                Vec::new(),
            ),
            None => Layout::Number(unsigned.into()),
        };
        (text.starts_with('-'), layout)
    };
    Some(parts.split(" + ").map(part).collect())
}

/// What terms are sorted by.
struct Degree<'a> {
    imaginary: bool,
    constant: bool,
    total: Number,
    powers: Vec<(&'a Expr, Number)>,
}

impl<'a> Degree<'a> {
    fn of(term: &'a Expr) -> Self {
        let power = |factor: &'a Expr| {
            let (base, exponent) = factor.base_and_exponent();
            let is_variable = base.as_symbol().is_some() || base.is_sum() && !base.is_constant();
            Some((base, exponent.as_number().filter(|_| is_variable)?.clone()))
        };
        let powers: Vec<_> = term.factors().iter().filter_map(power).collect();
        Self {
            imaginary: term.factors().iter().any(|factor| factor.is(Constant::I)),
            constant: term.is_constant(),
            total: powers
                .iter()
                .fold(Number::ZERO, |total, (_, exponent)| total + exponent),
            powers,
        }
    }

    fn compare(&self, other: &Self, ascending: bool) -> Ordering {
        let by_degree = if ascending {
            self.total.cmp(&other.total)
        } else {
            other.total.cmp(&self.total)
        };
        let lexicographic = || {
            let mut pairs = self
                .powers
                .iter()
                .zip(&other.powers)
                .map(|(a, b)| a.0.cmp(b.0).then_with(|| b.1.cmp(&a.1)));
            pairs
                .find(|order| order.is_ne())
                .unwrap_or_else(|| other.powers.len().cmp(&self.powers.len()))
        };
        self.imaginary
            .cmp(&other.imaginary)
            .then(by_degree)
            .then(self.constant.cmp(&other.constant))
            .then_with(lexicographic)
    }
}

/// One term, with whether it is subtracted.
fn term(expr: &Expr, style: Style) -> (bool, Layout) {
    let (mut above, mut below) = (Vec::new(), Vec::new());
    let (coefficient, factors) = expr.coefficient_and_factors();
    let mut negative = coefficient.is_negative();
    let mut factors = factors.to_vec();
    let scale = || {
        crate::mul(
            expr.factors()
                .iter()
                .filter(|factor| factor.is_constant())
                .cloned(),
        )
    };

    // The constant factors, as one decimal or as a fraction.
    if let Some(mut digits) = (expr.has_inexact() && expr.is_product())
        .then(|| decimal(&scale(), style))
        .flatten()
    {
        factors.retain(|factor| !factor.is_constant());
        let (sign, layout) = if digits.len() == 1 {
            digits.remove(0)
        } else {
            (false, Layout::Sum(digits))
        };
        negative = sign;
        above.push(layout);
    } else {
        let size = coefficient.abs().to_string();
        let (top, bottom) = size.split_once('/').unwrap_or((&size, "1"));
        if top != "1" {
            above.push(Layout::Number(top.into()));
        }
        if bottom != "1" {
            below.push(Layout::Number(bottom.into()));
        }
    }

    above.extend(merged_radicals(&mut factors, style));
    factors.sort_by_key(factor_rank);
    for factor in &factors {
        match factor.as_power() {
            Some((base, exponent))
                if !base.is(Constant::E) && !exponent.is_sum() && exponent.looks_negative() =>
            {
                below.push(power(base, &-exponent, style));
            }
            Some((base, exponent)) => above.push(power(base, exponent, style)),
            None => above.push(atom(factor, style)),
        }
    }

    if above.is_empty() {
        above.push(Layout::Number("1".into()));
    }
    if above.len() == 1 && below.is_empty() {
        return (negative, above.remove(0));
    }
    (negative, Layout::Fraction(above, below))
}

/// The order of factors: constants, `i`, variables, sums, exponentials, calls.
fn factor_rank(factor: &Expr) -> (u8, usize) {
    let (base, _) = factor.base_and_exponent();
    match base.kind() {
        Kind::Constant(Constant::I) => (1, 0),
        _ if factor.is_constant() && !base.is_sum() && base.as_call().is_none() => (0, 0),
        Kind::Symbol(_) => (2, 0),
        Kind::Sum(_) => (3, base.size()),
        Kind::Number(_) | Kind::Constant(_) => (4, 0),
        _ => (5, 0),
    }
}

/// `sqrt(2)*sqrt(3)` is shown as `sqrt(6)`.
fn merged_radicals(factors: &mut Vec<Expr>, style: Style) -> Vec<Layout> {
    let mut radicals: Vec<(Number, Number)> = Vec::new();
    factors.retain(|factor| {
        let parts = factor
            .as_power()
            .and_then(|(base, exponent)| base.as_number().zip(exponent.as_number()));
        let Some((base, exponent)) = parts.filter(|(base, _)| base.is_positive()) else {
            return true;
        };
        match radicals.iter_mut().find(|(_, known)| known == exponent) {
            Some((product, _)) => *product = &*product * base,
            None => radicals.push((base.clone(), exponent.clone())),
        }
        false
    });
    radicals
        .into_iter()
        .map(|(base, exponent)| power(&base.into(), &exponent.into(), style))
        .collect()
}

fn power(base: &Expr, exponent: &Expr, style: Style) -> Layout {
    let inner = Style {
        ascending: false,
        ..style
    };
    match exponent.as_number().and_then(Number::small) {
        _ if base.is(Constant::E) => Layout::Call("exp".into(), vec![of(exponent, inner)]),
        Some((1, 1)) => of(base, inner),
        Some((1, 2)) => Layout::Call("sqrt".into(), vec![of(base, inner)]),
        _ => Layout::Power(Box::new([of(base, inner), of(exponent, inner)])),
    }
}

fn atom(expr: &Expr, style: Style) -> Layout {
    let inner = Style {
        ascending: false,
        ..style
    };
    let all = |parts: &[Expr]| parts.iter().map(|part| of(part, inner)).collect::<Vec<_>>();

    match expr.kind() {
        Kind::Constant(constant) => Layout::Constant(*constant),
        Kind::Symbol(symbol) => Layout::Name(symbol.name.to_string()),

        Kind::Call(Func::Approx, parts) => of(&parts[0], inner),
        Kind::Call(Func::Surd, parts) if parts[1] == 3 => {
            Layout::Call("cbrt".into(), all(&parts[..1]))
        }
        Kind::Call(Func::RootOf, parts) => root_of(&parts[1..], &parts[0], inner),
        Kind::Call(Func::Trajectory, parts) => trajectory(parts, inner),
        Kind::Call(Func::And, parts) => Layout::Infix("and", conjunction(parts, inner)),
        Kind::Call(Func::Or, parts) => Layout::Infix("or", all(parts)),
        Kind::Call(function, sides) if function.is_relation() => relation(
            *function,
            sides,
            sides[0].is_constant() && !sides[1].is_constant(),
            inner,
        ),
        Kind::Call(function, parts) if let Some(series) = Hypergeometric::of(*function, parts) => {
            let [upper, lower] = [series.upper, series.lower]
                .map(all)
                .map(Layout::Parameters);
            Layout::Function(*function, vec![upper, lower, of(series.z, inner)])
        }
        Kind::Call(function, arguments) => Layout::Function(*function, all(arguments)),

        Kind::Unknown(function, arguments) => unknown(function, arguments, inner),
        Kind::Computed(number)
            if let (Some(whole), Some(place)) =
                (number.defining_polynomial(), number.real_root_number()) =>
        {
            let dense: Vec<Expr> = whole.iter().cloned().map(Expr::from).collect();
            root_of(&dense, &Expr::int(place as i64), inner)
        }
        Kind::Computed(number) => {
            let middle = number
                .enclose(64)
                .map(|bounds| format!("{:.10e}", bounds.re[0].to_f64()));
            Layout::Call(
                "evalf".into(),
                vec![Layout::Number(
                    middle.unwrap_or_else(|| number.identity().into()),
                )],
            )
        }
        Kind::Undefined(_) => Layout::Name("undefined".into()),
        _ => of(expr, inner),
    }
}

/// `rootof(polynomial, t, place)`, in a variable that no coefficient holds.
fn root_of(dense: &[Expr], place: &Expr, style: Style) -> Layout {
    let taken: Vec<String> = dense
        .iter()
        .flat_map(Expr::symbols)
        .map(|symbol| symbol.to_string())
        .collect();
    let name = std::iter::once("t".to_owned())
        .chain((1..).map(|serial| format!("t{serial}")))
        .find(|name| !taken.contains(name))
        .expect("the names have no end");

    let t = Expr::symbol(&name);
    let terms = dense.iter().zip(0i64..).map(|(c, k)| c * crate::pow(&t, k));
    let parts = [&crate::add(terms), &t, place].map(|part| of(part, style));
    Layout::Call("rootof".into(), parts.into())
}

/// `ndsolve(equations, x, y', at = point)`.
fn trajectory(parts: &[Expr], style: Style) -> Layout {
    let mut problem = String::new();
    parts[0].walk(&mut |node| {
        if let Kind::Computed(start) = node.kind() {
            problem = start.identity().into();
        }
    });
    problem += &"'".repeat(parts[1].as_i64().unwrap_or(0) as usize);

    let at = Layout::Infix("=", vec![Layout::Name("at".into()), of(&parts[2], style)]);
    Layout::Call("ndsolve".into(), vec![Layout::Name(problem), at])
}

/// `y''(x)` for a function of one argument, and `diff(f(x, y), x, x)` for one of several.
fn unknown(function: &UnknownFunction, arguments: &[Expr], style: Style) -> Layout {
    let layouts = arguments.iter().map(|part| of(part, style)).collect();
    if let [order] = function.orders[..] {
        let primes = "'".repeat(order as usize);
        return Layout::Call(format!("{}{primes}", function.name), layouts);
    }

    let mut parts = vec![Layout::Call(function.name.to_string(), layouts)];
    for (argument, &order) in arguments.iter().zip(&function.orders) {
        parts.extend((0..order).map(|_| of(argument, style)));
    }
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Layout::Call("diff".into(), parts)
    }
}

/// A lower bound that an upper bound follows stays on the left: `1 < x and x <= 3`.
fn conjunction(parts: &[Expr], style: Style) -> Vec<Layout> {
    let link = |(index, part): (usize, &Expr)| match (
        part.as_call(),
        parts.get(index + 1).and_then(Expr::as_call),
    ) {
        (Some((function, sides)), Some((_, next)))
            if function.is_relation() && sides[1] == next[0] =>
        {
            relation(function, sides, false, style)
        }
        _ => of(part, style),
    };
    parts.iter().enumerate().map(link).collect()
}

/// With `flip`, an inequality is written from right to left.
fn relation(function: Func, sides: &[Expr], flip: bool, style: Style) -> Layout {
    let (operator, flip) = match (function, flip) {
        (Func::Equal, _) => ("=", false),
        (Func::NotEqual, _) => ("!=", false),
        (Func::Less, flip) => (if flip { ">" } else { "<" }, flip),
        (_, flip) => (if flip { ">=" } else { "<=" }, flip),
    };
    Layout::Infix(
        operator,
        vec![
            of(&sides[usize::from(flip)], style),
            of(&sides[usize::from(!flip)], style),
        ],
    )
}
