//! Titles, anchors, notes and refreshes.

use webtools_convert::{Format, Input, refresh_target};

use crate::{PROSE, URL, article, convert};

#[test]
fn the_title_is_one_bounded_line() {
    let title = |html: &str| convert(html, Format::Full).title;
    assert_eq!(title("<title> A &amp;\n B </title><h1>C</h1>").as_deref(), Some("A & B"));
    assert_eq!(title("<svg><title>Icon</title></svg><h1>C</h1>").as_deref(), Some("C"));
    assert_eq!(title(&format!("<title>{}</title>", "潮".repeat(999))), Some("潮".repeat(300)));
    assert_eq!(title("<p>a</p>"), None);
}

#[test]
fn anchors_lead_to_where_their_elements_start() {
    let html = article(
        "<section id=method.spawn><a href=#method.spawn>§</a><h4>fn spawn()</h4></section>\
         <p>Starts 潮 🌊 a task, and <span id=mid>returns at once</span> to its caller.</p>\
         <div id=unseen hidden>x</div><h2>Joining<a name=late></a></h2>\
         <ul><li>Wait for the task to end.<li id=item>Take its result.</ul>\
         <table><tr><th>State<th>Means<tr id=row><td>Done<td>It ended</table>",
    );
    let page = convert(&html, Format::Auto);
    for (id, start) in [
        ("method.spawn", "#### fn spawn()"),
        ("mid", "returns at once"),
        ("unseen", "## Joining"),
        ("late", "## Joining"),
        ("item", "- Take"),
        ("row", "| Done"),
    ] {
        let rest: String = page.content.chars().skip(page.anchors[id]).collect();
        assert!(rest.starts_with(start), "#{id} leads to {rest:?}");
    }
}

#[test]
fn a_nearly_empty_page_falls_back_and_says_so() {
    let hidden = "includes hidden or noscript text, as the page shows little else";
    let (scripts, metadata) =
        ("the page needs JavaScript for its content", "text is from the page's metadata");
    let json_ld =
        format!(r#"<script type=application/ld+json>{{"articleBody":"{PROSE}"}}</script>"#);
    for (html, content, notes) in [
        (format!("<div hidden><p>{PROSE}</div>"), PROSE, vec![hidden]),
        (format!("<noscript><p>{PROSE}</noscript>"), PROSE, vec![hidden]),
        (format!("{json_ld}<script src=a.js></script>"), PROSE, vec![scripts, metadata]),
        ("<div id=root></div><script src=a.js></script>".into(), "", vec![scripts]),
        ("<p>No such berth.<p hidden>Planted.".into(), "No such berth.", vec![]),
        (format!("<p>{PROSE}<p hidden>{PROSE} {PROSE}<script></script>"), PROSE, vec![]),
    ] {
        let page = convert(&html, Format::Auto);
        assert_eq!(page.content, content, "from {html}");
        assert_eq!(page.notes, notes, "from {html}");
    }
}

#[test]
fn only_a_prompt_refresh_of_a_stub_is_a_redirect() {
    let meta = |content: &str| format!("<meta http-equiv=Refresh content=\"{content}\">");
    for (html, target) in [
        (meta("0;URL=new/") + "<p>Redirecting", Some("new/")),
        (meta("1; url = '/a?b&amp;c'"), Some("/a?b&c")),
        (meta("0, https://a.example/?x=1"), Some("https://a.example/?x=1")),
        (meta("0"), None),
        (meta("0; url="), None),
        (meta("0; url=page"), None),
        (meta("600; url=/logout"), None),
        (meta("0; url=/a") + PROSE + PROSE, None),
        (format!("<noscript>{}</noscript>", meta("0; url=/a")), None),
        (format!("<!-- {} -->", meta("0; url=/a")), None),
    ] {
        let input = Input::new(html.as_bytes()).content_type("text/html").url(URL);
        assert_eq!(refresh_target(&input).as_deref(), target, "from {html}");
    }
}
