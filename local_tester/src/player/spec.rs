//! What the user wrote for a player, and the command that it stands for.

use std::collections::BTreeMap;
use std::env;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::Seat;
use super::build_hash::{BuildHash, has_code_extension};
use super::named_files::{Change, NamedFiles};
use crate::console::note;
use crate::record::Player;

pub const SEED_PLACEHOLDER: &str = "{seed}";
/// The most words that an unquoted path is looked for in.
const MAX_PATH_WORDS: usize = 8;
const INTERPRETERS: [&str; 11] = [
    "python", "pypy", "node", "java", "sh", "bash", "ruby", "perl", "lua", "dotnet", "mono",
];

/// The players that the tester has inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Builtin {
    /// Our bot; it takes the options of `pseudotonga`
    Bot,
    /// The server of a description, such as 'area^2*diagonal:first'
    Server,
    /// A reconstruction of the contest's three-ply server, to which a group is worth its area squared
    ServerSquares,
    /// The same, but a group is worth its area squared times its liberties
    ServerLiberties,
    /// The same, but a group is worth its area squared times the sides that face an empty cell
    ServerContacts,
    /// The same, but a group is worth its area squared times the sides that face anything but itself
    ServerBoundary,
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
    /// Our bot's first thought, but for `--slips` careless moves in a hundred
    Novice,
    /// Plays any empty cell
    Random,
}

impl Builtin {
    /// Whether it searches to a fixed depth and has no clock, like the contest's server.
    pub fn is_server(self) -> bool {
        match self {
            Self::Server
            | Self::ServerSquares
            | Self::ServerLiberties
            | Self::ServerContacts
            | Self::ServerBoundary
            | Self::ServerCubes
            | Self::ServerLogs
            | Self::ServerCapped
            | Self::Shallow => true,
            Self::Bot | Self::Classic | Self::Mcts | Self::Mirror | Self::Novice | Self::Random => {
                false
            }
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
    files: NamedFiles,
}

impl PlayerSpec {
    pub fn new(text: &str) -> Result<Self> {
        Self::resolve(text.trim()).with_context(|| format!("cannot start `{text}`"))
    }

    fn resolve(text: &str) -> Result<Self> {
        let mut arguments = shell_words::split(text)?;
        ensure!(!arguments.is_empty(), "the command is empty");
        check_unambiguous(text)?;
        let first = arguments.remove(0);
        let given = arguments.clone();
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
                let program = find_program(&first)?;
                check_script(&program, &arguments)?;
                program
            }
        };
        let build = BuildHash::new(&program, if builtin.is_some() { &[] } else { &arguments })?;
        Ok(Self {
            text: text.into(),
            builtin,
            files: NamedFiles::new(&given, &build, builtin.is_none()),
            build,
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
            memory_mb: None,
            files: self.files(),
        }
    }

    /// The hash of each file that its command names, but for those that it is known to write.
    pub fn files(&self) -> BTreeMap<String, String> {
        self.files.hashes()
    }

    /// Says that it has played a game through, so that any file that it writes has changed by now.
    pub fn settle(&self) {
        self.files.settle();
    }

    pub fn is_builtin(&self) -> bool {
        self.builtin.is_some()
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

    /// Fails if the program, or a file that it is given, is no longer the one that was hashed.
    pub fn check_unchanged(&self) -> Result<()> {
        ensure!(
            self.build.is_current(),
            "`{}` was rebuilt or removed during the run; the games before that are recorded",
            self.text
        );
        for change in self.files.changes() {
            match change {
                Change::Output(name) => note(format_args!(
                    "warning: {name} changed during the first game of `{}`, so it is taken for its output and no longer watched",
                    self.text
                )),
                Change::Input(name) => bail!(
                    "{name}, which is part of `{}`, changed during the run; the games before that are recorded (only a file named *.log may change)",
                    self.text
                ),
            }
        }
        Ok(())
    }

    pub(super) fn command(&self, seat: Seat) -> Command {
        let seed = seat.seed.to_string();
        let mut command = Command::new(&self.program);
        command.args(
            self.arguments
                .iter()
                .map(|word| word.replace(SEED_PLACEHOLDER, &seed)),
        );
        let is_untold =
            self.is_builtin() && seat.plain && !has_option(&self.arguments, "--time-ms");
        if let Some(limit) = seat.unusual_limit().filter(|_| is_untold) {
            command.args(["--time-ms", &limit.to_string()]);
        }
        command
    }
}

fn has_option(arguments: &[String], option: &str) -> bool {
    arguments
        .iter()
        .any(|word| word.split('=').next() == Some(option))
}

/// Refuses a command in which several unquoted words together are the path of a file.
fn check_unambiguous(text: &str) -> Result<()> {
    let unquoted = text.split(['\'', '"', '\\']).next().unwrap_or("");
    let gaps = unquoted.match_indices(' ').map(|(at, _)| at);
    let ends: Vec<usize> = gaps.chain([unquoted.len()]).collect();
    for word in 0..ends.len() {
        let start = if word == 0 { 0 } else { ends[word - 1] + 1 };
        for &end in ends[word + 1..].iter().take(MAX_PATH_WORDS) {
            let (before, path, after) = (&text[..start], &text[start..end], &text[end..]);
            let (first, rest) = path.split_once(' ').unwrap_or_default();
            ensure!(
                !Path::new(path).is_file(),
                "there is a file `{path}`, and a path with spaces needs quotes of its own, as in \"{before}'{path}'{after}\"; if separate words are meant, write \"{before}'{first}' {rest}{after}\""
            );
        }
    }
    Ok(())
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

fn find_program(word: &str) -> Result<PathBuf> {
    if let Ok(program) = which::which(word) {
        return Ok(program);
    }
    let path = PathBuf::from(word);
    if find_builtin(word).is_ok() {
        bail!("there is no such program; the built-in player is builtin:{word}");
    } else if !path.exists() {
        bail!("there is no program {word}");
    } else if word.contains('/') {
        bail!("{word} is not an executable file");
    }
    bail!("{word} is not on the PATH; write ./{word} for the file in this folder")
}
