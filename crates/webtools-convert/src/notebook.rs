//! Jupyter notebooks: prose as it is, and code in fences with the text that it printed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::markup::{Markup, Output};
use crate::metadata::names;
use crate::output::title_line;
use crate::{Converted, Error, Input, html};

const LOST_PICTURES: &str = "the notebook's pictures and widgets are left out";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Notebook {
    nbformat: u32,
    cells: Option<Vec<Cell>>,
    /// Where the cells stood before the format's fourth version.
    worksheets: Vec<Notebook>,
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default, alias = "input")]
    source: Lines,
    #[serde(default)]
    outputs: Vec<CellOutput>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CellOutput {
    text: Lines,
    /// The same result in several media types.
    data: BTreeMap<String, Lines>,
    ename: String,
    evalue: String,
    traceback: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Split(Vec<String>),
    /// A chart's or a widget's data.
    Other(IgnoredAny),
}

impl Default for Lines {
    fn default() -> Self {
        Self::Split(Vec::new())
    }
}

impl Lines {
    fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Joined(text) => text.into(),
            Self::Split(lines) => lines.concat().into(),
            Self::Other(_) => "".into(),
        }
    }
}

/// The notebook that `json` is, if it is one.
pub(crate) fn parse(json: &str, input: &Input<'_>) -> Option<Notebook> {
    let fields = json.trim_start().strip_prefix('{')?;
    if input.truncated {
        return whole_cells(fields);
    }
    memchr::memmem::rfind(json.as_bytes(), b"\"nbformat\"")?;
    let notebook: Notebook = serde_json::from_str(json).ok()?;
    let has_cells = notebook.cells.is_some() || !notebook.worksheets.is_empty();
    (notebook.nbformat > 0 && has_cells).then_some(notebook)
}

/// Pictures often take a notebook past the body limit. The cells before the cut can still be read.
fn whole_cells(fields: &str) -> Option<Notebook> {
    let (_, rest) = fields.split_once("\"cells\"")?;
    let mut rest = rest.trim_start().strip_prefix(':')?.trim_start().strip_prefix('[')?;
    let cells = std::iter::from_fn(|| {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
        let cell = stream.next()?.ok()?;
        rest = rest[stream.byte_offset()..].trim_start().trim_start_matches(',');
        Some(cell)
    });
    let cells: Vec<_> = cells.collect();
    (!cells.is_empty()).then(|| Notebook { cells: Some(cells), ..Notebook::default() })
}

impl Notebook {
    pub(crate) fn convert(&self, input: &Input<'_>) -> Result<Converted, Error> {
        let markup = Markup::from(input.format);
        let (mut output, mut title, mut has_pictures) = (Output::default(), None, false);
        let sheets = std::iter::once(self).chain(&self.worksheets);
        for cell in sheets.flat_map(|sheet| sheet.cells.iter().flatten()) {
            input.checkpoint()?;
            let source = without_embedded_files(&cell.source.text());
            match cell.cell_type.as_str() {
                "code" => output.block(&markup.code(self.language(), &source)),
                "raw" => output.block(&markup.code("", &source)),
                "heading" => output.block(&markup.heading(2, &source)),
                _ => {
                    let heading = || source.lines().next()?.strip_prefix("# ").and_then(title_line);
                    title = title.or_else(heading);
                    output.block(&with_fences_closed(source.trim()));
                }
            }
            let mut printed = String::new();
            for result in &cell.outputs {
                let text = result.text(input)?;
                has_pictures |= text.is_none();
                printed += text.as_deref().unwrap_or("[picture]\n");
            }
            let printed = markup.code("", &without_embedded_files(&as_a_terminal_shows(&printed)));
            if !printed.is_empty() {
                output.block(&format!("Output:\n{printed}"));
            }
        }
        let mut converted = output.finish();
        converted.notes.extend(has_pictures.then(|| LOST_PICTURES.into()));
        converted.title = self.metadata["title"].as_str().and_then(title_line).or(title);
        let authors = self.metadata["authors"].as_array().into_iter().flatten();
        converted.metadata.author = names::list(authors.filter_map(|it| it["name"].as_str()));
        Ok(converted)
    }

    fn language(&self) -> &str {
        let declared = self.metadata["language_info"]["name"].as_str();
        let declared = declared.or(self.metadata["kernelspec"]["language"].as_str());
        let is_name = |name: &&str| {
            name.len() <= 20 && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c))
        };
        declared.filter(is_name).unwrap_or_default()
    }
}

impl CellOutput {
    /// `None` for a picture or a widget.
    fn text(&self, input: &Input<'_>) -> Result<Option<String>, Error> {
        if !self.traceback.is_empty() {
            return Ok(Some(self.traceback.join("\n") + "\n"));
        } else if !self.ename.is_empty() {
            return Ok(Some(format!("{}: {}\n", self.ename, self.evalue)));
        } else if self.data.is_empty() {
            return Ok(Some(self.text.text().into_owned()));
        }
        let form = |media_type| self.data.get(media_type).map(Lines::text);
        // An object with a richer form prints as `<Figure size 640x480>`.
        let is_placeholder = |text: &Cow<'_, str>| {
            self.data.len() > 1 && text.starts_with('<') && text.trim_end().ends_with('>')
        };
        let plain = form("text/plain").filter(|text| !is_placeholder(text));
        let text = match (form("text/markdown").or(plain).or(form("text/latex")), form("text/html"))
        {
            (Some(text), _) => text.into_owned(),
            (None, Some(html)) => html::fragment(&html, &input.piece(&html))?.content,
            (None, None) => return Ok(None),
        };
        Ok((!text.is_empty()).then(|| text + "\n"))
    }
}

/// Drops colour codes, and what a progress bar has overwritten.
fn as_a_terminal_shows(printed: &str) -> String {
    let mut pieces = printed.split("\x1B[");
    let first = pieces.next().into_iter();
    let rest = pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |it| it.1));
    let plain: String = first.chain(rest).collect();
    let lines = plain.lines().map(|line| line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or(""));
    lines.collect::<Vec<_>>().join("\n").replace('\x08', "")
}

/// Cuts the base64 out of `data:` addresses, but for short ones, which may be what a text is about.
fn without_embedded_files(text: &str) -> String {
    const LONGEST_KEPT: usize = 100;
    let mut pieces = text.split(";base64,");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest =
            piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
        let is_long = piece.len() - rest.len() > LONGEST_KEPT;
        kept.extend(if is_long { [";base64,…", rest] } else { [";base64,", piece] });
    }
    kept
}

/// A cell ends any fence that it leaves open, which would else turn the later cells inside out.
fn with_fences_closed(markdown: &str) -> String {
    let mut open: Option<&str> = None;
    for line in markdown.lines().map(str::trim) {
        let Some(mark) = line.chars().next().filter(|c| matches!(c, '`' | '~')) else { continue };
        let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        open = match open {
            Some(opening) if fence.starts_with(opening) && rest.is_empty() => None,
            None if fence.len() >= 3 && !rest.contains('`') => Some(fence),
            _ => open,
        };
    }
    open.map_or_else(|| markdown.to_owned(), |fence| format!("{markdown}\n{fence}"))
}
