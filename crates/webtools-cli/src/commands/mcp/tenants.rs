//! The file of tenants. It names the variables that hold secrets, and no error quotes a value that
//! could be a secret written there by mistake.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use webtools_core::search::{SearchService, SearchServiceBuilder};
use webtools_core::{Network, Scope, ScopeBuilder};

use crate::failure::Failure;
use crate::flags::Maybe;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    tenant: Vec<Tenant>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tenant {
    name: String,
    token_variable: String,
    allowed_hosts: Option<Vec<String>>,
    #[serde(default)]
    blocked_hosts: Vec<String>,
    #[serde(default)]
    credential: Vec<Credential>,
    search: Option<Search>,
    max_fetches: Option<usize>,
    max_searches: Option<usize>,
    budget_seconds: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Credential {
    origin: String,
    header: Option<String>,
    variable: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    source: String,
    key_variable: Option<String>,
    base_url: Option<String>,
}

type Fault = Box<dyn Error>;

/// Each tenant's token and scope. `start` gives the scope that a tenant's settings are added to.
pub(super) fn read(
    path: &Path,
    start: impl Fn(&str) -> ScopeBuilder,
    network: &Network,
) -> Result<Vec<(String, Scope)>, Failure> {
    let usage = |fault: Fault| Failure::Usage(format!("--tenants {}: {fault}", path.display()));
    let (tenants, mut names) = (parse(path).map_err(usage)?, HashSet::new());
    let checked = tenants.iter().map(|tenant| {
        let built = match names.insert(&tenant.name) {
            true => tenant.build(start(&tenant.name), network),
            false => Err("another has the same name".into()),
        };
        built.map_err(|fault| usage(format!("tenant {:?}: {fault}", tenant.name).into()))
    });
    checked.collect()
}

fn parse(path: &Path) -> Result<Vec<Tenant>, Fault> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let file: File = toml::from_str(&text).map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        match error.message().rsplit_once(", expected ") {
            Some((found, wanted)) if found.starts_with("invalid") && found.contains('"') => {
                format!("line {line}: expected {wanted}")
            }
            _ => format!("line {line}: {}", error.message()),
        }
    })?;
    if file.tenant.is_empty() { Err("it has no [[tenant]]".into()) } else { Ok(file.tenant) }
}

impl Tenant {
    fn build(&self, mut scope: ScopeBuilder, network: &Network) -> Result<(String, Scope), Fault> {
        for Credential { origin, header, variable } in &self.credential {
            let value = secret(variable, "a credential's `variable`")?;
            scope = scope.credential(origin, header.as_deref().unwrap_or("authorization"), value);
        }
        let source = self.search.as_ref().map(|search| search.build(network)).transpose()?;
        let scope = scope
            .maybe(self.allowed_hosts.as_ref(), ScopeBuilder::allowed_hosts)
            .blocked_hosts(&self.blocked_hosts)
            .maybe(source, ScopeBuilder::search_source)
            .maybe(self.max_fetches, ScopeBuilder::max_fetches)
            .maybe(self.max_searches, ScopeBuilder::max_searches)
            .maybe(self.budget_seconds.map(Duration::from_secs), ScopeBuilder::budget_period);
        Ok((secret(&self.token_variable, "`token_variable`")?, scope.build()?))
    }
}

impl Search {
    fn build(&self, network: &Network) -> Result<SearchService, Fault> {
        let key = self.key_variable.as_ref().map(|it| secret(it, "`key_variable`")).transpose()?;
        let service = SearchService::named(self.source.parse()?)
            .network(network.clone())
            .maybe(key, SearchServiceBuilder::key)
            .maybe(self.base_url.as_ref(), SearchServiceBuilder::base_url);
        Ok(service.build()?)
    }
}

fn secret(variable: &str, field: &str) -> Result<String, Fault> {
    let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
    value.ok_or_else(|| format!("{field} must name a variable that is set").into())
}
