//! Each framework's real client against a scripted model, a search stand-in and a site, all on
//! loopback. It is one binary because linking the frameworks is slow.

mod with_genai;
mod with_mcp;
mod with_openai;
mod with_rig;
mod without_adapter;

mod checks;
mod model;
mod web;

/// The one call of these tests that rig 0.46 spells differently.
macro_rules! run_rig_tool {
    ($tool:expr, $($argument:expr),+) => { $tool.execute_with($($argument),+) };
}
use run_rig_tool;
