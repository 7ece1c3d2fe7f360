//! A page's linked style sheets are loaded under the policy, within caps, and once for its site.

use std::collections::HashMap;
use std::time::Duration;

use testkit::{Reply, Site};
use webtools_core::WebFetch;
use webtools_core::fetch::{FetchInput, Within};
use webtools_core::policy::{Hop, Verdict};

use crate::support::{local, targets};

const STRUCK: &str = "~~$48~~ $36";
const PLAIN: &str = "$48 $36";

fn page(sheets: &[&str]) -> Reply {
    let links: String =
        sheets.iter().map(|href| format!("<link rel=stylesheet href='{href}'>")).collect();
    Reply::html(format!("{links}<p><span class=a>$48</span> <span class=b>$36</span>"))
}

fn css(rules: &str) -> Reply {
    Reply::typed("text/css", rules)
}

fn striking() -> Reply {
    css(".a { text-decoration: line-through }")
}

fn site(replies: impl IntoIterator<Item = (&'static str, Reply)>) -> Site {
    let replies: HashMap<_, _> = replies.into_iter().collect();
    Site::new(move |request| replies.get(&*request.target).cloned().unwrap_or(Reply::empty(404)))
}

async fn read(tool: &WebFetch, site: &Site, path: &str) -> String {
    tool.fetch(FetchInput::new(site.url(path))).await.unwrap().content
}

#[tokio::test]
async fn a_sheet_and_its_import_are_loaded_once_for_a_site() {
    let pages = ["/one", "/two"].map(|path| (path, page(&["/css/site.css"])));
    let sheets = [("/css/site.css", css("@import 'shop.css';")), ("/css/shop.css", striking())];
    let site = site(pages.into_iter().chain(sheets));
    let tool = local().build().unwrap();
    assert_eq!([read(&tool, &site, "/one").await, read(&tool, &site, "/two").await], [STRUCK; 2]);
    assert_eq!(targets(&site), ["/one", "/css/site.css", "/css/shop.css", "/two"]);
}

#[tokio::test]
async fn none_is_loaded_when_they_are_switched_off() {
    let site = site([("/", page(&["/s.css"])), ("/s.css", striking())]);
    assert_eq!(read(&local().style_sheets(false).build().unwrap(), &site, "/").await, PLAIN);
    assert_eq!(targets(&site), ["/"]);
}

#[tokio::test]
async fn a_sheet_that_the_hook_refuses_is_not_asked_for() {
    let site = site([("/", page(&["/s.css"])), ("/s.css", striking())]);
    let hook = |hop: &Hop| if hop.is_from_page() { Verdict::Refuse } else { Verdict::Defer };
    assert_eq!(read(&local().url_hook(hook).build().unwrap(), &site, "/").await, PLAIN);
    assert_eq!(targets(&site), ["/"]);
}

#[tokio::test]
async fn a_page_does_without_a_slow_or_a_huge_sheet_and_asks_for_it_once() {
    let huge = css(&format!(".b {{ display: none }} /* {} */", "x".repeat(5_000_000)));
    for bad in [css(".b { display: none }").after(Duration::from_secs(600)), huge] {
        let site = site([
            ("/one", page(&["/bad.css"])),
            ("/two", page(&["/bad.css", "/s.css"])),
            ("/bad.css", bad),
            ("/s.css", striking()),
        ]);
        let tool = local().build().unwrap();
        assert_eq!(
            [read(&tool, &site, "/one").await, read(&tool, &site, "/two").await],
            [PLAIN, STRUCK]
        );
        assert_eq!(targets(&site), ["/one", "/bad.css", "/two", "/s.css"]);
    }
}

#[tokio::test]
async fn a_sheet_that_a_browser_would_have_had_is_noted() {
    let many: Vec<_> = (0..25).map(|n| format!("/{n}.css")).collect();
    let site = site([
        ("/loaded", page(&["/s.css", "/gone.css"])),
        ("/failed", page(&["/s.css", "/down.css"])),
        ("/many", page(&many.iter().map(String::as_str).collect::<Vec<_>>())),
        ("/s.css", striking()),
        ("/down.css", Reply::empty(503)),
    ]);
    let tool = local().build().unwrap();
    for (path, is_noted) in [("/loaded", false), ("/failed", true), ("/many", true)] {
        let text = tool.fetch(FetchInput::new(site.url(path))).await.unwrap().render();
        assert_eq!(text.contains("a style sheet did not load"), is_noted, "{text}");
    }
}

#[tokio::test]
async fn only_so_many_sheets_are_asked_for() {
    let hrefs: Vec<_> = (0..100).map(|n| format!("/{n}.css")).collect();
    let site = site([("/", page(&hrefs.iter().map(String::as_str).collect::<Vec<_>>()))]);
    assert_eq!(read(&local().build().unwrap(), &site, "/").await, PLAIN);
    assert!((2..=25).contains(&targets(&site).len()), "{:?}", targets(&site));
}

#[tokio::test]
async fn a_sheet_does_not_shorten_the_life_of_its_page() {
    let page = page(&["/s.css"]).header("cache-control", "max-age=600");
    let site = site([("/", page), ("/s.css", striking().header("cache-control", "no-store"))]);
    let tool = local().build().unwrap();
    assert_eq!([read(&tool, &site, "/").await, read(&tool, &site, "/").await], [STRUCK; 2]);
    assert_eq!(targets(&site), ["/", "/s.css"]);
}

#[tokio::test]
async fn a_search_of_a_site_asks_for_no_sheet_that_robots_txt_disallows() {
    let robots = Reply::text("User-agent: *\nDisallow: /private/");
    let site = site([
        ("/", page(&["/private/s.css", "/s.css"])),
        ("/robots.txt", robots),
        ("/s.css", striking()),
    ]);
    let input = FetchInput::new(site.url("/")).find("36").within(Within::Site);
    assert!(local().build().unwrap().fetch(input).await.unwrap().render().contains(STRUCK));
    assert!(!targets(&site).contains(&"/private/s.css".into()));
}
