//! A real `redis-server` on loopback, which keeps nothing on disk.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use tempfile::TempDir;

/// A running server, which is killed when this is dropped.
#[derive(Debug)]
pub struct Redis {
    program: OsString,
    options: Vec<String>,
    folder: TempDir,
    port: u16,
    certificate: Option<String>,
    child: Option<Child>,
}

impl Redis {
    /// Starts the program that `WEBTOOLS_TEST_REDIS` names, or else `redis-server`. `None` if that
    /// is not installed, in which case the test has been reported as skipped.
    pub fn start(options: &[&str]) -> Option<Self> {
        Self::installed(options).map(Self::on_a_free_port)
    }

    /// The same, with TLS alone and a [`certificate`](Self::certificate) for 127.0.0.1.
    pub fn start_tls(options: &[&str]) -> Option<Self> {
        let tls = "--tls-auth-clients no --tls-cert-file cert.pem --tls-key-file key.pem";
        let mut redis = Self::installed(&[&tls.split(' ').collect::<Vec<_>>(), options].concat())?;
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).expect("a certificate");
        for (name, pem) in
            [("cert.pem", made.cert.pem()), ("key.pem", made.signing_key.serialize_pem())]
        {
            fs::write(redis.folder.path().join(name), pem).expect("room for a file");
        }
        redis.certificate = Some(made.cert.pem());
        Some(redis.on_a_free_port())
    }

    /// Where it listens.
    pub fn url(&self) -> String {
        let scheme = if self.certificate.is_some() { "rediss" } else { "redis" };
        format!("{scheme}://127.0.0.1:{}", self.port)
    }

    /// Its certificate as PEM.
    pub fn certificate(&self) -> &str {
        self.certificate.as_deref().expect("a server with TLS")
    }

    /// Ends it as a crash would.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = (child.kill(), child.wait());
        }
    }

    /// Starts it again on the same port, empty.
    pub fn restart(&mut self) {
        self.kill();
        assert!(self.listen(), "the server did not start again");
    }

    fn installed(options: &[&str]) -> Option<Self> {
        let named = env::var_os("WEBTOOLS_TEST_REDIS");
        if named.is_none() && Command::new("redis-server").arg("--version").output().is_err() {
            // The harness would hide `eprintln!` in a test that passes.
            let test = thread::current().name().unwrap_or_default().to_owned();
            let _ = writeln!(io::stderr(), "skipped {test}: no redis-server is installed");
            return None;
        }
        Some(Self {
            program: named.unwrap_or_else(|| "redis-server".into()),
            options: options.iter().map(ToString::to_string).collect(),
            folder: TempDir::new().expect("a folder"),
            port: 0,
            certificate: None,
            child: None,
        })
    }

    /// The server cannot choose a port itself, and another test may take the one that was free.
    fn on_a_free_port(mut self) -> Self {
        for _ in 0..5 {
            let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr());
            self.port = free.expect("a free port").port();
            if self.listen() {
                return self;
            }
        }
        panic!("{:?} did not start", self.program);
    }

    fn listen(&mut self) -> bool {
        let mut command = Command::new(&self.program);
        command.args(["--bind", "127.0.0.1", "--save", ""]).current_dir(&self.folder);
        match self.certificate {
            Some(_) => command.args(["--port", "0", "--tls-port"]),
            None => command.arg("--port"),
        };
        command.arg(self.port.to_string()).args(&self.options).stdout(Stdio::piped());
        self.kill();
        let child = self.child.insert(command.spawn().expect("the server's program"));
        let log = BufReader::new(child.stdout.take().expect("a pipe"));
        log.lines().map_while(Result::ok).any(|line| line.contains("Ready to accept"))
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}
