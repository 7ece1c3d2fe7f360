//! The installed browser, and small apps for it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io, thread};

use tempfile::TempDir;
use testkit::{Reply, Request, Site};
use webtools_browser::Browser;
use webtools_core::fetch::{FetchInput, FetchOutput, WebFetchBuilder};
use webtools_core::{Network, WebFetch};

/// Long enough to count as a page's content.
pub(crate) const PROSE: &str = "The keeper opens the paddles slowly, so that the wash does not \
    throw a light boat against the lower gates. A full lock takes eleven minutes to empty, and \
    nobody may step ashore until the water has stopped moving.";

/// `None` if there is no browser, in which case the test has been reported as skipped.
pub(crate) fn program() -> Option<PathBuf> {
    if let Some(named) = env::var_os("WEBTOOLS_TEST_BROWSER") {
        return Some(which::which(named).expect("the browser that WEBTOOLS_TEST_BROWSER names"));
    }
    let names = ["chromium-headless-shell", "chrome-headless-shell", "chromium", "google-chrome"];
    let found = names.into_iter().find_map(|name| which::which(name).ok());
    if found.is_none() {
        // The harness would hide `eprintln!` in a test that passes.
        let test = thread::current().name().unwrap_or_default().to_owned();
        io::stderr()
            .write_all(format!("skipped {test}: no browser is installed\n").as_bytes())
            .unwrap();
    }
    found
}

/// The default policy with 127.0.0.1 allowed, and time for a busy machine.
pub(crate) fn local() -> WebFetchBuilder {
    let builder = WebFetch::builder().network(Network::new().no_proxy());
    builder.allowed_nets(["127.0.0.1"]).timeout(Duration::from_secs(90))
}

pub(crate) fn browser_at(program: impl Into<PathBuf>) -> Browser {
    Browser::new().path(program).max_wait(Duration::from_secs(40))
}

pub(crate) fn tool() -> Option<WebFetch> {
    Some(local().browser(browser_at(program()?)).build().unwrap())
}

/// A page whose script can `show` some HTML below a paragraph of prose.
pub(crate) fn page(markup: &str, script: &str) -> Reply {
    Reply::html(format!(
        "<!doctype html><meta charset=utf-8><title>Locks</title><body>{markup}<div id=root></div><script>\
         const show = (html, into = root) => into.innerHTML = `<h1>Locks</h1><p>{PROSE}</p>${{html}}`;\
         const text = (...request) => fetch(...request).then(reply => reply.text());{script}</script>"
    ))
}

/// Serves such a page at `/`, and leaves other paths to `rest`.
pub(crate) fn app(script: &str, rest: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Site {
    let page = page("", script);
    Site::new(move |request| if request.target == "/" { page.clone() } else { rest(request) })
}

pub(crate) async fn render(tool: &WebFetch, url: String) -> FetchOutput {
    tool.fetch(FetchInput::new(url).render(true)).await.unwrap()
}

/// What follows the prose.
pub(crate) fn shown(output: &FetchOutput) -> &str {
    output.content.split_once(PROSE).unwrap_or_else(|| panic!("{}", output.render())).1.trim()
}

/// A shell script to stand in the browser's place.
pub(crate) struct Wrapper(TempDir);

impl Wrapper {
    pub(crate) fn new(script: &str) -> Self {
        let wrapper = Self(TempDir::new().unwrap());
        // Written by a child, since a file that another test's fork holds open cannot be run.
        let mut write = std::process::Command::new("/bin/sh");
        write
            .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#])
            .arg(wrapper.path())
            .arg(script);
        assert!(write.status().unwrap().success());
        fs::set_permissions(wrapper.path(), fs::Permissions::from_mode(0o755)).unwrap();
        wrapper
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.file("browser")
    }

    /// A file beside the script, which knows its folder as `${0%/*}`.
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}
