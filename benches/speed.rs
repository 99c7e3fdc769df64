//! Times parsing, evaluation and round trips through the binary.
//!
//! `cargo build --release && cargo bench -p axiom-benches`. `AXIOM_BINARY` names another binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use axiom_api::{Options, compute};
use divan::Bencher;
use serde_json::{Value as Json, json};

const PROBLEMS: &[&str] = &[
    "(16 - 3 - 4)*2/3",
    "diff(x^3*sin(x), x)",
    "factor(x^6 - 1)",
    "solve(x^2 - 5x + 6 = 0, x)",
    "integrate(sin(x)^3, x)",
];

fn main() {
    // With less stack, the engine would map a new one for each request.
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(divan::main)
        .unwrap()
        .join()
        .unwrap();
}

struct Names(Vec<&'static str>);

impl axiom_grammar::Vocabulary for Names {
    fn is_function(&self, name: &str) -> bool {
        self.0.binary_search(&name).is_ok()
    }
}

#[divan::bench(args = PROBLEMS)]
fn parse(bencher: Bencher, problem: &str) {
    let names = Names(axiom_api::names());
    bencher.bench_local(|| axiom_grammar::parse(problem, &names).unwrap());
}

fn answer(problem: &str) {
    let envelope = compute(problem, &Options::default());
    assert_eq!(envelope["success"], true, "{}", envelope["display"]);
}

#[divan::bench(args = PROBLEMS)]
fn evaluate(problem: &str) {
    answer(problem);
}

/// Sends `greeting`, which gets one line back, and then times `request` and its reply.
fn round_trips(bencher: Bencher, subcommand: &str, greeting: &[Json], request: Json) {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/axiom");
    let mut command =
        Command::new(std::env::var("AXIOM_BINARY").unwrap_or_else(|_| default.into()));
    let mut server = command
        .arg(subcommand)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("build axiom first");
    let (mut input, mut output) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()),
    );
    let mut exchange = move |lines: &str| {
        let mut reply = String::new();
        input.write_all(lines.as_bytes()).unwrap();
        output.read_line(&mut reply).unwrap();
        reply
    };
    exchange(
        &greeting
            .iter()
            .map(|message| format!("{message}\n"))
            .collect::<String>(),
    );
    let request = format!("{request}\n");
    bencher.bench_local(move || assert!(exchange(&request).contains(r#""display":"42""#)));
    server.wait().unwrap();
}

#[divan::bench(sample_count = 2000)]
fn batch_round_trip(bencher: Bencher) {
    round_trips(
        bencher,
        "batch",
        &[json!({ "problem": "1" })],
        json!({ "problem": "6*7" }),
    );
}

#[divan::bench(sample_count = 2000)]
fn mcp_round_trip(bencher: Bencher) {
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } });
    let greeting = [
        json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
    ];
    let call = json!({ "name": "compute", "arguments": { "problem": "6*7" } });
    round_trips(
        bencher,
        "mcp",
        &greeting,
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call }),
    );
}
