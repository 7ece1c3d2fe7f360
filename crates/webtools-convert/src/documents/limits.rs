//! How far a document may expand. `docs/documents.md` lists these for users.

/// A 2,500-page manual is under half of this.
pub(super) const OUTPUT_BYTES: usize = 20_000_000;

/// A book with a file for every picture has a few thousand.
pub(super) const ENTRIES: usize = 20_000;

/// Cells with a value in one workbook. The output limit is usually reached at about this many.
pub(super) const CELLS: usize = 3_000_000;

/// One page's drawing instructions, or one font. A whole CJK font is about 20 MB.
pub(super) const PDF_STREAM_BYTES: u64 = 32_000_000;

/// What a file of the given size may unpack to.
///
/// Office XML packs 10 to 30 times and deflate peaks at 1,000, so the ratio stops a bomb early
/// and leaves room for a large honest file.
pub(super) fn unpacked_bytes(file_bytes: usize) -> u64 {
    (file_bytes as u64).saturating_mul(100).clamp(50_000_000, 500_000_000)
}
