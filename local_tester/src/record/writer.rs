//! Appends records to a file, and never replaces one unasked.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use serde::de::IgnoredAny;

use super::Record;

/// Where records go when no file is named.
const DEFAULT_FOLDER: &str = "records";
/// How every line that this program writes begins.
const RECORD_START: &[u8] = b"{\"version\":";

/// A record file, locked against other testers.
pub struct RecordWriter {
    file: File,
    path: PathBuf,
    /// Whether the last line lacks its end.
    owes_newline: bool,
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
            let path = Path::new(DEFAULT_FOLDER).join(format!("{stem}-{number:04}.jsonl"));
            match OpenOptions::new().append(true).create_new(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                opened => return Self::locked(opened, &path),
            }
        }
    }

    /// Creates `path`, which must not hold anything.
    pub fn create(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            bail!(
                "{} exists; continue it with --resume, replace it with --overwrite, or name another file",
                path.display()
            );
        }
        // Whatever else exists has nothing to lose: an empty file, or a device such as /dev/null.
        let mut options = OpenOptions::new();
        Self::open(path, options.append(true).create_new(!path.exists()))
    }

    /// Opens `path` to add to it, creating it if need be.
    pub fn append(path: &Path) -> Result<Self> {
        Self::open(path, OpenOptions::new().append(true).create(true))
    }

    /// Opens `path` and empties it.
    pub fn replace(path: &Path) -> Result<Self> {
        let writer = Self::append(path)?;
        if path.is_file() {
            writer
                .file
                .set_len(0)
                .with_context(|| writer.cannot_write())?;
        }
        Ok(writer)
    }

    fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::locked(
            fs::create_dir_all(folder).and_then(|()| options.open(path)),
            path,
        )
    }

    fn locked(opened: io::Result<File>, path: &Path) -> Result<Self> {
        let file = opened.with_context(|| format!("cannot write {}", path.display()))?;
        // A file system without locks is no reason to stop.
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another tester is writing {}", path.display());
        }
        Ok(Self {
            file,
            path: path.into(),
            owes_newline: false,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes a last line that a killed tester left half written, and tells whether there was one.
    pub fn remove_torn_line(&mut self) -> Result<bool> {
        let mut remove = || -> io::Result<bool> {
            let mut lines = BufReader::new(File::open(&self.path)?).split(b'\n');
            let (mut length, mut last) = (0, Vec::new());
            while let Some(line) = lines.next().transpose()? {
                length += line.len() as u64 + 1;
                last = line;
            }
            let is_open = length > self.file.metadata()?.len();
            let is_ours = last.starts_with(RECORD_START) || RECORD_START.starts_with(&last);
            let is_torn =
                is_open && is_ours && serde_json::from_slice::<IgnoredAny>(&last).is_err();
            if is_torn {
                self.file.set_len(length - 1 - last.len() as u64)?;
            }
            self.owes_newline = is_open && !is_torn;
            Ok(is_torn)
        };
        remove().with_context(|| self.cannot_write())
    }

    /// Appends a record in a single write, so that a kill can tear the last line at worst.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let mut line = Vec::new();
        line.extend(std::mem::take(&mut self.owes_newline).then_some(b'\n'));
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        self.file
            .write_all(&line)
            .with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
