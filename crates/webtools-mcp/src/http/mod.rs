//! The tools over Streamable HTTP, with no sessions, so that any replica can answer any request.

mod builder;
mod metrics;
mod refusal;
mod remote;
mod routes;
mod tenants;

use std::convert::Infallible;
use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use builder::{DEFAULT_MAX_CALLS, HttpServerBuilder};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use routes::Routes;
use tokio::net::TcpListener;

/// For a request's head, and so for an idle connection. Proxies commonly keep theirs for 60 s.
const IDLE_TIME: Duration = Duration::from_secs(75);
const LARGEST_HEAD: usize = 64 * 1024;

/// A server that is bound to its address. It has MCP at `/mcp`, and `/healthz` and `/metrics`.
///
/// ```no_run
/// use webtools_mcp::{HttpServer, Scope, WebTools};
///
/// # async fn demo(token: String, stop: impl Future<Output = ()>) -> Result<(), Box<dyn std::error::Error>> {
/// let harbour = Scope::builder("harbour").max_fetches(1000).build()?;
/// let server = HttpServer::builder(WebTools::from_env()?).tenant(token, &harbour);
/// server.bind("0.0.0.0:8080".parse()?).await?.serve_until(stop).await;
/// # Ok(()) }
/// ```
pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddr,
    routes: Arc<Routes>,
}

impl HttpServer {
    /// Where it listens, with the port that it got if it asked for 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` is ready. It then takes no new request, and returns once those under way
    /// are answered.
    pub async fn serve_until(self, stop: impl Future<Output = ()>) {
        let (mut stop, connections) = (std::pin::pin!(stop), GracefulShutdown::new());
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(LARGEST_HEAD);
        loop {
            let accepted = tokio::select! {
                () = &mut stop => break,
                accepted = self.listener.accept() => accepted,
            };
            match accepted.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
                Ok(stream) => {
                    let routes = Arc::clone(&self.routes);
                    let answer = service_fn(move |request| {
                        let routes = Arc::clone(&routes);
                        async move { Ok::<_, Infallible>(routes.answer(request).await) }
                    });
                    tokio::spawn(
                        connections.watch(http.serve_connection(TokioIo::new(stream), answer)),
                    );
                }
                // Most often there are too many open files, which passes.
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(self.listener);
        connections.shutdown().await;
    }
}

impl fmt::Debug for HttpServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpServer").field("address", &self.address).finish_non_exhaustive()
    }
}
