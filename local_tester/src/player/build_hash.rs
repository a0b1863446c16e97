//! Tells one build of a player from another.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

/// Files that an interpreter runs.
const CODE_EXTENSIONS: [&str; 14] = [
    "py", "pyc", "jar", "class", "java", "js", "mjs", "ts", "sh", "rb", "pl", "lua", "dll", "exe",
];

/// What changes whenever a file is written or replaced.
type Stamp = [i64; 4];

/// The hash of a program together with the scripts and programs among its arguments.
#[derive(Debug)]
pub struct BuildHash {
    files: Vec<PathBuf>,
    hash: u64,
    /// Saves hashing again before and after every game.
    stamps: Mutex<Vec<Option<Stamp>>>,
}

impl BuildHash {
    pub fn new(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let candidates = arguments
            .iter()
            .flat_map(|word| [word.into(), format!("{word}.class").into()]);
        let mut files = vec![program.to_owned()];
        files.extend(candidates.filter(|path: &PathBuf| is_code(path)));
        Ok(Self {
            stamps: Mutex::new(stamps(&files)),
            hash: hash(&files)?,
            files,
        })
    }

    pub fn covers(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        self.files.iter().any(|file| real(file) == real(path))
    }

    /// Whether the files still have the contents that were hashed.
    pub fn is_current(&self) -> bool {
        let now = stamps(&self.files);
        let mut known = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        let same = *known == now || hash(&self.files).is_ok_and(|hash| hash == self.hash);
        if same {
            *known = now;
        }
        same
    }
}

impl fmt::Display for BuildHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.hash)
    }
}

pub fn has_code_extension(path: &Path) -> bool {
    CODE_EXTENSIONS
        .iter()
        .any(|&code| path.extension() == Some(code.as_ref()))
}

pub fn is_code(path: &Path) -> bool {
    fs::metadata(path)
        .is_ok_and(|file| file.is_file() && (has_code_extension(path) || file.mode() & 0o111 != 0))
}

fn stamps(files: &[PathBuf]) -> Vec<Option<Stamp>> {
    let stamp = |file: fs::Metadata| {
        [
            file.ino() as i64,
            file.size() as i64,
            file.ctime(),
            file.ctime_nsec(),
        ]
    };
    files
        .iter()
        .map(|path| fs::metadata(path).ok().map(stamp))
        .collect()
}

fn hash(files: &[PathBuf]) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    for path in files {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        if path.extension() == Some("jar".as_ref()) {
            for (name, checksum) in jar_entries(file)? {
                hasher.update(name.as_bytes());
                hasher.update(&checksum.to_le_bytes());
            }
        } else {
            io::copy(&mut file, &mut hasher)?;
        }
    }
    Ok(hasher.digest())
}

/// A jar also holds the time at which it was built, which makes no other player of it.
fn jar_entries(jar: BufReader<File>) -> io::Result<BTreeMap<String, u32>> {
    let mut jar = ZipArchive::new(jar)?;
    let count = jar.len();
    let entry = |index| {
        let entry = jar.by_index_raw(index)?;
        Ok((entry.name().to_owned(), entry.crc32()))
    };
    (0..count).map(entry).collect()
}
