//! The player's side of the protocol, and its share of the clock for each move.

use std::io::{BufRead, Write};
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::Choice;
use crate::board::{Board, Size};
use crate::console::note;
use crate::player::CONTEST_MS;

/// The part of the limit that a player plans to use.
const PLANNED_SHARE: f64 = 0.96;
/// So many last moves take no time to speak of.
const INSTANT_MOVES: usize = 3;

/// Answers turns until the input ends or the board is full. `choose` is given a deadline.
pub fn serve(
    input: impl BufRead,
    mut output: impl Write,
    mut choose: impl FnMut(&Board, Instant) -> Choice,
) -> Result<()> {
    let lines = input.split(b'\n').map_while(Result::ok);
    let mut words = lines.flat_map(|line| {
        let line = String::from_utf8_lossy(&line);
        line.split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>()
    });
    let Some(size) = words.next() else {
        return Ok(());
    };
    let mut board = Board::new(size.parse::<Size>().map_err(|error| anyhow!(error))?);
    let (mut limit, mut used) = (Duration::from_millis(CONTEST_MS), Duration::ZERO);
    while let Some(word) = words.next() {
        let start = Instant::now();
        match word.as_str() {
            "clock" => {
                limit = Duration::from_millis(number(words.next())?);
                used = Duration::from_millis(number(words.next())?);
                continue;
            }
            "stone" => {
                place(&mut board, number(words.next())?, number(words.next())?)?;
                continue;
            }
            _ => match (number(Some(word))?, number(words.next())?) {
                (-1, -1) => {}
                (row, col) => place(&mut board, row, col)?,
            },
        }
        if !board.is_full() {
            let (cell, thought) =
                choose(&board, start + allowance(limit, used, board.empty_count()));
            board.play(cell)?;
            thought.inspect(|thought| note(format_args!("info {thought}")));
            used += start.elapsed();
            writeln!(output, "{} {}", cell.row(), cell.col())?;
            output.flush()?;
        }
        if board.is_full() {
            break;
        }
    }
    Ok(())
}

fn number<T: FromStr>(word: Option<String>) -> Result<T> {
    let word = word.context("the input ends where a number is expected")?;
    word.parse()
        .map_err(|_| anyhow!("expected a number, found {word:?}"))
}

fn place(board: &mut Board, row: i64, col: i64) -> Result<()> {
    let cell = board
        .size()
        .cell(row, col)
        .with_context(|| format!("cell {row},{col} is off the board"))?;
    Ok(board.play(cell)?)
}

/// An even share of the time that is left, and never more than half of it.
fn allowance(limit: Duration, used: Duration, empty: usize) -> Duration {
    let shares = empty.div_ceil(2).saturating_sub(INSTANT_MOVES).max(2);
    limit.mul_f64(PLANNED_SHARE).saturating_sub(used) / shares as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(input: &str) -> Result<String> {
        let mut output = Vec::new();
        serve(input.as_bytes(), &mut output, |board, _| {
            (board.empty_cells().next().unwrap(), None)
        })?;
        Ok(String::from_utf8(output)?)
    }

    #[test]
    fn lines_may_break_anywhere_and_a_full_board_ends_the_game() {
        assert_eq!(
            answers("2 stone\r\n0 0 clock 9 0 -1\n-1 1 0 junk").unwrap(),
            "0 1\n1 1\n"
        );
    }

    #[test]
    fn bad_input_is_named() {
        let error = |input| answers(input).unwrap_err().to_string();
        assert_eq!(error("4 -1 -1 0 0"), "cell 0,0 is taken");
        assert_eq!(error("4 4 0"), "cell 4,0 is off the board");
        assert_eq!(error("4 go"), "expected a number, found \"go\"");
    }

    #[test]
    fn the_shares_of_a_game_stay_within_its_limit() {
        let limit = Duration::from_secs(1);
        let used = (1..=128).rev().fold(Duration::ZERO, |used, moves| {
            used + allowance(limit, used, 2 * moves)
        });
        assert!((950..=960).contains(&used.as_millis()), "{used:?}");
    }
}
