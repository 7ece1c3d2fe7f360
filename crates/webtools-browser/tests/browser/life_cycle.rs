//! The browser starts, stays, ends and comes back, and leaves nothing behind.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::join_all;
use rustix::process::{Pid, Signal, kill_process};
use testkit::{Reply, Site, eventually};
use webtools_browser::Browser;
use webtools_core::fetch::Via;
use webtools_core::{Setting, WebFetch};

use crate::support::{Wrapper, app, browser_at, local, page, program, render, shown};

/// The real browser, behind a script that writes down the group and profile of each one that starts.
struct Watched(Wrapper);

impl Watched {
    fn new() -> Option<Self> {
        let program = program()?;
        let record = r#"echo "$PPID" >>"${0%/*}/groups"; echo "$HOME" >>"${0%/*}/starts""#;
        Some(Self(Wrapper::new(&format!(r#"{record}; exec {program:?} "$@""#))))
    }

    fn tool(&self, set: impl FnOnce(Browser) -> Browser) -> WebFetch {
        local().browser(set(browser_at(self.0.path()))).build().unwrap()
    }

    fn profiles(&self) -> Vec<PathBuf> {
        fs::read_to_string(self.0.file("starts"))
            .unwrap_or_default()
            .lines()
            .map(Into::into)
            .collect()
    }

    /// The id and command line of each of its processes, which all share their shell's group.
    fn processes(&self) -> Vec<(Pid, String)> {
        let read = |folder: &Path| {
            let id = Pid::from_raw(folder.file_name()?.to_str()?.parse().ok()?)?;
            let command =
                String::from_utf8_lossy(&fs::read(folder.join("cmdline")).ok()?).into_owned();
            // A zombie or a thread of the kernel has no command line.
            let status =
                fs::read_to_string(folder.join("stat")).ok().filter(|_| !command.is_empty())?;
            let group = status.rsplit_once(") ")?.1.split(' ').nth(2)?.to_owned();
            Some((id, group, command))
        };
        let groups = fs::read_to_string(self.0.file("groups")).unwrap_or_default();
        let all = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| read(&entry.path()));
        all.filter(|(_, group, _)| groups.lines().any(|line| line == group))
            .map(|(id, _, command)| (id, command))
            .collect()
    }

    fn signal(&self, signal: Signal) {
        let is_main = |command: &str| {
            command.contains("--remote-debugging-pipe")
                && !command.contains("--type=")
                && !command.contains("/sh\0")
        };
        let main = self.processes().into_iter().find(|(_, command)| is_main(command)).unwrap();
        kill_process(main.0, signal).unwrap();
    }

    /// The processes of pages, which leaves out the one that the browser keeps for its own windows.
    fn renderers(&self) -> Vec<Pid> {
        let is_page = |command: &str| {
            command.contains("--type=renderer") && !command.contains("--top-chrome-webui")
        };
        self.processes()
            .into_iter()
            .filter(|(_, command)| is_page(command))
            .map(|it| it.0)
            .collect()
    }

    async fn has_left_nothing(&self) {
        assert!(!self.profiles().is_empty());
        eventually("no process is left", || self.processes().is_empty()).await;
        eventually("no profile is left", || self.profiles().iter().all(|it| !it.exists())).await;
    }
}

fn fine() -> Site {
    Site::serving(page("", "show('Fine')"))
}

async fn works(tool: &WebFetch) {
    let site = fine();
    assert_eq!(shown(&render(tool, site.url("/")).await), "Fine");
}

#[test]
fn a_missing_browser_fails_the_build() {
    for browser in [Browser::new().path("/no/such/browser"), Browser::new().max_pages(0)] {
        assert_eq!(local().browser(browser).build().unwrap_err().setting(), Setting::Browser);
    }
}

#[tokio::test]
async fn a_browser_that_cannot_start_costs_only_the_rendering() {
    let wrapper = Wrapper::new("echo 'No usable sandbox' >&2; exit 1");
    let (tool, site) = (local().browser(browser_at(wrapper.path())).build().unwrap(), fine());
    let output = render(&tool, site.url("/")).await;
    assert_eq!((output.via, output.setting), (Via::Converted, Some(Setting::Browser)));
    assert_eq!(output.notes[1], "the browser could not start, so this is the page as served");
}

#[tokio::test]
async fn it_starts_on_first_use_stays_warm_and_ends_with_the_tool() {
    let Some(watched) = Watched::new() else { return };
    let (tool, plain) = (watched.tool(|it| it), Site::serving(Reply::html("<p>Plain.</p>")));
    assert_eq!(tool.page(&plain.url("/")).await.unwrap().content(), "Plain.");
    assert_eq!(watched.profiles().len(), 0);
    works(&tool).await;
    works(&tool).await;
    assert!(watched.profiles().len() == 1 && !watched.processes().is_empty());
    drop(tool);
    watched.has_left_nothing().await;
}

#[tokio::test]
async fn it_ends_when_idle_and_comes_back() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it.idle_time(Duration::ZERO));
    for _ in 0..2 {
        works(&tool).await;
        watched.has_left_nothing().await;
    }
}

#[tokio::test]
async fn a_crash_or_a_freeze_costs_one_rendering() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it.max_wait(Duration::from_secs(10)));
    let site = app("fetch('/never')", |_| Reply::empty(200).after(Duration::from_hours(1)));
    let crash = async {
        eventually("the page is open", || site.requests().iter().any(|it| it.target == "/never"))
            .await;
        watched.signal(Signal::KILL);
    };
    let (output, ()) = tokio::join!(render(&tool, site.url("/")), crash);
    assert_eq!(output.notes[1], "the browser crashed, so this is the page as served");
    works(&tool).await;

    watched.signal(Signal::STOP);
    assert_eq!(render(&tool, site.url("/")).await.via, Via::Converted);
    works(&tool).await;
    drop(tool);
    watched.has_left_nothing().await;
}

