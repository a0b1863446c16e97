//! The record file of the event in play, and what it holds so far.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::console::{counted, note};
use crate::record::{Mode, Player, Record, RecordWriter, Run, RunTag, read_records};
use crate::referee::{Fixture, Lineup};
use crate::runner::Ending;
use crate::stats::Event;

/// Where the records go.
#[derive(Args, Default)]
pub struct JournalArgs {
    /// The record file [default: a fresh one in ./records]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play only the games that the record file lacks
    #[arg(long, requires = "out")]
    resume: bool,
    /// Replace the records in the file, once there is a game to record
    #[arg(long, requires = "out", conflicts_with = "resume")]
    overwrite: bool,
}

impl JournalArgs {
    pub fn out(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// The file that is to be continued.
    pub fn resumed(&self) -> Option<&Path> {
        self.out().filter(|_| self.resume)
    }
}

/// The fixtures that a resumed file already holds.
pub type Played = HashSet<Fixture>;

pub struct Journal {
    writer: RecordWriter,
    pub event: Event,
    /// That of the command that began the file. One that was begun in version 1 has none.
    tag: Option<RunTag>,
    /// Whether the user chose the file, and so knows where it is.
    is_named: bool,
    overwrites: bool,
}

impl Journal {
    /// `stem` names a fresh file. A resumed one keeps its own `tag`.
    pub fn open(
        args: &JournalArgs,
        lineup: &Lineup,
        stem: &str,
        tag: RunTag,
    ) -> Result<(Self, Played)> {
        let writer = match &args.out {
            None => RecordWriter::fresh(stem)?,
            Some(path) if args.resume => RecordWriter::resume(path)?,
            Some(path) if args.overwrite => RecordWriter::replace(path)?,
            Some(path) => RecordWriter::create(path)?,
        };
        let mut journal = Self {
            writer,
            event: Event::new(lineup.settings.clone(), lineup.players.clone()),
            tag: Some(tag.clone()),
            is_named: args.out.is_some(),
            overwrites: args.overwrite,
        };
        let mut played = Played::new();
        if args.resume && journal.writer.holds_anything() {
            let cannot = format!("cannot resume {}", journal.path().display());
            played = journal.read_back().context(cannot.clone())?;
            check_naming(journal.tag.as_ref(), &tag).context(cannot)?;
        }
        if lineup.settings.mode == Mode::Contest {
            let file = Some(journal.path()).filter(|path| path.is_file());
            let place = file.unwrap_or(stem.as_ref());
            journal.event.run = Some(Run::new(journal.tag.as_ref(), place));
        }
        Ok((journal, played))
    }

    pub fn path(&self) -> &Path {
        self.writer.path()
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        // Which of a player's files are its output is learnt in play. The first record decides.
        if self.event.is_empty() {
            self.event.players.clone_from(&record.players);
        }
        let record = Record {
            run: self.tag.clone(),
            players: self.event.players.clone(),
            ..record.clone()
        };
        self.writer.write(&record)?;
        self.event.add(&record);
        Ok(())
    }

    /// Ends a series that met no error. Tells where the records are, or how to go on.
    pub fn sign_off(&mut self, ending: Ending) -> Result<()> {
        if ending == Ending::Finished {
            self.writer.flush()?;
        }
        self.event.warnings().for_each(note);
        let path = self.path().to_string_lossy();
        match ending {
            _ if !self.path().is_file() => {}
            Ending::Finished if self.is_named || self.event.is_empty() => {}
            Ending::Finished => note(format_args!("Records: {path}")),
            Ending::Interrupted if self.event.is_empty() || self.writer.has_old_records() => {
                note("Interrupted before a game was recorded.")
            }
            Ending::Interrupted => note(format_args!(
                "Interrupted. To play the rest, repeat the command{} with --resume --out {}",
                if self.overwrites {
                    " without --overwrite, and"
                } else {
                    ""
                },
                shell_words::quote(&path)
            )),
        }
        Ok(())
    }

    fn read_back(&mut self) -> Result<Played> {
        let path = self.path().to_owned();
        let (mut played, mut stranger) = (Played::new(), None);
        let (mut first_damage, mut damaged_lines) = (None, 0);
        read_records(&path, |line| match line {
            Ok(record) if self.adopts(&record) => {
                self.event.add(&record);
                played.insert(Fixture::from(&record));
            }
            Ok(record) => stranger = Some(record),
            Err(damaged) => {
                damaged_lines += 1;
                first_damage.get_or_insert(damaged);
            }
        })?;
        if let Some(record) = stranger {
            bail!(self.difference(&record));
        }
        if let Some(first) = first_damage {
            let lines = counted(damaged_lines, "line");
            note(format_args!(
                "warning: {lines} skipped; the first is {first}"
            ));
        }
        Ok(played)
    }

