//! A reconstruction of the contest's server: three plies of minimax, with ties broken at random.

use std::cmp::Reverse;

use super::Turn;
use super::grid::{Spot, empty_spots};
use super::survey::{Spots, Survey, Worth};
use crate::board::{Cell, Colour};

const PLIES: usize = 3;

pub fn choose(
    Turn {
        board, mut random, ..
    }: Turn,
    worth: Worth,
) -> Cell {
    if board.empty_count() == board.size().area() {
        let mut middle = || ((board.size().side() - 1) / 2 + random.below(2)) as u8;
        return Cell(middle(), middle());
    }
    // A search that reaches the end of the game counts the real points.
    let worth = if board.empty_count() <= PLIES {
        Worth::Squares
    } else {
        worth
    };
    let mut moves = empty_spots(board);
    random.shuffle(&mut moves);
    let mut search = Search::new(Survey::new(board, worth), board.to_move(), &moves);
    // The greediest move only sets the bar: of equal moves, the first in the shuffle must win.
    let mut best = (search.value(search.ranked[0].0, i32::MIN) - 1, moves[0]);
    for spot in moves {
        let value = search.value(spot, best.0);
        if value > best.0 {
            best = (value, spot);
        }
    }
    best.1.cell()
}

struct Search {
    survey: Survey,
    colour: Colour,
    /// The empty spots with the server's gain there at the root, largest first.
    ranked: Vec<(Spot, i32)>,
    /// The empty spots, with those that last hurt the server first.
    replies: Vec<Spot>,
}

impl Search {
    fn new(survey: Survey, colour: Colour, empty: &[Spot]) -> Self {
        let mut ranked: Vec<_> = empty
            .iter()
            .map(|&spot| (spot, survey.gain(spot, colour)))
            .collect();
        ranked.sort_by_key(|&(_, gain)| Reverse(gain));
        let replies = ranked.iter().map(|&(spot, _)| spot).collect();
        Self {
            survey,
            colour,
            ranked,
            replies,
        }
    }

    /// What a move gains over three plies; if that is at most `floor`, any value up to `floor`.
    fn value(&mut self, spot: Spot, floor: i32) -> i32 {
        let first = self.survey.place(spot, self.colour);
        let disturbed_by_first = self.survey.disturbed(&first, self.colour);
        let mut worst: Option<i32> = None;
        for index in 0..self.replies.len() {
            if self.replies[index] == spot {
                continue;
            }
            let reply = self.survey.place(self.replies[index], !self.colour);
            let mut disturbed = self.survey.disturbed(&reply, self.colour);
            disturbed.add_all(&disturbed_by_first);
            let so_far = first.gain - reply.gain;
            let value =
                so_far + self.follow_up(disturbed, worst.map_or(i32::MAX, |worst| worst - so_far));
            self.survey.lift(reply);
            if worst.is_none_or(|worst| value < worst) {
                worst = Some(value);
                self.replies[..=index].rotate_right(1);
                if value <= floor {
                    break;
                }
            }
        }
        let value = worst.unwrap_or(first.gain);
        self.survey.lift(first);
        value
    }

    /// The best gain of the third ply, or any that is `enough`. Away from the `disturbed` spots
    /// the gains are still those of the root.
    fn follow_up(&self, disturbed: Spots, enough: i32) -> i32 {
        let is_settled = |spot| self.survey.is_empty(spot) && !disturbed.contains(spot);
        let mut best = self
            .ranked
            .iter()
            .find(|&&(spot, _)| is_settled(spot))
            .map(|&(_, gain)| gain);
        let likeliest = self.ranked.iter().take(2).map(|&(spot, _)| spot);
        for spot in likeliest
            .chain(disturbed.iter())
            .filter(|&spot| self.survey.is_empty(spot))
        {
            if best >= Some(enough) {
                break;
            }
            best = best.max(Some(self.survey.gain(spot, self.colour)));
        }
        best.unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::{Board, Size};
    use crate::schedule::random_opening;

    /// The worth of the groups of `colour`, from its definition.
    fn total(board: &Board, colour: Colour, worth: Worth) -> i32 {
        let touches = |a: Cell, b: Cell| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1;
        let mut left: Vec<Cell> = board
            .size()
            .cells()
            .filter(|&cell| board.stone(cell) == Some(colour))
            .collect();
        let mut total = 0;
        while let Some(start) = left.pop() {
            let mut group = vec![start];
            let borders = |group: &[Cell], cell| group.iter().any(|&stone| touches(stone, cell));
            while let Some(index) = left.iter().position(|&cell| borders(&group, cell)) {
                group.push(left.swap_remove(index));
            }
            let liberties = board
                .empty_cells()
                .filter(|&cell| borders(&group, cell))
                .count();
            let factor = if worth == Worth::Squares || board.is_full() {
                1
            } else {
                liberties
            };
            total += (group.len().pow(2) * factor) as i32;
        }
        total
    }

    /// The value of a move to the side that makes it, by plain minimax.
    fn minimax(board: &Board, cell: Cell, plies: usize, worth: Worth) -> i32 {
        let (mover, mut board) = (board.to_move(), board.clone());
        board.play(cell).unwrap();
        let replies = board.empty_cells().filter(|_| plies > 1);
        let best_reply = replies
            .map(|reply| minimax(&board, reply, plies - 1, worth))
            .max();
        best_reply.map_or_else(
            || total(&board, mover, worth) - total(&board, !mover, worth),
            |value| -value,
        )
    }

    #[test]
    fn the_server_chooses_among_exactly_the_best_moves_of_plain_minimax() {
        let size = Size::CONTEST[0];
        for (seed, stones) in (0..).zip((18..36).cycle().take(54)) {
            let board = Board::after(size, random_opening(size, stones, seed)).unwrap();
            for worth in [Worth::Squares, Worth::Liberties] {
                let values: Vec<_> = board
                    .empty_cells()
                    .map(|cell| (minimax(&board, cell, PLIES, worth), cell))
                    .collect();
                let top = values.iter().max().unwrap().0;
                let best: BTreeSet<_> = values
                    .iter()
                    .filter(|entry| entry.0 == top)
                    .map(|entry| entry.1)
                    .collect();
                let chosen: BTreeSet<_> = (0..150)
                    .map(|seed| choose(Turn::with_nodes(&board, 0, seed), worth))
                    .collect();
                assert_eq!(chosen, best, "{board} {worth:?}");
            }
        }
    }

    #[test]
    fn the_server_opens_on_each_of_the_middle_cells() {
        let board = Board::new(Size::CONTEST[1]);
        let openings: BTreeSet<_> = (0..40)
            .map(|seed| choose(Turn::with_nodes(&board, 0, seed), Worth::Squares))
            .collect();
        assert_eq!(
            openings,
            [Cell(3, 3), Cell(3, 4), Cell(4, 3), Cell(4, 4)].into()
        );
    }
}
