//! Short English phrases, and the keyword form of distributions and tests.
//!
//! A phrase is a pattern with holes, and a template. A template may itself be a phrase or LaTeX, so
//! `integral of x^2 from 0 to 1` becomes `integral x^2 from 0 to 1`, and then `\int_{0}^{1} x^2`.

use std::sync::LazyLock;

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, Token};

use crate::functions::is_prefix_function;
use crate::template;

/// Words that only ask the question.
const OPENINGS: &[&str] = &[
    "what is",
    "what are",
    "what's",
    "how much is",
    "find",
    "compute",
    "calculate",
    "evaluate",
    "determine",
    "please",
    "the",
    "value of",
    "check that",
    "show that",
    "prove that",
    "verify that",
    "is it true that",
];

/// Words that mean the same in a pattern, the first being the one that patterns use.
const SYNONYMS: &[&str] = &[
    "derivative differentiate diff",
    "integral integrate antiderivative",
    "limit lim",
    "factor factorize factorise",
    "maximize maximise",
    "minimize minimise",
    "approaches tends goes",
    "where when given",
    "digits figures",
    "mean average",
    "binary bin",
    "hex hexadecimal",
];

/// A pattern and its template, tried in order. `_1` takes as few tokens as it can, but at least
/// one.
const PHRASES: &[(&str, &str)] = &[
    // Claims.
    ("if _1 then _2", "assuming(_1, (_2))"),
    (
        "_1 for all integers _2",
        "assuming(member([_2], Integers), (_1))",
    ),
    ("_1 for all real _2", "_1"),
    ("_1 for all _2 > _3", "assuming(_2 > _3, (_1))"),
    ("_1 for all _2 >= _3", "assuming(_2 >= _3, (_1))"),
    ("_1 for all x", "_1"),
    ("_1 for x > _2", "assuming(x > _2, (_1))"),
    ("_1 for x >= _2", "assuming(x >= _2, (_1))"),
    ("_1 satisfies _2", "satisfies((_1), (_2))"),
    ("_1 is a solution of _2", "satisfies((_1), (_2))"),
    ("_1 is a solution to _2", "satisfies((_1), (_2))"),
    ("_1 solves _2", "satisfies((_1), (_2))"),
    ("_1 is a root of _2 = _3", "satisfies((_1), _2 = _3)"),
    ("_1 is a root of _2", "satisfies((_1), _2 = 0)"),
    // Rounding.
    ("_1 to _2 decimal places", "round((_1), _2)"),
    ("_1 to _2 significant digits", "evalf((_1), _2)"),
    ("_1 to _2 digits", "evalf((_1), _2)"),
    ("round _1", "(_1)"),
    // Equations.
    ("solve for _1 : _2", "solve((_2), (_1))"),
    ("solve for _1 in _2", "solve((_2), (_1))"),
    ("solve _1 for _2 and _3", "solve((_1), [_2, _3])"),
    ("solve _1 for _2", "solve((_1), (_2))"),
    ("solve _1 over the integers", "isolve((_1))"),
    ("solve _1", "solve((_1))"),
    (
        "taylor series of _1 at _2 to order _3",
        "taylor((_1), _2, _3)",
    ),
    ("taylor series of _1 at _2", "taylor((_1), _2)"),
    ("limit of _1 at _2", "limit((_1), _2)"),
    ("limit _1 at _2", "limit((_1), _2)"),
    ("_1 at _2 = _3 = _4", "subst((_1), _2 = _3) = _4"),
    ("_1 at _2 = _3 ~= _4", "subst((_1), _2 = _3) ~= _4"),
    ("_1 at _2", "subst((_1), _2)"),
    ("_1 where _2", "given((_1), _2)"),
    // Derivatives.
    (
        "second derivative of _1 with respect to _2",
        "diff((_1), _2, 2)",
    ),
    ("second derivative of _1", "diff((_1), 2)"),
    ("third derivative of _1", "diff((_1), 3)"),
    (
        "partial derivative of _1 with respect to _2",
        "diff((_1), _2)",
    ),
    ("derivative of _1", "derivative _1"),
    ("derivative _1 with respect to _2", "diff((_1), _2)"),
    ("derivative _1 wrt _2", "diff((_1), _2)"),
    ("derivative _1", "diff((_1))"),
    // Integrals.
    ("definite integral _1", "integral _1"),
    ("indefinite integral _1", "integral _1"),
    ("integral of _1", "integral _1"),
    ("integral from _1 to _2 of _3", "integral _3 from _1 to _2"),
    (
        "integral _1 with respect to _2 from _3 to _4",
        "integrate((_1), _2, _3, _4)",
    ),
    (
        "integral _1 from _2 = _3 to _4",
        r"integrate((_1), _2, _3, _4)",
    ),
    ("integral _1 from _2 to _3", r"\int_{_2}^{_3} _1"),
    ("integral _1 with respect to _2", "integrate((_1), _2)"),
    ("integral _1", r"\int _1"),
    // Limits, sums and series.
    ("limit of _1", "limit _1"),
    ("limit _1 from the right", "limit _1 side \"+\""),
    ("limit _1 from the left", "limit _1 side \"-\""),
    ("limit _1 approaches to _2", "limit _1 -> _2"),
    ("limit _1 approaches _2", "limit _1 -> _2"),
    ("limit as _1 -> _2 of _3", "limit _3 as _1 -> _2"),
    ("limit _1 as _2 -> _3 side _4", "limit((_1), _2, _3, _4)"),
    ("limit _1 as _2 -> _3", r"\lim_{_2 -> _3} (_1)"),
    ("sum of _1 from _2 = _3 to _4", "sum((_1), _2, _3, _4)"),
    ("sum of _1 for _2 from _3 to _4", "sum((_1), _2, _3, _4)"),
    ("sum of _1 for _2 = _3 to _4", "sum((_1), _2, _3, _4)"),
    ("sum _1 from _2 = _3 to _4", "sum((_1), _2, _3, _4)"),
    (
        "product of _1 from _2 = _3 to _4",
        "product((_1), _2, _3, _4)",
    ),
    ("taylor series of _1 to order _2", "taylor((_1), x = 0, _2)"),
    ("taylor series of _1", "taylor((_1))"),
    // Optimisation and algebra.
    ("maximize _1 subject to _2", "maximize((_1), [_2])"),
    ("minimize _1 subject to _2", "minimize((_1), [_2])"),
    ("maximize _1", "maximize((_1))"),
    ("minimize _1", "minimize((_1))"),
    ("factor _1", "factor((_1))"),
    ("simplify _1", "simplify((_1))"),
    ("expand _1", "expand((_1))"),
    ("convert _1", "_1"),
    ("roots of _1", "solve(_1)"),
    ("zeros of _1", "solve(_1)"),
    // Arithmetic.
    ("prime factorization of _1", "ifactor(_1)"),
    ("prime factors of _1", "primefactors(_1)"),
    ("number of divisors of _1", "divisor_count(_1)"),
    ("sum of the digits of _1", "digit_sum(_1)"),
    ("sum of digits of _1", "digit_sum(_1)"),
    ("factors of _1", "divisors(_1)"),
    ("partial fractions of _1", "partfrac(_1)"),
    ("determinant of _1", "det(_1)"),
    ("inverse of _1", "inv(_1)"),
    ("standard deviation of _1", "std(_1)"),
    ("greatest common divisor of _1 and _2", "gcd(_1, _2)"),
    ("least common multiple of _1 and _2", "lcm(_1, _2)"),
    ("remainder of _1 divided by _2", "(_1) mod (_2)"),
    ("log base _1 of _2", "log(_2, _1)"),
    ("is _1 prime", "isprime(_1)"),
    ("is _1 a prime", "isprime(_1)"),
    ("is _1 a prime number", "isprime(_1)"),
    ("_1 is prime", "isprime(_1)"),
    ("_1 is not prime", "not isprime(_1)"),
    ("is _1 divisible by _2", "(_1) mod (_2) = 0"),
    ("_1 is divisible by _2", "(_1) mod (_2) = 0"),
    ("_1 is even", "(_1) mod 2 = 0"),
    ("_1 is odd", "(_1) mod 2 = 1"),
    ("_1 divides _2", "(_2) mod (_1) = 0"),
    ("_1 is what percent of _2", "100*(_1)/(_2)"),
    ("what percent of _1 is _2", "100*(_2)/(_1)"),
    ("_1 % off _2", "(_2)*(1 - percent(_1))"),
    // Bases and forms.
    ("_1 to base _2", "to_base(_1, _2)"),
    ("_1 in base _2", "to_base(_1, _2)"),
    ("_1 to binary", "to_base(_1, 2)"),
    ("_1 in binary", "to_base(_1, 2)"),
    ("_1 to hex", "to_base(_1, 16)"),
    ("_1 in hex", "to_base(_1, 16)"),
    ("_1 to octal", "to_base(_1, 8)"),
    ("_1 to decimal", "evalf(_1)"),
    ("_1 as a decimal", "evalf(_1)"),
    ("_1 to fraction", "(_1)"),
    ("_1 as a fraction", "(_1)"),
];

