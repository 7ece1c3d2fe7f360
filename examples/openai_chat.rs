//! A research agent on async-openai's Chat Completions: it searches, reads and answers.
//!
//! Needs `MODEL`, `OPENAI_API_KEY` and a search service's variable, such as `BRAVE_API_KEY`.
//! `OPENAI_BASE_URL` points it at another server that speaks Chat Completions.
//!
//! The README has its dependency lines.

use std::env;
use std::error::Error;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{
    ChatCompletionRequestAssistantMessage as Assistant,
    ChatCompletionRequestSystemMessage as System, ChatCompletionRequestUserMessage as User,
    CreateChatCompletionRequest,
};
use webtools_openai::{ChatTools, WebTools};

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
    let web = ChatTools::new(tools);
    let mut request = CreateChatCompletionRequest {
        model: model.into(),
        messages: vec![System::from(INSTRUCTIONS).into(), User::from(question).into()],
        tools: Some(web.definitions()),
        ..Default::default()
    };
    for turn in 1..=MAX_TURNS {
        if turn == MAX_TURNS {
            request.tools = None;
            request.messages.push(User::from(LAST_TURN).into());
        }
        let mut response = client.chat().create(request.clone()).await?;
        let reply = response.choices.pop().ok_or("the response has no choices")?.message;
        let Some(calls) = reply.tool_calls.filter(|calls| !calls.is_empty()) else {
            return Ok(reply.content.or(reply.refusal).ok_or("the model gave no answer")?);
        };
        let answers = web.answer(&calls).await;
        // An agent with tools of its own answers these too.
        if let Some(call) = answers.others.first() {
            return Err(format!("the model called an unknown tool: {call:?}").into());
        }
        let content = reply.content.map(Into::into);
        let assistant = Assistant { content, tool_calls: Some(calls), ..Default::default() };
        request.messages.push(assistant.into());
        request.messages.extend(answers.messages);
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
