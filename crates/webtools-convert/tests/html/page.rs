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
    assert_eq!(title("<title>\u{3}</title><h1>C</h1>").as_deref(), Some("C"));
    assert_eq!(title("<h1>\u{3}\u{92}</h1>"), None);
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
        ("late", "## Joining"),
        ("item", "- Take"),
        ("row", "| Done"),
    ] {
        let rest: String = page.content.chars().skip(page.anchors[id]).collect();
        assert!(rest.starts_with(start), "#{id} leads to {rest:?}");
    }
}

#[test]
fn an_id_in_a_part_that_was_left_out_leads_nowhere() {
    let html = article(&format!(
        "<div id=unseen hidden><a name=inner></a>Planted.</div><a name=empty></a><p>{PROSE}\
         <nav id=menu><a name=links></a><a href=/a>Berths</a> <a href=/b>Fees</a></nav><p>Low. {PROSE}"
    ));
    let ids = |format| convert(&html, format).anchors.into_keys().collect::<Vec<_>>();
    assert_eq!(ids(Format::Auto), ["empty"]);
    assert_eq!(ids(Format::Full), ["empty", "links", "menu"]);
}

#[test]
fn an_id_in_a_listing_leads_to_its_line() {
    for listing in [
        "<pre>\n\n<a id=n1 href=#n1>1</a>one\n<a id=n2 href=#n2>2</a>\n<a id=n3 href=#n3>3</a>thrée\nfour</pre>",
        "<pre><code><span id=n1><a href=#n1></a>one</span>\n<span></span>\n<span id=n3>thrée</span>\nfour</code></pre>",
        "<pre><div id=n1>one</div><div></div><div id=n3>thrée</div><div>four</div></pre>",
        "<table><tr><td class=line-num id=n1>1<td><code>one</code><tr><td class=line-num>2<td><code></code>\
         <tr><td class=line-num id=n3>3<td><code>thrée</code><tr><td class=line-num>4<td><code>four</code></table>",
    ] {
        for format in [Format::Full, Format::Text] {
            let page = convert(&format!("<h1>Source</h1>{listing}"), format);
            let from = |id: &str| page.content.chars().skip(page.anchors[id]).collect::<String>();
            assert!(from("n1").starts_with("one\n\nthrée"), "{listing}: {}", from("n1"));
            assert!(from("n3").starts_with("thrée\nfour"), "{listing}: {}", from("n3"));
        }
    }
    let apart = "<table><tr><td class=linenos><pre><a id=n1>1</a>\n<a id=n2>2</a></pre><td><pre>a\nb</pre></table>";
    assert_eq!(convert(apart, Format::Full).anchors.get("n2"), None);
}

#[test]
fn terms_and_signatures_know_where_their_text_ends() {
    let definitions = |html: &str| -> Vec<String> {
        let page = convert(html, Format::Full);
        let part = |from, to| -> String { page.content.chars().take(to).skip(from).collect() };
        let parts = page.definitions.iter().map(|it| {
            format!("{} = {}", part(it.term.start, it.term.end), part(it.term.end, it.end))
        });
        parts.map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    assert_eq!(
        definitions(
            "<dl><dt>-v<dt>--lóud<dd>Says more.<dl><dt>twice<dd>All.</dl>Or so.<dt>-q<dd>Less.</dl><p>End."
        ),
        [
            "**-v** **--lóud** = Says more. **twice** All. Or so.",
            "**twice** = All.",
            "**-q** = Less."
        ]
    );
    assert_eq!(
        definitions(
            "<p class=signature>lift(by)<p>Up.<p class=signature>shut()<p>Down.<h2>More</h2>"
        ),
        ["lift(by) = Up.", "shut() = Down."]
    );
    for none in [
        "<dl><dt><a href=/a>Tides</a><dd><dl><dt><a href=/b>Neaps</a></dl></dl>",
        "<dl><dt><h3>Tides</h3><dd>Twice a day.</dl>",
        "<div class=signature>Fair winds (and seas)</div><p>Next post.",
        "<table><tr><th>a<th>b<tr><td>c<td><dl><dt>d<dd>e</dl></table>",
    ] {
        assert_eq!(definitions(none), [""; 0], "{none}");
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
