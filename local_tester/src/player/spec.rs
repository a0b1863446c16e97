//! What the user wrote for a player, and the command that it stands for.

use std::env;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::build_hash::{BuildHash, has_code_extension};
use crate::record::Player;

const SEED_PLACEHOLDER: &str = "{seed}";
const INTERPRETERS: [&str; 11] = [
    "python", "pypy", "node", "java", "sh", "bash", "ruby", "perl", "lua", "dotnet", "mono",
];

/// The players that the tester has inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Builtin {
    /// Our bot; it takes the options of `pseudotonga`
    Bot,
    /// A reconstruction of the contest's three-ply server, to which a group is worth its area squared
    ServerSquares,
    /// The same, but a group is worth its area squared times its liberties
    ServerLiberties,
    /// The same, but a group is worth its area cubed
    ServerCubes,
    /// The same, but a group is worth its area squared times log2(2 + liberties)
    ServerLogs,
    /// The same, but a group is worth its area squared times its liberties, of which 8 count at most
    ServerCapped,
    /// A player of two to four plies whose evaluation is drawn from the seed and the size
    Shallow,
    /// A reconstruction of the alpha-beta design that came 18th in the contest
    Classic,
    /// Monte Carlo tree search with all-moves-as-first values
    Mcts,
    /// Answers each move with its image through the centre
    Mirror,
    /// Plays any empty cell
    Random,
}

impl Builtin {
    /// Whether it searches to a fixed depth and has no clock, like the contest's server.
    fn is_server(self) -> bool {
        match self {
            Self::ServerSquares
            | Self::ServerLiberties
            | Self::ServerCubes
            | Self::ServerLogs
            | Self::ServerCapped
            | Self::Shallow => true,
            Self::Bot | Self::Classic | Self::Mcts | Self::Mirror | Self::Random => false,
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// A command line or `builtin:NAME [OPTIONS]`, whose program has been found and hashed.
#[derive(Debug)]
pub struct PlayerSpec {
    text: String,
    builtin: Option<Builtin>,
    program: PathBuf,
    arguments: Vec<String>,
    build: BuildHash,
}

impl PlayerSpec {
    pub fn new(text: &str) -> Result<Self> {
        Self::resolve(text.trim()).with_context(|| format!("cannot start `{text}`"))
    }

    fn resolve(text: &str) -> Result<Self> {
        let mut arguments = shell_words::split(text)?;
        ensure!(!arguments.is_empty(), "the command is empty");
        let first = arguments.remove(0);
        let builtin = first
            .strip_prefix("builtin:")
            .map(find_builtin)
            .transpose()?;
        let program = match builtin {
            Some(builtin) => {
                if !has_option(&arguments, "--seed") {
                    arguments.splice(..0, ["--seed".into(), SEED_PLACEHOLDER.into()]);
                }
                arguments.splice(..0, ["player".into(), builtin.to_string()]);
                env::current_exe()?
            }
            None => {
                let program = find_program(&first, text)?;
                check_script(&program, &arguments)?;
                program
            }
        };
        Ok(Self {
            text: text.into(),
            builtin,
            build: BuildHash::new(&program, if builtin.is_some() { &[] } else { &arguments })?,
            program,
            arguments,
        })
    }

    /// The player as the user wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The player for a record, with `limit_ms` unless it is a server, which has no clock.
    pub fn player(&self, limit_ms: u64) -> Player {
        let is_server = self.builtin.is_some_and(Builtin::is_server);
        Player {
            name: self.text.clone(),
            command: self.text.clone(),
            hash: self.build.to_string(),
            limit_ms: (!is_server).then_some(limit_ms),
        }
    }

    /// Whether it is a built-in that counts nodes or plies, and ignores the clock.
    pub fn has_fixed_work(&self) -> bool {
        self.builtin.is_some()
            && (has_option(&self.arguments, "--nodes") || has_option(&self.arguments, "--depth"))
    }

    /// Whether an exit before the first move means that the command itself is wrong: a built-in
    /// has refused its options, or a shell or the loader has not found what to run.
    pub fn failed_to_start(&self, exit_code: i32) -> bool {
        matches!((self.builtin, exit_code), (Some(_), 2) | (None, 126 | 127))
    }

    /// Fails if the program is no longer the one that was hashed.
    pub fn check_unchanged(&self) -> Result<()> {
        ensure!(
            self.build.is_current(),
            "`{}` was rebuilt or removed during the run; the games before that are recorded",
            self.text
        );
        Ok(())
    }

    pub(super) fn command(&self, seed: u64) -> Command {
        let seed = seed.to_string();
        let mut command = Command::new(&self.program);
        command.args(
            self.arguments
                .iter()
                .map(|word| word.replace(SEED_PLACEHOLDER, &seed)),
        );
        command
    }
}

fn has_option(arguments: &[String], option: &str) -> bool {
    arguments
        .iter()
        .any(|word| word.split('=').next() == Some(option))
}

/// An interpreter starts well enough without its script, and then fails every game.
fn check_script(program: &Path, arguments: &[String]) -> Result<()> {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let is_interpreter =
        INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    let operand = arguments.iter().find(|word| !word.starts_with('-'));
    if let Some(word) = operand.filter(|word| is_interpreter && !word.contains([' ', '{'])) {
        let script = Path::new(word);
        ensure!(
            script.exists() || !has_code_extension(script),
            "there is no file {word}"
        );
    }
    Ok(())
}

fn find_builtin(name: &str) -> Result<Builtin> {
    Builtin::from_str(name, false).map_err(|_| {
        let names: Vec<_> = Builtin::value_variants()
            .iter()
            .map(Builtin::to_string)
            .collect();
        anyhow!("the built-in players are {}", names.join(", "))
    })
}

fn find_program(word: &str, whole_text: &str) -> Result<PathBuf> {
    if let Ok(program) = which::which(word) {
        return Ok(program);
    }
    let path = PathBuf::from(word);
    if word != whole_text && PathBuf::from(whole_text).is_file() {
        bail!("a path with spaces needs quotes of its own, as in \"'{whole_text}'\"");
    } else if find_builtin(word).is_ok() {
        bail!("there is no such program; the built-in player is builtin:{word}");
    } else if !path.exists() {
        bail!("there is no program {word}");
    } else if word.contains('/') {
        bail!("{word} is not an executable file");
    }
    bail!("{word} is not on the PATH; write ./{word} for the file in this folder")
}
