use super::*;
use crate::description::Server;
use crate::eval::Evaluator;
use crate::game::{Bitboard, Board, BoardSize};
use crate::random::SplitMix;

/// A belief that watches White in a game on 10×10, where Black plays `squares`.
struct Game {
    belief: Belief,
    position: Position,
    random: SplitMix,
    /// What the belief may spend on a move.
    nodes: u32,
    moves: Vec<(Position, Cell)>,
}

impl Game {
    fn new(assume: &str) -> Self {
        let assume = assume.parse().unwrap();
        Self {
            belief: Belief::new(&Options {
                assume,
                ..Options::default()
            }),
            position: Position::new(BoardSize::new(10).unwrap()),
            random: SplitMix::new(1),
            nodes: 200,
            moves: Vec::new(),
        }
    }

    fn best(&self, replica: &Server) -> Bitboard {
        replica.best_moves(&self.position, Instructions::Native)
    }

    fn draw(&mut self, cells: Bitboard) -> Cell {
        let cells = Vec::from_iter(cells);
        cells[self.random.below(cells.len())]
    }

    /// One move of each side's. White plays any of its `choices`.
    fn turn(&mut self, choices: impl Fn(&Self) -> Bitboard) {
        let black = self.draw(self.best(&server("squares")));
        self.position = self.position.after(black);
        let white = self.draw(choices(self));
        self.moves.push((self.position, white));
        let mut nodes = 0..self.nodes;
        self.belief
            .observe(&self.position, white, &mut || nodes.next().is_some());
        self.position = self.position.after(white);
    }

    fn play(&mut self, description: &str, turns: usize) {
        let server = server(description);
        for _ in 0..turns {
            self.turn(|game| Bitboard::from_iter(server.moves(&game.position)));
        }
    }

    fn name(&self) -> String {
        self.belief.to_string().split(' ').next().unwrap().into()
    }

    fn is_certain(&self) -> bool {
        self.belief
            .forecast()
            .is_some_and(|forecast| forecast.certainty().is_some())
    }
}

fn server(description: &str) -> Server {
    description.parse().unwrap()
}

#[test]
fn the_prior_favours_the_statements_reading() {
    for assume in ["auto", "server", "liberties", "server:random"] {
        assert_eq!(Game::new(assume).name(), "liberties:random");
    }
    for assume in ["strong", "none"] {
        assert_eq!(Game::new(assume).belief.to_string(), "none 100");
    }
}

#[test]
fn every_reconstruction_and_its_ties_are_found_out() {
    for name in ["liberties", "contacts", "boundary", "squares"] {
        for ties in ["random", "first", "last", "last-by-column", "centre"] {
            let (mut game, description) = (Game::new("auto"), format!("{name}:{ties}"));
            game.play(&description, 40);
            assert_eq!(game.name(), description);
            assert!(ties != "random" || !game.is_certain());
        }
    }
}

#[test]
fn a_server_that_no_first_guess_is_like_is_found_by_steps_and_can_be_assumed() {
    for description in [
        "area^2*(1+min(liberties,5)):first",
        "area^3*sqrt(diagonal):random",
        "area^3*contacts:last:plies=2",
    ] {
        let mut game = Game::new("auto");
        game.nodes = 600;
        game.play(description, 40);
        let explains = |description: &str| {
            let server = server(description);
            (game.moves.iter()).all(|(position, cell)| server.moves(position).contains(cell))
        };
        // One game may not tell it from a simpler one that plays the same moves.
        assert!(explains(&game.name()), "{} for {description}", game.belief);
        let ties = description.split(':').nth(1).unwrap();
        for plain in ["liberties", "contacts", "boundary", "squares"] {
            assert!(!explains(&format!("{plain}:{ties}")), "{description}");
        }
        assert_eq!(Game::new(&game.name()).name(), game.name());
    }
}

