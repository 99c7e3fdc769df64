//! The binary's exit codes and streams. The tests in frontends/tests drive its servers.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

/// The exit code, standard output and standard error.
fn run_as(name: &str, arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_axiom"));
    command
        .arg0(name)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let done = child.wait_with_output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

fn run(arguments: &[&str]) -> (i32, String, String) {
    run_as("axiom", arguments, b"")
}

#[test]
fn answers_go_to_standard_output() {
    for (arguments, code, output) in [
        (&["compute", "-q", "diff(x^3,x)"][..], 0, "3*x^2\n"),
        (&["compute", "-2^2", "-q"], 0, "-4\n"),
        (&["compute", "-q", "--", "--x"], 0, "x\n"),
        (
            &[
                "compute",
                "-q",
                "--domain",
                "numeric",
                "--precision",
                "4",
                "pi",
            ],
            0,
            "3.142\n",
        ),
        (&["verify", "-q", "(x+1)^2 = x^2+2x+1"], 0, "true\n"),
        (&["verify", "-q", "(x+1)^2 = x^2+1"], 2, "false\n"),
        (&["-V"], 0, concat!(env!("CARGO_PKG_VERSION"), "\n")),
    ] {
        assert_eq!(
            run(arguments),
            (code, output.into(), String::new()),
            "{arguments:?}"
        );
    }
}

#[test]
fn failures_exit_with_1_and_leave_standard_output_empty() {
    for (arguments, complaint) in [
        (
            &["compute", "1 + 1/0"][..],
            "division by zero\n  1 + 1/0\n       ^^",
        ),
        (&["compute", "--json", "1/0"], r#""code":"undefined""#),
        (&["compute", "9^9^9^9"], "limit"),
        (&["compute"], "no problem"),
        (&["compute", "--jsno"], "unknown flag"),
        (&["compute", "--json", "-q", "1"], "cannot be used with"),
        (
            &["compute", "--timeout-seconds", "soon", "1"],
            "--timeout-seconds must be a number",
        ),
        (
            &["compute", "--max-input-length", "3", "1+2+3"],
            "the limit is 3",
        ),
        (&["verify", "-q", "0/0 = 1"], "Error"),
        (
            &["plot", "x", "--x-min", "3", "--x-max", "-3"],
            "x_min (3.0) must be less than x_max (-3.0)",
        ),
        (&["plot", "x", "-q"], "needs -o"),
        (&["frobnicate"], "frobnicate"),
    ] {
        let (code, output, errors) = run(arguments);
        assert_eq!((code, output.as_str()), (1, ""), "{arguments:?}");
        assert!(errors.contains(complaint), "{arguments:?}: {errors}");
    }
}

#[test]
fn standard_input_may_come_from_windows() {
    for input in [
        &b"\xef\xbb\xbf1 + 2\r\n"[..],
        b"\xff\xfe1\0+\x002\0\r\0\n\0",
    ] {
        assert_eq!(run_as("axiom", &["compute", "-q"], input).1, "3\n");
    }
}

#[test]
fn the_name_axiom_math_keeps_its_shapes() {
    assert_eq!(
        run_as("axiom-math", &["compute", "-q", "{[6, 4]}"], b"").1,
        "(6, 4)\n"
    );
}

#[test]
fn a_batch_answers_each_line_whatever_the_others_do() {
    let input = b"{\"problem\":\"1+1\",\"id\":7}\r\nnonsense\n\xff\n\
        {\"problem\":\"9^9^9^9\"}\n{\"claim\":\"1=2\"}";
    let (code, output, _) = run_as("axiom", &["batch"], input);
    let replies: Vec<Json> = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let codes: Vec<_> = replies
        .iter()
        .map(|reply| reply["error"]["code"].as_str().unwrap_or("none"))
        .collect();
    assert_eq!(
        (code, codes),
        (
            0,
            vec!["none", "bad_argument", "bad_argument", "limit", "none"]
        )
    );
    assert_eq!(
        (&replies[0]["display"], &replies[0]["id"]),
        (&"2".into(), &7.into())
    );
    assert_eq!(replies[4]["verified"], false);
}

#[test]
fn a_batch_keeps_replies_whole_that_are_longer_than_one_read() {
    let ids: Vec<String> = (0..6)
        .map(|padding| "a".repeat(padding) + &"√".repeat(500 * padding))
        .collect();
    let input: String = ids
        .iter()
        .map(|id| format!("{{\"problem\":\"1\",\"id\":\"{id}\"}}\n"))
        .collect();
    let (_, output, _) = run_as("axiom", &["batch"], input.as_bytes());
    let replies: Vec<Json> = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        replies
            .iter()
            .map(|reply| reply["id"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ids
    );
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_costs_one_clear_error() {
    let (code, _, errors) = run(&["compute", "--memory-limit-mb", "16", "1..4000000"]);
    assert!(
        code == 1 && errors.contains("memory limit of 16 MB"),
        "{errors}"
    );
    let input = b"{\"problem\":\"1..4000000\"}\n{\"problem\":\"6*7\"}\n";
    let (_, output, _) = run_as("axiom", &["batch", "--memory-limit-mb", "16"], input);
    let lines: Vec<_> = output.lines().collect();
    assert!(
        lines[0].contains("memory limit of 16 MB") && lines[1].contains(r#""display":"42""#),
        "{output}"
    );
}

#[test]
fn the_prompt_remembers_definitions_and_the_last_answer() {
    let (_, output, errors) = run_as(
        "axiom",
        &["repl"],
        b"a := 6\n1/0\na*7\nans + 1\nverify(a = 6)\n",
    );
    assert!(output.starts_with("6\n42\n43\nVerified: TRUE"), "{output}");
    assert!(errors.contains("division by zero"));
}

#[test]
fn a_client_set_up_is_in_that_clients_format() {
    let entry = |arguments: &[&str]| {
        let file: Json = serde_json::from_str(&run(arguments).1).unwrap();
        file["mcpServers"]["axiom"].clone()
    };
    let program = std::fs::canonicalize(env!("CARGO_BIN_EXE_axiom")).unwrap();
    assert_eq!(
        entry(&["config", "cursor"]),
        serde_json::json!({ "command": program, "args": ["mcp", "--replies", "compact"] })
    );
    assert_eq!(
        run(&["config", "codex", "--replies", "full"]).1,
        format!(
            "[mcp_servers.axiom]\ncommand = {program:?}\nargs = [\"mcp\",\"--replies\",\"full\"]\n"
        )
    );

    let (code, output, errors) = run(&["config", "cursor", "--tools", "nonsense"]);
    assert_eq!((code, output.as_str()), (1, ""));
    assert!(errors.contains("--tools must be engine"), "{errors}");

    for (url, is_plain) in [
        ("http://math.example/mcp", true),
        ("https://math.example/mcp", false),
    ] {
        let bridge = entry(&["config", "claude-desktop", "--url", url]);
        assert_eq!(
            bridge["args"].to_string().contains("--allow-http"),
            is_plain
        );
        assert_eq!(bridge["env"]["PATH"], std::env::var("PATH").unwrap());
    }
    assert!(
        run(&["config", "claude-code", "--url", "https://math.example/mcp"])
            .1
            .contains("Bearer ${AXIOM_TOKEN}")
    );
    assert!(run(&["completions", "bash"]).1.contains("--x-min"));
}
