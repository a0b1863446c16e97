//! Bytes in, text out.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Streams UTF-8, or UTF-16 with a byte-order mark, as valid UTF-8 without the mark.
///
/// A byte that is neither becomes U+FFFD.
pub fn decode<R: Read>(bytes: R) -> impl BufRead + use<R> {
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes);
    BufReader::new(text)
}

/// Streams a file through [`decode`].
pub fn open_text(path: &Path) -> io::Result<impl BufRead + use<>> {
    File::open(path).map(decode)
}

/// Reads a whole file through [`decode`].
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(open_text(path)?)
}
