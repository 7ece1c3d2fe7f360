//! What only `format=full` gives, so that the other formats can say that it is there.

use std::collections::BTreeSet;

use crate::Format;

#[derive(Debug)]
pub(super) struct LeftOut {
    is_full: bool,
    kinds: BTreeSet<&'static str>,
}

impl LeftOut {
    pub(super) fn new(format: Format) -> Self {
        Self { is_full: format == Format::Full, kinds: BTreeSet::new() }
    }

    /// Whether something of this kind, such as `comments`, is to be given. If not, it is noted.
    pub(super) fn admits(&mut self, kind: &'static str) -> bool {
        if !self.is_full {
            self.kinds.insert(kind);
        }
        self.is_full
    }

    pub(super) fn note(self) -> Option<String> {
        let kinds = Vec::from_iter(self.kinds).join(", ");
        (!kinds.is_empty()).then(|| format!("format=full adds {kinds}"))
    }
}
