//! Wolfram's notation inside a formula: `F[x]`, `{lists}`, `[[parts]]`, `/.`, `//` and pure functions.
//!
//! This reads claims, plots, and texts that mix notations. A problem that is Wolfram throughout is
//! evaluated by `axiom-wolfram` instead.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token};

use crate::template::{self, Calls};

/// The functions whose name, arguments or result differ from ours.
const CALLS: Calls = &[
    ("Plus", None, "sum([_0])"),
    ("Times", None, "product([_0])"),
    ("Max", None, "max(flatten([_0]))"),
    ("Min", None, "min(flatten([_0]))"),
    ("Exp", Some(1), "exp(1)^(_1)"),
    ("Log", Some(2), "log(_2, _1)"),
    ("ArcTan", Some(2), "atan2(_2, _1)"),
    ("Round", Some(1), "round_to(_1, 1, \"even\")"),
    ("Round", Some(2), "round_to(_0, \"even\")"),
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
    ("MatrixExp", Some(1), "expm(_1)"),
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
    ("PrimeQ", Some(1), "isprime(abs(_1))"),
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
    ("Union", None, "sort(unique(concat(_0, [])))"),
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

/// Calls with two arguments that mean something else here, and what to write for them.
const UNLIKE_OURS: &[(&str, &str)] = &[
    ("Apply", "write Total[list], Max[list] or product(list)"),
    ("Subsets", "combinations(list, k) has those of size k"),
    ("Permutations", "permutations(list, k) has those of size k"),
];

/// The functions that mean the same to us, with the same arguments. No other name falls through.
const SAME: &str = "Abs Apart ArcCos ArcCosh ArcCot ArcCsc ArcSec ArcSin ArcSinh ArcTan ArcTanh Arg AiryAi AiryBi \
    Append Assuming BesselI BesselJ BesselK BesselY Beta Binomial Cancel CDF Ceiling Collect Conjugate Correlation \
    Cos Cosh Cot Coth Cross Csc Csch Curl Det DiracDelta Discriminant Div Divisors Dot Erf Erfc Erfi EulerPhi \
    Eigenvalues Exp Expand Factor Factorial Fibonacci FindRoot First Flatten Floor FresnelC FresnelS FromDigits Gamma \
    GCD Grad HeavisideTheta Im Integrate LambertW Laplacian Last LCM Length Limit List Log Log10 Log2 Map Max Maximize \
    Mean Median Min Minimize Mod Multinomial NextPrime Normalize PDF PolyLog Power PrimePi Product Quantile Rational Re \
    Residue Resultant Reverse Sec Sech Select Series Sign Simplify Sin Sinh Solve Sort Sqrt Subsets Sum Surd Tan Tanh \
    Together Transpose Zeta";

/// Refuses a call that would reach a verb of ours only because it is spelled alike.
fn check_names(items: &[Spanned], uses: &Uses, reading: &Reading) -> Outcome<()> {
    for (at, item) in items.iter().enumerate() {
        if let Some(group) = item.group() {
            check_names(&group.items, uses, reading)?;
        }
        let is_called = items
            .get(at + 1)
            .is_some_and(|next| next.inside(Bracket::Square).is_some());
        if let Some(name) = item
            .name()
            .filter(|name| is_called && name.len() > 1 && is_builtin(item, uses, reading))
            && reading.vocabulary.is_function(name)
            && !item.is_word(SAME)
            && CALLS.iter().all(|(known, ..)| *known != name)
        {
            let message = format!(
                "Wolfram's `{name}` cannot be read in a claim, a plot or a mixture of notations"
            );
            return Err(
                SyntaxError::malformed(message, item.span).with_hint(format!(
                    "compute it in the Wolfram Language alone, or see help({name}) for our own"
                )),
            );
        }
    }
    Ok(())
}

/// Wolfram spells each of these in another way.
const VERBS_OF_SETS: &[&str] = &[
    "len",
    "size",
    "length",
    "nops",
    "member",
    "union",
    "intersect",
    "difference",
    "subsets",
    "powerset",
];

/// Rewrites the program if anything in it shows that it is in the Wolfram Language.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_candidate = |item: &Spanned| {
        item.inside(Bracket::Square)
            .or(item.inside(Bracket::Curly))
            .is_some()
            || matches!(item.token, Token::Dot | Token::Infix("floor_divide"))
    };
    if !tree::any(&items, &mut |item| is_candidate(item))
        || !is_wolfram(&items, false, &Uses::of(&items), reading)
    {
        return Ok(items);
    }

    reading.is_wolfram = true;
    check_names(&items, &Uses::of(&items), reading)?;
    if compares_braces(&items) || tree::any(&items, &mut |item| takes_sets(item)) {
        reading.warn("braces are read as lists, as in the Wolfram Language, and not as sets");
    }
    if reading.text.contains("Quantile[{") {
        reading.warn(
            "the quantile of a list interpolates between its items, where Wolfram's would pick one",
        );
    }
    if reading.text.contains("Eigenv") {
        reading.warn("eigenvalues are not ordered by falling absolute value, as Wolfram's are");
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

/// Whether this is a verb of ours in whose arguments braces within braces are sets, and no matrix.
fn takes_sets(item: &Spanned) -> bool {
    item.name()
        .is_some_and(|name| VERBS_OF_SETS.contains(&name))
}

/// Whether the whole input compares two things in braces, where the order counts only in lists.
fn compares_braces(items: &[Spanned]) -> bool {
    matches!(items, [left, relation, right]
        if matches!(relation.token, Token::Compare(_))
            && left.inside(Bracket::Curly).and(right.inside(Bracket::Curly)).is_some())
}

/// Whether two neighbours are a set and an operator of sets, as in `{1, 2} in ...`.
fn is_set_operation(pair: &[Spanned]) -> bool {
    matches!(pair[1].token, Token::Infix("union" | "intersect"))
        || pair[1].token == Token::In && pair[0].inside(Bracket::Curly).is_some()
}

fn is_wolfram(items: &[Spanned], is_of_sets: bool, uses: &Uses, reading: &Reading) -> bool {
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
    let is_of_sets = is_of_sets || items.windows(2).any(is_set_operation);
    items.iter().any(is_matrix) && !reading.is_latex && !is_of_sets
        || items.windows(2).any(shows)
        || items.iter().enumerate().any(|(at, item)| {
            let is_of_sets = items[..at].last().is_some_and(takes_sets);
            item.group()
                .is_some_and(|group| is_wolfram(&group.items, is_of_sets, uses, reading))
        })
}

/// Gives one run our brackets, and our spelling of constants and patterns.
fn brackets(items: Tokens) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    for mut found in items {
        let bracket = found.group().map(|group| group.bracket);
        match (&found.token, output.last()) {
            // The pattern `x_` is the parameter `x`.
            (Token::Other('_'), Some(last)) if last.name().is_some() => continue,
            (Token::Name(name), _) if let Some(value) = constant(name) => {
                found = tree::operand(template::fill(value, &[], found.span))
            }
            (Token::Dot, Some(last)) if last.token.ends_value() && !last.is_number() => {
                found.token = Token::Infix("matmul")
            }

            _ if bracket == Some(Bracket::Curly) => found.set_bracket(Bracket::Square),
            (_, Some(last)) if bracket == Some(Bracket::Square) && last.token.ends_value() => {
                found = application(&mut output, found)?
            }
            // With braces as lists, brackets that follow no value can only be the inner pair of
            // `[[ ]]`.
            (_, None) if bracket == Some(Bracket::Square) => found.set_bracket(Bracket::Index),
            _ => {}
        }
        output.push(found);
    }
    wrap_passed_functions(&mut output);
    Ok(output)
}

