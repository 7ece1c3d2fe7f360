//! The tests and the example of rig 0.44, unchanged, on rig 0.46.

extern crate rig_agent_0_46 as rig_agent;
extern crate rig_core_0_46 as rig_core;
extern crate rig_reqwest_0_46 as rig_reqwest;
// This crate stands in for the adapter, with its module for 0.46 at the root.
extern crate self as webtools_rig;
extern crate webtools_rig as adapter;

use adapter::v0_46::*;

#[path = "adapters/checks.rs"]
mod checks;
#[path = "adapters/model.rs"]
mod model;
#[path = "adapters/web.rs"]
mod web;
#[path = "adapters/with_rig.rs"]
mod with_rig;

macro_rules! run_rig_tool {
    ($tool:expr, $($argument:expr),+) => { $tool.run_with($($argument),+) };
}
use run_rig_tool;
