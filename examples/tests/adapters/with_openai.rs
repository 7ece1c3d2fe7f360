//! async-openai: Chat Completions and Responses.

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{
    ChatCompletionMessageCustomToolCall, ChatCompletionMessageToolCalls as Calls,
    ChatCompletionRequestAssistantMessage as Assistant, CreateChatCompletionRequest,
};
use async_openai::types::responses::{CreateResponse, ResponseStreamEvent};
use futures_util::TryStreamExt;
use serde_json::{Value, from_value, json};
use webtools_openai::{ChatTools, ResponsesTools, StreamedCalls, ToolResult};

use crate::checks::{sendable, snapshot};
use crate::model::{self, ANSWER, Call, Model, QUESTION};
use crate::web::Web;

#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../openai_chat.rs"]
mod chat;
#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../openai_responses.rs"]
mod responses;

fn client(model: &Model) -> Client<OpenAIConfig> {
    let config = OpenAIConfig::new().with_api_base(model.base_url()).with_api_key("unused");
    Client::build(model::http_client(), config)
}

#[tokio::test]
async fn chat_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let model = Model::start(&cases.turns);
    let answer =
        sendable(chat::research(&client(&model), model::NAME, web.tools(), QUESTION)).await;
    assert_eq!(answer.unwrap(), ANSWER);
    assert_eq!(model.texts_received(), cases.texts());
    snapshot("openai_chat", &cases.labelled(&model.requests()[1]));
}

#[tokio::test]
async fn responses_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let model = Model::start(&cases.turns);
    let client = client(&model);
    let answer = sendable(responses::research(&client, model::NAME, web.tools(), QUESTION)).await;
    assert_eq!(answer.unwrap(), ANSWER);
    assert_eq!(model.texts_received(), cases.texts());
    snapshot("openai_responses", &cases.labelled(&model.last_request()));
}

#[tokio::test]
async fn the_last_turn_is_for_an_answer() {
    let (web, model) = (Web::start(), Model::tireless("web_search"));
    let answer = chat::research(&client(&model), model::NAME, web.tools(), QUESTION).await;
    assert_eq!(answer.unwrap(), ANSWER);
    model.assert_was_asked_to_answer();

    let model = Model::tireless("web_search");
    let answer = responses::research(&client(&model), model::NAME, web.tools(), QUESTION).await;
    assert_eq!(answer.unwrap(), ANSWER);
    model.assert_was_asked_to_answer();
}

#[tokio::test]
async fn streamed_chat_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let (model, tools) = (Model::start(&cases.turns), ChatTools::new(web.tools()));
    let mut request =
        CreateChatCompletionRequest { tools: Some(tools.definitions()), ..Default::default() };
    for _ in 0..=cases.turns.len() {
        let mut stream = client(&model).chat().create_stream(request.clone()).await.unwrap();
        let mut streamed = StreamedCalls::new();
        while let Some(chunk) = stream.try_next().await.unwrap() {
            streamed.push(&chunk.choices[0].delta);
        }
        let calls = streamed.finish();
        let answers = tools.answer(&calls).await;
        request.messages.push(Assistant { tool_calls: Some(calls), ..Default::default() }.into());
        request.messages.extend(answers.messages);
    }
    assert_eq!(model.texts_received(), cases.texts());
}

#[tokio::test]
async fn streamed_responses_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let (model, tools) = (Model::start(&cases.turns), ResponsesTools::new(web.tools()));
    let mut request = CreateResponse { tools: Some(tools.definitions()), ..Default::default() };
    for _ in 0..=cases.turns.len() {
        let mut stream = client(&model).responses().create_stream(request.clone()).await.unwrap();
        let mut output = Vec::new();
        while let Some(event) = stream.try_next().await.unwrap() {
            match event {
                ResponseStreamEvent::ResponseOutputItemDone(done) => output.push(done.item),
                ResponseStreamEvent::ResponseCompleted(completed) => {
                    request.previous_response_id = Some(completed.response.id);
                }
                _ => {}
            }
        }
        request.input = tools.answer(&output).await.messages.into();
    }
    assert_eq!(model.texts_received(), cases.texts());
}

