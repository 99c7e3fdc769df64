//! Registers the Jupyter kernel. Only `axiom/kernel.json` and its backups are ever touched.

use std::path::{Path, PathBuf};

use axiom_common::files::replace;
use serde_json::{Value as Json, json};

/// The argument with which the binary must call [`crate::jupyter::serve`].
pub const SUBCOMMAND: &str = "kernel";

/// Where Jupyter looks for our `kernel.json`.
pub fn path() -> Result<PathBuf, String> {
    let variable = |name: &str| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let usual = || match std::env::home_dir()? {
        home if cfg!(target_os = "macos") => Some(home.join("Library/Jupyter")),
        home => Some(
            variable("XDG_DATA_HOME")
                .unwrap_or_else(|| home.join(".local/share"))
                .join("jupyter"),
        ),
    };
    Ok(variable("JUPYTER_DATA_DIR")
        .or_else(usual)
        .ok_or("there is no home folder")?
        .join("kernels/axiom/kernel.json"))
}

fn wanted() -> Result<String, String> {
    let program =
        std::env::current_exe().map_err(|error| format!("could not find this program: {error}"))?;
    let argv = json!([program.to_string_lossy(), SUBCOMMAND, "{connection_file}"]);
    Ok(format!(
        "{:#}\n",
        json!({
            "argv": argv,
            "display_name": "Axiom",
            "language": "axiom",
            "interrupt_mode": "message",
        })
    ))
}

/// Whether the registered kernel names a program that exists.
pub fn check() -> Result<String, String> {
    let path = path()?;
    let text =
        std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    match serde_json::from_str::<Json>(&text).unwrap_or_default()["argv"][0].as_str() {
        Some(program) if Path::new(program).is_file() => Ok(path.display().to_string()),
        _ => Err(format!(
            "{} does not name a program that exists",
            path.display()
        )),
    }
}

/// Writes or removes the file, and says what it did or would do. A file that is not as we write it
/// is kept as a backup.
pub fn register(is_wanted: bool, dry_run: bool) -> Result<String, String> {
    let (path, wanted) = (path()?, wanted()?);
    let (shown, present) = (path.display(), std::fs::read(&path).ok());
    let failed = |error: std::io::Error| format!("{shown}: {error}");
    let is_ours = present.as_deref() == Some(wanted.as_bytes());
    if is_wanted && is_ours || !is_wanted && present.is_none() {
        return Ok(format!("Nothing to do for {shown}\n"));
    }

    let mut report = String::new();
    if present.is_some() && !is_ours {
        let backup = path.with_added_extension(format!(
            "{}.bak",
            jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%3fZ")
        ));
        if !dry_run {
            std::fs::copy(&path, &backup).map_err(failed)?;
        }
        report += &format!(
            "{} the old file as {}\n",
            if dry_run { "Would keep" } else { "Kept" },
            backup.display()
        );
    }

    let folder = path.parent().expect("the path has a folder");
    let verb = match (is_wanted, dry_run) {
        (true, true) => "Would write",
        (false, true) => "Would remove",
        (true, false) => std::fs::create_dir_all(folder)
            .and_then(|()| replace(&path, wanted.as_bytes()))
            .map(|()| "Wrote")
            .map_err(failed)?,
        (false, false) => {
            std::fs::remove_file(&path).map_err(failed)?;
            // This fails, as it should, while the folder holds anything else.
            let _ = std::fs::remove_dir(folder);
            "Removed"
        }
    };
    Ok(format!("{report}{verb} {shown}\n"))
}
