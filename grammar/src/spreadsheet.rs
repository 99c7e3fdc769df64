//! Spreadsheet formulas. A leading `=` turns on the conventions that differ from ours, such as
//! `LOG` to base 10.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

use crate::template::{self, Calls};

/// The functions of spreadsheets, as templates in our verbs.
const CALLS: Calls = &[
    ("LOG", Some(1), "log10(_1)"),
    ("INT", Some(1), "floor(_1)"),
    ("EXP", Some(1), "exp(1)^(_1)"),
    ("PI", Some(0), "pi"),
    ("ATAN2", Some(2), "atan2(_2, _1)"),
    ("ACOT", Some(1), "pi/2 - atan(_1)"),
    ("BESSELI", Some(2), "besseli(trunc(_2), _1)"),
    ("BESSELJ", Some(2), "besselj(trunc(_2), _1)"),
    ("BESSELK", Some(2), "besselk(trunc(_2), _1)"),
    ("BESSELY", Some(2), "bessely(trunc(_2), _1)"),
    ("CEILING", Some(2), "round_to(_1, _2, \"up\")"),
    ("FLOOR", Some(2), "round_to(_1, _2, \"down\")"),
    ("MROUND", Some(2), "round_to(_1, _2)"),
    ("ROUNDDOWN", Some(2), "trunc(_1, _2)"),
    ("ROUNDUP", Some(2), "round_away(_1, _2)"),
    ("QUOTIENT", Some(2), "trunc((_1)/(_2))"),
    ("FACT", Some(1), "factorial(trunc(_1))"),
    ("FACTDOUBLE", Some(1), "double_factorial(trunc(_1))"),
    ("COMBIN", Some(2), "comb(trunc(_1), trunc(_2))"),
    ("PERMUT", Some(2), "perm(trunc(_1), trunc(_2))"),
    ("IF", Some(3), "piecewise(_0)"),
    ("SUM", None, "sum(flatten([_0]))"),
    ("PRODUCT", None, "product(flatten([_0]))"),
    ("COUNT", None, "len(flatten([_0]))"),
    ("MAX", None, "max(flatten([_0]))"),
    ("MIN", None, "min(flatten([_0]))"),
    ("AVERAGE", None, "mean(flatten([_0]))"),
    ("MEDIAN", None, "median(flatten([_0]))"),
    ("GCD", None, "gcd(map(flatten([_0]), k -> trunc(k)))"),
    ("LCM", None, "lcm(map(flatten([_0]), k -> trunc(k)))"),
    (
        "MODE",
        None,
        "invoke(v -> next(k for k in v if count(v, k) > 1 and k in flatten([mode(v)])), \
            flatten([_0]))",
    ),
    ("SUMSQ", None, "sum(map(flatten([_0]), k -> k^2))"),
    ("SUMPRODUCT", Some(2), "dot(flatten([_1]), flatten([_2]))"),
    ("GEOMEAN", None, "geometric_mean(_0)"),
    ("HARMEAN", None, "harmonic_mean(_0)"),
    ("STDEV.S", None, "std(_0)"),
    ("STDEV.P", None, "pstdev(_0)"),
    ("STDEVP", None, "pstdev(_0)"),
    ("VAR.S", None, "var(_0)"),
    ("VAR.P", None, "pvariance(_0)"),
    ("VARP", None, "pvariance(_0)"),
    (
        "SKEW",
        None,
        "invoke(v -> skewness(v)*sqrt(len(v)*(len(v) - 1))/(len(v) - 2), flatten([_0]))",
    ),
    ("CORREL", Some(2), "correlation(_0)"),
    ("PERCENTILE", Some(2), "quantile(_0)"),
    ("SLOPE", Some(2), "diff(linear_regression(_2, _1))"),
    ("NPV", None, "spreadsheet_npv(_0)"),
    ("EFFECT", Some(2), "effective_rate(_0)"),
    ("NORMSDIST", Some(1), "normcdf(_1)"),
    ("NORMSINV", Some(1), "invnorm(_1)"),
    ("NORM.S.INV", Some(1), "invnorm(_1)"),
    ("NORM.INV", Some(3), "invnorm(_0)"),
    ("NORMINV", Some(3), "invnorm(_0)"),
    ("NORM.S.DIST", Some(2), "probability(normal(0, 1), _1, _2)"),
    ("NORM.DIST", Some(4), "probability(normal(_2, _3), _1, _4)"),
    ("NORMDIST", Some(4), "probability(normal(_2, _3), _1, _4)"),
    (
        "BINOM.DIST",
        Some(4),
        "probability(binomial(trunc(_2), _3), trunc(_1), _4)",
    ),
    (
        "BINOMDIST",
        Some(4),
        "probability(binomial(trunc(_2), _3), trunc(_1), _4)",
    ),
    (
        "POISSON.DIST",
        Some(3),
        "probability(poisson(_2), trunc(_1), _3)",
    ),
    (
        "EXPON.DIST",
        Some(3),
        "probability(exponential(_2), _1, _3)",
    ),
    (
        "T.DIST",
        Some(3),
        "probability(student_t(trunc(_2)), _1, _3)",
    ),
    (
        "CHISQ.DIST",
        Some(3),
        "probability(chi_square(trunc(_2)), _1, _3)",
    ),
    ("T.INV", Some(2), "invt(_1, trunc(_2))"),
    ("T.INV.2T", Some(2), "invt(1 - (_1)/2, trunc(_2))"),
    ("CHISQ.INV", Some(2), "quantile(chi_square(trunc(_2)), _1)"),
    ("MDETERM", Some(1), "det(_1)"),
    ("MINVERSE", Some(1), "inv(_1)"),
    ("MMULT", Some(2), "matmul(_0)"),
];

