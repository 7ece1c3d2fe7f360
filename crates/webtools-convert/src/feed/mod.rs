//! RSS and Atom feeds as a list of entries: title, date, link and summary.

mod source;
#[cfg(test)]
mod tests;

use feed_rs::model::{Entry, Feed, FeedType, Link, Text};

use crate::markup::{Markup, Output};
use crate::metadata::{LONGEST_ADDRESS, date, language_tag, names};
use crate::output::title_line;
use crate::{Converted, Error, ErrorKind, Format, Input, Metadata, Via, html};

/// Converts a feed, or passes it on as text if it does not parse.
pub(crate) fn convert(xml: &str, input: &Input<'_>) -> Result<Converted, Error> {
    let parser = feed_rs::parser::Builder::new()
        .base_uri(input.url.as_ref())
        .id_generator(|_, _, _| String::new())
        .build();
    let Ok(feed) = parser.parse(source::mended(xml, input.truncated).as_bytes()) else {
        return Ok(Converted::new(xml, Via::Text));
    };
    let mut writer = Writer {
        input,
        is_atom: feed.feed_type == FeedType::Atom,
        address_budget: Some(100_000 + 4 * xml.len()),
    };

    let mut output = Output::default();
    let title = writer.line(feed.title.as_ref())?;
    output.block(&Markup::from(input.format).heading(1, title.as_deref().unwrap_or_default()));
    if let Some(description) = &feed.description {
        output.block(&writer.body(writer.passage(description), None)?);
    }
    let mut shortened = false;
    for entry in &feed.entries {
        input.checkpoint()?;
        if output.is_full() {
            break;
        }
        let (passage, is_short) = writer.entry_passage(entry);
        shortened |= is_short;
        output.block(&writer.entry_head(entry)?);
        output.block(&writer.body(passage, page_link(entry))?);
    }

    let mut converted = Converted { title, metadata: metadata(&feed), ..output.finish() };
    let notes = [
        (feed.entries.is_empty(), "the feed has no entries"),
        (shortened, "summaries only; format=full has the entries' whole text"),
        (writer.address_budget.is_none(), "later link addresses were left out for their bulk"),
    ];
    converted.notes.extend(notes.iter().filter(|it| it.0).map(|&(_, note)| note.into()));
    Ok(converted)
}

fn metadata(feed: &Feed) -> Metadata {
    let link = |relations: &[&str]| {
        let is_related =
            |link: &&Link| link.rel.as_deref().is_some_and(|it| relations.contains(&it));
        let url = url::Url::parse(&feed.links.iter().find(is_related)?.href).ok()?;
        let is_web = matches!(url.scheme(), "http" | "https");
        Some(String::from(url)).filter(|url| is_web && url.len() <= LONGEST_ADDRESS)
    };
    // A channel's date of publication is that of its latest change.
    let changed = feed.updated.or(feed.published);
    Metadata {
        author: names::list(feed.authors.iter().filter_map(|author| author.name.as_deref())),
        modified: changed.and_then(|moment| date::declared(&moment.to_rfc3339())),
        language: feed.language.as_deref().and_then(language_tag),
        canonical_url: link(&["self"]),
        next_page: link(&["next"]),
        previous_page: link(&["previous", "prev"]),
        ..Metadata::default()
    }
}

fn page_link(entry: &Entry) -> Option<&str> {
    let is_page = |link: &&Link| {
        link.target.is_none() && matches!(link.rel.as_deref(), None | Some("alternate"))
    };
    let permalink = Some(entry.id.as_str()).filter(|id| id.starts_with("http"));
    let link = entry.links.iter().find(is_page).map(|link| link.href.trim()).or(permalink);
    link.filter(|link| link.len() <= LONGEST_ADDRESS)
}

#[derive(Clone, Copy, Default)]
struct Passage<'f> {
    text: &'f str,
    /// Whether the feed says that this is no HTML. RSS cannot say so.
    is_plain: bool,
}

struct Writer<'w> {
    input: &'w Input<'w>,
    is_atom: bool,
    /// By how many more bytes absolute addresses may swell the entries. `None` once it is spent.
    address_budget: Option<usize>,
}

