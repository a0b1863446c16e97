//! The engine goes over a game, to find the moves that lost most.

use std::cmp::Reverse;

use anyhow::Result;
use pseudotonga::{Assumption, Server};

use super::adviser::{Advice, Adviser};
use crate::board::{Board, Cell, Colour};
use crate::record::Record;

const MISTAKES_PER_SIDE: usize = 3;
/// The nodes of the attempts at a proof, as multiples of those for an estimate.
const PROOF_EFFORTS: [u64; 2] = [8, 40];
/// With more empty cells no attempt is made.
const MAX_PROVABLE: usize = 36;

pub struct Review {
    /// Black's expected final margin with each number of stones on the board.
    pub margins: Vec<i32>,
    /// The number of stones from which on all margins are proved.
    pub proved_from: usize,
    /// The costliest first.
    pub mistakes: Vec<Mistake>,
    /// The server whose answers were assumed, in place of the best replies.
    pub against: Option<Server>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many were on the board before the move.
    pub stones: usize,
    /// In points.
    pub loss: i32,
    pub better: Cell,
    /// Whether the loss is proved, and no estimate.
    pub exact: bool,
}

impl Review {
    /// Spends `nodes` on each position, and more on those that the solver may reach.
    pub fn new(record: &Record, nodes: u64) -> Result<Self> {
        let stones: Vec<_> = record.stones().collect();
        let after =
            |count, last| Board::after(record.size, stones.iter().copied().take(count).chain(last));
        let boards = (0..=stones.len()).map(|count| after(count, None));
        let boards: Vec<_> = boards.collect::<Result<_, _>>()?;
        let mut adviser = Adviser::against(Assumption::Strong);
        let mut advice: Vec<_> = boards
            .iter()
            .map(|board| adviser.advise(board, nodes))
            .collect();
        let proved_from = prove_backwards(&mut adviser, &boards, &mut advice, nodes);

        let mut mistakes = Vec::new();
        for (count, &cell) in stones.iter().enumerate().skip(record.opening.len()) {
            let (before, next) = (advice[count], advice[count + 1]);
            let Some(better) = before.best.filter(|&best| best != cell) else {
                continue;
            };
            let exact = before.exact && next.exact;
            // A search favours the side to move, so both moves are judged with the same one.
            let best = if exact {
                before.margin
            } else {
                -adviser.advise(&after(count, Some(better))?, nodes).margin
            };
            mistakes.push(Mistake {
                stones: count,
                loss: best + next.margin,
                better,
                exact,
            });
        }
        Ok(Self {
            margins: (0..advice.len())
                .map(|count| black_margin(&advice[..=count]))
                .collect(),
            proved_from,
            mistakes: costliest(mistakes),
            against: None,
        })
    }
}

/// Solves from the end of the game until that fails, and gives the stones of the last success.
fn prove_backwards(
    adviser: &mut Adviser,
    boards: &[Board],
    advice: &mut [Advice],
    nodes: u64,
) -> usize {
    for (count, (board, advice)) in boards.iter().zip(advice).enumerate().rev() {
        if !advice.exact && board.empty_count() <= MAX_PROVABLE {
            let efforts = PROOF_EFFORTS
                .iter()
                .map(|&times| nodes.saturating_mul(times));
            let mut attempts = efforts.map(|nodes| adviser.advise(board, nodes));
            *advice = attempts.find(|attempt| attempt.exact).unwrap_or(*advice);
        }
        if !advice.exact {
            return count + 1;
        }
    }
    0
}

/// Black's margin in the last of the positions that `advice` is about.
fn black_margin(advice: &[Advice]) -> i32 {
    let margin = match advice {
        // A search favours the side to move, which the mean of two positions in a row evens out.
        [.., before, last] if !last.exact => (last.margin - before.margin) / 2,
        _ => advice[advice.len() - 1].margin,
    };
    match Colour::after(advice.len() - 1) {
        Colour::Black => margin,
        Colour::White => -margin,
    }
}

