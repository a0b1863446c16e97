use std::collections::BTreeSet;

use pseudotonga::internal::SplitMix;
use pseudotonga::training::{CELL_FEATURES, Opponent, Style, Thinker, options_with};
use pseudotonga::{BoardSize, Position, Ties};

use crate::choice::{Choice, Effort};
use crate::dataset::{Dataset, Split};
use crate::record::{Record, STYLES, decode, encode, replay};
use crate::round;
use crate::row::{area, input_bytes, most_points};
use crate::rules::Rules;

const WEIGHTS: &[u8] = include_bytes!("../../../../src/eval/network.weights");

fn usual() -> Rules {
    let servers = [
        ("liberties", 5),
        ("contacts", 1),
        ("area^2*boundary:first", 2),
    ];
    Rules {
        shallow_share: 0.5,
        server_share: 0.5,
        servers: servers
            .map(|(text, weight)| (text.parse().unwrap(), weight))
            .into(),
        fixed_ties: 0.3,
        straying: 0.1,
        strangers: 0.0,
        deep_share: 0.25,
        exploration: 0.1,
        td_lambda: 0.9,
        quick_candidates: 2,
        deep_candidates: 4,
        deep_plies: 2,
        exact_cells: 6,
    }
}

fn size(side: usize) -> BoardSize {
    BoardSize::new(side).unwrap()
}

fn played(size: BoardSize, numbers: impl Iterator<Item = u32>, rules: Rules) -> Vec<u8> {
    round::play((size, &numbers.collect::<Vec<_>>(), 7), &rules, WEIGHTS).unwrap()
}

fn records(file: &[u8]) -> Vec<Record> {
    decode(file).unwrap().1
}

fn margin(position: &Position) -> i32 {
    position.points(position.to_move()) - position.points(!position.to_move())
}

fn minimax(position: &Position) -> i32 {
    let values = position.empty_cells().map(|cell| {
        let mut next = *position;
        next.play(cell).unwrap();
        -minimax(&next)
    });
    values.max().unwrap_or_else(|| margin(position))
}

#[test]
fn shards_together_are_the_unsharded_games() {
    for side in [2, 5, 8] {
        let shard = |first| records(&played(size(side), (first..12).step_by(3), usual()));
        let mut merged: Vec<_> = (0..3).flat_map(shard).collect();
        merged.sort_by_key(|record| record.number);
        assert_eq!(merged, records(&played(size(side), 0..12, usual())));
    }
}

