//! A research agent on genai, for any of its providers: it searches, reads and answers.
//!
//! Needs `MODEL`, its provider's key, such as `ANTHROPIC_API_KEY`, and a search service's variable,
//! such as `BRAVE_API_KEY`. `BASE_URL`, ending in a slash, replaces the provider's endpoint.
//!
//! The README has its dependency lines.

use std::env;
use std::error::Error;

use genai::chat::{ChatMessage, ChatRequest};
use genai::resolver::Endpoint;
use genai::{Client, ServiceTarget};
use webtools_genai::{GenaiTools, WebTools};

const INSTRUCTIONS: &str =
    "Search the web, read the best pages, and answer with the URLs you used.";
const LAST_TURN: &str = "No tools are left. Answer now from what you have read.";
const MAX_TURNS: usize = 12;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let question = env::args().nth(1).ok_or("give a question as the argument")?;
    let model = env::var("MODEL").map_err(|_| "set MODEL to a model's name")?;
    let client = Client::new()?;
    let mut model = client.resolve_service_target(model).await?;
    if let Ok(url) = env::var("BASE_URL") {
        model.endpoint = Endpoint::from_owned(url);
    }
    println!("{}", research(&client, &model, WebTools::from_env()?, &question).await?);
    Ok(())
}

pub async fn research(
    client: &Client,
    model: &ServiceTarget,
    tools: WebTools,
    question: &str,
) -> Result<String, Box<dyn Error>> {
    let web = GenaiTools::new(tools)?;
    let mut request =
        ChatRequest::from_user(question).with_system(INSTRUCTIONS).with_tools(web.definitions());
    for turn in 1..=MAX_TURNS {
        if turn == MAX_TURNS {
            request.tools = None;
            request.messages.push(ChatMessage::user(LAST_TURN));
        }
        let reply = client.exec_chat(model.clone(), request.clone(), None).await?;
        let text = reply.texts().concat();
        let Some(assistant) = reply.into_assistant_message_for_tool_use() else {
            return Ok(text);
        };
        let answers = web.answer(assistant.content.tool_calls()).await;
        // An agent with tools of its own answers these too.
        if let Some(call) = answers.others.first() {
            return Err(format!("the model called an unknown tool: {}", call.fn_name).into());
        }
        request = request.append_message(assistant).append_message(answers.messages);
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
