//! Development tasks, a module each. `cargo xtask --help` lists them.

#![expect(clippy::print_stdout, reason = "tasks report to the person who runs them")]

mod checks;
mod compat;
mod install;
mod model;
mod packages;
mod prebuilt;
mod proofs;
mod release;
mod train;
mod workspace;

use clap::Parser;
use workspace::Workspace;

/// Development tasks for webtools.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Set the version, check, package, tag and publish. A dry run without --execute
    Release(release::Release),
    /// Install the command and each adapter outside the checkout, and run them on loopback
    Install(install::Install),
    /// Build the wheel and the npm packages for this platform (needs Python and npm)
    Prebuilt,
    /// Check each published crate with no features, and with each feature alone
    Features,
    /// Check the dependencies' licences and sources (needs cargo-deny)
    Licenses,
    /// Compile the last release's manual and examples against this code
    Compat(compat::Compat),
    /// Make 10,000 calls on loopback, and check the answers, memory, tasks and sockets; then the same
    /// on three replicas (needs redis-server)
    Load,
    /// Measure time and memory at ten times the usual size of each kind of body
    Growth,
    /// Fuzz what we parse ourselves (needs cargo-fuzz)
    Fuzz(proofs::Fuzz),
    /// Give the tools and the examples to a small local model (needs llama-server and Python)
    Model(model::Model),
    /// Train the model that finds a page's main content
    Train(train::Train),
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let workspace = Workspace::around_current_dir()?;
    match task {
        Task::Release(release) => release.run(&workspace),
        Task::Install(install) => install.run(&workspace),
        Task::Prebuilt => prebuilt::Prebuilt::build(&workspace).map(drop),
        Task::Features => checks::features(&workspace),
        Task::Licenses => checks::licenses(&workspace),
        Task::Compat(compat) => compat.run(&workspace),
        Task::Load => proofs::run(&workspace, "load"),
        Task::Growth => proofs::run(&workspace, "growth"),
        Task::Fuzz(fuzz) => fuzz.run(&workspace),
        Task::Model(model) => model.run(&workspace),
        Task::Train(train) => train.run(&workspace),
    }
}
