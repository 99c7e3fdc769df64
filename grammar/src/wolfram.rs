//! Wolfram Language: `F[x]`, `{lists}`, `[[parts]]`, `/.`, `//`, pure functions, and the calls that differ from ours.

use axiom_syntax::passes::survey::Uses;
use axiom_syntax::tree::{self, Calls, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

const CALLS: Calls = &[
    ("Plus", None, "sum([_0])"),
    ("Times", None, "product([_0])"),
    ("Log", Some(2), "log(_2, _1)"),
    ("ArcTan", Some(2), "atan2(_2, _1)"),
    ("Round", Some(2), "round_to(_0)"),
    ("Floor", Some(2), "round_to(_0, \"down\")"),
    ("Ceiling", Some(2), "round_to(_0, \"up\")"),
    ("IntegerPart", Some(1), "trunc(_1)"),
    ("Quotient", Some(2), "floor_divide(_0)"),
    ("CubeRoot", Some(1), "cbrt(_1)"),
    ("Factorial2", Some(1), "double_factorial(_1)"),
    ("FullSimplify", Some(1), "simplify(_1)"),
    ("FullSimplify", Some(2), "assuming(_2, simplify(_1))"),
    ("Simplify", Some(2), "assuming(_2, simplify(_1))"),
    ("Refine", Some(2), "assuming(_2, _1)"),
    ("Element", Some(2), "member(_0)"),
    ("ComplexExpand", Some(1), "evalc(_1)"),
    ("TrigExpand", Some(1), "texpand(_1)"),
    ("TrigReduce", Some(1), "tlin(_1)"),
    ("Numerator", Some(1), "numer(_1)"),
    ("Denominator", Some(1), "denom(_1)"),
    ("Coefficient", Some(2), "coeff(_0, 1)"),
    ("Coefficient", Some(3), "coeff(_0)"),
    ("Exponent", Some(2), "degree(_0)"),
    ("PolynomialQuotient", None, "quo(_0)"),
    ("PolynomialRemainder", None, "rem(_0)"),
    ("PolynomialGCD", None, "gcd(_0)"),
    ("Normal", Some(1), "(_1)"),
    ("Reduce", None, "solve(_0)"),
    ("NSolve", None, "evalf(solve(_0))"),
    ("NIntegrate", None, "evalf(integrate(_0))"),
    ("NSum", None, "evalf(sum(_0))"),
    ("DSolve", Some(3), "desolve(_1, _3, _2)"),
    ("DSolveValue", Some(3), "desolve(_1, _3, _2)"),
    ("RSolve", Some(3), "rsolve(_1, _2)"),
    ("LaplaceTransform", None, "laplace(_0)"),
    ("InverseLaplaceTransform", None, "ilaplace(_0)"),
    ("Inverse", Some(1), "inv(_1)"),
    ("Tr", Some(1), "trace(_1)"),
    ("MatrixRank", Some(1), "rank(_1)"),
    ("MatrixPower", Some(2), "matpow(_0)"),
    ("MatrixExp", Some(1), "exp(_1)"),
    ("RowReduce", Some(1), "rref(_1)"),
    ("NullSpace", Some(1), "ker(_1)"),
    ("LinearSolve", Some(2), "linsolve(_0)"),
    ("IdentityMatrix", Some(1), "idn(_1)"),
    ("Eigenvectors", Some(1), "transpose(eigenvects(_1))"),
    (
        "CharacteristicPolynomial",
        Some(2),
        "invoke(m -> (-1)^len(m)*charpoly(m, _2), _1)",
    ),
    ("Prime", Some(1), "ithprime(_1)"),
    ("PrimeQ", Some(1), "isprime(_1)"),
    ("EvenQ", Some(1), "mod(_1, 2) = 0"),
    ("OddQ", Some(1), "mod(_1, 2) = 1"),
    ("Divisible", Some(2), "mod(_0) = 0"),
    ("CoprimeQ", Some(2), "gcd(_0) = 1"),
    ("FactorInteger", Some(1), "factorint(_1)"),
    ("PowerMod", Some(3), "powmod(_0)"),
    ("ModularInverse", Some(2), "modinv(_0)"),
    ("ChineseRemainder", Some(2), "crt(_0)"),
    ("DivisorSigma", Some(2), "divisor_sigma(_2, _1)"),
    ("MoebiusMu", Some(1), "mobius(_1)"),
    ("IntegerDigits", None, "digits(_0)"),
    ("IntegerLength", None, "len(digits(_0))"),
    ("IntegerExponent", Some(2), "valuation(_0)"),
    ("PartitionsP", Some(1), "partitions(_1)"),
    ("StirlingS2", Some(2), "stirling(_0)"),
    ("BellB", Some(1), "bell(_1)"),
    ("BernoulliB", Some(1), "bernoulli(_1)"),
    ("CatalanNumber", Some(1), "catalan(_1)"),
    ("HarmonicNumber", None, "harmonic(_0)"),
    ("LucasL", Some(1), "lucas(_1)"),
    ("ProductLog", Some(1), "LambertW(_1)"),
    ("ExpIntegralEi", Some(1), "Ei(_1)"),
    ("SinIntegral", Some(1), "Si(_1)"),
    ("CosIntegral", Some(1), "Ci(_1)"),
    ("LogIntegral", Some(1), "li(_1)"),
    ("PolyGamma", Some(1), "digamma(_1)"),
    ("If", Some(3), "piecewise(_0)"),
    ("Boole", Some(1), "piecewise(_1, 1, 0)"),
    ("Piecewise", Some(1), "Piecewise(_1, 0)"),
    ("Table", None, "seq(_0)"),
    ("Range", Some(1), "1..(_1)"),
    ("Range", Some(2), "(_1)..(_2)"),
    ("Range", Some(3), "steps(_0)"),
    ("Total", Some(1), "sum(_1)"),
    ("Accumulate", Some(1), "cumSum(_1)"),
    ("Join", None, "concat(_0)"),
    ("Permutations", Some(1), "unique(permutations(_1))"),
    ("Tuples", Some(2), "product(_1, repeat = _2)"),
    ("Nest", Some(3), "iterate(_0)"),
    ("Kurtosis", Some(1), "kurtosis(_1) + 3"),
    ("Norm", Some(1), "norm(_1, 2)"),
    ("Variance", Some(1), "sample_variance(_1)"),
    ("Covariance", Some(2), "cov(_0)"),
    ("StandardDeviation", Some(1), "std(_1)"),
    ("NormalDistribution", None, "normal(_0)"),
    ("BinomialDistribution", None, "binomial(_0)"),
    ("PoissonDistribution", None, "poisson(_0)"),
    ("ExponentialDistribution", None, "exponential(_0)"),
    ("StudentTDistribution", Some(1), "student_t(_0)"),
    ("ChiSquareDistribution", None, "chi_square(_0)"),
    ("InverseCDF", Some(2), "quantile(_0)"),
];

pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_candidate = |item: &Spanned| {
        item.inside(Bracket::Square)
            .or(item.inside(Bracket::Curly))
            .is_some()
            || matches!(item.token, Token::Dot | Token::Infix("floor_divide"))
    };
    if !tree::any(&items, &mut |item| is_candidate(item))
        || !is_wolfram(&items, &Uses::of(&items), reading)
    {
        return Ok(items);
    }
    reading.is_wolfram = true;
    if reading.text.contains("Quantile[{") {
        reading.warn(
            "the quantile of a list interpolates between its items, where Wolfram's would pick one",
        );
    }
    tree::inside_out(items, &mut |items, _| {
        let items = brackets(items)?;
        tree::each_part(items, Token::Semicolon, |statement| {
            tree::each_part(statement, Token::Comma, |part| suffixes(part, reading))
        })
    })
}

