//! The published crates as a registry would serve them: packaged, then unpacked outside the checkout.
//!
//! `cargo package` can verify by itself, but it caches a sibling crate by version. A second run at
//! one version would build against the first run's code.

use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Package;
use tempfile::TempDir;
use toml_edit::{Array, DocumentMut, table, value};
use xshell::cmd;

use crate::workspace::Workspace;

pub(crate) const CRATES_IO: &str = "crates-io";

/// A temporary workspace of the unpacked crates, in which they find each other.
pub(crate) struct Packages {
    folder: TempDir,
    patch: DocumentMut,
}

impl Packages {
    pub(crate) fn make(workspace: &Workspace, registry: &str) -> Result<Self> {
        let sh = &workspace.sh;
        cmd!(sh, "cargo package --no-verify --allow-dirty --registry {registry}")
            .args(workspace.published().map(|package| format!("--package={}", package.name)))
            .run()?;

        let mut packages = Self { folder: TempDir::new()?, patch: DocumentMut::new() };
        let folder = packages.folder.path();
        let mut members = Array::new();
        for package in workspace.published() {
            let stem = stem(package);
            let archive = workspace.metadata.target_directory.join(format!("package/{stem}.crate"));
            // Without -m the files would keep the archive's fixed date, and cargo its old build.
            cmd!(sh, "tar -xzmf {archive} -C {folder}").quiet().run()?;
            packages.patch["patch"][registry][package.name.as_str()]["path"] =
                value(folder.join(&stem).display().to_string());
            members.push(stem);
        }

        let mut manifest = packages.patch.clone();
        manifest["workspace"] = table();
        manifest["workspace"]["resolver"] = value("3");
        manifest["workspace"]["members"] = value(members);
        let manifest_path = folder.join("Cargo.toml");
        sh.write_file(&manifest_path, manifest.to_string())?;
        sh.copy_file("Cargo.lock", folder)?;
        cmd!(sh, "cargo update --workspace --quiet --manifest-path {manifest_path}").run()?;
        Ok(packages)
    }

    /// Compiles each crate on its own, so that none leans on a feature that another turns on.
    pub(crate) fn verify(&self, workspace: &Workspace) -> Result<()> {
        for package in workspace.published() {
            let manifest = self.path_of(package).join("Cargo.toml");
            workspace.cargo("check").arg("--manifest-path").arg(manifest).run()?;
        }
        Ok(())
    }

    pub(crate) fn path_of(&self, package: &Package) -> PathBuf {
        self.folder.path().join(stem(package))
    }

    /// A manifest's `patch` table that puts these crates in the registry's place.
    pub(crate) fn patch(&self) -> DocumentMut {
        self.patch.clone()
    }
}

fn stem(package: &Package) -> String {
    format!("{}-{}", package.name, package.version)
}
