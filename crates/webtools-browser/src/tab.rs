//! One page in a context of its own, which shares no cookie, storage or cache with another.

use futures_util::future::try_join_all;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::failure::Failure;
use crate::pool::Turn;
use crate::protocol::{BROWSER, Client, Event};

/// A desktop's width, and so tall that what loads on coming into view does so with no scrolling.
const VIEWPORT: (u32, u32) = (1280, 10_000);

/// Dropping it closes the page, however busy that is.
pub(crate) struct Tab {
    client: Client,
    session: String,
    /// The id of the top frame.
    pub(crate) frame: String,
    _context: Context,
}

struct Context {
    id: Value,
    turn: Option<Turn>,
}

impl Tab {
    /// A blank page, all of whose requests will come as events.
    pub(crate) async fn open(
        turn: Turn,
        language: &str,
    ) -> Result<(Self, UnboundedReceiver<Event>), Failure> {
        let client = turn.client().clone();
        let ask = |method, params| client.call(BROWSER, method, params);
        let version = ask("Browser.getVersion", json!({}));
        let guard =
            |made: Value| Context { id: made["browserContextId"].clone(), turn: Some(turn) };
        let context =
            client.call_then(BROWSER, "Target.createBrowserContext", json!({}), guard).await?;
        let no_downloads = json!({"behavior": "deny", "browserContextId": context.id});
        let no_downloads = ask("Browser.setDownloadBehavior", no_downloads);
        let blank = json!({"url": "about:blank", "browserContextId": context.id});
        let frame = text(&ask("Target.createTarget", blank).await?["targetId"]);
        let attached = ask("Target.attachToTarget", json!({"targetId": frame, "flatten": true}));
        let session = text(&attached.await?["sessionId"]);
        let events = client.listen(&session);
        let tab = Self { client: client.clone(), session, frame, _context: context };

        let (width, height) = VIEWPORT;
        let agent = version.await?["userAgent"].take();
        let settings = [
            ("Fetch.enable", json!({})),
            ("Page.enable", json!({})),
            // Only to hear of WebSockets, so it keeps no bodies.
            (
                "Network.enable",
                json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}),
            ),
            (
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
            ),
            (
                "Emulation.setUserAgentOverride",
                json!({"userAgent": agent, "acceptLanguage": language_tags(language)}),
            ),
        ];
        try_join_all(settings.map(|(method, params)| tab.call(method, params))).await?;
        no_downloads.await?;
        Ok((tab, events))
    }

    pub(crate) fn call(
        &self,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value, Failure>> + use<> {
        self.client.call(&self.session, method, params)
    }

    pub(crate) fn tell(&self, method: &str, params: Value) {
        self.client.tell(&self.session, method, params);
    }

    pub(crate) fn refuse(&self, request: &str) {
        self.client.refuse(&self.session, request);
    }

    /// Calls a function of ours in a world that the page's scripts can neither see nor change. It is
    /// rejected if the page navigates meanwhile.
    pub(crate) async fn run<T: DeserializeOwned>(
        &self,
        function: &str,
        argument: Value,
    ) -> Result<T, Failure> {
        let world = json!({"frameId": self.frame, "worldName": "webtools"});
        let world = self.call("Page.createIsolatedWorld", world).await?;
        let call = json!({
            "functionDeclaration": function,
            "executionContextId": world["executionContextId"],
            "arguments": [{"value": argument}],
            "returnByValue": true,
        });
        let mut outcome = self.call("Runtime.callFunctionOn", call).await?;
        serde_json::from_value(outcome["result"]["value"].take())
            .map_err(|_| Failure::Rejected(outcome["result"]["description"].to_string()))
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.client.forget(&self.session);
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some(turn) = self.turn.take() {
            let (client, context) = (turn.client().clone(), json!({"browserContextId": self.id}));
            // The turn lasts until the page has really gone.
            drop(
                client.call_then(BROWSER, "Target.disposeBrowserContext", context, |_| drop(turn)),
            );
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// An `Accept-Language` header as scripts expect to see it, with no weights and no `*`.
fn language_tags(header: &str) -> String {
    let tags = header.split(',').filter_map(|choice| Some(choice.split(';').next()?.trim()));
    tags.filter(|tag| !matches!(*tag, "" | "*")).collect::<Vec<_>>().join(",")
}
