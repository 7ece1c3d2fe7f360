//! Looks for API breaks since the last release, with cargo-semver-checks.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use xshell::cmd;

use crate::workspace::{NEWER_RIG, Workspace};

#[derive(Default, clap::Args)]
pub(crate) struct Semver {
    /// The revision to compare with [default: the last release]
    revision: Option<String>,
    /// Check only this crate (repeatable)
    #[arg(long, short)]
    package: Vec<String>,
}

impl Semver {
    /// The baseline is a revision because a registry may hold a stranger's crate under our name.
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        let sh = &workspace.sh;
        let Some(revision) = self.revision.or(last_release(workspace)?) else {
            println!("There is no earlier release to compare with.");
            return Ok(());
        };
        workspace.require_cargo_plugin("semver-checks")?;
        let files = cmd!(sh, "git ls-tree -r --name-only {revision}").read();
        let files = files.with_context(|| format!("this clone lacks the revision {revision}"))?;
        let packages = match &self.package[..] {
            [] => workspace.published().collect(),
            names => {
                names.iter().map(|name| workspace.package(name)).collect::<Result<Vec<_>>>()?
            }
        };
        for package in packages.into_iter().filter(|it| it.targets.iter().any(|it| it.is_lib())) {
            let name = package.name.as_str();
            let manifest =
                package.manifest_path.strip_prefix(&workspace.metadata.workspace_root)?;
            if !files.lines().any(|file| manifest == file) {
                println!("{name} is new since {revision}.");
                continue;
            }
            // Left to infer the kind of release, the tool permits any break once the version is raised.
            cmd!(sh, "cargo semver-checks --release-type minor --baseline-rev {revision}")
                .args(["--package", name, "--default-features"])
                .args(features_of(package).map(|feature| format!("--features={feature}")))
                // Or each crate at each revision would build every dependency anew.
                .env(
                    "CARGO_BUILD_BUILD_DIR",
                    workspace.metadata.target_directory.join("semver-build"),
                )
                .env("CARGO_PROFILE_DEV_DEBUG", "false")
                .run()
                .with_context(|| format!("{name} did not pass against {revision}"))?;
        }
        Ok(())
    }
}

/// The highest release's tag, or with no tags, the commit that the manifest names.
fn last_release(workspace: &Workspace) -> Result<Option<String>> {
    let tags = cmd!(workspace.sh, "git tag --list v[0-9]* --merged HEAD --sort=-version:refname");
    let untagged = workspace.metadata.workspace_metadata["first-release"].as_str();
    Ok(tags.read()?.lines().next().or(untagged).map(String::from))
}

/// The tool cannot pass `--ignore-rust-version`. The newer rig's module has the older's source.
fn features_of(package: &Package) -> impl Iterator<Item = &String> {
    let is_checked = |name: &&String| {
        !name.starts_with("unstable") && ![NEWER_RIG, "default"].contains(&name.as_str())
    };
    package.features.keys().filter(is_checked)
}
