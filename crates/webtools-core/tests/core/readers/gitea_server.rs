//! The forge reader against a real Gitea. `docs/readers.md` has the set-up.

use webtools_core::fetch::{FetchOutput, Forge, Via, WebFetchBuilder};

use super::snapshot;
use crate::support::{get, local};

const SITE: &str = "http://127.0.0.1:13000";

fn builder() -> WebFetchBuilder {
    local().forge("127.0.0.1:13000", Forge::Gitea)
}

async fn read(path: &str) -> FetchOutput {
    get(&builder().build().unwrap(), format!("{SITE}/keeper/{path}")).await.unwrap()
}

#[tokio::test]
#[ignore = "needs the Gitea that gitea.sh runs"]
async fn every_kind_of_page_is_read() {
    let paths = [
        "",
        "/src/branch/fix/neap/docs",
        "/src/branch/fix/neap/src/table.rs#L30-L31",
        "/src/tag/v1/0/docs/today.html",
        "/src/branch/main/docs/mar%C3%A9e%20%231.csv",
        "/issues/1",
        "/pulls/2",
        "/commit/9278bbe698",
        "/compare/main...fix/neap",
        "/releases/tag/v1/0",
    ];
    let mut pages = Vec::new();
    for path in paths {
        let page = read(&format!("tides{path}")).await;
        assert_eq!(page.via, Via::Reader, "{path}");
        pages.push(page.render());
    }
    let today = &read("tides/issues/1").await.metadata.published.unwrap()[..10];
    snapshot("gitea_server", &pages.join("\n\n").replace(today, "TODAY"));
}

#[tokio::test]
#[ignore = "needs the Gitea that gitea.sh runs"]
async fn a_long_issue_is_whole() {
    let text = read("tides/issues/3").await.content;
    let readings: Vec<_> = text.lines().filter(|line| line.starts_with("> ")).collect();
    assert_eq!(readings, Vec::from_iter((1..=120).map(|day| format!("> Reading {day}."))));
}

#[tokio::test]
#[ignore = "needs the Gitea that gitea.sh runs"]
async fn what_the_api_lacks_is_the_plain_page() {
    for path in ["empty", "ledger", "tides/issues/99", "tides/src/branch/fix/neap/docs/chart.png"] {
        assert_eq!(read(path).await.via, Via::Converted, "{path}");
    }
}

#[tokio::test]
#[ignore = "needs the Gitea that gitea.sh runs"]
async fn a_credential_opens_a_private_repository() {
    // keeper:high-water-1
    let basic = "Basic a2VlcGVyOmhpZ2gtd2F0ZXItMQ==";
    let tool = builder().credential(SITE, "authorization", basic).build().unwrap();
    for path in ["", "/src/branch/main/README.md"] {
        let page = get(&tool, format!("{SITE}/keeper/ledger{path}")).await.unwrap();
        assert!(page.via == Via::Reader && page.content.contains("# ledger"), "{page:?}");
    }
}
