//! The input of a prompt or a notebook cell: a problem, `verify(claim)`, or `plot(expression, …)`.

use axiom_core::{Error, Result, notes};
use axiom_grammar::{Node, Syntax};
use serde_json::{Map, Value as Json, json};

use super::{Settings, Style, Tool, View, find, is_answer, text, texts};
use crate::session::guarded;
use crate::{Session, envelope, wolfram};
use axiom_eval::{Options, Renderer};

/// The tool and the text inside its brackets, if the whole cell is one call of `verify`, `plot` or
/// `steps`.
fn as_command(source: &str) -> Option<(&'static str, &str)> {
    let source = source.trim().trim_end_matches(';');
    let (head, rest) = source.split_at(source.find(['(', '['])?);
    let name = ["verify", "plot", "steps"]
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(head.trim()))?;
    let mut depth = 0;
    let end = rest.find(|character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        depth == 0
    })?;
    (end + 1 == rest.len()).then(|| (name, &rest[1..end]))
}

/// The language that a first line such as `%%wolfram` names, and the rest of the cell.
fn with_language(source: &str) -> (&str, &str) {
    let named = source
        .trim_start()
        .strip_prefix("%%")
        .and_then(|rest| rest.split_once('\n'));
    match named.map(|(language, rest)| (language.trim(), rest)) {
        Some((language @ ("formula" | "python" | "wolfram"), rest)) => (language, rest),
        _ => ("auto", source),
    }
}

/// The tool whose envelope [`run_cell`] gives for this source.
pub fn tool_of_cell(source: &str) -> &'static Tool {
    let (language, source) = with_language(source);
    let name = match as_command(source) {
        _ if language == "python" => "compute",
        _ if language != "formula" && axiom_wolfram::ends_with_plot(source) => "plot",
        Some((name @ ("verify" | "plot"), _)) => name,
        _ => "compute",
    };
    find(name).expect("these are tools")
}

/// False only if the cell can change nothing but `ans`.
pub fn may_define(source: &str) -> bool {
    let source = source.to_lowercase();
    source.contains(['=', '≔', ';', '\n', '%'])
        || [
            "assum", "symbol", "import", "print", ":", "del ", "++", "--", "to[", "remove[",
            "purge", "clear",
        ]
        .iter()
        .any(|word| source.contains(word))
        || has_method_call(&source)
}

/// `items.append(3)` changes a script's list.
fn has_method_call(source: &str) -> bool {
    source
        .split('.')
        .skip(1)
        .any(|rest| rest.starts_with(char::is_alphabetic))
}

/// Runs a cell in a session.
pub fn run_cell(source: &str, settings: &Settings, session: &mut Session) -> Json {
    let (tool, (language, source)) = (tool_of_cell(source), with_language(source));
    let arguments = match (tool.name, as_command(source)) {
        ("plot", _) => {
            return run_plot(source, language, settings, session)
                .unwrap_or_else(|error| envelope::failure_in(&error, source));
        }
        ("verify", Some((_, claim))) => json!({ "claim": claim }),
        (_, Some(("steps", problem))) => {
            json!({ "problem": problem, "steps": true, "language": language })
        }
        _ => json!({ "problem": source, "language": language }),
    };
    tool.call(&arguments, settings, session)
}

fn run_plot(source: &str, language: &str, settings: &Settings, session: &Session) -> Result<Json> {
    let mut options = Options::default();
    options.limits = settings.limits.clone();
    options.language = serde_json::from_value(language.into()).unwrap_or_default();
    let mut session = session.clone();

    let in_wolfram = guarded(&options, || {
        let mut evaluator = session.evaluator(&options);
        let Some(program) = wolfram::as_program(source, &evaluator, &session.wolfram)? else {
            return Ok(None);
        };
        let picture = program.picture(&mut evaluator, &session.wolfram)?;
        let renderer = Renderer::new(&options);
        let arguments = picture
            .arguments
            .iter()
            .map(|(name, value)| Ok(((*name).to_owned(), renderer.text(value)?.into())));
        let mut arguments = arguments.collect::<Result<Map<_, _>>>()?;
        arguments.insert("expression".into(), renderer.text(&picture.subject)?.into());
        Ok(Some((Json::from(arguments), notes::take().warnings)))
    })?;
    let (arguments, warnings) = match in_wolfram {
        // Its names have been replaced by their values already.
        Some(found) => {
            session = Session::for_one_request();
            found
        }
        None => (plot_arguments(source, settings, &session)?, Vec::new()),
    };

    let mut envelope = find("plot")
        .expect("it is a tool")
        .call(&arguments, settings, &mut session);
    if !warnings.is_empty() && is_answer(&envelope) {
        let all: Vec<_> = warnings
            .iter()
            .map(String::as_str)
            .chain(texts(&envelope, "warnings"))
            .collect();
        envelope["warnings"] = all.into();
    }
    Ok(envelope)
}

