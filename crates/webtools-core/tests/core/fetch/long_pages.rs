//! Getting to one place in a long page.

use serde_json::json;
use testkit::{Reply, Site};
use webtools_core::converter::Converted;
use webtools_core::fetch::{FetchInput, Page, Via};

use crate::support::{get, local};

const PROSE: &str = "Vessels moor here by arrangement with the harbour office, à marée haute. ";
const FACT: &str = "The night pilot boards at buoy seventeen.";

fn manual() -> Site {
    let section = |nth| {
        let fact = if nth == 81 { FACT } else { "" };
        format!(
            "<h2>Berth {nth}</h2><p id=p.{nth}>{}{fact}</p><pre># no heading</pre>",
            PROSE.repeat(6)
        )
    };
    Site::serving(Reply::html(format!(
        "<main>{}</main>",
        (0..200).map(section).collect::<String>()
    )))
}

#[tokio::test]
async fn the_windows_tile_the_page_from_one_download() {
    let (site, tool) = (manual(), local().build().unwrap());
    let (mut read, mut next) = (String::new(), Some(0));
    while let Some(offset) = next {
        let window =
            tool.call(json!({"url": site.url("/"), "offset": offset.to_string()})).await.unwrap();
        assert_eq!(window.render().contains("[Further on"), offset == 0);
        (read, next) = (read + &window.content, window.next_offset);
    }
    assert_eq!(site.requests().len(), 1);
    assert_eq!(read, tool.page(&site.url("/")).await.unwrap().content());
}

#[tokio::test]
async fn the_outline_spans_the_page_and_its_offsets_open_at_its_headings() {
    let (site, tool) = (manual(), local().build().unwrap());
    let first = get(&tool, site.url("/")).await.unwrap();
    assert_eq!(first.outline.len(), 200);

    let text = first.render();
    let outline = text.split_once("[Further on").unwrap().1;
    let entries: Vec<_> = outline.lines().skip(1).filter_map(|line| line.split_once(' ')).collect();
    assert!(outline.len() < 2200 && entries.len() > 50, "{outline}");
    assert!(entries.last().unwrap().1.starts_with("## Berth 19"), "{outline}");
    for (offset, heading) in entries {
        let window = tool.call(json!({"url": site.url("/"), "offset": offset})).await.unwrap();
        assert_eq!(window.content.lines().next(), Some(heading));
    }
}

#[test]
fn the_hosts_outline_stops_at_500_headings() {
    let outline =
        Page::markdown("https://site.test/", "## Berth\n".repeat(2000)).window(0, 10).outline;
    assert!((400..=500).contains(&outline.len()) && outline.last().unwrap().offset > 17_000);
}

#[tokio::test]
async fn find_gives_verbatim_passages_under_their_headings() {
    let (site, tool) = (manual(), local().build().unwrap());
    let found =
        tool.fetch(FetchInput::new(site.url("/")).find("pilots boarding at night")).await.unwrap();
    let best = &found.matches[0];
    assert!(best.content.contains(FACT) && best.heading.as_deref() == Some("Berth 81"), "{best:?}");
    let window = tool.fetch(FetchInput::new(site.url("/")).offset(best.offset)).await.unwrap();
    assert!(window.content.starts_with(&best.content));
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn a_fragment_opens_the_window_unless_an_offset_does() {
    let (site, tool) = (manual(), local().page_chars(600).build().unwrap());
    let cases = [
        (json!({"url": site.url("/#p.81")}), FACT, false),
        (json!({"url": site.url("/#berth-81")}), "## Berth 81", false),
        (json!({"url": site.url("/#berth-81"), "offset": 0}), "## Berth 0", false),
        (json!({"url": site.url("/#nowhere")}), "## Berth 0", true),
    ];
    for (arguments, shown, is_miss) in cases {
        let output = tool.call(arguments.clone()).await.unwrap();
        assert!(output.content.contains(shown), "{arguments}: {}", output.content);
        assert_eq!(output.notes.iter().any(|note| note.contains("#fragment")), is_miss);
    }
}

#[test]
fn an_anchor_with_nothing_after_it_is_a_miss() {
    let mut converted = Converted::new("text", Via::Converted);
    converted.anchors.extend([("last".into(), 3), ("footer".into(), 4)]);
    let page = Page::new("https://site.test/", converted);
    assert_eq!([page.locate("last"), page.locate("footer")], [Some(3), None]);
}

#[tokio::test]
async fn a_window_or_match_inside_a_table_shows_its_header_row() {
    let rows = |row: fn(usize) -> String| (0..900).map(row).collect::<String>();
    let csv = format!("port,depth\n{}", rows(|nth| format!("quay{nth},{nth}\n")));
    let table = format!("|port|depth|\n|-|-|\n{}", rows(|nth| format!("|quay{nth}|{nth}|\n")));
    let cases = [
        (Reply::typed("text/csv", csv.clone()), "/", "port,depth"),
        (Reply::text(csv), "/ports.csv", "port,depth"),
        (Reply::markdown(table), "/", "|port|depth|"),
    ];
    for (reply, path, header) in cases {
        let (site, tool) = (Site::serving(reply), local().page_chars(500).build().unwrap());
        let input = FetchInput::new(site.url(path));
        let first = tool.fetch(input.clone()).await.unwrap();
        let second = tool.fetch(input.clone().offset(first.next_offset.unwrap())).await.unwrap();
        let found = tool.fetch(input.find("quay777")).await.unwrap();
        let shown = [&first.table_header, &second.table_header, &found.matches[0].table_header];
        assert_eq!(shown.map(Option::as_deref), [None, Some(header), Some(header)]);
        assert!(!second.content.contains(header));
    }
}
