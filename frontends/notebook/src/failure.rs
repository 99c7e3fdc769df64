//! The structured errors of the notebook tools.

use serde::Serialize;
use serde_json::{Value as Json, json};

/// The reply of a notebook tool, or why it failed.
pub type Result<T = Json> = std::result::Result<T, Failure>;

/// The kind of a failure, as `error.code` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    NotebookNotFound,
    NotebookNotSelected,
    NotebookClosed,
    OpenFailed,
    /// Someone else edited the cell after the caller last read it.
    CellChanged,
    McpProxyHttpError,
    BadRequest,
    AmbiguousNotebookName,
    ExplicitNotebookRequired,
    FileNotFound,
    /// The file on disk is not the one that was opened.
    FileChanged,
    PermissionDenied,
    InternalError,
}

/// A code, and a message for the caller.
#[derive(Debug)]
pub struct Failure {
    code: Code,
    message: String,
}

impl Code {
    /// A failure of this kind.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure {
            code: self,
            message: message.into(),
        }
    }
}

impl Failure {
    /// The JSON that reports this failure of `tool`.
    pub fn reply(self, tool: &str, notebook_id: Option<&str>) -> Json {
        use Code::*;
        let retryable = matches!(
            self.code,
            NotebookNotFound
                | NotebookNotSelected
                | NotebookClosed
                | OpenFailed
                | CellChanged
                | McpProxyHttpError
        );
        let mut error = json!({
            "code": self.code,
            "message": self.message,
            "retryable": retryable,
            "tool": tool,
        });
        if let Some(id) = notebook_id {
            error["notebook_id"] = id.into();
        }
        json!({ "ok": false, "error": error })
    }
}
