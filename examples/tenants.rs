//! One tool for two tenants: staff read the wiki with a token, and guests get no token and a small
//! budget. It reads the URLs on the command line as each, and cites what was read.
//!
//! Needs `WIKI_ORIGIN`, such as `https://wiki.example.com`, and `WIKI_AUTH`, such as `Bearer …`.
//! With `REDIS_URL`, pages and budgets are shared with every other copy of the program.
//!
//! Depends on webtools-core, webtools-redis and tokio (`full`).

use std::env;
use std::error::Error;
use std::time::Duration;

use webtools_core::fetch::{FetchError, FetchInput};
use webtools_core::{BuildError, Scope, WebFetch};
use webtools_redis::RedisStore;

pub fn tenants(wiki_origin: &str, wiki_auth: &str) -> Result<[Scope; 2], BuildError> {
    let staff = Scope::builder("staff").credential(wiki_origin, "authorization", wiki_auth);
    let guests = Scope::builder("guests").max_fetches(20).budget_period(Duration::from_hours(24));
    Ok([staff.build()?, guests.build()?])
}

/// A service would call this for each request: a tool in a scope costs a few pointers.
pub async fn read(fetch: &WebFetch, tenant: &Scope, url: &str) -> Result<String, FetchError> {
    let fetch = fetch.in_scope(tenant);
    let output = fetch.fetch(FetchInput::new(url)).await?;
    let mut report = format!("status {}, cached: {}", output.status, output.cached);
    if let Some(page) = fetch.page_version(&output.url, &output.version).await? {
        for citation in output.offsets().into_iter().filter_map(|offsets| page.cite(offsets)) {
            let start: String = citation.text.chars().take(40).collect();
            report += &format!(", read {:?} of {}: {start:?}", citation.offsets, citation.version);
        }
    }
    Ok(report)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut builder = WebFetch::builder().robots(true).host_rate(2.0);
    if let Ok(url) = env::var("REDIS_URL") {
        builder = builder.store(RedisStore::builder(url).build()?);
    }
    let fetch = builder.build()?;
    let variable = |name| env::var(name).map_err(|_| format!("set {name}"));
    for tenant in tenants(&variable("WIKI_ORIGIN")?, &variable("WIKI_AUTH")?)? {
        for url in env::args().skip(1) {
            let report = read(&fetch, &tenant, &url).await.unwrap_or_else(|error| error.render());
            println!("{}: {url}: {report}", tenant.name());
        }
    }
    Ok(())
}