/// Reads `plot(f, x, a, b)`, `plot(f, x = a..b)` and `Plot[f, {x, a, b}]`, with keywords such as
/// `title="…"`.
fn plot_arguments(source: &str, settings: &Settings, session: &Session) -> Result<Json> {
    let mut options = Options::default();
    options.limits = settings.limits.clone();
    let usage =
        || Error::bad_argument("write plot(f), or plot(f, x, a, b), then keywords such as y_max=5");

    guarded(&options, || {
        let inside = as_command(source).map_or("", |command| command.1);
        let inside = if source.trim_end().ends_with(']') {
            format!("List[{inside}]")
        } else {
            format!("[{inside}]")
        };
        let program = session
            .evaluator(&options)
            .read(&inside)
            .map_err(|error| Error {
                span: None,
                ..error
            })?;
        let (Syntax::List(parts) | Syntax::Call(_, parts)) = &program.statements[0].syntax else {
            return Err(usage());
        };
        let (expression, rest) = parts.split_first().ok_or_else(usage)?;
        let mut arguments = Map::from_iter([("expression".into(), expression.to_string().into())]);
        let mut range: Vec<&Node> = Vec::new();
        for part in rest {
            match (
                &part.syntax,
                part.as_equation()
                    .map(|(name, value)| (name, value, &value.syntax)),
            ) {
                (_, Some((variable, _, Syntax::Range(from, to)))) => {
                    range.extend([variable, from, to])
                }
                (_, Some((name, _, Syntax::Text(text)))) => {
                    drop(arguments.insert(name.to_string(), text.as_str().into()))
                }
                (_, Some((name, value, _))) => {
                    drop(arguments.insert(name.to_string(), value.to_string().into()))
                }
                (Syntax::List(items) | Syntax::Set(items), _) => range.extend(items),
                _ => range.push(part),
            }
        }
        let is_curve = arguments
            .get("kind")
            .is_some_and(|kind| kind == "parametric" || kind == "polar");
        let [min, max] = if is_curve {
            ["t_min", "t_max"]
        } else {
            ["x_min", "x_max"]
        };
        let names: &[&str] = match range.len() {
            0 | 1 | 3 => &["variable", min, max],
            2 => &[min, max],
            _ => return Err(usage()),
        };
        arguments.extend(
            names
                .iter()
                .zip(range)
                .map(|(name, node)| ((*name).to_owned(), node.to_string().into())),
        );
        Ok(arguments.into())
    })
}

/// Where the name at the end of `text` starts, and the known names that continue it.
pub fn complete(text: &str) -> (usize, Vec<String>) {
    let start = text
        .trim_end_matches(|character: char| character.is_ascii_alphanumeric() || character == '_')
        .len();
    let prefix = text[start..].trim_start_matches(|character: char| character.is_ascii_digit());
    let names = axiom_verbs::names()
        .into_iter()
        .chain(["plot", "steps", "verify"]);
    (
        text.len() - prefix.len(),
        names
            .filter(|name| !prefix.is_empty() && name.starts_with(prefix))
            .map(Into::into)
            .collect(),
    )
}

/// An envelope as the outputs of a Jupyter cell. `metadata.axiom` holds the check, and the lines
/// that the LaTeX lacks.
pub fn cell_outputs(source: &str, envelope: &Json, execution_count: u64) -> Vec<Json> {
    let tool = tool_of_cell(source);
    let printed = tool.printed(
        envelope,
        Style {
            view: View::Brief,
            ..Style::default()
        },
    );
    if !is_answer(envelope) {
        let (error, traceback) = (
            &envelope["error"],
            printed.errors.lines().collect::<Vec<_>>(),
        );
        return vec![
            json!({ "output_type": "error", "ename": error["code"], "evalue": error["message"], "traceback": traceback }),
        ];
    }

    let (warnings, lines): (Vec<_>, Vec<_>) = printed
        .output
        .lines()
        .partition(|line| line.starts_with("[Warning: "));
    let (mut data, mut about) = (json!({ "text/plain": lines.join("\n") }), json!({}));
    if let Some(svg) = envelope["svg"].as_str() {
        data["image/svg+xml"] = svg.into();
        about["notes"] = lines[1..].into();
    } else if let Some(latex) = envelope["latex"]
        .as_str()
        .filter(|_| !matches!(text(envelope, "result_type"), "text" | "function"))
        .filter(|_| envelope["printed_more"] != true)
    {
        let decimal = envelope["decimal"]
            .as_str()
            .filter(|decimal| envelope["display"] != *decimal);
        data["text/latex"] = format!(
            "$${latex}{}$$",
            decimal
                .map(|decimal| format!(r" \approx \text{{{decimal}}}"))
                .unwrap_or_default()
        )
        .into();
        about["notes"] = lines[1..].into();
    }
    if envelope["verification"]["status"] == "verified" {
        about["check"] = envelope["verification"]["check"].clone();
    }

    let warnings = (!warnings.is_empty()).then(
        || json!({ "output_type": "stream", "name": "stderr", "text": warnings.join("\n") + "\n" }),
    );
    let result = json!({ "output_type": "execute_result", "execution_count": execution_count, "data": data, "metadata": { "axiom": about } });
    warnings.into_iter().chain([result]).collect()
}

/// What [`look_up`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found {
        name: String,
        usage: String,
        options: Vec<String>,
    },
    /// The names that hold the query or resemble it. There may be none.
    Similar(Vec<String>),
}

/// The help on a verb or a function.
pub fn look_up(query: &str) -> Lookup {
    let (query, names) = (query.trim().trim_matches('*'), axiom_verbs::names());
    let same = names
        .iter()
        .filter(|name| name.eq_ignore_ascii_case(query))
        .min_by_key(|name| **name != query);
    let Some(name) = same else {
        let lower = query.to_lowercase();
        let mut similar: Vec<_> = names
            .into_iter()
            .filter(|name| name.to_lowercase().contains(&lower))
            .collect();
        if similar.is_empty() {
            similar = axiom_verbs::nearest(query);
        }
        return Lookup::Similar(similar.into_iter().map(Into::into).collect());
    };

    let mut options: Vec<String> = Vec::new();
    for keyword in axiom_verbs::find(name)
        .into_iter()
        .flat_map(|verb| verb.keywords())
    {
        if !options.iter().any(|known| known == keyword) {
            options.push(keyword.into());
        }
    }
    Lookup::Found {
        name: (*name).into(),
        usage: axiom_verbs::describe(name).unwrap_or_default(),
        options,
    }
}
