//! Whether a text that parses as Wolfram was meant as Wolfram.
//!
//! People mix notations, as in `Integrate[sin(x), x]`. To Wolfram that is the integral of a product,
//! so such a text is left to the grammar of formulas, which reads the mixture as it was meant.

use axiom_core::{Error, Result, constant_named, notes};
use axiom_eval::{Evaluator, Value};
use axiom_grammar::Vocabulary;
use rustc_hash::FxHashSet;

use crate::definitions::Definitions;
use crate::is_name;
use crate::lexer::{Kind, Token};
use crate::term::Term;

/// Words that are operators in formulas.
const OUR_WORDS: &[&str] = &[
    "to", "of", "mod", "in", "and", "or", "not", "for", "if", "where", "choose",
];

const ARITHMETIC: &[&str] = &[
    "Plus",
    "Times",
    "Power",
    "Sqrt",
    "Exp",
    "Log",
    "Abs",
    "Re",
    "Im",
    "Arg",
    "Conjugate",
    "N",
];

/// The names that the text gives values or definitions, or uses as parameters or iterators.
fn bound_names(statements: &[Term]) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    for statement in statements {
        statement.walk(&mut |term| match term.as_call() {
            Some(("Set" | "SetDelayed" | "Pattern" | "Function", [target, _])) => {
                names.extend(
                    target
                        .as_items()
                        .iter()
                        .filter_map(|item| item.name().or_else(|| Some(item.as_call()?.0))),
                );
            }
            Some(("Module" | "Block" | "With", [locals, _])) => {
                names.extend(locals.as_items().iter().filter_map(Term::name))
            }
            _ => {}
        });
    }
    names
}

/// False only where [`has_evidence`] would be, which spares most formulas a second parse.
pub fn may_have_evidence(text: &str) -> bool {
    let is_sign = |pair: &[u8]| matches!(pair, b"(*" | b"^^" | b"/." | b"//" | b"/;" | b":>");
    text.contains(['[', '@', '&', '?'])
        || text.contains("$Assumptions")
        || text.as_bytes().windows(2).any(is_sign)
}

/// Whether it has something that only Wolfram writes.
pub fn has_evidence(tokens: &[Token], statements: &[Term], vocabulary: &dyn Vocabulary) -> bool {
    let bound = bound_names(statements);
    let is_function = |token: &Token| {
        let looks_built_in = is_name(token.text) && token.text != "C"
            || token.text.len() > 3 && token.text.starts_with(char::is_uppercase);
        token.kind == Kind::Name
            && looks_built_in
            && !bound.contains(token.text)
            && !vocabulary.is_value(token.text)
    };
    let has_sign = tokens.iter().any(|token| {
        matches!(token.kind, Kind::Comment | Kind::NumberInBase)
            || token.kind == Kind::Name && token.text == "$Assumptions"
            || ["/.", "//.", "/@", "@@", "@@@", ":>", "/;"]
                .iter()
                .any(|sign| token.is(sign))
    });
    let has_slot = tokens.iter().any(|token| token.kind == Kind::Slot)
        && tokens.iter().any(|token| token.is("&"));

    has_sign
        || has_slot
        || tokens.windows(2).any(|pair| match pair[0].kind {
            Kind::Name => is_function(&pair[0]) && (pair[1].is("[") || pair[1].is("@")),
            Kind::Blank => pair[1].is("]") || pair[1].is("?"),
            _ => {
                pair[0].is("//") && is_function(&pair[1]) && is_name(pair[1].text)
                    || pair[0].is("[") && pair[1].is("[")
            }
        })
}

fn holds_function(evaluator: &Evaluator, name: &str) -> bool {
    matches!(evaluator.bound(name), Some(Value::Function(_)))
}

/// Fails if a function that the user has defined stands before parentheses. Wolfram would take it
/// for a factor.
pub fn require_no_round_call(
    tokens: &[Token],
    statements: &[Term],
    evaluator: &Evaluator,
) -> Result<()> {
    let mut defined = FxHashSet::default();
    for statement in statements {
        statement.walk(&mut |term| {
            if let Some(("Set" | "SetDelayed", [target, _])) = term.as_call() {
                defined.extend(target.as_call().map(|(head, _)| head));
            }
        });
    }
    let bound = bound_names(statements);
    let is_call = |pair: &&[Token]| {
        let name = pair[0].text;
        pair[0].kind == Kind::Name
            && pair[1].is("(")
            && (defined.contains(name) && !is_name(name)
                || holds_function(evaluator, name) && !bound.contains(name))
    };
    match tokens.windows(2).find(is_call) {
        Some([name, _]) => Err(Error::bad_argument(format!(
            "`{0}` is a function, but in the Wolfram Language {0}(…) is a product",
            name.text
        ))
        .with_hint(format!("write {}[…]", name.text))),
        _ => Ok(()),
    }
}

