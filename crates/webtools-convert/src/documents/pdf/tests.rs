//! PDFs drawn here, from their bytes to what a model reads.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use insta::assert_snapshot;

use super::notes::page_list;
use super::read_until;
use crate::documents::limits;
use crate::documents::tests::{read, show, show_metadata};
use crate::{Cancel, ErrorKind, Format, Input, convert};

const PICTURE: &str = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n";

fn text(x: f32, y: f32, size: f32, words: &str) -> String {
    format!("BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n")
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A file with a page for each drawing, set in Helvetica.
fn pdf(drawings: &[impl AsRef<[u8]>]) -> Vec<u8> {
    pdf_with_info(drawings, "")
}

fn pdf_with_info(drawings: &[impl AsRef<[u8]>], info: &str) -> Vec<u8> {
    let kids: String = (0..drawings.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", drawings.len()).into_bytes(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_vec(),
    ];
    for drawing in drawings {
        let page = format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents {} 0 R>>",
            objects.len() + 2
        );
        let stream = deflate(drawing.as_ref());
        let head = format!("<</Filter/FlateDecode/Length {}>>\nstream\n", stream.len());
        objects.extend([page.into_bytes(), [head.as_bytes(), &stream, b"\nendstream"].concat()]);
    }
    objects.push(format!("<<{info}>>").into_bytes());
    let mut file = b"%PDF-1.4\n".to_vec();
    let size = objects.len() + 1;
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    index += &format!(
        "trailer<</Size {size}/Root 1 0 R/Info {} 0 R>>\nstartxref\n{}\n%%EOF",
        objects.len(),
        file.len()
    );
    [file, index.into_bytes()].concat()
}

/// A ruled table with cells 70 points wide, whose cells are given as drawing instructions.
fn table(left: f32, top: f32, rows: &[[&str; 3]]) -> String {
    let mut drawing = String::new();
    for (row, y) in rows.iter().zip((1..).map(|n| top - 20.0 * n as f32)) {
        for (cell, x) in row.iter().zip([left, left + 70.0, left + 140.0]) {
            drawing +=
                &format!("{x} {y} 70 20 re S BT /F 10 Tf {} {} Td {cell} ET\n", x + 5.0, y + 6.0);
        }
    }
    drawing
}

