//! PDF and Office documents to Markdown.

use crate::{Converted, Error, Input};

pub(crate) fn convert(_input: &Input<'_>) -> Result<Converted, Error> {
    Err(Error::unsupported("documents are recognised but not converted"))
}