fn constant(name: &str) -> Option<&'static str> {
    match name {
        "E" => Some("exp(1)"),
        "I" => Some("complex(0, 1)"),
        "GoldenRatio" => Some("(1 + sqrt(5))/2"),
        _ => None,
    }
}

/// `F[x]` or `list[[k]]`, whose head ends `output`. A name that needs no translation stays there,
/// and gets round brackets.
fn application(output: &mut Tokens, brackets: Spanned) -> Outcome<Spanned> {
    let head = output.pop().expect("a value stands before the brackets");
    let (span, whole) = (brackets.span, head.span.to(brackets.span));
    let mut arguments = brackets.unwrapped();
    if matches!(&arguments[..], [only] if only.inside(Bracket::Index).is_some()) {
        let indices = arguments.remove(0).unwrapped();
        let is_called = head.inside(Bracket::Round).is_some();
        let name = output.pop_if(|last| is_called && last.name().is_some() && last.touches(&head));
        let list = name.into_iter().chain([head]).collect();
        return Ok(tree::call("part", [list, indices], span));
    }

    if let Some(name) = head.name() {
        if let Some(made) = builtin(name, &arguments, whole)? {
            return Ok(made);
        }
        output.push(head);
        return Ok(tree::group(Bracket::Round, arguments, span));
    }

    let has_arrow = |inside: &[Spanned]| tree::any(inside, &mut |item| item.token == Token::Arrow);
    if !head.inside(Bracket::Round).is_some_and(has_arrow) {
        let message = "only a name or a pure function can be applied";
        return Err(SyntaxError::malformed(message, whole));
    }
    Ok(tree::call("invoke", [vec![head], arguments], span))
}

