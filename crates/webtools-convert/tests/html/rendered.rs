//! Which pages need a browser, and how a browser's copy of one is read.

use webtools_convert::{Converted, Format, Input};

use crate::{PROSE, convert};

fn rendered(html: &str, url: &str) -> Converted {
    let input = Input::new(html.as_bytes()).content_type("text/html").url(url).rendered(true);
    webtools_convert::convert(&input).expect("the page converts")
}

#[test]
fn a_few_words_around_an_empty_root_need_scripts() {
    let (script, intro) = ("<script src=/app.js></script>", format!("<p>{PROSE}</p>"));
    let cases = [
        (format!("{intro}<div id=root></div>{script}"), true),
        (format!("<div id=app><p>Loading…</p></div>{intro}{script}"), true),
        (format!("{intro}<app-root></app-root>{script}"), true),
        (format!("{intro}<main></main>{script}"), true),
        (format!("<noscript>{intro}</noscript><div id=root></div>{script}"), true),
        (format!("{intro}<div id=root></div>"), false),
        (format!("{intro}<div id=root></div><script type=application/json>1</script>"), false),
        (format!("<div id=root>{intro}</div>{script}"), false),
        (format!("{intro}<main><h1>Not found</h1></main>{script}"), false),
        (format!("{intro}<div id=comments></div>{script}"), false),
        (format!("{intro}<div id=app hidden></div>{script}"), false),
        (format!("{}<div id=app></div>{script}", intro.repeat(6)), false),
    ];
    for (html, needs_scripts) in cases {
        let page = convert(&html, Format::Auto);
        let is_noted = page.notes.iter().any(|note| note.contains("JavaScript"));
        assert_eq!((page.needs_scripts, is_noted), (needs_scripts, needs_scripts), "{html}");
    }
}

#[test]
fn the_browser_has_the_last_word_on_what_is_hidden() {
    let html = format!(
        "<p><span class=hidden>Shown</span> <span class=is-offscreen>after all.</span></p><p class='md:block' hidden>Not shown.</p>\
         <div hidden>{PROSE}</div><div id=root></div><script src=/app.js></script>"
    );
    let page = rendered(&html, "https://a.test/");
    assert_eq!((page.content.as_str(), page.needs_scripts), ("Shown after all.", false));
}

#[test]
fn links_to_other_routes_are_kept() {
    let html = "<p>See <a href='#/weirs'>weirs</a>, <a href='/#!/boats'>boats</a>, <a \
                href='#/locks?id=use'>use</a> and <a href='#top'>the top</a> for the rest of it.";
    assert_eq!(
        rendered(html, "https://a.test/#/locks").content,
        "See [weirs](https://a.test/#/weirs), [boats](https://a.test/#!/boats), use and the top for \
         the rest of it."
    );
}

#[test]
fn an_apps_scraps_stay_with_their_text() {
    let operation = |nth| {
        format!(
            "<div class=x1><button><span>GET</span></button><h2>Level at weir {nth}</h2><div>{PROSE}\
             </div><div class=x2><span>integer</span></div><div><button><b>404</b></button></div></div>"
        )
    };
    let view: String = (0..8).map(operation).collect();
    let html = format!(
        "<nav><a href=/a>Menu</a></nav><div><h1>River</h1>{view}</div><footer>Legal</footer>"
    );
    let content = rendered(&html, "https://a.test/").content;
    let counts = ["GET", "integer", "404", "Menu", "Legal"].map(|it| content.matches(it).count());
    assert_eq!(counts, [8, 8, 8, 0, 0], "{content}");
}
