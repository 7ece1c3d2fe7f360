//! Joining the fragments in which Chat Completions streams its tool calls.

use std::collections::BTreeMap;

use async_openai::types::chat::{
    ChatCompletionMessageToolCall as Call, ChatCompletionMessageToolCallChunk as Fragment,
    ChatCompletionMessageToolCalls, ChatCompletionStreamResponseDelta,
};

/// Gathers the tool calls of one streamed choice, those of the host's other tools included.
#[derive(Clone, Debug, Default)]
pub struct StreamedCalls {
    /// A list for each index, since some servers give every call index 0.
    by_index: BTreeMap<u32, Vec<Call>>,
}

impl StreamedCalls {
    /// No calls so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in a chunk's delta, whether or not it holds part of a call.
    pub fn push(&mut self, delta: &ChatCompletionStreamResponseDelta) {
        for fragment in delta.tool_calls.iter().flatten() {
            self.join(fragment);
        }
    }

    /// The calls in the model's order, once the stream has ended.
    pub fn finish(self) -> Vec<ChatCompletionMessageToolCalls> {
        self.by_index
            .into_values()
            .flatten()
            .map(ChatCompletionMessageToolCalls::Function)
            .collect()
    }

    fn join(&mut self, fragment: &Fragment) {
        let function = fragment.function.as_ref();
        let id = fragment.id.as_deref().unwrap_or_default();
        let name = function.and_then(|part| part.name.as_deref()).unwrap_or_default();
        let arguments = function.and_then(|part| part.arguments.as_deref()).unwrap_or_default();

        let calls = self.by_index.entry(fragment.index).or_default();
        let opens_a_call = !id.is_empty() && !name.is_empty();
        let continued = calls.pop_if(|last| !opens_a_call || last.id.is_empty() || last.id == id);
        let mut call = continued.unwrap_or_default();
        if call.id.is_empty() {
            call.id = id.into();
        }
        // Some servers repeat the name in every fragment.
        if call.function.name != name {
            call.function.name.push_str(name);
        }
        call.function.arguments.push_str(arguments);
        calls.push(call);
    }
}
