//! Appends records to a file. What the file held stays as it is until there is a record to write.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use files::{Draft, Kind, Output};
use serde::de::IgnoredAny;

use super::reader::is_record;
use super::{DEFAULT_FOLDER, EXTENSION, Record};

/// How every line that this program writes begins.
const RECORD_START: &str = "{\"version\":";

const RECORDS: Kind = Kind {
    name: "a file of records",
    recognises: |start| start.lines().any(is_record) || is_torn(start),
};

/// A record file, locked against other testers.
pub struct RecordWriter {
    file: File,
    path: PathBuf,
    /// What the first record does to a file that holds something.
    pending: Option<Renewal>,
}

struct Renewal {
    output: Output,
    keeps_lines: bool,
    /// The games of a player that could not start, which may yet end the series with an error.
    held: Vec<u8>,
}

impl RecordWriter {
    /// Creates `records/STEM-NUMBER.jsonl`, numbered after those that are there.
    pub fn fresh(stem: &str) -> Result<Self> {
        let cannot = || format!("cannot create a record file in ./{DEFAULT_FOLDER}");
        fs::create_dir_all(DEFAULT_FOLDER).with_context(cannot)?;
        let numbers = fs::read_dir(DEFAULT_FOLDER)
            .with_context(cannot)?
            .filter_map(|entry| {
                let path = entry.ok()?.path();
                path.file_stem()?
                    .to_str()?
                    .strip_prefix(stem)?
                    .strip_prefix('-')?
                    .parse::<u32>()
                    .ok()
            });
        let mut number = u64::from(numbers.max().unwrap_or(0));
        loop {
            number += 1;
            let path = Path::new(DEFAULT_FOLDER).join(format!("{stem}-{number:04}.{EXTENSION}"));
            match OpenOptions::new().append(true).create_new(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                opened => return Self::locked(opened, &path),
            }
        }
    }

    /// Opens `path`, which must not hold anything.
    pub fn create(path: &Path) -> Result<Self> {
        let writer = Self::open(path)?;
        if writer.holds_anything() {
            bail!(
                "{} exists; continue it with --resume, replace it with --overwrite, or name another file",
                path.display()
            );
        }
        Ok(writer)
    }

    /// Opens `path` to add to its lines, which are written again in UTF-8, less a torn last one.
    pub fn resume(path: &Path) -> Result<Self> {
        Self::renew(path, true)
    }

    /// Opens `path` to replace its records.
    pub fn replace(path: &Path) -> Result<Self> {
        Self::renew(path, false)
    }

    fn renew(path: &Path, keeps_lines: bool) -> Result<Self> {
        let mut writer = Self::open(path)?;
        if writer.holds_anything() {
            writer.pending = Some(Renewal {
                output: Output::new(path, RECORDS)?,
                keeps_lines,
                held: Vec::new(),
            });
        }
        Ok(writer)
    }

    fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let open = |()| OpenOptions::new().append(true).create(true).open(path);
        Self::locked(fs::create_dir_all(folder).and_then(open), path)
    }

    fn locked(opened: io::Result<File>, path: &Path) -> Result<Self> {
        let file = opened.with_context(|| cannot_write(path))?;
        // A file system without locks is no reason to stop.
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another tester is writing {}", path.display());
        }
        Ok(Self {
            file,
            path: path.into(),
            pending: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A pipe or a device, such as /dev/null, holds nothing.
    pub fn holds_anything(&self) -> bool {
        (self.file.metadata()).is_ok_and(|file| file.is_file() && file.len() > 0)
    }

    /// Whether the file still has the records that it is to lose.
    pub fn has_old_records(&self) -> bool {
        (self.pending.as_ref()).is_some_and(|renewal| !renewal.keeps_lines)
    }

    /// Appends a record in a single write, so that a kill can tear the last line at worst.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        let Some(renewal) = &mut self.pending else {
            return (self.file.write_all(&line)).with_context(|| cannot_write(&self.path));
        };
        renewal.held.extend(line);
        if renewal.keeps_lines || record.false_start().is_none() {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the games that were held back, if there are any.
    pub fn flush(&mut self) -> Result<()> {
        let Some(renewal) = self.pending.as_ref().filter(|it| !it.held.is_empty()) else {
            return Ok(());
        };
        let cannot = || cannot_write(&self.path);
        let mut draft = renewal.output.draft()?;
        draft.as_file().try_lock().ok();
        if renewal.keeps_lines {
            copy_whole_lines(&self.path, &mut draft).with_context(cannot)?;
        }
        draft.write_all(&renewal.held).with_context(cannot)?;
        self.file = draft.commit()?;
        self.pending = None;
        Ok(())
    }
}

fn copy_whole_lines(path: &Path, draft: &mut Draft) -> io::Result<()> {
    let mut draft = io::BufWriter::new(draft);
    let mut lines = files::open_text(path)?.lines().peekable();
    while let Some(line) = lines.next().transpose()? {
        if lines.peek().is_some() || !is_torn(&line) {
            writeln!(draft, "{line}")?;
        }
    }
    draft.flush()
}

/// Whether it is the start of a record, as a killed tester leaves it.
fn is_torn(line: &str) -> bool {
    let is_ours = line.starts_with(RECORD_START) || RECORD_START.starts_with(line);
    is_ours && serde_json::from_str::<IgnoredAny>(line).is_err_and(|error| error.is_eof())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
