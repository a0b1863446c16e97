//! One layer of the beam: its positions, and the order in which their moves are tried.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::eval::{log2, Favourite, Score};
use crate::game::{Bits, Cell, Position};
use crate::plan::draft::Appraisal;
use crate::ranking::sort_long;
use crate::tunables::Tunables;

/// A position of the newest layer.
pub struct Tip {
    /// The last step of the line that leads here.
    pub step: u32,
    pub position: Position,
    pub appraisal: Appraisal,
}

#[derive(Default)]
pub struct Layer {
    pub tips: Vec<Tip>,
    /// The positions' keys, so that a transposition is followed only once.
    pub keys: HashSet<u64>,
}

impl Layer {
    /// What a tip takes, with its entries in the maps and the queue, and their spare room.
    pub const BYTES_PER_TIP: usize = size_of::<Tip>() + 160;

    pub fn with_capacity(tips: usize) -> Self {
        Self {
            tips: Vec::with_capacity(tips),
            ..Self::default()
        }
    }

    pub fn clear(&mut self) {
        self.tips.clear();
        self.keys.clear();
    }
}

/// The untried moves of a layer, by the margin of the position and the policy's opinion of the move.
pub struct Candidates<'a> {
    tips: &'a [Tip],
    /// What a step of surprisal costs.
    caution: f32,
    /// A priority, a tip, and the place of its next move.
    queue: BinaryHeap<(i32, Reverse<u32>, u8)>,
}

/// Priorities are in these parts of a bit.
const BIT: f32 = 4096.0;

impl<'a> Candidates<'a> {
    pub fn new(tips: &'a [Tip], stone: f32, tunables: &Tunables) -> Self {
        let points_per_bit = stone * tunables.plan_regret as f32 / 1000.0;
        let bits = |hundredths: i32| BIT * hundredths as f32 / 100.0;
        let caution = bits(tunables.plan_policy) / f32::from(Favourite::HALVING);
        let entry = |(index, rank): (u32, u32)| {
            let tip = &tips[index as usize];
            let priority = BIT * tip.appraisal.margin / points_per_bit
                - bits(tunables.plan_crowding) * log2(rank as f32)
                - caution * f32::from(tip.appraisal.moves[0].surprisal);
            (tip.appraisal.moves[0] != Favourite::NONE).then_some((
                priority as i32,
                Reverse(index),
                0,
            ))
        };
        Self {
            tips,
            caution,
            queue: ranks_among_alike(tips).filter_map(entry).collect(),
        }
    }
}

/// Each tip's index, and its rank from 1 among those that leave the opponent the same liberties.
/// Such tips tend to have one future, and would crowd every other idea out of the beam.
fn ranks_among_alike(tips: &[Tip]) -> impl Iterator<Item = (u32, u32)> + '_ {
    let mut ranked: Vec<u32> = (0..tips.len() as u32).collect();
    sort_long(&mut ranked, |&index| {
        -Score::from_estimate(tips[index as usize].appraisal.margin).0
    });
    let mut counts = HashMap::new();
    ranked.into_iter().map(move |index| {
        let position = &tips[index as usize].position;
        let liberties = position.stones(!position.to_move()).grown() & position.empty();
        let count = counts.entry(liberties).or_insert(0);
        *count += 1;
        (index, *count)
    })
}

impl<'a> Iterator for Candidates<'a> {
    type Item = (&'a Tip, Cell);

    fn next(&mut self) -> Option<Self::Item> {
        let (priority, Reverse(index), place) = self.queue.pop()?;
        let tip = &self.tips[index as usize];
        let taken = tip.appraisal.moves[usize::from(place)];
        if let Some(next) = tip
            .appraisal
            .moves
            .get(usize::from(place) + 1)
            .filter(|&&next| next != Favourite::NONE)
        {
            let step = self.caution * f32::from(next.surprisal - taken.surprisal);
            self.queue.push((
                priority.saturating_sub(step as i32),
                Reverse(index),
                place + 1,
            ));
        }
        Some((tip, taken.cell))
    }
}
