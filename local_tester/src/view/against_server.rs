//! The review of a game against a server: what could have been won against its real answers.

use anyhow::{Result, bail};
use pseudotonga::{Assumption, Server};

use super::adviser::Adviser;
use super::review::{Mistake, Review, costliest};
use crate::board::{Board, Cell, Colour};
use crate::builtin;
use crate::record::Record;

/// Of a server's equal answers, so many stand for all.
const MOST_ANSWERS: usize = 4;
/// A bot that logs a belief with this percentage has found its opponent out.
const CONVINCED: u8 = 90;

/// Reads the value of `--assume`.
pub fn parse_assumption(text: &str) -> Result<Assumption> {
    match text.parse()? {
        known @ (Assumption::Auto | Assumption::Strong | Assumption::Server(_)) => Ok(known),
        _ => bail!("a review assumes auto, strong, or a server's description"),
    }
}

/// The server that a game was against, and its colour. `player` is the other side's name, if the
/// user has given one.
pub fn server_in(
    record: &Record,
    assume: &Assumption,
    player: Option<&str>,
) -> Option<(Server, Colour)> {
    let named = Colour::BOTH
        .into_iter()
        .find(|&colour| Some(&*record.player(colour).name) == player);
    let opponent = !named.unwrap_or(record.subject());
    let built_in =
        |colour| builtin::server_of(&record.player(colour).command, record.seed, record.size);
    match assume {
        Assumption::Server(server) => Some((server.clone(), opponent)),
        Assumption::Auto => [opponent, !opponent].into_iter().find_map(|colour| {
            Some((
                built_in(colour).or_else(|| believed(record, !colour))?,
                colour,
            ))
        }),
        _ => None,
    }
}

/// The server that the bot of this colour was convinced of in the end.
fn believed(record: &Record, colour: Colour) -> Option<Server> {
    let notes = record.notes.iter().enumerate().rev();
    let mut own =
        notes.filter(|(number, _)| Colour::after(record.opening.len() + number) == colour);
    let (name, percent) = own.find_map(|(_, note)| note.belief.as_ref())?;
    name.parse().ok().filter(|_| *percent >= CONVINCED)
}

/// Judges the moves of the other side than the server's, with `nodes` for each position.
pub fn review(record: &Record, (server, colour): (Server, Colour), nodes: u64) -> Result<Review> {
    let mut judge = Judge {
        adviser: Adviser::against(Assumption::Server(server.clone())),
        server,
        colour: !colour,
        nodes,
    };
    let (mut board, mut margins, mut mistakes) = (Board::new(record.size), Vec::new(), Vec::new());
    for (stones, cell) in record.stones().enumerate() {
        let before = board.clone();
        board.play(cell)?;
        if before.to_move() == colour {
            if stones == 0 {
                margins.push(judge.before_answer(&before)?);
            }
            continue;
        }
        let (advice, played) = (
            judge.adviser.advise(&before, nodes),
            judge.before_answer(&board)?,
        );
        margins.extend([advice.margin.max(played), played]);
        if let Some(better) = advice
            .best
            .filter(|&best| best != cell && stones >= record.opening.len())
        {
            // Both moves get the same effort, as a plan's margin grows with that.
            let loss = judge.before_answer(&after(&before, better)?)? - played;
            mistakes.push(Mistake {
                stones,
                loss,
                better,
                exact: false,
            });
        }
    }
    if margins.len() == record.stones().count() {
        margins.push(judge.before_answer(&board)?);
    }
    let sign = if colour == Colour::White { 1 } else { -1 };
    Ok(Review {
        proved_from: margins.len() - usize::from(board.is_full()),
        margins: margins.into_iter().map(|margin| sign * margin).collect(),
        mistakes: costliest(mistakes),
        against: Some(judge.server),
    })
}

struct Judge {
    adviser: Adviser,
    server: Server,
    /// That of the side that is judged.
    colour: Colour,
    nodes: u64,
}