/// Words for an operator, wherever they follow a value.
const OPERATORS: &[(&str, &str)] = &[
    ("plus", "+"),
    ("minus", "-"),
    ("times", "*"),
    ("multiplied by", "*"),
    ("divided by", "/"),
    ("over", "/"),
    ("to the power of", "^"),
    ("to the power", "^"),
    ("raised to the power of", "^"),
    ("raised to", "^"),
    ("squared", "^2"),
    ("cubed", "^3"),
    ("factorial", "!"),
    ("percent", "%"),
    ("equals", "="),
    ("thousand", "* 1000"),
    ("million", "* 1000000"),
    ("billion", "* 1000000000"),
    ("trillion", "* 1000000000000"),
];

/// Words for a function of what follows.
const FUNCTIONS: &[(&str, &str)] = &[
    ("square root of", "sqrt"),
    ("cube root of", "cbrt"),
    ("natural log of", "ln"),
    ("absolute value of", "abs"),
    ("sine of", "sin"),
    ("cosine of", "cos"),
    ("tangent of", "tan"),
];

const MAX_REWRITES: usize = 8;

/// Each rewrite reads its whole run, so runs longer than this share one allowance, which keeps the
/// pass linear.
const LONG_RUN: usize = 64;

/// The tokens to look for, and the template that replaces them.
type Pattern = (Tokens, &'static str);

/// The tables above, with each pattern read into tokens.
struct Tables {
    openings: Vec<Tokens>,
    phrases: Vec<Pattern>,
    operators: Vec<Pattern>,
    functions: Vec<Pattern>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let read = |table: &[(&str, &'static str)]| {
        table
            .iter()
            .map(|(pattern, text)| (template::read(pattern), *text))
            .collect()
    };
    Tables {
        openings: OPENINGS.iter().map(|words| template::read(words)).collect(),
        phrases: read(PHRASES),
        operators: read(OPERATORS),
        functions: read(FUNCTIONS),
    }
});

/// Whether a word stands beside another token with a space between, as it does in every phrase.
fn has_loose_word(items: &[Spanned]) -> bool {
    let is_word = |item: &Spanned| item.name().is_some_and(|name| name.len() > 1);
    let is_wordlike = |item: &Spanned| {
        item.token.ends_value() || matches!(item.token, Token::To | Token::In | Token::For)
    };
    items.first().is_some_and(is_word)
        && items.get(1).is_some_and(|second| {
            !items[0].touches(second)
                || second.token == Token::Colon
                || second.span == items[0].span
        })
        || items.windows(2).any(|pair| {
            is_wordlike(&pair[0]) && is_word(&pair[1])
                || pair[0].token == Token::For && pair[1].name() == Some("x")
        })
}

/// Replaces phrases by calls, and the words for operators by their signs.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let mut has_words_inside = |item: &Spanned| {
        item.group()
            .is_some_and(|group| has_loose_word(&group.items))
    };
    if !has_loose_word(&items)
        && !tree::any(&items, &mut has_words_inside)
        && !items.iter().any(|item| item.token == Token::Semicolon)
    {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    let mut long_rewrites = 0;
    tree::outside_in(items, &mut |items, context| {
        let is_whole = matches!(context.bracket, None | Some(Bracket::Operand));
        tree::each_part(items, Token::Semicolon, |mut items| {
            if is_whole {
                items = apply_phrases(items, &mut long_rewrites, &uses, reading);
            }
            if has_loose_word(&items) {
                items = words(items, &uses, reading);
            }
            Ok(items)
        })
    })
}

