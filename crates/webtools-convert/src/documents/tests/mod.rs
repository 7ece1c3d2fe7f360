//! Each format but PDF, from its bytes alone to what a model reads.

pub(super) mod build;
mod packed;
mod saved;
mod shown;

use insta::assert_snapshot;

use super::limits;
use crate::{Converted, ErrorKind, Format, Input, convert};

/// The title, the notes and the content, as one text.
pub(super) fn show(document: &Converted) -> String {
    let title = document.title.iter().map(|title| format!("title: {title}\n"));
    let notes = document.notes.iter().map(|note| format!("note: {note}\n"));
    title.chain(notes).chain([document.content.replace('\t', "→")]).collect()
}

pub(super) fn read(bytes: &[u8], format: Format) -> String {
    show(&convert(&Input::new(bytes).format(format)).unwrap())
}

pub(super) fn show_metadata(bytes: &[u8]) -> String {
    serde_json::to_string(&convert(&Input::new(bytes)).unwrap().metadata).unwrap()
}

fn word_report() -> Vec<u8> {
    let run =
        |style: &str, text: &str| format!("<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>");
    let paragraph = |text: &str| format!("<w:p>{}</w:p>", run("", text));
    let row =
        |a, b| format!("<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph(a), paragraph(b));
    let up = r#"<w:vertAlign w:val="superscript"/>"#;
    let body = [
        r#"<w:body><w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>"#,
        &run("<w:b/>", "Survey"),
        "</w:p><w:p>",
        &[run("<w:b/>", "Sil"), run("<w:b/>", "t"), run("", ": 10"), run(up, "-"), run(up, "6")]
            .concat(),
        r#"<w:r><w:footnoteReference w:id="7"/></w:r></w:p><w:tbl>"#,
        &row("Port", "Tide"),
        &row("Leith", "ebb|flood"),
        "</w:tbl></w:body>",
    ];
    build::docx(&[
        ("document", "document", &body.concat()),
        (
            "footnotes",
            "footnotes",
            &format!(r#"<w:footnote w:id="7">{}</w:footnote>"#, paragraph("By mass.")),
        ),
        ("comments", "comments", &paragraph("Check this.")),
        ("footer1", "ftr", &paragraph("Draft")),
    ])
}

#[test]
fn word_keeps_its_structure_in_each_format() {
    assert_snapshot!(read(&word_report(), Format::Auto), @r"
    title: Tide & time
    note: format=full adds comments
    [Page footer: Draft]

    # Survey

    **Silt**: 10^-6[^1]

    | Port | Tide |
    |---|---|
    | Leith | ebb\|flood |

    [^1]: By mass.
    ");
    assert_snapshot!(read(&word_report(), Format::Text), @r"
    title: Tide & time
    note: format=full adds comments
    [Page footer: Draft]

    Survey

    Silt: 10^-6[1]

    Port→Tide
    Leith→ebb|flood

    [1]: By mass.
    ");
    let full = read(&word_report(), Format::Full);
    assert!(full.ends_with("## Comments\n\nCheck this."), "{full}");
    assert!(!full.contains("note:"), "{full}");
}

fn text_cell(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

#[test]
fn a_workbook_has_stored_values_under_its_real_header() {
    let rows = format!(
        r#"<row>{}</row><row>{}{}{}</row>
        <row><c r="B4" s="1"><v>46082</v></c><c r="C4" s="2"><v>0.07125</v></c><c r="E4" s="3"><v>4.56789</v></c></row>
        <row><c r="E5"><f>SUM(E4:E4)</f></c></row><row><c r="XFD1048576"><v>1</v></c></row>"#,
        text_cell("B1", "Readings"),
        text_cell("B3", "Day"),
        text_cell("C3", "Rise"),
        text_cell("E3", "Height"),
    );
    let hidden = format!("<row>{}</row>", text_cell("A1", "Datum"));
    let workbook = build::xlsx(&[
        ("Tides", "visible", &rows),
        ("Blank", "visible", ""),
        ("Workings", "hidden", &hidden),
    ]);
    assert_snapshot!(read(&workbook, Format::Auto), @r"
    note: format=full adds 1 hidden sheet
    ## Tides

    Readings

    | Day | Rise | Height | |
    |---|---|---|---|
    | 2026-03-01 | 7.125% | 4.56789 | |
    | | | =SUM(E4:E4) | |
    | | | | 1 |
    ");
    assert!(read(&workbook, Format::Full).ends_with("## Workings (hidden)\n\n| Datum |\n|---|"));
}

#[test]
fn a_damaged_sheet_costs_only_itself() {
    let good = format!("<row>{}</row>", text_cell("A1", "Kept"));
    let workbook = build::xlsx(&[("Bad", "visible", "<row><c r='A1"), ("Good", "visible", &good)]);
    assert_snapshot!(read(&workbook, Format::Auto), @r"
    note: 1 sheet could not be read in full
    ## Good

    | Kept |
    |---|
    ");
}

#[test]
fn slides_are_numbered_and_a_lost_one_is_noted() {
    let area = r#"<a:r><a:t>5 m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r>"#;
    let too_broken = "</p:spTree></p:cSld></p:sld><";
    let deck = build::pptx(&[
        ("Mudflats", area, "Pause here."),
        ("", "<a:r><a:t>No title</a:t></a:r>", ""),
        ("Lost", too_broken, ""),
        ("End", "", ""),
    ]);
    assert_snapshot!(read(&deck, Format::Auto), @r"
    title: Mudflats
    note: 1 slide could not be read
    ## Slide 1: Mudflats

    5 m^2

    > Speaker notes: Pause here.

    ## Slide 2

    No title

    ## Slide 4: End
    ");
}

#[test]
fn open_document_text_sheets_and_slides() {
    let text = r#"<text:h text:outline-level="1">Survey</text:h>
        <text:p>10<text:span text:style-name="Up">-</text:span><text:span text:style-name="Up">6</text:span> of it<office:annotation><dc:date>2026-03-01</dc:date><text:p>Check.</text:p></office:annotation></text:p>
        <text:list><text:list-item><text:p>Silt</text:p></text:list-item></text:list>"#;
    assert_snapshot!(read(&build::open_document("text", text), Format::Auto), @r"
    title: Survey
    # Survey

    10^-6 of it [Comment: Check.]

    - Silt
    ");

    let cell = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let row = |a, b| {
        format!("<table:table-row><table:table-cell/>{}{}</table:table-row>", cell(a), cell(b))
    };
    let sheet =
        format!("<table:table>{}{}</table:table>", row("Port", "Height"), row("Leith", "4.6"));
    assert_snapshot!(read(&build::open_document("spreadsheet", &sheet), Format::Auto), @r"
    | Port | Height |
    |---|---|
    | Leith | 4.6 |
    ");

    let slide = |class| {
        format!(
            r#"<draw:page draw:name="p"><draw:frame presentation:class="{class}"><draw:text-box><text:p>Ebb</text:p></draw:text-box></draw:frame></draw:page>"#
        )
    };
    let deck = build::open_document("presentation", &(slide("title") + &slide("outline")));
    assert_snapshot!(read(&deck, Format::Auto), @r"
    title: Ebb
    ## Slide 1: Ebb

    ## Slide 2

    Ebb
    ");
}

#[test]
fn older_formats_and_books() {
    assert_snapshot!(read(include_bytes!("files/tides.doc"), Format::Auto), @r"
    title: Tides
    # Tides

    High water is at **noon**.
    ");
    assert_snapshot!(read(include_bytes!("files/tides.xls"), Format::Auto), @r"
    note: format=full adds 1 hidden sheet
    ## Tides

    | Day | Height |
    |---|---|
    | 2026-03-01 | 4.56789 |
    ");
    assert_snapshot!(read(br"{\rtf1\ansi Mar\'e9e {\b haute}\par}", Format::Auto), @"Marée **haute**");
    let chapter = "<h2>Springs</h2><p>10<sup>3</sup> <a href='https://example.com/'>waves</a></p>";
    let obfuscated_font = r#"<CipherReference URI="serif.otf"/>"#;
    assert_snapshot!(read(&build::epub(chapter, obfuscated_font), Format::Auto), @r"
    title: Tides
    # Tides

    ## Springs

    10^3 [waves](https://example.com/)
    ");
}

fn numbers_entries() -> Vec<(String, Vec<u8>)> {
    entries_of(&tide_table())
}

fn tide_table() -> iwork::Document {
    let mut document = iwork::Document::new_spreadsheet("Tides", "March", 3, 3).unwrap();
    let mut table = document.table_mut("March").unwrap();
    table.set_block("A1", &[vec!["Port", "Height"]]).unwrap();
    table.set("A2", "Leith").unwrap();
    table.set("B2", 4.56789).unwrap();
    document
}

fn entries_of(document: &iwork::Document) -> Vec<(String, Vec<u8>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tides.numbers");
    document.save(&path).unwrap();
    iwork::Package::read(&path).unwrap().entries
}

#[test]
fn numbers_reads_the_same_as_one_file_or_a_zipped_folder() {
    let file = build::zip(&numbers_entries());
    let document = read(&file, Format::Auto);
    assert_snapshot!(document, @r"
    ## Tides

    ### March

    | Port | Height |
    |---|---|
    | Leith | 4.56789 |
    ");
    assert_eq!(read(&build::zip(&[("Tides.numbers/Index.zip", &file)]), Format::Auto), document);
}

#[test]
fn numbers_gives_currencies_text_boxes_and_comments() {
    let mut document = tide_table();
    let mut table = document.table_mut("March").unwrap();
    table.set("C1", "Dues").unwrap();
    table.currency("C2", 12.5, "CHF").unwrap();
    let text_box = iwork::element::TextBox::new("Heights are in metres");
    document.sheet_mut("Tides").unwrap().add(text_box).unwrap();
    let mut entries = entries_of(&document);
    // iwork cannot write a comment into a new document, so its record is added: the text is field 1.
    let comment = iwork::iwa::ArchiveMessage {
        message_type: iwork::annotations::TYPE_COMMENT_STORAGE,
        version: vec![1, 0, 5],
        extra: Vec::new(),
        payload: b"\x0a\x09Ask first".into(),
    };
    let object =
        iwork::iwa::ArchiveObject { identifier: 1 << 40, messages: vec![comment], extra: vec![] };
    entries.push(("Index/Comments.iwa".into(), iwork::iwa::serialize(&[object])));
    let file = build::zip(&entries);

    let shown = read(&file, Format::Auto);
    assert!(shown.starts_with("note: format=full adds comments\n## Tides"), "{shown}");
    assert!(shown.ends_with("| 4.56789 | 12.5 CHF |\n\nHeights are in metres"), "{shown}");
    assert!(read(&file, Format::Full).ends_with("metres\n\n## Comments\n\nAsk first"));
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    use ErrorKind::{Damaged, Encrypted, TooComplex, Unsupported};
    let report = word_report();
    let bomb = build::zip(&[("Index/a.iwa", vec![0; limits::unpacked_bytes(0) as usize + 1])]);
    // The size in the archive's directory, which is 24 bytes into the entry, now claims one byte.
    let mut lying_bomb = bomb.clone();
    let entry = memchr::memmem::rfind(&bomb, b"PK\x01\x02").unwrap();
    lying_bomb[entry + 24..entry + 28].copy_from_slice(&1u32.to_le_bytes());
    let full_block = [0, 3, 0, 0, 0x80, 0x80, 0x04];
    let entries: Vec<_> = (0..=limits::ENTRIES).map(|n| (format!("Index/{n}.iwa"), "")).collect();
    let nested = "<w:sdt>".repeat(1000) + &"</w:sdt>".repeat(1000);
    let cases: [(&str, &[u8], ErrorKind); 11] = [
        ("cut zip", &report[..report.len() / 2], Damaged),
        ("cut doc", &include_bytes!("files/tides.doc")[..2000], Damaged),
        ("no body", &build::zip(&[("xl/workbook.xml", "<")]), Damaged),
        ("password", include_bytes!("files/locked.xlsx"), Encrypted),
        ("drm", &build::epub("", r#"<CipherReference URI="a.xhtml"/>"#), Encrypted),
        ("old numbers", &build::zip(&[("index.xml", "<ls:document/>")]), Unsupported),
        ("bomb", &bomb, TooComplex),
        ("lying bomb", &lying_bomb, TooComplex),
        ("snappy bomb", &build::zip(&[("Index/a.iwa", full_block.repeat(1000))]), TooComplex),
        ("entries", &build::zip(&entries), TooComplex),
        ("nesting", &build::docx(&[("document", "document", &nested)]), TooComplex),
    ];
    for (name, bytes, kind) in cases {
        let error = convert(&Input::new(bytes).content_type("application/msword")).unwrap_err();
        assert_eq!(error.kind(), kind, "{name}: {error}");
    }
}

#[test]
fn limits_count_over_the_whole_file() {
    let sheet = |rows: &str| format!("<table:table>{rows}</table:table>");
    let row = |times: u32, cells: &str| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>"#
        )
    };
    let cell = |times: u32, text: &str| {
        format!(
            r#"<table:table-cell table:number-columns-repeated="{times}">{text}</table:table-cell>"#
        )
    };
    let zero = "<text:p>0</text:p>";
    let workbook = |sheets: String| build::open_document("spreadsheet", &sheets);
    let wide_row =
        r#"<w:tr><w:trPr><w:gridBefore w:val="1000"/></w:trPr><w:tc><w:p/></w:tc></w:tr>"#;
    let wide_table = format!("<w:body><w:tbl>{}</w:tbl></w:body>", wide_row.repeat(1000));
    let deck = build::pptx(&[("Tides", &"<a:r><a:t>a</a:t></a:r>".repeat(1000), "")]);
    let one_slide_often = format!(
        r#"<p:presentation xmlns:p="{}/presentationml/2006/main" xmlns:r="{}"><p:sldIdLst>{}</p:sldIdLst></p:presentation>"#,
        build::OFFICE,
        build::RELATIONS,
        r#"<p:sldId r:id="r0"/>"#.repeat(1000)
    );
    let read = |file: &[u8]| convert(&Input::new(file).memory_bytes(10_000_000));
    let repeats = workbook(sheet(&row(100_000, &cell(100, zero))));
    assert_eq!(read(&repeats).unwrap_err().kind(), ErrorKind::TooComplex);
    // A number in the file multiplies nothing.
    for file in [
        workbook(sheet(&(row(1_000_000, &cell(1, "")) + &row(1, &cell(1, zero))))),
        build::docx(&[("document", "document", &wide_table)]),
        build::with_parts(&deck, &[("ppt/presentation.xml", &one_slide_often)]),
    ] {
        assert!(read(&file).unwrap().content.len() < 2000);
    }
    // LibreOffice pads each row and each sheet to its full size.
    let padded =
        row(100, &(cell(100, zero) + &cell(16_000, ""))) + &row(1_000_000, &cell(16_100, ""));
    assert!(read(&workbook(sheet(&padded))).is_ok() && read(&deck).is_ok());
}