#[test]
fn columns_are_read_one_after_another_and_keep_their_tables() {
    let column = |x, side: &str| -> String {
        let line = |n: u8| format!("{side} line {n} tells how the tide runs in over the flats");
        (1..=8).map(|n| text(x, 660.0 - 12.0 * f32::from(n), 10.0, &line(n))).collect()
    };
    let cells = [["(Port) Tj", "(Rise) Tj", "(Fall) Tj"], ["(Leith) Tj", "(5) Tj", "(4) Tj"]];
    let drawing = [
        text(190.0, 700.0, 18.0, "A Title Across the Gutter"),
        column(90.0, "West"),
        table(90.0, 540.0, &cells),
        column(311.0, "East"),
        text(303.0, 400.0, 10.0, "1"),
    ];
    assert_snapshot!(read(&pdf(&[drawing.concat()]), Format::Auto), @r"
    title: A Title Across the Gutter
    [Page 1]
    # A Title Across the Gutter

    West line 1 tells how the tide runs in over the flats West line 2 tells how the tide runs in over the flats West line 3 tells how the tide runs in over the flats West line 4 tells how the tide runs in over the flats West line 5 tells how the tide runs in over the flats West line 6 tells how the tide runs in over the flats West line 7 tells how the tide runs in over the flats West line 8 tells how the tide runs in over the flats

    | Port | Rise | Fall |
    |---|---|---|
    | Leith | 5 | 4 |

    East line 1 tells how the tide runs in over the flats East line 2 tells how the tide runs in over the flats East line 3 tells how the tide runs in over the flats East line 4 tells how the tide runs in over the flats East line 5 tells how the tide runs in over the flats East line 6 tells how the tide runs in over the flats East line 7 tells how the tide runs in over the flats East line 8 tells how the tide runs in over the flats
    ");
}

#[test]
fn a_footnote_mark_is_not_glued_to_a_number() {
    let marked = "(12) Tj /F 7 Tf 4 Ts (3) Tj 0 Ts";
    let cells = [["(Port) Tj", "(Rise) Tj", "(Fall) Tj"], ["(Leith) Tj", marked, "(4) Tj"]];
    let sentence =
        format!("BT /F 10 Tf 72 700 Td (The highest rise in the year was ) Tj {marked} ET\n");
    let file = pdf(&[sentence + &table(72.0, 650.0, &cells)]);
    assert_snapshot!(read(&file, Format::Auto), @r"
    [Page 1]
    The highest rise in the year was 12^3

    | Port | Rise | Fall |
    |---|---|---|
    | Leith | 12^3 | 4 |
    ");
    assert_snapshot!(read(&file, Format::Text), @r"
    [Page 1]
    The highest rise in the year was 12^3

    Port→Rise→Fall
    Leith→12^3→4
    ");
}

#[test]
fn running_heads_go_but_totals_at_the_foot_stay() {
    let page = |n: u32| {
        text(72.0, 700.0, 10.0, &format!("Harbour accounts {}", n + 10))
            + &[500.0, 488.0, 476.0].map(|y| text(72.0, y, 10.0, "Dues were paid.")).concat()
            + &text(72.0, 300.0, 10.0, &format!("Total {}", n * 7))
    };
    let file = pdf(&[page(1), page(2), page(3)]);
    let content = read(&file, Format::Auto);
    assert_eq!((content.matches("Harbour").count(), content.matches("Total").count()), (1, 3));
    assert_eq!(read(&file, Format::Full).matches("Harbour").count(), 3);
}

#[test]
fn scanned_pages_are_noted_and_blank_ones_are_not() {
    let stamped = PICTURE.to_owned() + &text(72.0, 20.0, 8.0, "Scanned copy");
    let file = pdf(&[&text(72.0, 500.0, 10.0, "Cover note"), PICTURE, &stamped, ""]);
    assert_snapshot!(read(&file, Format::Auto), @r"
    note: pages 2–3 had no text, only pictures
    [Page 1]
    Cover note

    [Page 2]

    [Page 3]
    Scanned copy

    [Page 4]
    ");
    assert_eq!(convert(&Input::new(&file)).unwrap().scanned_pages, [2, 3]);
}

fn five_pages() -> Vec<u8> {
    pdf(&["one", "deux \\351t\\351s", "three", "four", "five"]
        .map(|word| text(72.0, 500.0, 10.0, word)))
}

#[test]
fn anchors_count_characters_and_a_fragment_changes_nothing_when_all_is_read() {
    let file = five_pages();
    let whole = convert(&Input::new(&file)).unwrap();
    assert!(whole.content.contains("étés") && !whole.partial);
    for page in 1..=5 {
        let from_anchor: String =
            whole.content.chars().skip(whole.anchors[&format!("page={page}")]).collect();
        assert!(from_anchor.starts_with(&format!("[Page {page}]\n")), "{from_anchor}");
    }
    for fragment in ["page=4", "zoom=50&page=2", "page=0", "page=99", "page=x"] {
        let url = format!("https://example.com/a.pdf#{fragment}");
        assert_eq!(convert(&Input::new(&file).url(url.as_str())).unwrap(), whole, "{fragment}");
    }
}

#[test]
fn a_stopped_conversion_says_where_to_continue() {
    let file = five_pages();
    let stopped = |url: &str, mut pages: u32| {
        let document = read_until(&Input::new(&file).url(url), |_| {
            pages -= 1;
            pages == 0
        });
        let document = document.unwrap();
        format!("partial: {}\n{}", document.partial, show(&document))
    };
    assert_snapshot!(stopped("https://example.com/", 1), @r"
    partial: true
    note: pages 2–5 of 5 not read; #page=2 on the URL continues
    [Page 1]
    one
    ");
    assert_snapshot!(stopped("https://example.com/#page=3", 2), @r"
    partial: true
    note: pages 1–2, 5 of 5 not read; #page=5 on the URL continues
    [Page 3]
    three

    [Page 4]
    four
    ");
    assert_snapshot!(stopped("https://example.com/#page=5", 2), @r"
    partial: true
    note: pages 2–4 of 5 not read; #page=2 on the URL continues
    [Page 1]
    one

    [Page 5]
    five
    ");
    assert!(stopped("https://example.com/#page=3", 5).starts_with("partial: false"));
}

#[test]
fn the_first_page_may_be_named_apart_from_the_url() {
    let file = five_pages();
    let cases = [(Some(4), "", 4), (Some(4), "#page=2", 4), (None, "#page=2", 2), (Some(9), "", 1)];
    for (first_page, fragment, page) in cases {
        let url = format!("https://example.com/{fragment}");
        let input = Input::new(&file).url(url.as_str()).first_page(first_page);
        let content = read_until(&input, |_| true).unwrap().content;
        assert!(content.starts_with(&format!("[Page {page}]")), "{content}");
    }
}

#[test]
fn a_file_gives_its_author_and_dates() {
    let info = "/Author(Harbour Office)/CreationDate(D:20260304093000+01'00')/ModDate(D:20260401)";
    let file = pdf_with_info(&[""], info);
    assert_snapshot!(show_metadata(&file), @r#"{"author":"Harbour Office","published":"2026-03-04","modified":"2026-04-01"}"#);
}

#[test]
fn cancelling_stops_between_pages() {
    let (file, cancel, mut pages) = (five_pages(), Cancel::default(), 0);
    let result = read_until(&Input::new(&file).cancel(cancel.clone()), |_| {
        pages += 1;
        cancel.cancel();
        false
    });
    assert_eq!((result.unwrap_err().kind(), pages), (ErrorKind::Interrupted, 1));
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let spaces = vec![b' '; limits::pdf_stream_bytes(0) as usize + 1];
    let cases: [(&str, &[u8], ErrorKind); 5] = [
        ("password", include_bytes!("../tests/files/locked.pdf"), ErrorKind::Encrypted),
        ("scan", &pdf(&[PICTURE, ""]), ErrorKind::Scanned),
        ("cut", &five_pages()[..60], ErrorKind::Damaged),
        ("bomb", &pdf(&[&spaces]), ErrorKind::TooComplex),
        ("stacked bomb", &pdf(&[deflate(&spaces)]), ErrorKind::TooComplex),
    ];
    for (name, bytes, kind) in cases {
        assert_eq!(convert(&Input::new(bytes)).unwrap_err().kind(), kind, "{name}");
    }
}

#[test]
fn a_list_of_pages_is_short_however_many_there_are() {
    assert_eq!(page_list([2].into_iter()), "page 2");
    assert_eq!(page_list([2, 5, 6, 7].into_iter()), "pages 2, 5–7");
    assert_eq!(page_list((1..100).step_by(2)), "pages 1, 3, 5, 7, 9, 11, 13, 15 and 42 more");
}
