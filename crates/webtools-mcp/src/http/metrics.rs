//! What `/metrics` shows. It needs no token, so nothing in it names a tenant or a URL.

use std::time::Instant;

use hyper::StatusCode;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use webtools_core::search::SearchErrorCode;
use webtools_core::{ToolKind, ToolResult, WebTools, fetch, search};

pub(super) const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 12] = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0];

type Labels = Vec<(&'static str, String)>;

pub(super) struct Metrics {
    registry: Registry,
    calls: Family<Labels, Counter>,
    errors: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
    cache_hits: Counter,
    under_way: Gauge,
    refusals: Family<Labels, Counter>,
}

/// A call that is under way.
pub(super) struct Call<'a> {
    metrics: &'a Metrics,
    began: Instant,
}

impl Metrics {
    pub(super) fn new(tools: &WebTools) -> Self {
        let mut all = Self {
            registry: Registry::with_prefix("webtools"),
            calls: Family::default(),
            errors: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            cache_hits: Counter::default(),
            under_way: Gauge::default(),
            refusals: Family::default(),
        };
        let registry = &mut all.registry;
        registry.register("calls", "Calls that were answered", all.calls.clone());
        registry.register("errors", "Calls that failed, by their code", all.errors.clone());
        registry.register("call_duration_seconds", "The time of a call", all.seconds.clone());
        registry.register("cache_hits", "Fetches with no new download", all.cache_hits.clone());
        registry.register("calls_in_flight", "Calls that are under way", all.under_way.clone());
        registry.register("refusals", "HTTP requests turned away", all.refusals.clone());
        for (kind, name) in [(ToolKind::Fetch, fetch::NAME), (ToolKind::Search, search::NAME)] {
            if tools.name(kind).is_some() {
                all.calls.get_or_create(&vec![("tool", name.into())]).inc_by(0);
            }
        }
        all
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any text");
        text
    }

    pub(super) fn begin(&self) -> Call<'_> {
        self.under_way.inc();
        Call { metrics: self, began: Instant::now() }
    }

    pub(super) fn refused(&self, status: StatusCode) {
        self.refusals.get_or_create(&vec![("status", status.as_str().into())]).inc();
    }
}

impl Call<'_> {
    pub(super) fn end(self, result: &ToolResult) {
        let Metrics { calls, errors, seconds, cache_hits, .. } = self.metrics;
        let (tool, code) = match result {
            ToolResult::Fetched(output) => {
                cache_hits.inc_by(output.cached.into());
                (fetch::NAME, None)
            }
            ToolResult::FetchFailed(error) => (fetch::NAME, Some(error.code().to_string())),
            // A service's own codes are its text, and without number.
            ToolResult::SearchFailed(error) => match error.code() {
                SearchErrorCode::Other(_) => (search::NAME, Some("other".into())),
                code => (search::NAME, Some(code.to_string())),
            },
            other => (search::NAME, other.is_error().then(|| "other".into())),
        };
        let mut labels = vec![("tool", tool.into())];
        calls.get_or_create(&labels).inc();
        seconds.get_or_create(&labels).observe(self.began.elapsed().as_secs_f64());
        if let Some(code) = code {
            labels.push(("code", code));
            errors.get_or_create(&labels).inc();
        }
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.metrics.under_way.dec();
    }
}
