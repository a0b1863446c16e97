//! Brings the scores of finished runs, such as the shards of one, into the files that `run` keeps.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::bests::Bests;
use super::label::Label;
use super::scoreboard::Scoreboard;
use super::scores::Score;
use crate::record::{Mode, read_records};
use crate::referee::Fixture;
use crate::stats::Summary;

#[derive(Args)]
pub struct ScoreFiles {
    /// Bring the scores of `run` records into this bests file
    #[arg(long, value_name = "FILE")]
    bests: Option<PathBuf>,
    /// Whom the scores are against, in a bests file that has no label
    #[arg(long, value_name = "PLAYER", requires = "bests")]
    opponent: Option<String>,
    /// Write the scores of `run` records to this file
    #[arg(long, value_name = "FILE")]
    save_scores: Option<PathBuf>,
}

impl ScoreFiles {
    /// `events` are those of the record `files`, and there is at least one.
    pub fn fill(&self, files: &[PathBuf], events: &[Summary]) -> Result<()> {
        let (bests, scores) = (self.bests.as_deref(), self.save_scores.as_deref());
        if bests.or(scores).is_none() {
            return Ok(());
        }
        let is_contest = |event: &Summary| event.settings.mode == Mode::Contest;
        ensure!(
            events.iter().all(is_contest) && files.iter().all(|file| file.is_file()),
            "--bests and --save-scores need ordinary files, with records of `run`"
        );
        ensure!(
            scores.is_none() || events.len() == 1,
            "--save-scores needs the records of one run"
        );
        let mut games = Vec::new();
        for file in files {
            read_records(file, |line| {
                games.extend(line.map(|game| (Fixture::from(&game).round, Score::of(&game))));
            })?;
        }
        let open =
            |path| {
                let mut label = Label::new(&events[0].players, games.iter().map(|game| game.0))?;
                for event in events {
                    label = (Label::new(&event.players, [])?.joined(label)).ok().context(
                    "--bests needs records of `run` against one opponent, with the same clocks",
                )?;
                }
                let opponent = &label.opponent;
                ensure!(
                    self.opponent
                        .iter()
                        .all(|named| opponent.has_command(named)),
                    "the records are against {opponent}, which --opponent does not name"
                );
                Bests::open(path, label, self.opponent.is_some())
            };
        let mut scoreboard = Scoreboard::open(bests.map(open).transpose()?, scores, files)?;
        for (round, score) in games {
            scoreboard.add_score(round.seed, score);
        }
        scoreboard.save()
    }
}
