//! The addresses that a page gives, made absolute and judged against its own.

use url::Url;

use crate::Input;
use crate::html::dom::Head;
use crate::metadata::LONGEST_ADDRESS;

/// Stands in for the address of a page that has none, so that its links can still be compared.
const NOWHERE: &str = "https://nowhere.invalid/";

pub(super) struct Addresses {
    base: Url,
    /// Where the page came from, and where it says that it belongs.
    own: Vec<Url>,
    pub canonical: Option<Address>,
}

#[derive(Clone)]
pub(super) struct Address {
    pub url: Url,
    /// The URL, or the address as written if it is relative to an unknown one.
    pub text: String,
}

impl Addresses {
    pub(super) fn new(head: &Head<'_>, input: &Input<'_>) -> Self {
        let own = input.url.clone().unwrap_or_else(|| Url::parse(NOWHERE).expect("a valid URL"));
        let declared = head.base.and_then(|base| own.join(&htmlize::unescape_attribute(base)).ok());
        let base = declared.filter(|base| !base.cannot_be_a_base()).unwrap_or_else(|| own.clone());
        let mut addresses = Self { base, own: vec![own], canonical: None };
        let links = head.links.iter().filter(|(rel, _)| rel.eq_ignore_ascii_case("canonical"));
        let mut declared = links.map(|(_, href)| *href).chain(head.meta("og:url"));
        // Careless templates name the front page on every page.
        let is_deep = input.url.as_ref().is_some_and(|url| url.path() != "/");
        let canonical = declared.find_map(|href| addresses.resolve(href));
        addresses.canonical = canonical.filter(|it| !(is_deep && is_front(&it.url)));
        addresses.own.extend(addresses.canonical.as_ref().map(|it| it.url.clone()));
        addresses
    }

    /// An attribute's value as the address of a web page, less any fragment.
    pub(super) fn resolve(&self, written: &str) -> Option<Address> {
        let written = htmlize::unescape_attribute(written.trim());
        let written = written.split('#').next().filter(|it| !it.is_empty())?;
        let url = self.base.join(written).ok()?;
        let is_web = matches!(url.scheme(), "http" | "https") && url.username().is_empty();
        let text = match url.as_str().starts_with(NOWHERE) {
            true => written.split_whitespace().collect::<Vec<_>>().join("%20"),
            false => url.to_string(),
        };
        (is_web && text.len() <= LONGEST_ADDRESS).then_some(Address { url, text })
    }

    /// Like [`Self::resolve`], for another page of the same site.
    pub(super) fn neighbour(&self, written: &str) -> Option<Address> {
        let address = self.resolve(written)?;
        let is_same_site = |own: &Url| site(own) == site(&address.url);
        let is_near = self.own.iter().chain([&self.base]).any(is_same_site) || self.is_unplaced();
        (is_near && !self.is_own(&address.url)).then_some(address)
    }

    /// Whether `url` is where the page came from. Its canonical address will not do, as that of a
    /// later page is often the first one's.
    pub(super) fn is_own(&self, url: &Url) -> bool {
        site(url) == site(&self.own[0]) && place(url) == place(&self.own[0])
    }

    pub(super) fn own(&self) -> &[Url] {
        &self.own
    }

    /// Whether a link leads to another page than this one.
    pub(super) fn leads_away(&self, written: &str) -> bool {
        let is_other = |it: Address| self.own.iter().all(|own| place(own) != place(&it.url));
        self.resolve(written).is_some_and(is_other)
    }

    /// Whether nothing says where the page is.
    pub(super) fn is_unplaced(&self) -> bool {
        self.own.iter().all(|own| own.as_str().starts_with(NOWHERE))
    }
}

fn site(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").or(host.strip_prefix("m.")).unwrap_or(host)
}

pub(super) fn place(url: &Url) -> (&str, Option<&str>) {
    (url.path().trim_end_matches('/'), url.query().filter(|query| !query.is_empty()))
}

pub(super) fn is_front(url: &Url) -> bool {
    place(url) == ("", None)
}
