//! Python and SymPy habits: imports, module names, symbols, `print`, `lambda`, slices and
//! attributes.

use std::iter::Peekable;
use std::vec;

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token};

use crate::libraries::{self, MODULES, QUALIFIED};
use crate::template::{self, Calls};

/// Calls that we spell otherwise, with or without a module name.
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

/// Arrays and matrices are both lists here, so a text cannot mix the two kinds of product.
fn uses_numpy(items: &[Spanned], uses: &Uses, reading: &Reading) -> Result<bool, SyntaxError> {
    let is_numpy = |item: &Spanned| {
        item.name()
            .is_some_and(|name| matches!(name, "np" | "numpy") && !uses.defines(name, reading))
            && reading
                .text
                .get(item.span.end..)
                .is_some_and(|rest| rest.starts_with('.'))
    };
    if !tree::any(items, &mut |item| is_numpy(item)) && !reading.text.contains("from numpy") {
        return Ok(false);
    }

    let mut matrix = None;
    tree::any(items, &mut |item| {
        matrix = matches!(item.name(), Some("Matrix" | "matrix")).then_some(item.span);
        matrix.is_some()
    });
    match matrix {
        Some(span) => Err(SyntaxError::malformed(
            "NumPy's arrays and this matrix multiply differently; use one kind",
            span,
        )),
        None => Ok(true),
    }
}

/// Drops what only Python needs, and respells the rest.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    reading.uses_numpy = uses_numpy(&items, &uses, reading)?;
    let names_module = libraries::names_module(&items, &uses, reading);
    let mut statements = tree::split(items, &Token::Semicolon);
    let last = statements.pop();
    let mut kept: Vec<Tokens> = statements
        .into_iter()
        .flat_map(|statement| declaration(statement, reading))
        .collect();
    kept.extend(last);
    tree::inside_out(tree::join(kept, Token::Semicolon), &mut |items, _| {
        Ok(lambdas(with_joins_last(expressions(
            items,
            &uses,
            names_module,
            reading,
        )?)))
    })
}

/// Imports say nothing. Symbols say only what is assumed of them.
fn declaration(statement: Tokens, reading: &mut Reading) -> Vec<Tokens> {
    if statement
        .first()
        .is_some_and(|first| first.is_word("import from"))
        && let Some(at) = statement.iter().position(|item| item.is_word("import"))
    {
        reading.is_python = true;
        // The line end after `import *` looked like the middle of a product.
        let is_star = statement
            .get(at + 1)
            .is_some_and(|next| next.token == Token::Times)
            && statement.len() > at + 2;
        return if is_star {
            declaration(statement[at + 2..].to_vec(), reading)
        } else {
            Vec::new()
        };
    }

    let [.., maker, arguments] = &statement[..] else {
        return vec![statement];
    };
    let Some(arguments) = arguments.inside(Bracket::Round).filter(|inside| {
        maker.is_word("symbols Symbol Function var")
            && inside
                .first()
                .is_some_and(|first| matches!(first.token, Token::Text(_)))
    }) else {
        return vec![statement];
    };
    reading.is_python = true;

    let names: Tokens = statement
        .iter()
        .take_while(|item| item.token != EQUALS && item.token != Token::Define)
        .cloned()
        .collect();
    let mut assumed = Vec::new();
    // A symbol with the name of a constant must not be taken for it.
    for name in &names {
        if matches!(name.name(), Some("i" | "e" | "E" | "I")) && !maker.is_word("Function") {
            assumed.push(template::fill(
                "assume(_1, real)",
                &[vec![name.clone()]],
                maker.span,
            ));
        }
    }
    for run in arguments.windows(3) {
        if run[1].token == EQUALS && run[2].is_word("True") && !run[0].is_word("commutative") {
            let parts = [names.clone(), run[..1].to_vec()];
            assumed.push(template::fill("assume([_1], _2)", &parts, maker.span));
        }
    }
    assumed
}

/// The inside of the last item, if that is a list and not an index.
fn ends_in_literal(items: &[Spanned]) -> Option<&[Spanned]> {
    let (last, earlier) = items.split_last()?;
    last.inside(Bracket::Square).filter(|_| {
        !earlier
            .last()
            .is_some_and(|before| before.token.ends_value())
    })
}

