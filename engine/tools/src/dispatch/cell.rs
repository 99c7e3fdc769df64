//! The input of a prompt or a notebook cell: statements in any notation, among which `verify(…)`,
//! `plot(…)` and `steps(…)` call a tool.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use axiom_core::{Error, Result, budget, notes};
use axiom_eval::{Options, Renderer};
use axiom_grammar::{Node, Syntax};
use serde_json::{Map, Value as Json, json};

use super::cell_help::describe_command;
use super::cell_imports::{mention_imports, note_imports};
use super::statements::{self, COMMANDS, as_command};
use super::{Effects, Settings, Tool, find, is_answer, text, texts};
use crate::session::guarded;
use crate::{Session, envelope, wolfram};

/// The key under which a cell's envelope holds those of its statements before the last.
const EARLIER: &str = "earlier";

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

/// The tool whose envelope [`run_cell`] gives for this source: that of its last statement.
pub fn tool_of_cell(source: &str) -> &'static Tool {
    let (language, source) = with_language(source);
    let last = statements::parts(source)
        .pop()
        .map_or(source, |part| part.1);
    let name = match command_of(last, language, &Session::new()) {
        Some((name @ ("verify" | "plot"), _)) => name,
        _ => "compute",
    };
    find(name).expect("these are tools")
}

/// As [`as_command`]. A name that the user has defined is no command.
fn command_of<'a>(
    part: &'a str,
    language: &str,
    session: &Session,
) -> Option<(&'static str, &'a str)> {
    if matches!(language, "auto" | "wolfram") && axiom_wolfram::ends_with_plot(part) {
        return Some(("plot", part));
    }
    let head = part.trim_start().split(['(', '[', ' ']).next();
    as_command(part).filter(|_| !session.names().any(|name| Some(name) == head))
}

/// A guess from the text at whether a cell changes more than `ans`. [`run_watched_cell`] tells
/// what it really did.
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

/// Runs a cell in a session, and returns the envelope of its last statement, or of the one that
/// failed. [`cell_parts`] finds those of the others. A cell that fails defines nothing.
pub fn run_cell(source: &str, settings: &Settings, session: &mut Session) -> Json {
    run_parts(source, settings, session, &mut String::new())
}

/// As [`run_cell`]. `reading` gets the statements as they were read.
fn run_parts(
    source: &str,
    settings: &Settings,
    session: &mut Session,
    reading: &mut String,
) -> Json {
    let (language, source) = with_language(source);
    let limit = settings.limits.input_bytes;
    if source.len() > limit {
        let message = format!("the input has {} bytes; the limit is {limit}", source.len());
        return envelope::failure(&Error::limit(message));
    }
    if statements::is_only_comments(source) {
        return text_envelope("");
    }

    let (parts, started) = (statements::parts(source), Instant::now());
    let (mut next, mut remaining) = (session.clone(), settings.clone());
    let (mut shown, mut warnings) = (Vec::new(), Vec::new());

    for (index, (offset, part)) in parts.iter().enumerate() {
        // A script's errors name the line of the cell.
        let lines_before = source[..*offset].matches('\n').count();
        let part = "\n".repeat(lines_before) + part;
        let is_last = index + 1 == parts.len();
        let mut envelope = run_part(&part, language, is_last, &remaining, &mut next);
        remaining.limits.time = settings.limits.time.saturating_sub(started.elapsed());

        if envelope["method"] != "script" {
            reading.extend([text(&envelope, "interpreted"), "\n"]);
        }
        warnings.extend(texts(&envelope, "warnings").map(Json::from));
        let has_failed = !is_answer(&envelope);
        if is_last || has_failed || has_output(&part, &envelope) {
            if !warnings.is_empty() {
                envelope["warnings"] = std::mem::take(&mut warnings).into();
            }
            shown.push(envelope);
        }
        if has_failed {
            reading.extend(reading_of(&part, language, settings, &next));
            break;
        }
    }

    let mut envelope = shown.pop().expect("the last part is shown");
    if is_answer(&envelope) {
        *session = next;
    }
    if !shown.is_empty() {
        envelope[EARLIER] = shown.into();
    }
    envelope
}

/// The statements of a part that has failed, since its envelope does not say how they were read.
fn reading_of(part: &str, language: &str, settings: &Settings, session: &Session) -> Vec<String> {
    let options = cell_options(language, settings);
    let read = || {
        let program = session.evaluator(&options).read(part)?;
        let lines = program.statements.iter().map(|node| format!("{node}\n"));
        Ok(lines.collect())
    };
    guarded(&options, read).unwrap_or_default()
}

