//! Stored games of one size, and batches drawn from them in any of the eight symmetries.

use anyhow::{Result, ensure};
use pseudotonga::internal::SplitMix;
use pseudotonga::training::{Symmetry, group_sizes, most_stones};
use pseudotonga::{BoardSize, Cell};
use rayon::prelude::*;

use crate::record::{self, Record, replay};
use crate::row::{area, input_bytes, place, write_inputs};

/// One game in this many is kept out of training.
const VALIDATION_EVERY: u32 = 32;

/// The games that a batch is drawn from.
#[derive(Clone, Copy)]
pub enum Split {
    /// Those that the network learns from.
    Training,
    /// Those that it never sees in training.
    Validation,
}

/// A game, and for each of its moves the size of the group that the stone ended in.
struct Entry {
    record: Record,
    fates: Vec<u8>,
}

/// The games of one size that a round learns from.
pub struct Dataset {
    size: BoardSize,
    splits: [Vec<Entry>; 2],
}

impl Dataset {
    /// Without games.
    pub fn new(size: BoardSize) -> Self {
        Self {
            size,
            splits: Default::default(),
        }
    }

    /// Adds the games of a file.
    pub fn add(&mut self, file: &[u8]) -> Result<()> {
        let (size, records) = record::decode(file)?;
        ensure!(size == self.size, "its games are of size {}", size.side());
        for record in records {
            let mut sizes = vec![0; area(size)];
            for (cell, stones) in group_sizes(&replay(size, record.moves.iter().copied())?) {
                sizes[place(size, cell)] = stones as u8;
            }
            let fates = record.moves.iter().map(|&cell| sizes[place(size, cell)]);
            let fates = fates.collect();
            let split = match record.number % VALIDATION_EVERY {
                0 => Split::Validation,
                _ => Split::Training,
            };
            self.splits[split as usize].push(Entry { record, fates });
        }
        // The same games give the same batches, however they were sharded.
        for entries in &mut self.splits {
            entries.sort_by_key(|entry| entry.record.number);
        }
        Ok(())
    }

    /// Fills rows of `inputs`, and of `targets`: the value, each cell's policy, each cell's fate.
    /// The policy of a position that teaches none is all zero.
    pub fn sample(
        &self,
        split: Split,
        seed: u64,
        inputs: &mut [u8],
        targets: &mut [f32],
    ) -> Result<()> {
        let entries = &self.splits[split as usize];
        ensure!(!entries.is_empty(), "there are too few games to split them");
        let inputs = inputs.par_chunks_mut(input_bytes(self.size));
        let rows = inputs.zip(targets.par_chunks_mut(1 + 2 * area(self.size)));
        rows.enumerate().try_for_each(|(index, (inputs, targets))| {
            let mut random = SplitMix::stream(seed, index as u64);
            let entry = &entries[random.below(entries.len())];
            let lesson = random.below(entry.record.lessons.len());
            let symmetry = Symmetry::new(self.size, random.below(8) as u64);
            self.write(entry, lesson, symmetry, inputs, targets)
        })
    }

    fn write(
        &self,
        Entry { record, fates }: &Entry,
        lesson: usize,
        symmetry: Symmetry,
        inputs: &mut [u8],
        targets: &mut [f32],
    ) -> Result<()> {
        let size = self.size;
        let turn = |&cell: &Cell| symmetry.of_cell(cell);
        let ply = record.opening() + lesson;
        let position = replay(size, record.moves[..ply].iter().map(turn))?;
        write_inputs(&position, record.styles_for(position.to_move()), inputs);

        let lesson = record.lessons[lesson];
        targets.fill(0.0);
        targets[0] = lesson.value();
        let (policy, fate) = targets[1..].split_at_mut(area(size));
        for (cell, probability) in lesson.policy() {
            policy[place(size, turn(&cell))] = probability;
        }
        let half = most_stones(size) as f32;
        let signs = [1.0, -1.0].into_iter().cycle();
        for ((cell, &stones), sign) in record.moves.iter().zip(fates).skip(ply).zip(signs) {
            fate[place(size, turn(cell))] = sign * f32::from(stones) / half;
        }
        Ok(())
    }
}
