//! The names in the data that a page carries for its scripts.

use crate::metadata::words::Words;

/// Words in the names of fields that serve the site's program, or are the same on all its pages.
pub(in crate::html) static PLUMBING: Words = Words::new(
    "config configuration settings env runtime build manifest chunks assets webpack routes router \
     locale locales translation translations intl dictionary lng nav navigation menu footer \
     cookie cookies consent analytics tracking experiments flags theme styles style css class \
     classname seo token nonce csrf id ids uuid guid key hash slug typename template icon image \
     images thumbnail width height color variant layout uid pid aria found error errors forbidden \
     unauthorized",
);
/// Words in the names of the globals and attributes that hold a page's state.
pub(in crate::html) static STATE: Words = Words::new(
    "state data props store context initial preload preloads preloaded apollo nuxt payload model content page \
     post article product",
);
pub(in crate::html) static TITLES: Words =
    Words::new("title name headline heading question subject text");
/// Elements of React's that hold no text of the page's own.
pub(in crate::html) static UNREAD_TAGS: Words =
    Words::new("meta link script style svg nav footer title");
