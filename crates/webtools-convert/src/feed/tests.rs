//! Feeds, from their bytes to what a model reads.

use insta::assert_snapshot;

use crate::{Converted, Format, Input, Via};

const RSS: &str = r#"<?xml version="1.0"?>
    <rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
    <title>Harbour news</title><description>Tides &amp; weather</description>
    <item><title>Why Vec&lt;T&gt; won&amp;#8217;t float</title><link>https://example.com/news/1</link>
      <comments>https://example.com/talk</comments><pubDate>Sun, 01 Mar 2026 10:30:00 +0100</pubDate>
      <description><![CDATA[<p>See the <a href="chart">chart</a>.</p>]]></description>
      <content:encoded><![CDATA[<h1>Detail</h1><p>The whole story, at much greater length.</p>]]></content:encoded>
      <enclosure url="https://example.com/1.mp3" type="audio/mpeg" length="1"/></item>
    <item><guid>https://example.com/news/2</guid><description>Depth &lt;3 m&nbsp;today</description></item>
    </channel></rss>"#;

fn read(feed: &[u8], format: Format) -> Converted {
    crate::convert(&Input::new(feed).url("https://example.com/feed").format(format)).unwrap()
}

#[test]
fn rss_gives_summaries_and_full_gives_whole_entries() {
    let summaries = read(RSS.as_bytes(), Format::Auto);
    assert_snapshot!(summaries.content, @r"
    # Harbour news

    Tides & weather

    ## Why Vec<T> won’t float
    2026-03-01 09:30 UTC · https://example.com/news/1
    Attachment: https://example.com/1.mp3

    See the [chart](https://example.com/news/chart).

    ## Untitled
    https://example.com/news/2

    Depth <3 m today
    ");
    assert_eq!(summaries.title.as_deref(), Some("Harbour news"));
    assert_eq!(summaries.notes, ["summaries only; format=full has the entries' whole text"]);

    let full = read(RSS.as_bytes(), Format::Full);
    assert!(full.content.contains("### Detail\n\nThe whole story") && full.notes.is_empty());
    assert!(!read(RSS.as_bytes(), Format::Text).content.contains(['#', '[']));
}

#[test]
fn atom_is_decoded_once_and_its_links_are_absolute() {
    let atom = b"\n<?xml version='1.0' encoding='ISO-8859-1'?><feed xmlns='http://www.w3.org/2005/Atom'>
        <entry><title type='html'>La &lt;em>mar\xE9e&lt;/em> est mont\xE9e</title>
        <link rel='edit' href='/edit'/><link href='/1'/><updated>2026-03-01T00:00:00Z</updated>
        <author><name>Harbour office</name></author>
        <content type='xhtml'><div xmlns='http://www.w3.org/1999/xhtml'><p>At <b>noon</b>.</p></div></content>
        </entry></feed>";
    assert_snapshot!(read(atom, Format::Auto).content, @r"
    ## La marée est montée
    2026-03-01 · Harbour office · https://example.com/1

    At **noon**.
    ");
}

#[test]
fn a_feed_cut_at_the_body_limit_keeps_its_whole_entries() {
    let cut = &RSS[..RSS.find("Depth").unwrap()];
    let converted = crate::convert(&Input::new(cut.as_bytes()).truncated(true)).unwrap();
    assert_eq!((converted.content.matches("## ").count(), converted.via), (1, Via::Converted));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = "<a>".repeat(100_000) + "Deep" + &"</a>".repeat(100_000);
    let feed = format!(
        "<rss version='2.0'><channel><item><description>{nested}</description></item></channel></rss>"
    );
    assert!(read(feed.as_bytes(), Format::Auto).content.contains("Deep"));
}

#[test]
fn a_feed_that_does_not_parse_is_passed_on_as_text() {
    let broken = "<rss version='2.0'><channel><item><title>Fog</titel></item>";
    let converted = read(broken.as_bytes(), Format::Auto);
    assert_eq!((converted.content.as_str(), converted.via), (broken, Via::Text));
}

fn atom(entry: &str) -> String {
    format!(
        "<feed xmlns='http://www.w3.org/2005/Atom' xmlns:m='http://search.yahoo.com/mrss/'>\
         <entry>{entry}</entry></feed>"
    )
}

#[test]
fn text_is_decoded_once_and_a_media_description_is_kept() {
    let cases = [
        ("<summary type='text'>Write &amp;lt; here</summary>", "Write &lt; here"),
        ("<summary>Use &lt;b>bold&lt;/b></summary>", "Use <b>bold</b>"),
        ("<content type='text'>A &amp;amp; B</content>", "A &amp; B"),
        ("<summary type='html'>A &amp;amp; B</summary>", "A & B"),
        ("<title>&amp;nbsp; explained</title>", "## &nbsp; explained"),
        ("<m:description>Ebb\nFlood &amp;c;</m:description>", "Ebb\nFlood &c;"),
        ("<m:group><m:description>Ebb</m:description></m:group>", "Untitled\n\nEbb"),
        ("<m:content url='/a.png'><m:description>Ebb</m:description></m:content>", "\n\nEbb"),
    ];
    for (entry, end) in cases {
        let content = read(atom(entry).as_bytes(), Format::Auto).content;
        assert!(content.ends_with(end), "{entry}: {content}");
    }
}

#[test]
fn rss_is_read_whatever_its_version() {
    for root in ["<rss>", "<rss version='2'>", "<rss xmlns:a='urn:a'\r\nversion = \"0.94\">"] {
        let feed =
            format!("\u{FEFF}{root}<channel><item><title>Fog</title></item></channel></rss>");
        assert_eq!(read(feed.as_bytes(), Format::Auto).content, "## Fog", "{root}");
    }
}

#[test]
fn a_feed_gives_its_own_metadata_and_not_an_entrys() {
    let feed = "<feed xmlns='http://www.w3.org/2005/Atom' xml:lang='en-gb'>
        <updated>2026-03-04T09:30:00Z</updated><author><name>Harbour Office</name></author>
        <link rel='self' href='/feed.atom'/><link rel='next' href='?page=2'/>
        <entry><author><name>Pilot</name></author><published>2020-01-05T00:00:00Z</published></entry>
        </feed>";
    insta::assert_json_snapshot!(read(feed.as_bytes(), Format::Auto).metadata, @r#"
    {
      "author": "Harbour Office",
      "modified": "2026-03-04T09:30:00Z",
      "language": "en-GB",
      "canonical_url": "https://example.com/feed.atom",
      "next_page": "https://example.com/feed?page=2"
    }
    "#);
}

#[test]
fn all_entries_share_one_budget_for_addresses() {
    let links = "<a href='a'>tide</a> and <a href='b'>wind</a> ".repeat(20);
    let items = (0..200).map(|item| {
        let base = format!("<base href='https://example.com/{item}/{}/'>", "x".repeat(1500));
        let links = (0..20).fold(links.clone(), |it, n| it.replacen("'a'", &format!("'{n}'"), 1));
        format!("<item><description><![CDATA[{base}{links}]]></description></item>")
    });
    let feed = format!("<rss><channel>{}</channel></rss>", items.collect::<String>());
    let converted = read(feed.as_bytes(), Format::Auto);
    assert!(converted.content.len() < 6 * feed.len(), "{}", converted.content.len());
    assert_eq!(converted.content.matches("wind").count(), 200 * 20);
    assert_eq!(converted.notes, ["later link addresses were left out for their bulk"]);
}

#[test]
fn output_stops_at_the_limit_with_a_note() {
    let base = format!("https://example.com/{}/", "x".repeat(1900));
    let entries = "<entry><link href='a'/></entry>".repeat(11_000);
    let feed = format!("<feed xml:base='{base}'>{entries}</feed>");
    let converted = read(feed.as_bytes(), Format::Auto);
    assert_eq!(converted.content.len(), crate::markup::OUTPUT_BYTES);
    assert_eq!(converted.notes, ["the document is too long, so its end is left out"]);
}

#[test]
fn a_base_too_long_for_any_address_is_not_used() {
    let base = format!("https://example.com/{}/", "x".repeat(3000));
    let feed = format!("<feed xml:base='{base}'><entry><link href='a'/></entry></feed>");
    assert_eq!(read(feed.as_bytes(), Format::Auto).content, "## Untitled\nhttps://example.com/a");
}