#[test]
fn a_player_that_nothing_explains_leaves_the_weights_finite() {
    let mut game = Game::new("server");
    (game.position, game.nodes) = (Position::new(BoardSize::LARGEST), 10);
    for _ in 0..128 {
        game.turn(|game| game.position.empty());
    }
    assert!(game.belief.total().is_normal());
    assert_eq!(game.name(), "none");
}

#[test]
fn a_leader_that_foresees_every_move_is_never_lost_for_want_of_nodes() {
    for (nodes, ties) in [(4, "first"), (5, "first"), (6, "random"), (20, "random")] {
        let mut game = Game::new("auto");
        game.nodes = nodes;
        for turn in 0..40 {
            game.play(&format!("liberties:{ties}"), 1);
            assert!(game.name().starts_with("liberties"), "{nodes} {turn}");
        }
    }
}

#[test]
fn one_move_that_refutes_the_leader_ends_the_certainty() {
    for assume in ["auto", "liberties:first"] {
        let mut game = Game::new(assume);
        game.play("liberties:first", 30);
        assert!(game.is_certain(), "{}", game.belief);
        game.turn(|game| game.position.empty() - game.best(&server("liberties")));
        assert!(!game.is_certain(), "{}", game.belief);
    }
}

#[test]
fn a_wrong_assumption_gives_way_to_the_truth() {
    let mut game = Game::new("liberties:first");
    assert!(game.is_certain());
    game.play("boundary:last", 25);
    assert_eq!(game.name(), "boundary:last");
}

#[test]
fn the_doubt_about_a_named_server_is_shared_out_as_if_none_were_named() {
    let odds = |assume| {
        let belief = Game::new(assume).belief;
        let mut guesses = belief.servers.hypotheses.iter();
        let liberties = guesses.find(|at| at.guess == Some(Default::default()));
        liberties.unwrap().by_ties()[0].1 / belief.styles.total()
    };
    assert!((odds("squares:last") / odds("auto") - 1.0).abs() < 0.1);
}

#[test]
fn a_near_miss_is_planned_against_but_not_trusted() {
    let near = server("area");
    let mut game = Game::new("auto");
    for _ in 0..5 {
        game.play("liberties:first", 5);
        game.turn(|game| {
            let strays = game.best(&near) - game.best(&server("liberties"));
            if strays == Bitboard::EMPTY {
                game.best(&near)
            } else {
                strays
            }
        });
    }
    assert!(
        game.belief.forecast().is_some() && !game.is_certain(),
        "{}",
        game.belief
    );
}

#[test]
fn a_strong_player_is_not_planned_against() {
    let mut game = Game::new("liberties:first");
    for _ in 0..15 {
        game.turn(|game| {
            let mut board = Board::new();
            board.set(&game.position);
            let evaluation =
                Evaluator::new(&Options::default()).evaluate(&board, [Style::Strong; 2]);
            Bitboard::of(evaluation.places[0].cell)
        });
    }
    assert!(game.belief.forecast().is_none(), "{}", game.belief);
}

#[test]
fn a_greed_for_liberties_is_counted_on_only_once_it_is_named_or_shown() {
    let style = |game: &mut Game| game.belief.forecast().unwrap().style();
    assert_eq!(style(&mut Game::new("liberties")), Style::Server(0));
    let mut game = Game::new("server");
    assert_eq!(style(&mut game), Style::Shallow(1));
    game.play("liberties:first", 15);
    assert_eq!(style(&mut game), Style::Server(0));
}

#[test]
fn a_forecast_has_an_answer_however_many_it_has_missed() {
    let game = Game::new("squares:random");
    let forecast = game.belief.forecast().unwrap();
    let (size, mut odds) = (game.position.size(), forecast.odds);
    let [foreseen, played] = [0, 1].map(Cell::from_index);
    for _ in 0..20 {
        let answers = forecast.answers(odds, size, |_| Bitboard::of(foreseen));
        assert!(answers.probability(foreseen) > 0.0);
        odds = forecast.odds_after(&answers, played);
    }
}
