//! A research agent on async-openai's Responses API: it searches, reads and answers.
//!
//! Needs `MODEL`, `OPENAI_API_KEY` and a search service's variable, such as `BRAVE_API_KEY`.
//! `OPENAI_BASE_URL` points it at another server that speaks Responses.
//!
//! Depends on webtools-openai, async-openai (`responses`) and tokio (`full`).

use std::env;
use std::error::Error;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::responses::CreateResponse;
use webtools_openai::{ResponsesTools, WebTools};

const INSTRUCTIONS: &str =
    "Search the web, read the best pages, and answer with the URLs you used.";
const LAST_TURN: &str = "No tools are left. Answer now from what you have read.";
const MAX_TURNS: usize = 12;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let question = env::args().nth(1).ok_or("give a question as the argument")?;
    let model = env::var("MODEL").map_err(|_| "set MODEL to a model's name")?;
    println!("{}", research(&Client::new(), &model, WebTools::from_env()?, &question).await?);
    Ok(())
}

pub async fn research(
    client: &Client<OpenAIConfig>,
    model: &str,
    tools: WebTools,
    question: &str,
) -> Result<String, Box<dyn Error>> {
    let web = ResponsesTools::new(tools);
    let mut request = CreateResponse {
        model: Some(model.into()),
        instructions: Some(INSTRUCTIONS.into()),
        input: question.into(),
        tools: Some(web.definitions()),
        ..Default::default()
    };
    for turn in 1..=MAX_TURNS {
        if turn == MAX_TURNS {
            request.tools = None;
            request.instructions = Some(LAST_TURN.into());
        }
        let response = client.responses().create(request.clone()).await?;
        let answers = web.answer(&response.output).await;
        // An agent with tools of its own answers these too.
        if let Some(call) = answers.others.first() {
            return Err(format!("the model called an unknown tool: {}", call.name).into());
        }
        if answers.messages.is_empty() {
            return Ok(response.output_text().ok_or("the model gave no answer")?);
        }
        // The server keeps the history, so only the new results are sent.
        request.previous_response_id = Some(response.id);
        request.input = answers.messages.into();
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
