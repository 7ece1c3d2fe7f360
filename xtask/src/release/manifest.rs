//! Edits to the workspace manifest that undo themselves.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::semver::Version;
use toml_edit::{DocumentMut, Item, TableLike, value};
use xshell::{Shell, cmd};

use crate::packages::CRATES_IO;

/// Puts the manifest and the lock file back when dropped.
#[must_use]
pub(super) struct ManifestEdit {
    originals: Vec<(PathBuf, String)>,
}

impl ManifestEdit {
    /// Sets the workspace's version, and makes our crates require each other at exactly that one.
    pub(super) fn set_version(sh: &Shell, version: &Version) -> Result<Self> {
        let edit = Self::apply(sh, |workspace| {
            workspace["package"]["version"] = value(version.to_string());
            for dependency in our_dependencies(workspace) {
                set_keeping_spacing(dependency, "version", &format!("={version}"));
            }
        })?;
        cmd!(sh, "cargo update --workspace --quiet").run()?;
        Ok(edit)
    }

    /// Makes our crates look for each other where they are published. Otherwise cargo would look
    /// on crates.io, and might find a stranger's crate.
    pub(super) fn set_registry(sh: &Shell, registry: &str) -> Result<Option<Self>> {
        let point = |workspace: &mut Item| {
            for dependency in our_dependencies(workspace) {
                dependency.insert("registry", value(registry));
            }
        };
        (registry != CRATES_IO).then(|| Self::apply(sh, point)).transpose()
    }

    pub(super) fn keep(mut self) {
        self.originals.clear();
    }

    fn apply(sh: &Shell, change: impl FnOnce(&mut Item)) -> Result<Self> {
        // Ctrl-C then ends only the command that is running, and its failure drops the edit.
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default())?;
        let mut edit = Self { originals: Vec::new() };
        for file in ["Cargo.toml", "Cargo.lock"] {
            edit.originals.push((sh.current_dir().join(file), sh.read_file(file)?));
        }
        let mut manifest: DocumentMut = sh.read_file("Cargo.toml")?.parse()?;
        change(manifest.get_mut("workspace").context("Cargo.toml has no [workspace]")?);
        sh.write_file("Cargo.toml", manifest.to_string())?;
        Ok(edit)
    }
}

impl Drop for ManifestEdit {
    fn drop(&mut self) {
        for (path, text) in &self.originals {
            if let Err(error) = std::fs::write(path, text) {
                println!("Restore {} with git; writing it failed: {error}", path.display());
            }
        }
    }
}

/// Those with both a path and a version, under whatever package name.
fn our_dependencies(workspace: &mut Item) -> impl Iterator<Item = &mut dyn TableLike> {
    let table = workspace.get_mut("dependencies").and_then(Item::as_table_like_mut);
    let dependencies = table.into_iter().flat_map(|table| table.iter_mut());
    dependencies
        .filter_map(|(_, dependency)| dependency.as_table_like_mut())
        .filter(|dependency| dependency.contains_key("path") && dependency.contains_key("version"))
}

fn set_keeping_spacing(table: &mut dyn TableLike, key: &str, text: &str) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        let decor = old.decor().clone();
        *old = text.into();
        *old.decor_mut() = decor;
    }
}