#[test]
fn the_end_of_a_self_played_game_has_exact_values() {
    let games = records(&played(size(5), 0..12, usual()));
    let self_played = games
        .iter()
        .filter(|game| game.styles == [Style::Strong; 2]);
    let mut checked = 0;
    for game in self_played {
        for (empty, lesson) in (1..=6).zip(game.lessons.iter().rev()) {
            let position = replay(size(5), game.moves[..25 - empty].iter().copied()).unwrap();
            let points = lesson.value() * most_points(size(5));
            assert_eq!(points.round() as i32, minimax(&position));
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn with_a_lambda_of_one_every_value_is_the_result() {
    let rules = Rules {
        td_lambda: 1.0,
        exploration: 0.0,
        exact_cells: 0,
        ..usual()
    };
    for game in records(&played(size(6), 0..8, rules)) {
        let mut result = margin(&replay(size(6), game.moves.iter().copied()).unwrap());
        for lesson in game.lessons.iter().rev() {
            result = -result;
            assert_eq!(
                (lesson.value() * most_points(size(6))).round() as i32,
                result
            );
        }
    }
}

#[test]
fn only_deep_moves_teach_the_policy_and_a_servers_never() {
    let (mut own, mut taught) = (0, 0);
    for game in records(&played(size(6), 0..30, usual())) {
        for (ply, lesson) in (game.opening()..).zip(&game.lessons) {
            let teaches = lesson.policy().next().is_some();
            match game.styles[ply % 2] {
                Style::Server(_) => assert!(!teaches),
                _ => (own, taught) = (own + 1, taught + i32::from(teaches)),
            }
        }
    }
    assert!(
        (20..30).contains(&(100 * taught / own)),
        "{taught} of {own}"
    );
}

#[test]
fn every_style_is_met_and_each_server_by_its_weight() {
    let (mut random, mut counts) = (SplitMix::new(1), [0; STYLES.len()]);
    let rules = usual();
    for rival in (0..3200).filter_map(|_| rules.draw_rival(&mut random)) {
        let code = usize::from(rival.known.style().code());
        assert_eq!(STYLES[code], rival.known.style());
        counts[code] += 1;
    }
    assert!(!counts[1..].contains(&0), "{counts:?}");
    for (style, expected) in (0..).zip([500, 100, 200]) {
        let count: i32 = counts[usize::from(Style::Server(style).code())];
        assert!(count.abs_diff(expected) < 50, "{counts:?}");
    }
}

#[test]
fn the_family_strays_as_often_as_asked_and_a_server_never() {
    let strays_in_2000 = |server_share| {
        let rules = Rules {
            shallow_share: 1.0,
            server_share,
            ..usual()
        };
        let mut random = SplitMix::new(1);
        let strays = |_: &i32| {
            let rival = rules.draw_rival(&mut random).unwrap();
            !std::ptr::eq(rival.draw_mover(&mut random), &rival.known)
        };
        (0..2000).filter(strays).count()
    };
    assert!((160..240).contains(&strays_in_2000(0.0)));
    assert_eq!(strays_in_2000(1.0), 0);
}

#[test]
fn a_stranger_has_the_expected_style_and_makes_every_move() {
    let rules = Rules {
        shallow_share: 1.0,
        server_share: 0.0,
        straying: 0.0,
        strangers: 0.6,
        ..usual()
    };
    let (mut random, mut strangers) = (SplitMix::new(1), 0);
    for _ in 0..500 {
        let rival = rules.draw_rival(&mut random).unwrap();
        let first = rival.draw_mover(&mut random);
        assert_eq!(first.style(), rival.known.style());
        assert!((0..10).all(|_| std::ptr::eq(rival.draw_mover(&mut random), first)));
        strangers += usize::from(!std::ptr::eq(first, &rival.known));
    }
    assert!((265..335).contains(&strangers), "{strangers}");
}

#[test]
fn a_server_with_fixed_ties_makes_one_of_its_best_moves_and_opens_in_the_middle() {
    let opponent = Opponent::new("squares".parse().unwrap(), Ties::Last);
    let [middle, allowed] = opponent.moves(&Position::new(size(4)));
    assert_eq!(
        Vec::from_iter(allowed.iter().map(ToString::to_string)),
        ["1,1", "1,2", "2,1", "2,2"]
    );
    let [best, allowed] = opponent.moves(&replay(size(4), [middle[0]]).unwrap());
    assert!(best.len() > 1);
    assert_eq!(allowed, best[best.len() - 1..]);
}

#[test]
fn a_search_to_the_last_cell_finds_the_value_of_its_move() {
    let mut options = options_with(WEIGHTS).unwrap();
    options.set("pruning", 0).unwrap();
    let effort = Effort {
        candidates: 5,
        plies: 5,
        is_lesson: true,
    };
    for game in records(&played(size(4), 0..8, usual())) {
        let mut position = replay(size(4), game.moves[..11].iter().copied()).unwrap();
        let (thinker, random) = (&mut Thinker::new(&options, None), &mut SplitMix::new(1));
        let choice = Choice::weigh(thinker, &position, effort, random);
        position.play(choice.candidates[0].cell).unwrap();
        assert_eq!(choice.margin, -minimax(&position) as f32);
    }
}

#[test]
fn a_file_of_each_format_opens_whole() {
    let first = include_bytes!("../tests/fixtures/format-1.games");
    let second = include_bytes!("../tests/fixtures/format-2.games");
    for (file, count) in [(&first[..], 4), (second, 12)] {
        let (found, games) = decode(file).unwrap();
        assert_eq!((found, games.len()), (size(6), count));
        let after_version = 9..file.len() - 4;
        assert_eq!(
            encode(found, &games)[after_version.clone()],
            file[after_version]
        );
    }
}

#[test]
fn any_damage_is_refused() {
    let file = played(size(4), 0..2, usual());
    for at in 0..file.len() {
        assert!(decode(&file[..at]).is_err());
        let mut damaged = file.clone();
        damaged[at] ^= 0x55;
        assert!(decode(&damaged).is_err());
        // With its checksum put right it may be another game, but must not be a panic.
        let (body, checksum) = damaged.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        let _ = Dataset::new(size(4)).add(&damaged);
    }
}

/// Rows of inputs and of targets.
fn batch(file: &[u8], split: Split, rows: usize) -> Vec<(Vec<u8>, Vec<f32>)> {
    let size = decode(file).unwrap().0;
    let mut dataset = Dataset::new(size);
    dataset.add(file).unwrap();
    let lengths = (input_bytes(size), 1 + 2 * area(size));
    let (mut inputs, mut targets) = (vec![0; rows * lengths.0], vec![0.0; rows * lengths.1]);
    dataset.sample(split, 1, &mut inputs, &mut targets).unwrap();
    let inputs = inputs.chunks(lengths.0).map(<[u8]>::to_vec);
    inputs
        .zip(targets.chunks(lengths.1).map(<[f32]>::to_vec))
        .collect()
}

#[test]
fn a_position_comes_in_eight_symmetries_with_its_targets_turned_alike() {
    let rules = Rules {
        deep_share: 1.0,
        server_share: 0.0,
        ..usual()
    };
    let mut game = records(&played(size(6), 1..2, rules)).remove(0);
    game.lessons.drain(..game.lessons.len() - 10);
    let rows = batch(&encode(size(6), [&game]), Split::Training, 2000);
    let mut boards = BTreeSet::new();
    for (inputs, targets) in &rows {
        let cells = inputs[..36 * CELL_FEATURES].chunks(CELL_FEATURES);
        let is_empty: Vec<_> = cells.map(|cell| cell[CELL_FEATURES - 2] > 0).collect();
        let (policy, fates) = targets[1..].split_at(36);
        assert!((policy.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        for at in 0..36 {
            assert_eq!(fates[at] != 0.0, is_empty[at]);
            assert!(policy[at] == 0.0 || is_empty[at]);
        }
        if is_empty.iter().filter(|&&is_empty| is_empty).count() == 10 {
            boards.insert(inputs);
        }
    }
    assert_eq!(boards.len(), 8);
}

#[test]
fn validation_takes_whole_games() {
    let all = played(size(6), 0..4, usual());
    let first = played(size(6), 0..1, usual());
    let rest = played(size(6), 1..4, usual());
    assert_eq!(
        batch(&all, Split::Validation, 50),
        batch(&first, Split::Validation, 50)
    );
    assert_eq!(
        batch(&all, Split::Training, 50),
        batch(&rest, Split::Training, 50)
    );
}
