//! Trains the main-content model: builds the feature extractor, sets up Python and runs
//! `xtask/train/main.py`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{run, workspace_root};

#[derive(clap::Args)]
pub(crate) struct Train {
    /// A folder with truth.jsonl.gz and html/ID.html.gz
    corpus: PathBuf,
    /// Leave the shipped model alone; convert each page with a model that never saw its site, print
    /// the scores and write the Markdown to FILE
    #[arg(long, value_name = "FILE")]
    cross_validate: Option<PathBuf>,
}

impl Train {
    pub(crate) fn run(self) -> Result<()> {
        let labels = self.corpus.join("truth.jsonl.gz");
        ensure!(
            labels.is_file(),
            "{} is missing; docs/html.md describes a corpus",
            labels.display()
        );
        let root = workspace_root();
        let (target, scripts) = (root.join("target"), root.join("xtask/train"));
        run(Command::new(env!("CARGO"))
            .current_dir(root)
            .args(["build", "--release", "--package", "webtools-convert", "--example", "training"])
            .args(["--no-default-features", "--features", "unstable-training", "--target-dir"])
            .arg(&target))?;

        let environment = target.join("train-venv");
        let python =
            environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if !python.exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
        }
        run(Command::new(&python)
            .args([
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check",
                "--requirement",
            ])
            .arg(scripts.join("requirements.txt")))?;

        let shipped = root.join("crates/webtools-convert/src/html/select/model.json");
        run(Command::new(&python)
            .arg(scripts.join("main.py"))
            .arg(if self.cross_validate.is_some() { "cross-validate" } else { "train" })
            .arg(target.join("release/examples/training"))
            .args([self.corpus, self.cross_validate.unwrap_or(shipped)])
            // Sums in another order would give other weights.
            .envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")]))
    }
}
