//! Conversion in this process, off the async threads.

use async_trait::async_trait;
use webtools_convert::{Converted, Format, Kind};

use super::style_sheets::Loaded;
use super::{ConvertRequest, Converter};
use crate::error::FetchError;
use crate::work::{CallWork, Job, Workers, on_own_thread};

const MISSING_SHEET: &str = "a style sheet did not load, so hidden or struck text may look normal";

/// Runs `webtools-convert` in this process, within the tool's queues and working memory.
#[derive(Clone, Debug, Default)]
pub struct LocalConverter {
    /// For a body that no tool downloaded. Clones share them.
    workers: Workers,
}

impl LocalConverter {
    /// The converter. It has no settings.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn work_for(&self, request: &ConvertRequest) -> CallWork {
        request.call_work().unwrap_or_else(|| self.workers.for_call(None))
    }
}

#[async_trait]
impl Converter for LocalConverter {
    async fn convert(&self, request: ConvertRequest) -> Result<Converted, FetchError> {
        let work = self.work_for(&request);
        let Loaded { sheets, has_missing } = style_sheets(&request, &work).await?;
        let converted = work.run_restartable(request.job(), |place| {
            let (request, sheets) = (request.clone(), sheets.clone());
            on_own_thread(move |cancel| {
                let _held_until_the_work_stops = place;
                webtools_convert::convert(&request.input().style_sheets(&sheets).cancel(cancel))
            })
        });
        let mut converted = converted.await??;
        converted.notes.extend(has_missing.then(|| MISSING_SHEET.into()));
        Ok(converted)
    }

    fn identity(&self) -> String {
        if cfg!(feature = "documents") { "local" } else { "local, with no documents" }.into()
    }
}

/// The sheets that a downloaded page links to. A browser's copy has its styles written into it.
async fn style_sheets(request: &ConvertRequest, work: &CallWork) -> Result<Loaded, FetchError> {
    let is_styled =
        request.kind() == Kind::Html && request.format != Format::Raw && !request.rendered;
    let (true, Some(sheets), Some(resources), Some(url)) =
        (is_styled, &request.style_sheets, &request.resources, &request.url)
    else {
        return Ok(Loaded::default());
    };
    let (page, size) = (request.clone(), request.bytes.len());
    let urls = work.run(Job::on_text(size, 3 * size), move |_| {
        webtools_convert::style_sheet_urls(&page.input())
    });
    Ok(Box::pin(sheets.load(urls.await?, url, resources)).await)
}
