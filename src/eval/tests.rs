use super::clusters::Clusters;
use super::header::{Header, WeightsError};
use super::network::Network;
use super::*;
use crate::game::{Bitboard, Position, Side};
use crate::random::SplitMix;

const STYLES: [Style; 2] = [Style::Shallow(2), Style::Strong];

const BYTE_SHAPE: Header = Header {
    version: 2,
    blocks: 2,
    bits: 8,
    masks: [0x1FF, 0x010],
};

fn board_of(position: &Position) -> Board {
    let mut board = Board::new();
    board.set(position);
    board
}

fn fresh(position: &Position) -> Evaluation {
    Evaluator::new(&Options::default()).evaluate(&board_of(position), STYLES)
}

/// The figures are those of `scripts/learning/network.py`.
#[test]
fn a_file_of_format_1_gives_what_the_trainer_computes() {
    let board = board_of(&"...WW./.WBW../BBWWB./..BWWB/..WBB./.....B".parse().unwrap());
    let mut network = Network::new(Weights::fixture(), u32::MAX);
    let output = network.run(&board, STYLES, Instructions::Native);
    assert!((output.points + 0.92).abs() < 0.2, "{output:?}");
    for (&(_, logit), expected) in output
        .logits
        .iter()
        .zip([-0.048, -0.116, -0.108, -0.111, 0.009, -0.144])
    {
        assert!((logit - expected).abs() < 0.003, "{output:?}");
    }
}

