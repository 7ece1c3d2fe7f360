//! rig's agent loop, hooks and errors.

use std::sync::{Arc, Mutex};

use futures_util::TryStreamExt;
use rig_agent::agent::{OutcomeAction, OutcomeEvent};
use rig_agent::prelude::*;
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use rig_core::tool::{ToolContext, ToolErrorKind as Kind};
use rig_reqwest::ReqwestClient;
use serde_json::json;
use webtools_rig::fetch::FetchError;
use webtools_rig::search::SearchError;
use webtools_rig::{Conversation, ToolResult, result_in, rig_tools};

use crate::checks::{sendable, snapshot};
use crate::model::{self, ANSWER, Call, Model, QUESTION};
use crate::web::Web;

#[expect(dead_code, reason = "its `main` reads the environment")]
#[path = "../../rig.rs"]
mod example;

fn client(model: &Model) -> OpenAI {
    let config = OpenAIConfig::new("unused").with_base_url(model.base_url());
    config.connect(ReqwestClient::from(model::http_client()))
}

#[tokio::test]
async fn an_agent_gives_the_same_texts() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let model = Model::start(&cases.turns);
    let answer =
        sendable(example::research(&client(&model), model::NAME, web.tools(), QUESTION)).await;
    assert_eq!(answer.unwrap(), ANSWER);
    assert_eq!(model.texts_received(), cases.texts());
    snapshot("rig", &cases.labelled(&model.requests()[1]));
}

#[tokio::test]
async fn the_last_turn_is_for_an_answer() {
    let (web, model) = (Web::start(), Model::tireless("web_search"));
    let answer = example::research(&client(&model), model::NAME, web.tools(), QUESTION).await;
    assert_eq!(answer.unwrap(), ANSWER);
    model.assert_was_asked_to_answer();
}

#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<ToolResult>>>);

impl AgentHook for Recorder {
    async fn on_outcome(&self, _: &HookContext, event: OutcomeEvent<'_>) -> OutcomeAction {
        let result = event.tool_context().and_then(|context| result_in(context).unwrap());
        self.0.lock().unwrap().extend(result);
        OutcomeAction::Proceed
    }
}

#[tokio::test]
async fn streaming_gives_the_same_texts_and_a_hook_each_result() {
    let web = Web::start();
    let cases = web.cases("web_search").await;
    let (model, recorder) = (Model::start(&cases.turns), Recorder::default());
    let agent = AgentBuilder::new(client(&model).chat(model::NAME))
        .dynamic_tools(rig_tools(web.tools()))
        .add_hook(recorder.clone())
        .build();
    let stream = agent.prompt(QUESTION).max_turns(12).tool_concurrency(8).stream();
    let items: Vec<_> = stream.try_collect().await.unwrap();
    assert!(
        matches!(items.last(), Some(MultiTurnStreamItem::FinalResponse(end)) if end.output() == ANSWER)
    );
    assert_eq!(model.texts_received(), cases.texts());

    // A hook hears of parallel calls as they finish.
    let sorted = |results: &[ToolResult]| {
        let mut texts: Vec<_> = results.iter().map(ToolResult::render).collect();
        texts.sort();
        texts
    };
    assert_eq!(sorted(&recorder.0.lock().unwrap()), sorted(&cases.results));
}

/// rig words this one itself, before any tool is called.
#[tokio::test]
async fn arguments_that_are_not_json_do_not_end_the_run() {
    let (web, model) = (Web::start(), Model::start(&Call::cut_short()));
    let answer = example::research(&client(&model), model::NAME, web.tools(), QUESTION).await;
    assert_eq!(answer.unwrap(), ANSWER);
    let texts = model.texts_received();
    assert!(texts[0].1.contains("JSON"), "{texts:?}");
}

#[tokio::test]
async fn the_host_gets_errors_in_rigs_terms() {
    let web = Web::start();
    let limits = Conversation::new().max_searches(1);
    let [search, fetch] = &rig_tools(web.tools().in_conversation(&limits))[..] else { panic!() };
    let outside = format!("http://127.0.0.2:{}/", web.site.port());
    for (tool, arguments, code, kind, status, is_retryable) in [
        (fetch, json!({}), "invalid_web_fetch_input", Kind::InvalidArgs, None, false),
        (
            fetch,
            json!({"url": outside}),
            "web_fetch_disallowed_url",
            Kind::PermissionDenied,
            None,
            false,
        ),
        (
            fetch,
            json!({"url": web.site.url("/gone")}),
            "web_fetch_http_error",
            Kind::NotFound,
            Some(404),
            false,
        ),
        (
            search,
            json!({"query": "busy"}),
            "web_search_rate_limited",
            Kind::RateLimited,
            Some(429),
            true,
        ),
        (
            search,
            json!({"query": "more"}),
            "web_search_budget_spent",
            Kind::PermissionDenied,
            None,
            false,
        ),
    ] {
        let mut context = ToolContext::new();
        let error = crate::run_rig_tool!(tool, &mut context, arguments).await.unwrap_err();
        assert_eq!((error.code(), error.kind(), error.http_status()), (Some(code), kind, status));
        assert_eq!(error.retryable(), Some(is_retryable), "{code}");
        assert_eq!(error.is_refusal(), kind == Kind::PermissionDenied, "{code}");
        assert!(error.is::<FetchError>() || error.is::<SearchError>(), "{code}");
        let result = result_in(&context).unwrap().unwrap();
        assert_eq!(error.model_feedback(), Some(result.render().as_str()));
    }
}
