//! Puts each URL to the policy and the host's hook before it is requested.

use std::sync::Arc;

use url::Url;

use crate::fetch::{FetchError, FetchErrorCode};
use crate::policy::{Hop, MAX_URL_CHARS, Policy, Refusal, UrlHook, Verdict, check_form};
use crate::text::abridge;

/// Whether a URL's addresses must still be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Guarded,
    /// The hook allowed it.
    Exempt,
}

pub(super) struct Gate {
    policy: Arc<Policy>,
    hook: Option<Arc<dyn UrlHook>>,
}

impl Gate {
    pub(super) fn new(policy: Arc<Policy>, hook: Option<Arc<dyn UrlHook>>) -> Self {
        Self { policy, hook }
    }

    /// `from` is the URL that redirected here. The hook's verdict is added to `record`.
    pub(super) async fn admit(
        &self,
        url: &Url,
        from: Option<&Url>,
        record: &mut Option<HookRecord>,
    ) -> Result<Route, FetchError> {
        let refused = |refusal| FetchError::refused(refusal, url, from.is_some());
        check_form(url, from).map_err(refused)?;
        let mut verdict = Verdict::Defer;
        if let Some(hook) = &self.hook {
            let hop = Hop::new(url, from.is_some());
            verdict = hook.judge(&hop).await;
            let new_record = || HookRecord { hook: Arc::clone(hook), verdicts: Vec::new() };
            record.get_or_insert_with(new_record).verdicts.push((hop, verdict));
        }
        match verdict {
            Verdict::Allow => Ok(Route::Exempt),
            Verdict::Refuse => Err(refused(Refusal::Hook)),
            Verdict::Defer => self.policy.check_host(url).map(|()| Route::Guarded).map_err(refused),
        }
    }
}

/// What the hook said on the way to a page. It is the only part of a policy that can change its
/// mind, so a stored page is reused only while the hook still says the same.
#[derive(Clone)]
pub(in crate::fetch) struct HookRecord {
    hook: Arc<dyn UrlHook>,
    verdicts: Vec<(Hop, Verdict)>,
}

impl HookRecord {
    pub(in crate::fetch) async fn still_holds(&self) -> bool {
        for (hop, verdict) in &self.verdicts {
            if self.hook.judge(hop).await != *verdict {
                return false;
            }
        }
        true
    }
}

impl FetchError {
    pub(in crate::fetch) fn refused(refusal: Refusal, url: &Url, is_redirect: bool) -> Self {
        let mut shown = url.clone();
        // These fail only for a URL that cannot hold credentials.
        let _ = (shown.set_username(""), shown.set_password(None));
        let shown = abridge(shown.as_str(), MAX_URL_CHARS);
        let (code, subject, for_model) = if is_redirect {
            (
                FetchErrorCode::DisallowedRedirect,
                "the redirect to ",
                "the page redirects to a URL that",
            )
        } else {
            (FetchErrorCode::DisallowedUrl, "", "this URL")
        };
        let message = match refusal {
            Refusal::Malformed => format!("{shown} redirects to something that is not a URL"),
            _ => format!("{subject}{shown} was refused: {refusal}"),
        };
        Self::new(code, message)
            .with_reason(format!("{for_model} is not allowed, because {}", refusal.for_model()))
            .with_setting(refusal.setting())
            .with_url(shown)
    }
}
