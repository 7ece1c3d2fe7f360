//! Answers a page's requests with the tool's downloads, and keeps count of what it went without.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::{Notify, Semaphore};
use url::Origin;
use webtools_core::fetch::download::{DownloadRequest, Head};
use webtools_core::fetch::{FetchErrorCode, RenderRequest};

use crate::failure::Failure;
use crate::protocol::Event;
use crate::readiness::Readiness;
use crate::rules::{Paused, Purpose, Unsent, origin_of};
use crate::tab::Tab;

/// For one page. Unbundled modules and split bundles reach a few hundred.
const MOST_REQUESTS: usize = 500;
/// A page that asks this often is in a loop. The longer that runs, the longer the page takes to
/// work off the refusals before it can be read.
const FLOOD: usize = 2 * MOST_REQUESTS;
const MOST_AT_ONCE: usize = 16;
/// For a sign-in that goes to another site and back, with redirects on the way.
const MOST_NAVIGATIONS: usize = 10;

/// No dialog, pop-up or download, in the page or in any frame of it.
const SANDBOX: &str = "sandbox allow-scripts allow-same-origin allow-forms";

pub(crate) struct Traffic<'a> {
    tab: &'a Tab,
    request: &'a RenderRequest,
    slots: Semaphore,
    flood: Notify,
    state: Mutex<State>,
}

pub(crate) struct State {
    pub(crate) readiness: Readiness,
    /// The origin of the top document, once there is one.
    home: Option<Origin>,
    requests: usize,
    navigations: usize,
    losses: Losses,
}

#[derive(Default)]
struct Losses {
    refused: bool,
    failed: bool,
    capped: bool,
    navigation: bool,
}

/// A request that is to be sent.
struct Errand {
    paused: Paused,
    purpose: Purpose,
    download: DownloadRequest,
    is_awaited: bool,
}

impl<'a> Traffic<'a> {
    pub(crate) fn new(tab: &'a Tab, request: &'a RenderRequest, readiness: Readiness) -> Self {
        let losses = Losses::default();
        let state = State { readiness, home: None, requests: 0, navigations: 0, losses };
        let (slots, flood) = (Semaphore::new(MOST_AT_ONCE), Notify::new());
        Self { tab, request, slots, flood, state: Mutex::new(state) }
    }

    /// Goes on until the page or the browser crashes.
    pub(crate) async fn serve(&self, mut events: UnboundedReceiver<Event>) -> Failure {
        let mut errands = FuturesUnordered::new();
        loop {
            let event = tokio::select! {
                event = events.recv() => event,
                Some(()) = errands.next() => continue,
            };
            let Some(Event { method, params }) = event else { return Failure::Gone };
            match method.as_str() {
                "Fetch.requestPaused" => errands.extend(self.admit(params).map(|it| self.send(it))),
                "Page.javascriptDialogOpening" => {
                    self.tab.tell("Page.handleJavaScriptDialog", json!({"accept": false}));
                }
                "Network.webSocketCreated" | "Network.webTransportCreated" => {
                    self.state().losses.refused = true;
                }
                "Inspector.targetCrashed" | "Inspector.detached" => return Failure::PageCrashed,
                _ => {}
            }
        }
    }

