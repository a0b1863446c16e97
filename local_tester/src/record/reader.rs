//! Reads record files a line at a time.

use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Record, VERSION};

/// Far above any real record, and small enough to keep memory bounded on any file.
const MAX_LINE_BYTES: u64 = 4 << 20;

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
        let mut file = files::open_text(path)?;
        let mut bytes = Vec::new();
        for line in 1.. {
            bytes.clear();
            let length = (&mut file)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)?;
            let text = bytes.trim_ascii();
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

/// Whether a line is meant as a record, of any version.
pub(super) fn is_record(line: &str) -> bool {
    let has_fields =
        |json: Value| ["version", "settings", "moves"].map(|name| json.get(name).is_some());
    serde_json::from_str(line).is_ok_and(|json| has_fields(json) == [true; 3])
}

fn parse(line: &[u8]) -> Result<Record, String> {
    let record = match serde_json::from_slice::<Record>(line) {
        Ok(record) if is_known(record.version.into()) => record,
        _ => parse_in_steps(line)?,
    };
    record.validate().map(|()| record)
}

/// The slow way, which finds the cause of a failure.
fn parse_in_steps(line: &[u8]) -> Result<Record, String> {
    let json: Value = serde_json::from_slice(line).map_err(|error| {
        if error.is_eof() {
            "the line is cut short".into()
        } else {
            format!("it is not JSON at column {}", error.column())
        }
    })?;
    match json["version"].as_u64() {
        Some(version) if !is_known(version) => Err(format!(
            "it has format version {version}, and this tester reads versions 1 to {VERSION}"
        )),
        _ => serde_json::from_value(json).map_err(|error| error.to_string()),
    }
}

fn is_known(version: u64) -> bool {
    (1..=VERSION.into()).contains(&version)
}
