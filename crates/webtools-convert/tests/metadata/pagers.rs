//! The next page, the previous one and the contents.

use webtools_convert::{Input, convert};

use crate::{check, json_ld, metadata_at};

const SECOND: &str = "https://example.com/log/weir?page=2";
const WHEEL: &str = "https://example.com/log/wheel";
const DATED: &str = "<meta name=date content='2026-03-04'>TITLE PROSE";

#[test]
fn the_next_page_is_found() {
    check(
        |it| it.next_page,
        &[
            ("<link rel=next href='?page=2'>", SECOND),
            ("<link rel=next href='wheel'>", WHEEL),
            ("<a href='?page=2#top'>Next &raquo;</a>", SECOND),
            ("<a href=wheel aria-label='Next chapter'><svg></svg></a>", WHEEL),
            ("<a href=wheel><img src=a.png alt=Next></a>", WHEEL),
            ("<a href=wheel><span>Next</span><span>The wheel</span></a>", WHEEL),
            ("<li class=pager-next><a href='?page=2'>›</a></li>", SECOND),
            ("<a href='?page=9'>»</a><a href='?page=2'><i class=chevron></i></a>", SECOND),
            ("<a href='?page=2'>Load more</a>", SECOND),
            ("<p class=pager><a href=wheel><i class=icon-chevron-right></i></a></p>", WHEEL),
            ("<a href=wheel><svg><title>Next page</title></svg></a>", WHEEL),
            (
                "<a href='?page=2'>Third</a><a href='?page=1'>Next</a>",
                "https://example.com/log/weir?page=1",
            ),
            ("<meta property=og:type content=product><link rel=next href='?page=2'>", SECOND),
            ("<a href=wheel>Nächste Seite</a>", WHEEL),
            ("<a href=wheel>下一页</a>", WHEEL),
            ("<a href=wheel>Следующая страница →</a>", WHEEL),
            ("<a href=wheel>الصفحة التالية</a>", WHEEL),
            (
                "<p><b>1</b> <a href='?page=2'>2</a> <a href='?page=3'>3</a> <a href='?page=9'>»</a></p>",
                SECOND,
            ),
            (
                "<ul class=pagination><li><a href=a>1</a><li><a href=b aria-current=page>2</a><li><a href=wheel>3</a></ul>",
                WHEEL,
            ),
            ("<a rel=next href=wheel>The wheel</a><a href='?page=2'>Next</a>", SECOND),
            (&format!("{DATED}<a rel=next href='?page=2'>More</a>"), SECOND),
            (&format!("{DATED}<a href='weir/2/'>Next</a>"), "https://example.com/log/weir/2/"),
            (&format!("{DATED}<a href=wheel>Next page</a>"), WHEEL),
        ],
    );
}

#[test]
fn the_next_of_something_else_is_not_the_next_page() {
    let teasers = "<a href=/a>What the crew found on that day</a>".repeat(3);
    let article = json_ld(r#"{"@type":"BlogPosting"}"#) + "TITLE PROSE";
    check(
        |it| it.next_page,
        &[
            &format!("{DATED}<link rel=next href=wheel>"),
            &format!("{DATED}<a rel=next href='/?p=1234'>The wheel</a>"),
            &format!("{DATED}<a rel=next href='weir-2'>The weir again</a>"),
            &format!("{DATED}<a href=wheel><span>Next page</span><span>The wheel</span></a>"),
            &format!("{article}<a rel=next href=wheel>The wheel</a>"),
            &format!("{article}<div>{teasers}<a href='?page=2'>Next page</a></div>"),
            "<link rel=next href=wheel><a rel=next href=wheel>Next article: The wheel</a>",
            "<nav class=post-navigation><a rel=next href=wheel>The wheel</a></nav>",
            "<a rel=next href=wheel>下一篇：水车</a>",
            "<a href='weir/comment-page-2'>Next</a>",
            "<div class=carousel><a href='?page=2'>Next</a></div>",
            "<a href='#'>Next</a><a href='javascript:go()'>Next</a><a href=weir>Next</a><a href=/>Next</a>",
            "<a href='https://example.org/mill'>Next</a>",
            "<a href=wheel>Next steps for the mill</a>",
            "<h4>fn <a href='wheel#method.next'>next</a>(&mut self)</h4>",
            "<p>Call <a href=wheel><code>next()</code></a> on it.",
            "<table><tr><td>3<td><a href='/2026/03/4'>4</a></table>",
            "<p class=pagination><a href='?page=1'>1</a> <b>2</b></p>",
        ]
        .map(|markup| (markup, "")),
    );
}

#[test]
fn a_forums_pager_is_not_its_threads() {
    let metadata =
        metadata_at("https://example.com/thread-123456", "<a href='/forum-7-page-6'>Next</a>");
    assert_eq!(metadata.next_page, None);
}

#[test]
fn bare_arrows_are_told_apart_by_their_addresses() {
    let arrows = [1, 4, 6, 9].map(|page| format!("<a href='?page={page}'>•</a>")).concat();
    let metadata = metadata_at("https://example.com/log?page=5", &arrows);
    assert_eq!(metadata.previous_page.unwrap(), "https://example.com/log?page=4");
    assert_eq!(metadata.next_page.unwrap(), "https://example.com/log?page=6");
}

#[test]
fn a_later_page_leads_back() {
    let page = format!("{DATED}<link rel=canonical href=weir><p><a href=weir>1</a> <b>2</b></p>");
    assert_eq!(metadata_at(SECOND, &page).previous_page.unwrap(), "https://example.com/log/weir");
    check(
        |it| it.previous_page,
        &[
            ("<a href=wheel>« Previous</a>", WHEEL),
            ("<a href=wheel>前のページ</a>", WHEEL),
            (&format!("{DATED}<a rel=prev href=wheel>The wheel</a>"), ""),
        ],
    );
}

#[test]
fn the_contents_are_named() {
    check(
        |it| it.contents_page,
        &[
            ("<link rel=contents href='index.html#toc'>", "https://example.com/log/index.html"),
            ("<a href='./'>Table of Contents</a>", "https://example.com/log/"),
            ("<a href='/mulu'>目录</a>", "https://example.com/mulu"),
            (
                "<noscript><iframe src='../toc.html'></iframe></noscript>",
                "https://example.com/toc.html",
            ),
            ("<noscript><iframe src='/count.html'></iframe></noscript>", ""),
            ("<a href='#toc'>Contents</a>", ""),
            ("<a href='/wiki/Site:Contents'>Contents</a>", ""),
        ],
    );
}

#[test]
fn without_the_pages_address_its_links_stay_as_written() {
    let converted = convert(&Input::new(b"<link rel=next href='../two.html'>")).unwrap();
    assert_eq!(converted.metadata.next_page.unwrap(), "../two.html");
}