/// Makes a pure function of one that is passed by name, as in `Select[list, PrimeQ]`.
fn wrap_passed_functions(items: &mut [Spanned]) {
    for index in 0..items.len() {
        let span = items[index].span;
        let stands_alone = items
            .get(index + 1)
            .is_none_or(|next| matches!(next.token, Token::Comma | Token::Divide));
        let is_suffix = index > 0 && items[index - 1].token == Token::Infix("floor_divide");
        if stands_alone
            && !is_suffix
            && let Some(name) = items[index].name()
            && CALLS.iter().any(|(known, ..)| *known == name)
            && let Some(body) =
                template::translate(CALLS, name, &[Spanned::named("slot", span)], span)
        {
            items[index] = pure_function(vec![body], span);
        }
    }
}

/// The function of one argument whose body calls that argument `slot`.
fn pure_function(body: Tokens, span: Span) -> Spanned {
    tree::operand(template::fill("slot -> _1", &[body], span))
}

/// A call with its options and its domain turned into our forms, or `None` if it is ours as it is.
fn builtin(mut name: &str, arguments: &[Spanned], span: Span) -> Outcome<Option<Spanned>> {
    if !name.starts_with(char::is_uppercase) {
        return Ok(None);
    }
    let mut parts = tree::split(arguments.to_vec(), &Token::Comma);
    if let Some((_, hint)) = UNLIKE_OURS.iter().find(|(known, _)| *known == name)
        && parts.len() > 1
    {
        let message = format!("this form of Wolfram's {name} is not supported");
        return Err(SyntaxError::malformed(message, span).with_hint(*hint));
    }

    let assumptions = parts.pop_if(|part| is_option(part, "Assumptions"));
    let mut is_changed = assumptions.is_some();

    if let Some(option) = parts.last_mut()
        && is_option(option, "Direction")
    {
        *option = template::fill(direction(&option[2])?, &[], span);
        is_changed = true;
    }
    if matches!(name, "Solve" | "Reduce")
        && let Some(solver) = parts.last().and_then(|domain| solver_over(domain))
    {
        // `Reals` stays, since `solve` alone may give complex roots.
        parts.pop_if(|_| solver != "solve");
        (name, is_changed) = (solver, true);
    }
    if name == "D"
        && let Some(made) = vector_derivative(&parts, span)
    {
        return Ok(Some(made));
    }
    if name == "Integrate" && parts.len() > 2 {
        parts = vec![iterated_integral(parts, span)];
        // `Normal` is translated to its argument.
        (name, is_changed) = ("Normal", true);
    }

    let arguments = tree::join(parts, Token::Comma);
    let made = match template::translate(CALLS, name, &arguments, span) {
        Some(made) => made,
        None if is_changed => tree::call(name, [arguments], span),
        None => return Ok(None),
    };
    Ok(Some(match assumptions {
        Some(option) => tree::call("assuming", [option[2..].to_vec(), vec![made]], span),
        None => made,
    }))
}

/// Whether an argument is `option -> value`.
fn is_option(part: &[Spanned], option: &str) -> bool {
    part.len() > 2 && part[0].is_word(option) && part[1].token == Token::Arrow
}

