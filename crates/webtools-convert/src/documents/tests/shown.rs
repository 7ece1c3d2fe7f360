//! Office files read as they are shown, where their plain text would give a wrong value.

use insta::assert_snapshot;

use super::build::{self, OFFICE, RELATIONS};
use super::{read, text_cell};
use crate::Format;

/// The file as read in `auto`, and then in `full` if that differs.
fn both(file: &[u8]) -> String {
    let [auto, full] = [Format::Auto, Format::Full].map(|format| read(file, format));
    if auto == full { auto } else { format!("{auto}\n--- full\n{full}") }
}

fn run(look: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{look}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>")
}

fn word(paragraphs: &[&[&str]]) -> Vec<u8> {
    let body: String =
        paragraphs.iter().map(|runs| format!("<w:p>{}</w:p>", runs.concat())).collect();
    let styles = "<w:style w:styleId='Key'><w:rPr><w:vanish/></w:rPr></w:style>\
        <w:style w:styleId='Answer'><w:basedOn w:val='Key'/></w:style>";
    build::docx(&[
        ("document", "document", &format!("<w:body>{body}</w:body>")),
        ("styles", "styles", styles),
    ])
}

#[test]
fn word_gives_its_signs_and_hyphens() {
    let sign = |font, code| format!("<w:r><w:sym w:font='{font}' w:char='{code}'/></w:r>");
    let file = word(&[
        &["<w:r><w:t>2</w:t><w:noBreakHyphen/><w:t>3 see</w:t><w:softHyphen/><w:t>ds</w:t></w:r>"],
        &[
            &run("", "5 "),
            &sign("Symbol", "F06D"),
            &run("", "g at "),
            &sign("Symbol", "F02D"),
            &run("", "4"),
        ],
        &[&run("", "7 k"), &run("<w:rFonts w:ascii='Symbol'/>", "W")],
        &[&sign("Wingdings", "F0FC"), &run("", " but "), &sign("Harbour Signs", "F041")],
    ]);
    assert_snapshot!(both(&file), @r"
    title: Tide & time
    2-3 seeds

    5 µg at −4

    7 kΩ

    ✓ but �
    ");
}

#[test]
fn word_gives_check_boxes_of_each_sort() {
    let field = |control: &str| {
        format!(
            "<w:r><w:fldChar w:fldCharType='begin'><w:ffData>{control}</w:ffData></w:fldChar></w:r>\
             <w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>"
        )
    };
    let old = |state| field(&format!("<w:checkBox><w:default w:val='1'/>{state}</w:checkBox>"));
    let new = |state| {
        format!(
            "<w:sdt><w:sdtPr><n:checkbox xmlns:n='n'><n:checked n:val='{state}'/></n:checkbox></w:sdtPr>\
             <w:sdtContent>{}</w:sdtContent></w:sdt>",
            run("", "R")
        )
    };
    let list = "<w:ddList><w:result w:val='1'/><w:listEntry w:val='Ebb'/><w:listEntry w:val='Flood'/></w:ddList>";
    let (yes, no) = (run("", "Yes "), run("", "No"));
    let file = word(&[
        &[&old(""), &yes, &old("<w:checked w:val='0'/>"), &no],
        &[&new(0), &yes, &new(1), &no],
        &[&field(list)],
    ]);
    assert_snapshot!(both(&file), @r"
    title: Tide & time
    [x] Yes [ ] No

    [ ] Yes [x] No

    Flood
    ");
}

#[test]
fn word_keeps_hidden_text_for_the_full_format() {
    let (hidden, styled) = ("<w:vanish/>", "<w:rStyle w:val='Answer'/>");
    let shown_again = format!("{styled}<w:vanish w:val='0'/>");
    let runs =
        [run("", "Depth "), run(hidden, "was "), run(styled, "9 m"), run(&shown_again, " 4 m")];
    assert_snapshot!(both(&word(&[&[&runs.concat()]])), @r"
    title: Tide & time
    note: format=full adds hidden text
    Depth 4 m
    --- full
    title: Tide & time
    Depth [Hidden: was 9 m] 4 m
    ");
}

#[test]
fn a_word_cell_that_is_merged_downwards_stands_in_each_row() {
    let row = |merge: &str, coast: &str, port: &str| {
        let [coast, port] = [coast, port].map(|text| format!("<w:p>{}</w:p>", run("", text)));
        format!("<w:tr><w:tc><w:tcPr>{merge}</w:tcPr>{coast}</w:tc><w:tc>{port}</w:tc></w:tr>")
    };
    let (first, next) = ("<w:vMerge w:val='restart'/>", "<w:vMerge/>");
    let long = "The coast from the river's mouth to the light, with all its creeks and its islands";
    let rows = [
        row("", "Coast", "Port"),
        row(first, "East", "Leith"),
        row(next, "", "Wick"),
        row(first, long, "Oban"),
        row(next, "", "Ayr"),
    ];
    let body = format!("<w:body><w:tbl>{}</w:tbl></w:body>", rows.concat());
    assert_snapshot!(both(&build::docx(&[("document", "document", &body)])), @r"
    title: Tide & time
    | Coast | Port |
    |---|---|
    | East | Leith |
    | East | Wick |
    | The coast from the river's mouth to the light, with all its creeks and its islands | Oban |
    | (as above) | Ayr |
    ");
}

#[test]
fn a_sheet_gives_merged_cells_units_struck_values_comments_and_links() {
    let spaces = format!(r#"xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}""#);
    let header =
        [("A1", "Coast"), ("B1", "Rise"), ("C1", "Dues")].map(|(at, it)| text_cell(at, it));
    let sheet = format!(
        r#"<worksheet {spaces}><sheetData><row>{}</row>
        <row>{}<c r="B2" s="1"><v>4.25</v></c><c r="C2" s="2"><v>12</v></c></row>
        <row><c r="B3" s="1"><v>3</v></c><c r="C3" t="s"><v>0</v></c></row></sheetData>
        <mergeCells><mergeCell ref="A2:A9"/></mergeCells><hyperlinks><hyperlink ref="A2" r:id="r0"/></hyperlinks></worksheet>"#,
        header.concat(),
        text_cell("A2", "East")
    );
    let styles = format!(
        r#"<styleSheet {spaces}><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; m&quot;"/></numFmts>
        <fonts><font><sz val="11"/></font><font><strike/></font></fonts><cellXfs><xf numFmtId="0" fontId="0"/>
        <xf numFmtId="164" fontId="0"/><xf numFmtId="0" fontId="1"/></cellXfs></styleSheet>"#
    );
    let strings = "<sst><si><r><rPr><strike/></rPr><t>9</t></r><r><t xml:space='preserve'> 10</t></r>\
        <r><rPr><vertAlign val='superscript'/></rPr><t>2</t></r></si></sst>";
    let links = [
        ("hyperlink", "https://example.com/east"),
        ("comments", "../comments.xml"),
        ("vmlDrawing", "../boxes.vml"),
    ];
    let check_box = "<xml><shape><textbox>Paid</textbox><ClientData ObjectType='Checkbox'>\
        <Anchor>3, 0, 1, 18, 4, 0, 3, 2</Anchor><Checked>1</Checked></ClientData></shape></xml>";
    let file = build::with_parts(
        &build::xlsx(&[("Tides", "visible", "")]),
        &[
            ("xl/worksheets/0.xml", &sheet),
            (
                "xl/worksheets/_rels/0.xml.rels",
                &build::links(links.map(|(kind, to)| (kind, to.into()))),
            ),
            ("xl/styles.xml", &styles),
            ("xl/sharedStrings.xml", strings),
            (
                "xl/comments.xml",
                "<comments><comment ref='B3'><text><t>Neap</t></text></comment></comments>",
            ),
            ("xl/boxes.vml", check_box),
        ],
    );
    assert_snapshot!(both(&file), @r"
    note: format=full adds comments, link addresses
    ## Tides

    | Coast | Rise | Dues | |
    |---|---|---|---|
    | East | 4.25 m | ~~12~~ | |
    | East | 3 m | ~~9~~ 10^2 | [x] Paid |
    --- full
    ## Tides

    | Coast | Rise | Dues | |
    |---|---|---|---|
    | [East](https://example.com/east) | 4.25 m | ~~12~~ | |
    | East | 3 m [Comment: Neap] | ~~9~~ 10^2 | [x] Paid |
    ");
}

#[test]
fn a_slide_is_read_as_it_is_laid_out_and_not_as_it_is_stacked() {
    let boxes = [
        ("20 EUR", 60, 32),
        ("Dues are yearly.", 0, 80),
        ("5 EUR", 0, 32),
        ("Yacht", 60, 20),
        ("Dinghy", 0, 20),
    ];
    let shapes = boxes.map(|(text, x, y)| {
        let width = if y == 80 { 100 } else { 40 };
        format!(
            "<p:sp><p:spPr><a:xfrm><a:off x='{x}' y='{y}'/><a:ext cx='{width}' cy='10'/></a:xfrm></p:spPr>\
             <p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
        )
    });
    let slide = format!(
        "<p:sld xmlns:p='{OFFICE}/presentationml/2006/main' xmlns:a='{OFFICE}/drawingml/2006/main'>\
         <p:cSld><p:spTree>{}</p:spTree></p:cSld></p:sld>",
        shapes.concat()
    );
    let signs = "<a:r><a:t>5 </a:t></a:r><a:r><a:rPr><a:sym typeface='Symbol'/></a:rPr><a:t>\u{F06D}m</a:t></a:r>";
    let file = build::with_parts(
        &build::pptx(&[("", "", ""), ("Silt", signs, "")]),
        &[
            ("ppt/slides/slide0.xml", &slide),
            (
                "ppt/slides/_rels/slide1.xml.rels",
                &build::links([("comments", "../remarks.xml".into())]),
            ),
            ("ppt/remarks.xml", "<cmLst><cm><text>Finer than that.</text></cm></cmLst>"),
        ],
    );
    assert_snapshot!(read(&file, Format::Auto), @r"
    note: format=full adds comments
    ## Slide 1

    Dinghy

    5 EUR

    Yacht

    20 EUR

    Dues are yearly.

    ## Slide 2: Silt

    5 µm
    ");
    assert!(read(&file, Format::Full).ends_with("5 µm\n\n[Comment: Finer than that.]"));
}

#[test]
fn open_document_gives_signs_check_boxes_hidden_text_and_reading_order() {
    let text = r#"<office:forms><checkbox id="a" current-state="checked" label="Paid"/></office:forms>
        <text:p>5 <text:span text:style-name="Sign">m</text:span>g <text:span text:style-name="Unseen">or 9</text:span></text:p>
        <text:p><draw:control draw:control="a"/></text:p>"#;
    assert_snapshot!(both(&build::open_document("text", text)), @r"
    note: format=full adds hidden text
    5 µg

    [x] Paid
    --- full
    5 µg [Hidden: or 9]

    [x] Paid
    ");

    let frames = [("Second", "2in"), ("First", "3cm")].map(|(text, y)| {
        format!(
            r#"<draw:frame x="1cm" y="{y}" width="9cm" height="1cm"><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"#
        )
    });
    let deck = build::open_document(
        "presentation",
        &format!("<draw:page>{}</draw:page>", frames.concat()),
    );
    assert_eq!(both(&deck), "## Slide 1\n\nFirst\n\nSecond");
}

#[test]
fn an_open_document_cell_has_its_own_look_or_its_columns() {
    let cell = |style: &str, text: &str| {
        format!(
            "<table:table-cell {style} office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |cells: [String; 3]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let sheet = [
        "<table:table><table:table-column table:number-columns-repeated='2'/>",
        "<table:table-column table:default-cell-style-name='Sign'/>",
        &row(["Port", "Dues", "Unit"].map(|text| cell("table:style-name='Plain'", text))),
        &row([cell("", "Leith"), cell("table:style-name='Struck'", "12"), cell("", "W")]),
        "</table:table>",
    ];
    let text = read(&build::open_document("spreadsheet", &sheet.concat()), Format::Auto);
    assert!(text.ends_with("Unit |\n|---|---|---|\n| Leith | ~~12~~ | Ω |"), "{text}");
}

#[test]
fn rtf_gives_signs_hyphens_check_boxes_and_hidden_text() {
    let file = br#"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05050102}Symbol;}}
        \f0 2\_3 seeds, 5 {\f1 m}g, 7 k{\f1\u-4009\'57}, 10{\super 6}{\v  or 9}\par
        {\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}Paid
        {\field{\*\fldinst SYMBOL 177 \\f "Symbol"}{\fldrslt}}2\par}"#;
    assert_snapshot!(both(file), @r"
    note: format=full adds hidden text
    2-3 seeds, 5 µg, 7 kΩ, 10^6

    [x] Paid ±2
    --- full
    2-3 seeds, 5 µg, 7 kΩ, 10^6[Hidden: or 9]

    [x] Paid ±2
    ");
}