/// Fails if a text that is to be read as a formula has Wolfram that a formula would misread. It takes
/// `$` for a sign of money or of LaTeX, and `a =.` for a question about `a`.
pub fn require_plain_formula(text: &str, earlier: &Definitions) -> Result<()> {
    let mut names = earlier.names().chain(["$Assumptions"]);
    if let Some(name) = names.find(|name| name.contains('$') && text.contains(name)) {
        return Err(Error::bad_argument(format!(
            "`{name}` is a name of the Wolfram Language, but the rest is not in that language"
        ))
        .with_hint("write the whole cell in it, with square brackets"));
    }
    match text.trim_end().strip_suffix("=.").map(str::trim) {
        Some(name) if earlier.defines(name) => {
            Err(Error::bad_argument("`=.` is not supported")
                .with_hint(format!("write Clear[{name}]")))
        }
        _ => Ok(()),
    }
}

/// Whether it also has something that only our formulas write.
pub fn is_mixture(
    tokens: &[Token],
    statements: &[Term],
    evaluator: &Evaluator,
    earlier: &Definitions,
) -> bool {
    let vocabulary: &dyn Vocabulary = evaluator;
    let bound = bound_names(statements);
    let is_free = |token: &Token| {
        token.kind == Kind::Name && !bound.contains(token.text) && !vocabulary.is_value(token.text)
    };
    let is_ours = |name: &str| name.len() > 1 && !is_name(name) && vocabulary.is_function(name);

    let has_word = tokens
        .iter()
        .any(|token| is_free(token) && OUR_WORDS.contains(&token.text));
    let has_form = tokens
        .windows(2)
        .any(|pair| match (pair[0].kind, pair[1].kind) {
            (Kind::Number, Kind::Out) => pair[0].touches(&pair[1]),
            (Kind::Name, Kind::Sign) if pair[1].is(".") => vocabulary.is_table(pair[0].text),
            // `1e-3`, and `x_1`.
            (Kind::Number, Kind::Name) => {
                pair[0].touches(&pair[1]) && pair[1].text.trim_end_matches(char::is_numeric) == "e"
            }
            (Kind::Blank, Kind::Number) => pair[0].touches(&pair[1]),
            (Kind::Name, Kind::Sign) if pair[1].is("(") => {
                is_free(&pair[0])
                    && (pair[0].text.len() > 1 || holds_function(evaluator, pair[0].text))
                    && vocabulary.is_function(pair[0].text)
                    && (pair[0].touches(&pair[1]) || is_ours(pair[0].text))
            }
            (Kind::Name, Kind::Sign) => {
                pair[1].is("[")
                    && is_free(&pair[0])
                    && is_ours(pair[0].text)
                    && !earlier.holds(pair[0].text, evaluator)
                    && pair[0].text.starts_with(char::is_lowercase)
            }
            _ => false,
        });

    // In `Solve[x^2 = 4, x]`, `y' == y` and `f(x) := x^2`, Wolfram would define something else.
    let is_our_equation = |term: &Term| match term.as_call() {
        Some(("Set" | "SetDelayed", [target, _])) => {
            matches!(target, Term::Math(_))
                || target
                    .as_call()
                    .is_some_and(|(head, _)| ARITHMETIC.contains(&head))
        }
        Some((
            "Solve" | "NSolve" | "Reduce" | "DSolve" | "NDSolve" | "RSolve" | "Limit",
            arguments,
        )) => arguments
            .iter()
            .flat_map(Term::as_items)
            .any(|part| part.arguments_of("Set").is_some()),
        Some(("Plus" | "Times" | "Equal", operands)) => operands.iter().any(|operand| {
            operand
                .as_normal()
                .is_some_and(|normal| normal.head.arguments_of("Derivative").is_some())
        }),
        _ => false,
    };
    has_word
        || has_form
        || statements
            .iter()
            .any(|statement| statement.any(&is_our_equation))
}

/// The constants of our formulas, such as `pi` and the `e` of `e^x`, that the text uses as such.
/// To Wolfram they are variables.
pub fn borrowed_constants(
    statements: &[Term],
    vocabulary: &dyn Vocabulary,
) -> Vec<(&'static str, Term)> {
    let bound = bound_names(statements);
    let has = |name: &str| {
        statements
            .iter()
            .any(|statement| statement.any(&|term| term.is(name)))
    };
    let stands_alone = |name: &str| {
        let is_argument = |term: &Term| match term.as_call() {
            Some(("Rule", [variable, _])) => variable.is(name),
            Some((head, arguments)) => {
                !ARITHMETIC.contains(&head) && arguments.iter().any(|argument| argument.is(name))
            }
            None => false,
        };
        statements
            .iter()
            .any(|statement| statement.any(&is_argument))
    };

    let mut constants = Vec::new();
    for (name, neighbours) in [
        ("pi", ["Pi", "Pi"]),
        ("inf", ["Infinity"; 2]),
        ("oo", ["Infinity"; 2]),
        ("e", ["E", "d"]),
        ("i", ["I", "j"]),
    ] {
        let is_variable = bound.contains(name)
            || vocabulary.is_value(name)
            || name.len() == 1 && stands_alone(name);
        if has(name)
            && !is_variable
            && !neighbours.into_iter().any(has)
            && let Some(constant) = constant_named(name)
        {
            notes::warn(format!(
                "`{name}` is read as the constant that Wolfram calls {}",
                neighbours[0]
            ));
            constants.push((name, Term::Math(constant.into())));
        }
    }
    constants
}
