//! The file of tenants.

use std::time::Duration;

use serde_json::json;
use testkit::{Reply, Site, eventually};

use crate::replica::{OLD, Replica, status, text};

const VARIABLES: &[(&str, &str)] = &[("A", "token-a"), ("B", "token-b"), ("KEY", "key-a")];
const PLAIN: &str = "[[tenant]]\nname = 'b'\ntoken_variable = 'B'\n";

async fn start(
    file: impl AsRef<[u8]>,
    flags: &[&str],
    variables: &[(&str, &str)],
) -> Result<Replica, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tenants.toml");
    std::fs::write(&path, file).unwrap();
    let path = path.to_str().unwrap();
    let started = Replica::start(&[&["--tenants", path], flags].concat(), variables).await;
    started.map_err(|error| error.replace(path, "FILE"))
}

#[tokio::test]
async fn each_has_its_own_hosts_credentials_source_and_budget() {
    let site = Site::new(|request| match request.header("x-subscription-token") {
        Some(key) => Reply::json(
            json!({"type": "search", "web": {"results": [{"url": "https://a.test/", "title": key}]}}),
        ),
        None => Reply::text(format!("for {}", request.header("x-key").unwrap_or("anyone"))),
    });
    let origin = site.url("");
    let file = format!(
        "[[tenant]]\nname = 'a'\ntoken_variable = 'A'\nblocked_hosts = ['b.test']\nmax_fetches = 2\n\
         credential = [{{ origin = '{origin}', header = 'x-key', variable = 'KEY' }}]\n\
         search = {{ source = 'brave', key_variable = 'KEY', base_url = '{origin}' }}\n{PLAIN}"
    );
    let flags = [
        "--max-fetches",
        "1",
        "--source",
        "searxng",
        "--base-url",
        &origin,
        "--resolve",
        "b.test=127.0.0.1",
    ];
    let server = start(file, &flags, VARIABLES).await.unwrap();
    let calls = [
        (server.fetch("token-a", &origin), "for key-a"),
        (server.fetch("token-b", &origin), "for anyone"),
        (server.fetch("token-b", &origin), "Do not fetch again"),
        (server.fetch("token-a", &origin.replace("127.0.0.1", "b.test")), "not allowed"),
        (server.fetch("token-a", &origin), "Do not fetch again"),
        (server.request("token-a", OLD, "web_search", json!({"query": "tides"})), "key-a"),
    ];
    for (request, expected) in calls {
        let told = text(request).await;
        assert!(told.contains(expected), "{told}");
    }
}

#[tokio::test]
async fn one_cannot_take_all_the_calls_at_once() {
    let site = Site::serving(Reply::text("a").after(Duration::from_hours(1)));
    let file = format!("{PLAIN}{}", PLAIN.replace("'b'", "'a'").replace("'B'", "'A'"));
    let server = start(file, &["--max-calls", "2"], VARIABLES).await.unwrap();
    let _stuck = tokio::spawn(server.fetch("token-a", &site.url("/")).send());
    eventually("the download", || site.requests().len() == 1).await;
    assert_eq!(status(server.fetch("token-a", "no address")).await, 429);
    assert_eq!(status(server.fetch("token-b", "no address")).await, 200);
}

#[tokio::test]
async fn the_file_opens_however_it_was_saved() {
    let windows = format!("\u{feff}# Café\n{PLAIN}").replace('\n', "\r\n");
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [windows.into_bytes(), utf16, [b"# Caf\xe9\n", PLAIN.as_bytes()].concat()] {
        let server = start(file, &[], VARIABLES).await.unwrap();
        assert_eq!(status(server.fetch("token-b", "no address")).await, 200);
    }
}

#[tokio::test]
async fn the_manuals_sample_is_valid() {
    let manual = include_str!("../../../../docs/fleet.md");
    let sample = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let names =
        sample.split('"').filter(|it| it.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let variables: Vec<_> = names.filter(|it| !it.is_empty()).map(|name| (name, name)).collect();
    assert_eq!(start(sample, &[], &variables).await.err(), None);
}

#[tokio::test]
async fn a_mistake_is_named_and_no_secret_is_quoted() {
    let files = [
        String::new(),
        format!("{PLAIN}token = 'secret'"),
        format!("{PLAIN}credential = 'secret'"),
        format!("{PLAIN}credential = Bearer secret"),
        format!("{PLAIN}max_fetches = -1"),
        format!("{PLAIN}allowed_hosts = ['https://a.test']"),
        format!("{PLAIN}search = {{ source = 'brave' }}"),
        format!("{PLAIN}credential = [{{ origin = 'https://a.test', variable = 'secret' }}]"),
        PLAIN.replace("'B'", "'secret=\u{20}'"),
        PLAIN.repeat(2),
        format!("{PLAIN}{}", PLAIN.replace("'b'", "'c'")),
    ];
    let mut errors = Vec::new();
    for file in files {
        errors.push(start(file, &[], VARIABLES).await.err().unwrap());
    }
    insta::assert_snapshot!(errors.join("\n"));
}
