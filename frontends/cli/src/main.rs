//! The `axiom` command.

use std::io::BufRead;

use axiom_api::{Options, compute};
use serde_json::Value as Json;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|command| command == "compute") {
        for problem in arguments[1..].iter().filter(|argument| *argument != "-q") {
            println!("{}", compute(problem, &Options::default())["display"].as_str().unwrap_or_default());
        }
        return;
    }
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        let request: Json = serde_json::from_str(&line).unwrap_or_default();
        let mut options: Options = serde_json::from_value(request.clone()).unwrap_or_default();
        options.limits.time = std::time::Duration::from_secs(5);
        println!("{}", compute(request["problem"].as_str().unwrap_or_default(), &options));
    }
}