/// Rewrites a run until no phrase fits it, or its allowance is used up.
fn apply_phrases(
    mut items: Tokens,
    long_rewrites: &mut usize,
    uses: &Uses,
    reading: &Reading,
) -> Tokens {
    for _ in 0..MAX_REWRITES {
        let is_long = items.len() > LONG_RUN;
        if is_long && *long_rewrites >= MAX_REWRITES || !has_loose_word(&items) {
            break;
        }
        let Some(made) = phrase(&items, uses, reading) else {
            break;
        };
        *long_rewrites += usize::from(is_long);
        items = made;
    }
    items
}

/// Whether a token matches one of a pattern, itself or by a synonym.
fn is_same(wanted: &Spanned, found: &Spanned) -> bool {
    match wanted.name() {
        Some(word) => {
            let is_row = |row: &&&str| {
                row.strip_prefix(word)
                    .is_some_and(|rest| rest.starts_with(' '))
            };
            found.name().is_some() && found.is_word(SYNONYMS.iter().find(is_row).unwrap_or(&word))
                || word == "limit" && matches!(&found.token, Token::Command(name) if name == "lim")
        }
        None => {
            wanted.token == found.token
                || wanted.token == Token::Other('%') && found.token == Token::Postfix("percent")
        }
    }
}

fn starts_with(items: &[Spanned], words: &[Spanned]) -> bool {
    items.len() >= words.len()
        && words
            .iter()
            .zip(items)
            .all(|(wanted, found)| is_same(wanted, found))
}

