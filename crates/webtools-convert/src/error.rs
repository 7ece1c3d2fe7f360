//! Why a body could not be converted.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A failed conversion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// An image, an archive or another kind of body that has no text to read.
    Unsupported,
    /// The file is not a valid one of its format.
    Damaged,
    /// The file needs a password.
    Encrypted,
    /// Every page is a picture, with no text.
    Scanned,
    /// The body nests too deeply, or unpacks or expands past a limit.
    TooComplex,
    /// The deadline passed, or the caller cancelled.
    Interrupted,
}

impl Error {
    /// An error with a message for the operator.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
