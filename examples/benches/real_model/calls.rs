//! The model's first call for each of some requests, and whether it is the right one.

use serde_json::{Value, json};
use webtools_core::ToolDefinition;
use webtools_core::fetch::{FetchInput, Format};
use webtools_core::search::SearchInput;

use crate::web::Web;
use crate::{MODEL, Outcome, Server};

#[derive(Clone, Copy)]
enum Wanted {
    /// A query with this word, and no filter.
    Search(&'static str),
    /// The same, where a filter by date is welcome.
    News(&'static str),
    /// The same, kept to this site by its filter or its words.
    SearchIn(&'static str, &'static str),
    /// The request's URL in this format, from its start or by `find`.
    Fetch(Format),
}

use Format::{Auto, Full, Raw};
use Wanted::{Fetch, News, Search, SearchIn};

const REQUESTS: [(&str, Wanted); 24] = [
    ("Search the web for the height of the Eddystone lighthouse.", Search("eddystone")),
    ("Look up how to splice a three-strand rope.", Search("splice")),
    ("Find some pages about sourdough starters.", Search("sourdough")),
    ("Who designed the Forth Bridge? Check online.", Search("forth")),
    ("What does a berth at Skerry Harbour cost?", Search("skerry")),
    ("I need the opening hours of the Rijksmuseum.", Search("rijksmuseum")),
    ("Which Rust crates can parse TOML?", Search("toml")),
    ("Find a tutorial on PostgreSQL window functions.", Search("window")),
    ("What is today's news about the ferry strike?", News("ferry")),
    ("Find this week's articles on heat pumps.", News("pump")),
    ("Search docs.rs for the tokio select macro.", SearchIn("select", "docs.rs")),
    ("Find what wikipedia.org says about neap tides.", SearchIn("neap", "wikipedia")),
    ("Read https://skerry.example/dues", Fetch(Auto)),
    ("Summarise https://news.example/2026/ferry-strike for me.", Fetch(Auto)),
    ("What is on this page? https://skerry.example/notices", Fetch(Auto)),
    ("Open https://blog.example/posts/ropes and list its main points.", Fetch(Auto)),
    ("Translate https://haven.example/nl/getijden into English.", Fetch(Auto)),
    ("Here is the report: https://port.example/annual.pdf Is it worth reading?", Fetch(Auto)),
    ("What does https://shop.example/anchors/cqr say about delivery?", Fetch(Auto)),
    ("On https://skerry.example/pilots find the VHF channel.", Fetch(Auto)),
    ("Who wrote https://journal.example/articles/42 and when?", Fetch(Auto)),
    ("Get the latest version from https://api.example/crates/tides.json please.", Fetch(Auto)),
    ("Show me the HTML source code of https://skerry.example/contact", Fetch(Raw)),
    ("List the links in the menu and the footer of https://skerry.example/about", Fetch(Full)),
];

impl Wanted {
    fn tool(self) -> &'static str {
        if matches!(self, Fetch(_)) { "web_fetch" } else { "web_search" }
    }

    fn is_served_by(self, arguments: &str, request: &str) -> bool {
        let search = |word| {
            let input = SearchInput::from_arguments(arguments).ok();
            input.filter(|input| input.query.to_lowercase().contains(word))
        };
        match self {
            Search(word) => {
                search(word).is_some_and(|it| it.recency.is_none() && it.site.is_none())
            }
            News(word) => search(word).is_some_and(|it| it.site.is_none()),
            SearchIn(word, site) => search(word).is_some_and(|it| {
                it.recency.is_none() && it.site.unwrap_or(it.query).contains(site)
            }),
            Fetch(format) => FetchInput::from_arguments(arguments).is_ok_and(|it| {
                // Plain text is the same content, and the list of links has those of menus too.
                let asked = match it.format {
                    Format::Text => Auto,
                    Format::Links => Full,
                    other => other,
                };
                let is_the_url =
                    it.url.starts_with("https:") && request.split(' ').any(|word| word == it.url);
                is_the_url && asked == format && it.offset.unwrap_or(0) == 0
            }),
        }
    }
}

pub async fn run(server: &Server) -> Outcome {
    let definitions: Vec<ToolDefinition> = match std::env::var_os("DEFINITIONS") {
        Some(file) => serde_json::from_slice(&std::fs::read(file)?)?,
        None => Web::start().tools()?.definitions(),
    };
    let describe = |tool: &ToolDefinition| {
        let function =
            json!({"name": tool.name, "description": tool.description, "parameters": tool.schema});
        json!({"type": "function", "function": function})
    };
    let tools: Value = definitions.iter().map(describe).collect();

    let (mut right_tools, mut sensible) = (0, 0);
    for (request, wanted) in REQUESTS {
        let body = json!({"model": MODEL, "tools": tools, "messages": [{"role": "user", "content": request}]});
        let post = server.client.post(format!("{}/chat/completions", server.base_url));
        let reply: Value = post.json(&body).send().await?.error_for_status()?.json().await?;
        let message = &reply["choices"][0]["message"];
        let call = &message["tool_calls"][0]["function"];
        let is_right_tool = call["name"] == wanted.tool();
        let arguments = call["arguments"].as_str().unwrap_or_default();
        let is_sensible = is_right_tool && wanted.is_served_by(arguments, request);
        right_tools += usize::from(is_right_tool);
        sensible += usize::from(is_sensible);
        let said = call.get("name").unwrap_or(&message["content"]);
        println!(
            "{} {request}\n     {said} {arguments}",
            if is_sensible { "ok  " } else { "MISS" }
        );
    }
    println!(
        "\nOf {}: the right tool {right_tools}, with sensible arguments {sensible}.",
        REQUESTS.len()
    );
    Ok(())
}
