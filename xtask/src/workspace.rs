//! The workspace that a task acts on, and a shell at its root.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use xshell::{Cmd, Shell, cmd};

/// The package of the `webtools` command.
pub(crate) const COMMAND: &str = "webtools-cli";

/// The feature for a rig that declares a newer Rust than ours, and builds on ours all the same.
pub(crate) const NEWER_RIG: &str = "rig-0_46";

pub(crate) struct Workspace {
    pub(crate) sh: Shell,
    pub(crate) metadata: Metadata,
}

impl Workspace {
    pub(crate) fn around_current_dir() -> Result<Self> {
        let metadata = MetadataCommand::new().no_deps().exec()?;
        let sh = Shell::new()?;
        sh.change_dir(&metadata.workspace_root);
        Ok(Self { sh, metadata })
    }

    /// The crates without `publish = false`.
    pub(crate) fn published(&self) -> impl Iterator<Item = &Package> {
        let packages = self.metadata.packages.iter();
        packages.filter(|package| package.publish.as_ref().is_none_or(|to| !to.is_empty()))
    }

    pub(crate) fn package(&self, name: &str) -> Result<&Package> {
        let found = self.published().find(|package| package.name == name);
        found.with_context(|| format!("the workspace has no {name}"))
    }

    /// A cargo command that reuses this workspace's compiled dependencies, wherever it runs.
    pub(crate) fn cargo(&self, subcommand: &str) -> Cmd<'_> {
        cmd!(self.sh, "cargo {subcommand}")
            .env("CARGO_TARGET_DIR", &self.metadata.target_directory)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
    }

    /// An interpreter with the requirements of the scripts in a folder of `xtask`.
    pub(crate) fn python_for(&self, folder: &str) -> Result<PathBuf> {
        let sh = &self.sh;
        let environment = self.metadata.target_directory.join(format!("{folder}-venv"));
        let python =
            environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if !python.exists() {
            let system = if cfg!(windows) { "python" } else { "python3" };
            cmd!(sh, "{system} -m venv {environment}").run()?;
        }
        cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check")
            .args(["--requirement", &format!("xtask/{folder}/requirements.txt")])
            .run()?;
        Ok(python.into())
    }

    pub(crate) fn require_clean_tree(&self) -> Result<()> {
        let changes = cmd!(self.sh, "git status --porcelain").read()?;
        ensure!(changes.is_empty(), "commit or stash these changes first:\n{changes}");
        Ok(())
    }

    pub(crate) fn require_cargo_plugin(&self, name: &str) -> Result<()> {
        let version = cmd!(self.sh, "cargo {name} --version").ignore_stderr().read();
        version
            .map(drop)
            .with_context(|| format!("run `cargo install --locked cargo-{name}` first"))
    }
}