fn is_flat(items: &[Spanned]) -> bool {
    items
        .iter()
        .all(|item| item.inside(Bracket::Square).is_none() && !matches!(item.token, Token::Data(_)))
}

/// Whether the operand after a `+` is a list in a Python script, or the list of `L += [k]`
/// anywhere.
fn is_joined(operand: &Spanned, reading: &Reading) -> bool {
    let is_list = |item: &Spanned| item.inside(Bracket::Square).is_some();
    let Some([first, rest @ ..]) = operand.inside(Bracket::Operand) else {
        return reading.is_python && is_list(operand);
    };
    let before = reading.text.get(..operand.span.start).unwrap_or_default();
    let has_join = rest.windows(2).any(|pair| {
        matches!(pair[0].token, Token::Plus | Token::Infix("concat")) && is_list(&pair[1])
    });
    (has_join || is_list(first) && !rest.first().is_some_and(is_list))
        && before.trim_end().ends_with("+=")
}

/// Where one `+` of a sum joins lists, as in `L + M + [1]`, they all do.
fn spread_joins(items: &mut [Spanned]) {
    let join = Token::Infix("concat");
    let is_in_sum = |item: &Spanned| {
        item.token.ends_value()
            || matches!(
                item.token,
                Token::Plus
                    | Token::Times
                    | Token::Dot
                    | Token::Function(_)
                    | Token::Infix("concat" | "repeat_list")
            )
    };
    for sum in items.split_mut(|item| !is_in_sum(item)) {
        if sum.iter().any(|item| item.token == join) {
            let signs = sum[1..].iter_mut().filter(|item| item.token == Token::Plus);
            signs.for_each(|sign| sign.token = join.clone());
        }
    }
}

/// An infix binds as a product does, so in `[1] + [0]*n` the product after the join needs brackets.
fn with_joins_last(mut items: Tokens) -> Tokens {
    spread_joins(&mut items);
    let is_product =
        |item: &Spanned| matches!(item.token, Token::Times | Token::Infix("repeat_list"));
    let is_in_term = |item: &Spanned| {
        item.token.ends_value()
            || is_product(item)
            || matches!(item.token, Token::Caret | Token::Dot)
    };
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(found) = items.next() {
        let is_join = found.token == Token::Infix("concat");
        output.push(found);
        if is_join {
            let term: Tokens = std::iter::from_fn(|| items.next_if(is_in_term)).collect();
            output.extend(if term.iter().any(is_product) {
                vec![tree::operand(term)]
            } else {
                term
            });
        }
    }
    output
}

/// The tokens of a run that are still to be read.
type Rest = Peekable<vec::IntoIter<Spanned>>;

/// Respells the calls, members and operators of one run.
fn expressions(
    mut items: Tokens,
    uses: &Uses,
    names_module: bool,
    reading: &mut Reading,
) -> Outcome {
    if !reading.is_latex {
        items = with_conjunctions(items);
    }
    let mut output = Tokens::with_capacity(items.len());
    let mut rest = items.into_iter().peekable();
    let mut module: Option<String> = None;

    while let Some(mut found) = rest.next() {
        let is_free = found
            .name()
            .is_some_and(|name| !uses.defines(name, reading));
        let is_dot = |next: &Spanned| next.token == Token::Dot && found.touches(next);
        if is_free && found.is_word(MODULES) && rest.next_if(is_dot).is_some() {
            reading.is_python = true;
            module = found.name().map(|name| usual_alias(name).to_owned());
            continue;
        }

        let module = module.take();
        if output.last().is_some_and(|last| last.token == Token::Dot) {
            if names_module {
                libraries::require_same_method(&found, rest.peek())?;
            }
            let Some(made) = member(found, &mut output, &mut rest, reading) else {
                continue;
            };
            found = made;
        } else if is_free && found.name() == Some("None") && !reading.is_wolfram {
            return Err(libraries::no_value(&found));
        } else if (is_free || module.is_some())
            && let Some(made) = call(&found, module.as_deref(), rest.peek())
        {
            rest.next();
            let span = made.span;
            found = match &module {
                Some(module) if libraries::is_real_function(module, &found, reading.text) => {
                    tree::call("real_only", [vec![made]], span)
                }
                _ => made,
            };
        } else if let Some(module) = &module {
            libraries::require_same(module, &found, rest.peek())?;
            if libraries::is_real_function(module, &found, reading.text)
                && let Some(arguments) = rest.next_if(|next| next.inside(Bracket::Round).is_some())
            {
                let span = found.span.to(arguments.span);
                let mut inner = Tokens::new();
                push_respelled(found, &mut inner, Some(&arguments), reading);
                inner.push(arguments);
                found = tree::call("real_only", [inner], span);
            }
        }
        if module.is_some()
            && let Some(value) = constant(&found, rest.peek())
        {
            found = value;
        }
        push_respelled(found, &mut output, rest.peek(), reading);
    }
    Ok(output)
}

