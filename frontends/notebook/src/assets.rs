//! The files of the page, which are built into the binary. They hold nothing of the user's.

use axum::http::header;
use axum::response::{IntoResponse, Response};

/// Only our own files can run, and nothing is fetched from another address. The editor and the
/// typesetter need inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; font-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "cell.js",
    "commands.js",
    "dialogs.js",
    "dom.js",
    "draft.js",
    "editor.js",
    "export.js",
    "help.js",
    "main.js",
    "markdown.js",
    "moving.js",
    "outputs.js",
    "panels.js",
    "server.js",
    "sheet.js",
    "style.css",
    "vendor/libraries.css",
    "vendor/libraries.js",
];

/// The file at this path, if there is one.
pub fn find(path: &str) -> Option<Response> {
    let (kind, text) = if path == "/" {
        (
            "text/html; charset=utf-8",
            include_str!("../page/index.html"),
        )
    } else {
        let wanted = path.strip_prefix("/page/")?;
        let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
        match name.ends_with(".css") {
            true => ("text/css; charset=utf-8", *text),
            false => ("text/javascript; charset=utf-8", *text),
        }
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    Some((headers, text).into_response())
}
