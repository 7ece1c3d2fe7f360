//! A page as a store holds it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use webtools_convert::{Converted, Format, Via};

use super::Page;
use crate::Setting;
use crate::digest::Digest;
use crate::policy::{Gate, StoredStep, Trail};

#[derive(Serialize, Deserialize)]
pub(in crate::fetch) struct StoredPage {
    converted: Arc<Converted>,
    url: String,
    redirects: Vec<String>,
    final_url: String,
    status: u16,
    headers: BTreeMap<String, String>,
    format: Format,
    reader_via: Option<Via>,
    bytes: usize,
    truncated: bool,
    fresh_for: Duration,
    landing: Option<String>,
    trail: Vec<StoredStep>,
    is_html: bool,
    is_scripted: bool,
    setting: Option<Setting>,
}

impl StoredPage {
    /// `None` if the page must stay in this process.
    pub(in crate::fetch) fn of(page: &Page, gate: &Arc<Gate>) -> Option<Self> {
        let (trail, page) = (page.trail.to_stored(gate)?, page.clone());
        Some(Self {
            converted: page.converted,
            url: page.url,
            redirects: page.redirects,
            final_url: page.final_url,
            status: page.status,
            headers: page.headers,
            format: page.format,
            reader_via: page.reader_via,
            bytes: page.bytes,
            truncated: page.truncated,
            fresh_for: page.fresh_for,
            landing: page.landing,
            trail,
            is_html: page.is_html,
            is_scripted: page.is_scripted,
            setting: page.setting,
        })
    }

    /// `None` if it came from anywhere that `gate` would not connect to.
    pub(in crate::fetch) fn into_page(
        self,
        gate: &Arc<Gate>,
        owner: Option<Digest>,
    ) -> Option<Page> {
        Some(Page {
            converted: self.converted,
            index: Arc::default(),
            url: self.url,
            redirects: self.redirects,
            final_url: self.final_url,
            status: self.status,
            headers: self.headers,
            format: self.format,
            reader_via: self.reader_via,
            bytes: self.bytes,
            truncated: self.truncated,
            fresh_for: self.fresh_for,
            landing: self.landing,
            trail: Trail::from_stored(self.trail, gate, owner)?,
            is_html: self.is_html,
            is_scripted: self.is_scripted,
            is_cached: true,
            setting: self.setting,
        })
    }
}
