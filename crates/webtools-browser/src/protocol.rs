//! A client of the DevTools protocol over a pipe, whose messages are JSON ended by NUL.
//!
//! It runs on threads of its own, so one browser serves callers on any number of runtimes, and can
//! be told to close a page from a `Drop`.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::failure::Failure;

/// A page decides how long some messages are. A longer one is skipped.
const LONGEST_MESSAGE: u64 = 64_000_000;

/// The session of the browser itself.
pub(crate) const BROWSER: &str = "";

type Reply = Result<Value, Failure>;

pub(crate) struct Event {
    pub(crate) method: String,
    pub(crate) params: Value,
}

#[derive(Clone)]
pub(crate) struct Client(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// `None` once closed.
    outbox: Option<mpsc::Sender<Value>>,
    has_answered: bool,
    has_ended: bool,
    last_id: u32,
    calls: HashMap<u32, Call>,
    listeners: HashMap<String, UnboundedSender<Event>>,
}

struct Call {
    session: String,
    made: Instant,
    on_reply: Box<dyn FnOnce(Reply) + Send>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Incoming {
    id: Option<u32>,
    session_id: String,
    method: String,
    params: Value,
    result: Value,
    error: Option<Value>,
}

impl Client {
    pub(crate) fn start(
        commands: impl Write + Send + 'static,
        replies: impl Read + Send + 'static,
    ) -> io::Result<Self> {
        let (outbox, outgoing) = mpsc::channel();
        let client = Self(Arc::new(Mutex::new(State { outbox: Some(outbox), ..State::default() })));
        let reader = client.clone();
        let thread = |name: &str| thread::Builder::new().name(name.into());
        thread("browser-write").spawn(move || write_all(commands, &outgoing))?;
        thread("browser-read").spawn(move || reader.read_all(BufReader::new(replies)))?;
        Ok(client)
    }

    /// Sends a command whose outcome does not matter.
    pub(crate) fn tell(&self, session: &str, method: &str, params: Value) {
        self.state().send(session, method, params);
    }

    /// Fails a request that the browser has paused.
    pub(crate) fn refuse(&self, session: &str, request: &str) {
        // Any other reason would put the browser's error page in place of the document.
        let refusal = json!({"requestId": request, "errorReason": "Aborted"});
        self.tell(session, "Fetch.failRequest", refusal);
    }

    /// Sends a command at once, whether or not its reply is awaited.
    pub(crate) fn call(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Reply> + use<> {
        self.call_then(session, method, params, |result| result)
    }

    /// `then` sees the result even if the caller has left, so it can make a guard for what the
    /// command made.
    pub(crate) fn call_then<T: Send + 'static, Then: FnOnce(Value) -> T + Send + 'static>(
        &self,
        session: &str,
        method: &str,
        params: Value,
        then: Then,
    ) -> impl Future<Output = Result<T, Failure>> + use<T, Then> {
        let (sender, receiver) = oneshot::channel();
        let on_reply = Box::new(|reply: Reply| drop(sender.send(reply.map(then))));
        let call = Call { session: session.into(), made: Instant::now(), on_reply };
        let mut state = self.state();
        if let Some(id) = state.send(session, method, params) {
            state.calls.insert(id, call);
        }
        async { receiver.await.unwrap_or(Err(Failure::Gone)) }
    }

    /// A session's events, which end with the browser.
    pub(crate) fn listen(&self, session: &str) -> UnboundedReceiver<Event> {
        let (sender, receiver) = unbounded_channel();
        let mut state = self.state();
        if state.outbox.is_some() {
            state.listeners.insert(session.into(), sender);
        }
        receiver
    }

    /// A page that hangs or crashes never answers its last commands.
    pub(crate) fn forget(&self, session: &str) {
        let mut state = self.state();
        state.listeners.remove(session);
        state.calls.retain(|_, call| call.session != session);
    }

    /// Closes the pipe, at which the browser ends, and fails all that waits on it.
    pub(crate) fn close(&self) {
        let mut state = self.state();
        state.outbox = None;
        state.listeners.clear();
        let calls = std::mem::take(&mut state.calls);
        // A call may hold a guard that uses this client when dropped.
        drop(state);
        drop(calls);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.state().outbox.is_some()
    }

    pub(crate) fn has_answered(&self) -> bool {
        self.state().has_answered
    }

    /// Whether every process has let go of the browser's end of the pipe.
    pub(crate) fn has_ended(&self) -> bool {
        self.state().has_ended
    }

    /// How long the browser itself has left a command unanswered.
    pub(crate) fn longest_wait(&self) -> Duration {
        let state = self.state();
        let own = state.calls.values().filter(|call| call.session == BROWSER);
        own.map(|call| call.made.elapsed()).max().unwrap_or_default()
    }

    fn read_all(&self, mut replies: impl BufRead) {
        while let Ok(Some(message)) = next_message(&mut replies, LONGEST_MESSAGE) {
            match serde_json::from_slice(&message) {
                Ok(message) => self.receive(message),
                Err(error) => tracing::debug!(%error, "a message from the browser was skipped"),
            }
        }
        self.state().has_ended = true;
        self.close();
    }

    fn receive(&self, Incoming { id, session_id, method, params, result, error }: Incoming) {
        let mut state = self.state();
        state.has_answered = true;
        if let Some(call) = id.and_then(|id| state.calls.remove(&id)) {
            drop(state);
            let rejected = |error: Value| Err(Failure::Rejected(error["message"].to_string()));
            (call.on_reply)(error.map_or(Ok(result), rejected));
        } else if let Some(listener) = state.listeners.get(&session_id).filter(|_| id.is_none()) {
            let _ = listener.send(Event { method, params });
        } else if method == "Fetch.requestPaused" {
            // No page of ours took it, so it is from a pop-up, a shared worker or a closing page.
            drop(state);
            self.refuse(&session_id, params["requestId"].as_str().unwrap_or_default());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn send(&mut self, session: &str, method: &str, params: Value) -> Option<u32> {
        // The protocol's ids are 32-bit and signed.
        self.last_id = self.last_id % i32::MAX.unsigned_abs() + 1;
        let mut message = json!({"id": self.last_id, "method": method});
        message["params"] = params;
        if session != BROWSER {
            message["sessionId"] = session.into();
        }
        // If the pipe has broken, the reader is about to close the client.
        let _ = self.outbox.as_ref()?.send(message);
        Some(self.last_id)
    }
}

fn write_all(mut commands: impl Write, outgoing: &mpsc::Receiver<Value>) -> io::Result<()> {
    outgoing.iter().try_for_each(|message| {
        let mut bytes = serde_json::to_vec(&message)?;
        bytes.push(0);
        commands.write_all(&bytes)
    })
}

fn next_message(replies: &mut impl BufRead, longest: u64) -> io::Result<Option<Vec<u8>>> {
    loop {
        let mut message = Vec::new();
        replies.take(longest).read_until(0, &mut message)?;
        match message.pop() {
            None => return Ok(None),
            Some(0) => return Ok(Some(message)),
            Some(_) => replies.skip_until(0)?,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_or_unfinished_message_is_skipped() {
        let mut replies = &b"one\0far too long\0two\0cut"[..];
        let messages = std::iter::from_fn(|| next_message(&mut replies, 8).unwrap());
        assert_eq!(messages.collect::<Vec<_>>(), [b"one", b"two"]);
    }
}