    /// Ends when the page is found to be asking without end.
    pub(crate) async fn flooded(&self) {
        self.flood.notified().await;
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What may have cost content, for the model.
    pub(crate) fn notes(&self) -> Vec<String> {
        let state = self.state();
        let Losses { refused, failed, capped, navigation } = state.losses;
        let fates = [
            (refused, "were not allowed"),
            (failed, "failed"),
            (capped, "passed a limit"),
            (state.readiness.has_pending(), "had not ended"),
        ];
        let fates: Vec<_> =
            fates.into_iter().filter_map(|(met, fate)| met.then_some(fate)).collect();
        let requests = (!fates.is_empty()).then(|| {
            format!("some of the page's requests {}, so content may be missing", fates.join(" or "))
        });
        let navigation =
            navigation.then(|| "the page leads on to one that could not be read".into());
        navigation.into_iter().chain(requests).collect()
    }

    /// Answers at once what needs no download.
    fn admit(&self, params: Value) -> Option<Errand> {
        let paused: Paused = serde_json::from_value(params).ok()?;
        let mut state = self.state();
        let Some(home) = &state.home else {
            state.home = Some(origin_of(self.request.url()));
            self.give_first_document(&paused);
            return None;
        };
        let purpose = paused.purpose(&self.tab.frame);
        match purpose.and_then(|purpose| Ok((purpose, paused.download(purpose, home)?))) {
            Ok((purpose, download)) if state.has_room_for(purpose) => {
                let now = Instant::now();
                if purpose == Purpose::Navigation {
                    state.readiness.start_over(now);
                }
                let is_awaited = state.readiness.asked(paused.fingerprint(), now);
                return Some(Errand { paused, purpose, download, is_awaited });
            }
            Err(Unsent::Needless) => {}
            _ if purpose == Ok(Purpose::Navigation) => state.losses.navigation = true,
            Ok(_) => state.losses.capped = true,
            Err(Unsent::Refused) => state.losses.refused = true,
        }
        if state.requests > FLOOD {
            self.flood.notify_one();
        }
        self.tab.refuse(&paused.request_id);
        None
    }

    async fn send(&self, Errand { paused, purpose, download, is_awaited }: Errand) {
        let outcome = if purpose == Purpose::Navigation {
            self.request.navigate(download).await
        } else {
            let _slot = self.slots.acquire().await;
            self.request.load(download).await
        };
        let mut state = self.state();
        if is_awaited {
            state.readiness.answered(paused.fingerprint(), Instant::now());
        }
        match outcome {
            Ok(download) if purpose == Purpose::Navigation => {
                let (head, body) = (download.head(), download.body());
                // All else that `navigate` gives is a document to show.
                if !matches!(head.status(), 204 | 300..400) {
                    state.home = Some(origin_of(head.url()));
                }
                state.losses.capped |= download.is_truncated();
                self.give(&paused, head.status(), document_headers(head), body);
            }
            Ok(download) => {
                let (head, status) = (download.head(), download.head().status());
                // Apps ask for optional data, and take "not found" for an answer.
                state.losses.failed |= status >= 400 && (status, purpose) != (404, Purpose::Data);
                self.give(&paused, status, head.headers(), download.body());
            }
            Err(error) => {
                tracing::debug!(%error, "a page's request failed");
                let losses = &mut state.losses;
                *match error.code() {
                    _ if purpose == Purpose::Navigation => &mut losses.navigation,
                    FetchErrorCode::DisallowedRedirect => &mut losses.refused,
                    FetchErrorCode::TooLarge => &mut losses.capped,
                    _ => &mut losses.failed,
                } = true;
                self.tab.refuse(&paused.request_id);
            }
        }
    }

    /// The page has been downloaded already, and is not asked for twice.
    fn give_first_document(&self, paused: &Paused) {
        let request = self.request;
        let secure = if request.url().starts_with("https:") { "; Secure" } else { "" };
        let cookies: Vec<_> = request.cookies().map(|it| format!("{it}; Path=/{secure}")).collect();
        let cookies = cookies.iter().map(|cookie| ("set-cookie", cookie.as_str()));
        let headers = cookies.chain(document_headers(request.head()));
        self.give(paused, request.head().status(), headers, request.body());
    }

    fn give<'h>(
        &self,
        paused: &Paused,
        status: u16,
        headers: impl Iterator<Item = (&'h str, &'h str)>,
        body: &[u8],
    ) {
        let headers: Vec<_> =
            headers.map(|(name, value)| json!({"name": name, "value": value})).collect();
        let mut response = json!({
            "requestId": paused.request_id,
            "responseCode": status,
            // The browser rejects a status whose phrase it does not know.
            "responsePhrase": "-",
            "responseHeaders": headers,
        });
        response["body"] = BASE64_STANDARD.encode(body).into();
        self.tab.tell("Fetch.fulfillRequest", response);
    }
}

impl State {
    fn has_room_for(&mut self, purpose: Purpose) -> bool {
        self.requests += 1;
        self.navigations += usize::from(purpose == Purpose::Navigation);
        match purpose {
            Purpose::Navigation => self.navigations <= MOST_NAVIGATIONS,
            _ => self.requests <= MOST_REQUESTS,
        }
    }
}

/// The tool has found the body to be HTML, whatever its server called it.
fn document_headers(head: &Head) -> impl Iterator<Item = (&str, &str)> {
    let served = head.header("content-type").filter(|it| it.to_ascii_lowercase().contains("html"));
    let kept =
        head.headers().filter(|(name, _)| !matches!(*name, "content-type" | "content-disposition"));
    kept.chain([
        ("content-type", served.unwrap_or("text/html")),
        ("content-security-policy", SANDBOX),
    ])
}
