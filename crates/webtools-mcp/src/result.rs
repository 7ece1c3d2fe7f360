//! A tool's result in MCP's form.

use rmcp::ErrorData;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, MetaObject};
use serde_json::Value;
use webtools_core::ToolResult;

/// The key in a result's `_meta` that holds the host's data, in the form of a [`ToolResult`].
pub const RESULT_KEY: &str = "webtools/result";

/// The fields that hold no web text, at any depth. A field that is not listed is left out, so a new
/// one cannot leak by being forgotten.
#[rustfmt::skip]
const FIELDS_WITHOUT_TEXT: &[&str] = &[
    "fetched", "fetch_failed", "searched", "search_failed",
    "url", "final_url", "redirects", "status", "via", "format", "setting", "version",
    "offset", "next_offset", "section_end", "total_chars", "bytes", "truncated", "matches",
    "total_matches", "site", "pages_searched", "pages_known", "index",
    "items", "passages", "provider",
    "code", "retryable", "retry_after",
];

/// How much of a result goes in its `_meta`. Some clients show that to the model, outside the
/// untrusted wrapper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meta {
    /// The whole result.
    Full,
    /// Codes, URLs, sizes, offsets and versions, and whether the cache answered.
    Local,
    /// The same without `cached`, which would tell one tenant what another has read.
    #[cfg(feature = "http")]
    Remote,
}

/// The host's data goes in `_meta`, since more clients show `structuredContent` to the model.
pub(crate) fn mcp_result(result: &ToolResult, meta: Meta) -> Result<CallToolResponse, ErrorData> {
    let mut for_host = result.clone();
    // The client has the image once already, as content.
    if let ToolResult::Fetched(output) = &mut for_host {
        output.image = None;
    }
    let mut for_host = serde_json::to_value(for_host)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    if meta != Meta::Full {
        let is_kept = |name: &str| {
            FIELDS_WITHOUT_TEXT.contains(&name) || (name == "cached" && meta == Meta::Local)
        };
        keep_fields(&mut for_host, &is_kept);
    }
    let meta = MetaObject([(RESULT_KEY.into(), for_host)].into_iter().collect());
    let reply = if result.is_error() { CallToolResult::error } else { CallToolResult::success };
    let content = match result.text_and_image() {
        Some((text, image)) => {
            vec![ContentBlock::text(text), ContentBlock::image(image.base64(), image.media_type())]
        }
        None => vec![ContentBlock::text(result.render())],
    };
    Ok(reply(content).with_meta(Some(meta)).into())
}

fn keep_fields(value: &mut Value, is_kept: &dyn Fn(&str) -> bool) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| is_kept(name));
            fields.values_mut().for_each(|value| keep_fields(value, is_kept));
        }
        Value::Array(items) => items.iter_mut().for_each(|value| keep_fields(value, is_kept)),
        _ => {}
    }
}
