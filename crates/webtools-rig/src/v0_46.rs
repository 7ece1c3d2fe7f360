//! All of this crate for rig 0.46: write `webtools_rig::v0_46` in place of `webtools_rig`.

#[expect(clippy::duplicate_mod, reason = "one source serves both series")]
#[path = "adapter/mod.rs"]
mod adapter;

pub use adapter::{result_in, rig_tools};
use rig::completion::ToolAnnotations;
use rig::tool::DynamicTool;
use rig_core_0_46 as rig;
#[doc(no_inline)]
pub use webtools_core::*;

/// rig takes a tool with no such mark for a destructive one.
fn marked_read_only(tool: DynamicTool) -> DynamicTool {
    tool.with_annotations(ToolAnnotations { read_only_hint: Some(true), ..Default::default() })
}
