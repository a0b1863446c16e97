use super::*;
use crate::eval::Weights;
use crate::game::Bitboard;

/// Lets a search run to the depth that was asked for.
pub struct Unlimited;

impl Monitor for Unlimited {
    fn keep_going(&mut self, _: u64) -> bool {
        true
    }

    fn go_deeper(&mut self, _: &Report) -> bool {
        true
    }
}

fn search(settings: &[(&str, i32)], seed: u64) -> Search {
    let mut options = Options {
        seed,
        ..Options::default()
    };
    for &(name, value) in settings {
        options.set(name, value).unwrap();
    }
    Search::new(&options, 1 << 20)
}

fn minimax(board: &mut Board, evaluator: &mut Evaluator, depth: u8) -> Score {
    if board.empty_count() == 0 {
        return Score::from_points(board.margin());
    }
    if depth == 0 {
        return evaluator.evaluate(board, [Style::Strong; 2]).score;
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
    let mut evaluator = Evaluator::new(&Options::default());
    let mut board = Board::new();
    for side in [2, 3, 5, 8, 16] {
        for (empty, depth) in [(6, 6), (7, 4), (11, 3), (24, 2)] {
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
fn all_instruction_sets_search_the_same_tree() {
    let mut random = SplitMix::new(4);
    for side in [4, 7, 16] {
        let request = Request {
            depth: Depth(3),
            ..Request::new(random.position(side, side * side * 2 / 3))
        };
        let [portable, avx2, native] = [0, 1, 2].map(|instructions| {
            let mut search = search(&[("instructions", instructions)], 0);
            let Report { nodes, moves, .. } = search.run(&request, &mut Unlimited);
            (nodes, moves[0].score, moves[0].line.to_vec())
        });
        assert_eq!([&avx2, &native], [&portable; 2], "{}", request.position);
    }
}

#[test]
fn the_seed_chooses_among_equal_moves() {
    let request = Request {
        depth: Depth(1),
        ..Request::new(SplitMix::new(0).position(2, 4))
    };
    let choice = |seed| {
        let options = Options {
            seed,
            ..Weights::filled(|| 0)
        };
        Search::new(&options, 0).run(&request, &mut Unlimited).moves[0].cell
    };
    let choices: std::collections::BTreeSet<_> = (0..32).map(choice).collect();
    assert_eq!(choices.len(), 4);
}

#[test]
fn depth_one_evaluates_a_few_moves_once_and_depth_zero_nothing() {
    let mut search = search(&[("first_width", 4)], 0);
    let position = SplitMix::new(1).position(10, 80);
    for (depth, lines, nodes) in [(0, 1, 0), (1, 1, 5), (1, 1, 0), (1, 7, 3), (1, 20, 73)] {
        let request = Request {
            depth: Depth(depth),
            lines,
            ..Request::new(position)
        };
        let report = search.run(&request, &mut Unlimited);
        assert_eq!((report.nodes, report.moves.len()), (nodes, lines));
    }
}

#[test]
fn each_side_keeps_its_style_and_nothing_leaks_between_styles() {
    let position = SplitMix::new(2).position(6, 9);
    let (mut board, mut evaluator) = (Board::new(), Evaluator::new(&Options::default()));
    let mut search = search(&[("pruning", 0)], 0);
    for opponent in [Style::Strong, Style::Shallow(0), Style::Shallow(2)] {
        let mut leaf = |position| {
            board.set(&position);
            evaluator.evaluate(&board, [Style::Strong, opponent]).score
        };
        let children = position.empty_cells().map(|cell| position.after(cell));
        let expected = children.map(|child| {
            child
                .empty_cells()
                .map(|cell| leaf(child.after(cell)))
                .min()
        });
        let request = Request {
            depth: Depth(2),
            opponent,
            ..Request::new(position)
        };
        let found = search.run(&request, &mut Unlimited).moves[0].score;
        assert_eq!(Some(found), expected.flatten().max());
    }
}

#[test]
fn a_shallow_players_replies_count_by_their_probabilities() {
    let position = SplitMix::new(5).position(6, 9);
    let (mut board, mut evaluator) = (Board::new(), Evaluator::new(&Options::default()));
    let (opponent, first) = (Style::Shallow(1), position.empty().first());
    let mut evaluate = |position, styles| {
        board.set(&position);
        evaluator.evaluate(&board, styles)
    };
    let replies = evaluate(position.after(first), [opponent, Style::Strong]);
    let mean: f32 = (replies.favourites().iter())
        .map(|reply| {
            let leaf = evaluate(
                position.after(first).after(reply.cell),
                [Style::Strong, opponent],
            );
            reply.probability() * (leaf.score + replies.score).0 as f32
        })
        .sum();
    let request = Request {
        moves: Bitboard::of(first),
        depth: Depth(2),
        opponent,
        ..Request::new(position)
    };
    let mut search = search(&[("reply_reduction", 10)], 0);
    let found = search.run(&request, &mut Unlimited).moves[0].score;
    // Each of the eight terms is rounded.
    assert!(((found + replies.score).0 as f32 - mean).abs() < 8.0);
}
