//! Development tasks, a module each. `cargo xtask --help` lists them.

fn main() {}