fn is_builtin(item: &Spanned, uses: &Uses, reading: &Reading) -> bool {
    item.name().is_some_and(|name| {
        let is_known =
            reading.vocabulary.is_function(name) || CALLS.iter().any(|(known, ..)| *known == name);
        name.starts_with(char::is_uppercase)
            && !uses.defines(name, reading)
            && (is_known && !matches!(name, "P" | "C" | "S") || name.len() > 3)
    })
}

fn is_wolfram(items: &[Spanned], uses: &Uses, reading: &Reading) -> bool {
    let is_pattern = |inside: &[Spanned]| {
        inside
            .last()
            .is_some_and(|last| last.token == Token::Other('_'))
    };
    let shows = |pair: &[Spanned]| match (&pair[0].token, pair[1].inside(Bracket::Square)) {
        (Token::Divide, _) => pair[1].token == Token::Dot && pair[0].touches(&pair[1]),
        (Token::Infix("floor_divide"), _) => is_builtin(&pair[1], uses, reading),
        (_, Some([inner])) if pair[0].inside(Bracket::Curly).is_some() => {
            inner.inside(Bracket::Square).is_some()
        }
        (Token::Dot, _) => pair[1].inside(Bracket::Curly).is_some(),
        (_, Some(inside)) => is_builtin(&pair[0], uses, reading) || is_pattern(inside),
        _ => false,
    };
    let is_row = |item: &Spanned| {
        item.inside(Bracket::Curly)
            .is_some_and(|row| tree::commas(row) > 0)
    };
    let is_matrix = |item: &Spanned| {
        item.inside(Bracket::Curly)
            .is_some_and(|rows| rows.len() > 2 && rows.iter().step_by(2).all(is_row))
    };
    items.iter().any(is_matrix) && !reading.is_latex
        || items.windows(2).any(shows)
        || items
            .iter()
            .filter_map(Spanned::group)
            .any(|group| is_wolfram(&group.items, uses, reading))
}

