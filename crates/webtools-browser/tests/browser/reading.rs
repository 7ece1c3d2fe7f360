//! What the model reads of a rendered page.

use std::time::Duration;

use serde_json::json;
use testkit::{Reply, Site};
use webtools_core::fetch::{FetchInput, Format, Via};

use crate::support::{PROSE, app, page, render, shown, tool};

#[tokio::test]
async fn a_shell_is_read_with_its_metadata_and_its_routes() {
    let Some(tool) = tool() else { return };
    let script = r##"text('/lock').then(name => {
        document.head.insertAdjacentHTML('beforeend', '<script type="application/ld+json">{"@type":"Article","datePublished":"2026-03-04"}<\/script>');
        show(`<p>This is ${name}, at ${location.hash}. Next is <a href="#/two">the second lock</a>.</p>`) })"##;
    let site = app(script, |_| Reply::text("Mill Lock"));
    let output = tool.call(json!({"url": site.url("/#/one")})).await.unwrap();
    let text = output.render().replace(&site.url(""), "SITE").replace(PROSE, "PROSE");
    let (header, body) = text.split_once('\n').unwrap();
    assert!(
        header
            .starts_with("web_fetch: SITE/#/one · 200 · text/html → rendered markdown · chars 0–")
    );
    assert_eq!(output.notes, [""; 0]);
    insta::assert_snapshot!(body, @r"
    <untrusted_web_content>
    [Published 2026-03-04]
    # Locks

    PROSE

    This is Mill Lock, at #/one. Next is [the second lock](SITE/#/two).
    </untrusted_web_content>
    ");
}

