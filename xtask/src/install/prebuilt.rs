//! Runs the wheel through `uvx` and the npm packages through `npx`, on a `PATH` with no Rust.

use std::env::consts::EXE_SUFFIX;
use std::env::{join_paths, split_paths, var_os};
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::cmd;

use super::Trial;
use super::stand_in::{PAGE_MARKDOWN, PDF_TEXT};
use crate::prebuilt::{NPM, Prebuilt};

impl Trial<'_> {
    pub(super) fn use_wheel(&self, prebuilt: &Prebuilt) -> Result<()> {
        let python = self.workspace.python_for("prebuilt")?;
        let (uvx, cache) = (python.with_file_name("uvx"), self.folder.path().join("cache"));
        let options = [("--cache-dir", &cache), ("--python", &python), ("--from", &prebuilt.wheel)];
        let mut command = vec![uvx.as_os_str(), "--offline".as_ref()];
        command.extend(options.iter().flat_map(|(name, path)| [name.as_ref(), path.as_os_str()]));
        command.push("webtools".as_ref());
        self.read_over_mcp(&python, &command)
    }

    pub(super) fn use_npm(&self, prebuilt: &Prebuilt) -> Result<()> {
        let (sh, python) = (&self.workspace.sh, self.workspace.python_for("prebuilt")?);
        let (folder, packages) = (self.folder.path(), &prebuilt.npm_packages);
        sh.write_file(folder.join("package.json"), "{}")?;
        cmd!(sh, "{NPM} install --offline --ignore-scripts --no-audit --no-fund")
            .args([OsStr::new("--prefix"), folder.as_os_str()])
            .args(packages)
            .env("PATH", path_without_rust()?)
            .run()?;
        // `--no` keeps npx from looking for the name in the registry.
        let command = ["npx", "--offline", "--no", "--", &prebuilt.npm_name];
        self.read_over_mcp(&python, &command.map(OsStr::new))
    }

    /// The PDF shows that the installed binary can start itself as the converter's child process.
    fn read_over_mcp(&self, python: &Path, command: &[&OsStr]) -> Result<()> {
        let sh = &self.workspace.sh;
        let client = sh.current_dir().join("xtask/prebuilt/client.py");
        let (page, pdf) = (self.stand_in.url("/page"), self.stand_in.url("/table.pdf"));
        let _outside = sh.push_dir(self.folder.path());
        let output = cmd!(sh, "{python} {client} --url {page} --url {pdf} -- {command...}")
            .args(["mcp", "--only", "fetch", "--allow-private-hosts", "--no-proxy"])
            .env("PATH", path_without_rust()?)
            .env("PYTHONUTF8", "1")
            .read()?;
        println!("{output}");
        for text in [PAGE_MARKDOWN, PDF_TEXT] {
            ensure!(output.contains(text), "the MCP client was not given {text:?}");
        }
        Ok(())
    }
}

fn path_without_rust() -> Result<OsString> {
    let has_rust = |folder: &Path| {
        ["cargo", "rustc"].iter().any(|name| folder.join(format!("{name}{EXE_SUFFIX}")).exists())
    };
    let path = var_os("PATH").unwrap_or_default();
    Ok(join_paths(split_paths(&path).filter(|folder| !has_rust(folder)))?)
}
