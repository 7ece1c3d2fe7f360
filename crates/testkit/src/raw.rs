//! A server that writes the bytes that it is given, however they break the protocol.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::task::{AbortHandle, JoinSet};
use tokio_rustls::TlsAcceptor;

use crate::tls;

/// Given how many requests the connection has carried before, gives the answer, or `None` to hang
/// up. The connection also ends, with no TLS `close_notify`, after an answer in HTTP/1.0.
type Script = Arc<dyn Fn(usize) -> Option<Vec<u8>> + Send + Sync>;

/// A running server on 127.0.0.1. It stops when dropped.
#[derive(Debug)]
pub struct RawSite {
    address: SocketAddr,
    certificate: Option<String>,
    heads: Arc<Mutex<Vec<String>>>,
    task: AbortHandle,
}

impl RawSite {
    /// Gives every request the same bytes.
    pub async fn serving(answer: impl Into<Vec<u8>>) -> Self {
        let answer = answer.into();
        Self::new(move |_| Some(answer.clone())).await
    }

    /// Answers a connection's nth request, from 0, or hangs up on `None`.
    pub async fn new(script: impl Fn(usize) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self::start(None, Arc::new(script)).await
    }

    /// Like [`serving`](Self::serving), over TLS.
    pub async fn tls(answer: impl Into<Vec<u8>>) -> Self {
        let (answer, (acceptor, certificate)) =
            (answer.into(), tls::self_signed(tls::NAMES, &["http/1.1"]));
        let mut site = Self::start(Some(acceptor), Arc::new(move |_| Some(answer.clone()))).await;
        site.certificate = Some(certificate);
        site
    }

    async fn start(tls: Option<TlsAcceptor>, script: Script) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a free port");
        let address = listener.local_addr().expect("a bound socket");
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let log = Arc::clone(&heads);
        let accept = async move {
            let mut connections = JoinSet::new();
            while let Ok((socket, _)) = listener.accept().await {
                let (tls, script, log) = (tls.clone(), Arc::clone(&script), Arc::clone(&log));
                connections.spawn(async move {
                    match tls {
                        Some(tls) => converse(tls.accept(socket).await?, script, &log).await,
                        None => converse(socket, script, &log).await,
                    }
                });
            }
        };
        Self { address, certificate: None, heads, task: tokio::spawn(accept).abort_handle() }
    }

    /// The URL of its root.
    pub fn url(&self) -> String {
        format!("http{}://{}/", if self.certificate.is_some() { "s" } else { "" }, self.address)
    }

    /// A TLS site's certificate, as PEM.
    pub fn certificate(&self) -> &str {
        self.certificate.as_deref().expect("a TLS site")
    }

    /// The request line and headers of every request so far.
    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().expect("an unpoisoned log").clone()
    }
}

impl Drop for RawSite {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn converse(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    script: Script,
    log: &Mutex<Vec<String>>,
) -> io::Result<()> {
    let mut socket = BufReader::new(socket);
    for nth in 0.. {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if socket.read_line(&mut head).await? == 0 {
                return Ok(());
            }
        }
        log.lock().expect("an unpoisoned log").push(head);
        let Some(answer) = script(nth) else { break };
        socket.write_all(&answer).await?;
        socket.flush().await?;
        if answer.starts_with(b"HTTP/1.0") {
            break;
        }
    }
    Ok(())
}
