//! The text that a model reads for a result.

use webtools_convert::{Format, Via, media_type};

use super::{FetchOutput, Heading, Match, NAME, thin};
use crate::text::{abridge, counted, one_line, status_line};
use crate::untrusted;

const OUTLINE_CHARS: usize = 2000;
const OUTLINE_TITLE_CHARS: usize = 70;

impl FetchOutput {
    /// The text for the model: a header line, then the content inside the untrusted wrapper.
    pub fn render(&self) -> String {
        untrusted::wrap(&self.header(), &self.body())
    }

    fn header(&self) -> String {
        let status =
            if self.status < 300 { self.status.to_string() } else { status_line(self.status) };
        let served = self.content_type.as_deref().and_then(media_type);
        let mut parts = vec![
            format!("{NAME}: {}", self.final_url),
            status,
            format!("{} → {}", served.as_deref().unwrap_or("untyped"), self.content_form()),
            self.position(),
        ];
        parts.extend(self.next_offset.map(|next| format!("continue with offset={next}")));
        // Offsets count in one format's text, and a model that drops the format would not be told.
        let gives_offsets = self.next_offset.is_some() || !self.matches.is_empty();
        if gives_offsets && self.format != Format::Auto {
            parts.push(format!("offsets need format={}", self.format));
        }
        parts.extend(self.notes.iter().cloned());
        one_line(&parts.join(" · "))
    }

    fn content_form(&self) -> &'static str {
        match self.via {
            Via::Converted if self.format == Format::Text => "text",
            Via::Converted | Via::MarkdownNegotiated => "markdown",
            Via::Json => "json",
            Via::Raw => "raw",
            _ => "text",
        }
    }

    fn position(&self) -> String {
        let Self { offset, total_chars: total, .. } = *self;
        if self.find.is_some() && self.matches.is_empty() {
            format!("no match in {total} chars · try other words, or read without find")
        } else if self.find.is_some() {
            format!("{} found in {total} chars", counted(self.matches.len(), "passage"))
        } else if offset > 0 && offset >= total {
            format!("offset {offset} is past the end of {total} chars")
        } else {
            let end = offset.saturating_add(self.content.chars().count());
            format!("chars {offset}–{end} of {total}")
        }
    }

    /// What stands inside the wrapper.
    pub(crate) fn body(&self) -> String {
        let mut body = self.facts_line().map(|line| line + "\n").unwrap_or_default();
        body += &self.text();
        if let Some(line) = self.onward_line() {
            if !body.is_empty() && !body.ends_with('\n') {
                body.push('\n');
            }
            body += &line;
        }
        body
    }

    fn text(&self) -> String {
        if !self.matches.is_empty() {
            return self.matches.iter().map(passage).collect::<Vec<_>>().join("\n\n");
        }
        let window = with_table_header(self.table_header.as_deref(), &self.content);
        match self.next_offset {
            _ if self.find.is_some() => outline("Outline", &self.outline, 0).unwrap_or_default(),
            Some(next) if self.offset == 0 => match outline("Further on", &self.outline, next) {
                Some(outline) if window.ends_with('\n') => format!("{window}\n{outline}"),
                Some(outline) => format!("{window}\n\n{outline}"),
                None => window,
            },
            _ => window,
        }
    }
}

fn passage(found: &Match) -> String {
    let place = found.heading.as_ref().map(|heading| format!(" · {heading}")).unwrap_or_default();
    let text = with_table_header(found.table_header.as_deref(), &found.content);
    format!("[offset={}{place}]\n{text}", found.offset)
}

fn with_table_header(header: Option<&str>, content: &str) -> String {
    match header {
        Some(header) => format!("[Table header: {header}]\n{content}"),
        None => content.to_owned(),
    }
}

fn outline(label: &str, headings: &[Heading], from: usize) -> Option<String> {
    let line = |heading: &Heading| {
        let title = abridge(&heading.title, OUTLINE_TITLE_CHARS);
        format!("\n{} {} {title}", heading.offset, "#".repeat(heading.level.into()))
    };
    let later = &headings[headings.partition_point(|heading| heading.offset < from)..];
    let lines: Vec<_> = later.iter().map(line).collect();
    let costs: Vec<_> = lines.iter().map(|line| line.chars().count()).collect();
    let places: Vec<_> = later.iter().map(|heading| (heading.offset, heading.level)).collect();
    let shown = thin(&places, OUTLINE_CHARS, |nth| costs[nth]);
    let share = if shown.len() < later.len() { "some headings" } else { "headings" };
    let lines: String = shown.iter().map(|&nth| lines[nth].as_str()).collect();
    (!shown.is_empty()).then(|| format!("[{label}: {share}, each after its offset]{lines}"))
}
