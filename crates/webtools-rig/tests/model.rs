//! What a model receives through rig. Review a changed snapshot as the model that must act on it.

use insta::assert_json_snapshot;
use serde_json::{Value, json};
use testkit::sample::{calls, snapshot_settings, tools};
use webtools_rig::rig_tools;

/// A macro, because the two series of rig share no trait.
macro_rules! results_of {
    ($tools:expr, $run:ident) => {{
        let (tools, mut results) = ($tools, Vec::new());
        for (id, name, arguments) in calls("web_search") {
            let tool = tools.iter().find(|tool| tool.name().as_str() == name).unwrap();
            results.push(match tool.$run(arguments).await {
                Ok(output) => json!({"call": id, "output": output.as_content()}),
                Err(error) => json!({"call": id, "error": error.model_output().as_content()}),
            });
        }
        results
    }};
}

#[test]
fn definitions() {
    let definitions: Value =
        rig_tools(tools()).iter().map(|tool| json!(tool.definition())).collect();
    snapshot_settings().bind(|| assert_json_snapshot!(definitions));
}

#[tokio::test]
async fn results() {
    let results = results_of!(rig_tools(tools()), execute);
    snapshot_settings().bind(|| assert_json_snapshot!(results));
}

#[cfg(feature = "rig-0_46")]
#[tokio::test]
async fn rig_0_46_has_the_same_tools_marked_read_only() {
    let (old, new) = (rig_tools(tools()), webtools_rig::v0_46::rig_tools(tools()));
    for (old, new) in old.iter().zip(&new) {
        let mut expected = json!(old.definition());
        expected["annotations"] = json!({"readOnlyHint": true});
        assert_eq!(json!(new.definition()), expected);
    }
    assert_eq!(results_of!(new, run), results_of!(old, execute));
}
