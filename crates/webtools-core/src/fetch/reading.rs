//! One call's way to its answer: which version of the page, and which part of that.

use std::time::Duration;

use url::Url;
use webtools_convert::Format;

use super::contract::{AppRoute, FetchError, FetchInput, FetchOutput};
use super::deadline::within_deadline;
use super::last_read::LastRead;
use super::page::{Bookmark, Findings, Page, Room, WindowSize};
use super::source::{Pages, Wanted};
use crate::Conversation;

const TEXT_CHANGED: &str = "the text has changed, so offsets may have moved";
const REDIRECTED_HERE: &str = "the redirect points to this place in the page";
const FOUND_IN_FULL: &str = "the main content lacks this, so it is from format \"full\"";
const AUTO_IS_CHEAPER: &str = "format \"auto\" gives this page's text in far fewer characters";

/// A look at the full page ends this long before the call does, so that what there is can be given.
const MARGIN: Duration = Duration::from_millis(250);

/// Which part of a page a call is for.
pub(super) enum Part {
    /// The top, or the place that a fragment names.
    Opening { fragment: Option<String> },
    /// The text from an offset.
    Window { offset: usize },
    /// What `find` gives.
    Passages { words: String },
    /// A few passages of the main content, for a search's result.
    Excerpts { words: String },
}

impl Part {
    pub(super) fn of(input: FetchInput, url: &Url) -> Self {
        match (input.find.filter(|words| !words.trim().is_empty()), input.offset) {
            (Some(words), _) => Self::Passages { words },
            (None, Some(offset)) => Self::Window { offset },
            (None, None) => Self::Opening { fragment: url.fragment().map(str::to_owned) },
        }
    }

    /// Whether it goes on with a page that the conversation may have begun.
    fn continues(&self) -> bool {
        !matches!(self, Self::Opening { .. } | Self::Window { offset: 0 })
    }
}

pub(super) struct Reading<'a> {
    pub(super) pages: &'a Pages,
    pub(super) conversation: &'a Conversation,
    pub(super) window: WindowSize,
    pub(super) has_browser: bool,
    pub(super) wanted: Wanted,
}