fn brackets(items: Tokens) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    for mut found in items {
        let span = found.span;
        match (&mut found.token, output.last()) {
            (Token::Other('_'), Some(last)) if last.name().is_some() => continue,
            (Token::Name(name), _) if name == "E" => {
                found = tree::operand(tree::fill("exp(1)", &[], span))
            }
            (Token::Name(name), _) if name == "I" => {
                found = tree::operand(tree::fill("complex(0, 1)", &[], span))
            }
            (Token::Name(name), _) if name == "GoldenRatio" => {
                found = tree::operand(tree::fill("(1 + sqrt(5))/2", &[], span))
            }
            (Token::Dot, Some(last)) if last.token.ends_value() && !last.is_number() => {
                found.token = Token::Infix("matmul")
            }
            (Token::Group(group), _) if group.bracket == Bracket::Curly => {
                group.bracket = Bracket::Square
            }
            (Token::Group(group), Some(last))
                if group.bracket == Bracket::Square && last.token.ends_value() =>
            {
                let is_part =
                    matches!(&group.items[..], [only] if only.inside(Bracket::Index).is_some());
                let arguments = std::mem::take(&mut group.items);
                let head = output.pop().expect("there is a last item");
                found = match head.name() {
                    _ if is_part => tree::call(
                        "part",
                        [
                            vec![head],
                            arguments.into_iter().flat_map(Spanned::unwrapped).collect(),
                        ],
                        span,
                    ),
                    Some(name) => match builtin(name, &arguments, head.span.to(span))? {
                        Some(made) => made,
                        None => {
                            output.push(head);
                            tree::group(Bracket::Round, arguments, span)
                        }
                    },
                    None if head.inside(Bracket::Round).is_some_and(|inside| {
                        tree::any(inside, &mut |item| item.token == Token::Arrow)
                    }) =>
                    {
                        tree::call("invoke", [vec![head], arguments], span)
                    }
                    None => {
                        return Err(SyntaxError::malformed(
                            "only a name or a pure function can be applied",
                            head.span.to(span),
                        ));
                    }
                };
            }
            // With braces as lists, brackets that follow no value can only be the inner pair of `[[ ]]`.
            (Token::Group(group), None) if group.bracket == Bracket::Square => {
                group.bracket = Bracket::Index
            }
            _ => {}
        }
        output.push(found);
    }
    // A function that is passed by name, as in `Select[list, PrimeQ]`.
    for index in 0..output.len() {
        let stands_alone = output
            .get(index + 1)
            .is_none_or(|next| matches!(next.token, Token::Comma | Token::Divide));
        let is_suffix = index > 0 && output[index - 1].token == Token::Infix("floor_divide");
        let (slot, span) = (
            vec![Spanned::named("slot", output[index].span)],
            output[index].span,
        );
        let name = output[index].name().filter(|name| {
            stands_alone && !is_suffix && CALLS.iter().any(|(known, ..)| known == name)
        });
        if let Some(body) = name.and_then(|name| tree::translate(CALLS, name, &slot, span)) {
            output[index] = tree::operand(tree::fill("slot -> _1", &[vec![body]], span));
        }
    }
    Ok(output)
}

