//! Names every item that `axiom-api` has released, with its type. None of them may change.

use std::fmt::Debug;
use std::time::Duration;

use axiom_api::dispatch::{
    self, Content, Fault, Kind, Lookup, Parameter, Printed, Prompt, Reply, Settings, Style, Tool,
    ToolSet, View,
};
use axiom_api::{Domain, Limits, Method, Options, Session};
use serde_json::{Value as Json, json};

fn is_comparable<T: Clone + Debug + PartialEq + Send + Sync>() {}
fn is_choice<T: Copy + Debug + Eq>(_variants: &[T]) {}

/// Also needs `Default`, `Serialize` and `Deserialize`.
macro_rules! assert_round_trip {
    ($($type:ty),*) => {$(
        let saved = serde_json::to_value(<$type>::default()).unwrap();
        assert_eq!(serde_json::from_value::<$type>(saved).unwrap(), <$type>::default());
    )*};
}

#[test]
fn functions_and_sessions() {
    fn is_shareable<T: Clone + Default + Send + Sync>() {}
    is_shareable::<Session>();

    let compute: fn(&str, &Options) -> Json = axiom_api::compute;
    let verify: fn(&str, Method, &Options) -> Json = axiom_api::verify;
    let names: fn() -> Vec<&'static str> = axiom_api::names;
    let options = Options::default();
    assert_eq!(compute("1 + 1", &options)["display"], "2");
    assert_eq!(verify("1 = 1", Method::Both, &options)["verified"], true);
    assert!(names().contains(&"solve"));

    let compute: fn(&mut Session, &str, &Options) -> Json = Session::compute;
    let verify: fn(&Session, &str, Method, &Options) -> Json = Session::verify;
    let mut session = Session::new();
    compute(&mut session, "a := 2", &options);
    assert_eq!(
        verify(&session, "a = 2", Method::Both, &options)["verified"],
        true
    );
    assert!(session.names().any(|name: &str| name == "a"));
}

#[test]
fn options_and_settings() {
    is_choice(&[
        Domain::Real,
        Domain::Complex,
        Domain::Numeric,
        Domain::Exact,
    ]);
    is_choice(&[Method::Both, Method::Numeric, Method::Symbolic]);
    is_comparable::<(Options, Limits, Settings)>();
    assert_round_trip!(Domain, Method, Options, Limits, Settings);

    let Options {
        domain,
        precision,
        steps,
        limits,
        ..
    } = Options::default();
    assert_eq!((domain, precision, steps), (Domain::Real, 10u32, false));
    let Limits {
        input_bytes,
        nesting,
        time,
        precision,
        matrix_side,
        result_characters,
        ..
    } = limits;
    assert_eq!(
        [input_bytes, nesting, matrix_side, result_characters],
        [1usize << 20, 256, 500, 100_000]
    );
    assert_eq!((time, precision), (Duration::from_secs(10), 10_000u32));

    let Settings {
        limits,
        image_format,
        data_points,
        list_items,
        ..
    } = Settings::default();
    assert_eq!((limits, image_format), (Limits::default(), None::<String>));
    assert_eq!([data_points, list_items], [None::<usize>; 2]);
}

