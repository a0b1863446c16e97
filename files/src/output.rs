//! Writes a file so that it holds either all of the new or all of the old.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

/// How much of an existing file decides its kind.
const START_BYTES: usize = 1 << 16;
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What a command writes, and so may replace.
#[derive(Clone, Copy)]
pub struct Kind {
    /// For "FILE exists and is not ...", as in `a file of scores`.
    pub name: &'static str,
    /// Judges a file that is not blank by its first 64 KiB, cut at the end of a line if it has one.
    pub recognises: fn(&str) -> bool,
}

/// Why a file was not written. It is as it was.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file holds something else, which would be lost.
    #[error("{0} exists and is not {1}; name another file")]
    OtherKind(PathBuf, &'static str),
    /// The command has another use for the file.
    #[error("{0} is also in use as {1}; name another file")]
    InUse(PathBuf, PathBuf),
    /// The system refused.
    #[error("cannot write {0}")]
    Io(PathBuf, #[source] io::Error),
}

/// A file that a command is going to write.
///
/// An ordinary file is replaced in one step, and keeps its permissions and the symbolic links to
/// it. A pipe, a device or the program's own standard output has nothing to lose and is written to.
#[derive(Clone)]
pub struct Output {
    path: PathBuf,
    kind: Kind,
}

impl Output {
    /// Makes sure, before any work is done, that the file can be written. Only its folder is created.
    pub fn new(path: &Path, kind: Kind) -> Result<Self, Error> {
        let output = Self {
            path: path.into(),
            kind,
        };
        // To open a pipe and close it would end its reader's input.
        if !output.is_pipe_or_device() {
            output.draft()?;
        }
        Ok(output)
    }

    /// Refuses a file that is also one of `others`, such as the command's inputs, by any name.
    pub fn apart_from(
        self,
        others: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        let mut others = others.into_iter();
        match others.find(|other| is_same_file(&self.path, other.as_ref())) {
            Some(other) => Err(Error::InUse(self.path, other.as_ref().into())),
            None => Ok(self),
        }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the file with `contents`, or as it was.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        let mut draft = self.draft()?;
        (draft.write_all(contents.as_ref())).map_err(|error| self.failed(error))?;
        draft.commit().map(drop)
    }

    /// Begins contents that come in pieces.
    pub fn draft(&self) -> Result<Draft, Error> {
        let failed = |error| self.failed(error);
        let (file, replacement) = match self.stream().map_err(failed)? {
            Some(stream) => (stream, None),
            None if self.holds_other_kind().map_err(failed)? => {
                return Err(Error::OtherKind(self.path.clone(), self.kind.name));
            }
            None => {
                let (file, replacement) = Replacement::begin(&self.path).map_err(failed)?;
                (file, Some(replacement))
            }
        };
        Ok(Draft {
            output: self.clone(),
            file,
            replacement,
        })
    }

    fn is_pipe_or_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|entry| !entry.is_file() && !entry.is_dir())
    }

    /// The open file, if it is one that is written to and not replaced.
    fn stream(&self) -> io::Result<Option<File>> {
        if self.is_pipe_or_device() {
            return File::options().append(true).open(&self.path).map(Some);
        }
        // The shell may have sent `/dev/stdout` to an ordinary file.
        let Ok(file) = Handle::from_path(&self.path) else {
            return Ok(None);
        };
        let mut own = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        own.find(|stream| *stream == file)
            .map(|stream| stream.as_file().try_clone())
            .transpose()
    }

    fn holds_other_kind(&self) -> io::Result<bool> {
        // For writing too, since a rename would pass over a file's write protection.
        let file = match File::options().read(true).write(true).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            file => file?,
        };
        let mut start = Vec::new();
        (crate::decode(file).take(START_BYTES as u64)).read_to_end(&mut start)?;
        let is_whole = start.len() < START_BYTES;
        let start = String::from_utf8_lossy(&start);
        let end = start.rfind('\n').filter(|_| !is_whole);
        let is_blank = is_whole && start.trim().is_empty();
        Ok(!is_blank && !(self.kind.recognises)(&start[..end.unwrap_or(start.len())]))
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::Io(self.path.clone(), error)
    }
}

/// New contents, unbuffered. Dropped without [`Draft::commit`], they leave no trace.
pub struct Draft {
    output: Output,
    file: File,
    /// A stream has none.
    replacement: Option<Replacement>,
}

impl Draft {
    /// The new file, for a caller that must lock it before others can see it.
    pub fn as_file(&self) -> &File {
        &self.file
    }

    /// Puts the contents in the file's place. What is written to the result is added to them.
    pub fn commit(self) -> Result<File, Error> {
        if let Some(replacement) = self.replacement {
            (replacement.finish(&self.file)).map_err(|error| self.output.failed(error))?;
        }
        Ok(self.file)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A hidden file beside the one whose place it will take.
struct Replacement {
    hidden: TempPath,
    target: PathBuf,
}

impl Replacement {
    fn begin(path: &Path) -> io::Result<(File, Self)> {
        if path.to_string_lossy().ends_with(path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        let target = resolved(path)?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        // Not `tempfile_in`, whose files are private to their owner.
        let create = |path: &Path| File::options().append(true).create_new(true).open(path);
        let draft = tempfile::Builder::new().make_in(folder, create)?;
        let (file, hidden) = draft.into_parts();
        if let Ok(old) = fs::metadata(&target) {
            file.set_permissions(old.permissions())?;
        }
        Ok((file, Self { hidden, target }))
    }

    fn finish(self, file: &File) -> io::Result<()> {
        // A power cut must not cost both the old and the new.
        if self.target.exists() {
            file.sync_all()?;
        }
        Ok(self.hidden.persist(self.target)?)
    }
}

/// Whether two paths name one ordinary file, or will once it is created.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.exists() {
        one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
    } else {
        matches!((resolved(one), resolved(other)), (Ok(one), Ok(other)) if one == other)
    }
}

/// Where the links in a path lead, even if nothing is there yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link) = path.read_link() else { break };
        path.pop();
        path.push(link);
    }
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    Ok(match (folder, path.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => path,
    })
}
