//! Fills a board at random, and scores it quickly.

use pseudotonga::internal::SplitMix;

use super::grid::{Grid, Mark, STRIDE, Spot};
use crate::board::Colour;

/// Plays to the end. A side whose diagonal link has been cut on one side joins it on the other.
///
/// `candidates` holds every empty spot, and perhaps others; it is left in another order.
pub fn fill(
    grid: &mut Grid,
    candidates: &mut [Spot],
    empty: usize,
    mut colour: Colour,
    mut last: Spot,
    random: &mut SplitMix,
) {
    let mut undrawn = candidates.len();
    for _ in 0..empty {
        last = saving_move(grid, last, colour.into(), random).unwrap_or_else(|| {
            loop {
                let index = below(random, undrawn);
                undrawn -= 1;
                candidates.swap(index, undrawn);
                if grid[candidates[undrawn]] == Mark::Empty {
                    break candidates[undrawn];
                }
            }
        });
        grid[last] = colour.into();
        colour = !colour;
    }
}

fn below(random: &mut SplitMix, bound: usize) -> usize {
    (((random.draw() >> 32) * bound as u64) >> 32) as usize
}

fn saving_move(grid: &Grid, cut: Spot, own: Mark, random: &mut SplitMix) -> Option<Spot> {
    let bits = |spots: [Spot; 4], mark| {
        (0..4).fold(0u32, |bits, index| {
            bits | u32::from(grid[spots[index]] == mark) << index
        })
    };
    let sides = bits(cut.neighbours(), own);
    let mut links = sides & (sides >> 1 | sides << 3) & bits(cut.corners(), Mark::Empty);
    if links == 0 {
        return None;
    }
    if !links.is_power_of_two() {
        (0..below(random, links.count_ones() as usize)).for_each(|_| links &= links - 1);
    }
    Some(cut.corners()[links.trailing_zeros() as usize])
}

/// Black's margin on a full board, by joining each row's runs of one colour to those above.
pub fn black_margin(grid: &Grid, side: usize) -> i32 {
    let all = (1u32 << side) - 1;
    let mut runs = Runs {
        parent: [0; 256],
        area: [0; 256],
    };
    let (mut margin, mut whites_above, mut starts_above) = (0, 0, 0);
    for row in 0..side {
        let marks = &grid.0[(row + 1) * STRIDE + 1..][..16];
        let whites = (0..16).fold(0, |bits, col| {
            bits | u32::from(marks[col] == Mark::White) << col
        });
        let starts = (whites ^ whites << 1 | 1) & all;
        let sign = |col: u32| 1 - 2 * (whites >> col & 1) as i32;
        for col in ones(starts) {
            let length = ((starts | 1 << side) >> (col + 1)).trailing_zeros() as i32 + 1;
            runs.add(run_at(row, starts, col), length);
            margin += sign(col) * length * length;
        }
        let alike = if row == 0 {
            0
        } else {
            !(whites ^ whites_above) & all
        };
        for col in ones(alike & (starts | !(alike << 1))) {
            margin +=
                sign(col) * runs.join(run_at(row - 1, starts_above, col), run_at(row, starts, col));
        }
        (whites_above, starts_above) = (whites, starts);
    }
    margin
}

/// The run that covers `col`, named by its first cell.
fn run_at(row: usize, starts: u32, col: u32) -> u8 {
    (row as u32 * 16 + (starts & ((2 << col) - 1) | 1).ilog2()) as u8
}

fn ones(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Disjoint sets of runs.
struct Runs {
    parent: [u8; 256],
    area: [i32; 256],
}

impl Runs {
    fn add(&mut self, run: u8, length: i32) {
        self.parent[usize::from(run)] = run;
        self.area[usize::from(run)] = length;
    }

    fn root(&self, mut run: u8) -> usize {
        // Most runs are within two steps of their root, and steps cost less than branches.
        run = self.parent[usize::from(self.parent[usize::from(run)])];
        while self.parent[usize::from(run)] != run {
            run = self.parent[usize::from(run)];
        }
        run.into()
    }

    /// Returns the points that the union adds.
    fn join(&mut self, above: u8, below: u8) -> i32 {
        let (kept, merged) = (self.root(above), self.root(below));
        let added = if kept == merged { 0 } else { self.area[merged] };
        let points = 2 * self.area[kept] * added;
        self.area[kept] += added;
        self.parent[merged] = kept as u8;
        self.parent[usize::from(above)] = kept as u8;
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Size, cell};
    use crate::schedule::random_opening;

    #[test]
    fn the_quick_score_equals_the_flood_fill() {
        for (seed, side) in (0..600).zip((2..=16).cycle()) {
            let size = Size::new(side).unwrap();
            let board = Board::after(size, random_opening(size, size.area(), seed)).unwrap();
            let expected = board.points(Colour::Black) - board.points(Colour::White);
            assert_eq!(black_margin(&Grid::from(&board), side), expected, "{board}");
        }
    }

    #[test]
    fn a_half_cut_link_is_saved() {
        for (cut, saved) in [(cell(0, 1), cell(1, 0)), (cell(1, 0), cell(0, 1))] {
            let board =
                Board::after(Size::CONTEST[0], [cell(0, 0), cell(5, 5), cell(1, 1), cut]).unwrap();
            let answer = |mark| {
                saving_move(
                    &Grid::from(&board),
                    Spot::of(cut),
                    mark,
                    &mut SplitMix::new(1),
                )
            };
            assert_eq!(answer(Mark::Black), Some(Spot::of(saved)));
            assert_eq!(answer(Mark::White), None);
        }
    }
}
