//! Asks Optuna, which is a Python package, for the next values to try.

use std::env;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::parameter::{Parameter, Values};
use super::study::Trial;
use crate::console::note;

const REQUIREMENT: &str = "optuna>=4,<6";

pub struct Optuna {
    python: PathBuf,
}

impl Optuna {
    /// The user's own, or else a copy in the tester's cache, which is installed at first use.
    pub fn find() -> Result<Self> {
        let has_optuna = |python: &Path| output(python, &["-c", "import optuna"], None).is_ok();
        let python = which::which("python3").context("tuning needs python3 on the PATH")?;
        if has_optuna(&python) {
            return Ok(Self { python });
        }
        let cache = cache_folder()?;
        let lock = fs::create_dir_all(&cache).and_then(|()| File::open(&cache));
        let lock = lock.with_context(|| format!("cannot create {}", cache.display()))?;
        lock.lock()?;
        let folder = cache.join("optuna");
        let own = folder.join("bin/python");
        if !has_optuna(&own) {
            let folder = folder.to_string_lossy();
            note(format_args!("Installing Optuna with pip, into {folder}"));
            output(&python, &["-m", "venv", "--clear", &folder], None)
                .and_then(|_| output(&own, &["-m", "pip", "install", "-q", REQUIREMENT], None))
                .context("cannot install Optuna; a python3 that can import it will do as well")?;
        }
        Ok(Self { python: own })
    }

    pub fn suggest(&self, parameters: &[Parameter], trials: &[Trial]) -> Result<Values> {
        let mut question = tempfile::tempfile()?;
        let text = json!({"parameters": parameters, "trials": trials}).to_string();
        question.write_all(text.as_bytes())?;
        question.rewind()?;
        let script = ["-c", include_str!("suggest.py")];
        let answer = output(&self.python, &script, Some(question)).context("Optuna failed")?;
        let values: Values = serde_json::from_slice(&answer).context("Optuna gave no values")?;
        let rounded = |parameter @ Parameter { name, .. }: &Parameter| {
            let value = values.get(name).context("Optuna left out a value")?;
            Ok((name.clone(), parameter.rounded(*value)))
        };
        parameters.iter().map(rounded).collect()
    }
}

fn cache_folder() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = (named.filter(|folder| folder.is_absolute()))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache
        .context("there is no home folder")?
        .join("pseudotonga"))
}

fn output(python: &Path, arguments: &[&str], input: Option<File>) -> Result<Vec<u8>> {
    let done = Command::new(python)
        .args(arguments)
        // Python looks for modules in its folder first, and a bot may have a `random.py`.
        .current_dir("/")
        .stdin(input.map_or_else(Stdio::null, Stdio::from))
        .output()
        .with_context(|| format!("cannot run {}", python.display()))?;
    ensure!(
        done.status.success(),
        "{} ended with {}:\n{}",
        python.display(),
        done.status,
        String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).trim_end()
    );
    Ok(done.stdout)
}
