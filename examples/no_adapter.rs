//! A research agent with no framework and no adapter: `WebTools` and Anthropic's Messages API.
//!
//! Needs `MODEL`, `ANTHROPIC_API_KEY` and a search service's variable, such as `BRAVE_API_KEY`.
//! `ANTHROPIC_BASE_URL` points it at another server that speaks that API.
//!
//! Depends on webtools-core, reqwest (`json`), serde_json and tokio (`full`).

use std::env;
use std::error::Error;

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use webtools_core::WebTools;

const LAST_TURN: &str = "No tools are left. Answer now from what you have read.";
const MAX_TURNS: usize = 12;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let question = env::args().nth(1).ok_or("give a question as the argument")?;
    let model = env::var("MODEL").map_err(|_| "set MODEL to a model's name")?;
    let key = env::var("ANTHROPIC_API_KEY").map_err(|_| "set ANTHROPIC_API_KEY")?;
    let base = env::var("ANTHROPIC_BASE_URL").unwrap_or("https://api.anthropic.com".into());
    let client = Client::new();
    let post = || client.post(format!("{base}/v1/messages")).header("x-api-key", &key);
    println!("{}", research(post, &model, WebTools::from_env()?, &question).await?);
    Ok(())
}

pub async fn research(
    post: impl Fn() -> RequestBuilder,
    model: &str,
    web: WebTools,
    question: &str,
) -> Result<String, Box<dyn Error>> {
    let tools = web.definitions().into_iter().map(|tool| {
        json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema})
    });
    let tools: Vec<_> = tools.collect();
    let mut messages = vec![json!({"role": "user", "content": question})];
    for turn in 1..=MAX_TURNS {
        let mut body =
            json!({"model": model, "max_tokens": 4096, "tools": tools, "messages": messages});
        if turn == MAX_TURNS {
            body["tool_choice"] = json!({"type": "none"});
            body["system"] = LAST_TURN.into();
        }
        let response = post().header("anthropic-version", "2023-06-01").json(&body).send().await?;
        let reply: Value = response.json().await?;
        let blocks = reply["content"].as_array().ok_or_else(|| format!("no reply: {reply}"))?;

        let calls: Vec<_> = blocks.iter().filter(|block| block["type"] == "tool_use").collect();
        if calls.is_empty() {
            return Ok(blocks.iter().filter_map(|block| block["text"].as_str()).collect());
        }
        let batch =
            web.call_all(calls, |call| Some((call["name"].as_str()?, call["input"].clone()))).await;
        // An agent with tools of its own answers these too.
        if let Some(call) = batch.others.first() {
            return Err(format!("the model called an unknown tool: {}", call["name"]).into());
        }
        let results = batch.answered.iter().map(|(call, result)| {
            json!({
                "type": "tool_result",
                "tool_use_id": call["id"],
                "content": result.render(),
                "is_error": result.is_error(),
            })
        });
        messages.push(json!({"role": "assistant", "content": blocks}));
        messages.push(json!({"role": "user", "content": results.collect::<Value>()}));
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
