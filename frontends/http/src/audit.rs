//! The audit log, which has a line for each change of the client file, and for nothing else.
//!
//! A change is drafted beside the client file, logged, and then moved into place. A failure at any
//! step takes the line back. If the writer is killed, its draft stays behind, and by that the next
//! writer knows to take the line back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use axiom_common::{crypto, files, unix};
use serde_json::Value as Json;

/// The key of a record that holds the hash of the client file after the change.
const HASH: &str = "file_sha256";

/// How much of the log is searched for its last line.
const TAIL_BYTES: u64 = 1 << 20;

/// Replaces `file` and logs `record`, or does neither. Call it under the lock of `file`.
pub fn commit(file: &Path, contents: &[u8], log: &Path, mut record: Json) -> Result<(), String> {
    let about_log = |error: io::Error| format!("{}: {error}", log.display());
    let about_file = |error: io::Error| format!("{}: {error}", file.display());
    let target = files::target(file).map_err(about_file)?;
    let draft = target.with_added_extension("draft");

    let log = unix::options_with_mode(0o640)
        .create(true)
        .read(true)
        .append(true)
        .open(log);
    // Several client files may share one log.
    let mut log = log
        .and_then(|log| log.lock().map(|()| log))
        .map_err(about_log)?;
    take_back_unfinished(&log, &draft).map_err(about_log)?;

    let length = log.metadata().map_err(about_log)?.len();
    record[HASH] = crypto::digest(contents).into();
    let outcome = files::draft(&target, &draft, contents)
        .map_err(about_file)
        .and_then(|()| append(&mut log, &record).map_err(about_log))
        .and_then(|()| fs::rename(&draft, &target).map_err(about_file));
    if outcome.is_err() {
        let _ = log.set_len(length);
        let _ = fs::remove_file(&draft);
        return outcome;
    }

    // The change is in force, whether or not this succeeds.
    let _ = files::sync_folder_of(&target);
    Ok(())
}

/// The end of the log, and the offset at which that starts.
fn tail(log: &File) -> io::Result<(Vec<u8>, u64)> {
    let length = log.metadata()?.len();
    let start = length.saturating_sub(TAIL_BYTES);
    let mut bytes = vec![0; (length - start) as usize];
    unix::read_exact_at(log, &mut bytes, start)?;
    Ok((bytes, start))
}

/// A line that something else left unfinished is ended first, so that it spoils no record.
fn append(log: &mut File, record: &Json) -> io::Result<()> {
    let is_torn = tail(log)?.0.last().is_some_and(|last| *last != b'\n');
    let separator = if is_torn { "\n" } else { "" };
    log.write_all(format!("{separator}{record}\n").as_bytes())?;
    log.sync_data()
}

/// Removes the draft of a writer that was killed, and its record if it got that far.
fn take_back_unfinished(log: &File, draft: &Path) -> io::Result<()> {
    let Ok(drafted) = fs::read(draft) else {
        return Ok(());
    };
    let (bytes, start) = tail(log)?;
    let lines = bytes.trim_ascii_end();
    let last = lines
        .iter()
        .rposition(|byte| *byte == b'\n')
        .map_or(0, |end| end + 1);

    let record: Json = serde_json::from_slice(&lines[last..]).unwrap_or_default();
    let in_force = fs::read(draft.with_extension("")).unwrap_or_default();
    if record[HASH] == crypto::digest(&drafted) && drafted != in_force {
        log.set_len(start + last as u64)?;
    }
    fs::remove_file(draft)
}
