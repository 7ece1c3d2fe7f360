//! What a model receives through genai. Review a changed snapshot as the model that must act on it.

use genai::chat::ToolCall;
use insta::assert_json_snapshot;
use serde_json::json;
use testkit::sample::{calls, snapshot_settings, tools};
use webtools_genai::{GenaiTools, SEARCH_NAME};

#[test]
fn definitions() {
    let definitions = json!(GenaiTools::new(tools()).unwrap().definitions());
    snapshot_settings().bind(|| assert_json_snapshot!(definitions));
}

#[tokio::test]
async fn results() {
    let calls = calls(SEARCH_NAME).map(|(id, name, fn_arguments)| ToolCall {
        call_id: id.into(),
        fn_name: name.into(),
        fn_arguments,
        thought_signatures: None,
    });
    let messages = json!(GenaiTools::new(tools()).unwrap().answer(&calls).await.messages);
    snapshot_settings().bind(|| assert_json_snapshot!(messages));
}