/// Our keyword for the side of a limit. `Direction -> -1` means from above.
fn direction(value: &Spanned) -> Outcome<&'static str> {
    let is_from_above = match &value.token {
        Token::Text(side) if side == "FromAbove" || side == "FromBelow" => side == "FromAbove",
        Token::Minus => true,
        Token::Number(_) => false,
        _ => {
            let message = r#"expected "FromAbove" or "FromBelow""#;
            return Err(SyntaxError::malformed(message, value.span));
        }
    };
    Ok(if is_from_above {
        r#"dir = "+""#
    } else {
        r#"dir = "-""#
    })
}

/// Our verb that solves over a domain.
fn solver_over(domain: &[Spanned]) -> Option<&'static str> {
    match domain {
        [set] if set.is_word("Integers") => Some("isolve"),
        [set] if set.is_word("Reals") => Some("solve"),
        [set] if set.is_word("Complexes") => Some("csolve"),
        _ => None,
    }
}

/// `D[f, {{x, y}}]`: the gradient of a function, or the Jacobian of a list.
fn vector_derivative(arguments: &[Tokens], span: Span) -> Option<Spanned> {
    let [subject, by] = arguments else {
        return None;
    };
    let [by] = &by[..] else { return None };
    let [variables] = by.inside(Bracket::Square)? else {
        return None;
    };
    variables.group()?;

    let is_list = subject.first()?.inside(Bracket::Square).is_some();
    let verb = if is_list { "jacobian" } else { "gradient" };
    Some(tree::call(
        verb,
        [subject.clone(), vec![variables.clone()]],
        span,
    ))
}

/// `Integrate[f, range, range, …]`, in which the first range is the outermost.
fn iterated_integral(mut arguments: Vec<Tokens>, span: Span) -> Tokens {
    let mut integral = arguments.remove(0);
    for range in arguments.into_iter().rev() {
        integral = vec![tree::call("integrate", [integral, range], span)];
    }
    integral
}

/// `e /. rules`, `e // F`, `f /@ list` and `body &`, from left to right.
fn suffixes(mut items: Tokens, reading: &Reading) -> Outcome {
    let is_definition = |item: &Spanned| {
        item.token == Token::Define || item.token == EQUALS && reading.written(item) == "="
    };
    // The lexer knows `//` as Python's division, and `@` as its product of matrices.
    let is_operand = |next: &Spanned| {
        next.token != Token::Infix("floor_divide")
            && !reading.text[next.span.start..].starts_with("/.")
    };
    let is_dot_or_at = |next: &Spanned| matches!(next.token, Token::Dot | Token::Infix("matmul"));

    let start = items.iter().position(is_definition).map_or(0, |at| at + 1);
    let mut rest = items.split_off(start).into_iter().peekable();
    let mut value = Tokens::new();
    while let Some(found) = rest.next() {
        let span = found.span;
        if found.token == Token::Divide
            && let Some(sign) = rest.next_if(is_dot_or_at)
        {
            let verb = if sign.token == Token::Dot {
                "subst"
            } else {
                "map"
            };
            let right = std::iter::from_fn(|| rest.next_if(is_operand)).collect();
            value = vec![tree::call(verb, [value, right], span)];
        } else if found.token == Token::Infix("floor_divide") {
            value = vec![postfix_call(value, rest.next(), span)?];
        } else if found.token == Token::Other('&') {
            value = vec![pure_function(with_named_slots(value)?, span)];
        } else {
            value.push(found);
        }
    }

    items.extend(value);
    Ok(items)
}

/// `value // function`, whose sign is at `span`.
fn postfix_call(value: Tokens, function: Option<Spanned>, span: Span) -> Outcome<Spanned> {
    if let Some(function) = function
        && let Some(name) = function.name()
    {
        let translated = builtin(name, &value, span)?;
        return Ok(translated.unwrap_or_else(|| tree::call(name, [value], function.span)));
    }
    Err(SyntaxError::malformed(
        "expected a function after `//`",
        span,
    ))
}

fn with_named_slots(body: Tokens) -> Outcome {
    tree::outside_in(body, &mut |mut items, _| {
        tree::replace(&mut items, &Token::Other('#'), &Token::Word("slot".into()));
        Ok(items)
    })
}
