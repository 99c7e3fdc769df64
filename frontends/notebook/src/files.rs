//! Creating, opening, saving and closing notebooks.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axiom_common::crypto::digest;
use axiom_common::files::replace;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::document::Document;
use crate::failure::{Code, Result};
use crate::mathematica;
use crate::notebook::{Header, Notebook};
use crate::runs::Runner;
use crate::workspace::{Actor, Workspace};

const LARGEST_FILE: u64 = 64 << 20;

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn absolute(path: &str) -> Result<PathBuf> {
    let in_home = path
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.unwrap_or_else(|| path.into());
    if !path.is_absolute() {
        return Err(Code::BadRequest.because("the path must be absolute"));
    }
    Ok(path)
}

/// The document, the digest of its file, and the warnings.
fn read(path: &Path, name: &str) -> std::result::Result<(Document, String, Vec<String>), String> {
    if !std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) {
        return Err(format!(
            "it is not a file of at most {} MiB",
            LARGEST_FILE >> 20
        ));
    }
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let text = axiom_common::files::decoded(&bytes).ok_or("it is not UTF-8 or UTF-16 text")?;
    if has_extension(path, "nb") {
        let (cells, warnings) = mathematica::import(&text)?;
        return Ok((Document::new(name, cells), digest(bytes), warnings));
    }

    let json =
        serde_json::from_str(&text).map_err(|error| format!("it is not valid JSON: {error}"))?;
    let document = Document::read(&json)?;
    let mut warnings = Vec::new();
    if let Some(kernel) = json["metadata"]["kernelspec"]["name"].as_str()
        && kernel != "axiom"
    {
        warnings.push(format!(
            "it was written for the kernel {kernel:?}, but runs on Axiom here"
        ));
    }
    Ok((document, digest(bytes), warnings))
}

/// As Jupyter writes it, so that a notebook under version control shows only its real changes.
fn formatted(notebook: &Json) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = serde_json::Serializer::with_formatter(
        &mut bytes,
        serde_json::ser::PrettyFormatter::with_indent(b" "),
    );
    notebook
        .serialize(&mut writer)
        .expect("a notebook is plain data");
    bytes.push(b'\n');
    bytes
}

impl Workspace {
    /// Puts a notebook in the workspace, in place of any with the same id.
    fn add(&self, actor: Actor, header: Header, document: Document, status: &str) -> Result {
        let mut state = self.state();
        let runner = state.notebook(&header.id).map_or_else(
            |_| Arc::new(Runner::new(self.config.clone())),
            |old| old.runner.clone(),
        );
        let notebook = Notebook {
            header,
            document,
            runner,
        };
        notebook.keep_copy(&self.recovery)?;
        let (id, reply) = (notebook.header.id.clone(), notebook.summary());
        state.activate(actor, &id);
        if notebook.header.visible {
            state.in_front = Some(id.clone());
        }
        match state.notebook(&id) {
            Ok(old) => *old = notebook,
            Err(_) => state.notebooks.push(notebook),
        }
        self.announce();
        Ok(json!({ "status": status, "notebook_id": id, "notebook": reply }))
    }

    /// Opens a new, empty notebook.
    pub fn create(&self, actor: Actor, title: &str) -> Result {
        let title = title.trim();
        if title.is_empty() || title.chars().count() > 200 || title.contains(char::is_control) {
            return Err(Code::BadRequest.because("a title is one line of 1 to 200 characters"));
        }
        self.add(
            actor,
            Header::new(title),
            Document::new(title, Vec::new()),
            "created",
        )
    }

