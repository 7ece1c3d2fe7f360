//! Cloudflare's Web Search API, through an AI Gateway.

use reqwest::RequestBuilder;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{item, text};
use super::{Endpoint, Reply, ServiceName, Wire, query_with_site};
use crate::search::{
    SearchError, SearchErrorCode as Code, SearchItem, SearchOutput, SearchRequest,
};
use crate::setting::{BuildError, Setting, require};

const PROVIDERS: [&str; 3] = ["ceramic", "exa", "linkup"];
const NO_SUCH_GATEWAY: i64 = 2001;
const BAD_TOKEN: i64 = 10000;

#[derive(Clone, Default)]
pub(super) struct CloudflareSettings {
    pub(super) account: Option<String>,
    pub(super) gateway: Option<String>,
    pub(super) provider: Option<String>,
    pub(super) byok_alias: Option<String>,
}

impl CloudflareSettings {
    pub(super) fn require_unset(&self, chosen: ServiceName) -> Result<(), BuildError> {
        let rule = format!("only cloudflare has this setting, and the service is {chosen}");
        require(self.gateway.is_none(), Setting::Gateway, &rule)?;
        require(self.provider.is_none(), Setting::Provider, &rule)?;
        require(self.byok_alias.is_none(), Setting::ByokAlias, &rule)
    }
}

pub(super) struct Cloudflare {
    account: String,
    /// The fields of a request that the model has no say in.
    fixed: Value,
}

impl Cloudflare {
    pub(super) fn new(settings: CloudflareSettings) -> Result<Self, BuildError> {
        let account = settings.account.unwrap_or_default().trim().to_owned();
        require(
            !matches!(&*account, "" | "." | ".."),
            Setting::Credentials,
            "the Cloudflare account id is not valid",
        )?;
        let gateway = settings.gateway.unwrap_or_else(|| "default".into());
        require(!gateway.trim().is_empty(), Setting::Gateway, "the gateway's id is empty")?;
        let mut fixed = json!({"options": {"gateway": {"id": gateway}}});
        if let Some(provider) = settings.provider {
            let rule = format!("the providers are {}", PROVIDERS.join(", "));
            require(PROVIDERS.contains(&&*provider), Setting::Provider, &rule)?;
            fixed["provider"] = provider.into();
        }
        if let Some(alias) = settings.byok_alias {
            let is_alias = (1..=64).contains(&alias.len())
                && alias.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
            require(
                is_alias,
                Setting::ByokAlias,
                "a key alias is 1 to 64 letters, digits, `_` or `-`",
            )?;
            fixed["byokAlias"] = alias.into();
        }
        Ok(Self { account, fixed })
    }
}

impl Wire for Cloudflare {
    fn request(
        &self,
        endpoint: &Endpoint,
        request: &SearchRequest,
    ) -> Result<RequestBuilder, SearchError> {
        let mut body = self.fixed.clone();
        body["query"] = query_with_site(&request.query, request).into();
        body["limit"] = request.limit.into();
        // The empty segment is the trailing slash, which the API needs.
        let path = ["client", "v4", "accounts", &self.account, "ai", "websearch", ""];
        Ok(endpoint.post(&path, &body).bearer_auth(endpoint.key()))
    }

    fn read(&self, reply: &Reply) -> Result<SearchOutput, SearchError> {
        let items = reply.list("/items").ok_or_else(|| failure(reply))?;
        let mut output = reply.output(items.iter().filter_map(result));
        output.metadata.latency_ms =
            reply.json["metadata"]["latencyMs"].as_f64().map(|ms| ms as u64);
        Ok(output)
    }

    fn filters_by_recency(&self) -> bool {
        false
    }
}

fn result(entry: &Value) -> Option<SearchItem> {
    Some(SearchItem {
        last_modified_date: text(&entry["lastModifiedDate"]),
        image_url: text(&entry["imageUrl"]),
        favicon_url: text(&entry["faviconUrl"]),
        ..item(entry, &entry["title"], &entry["description"])?
    })
}

/// Failures come in three shapes: the gateway's object, the API's `errors`, and an `error` list.
fn failure(reply: &Reply) -> SearchError {
    let gateway = &reply.json["error"];
    let api_code = reply.json["errors"][0]["code"].as_i64().or(gateway[0]["code"].as_i64());
    let places = [
        "/messages/0/message",
        "/errors/0/message",
        "/error/0/message",
        "/error/message",
        "/error/code",
        "/message",
    ];
    let detail = reply.text(&places);
    let by_status = reply.error_by_status(detail);
    let code = match (reply.text(&["/error/code"]), api_code) {
        (Some(_), _) => Code::deserialize(&gateway["code"]).ok(),
        (_, Some(NO_SUCH_GATEWAY)) => Some(Code::GatewayNotConfigured),
        (_, Some(BAD_TOKEN)) => Some(Code::Unauthorized),
        _ => None,
    };
    let status = gateway["status"].as_u64().unwrap_or(reply.status.into());
    let is_passing = matches!(status, 429 | 500..);
    let error = code.map_or(by_status, |code| reply.error(code, detail).with_retryable(is_passing));
    let retryable = gateway["retryable"].as_bool().unwrap_or(error.is_retryable());
    let is_spent = *error.code() == Code::PaymentRequired || status == 402;
    error.with_retryable(retryable && !is_spent).with_api_code(api_code)
}
