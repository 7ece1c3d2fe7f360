//! One text, one workbook and one presentation, as LibreOffice saves them in each format.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{build, packed, read};
use crate::{Format, Input, convert};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/src/documents/tests/files/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

const TEXTS: [&str; 6] =
    ["survey.xml", "survey.fodt", "survey.odt", "survey.docx", "survey.doc", "survey.rtf"];
const WORKBOOKS: [&str; 4] = ["dues.fods", "dues.ods", "dues.xlsx", "dues.xls"];
const PRESENTATIONS: [&str; 4] = ["talk.fodp", "talk.odp", "talk.pptx", "talk.ppt"];

fn assert_each_has(names: &[&str], facts: &[&str]) {
    for name in names {
        let text = read(&file(name), Format::Full);
        for fact in facts {
            assert_eq!(text.matches(fact).count(), 1, "{name}: {fact}\n{text}");
        }
    }
}

#[test]
fn a_text_has_the_same_facts_in_each_format() {
    let facts = [
        "# Survey",
        "10^6 grains, mode 755_8, 2 µg",
        "[the dues](https://a.test/dues)",
        "~~12~~",
        "| Leith | 4.8 |",
        "2. Weigh",
        "[^1]: By mass.",
        "Boxed warning",
        "[Page header: in thousands of euros]",
    ];
    assert_each_has(&TEXTS, &facts);
}

#[test]
fn a_workbook_has_the_same_values_in_each_format() {
    let facts = [
        "| Leith | 7.125% | 3.256 kg | 02134 | 2026-03-01 | 10^6 | 2 µg |",
        "[chart](https://a.test/chart)",
        "[Comment: Ask first]",
        "Boxed warning",
        "[Page header: in thousands of euros]",
    ];
    assert_each_has(&WORKBOOKS, &facts);
}

#[test]
fn a_presentation_has_the_same_facts_in_each_format() {
    assert_each_has(
        &PRESENTATIONS,
        &[
            "## Slide 1: Silt",
            "10^6 grains, 2 µg",
            "Speaker notes: Go slowly",
            "in thousands of euros",
        ],
    );
}

/// Each file has one large picture. The texts and presentations also have an icon, and the texts a logo
/// in their header.
#[test]
fn a_picture_that_may_hold_text_leaves_a_mark() {
    assert_each_has(&[&TEXTS[1..], &WORKBOOKS, &PRESENTATIONS].concat(), &["[Image]"]);
    // LibreOffice writes no sizes in this format, so its icon is marked too.
    assert_eq!(read(&file(TEXTS[0]), Format::Auto).matches("[Image]").count(), 2);
}

#[test]
fn a_logo_in_a_heading_is_no_part_of_the_title() {
    let logo = r"{\pict\picwgoal4000\pichgoal1000 00}";
    for headings in [format!(r"{logo} Survey\par"), format!(r"{logo}\par Survey\par")] {
        let text = read(format!(r"{{\rtf1\outlinelevel0 {headings}}}").as_bytes(), Format::Auto);
        assert!(text.starts_with("title: Survey\n# [Image]"), "{text}");
    }
}

#[test]
fn typed_text_that_looks_like_a_pictures_mark_is_kept() {
    let logo = r"{\pict\picwgoal4000\pichgoal1000 00}";
    let header = format!(r"{{\header {logo}Draft [Image]\par}}");
    let file = format!(r"{{\rtf1 {header}\outlinelevel0 {logo}The [Image] tag\par}}");
    let text = read(file.as_bytes(), Format::Auto);
    assert!(text.starts_with("title: The [Image] tag\n[Page header: Draft [Image]]\n"), "{text}");
}

