//! Turning a downloaded body into the text that a model reads.
//!
//! The default is [`LocalConverter`]. [`ProcessConverter`] keeps document parsers out of this
//! process, and [`WorkersAiConverter`] uses a service. Set one of those, or your own, with
//! [`WebFetchBuilder::converter`](crate::fetch::WebFetchBuilder::converter).

mod images;
mod local;
#[cfg(feature = "ocr")]
mod ocr;
mod process;
mod request;
mod style_sheets;
mod workers_ai;

use std::sync::Arc;

use async_trait::async_trait;
pub(crate) use images::WithImages;
pub use local::LocalConverter;
#[cfg(feature = "ocr")]
pub use ocr::OcrConverter;
pub use process::ProcessConverter;
pub use request::ConvertRequest;
pub(crate) use style_sheets::StyleSheets;
use webtools_convert::ErrorKind;
pub use webtools_convert::{Cancel, Converted, Definition, HeadingSpan, Kind, Link, Structure};
pub use workers_ai::{WorkersAiConverter, WorkersAiConverterBuilder};

use crate::error::{FetchError, FetchErrorCode};
use crate::setting::{BuildError, Setting};

/// Converts one body. To handle some types yourself, hold a [`LocalConverter`] and pass it the rest.
#[async_trait]
pub trait Converter: Send + Sync + 'static {
    /// Gives the content, title, notes and anchors. The future is dropped when the call is
    /// cancelled or its deadline passes.
    async fn convert(&self, request: ConvertRequest) -> Result<Converted, FetchError>;

    /// Whether it takes PNG, JPEG, GIF and WebP images. If not, they are refused before they are
    /// downloaded. A wrapper passes this on.
    fn takes_images(&self) -> bool {
        false
    }

    /// Names the converter, with any setting that changes its text. Through a
    /// [store](crate::store), tools share pages only if theirs are the same. The default is the
    /// type's name, and a wrapper adds that of what it wraps.
    fn identity(&self) -> String {
        std::any::type_name::<Self>().to_owned()
    }

    /// Called when the tool is built. A wrapper passes this on.
    ///
    /// # Errors
    ///
    /// The converter cannot work, and the message says what to change.
    fn check_setup(&self) -> Result<(), BuildError> {
        Ok(())
    }
}

#[async_trait]
impl<C: Converter + ?Sized> Converter for Arc<C> {
    async fn convert(&self, request: ConvertRequest) -> Result<Converted, FetchError> {
        (**self).convert(request).await
    }

    fn takes_images(&self) -> bool {
        (**self).takes_images()
    }

    fn identity(&self) -> String {
        (**self).identity()
    }

    fn check_setup(&self) -> Result<(), BuildError> {
        (**self).check_setup()
    }
}

impl From<webtools_convert::Error> for FetchError {
    fn from(error: webtools_convert::Error) -> Self {
        let coded = |code| Self::new(code, error.to_string());
        let failed = |reason| coded(FetchErrorCode::ConversionFailed).with_reason(reason);
        match error.kind() {
            ErrorKind::Unsupported => coded(FetchErrorCode::UnsupportedContentType),
            ErrorKind::Interrupted => coded(FetchErrorCode::Timeout).with_setting(Setting::Timeout),
            ErrorKind::Encrypted => failed("the file is encrypted and needs a password"),
            ErrorKind::Scanned => {
                failed("the file is scanned, so its pages have no text").with_setting(Setting::Ocr)
            }
            ErrorKind::TooComplex => failed("the content is too large or too deeply nested"),
            _ => failed("the file is damaged"),
        }
    }
}