/// These are the trainer's too, which rounds as the engine does.
#[test]
fn a_file_of_format_2_gives_what_the_trainer_computes() {
    let board = board_of(&"...WW./.WBW../BBWWB./..BWWB/..WBB./.....B".parse().unwrap());
    let weights = Weights::parse(include_bytes!("../../tests/data/network-2.weights"));
    let mut network = Network::new(weights.unwrap().into(), u32::MAX);
    let styles = [Style::Strong, Style::Server(0)];
    let output = network.run(&board, styles, Instructions::Native);
    assert!((output.points - 6.6394).abs() < 1e-3, "{output:?}");
    let expected = [0.0871, -0.0707, -0.0219, -0.0064, -0.0680, 0.0685];
    for (&(_, logit), expected) in output.logits.iter().zip(expected) {
        assert!((logit - expected).abs() < 1e-4, "{output:?}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let file = crate::options::WeightsFile::FIXTURE;
    let with = |at: usize, byte| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (bytes, error) in [
        (Vec::new(), WeightsError::Foreign),
        (with(0, b'p'), WeightsError::Foreign),
        (with(8, 3), WeightsError::Version(3)),
        (with(10, 48), WeightsError::Channels(48)),
        (with(12, 0), WeightsError::Blocks(0)),
        (with(12, 17), WeightsError::Blocks(17)),
        (file[..9].to_vec(), WeightsError::Truncated),
        (file[..file.len() - 1].to_vec(), WeightsError::Truncated),
        ([file, b"\n"].concat(), WeightsError::Oversized),
        (with(5000, !file[5000]), WeightsError::Damaged),
    ] {
        assert_eq!(Weights::parse(&bytes), Err(error));
    }
}

#[test]
fn a_bad_file_of_format_2_is_refused_with_its_cause() {
    let file = &synthetic::file(BYTE_SHAPE, || 1)[..];
    let with = |at: usize, byte| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (bytes, error) in [
        (with(14, 4), WeightsError::Bits(4)),
        (with(16, 18), WeightsError::Features([18, 8, 16])),
        (with(18, 6), WeightsError::Features([16, 6, 16])),
        (with(20, 10), WeightsError::Features([16, 8, 10])),
        (with(23, 2), WeightsError::Taps(0x2FF)),
        (with(24, 0), WeightsError::Taps(0)),
        (with(24, 0x11), WeightsError::Truncated),
        (file[..25].to_vec(), WeightsError::Truncated),
        (with(22, 0xFE), WeightsError::Oversized),
        (with(5000, 2), WeightsError::Damaged),
        (synthetic::unchecked(BYTE_SHAPE, || 9), WeightsError::Heavy),
        (
            synthetic::unchecked(BYTE_SHAPE, || -9i8 as u8),
            WeightsError::Heavy,
        ),
    ] {
        assert_eq!(Weights::parse(&bytes), Err(error));
    }
    assert!(Weights::parse(&synthetic::file(Header::LARGEST, || 127)).is_ok());
}

#[test]
fn all_instruction_sets_agree_even_on_weights_that_overflow() {
    let mut random = SplitMix::new(6);
    let wild = Weights::filled(|| random.draw() as u8);
    let [highest, lowest] = [127, 128].map(|byte| Weights::filled(|| byte));
    let mut all = vec![
        Options::default(),
        Options::format_1(),
        wild,
        highest,
        lowest,
    ];
    for (bits, masks) in [
        (8, BYTE_SHAPE.masks),
        (8, [0x0BA, 0x145]),
        (16, [0x1FF, 0x0BA]),
    ] {
        let header = Header {
            bits,
            masks,
            ..BYTE_SHAPE
        };
        all.push(synthetic::options(header, || random.draw() as u8));
        all.push(synthetic::options(header, || {
            [0, 1, 2, 9, 247, 254][random.below(6)]
        }));
    }
    all.extend([127, 128].map(|byte| synthetic::options(BYTE_SHAPE, || byte)));
    for options in all {
        let [mut native, mut portable] = [(); 2].map(|()| Network::new(Weights::of(&options), 0));
        for side in 2..=16 {
            for empty in [
                side * side,
                side * side - side / 4,
                random.below(side * side),
            ] {
                let board = board_of(&random.position(side, empty));
                let expected = portable.run(&board, STYLES, Instructions::Portable);
                for instructions in [Instructions::Avx2, Instructions::Native] {
                    assert_eq!(native.run(&board, STYLES, instructions), expected);
                }
            }
        }
    }
}

/// A network that sees no further than the stem is exact anywhere, and one of a single block on an empty board.
#[test]
fn echoes_change_nothing_for_a_network_that_cannot_tell_them_from_their_models() {
    let mut random = SplitMix::new(11);
    for (blocks, mask, stones) in [(2, 0x010, 6), (1, 0x1FF, 0)] {
        for (side, bits) in [(12, 8), (13, 16), (16, 8), (16, 16)] {
            let header = Header {
                blocks,
                bits,
                masks: [mask; 2],
                ..BYTE_SHAPE
            };
            let options = synthetic::options(header, || [1, 2, 9, 247, 254][random.below(5)]);
            let [mut whole, mut shared] =
                [u32::MAX, 0].map(|echo_stones| Network::new(Weights::of(&options), echo_stones));
            let board = board_of(&random.position(side, side * side - stones));
            for instructions in Instructions::ALL {
                assert_eq!(
                    shared.run(&board, STYLES, instructions),
                    whole.run(&board, STYLES, instructions)
                );
                assert_eq!(shared.fates(), whole.fates());
            }
        }
    }
}

#[test]
fn the_favourites_are_the_likeliest_moves_in_order() {
    let (mut random, mut evaluator) = (SplitMix::new(9), Evaluator::new(&Options::default()));
    for empty in [1, 15, 16, 17, 50] {
        let position = random.position(8, empty);
        let (board, evaluation) = (board_of(&position), fresh(&position));
        let mut probability = |cell| evaluator.probability(&board, STYLES, cell);
        let mut expected: Vec<_> = position.empty_cells().map(&mut probability).collect();
        expected.sort_by(|a, b| b.total_cmp(a));
        assert!((expected.iter().sum::<f32>() - 1.0).abs() < 1e-3);
        assert_eq!(evaluation.favourites().len(), empty.min(FAVOURITES));
        for (favourite, expected) in evaluation.favourites().iter().zip(expected) {
            assert!((probability(favourite.cell) - expected).abs() < 1e-5);
            assert!((f32::from(favourite.surprisal) + 16.0 * expected.log2()).abs() < 0.51);
        }
    }
}

#[test]
fn the_order_of_the_moves_makes_no_difference() {
    let mut random = SplitMix::new(7);
    let (mut board, mut evaluator) = (Board::new(), Evaluator::new(&Options::default()));
    for side in (5..=16).cycle().take(24) {
        let mut position = random.position(side, side * side * 4 / 5);
        board.set(&position);
        let mut cells: Vec<_> = position.empty_cells().collect();
        random.shuffle(&mut cells);
        for &cell in &cells[..15] {
            board.play::<Bitboard>(cell);
            position = position.after(cell);
            assert_eq!(
                evaluator.evaluate(&board, STYLES),
                fresh(&position),
                "{position}"
            );
        }
    }
}

#[test]
fn a_full_board_is_scored_exactly() {
    let mut random = SplitMix::new(8);
    for options in [Options::default(), synthetic::options(BYTE_SHAPE, || 1)] {
        let mut evaluator = Evaluator::new(&options);
        for side in 2..=16 {
            let position = random.position(side, 0);
            let score = evaluator.evaluate(&board_of(&position), STYLES).score;
            assert_eq!(score, Score::from_points(position.margin()));
        }
    }
}

#[test]
fn only_format_2_tells_a_server_from_its_nearest_shallow_style() {
    let mut random = SplitMix::new(10);
    let board = board_of(&random.position(6, 20));
    let newer = synthetic::options(BYTE_SHAPE, || [1, 2, 9, 247, 254][random.below(5)]);
    for (options, tells) in [(Options::format_1(), false), (newer, true)] {
        let mut network = Network::new(Weights::of(&options), 0);
        let mut points = |style| {
            network
                .run(&board, [Style::Strong, style], Instructions::Native)
                .points
        };
        assert_eq!(points(Style::Server(0)) != points(Style::Shallow(2)), tells);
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
