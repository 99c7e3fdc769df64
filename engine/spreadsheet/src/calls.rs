//! Calls a function on values: converts its arguments, and runs its row of the table.

use axiom_algebra::decide;
use axiom_core::{Code, Condition, Error, Guarded, Result, budget, notes};
use axiom_eval::{Evaluator, Scope, Value};
use axiom_grammar::Lists;

use crate::arrays::{each_cell, rows, unwrapped};
use crate::table::{self, Kind, Row};
use crate::{cells, dates, formula, lookups, units};

/// The functions that [`primitive`] knows, and how many arguments each takes.
const PRIMITIVES: [(&str, usize); 8] = [
    ("POWER", 2),
    ("CONVERT", 3),
    ("DATE", 3),
    ("YEAR", 1),
    ("MONTH", 1),
    ("DAY", 1),
    ("ISNUMBER", 1),
    ("ISTEXT", 1),
];

/// Every function, in capitals. One may come twice.
pub fn names() -> impl Iterator<Item = &'static str> {
    let defined = table::all().iter().flat_map(Row::names);
    let primitives = PRIMITIVES.iter().map(|(name, _)| *name);
    formula::LAZY
        .into_iter()
        .chain(lookups::NAMES)
        .chain(primitives)
        .chain(defined)
}

/// Whether a function has this name, in capitals.
pub fn is_function(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase()) && names().any(|known| known == name)
}

/// The refusal of a name that is not in the table.
pub fn unknown(evaluator: &Evaluator, name: &str) -> Error {
    let name: String = name.chars().take(64).collect();
    let alike = names().find(|known| name.len() > 4 && strsim::osa_distance(&name, known) == 1);
    let hint = match (evaluator.nearest_verbs(&name).first(), alike) {
        (Some(verb), _) if alike.is_none() || verb.eq_ignore_ascii_case(&name) => {
            format!("our nearest verb is {verb}: leave out the `=`, and see help({verb})")
        }
        (_, Some(alike)) => format!("did you mean {alike}?"),
        _ => "leave out the `=` to use our own verbs, which help() lists".to_owned(),
    };
    let message = format!("`{name}` is not among the spreadsheet functions that are supported");
    Error::new(Code::UnknownName, message).with_hint(hint)
}

/// The refusal of a call with `count` arguments.
pub fn wrong_count(name: &str, count: usize) -> Error {
    let plural = if count == 1 { "" } else { "s" };
    Error::bad_argument(format!("{name} does not take {count} argument{plural}"))
}

/// What stands for an argument that is left out between commas. Most functions take 0, but some
/// their default.
pub fn omitted(name: &str, at: usize) -> Result<Value> {
    let forms = table::all().iter().filter(|row| row.is_named(name));
    let default = forms
        .filter_map(|row| row.parameters.get(at)?.default)
        .next();
    match (name, default.unwrap_or(0)) {
        ("SEQUENCE" | "CEILING.MATH" | "FLOOR.MATH", default) => Ok(default.into()),
        (_, 0) if name != "XLOOKUP" => Ok(0.into()),
        _ => {
            let message = format!("argument {} of {name} is left out", at + 1);
            Err(Error::bad_argument(message).with_hint("write its value"))
        }
    }
}

/// The value of a function that needs all its arguments.
pub fn apply(evaluator: &mut Evaluator, name: &str, arguments: &[Value]) -> Result<Value> {
    if PRIMITIVES.contains(&(name, arguments.len())) {
        return each_cell(arguments, &mut |parts| primitive(evaluator, name, parts));
    }
    if lookups::NAMES.contains(&name) {
        return lookups::apply(evaluator, name, arguments);
    }
    let forms = || table::all().iter().filter(|row| row.is_named(name));
    let Some(row) = forms().find(|row| row.takes(arguments.len())) else {
        let error = wrong_count(name, arguments.len());
        return Err(match forms().next_back() {
            Some(row) => error.with_hint(format!("use {name}({})", row.usage())),
            None => error,
        });
    };

    // Arrays are bound whole. An array in place of a single value gives an array of results.
    let (mut whole, mut single) = (Vec::new(), Vec::new());
    for (at, parameter) in row.parameters.iter().enumerate() {
        let given = arguments.get(at).cloned();
        let given = given.unwrap_or_else(|| parameter.default.unwrap_or_default().into());
        match parameter.kind {
            Kind::All | Kind::Truths => {
                whole.push((parameter.name, gathered(&arguments[at..], parameter.kind)?))
            }
            Kind::Array | Kind::Matrix => {
                whole.push((parameter.name, array(&given, parameter.kind)?))
            }
            _ => single.push((parameter, given)),
        }
    }
    let (parameters, given): (Vec<_>, Vec<_>) = single.into_iter().unzip();
    each_cell(&given, &mut |parts| {
        let mut bindings = whole.clone();
        for (parameter, cell) in parameters.iter().zip(parts) {
            bindings.push((parameter.name, converted(evaluator, cell, parameter.kind)?));
        }
        run(evaluator, name, row, bindings).map_err(|error| Error {
            span: None,
            hint: (error.code == Code::BadArgument).then(|| format!("use {name}({})", row.usage())),
            ..error
        })
    })
}