/// The name under which `QUALIFIED` lists a module.
fn usual_alias(module: &str) -> &str {
    match module {
        "numpy" | "linalg" => "np",
        "sympy" | "sym" | "smp" => "sp",
        name => name,
    }
}

/// Our form of the call of `found` with the arguments in `next`, if it differs.
fn call(found: &Spanned, module: Option<&str>, next: Option<&Spanned>) -> Option<Spanned> {
    let (name, next) = (found.name()?, next?);
    let (arguments, span) = (next.inside(Bracket::Round)?, found.span.to(next.span));
    if let Some(module) = module
        && let Some(made) =
            template::translate(QUALIFIED, &format!("{module}.{name}"), arguments, span)
    {
        return Some(made);
    }

    let name = match (name, arguments) {
        ("S", [only]) if matches!(only.token, Token::Number(_) | Token::Text(_)) => "sympify",
        _ => name,
    };
    template::translate(CALLS, name, arguments, span)
}

/// The value of a module's constant, such as `math.e`.
fn constant(found: &Spanned, next: Option<&Spanned>) -> Option<Spanned> {
    if next.is_some_and(|next| next.inside(Bracket::Round).is_some()) {
        return None;
    }
    let text = match found.name()? {
        "E" | "e" => "exp(1)",
        "I" => "complex(0, 1)",
        "tau" => "2*pi",
        _ => return None,
    };
    Some(tree::operand(template::fill(text, &[], found.span)))
}

/// What stands for a method or an attribute, whose dot ends `output`. A method that changes
/// nothing here is dropped, and gives `None`.
fn member(
    found: Spanned,
    output: &mut Tokens,
    rest: &mut Rest,
    reading: &Reading,
) -> Option<Spanned> {
    let span = found.span;
    let Some(name) = found.name() else {
        return Some(found);
    };
    let Some(arguments) = rest.peek().and_then(|next| next.inside(Bracket::Round)) else {
        return Some(respelled_attribute(found, output));
    };

    Some(match (name, arguments) {
        ("doit" | "removeO" | "as_expr" | "tolist" | "copy", []) => {
            output.pop();
            rest.next();
            return None;
        }
        // NumPy's methods take all the entries, and its spread is that of a population.
        ("sum" | "prod" | "mean" | "max" | "min" | "std" | "var", []) if reading.uses_numpy => {
            output.insert(
                output.len() - 1,
                Spanned::new(Token::Postfix("flatten"), span),
            );
            match name {
                "std" => Spanned::named("pstdev", span),
                "var" => Spanned::named("pvariance", span),
                _ => found,
            }
        }

        // Without a power, our `coeff` lists them all.
        ("coeff", _) if tree::commas(arguments) == 0 => {
            let brackets = rest.next()?;
            let whole = span.to(brackets.span);
            let with_power = template::fill("_1, 1", &[brackets.unwrapped()], whole);
            output.push(found);
            tree::group(Bracket::Round, with_power, Span::new(span.end, whole.end))
        }
        ("n", _) => Spanned::named("evalf", span),
        ("dot", _) => Spanned::named("matmul", span),
        _ => found,
    })
}

