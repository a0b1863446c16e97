use super::*;
use crate::eval::Evaluator;
use crate::game::{Bitboard, Board, BoardSize};
use crate::opponent::bank::Design;
use crate::opponent::{Replica, Worth};
use crate::options::Server;
use crate::random::SplitMix;

/// A belief that watches White in a game on 10×10, where Black plays `squares`.
struct Game {
    belief: Belief,
    position: Position,
    random: SplitMix,
    /// What the belief may spend on a move.
    nodes: u32,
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
            nodes: u32::MAX,
        }
    }

    fn best(&self, replica: &Replica) -> Bitboard {
        replica.best_moves(&self.position, Instructions::Native)
    }

    fn draw(&mut self, cells: Bitboard) -> Cell {
        let cells = Vec::from_iter(cells);
        cells[self.random.below(cells.len())]
    }

    /// One move of each side's. White plays any of its `choices`.
    fn turn(&mut self, choices: impl Fn(&Self) -> Bitboard) {
        let black = self.draw(self.best(&Replica::of_server(Server::Squares)));
        self.position = self.position.after(black);
        let white = self.draw(choices(self));
        let mut nodes = 0..self.nodes;
        self.belief
            .observe(&self.position, white, &mut || nodes.next().is_some());
        self.position = self.position.after(white);
    }

    fn play(&mut self, replica: &Replica, order: Order, turns: usize) {
        for _ in 0..turns {
            self.turn(|game| order.narrow(game.best(replica), game.position.size()));
        }
    }

    fn name(&self) -> String {
        self.belief.to_string().split(' ').next().unwrap().into()
    }

    fn is_certain(&mut self) -> bool {
        self.belief
            .forecast()
            .is_some_and(|forecast| forecast.certainty().is_some())
    }
}

fn order(name: &str) -> Order {
    Order::all()
        .find(|order| order.to_string() == name)
        .unwrap()
}

#[test]
fn the_prior_adds_up_and_favours_the_statements_reading() {
    assert!((Design::all().map(|(_, prior)| prior).sum::<f64>() - 1.0).abs() < 1e-9);
    for assume in ["auto", "server", "liberties", "server:random"] {
        let game = Game::new(assume);
        assert!((game.belief.total() - 1.0).abs() < 1e-9);
        assert_eq!(game.name(), "liberties:random");
    }
    assert_eq!(Game::new("strong").belief.to_string(), "none 100");
}

#[test]
fn every_server_and_its_ties_are_found_out() {
    for server in Server::ALL {
        for ties in ["random", "first", "last", "last-by-column", "centre"] {
            let mut game = Game::new("auto");
            game.play(&Replica::of_server(server), order(ties), 40);
            assert_eq!(game.name(), format!("{}:{ties}", server.name()));
            assert!(ties != "random" || !game.is_certain());
        }
    }
}

#[test]
fn a_leader_that_foresees_every_move_is_never_lost_for_want_of_nodes() {
    let server = Replica::of_server(Server::Liberties);
    for (nodes, ties) in [(4, "first"), (5, "first"), (6, "random"), (20, "random")] {
        let mut game = Game::new("auto");
        game.nodes = nodes;
        for turn in 0..40 {
            game.play(&server, order(ties), 1);
            assert!(game.name().starts_with("liberties"), "{nodes} {turn}");
        }
    }
}

#[test]
fn one_move_that_refutes_the_leader_ends_the_certainty() {
    let server = Replica::of_server(Server::Liberties);
    for assume in ["auto", "liberties:first"] {
        let mut game = Game::new(assume);
        game.play(&server, order("first"), 30);
        assert!(game.is_certain(), "{}", game.belief);
        game.turn(|game| game.position.empty() - game.best(&server));
        assert!(!game.is_certain(), "{}", game.belief);
    }
}

#[test]
fn a_wrong_assumption_gives_way_to_the_truth() {
    let mut game = Game::new("liberties:first");
    assert!(game.is_certain());
    game.play(&Replica::of_server(Server::Boundary), order("last"), 25);
    assert_eq!(game.name(), "boundary:last");
}

#[test]
fn the_doubt_about_a_named_server_is_shared_out_as_if_none_were_named() {
    let odds = |assume| {
        let belief = Game::new(assume).belief;
        let liberties = &belief.hypotheses[0];
        assert_eq!(liberties.design, Design::Server(Server::Liberties));
        liberties.weight_and_misses(Order::RANDOM).0 / belief.styles.total()
    };
    assert!((odds("squares:last") / odds("auto") - 1.0).abs() < 0.1);
}

#[test]
fn a_near_miss_is_planned_against_but_not_trusted() {
    let server = Replica::of_server(Server::Liberties);
    let near = Replica::three_plies(Worth::blind(|area| area));
    let mut game = Game::new("auto");
    for _ in 0..5 {
        game.play(&server, order("first"), 5);
        game.turn(|game| {
            let strays = game.best(&near) - game.best(&server);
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
    assert_eq!(style(&mut game), Style::Shallow(0));
    game.play(&Replica::of_server(Server::Liberties), order("first"), 15);
    assert_eq!(style(&mut game), Style::Server(0));
}

#[test]
fn a_forecast_has_an_answer_however_many_it_has_missed() {
    let mut game = Game::new("squares:random");
    let forecast = game.belief.forecast().unwrap();
    let (size, mut odds) = (game.position.size(), forecast.odds);
    let [foreseen, played] = [0, 1].map(Cell::from_index);
    for _ in 0..20 {
        let answers = forecast.answers(odds, size, |_| Bitboard::of(foreseen));
        assert!(answers.probability(foreseen) > 0.0);
        odds = forecast.odds_after(&answers, played);
    }
}
