//! Proves that the command and the README's dependency lines install and work outside the checkout.

mod prebuilt;
mod readme;
mod stand_in;

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use readme::Recipe;
use stand_in::{PAGE_MARKDOWN, SEARCH_RESULT, StandIn};
use tempfile::TempDir;
use toml_edit::{DocumentMut, value};
use url::Url;
use xshell::cmd;

use crate::packages::{CRATES_IO, Packages};
use crate::prebuilt::Prebuilt;
use crate::workspace::{COMMAND, Workspace};

#[derive(clap::Args)]
pub(crate) struct Install {
    /// Install from this source alone. Repeatable [default: all]
    #[arg(long)]
    from: Vec<Source>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Source {
    /// The packaged crates
    Packages,
    /// This repository's file:// URL, at HEAD
    Git,
    /// The wheel, through uvx
    Wheel,
    /// The npm packages, through npx
    Npm,
}

impl Install {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        workspace.require_clean_tree()?;
        let sources = if self.from.is_empty() { Source::value_variants() } else { &self.from };
        let built = OnceCell::new();
        let prebuilt = || match built.get() {
            Some(prebuilt) => Ok(prebuilt),
            None => Prebuilt::build(workspace).map(|prebuilt| built.get_or_init(|| prebuilt)),
        };
        for source in sources {
            let trial = Trial { workspace, folder: TempDir::new()?, stand_in: StandIn::start()? };
            match source {
                Source::Packages => trial.use_packages()?,
                Source::Git => trial.use_git()?,
                Source::Wheel => trial.use_wheel(prebuilt()?)?,
                Source::Npm => trial.use_npm(prebuilt()?)?,
            }
            println!("{source:?}: installed, and gave the expected results.");
        }
        Ok(())
    }
}

/// A new user's empty folder.
struct Trial<'a> {
    workspace: &'a Workspace,
    folder: TempDir,
    stand_in: StandIn,
}

impl Trial<'_> {
    fn use_packages(&self) -> Result<()> {
        let packages = Packages::make(self.workspace, CRATES_IO)?;
        let command = packages.path_of(self.workspace.package(COMMAND)?);
        self.try_command([OsStr::new("--path"), command.as_os_str()])?;

        let version = format!("={}", self.workspace.package(COMMAND)?.version);
        self.try_recipes(&packages.patch(), &[("version", &version)])
    }

    fn use_git(&self) -> Result<()> {
        let root = &self.workspace.metadata.workspace_root;
        let url = Url::from_file_path(root).ok().context("the workspace's path is no URL")?;
        let commit = cmd!(self.workspace.sh, "git rev-parse HEAD").read()?;
        self.try_command(["--git", url.as_str(), "--rev", &commit, COMMAND])?;
        self.try_recipes(&DocumentMut::new(), &[("git", url.as_str()), ("rev", &commit)])
    }

    fn try_command(&self, source: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
        let (sh, folder) = (&self.workspace.sh, self.folder.path());
        let _outside = sh.push_dir(folder);
        let install = self.workspace.cargo("install").args(["--debug", "--locked", "--root"]);
        install.arg(folder).args(source).run()?;
        let fetch = ["fetch", "--allow-private-hosts", &self.stand_in.url("/page")];
        self.expect_output(&folder.join("bin/webtools"), &fetch, &[PAGE_MARKDOWN])
    }

    /// The README's lines are used as they stand, but for `source` in place of the adapter's path.
    fn try_recipes(&self, base: &DocumentMut, source: &[(&str, &str)]) -> Result<()> {
        for recipe in Recipe::all_in(&self.workspace.sh.read_file("README.md")?)? {
            let mut manifest = base.clone();
            manifest["package"]["name"] = value("new-agent");
            manifest["package"]["edition"] = value("2024");
            manifest["dependencies"] = recipe.manifest["dependencies"].clone();
            let adapter = manifest["dependencies"][recipe.adapter].as_table_like_mut();
            let adapter = adapter.context("the adapter's line is no table")?;
            adapter.remove("path");
            source.iter().for_each(|&(key, text)| _ = adapter.insert(key, value(text)));
            self.try_recipe(&recipe, &manifest)?;
        }
        Ok(())
    }

    /// Builds the README's code and the framework's example in a new project, with no lock file.
    fn try_recipe(&self, recipe: &Recipe, manifest: &DocumentMut) -> Result<()> {
        let (sh, project) = (&self.workspace.sh, TempDir::new()?);
        let example = sh.read_file(recipe.example)?;
        let _outside = sh.push_dir(project.path());
        sh.write_file("Cargo.toml", manifest.to_string())?;
        sh.write_file(
            "src/lib.rs",
            format!("#![allow(dead_code)]\n{}", recipe.adapted(&recipe.snippet)),
        )?;
        sh.write_file("src/main.rs", recipe.adapted(&example))?;
        let install =
            self.workspace.cargo("install").args(["--debug", "--path", ".", "--root", "."]);
        install.args(recipe.is_for_newer_rig().then_some("--ignore-rust-version")).run()?;
        // The example keeps the default policy, so its fetch of a loopback page must be refused.
        let results = [SEARCH_RESULT, "not allowed"];
        self.expect_output(
            &project.path().join("bin/new-agent"),
            &["When is high water?"],
            &results,
        )
    }

    /// The program sees none of the developer's keys or proxies, so it can reach only the stand-in.
    fn expect_output(&self, program: &Path, arguments: &[&str], expected: &[&str]) -> Result<()> {
        let command = self.workspace.sh.cmd(program).args(arguments);
        let output = command.env_clear().envs(self.stand_in.variables()).read()?;
        println!("{output}");
        for text in expected {
            ensure!(output.contains(text), "{} did not print {text:?}", program.display());
        }
        Ok(())
    }
}
