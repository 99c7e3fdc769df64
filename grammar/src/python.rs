//! Python and SymPy habits: imports, module names, symbols, `print`, `lambda`, slices and attributes.

use axiom_syntax::passes::survey::Uses;
use axiom_syntax::tree::{self, Calls, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token};

const MODULES: &str = "sp sym sympy smp np numpy math cmath mp mpmath scipy linalg special itertools functools statistics \
    fractions ntheory stats";

/// Calls whose meaning under a module name differs from that of our verb. The module is part of the name.
const QUALIFIED: Calls = &[
    ("np.std", Some(1), "pstdev(flatten(_1))"),
    ("np.var", Some(1), "pvariance(flatten(_1))"),
    ("np.sum", Some(1), "sum(flatten(_1))"),
    ("np.prod", Some(1), "prod(flatten(_1))"),
    ("np.cumsum", Some(1), "cumsum(flatten(_1))"),
    ("np.mean", Some(1), "mean(flatten(_1))"),
    ("np.average", Some(1), "mean(flatten(_1))"),
    ("np.median", Some(1), "median(flatten(_1))"),
    ("np.max", Some(1), "max(flatten(_1))"),
    ("np.min", Some(1), "min(flatten(_1))"),
    (
        "np.diff",
        Some(1),
        "slice(_1, 1, \"\") - slice(_1, \"\", -1)",
    ),
    ("np.zeros", Some(1), "repeat_list([0], _1)"),
    ("np.ones", Some(1), "repeat_list([1], _1)"),
    ("np.outer", Some(2), "map(_1, entry -> entry*(_2))"),
    ("np.multiply", Some(2), "(_1)*(_2)"),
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

pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    reading.uses_numpy = uses_numpy(&items, &uses, reading)?;
    let mut statements = tree::split(items, &Token::Semicolon);
    let last = statements.pop();
    let mut kept: Vec<Tokens> = statements
        .into_iter()
        .flat_map(|statement| declaration(statement, reading))
        .collect();
    kept.extend(last);
    tree::inside_out(tree::join(kept, Token::Semicolon), &mut |items, _| {
        Ok(lambdas(with_joins_last(expressions(items, &uses, reading))))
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
    let is_property = |run: &&[Spanned]| {
        run[1].token == EQUALS && run[2].is_word("True") && !run[0].is_word("commutative")
    };
    let assumption = |run: &[Spanned]| {
        tree::fill(
            "assume([_1], _2)",
            &[names.clone(), run[..1].to_vec()],
            maker.span,
        )
    };
    let mut assumed: Vec<Tokens> = arguments
        .windows(3)
        .filter(is_property)
        .map(assumption)
        .collect();
    let shadows = |name: &&Spanned| {
        matches!(name.name(), Some("i" | "e" | "E" | "I")) && !maker.is_word("Function")
    };
    assumed.splice(
        0..0,
        names
            .iter()
            .filter(shadows)
            .map(|name| tree::fill("assume(_1, real)", &[vec![name.clone()]], maker.span)),
    );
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

/// Whether the operand after a `+` is a list in a Python script, or the list of `L += [k]` anywhere.
fn is_joined(operand: &Spanned, reading: &Reading) -> bool {
    let is_list = |item: &Spanned| item.inside(Bracket::Square).is_some();
    reading.is_python && is_list(operand)
        || matches!(operand.inside(Bracket::Operand), Some([first, rest @ ..]) if is_list(first) && !rest.first().is_some_and(is_list))
            && reading
                .text
                .get(..operand.span.start)
                .is_some_and(|before| before.trim_end().ends_with("+="))
}

/// An infix binds as a product does, so in `[1] + [0]*n` the product after the join needs brackets.
fn with_joins_last(items: Tokens) -> Tokens {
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

fn expressions(items: Tokens, uses: &Uses, reading: &mut Reading) -> Tokens {
    let items = if reading.is_latex {
        items
    } else {
        with_conjunctions(items)
    };
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    let mut module: Option<String> = None;
    while let Some(mut found) = items.next() {
        let span = found.span;
        let is_free = found
            .name()
            .is_some_and(|name| !uses.defines(name, reading));
        if is_free
            && found.is_word(MODULES)
            && items
                .next_if(|next| next.token == Token::Dot && found.touches(next))
                .is_some()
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
                let qualified = module.and_then(|module| {
                    tree::translate(QUALIFIED, &format!("{module}.{name}"), arguments, whole)
                });
                let is_singleton = name == "S"
                    && arguments.len() == 1
                    && (arguments[0].is_number() || matches!(arguments[0].token, Token::Text(_)));
                let name = if is_singleton { "sympify" } else { name };
                if let Some(made) =
                    qualified.or_else(|| tree::translate(CALLS, name, arguments, whole))
                {
                    items.next();
                    found = made;
                }
            }
            (Some("doit" | "removeO" | "as_expr" | "tolist" | "copy"), Some([])) if is_member => {
                output.pop();
                items.next();
                continue;
            }
            // NumPy's methods take all the entries, and its spread is that of a population.
            (Some(name @ ("sum" | "prod" | "mean" | "max" | "min" | "std" | "var")), Some([]))
                if is_member && reading.uses_numpy =>
            {
                output.insert(
                    output.len() - 1,
                    Spanned::new(Token::Postfix("flatten"), span),
                );
                match name {
                    "std" => found = Spanned::named("pstdev", span),
                    "var" => found = Spanned::named("pvariance", span),
                    _ => {}
                }
            }
            // Without a power, our `coeff` lists them all.
            (Some("coeff"), Some(arguments)) if is_member && tree::commas(arguments) == 0 => {
                let with_power = tree::fill("_1, 1", &[arguments.to_vec()], whole);
                items.next();
                output.push(found);
                found = tree::group(Bracket::Round, with_power, Span::new(span.end, whole.end));
            }
            (Some("n"), Some(_)) if is_member => found = Spanned::named("evalf", span),
            (Some("dot"), Some(_)) if is_member => found = Spanned::named("matmul", span),
            (Some(name), None) if is_member && let Some(function) = attribute(name) => {
                output.pop();
                found.token = Token::Postfix(function);
            }
            (
                Some(
                    name @ ("Reals" | "Complexes" | "Integers" | "Naturals" | "Rationals" | "Half"),
                ),
                None,
            ) if is_member
                && output
                    .iter()
                    .nth_back(1)
                    .is_some_and(|owner| owner.name() == Some("S")) =>
            {
                output.truncate(output.len() - 2);
                if name == "Half" {
                    found = operand("1/2");
                }
            }
            (Some("E" | "e"), None) if module.is_some() => found = operand("exp(1)"),
            (Some("I"), None) if module.is_some() => found = operand("complex(0, 1)"),
            (Some("tau"), None) if module.is_some() => found = operand("2*pi"),
            _ => {}
        }
        let before = output.last().map(|last| &last.token);
        let has_python_lists = reading.is_python && !reading.uses_numpy;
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
                    if part.is_empty() {
                        vec![Spanned::new(Token::Text(String::new()), span)]
                    } else {
                        part
                    }
                };
                let bounds = tree::split(found.unwrapped(), &Token::Colon)
                    .into_iter()
                    .map(bound);
                found = tree::call("slice", bounds, span);
                output.push(Spanned::new(Token::Dot, span));
            }
            // `[0] * n` repeats and `L + [k]` joins, where our lists would be vectors.
            Token::Times
                if has_python_lists
                    && ends_in_literal(&output).is_some_and(|inside| {
                        is_flat(inside) || inside.len() == 1 && inside[0].group().is_some()
                    }) =>
            {
                found.token = Token::Infix("repeat_list")
            }
            Token::Plus
                if has_python_lists && ends_in_literal(&output).is_some()
                    || !reading.uses_numpy
                        && items.peek().is_some_and(|next| is_joined(next, reading)) =>
            {
                found.token = Token::Infix("concat")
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