#[test]
fn open_document_slides_keep_their_footer_and_embedded_files() {
    let body = r#"<presentation:footer-decl>Harbour office</presentation:footer-decl>
        <draw:page><draw:frame><draw:object-ole href="./Object"/></draw:frame></draw:page>"#;
    let content = format!(
        "<document><office:body><office:presentation>{body}</office:presentation></office:body></document>"
    );
    let deck = build::zip(&[
        ("mimetype", Vec::new()),
        ("content.xml", content.into()),
        ("Object", file("tides.doc")),
    ]);
    insta::assert_snapshot!(read(&deck, Format::Auto), @r"
    [Slide footer: Harbour office]

    ## Slide 1

    [Embedded file]

    # Tides

    High water is at **noon**.

    [End of embedded file]
    ");
}

#[test]
fn excels_default_password_opens_a_workbook_and_no_other_does() {
    let expected = read(&file("dues.xlsx"), Format::Full).replace("\n\n[Image]", "");
    for name in ["protected.xls", "protected.xlsx", "protected-agile.xlsx"] {
        assert_eq!(read(&file(name), Format::Full), expected, "{name}");
    }
    let error = convert(&Input::new(&file("locked.xls"))).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Encrypted);
}

#[test]
fn excels_xml_of_2003_is_a_workbook() {
    let xml = r#"<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
        <Style ID="p"><NumberFormat Format="Percent"/></Style><Worksheet Name="Dues"><Table>
        <Row><Cell><Data>Port</Data></Cell><Cell Index="3"><Data>m<Sup>2</Sup></Data></Cell></Row>
        <Row><Cell MergeAcross="1"><Data Type="DateTime">2026-03-01T00:00:00.000</Data></Cell>
        <Cell StyleID="p"><Data Type="Number">0.07</Data></Cell></Row></Table></Worksheet></Workbook>"#;
    assert_eq!(read(xml.as_bytes(), Format::Text), "Dues\n\nPort→m^2\n2026-03-01→7%");
}

/// `WEBTOOLS_TEST_CASES` sets how many are tried.
#[test]
fn a_damaged_file_gives_a_result_or_an_error_in_time() {
    let mut files: Vec<_> =
        [&TEXTS[..], &WORKBOOKS, &PRESENTATIONS].concat().into_iter().map(file).collect();
    files.extend([packed::tar(), packed::MAIL.into()]);
    for seed in 0..std::env::var("WEBTOOLS_TEST_CASES").map_or(300, |cases| cases.parse().unwrap())
    {
        let mut random = Rng::with_seed(seed);
        let bytes = damage(&files[random.usize(..files.len())], &mut random);
        let outcome =
            convert(&Input::new(&bytes).deadline(Instant::now() + Duration::from_secs(20)));
        let message = outcome.err().map(|it| it.to_string()).unwrap_or_default();
        assert!(
            !message.contains("gave up") && !message.contains("deadline"),
            "seed {seed}: {message}"
        );
    }
}

/// A zip's parts are damaged inside it, since its checksums would otherwise hide them from the readers.
fn damage(file: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut change = |mut bytes: Vec<u8>| {
        for _ in 0..bytes.len() / 400 {
            let at = random.usize(..bytes.len());
            bytes[at] = match bytes[at] {
                b'0'..=b'9' => random.u8(b'0'..=b'9'),
                b'a'..=b'z' => random.u8(b'a'..=b'z'),
                0..=8 | 128.. if random.u8(..4) == 0 => random.u8(..),
                other => other,
            };
        }
        bytes
    };
    let Ok(mut archive) = zip::ZipArchive::new(std::io::Cursor::new(file)) else {
        return change(file.to_vec());
    };
    let part = |nth| {
        let (mut entry, mut bytes) = (archive.by_index(nth).unwrap(), Vec::new());
        std::io::copy(&mut entry, &mut bytes).unwrap();
        (entry.name().to_owned(), change(bytes))
    };
    let count = zip::ZipArchive::new(std::io::Cursor::new(file)).unwrap().len();
    build::zip(&(0..count).map(part).collect::<Vec<_>>())
}
