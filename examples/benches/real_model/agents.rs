//! The examples, unchanged, from a question to an answer.

use async_openai::config::OpenAIConfig;
use genai::adapter::AdapterKind;
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use rig_reqwest::ReqwestClient;
use webtools_core::WebTools;

use crate::web::Web;
use crate::{MODEL, Outcome, Server};

#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../openai_chat.rs"]
mod with_chat;
#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../genai.rs"]
mod with_genai;
#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../rig.rs"]
mod with_rig;

/// Each with a fact that only the page has.
const QUESTIONS: [(&str, &str); 2] = [
    ("Read http://skerry.example/dues and tell me what a yacht pays for a night.", "23"),
    ("On which VHF channel do I call the pilot at Skerry Harbour?", "71"),
];

pub async fn run(server: &Server) -> Outcome {
    for (question, fact) in QUESTIONS {
        println!("\n{question}");
        for example in ["rig", "genai", "openai_chat"] {
            let web = Web::start();
            let answer = research(example, server, web.tools()?, question).await;
            let answer = answer.map_err(|error| error.to_string());
            let has_fact = answer.as_ref().is_ok_and(|answer| answer.contains(fact));
            let (searches, pages) = web.visits();
            let verdict = if has_fact { "has the fact" } else { "lacks the fact" };
            println!("  {example}: {verdict}; {searches} searches, fetched {pages:?}; {answer:?}");
        }
    }
    Ok(())
}

async fn research(
    example: &str,
    server: &Server,
    tools: WebTools,
    question: &str,
) -> Outcome<String> {
    let (base_url, http) = (&server.base_url, server.client.clone());
    match example {
        "rig" => {
            let config = rig_core::providers::openai::OpenAIConfig::new("unused");
            let client = config.with_base_url(base_url).connect(ReqwestClient::from(http));
            with_rig::research(&client, MODEL, tools, question).await
        }
        "genai" => {
            let target = ServiceTarget {
                endpoint: Endpoint::from_owned(format!("{base_url}/")),
                auth: AuthData::from_single("unused"),
                model: ModelIden::new(AdapterKind::OpenAI, MODEL),
            };
            let client = genai::Client::builder().with_reqwest(http).build()?;
            with_genai::research(&client, &target, tools, question).await
        }
        _ => {
            let config = OpenAIConfig::new().with_api_base(base_url).with_api_key("unused");
            with_chat::research(&async_openai::Client::build(http, config), MODEL, tools, question)
                .await
        }
    }
}
