//! Embeds the engine. It answers each argument, or with the one argument `batch`, JSON Lines on
//! standard input.
//!
//! `cargo run -p axiom-api --example batch 'diff(x^3, x)'`

use std::io::BufRead;
use std::time::Duration;

use axiom_api::{Options, compute, verify};
use serde_json::Value as Json;

fn main() {
    // Any thread will do, but on one with less stack the engine maps a new stack for each request.
    let engine = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(answer_all)
        .expect("a thread starts");
    engine
        .join()
        .expect("a failure is an envelope, not a panic");
}

fn answer_all() {
    let problems: Vec<String> = std::env::args().skip(1).collect();
    if problems != ["batch"] {
        for problem in &problems {
            println!(
                "{}",
                compute(problem, &Options::default())["display"]
                    .as_str()
                    .unwrap_or_default()
            );
        }
        return;
    }
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        let request: Json = serde_json::from_str(&line).unwrap_or_default();
        let mut options: Options = serde_json::from_value(request.clone()).unwrap_or_default();
        options.limits.time = Duration::from_secs(5);
        let method = serde_json::from_value(request["method"].clone()).unwrap_or_default();
        match request["claim"].as_str() {
            Some(claim) => println!("{}", verify(claim, method, &options)),
            None => println!(
                "{}",
                compute(request["problem"].as_str().unwrap_or_default(), &options)
            ),
        }
    }
}