/// What the holes of a pattern take.
fn holes(pattern: &[Spanned], items: &[Spanned]) -> Option<Vec<Tokens>> {
    let mut pieces = pattern.split(|item| item.token == Token::Other('_'));
    let opening = pieces.next()?;
    let mut rest = starts_with(items, opening).then(|| &items[opening.len()..])?;
    let mut taken = Vec::new();
    let mut pieces = pieces.peekable();
    while let Some(piece) = pieces.next() {
        let words = &piece[1..];
        let length = match pieces.peek() {
            Some(_) => (1..rest.len()).find(|&at| starts_with(&rest[at..], words))?,
            None => rest
                .len()
                .checked_sub(words.len())
                .filter(|&at| at > 0 && starts_with(&rest[at..], words))?,
        };
        taken.push(&rest[..length]);
        rest = &rest[length + words.len()..];
    }
    Some(taken.into_iter().map(<[_]>::to_vec).collect())
}

/// A run after one rewrite, by the first rule that fits it.
fn phrase(items: &[Spanned], uses: &Uses, reading: &Reading) -> Option<Tokens> {
    let [first, second, rest @ ..] = items else {
        return None;
    };
    if let Some(made) = keyword_form(items, reading) {
        return Some(vec![made]);
    }

    let is_command = may_be_command(items, uses, reading);
    if is_command {
        // `Solve: x + 1 = 2`.
        if second.token == Token::Colon && first.name().is_some_and(|name| name.len() > 3) {
            return Some([&items[..1], rest].concat());
        }
        for words in &TABLES.openings {
            if items.len() > words.len() && starts_with(items, words) {
                return Some(items[words.len()..].to_vec());
            }
        }
    }

    for (pattern, text) in &TABLES.phrases {
        if (is_command || pattern[0].name().is_none())
            && let Some(arguments) = holes(pattern, items)
        {
            let start = first.span.start;
            return Some(template::fill(text, &arguments, Span::new(start, start)));
        }
    }

    // `gcd of 12 and 18`, `mean of 1, 2, 3`.
    let name = first.name()?;
    if !second.is_word("of") || !reading.vocabulary.is_function(name) || is_prefix_function(first) {
        return None;
    }
    let arguments = tree::split(rest.to_vec(), &Token::And);
    Some(vec![tree::call(name, arguments, first.span)])
}

