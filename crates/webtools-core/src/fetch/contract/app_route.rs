//! The fragment by which an app's scripts choose a page.

use url::Url;

/// A fragment that looks like a path or a query, such as `/guide`, `!inbox` or `tab=2`. A plain
/// name is a place within one page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AppRoute(String);

impl AppRoute {
    pub(crate) fn of(url: &Url) -> Option<Self> {
        Self::in_fragment(url.fragment()?)
    }

    pub(in crate::fetch) fn in_fragment(fragment: &str) -> Option<Self> {
        // Browsers keep the text to highlight, after `:~:`, from scripts.
        let fragment = fragment.split(":~:").next()?;
        (fragment.starts_with('!') || fragment.contains(['/', '='])).then(|| Self(fragment.into()))
    }

    /// A page's URL, from one with no fragment.
    pub(crate) fn add_to(url: &str, route: Option<&Self>) -> String {
        route.map_or_else(|| url.to_owned(), |route| format!("{url}#{}", route.0))
    }

    /// The number of a spreadsheet's tab, from a fragment such as `gid=7&range=A1`.
    pub(in crate::fetch) fn sheet(&self) -> Option<u64> {
        self.0.split('&').find_map(|pair| pair.strip_prefix("gid=")?.parse().ok())
    }

    /// What may name a place in the route's page: `use` in `/guide#use` and in docsify's
    /// `/guide?id=use`, or all of Redoc's `tag/pets`.
    pub(in crate::fetch) fn place(&self) -> Option<&str> {
        let inner = self.0.split_once('#').or_else(|| self.0.split_once("?id="));
        let whole = Some(self.0.as_str()).filter(|route| !route.starts_with(['/', '!']));
        inner.map(|(_, place)| place).or(whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_are_told_from_places() {
        let cases = [
            ("install", None),
            ("method.drain", None),
            (":~:text=a/b", None),
            ("/guide", Some(None)),
            ("!inbox", Some(None)),
            ("/guide#use", Some(Some("use"))),
            ("/guide?id=use", Some(Some("use"))),
            ("tag/pets", Some(Some("tag/pets"))),
        ];
        for (fragment, expected) in cases {
            let route = AppRoute::in_fragment(fragment);
            assert_eq!(route.as_ref().map(AppRoute::place), expected, "{fragment}");
        }
    }
}
