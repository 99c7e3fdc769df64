//! Random variables and statistical models.
//!
//! | written | read as |
//! | --- | --- |
//! | `X, Y ~ U(0, 1)`, `X = Die("X", 6)` | `distributed([X, Y], uniform(0, 1))` |
//! | `E(X)`, `E[X \| X > 1]` | `expectation(X)`, `expectation(X, X > 1)` |
//! | `P(X > 3 \| X > 1)` | `prob(X > 3, X > 1)` |
//! | `ols(y ~ a + b)` | `ols("y ~ a + b")` |
//!
//! `E` and `P` keep their other meanings in a text that has no random variable.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

const TILDE: Token = Token::Other('~');

/// The short names of distributions, by our own.
#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("normal", "N norm gauss"), ("uniform", "U unif"), ("exponential", "exp expo expon"),
    ("binomial", "B bin binom"), ("poisson", "po poi pois"), ("geometric", "geo geom"),
    ("bernoulli", "ber bern"), ("student_t", "t StudentT"), ("chi_square", "ChiSquared"),
    ("f_distribution", "F"), ("negative_binomial", "nb negbin NegativeBinomial"),
    ("discrete_uniform", "DiscreteUniform"), ("die", "dice"), ("finite", "discrete"),
];

/// The constructors of `sympy.stats` whose parameters, after the name, are ours.
const SYMPY_LAWS: &str = "Normal LogNormal Exponential Uniform Beta Gamma ChiSquared StudentT \
    Cauchy Laplace Logistic Rayleigh Pareto Die Bernoulli Binomial Poisson Geometric \
    Hypergeometric";

/// Other names of what can be asked about a random variable, by our own.
const QUESTIONS: &[(&str, &str)] = &[
    ("expectation", "E"),
    ("prob", "P Pr Prob Probability"),
    ("var", "Var"),
    ("cov", "Cov"),
    ("std", "SD"),
];

/// Reads declarations, the questions about them, and model formulas.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let mut is_about_chance = tree::any(&items, &mut |item| {
        item.name()
            .is_some_and(|name| name == "distributed" || reading.vocabulary.is_random(name))
    });
    if !is_about_chance && !reading.text.contains(['~', '∼', '"', '\'', '\\']) {
        return Ok(items);
    }

    let items = tree::each_part(items, Token::Semicolon, |statement| {
        let declared = declarations(&statement, reading)?;
        is_about_chance |= declared.is_some();
        Ok(declared.unwrap_or(statement))
    })?;
    let items = quote_models(items, reading)?;
    if !is_about_chance {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            let asked = output
                .last()
                .and_then(|head| question(head, &found, &uses, reading));
            output.truncate(output.len() - usize::from(asked.is_some()));
            output.push(asked.unwrap_or(found));
        }
        Ok(output)
    })
}

/// The statements that a list such as `X, Y ~ U(0, 1), Z ~ Die(6)` stands for.
fn declarations(statement: &[Spanned], reading: &mut Reading) -> Outcome<Option<Tokens>> {
    if let [name, equals, family, parameters] = statement
        && (equals.token == EQUALS || equals.token == Token::Define)
        && name.name().is_some()
        && family.is_word(SYMPY_LAWS)
        && let Some([label, rest @ ..]) = parameters.inside(Bracket::Round)
        && matches!(label.token, Token::Text(_))
    {
        let parameters = tree::split(rest.get(1..).unwrap_or_default().to_vec(), &Token::Comma);
        let law = tree::call(&own_name(family), parameters, family.span);
        return Ok(Some(vec![declaration(vec![name.clone()], law)]));
    }
    if !statement.iter().skip(1).any(|item| item.token == TILDE) {
        return Ok(None);
    }

    let (mut statements, mut names) = (Vec::new(), Tokens::new());
    for part in tree::split(statement.to_vec(), &Token::Comma) {
        match &part[..] {
            [name] if name.name().is_some() => names.push(name.clone()),
            [name, tilde, family, rest @ ..]
                if name.name().is_some()
                    && tilde.token == TILDE
                    && family.name().is_some()
                    && let Some(parameters) = parameters_in(rest) =>
            {
                names.push(name.clone());
                let law = law(family, parameters, reading)?;
                statements.push(vec![declaration(std::mem::take(&mut names), law)]);
            }
            _ => return Ok(None),
        }
    }
    Ok(names
        .is_empty()
        .then(|| tree::join(statements, Token::Semicolon)))
}

fn parameters_in(after_family: &[Spanned]) -> Option<&[Spanned]> {
    match after_family {
        [] => Some(&[]),
        [brackets] => brackets.inside(Bracket::Round),
        _ => None,
    }
}

