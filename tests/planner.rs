//! Whole games against the servers, through the library.

use pseudotonga::internal::SplitMix;
use pseudotonga::{Analyser, BoardSize, Bot, Cell, Colour, Limits, Options, Position, Server};

/// One game's margin strays by about 0.1, and so the difference of two means by about 0.015.
const GAMES: u64 = 96;

fn options(assume: &str, nodes: u64) -> Options {
    let mut options = Options::default();
    (options.assume, options.nodes) = (assume.parse().unwrap(), Some(nodes));
    options
}

fn answer(server: &Server, position: &Position, seed: u64) -> Cell {
    let mut random = SplitMix::stream(seed, position.empty_count() as u64);
    server
        .choose(position, |bound| random.below(bound))
        .unwrap()
}

/// The bot's normalised margin as Black on 6×6.
fn margin(options: &Options, server: &Server, seed: u64) -> f64 {
    let mut position = Position::new(BoardSize::new(6).unwrap());
    let (mut bot, mut ours) = Bot::init_with(options, 6, -1, -1).unwrap();
    loop {
        position
            .play(Cell::new(ours.0 as usize, ours.1 as usize).unwrap())
            .unwrap();
        let theirs = answer(server, &position, seed);
        position.play(theirs).unwrap();
        if position.empty_count() == 0 {
            return f64::from(position.points(Colour::Black) - position.points(Colour::White))
                / 324.0;
        }
        ours = bot.reply(theirs.row() as i32, theirs.col() as i32).unwrap();
    }
}

fn mean_margin(options: &Options, server: &Server) -> f64 {
    (0..GAMES)
        .map(|seed| margin(options, server, seed))
        .sum::<f64>()
        / GAMES as f64
}

#[test]
fn planning_beats_searching_whether_the_bot_is_told_the_truth_nothing_or_a_falsehood() {
    let mut searcher = options("auto", 300);
    searcher.set("planner", 0).unwrap();
    let server = "liberties".parse().unwrap();
    let searched = mean_margin(&searcher, &server);
    std::thread::scope(|scope| {
        for assume in ["liberties", "auto", "squares:last"] {
            let server = &server;
            scope.spawn(move || {
                let planned = mean_margin(&options(assume, 300), server);
                assert!(
                    planned > searched + 0.03,
                    "{assume}: {planned} against {searched}"
                );
            });
        }
    });
}

#[test]
fn an_analysis_shows_games_that_the_server_would_play_and_only_improves() {
    let start: Position = "....../..B.../...W../....../....../......".parse().unwrap();
    let server = "contacts:last".parse().unwrap();
    let mut margins = Vec::new();
    let analysis = Analyser::new(&options("contacts:last", 1)).analyse(
        &start,
        Limits::default().nodes(6000).lines(3),
        |round| {
            margins.extend(
                round
                    .lines
                    .iter()
                    .take(1)
                    .filter(|line| line.moves.len() == 34)
                    .map(|line| line.margin),
            )
        },
    );
    margins.push(analysis.lines[0].margin);
    assert!(
        margins.is_sorted() && margins[0] < analysis.lines[0].margin,
        "{margins:?}"
    );
    assert_eq!(analysis.lines.len(), 3);
    for line in &analysis.lines {
        let mut position = start;
        for &cell in &line.moves {
            assert!(position.to_move() == Colour::Black || cell == answer(&server, &position, 0));
            position.play(cell).unwrap();
        }
        assert_eq!(position.empty_count(), 0);
        assert_eq!(
            line.margin,
            position.points(Colour::Black) - position.points(Colour::White)
        );
    }
}
