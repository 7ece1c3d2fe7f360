//! The Markdown that a page names as its own.

use testkit::Reply;
use webtools_core::fetch::Via;

use super::{Web, snapshot};

const SHELL: &str = "<div id=root></div><script src=/app.js></script>";

fn naming(address: &str, body: &str) -> Reply {
    Reply::html(format!("<link rel=alternate type=text/markdown href={address}>{body}"))
}

#[tokio::test]
async fn a_shell_gives_way_to_its_markdown() {
    let links = r#"</a.xml>; rel=alternate, </md/use.md>; rel="alternate"; type="text/markdown", </llms.txt>; rel=describedby"#;
    let web = Web::of([
        ("www.example.com/guide/tides", naming("tides.md", SHELL)),
        ("www.example.com/guide/use", Reply::html(SHELL).header("link", links)),
        ("www.example.com/guide/tides.md", Reply::markdown("# Tides\n\nSee [use](use).\n")),
        ("www.example.com/md/use.md", Reply::text("# Use\n\nSee [tides](tides.md).\n")),
    ])
    .await;
    let page = web.read("www.example.com/guide/tides").await;
    assert_eq!((page.via, &*page.content), (Via::Reader, "# Tides\n\nSee [use](use).\n"));
    snapshot("alternate", &web.transcript("www.example.com/guide/use").await);
}

#[tokio::test]
async fn a_page_with_text_or_with_the_wrong_markdown_stays() {
    let prose = "<p>High water is at noon, and the pilots board an hour before it.</p>".repeat(5);
    let web = Web::of([
        ("www.example.com/text", naming("/a.md", &prose)),
        ("www.example.com/deep", naming("/index.md", SHELL)),
        ("www.example.com/gone", naming("/a.md", SHELL).status(404)),
        ("www.example.com/lost", naming("/lost.md", SHELL)),
        ("www.example.com/app", naming("/app", SHELL)),
        ("www.example.com/blank", naming("/blank.md", SHELL)),
        ("www.example.com/private", naming("https://wiki.internal/a.md", SHELL)),
        ("www.example.com/blank.md", Reply::markdown("\n")),
        ("www.example.com/a.md", Reply::markdown("# Other")),
        ("www.example.com/index.md", Reply::markdown("# Front")),
    ])
    .await;
    for path in ["text", "deep", "gone", "lost", "app", "blank", "private"] {
        let page = web.tool().page(&format!("https://www.example.com/{path}")).await;
        assert!(!page.is_ok_and(|page| page.converted().via != Via::Converted), "{path}");
    }
    assert!(web.proxy.heads().iter().all(|head| head.starts_with("CONNECT www.example.com")));
}