/// Whether the first word may be an instruction. A call, a variable or a definition is none,
/// though it may be the subject of a phrase.
fn may_be_command(items: &[Spanned], uses: &Uses, reading: &Reading) -> bool {
    let [first, second, rest @ ..] = items else {
        return false;
    };
    let is_arguments = |inside: &[Spanned]| {
        if first.touches(second) {
            true
        } else if rest.is_empty() {
            reading
                .vocabulary
                .is_function(first.name().unwrap_or_default())
        } else {
            tree::commas(inside) > 0 && !first.is_word("find compute evaluate calculate")
        }
    };
    let is_operand = second.token.starts_value()
        || matches!(second.token, Token::For | Token::Colon)
        || second.token == Token::Minus && rest.first().is_some_and(|third| second.touches(third));

    is_operand
        && !second.inside(Bracket::Round).is_some_and(is_arguments)
        && !first.name().is_some_and(|name| uses.defines(name, reading))
}

/// `binomial cdf n=10 k=3 p=0.5`.
fn keyword_form(items: &[Spanned], reading: &Reading) -> Option<Spanned> {
    let name = items[0]
        .name()
        .filter(|name| reading.vocabulary.takes_keywords(name))?;
    if items[1].name().is_none() || !items.iter().any(|item| item.token == EQUALS) {
        return None;
    }
    let mut arguments: Vec<Tokens> = Vec::new();
    for pair in items
        .windows(2)
        .filter(|pair| pair[1].token != Token::Comma)
    {
        let starts = pair[1].name().is_some()
            && (pair[0].token == Token::Comma
                || pair[0].token.ends_value() && !pair[0].touches(&pair[1]));
        match arguments.last_mut() {
            Some(argument) if !starts => argument.push(pair[1].clone()),
            _ => arguments.push(vec![pair[1].clone()]),
        }
    }
    Some(tree::call(name, arguments, items[0].span))
}

/// Replaces the words for operators and functions, as in `the square root of 2 plus 3`.
fn words(items: Tokens, uses: &Uses, reading: &Reading) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    let mut rest = &items[..];
    while let Some(found) = rest.first() {
        let Some((pattern, text)) = spelled_operator(rest, output.last(), uses, reading) else {
            if !is_filler(rest, output.last()) {
                output.push(found.clone());
            }
            rest = &rest[1..];
            continue;
        };

        let made = template::fill(text, &[], tree::span_of(&rest[..pattern.len()]));
        // `5 million` is one number, also as a divisor.
        match output.pop_if(|last| last.is_number() && text.starts_with("* 1")) {
            Some(number) => output.push(tree::operand([vec![number], made].concat())),
            None => output.extend(made),
        }
        rest = &rest[pattern.len()..];
    }
    output
}

/// The row of `FUNCTIONS` or `OPERATORS` with which a run starts.
fn spelled_operator(
    run: &[Spanned],
    before: Option<&Spanned>,
    uses: &Uses,
    reading: &Reading,
) -> Option<&'static Pattern> {
    let is_free_word = |name: &str| name.len() > 3 && !uses.defines(name, reading);
    if run[0].token != Token::To && !run[0].name().is_some_and(is_free_word) {
        return None;
    }

    let is_call = run
        .get(1)
        .is_some_and(|next| run[0].touches(next) && next.inside(Bracket::Round).is_some());
    let may_be_operator = !is_call && before.is_some_and(|last| last.token.ends_value());
    let operators = if may_be_operator {
        &TABLES.operators[..]
    } else {
        &[]
    };
    let mut rows = TABLES.functions.iter().chain(operators);
    rows.find(|(pattern, _)| starts_with(run, pattern))
}

/// The `the` of `the square root of 2`, and the `of` of `sqrt of 2`.
fn is_filler(run: &[Spanned], before: Option<&Spanned>) -> bool {
    let comes_next = |(pattern, _): &Pattern| starts_with(&run[1..], pattern);
    run[0].is_word("the") && TABLES.functions.iter().any(comes_next)
        || run[0].is_word("of") && before.is_some_and(is_prefix_function)
}
