//! `--data NAME=FILE`. Only the command line reads a file; the engine is given its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use axiom_api::dispatch::Fault;
use axiom_common::files::decoded;
use axiom_workers::Config;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Map, Value as Json};

/// Local files raise the input limit as far as this.
const MAX_BYTES: usize = 100 << 20;

/// What a byte of a table may come to take, as text in several hands and then as exact numbers.
const MEMORY_FOR_A_BYTE: usize = 40;

/// Each of this many bytes adds a second to the time limit.
const BYTES_FOR_A_SECOND: usize = 2 << 20;

pub fn flag() -> Arg {
    Arg::new("data")
        .long("data")
        .value_name("NAME=FILE")
        .action(ArgAction::Append)
        .help("Read a CSV file, so that NAME.price is one of its columns")
}

/// The argument `data`, if there are tables. It raises the limits to hold them.
pub fn tables(matches: &ArgMatches, config: &mut Config) -> Result<Option<Json>, (Fault, String)> {
    let refuse = |message: String| (Fault::BadArgument, message);
    let limit = config.settings.limits.input_bytes.max(MAX_BYTES);
    let (mut tables, mut total) = (Map::new(), 0);

    for given in matches.get_many::<String>("data").into_iter().flatten() {
        let stem = || Some((Path::new(given).file_stem()?.to_str()?, given.as_str()));
        let (name, path) = given
            .split_once('=')
            .or_else(stem)
            .ok_or_else(|| refuse("write --data NAME=FILE".into()))?;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(format!("could not read {path}: {error}")))?;
        if total + bytes.len() > limit {
            return Err((
                Fault::Limit,
                format!("{path} takes the tables past the limit of {limit} bytes"),
            ));
        }

        let text = decoded(&bytes).ok_or_else(|| {
            refuse(format!(
                "{path} is not UTF-8 or UTF-16 text: save it as CSV in UTF-8"
            ))
        })?;
        total += text.len();
        if tables.insert(name.to_owned(), text.into()).is_some() {
            return Err(refuse(format!("two tables are named {name}")));
        }
    }

    config.settings.limits.input_bytes = config.settings.limits.input_bytes.max(total);
    config.settings.limits.time += Duration::from_secs((total / BYTES_FOR_A_SECOND) as u64);
    config.memory_megabytes += ((total * MEMORY_FOR_A_BYTE) >> 20) as u64;
    Ok((!tables.is_empty()).then(|| tables.into()))
}
