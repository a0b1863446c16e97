//! `-loadSolOutput`: a player that repeats the moves that a bot once wrote.

use std::env;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::console::say;

/// The command of that player, once the file of every seed has been found.
pub fn command(folder: &Path, mut seeds: impl Iterator<Item = u64>) -> Result<String> {
    seeds.try_for_each(|seed| {
        let file = folder.join(format!("{seed}.out"));
        ensure!(file.is_file(), "there is no file {}", file.display());
        Ok(())
    })?;
    let (tester, file) = (env::current_exe()?, folder.join("{seed}.out"));
    let words = [
        &tester.to_string_lossy(),
        "saved-moves",
        "--",
        &file.to_string_lossy(),
    ];
    Ok(shell_words::join(words))
}

/// Answers each turn with the next two words of a file, for the referee to judge.
pub fn play(file: &Path) -> Result<ExitCode> {
    let text = files::read_text(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut words = text.split_whitespace();
    // The referee sends the size, each clock and each turn as a line of its own.
    for line in io::stdin().lines().skip(1) {
        if !line?.starts_with("clock") {
            let (row, col) = (words.next().zip(words.next()))
                .with_context(|| format!("{} ends before the game does", file.display()))?;
            say(format_args!("{row} {col}"))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
