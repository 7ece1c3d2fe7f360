//! RSS and Atom feeds as a list of entries: title, date, link and summary.

use feed_rs::model::{Entry, Link, Text};

use crate::output::title_line;
use crate::{Converted, Error, ErrorKind, Format, Input, Via, html};

/// Converts a feed, or passes it on as text if it does not parse.
pub(crate) fn convert(xml: &str, input: &Input<'_>) -> Result<Converted, Error> {
    let parser = feed_rs::parser::Builder::new()
        .base_uri(input.url.as_ref())
        .id_generator(|_, _, _| String::new())
        .build();
    let closed = input.truncated.then(|| closed_after_last_entry(xml)).flatten();
    let source = without_declaration(closed.as_deref().unwrap_or(xml));
    let Ok(feed) = parser.parse(source.as_bytes()) else {
        return Ok(Converted::new(xml, Via::Text));
    };

    let title = feed.title.as_ref().map(|title| line(title, input)).transpose()?.flatten();
    let mut blocks = Vec::from_iter(title.as_deref().map(|title| heading("#", title, input)));
    if let Some(description) = &feed.description {
        blocks.push(body(&description.content, None, input)?);
    }
    let mut shortened = false;
    for entry in &feed.entries {
        input.checkpoint()?;
        let (text, is_short) = entry_text(entry, input.format);
        shortened |= is_short;
        blocks.push(entry_head(entry, input)?);
        blocks.push(body(text, page_link(entry), input)?);
    }
    blocks.retain(|block| !block.is_empty());

    let mut converted = Converted::new(blocks.join("\n\n"), Via::Converted);
    converted.title = title;
    if feed.entries.is_empty() {
        converted.notes.push("the feed has no entries".into());
    } else if shortened {
        converted.notes.push("summaries only; format=full has the entries' whole text".into());
    }
    Ok(converted)
}

/// A podcast's feed often passes the body limit, and its newest entries come first.
fn closed_after_last_entry(xml: &str) -> Option<String> {
    let endings = [("</item>", "</channel></rss>"), ("</entry>", "</feed>")];
    endings.into_iter().find_map(|(entry_end, feed_end)| {
        let (whole_entries, _) = xml.rsplit_once(entry_end)?;
        Some([whole_entries, entry_end, feed_end].concat())
    })
}

/// The text is already decoded, so the parser must not obey the encoding that it declares.
fn without_declaration(xml: &str) -> &str {
    let xml = xml.trim_start();
    xml.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>")).map_or(xml, |(_, rest)| rest)
}

fn heading(marks: &str, title: &str, input: &Input<'_>) -> String {
    if input.format == Format::Text { title.to_owned() } else { format!("{marks} {title}") }
}

/// The entry's title, then its date, authors and link, then any attached file such as a podcast.
fn entry_head(entry: &Entry, input: &Input<'_>) -> Result<String, Error> {
    let title = entry.title.as_ref().map(|title| line(title, input)).transpose()?.flatten();
    let date = entry
        .published
        .or(entry.updated)
        .map(|date| date.format("%Y-%m-%d %H:%M UTC").to_string().replace(" 00:00 UTC", ""));
    let names = entry.authors.iter().filter_map(|author| author.name.as_deref());
    let authors = title_line(&names.collect::<Vec<_>>().join(", "));
    let facts = [date, authors, page_link(entry).map(str::to_owned)];

    let mut lines = vec![heading("##", title.as_deref().unwrap_or("Untitled"), input)];
    lines.push(facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let media = entry.media.iter().flat_map(|media| &media.content).filter_map(|content| {
        let is_picture = content.content_type.as_ref().is_none_or(|kind| kind.ty() == "image");
        content.url.as_ref().filter(|_| !is_picture).map(|url| url.as_str())
    });
    let enclosures = entry.links.iter().filter(|link| link.rel.as_deref() == Some("enclosure"));
    let attachment = media.chain(enclosures.map(|link| link.href.as_str())).next();
    lines.extend(attachment.map(|url| format!("Attachment: {url}")));
    lines.retain(|line| !line.is_empty());
    Ok(lines.join("\n"))
}

fn page_link(entry: &Entry) -> Option<&str> {
    let is_page = |link: &&Link| {
        link.target.is_none() && matches!(link.rel.as_deref(), None | Some("alternate"))
    };
    let permalink = Some(entry.id.as_str()).filter(|id| id.starts_with("http"));
    entry.links.iter().find(is_page).map(|link| link.href.trim()).or(permalink)
}

/// The text to show for an entry, and whether the feed holds a longer one.
fn entry_text(entry: &Entry, format: Format) -> (&str, bool) {
    let described = entry.media.iter().find_map(|media| media.description.as_ref());
    let summary = entry.summary.as_ref().or(described).map_or("", |text| text.content.trim());
    let whole = entry.content.as_ref().and_then(|content| content.body.as_deref()).unwrap_or("");
    let is_longer = whole.trim().len() > summary.len();
    if summary.is_empty() || (is_longer && format == Format::Full) {
        (whole, false)
    } else {
        (summary, is_longer)
    }
}

/// A title on one line. RSS cannot say whether one is HTML, and `Vec<T>` in it is not a tag.
fn line(title: &Text, input: &Input<'_>) -> Result<Option<String>, Error> {
    let html = match title.content_type.subty().as_str() {
        "plain" if !title.content.contains("</") => title.content.replace('<', "&lt;"),
        _ => title.content.clone(),
    };
    Ok(title_line(&from_html(&html, &input.clone().format(Format::Text))?))
}

/// A summary, with its links made absolute and its headings put below the entry's own.
fn body(text: &str, link: Option<&str>, input: &Input<'_>) -> Result<String, Error> {
    let mut input = input.clone();
    input.url = link.and_then(|link| link.parse().ok()).or(input.url);
    if input.format != Format::Text {
        input.format = Format::Full;
    }
    let has_tags = ["</", "/>", "<br", "<p>", "<img"].iter().any(|tag| text.contains(tag));
    let html = if has_tags {
        (1..=4).rev().fold(text.to_owned(), |html, level| {
            let lower = level + 2;
            html.replace(&format!("<h{level}"), &format!("<h{lower}"))
                .replace(&format!("</h{level}"), &format!("</h{lower}"))
        })
    } else {
        text.replace('<', "&lt;").replace("\n\n", "<p>")
    };
    from_html(&html, &input)
}

fn from_html(html: &str, input: &Input<'_>) -> Result<String, Error> {
    match html::convert(html, input) {
        Ok(converted) => Ok(converted.content.trim().to_owned()),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        // One entry that cannot be converted need not cost the others.
        Err(_) => Ok(html.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use super::*;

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
}
