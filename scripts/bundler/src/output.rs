//! Saving the bundle, as it is or in a ZIP.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use files::{Kind, Output};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::print::SIGNATURE;

/// A ZIP is not compressed, so the signature shows in it too.
const BUNDLE: Kind = Kind {
    name: "a bundle",
    recognises: |start| start.contains(SIGNATURE),
};

pub struct Destination {
    output: Output,
    /// The name of the one file in a ZIP.
    member: Option<String>,
}

impl Destination {
    /// Refuses a bad path now, rather than after the compiler has run.
    pub fn new(path: &Path) -> Result<Self> {
        let is_zip = (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
        let source = path.with_extension("rs");
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            output: Output::new(path, BUNDLE)?,
            member: is_zip.then(|| name.into()),
        })
    }

    pub fn write(&self, text: &str) -> Result<()> {
        let Some(member) = &self.member else {
            return Ok(self.output.write(text)?);
        };
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        // With a fixed date, the same text gives the same bytes.
        let options = SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored)
            .last_modified_time(zip::DateTime::default());
        zip.start_file(member, options)?;
        zip.write_all(text.as_bytes())?;
        Ok(self.output.write(zip.finish()?.into_inner())?)
    }
}
