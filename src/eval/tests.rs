use super::*;
use crate::game::{Bitboard, Position, SplitMix};

fn fresh_score(position: &Position) -> Score {
    let mut board = Board::new();
    board.set(position);
    Evaluator::new(&Tunables::default()).evaluate::<Bitboard>(&board)
}

#[test]
fn the_order_of_the_moves_makes_no_difference() {
    let mut random = SplitMix::new(7);
    let (mut board, mut evaluator) = (Board::new(), Evaluator::new(&Tunables::default()));
    for side in (5..=16).cycle().take(60) {
        let mut position = random.position(side, side * side * 4 / 5);
        board.set(&position);
        let mut cells: Vec<_> = position.empty_cells().collect();
        random.shuffle(&mut cells);
        for &cell in &cells[..15] {
            board.play::<Bitboard>(cell);
            position = position.after(cell);
            assert_eq!(
                evaluator.evaluate::<Bitboard>(&board),
                fresh_score(&position),
                "{position}"
            );
        }
    }
}

#[test]
fn a_full_board_is_scored_exactly() {
    let mut random = SplitMix::new(8);
    for side in 2..=16 {
        let position = random.position(side, 0);
        assert_eq!(
            fresh_score(&position),
            Score::from_points(position.margin())
        );
    }
}

#[test]
fn a_diagonal_link_is_one_cluster_until_a_liberty_is_lost_or_needed_twice() {
    for (notation, stones) in [
        ("B..../.B.../...../...../...WW", vec![2]),
        ("BW.../.B.../...../...../....W", vec![1, 1]),
        ("B.B../.B.../...../...../..WWW", vec![2, 1]),
    ] {
        let position: Position = notation.parse().unwrap();
        let (mut board, mut clusters) = (Board::new(), Clusters::new());
        board.set(&position);
        clusters.gather(board.groups(Side::Mover), position.empty());
        let found: Vec<_> = clusters.list.iter().map(|cluster| cluster.stones).collect();
        assert_eq!(found, stones, "{notation}");
    }
}
