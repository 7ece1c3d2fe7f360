#![doc = include_str!("../README.md")]

mod adapter;
#[cfg(feature = "rig-0_46")]
pub mod v0_46;

pub use adapter::{result_in, rig_tools};
use rig_core as rig;
pub use webtools_core::*;

/// rig 0.44 has no such mark.
fn marked_read_only(tool: rig::tool::DynamicTool) -> rig::tool::DynamicTool {
    tool
}