/// A call with its options and its domain turned into our forms.
fn builtin(
    name: &str,
    arguments: &[Spanned],
    span: axiom_syntax::Span,
) -> Outcome<Option<Spanned>> {
    if !name.starts_with(char::is_uppercase) {
        return Ok(None);
    }
    let mut parts = tree::split(arguments.to_vec(), &Token::Comma);
    let is_option = |part: &Tokens, option: &str| {
        part.len() > 2 && part[0].is_word(option) && part[1].token == Token::Arrow
    };
    let assumed = parts
        .pop_if(|part| is_option(part, "Assumptions"))
        .map(|part| part[2..].to_vec());
    let mut name = name;
    let mut is_changed = assumed.is_some();
    if let Some(direction) = parts.last_mut().filter(|part| is_option(part, "Direction")) {
        let is_from_above = match &direction[2].token {
            Token::Text(side) if side == "FromAbove" || side == "FromBelow" => side == "FromAbove",
            Token::Minus | Token::Number(_) => direction[2].token == Token::Minus,
            _ => {
                return Err(SyntaxError::malformed(
                    "expected \"FromAbove\" or \"FromBelow\"",
                    direction[2].span,
                ));
            }
        };
        *direction = tree::fill(
            if is_from_above {
                "dir = \"+\""
            } else {
                "dir = \"-\""
            },
            &[],
            span,
        );
        is_changed = true;
    }
    if let Some(domain) = parts.pop_if(|part| {
        matches!(name, "Solve" | "Reduce")
            && part.len() == 1
            && part[0].is_word("Reals Integers Complexes")
    }) {
        name = if domain[0].is_word("Integers") {
            "isolve"
        } else if domain[0].is_word("Reals") {
            "solve"
        } else {
            "csolve"
        };
        is_changed = true;
    }
    if let ("D", [subject, by]) = (name, &parts[..])
        && let [by] = &by[..]
        && let Some([variables]) = by.inside(Bracket::Square)
        && variables.group().is_some()
    {
        let verb = if subject[0].inside(Bracket::Square).is_some() {
            "jacobian"
        } else {
            "gradient"
        };
        return Ok(Some(tree::call(
            verb,
            [subject.clone(), vec![variables.clone()]],
            span,
        )));
    }
    if name == "Integrate" && parts.len() > 2 {
        // The first range is the outermost.
        let integrand = parts.remove(0);
        parts = vec![parts.into_iter().rev().fold(integrand, |inner, range| {
            vec![tree::call("integrate", [inner, range], span)]
        })];
        (name, is_changed) = ("Normal", true);
    }
    let arguments = tree::join(parts, Token::Comma);
    let made = tree::translate(CALLS, name, &arguments, span)
        .or_else(|| is_changed.then(|| tree::call(name, [arguments], span)));
    Ok(made.map(|made| match assumed {
        Some(condition) => tree::call("assuming", [condition, vec![made]], span),
        None => made,
    }))
}

/// `e /. rules`, `e // F`, `f /@ list` and `body &`, from left to right.
fn suffixes(mut items: Tokens, reading: &Reading) -> Outcome {
    let is_definition = |item: &Spanned| {
        item.token == Token::Define || item.token == EQUALS && reading.written(item) == "="
    };
    let start = items.iter().position(is_definition).map_or(0, |at| at + 1);
    let mut rest = items.split_off(start).into_iter().peekable();
    let mut value = Tokens::new();
    while let Some(found) = rest.next() {
        let span = found.span;
        let operator = (found.token == Token::Divide)
            .then(|| rest.next_if(|next| matches!(next.token, Token::Dot | Token::Infix("matmul"))))
            .flatten();
        if let Some(operator) = operator {
            let is_operand = |next: &Spanned| {
                next.token != Token::Infix("floor_divide")
                    && !reading.text[next.span.start..].starts_with("/.")
            };
            let right: Tokens = std::iter::from_fn(|| rest.next_if(is_operand)).collect();
            value = vec![tree::call(
                if operator.token == Token::Dot {
                    "subst"
                } else {
                    "map"
                },
                [value, right],
                span,
            )];
        } else if found.token == Token::Infix("floor_divide") {
            let function =
                rest.next()
                    .filter(|next| next.name().is_some())
                    .ok_or(SyntaxError::malformed(
                        "expected a function after `//`",
                        span,
                    ))?;
            let name = function.name().unwrap_or_default();
            value = vec![
                builtin(name, &value, span)?
                    .unwrap_or_else(|| tree::call(name, [value], function.span)),
            ];
        } else if found.token == Token::Other('&') {
            let body = tree::outside_in(value, &mut |mut items, _| {
                items
                    .iter_mut()
                    .filter(|item| item.token == Token::Other('#'))
                    .for_each(|item| item.token = Token::Word("slot".into()));
                Ok(items)
            })?;
            value = vec![tree::operand(tree::fill("slot -> _1", &[body], span))];
        } else {
            value.push(found);
        }
    }
    items.extend(value);
    Ok(items)
}
