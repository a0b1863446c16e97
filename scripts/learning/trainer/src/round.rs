//! Many games of one size, and what can be read from their file.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use pseudotonga::training::{Model, options_with};
use pseudotonga::{BoardSize, Colour};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game;
use crate::record::{self, STYLES, replay};
use crate::row::{area, input_bytes, most_points, place, write_inputs};
use crate::rules::Rules;

/// Games have their own threads, so that a batch that is drawn meanwhile does not queue behind them.
static PLAYERS: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .build()
        .expect("threads can be started")
});

/// The file of the games of `seed` that have these numbers.
pub fn play(
    (size, numbers, seed): (BoardSize, &[u32], u64),
    rules: &Rules,
    weights: &[u8],
) -> Result<Vec<u8>> {
    let options = options_with(weights).map_err(|error| anyhow!(error))?;
    let play = |&number| game::play((size, number, seed), rules, &options);
    let games = numbers.par_iter().with_max_len(1).map(play);
    let records: Vec<_> = PLAYERS.install(|| games.collect());
    Ok(record::encode(size, &records))
}

/// The bot's mean margin over each style but the strong one. With no game it is NaN.
pub fn margins(file: &[u8]) -> Result<[f32; STYLES.len() - 1]> {
    let (size, records) = record::decode(file)?;
    let mut tallies = [(0.0, 0.0); STYLES.len()];
    for record in records {
        let end = replay(size, record.moves.iter().copied())?;
        for colour in [Colour::Black, Colour::White] {
            let (sum, count) = &mut tallies[usize::from(record.styles_for(colour)[1].code())];
            *sum += game::margin(&end, colour) / most_points(size);
            *count += 1.0;
        }
    }
    Ok(std::array::from_fn(|at| {
        tallies[at + 1].0 / tallies[at + 1].1
    }))
}

/// For each position of each game, a row of `inputs`, and a row of the engine's own `answers`: the
/// value, and each cell's logit.
pub fn review(file: &[u8], weights: &[u8], inputs: &mut [u8], answers: &mut [f32]) -> Result<()> {
    let (size, records) = record::decode(file)?;
    let mut model = Model::new(&options_with(weights).map_err(|error| anyhow!(error))?);
    let plies = (records.iter()).flat_map(|record| (0..area(size)).map(move |ply| (record, ply)));
    let rows = (inputs.chunks_mut(input_bytes(size))).zip(answers.chunks_mut(1 + area(size)));
    for ((record, ply), (inputs, answers)) in plies.zip(rows) {
        let position = replay(size, record.moves[..ply].iter().copied())?;
        let styles = record.styles_for(position.to_move());
        write_inputs(&position, styles, inputs);
        let prediction = model.evaluate(&position, styles);
        answers[0] = prediction.value;
        for (cell, logit) in prediction.logits {
            answers[1 + place(size, cell)] = logit;
        }
    }
    Ok(())
}
