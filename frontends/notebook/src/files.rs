//! Creating, opening, saving, renaming and closing notebooks.

use std::path::{Path, PathBuf};

use axiom_common::crypto::digest;
use axiom_common::files::{decoded, replace_document};
use serde_json::json;

use crate::document::Document;
use crate::failure::{Code, Result};
use crate::history::Author;
use crate::mathematica;
use crate::notebook::{Header, Notebook};
use crate::paths::{absolute, has_extension, is_notebook, read_at_most, resolved};
use crate::runs::Runner;
use crate::workspace::Workspace;

/// The largest file that is opened.
pub const LARGEST_FILE: u64 = 64 << 20;

/// The notebook that the page offers to a new user.
const EXAMPLES: &str = include_str!("../page/examples.ipynb");

/// A file that has been read.
struct Contents {
    document: Document,
    digest: String,
    warnings: Vec<String>,
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn parse(path: &Path, bytes: &[u8]) -> std::result::Result<Contents, String> {
    let text = decoded(bytes).ok_or("it is not UTF-8 or UTF-16 text")?;
    let (document, warnings) = if has_extension(path, "nb") {
        let (cells, warnings) = mathematica::import(&text)?;
        (Document::new(&stem(path), cells), warnings)
    } else {
        let document = Document::read(&text)?;
        let other_kernel = document.kernel_name().filter(|kernel| kernel != "axiom");
        let warning = other_kernel.map(|kernel| {
            format!("it was written for the kernel {kernel:?}, but runs on Axiom here")
        });
        (document, Vec::from_iter(warning))
    };
    Ok(Contents {
        document,
        digest: digest(bytes),
        warnings,
    })
}

fn read(path: &Path) -> Result<Contents> {
    read_at_most(path, LARGEST_FILE)
        .and_then(|bytes| parse(path, &bytes))
        .map_err(|cause| Code::OpenFailed.because(format!("{}: {cause}", path.display())))
}

fn require_notebook(path: &Path) -> Result<()> {
    if is_notebook(path) {
        return Ok(());
    }
    Err(Code::BadRequest.because("only .ipynb and .nb files can be opened"))
}

fn checked_title(title: &str) -> Result<&str> {
    let title = title.trim();
    if title.is_empty() || title.chars().count() > 200 || title.contains(char::is_control) {
        return Err(Code::BadRequest.because("a title is one line of 1 to 200 characters"));
    }
    Ok(title)
}

/// A title as the name of a file, less its extension.
fn file_stem_for(title: &str) -> String {
    let safe = |part: char| {
        if part.is_alphanumeric() || " _-".contains(part) {
            part
        } else {
            '_'
        }
    };
    title.chars().take(60).map(safe).collect()
}

/// Whether the file of a notebook still holds what was last read from it or written to it.
fn is_as_saved(header: &Header) -> bool {
    let bytes = header.path.as_ref().map(std::fs::read);
    bytes.and_then(|bytes| bytes.ok()).map(digest) == header.file_digest
}

/// Reads the file of an open notebook again, if that loses nothing. Returns the warnings.
fn reload(notebook: &mut Notebook, path: &Path) -> Result<Vec<String>> {
    if notebook.header.path.as_deref() != Some(path) {
        return Ok(Vec::new());
    }
    let (fresh, known) = (read(path), notebook.header.file_digest.as_ref());
    let is_changed = fresh.as_ref().ok().map(|fresh| &fresh.digest) != known;
    if notebook.header.is_unsaved {
        let warning =
            "the file has changed on disk, but the open notebook has unsaved changes and is kept";
        return Ok(Vec::from_iter(is_changed.then(|| warning.into())));
    }

    let fresh = fresh?;
    if is_changed {
        notebook.adopt(fresh.document);
        notebook.header.file_digest = Some(fresh.digest);
    }
    Ok(fresh.warnings)
}

impl Workspace {
    /// Puts a new notebook in the workspace, and returns its id.
    fn add(&self, mut header: Header, document: Document) -> Result<String> {
        let mut state = self.state();
        header.denied.extend(state.shared_denials());
        let notebook = Notebook::new(header, document, Runner::new(self.config.clone()));
        notebook.keep_copy(&self.recovery)?;

        let id = notebook.header.id.clone();
        state.notebooks.push(notebook);
        Ok(id)
    }

    /// Turns the caller and the page to a notebook that has just been created or opened.
    fn present(&self, actor: &Author, id: &str, status: &str, warnings: Vec<String>) -> Result {
        let mut state = self.state();
        state.activate(actor, id);
        if state.notebook(id)?.header.visible {
            state.in_front = Some(id.into());
        }
        self.announce();
        let summary = state.summary(id);
        Ok(json!({
            "status": status,
            "notebook_id": id,
            "notebook": summary,
            "warnings": warnings,
        }))
    }

    /// Opens a new, empty notebook.
    pub fn create(&self, actor: &Author, title: &str) -> Result {
        let title = checked_title(title)?;
        let id = self.add(Header::new(title), Document::new(title, Vec::new()))?;
        self.present(actor, &id, "created", Vec::new())
    }

