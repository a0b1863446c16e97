//! Reads the files and folders that a user names, for every command that shows results.

use std::collections::HashSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::parts::{Group, Parts, hash_of};
use super::saves::standing;
use super::{Damaged, EXTENSION, Mode, Record, read_records};
use crate::console::{counted, note};

const DAMAGED_KEPT: usize = 100;
const DAMAGED_PRINTED: usize = 10;

/// A game as it is read. Which group its part belongs to is known only at the end.
pub struct Found {
    /// Its place among the lines that were read, from 1.
    pub number: usize,
    /// Equal for games with the same settings and players, who are then in the same order.
    pub terms: usize,
    pub part: usize,
    pub record: Record,
}

/// The files that were read, and what was left out of them.
#[derive(Default)]
pub struct Sources {
    pub files: Vec<PathBuf>,
    /// The first of the damaged lines.
    pub damaged: Vec<Damaged>,
    pub damaged_total: usize,
    /// Records that had been read before, as from a copy of a file.
    pub copies: usize,
    /// Saves of `play` that another save continues.
    pub continued_saves: usize,
}

impl Sources {
    /// Hands each game to `visit` once, and returns the groups that they fall into.
    pub fn read(paths: &[PathBuf], mut visit: impl FnMut(Found)) -> Result<(Self, Vec<Group>)> {
        let mut sources = Self::default();
        for path in paths {
            let files = files_at(path).with_context(|| format!("cannot read {}", path.display()));
            sources.files.extend(files?);
        }
        let (mut parts, mut seen) = (Parts::default(), HashSet::new());
        let (mut saves, mut number) = (Vec::new(), 0);
        for (file, path) in sources.files.iter().enumerate() {
            read_records(path, |line| {
                number += 1;
                let mut record = match line {
                    Ok(record) => record,
                    Err(damage) => {
                        sources.damaged_total += 1;
                        let has_room = sources.damaged.len() < DAMAGED_KEPT;
                        return sources.damaged.extend(has_room.then_some(damage));
                    }
                };
                let terms = parts.terms_of(&mut record);
                if !seen.insert(fingerprint(&record, terms)) {
                    sources.copies += 1;
                    return;
                }
                let found = Found {
                    number,
                    terms,
                    part: parts.add(&record, terms, file),
                    record,
                };
                if found.record.settings.mode == Mode::Play {
                    saves.push(found);
                } else {
                    visit(found);
                }
            })?;
        }
        let saved = saves.len();
        let saves = standing(saves);
        sources.continued_saves = saved - saves.len();
        saves.into_iter().for_each(visit);
        let groups = parts.join(&sources.files);
        Ok((sources, groups))
    }

    pub fn warn_of_damage(&self) {
        for damage in self.damaged.iter().take(DAMAGED_PRINTED) {
            note(format_args!("warning: {damage}"));
        }
        if self.damaged_total > DAMAGED_PRINTED {
            let lines = counted(self.damaged_total, "damaged line");
            note(format_args!("warning: {lines} in all"));
        }
    }
}

/// A game that is played again may have the same moves, but not the same microseconds.
fn fingerprint(record: &Record, terms: usize) -> u64 {
    let command = record.run.as_ref().map(|tag| &tag.id);
    let sides = [&record.black, &record.white].map(|side| (side.player, side.used_us, side.cpu_us));
    let course = (&record.opening, &record.moves, &record.times_us);
    let forfeit = record.forfeit.as_ref().map(|forfeit| forfeit.cause);
    hash_of((
        terms,
        command,
        record.seed,
        record.size,
        sides,
        course,
        forfeit,
    ))
}

/// A file, or the record files in a folder, with `v9` before `v10`.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension() == Some(EXTENSION.as_ref()) && file.is_file());
    files.sort_by_cached_key(|file| {
        let name = file.file_name().unwrap_or_default().as_bytes();
        let pieces = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        Vec::from_iter(pieces.map(|piece| (piece[0].is_ascii_digit(), piece.len(), piece.to_vec())))
    });
    Ok(files)
}