#[tokio::test]
async fn a_page_that_runs_wild_is_stopped_alone() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it.max_wait(Duration::from_secs(4)));
    works(&tool).await;
    let spinning = [
        "show('Before'); for (;;);",
        "show('Before'); setInterval(() => { for (;;); })",
        "show('Before'); for (;;) alert(1)",
        "show('Before'); for (;;) fetch('/' + Math.random())",
        "show('Before'); const again = () => Promise.resolve().then(again); again()",
    ];
    for script in spinning {
        let site = Site::serving(page("", script));
        let output = render(&tool, site.url("/")).await;
        assert!(output.content.ends_with("Before"), "{script}: {}", output.render());
        assert_eq!(output.notes[0], "the page was still loading or changing when it was read");
    }
    works(&tool).await;
    assert_eq!(watched.profiles().len(), 1);
    eventually("the pages' processes end", || watched.renderers().len() <= 2).await;
    drop(tool);
    watched.has_left_nothing().await;
}

#[tokio::test]
async fn a_page_that_eats_memory_is_stopped_alone() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it);
    let heap = Site::serving(page("", "for (const all = [];;) all.push(new Array(1e6).fill(0.5))"));
    let note =
        "the page crashed the browser or used too much memory, so this is the page as served";
    assert_eq!(render(&tool, heap.url("/")).await.notes[1], note);

    let script = "const all = [];
        try { while (all.length < 40) all.push(new Uint8Array(1e8)) } catch {}
        const count = all.length; all.length = 0; show(count)";
    let buffers = Site::serving(page("", script));
    let output = render(&tool, buffers.url("/")).await;
    assert!(
        output.via == Via::Converted || shown(&output).parse::<u8>().unwrap() <= 20,
        "{output:?}"
    );
    works(&tool).await;
    assert_eq!(watched.profiles().len(), 1);
}

#[tokio::test]
async fn a_cancelled_call_gives_back_its_turn_and_its_requests() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it.max_pages(1));
    let site = app("fetch('/never'); setTimeout(() => { for (;;); }, 50)", |_| {
        Reply::text("a").endless(Duration::from_secs(1))
    });
    // At every step of opening a page.
    for millis in (0..300).step_by(15) {
        let _ =
            tokio::time::timeout(Duration::from_millis(millis), render(&tool, site.url("/"))).await;
    }
    works(&tool).await;
    eventually("the pages' processes end", || watched.renderers().len() <= 2).await;
    drop(tool);
    eventually("the requests end", || site.open_connections() == 0).await;
}

#[tokio::test]
async fn no_more_pages_are_open_than_allowed() {
    let Some(watched) = Watched::new() else { return };
    let tool = watched.tool(|it| it.max_pages(1));
    let script =
        "text(`/open${location.search}`).then(() => text(`/done${location.search}`)).then(show)";
    let site = Site::new(move |request| match request.target.starts_with("/?") {
        true => page("", script),
        false => Reply::text("Fine").after(Duration::from_millis(300)),
    });
    let outputs = join_all((0..3).map(|nth| render(&tool, site.url(&format!("/?{nth}"))))).await;
    assert!(outputs.iter().all(|output| shown(output) == "Fine"));
    let steps =
        site.requests().into_iter().filter_map(|it| Some(it.target.split_once('?')?.0.to_owned()));
    assert_eq!(steps.filter(|it| it != "/").collect::<Vec<_>>(), ["/open", "/done"].repeat(3));
}

#[tokio::test]
async fn a_killed_host_leaves_nothing() {
    const HOST: &str = "WEBTOOLS_TEST_HOST_OF";
    if let Some((wrapper, url)) =
        std::env::var(HOST).ok().as_deref().and_then(|it| it.split_once('\n'))
    {
        render(&local().browser(browser_at(wrapper)).build().unwrap(), url.into()).await;
        return;
    }
    let Some(watched) = Watched::new() else { return };
    let site = app("text('/open').then(() => { for (;;); })", |_| Reply::empty(200));
    let mut host = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("life_cycle::a_killed_host_leaves_nothing")
        .env(HOST, format!("{}\n{}", watched.0.path().display(), site.url("/")))
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    eventually("the page is open", || site.requests().iter().any(|it| it.target == "/open")).await;
    host.kill().unwrap();
    host.wait().unwrap();
    watched.has_left_nothing().await;
}
