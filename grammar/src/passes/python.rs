//! Python and SymPy habits: imports, module names, symbols, `print`, `lambda`, slices and attributes.

use super::Reading;
use super::survey::Uses;
use crate::tree::{self, Calls, EQUALS, Outcome, Tokens};
use crate::{Bracket, Spanned, Token};

const MODULES: &str = "sp sym sympy smp np numpy math cmath mp mpmath scipy linalg special itertools functools statistics \
    fractions ntheory stats";

/// Calls whose meaning under a module name differs from that of our verb. The module is part of the name.
const QUALIFIED: Calls = &[
    ("np.std", Some(1), "pstdev(_1)"),
    ("np.var", Some(1), "pvariance(_1)"),
    ("np.dot", Some(2), "matmul(_0)"),
    ("np.exp", Some(1), "map_entries(_1, k -> exp(k))"),
    ("np.log1p", Some(1), "ln(1 + (_1))"),
    ("np.deg2rad", Some(1), "radians(_1)"),
    ("np.rad2deg", Some(1), "degrees(_1)"),
    ("np.arange", None, "range(_0)"),
    ("np.solve", Some(2), "linsolve(_0)"),
    ("np.eigvals", Some(1), "eigenvals(_1)"),
    ("np.matrix_rank", Some(1), "rank(_1)"),
    ("np.matrix_power", Some(2), "matpow(_0)"),
    ("np.roots", Some(1), "proot(_1)"),
    ("math.dist", Some(2), "distance(_0)"),
    ("statistics.variance", Some(1), "var(_1)"),
    ("statistics.covariance", Some(2), "cov(_0)"),
    ("sp.crt", Some(2), "crt(_2, _1)"),
    ("sp.prime", Some(1), "ithprime(_1)"),
];

const CALLS: Calls = &[
    ("print", Some(1), "(_1)"),
    ("print", None, "[_0]"),
    ("pprint", Some(1), "(_1)"),
    ("doit", Some(1), "(_1)"),
    ("sympify", Some(1), "Rational(_1)"),
    ("Integral", None, "integrate(_0)"),
    ("summation", None, "sum(_0)"),
    ("array", Some(1), "(_1)"),
    ("Float", Some(1), "evalf(Rational(_1))"),
    ("Decimal", Some(1), "Rational(_1)"),
    ("Gt", Some(2), "(_1) > (_2)"),
    ("Ge", Some(2), "(_1) >= (_2)"),
];

pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    let mut statements = tree::split(items, &Token::Semicolon);
    let last = statements.pop();
    let mut kept: Vec<Tokens> = statements.into_iter().flat_map(|statement| declaration(statement, reading)).collect();
    kept.extend(last);
    tree::inside_out(tree::join(kept, Token::Semicolon), &mut |items, _| {
        Ok(lambdas(expressions(items, &uses, reading)))
    })
}

/// Imports say nothing. Symbols say only what is assumed of them.
fn declaration(statement: Tokens, reading: &mut Reading) -> Vec<Tokens> {
    if statement.first().is_some_and(|first| first.is_word("import from"))
        && let Some(at) = statement.iter().position(|item| item.is_word("import"))
    {
        reading.is_python = true;
        // The line end after `import *` looked like the middle of a product.
        let is_star = statement.get(at + 1).is_some_and(|next| next.token == Token::Times) && statement.len() > at + 2;
        return if is_star { declaration(statement[at + 2..].to_vec(), reading) } else { Vec::new() };
    }
    let [.., maker, arguments] = &statement[..] else { return vec![statement] };
    let Some(arguments) = arguments.inside(Bracket::Round).filter(|inside| {
        maker.is_word("symbols Symbol Function var")
            && inside.first().is_some_and(|first| matches!(first.token, Token::Text(_)))
    }) else {
        return vec![statement];
    };
    reading.is_python = true;
    let names: Tokens =
        statement.iter().take_while(|item| item.token != EQUALS && item.token != Token::Define).cloned().collect();
    let is_property =
        |run: &&[Spanned]| run[1].token == EQUALS && run[2].is_word("True") && !run[0].is_word("commutative");
    let assumption = |run: &[Spanned]| tree::fill("assume([_1], _2)", &[names.clone(), run[..1].to_vec()], maker.span);
    let mut assumed: Vec<Tokens> = arguments.windows(3).filter(is_property).map(assumption).collect();
    let shadows = |name: &&Spanned| matches!(name.name(), Some("i" | "e" | "E" | "I")) && !maker.is_word("Function");
    assumed.splice(
        0..0,
        names.iter().filter(shadows).map(|name| tree::fill("assume(_1, real)", &[vec![name.clone()]], maker.span)),
    );
    assumed
}