fn primitive(evaluator: &mut Evaluator, name: &str, parts: &[Value]) -> Result<Value> {
    let is_text = matches!(parts[0], Value::Text(_));
    let mut whole = |at: usize| integer(evaluator, &parts[at]);
    Ok(match name {
        "DATE" => dates::serial_of_parts(whole(0)?, whole(1)?, whole(2)?)?.into(),
        "YEAR" => i64::from(dates::of_serial(whole(0)?)?.year()).into(),
        "MONTH" => i64::from(dates::of_serial(whole(0)?)?.month()).into(),
        "DAY" => i64::from(dates::of_serial(whole(0)?)?.day()).into(),
        "CONVERT" => units::convert(&parts[0], &parts[1], &parts[2])?,
        "ISTEXT" => is_text.into(),
        "ISNUMBER" => (!is_text && cells::logical(&parts[0]).is_none()).into(),
        _ => cells::power(evaluator, &parts[0], &parts[1])?,
    })
}

/// A cell without its fraction.
pub fn integer(evaluator: &mut Evaluator, cell: &Value) -> Result<i64> {
    let whole = converted(evaluator, cell, Kind::Whole)?;
    let small = whole.scalar()?.as_i64();
    small.ok_or_else(|| whole.expected("a small integer"))
}

fn converted(evaluator: &mut Evaluator, cell: &Value, kind: Kind) -> Result<Value> {
    match (kind, cell) {
        (Kind::Text, Value::Text(text)) => Ok(text.to_uppercase().into()),
        (Kind::Text, _) => Ok(cell.rational()?.to_string().into()),
        (Kind::Flag, _) => Ok(i64::from(cells::truth(cell)?).into()),
        (Kind::Whole, _) => evaluator.call_verb("trunc", vec![cells::number(cell)?]),
        _ => cells::number(cell),
    }
    .map(Value::plain)
}

/// The numbers among the arguments. Inside an array, texts are skipped, and so are truth values
/// unless they are what is wanted.
fn gathered(arguments: &[Value], kind: Kind) -> Result<Value> {
    let counts = |cell: &&Value| {
        !matches!(cell, Value::Text(_)) && (kind == Kind::Truths || cells::logical(cell).is_none())
    };
    let mut numbers = Vec::new();
    for argument in arguments {
        let is_array = matches!(argument, Value::List(_));
        for cell in rows(argument)?.into_iter().flatten() {
            if !is_array || counts(&cell) {
                numbers.push(cells::number(cell)?);
            }
        }
    }
    Ok(numbers.into())
}

fn array(value: &Value, kind: Kind) -> Result<Value> {
    let rows = rows(value)?;
    if let Some(other) = rows.concat().iter().find(|cell| cell.scalar().is_err()) {
        return Err(other
            .expected("numbers in this array")
            .with_hint("to count TRUE as 1, write -- before the array"));
    }
    Ok(match kind {
        Kind::Matrix => Value::list(rows.iter().map(|row| row.to_vec())),
        _ => rows.concat().into(),
    })
}

/// Runs a row where only its parameters are defined, so that no name of the user's can change it.
fn run(
    evaluator: &mut Evaluator,
    name: &str,
    row: &Row,
    bindings: Vec<(&str, Value)>,
) -> Result<Value> {
    let mut inner = evaluator.fork();
    (inner.scope, inner.lists) = (Scope::default(), Lists::NumPy);
    for (parameter, value) in bindings {
        let when = Vec::new();
        inner.bind(parameter, Guarded { value, when }, Default::default());
    }

    if let Some(needs) = row.needs {
        let test = value_of(&mut inner, needs)?;
        // Only a formula in plain numbers is sure to hold for a variable too.
        let is_formula = row
            .parameters
            .iter()
            .all(|parameter| parameter.kind == Kind::Number);
        match test.condition() {
            Ok(open) if is_formula && !open.is_constant() && decide(open).is_none() => {
                evaluator.keep([Condition::Holds(open.clone())]);
            }
            _ if cells::truth(&test)? => {}
            _ => return Err(Error::undefined(format!("{name} needs {needs}"))),
        }
    }
    if let Some(only) = row.only
        && !cells::truth(&value_of(&mut inner, only)?)?
    {
        let message = format!("{name} is supported only where {only}");
        return Err(Error::unsolved(message));
    }

    let Guarded { value, when } = inner.guarded(|inner| value_of(inner, row.formula))?;
    evaluator.keep(when);
    evaluator.read_decimals |= inner.read_decimals;
    if let Value::Set(_) = value {
        let message = format!("{name} has several values here, of which a guess picks one");
        return Err(Error::unsolved(message));
    }
    Ok(unwrapped(value))
}

fn value_of(evaluator: &mut Evaluator, text: &str) -> Result<Value> {
    budget::charge(text.len() as u64);
    let program = notes::quietly(|| evaluator.read(text))?;
    let (last, earlier) = program
        .statements
        .split_last()
        .expect("a program is not empty");
    evaluator.prepare(earlier)?;
    evaluator.value(last)
}
