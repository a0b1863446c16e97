//! Reads record files a line at a time.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Record, VERSION};

/// Far above any real record, and small enough to keep memory bounded on any file.
const MAX_LINE_BYTES: u64 = 4 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line that holds no usable record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damaged {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, line, reason) = (self.path.display(), self.line, &self.reason);
        write!(f, "{path}, line {line}: damaged record: {reason}")
    }
}

/// Hands each line of a file to `visit`, as a checked record or as damage. Blank lines are skipped.
pub fn read_records(path: &Path, mut visit: impl FnMut(Result<Record, Damaged>)) -> Result<()> {
    let mut read = || -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut bytes = Vec::new();
        for line in 1.. {
            bytes.clear();
            let length = (&mut file)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)?;
            let text = bytes
                .strip_prefix(BYTE_ORDER_MARK)
                .unwrap_or(&bytes)
                .trim_ascii();
            let parsed = if length == 0 {
                break;
            } else if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                file.skip_until(b'\n')?;
                Err(format!("the line is over {} MB long", MAX_LINE_BYTES >> 20))
            } else if text.is_empty() {
                continue;
            } else {
                parse(text)
            };
            visit(parsed.map_err(|reason| Damaged {
                path: path.into(),
                line,
                reason,
            }));
        }
        Ok(())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn parse(line: &[u8]) -> Result<Record, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice::<Record>(line) {
        Ok(record) if record.version == VERSION => record.validate().map(|()| record),
        parsed => Err(match (serde_json::from_slice(line), parsed) {
            (Ok(Versioned { version }), _) if version != VERSION => {
                format!("it has format version {version}, and this tester reads version {VERSION}")
            }
            (_, Err(error)) if !error.is_eof() => {
                error.to_string().replace("line 1 column", "column")
            }
            _ => "the line is cut short".into(),
        }),
    }
}
