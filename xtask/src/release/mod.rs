//! Releases every published crate at one version. `docs/releasing.md` is the manual.
//!
//! The tag is made after the checks and before the first upload. A later run that finds it knows
//! that this commit was checked, and uploads only what the registry lacks.

mod manifest;
mod registry;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::semver::Version;
use manifest::ManifestEdit;
use registry::Standing;
use xshell::cmd;

use crate::checks;
use crate::compat::Compat;
use crate::packages::{CRATES_IO, Packages};
use crate::prebuilt::Prebuilt;
use crate::workspace::{COMMAND, Workspace};

#[derive(clap::Args)]
pub(crate) struct Release {
    /// The version to release, such as 0.2.0
    version: Version,
    /// Commit, tag and upload. Run it again to resume
    #[arg(long)]
    execute: bool,
    /// A registry from cargo's configuration
    #[arg(long, default_value = CRATES_IO)]
    registry: String,
    /// Leave out .ci/run, the check of features and the search for API breaks from a dry run
    #[arg(long, conflicts_with = "execute")]
    skip_checks: bool,
}

/// What the registry has to say about a release.
#[derive(Default)]
struct Survey {
    uploaded: Vec<String>,
    missing: Vec<String>,
    /// These stop a real run. A dry run lists them at its end.
    obstacles: Vec<String>,
}

impl Release {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        workspace.require_clean_tree()?;
        self.check_version(workspace)?;
        let is_tagged = self.is_tagged(workspace)?;
        let survey = self.survey(workspace, is_tagged)?;
        let obstacles = survey.obstacles.iter().map(|obstacle| format!("\n- {obstacle}"));
        let obstacles: String = obstacles.collect();
        if self.execute && !obstacles.is_empty() {
            bail!("nothing was changed or uploaded, because:{obstacles}");
        }
        if !is_tagged {
            self.prepare(workspace)?;
        }