impl Judge {
    /// The judged side's expected margin, whoever is to move.
    fn before_answer(&mut self, board: &Board) -> Result<i32> {
        if board.is_full() {
            return Ok(board.points(self.colour) - board.points(!self.colour));
        } else if board.to_move() == self.colour {
            return Ok(self.adviser.advise(board, self.nodes).margin);
        }
        let answers = self.server.moves(board);
        let answers = answers.iter().step_by(answers.len().div_ceil(MOST_ANSWERS));
        let margins = answers.map(|&cell| self.before_answer(&after(board, cell)?));
        let margins = margins.collect::<Result<Vec<_>>>()?;
        Ok(margins.iter().sum::<i32>() / margins.len() as i32)
    }
}

fn after(board: &Board, cell: Cell) -> Result<Board> {
    let mut board = board.clone();
    board.play(cell)?;
    Ok(board)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Note;
    use crate::view::samples::record_of;

    /// The most that the side to move can win against the server, by trying everything.
    fn most_after(server: &Server, board: &Board, cell: Cell) -> i32 {
        let (mover, mut board) = (board.to_move(), after(board, cell).unwrap());
        if let Some(&answer) = server.moves(&board).first() {
            board.play(answer).unwrap();
        }
        let margins = board
            .empty_cells()
            .map(|cell| most_after(server, &board, cell));
        margins
            .max()
            .unwrap_or(board.points(mover) - board.points(!mover))
    }

    #[test]
    fn a_loss_is_what_could_have_been_won_against_that_server() {
        let server: Server = "liberties:first".parse().unwrap();
        for (colour, stones) in [(Colour::White, 6), (Colour::Black, 7)] {
            let mut record = record_of(4, &[]);
            record.opening = crate::schedule::random_opening(record.size, stones, 1);
            let mut board = Board::after(record.size, record.stones()).unwrap();
            while let Some(last) = board.empty_cells().last() {
                let cell = if board.to_move() == colour {
                    server.moves(&board)[0]
                } else {
                    last
                };
                board.play(cell).unwrap();
                record.moves.push(cell);
            }
            let review = review(&record, (server.clone(), colour), 20_000).unwrap();
            let result = board.points(Colour::Black) - board.points(Colour::White);
            assert_eq!((review.margins.len(), review.margins[16]), (17, result));
            assert!(!review.mistakes.is_empty());
            for Mistake { stones, loss, .. } in review.mistakes {
                let board = Board::after(record.size, record.stones().take(stones)).unwrap();
                assert_ne!(board.to_move(), colour);
                let most = board
                    .empty_cells()
                    .map(|cell| most_after(&server, &board, cell))
                    .max();
                let played = most_after(&server, &board, record.stones().nth(stones).unwrap());
                assert_eq!(Some(played + loss), most);
            }
        }
    }

    #[test]
    fn the_server_is_the_assumed_one_or_a_built_in_or_the_one_that_the_bot_found() {
        let mut record = record_of(6, &[]);
        let found = |record: &Record, assume: &str, player| {
            let found = server_in(record, &parse_assumption(assume).unwrap(), player);
            found.map_or("none".into(), |(server, colour)| {
                format!("{server} {colour}")
            })
        };
        assert_eq!(found(&record, "auto", None), "none");
        assert_eq!(found(&record, "area^3", None), "area^3 White");
        assert_eq!(found(&record, "area^3", Some("b")), "area^3 Black");
        let belief = Some(("contacts:last".into(), 95));
        record.notes = vec![Note {
            belief,
            ..Note::default()
        }];
        assert_eq!(found(&record, "auto", None), "contacts:last White");
        record.players[1].command = "builtin:server 'area^2 * rim' --ties first".into();
        assert_eq!(found(&record, "auto", None), "area^2*rim:first White");
        assert_eq!(found(&record, "strong", None), "none");
        assert!(parse_assumption("shallow").is_err());
    }
}
