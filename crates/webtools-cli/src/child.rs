//! `webtools convert-child`, which a `ProcessConverter` starts for each document.
//!
//! It is not one of clap's commands, so that it stays out of help and completions, and so that no
//! runtime's threads count against its memory cap.

use std::process::ExitCode;

use webtools_core::converter::child;

use crate::output;

/// Converts one document, if that is what this process was started for.
pub(crate) fn run_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != child::SUBCOMMAND {
        return None;
    }
    let outcome = child::serve().inspect_err(|error| output::warn("error", &error.to_string()));
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
