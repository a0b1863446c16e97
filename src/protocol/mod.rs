//! The text protocol of `docs/bot.md`: tokens in, moves out.

mod tokens;

use std::fmt;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use std::time::Duration;

use crate::bot::{self, board_size, legal_cell, Bot, Player, START};
use crate::game::BoardSize;
use crate::options::Options;
use tokens::{parse, Tokens, LONGEST_TOKEN};

/// Why a game could not go on.
#[derive(Debug)]
enum Fault {
    Rules(bot::Error),
    Unexpected {
        token: String,
        expected: &'static str,
    },
    CutShort(&'static str),
    EndlessToken,
    OnlyAtStart(&'static str),
    Input(io::Error),
    Output(io::Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(error) => error.fmt(f),
            Self::Unexpected { token, expected } => {
                write!(f, "expected {expected}, found {token:?}")
            }
            Self::CutShort(expected) => write!(
                f,
                "the input ended in the middle of a turn, before {expected}"
            ),
            Self::EndlessToken => write!(f, "a token is longer than {LONGEST_TOKEN} bytes"),
            Self::OnlyAtStart(what) => write!(f, "`{what}` is not allowed once the bot has moved"),
            Self::Input(error) => write!(f, "cannot read the input: {error}"),
            Self::Output(error) => write!(f, "cannot write the move: {error}"),
        }
    }
}

impl From<bot::Error> for Fault {
    fn from(error: bot::Error) -> Self {
        Self::Rules(error)
    }
}

/// Has the bot play one game, as [`serve_as`] does.
pub fn serve(options: &Options) -> ExitCode {
    serve_as(|size| Bot::new(options, size))
}

/// Plays one game on the standard streams, as the player that `start` makes. A fault gets one line
/// on standard error and status 2.
pub fn serve_as<P: Player>(start: impl FnOnce(BoardSize) -> Result<P, bot::Error>) -> ExitCode {
    match play(start, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        // The referee has left, which ends a game as the end of input does.
        Err(Fault::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(fault) => {
            // With standard error closed too, the status is all that can be said.
            let _ = writeln!(io::stderr(), "error: {fault}");
            ExitCode::from(2)
        }
    }
}

fn play<P: Player>(
    start: impl FnOnce(BoardSize) -> Result<P, bot::Error>,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Fault> {
    let mut tokens = Tokens::new(input);
    let Some(size) = tokens.next()? else {
        return Ok(());
    };
    let mut bot = start(board_size(parse(size, "the board size, from 2 to 16")?)?)?;
    let mut has_moved = false;
    while bot.position().empty_count() > 0 {
        let Some(token) = tokens.next()? else { break };
        match token.as_str() {
            "stone" if has_moved => return Err(Fault::OnlyAtStart("stone")),
            "stone" => bot.place(legal_cell(
                bot.position(),
                tokens.number("a stone's row")?,
                tokens.number("a stone's column")?,
            )?),
            "clock" => {
                let limit = Duration::from_millis(tokens.number("the clock's limit in ms")?);
                bot.set_clock(
                    limit,
                    Duration::from_millis(tokens.number("the time used in ms")?),
                );
            }
            _ => {
                match (
                    parse(token, "a row, `stone` or `clock`")?,
                    tokens.number("a column")?,
                ) {
                    START if has_moved => return Err(Fault::OnlyAtStart("-1 -1")),
                    START => {}
                    (row, col) => bot.hear(legal_cell(bot.position(), row, col)?),
                }
                if bot.position().empty_count() > 0 {
                    let cell = bot.answer();
                    writeln!(output, "{} {}", cell.row(), cell.col())
                        .and_then(|()| output.flush())
                        .map_err(Fault::Output)?;
                    has_moved = true;
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
