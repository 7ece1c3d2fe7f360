//! Runs each converter as a user would: as a process that reads files and prints a JSON line for each.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};

use crate::converters::{PEERS, URL};

/// Set to a peer's name, it makes this program that peer's command.
const PEER_VARIABLE: &str = "BENCH_PEER";

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(default)]
    content: String,
}

pub struct Run {
    pub contents: Vec<String>,
    pub cpu_milliseconds: f64,
}

pub fn webtools(program: &Path, files: &[PathBuf]) -> Result<Run> {
    run(Command::new(program).args(["convert", "--json", "--url", URL]), files)
}

pub fn peer(name: &str, files: &[PathBuf]) -> Result<Run> {
    run(Command::new(std::env::current_exe()?).env(PEER_VARIABLE, name), files)
}

fn run(command: &mut Command, files: &[PathBuf]) -> Result<Run> {
    let before = children_milliseconds()?;
    let output = command.args(files).output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let cpu_milliseconds = children_milliseconds()? - before;
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Line>();
    let contents = lines.map(|line| Ok(line?.content)).collect::<Result<Vec<_>>>()?;
    ensure!(contents.len() == files.len(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(Run { contents, cpu_milliseconds })
}

fn children_milliseconds() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0)
}

/// Converts the files in the arguments, if this process was started as a peer.
pub fn act_as_peer() -> Option<Result<()>> {
    let name = std::env::var(PEER_VARIABLE).ok()?;
    let (_, convert) = PEERS.into_iter().find(|peer| peer.0 == name)?;
    let mut out = std::io::stdout().lock();
    Some(std::env::args_os().skip(1).try_for_each(|file| {
        let html = std::fs::read_to_string(file)?;
        // A converter that panics has lost the page.
        let content = std::panic::catch_unwind(|| convert(&html)).ok().flatten();
        let line = serde_json::to_string(&Line { content: content.unwrap_or_default() })?;
        Ok(writeln!(out, "{line}")?)
    }))
}