#[tokio::test]
async fn arguments_that_are_not_json_are_answered() {
    let web = Web::start();
    let [first, second] = [(); 2].map(|()| Model::start(&Call::cut_short()));
    chat::research(&client(&first), model::NAME, web.tools(), QUESTION).await.unwrap();
    responses::research(&client(&second), model::NAME, web.tools(), QUESTION).await.unwrap();
    assert!(first.texts_received()[0].1.contains("not valid JSON"));
    assert_eq!(first.texts_received(), second.texts_received());
}

#[tokio::test]
async fn chat_hands_back_the_calls_of_other_tools() {
    let web = Web::start();
    let arguments = json!({"url": web.site.url("/tides")}).to_string();
    let function = |name| json!({"type": "function", "id": name, "function": {"name": name, "arguments": arguments}});
    let custom = Calls::Custom(ChatCompletionMessageCustomToolCall {
        id: "custom".into(),
        custom_tool: from_value(json!({"name": "web_fetch", "input": ""})).unwrap(),
    });
    let calls = json!([function("web_search"), function("web_fetch"), custom]);
    let calls: Vec<_> = from_value(calls).unwrap();

    let answers = ChatTools::new(web.fetch_tool()).answer(&calls).await;
    assert_eq!(answers.others, [calls[0].clone(), calls[2].clone()]);
    assert!(matches!(&answers.answered[..], [(call, ToolResult::Fetched(_))] if *call == calls[1]));
    assert_eq!(answers.messages.len(), 1);
}

#[tokio::test]
async fn responses_hands_back_the_calls_of_other_tools() {
    let web = Web::start();
    let call = |id, name, namespace: Option<&str>| json!({"type": "function_call", "call_id": id, "name": name, "namespace": namespace, "arguments": r#"{"query": "tides"}"#});
    let output = json!([
        {"type": "reasoning", "id": "thought", "summary": []},
        call("theirs", "web_search", Some("crm")),
        call("ours", "web_search", None),
        call("absent", "web_fetch", None),
    ]);
    let output: Vec<_> = from_value(output).unwrap();

    let answers = ResponsesTools::new(web.search_tool()).answer(&output).await;
    let others: Vec<_> = answers.others.iter().map(|call| &call.call_id).collect();
    assert_eq!(others, ["theirs", "absent"]);
    assert!(
        matches!(&answers.answered[..], [(call, ToolResult::Searched(_))] if call.call_id == "ours")
    );
}

#[test]
fn fragments_are_joined_however_a_server_cuts_them() {
    let part = |index: u32, id: &str, name: &str, arguments: &str| json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    let cases = [
        (
            "interleaved",
            vec![
                part(1, "b", "two", "["),
                part(0, "a", "one", "{"),
                part(1, "", "", "]"),
                part(0, "", "", "}"),
            ],
        ),
        (
            "all at index 0",
            vec![part(0, "a", "one", "{}"), part(0, "b", "two", "["), part(0, "", "", "]")],
        ),
        (
            "id and name repeated",
            vec![part(0, "a", "one", "{"), part(0, "a", "one", "}"), part(1, "b", "two", "[]")],
        ),
        (
            "name in pieces",
            vec![part(0, "a", "on", ""), part(0, "", "e", "{}"), part(1, "b", "two", "[]")],
        ),
        (
            "a new id on a fragment",
            vec![part(0, "a", "one", "{"), part(0, "x", "", "}"), part(1, "b", "two", "[]")],
        ),
        (
            "a huge index",
            vec![part(0, "a", "one", "{}"), json!({"index": 0}), part(u32::MAX, "b", "two", "[]")],
        ),
    ];
    let whole = |id, name, arguments| json!({"type": "function", "id": id, "function": {"name": name, "arguments": arguments}});
    let expected: Value = json!([whole("a", "one", "{}"), whole("b", "two", "[]")]);
    for (case, fragments) in cases {
        let mut calls = StreamedCalls::new();
        for fragment in fragments {
            calls.push(&from_value(json!({"tool_calls": [fragment]})).unwrap());
        }
        assert_eq!(json!(calls.finish()), expected, "{case}");
    }
}
