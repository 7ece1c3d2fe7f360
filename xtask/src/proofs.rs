//! Runs the proofs in `crates/load` and `xtask/fuzz`, kept apart so that other tasks build quickly.

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;

const FUZZ: &str = "xtask/fuzz";

pub(crate) fn run(workspace: &Workspace, proof: &str) -> Result<()> {
    // The proof runs the command's binary, from beside its own.
    cmd!(workspace.sh, "cargo build --release --locked --package webtools-cli").run()?;
    Ok(cmd!(workspace.sh, "cargo run --release --locked --package load -- {proof}").run()?)
}

#[derive(clap::Args)]
pub(crate) struct Fuzz {
    /// The targets to run [default: all]
    targets: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

impl Fuzz {
    pub(crate) fn run(self, workspace: &Workspace) -> Result<()> {
        workspace.require_cargo_plugin("fuzz")?;
        let (sh, seconds) = (&workspace.sh, self.seconds.to_string());
        let mut targets = self.targets;
        if targets.is_empty() {
            targets.extend(
                cmd!(sh, "cargo fuzz list --fuzz-dir {FUZZ}").read()?.lines().map(String::from),
            );
        }
        // Fuzzes the versions of the dependencies that the product is locked to.
        sh.copy_file("Cargo.lock", format!("{FUZZ}/Cargo.lock"))?;
        for target in targets {
            let seeds = format!("{FUZZ}/seeds/{target}");
            let reads_html = matches!(&*target, "html" | "metadata");
            // Our crates forbid unsafe code, so a sanitizer would cost speed and find little. With
            // none, stable Rust will do. The build is optimised, and keeps its debug assertions.
            cmd!(sh, "cargo fuzz run --sanitizer none --codegen-units 16")
                .args(["--fuzz-dir", FUZZ, &target])
                .arg(sh.create_dir(format!("{FUZZ}/corpus/{target}"))?)
                // Mutation alone is slow to reach a whole page, feed or entry.
                .args(sh.path_exists(&seeds).then_some(seeds))
                .args(reads_html.then_some("crates/webtools-convert/tests/html/pages"))
                .arg("--")
                .arg(format!("-dict={FUZZ}/dictionaries/{target}.dict"))
                .arg(format!("-max_total_time={seconds}"))
                .args(["-timeout=10", "-max_len=4096", "-len_control=20", "-print_final_stats=1"])
                .run()?;
        }
        Ok(())
    }
}
