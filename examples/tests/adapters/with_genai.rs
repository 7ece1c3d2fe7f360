//! genai, through three of its providers.

use futures_util::TryStreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent, ToolCall};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use serde_json::json;
use webtools_genai::{GenaiTools, SEARCH_NAME, ToolKind, ToolResult};

use crate::checks::{sendable, snapshot};
use crate::model::{self, ANSWER, Call, Model, QUESTION};
use crate::web::Web;

#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../genai.rs"]
mod example;

fn connect(model: &Model, provider: AdapterKind) -> (Client, ServiceTarget) {
    let target = ServiceTarget {
        endpoint: Endpoint::from_owned(model.base_url() + "/"),
        auth: AuthData::from_single("unused"),
        model: ModelIden::new(provider, model::NAME),
    };
    (Client::builder().with_reqwest(model::http_client()).build().unwrap(), target)
}

#[tokio::test]
async fn every_provider_gets_our_search_and_the_same_texts() {
    let web = Web::start();
    let cases = web.cases(SEARCH_NAME).await;
    for provider in [AdapterKind::OpenAI, AdapterKind::OpenAIResp, AdapterKind::Anthropic] {
        let model = Model::start(&cases.turns);
        let (client, target) = connect(&model, provider);
        let answer = sendable(example::research(&client, &target, web.tools(), QUESTION)).await;
        assert_eq!(answer.unwrap(), ANSWER);
        assert_eq!(model.texts_received(), cases.texts(), "{provider}");

        let request = cases.labelled(&model.requests()[1]);
        assert!(request["tools"][0].to_string().contains("[schema of search_web]"), "{provider}");
        assert!(!model.requests()[0].to_string().contains("web_search"), "{provider}");
        snapshot(&format!("genai_{}", provider.as_lower_str()), &request);
    }
}

#[tokio::test]
async fn the_last_turn_is_for_an_answer() {
    let (web, model) = (Web::start(), Model::tireless(SEARCH_NAME));
    let (client, target) = connect(&model, AdapterKind::OpenAI);
    assert_eq!(example::research(&client, &target, web.tools(), QUESTION).await.unwrap(), ANSWER);
    model.assert_was_asked_to_answer();
}

async fn stream(web: &Web, turns: &[Vec<Call>]) -> Vec<(String, String)> {
    let (model, tools) = (Model::start(turns), GenaiTools::new(web.tools()).unwrap());
    let (client, target) = connect(&model, AdapterKind::OpenAI);
    let options = ChatOptions::default().with_capture_tool_calls(true);
    let mut request = ChatRequest::from_user(QUESTION).with_tools(tools.definitions());
    for _ in 0..=turns.len() {
        let response = client.exec_chat_stream(target.clone(), request.clone(), Some(&options));
        let mut events = response.await.unwrap().stream;
        while let Some(event) = events.try_next().await.unwrap() {
            let ChatStreamEvent::End(end) = event else { continue };
            let answers = tools.answer(end.captured_tool_calls().unwrap_or_default()).await;
            if let Some(assistant) = end.into_assistant_message_for_tool_use() {
                request = request.append_message(assistant).append_message(answers.messages);
            }
        }
    }
    model.texts_received()
}

#[tokio::test]
async fn streaming_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases(SEARCH_NAME).await;
    assert_eq!(stream(&web, &cases.turns).await, cases.texts());
}

#[tokio::test]
async fn streamed_arguments_that_are_not_json_are_answered() {
    let texts = stream(&Web::start(), &Call::cut_short()).await;
    assert!(texts[0].1.contains("not valid JSON"), "{texts:?}");
}

#[tokio::test]
async fn a_name_that_the_host_chose_is_kept() {
    let tools = Web::start().tools();
    let renamed = GenaiTools::new(tools.clone().renamed(ToolKind::Search, "look_up").unwrap());
    assert_eq!(renamed.unwrap().definitions()[0].name.as_str(), "look_up");
    assert!(GenaiTools::new(tools.renamed(ToolKind::Fetch, SEARCH_NAME).unwrap()).is_err());
}

#[tokio::test]
async fn the_calls_of_other_tools_are_handed_back() {
    let web = Web::start();
    let calls = ["web_search", SEARCH_NAME].map(|name| ToolCall {
        call_id: "call".into(),
        fn_name: name.into(),
        fn_arguments: json!({"query": "tides"}),
        thought_signatures: Some(vec!["signed".into()]),
    });
    let answers = GenaiTools::new(web.search_tool()).unwrap().answer(&calls).await;
    assert_eq!(json!(answers.others), json!(calls[..1]));
    assert!(matches!(answers.answered[..], [(_, ToolResult::Searched(_))]));
    // Gemini matches a response to its call by name.
    assert_eq!(answers.messages[0].fn_name.as_deref(), Some(SEARCH_NAME));
}