fn declaration(mut names: Tokens, law: Spanned) -> Spanned {
    let span = tree::span_of(&names);
    if names.len() > 1 {
        let listed = tree::join(names.into_iter().map(|name| vec![name]), Token::Comma);
        names = vec![tree::group(Bracket::Square, listed, span)];
    }
    tree::call("distributed", [names, vec![law]], span)
}

fn own_name(family: &Spanned) -> String {
    let written = family.name().unwrap_or_default();
    ABBREVIATIONS
        .iter()
        .find(|(_, others)| family.is_word(others))
        .map_or_else(|| written.to_lowercase(), |(own, _)| (*own).to_owned())
}

/// A call of the family after a tilde, under our name for it.
fn law(family: &Spanned, parameters: &[Spanned], reading: &mut Reading) -> Outcome<Spanned> {
    let (written, name) = (family.name().unwrap_or_default(), own_name(family));

    // Textbooks give `N` the variance, and programs the standard deviation.
    let mut parts = tree::split(parameters.to_vec(), &Token::Comma);
    if name == "normal"
        && let [_, spread] = &mut parts[..]
        && !tree::has_comparison(spread)
    {
        let is_square = matches!(&spread[..], [_, caret, two]
            if caret.token == Token::Caret && two.small_integer() == Some(2));
        let is_one = matches!(&spread[..], [one] if one.small_integer() == Some(1));
        if is_square {
            reading
                .warn("a square as the second parameter of a normal law is read as its variance");
            spread.truncate(1);
        } else if written == "N" && !is_one {
            let message = "this may be the variance or the standard deviation";
            return Err(SyntaxError::ambiguous(message, tree::span_of(spread))
                .with_hint("write Normal(mu, sigma), or N(mu, sigma^2)"));
        }
    }
    Ok(tree::call(&name, parts, family.span))
}

/// An argument such as `y ~ a + b` has operators of its own, so it goes on as text.
fn quote_models(items: Tokens, reading: &Reading) -> Outcome {
    tree::outside_in(items, &mut |items, context| {
        if !context.is_listed || !items.iter().any(|item| item.token == TILDE) {
            return Ok(items);
        }
        tree::each_part(items, Token::Comma, |mut part| {
            let is_keyword = part.get(1).is_some_and(|sign| sign.token == EQUALS);
            let start = if is_keyword { 2 } else { 0 };
            let is_model = |pair: &[Spanned]| pair[0].token.ends_value() && pair[1].token == TILDE;
            if part[start..].windows(2).any(is_model) {
                let model = tree::operand(part.split_off(start));
                let text = reading.written(&model).replace('∼', "~");
                part.push(Spanned::new(Token::Text(text), model.span));
            }
            Ok(part)
        })
    })
}

/// The call that a name such as `E` makes with the brackets after it.
fn question(head: &Spanned, brackets: &Spanned, uses: &Uses, reading: &Reading) -> Option<Spanned> {
    let name = head.name().filter(|name| !uses.defines(name, reading))?;
    let mut inside = brackets
        .inside(Bracket::Round)
        .or(brackets.inside(Bracket::Square))?
        .to_vec();
    let (verb, _) = QUESTIONS
        .iter()
        .find(|(own, others)| *own == name || others.split(' ').any(|other| other == name))?;
    let is_count = name == "P" && tree::commas(&inside) == 1 && !tree::has_comparison(&inside);
    if is_count {
        return None;
    }

    // In `P(X > 1, Y > 1)` a comma joins events in textbooks, and gives the condition in SymPy.
    match conditioning_sign(&inside) {
        Some(at) => {
            tree::replace(&mut inside, &Token::Comma, &Token::And);
            inside[at].token = Token::Comma;
        }
        None if name == "P" && tree::commas(&inside) > 0 && !reading.text.contains(['"', '\'']) => {
            tree::replace(&mut inside, &Token::Comma, &Token::And);
        }
        None => {}
    }
    Some(tree::call(verb, [inside], head.span.to(brackets.span)))
}

/// Where `given` stands, or a bar that follows a value and closes no absolute value.
fn conditioning_sign(items: &[Spanned]) -> Option<usize> {
    let (mut open, mut follows_value) = (0, false);
    for (at, item) in items.iter().enumerate() {
        if item.is_word("given") {
            return Some(at);
        }
        if item.token != Token::Bar {
            follows_value = item.token.ends_value();
        } else if !follows_value {
            open += 1;
        } else if open > 0 {
            open -= 1;
        } else {
            // `a || b` and SymPy's `(a < b) | (c < d)` are alternatives.
            let is_bracketed = |item: &Spanned| {
                item.inside(Bracket::Round)
                    .is_some_and(tree::has_comparison)
            };
            let is_alternative = items.get(at + 1).is_some_and(|next| {
                next.token == Token::Bar && item.touches(next)
                    || is_bracketed(next) && is_bracketed(&items[at - 1])
            });
            return (!is_alternative).then_some(at);
        }
    }
    None
}
