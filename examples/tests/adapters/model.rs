//! A model server that makes scripted calls, turn by turn, and then answers.
//!
//! It speaks Chat Completions and Responses, streamed or not, and Anthropic's Messages.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use testkit::{Reply, Request, Site};

pub const NAME: &str = "scripted";
pub const QUESTION: &str = "When is high water?";
pub const ANSWER: &str = "At 06:12.";

#[derive(Clone)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

impl Call {
    pub fn new(id: &str, name: &str, arguments: impl ToString) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.to_string() }
    }

    /// A turn whose one call was cut off in the middle of its arguments.
    pub fn cut_short() -> Vec<Vec<Self>> {
        vec![vec![Self::new("cut", "web_fetch", r#"{"url": "#)]]
    }
}

pub struct Model(Site);

impl Model {
    pub fn start(turns: &[Vec<Call>]) -> Self {
        let (turns, next) = (turns.to_vec(), AtomicUsize::new(0));
        Self(Site::new(move |request| {
            let turn = next.fetch_add(1, Ordering::SeqCst);
            let calls = turns.get(turn).filter(|_| offers_tools(&request.json()));
            let calls = calls.map_or(&[][..], Vec::as_slice);
            match (request.target.as_str(), request.json()["stream"] == true) {
                ("/v1/chat/completions", false) => Reply::json(chat(calls)),
                ("/v1/chat/completions", true) => events(chat_chunks(calls), "data: [DONE]\n\n"),
                ("/v1/responses", false) => Reply::json(response(turn, calls)),
                ("/v1/responses", true) => events(response_events(turn, calls), ""),
                ("/v1/messages", false) => Reply::json(anthropic(calls)),
                _ => Reply::empty(404),
            }
        }))
    }

    /// A model that searches for as long as it may.
    pub fn tireless(search: &str) -> Self {
        let turn = |nth| vec![Call::new(&format!("call_{nth}"), search, json!({"query": "tides"}))];
        Self::start(&(0..100).map(turn).collect::<Vec<_>>())
    }

    pub fn assert_was_asked_to_answer(&self) {
        let asks = |request: &Value| request.to_string().contains("Answer now");
        assert_eq!(self.requests().iter().position(asks), Some(11));
        assert!(self.last_request().to_string().contains("Times of high water."));
    }

    pub fn base_url(&self) -> String {
        self.0.url("/v1")
    }

    pub fn requests(&self) -> Vec<Value> {
        self.0.requests().iter().map(Request::json).collect()
    }

    pub fn last_request(&self) -> Value {
        self.requests().pop().unwrap()
    }

    /// The id and text of every tool result in the conversation, in order.
    pub fn texts_received(&self) -> Vec<(String, String)> {
        let mut texts = Vec::new();
        for request in self.requests() {
            if request["previous_response_id"].is_null() {
                texts.clear();
            }
            gather_results(&request, &mut texts);
        }
        texts
    }
}

fn offers_tools(request: &Value) -> bool {
    request["tools"][0].is_object() && request["tool_choice"]["type"] != "none"
}

pub fn http_client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

fn gather_results(value: &Value, texts: &mut Vec<(String, String)>) {
    let shapes = [("tool_call_id", "content"), ("call_id", "output"), ("tool_use_id", "content")];
    let read = |(id, text)| Some((value[id].as_str()?.into(), value[text].as_str()?.into()));
    texts.extend(shapes.into_iter().find_map(read));
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather_results(item, texts)),
        Value::Object(fields) => fields.values().for_each(|field| gather_results(field, texts)),
        _ => {}
    }
}

fn events(events: Vec<Value>, ending: &str) -> Reply {
    let body: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    Reply::typed("text/event-stream", body + ending)
}

fn chat_envelope(object: &str, choice: Value) -> Value {
    json!({"id": "chat", "object": object, "created": 0, "model": NAME, "choices": [choice]})
}

fn chat_call(call: &Call, arguments: &str) -> Value {
    json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}})
}

fn finish_reason(calls: &[Call]) -> &'static str {
    if calls.is_empty() { "stop" } else { "tool_calls" }
}

fn chat(calls: &[Call]) -> Value {
    let tool_calls: Value = calls.iter().map(|call| chat_call(call, &call.arguments)).collect();
    let message = match calls {
        [] => json!({"role": "assistant", "content": ANSWER}),
        _ => json!({"role": "assistant", "tool_calls": tool_calls}),
    };
    let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason(calls)});
    chat_envelope("chat.completion", choice)
}

fn chat_chunks(calls: &[Call]) -> Vec<Value> {
    let mut deltas =
        vec![json!({"role": "assistant", "content": calls.is_empty().then_some(ANSWER)})];
    for (index, call) in calls.iter().enumerate() {
        let mut opening = chat_call(call, "");
        opening["index"] = index.into();
        deltas.push(json!({"tool_calls": [opening]}));
        for piece in call.arguments.split_inclusive(':') {
            deltas
                .push(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}));
        }
    }
    let choices = deltas.into_iter().map(|delta| json!({"index": 0, "delta": delta}));
    let last = json!({"index": 0, "delta": {}, "finish_reason": finish_reason(calls)});
    choices.chain([last]).map(|choice| chat_envelope("chat.completion.chunk", choice)).collect()
}

fn response_items(calls: &[Call]) -> Vec<Value> {
    let text = json!({"type": "output_text", "text": ANSWER, "annotations": []});
    let answer = json!({"type": "message", "id": "answer", "role": "assistant", "status": "completed", "content": [text]});
    let item = |Call { id, name, arguments }: &Call| json!({"type": "function_call", "id": format!("item_{id}"), "call_id": id, "name": name, "arguments": arguments});
    if calls.is_empty() { vec![answer] } else { calls.iter().map(item).collect() }
}

fn response(turn: usize, calls: &[Call]) -> Value {
    json!({
        "id": format!("response_{turn}"),
        "object": "response",
        "created_at": 0,
        "model": NAME,
        "status": "completed",
        "output": response_items(calls),
    })
}

fn response_events(turn: usize, calls: &[Call]) -> Vec<Value> {
    let items = response_items(calls);
    let completed = json!({"type": "response.completed", "sequence_number": items.len(), "response": response(turn, calls)});
    let done = |(nth, item)| json!({"type": "response.output_item.done", "sequence_number": nth, "output_index": nth, "item": item});
    items.into_iter().enumerate().map(done).chain([completed]).collect()
}

fn anthropic(calls: &[Call]) -> Value {
    let block = |call: &Call| {
        let input: Value = call.arguments.parse().unwrap();
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    };
    let (content, stop_reason) = match calls {
        [] => (json!([{"type": "text", "text": ANSWER}]), "end_turn"),
        _ => (calls.iter().map(block).collect(), "tool_use"),
    };
    json!({
        "role": "assistant",
        "model": NAME,
        "content": content,
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    })
}
