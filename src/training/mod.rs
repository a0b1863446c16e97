//! What the project's trainer needs of the engine. None of it is a stable interface.

mod opponent;
mod thinker;

use std::error::Error;

pub use opponent::Opponent;
pub use thinker::Thinker;

use crate::endgame::Solver;
pub use crate::eval::features::{Features, Style};
pub use crate::eval::shape::*;
use crate::eval::{Network, Weights};
pub use crate::game::Symmetry;
use crate::game::{Bits, Board, BoardSize, Cell, Colour, Position};
use crate::options::{Options, WeightsFile};
use crate::simd::Instructions;

/// The memory for describing and solving positions, to be used again and again.
pub struct Workbench {
    board: Board,
    features: Features,
    solver: Solver,
}

impl Default for Workbench {
    fn default() -> Self {
        Self {
            board: Board::new(),
            features: Features::new(),
            solver: Solver::new(1 << 20),
        }
    }
}

impl Workbench {
    /// The network's inputs, where the mover and the waiter play in `styles`.
    pub fn describe(&mut self, position: &Position, styles: [Style; 2]) -> &Features {
        self.board.set(position);
        self.features.describe(&self.board, styles);
        &self.features
    }

    /// The final margin of the side to move under best play. The position must be near its end.
    pub fn solve(&mut self, position: &Position) -> i32 {
        self.solver.solve(position, None, &mut |_| true).lower
    }
}

/// The most stones that one side can have.
pub fn most_stones(size: BoardSize) -> usize {
    size.most_stones()
}

/// Each stone, with the size of its group.
pub fn group_sizes(position: &Position) -> impl Iterator<Item = (Cell, u32)> + '_ {
    [Colour::Black, Colour::White]
        .into_iter()
        .flat_map(|colour| position.stones(colour).groups())
        .flat_map(|group| group.into_iter().map(move |cell| (cell, group.count())))
}

/// The bot's settings, with the contents of a weights file.
pub fn options_with(weights: &[u8]) -> Result<Options, Box<dyn Error + Send + Sync>> {
    Weights::parse(weights)?;
    Ok(Options {
        weights: Some(WeightsFile(weights.into())),
        ..Options::default()
    })
}

/// The network in the engine's integers, with every cell computed.
pub struct Model {
    board: Board,
    network: Network,
}

/// What a [`Model`] says of a position.
pub struct Prediction {
    /// The normalised margin of the side to move.
    pub value: f32,
    /// Each empty cell with its logit, in ascending order.
    pub logits: Vec<(Cell, f32)>,
}

impl Model {
    /// With the weights of `options`.
    pub fn new(options: &Options) -> Self {
        Self {
            board: Board::new(),
            network: Network::new(Weights::of(options), u32::MAX),
        }
    }

    /// Evaluates `position`, where the mover and the waiter play in `styles`.
    pub fn evaluate(&mut self, position: &Position, styles: [Style; 2]) -> Prediction {
        self.board.set(position);
        let output = self.network.run(&self.board, styles, Instructions::Native);
        let half = position.size().most_stones();
        Prediction {
            value: output.points / half.pow(2) as f32,
            logits: output.logits.to_vec(),
        }
    }
}