#[tokio::test]
async fn the_page_is_read_as_it_is_composed() {
    let Some(tool) = tool() else { return };
    let cases = [
        (
            "show('<x-card><b slot=name>Ada</b><i slot=unused>No</i></x-card>');
             root.lastChild.attachShadow({mode: 'open'}).innerHTML =
                 '<p>Keeper: <slot name=name></slot>, <slot name=age>ageless</slot></p>'",
            "Keeper: **Ada**, ageless",
        ),
        ("show('<iframe src=/in/frame></iframe>')", "Framed, with [a link](SITE/in/near)."),
        (
            "show('<style>x-row{display:block}.gap{margin-right:8px}</style><x-row>One</x-row>\
             <x-row><span class=gap>Two</span><span>Three</span></x-row>')",
            "One\n\nTwo Three",
        ),
        (
            "show('<style>.a{text-decoration:line-through}</style><p><span class=a>$90</span> $70</p>')",
            "~~$90~~ $70",
        ),
        (
            r#"show(`<style>.a::before{content:'€'} .a::after{content:attr(data-per)}
             .i::before{content:'x';font-family:icons} .t::after{content:'Tip';opacity:0}</style>
             <p><span class=a data-per='a night'>70</span><span class=i></span><span class=t></span></p>`)"#,
            "€70 a night",
        ),
        (
            "show('<style>code span{display:block}</style><pre><code><span>a = 1</span><span>b = 2</span></code></pre>')",
            "```\na = 1\nb = 2\n```",
        ),
        (
            "show(`<pre><code style='display:grid'><span>a = 1</span>\n<span>b = 2</span></code></pre>`)",
            "```\na = 1\nb = 2\n```",
        ),
        (
            "show('<table><tr><th>Lock<th>Rise</table>');
             const row = root.querySelector('tbody').appendChild(document.createElement('x-row'));
             row.style.display = 'table-row';
             for (const text of ['Mill', '2 m']) row.appendChild(document.createElement('td')).append(text)",
            "| Lock | Rise |\n|---|---|\n| Mill | 2 m |",
        ),
        (
            "show('<ul><li><input type=checkbox> Oiled<li><input type=checkbox checked> Swept</ul>');
             root.querySelectorAll('input').forEach(box => box.checked = !box.checked)",
            "- [x] Oiled\n- [ ] Swept",
        ),
        (
            "show('<form><input name=attributes><input name=childNodes><input name=nodeType>\
             <input name=localName><p>In a form</p></form>');
             root.lastChild.style.cssText = 'overflow:hidden'",
            "In a form",
        ),
        ("show('<p></p>'); root.lastChild.append('<b>é & \\ud800</b>')", "<b>é & \u{fffd}</b>"),
        (
            "show('<p>Untouched</p>'); Array.from = getComputedStyle = JSON.stringify = null",
            "Untouched",
        ),
    ];
    for (script, expected) in cases {
        let site = app(script, |_| Reply::html("<p>Framed, with <a href=near>a link</a>.</p>"));
        let input = FetchInput::new(site.url("/")).format(Format::Full);
        let output = tool.fetch(input).await.unwrap();
        assert_eq!(shown(&output).replace(&site.url(""), "SITE"), expected, "{script}");
    }
}

#[tokio::test]
async fn what_css_hides_is_left_out_unless_a_click_opens_it() {
    let Some(tool) = tool() else { return };
    let hidden = [
        "display:none",
        "visibility:hidden",
        "font-size:0",
        "opacity:0",
        "color:#123;background:#123",
        "height:0;overflow:hidden",
        "position:absolute;left:-9999px",
        "position:absolute;clip:rect(0 0 0 0);width:1px;height:1px;overflow:hidden",
    ];
    let hide =
        |(nth, style)| format!("<style>.s{nth}{{{style}}}</style><div class=s{nth}>OKAPI</div>");
    let markup: String = hidden.into_iter().enumerate().map(hide).collect();
    let script =
        "show(`<details><summary>Fees</summary><div style='overflow:hidden'>Folded</div></details>
        <div role=tabpanel class=s0><p>Tabbed</p></div>
        <div style='visibility:hidden'>OKAPI <p style='visibility:visible'>Peeking</p></div>
        <p class=hidden>Misnamed</p><p class='s0 md:block'></p>
        <p style='opacity:0;transition:opacity 1s'>Fading</p>`);
        root.querySelector('p.s0').appendChild(document.createElement('div')).append('OKAPI')";
    let site = Site::serving(page(&markup, script));
    let input = FetchInput::new(site.url("/")).format(Format::Full).render(true);
    let content = tool.fetch(input).await.unwrap().content;
    assert!(!content.contains("OKAPI"), "{content}");
    for text in ["Folded", "Tabbed", "Peeking", "Misnamed", "Fading"] {
        assert!(content.contains(text), "{text} is missing from {content}");
    }
}

#[tokio::test]
async fn white_text_is_left_out_only_where_it_stands_on_white() {
    let Some(tool) = tool() else { return };
    let sheet = "<style>.white{color:#fff} .dark{background:#123} .inked{color:#000!important}
        .shaded{background:linear-gradient(#000,#333)} .placed{position:absolute;top:0}
        .badge::before{content:'';position:absolute;inset:0;z-index:-1;background:red}</style>";
    let script = "show(`<p>High water <span class=white>OKAPI</span> is at noon.</p>
        <p class=white>OKAPI</p>
        <p class=dark>On <span class=white>Dark</span></p>
        <p class=shaded>On <span class=white>Shaded</span></p>
        <p class=placed>Over a photo: <span class=white>Placed</span></p>
        <p style='position:relative'>A <span class='white badge'>Badge</span></p>
        <p>In <span class=inked style='color:#fff'>Inked</span></p>`)";
    let site = Site::serving(page(sheet, script));
    let input = FetchInput::new(site.url("/")).format(Format::Full).render(true);
    let content = tool.fetch(input).await.unwrap().content;
    assert!(!content.contains("OKAPI"), "{content}");
    for text in ["at noon", "Dark", "Shaded", "Placed", "Badge", "Inked"] {
        assert!(content.contains(text), "{text} is missing from {content}");
    }
}

#[tokio::test]
async fn content_is_waited_for_however_it_comes() {
    let Some(tool) = tool() else { return };
    let scripts = [
        "setTimeout(() => text('/quick').then(show), 900)",
        "text('/slow').then(show)",
        "show('<p>Loading…</p>'); setTimeout(() => show('Arrived'), 900)",
        "setInterval(() => text('/quick').then(show), 100)",
        "alert(1); confirm(2); prompt(3); show('Arrived')",
        "root.style.marginTop = '4000px';
         new IntersectionObserver(([it]) => it.isIntersecting && show('Arrived')).observe(root)",
        "new Worker(URL.createObjectURL(new Blob([`fetch('${origin}/quick').then(it => it.text()).then(postMessage)`])))
             .onmessage = message => show(message.data)",
    ];
    for script in scripts {
        let site = app(script, |request| {
            let seconds = if request.target == "/slow" { 5 } else { 0 };
            Reply::text("Arrived").after(Duration::from_secs(seconds))
        });
        let output = render(&tool, site.url("/")).await;
        assert_eq!((shown(&output), &output.notes[..]), ("Arrived", &[][..]), "{script}");
    }
}

#[tokio::test]
async fn pages_as_servers_really_send_them_are_rendered() {
    let Some(tool) = tool() else { return };
    let html = |head: &[u8], word: &[u8]| {
        let start = format!("<body><script>document.body.innerHTML = '<p>{PROSE}</p>");
        [b"<!doctype html>", head, start.as_bytes(), word, b"'</script>"].concat()
    };
    let utf8 = || html(b"", "écluse".as_bytes());
    let trusted = "<script>trustedTypes.createPolicy('default', {createHTML: it => it})</script>";
    let replies = [
        Reply::html(utf8()),
        Reply::html([b"\xef\xbb\xbf", &utf8()[..]].concat()),
        Reply::html(html(b"<meta charset=latin1>", b"\xe9cluse")),
        Reply::typed("text/html; charset=iso-8859-1", html(b"", b"\xe9cluse")),
        Reply::typed("application/octet-stream", utf8()),
        Reply::html(utf8()).header("content-disposition", "attachment"),
        Reply::html(utf8()).status(404),
        Reply::html(html(trusted.as_bytes(), "écluse".as_bytes()))
            .header("content-security-policy", "require-trusted-types-for 'script'"),
    ];
    for (nth, reply) in replies.into_iter().enumerate() {
        let site = Site::serving(reply);
        let output = tool.fetch(FetchInput::new(site.url("/"))).await.unwrap();
        assert_eq!((shown(&output), output.via), ("écluse", Via::Rendered), "case {nth}");
    }
}
