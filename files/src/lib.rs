//! How every command turns bytes into text, and how it writes a file.

mod output;
mod text;

pub use output::{Draft, Error, Kind, Output, is_same_file};
pub use text::{decode, open_text, read_text};
