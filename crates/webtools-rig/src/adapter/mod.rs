//! The adapter, compiled once for each series of rig. Its parent says which one `rig` is.

mod failure;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use webtools_core::{ToolDefinition, ToolResult, WebTools};

use super::marked_read_only;
use super::rig::message::{ImageMediaType, MimeType, ToolName, ToolResultContent};
use super::rig::tool::{
    ContextValue, DynamicTool, ToolContext, ToolContextError, ToolErrorKind, ToolExecutionError,
    ToolOutput,
};

/// Both tools, or either alone, for `AgentBuilder::dynamic_tools`.
///
/// They are dynamic because the name of a typed rig tool is a constant, and the host may set these.
pub fn rig_tools(tools: impl Into<WebTools>) -> Vec<DynamicTool> {
    let tools = tools.into();
    let define = |definition| marked_read_only(rig_tool(tools.clone(), definition));
    tools.definitions().into_iter().map(define).collect()
}

/// The typed output or error that a call left in its context, or `None` after another tool's call.
///
/// A hook finds the context in `OutcomeEvent::tool_context`. The model never sees it.
///
/// # Errors
///
/// The context was restored from data that does not hold a [`ToolResult`].
pub fn result_in(context: &ToolContext) -> Result<Option<ToolResult>, ToolContextError> {
    Ok(context.result::<ForHost>()?.map(|stored| stored.0))
}

#[derive(Serialize, Deserialize)]
struct ForHost(ToolResult);

impl ContextValue for ForHost {
    const KEY: &'static str = "webtools/result";
}

fn rig_tool(tools: WebTools, definition: ToolDefinition) -> DynamicTool {
    let ToolDefinition { name, description, schema, .. } = definition;
    let rig_name = ToolName::new(&name).expect("a built tool's name is never empty");
    DynamicTool::new_with_context(
        rig_name,
        description,
        schema,
        move |context: &mut ToolContext, arguments| {
            Box::pin(call(tools.clone(), name.clone(), context, arguments))
        },
    )
}

async fn call(
    tools: WebTools,
    name: String,
    context: &mut ToolContext,
    arguments: Value,
) -> Result<ToolOutput, ToolExecutionError> {
    let result = tools.call(&name, arguments).await;
    let result = result.ok_or_else(|| ToolExecutionError::not_found(name))?;
    context.insert_result(ForHost(result.clone()))?;
    if let Some((text, image)) = result.text_and_image() {
        let media_type = ImageMediaType::from_mime_type(image.media_type());
        let image = ToolResultContent::image_base64(image.base64(), media_type, None);
        return ToolOutput::content(vec![ToolResultContent::text(text), image]);
    }
    let text = result.render();
    match result {
        ToolResult::SearchFailed(error) => Err(failure::of_search(error).with_model_feedback(text)),
        ToolResult::FetchFailed(error) => Err(failure::of_fetch(error).with_model_feedback(text)),
        other if other.is_error() => {
            Err(ToolExecutionError::new(ToolErrorKind::Other, &text).with_model_feedback(text))
        }
        _ => Ok(ToolOutput::text(text)),
    }
}
