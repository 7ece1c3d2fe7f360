//! The built-in layers, which keep to what a site asks of programs.

mod pacing;
mod robots;

use pacing::Pacing;
use robots::RobotsTxt;

use super::download::HopLayer;
use crate::setting::BuildError;

#[derive(Default)]
pub(super) struct Manners {
    pub(super) obeys_robots: bool,
    pub(super) host_rate: Option<f64>,
}

impl Manners {
    /// The rules come first, so that the request for them passes every other layer. The turn comes
    /// last, so that no wait or refusal can follow it.
    pub(super) fn around(
        &self,
        own: Vec<Box<dyn HopLayer>>,
    ) -> Result<Vec<Box<dyn HopLayer>>, BuildError> {
        let robots = self.obeys_robots.then(|| Box::new(RobotsTxt::new()) as _);
        let pacing = self.host_rate.map(Pacing::new).transpose()?.map(|it| Box::new(it) as _);
        Ok(robots.into_iter().chain(own).chain(pacing).collect())
    }
}
