//! Refusing a PDF whose streams inflate too far, before its parser holds them in memory.
//!
//! The parser's own limit is a gigabyte a stream. This check needs no parser, and so it cannot see
//! into encrypted streams or rarer filters; only a separate process bounds those.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use memchr::memmem;

use crate::documents::{limits, unpacks_past};
use crate::{Error, Input};

pub(super) fn check(input: &Input<'_>) -> Result<(), Error> {
    const KEYWORD: &[u8] = b"stream";
    let file_limit = limits::unpacked_bytes(input.bytes.len());
    let stream_limit = limits::pdf_stream_bytes(input.bytes.len());
    let mut total = 0;
    let mut previous = 0;
    for start in memmem::find_iter(input.bytes, KEYWORD) {
        let before = &input.bytes[previous..start];
        previous = start;
        if before.ends_with(b"end") || is_never_inflated(before) {
            continue;
        }
        input.checkpoint()?;
        let stream = input.bytes[start + KEYWORD.len()..].trim_ascii_start();
        let mut inflated = inflate(stream, stream_limit);
        // Filters can be stacked, each multiplying the last.
        while !inflated.is_empty() {
            total += inflated.len() as u64;
            if inflated.len() as u64 > stream_limit {
                return Err(unpacks_past(stream_limit));
            } else if total > file_limit {
                return Err(unpacks_past(file_limit));
            }
            inflated = inflate(&inflated, stream_limit);
        }
    }
    Ok(())
}

/// Pictures and attachments are rightly large, and reading text does not open them.
fn is_never_inflated(before_stream: &[u8]) -> bool {
    let dictionary = &before_stream[memmem::rfind(before_stream, b"obj").unwrap_or(0)..];
    let has = |name: &[u8]| memmem::find(dictionary, name).is_some();
    (has(b"/Image") && has(b"/Width")) || has(b"/EmbeddedFile")
}

fn inflate(stream: &[u8], limit: u64) -> Vec<u8> {
    let mut inflated = Vec::new();
    // An error means another filter, or damage. What came before it still counts.
    let _ = ZlibDecoder::new(stream).take(limit + 1).read_to_end(&mut inflated);
    inflated
}
