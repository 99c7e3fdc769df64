//! Paths as people type them, and what the page's picker and its text cells read from disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::failure::{Code, Result};

const MOST_ENTRIES: usize = 2000;
const LARGEST_IMAGE: u64 = 16 << 20;

const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// Whether the name ends in this extension, in any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether the name is that of a file that can be opened.
pub fn is_notebook(path: &Path) -> bool {
    has_extension(path, "ipynb") || has_extension(path, "nb")
}

/// A path that may start with `~`, or from the working folder of this process.
pub fn absolute(path: &str) -> Result<PathBuf> {
    let path = Path::new(path);
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map_or_else(|| path.into(), |(rest, home)| home.join(rest));
    let whole = std::path::absolute(&path)
        .map_err(|error| Code::BadRequest.because(format!("{path:?} is no path: {error}")))?;
    if whole.to_str().is_none() {
        return Err(Code::BadRequest.because(format!("the path {whole:?} is not UTF-8 text")));
    }
    Ok(whole)
}

/// The one name of a file that exists. Links are followed, unless that gives a name that is not
/// UTF-8, which no reply could hold.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize().map_err(|error| {
        let code = match error.kind() {
            ErrorKind::NotFound => Code::FileNotFound,
            _ => Code::OpenFailed,
        };
        code.because(format!("{}: {error}", path.display()))
    })?;
    Ok(if real.to_str().is_some() {
        real
    } else {
        path.into()
    })
}

/// The bytes of a file of at most `largest` bytes.
pub fn read_at_most(path: &Path, largest: u64) -> std::result::Result<Vec<u8>, String> {
    if !std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= largest) {
        return Err(format!("it is not a file of at most {} MiB", largest >> 20));
    }
    std::fs::read(path).map_err(|error| error.to_string())
}

/// The folders and the notebooks in a folder, for the picker. Hidden ones are left out.
pub fn list_folder(path: &str) -> Result {
    let folder = resolved(&absolute(if path.is_empty() { "." } else { path })?)?;
    let entries = std::fs::read_dir(&folder)
        .map_err(|error| Code::OpenFailed.because(format!("{}: {error}", folder.display())))?;

    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for entry in entries.flatten() {
        match entry.file_name().into_string() {
            Ok(name) if name.starts_with('.') => {}
            Ok(name) if entry.path().is_dir() => folders.push(name),
            Ok(name) if is_notebook(&entry.path()) => files.push(name),
            _ => {}
        }
    }

    let is_cut = folders.len().max(files.len()) > MOST_ENTRIES;
    for names in [&mut folders, &mut files] {
        names.sort_by_key(|name| name.to_lowercase());
        names.truncate(MOST_ENTRIES);
    }
    Ok(json!({
        "status": "listed",
        "path": folder,
        "parent": folder.parent(),
        "folders": folders,
        "files": files,
        "truncated": is_cut,
    }))
}

/// The type and the bytes of a picture that a text cell names, from the notebook's own folder.
pub fn image_beside(notebook: &Path, name: &Json) -> Option<(&'static str, Vec<u8>)> {
    let path = notebook
        .parent()?
        .join(Path::new(name.as_str()?))
        .canonicalize()
        .ok()?;
    let (_, kind) = IMAGE_TYPES
        .iter()
        .find(|(extension, _)| has_extension(&path, extension))?;
    // An export holds the picture, so a stranger's notebook must not reach further.
    if !path.starts_with(notebook.parent()?.canonicalize().ok()?) {
        return None;
    }
    Some((kind, read_at_most(&path, LARGEST_IMAGE).ok()?))
}
