//! The fixed-depth players.

use pseudotonga::Ties;
use pseudotonga::internal::Replica;

use super::Turn;
use crate::board::{Cell, Size};
use crate::random::{Purpose, Random};

/// The size counts too, since a match uses each seed on every size and needs independent pairs.
pub fn family_member(seed: u64, size: Size) -> Replica {
    let mut random = Random::new(seed, Purpose::Family(size)).fork();
    Replica::of_family(|| random.word())
}

pub fn choose(mut turn: Turn, replica: &Replica, ties: Ties) -> Cell {
    replica.play(turn.board, ties, &mut |bound| turn.random.below(bound))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::Board;
    use crate::schedule::random_opening;

    /// The mover's final margin after a move, under best play.
    fn solve(board: &Board, cell: Cell) -> i32 {
        let (mover, mut board) = (board.to_move(), board.clone());
        board.play(cell).unwrap();
        let values = board.empty_cells().map(|reply| -solve(&board, reply));
        values
            .min()
            .unwrap_or(board.points(mover) - board.points(!mover))
    }

    #[test]
    fn a_server_plays_the_last_three_moves_perfectly_with_either_colour() {
        for (seed, stones) in (0..).zip([33, 34].repeat(30)) {
            let size = Size::CONTEST[0];
            let board = Board::after(size, random_opening(size, stones, seed)).unwrap();
            let chosen = choose(
                Turn::with_nodes(&board, 0, seed),
                &Replica::of_server(pseudotonga::Server::Liberties),
                Ties::Random,
            );
            let best = board.empty_cells().map(|cell| solve(&board, cell)).max();
            assert_eq!(Some(solve(&board, chosen)), best, "{board}");
        }
    }

    #[test]
    fn both_the_seed_and_the_size_change_the_family_member() {
        let styles = |member: &dyn Fn(usize) -> Replica| {
            (0..6)
                .map(|index| member(index).style())
                .collect::<BTreeSet<_>>()
                .len()
        };
        assert!(styles(&|seed| family_member(seed as u64, Size::CONTEST[0])) > 1);
        assert!(styles(&|size| family_member(1, Size::CONTEST[size])) > 1);
    }
}
