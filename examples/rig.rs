//! A research agent on rig: it searches, reads and answers, and a hook logs each call.
//!
//! Needs `MODEL`, `OPENAI_API_KEY` and a search service's variable, such as `BRAVE_API_KEY`.
//! `OPENAI_BASE_URL` points it at another server that speaks Chat Completions.
//!
//! The README has its dependency lines. On rig 0.46, import from `webtools_rig::v0_46`.

use std::env;
use std::error::Error;

use rig_agent::agent::{OutcomeAction, OutcomeEvent};
use rig_agent::prelude::*;
use rig_core::providers::openai::OpenAI;
use webtools_rig::{ToolResult, WebTools, result_in, rig_tools};

const LAST_TURN: &str = "No tools are left. Answer now from what you have read.";
const MAX_TURNS: usize = 12;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let question = env::args().nth(1).ok_or("give a question as the argument")?;
    let model = env::var("MODEL").map_err(|_| "set MODEL to a model's name")?;
    println!("{}", research(&OpenAI::from_env()?, &model, WebTools::from_env()?, &question).await?);
    Ok(())
}

pub async fn research(
    client: &OpenAI,
    model: &str,
    tools: WebTools,
    question: &str,
) -> Result<String, Box<dyn Error>> {
    let agent = AgentBuilder::new(client.chat(model))
        .preamble("Search the web, read the best pages, and answer with the URLs you used.")
        .dynamic_tools(rig_tools(tools))
        .add_hook(Log)
        .build();
    // rig's defaults are one model call, which leaves no turn for a tool, and one tool at a time.
    let reply = match agent.prompt(question).max_turns(MAX_TURNS - 1).tool_concurrency(8).await {
        Err(PromptError::MaxTurns { chat_history, .. }) => {
            let without_tools = AgentBuilder::new(client.chat(model)).build();
            without_tools.prompt(LAST_TURN).history(chat_history).await?
        }
        reply => reply?,
    };
    Ok(reply.output())
}

struct Log;

impl AgentHook for Log {
    async fn on_outcome(&self, _: &HookContext, event: OutcomeEvent<'_>) -> OutcomeAction {
        match event.tool_context().map(result_in) {
            Some(Ok(Some(ToolResult::Fetched(page)))) => eprintln!("read {}", page.final_url),
            Some(Ok(Some(ToolResult::FetchFailed(error)))) => eprintln!("fetch failed: {error}"),
            Some(Ok(Some(ToolResult::SearchFailed(error)))) => eprintln!("search failed: {error}"),
            _ => {}
        }
        OutcomeAction::Proceed
    }
}