/// `M.T` is a postfix operator, and SymPy's `S.Reals` and `S.Half` are values.
fn respelled_attribute(found: Spanned, output: &mut Tokens) -> Spanned {
    let name = found.name().unwrap_or_default();
    if let Some(function) = attribute(name) {
        output.pop();
        return Spanned::new(Token::Postfix(function), found.span);
    }

    let is_singleton = matches!(&output[..], [.., owner, _] if owner.name() == Some("S"))
        && matches!(
            name,
            "Reals" | "Complexes" | "Integers" | "Naturals" | "Rationals" | "Half"
        );
    if !is_singleton {
        return found;
    }
    output.truncate(output.len() - 2);
    if name == "Half" {
        tree::operand(template::fill("1/2", &[], found.span))
    } else {
        found
    }
}

/// Appends a token, with the meaning that a `_`, a `!`, a slice or a list operator has in code.
fn push_respelled(
    mut found: Spanned,
    output: &mut Tokens,
    next: Option<&Spanned>,
    reading: &Reading,
) {
    let before = output.last().map(|last| &last.token);
    let after_value = before.is_some_and(Token::ends_value);
    let python_list =
        || ends_in_literal(output).filter(|_| reading.is_python && !reading.uses_numpy);
    let is_repeatable =
        |inside: &[Spanned]| is_flat(inside) || inside.len() == 1 && inside[0].group().is_some();

    match &found.token {
        Token::Other('_') if matches!(before, None | Some(Token::For | Token::Comma)) => {
            found = Spanned::named("_", found.span)
        }
        Token::Postfix("factorial")
            if !after_value
                && !matches!(before, Some(Token::Command(_)))
                && !next.is_some_and(Spanned::is_number) =>
        {
            found.token = Token::Not
        }
        Token::Group(group)
            if group.bracket == Bracket::Square
                && after_value
                && group.items.iter().any(|item| item.token == Token::Colon) =>
        {
            output.push(Spanned::new(Token::Dot, found.span));
            found = slice(found);
        }

        // `[0] * n` repeats and `L + [k]` joins, where our lists would be vectors.
        Token::Times if python_list().is_some_and(is_repeatable) => {
            found.token = Token::Infix("repeat_list")
        }
        Token::Plus
            if python_list().is_some()
                || !reading.uses_numpy && next.is_some_and(|next| is_joined(next, reading)) =>
        {
            found.token = Token::Infix("concat")
        }
        _ => {}
    }
    output.push(found);
}

/// `[a:b]` as the method `slice(a, b)`. An empty text stands for a bound that is left out.
fn slice(brackets: Spanned) -> Spanned {
    let span = brackets.span;
    let mut bounds = tree::split(brackets.unwrapped(), &Token::Colon);
    for bound in &mut bounds {
        if bound.is_empty() {
            bound.push(Spanned::new(Token::Text(String::new()), span));
        }
    }
    tree::call("slice", bounds, span)
}

/// `&` is `and` between two conditions. An earlier pass has read it between integers.
fn with_conjunctions(mut items: Tokens) -> Tokens {
    let ends_clause = |item: &Spanned| {
        use Token::*;
        matches!(
            item.token,
            Other('&') | And | Or | If | Else | For | Comma | Semicolon | Define
        )
    };
    let is_condition = |side: &[Spanned]| {
        tree::any(side, &mut |item| {
            matches!(item.token, Token::Compare(_))
                || item.name().is_some_and(|name| name.starts_with("is"))
        })
    };

    for at in 0..items.len() {
        if items[at].token == Token::Other('&') {
            let before = items[..at].rsplit(ends_clause).next().unwrap_or_default();
            let after = items[at + 1..]
                .split(ends_clause)
                .next()
                .unwrap_or_default();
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
        let is_parameter = |item: &&Spanned| {
            item.token == Token::Comma || item.name().is_some_and(|name| name != "lambda")
        };
        let count = if found.token == Token::Colon {
            output.iter().rev().take_while(is_parameter).count()
        } else {
            0
        };
        if count > 0 && output.len() > count && output[output.len() - count - 1].is_word("lambda") {
            let parameters = output.split_off(output.len() - count);
            output.pop();
            output.extend([
                tree::operand(parameters),
                Spanned::new(Token::Arrow, found.span),
            ]);
        } else {
            output.push(found);
        }
    }
    output
}
