//! Trains the main-content model: builds the feature extractor, sets up Python and runs
//! `xtask/train/main.py`.

use std::path::{PathBuf, absolute};

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Train {
    /// Folders, each with truth.jsonl.gz and html/ID.html.gz
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// Leave the shipped model alone; convert each page with a model that never saw its site, print
    /// the scores and write the Markdown to FILE
    #[arg(long, value_name = "FILE")]
    cross_validate: Option<PathBuf>,
}

impl Train {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        for labels in self.corpora.iter().map(|corpus| corpus.join("truth.jsonl.gz")) {
            ensure!(
                labels.is_file(),
                "{} is missing; docs/html.md describes a corpus",
                labels.display()
            );
        }
        let (sh, root) = (&workspace.sh, workspace.sh.current_dir());
        let (target, scripts) = (root.join("target"), root.join("xtask/train"));
        cmd!(sh, "cargo build --release --package webtools-convert --example training")
            .args(["--no-default-features", "--features", "unstable-training", "--target-dir"])
            .arg(&target)
            .run()?;

        let python = workspace.python_for("train")?;
        let shipped = root.join("crates/webtools-convert/src/html/select/model.json");
        cmd!(sh, "{python} {scripts}/main.py")
            .arg(if self.cross_validate.is_some() { "cross-validate" } else { "train" })
            .arg(target.join("release/examples/training"))
            .arg(absolute(self.cross_validate.unwrap_or(shipped))?)
            .args(self.corpora.iter().map(absolute).collect::<Result<Vec<_>, _>>()?)
            // Sums in another order would give other weights.
            .envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")])
            .run()?;
        Ok(())
    }
}
