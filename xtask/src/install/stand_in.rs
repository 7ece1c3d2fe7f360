//! One loopback server that stands in for a site, a SearXNG server and a model.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

const PAGE: &str = "<title>Tides</title><p>High water is at <b>noon</b>.</p>";
pub(super) const PAGE_MARKDOWN: &str = "High water is at **noon**.";
pub(super) const PDF_TEXT: &str = "Low water is at six in the evening.";
pub(super) const SEARCH_RESULT: &str = "Tide tables for the harbour";

pub(super) struct StandIn(Arc<Server>);

impl StandIn {
    pub(super) fn start() -> Result<Self> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?);
        let stand_in = Self(Arc::clone(&server));
        let page_url = stand_in.url("/page");
        std::thread::spawn(move || {
            server.incoming_requests().try_for_each(|request| answer(request, &page_url))
        });
        Ok(stand_in)
    }

    pub(super) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.0.server_addr())
    }

    /// The environment that points a program here.
    pub(super) fn variables(&self) -> [(&'static str, String); 5] {
        [
            ("SEARXNG_URL", self.url("")),
            ("OPENAI_BASE_URL", self.url("/model")),
            ("BASE_URL", self.url("/model/")),
            ("OPENAI_API_KEY", "none".into()),
            // genai picks its protocol by the name.
            ("MODEL", "gpt-4-stand-in".into()),
        ]
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn answer(mut request: Request, page_url: &str) -> std::io::Result<()> {
    const JSON: &str = "application/json";
    let (media_type, body) = match request.url().split('?').next() {
        Some("/page") => ("text/html", PAGE.into()),
        Some("/table.pdf") => ("application/pdf", pdf()),
        Some("/search") => (
            JSON,
            json!({"results": [{"url": page_url, "title": SEARCH_RESULT}]}).to_string().into(),
        ),
        Some("/model/chat/completions") => (
            JSON,
            completion(&serde_json::from_reader(request.as_reader())?, page_url).to_string().into(),
        ),
        _ => return request.respond(Response::empty(404)),
    };
    let header = Header::from_bytes("content-type", media_type).expect("an ASCII header");
    request.respond(Response::from_data(body).with_header(header))
}

fn pdf() -> Vec<u8> {
    let [catalog, pages, page, font, contents] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.page(page)
        .parent(pages)
        .media_box(Rect::new(0.0, 0.0, 595.0, 842.0))
        .contents(contents)
        .resources()
        .fonts()
        .pair(Name(b"F1"), font);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    let mut text = Content::new();
    text.begin_text().set_font(Name(b"F1"), 12.0).next_line(72.0, 600.0);
    text.show(Str(PDF_TEXT.as_bytes())).end_text();
    pdf.stream(contents, &text.finish());
    pdf.finish()
}

/// Calls both tools, and on the next turn repeats what they said.
fn completion(request: &Value, page_url: &str) -> Value {
    let messages = request["messages"].as_array().into_iter().flatten();
    let from_tools = messages.filter(|message| message["role"] == "tool");
    let results: Vec<_> = from_tools.filter_map(|message| message["content"].as_str()).collect();
    let call = |name: &str, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        json!({"id": name, "type": "function", "function": function})
    };
    let search_name = request["tools"][0]["function"]["name"].as_str().unwrap_or_default();
    let (message, finish_reason) = if results.is_empty() {
        let search = call(search_name, json!({"query": "tides"}));
        let fetch = call("web_fetch", json!({"url": page_url}));
        (json!({"role": "assistant", "tool_calls": [search, fetch]}), "tool_calls")
    } else {
        (json!({"role": "assistant", "content": results.join("\n")}), "stop")
    };
    json!({
        "id": "1", "object": "chat.completion", "created": 0, "model": "stand-in",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
    })
}