fn expressions(items: Tokens, uses: &Uses, reading: &mut Reading) -> Tokens {
    let items = if reading.is_latex { items } else { with_conjunctions(items) };
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    let mut module: Option<String> = None;
    while let Some(mut found) = items.next() {
        let span = found.span;
        let is_free = found.name().is_some_and(|name| !uses.defines(name, reading));
        if is_free
            && found.is_word(MODULES)
            && items.next_if(|next| next.token == Token::Dot && found.touches(next)).is_some()
        {
            reading.is_python = true;
            let short = match found.name().unwrap_or_default() {
                "numpy" | "linalg" => "np",
                "sympy" | "sym" | "smp" => "sp",
                name => name,
            };
            module = Some(short.to_owned());
            continue;
        }
        let module = module.take();
        let is_member = output.last().is_some_and(|last| last.token == Token::Dot);
        let whole = items.peek().map_or(span, |next| span.to(next.span));
        let arguments = items.peek().and_then(|next| next.inside(Bracket::Round));
        let operand = |text: &str| tree::operand(tree::fill(text, &[], span));
        match (found.name(), arguments) {
            (Some(name), Some(arguments)) if !is_member && (is_free || module.is_some()) => {
                let qualified =
                    module.and_then(|module| tree::translate(QUALIFIED, &format!("{module}.{name}"), arguments, whole));
                let is_singleton = name == "S"
                    && arguments.len() == 1
                    && (arguments[0].is_number() || matches!(arguments[0].token, Token::Text(_)));
                let name = if is_singleton { "sympify" } else { name };
                if let Some(made) = qualified.or_else(|| tree::translate(CALLS, name, arguments, whole)) {
                    items.next();
                    found = made;
                }
            }
            (Some("doit" | "removeO" | "as_expr" | "tolist" | "copy"), Some([])) if is_member => {
                output.pop();
                items.next();
                continue;
            }
            (Some("n"), Some(_)) if is_member => found = Spanned::named("evalf", span),
            (Some("dot"), Some(_)) if is_member => found = Spanned::named("matmul", span),
            (Some(name), None) if is_member && let Some(function) = attribute(name) => {
                output.pop();
                found.token = Token::Postfix(function);
            }
            (Some("E" | "e"), None) if module.is_some() => found = operand("exp(1)"),
            (Some("I"), None) if module.is_some() => found = operand("complex(0, 1)"),
            (Some("tau"), None) if module.is_some() => found = operand("2*pi"),
            _ => {}
        }
        let before = output.last().map(|last| &last.token);
        match &found.token {
            Token::Other('_') if matches!(before, None | Some(Token::For | Token::Comma)) => {
                found = Spanned::named("_", span)
            }

            Token::Postfix("factorial")
                if !before.is_some_and(Token::ends_value)
                    && !matches!(before, Some(Token::Command(_)))
                    && !items.peek().is_some_and(Spanned::is_number) =>
            {
                found.token = Token::Not
            }
            Token::Group(group)
                if group.bracket == Bracket::Square
                    && before.is_some_and(Token::ends_value)
                    && group.items.iter().any(|item| item.token == Token::Colon) =>
            {
                let bound = |part: Tokens| {
                    if part.is_empty() { vec![Spanned::new(Token::Text(String::new()), span)] } else { part }
                };
                let bounds = tree::split(found.unwrapped(), &Token::Colon).into_iter().map(bound);
                found = tree::call("slice", bounds, span);
                output.push(Spanned::new(Token::Dot, span));
            }
            // `[0] * n` repeats an item, where our lists would scale it.
            Token::Times
                if reading.is_python
                    && output
                        .last()
                        .and_then(|last| last.inside(Bracket::Square))
                        .is_some_and(|inside| inside.len() == 1 && !matches!(inside[0].token, Token::Data(_))) =>
            {
                found.token = Token::Infix("repeat_list")
            }
            _ => {}
        }
        output.push(found);
    }
    output
}

/// `&` is `and` between two conditions. Between numbers it would be Python's bitwise and, so it is left to be refused.
fn with_conjunctions(mut items: Tokens) -> Tokens {
    let ends_clause = |item: &Spanned| {
        use Token::*;
        matches!(item.token, Other('&') | And | Or | If | Else | For | Comma | Semicolon | Define)
    };
    let is_condition = |side: &[Spanned]| {
        tree::any(side, &mut |item| {
            matches!(item.token, Token::Compare(_)) || item.name().is_some_and(|name| name.starts_with("is"))
        })
    };
    for at in 0..items.len() {
        if items[at].token == Token::Other('&') {
            let before = items[..at].rsplit(ends_clause).next().unwrap_or_default();
            let after = items[at + 1..].split(ends_clause).next().unwrap_or_default();
            if is_condition(before) && is_condition(after) {
                items[at].token = Token::And;
            }
        }
    }
    items
}

fn attribute(name: &str) -> Option<&'static str> {
    Some(match name {
        "T" => "transpose",
        "real" => "re",
        "imag" => "im",
        "numerator" | "p" => "numer",
        "denominator" | "q" => "denom",
        "lhs" => "lhs",
        "rhs" => "rhs",
        _ => return None,
    })
}

/// `lambda x, y: body` becomes `(x, y) -> body`.
fn lambdas(items: Tokens) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    for found in items {
        let is_parameter =
            |item: &&Spanned| item.token == Token::Comma || item.name().is_some_and(|name| name != "lambda");
        let count = if found.token == Token::Colon { output.iter().rev().take_while(is_parameter).count() } else { 0 };
        if count > 0 && output.len() > count && output[output.len() - count - 1].is_word("lambda") {
            let parameters = output.split_off(output.len() - count);
            output.pop();
            output.extend([tree::operand(parameters), Spanned::new(Token::Arrow, found.span)]);
        } else {
            output.push(found);
        }
    }
    output
}