#[test]
fn tools() {
    is_choice(&[ToolSet::Engine, ToolSet::Calculator, ToolSet::Notebook]);
    is_choice(&[
        Kind::Text,
        Kind::Count,
        Kind::Number,
        Kind::Flag,
        Kind::Choice(&["a"]),
        Kind::Data,
        Kind::Bindings,
    ]);
    let find: fn(&str) -> Option<&'static Tool> = dispatch::find;
    let tool = find("compute").unwrap();
    assert!(dispatch::tools().any(|known: &'static Tool| known.name == tool.name));

    let &Tool {
        name,
        description,
        set,
        parameters,
        read_only,
        ..
    } = tool;
    let _: (&'static str, &'static [Parameter]) = (description, parameters);
    assert_eq!((name, set, read_only), ("compute", ToolSet::Engine, true));
    let Parameter {
        name,
        kind,
        required,
        description,
        ..
    } = parameters[0];
    let _: &'static str = description;
    assert_eq!((name, kind, required), ("problem", Kind::Text, true));

    let _: fn(&Tool, &Json, &Settings, &mut Session) -> Json = Tool::call;
    let _: fn(&Tool, &Json) -> Result<Json, String> = Tool::check;
    let _: [fn(&Tool) -> Json; 2] = [Tool::input_schema, Tool::output_schema];
    let _: fn(&Tool, &Json, Json) -> Reply = Tool::reply;
    let _: fn(&Tool, &Json, Style) -> Printed = Tool::printed;
}

#[test]
fn envelopes_and_replies() {
    is_choice(&[
        Fault::BadArgument,
        Fault::Limit,
        Fault::Timeout,
        Fault::Busy,
        Fault::Internal,
    ]);
    is_choice(&[
        View::default(),
        View::Text,
        View::Latex,
        View::Json,
        View::Quiet,
        View::Brief,
    ]);
    is_comparable::<(Content, Printed)>();
    let _: fn(Fault, &str, Option<&str>) -> Json = dispatch::failure;
    let _: fn(&Json) -> bool = dispatch::is_answer;
    let _: fn(&mut Json) -> Option<Vec<u8>> = dispatch::take_picture;
    let _: fn(&Reply) -> String = Reply::text;
    let _ = [
        Content::Image {
            mime_type: "image/png",
            data: String::new(),
        },
        Content::Drawing(String::new()),
    ];

    let answer_line: fn(&str, &Settings) -> Json = dispatch::answer_line;
    let envelope = answer_line(r#"{"problem": "1 + 1"}"#, &Settings::default());
    let tool = dispatch::find("compute").unwrap();
    let Reply {
        content,
        structured,
        is_error,
        ..
    } = tool.reply(&json!({}), envelope.clone()).clone();
    assert_eq!(
        (&content[0], &structured, is_error),
        (&Content::Text("Result: 2".into()), &envelope, false)
    );

    let mut style = Style::default();
    let _: [bool; 3] = [
        style.axiom_math_shapes,
        style.colour_output,
        style.colour_errors,
    ];
    style.view = View::Quiet;
    let Printed {
        output,
        errors,
        exit_code,
        ..
    } = tool.printed(&envelope, style);
    assert_eq!(
        (output, errors, exit_code),
        ("2\n".to_owned(), String::new(), 0u8)
    );
}

#[test]
fn cells_and_prompts() {
    let _: fn(&str) -> &'static Tool = dispatch::tool_of_cell;
    let _: fn(&str) -> bool = dispatch::may_define;
    let _: fn(&str, &Settings, &mut Session) -> Json = dispatch::run_cell;
    let _: fn(&str) -> (usize, Vec<String>) = dispatch::complete;
    let _: fn(&str, &Json, u64) -> Vec<Json> = dispatch::cell_outputs;
    let _: fn(&[ToolSet]) -> String = dispatch::instructions;
    let _: fn(&Prompt, &Json) -> Result<String, String> = Prompt::message;

    is_comparable::<Lookup>();
    match dispatch::look_up("sort") {
        Lookup::Found {
            name,
            usage,
            options,
        } => {
            assert!(usage.starts_with(&name));
            assert_eq!(options, ["key", "reverse"]);
        }
        Lookup::Similar(names) => panic!("only {names:?} were found"),
    }

    let &Prompt {
        name,
        description,
        set,
        arguments,
        ..
    } = dispatch::prompts().next().unwrap();
    type Arguments = &'static [(&'static str, &'static str, Option<&'static str>)];
    let _: (&'static str, Arguments) = (description, arguments);
    assert_eq!((name, set), ("solve-step-by-step", ToolSet::Engine));
}
