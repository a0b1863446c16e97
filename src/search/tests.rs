use super::*;
use crate::game::Bitboard;

fn search(settings: &[(&str, i32)], seed: u64) -> Search {
    let mut tunables = Tunables::default();
    for &(name, value) in settings {
        tunables.set(name, value).unwrap();
    }
    Search::new(&tunables, 1 << 16, seed)
}

fn minimax(board: &mut Board, evaluator: &mut Evaluator, depth: u8) -> Score {
    if board.empty_count() == 0 {
        return Score::from_points(board.margin());
    }
    if depth == 0 {
        return evaluator.evaluate::<Bitboard>(board);
    }
    let scores = board
        .empty()
        .into_iter()
        .map(|cell| after(board, evaluator, cell, depth));
    scores.max().unwrap()
}

fn after(board: &mut Board, evaluator: &mut Evaluator, cell: Cell, depth: u8) -> Score {
    let before = board.play::<Bitboard>(cell);
    let score = -minimax(board, evaluator, depth - 1);
    board.take_back(before);
    score
}

#[test]
fn without_pruning_the_best_lines_have_their_minimax_values() {
    let mut random = SplitMix::new(3);
    let mut evaluator = Evaluator::new(&Tunables::default());
    let mut board = Board::new();
    for side in 2..=16 {
        for (empty, depth) in [(6, 6), (8, 5), (11, 4), (20, 3), (70, 2)] {
            let position = random.position(side, empty.min(side * side));
            board.set(&position);
            let mut expected: Vec<_> = position
                .empty_cells()
                .map(|cell| after(&mut board, &mut evaluator, cell, depth))
                .collect();
            expected.sort_by(|a, b| b.cmp(a));

            let request = Request {
                depth: Depth(depth),
                lines: 3,
                ..Request::new(position)
            };
            let mut search = search(&[("pruning", 0)], 0);
            let found: Vec<_> = search
                .run(&request, &mut Unlimited)
                .moves
                .iter()
                .map(|best| best.score)
                .collect();
            assert_eq!(found, expected[..3], "{position} to depth {depth}");
        }
    }
}

#[test]
fn small_empty_boards_have_their_known_values() {
    for (board, value) in [("../..", 0), (".../.../...", 9)] {
        let mut search = search(&[("pruning", 0)], 0);
        let report = search.run(&Request::new(board.parse().unwrap()), &mut Unlimited);
        assert_eq!(report.moves[0].score, Score::from_points(value));
    }
}

#[test]
fn both_instruction_sets_search_the_same_tree() {
    let mut random = SplitMix::new(4);
    for side in 4..=16 {
        let position = random.position(side, side * side * 2 / 3);
        let [native, portable] =
            [Instructions::Native, Instructions::Portable].map(|instructions| {
                let request = Request {
                    depth: Depth(6),
                    instructions,
                    ..Request::new(position)
                };
                let mut search = search(&[], 0);
                let report = search.run(&request, &mut Unlimited);
                (
                    report.nodes,
                    report.moves[0].score,
                    report.moves[0].line.to_vec(),
                )
            });
        assert_eq!(native, portable, "{position}");
    }
}

#[test]
fn the_seed_chooses_among_equal_moves() {
    let request = Request {
        depth: Depth(1),
        ..Request::new(SplitMix::new(0).position(6, 36))
    };
    let choice = |seed| {
        search(&[], seed).run(&request, &mut Unlimited).moves[0]
            .cell
            .to_string()
    };
    let choices: std::collections::BTreeSet<_> = (0..32).map(choice).collect();
    assert_eq!(Vec::from_iter(choices), ["2,2", "2,3", "3,2", "3,3"]);
}
