//! What a model receives through async-openai. Review a changed snapshot as the model that must act
//! on it.

use insta::assert_json_snapshot;
use serde_json::{from_value, json};
use testkit::sample::{calls, snapshot_settings, tools};
use webtools_openai::{ChatTools, ResponsesTools};

#[test]
fn chat_definitions() {
    let definitions = json!(ChatTools::new(tools()).definitions());
    snapshot_settings().bind(|| assert_json_snapshot!(definitions));
}

#[test]
fn strict_definitions() {
    let for_chat = json!(ChatTools::new(tools()).strict(true).definitions());
    snapshot_settings().bind(|| assert_json_snapshot!(for_chat));

    let mut for_responses = json!(ResponsesTools::new(tools()).strict(true).definitions());
    for nth in 0..2 {
        for_responses[nth].as_object_mut().unwrap().remove("type");
        assert_eq!(for_responses[nth], for_chat[nth]["function"]);
    }
}

#[tokio::test]
async fn chat_results() {
    let calls = calls("web_search").map(|(id, name, arguments)| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        from_value(json!({"type": "function", "id": id, "function": function})).unwrap()
    });
    let messages = json!(ChatTools::new(tools()).answer(&calls).await.messages);
    snapshot_settings().bind(|| assert_json_snapshot!(messages));
}

#[tokio::test]
async fn responses_results() {
    let output = calls("web_search").map(|(id, name, arguments)| {
        let arguments = arguments.to_string();
        let call =
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
        from_value(call).unwrap()
    });
    let items = json!(ResponsesTools::new(tools()).answer(&output).await.messages);
    snapshot_settings().bind(|| assert_json_snapshot!(items));
}
