//! Serves a small model on loopback, and runs `examples/benches/real_model` against it.

use std::net::TcpListener;
use std::path::{Path, PathBuf, absolute};
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::workspace::Workspace;

const BENCH: &str = "--package webtools-examples --bench real_model";

#[derive(clap::Args)]
pub(crate) struct Model {
    /// Run this part alone
    #[arg(value_parser = ["calls", "agents"])]
    part: Option<String>,
    /// Offer these stored definitions in place of today's, to compare wordings
    #[arg(long, value_name = "FILE")]
    definitions: Option<PathBuf>,
}

impl Model {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        let sh = &workspace.sh;
        let version = cmd!(sh, "llama-server --version").ignore_stderr().read();
        version.context("install llama.cpp, and put its llama-server on PATH")?;
        let folder = sh.create_dir(workspace.metadata.target_directory.join("model"))?;
        let weights = folder.join("smollm2-1.7b-instruct-q8_0.gguf");
        if !weights.exists() {
            let python = workspace.python_for("model")?;
            cmd!(sh, "{python} xtask/model/weights.py {weights}").run()?;
        }
        let bench = || cmd!(sh, "cargo test --locked").args(BENCH.split(' '));
        bench().arg("--no-run").run()?;

        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let log = folder.join("server.log");
        let mut server = Server::start(workspace, &weights, &port, &log)?;
        let definitions = self.definitions.map(absolute).transpose()?;
        let outcome = bench()
            .args(self.part)
            .env("MODEL_SERVER", format!("http://127.0.0.1:{port}"))
            .envs(definitions.map(|file| ("DEFINITIONS", file)))
            .run();
        ensure!(server.0.try_wait()?.is_none(), "llama-server stopped: see {}", log.display());
        Ok(outcome?)
    }
}

struct Server(Child);

impl Server {
    fn start(workspace: &Workspace, weights: &Path, port: &str, log: &Path) -> Result<Self> {
        let threads = std::thread::available_parallelism()?.to_string();
        let command = cmd!(workspace.sh, "llama-server --model {weights} --threads {threads}")
            .args(["--host", "127.0.0.1", "--port", port, "--offline", "--parallel", "1"])
            .args(["--ctx-size", "8192", "--n-predict", "200", "--temp", "0"])
            // A build for any x86-64, as conda-forge's is, is slow at half-precision attention.
            .args(["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"])
            // The model's own template drops the tools without a word.
            .args(["--jinja", "--chat-template-file", "xtask/model/chat.jinja"]);
        let log = std::fs::File::create(log)?;
        Ok(Self(Command::from(command).stdout(log.try_clone()?).stderr(log).spawn()?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
