//! Proves that the command and an adapter install and work outside the checkout.

mod stand_in;

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use stand_in::{PAGE_MARKDOWN, SEARCH_RESULT, StandIn};
use tempfile::TempDir;
use toml_edit::{Array, DocumentMut, value};
use url::Url;
use xshell::cmd;

use crate::packages::{CRATES_IO, Packages};
use crate::workspace::Workspace;

const COMMAND: &str = "webtools-cli";
const ADAPTER: &str = "webtools-openai";
const FRAMEWORK: &str = "async-openai";
const EXAMPLE: &str = "examples/openai_chat.rs";

#[derive(clap::Args)]
pub(crate) struct Install {
    /// Install from this source alone [default: both]
    #[arg(long)]
    from: Option<Source>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Source {
    /// The packaged crates
    Packages,
    /// This repository's file:// URL, at HEAD
    Git,
}

impl Install {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        workspace.require_clean_tree()?;
        for source in self.from.map_or(vec![Source::Packages, Source::Git], |only| vec![only]) {
            let trial = Trial { workspace, folder: TempDir::new()?, stand_in: StandIn::start()? };
            match source {
                Source::Packages => trial.use_packages()?,
                Source::Git => trial.use_git()?,
            }
            println!("{source:?}: the command fetched a page, and {EXAMPLE} ran both tools.");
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

        let mut manifest = packages.patch();
        let version = &self.workspace.package(ADAPTER)?.version;
        manifest["dependencies"][ADAPTER] = value(format!("={version}"));
        self.try_example(manifest)
    }

    fn use_git(&self) -> Result<()> {
        let root = &self.workspace.metadata.workspace_root;
        let url = Url::from_file_path(root).ok().context("the workspace's path is no URL")?;
        let commit = cmd!(self.workspace.sh, "git rev-parse HEAD").read()?;
        self.try_command(["--git", url.as_str(), "--rev", &commit, COMMAND])?;

        let mut manifest = DocumentMut::new();
        manifest["dependencies"][ADAPTER]["git"] = value(url.as_str());
        manifest["dependencies"][ADAPTER]["rev"] = value(commit);
        self.try_example(manifest)
    }

    fn try_command(&self, source: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
        let (sh, folder) = (&self.workspace.sh, self.folder.path());
        let _outside = sh.push_dir(folder);
        let install = self.workspace.cargo("install").args(["--debug", "--locked", "--root"]);
        install.arg(folder).args(source).run()?;
        let fetch = ["fetch", "--allow-private-hosts", &self.stand_in.url("/page")];
        self.expect_output(&folder.join("bin/webtools"), &fetch, &[PAGE_MARKDOWN])
    }

    /// Builds the example with the dependencies that its opening comment names, and no lock file.
    fn try_example(&self, mut manifest: DocumentMut) -> Result<()> {
        let workspace = self.workspace;
        let mut needs = workspace.package(ADAPTER)?.dependencies.iter();
        let framework = needs.find(|need| need.name == FRAMEWORK).context("no framework")?;
        manifest["package"]["name"] = value("new-agent");
        manifest["package"]["edition"] = value("2024");
        for (name, version, feature) in [
            (FRAMEWORK, framework.req.to_string(), "chat-completion"),
            ("tokio", "1".into(), "full"),
        ] {
            manifest["dependencies"][name]["version"] = value(version);
            manifest["dependencies"][name]["features"] = value(Array::from_iter([feature]));
        }

        let (sh, folder) = (&workspace.sh, self.folder.path());
        let code = sh.read_file(EXAMPLE)?;
        let _outside = sh.push_dir(sh.create_dir(folder.join("agent"))?);
        sh.write_file("Cargo.toml", manifest.to_string())?;
        sh.write_file("src/main.rs", code)?;
        workspace.cargo("install").args(["--debug", "--path", ".", "--root"]).arg(folder).run()?;
        // The example keeps the default policy, so its fetch of a loopback page must be refused.
        let results = [SEARCH_RESULT, "not allowed"];
        self.expect_output(&folder.join("bin/new-agent"), &["When is high water?"], &results)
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
