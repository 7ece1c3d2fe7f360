//! Which parts of a page are its main content.

use webtools_convert::Format;

use crate::{PROSE, article, check_kept, convert};

#[test]
fn sample_pages() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/html/pages");
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let page = convert(&std::fs::read_to_string(&file).unwrap(), Format::Auto);
        let name = file.file_stem().unwrap().to_str().unwrap();
        insta::assert_snapshot!(name, format!("{:?}\n\n{}", page.notes, page.content));
    }
}

#[test]
fn an_article_loses_its_comments_teasers_and_share_bar() {
    let comment = |n| {
        format!(
            "<li class=comment><b class=comment-author>Reader {n}</b><p>Thanks for this, I always wondered \
         how pilot number {n} knew when to bring a ship in, and now I do.</p><a href=#r>Reply</a>"
        )
    };
    let teaser = |n| format!("<li><a href=/story/{n}><h3>Another harbour story, part {n}</h3></a>");
    let (comments, teasers): (String, String) = (0..20).map(|n| (comment(n), teaser(n))).unzip();
    let after = format!(
        "<div class=share><a href=https://a.example>Share on Facebook</a></div></article>\
         <section class=related><h2>Related stories</h2><ul>{teasers}</ul></section>\
         <section id=comments><h2>20 comments</h2><ol>{comments}</ol></section>"
    );
    let story: String =
        (1..6).map(|n| format!("<p>In year {n} nothing changed. {PROSE}</p>")).collect();
    let html = article(&story).replace("</article>", &after);
    check_kept(
        &html,
        &["# Tides", "In year 5", "half a metre"],
        &["Share on", "harbour story", "wondered", "Shop"],
    );
    assert_eq!(convert(&html, Format::Auto).notes, ["much was left out; format \"full\" has it"]);
    assert!(convert(&html, Format::Full).content.contains("pilot number 19"));
}

#[test]
fn a_page_of_links_keeps_them() {
    let links: String = (0..40).map(|n| format!("<li><a href=/api/{n}>gauge_{n}</a>")).collect();
    let html = format!(
        "<title>Index</title><nav><a href=/shop>Shop</a></nav><main><h1>Index</h1><ul>{links}</ul></main>\
         <footer>All rights reserved</footer>"
    );
    check_kept(&html, &["gauge_0", "gauge_20", "gauge_39"], &["Shop", "rights"]);
}

#[test]
fn structure_is_kept_whole_with_its_heading() {
    let body = "<h2>Steps</h2><ol><li>Open the hatch, and lower the float until the line goes slack.\
        <li><a href=/more>More</a><li>Read the height from the drum, and write it in the log.</ol>\
        <h2>Run</h2><pre>x</pre><aside class=note><p>Never read the gauge during a storm surge.</aside>";
    check_kept(
        &article(body),
        &["## Steps\n\n1. Open", "2. [More]", "## Run\n\n```\nx", "Never read"],
        &["Shop"],
    );
}

#[test]
fn other_scripts_are_chosen_as_well() {
    let story = "<p>港の事務所は毎朝潮の高さを測り、その数値を掲示します。水先案内人はそれを見て、大型船が砂州を越えられる時刻を決めます。</p>";
    let html = format!(
        "<title>潮汐</title><div><a href=/>ホーム</a><a href=/a>売店</a></div><div><h1>潮汐</h1>{story}\
         <p>検潮器は北の桟橋の先端にあり、月に一度、標尺と照らし合わせて点検されます。</p></div>\
         <div><a href=/b>利用規約</a><a href=/c>お問い合わせ</a></div>"
    );
    check_kept(&html, &["# 潮汐", "水先案内人", "検潮器"], &["売店", "利用規約"]);
}

#[test]
fn the_declared_title_stands_in_for_a_missing_heading() {
    let content = convert(&format!("<title>Tides</title><p>{PROSE}"), Format::Auto).content;
    assert_eq!(content, format!("# Tides\n\n{PROSE}"));
}