    /// Opens a new copy of the examples.
    pub fn create_examples(&self) -> Result {
        self.import("Welcome.ipynb", EXAMPLES.as_bytes())
    }

    /// Opens a copy of a file whose place is not known, as when a browser sends it.
    pub fn import(&self, name: &str, bytes: &[u8]) -> Result {
        let path = Path::new(name);
        require_notebook(path)?;
        let contents = parse(path, bytes)
            .map_err(|cause| Code::OpenFailed.because(format!("{name}: {cause}")))?;
        let id = self.add(Header::new(checked_title(&stem(path))?), contents.document)?;
        self.present(&Author::Person, &id, "opened", contents.warnings)
    }

    /// Opens a file. One that is already open keeps its id, its history and its permissions.
    pub fn open(&self, actor: &Author, path: &str, visible: bool) -> Result {
        let path = resolved(&absolute(path)?)?;
        require_notebook(&path)?;
        let status = if visible { "opened" } else { "opened_hidden" };

        if let Some(id) = self.notebook_at(&path) {
            let warnings = self.change(&id, |notebook| {
                notebook.header.visible = visible;
                reload(notebook, &path)
            })?;
            return self.present(actor, &id, status, warnings);
        }

        let contents = read(&path)?;
        let mut header = Header {
            visible,
            ..Header::new(&stem(&path))
        };
        if has_extension(&path, "nb") {
            header.imported_from = Some(path);
        } else {
            header.path = Some(path);
            header.file_digest = Some(contents.digest);
            header.is_unsaved = false;
        }
        let id = self.add(header, contents.document)?;
        self.present(actor, &id, status, contents.warnings)
    }

    /// The id of the notebook that is open from this file.
    fn notebook_at(&self, path: &Path) -> Option<String> {
        let state = self.state();
        let mut headers = state.notebooks.iter().map(|notebook| &notebook.header);
        let found = headers.find(|header| {
            [header.path.as_deref(), header.imported_from.as_deref()].contains(&Some(path))
        });
        found.map(|header| header.id.clone())
    }

    /// A name that no file has: beside an imported file, or else in our own folder.
    fn unused_path(&self, header: &Header) -> PathBuf {
        let beside = header.imported_from.as_deref().and_then(Path::parent);
        let folder = beside.map_or_else(|| self.recovery.with_file_name("notebooks"), Into::into);
        let stem = file_stem_for(&header.name);
        let mut paths = (1..).map(|count| match count {
            1 => folder.join(format!("{stem}.ipynb")),
            _ => folder.join(format!("{stem}-{count}.ipynb")),
        });
        paths
            .find(|path| path.symlink_metadata().is_err())
            .expect("the names never end")
    }

    /// Writes a notebook to its file. Only the person can give another path, or agree to overwrite.
    pub fn save(&self, id: &str, other_path: Option<&str>, overwrite: bool) -> Result {
        let other_path = other_path.map(absolute).transpose()?;
        self.change(id, |notebook| {
            let (text, header) = (notebook.file_text(), &mut notebook.header);
            let path = other_path.or(header.path.clone());
            let path = path.unwrap_or_else(|| self.unused_path(header));
            let path = resolved(&path).unwrap_or(path);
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

            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| replace_document(&path, text.as_bytes()))
                .map_err(failed)?;
            let path = resolved(&path)?;
            let reply = json!({ "status": "saved", "path": path.to_string_lossy() });
            header.path = Some(path);
            header.file_digest = Some(digest(text));
            header.is_unsaved = false;
            Ok(reply)
        })
    }

    /// Gives a notebook another name, and its file too if it has one.
    pub fn rename(&self, id: &str, title: &str) -> Result {
        let title = checked_title(title.trim().trim_end_matches(".ipynb"))?;
        self.change(id, |notebook| {
            let header = &mut notebook.header;
            if let Some(old) = header.path.clone().filter(|old| old.exists()) {
                let new = old.with_file_name(format!("{}.ipynb", file_stem_for(title)));
                if new != old && new.symlink_metadata().is_ok() {
                    return Err(Code::BadRequest.because(format!("{} exists", new.display())));
                }
                std::fs::rename(&old, &new).map_err(|error| {
                    Code::InternalError.because(format!("could not rename the file: {error}"))
                })?;
                header.path = Some(new);
            }
            header.name = title.into();
            notebook.document.retitle(title);
            Ok(json!({ "status": "renamed" }))
        })
    }

    /// Closes a notebook and removes its recovery copy. Changes that are not in its file need
    /// `discard`.
    pub fn close(&self, id: &str, discard: bool) -> Result {
        let mut state = self.state();
        let notebook = state.notebook(id)?;
        if notebook.header.is_unsaved && !discard {
            return Err(Code::BadRequest.because("the notebook has unsaved changes"));
        }
        if !discard && notebook.history.revision > 0 && !is_as_saved(&notebook.header) {
            return Err(Code::FileChanged.because("its file has been changed or removed since"));
        }
        notebook.runner.abort();
        let _ = std::fs::remove_file(notebook.recovery_path(&self.recovery));
        state.notebooks.retain(|notebook| notebook.header.id != id);
        state.closed.insert(id.into());
        self.announce();
        Ok(json!({ "status": "closed" }))
    }
}
