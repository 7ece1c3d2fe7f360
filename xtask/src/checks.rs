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
                .args(["--ignore-rust-version", "--", "--deny", "warnings"])
                .run()?;
        }
    }
    Ok(())
}

pub(crate) fn licenses(workspace: &Workspace) -> Result<()> {
    workspace.require_cargo_plugin("deny")?;
    Ok(cmd!(workspace.sh, "cargo deny --workspace --locked check licenses sources").run()?)
}
