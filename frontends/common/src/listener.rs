//! Accepts connections, limits their number and how slow they may be, and drains them at the end.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, StatusCode, header};
use axum::{Router, extract::Request};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;

/// The longest that the end of the server waits for a connection.
const LONGEST_DRAIN: Duration = Duration::from_secs(60);

const TOO_MANY: &str =
    r#"{"jsonrpc":"2.0","error":{"code":-32000,"message":"too many connections"}}"#;

/// The limits that protect a server from its clients.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The most connections that are open at once.
    pub connections: u32,
    /// The largest body of a request.
    pub body_bytes: usize,
    /// The time to send the headers, and then the body. A connection that is idle for so long, or
    /// takes nothing of its reply, is closed too.
    pub patience: Duration,
}

/// Says when the server is to end.
#[derive(Clone)]
pub struct Stop(watch::Receiver<()>);

impl Stop {
    /// The stop comes when the sender is dropped.
    pub fn manual() -> (watch::Sender<()>, Self) {
        let (sender, receiver) = watch::channel(());
        (sender, Self(receiver))
    }

    /// The stop comes with SIGTERM or SIGINT.
    pub fn on_signal() -> Result<Self, String> {
        let termination = crate::unix::termination()
            .map_err(|error| format!("could not listen for signals: {error}"))?;
        let (sender, stop) = Self::manual();
        tokio::spawn(async move {
            termination.await;
            drop(sender);
        });
        Ok(stop)
    }

    /// Waits for the stop.
    pub async fn requested(&mut self) {
        let _ = self.0.changed().await;
    }
}

/// Opens a listening socket. An IPv6 `host` may be in brackets.
pub async fn bind(host: &str, port: u16) -> Result<TcpListener, String> {
    let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).await;
    listener.map_err(|error| format!("could not listen on {host}:{port}: {error}"))
}

/// Serves `router` until the stop, and then waits for the open connections to end.
pub async fn serve(listener: TcpListener, router: Router, bounds: Bounds, mut stop: Stop) {
    let permits = Arc::new(Semaphore::new(bounds.connections as usize));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stop.requested() => break,
        };
        let Ok((stream, peer)) = accepted else {
            // Probably out of file descriptors, which the connections that end will give back.
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        };

        let permit = permits.clone().try_acquire_owned();
        let (router, stop) = (router.clone(), stop.clone());
        tokio::spawn(async move {
            match permit {
                Ok(_permit) => serve_connection(stream, peer, router, bounds, stop).await,
                Err(_) => drop(timeout(Duration::from_millis(200), turn_away(stream)).await),
            }
        });
    }

    drop(listener);
    let _ = timeout(LONGEST_DRAIN, permits.acquire_many(bounds.connections)).await;
}

async fn serve_connection(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    bounds: Bounds,
    mut stop: Stop,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = Box::pin(TimeoutStream::new(stream));
    stream
        .as_mut()
        .set_write_timeout_pinned(Some(bounds.patience));

    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });

    let mut builder = hyper::server::conn::http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(bounds.patience)
        .max_buf_size(64 << 10);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));

    tokio::select! {
        _ = connection.as_mut() => return,
        () = stop.requested() => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = connection.await;
}

/// Answers 503, and reads the request to its end. Closing with the request unread would reset the
/// connection, and the client would never see the status.
async fn turn_away(mut stream: TcpStream) -> std::io::Result<u64> {
    let length = TOO_MANY.len();
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\n\
         retry-after: 1\r\n\
         connection: close\r\n\
         content-type: application/json\r\n\
         content-length: {length}\r\n\r\n{TOO_MANY}"
    );
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}

impl Bounds {
    /// A whole body, or the status and the message that refuse it.
    pub async fn read(
        self,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<Bytes, (StatusCode, String)> {
        let too_large = || {
            (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is past the limit of {} bytes", self.body_bytes),
            )
        };
        let declared = headers
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());

        // One that is only somewhat too large is read, so that its sender gets to see the refusal.
        let readable = 4 * self.body_bytes + 4096;
        if declared.is_some_and(|length| length > readable) {
            return Err(too_large());
        }
        match timeout(self.patience, axum::body::to_bytes(body, readable)).await {
            Ok(Ok(bytes)) if bytes.len() <= self.body_bytes => Ok(bytes),
            Ok(_) => Err(too_large()),
            Err(_) => Err((
                StatusCode::REQUEST_TIMEOUT,
                "the body came too slowly".into(),
            )),
        }
    }
}
