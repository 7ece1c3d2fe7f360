//! Pages that show nothing until a script has run.

use webtools_convert::{Input, convert};

use crate::{PROSE, URL, convert_at, json_ld};

const STORY: &str =
    "The crew lifted the old sill out of the race, and found the oak beneath it sound.";

fn shell(markup: &str) -> String {
    format!("<div id=app></div>{}<script src=/app.js></script>", markup.replace("STORY", STORY))
}

#[test]
fn embedded_data_gives_its_text() {
    let length = format!("{:x}", STORY.len());
    let streamed = format!(
        r#"<script>self.__next_f.push([1,"1:I[7,[],\"\"]\n2:T{length},{}"])</script>
           <script>self.__next_f.push([1,"{}3:null\n"])</script>"#,
        &STORY[..9],
        &STORY[9..]
    );
    let cases = [
        (
            r#"<script id=__NEXT_DATA__ type=application/json>{"props":{"body":"<p>STORY<\/p>"},"buildId":"k3"}</script>"#,
            "STORY",
        ),
        (
            r#"<script>window.__INITIAL_STATE__ = {post: {title: 'The sill', id: 7, text: "STORY", at: undefined,}};go()</script>"#,
            "title: The sill\n\nSTORY",
        ),
        (r#"<script>window.__DATA__=JSON.parse("{\"text\":\"STORY\"}")</script>"#, "STORY"),
        (
            r#"<script type=application/json>{"name":"Oak paddle","price":84.5,"sizes":["S","L"]}</script>"#,
            "name: Oak paddle\nprice: 84.5\nsizes: S, L",
        ),
        (
            r#"<script type=application/json>{"rows":[{"port":"Leith","m":5},{"port":"Oban","m":4}]}</script>"#,
            "port: Leith\nm: 5\n\nport: Oban\nm: 4",
        ),
        (
            r#"<script type=application/json>{"i18n":{"a":"STORY"},"config":{"name":"prod"}}</script>"#,
            "",
        ),
        (r#"<script>var warning = {text: "STORY"}</script>"#, ""),
        ("<div data-page='{&quot;text&quot;:&quot;STORY&quot;}'></div>", "STORY"),
        (
            r#"<script>window.__NUXT__=(function(a){return {text:"STORY",at:a}}(1))</script>"#,
            "STORY",
        ),
        (r#"<script type=application/json>[{"title":1,"price":2},"STORY",84.5]</script>"#, "STORY"),
        (
            r#"<script type=application/json>{"a":[{"text":"Do "},{"text":"not"},{"content":[{"value":" lift"}]}]}</script>"#,
            "Do not lift",
        ),
        (r#"<script>self.__next_f.push([1,"1:{\"notFound\":\"STORY\"}"])</script>"#, ""),
        (r#"<script>self.__next_f.push([1,"1:{\"title\":\"Page not found\"}"])</script>"#, ""),
        (&streamed, "STORY"),
        (&json_ld(r#"{"@type":"Article","articleBody":"STORY"}"#), "STORY"),
        ("<meta name=description content='Tours of the mill'>", "Tours of the mill"),
    ];
    for (markup, text) in cases {
        let converted = convert_at(URL, &shell(markup));
        assert_eq!(converted.content, text.replace("STORY", STORY), "{markup}");
        assert_eq!(converted.notes.len(), 1 + usize::from(!text.is_empty()), "{markup}");
        assert!(converted.needs_scripts);
    }
}

#[test]
fn a_page_with_text_of_its_own_gives_no_data() {
    let page = shell(r#"<script type=application/json>{"text":"STORY"}</script>"#) + PROSE;
    assert!(!convert_at(URL, &page).content.contains("lifted the old sill out"));
}

#[test]
fn an_api_viewer_gives_the_address_of_its_description() {
    let cases: [(&str, &[&str]); 9] = [
        ("<div id=swagger-ui data-source='/api.json'></div>", &["/api.json"]),
        (
            "<script>SwaggerUIBundle({url: '/v3/spec', oauth2RedirectUrl: '/back.html'})</script>",
            &["/v3/spec"],
        ),
        (
            r#"<script>SwaggerUIBundle({"urls":[{"url":"\/a.yaml"},{"url":"/b"}]})</script>"#,
            &["/a.yaml", "/b"],
        ),
        (
            "<div id=swagger-ui></div><script src=/swagger-initializer.js></script>",
            &["/swagger-initializer.js"],
        ),
        ("<redoc spec-url='/spec?v=2'></redoc>", &["/spec?v=2"]),
        ("<script>Redoc.init('/spec', {})</script>", &["/spec"]),
        (
            "<rapi-doc spec-url=/spec></rapi-doc><elements-api apiDescriptionUrl=/b></elements-api>",
            &["/spec", "/b"],
        ),
        ("<script id=api-reference data-url='/spec'></script>", &["/spec"]),
        ("<div data-url='/settings.json'></div>", &[]),
    ];
    for (markup, paths) in cases {
        let content = convert_at(URL, &shell(markup)).content;
        let addresses = content.split("https://example.com").skip(1);
        let found: Vec<_> = addresses.filter_map(|it| it.split([')', '\n']).next()).collect();
        assert_eq!(found, paths, "{markup}");
    }
}

#[test]
fn a_viewer_that_holds_its_description_gives_that() {
    let page =
        shell(r#"<script id=api-reference type=application/json>{"openapi":"3.1.0"}</script>"#);
    assert_eq!(convert_at(URL, &page).content, "```\n{\"openapi\":\"3.1.0\"}\n```");
}

#[test]
fn a_page_with_only_a_description_gives_that() {
    let converted =
        convert_at(URL, "<meta name=description content='Tours of the mill&amp;hellip;'>");
    assert_eq!(converted.content, "Tours of the mill…");
    assert_eq!(converted.notes, ["text is from the page's metadata"]);
}

#[test]
fn an_empty_result_has_a_note() {
    for (body, label) in [("", "text/plain"), (" \n", "text/markdown"), ("<p hidden>", "text/html")]
    {
        let converted = convert(&Input::new(body.as_bytes()).content_type(label)).unwrap();
        assert_eq!(converted.notes, ["the page has no text"], "{label}");
    }
}
