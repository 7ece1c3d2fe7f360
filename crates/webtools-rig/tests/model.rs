//! What a model receives through rig. Review a changed snapshot as the model that must act on it.

use insta::assert_json_snapshot;
use serde_json::{Value, json};
use testkit::sample::{calls, snapshot_settings, tools};
use webtools_rig::rig_tools;

#[test]
fn definitions() {
    let definitions: Value =
        rig_tools(tools()).iter().map(|tool| json!(tool.definition())).collect();
    snapshot_settings().bind(|| assert_json_snapshot!(definitions));
}

#[tokio::test]
async fn results() {
    let (tools, mut results) = (rig_tools(tools()), Vec::new());
    for (id, name, arguments) in calls("web_search") {
        let tool = tools.iter().find(|tool| tool.name().as_str() == name).unwrap();
        results.push(match tool.execute(arguments).await {
            Ok(output) => json!({"call": id, "output": output.as_content()}),
            Err(error) => json!({"call": id, "error": error.model_output().as_content()}),
        });
    }
    snapshot_settings().bind(|| assert_json_snapshot!(results));
}
