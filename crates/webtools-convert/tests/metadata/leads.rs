//! What a page says of other ways to its content.

use super::{URL, check, convert_at};

#[test]
fn a_page_names_its_own_markdown() {
    let cases = [
        (r#"rel="alternate" type="text/markdown" href="weir.md""#, Some("/log/weir.md")),
        (
            r#"href="?a&amp;b" type="Text/Markdown; v=GFM" rel="me Alternate""#,
            Some("/log/weir?a&b"),
        ),
        (r#"rel="alternate" type="application/rss+xml" href="weir.md""#, None),
        (r#"rel="license" type="text/markdown" href="/LICENSE.md""#, None),
        (r#"rel="alternate" type="text/markdown" href="/llms-full.txt""#, None),
        (r#"rel="alternate" type="text/markdown" href="javascript:go()""#, None),
    ];
    for (attributes, path) in cases {
        let found = convert_at(URL, &format!("<link {attributes}>")).markdown_url;
        assert_eq!(found, path.map(|path| format!("https://example.com{path}")), "{attributes}");
    }
}

#[test]
fn llms_txt_is_the_contents_of_a_page_that_has_no_other() {
    let cases = [
        ("<link rel=describedby href=/llms.txt>PROSE", "https://example.com/llms.txt"),
        ("<link rel=llms-sitemap href=llms.txt?v=2>PROSE", "https://example.com/log/llms.txt?v=2"),
        ("<link rel=help href=/llms.txt><link rel=toc href=/toc>PROSE", "https://example.com/toc"),
        ("<link rel=describedby href=/about.rdf>PROSE", ""),
        ("<link rel=describedby href=https://other.test/llms.txt>PROSE", ""),
    ];
    check(|metadata| metadata.contents_page, &cases);
}

#[test]
fn the_generator_is_given_on_one_line() {
    let page = convert_at(URL, "<meta name=Generator content='Discourse 3.5\n&amp; more'>");
    assert_eq!(page.generator.as_deref(), Some("Discourse 3.5 & more"));
}