/// As [`run_cell`], and says what the cell did to the session. Once `stop` is set, the cell ends
/// as if its time had run out.
pub fn run_watched_cell(
    source: &str,
    settings: &Settings,
    session: &mut Session,
    stop: &Arc<AtomicBool>,
) -> (Json, Effects) {
    let last_answer_was_read = session.scope.watch_last_answer();
    let before = session.clone();
    axiom_script::take_used_settings();
    let mut reading = String::new();
    let envelope = budget::cancellable(stop, || run_parts(source, settings, session, &mut reading));

    let mut effects = Effects::between(&before, session);
    effects.reads_last_answer = last_answer_was_read.load(Ordering::Relaxed);
    effects.mention(source);
    // The reading has `alpha` where the text has `α`.
    effects.mention(&reading);
    effects.mention_settings();
    if !Arc::ptr_eq(&session.wolfram, &before.wolfram) {
        // `Simplify` reads `$Assumptions` without naming it, and `mention` ends a name at `$`.
        effects.mentioned.insert("$Assumptions".into());
        let named = session
            .wolfram
            .names()
            .filter(|name| name.contains('$') && source.contains(name));
        effects.mentioned.extend(named.map(String::from));
    }

    let ran_script = !session.scripts.is_copy_of(&before.scripts);
    if ran_script {
        note_imports(source, &mut session.watch.imports, &mut effects);
    }
    if ran_script || !is_answer(&envelope) {
        mention_imports(&mut effects);
    }
    (envelope, effects)
}

/// The envelope of each statement of a cell that shows something, with the tool that presents it.
pub fn cell_parts(envelope: &Json) -> Vec<(&'static Tool, &Json)> {
    let earlier = envelope[EARLIER].as_array().into_iter().flatten();
    let with_tool = |part| (tool_of_envelope(part), part);
    earlier.chain([envelope]).map(with_tool).collect()
}

fn tool_of_envelope(envelope: &Json) -> &'static Tool {
    let name = if envelope.get("evaluated").is_some() {
        "verify"
    } else if envelope["result_type"] == "plot" {
        "plot"
    } else {
        "compute"
    };
    find(name).expect("these are tools")
}

/// Whether a part before the last has something to show. A definition has not.
fn has_output(part: &str, envelope: &Json) -> bool {
    match envelope["printed"].as_str() {
        Some(printed) => !printed.is_empty(),
        None => !text(envelope, "display").is_empty() && !part.ends_with(';'),
    }
}

/// Runs one command, or the statements between two.
fn run_part(
    part: &str,
    language: &str,
    is_last: bool,
    settings: &Settings,
    session: &mut Session,
) -> Json {
    let failed = |error: Error| envelope::failure_in(&error, part);
    let (tool, arguments) = match command_of(part, language, session) {
        Some(("plot", _)) => {
            return run_plot(part.trim(), language, settings, session)
                .unwrap_or_else(|error| envelope::failure_in(&error, part.trim()));
        }
        Some(("verify", claim)) => ("verify", json!({ "claim": claim })),
        Some((_, problem)) => (
            "compute",
            json!({ "problem": problem, "steps": true, "language": language }),
        ),
        None => {
            if let Some(help) = help_topic(part).and_then(describe_command) {
                return text_envelope(&help);
            }
            if !is_last {
                match session.define(part, &cell_options(language, settings)) {
                    Ok(Some(envelope)) => return envelope,
                    Ok(None) => {}
                    Err(error) => return failed(error),
                }
            }
            ("compute", json!({ "problem": part, "language": language }))
        }
    };

    let mut envelope = find(tool)
        .expect("these are tools")
        .call(&arguments, settings, session);
    if arguments["problem"] == part {
        mention_commands(part, &mut envelope);
    }
    envelope
}

/// What `help(…)` asks about, if the part is such a call.
fn help_topic(part: &str) -> Option<&str> {
    let topic = part.trim().strip_prefix("help(")?.strip_suffix(')')?;
    Some(topic.trim().trim_matches('"'))
}

fn text_envelope(text: &str) -> Json {
    json!({ "success": true, "result_type": "text", "display": text, "data": {} })
}

/// The verb table does not know the commands, so its overview and its errors leave them out.
fn mention_commands(part: &str, envelope: &mut Json) {
    if help_topic(part) == Some("") && is_answer(envelope) {
        let overview = text(envelope, "display");
        envelope["display"] = format!("In a cell: {}\n{overview}", COMMANDS.join(" ")).into();
    }

    let start = envelope["error"]["span"][0].as_u64();
    let at_fault = start.and_then(|start| part.get(start as usize..)?.split('(').next());
    if let Some(name) = at_fault.filter(|name| COMMANDS.contains(name)) {
        envelope["error"]["hint"] =
            format!("write {name}(…) as a statement of its own, outside any loop or call").into();
    }
}

fn cell_options(language: &str, settings: &Settings) -> Options {
    let mut options = Options::default();
    options.limits = settings.limits.clone();
    options.precision = options.precision.min(settings.limits.precision);
    options.language = serde_json::from_value(language.into()).unwrap_or_default();
    options
}

fn run_plot(source: &str, language: &str, settings: &Settings, session: &Session) -> Result<Json> {
    let options = cell_options(language, settings);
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
    let values = arguments.as_object().into_iter().flat_map(Map::values);
    envelope["interpreted"] = Vec::from_iter(values.filter_map(Json::as_str))
        .join(", ")
        .into();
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
