//! Turns Mathematica's typeset boxes into one line of the Wolfram Language.

use super::reader::Term;

type Outcome = Result<String, String>;

/// The source of an input cell, or what in it cannot be read.
pub fn input(content: &Term) -> Outcome {
    let source = match content.arguments_of("BoxData") {
        Some([Term::List(lines)]) => {
            let lines = lines.iter().map(linear).collect::<Result<Vec<_>, _>>()?;
            lines
                .iter()
                .map(|line| line.trim())
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
                .join("\n")
        }
        Some([boxes]) => linear(boxes)?,
        _ if let Term::Text(text) = content => text.clone(),
        _ => return Err("it holds no input".into()),
    };

    let mut words = source.split(|character: char| !character.is_alphanumeric());
    if let Some(word) = words.find(|word| {
        ["Hold", "Inactiv", "Defer", "Unevaluated"]
            .iter()
            .any(|head| word.starts_with(head))
    }) {
        return Err(format!(
            "{word} is not supported, because every expression is evaluated here"
        ));
    }
    match source.split_once("\\[") {
        Some((_, rest)) => Err(format!(
            "the character \\[{}] has no meaning here",
            rest.split(']').next().unwrap_or_default()
        )),
        None => Ok(source),
    }
}

/// The words of a text cell, with its formulas as code.
pub fn prose(content: &Term) -> String {
    match content {
        Term::Text(text) => text.clone(),
        Term::List(parts) => parts.iter().map(prose).collect(),
        Term::Apply {
            head: "BoxData", ..
        } => input(content).map_or_else(|_| "…".into(), |source| format!("`{source}`")),
        Term::Apply { arguments, .. } => arguments.first().map(prose).unwrap_or_default(),
        Term::Other => String::new(),
    }
}

fn token(text: &str) -> String {
    match text {
        "π" => "Pi",
        "∞" => "Infinity",
        "ⅇ" => "E",
        "ⅈ" => "I",
        _ => text,
    }
    .into()
}

fn grouped(term: &Term) -> Outcome {
    let text = linear(term)?;
    Ok(if matches!(term, Term::Text(_)) {
        text
    } else {
        format!("({text})")
    })
}

fn linear(term: &Term) -> Outcome {
    let Term::Apply {
        head, arguments, ..
    } = term
    else {
        return if let Term::Text(text) = term {
            Ok(token(text))
        } else {
            Err("it holds something that is not a box".into())
        };
    };

    Ok(match (*head, arguments.as_slice()) {
        ("RowBox", [Term::List(parts)]) => row(&parts.iter().collect::<Vec<_>>())?,
        ("FractionBox", [top, bottom, ..]) => format!("({}/{})", grouped(top)?, grouped(bottom)?),
        ("SuperscriptBox", [base, Term::Text(primes), ..]) if primes.starts_with('\'') => {
            linear(base)? + primes
        }
        ("SuperscriptBox", [base, exponent, ..]) => {
            format!("{}^{}", grouped(base)?, grouped(exponent)?)
        }
        ("SubscriptBox", [Term::Text(name), Term::Text(index), ..])
            if index.chars().all(char::is_alphanumeric) =>
        {
            format!("{name}{index}")
        }
        ("SqrtBox", [inside, ..]) => format!("Sqrt[{}]", linear(inside)?),
        ("RadicalBox", [inside, degree, ..]) => {
            format!("{}^(1/{})", grouped(inside)?, grouped(degree)?)
        }
        ("GridBox", [rows, ..]) => grid(rows)?,
        ("StyleBox" | "TagBox" | "FormBox", [inside, ..]) => linear(inside)?,
        _ => return Err(format!("{head} is not supported")),
    })
}

fn grid(term: &Term) -> Outcome {
    let Term::List(items) = term else {
        return linear(term);
    };
    Ok(format!(
        "{{{}}}",
        items
            .iter()
            .map(grid)
            .collect::<Result<Vec<_>, _>>()?
            .join(", ")
    ))
}

fn parts_of<'a, 'b>(term: &'a Term<'b>) -> Vec<&'a Term<'b>> {
    match term.arguments_of("RowBox") {
        Some([Term::List(parts)]) => parts.iter().collect(),
        _ => vec![term],
    }
}

fn is(term: &Term, wanted: &str) -> bool {
    matches!(term, Term::Text(text) if text == wanted)
}

fn row(parts: &[&Term]) -> Outcome {
    let parts: Vec<_> = parts
        .iter()
        .copied()
        .filter(|part| !is(part, " "))
        .collect();
    if parts.first().is_some_and(|first| is(first, "(*")) {
        return Ok(String::new());
    }
    if let [operator, body] = parts.as_slice()
        && let Some(found) = big_operator(operator, body)
    {
        return found;
    }
    let mut line = String::new();
    for part in parts {
        let text = linear(part)?;
        // Two operands side by side are multiplied.
        let ends_operand =
            line.ends_with(|last: char| last.is_alphanumeric() || ")]}!%#".contains(last));
        if ends_operand
            && text.starts_with(|first: char| first.is_alphanumeric() || "({".contains(first))
        {
            line.push('*');
        }
        line += if text == "," { ", " } else { &text };
    }
    Ok(line)
}

/// An integral, a sum, a product or a partial derivative, if `operator` is the sign of one.
fn big_operator(operator: &Term, body: &Term) -> Option<Outcome> {
    let (sign, limits) = match operator {
        Term::Apply {
            head: "SubsuperscriptBox" | "UnderoverscriptBox",
            arguments,
            ..
        } => (arguments.first()?, arguments.get(1..3)?),
        Term::Apply {
            head: "SubscriptBox",
            arguments,
            ..
        } => (arguments.first()?, arguments.get(1..2)?),
        sign => (sign, &[][..]),
    };
    let Term::Text(sign) = sign else { return None };

    let build = || match (sign.as_str(), limits) {
        ("∫", _) => {
            let factors = parts_of(body);
            let (last, integrand) = factors.split_last().ok_or("an integral is empty")?;
            let variable = match parts_of(last).as_slice() {
                [d, variable] if is(d, "ⅆ") => linear(variable)?,
                _ => return Err("an integral has no differential at its end".into()),
            };
            let range = if let [from, to] = limits {
                format!("{{{variable}, {}, {}}}", linear(from)?, linear(to)?)
            } else {
                variable
            };
            Ok(format!("Integrate[{}, {range}]", row(integrand)?))
        }
        ("∑" | "∏", [from, to]) => {
            let name = if sign == "∑" { "Sum" } else { "Product" };
            Ok(format!(
                "{name}[{}, {{{}, {}}}]",
                linear(body)?,
                linear(from)?.replacen('=', ", ", 1),
                linear(to)?
            ))
        }
        ("∂", [variables]) => Ok(format!("D[{}, {}]", linear(body)?, linear(variables)?)),
        _ => Err(format!("this use of {sign} is not supported")),
    };
    matches!(sign.as_str(), "∫" | "∑" | "∏" | "∂").then(build)
}