/// Refuses the two forms of a power that a spreadsheet groups otherwise.
fn check_powers(items: &[Spanned]) -> Outcome<()> {
    for (at, run) in items
        .windows(3)
        .enumerate()
        .filter(|(_, run)| run[2].token == Token::Caret)
    {
        let complaint = match run[0].token {
            Token::Minus if at == 0 || !items[at - 1].token.ends_value() => {
                "a spreadsheet reads -a^b as (-a)^b, and mathematics as -(a^b)"
            }
            Token::Caret => "a spreadsheet reads a^b^c as (a^b)^c, and mathematics as a^(b^c)",
            _ => continue,
        };
        return Err(SyntaxError::ambiguous(complaint, tree::span_of(run)));
    }
    Ok(())
}

/// Translates the calls of a formula, and in other text those in capitals that we lack.
pub fn rewrite(mut items: Tokens, reading: &mut Reading) -> Outcome {
    if items.len() > 1 && items[0].token == EQUALS {
        reading.is_spreadsheet = true;
        items.remove(0);
    } else if !tree::any(&items, &mut is_in_capitals) {
        return Ok(items);
    }

    tree::inside_out(items, &mut |mut items, _| {
        if reading.is_spreadsheet {
            check_powers(&items)?;
            respell_brackets(&mut items)?;
        }
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            if let Some((length, call)) = translated(&output, &found, reading) {
                output.truncate(output.len() - length);
                output.push(call);
            } else {
                output.push(found);
            }
        }
        Ok(output)
    })
}

fn is_in_capitals(item: &Spanned) -> bool {
    item.name()
        .is_some_and(|name| name.len() > 1 && name.bytes().all(|byte| !byte.is_ascii_lowercase()))
}

/// Braces make an array, and in many countries `;` separates arguments.
fn respell_brackets(items: &mut [Spanned]) -> Outcome<()> {
    for item in items {
        let Token::Group(group) = &mut item.token else {
            continue;
        };
        match group.bracket {
            Bracket::Curly => group.bracket = Bracket::Square,
            Bracket::Round if has_both_separators(&group.items) => {
                let message = "beside `;`, a comma may be a decimal point or a separator";
                return Err(SyntaxError::ambiguous(message, item.span)
                    .with_hint("write decimals with a point, as in =SUM(1.5; 2.5)"));
            }
            Bracket::Round => tree::replace(&mut group.items, &Token::Semicolon, &Token::Comma),
            _ => {}
        }
    }
    Ok(())
}

fn has_both_separators(items: &[Spanned]) -> bool {
    tree::commas(items) > 0 && items.iter().any(|item| item.token == Token::Semicolon)
}

/// The call that `found` ends, and how many of the tokens `before` spell a name such as `T.INV.2T`.
fn translated(before: &[Spanned], found: &Spanned, reading: &Reading) -> Option<(usize, Spanned)> {
    let arguments = found.inside(Bracket::Round)?;
    let is_part = |item: &&Spanned| {
        item.name().is_some() || matches!(item.token, Token::Dot | Token::Number(_))
    };
    let length = before.iter().rev().take(6).take_while(is_part).count();
    let head = &before[before.len() - length..];
    let name: String = head.iter().map(|part| reading.written(part)).collect();

    // Without the `=`, a name that is ours too keeps our meaning.
    let applies = reading.is_spreadsheet
        || head.first().is_some_and(is_in_capitals) && !reading.vocabulary.is_function(&name);
    if !applies {
        return None;
    }
    let span = tree::span_of(head).to(found.span);
    Some((length, template::translate(CALLS, &name, arguments, span)?))
}