impl Writer<'_> {
    fn passage<'f>(&self, text: &'f Text) -> Passage<'f> {
        let is_plain = self.is_atom && text.content_type.subty() == "plain";
        Passage { text: text.content.trim(), is_plain }
    }

    /// The text to show for an entry, and whether the feed holds a longer one.
    fn entry_passage<'f>(&self, entry: &'f Entry) -> (Passage<'f>, bool) {
        let described = entry.media.iter().find_map(|media| media.description.as_ref());
        // Unlike RSS's own text, this says whether it is plain.
        let described = described.map(|text| Passage {
            is_plain: text.content_type.subty() == "plain",
            ..self.passage(text)
        });
        let mut summaries = entry.summary.iter().map(|text| self.passage(text)).chain(described);
        let summary = summaries.find(|it| !it.text.is_empty()).unwrap_or_default();
        let whole = entry.content.as_ref().map_or_else(Passage::default, |content| Passage {
            text: content.body.as_deref().unwrap_or_default().trim(),
            is_plain: self.is_atom && content.content_type.subty() == "plain",
        });
        let is_longer = whole.text.len() > summary.text.len();
        if summary.text.is_empty() || (is_longer && self.input.format == Format::Full) {
            (whole, false)
        } else {
            (summary, is_longer)
        }
    }

    /// The entry's title, then its date, authors and link, then any attached file such as a podcast.
    fn entry_head(&self, entry: &Entry) -> Result<String, Error> {
        let title = self.line(entry.title.as_ref())?;
        let date = entry
            .published
            .or(entry.updated)
            .map(|date| date.format("%Y-%m-%d %H:%M UTC").to_string().replace(" 00:00 UTC", ""));
        let names = entry.authors.iter().filter_map(|author| author.name.as_deref());
        let authors = title_line(&names.collect::<Vec<_>>().join(", "));
        let facts = [date, authors, page_link(entry).map(str::to_owned)];

        let markup = Markup::from(self.input.format);
        let mut lines = vec![markup.heading(2, title.as_deref().unwrap_or("Untitled"))];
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

    /// A title on one line. In RSS it may be HTML, but `Vec<T>` in it is not a tag.
    fn line(&self, title: Option<&Text>) -> Result<Option<String>, Error> {
        let Some(title) = title else { return Ok(None) };
        let Passage { text, is_plain } = self.passage(title);
        let html = match title.content_type.subty().as_str() {
            _ if is_plain => return Ok(title_line(text)),
            "plain" if !text.contains("</") => text.replace('<', "&lt;"),
            _ => text.to_owned(),
        };
        Ok(title_line(&from_html(&html, &self.input.piece(&html).format(Format::Text))?))
    }

    /// A summary, with its links made absolute and its headings put below the entry's own.
    fn body(&mut self, passage: Passage<'_>, link: Option<&str>) -> Result<String, Error> {
        let html = as_html(passage);
        let mut input = self.input.piece(&html);
        input.url = link.and_then(|link| link.parse().ok()).or(input.url);
        if self.address_budget.is_none() {
            input.format = Format::Text;
        }
        let body = from_html(&html, &input)?;
        let growth = body.len().saturating_sub(html.len());
        self.address_budget = self.address_budget.and_then(|budget| budget.checked_sub(growth));
        Ok(body)
    }
}

fn as_html(Passage { text, is_plain }: Passage<'_>) -> String {
    let has_tags = ["</", "/>", "<br", "<p>", "<img"].iter().any(|tag| text.contains(tag));
    if is_plain {
        htmlize::escape_text(text).replace("\n\n", "<p>").replace('\n', "<br>")
    } else if has_tags {
        (1..=4).rev().fold(text.to_owned(), |html, level| {
            let lower = level + 2;
            html.replace(&format!("<h{level}"), &format!("<h{lower}"))
                .replace(&format!("</h{level}"), &format!("</h{lower}"))
        })
    } else {
        text.replace('<', "&lt;").replace("\n\n", "<p>")
    }
}

fn from_html(html: &str, input: &Input<'_>) -> Result<String, Error> {
    match html::fragment(html, input) {
        Ok(text) => Ok(text.content.trim().to_owned()),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        // One entry that cannot be converted need not cost the others.
        Err(_) => Ok(html.to_owned()),
    }
}