#[test]
fn a_consent_dialog_is_dropped_however_much_it_says() {
    let purposes: String =
        (0..30).map(|n| format!("<p>Partner {n} may learn this. {PROSE}")).collect();
    let html = format!("{}<div role=dialog>{purposes}</div>", article(""));
    check_kept(&html, &["half a metre"], &["Partner"]);
}

#[test]
fn a_manual_keeps_what_it_repeats() {
    let entry = |n| {
        format!(
            "<section><h2><code>read_{n}</code></h2><pre>fn read_{n}()</pre>\
         <p>Fails if the gauge has not answered within the timeout.</p></section>"
        )
    };
    let content = convert(&article(&(0..9).map(entry).collect::<String>()), Format::Auto).content;
    assert_eq!(content.matches("Fails if the gauge").count(), 9, "{content}");
}

#[test]
fn a_cookie_policy_is_no_consent_notice() {
    let html = format!(
        "<div><h1>Cookie policy</h1></div><div class=cookie-policy><p>{PROSE}<p>We set two.</div>\
         <footer>The harbour office is open from six until noon. All rights reserved.</footer>"
    );
    check_kept(&html, &[PROSE], &["rights"]);
}

#[test]
fn a_tiny_page_keeps_all_but_its_furniture() {
    let html = "<title>Berth closed</title><nav><a href=/>Home</a></nav><div><h1>Berth closed</h1>\
        <p>This berth is closed for dredging until the spring. Ships that were booked into it have \
        been moved to the east quay at no extra charge.</p><p><a href=/more>More information</a></div>";
    check_kept(html, &["[More information](https://example.com/more)"], &["Home"]);
}

#[test]
fn a_callout_is_kept_though_it_is_an_aside() {
    for naming in ["class=note", "class='docs-aside docs-aside--caution'", "role=note"] {
        let aside = format!(
            "<p>{PROSE}</p><aside {naming}>Close the lock first.</aside><p>{PROSE} Again.</p>"
        );
        check_kept(&article(&aside), &["Close the lock first."], &["Shop"]);
    }
}

#[test]
fn a_picture_that_ends_the_text_is_kept() {
    let html = format!(
        "<main><h1>Tides</h1><p>{PROSE}</p><p>{PROSE} Again.</p><p><img src=/may.png alt='Tides in May'>\
         </p></main><div><img src=/ad.png alt='Boats for sale'></div><footer>All rights reserved</footer>"
    );
    check_kept(&html, &["![Tides in May](https://example.com/may.png)"], &["Boats for sale"]);
}

#[test]
fn the_headline_is_not_a_menus_heading_or_the_sites_name() {
    for (title, top, start) in [
        (
            "Gauge in tides::meters - Docs",
            "<nav><h2>Gauge in tides::meters</h2></nav><main><h1>Struct Gauge</h1>",
            "# Struct Gauge\n",
        ),
        (
            "Neaps - The Harbour Office Tide Manual",
            "<div><h1>The Harbour Office Tide Manual</h1></div><main><h1>Neaps</h1>",
            "# Neaps\n",
        ),
        (
            "tides - When are neap tides? - Questions",
            "<h1><a href=/q/7>When are neap tides?</a></h1><main><p>Say.</p><h1>Tides</h1>",
            "# [When are neap tides?]",
        ),
        (
            "Neaps - Manual",
            "<div id=help-popup><h2>Keys</h2><p>Press S to search in the manual.</div>\
             <nav><a href=/>Home</a></nav><main><h1>Neaps</h1>",
            "# Neaps\n",
        ),
    ] {
        let html =
            format!("<title>{title}</title>{top}<p>{PROSE}<p>So it is. {PROSE}<p>Again. {PROSE}");
        let content = convert(&html, Format::Auto).content;
        assert!(content.starts_with(start), "{content}");
    }
}
