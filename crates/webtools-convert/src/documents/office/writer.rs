//! Writes the model as Markdown or as bare text.

use std::collections::HashSet;

use super::model::{Block, Cell, Role, Run, Runs, Shift, Style};
use crate::documents::count;
use crate::documents::left_out::LeftOut;
use crate::markup::{Markup, OUTPUT_BYTES, Output, one_line, repeated};
use crate::{Converted, Error, ErrorKind, Input};

/// Headers and footers stand first up to this length, since they may give the units of all that follows.
const LONGEST_OPENING: usize = 600;
/// Each has limits of its own, so their number needs one too.
const MOST_EMBEDDED_FILES: usize = 100;
const LONGEST_ADDRESS: usize = 2000;

pub(in crate::documents) struct Writer<'a> {
    pub(in crate::documents) input: &'a Input<'a>,
    pub(in crate::documents) markup: Markup,
    pub(in crate::documents) output: Output,
    pub(in crate::documents) left_out: LeftOut,
    title: Option<String>,
    blocks: usize,
    /// The role of the last block, which tells whether the next goes on with its list.
    last: Role,
    code: Vec<String>,
    footnotes: Vec<String>,
    margins: Vec<String>,
    known_margins: HashSet<String>,
    comments: Vec<String>,
    embedded: usize,
    unread_objects: usize,
    /// What addresses, merged cells and footnotes may still add, since a file can repeat each at no cost.
    spare_bytes: usize,
}

impl<'a> Writer<'a> {
    pub(in crate::documents) fn new(input: &'a Input<'a>) -> Self {
        Self {
            input,
            markup: input.format.into(),
            output: Output::default(),
            left_out: LeftOut::new(input.format),
            title: None,
            blocks: 0,
            last: Role::default(),
            code: Vec::new(),
            footnotes: Vec::new(),
            margins: Vec::new(),
            known_margins: HashSet::new(),
            comments: Vec::new(),
            embedded: 0,
            unread_objects: 0,
            spare_bytes: OUTPUT_BYTES,
        }
    }

    pub(in crate::documents) fn write(&mut self, blocks: &[Block]) {
        for block in blocks {
            let role =
                if let Block::Paragraph(role, _) = block { role.clone() } else { Role::default() };
            if let Block::Paragraph(Role { is_code: true, .. }, runs) = block {
                self.code.push(
                    runs.0
                        .iter()
                        .filter(|run| !run.style.is_hidden)
                        .map(|run| &*run.text)
                        .collect(),
                );
                continue;
            }
            self.end_code();
            let text = if self.output.is_full() { String::new() } else { self.block(block) };
            if text.is_empty() {
                continue;
            }
            // A logo or a date may come before the title.
            if role.heading.is_some() && self.blocks < 3 {
                let heading = self.block(&block.without_bare_pictures());
                let words = heading.trim_start_matches(['#', ' ']).trim_end();
                let words = Some(words.to_owned()).filter(|it| !it.is_empty());
                self.title = self.title.take().or(words);
            }
            let is_item = |role: &Role| role.item.is_some() && role.heading.is_none();
            if is_item(&role) && is_item(&self.last) {
                self.output.line(&text)
            } else {
                self.output.block(&text)
            }
            (self.last, self.blocks) = (role, self.blocks + 1);
        }
    }

    /// Writes what floats on a sheet, which neither titles the file nor goes on with a list.
    pub(in crate::documents) fn write_beside_table(&mut self, blocks: &[Block]) {
        (self.last, self.blocks) = (Role::default(), usize::MAX / 2);
        self.write(blocks);
        self.end_code();
    }

    /// Heads a slide with its number and title.
    pub(super) fn slide(
        &mut self,
        number: usize,
        is_hidden: bool,
        title: &[Block],
        body: &[Block],
        notes: &[Block],
    ) {
        let title = one_line(&self.lines(title));
        let (state, gap) =
            (if is_hidden { " (hidden)" } else { "" }, if title.is_empty() { "" } else { ": " });
        self.output.block(&self.markup.heading(2, &format!("Slide {number}{state}{gap}{title}")));
        if number == 1 && !title.is_empty() {
            self.title = Some(title);
        }
        (self.last, self.blocks) = (Role::default(), usize::MAX / 2);
        self.write(body);
        self.end_code();
        let notes = self.lines(notes);
        if !notes.is_empty() {
            self.output.block(&self.markup.quote(&format!("Speaker notes: {notes}")));
        }
    }

    /// Keeps a footnote for the end, and gives its mark.
    pub(super) fn footnote(&mut self, blocks: &[Block]) -> String {
        let (text, number) = (self.lines(blocks), self.footnotes.len() + 1);
        let mark = if self.markup == Markup::Markdown {
            format!("[^{number}]")
        } else {
            format!("[{number}]")
        };
        let text = if self.spend(text.len()) { text } else { "…".into() };
        self.footnotes.push(format!("{mark}: {text}"));
        mark
    }

