//! Bodies of any size. Each part bears a mark, which shows whose answer it is and that it is whole.

use std::io::{Cursor, Write};

use anyhow::Result;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const SENTENCE: &str = "The tide turns twice a day, and the harbour office posts the heights. ";

pub(crate) fn mark(id: usize, part: usize) -> String {
    format!("Mark{id}x{part}z")
}

/// Whether a text has this request's first mark, and no other request's.
pub(crate) fn is_marked(text: &str, id: usize) -> bool {
    let marks = text.matches("Mark").count();
    // A window may end inside its last mark.
    text.contains(&mark(id, 0)) && text.matches(&format!("Mark{id}x")).count() + 1 >= marks
}

/// About 1 kB a section, of prose, links, a list, a table and code.
pub(crate) fn html(id: usize, sections: usize) -> String {
    let prose = SENTENCE.repeat(4);
    let section = |part| {
        format!(
            "<section id='s{part}'><h2>Day {part}</h2><p>{} {prose}<a href='/day/{part}'>More</a></p>\
             <ul><li>Spring <b>tide</b></li><li>Neap <em>tide</em></li></ul>\
             <table><tr><th>Time</th><th>Height</th></tr><tr><td>06:10</td><td>{part}</td></tr></table>\
             <pre><code class='language-sh'>tides --day {part}</code></pre><p>{prose}</p></section>",
            mark(id, part)
        )
    };
    let sections: String = (0..sections).map(section).collect();
    format!(
        "<!doctype html><title>Tides</title><nav><a href='/'>Home</a></nav>\
         <main><h1>Tides</h1>{sections}</main><footer>The harbour office</footer>"
    )
}

/// About 150 bytes a record.
pub(crate) fn json(id: usize, records: usize) -> Value {
    let record = |part| json!({"mark": mark(id, part), "heights": [4.2, 0.7], "note": SENTENCE});
    (0..records).map(record).collect()
}

/// Forty lines a page.
pub(crate) fn pdf(id: usize, pages: usize) -> Vec<u8> {
    let (catalog, tree, font) = (Ref::new(1), Ref::new(2), Ref::new(3));
    let (mut next, mut kids) = (Ref::new(4), Vec::new());
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    for part in 0..pages {
        let mut text = Content::new();
        text.begin_text().set_font(Name(b"F"), 10.0).next_line(60.0, 700.0);
        for line in 0..40 {
            let start = if line == 20 { mark(id, part) } else { format!("Day {part}, {line}.") };
            text.show(Str(format!("{start} {SENTENCE}").as_bytes())).next_line(0.0, -13.0);
        }
        text.end_text();
        let (page_id, text_id) = (next.bump(), next.bump());
        pdf.stream(text_id, &text.finish());
        let mut page = pdf.page(page_id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, 595.0, 842.0)).contents(text_id);
        page.resources().fonts().pair(Name(b"F"), font);
        page.finish();
        kids.push(page_id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.finish()
}

/// About 300 characters a paragraph.
pub(crate) fn docx(id: usize, paragraphs: usize) -> Result<Vec<u8>> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let prose = SENTENCE.repeat(4);
    let paragraph = |part| format!("<p><r><t>{} {prose}</t></r></p>", mark(id, part));
    let body: String = (0..paragraphs).map(paragraph).collect();

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("_rels/.rels", SimpleFileOptions::default())?;
    write!(
        zip,
        "<Relationships xmlns='{SCHEMAS}/package/2006/relationships'>\
         <Relationship Id='main' Target='word/document.xml' \
         Type='{SCHEMAS}/officeDocument/2006/relationships/officeDocument'/></Relationships>"
    )?;
    zip.start_file("word/document.xml", SimpleFileOptions::default())?;
    let space = format!("{SCHEMAS}/wordprocessingml/2006/main");
    write!(zip, "<document xmlns='{space}'><body>{body}</body></document>")?;
    Ok(zip.finish()?.into_inner())
}