/// A cell that a side has missed on several turns is listed once, where that lost most.
pub fn costliest(mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    mistakes.sort_by_key(|mistake| Reverse(mistake.loss));
    let mut missed = [Vec::new(), Vec::new()];
    mistakes.retain(|mistake| {
        let cells = &mut missed[Colour::after(mistake.stones).index()];
        let is_listed =
            mistake.loss > 0 && cells.len() < MISTAKES_PER_SIDE && !cells.contains(&mistake.better);
        cells.extend(is_listed.then_some(mistake.better));
        is_listed
    });
    mistakes
}

#[cfg(test)]
mod tests {
    use pseudotonga::Position;

    use super::*;
    use crate::board::cell;
    use crate::view::samples::record_of;

    /// Enough to solve 3×3 from the empty board.
    const NODES: u64 = 10_000_000;

    /// The value of a position for the side to move, by trying everything.
    fn value(board: &Board) -> i32 {
        let values = board.empty_cells().map(|cell| {
            let mut next = board.clone();
            next.play(cell).unwrap();
            -value(&next)
        });
        let mover = board.to_move();
        values
            .max()
            .unwrap_or_else(|| board.points(mover) - board.points(!mover))
    }

    fn row_by_row() -> Record {
        let size = record_of(3, &[]).size;
        record_of(3, &size.cells().collect::<Vec<_>>())
    }

    #[test]
    fn losses_are_exact_where_the_engine_can_solve_the_game() {
        let record = row_by_row();
        let review = Review::new(&record, NODES).unwrap();
        // The centre wins by 9, and the final checkerboard by 1.
        assert_eq!((review.margins[0], review.margins[9]), (9, 1));
        assert!(review.mistakes.is_sorted_by_key(|mistake| -mistake.loss));
        assert!(
            review
                .mistakes
                .iter()
                .any(|mistake| (mistake.stones, mistake.better) == (0, cell(1, 1)))
        );
        for Mistake {
            stones,
            loss,
            better,
            exact,
        } in review.mistakes
        {
            assert!(exact);
            let after = |cell| {
                let moves = record.stones().take(stones).chain([cell]);
                value(&Board::after(record.size, moves).unwrap())
            };
            assert_eq!(loss, after(record.moves[stones]) - after(better));
        }
    }

    #[test]
    fn a_best_move_within_the_solvers_reach_is_not_blamed() {
        let start: Position = "WBB.../BWB.../.WB.../WWB.../WWB.../W..B..".parse().unwrap();
        let [black, white] = Colour::BOTH.map(|colour| {
            let cells = start.size().cells();
            cells.filter(move |&cell| start.stone(cell) == Some(colour))
        });
        let mut record = record_of(6, &[cell(5, 4)]);
        record.opening = black.zip(white).flat_map(<[Cell; 2]>::from).collect();
        let review = Review::new(&record, 300).unwrap();
        assert!(review.proved_from <= record.opening.len());
        assert_eq!(review.mistakes, []);
    }

    #[test]
    fn a_loss_beyond_the_solvers_reach_is_an_estimate() {
        let record = record_of(10, &[cell(0, 0), cell(9, 9)]);
        let review = Review::new(&record, 10).unwrap();
        assert_eq!(review.proved_from, 3);
        assert!(!review.mistakes.is_empty());
        assert!(review.mistakes.iter().all(|mistake| !mistake.exact));
    }

    #[test]
    fn each_side_has_a_missed_cell_listed_once() {
        let missed = [(0, 0), (2, 0), (3, 0), (4, 1), (6, 2), (8, 3)];
        let mistakes = missed.map(|(stones, col)| Mistake {
            stones,
            loss: 100 - stones as i32,
            better: cell(0, col),
            exact: false,
        });
        let listed = costliest(mistakes.into()).into_iter();
        assert!(listed.map(|mistake| mistake.stones).eq([0, 3, 4, 6]));
    }

    #[test]
    fn a_forced_opening_is_nobodys_mistake() {
        let mut record = row_by_row();
        record.opening = record.moves.drain(..2).collect();
        let review = Review::new(&record, NODES).unwrap();
        assert_eq!(review.margins.len(), 10);
        assert_eq!(
            review.mistakes.iter().find(|mistake| mistake.stones < 2),
            None
        );
    }
}