impl Reading<'_> {
    /// For a call with no conversation, the tenant's marks stand in for its bookmarks.
    pub(super) async fn read(
        self,
        part: Part,
        last_read: &LastRead,
    ) -> Result<FetchOutput, FetchError> {
        let (window, caller) = (self.window, self.wanted.caller.clone());
        if self.conversation.is_the_hosts() || !last_read.serves(&caller) {
            return Ok(window.fit(self.read_in_conversation(part).await?));
        }
        let (url, is_at_offset) =
            (self.wanted.url().to_owned(), matches!(part, Part::Window { offset: 1.. }));
        let marks = last_read.at(&url, &caller).await;
        let (followed, conversation) = (marks.to_follow(is_at_offset), &Conversation::new());
        followed.iter().for_each(|bookmark| conversation.keep(bookmark.clone()));
        let mut output = Reading { conversation, ..self }.read_in_conversation(part).await?;
        if is_at_offset && !output.notes.iter().any(|note| note == TEXT_CHANGED) {
            output.notes.extend(marks.doubt(&output).map(str::to_owned));
        }
        // What the store has lost is known again once the page is opened.
        let is_new = |bookmark: &Bookmark| match marks.is_confirmed || is_at_offset {
            true => !followed.contains(bookmark),
            false => String::from(bookmark.version) == output.version,
        };
        let read = conversation.bookmarks().into_iter().filter(is_new).collect();
        last_read.keep(read, &url, marks, &caller).await;
        Ok(window.fit(output))
    }

    async fn read_in_conversation(mut self, part: Part) -> Result<FetchOutput, FetchError> {
        let continues = part.continues();
        // Scripts can send their route away, so one that the model made up never reaches them.
        let url = self.wanted.key().url;
        let unseen_route = self.wanted.route.take_if(|_| !self.conversation.allows(&url));
        self.wanted.render |= self.goes_on_rendering(&part);
        self.wanted = self.pages.narrowed(self.wanted);
        let (page, bookmark) = self.version_for(&part).await?;
        if unseen_route.is_some() && page.is_scripted {
            return Err(FetchError::unseen(&url));
        }
        self.wanted = self.wanted.as_met_by(&page);
        // An error page is kept only for its own later windows, so that a retry gets past it.
        let is_kept = page.is_settled() || (!continues && !self.window.holds(&page));
        let has_moved = is_kept && self.remember(bookmark.clone()) && continues;
        let mut output = self.cut(&page, &bookmark, part).await;
        output.notes.extend(page.is_html_source().then(|| AUTO_IS_CHEAPER.into()));
        output.notes.extend(has_moved.then(|| TEXT_CHANGED.into()));
        Ok(output)
    }

    /// A model that asked for rendering need not say so again to read on, find, change format or
    /// follow a link to another route.
    fn goes_on_rendering(&self, part: &Part) -> bool {
        let Self { conversation, wanted, .. } = self;
        if !self.has_browser {
            return false;
        }
        if wanted.route.is_some() && conversation.has_rendered(wanted.pass.hop().url()) {
            return true;
        }
        let is_top = matches!(part, Part::Opening { fragment: None } | Part::Window { offset: 0 });
        let last = conversation.bookmark_in_any_format(&wanted.key().url);
        last.is_some_and(|last| last.key.render && !(is_top && last.key.format == wanted.format))
    }

    async fn version_for(&self, part: &Part) -> Result<(Page, Bookmark), FetchError> {
        let (wanted, key) = (&self.wanted, self.wanted.key());
        let own = self.conversation.bookmark(&key);
        if let Some(bookmark) = own.as_ref().filter(|_| part.continues())
            && let Some(page) = self.pages.at(bookmark, wanted).await
            // A `find` that is repeated after an error page is a retry.
            && (page.is_settled() || matches!(part, Part::Window { .. }))
        {
            return Ok((page, bookmark.clone()));
        }
        // Opening a page again asks whether it has changed, and turning to another format does not.
        let page = match self.conversation.bookmark_in_any_format(&key.url) {
            Some(other) if own.is_none() && other.key.render == key.render => {
                self.pages.beside(&other, wanted).await?
            }
            _ => self.pages.current(wanted).await?,
        };
        let bookmark = Bookmark::new(wanted.as_met_by(&page).key(), page.final_url(), page.hash());
        Ok((page, bookmark))
    }

    /// Makes the conversation's offsets count in this version. `true` if they had counted in another.
    fn remember(&self, bookmark: Bookmark) -> bool {
        let earlier = self.conversation.bookmark(&bookmark.key);
        let has_changed = earlier.is_some_and(|earlier| earlier.version != bookmark.version);
        self.conversation.keep(bookmark);
        has_changed
    }

    async fn cut(&self, page: &Page, bookmark: &Bookmark, part: Part) -> FetchOutput {
        match part {
            Part::Window { offset } => page.window(offset, self.window.chars),
            Part::Opening { fragment } => self.open(page, bookmark, fragment).await,
            Part::Excerpts { words } => find(page, &words, Room::RESULT).await.output,
            Part::Passages { words } => {
                let main = find(page, &words, Room::CALL).await;
                // One common word of several is no match either.
                let is_better = |full: &Findings| {
                    let is_only = main.output.matches.is_empty() && !full.output.matches.is_empty();
                    is_only || (full.share > 0.5 && full.share > main.share)
                };
                if main.share <= 0.5
                    && let Some(full) = self.full_page(page, bookmark).await
                    && let Some(found) =
                        Some(find(&full, &words, Room::CALL).await).filter(is_better)
                {
                    return self.taken_from(&full, found.output);
                }
                main.output
            }
        }
    }

    /// As in a browser, a redirect's fragment comes first.
    async fn open(
        &self,
        page: &Page,
        bookmark: &Bookmark,
        fragment: Option<String>,
    ) -> FetchOutput {
        let chars = self.window.chars;
        let landing = page.landing.as_ref().filter(|&landing| Some(landing) != fragment.as_ref());
        if let Some(landing) = landing
            && let Some(mut output) = section(page, landing, chars).await.filter(|it| it.offset > 0)
        {
            output.notes.push(REDIRECTED_HERE.into());
            return output;
        }
        if let Some(route) = &self.wanted.route {
            return open_route(page, route, chars).await;
        }
        let Some(fragment) = fragment else { return page.window(0, chars) };
        if let Some(output) = section(page, &fragment, chars).await {
            return output;
        }
        if let Some(full) = self.full_page(page, bookmark).await
            && let Some(output) = section(&full, &fragment, chars).await
        {
            return self.taken_from(&full, output);
        }
        page.off_thread(move |page, _| page.near_miss(&fragment, chars)).await
    }

    /// All of a page whose main content this is. If that fails, the main content must do.
    async fn full_page(&self, main: &Page, bookmark: &Bookmark) -> Option<Page> {
        let deadline = self.wanted.deadline.earlier_by(MARGIN);
        let wanted =
            (main.is_main_content() && main.is_settled()).then(|| self.wanted_in_full())?;
        let full = within_deadline(deadline, None, self.pages.beside(bookmark, &wanted)).await;
        full.ok().filter(Page::is_settled)
    }

    fn wanted_in_full(&self) -> Wanted {
        Wanted { format: Format::Full, ..self.wanted.clone() }
    }

    fn taken_from(&self, full: &Page, mut output: FetchOutput) -> FetchOutput {
        output.notes.push(FOUND_IN_FULL.into());
        let bookmark = Bookmark::new(self.wanted_in_full().key(), full.final_url(), full.hash());
        output.notes.extend(self.remember(bookmark).then(|| TEXT_CHANGED.into()));
        output
    }
}

/// The route chose the page, so it is no miss if it names no place in it.
async fn open_route(page: &Page, route: &AppRoute, chars: usize) -> FetchOutput {
    if let Some(place) = route.place()
        && let Some(output) = section(page, place, chars).await
    {
        return output;
    }
    page.window(0, chars)
}

async fn find(page: &Page, words: &str, room: Room) -> Findings {
    let words = words.to_owned();
    page.off_thread(move |page, is_wanted| page.find_while(&words, room, is_wanted)).await
}

async fn section(page: &Page, fragment: &str, chars: usize) -> Option<FetchOutput> {
    let fragment = fragment.to_owned();
    page.off_thread(move |page, _| page.section(&fragment, chars)).await
}
