//! Asks a registry, through cargo, who has a name and which versions it holds.

use anyhow::{Result, bail};
use cargo_metadata::Package;
use cargo_metadata::semver::Version;
use xshell::{Shell, cmd};

pub(super) enum Standing {
    /// The name is free or ours, and lacks the version.
    Open,
    /// The name is ours, and has the version.
    Uploaded,
    /// The name is someone else's.
    Foreign { repository: Option<String> },
}

/// A name is ours if the crate under it states our repository. Unlike a list of owners, that
/// can be read from any registry, with no token and no account to compare with.
pub(super) fn standing(
    sh: &Shell,
    registry: &str,
    ours: &Package,
    version: &Version,
) -> Result<Standing> {
    let Some(newest) = describe(sh, registry, &ours.name)? else { return Ok(Standing::Open) };
    let repository = newest.lines().rev().find_map(|line| line.strip_prefix("repository: "));
    if repository.is_none() || repository != ours.repository.as_deref() {
        return Ok(Standing::Foreign { repository: repository.map(String::from) });
    }
    let exact = describe(sh, registry, &format!("{}@{version}", ours.name))?;
    Ok(if exact.is_some() { Standing::Uploaded } else { Standing::Open })
}

/// `None` only when the registry answers that it has no such crate.
fn describe(sh: &Shell, registry: &str, spec: &str) -> Result<Option<String>> {
    let info = cmd!(sh, "cargo info --color never --registry {registry} {spec}");
    let output = info.ignore_status().output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned()))
    } else if complaint.contains(&format!("could not find `{spec}` in registry")) {
        Ok(None)
    } else {
        bail!("could not ask {registry} about {spec}:\n{complaint}")
    }
}