    /// Keeps what stands on every page, such as a `Page header`, once. A bare page number says nothing.
    pub(in crate::documents) fn margin(&mut self, kind: &str, blocks: &[Block]) {
        let blocks: Vec<_> = blocks.iter().map(Block::without_bare_pictures).collect();
        for line in self.lines(&blocks).lines().map(one_line) {
            let has_words = line.contains(char::is_alphabetic) || line.len() > 6;
            if has_words && self.spend(line.len()) && self.known_margins.insert(line.clone()) {
                self.margins.push(format!("[{kind}: {line}]"));
            }
        }
    }

    /// Keeps a comment for the end, in the format that has them.
    pub(in crate::documents) fn comment(&mut self, blocks: &[Block]) {
        let text = self.lines(blocks);
        if !text.is_empty() && self.left_out.admits("comments") {
            self.comments.push(text);
        }
    }

    /// A file inside this one, which `read` converts. One that cannot be read leaves its kind. One with
    /// no `kind` is part of the body.
    pub(in crate::documents) fn embedded(
        &mut self,
        kind: Option<&str>,
        read: impl FnOnce(&Input<'_>) -> Result<Converted, Error>,
    ) -> Block {
        self.embedded += 1;
        let may_read = !self.input.is_attachment
            && self.embedded <= MOST_EMBEDDED_FILES
            && self.spare_bytes > 0;
        let read = may_read.then(|| read(&self.input.attachment(&[], None)));
        match read {
            Some(Ok(file)) if self.spend(file.content.len()) => {
                let notes = file.notes.iter().map(|note| format!("\n\n[Note: {note}]"));
                // Its page numbers are its own.
                let content = format!("\n{}", file.content).replace("\n[Page ", "\n[Its page ");
                let content = notes.fold(content.trim().to_owned(), |all, note| all + &note);
                // Its headings and slide numbers would otherwise pass for this file's.
                Block::Written(match kind {
                    Some(_) => format!("[Embedded file]\n\n{content}\n\n[End of embedded file]"),
                    None => content,
                })
            }
            outcome => {
                let is_unsupported = outcome
                    .is_some_and(|it| it.is_err_and(|it| it.kind() == ErrorKind::Unsupported));
                self.unread_objects += usize::from(!is_unsupported);
                Block::text(&format!(
                    "[Embedded object: {}]",
                    kind.filter(|it| !it.is_empty()).unwrap_or("not read")
                ))
            }
        }
    }

    pub(in crate::documents) fn finish(mut self) -> Converted {
        self.end_code();
        self.footnotes.iter().for_each(|footnote| self.output.block(footnote));
        if !self.comments.is_empty() {
            self.output.block(&self.markup.heading(2, "Comments"));
            self.comments.iter().for_each(|text| self.output.block(&self.markup.paragraph(text)));
        }
        let margins = self.margins.join("\n");
        let is_opening = (1..=LONGEST_OPENING).contains(&margins.len());
        self.output.block(if is_opening { "" } else { &margins });
        let mut converted = self.output.finish();
        if is_opening {
            converted.content = format!("{margins}\n\n{}", converted.content).trim_end().to_owned();
        }
        converted.title = self.title;
        converted.notes.extend(self.left_out.note());
        let unread = self.unread_objects;
        converted.notes.extend(
            (unread > 0).then(|| format!("{} could not be read", count(unread, "embedded file"))),
        );
        converted.notes.extend(
            (self.spare_bytes == 0).then(|| "later repeats were left out for their bulk".into()),
        );
        converted
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.spare_bytes = self.spare_bytes.saturating_sub(bytes);
        self.spare_bytes > 0
    }

    fn end_code(&mut self) {
        if !self.code.is_empty() {
            self.output.block(&self.markup.code("", &std::mem::take(&mut self.code).join("\n")));
            self.last = Role::default();
        }
    }

    fn block(&mut self, block: &Block) -> String {
        let markup = self.markup;
        match block {
            Block::Paragraph(Role { heading: Some(level), item, .. }, runs) if !runs.is_blank() => {
                let number = item.as_ref().map_or("", |it| &it.1).trim_start_matches('-');
                markup.heading(*level, &format!("{number} {}", self.runs(runs, false)))
            }
            Block::Paragraph(role, runs) => {
                match (markup.paragraph(&self.runs(runs, true)), &role.item) {
                    (text, _) if text.is_empty() => text,
                    (text, Some((level, marker))) if !marker.is_empty() => {
                        let indent = "  ".repeat((*level).min(8));
                        format!(
                            "{indent}{}",
                            markup.item(marker, &text).replace('\n', &format!("\n{indent}"))
                        )
                    }
                    (text, _) if role.is_quote => markup.quote(&text),
                    (text, _) => text,
                }
            }
            // One cell is a frame around text, not data.
            Block::Table(rows)
                if let [row] = &rows[..]
                    && let [Cell::Own(blocks)] = &row[..] =>
            {
                let written =
                    blocks.iter().map(|block| self.block(block)).filter(|it| !it.is_empty());
                written.collect::<Vec<_>>().join("\n\n")
            }
            Block::Table(rows) => markup.table(&self.rows(rows)),
            Block::Written(text) => text.clone(),
        }
    }

    fn rows(&mut self, rows: &[Vec<Cell>]) -> Vec<Vec<String>> {
        // By column, what a cell that is merged downwards shows in its later rows.
        let mut above = Vec::<String>::new();
        let mut written = Vec::new();
        for row in rows {
            above.resize(above.len().max(row.len()), String::new());
            // Each row is padded to the widest, and each cell takes a few bytes even when empty.
            if !self.spend(above.len() * size_of::<String>() / 8) {
                break;
            }
            let own = row.iter().map(|cell| {
                if let Cell::Own(blocks) = cell { self.lines(blocks) } else { String::new() }
            });
            let mut texts: Vec<_> = own.collect();
            let is_filled = texts.iter().any(|text| !text.is_empty());
            for ((cell, text), above) in row.iter().zip(&mut texts).zip(&mut above) {
                match cell {
                    Cell::Above if is_filled => text.clone_from(above),
                    Cell::Above => {}
                    _ => repeated(text).clone_into(above),
                }
            }
            written.push(texts);
        }
        written
    }

    /// Blocks as lines of text, for a cell or a note, where headings and tables lose their form.
    pub(in crate::documents) fn lines(&mut self, blocks: &[Block]) -> String {
        let mut lines = Vec::new();
        for block in blocks {
            match block {
                Block::Paragraph(role, runs) if !runs.is_blank() => {
                    let marker = role.item.as_ref().map_or("", |it| &it.1);
                    lines.push(format!("{marker} {}", self.runs(runs, false)).trim().to_owned());
                }
                Block::Paragraph(..) => {}
                Block::Table(rows) => {
                    let filled = |row: Vec<String>| {
                        row.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ")
                    };
                    lines.extend(self.rows(rows).into_iter().map(filled));
                }
                Block::Written(text) => lines.push(text.clone()),
            }
        }
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    /// Headings and cells are often bold throughout, so they are written without `emphasis`.
    pub(in crate::documents) fn runs(&mut self, runs: &Runs, emphasis: bool) -> String {
        let (mut text, mut previous) = (String::new(), (Shift::None, ' '));
        for stretch in
            runs.0.chunk_by(|a, b| a.style.is_hidden == b.style.is_hidden && a.link == b.link)
        {
            let Run { style, link, .. } = &stretch[0];
            let has_words = stretch.iter().any(|run| !run.text.trim().is_empty());
            if style.is_hidden && !(has_words && self.left_out.admits("hidden text")) {
                continue;
            }
            let looks = |run: &Run| {
                (
                    emphasis && run.style.is_bold,
                    emphasis && run.style.is_italic,
                    run.style.is_struck,
                )
            };
            let mut words = String::new();
            for same in stretch.chunk_by(|a, b| looks(a) == looks(b)) {
                let mut own = String::new();
                for run in same {
                    own.extend([shift_mark(run, previous), &run.text]);
                    previous = (run.style.shift, run.text.chars().next_back().unwrap_or(' '));
                }
                words += &self.styled(own, same[0].style, emphasis);
            }
            if let Some(address) = link.as_deref().and_then(|link| self.address(link)) {
                words = self.markup.link(&words, &address);
            }
            text += &if style.is_hidden { format!("[Hidden: {}]", words.trim()) } else { words };
        }
        text
    }

    fn styled(&self, text: String, style: Style, emphasis: bool) -> String {
        let marks = [(emphasis && style.is_italic, "*"), (emphasis && style.is_bold, "**")];
        let text = marks
            .into_iter()
            .filter(|it| it.0)
            .fold(text, |text, (_, mark)| self.markup.wrap(mark, &text));
        // Struck text is marked in `format=text` too, where it would pass for a value that stands.
        if style.is_struck { Markup::Markdown.wrap("~~", &text) } else { text }
    }

    /// Where a link leads, if that is outside the document.
    fn address(&mut self, link: &str) -> Option<String> {
        let is_usable = !link.is_empty()
            && !link.starts_with('#')
            && link.len() <= LONGEST_ADDRESS
            && self.spend(link.len());
        let absolute = self
            .input
            .url
            .as_ref()
            .filter(|_| is_usable && !link.contains(':'))
            .and_then(|base| base.join(link).ok());
        is_usable.then(|| absolute.map_or_else(|| one_line(link), String::from))
    }
}

/// Keeps 10⁶ from reading as 106, and 755₈ as 7558. The end of "1st" and the 2 of H₂O need no mark.
fn shift_mark(run: &Run, (last_shift, last_character): (Shift, char)) -> &'static str {
    let starts_number = run.text.starts_with(|c: char| c.is_ascii_digit() || "-−+".contains(c));
    match run.style.shift {
        shift if shift == last_shift || !starts_number => "",
        Shift::Raised => "^",
        Shift::Lowered if last_character.is_ascii_digit() => "_",
        Shift::None
            if last_character.is_ascii_digit() && run.text.starts_with(char::is_numeric) =>
        {
            " "
        }
        _ => "",
    }
}
