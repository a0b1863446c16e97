use super::*;

fn search(hash_bytes: usize) -> Search {
    Search::new(&Options::default(), hash_bytes)
}

fn think(search: &mut Search, position: Position, most: u64) -> Verdict {
    search.puct(position, &|nodes, _| nodes < most)
}

#[test]
fn near_the_end_it_finds_a_best_move_and_about_its_value() {
    let mut random = SplitMix::new(1);
    for (side, empty) in (3..=16).zip((1..=6).cycle()) {
        let position = random.position(side, empty);
        let verdict = think(&mut search(1 << 20), position, 400);
        let best = position.minimax();
        assert_eq!(
            -position.after(verdict.line[0]).minimax(),
            best,
            "{position}"
        );
        assert!((verdict.score.points() - best).abs() <= 1, "{position}");
    }
}

#[test]
fn its_line_is_legal_however_small_the_tables() {
    for (side, hash_bytes) in [(7, 0), (16, 0), (9, 4000), (12, 1 << 20)] {
        let mut position = SplitMix::new(2).position(side, side * side * 2 / 3);
        let verdict = think(&mut search(hash_bytes), position, 200);
        assert!(!verdict.line.is_empty());
        for cell in verdict.line {
            position.play(cell).unwrap();
        }
    }
}

#[test]
fn the_next_move_starts_from_the_visits_of_the_last() {
    let (mut search, start) = (search(1 << 20), SplitMix::new(3).position(10, 80));
    let Verdict { line, nodes, .. } = think(&mut search, start, 300);
    assert!((300..=301).contains(&nodes), "{nodes}");
    let next = start.after(line[0]).after(line[1]);
    assert!(search.reach(next).visits() > 10);
}

#[test]
fn every_part_of_the_seed_counts() {
    let position = SplitMix::new(4).position(9, 70);
    let [first, low, high] = [0, 1, 1 << 60].map(|seed| {
        let options = Options {
            seed,
            ..Options::default()
        };
        think(&mut Search::new(&options, 1 << 20), position, 50).score
    });
    assert!(first != low && first != high);
}

#[test]
fn a_turned_position_has_its_moves_turned_back() {
    // Only one cell joins Black's two groups, and only the same cell White's.
    let position: Position = "..W..../..W..../BB.BBBB/..W..../..W..../..W..../..W...."
        .parse()
        .unwrap();
    for key in 0..8 {
        let evaluation = search(0).evaluate_turned(&position, key);
        assert_eq!(Some(evaluation.places[0].cell), Cell::new(2, 2), "{key}");
    }
}
