//! The positions that the games of a match start from.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pseudotonga::{Position, Positions};
use xxhash_rust::xxh3::xxh3_64;

use super::MAX_SEEDS;
use crate::board::{Cell, Colour, Size};
use crate::random::{Purpose, Random};
use crate::record::{Openings, stored};
use crate::stats::Round;

/// The first `stones` cells of a shuffled board.
pub fn random_opening(size: Size, stones: usize, seed: u64) -> Vec<Cell> {
    let mut cells: Vec<Cell> = size.cells().collect();
    Random::new(seed, Purpose::Opening(size)).shuffle(&mut cells);
    cells.truncate(stones);
    cells
}

pub enum OpeningBook {
    Random {
        stones: usize,
    },
    /// The positions of each size, in the order of their file.
    Listed(BTreeMap<Size, Vec<Vec<Cell>>>),
}

impl OpeningBook {
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            files::open_text(path).with_context(|| format!("cannot open {}", path.display()))?;
        Self::of(Positions::new(text)).with_context(|| path.display().to_string())
    }

    fn of(entries: Positions<impl BufRead>) -> Result<Self> {
        let mut positions = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            let (line, position) = entry?;
            let (size, stones) = as_opening(&position).with_context(|| format!("line {line}"))?;
            positions.entry(size).or_default().push(stones);
        }
        ensure!(!positions.is_empty(), "the file has no position");
        Ok(Self::Listed(positions))
    }

    pub fn opening(&self, Round { seed, size }: Round) -> Vec<Cell> {
        match self {
            Self::Random { stones } => random_opening(size, *stones, seed),
            Self::Listed(positions) => {
                let of_size = &positions[&size];
                of_size[(seed % MAX_SEEDS) as usize % of_size.len()].clone()
            }
        }
    }

    /// How records name this book. The layout of its file is no part of that.
    pub fn setting(&self) -> Result<Openings> {
        Ok(match self {
            Self::Random { stones } => Openings::Random(*stones),
            Self::Listed(positions) => {
                let stored = positions.iter().map(|(size, openings)| {
                    let openings = openings.iter().map(|cells| stored::cells::pairs(cells));
                    (size.side(), Vec::from_iter(openings))
                });
                let json = serde_json::to_vec(&BTreeMap::from_iter(stored))?;
                Openings::File(format!("{:016x}", xxh3_64(&json)))
            }
        })
    }
}

/// The size, and the stones in an order in which they can have been played.
fn as_opening(position: &Position) -> Result<(Size, Vec<Cell>)> {
    ensure!(position.empty_cells().next().is_some(), "the board is full");
    let stones = |colour| {
        let cells = position.size().cells();
        cells.filter(move |&cell| position.stone(cell) == Some(colour))
    };
    let mut white = stones(Colour::White);
    let turns = stones(Colour::Black).flat_map(|black| [Some(black), white.next()]);
    Ok((position.size(), turns.flatten().collect()))
}
