//! `compute`, `verify` and `plot`: one request, answered in this process. Their flags come from the
//! dispatch table.

use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use axiom_api::Session;
use axiom_api::dispatch::{self, Fault, Kind, Parameter, Style, Tool, View};
use axiom_common::files::decoded;
use axiom_workers::{Loss, run_guarded};
use clap::{Arg, ArgGroup, ArgMatches, Command, value_parser};
use serde_json::{Map, Value as Json};

use crate::commands::switch;
use crate::settings::{self, Group, Settings};
use crate::{Outcome, data, print};

/// The parameters that are flags. The view and the name of the output file stand in for the two
/// formats.
fn options(tool: &Tool) -> impl Iterator<Item = &'static Parameter> {
    tool.parameters[1..]
        .iter()
        .filter(|parameter| !parameter.name.ends_with("format"))
}

/// Adds a flag for each parameter of the tool that has the name of this command.
pub fn flags(command: Command) -> Command {
    let tool = dispatch::find(command.get_name()).expect("the command is a tool");
    let flag = |parameter: &Parameter| {
        let flag = Arg::new(parameter.name)
            .long(parameter.name.replace('_', "-"))
            .help(parameter.description);
        match parameter.kind {
            Kind::Flag => switch(parameter.name, parameter.description),
            Kind::Choice(choices) => flag.value_parser(choices.to_vec()),
            Kind::Bindings => data::flag(),
            _ => flag.allow_hyphen_values(true),
        }
    };

    let input =
        Arg::new(tool.parameters[0].name).help("Read from standard input if it is not given");
    let command = command
        .long_about(tool.description)
        .arg(input.allow_hyphen_values(true))
        .args(options(tool).map(flag))
        .group(ArgGroup::new("view"))
        .arg(switch("json", "Print the envelope").group("view"))
        .arg(
            switch("quiet", "Print the result alone")
                .short('q')
                .group("view"),
        )
        .args(settings::flags(&[Group::Limits]));

    match tool.name {
        "compute" => command
            .arg(switch("latex", "Print the result and its LaTeX").group("view"))
            .arg(
                Arg::new("file")
                    .long("file")
                    .value_parser(value_parser!(PathBuf))
                    .conflicts_with(tool.parameters[0].name)
                    .help("Read the script or the problem from this file"),
            ),
        "plot" => {
            let help = "Write to this file: PNG if it ends in .png, else SVG";
            command.arg(
                Arg::new("out")
                    .short('o')
                    .long("out")
                    .value_parser(value_parser!(PathBuf))
                    .help(help),
            )
        }
        _ => command,
    }
}

/// How to print a reply here, given the terminal and the name of the program.
pub fn style(view: View) -> Style {
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let mut style = Style::default();
    style.view = view;
    style.axiom_math_shapes = crate::is_axiom_math();
    style.colour_output = wants_colour && std::io::stdout().is_terminal();
    style.colour_errors = wants_colour && std::io::stderr().is_terminal();
    style
}

/// Prints an envelope, and returns the exit code that goes with it.
pub fn show(tool: &Tool, envelope: &Json, style: Style) -> Outcome {
    let printed = tool.printed(envelope, style);
    let _ = std::io::stderr().write_all(printed.errors.as_bytes());
    print(printed.output).and(Ok(printed.exit_code))
}

