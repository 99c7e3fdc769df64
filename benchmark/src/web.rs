//! HTTP requests, and the rules for trying one again.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value as Json;
use ureq::http::Response;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const RETRIES: u32 = 5;
const LONGEST_RETRY_AFTER: f64 = 60.0;

/// The HTTP client. It follows no redirect, so a key goes only to the address that was given.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds much faster than aws-lc"
)]
static AGENT: LazyLock<Result<ureq::Agent, String>> = LazyLock::new(|| {
    let tls = TlsConfig::builder()
        .root_certs(trusted_roots()?)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(Duration::from_secs(600)))
        .timeout_connect(Some(Duration::from_secs(30)));
    Ok(config.build().into())
});

/// The HTTP client, unless the certificates that it is to trust cannot be read.
pub fn agent() -> Result<&'static ureq::Agent, String> {
    AGENT.as_ref().map_err(Clone::clone)
}

/// The certificates in `SSL_CERT_FILE`, or without one, Mozilla's.
fn trusted_roots() -> Result<RootCerts, String> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let complain = |cause: &dyn Display| format!("SSL_CERT_FILE, {}: {cause}", path.display());

    let pem = std::fs::read(&path).map_err(|error| complain(&error))?;
    let mut certificates = Vec::new();
    for item in parse_pem(&pem) {
        if let PemItem::Certificate(certificate) = item.map_err(|error| complain(&error))? {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() {
        return Err(complain(&"it holds no certificate in PEM"));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}

/// A request that failed.
#[derive(Debug)]
pub struct Trouble {
    /// The status of the response, or of the error inside it. Zero if there was none.
    pub status: u16,
    pub message: String,
    pub may_retry: bool,
    pub retry_after: Option<Duration>,
    /// The provider's own code, or without one, its type of error.
    pub code: String,
}

impl Trouble {
    /// A failure that is worth another try if its status says that it may pass.
    pub fn new(status: u16, message: String) -> Self {
        let may_retry = matches!(status, 0 | 408 | 409 | 429 | 500..);
        Self {
            status,
            message,
            may_retry,
            retry_after: None,
            code: String::new(),
        }
    }
}

/// The JSON of a good response. An error inside a 200 counts as the status that it names, or else
/// as a 502.
pub fn body_of(response: Result<Response<ureq::Body>, ureq::Error>) -> Result<Json, Trouble> {
    let lost = |error: ureq::Error| Trouble::new(0, format!("the connection failed: {error}"));
    let (head, mut body) = response.map_err(lost)?.into_parts();
    let text = body
        .with_config()
        .limit(64 << 20)
        .lossy_utf8(true)
        .read_to_string()
        .map_err(lost)?;
    let json: Json = serde_json::from_str(&text).unwrap_or_default();
    let error = [&json["error"], &json["choices"][0]["error"]]
        .into_iter()
        .find(|error| !error.is_null());
    if head.status.is_success() && json.is_object() && error.is_none() {
        return Ok(json);
    }

    let error = error.unwrap_or(&Json::Null);
    let code = crate::text_of(&error["code"])
        .or_else(|| crate::text_of(&error["type"]))
        .unwrap_or_default();
    let inner = code
        .parse()
        .ok()
        .filter(|status| (400..600).contains(status));
    let status = if head.status.is_success() {
        inner.unwrap_or(502)
    } else {
        head.status.as_u16()
    };
    let message = error["message"].as_str().unwrap_or(&text);
    let mut trouble = Trouble::new(status, format!("HTTP {status}: {message}"));
    trouble.code = code;

    let header = |name: &str| head.headers.get(name)?.to_str().ok();
    trouble.may_retry = header("x-should-retry")
        .and_then(|flag| flag.parse().ok())
        .unwrap_or(trouble.may_retry);
    trouble.retry_after = wait_asked(header("retry-after-ms"), header("retry-after"));
    Err(trouble)
}

/// The wait in `retry-after-ms`, or else in `Retry-After`, which holds seconds or a date.
fn wait_asked(milliseconds: Option<&str>, seconds_or_date: Option<&str>) -> Option<Duration> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|time| *time >= 0.0);
    let until = |date: &str| {
        let moment = DateTimeParser::new().parse_timestamp(date.trim()).ok()?;
        let wait = moment.duration_since(Timestamp::now()).as_secs_f64();
        // A date that is past says only that the clocks differ.
        (wait > 0.0).then_some(wait)
    };

    let seconds = milliseconds
        .and_then(number)
        .map(|time| time / 1000.0)
        .or_else(|| number(seconds_or_date?))
        .or_else(|| until(seconds_or_date?))?;
    Some(Duration::from_secs_f64(seconds.min(LONGEST_RETRY_AFTER)))
}

/// Waits as the server asks, or else for half a second that doubles, less some jitter.
pub fn with_retries<T>(
    is_stopped: impl Fn() -> bool,
    mut attempt: impl FnMut() -> Result<T, Trouble>,
) -> Result<T, Trouble> {
    for tries in 0.. {
        match attempt() {
            Err(trouble) if trouble.may_retry && tries < RETRIES && !is_stopped() => {
                let jitter = (RandomState::new().hash_one(tries) % 250) as f64 / 1000.0;
                let backoff =
                    Duration::from_secs_f64(0.5 * 2f64.powi(tries as i32) * (1.0 - jitter));
                std::thread::sleep(trouble.retry_after.unwrap_or(backoff));
            }
            outcome => return outcome,
        }
    }
    unreachable!("the tries are counted")
}

#[test]
fn a_wait_may_be_asked_for_in_three_ways() {
    let wait = |milliseconds, other| wait_asked(milliseconds, other).map(|wait| wait.as_millis());
    assert_eq!(wait(Some("250"), Some("9")), Some(250));
    assert_eq!(wait(Some("soon"), Some("1.5")), Some(1500));
    assert_eq!(
        wait(None, Some("Fri, 01 Jan 2100 00:00:00 GMT")),
        Some(60_000)
    );
    for useless in ["Sun, 06 Nov 1994 08:49:37 GMT", "-1", "NaN", ""] {
        assert_eq!(wait(None, Some(useless)), None, "{useless}");
    }
}
