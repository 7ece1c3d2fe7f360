//! Checks of the published crates that are too slow for `.ci/run`, or need another program.

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;

/// A build of the whole workspace unifies features, which hides one that a crate forgot to ask for.
pub(crate) fn features(workspace: &Workspace) -> Result<()> {
    for package in workspace.published() {
        let name = package.name.as_str();
        let features = package.features.keys().filter(|feature| *feature != "default");
        let alone = features.map(|feature| Some(format!("--features={feature}")));
        for feature in [None].into_iter().chain(alone) {
            cmd!(workspace.sh, "cargo clippy --locked --package {name} --no-default-features")
                .args(feature)
                .args(["--", "--deny", "warnings"])
                .run()?;
        }
    }
    Ok(())
}

pub(crate) fn licenses(workspace: &Workspace) -> Result<()> {
    workspace.require_cargo_plugin("deny")?;
    Ok(cmd!(workspace.sh, "cargo deny --workspace --locked check licenses sources").run()?)
}

#[derive(clap::Args)]
pub(crate) struct Semver {
    /// The revision to compare with, usually the last release's tag
    revision: String,
    /// Check only this crate (repeatable)
    #[arg(long, short)]
    package: Vec<String>,
}

impl Semver {
    /// The baseline is a revision because a registry may hold a stranger's crate under our name.
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        workspace.require_cargo_plugin("semver-checks")?;
        let Self { revision, package } = self;
        let mut selection: Vec<_> =
            package.iter().map(|name| format!("--package={name}")).collect();
        if selection.is_empty() {
            selection.push("--workspace".into());
        }
        // Left to infer the kind of release, the tool permits any break once the version is raised.
        cmd!(workspace.sh, "cargo semver-checks --release-type minor --baseline-rev {revision}")
            .args(selection)
            .run()?;
        Ok(())
    }
}