    /// Opens a file. One that is already open keeps its id and its permissions, and is read again
    /// only if that loses nothing.
    pub fn open(&self, actor: Actor, path: &str, visible: bool) -> Result {
        let given = absolute(path)?;
        let path = given.canonicalize().map_err(|error| {
            let code = if error.kind() == ErrorKind::NotFound {
                Code::FileNotFound
            } else {
                Code::OpenFailed
            };
            code.because(format!("{}: {error}", given.display()))
        })?;
        if !has_extension(&path, "ipynb") && !has_extension(&path, "nb") {
            return Err(Code::BadRequest.because("only .ipynb and .nb files can be opened"));
        }

        let status = if visible { "opened" } else { "opened_hidden" };
        let is_this = |notebook: &&Notebook| {
            [&notebook.header.path, &notebook.header.imported_from].contains(&&Some(path.clone()))
        };
        let open = self.state().notebooks.iter().find(is_this).cloned();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let fresh = read(&path, &name)
            .map_err(|cause| Code::OpenFailed.because(format!("{}: {cause}", path.display())));

        let (header, document, warnings) = match (open, fresh) {
            (Some(open), fresh)
                if open.header.is_unsaved || open.header.path.as_ref() != Some(&path) =>
            {
                let differs = open.header.path.as_ref() == Some(&path)
                    && fresh.ok().map(|fresh| fresh.1) != open.header.file_digest;
                let warning = differs.then(|| {
                    "the file has changed on disk, \
                     but the open notebook has unsaved changes and is kept"
                        .into()
                });
                (open.header, open.document, warning.into_iter().collect())
            }

            (open, fresh) => {
                let (document, file_digest, warnings) = fresh?;
                let mut header = open
                    .as_ref()
                    .map_or_else(|| Header::new(&name), |open| open.header.clone());
                let unchanged =
                    open.filter(|open| open.header.file_digest.as_ref() == Some(&file_digest));
                if has_extension(&path, "nb") {
                    header.imported_from = Some(path);
                } else {
                    header.path = Some(path);
                    header.file_digest = Some(file_digest);
                    header.is_unsaved = false;
                }
                (
                    header,
                    unchanged.map_or(document, |open| open.document),
                    warnings,
                )
            }
        };

        let mut reply = self.add(actor, Header { visible, ..header }, document, status)?;
        reply["warnings"] = warnings.into();
        Ok(reply)
    }

    /// A name that no file has: beside an imported file, or else in our own folder.
    fn unused_path(&self, header: &Header) -> PathBuf {
        let own = || self.recovery.with_file_name("notebooks");
        let folder = header
            .imported_from
            .as_ref()
            .and_then(|file| file.parent())
            .map_or_else(own, Into::into);
        let safe = |character: char| {
            if character.is_alphanumeric() || " _-".contains(character) {
                character
            } else {
                '_'
            }
        };
        let stem: String = header.name.chars().take(60).map(safe).collect();
        let mut paths = (1..).map(|count| {
            folder.join(if count == 1 {
                format!("{stem}.ipynb")
            } else {
                format!("{stem}-{count}.ipynb")
            })
        });
        paths
            .find(|path| path.symlink_metadata().is_err())
            .expect("the names never end")
    }

    /// Writes a notebook to its file. Only the person can give another path, or agree to overwrite.
    pub fn save(&self, id: &str, other_path: Option<&str>, overwrite: bool) -> Result {
        self.change(id, |notebook| {
            let header = &mut notebook.header;
            let path = other_path
                .map(absolute)
                .transpose()?
                .or(header.path.clone())
                .unwrap_or_else(|| self.unused_path(header));
            let path = path.canonicalize().unwrap_or(path);
            if !has_extension(&path, "ipynb") {
                return Err(Code::BadRequest.because("a notebook is saved as an .ipynb file"));
            }

            let failed = |error: std::io::Error| {
                Code::InternalError.because(format!("could not save {}: {error}", path.display()))
            };
            if path.exists() && !overwrite {
                let is_ours = header.path.as_ref() == Some(&path)
                    && Some(digest(std::fs::read(&path).map_err(failed)?)) == header.file_digest;
                if !is_ours {
                    let message = "is not the file that was opened or last saved; \
                        only the person can overwrite it";
                    return Err(Code::FileChanged.because(format!("{} {message}", path.display())));
                }
            }

            let bytes = formatted(&notebook.document.written());
            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| replace(&path, &bytes))
                .map_err(failed)?;
            let path = path.canonicalize().map_err(failed)?;
            header.path = Some(path);
            header.file_digest = Some(digest(bytes));
            header.is_unsaved = false;
            Ok(json!({ "status": "saved", "path": header.path }))
        })
    }

    /// Closes a notebook and removes its recovery copy. Unsaved changes need `discard`.
    pub fn close(&self, id: &str, discard: bool) -> Result {
        let mut state = self.state();
        let notebook = state.notebook(id)?;
        if notebook.header.is_unsaved && !discard {
            return Err(Code::BadRequest.because("the notebook has unsaved changes"));
        }
        notebook.runner.abort();
        let _ = std::fs::remove_file(notebook.recovery_path(&self.recovery));
        state.notebooks.retain(|notebook| notebook.header.id != id);
        state.closed.insert(id.into());
        self.announce();
        Ok(json!({ "status": "closed" }))
    }
}