/// Calls the tool `name` once, and prints its reply.
pub fn run(name: &str, settings: &Settings) -> Outcome {
    let tool = dispatch::find(name).expect("the command is a tool");
    let matches = settings.0;
    let is_set = |flag: &str| matches!(matches.try_get_one::<bool>(flag), Ok(Some(true)));
    let views = [
        ("json", View::Json),
        ("quiet", View::Quiet),
        ("latex", View::Latex),
    ];
    let style = style(
        views
            .iter()
            .find(|(flag, _)| is_set(flag))
            .map_or(View::Text, |(_, view)| *view),
    );

    let mut config = settings.worker_config()?;
    let mut arguments = Map::new();
    match input(tool, matches, config.settings.limits.input_bytes) {
        Ok(text) => arguments.insert(tool.parameters[0].name.into(), text.into()),
        Err((fault, message)) => {
            return show(tool, &dispatch::failure(fault, &message, None), style);
        }
    };
    arguments.extend(options(tool).filter_map(|parameter| {
        let value: Json = match parameter.kind {
            Kind::Flag => is_set(parameter.name).into(),
            Kind::Bindings => return None,
            _ => matches.get_one::<String>(parameter.name)?.as_str().into(),
        };
        Some((parameter.name.to_owned(), value))
    }));
    match data::tables(matches, &mut config) {
        Ok(tables) => arguments.extend(tables.map(|tables| ("data".into(), tables))),
        Err((fault, message)) => {
            return show(tool, &dispatch::failure(fault, &message, None), style);
        }
    }
    let out = matches.try_get_one::<PathBuf>("out").ok().flatten();
    if name == "plot" {
        arguments.insert("image_format".into(), image_format(out, style.view)?.into());
    }

    let out_of_memory = tool
        .printed(
            &Loss::OutOfMemory(config.memory_megabytes).envelope(),
            style,
        )
        .errors;
    let engine_settings = config.settings.clone();
    let work = move || {
        tool.call(
            &arguments.into(),
            &engine_settings,
            &mut Session::for_one_request(),
        )
    };
    let envelope = run_guarded(&config, out_of_memory, work).unwrap_or_else(|loss| loss.envelope());
    if name == "plot" && dispatch::is_answer(&envelope) {
        return deliver_plot(tool, envelope, out.map(PathBuf::as_path), style);
    }
    show(tool, &envelope, style)
}

/// The problem, from its argument, a file, or else standard input.
fn input(tool: &Tool, matches: &ArgMatches, limit: usize) -> Result<String, (Fault, String)> {
    let name = tool.parameters[0].name;
    let refuse = |message: String| (Fault::BadArgument, message);
    if let Some(text) = matches.get_one::<String>(name).filter(|text| *text != "-") {
        // A problem may start with a minus sign, so clap lets a mistyped flag through.
        let is_flag = text
            .strip_prefix("--")
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        if is_flag && !std::env::args_os().any(|argument| argument == "--") {
            return Err(refuse(format!("unknown flag {text:?}; try --help")));
        }
        return Ok(text.clone());
    }

    let file = matches.try_get_one::<PathBuf>("file").ok().flatten();
    let source = file.map_or("standard input".into(), |path| path.display().to_string());
    let (mut bytes, most) = (Vec::new(), limit as u64 + 3);
    let read = match file {
        Some(path) => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
        None if std::io::stdin().is_terminal() => Ok(0),
        None => std::io::stdin().take(most).read_to_end(&mut bytes),
    };
    read.map_err(|error| refuse(format!("could not read {source}: {error}")))?;
    if bytes.len() > limit + 2 {
        return Err((
            Fault::Limit,
            format!("the input is past the limit of {limit} bytes"),
        ));
    }

    let text =
        decoded(&bytes).ok_or_else(|| refuse(format!("{source} is not UTF-8 or UTF-16 text")))?;
    // The indentation and the line numbers of a script matter.
    match text.trim_end() {
        "" if file.is_some() => Err(refuse(format!("{source} is empty"))),
        "" => Err(refuse(format!(
            "no {name}: give it as an argument or on standard input"
        ))),
        text => Ok(text.to_owned()),
    }
}

fn image_format(out: Option<&PathBuf>, view: View) -> Result<&'static str, String> {
    match (out, view) {
        (Some(path), _)
            if path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("png")) =>
        {
            Ok("png")
        }
        (None, View::Quiet) => Err("-q prints the path of the picture, so it needs -o FILE".into()),
        (None, View::Text) if std::io::stdout().is_terminal() => {
            Err("a picture cannot go to a terminal: give -o FILE, or redirect the output".into())
        }
        _ => Ok("svg"),
    }
}

fn deliver_plot(tool: &Tool, mut envelope: Json, out: Option<&Path>, style: Style) -> Outcome {
    if out.is_none() && style.view == View::Json {
        return show(tool, &envelope, style);
    }
    let picture = dispatch::take_picture(&mut envelope).unwrap_or_default();
    let Some(path) = out else {
        return print(picture);
    };
    std::fs::write(path, &picture)
        .map_err(|error| format!("could not write {}: {error}", path.display()))?;
    envelope["path"] = path.to_string_lossy().into();
    show(tool, &envelope, style)
}
