//! Authors and dates.

use crate::{check, json_ld, metadata_at};

const DAY: &str = "2026-03-04";

fn repeated(entry: &str) -> String {
    let entries = [("4", "wren"), ("5", "otter"), ("6", "heron")];
    entries.map(|(day, name)| entry.replace("DAY", day).replace("NAME", name)).concat()
}

fn thread() -> String {
    let post = "<div class=post><a class=username href='/u/NAME'>NAME</a> <time>March DAY, 2026</time>PROSE</div>";
    format!("TITLE {}", repeated(post))
}

fn listing() -> String {
    let card = "<div class=post><a href='/log/DAY'>What the crew found on day DAY</a>\
                <span class=date>March DAY, 2026</span><a class=author href='/u/NAME'>NAME</a></div>";
    format!("TITLE {}", repeated(card))
}

fn commented() -> String {
    let comment = "<li class=comment><a class=author href='/u/NAME'>NAME</a> <time>March DAY, 2026</time></li>";
    let text = "The crew lifted the old sill out of the race. ".repeat(3);
    format!("<article class=post>TITLE <p>{text}</p><ol>{}</ol></article>", repeated(comment))
}

#[test]
fn a_declared_date_is_read() {
    let two_articles = json_ld(
        r#"[{"@type":"Article","headline":"Eels return","datePublished":"2020-01-05"},
            {"@type":"Article","headline":"Rebuilding the weir","datePublished":"2026-03-04"}]"#,
    );
    let careless = "//<![CDATA[\n{\"@type\":\"BlogPosting\",\"text\":\"a\nb\",\"datePublished\":\"2026-03-04\",};//]]>";
    check(
        |it| it.published,
        &[
            (&json_ld(r#"{"@type":"NewsArticle","datePublished":"2026-03-04T09:30:00+01:00"}"#), "2026-03-04T09:30:00+01:00"),
            (&two_articles, DAY),
            (&json_ld(careless), DAY),
            (&json_ld(r#"{"@type":"Review","name":"Lovely","datePublished":"2026-03-04"}"#), ""),
            (&json_ld(r#"{"@type":"CollectionPage","datePublished":"2026-03-04"}"#), ""),
            (&json_ld(r#"{"@type":"Article","datePublished":"0001-01-01T00:00:00Z"}"#), ""),
            ("<meta property='article:published_time' content='2026-03-04'>", DAY),
            ("<meta name='DC.date.issued' content='4 March 2026'>", DAY),
            ("<meta itemprop=datePublished content='2026-03-04 09:30'>", DAY),
            ("<link rel=canonical href='/2026/03/04/weir'>", DAY),
            ("<link rel=canonical href='/2026/03/04/'>", ""),
            (
                "<article itemscope itemtype='https://schema.org/Article'>TITLE PROSE
                 <div itemprop=comment itemscope><meta itemprop=datePublished content='2026-05-06'></div>
                 <meta itemprop=datePublished content='2026-03-04'></article>",
                DAY,
            ),
        ],
    );
}

#[test]
fn a_shown_date_is_read() {
    check(
        |it| it.published,
        &[
            ("TITLE <p>Wednesday, March 4, 2026 · 5 min read</p> PROSE", DAY),
            ("<article><div>4 Mar 2026</div> TITLE PROSE</article>", DAY),
            ("TITLE <p>By Harbour Office on March 4, 2026</p> PROSE", DAY),
            ("TITLE <time datetime='2026-03-04T09:30'>3 days ago</time> PROSE", DAY),
            ("TITLE <p>Updated May 6, 2026 | Published March 4, 2026</p> PROSE", DAY),
            ("TITLE PROSE PROSE PROSE PROSE <p>Published: <b>4 March 2026</b></p>", DAY),
            ("<html lang=de>TITLE <p>Veröffentlicht am 04.03.2026</p> PROSE", DAY),
            ("TITLE <span>发布时间：2026年3月4日 09:30</span> PROSE", DAY),
            (
                "<h1><a href=/>Mill Log</a></h1><h2>Rebuilding the weir</h2><p>4 March 2026</p> PROSE",
                DAY,
            ),
            (&thread(), DAY),
        ],
    );
}

#[test]
fn another_things_date_is_not_the_pages() {
    let second_page = thread() + "<a rel=prev href='?page=1'>Previous</a>";
    let event =
        json_ld(r#"{"@type":"Event","name":"Rebuilding the weir"}"#) + "TITLE <p>March 4, 2026</p>";
    check(
        |it| it.published,
        &[
            "TITLE <p>03/04/2026</p> PROSE",
            "TITLE PROSE <footer>© 4 March 2026 Mill Log</footer>",
            "TITLE <p>On 4 March 2026, the crew lifted the old sill out of the race.</p>",
            "TITLE <p>The sill was lifted on <b>4 March 2026</b>.</p>",
            "TITLE <p>Deadline: <b>4 March 2026</b></p>",
            "TITLE <dl><dt>Opening</dt><dd>4 March 2026</dd></dl>",
            "TITLE <table><tr><th>Opening</th><td>4 March 2026</td></tr></table>",
            "TITLE <p>2–4 March 2026</p> PROSE",
            "TITLE <p>4 March 1926</p> PROSE",
            "TITLE <p>Last updated 4 March 2026</p> PROSE",
            "TITLE <figure><figcaption>4 March 2026</figcaption></figure> PROSE",
            "<header><p>Wednesday, 4 March 2026</p></header><main>TITLE PROSE</main>",
            "TITLE PROSE <div class=related><p>Published 4 March 2026</p></div>",
            "TITLE <div><h3><a href=/eels>The eels are back at the sill</a></h3><p>4 March 2026</p></div>",
            "TITLE <h2>Version 2</h2><p>4 March 2026</p><h2>Version 1</h2><p>5 January 2020</p>",
            "TITLE PROSE <h2>Responses</h2><p><b>otter</b> <time>4 March 2026</time></p>",
            "TITLE PROSE <aside><a href=/eels>The eels are back at the sill</a> 4 March 2026</aside>",
            &listing(),
            &commented(),
            &format!("<article class=post>TITLE {}</article>", repeated("<p>March DAY, 2026</p>PROSE")),
            &second_page,
            &event,
        ]
        .map(|markup| (markup, "")),
    );
}

#[test]
fn a_front_page_has_no_byline() {
    let page = "<link rel=canonical href='/'><meta name=date content='2026-03-04'>TITLE <p>By Harbour Office</p>";
    let metadata = metadata_at("https://example.com/", page);
    assert_eq!((metadata.published, metadata.author), (None, None));
}

#[test]
fn a_change_is_dated() {
    check(
        |it| it.modified,
        &[
            (&json_ld(r#"{"@type":"Article","dateModified":"2026-03-04"}"#), DAY),
            (
                &json_ld(
                    r#"{"@type":"Article","datePublished":"2026-05-06","dateModified":"2026-03-04"}"#,
                ),
                "",
            ),
            ("TITLE <p>January 5, 2020 - Updated March 4, 2026</p> PROSE", DAY),
            ("TITLE <div>Last updated on:</div><div>March 4, 2026</div> PROSE", DAY),
            (
                "TITLE PROSE PROSE PROSE <footer>This page was last edited on 4 March 2026.</footer>",
                DAY,
            ),
            ("TITLE <p>Обновлено 4 марта 2026</p> PROSE", DAY),
        ],
    );
}

#[test]
fn a_declared_author_is_read() {
    let referred = json_ld(
        r##"{"@graph":[{"@type":"Article","author":[{"@id":"#a"},"Pilot&#39;s Desk"]},
            {"@type":"Person","@id":"#a","name":"Harbour Office"}]}"##,
    );
    let by_site =
        json_ld(r#"{"@type":"Article","datePublished":"2026-03-04","author":{"name":"Mill Log"}}"#)
            + "<meta property='og:site_name' content='Mill Log'>";
    check(
        |it| it.author,
        &[
            (&referred, "Harbour Office, Pilot's Desk"),
            (&by_site, ""),
            (&(by_site.clone() + "TITLE <p>By Harbour Office</p>"), "Harbour Office"),
            ("<meta name=author content='Harbour Office'>", "Harbour Office"),
            (
                "<meta name=citation_author content='One, Sample'><meta name=citation_author content='Two, Sample'>",
                "Sample One, Sample Two",
            ),
            ("<meta property='article:author' content='https://example.com/me'>", ""),
            (
                "<meta name=generator content='Boardware 3'><meta name=author content='Boardware Team'>",
                "",
            ),
        ],
    );
}

#[test]
fn a_shown_author_is_read() {
    check(
        |it| it.author,
        &[
            ("TITLE <p>By Harbour Office | March 4, 2026</p> PROSE", "Harbour Office"),
            (
                "TITLE <p>By <a href=/a>Harbour Office</a> and <a href=/b>Pilot Desk</a></p>",
                "Harbour Office, Pilot Desk",
            ),
            (
                "TITLE <div class=postAuthor><span>Harbour Office</span><span>Follow</span></div>",
                "Harbour Office",
            ),
            ("TITLE <a href='/author/harbour'>Harbour Office</a> PROSE", "Harbour Office"),
            (
                "TITLE <p>Reviewed by <a href=/author/p>Pilot Desk</a></p><p>Written by Harbour Office</p>",
                "Harbour Office",
            ),
            (
                "TITLE PROSE PROSE PROSE PROSE <h4>Written by</h4><p>Harbour Office</p>",
                "Harbour Office",
            ),
            ("<html lang=de>TITLE <p>Von Hafenamt Nord</p> PROSE", "Hafenamt Nord"),
            ("TITLE <p>作者：港务处 来源：磨坊日志</p> PROSE", "港务处"),
            ("<html lang=fr>TITLE <p>Par Bureau du Port, le 4 mars 2026</p>", "Bureau du Port"),
            (&thread(), "wren"),
        ],
    );
}

#[test]
fn another_name_is_not_the_authors() {
    check(
        |it| it.author,
        &[
            "TITLE <p>Photo by Harbour Office</p> PROSE",
            "TITLE <p>Powered by <a href=/b>Boardware Suite</a></p>",
            "TITLE <p>By focusing on the sill, the crew saved a summer.</p>",
            "TITLE <p>A step-by-Step Guide</p>",
            "TITLE <button>By Newest First</button>",
            "<html lang=en>TITLE <p>Door Handles</p>",
            "TITLE <p>By Mill Supplies</p><p>$84.50</p>",
            "TITLE <a href='https://example.org/user/mill'>Videos</a>",
            "TITLE <blockquote><span class=author>Harbour Office</span></blockquote>",
            &listing(),
            &commented(),
        ]
        .map(|markup| (markup, "")),
    );
}

#[test]
fn the_byline_overrules_an_account_and_the_day_of_a_build() {
    let declared = |name| {
        json_ld(&format!(r#"{{"@type":"WebPage","datePublished":"2025-12-30","author":"{name}"}}"#))
    };
    let signed = |name| declared(name) + "TITLE <p>By Ada Quill, published 4 March 2019</p> PROSE";
    check(|it| it.published, &[(&signed("editor2"), "2019-03-04")]);
    check(
        |it| it.author,
        &[
            (&signed("editor2"), "Ada Quill"),
            (&signed("Web Agency"), "Ada Quill"),
            (&signed("Dr Ada Quill"), "Dr Ada Quill"),
            (&(declared("j.doe") + "TITLE PROSE"), ""),
            (
                "TITLE <div class=author><div>AQ</div><div>Ada Quill</div><div>Staff writer</div></div> PROSE",
                "Ada Quill",
            ),
        ],
    );
}

#[test]
fn the_date_of_an_event_or_of_a_listed_post_is_not_the_pages() {
    let card = |day| {
        format!("<a class=post href=/{day}><span>{day} Feb 2020</span><h2>Weir {day}</h2></a>")
    };
    check(
        |it| it.published,
        &[
            ("TITLE <p><time>9 May 2099</time></p> PROSE", ""),
            ("TITLE <p><time>9 May 2020</time> · Free admission</p> PROSE", ""),
            (&format!("TITLE <div>{}</div>", [3, 17].map(card).concat()), ""),
        ],
    );
}
