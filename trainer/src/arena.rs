//! Many games of one size, played in step so that the network gets their questions in one batch.

use pseudotonga::training::{SHALLOW_STYLES, Style};
use pseudotonga::{BoardSize, Colour};
use rayon::prelude::*;

use crate::game::{Game, Rules};
use crate::record;
use crate::row::{area, input_bytes, write_inputs};

pub struct Arena {
    size: BoardSize,
    games: Vec<Game>,
}

impl Arena {
    /// The games of `seed` that have these numbers.
    pub fn new(size: BoardSize, numbers: &[u32], seed: u64, rules: Rules) -> Self {
        let games = numbers.par_iter();
        let games = games.map(|&number| Game::new(size, number, seed, rules));
        Self {
            size,
            games: games.collect(),
        }
    }

    /// How many rows [`Self::ask`] writes and [`Self::tell`] reads. It is 0 once all games are over.
    pub fn question_count(&self) -> usize {
        self.games.iter().map(Game::question_count).sum()
    }

    /// Writes a row of inputs for each question.
    pub fn ask(&self, mut rows: &mut [u8]) {
        let length = input_bytes(self.size);
        let mut take = |game: &Game| rows.split_off_mut(..game.question_count() * length);
        let shares: Option<Vec<_>> = self.games.iter().map(&mut take).collect();
        let shares = shares.expect("there is a row for each question");
        self.games.par_iter().zip(shares).for_each(|(game, rows)| {
            for ((position, styles), row) in game.questions().zip(rows.chunks_mut(length)) {
                write_inputs(&position, styles, row);
            }
        });
    }

    /// Takes the value and the logits for each question, and makes a move in each game.
    pub fn tell(&mut self, mut answers: &[f32]) {
        let length = 1 + area(self.size);
        let mut take = |game: &Game| answers.split_off(..game.question_count() * length);
        let shares: Option<Vec<_>> = self.games.iter().map(&mut take).collect();
        let shares = shares.expect("there is an answer to each question");
        let games = self.games.par_iter_mut().zip(shares);
        games
            .with_max_len(4)
            .filter(|(_, answers)| !answers.is_empty())
            .for_each(|(game, answers)| game.advance(answers));
    }

    /// The network's mean margin over the shallow players of each style. With no game it is NaN.
    pub fn margins(&self) -> [f32; SHALLOW_STYLES] {
        std::array::from_fn(|kind| {
            let against = |game: &Game| {
                let opponent = Style::Shallow(kind as u8);
                let mut colours = [Colour::Black, Colour::White].into_iter();
                let own = colours.find(|&own| game.record.styles_for(own)[1] == opponent)?;
                Some(game.margin(own))
            };
            let margins: Vec<_> = self.games.iter().filter_map(against).collect();
            margins.iter().sum::<f32>() / margins.len() as f32
        })
    }

    /// The file of the finished games.
    pub fn encode(&self) -> Vec<u8> {
        record::encode(self.size, self.games.iter().map(|game| &game.record))
    }
}
