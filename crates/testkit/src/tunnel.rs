//! A proxy that passes connections on to a site.

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};

use crate::Site;

/// Answers every `CONNECT`, whatever host it names, with a connection to one site. It stops when
/// dropped.
#[derive(Debug)]
pub struct Tunnel {
    port: u16,
    heads: Arc<Mutex<Vec<String>>>,
    task: AbortHandle,
}

impl Tunnel {
    /// Starts a proxy on 127.0.0.1.
    pub async fn to(site: &Site) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a free port");
        let port = listener.local_addr().expect("a bound socket").port();
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let (log, site_port) = (Arc::clone(&heads), site.port());
        let accept = async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(relay(client, site_port, Arc::clone(&log)));
            }
        };
        Self { port, heads, task: tokio::spawn(accept).abort_handle() }
    }

    /// The port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The request line and headers of every `CONNECT` so far.
    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().expect("an unpoisoned log").clone()
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(client: TcpStream, site_port: u16, log: Arc<Mutex<Vec<String>>>) -> io::Result<()> {
    let (mut client, mut head) = (BufReader::new(client), String::new());
    while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
    log.lock().expect("an unpoisoned log").push(head);
    let mut site = TcpStream::connect((Ipv4Addr::LOCALHOST, site_port)).await?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    copy_bidirectional(&mut client, &mut site).await.map(drop)
}