        let tag = self.tag();
        if self.execute {
            self.upload(workspace, &survey)?;
            println!("Released {}. Now run: git push --atomic origin HEAD {tag}", self.version);
        } else if obstacles.is_empty() {
            println!("The dry run passed. --execute would upload: {}", survey.missing.join(", "));
        } else {
            println!("The dry run passed, but --execute would stop, because:{obstacles}");
        }
        Ok(())
    }

    fn tag(&self) -> String {
        format!("v{}", self.version)
    }

    fn check_version(&self, workspace: &Workspace) -> Result<()> {
        let version = &self.version;
        if let Some(ahead) = workspace.published().find(|package| package.version > *version) {
            bail!("{version} is older than {} {}", ahead.name, ahead.version);
        }
        ensure!(
            has_entry(&workspace.sh.read_file("CHANGELOG.md")?, &version.to_string()),
            "CHANGELOG.md must start with a `## {version}` entry that says what changed"
        );
        Ok(())
    }

    fn is_tagged(&self, workspace: &Workspace) -> Result<bool> {
        let (sh, tag) = (&workspace.sh, self.tag());
        if cmd!(sh, "git tag --list {tag}").read()?.is_empty() {
            return Ok(false);
        }
        ensure!(
            !cmd!(sh, "git tag --list {tag} --points-at HEAD").read()?.is_empty(),
            "{tag} is another commit: check it out to resume, or release a newer version"
        );
        require_version(workspace, &self.version)?;
        Ok(true)
    }

    fn survey(&self, workspace: &Workspace, is_tagged: bool) -> Result<Survey> {
        let Self { version, registry, .. } = self;
        let mut survey = Survey::default();
        if workspace
            .published()
            .any(|package| package.repository.as_deref().is_none_or(str::is_empty))
        {
            survey.obstacles.push("`repository` is not set under [workspace.package]".into());
        }
        for package in workspace.published() {
            let name = package.name.to_string();
            match registry::standing(&workspace.sh, registry, package, version)? {
                Standing::Open => survey.missing.push(name),
                Standing::Uploaded if is_tagged => survey.uploaded.push(name),
                Standing::Uploaded => survey.obstacles.push(format!(
                    "{name} {version} is on {registry} already, and there is no tag to resume from"
                )),
                Standing::Foreign { repository } => survey.obstacles.push(format!(
                    "{name} on {registry} is not ours (its repository is {}): \
                     docs/releasing.md says how to publish under another name",
                    repository.as_deref().unwrap_or("not stated")
                )),
            }
        }
        Ok(survey)
    }

    /// Sets the version, checks and packages. Only a real run that passes keeps the new version.
    fn prepare(&self, workspace: &Workspace) -> Result<()> {
        let (sh, version) = (&workspace.sh, &self.version);
        let edit = ManifestEdit::set_version(sh, version)?;
        let bumped = Workspace::around_current_dir()?;
        require_version(&bumped, version)?;
        if self.skip_checks {
            println!("Skipping the checks.");
        } else {
            Compat::default().run(&bumped)?;
            sh.cmd(sh.current_dir().join(".ci/run")).run().context("the checks failed")?;
            checks::features(&bumped)?;
        }
        self.verify_packages(&bumped)?;
        if bumped.package(COMMAND).is_ok() {
            Prebuilt::build(&bumped)?;
        }
        if !self.execute {
            return Ok(());
        }

        let (tag, message) = (self.tag(), format!("Release {version}"));
        if !cmd!(sh, "git status --porcelain Cargo.toml Cargo.lock").read()?.is_empty() {
            cmd!(sh, "git commit --quiet --message {message} Cargo.toml Cargo.lock").run()?;
        }
        edit.keep();
        workspace.require_clean_tree().context("the checks changed the tree")?;
        Ok(cmd!(sh, "git tag --annotate --message {message} {tag}").run()?)
    }

    fn verify_packages(&self, workspace: &Workspace) -> Result<()> {
        let _edit = ManifestEdit::set_registry(&workspace.sh, &self.registry)?;
        Packages::make(workspace, &self.registry)?.verify(workspace)
    }

    fn upload(&self, workspace: &Workspace, survey: &Survey) -> Result<()> {
        if survey.missing.is_empty() {
            println!("{} has every crate already.", self.registry);
            return Ok(());
        }
        let (sh, registry) = (&workspace.sh, &self.registry);
        let _edit = ManifestEdit::set_registry(sh, registry)?;
        // The packages were verified before the tag was made, and only that edit dirties the tree.
        cmd!(sh, "cargo publish --workspace --no-verify --allow-dirty --registry {registry}")
            .args(survey.uploaded.iter().map(|name| format!("--exclude={name}")))
            .run()
            .context("the upload stopped: run the same command again to resume")
    }
}

fn require_version(workspace: &Workspace, version: &Version) -> Result<()> {
    match workspace.published().find(|package| package.version != *version) {
        Some(odd) => bail!("{} is at {}, not {version}", odd.name, odd.version),
        None => Ok(()),
    }
}

/// Whether the newest entry is this version's, and has some text.
fn has_entry(changelog: &str, version: &str) -> bool {
    let newest = changelog.split("\n## ").nth(1).and_then(|entry| entry.split_once('\n'));
    newest.is_some_and(|(heading, text)| {
        heading.split_whitespace().next() == Some(version) && !text.trim().is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_entry_must_describe_the_version() {
        let cases = [
            ("## 0.2.0\n\n- New.\n\n## 0.1.0\n\n- Old.\n", true),
            ("## 0.2.0 (2027-01-31)\n- New.\n", true),
            ("## 0.2.0\n\n## 0.1.0\n\n- Old.\n", false),
            ("## 0.2.0-rc.1\n\n- New.\n", false),
            ("## Unreleased\n\n- Newer.\n\n## 0.2.0\n\n- New.\n", false),
            ("", false),
        ];
        for (entries, expected) in cases {
            assert_eq!(
                has_entry(&format!("# Changes\n\n{entries}"), "0.2.0"),
                expected,
                "{entries}"
            );
        }
    }
}
