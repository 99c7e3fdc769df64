//! The commands around notebooks: `notebook`, `status`, `doctor`, and the Jupyter kernel.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axiom_common::listener::Stop;
use axiom_common::unix;
use axiom_notebook::{Link, Options, Session, jupyter, kernelspec};
use axiom_workers::Pool;
use serde_json::Value as Json;

use crate::settings::Settings;
use crate::{Outcome, block_on, print, servers};

const START: &str = "run `axiom notebook`, or have an MCP client run `axiom mcp --tools notebook`";

fn session_file(settings: &Settings) -> Result<PathBuf, String> {
    let usual = || Some(std::env::home_dir()?.join(".axiom/session.json"));
    let path = settings
        .text("session-file")
        .map(PathBuf::from)
        .or_else(usual)
        .ok_or("there is no home folder: give --session-file")?;
    std::path::absolute(path).map_err(|error| error.to_string())
}

/// Joins the running notebook server, or becomes it.
pub async fn link(settings: &Settings<'_>, pool: Arc<Pool>) -> Result<Link, String> {
    let token = settings.text("token");
    if !token.iter().all(|token| {
        token
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte))
    }) {
        return Err(
            "--token may hold only letters, digits and `-_.~`, because it goes into a link".into(),
        );
    }
    let port = settings.port_or(19791)?;
    let strict_targeting = settings.switch("strict-targeting")?;
    Link::new(
        Options {
            port,
            token,
            session_file: session_file(settings)?,
            strict_targeting,
        },
        pool,
    )
    .await
}

/// `axiom notebook`: serves the page until a signal, unless another process already does.
pub fn page(settings: &Settings) -> Outcome {
    let _log = servers::start_logging(settings)?;
    block_on(async {
        let mut stop = Stop::on_signal()?;
        let link = link(settings, servers::pool(settings)?).await?;
        let opened = match settings.0.get_one::<PathBuf>("file") {
            Some(file) => {
                link.open(&std::path::absolute(file).map_err(|error| error.to_string())?)
                    .await
            }
            None => Ok(Vec::new()),
        };
        for warning in opened.iter().flatten() {
            eprintln!("Warning: {warning}");
        }
        if opened.is_ok() && link.is_server().await {
            stop.requested().await;
        }
        link.leave().await;
        opened.and(Ok(0))
    })
}

/// Runs as the kernel that Jupyter starts.
pub fn kernel(settings: &Settings) -> Outcome {
    let file = settings
        .0
        .get_one::<PathBuf>("file")
        .expect("it is required");
    let config = settings.worker_config()?;
    block_on(async {
        jupyter::serve(file, config)
            .await
            .and(Ok(0))
            .map_err(|error| format!("{}: {error}", file.display()))
    })
}

fn count(status: &Json, key: &str) -> usize {
    status[key].as_array().map_or(0, Vec::len)
}

/// `axiom status`: describes the running notebook server.
pub fn status(settings: &Settings) -> Outcome {
    let path = session_file(settings)?;
    let session =
        Session::read(&path).map_err(|cause| format!("no notebook server is running ({cause})"))?;
    block_on(async {
        let status = session
            .server_status()
            .await
            .map_err(|cause| format!("the server at {} is down: {cause}", session.base_url))?;
        let kernels = status["kernels"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|kernel| kernel["state"] != "stopped")
            .count();
        print(format!(
            "Session file: {}\nURL: {}\nVersion: {}\nProcess: {}\n\
             Notebooks: {}\nKernels: {kernels}\nPage: {}\n",
            path.display(),
            session.base_url,
            session.version,
            session.pid,
            count(&status, "notebooks"),
            session.page_link()
        ))
    })
}

fn check_token(path: &Path, session: &Session) -> Result<String, String> {
    match std::fs::metadata(path).map(|file| unix::is_private(&file)) {
        _ if session.auth_token.is_empty() => {
            Err("there is none, because the server has stopped".into())
        }
        Ok(true) => Ok("only you can read it".into()),
        _ => Err("others can read the session file".into()),
    }
}

/// `axiom doctor`: checks each part of the set-up, and says how to mend what fails.
pub fn doctor(settings: &Settings) -> Outcome {
    let path = session_file(settings)?;
    let pool = Pool::new(settings.worker_config()?, 1, 0);
    block_on(async {
        let session = Session::read(&path);
        let status = match &session {
            Ok(session) => session
                .server_status()
                .await
                .map_err(|cause| format!("{}: {cause}", session.base_url)),
            Err(_) => Err("there is no session file".into()),
        };
        let kernels = pool
            .warm()
            .await
            .map_err(|loss| loss.envelope()["display"].to_string());

        let file = session.clone().map(|_| path.display().to_string());
        let token = session.and_then(|session| check_token(&path, &session));
        let server = status
            .clone()
            .map(|status| format!("process {}", status["server"]["pid"]));
        let kernels = kernels.map(|()| "a new one starts and answers".into());
        let notebooks = status.map(|status| format!("{} open", count(&status, "notebooks")));
        print_checks(&[
            ("session file", file, START),
            (
                "token",
                token,
                "start the server again, which writes a private one",
            ),
            ("server", server, START),
            (
                "kernels",
                kernels,
                "raise --memory-limit-mb, or reinstall axiom",
            ),
            ("notebooks", notebooks, START),
            (
                "kernelspec",
                kernelspec::check(),
                "run `axiom install`, if you use Jupyter",
            ),
        ])
    })
}

/// Each check is a name, its outcome, and what to do if it failed. Any failure gives exit code 1.
fn print_checks(checks: &[(&str, Result<String, String>, &str)]) -> Outcome {
    let mut text = String::new();
    for (name, outcome, fix) in checks {
        text += &match outcome {
            Ok(detail) => format!("OK   {name}: {detail}\n"),
            Err(cause) => format!("FAIL {name}: {cause}\nFIX  {fix}\n"),
        };
    }
    print(text)?;
    Ok(checks.iter().any(|check| check.1.is_err()).into())
}