    /// Whether a record is of this event. The first one may know of fewer files than the players name.
    fn adopts(&mut self, record: &Record) -> bool {
        let pairs = || record.players.iter().zip(&self.event.players);
        let is_alike = record.settings == self.event.settings
            && record.players.len() == self.event.players.len()
            && pairs().all(|(then, now)| is_still(then, now));
        if is_alike && self.event.is_empty() {
            for (then, now) in pairs() {
                for name in now
                    .files
                    .keys()
                    .filter(|&name| !then.files.contains_key(name))
                {
                    note(format_args!(
                        "warning: the records have no hash of {name}; if `{}` reads it, make sure that it has not changed",
                        now.label()
                    ));
                }
            }
            self.event.players.clone_from(&record.players);
            self.tag.clone_from(&record.run);
        }
        let mut players = record.players.iter().zip(&self.event.players);
        is_alike && players.all(|(then, now)| then.files == now.files) && self.is_same_run(record)
    }

    /// The shards of a run may have been gathered in one file.
    fn is_same_run(&self, record: &Record) -> bool {
        let bond = |tag: &RunTag| tag.shard.as_ref().map_or(&tag.id, |it| &it.plan).clone();
        record.settings.mode != Mode::Contest
            || record.run.as_ref().map(bond) == self.tag.as_ref().map(bond)
    }

    /// Why a record is not of this event.
    fn difference(&self, record: &Record) -> String {
        let changed = record
            .players
            .iter()
            .zip(&self.event.players)
            .find(|(then, now)| !is_still(then, now));
        match changed {
            Some((then, now)) if then.command != now.command => {
                format!(
                    "its games had the command `{}`, not `{}`",
                    then.command, now.command
                )
            }
            Some((then, now)) if then.name != now.name => {
                format!(
                    "its games had the player `{}`, not `{}`",
                    then.name, now.name
                )
            }
            Some((then, now)) if then.identity().hash != now.identity().hash => {
                format!(
                    "`{}` has been rebuilt since (its hash was {} and is {})",
                    now.name, then.hash, now.hash
                )
            }
            Some((then, now)) => match changed_file(then, now) {
                Some(name) => format!("{name}, which is part of `{}`, has changed", now.name),
                None if then.limit_ms != now.limit_ms => {
                    format!("`{}` had another time limit", now.name)
                }
                None => format!("`{}` had another memory limit", now.name),
            },
            None if record.settings != self.event.settings => {
                format!("its games had other settings: {}", record.settings)
            }
            None if record.players.len() != self.event.players.len() => {
                format!("its games had {} players", record.players.len())
            }
            None if !self.is_same_run(record) => "it holds more than one run".into(),
            None => "its games differ in the files that their players name".into(),
        }
    }
}

/// A resume need not repeat the name and the comment, and cannot change them.
fn check_naming(then: Option<&RunTag>, now: &RunTag) -> Result<()> {
    let of = |tag: &RunTag| [tag.name.clone(), tag.comment.clone()];
    let pairs = then.map(of).unwrap_or_default().into_iter().zip(of(now));
    for (flag, (then, now)) in ["--name", "--comment"].into_iter().zip(pairs) {
        ensure!(
            now.is_none() || now == then,
            "it was begun {}",
            then.map_or(format!("without {flag}"), |then| format!(
                "with {flag} `{then}`"
            ))
        );
    }
    Ok(())
}

/// Whether a player is the same as ever, as far as an earlier record of it tells.
fn is_still(then: &Player, now: &Player) -> bool {
    let with_those_files = Player {
        files: then.files.clone(),
        ..now.identity()
    };
    then.identity() == with_those_files && changed_file(then, now).is_none()
}

fn changed_file<'a>(then: &'a Player, now: &Player) -> Option<&'a String> {
    let mut names = then.files.keys();
    names.find(|&name| then.files.get(name) != now.files.get(name))
}

impl Drop for Journal {
    /// A run that could not start leaves no fresh, empty file behind.
    fn drop(&mut self) {
        if !self.is_named && !self.writer.holds_anything() {
            fs::remove_file(self.path()).ok();
        }
    }
}
