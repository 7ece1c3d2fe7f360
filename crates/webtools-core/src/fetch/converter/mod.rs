//! The step from a downloaded body to text. It is public as [`crate::converter`].

mod images;
mod lanes;
mod local;
#[cfg(feature = "ocr")]
mod ocr;
mod process;
mod workers_ai;

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use async_trait::async_trait;
use bytes::Bytes;
pub(super) use images::WithImages;
pub use local::LocalConverter;
pub(super) use local::on_own_thread;
#[cfg(feature = "ocr")]
pub use ocr::OcrConverter;
pub use process::{DEFAULT_CHILD_MEMORY_BYTES, ProcessConverter, child};
use webtools_convert::{Converted, ErrorKind, Format, Kind};
pub use workers_ai::{WorkersAiConverter, WorkersAiConverterBuilder};

use crate::fetch::contract::{DEFAULT_TIMEOUT, FetchError, FetchErrorCode, PdfPage};
use crate::scope::Tenant;
use crate::{BuildError, Setting};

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

/// A body to convert. Clones share the bytes.
#[derive(Clone)]
#[non_exhaustive]
pub struct ConvertRequest {
    bytes: Bytes,
    /// The kind, beside the type that it was judged under, since a wrapper may change that.
    sniffed: OnceLock<(Option<String>, Kind)>,
    /// Whose turn in the queue it takes.
    pub(super) tenant: Tenant,
    /// Set by an [`OcrConverter`], for the converter that does the reading.
    #[cfg(feature = "ocr")]
    ocr: Option<webtools_convert::Tesseract>,
    /// The `Content-Type` header, with any charset.
    pub content_type: Option<String>,
    /// The final URL, with `#page=N` if the caller asked for a page of a PDF, or with the
    /// `#/route` of a rendered page.
    pub url: Option<String>,
    /// The form of the result.
    pub format: Format,
    /// Whether the body was cut at the size limit.
    pub truncated: bool,
    /// Whether this is a browser's copy of a page, with `hidden` on all that it did not show.
    pub rendered: bool,
    /// When the call ends.
    pub deadline: Instant,
}

impl ConvertRequest {
    /// A whole body of unknown type and origin, with the default format and timeout.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into().into(),
            sniffed: OnceLock::new(),
            tenant: None,
            #[cfg(feature = "ocr")]
            ocr: None,
            content_type: None,
            url: None,
            format: Format::Auto,
            truncated: false,
            rendered: false,
            deadline: Instant::now() + DEFAULT_TIMEOUT,
        }
    }

    /// A body whose kind was judged while it arrived.
    pub(super) fn sniffed(mut bytes: Vec<u8>, content_type: Option<String>, kind: Kind) -> Self {
        // It may be kept, and then counts by its length.
        bytes.shrink_to_fit();
        Self { sniffed: (content_type.clone(), kind).into(), content_type, ..Self::new(bytes) }
    }

    /// The body, after decompression.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What the body is, judged by its first bytes and its type.
    pub fn kind(&self) -> Kind {
        let sniff = || webtools_convert::sniff(&self.bytes, self.content_type.as_deref());
        let (judged_under, kind) =
            self.sniffed.get_or_init(|| (self.content_type.clone(), sniff()));
        if *judged_under == self.content_type { *kind } else { sniff() }
    }

    /// The page of a PDF, counted from 1, at which the caller wants to start.
    pub fn pdf_page(&self) -> Option<u32> {
        PdfPage::in_url(self.url.as_deref()?).map(|page| page.0)
    }

    fn is_image(&self) -> bool {
        self.kind() == Kind::Binary && webtools_convert::image_type(&self.bytes).is_some()
    }

    pub(crate) fn input(&self) -> webtools_convert::Input<'_> {
        let input = webtools_convert::Input::new(&self.bytes);
        #[cfg(feature = "ocr")]
        let input = input.ocr(self.ocr.as_ref());
        input
            .content_type(self.content_type.as_deref())
            .url(self.url.as_deref())
            .kind(self.kind())
            .first_page(self.pdf_page())
            .format(self.format)
            .truncated(self.truncated)
            .rendered(self.rendered)
            .deadline(self.deadline)
    }
}

impl fmt::Debug for ConvertRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input().fmt(f)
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
