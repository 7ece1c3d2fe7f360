//! Finds an installed browser.

use std::path::{Path, PathBuf};

/// The headless shells come first: they start three times as fast, in half the memory.
const CANDIDATES: &[&str] = &[
    "chromium-headless-shell",
    "chrome-headless-shell",
    "/usr/lib64/chromium-browser/headless_shell",
    "chromium",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chromium-browser",
    "/usr/bin/chromium-headless-shell",
    "/usr/bin/chromium",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

const NONE_FOUND: &str = "no browser was found; install Chrome, Chromium or Edge (on Debian, `apt \
    install chromium-headless-shell`; elsewhere, `npx @puppeteer/browsers install \
    chrome-headless-shell`), and name its path if it is not on PATH";
const UNSUPPORTED: &str = "the browser is driven over a Unix pipe, which this system lacks; on \
    Windows, run under WSL";

/// The error says what to do.
pub(crate) fn locate(named: Option<&Path>) -> Result<PathBuf, String> {
    match named {
        _ if cfg!(not(unix)) => Err(UNSUPPORTED.into()),
        Some(path) => which::which(path).map_err(|_| {
            format!(
                "the browser {path:?} is not a program; name an installed Chrome, Chromium or Edge"
            )
        }),
        None => CANDIDATES.iter().find_map(|name| which::which(name).ok()).ok_or(NONE_FOUND.into()),
    }
}
