//! The judge's format: cases in, answers out.

use std::io::{self, BufWriter, Read, Write};

use crate::mask::Mask;
use crate::position::{LARGEST_ALLOWED, Position, PositionError};
use crate::solver::Solver;
use crate::table::Table;
use crate::words::{CUT_OFF, Words};
use crate::{LEAST_MOVE, Number};

const LARGEST_COUNT: usize = LARGEST_ALLOWED - LEAST_MOVE + 1;

/// Why [`answer_cases`] stopped early. It names the bad case, and its source gives the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct JudgeError(Stop);

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("case {0}")]
    Case(u64, #[source] Cause),
    #[error("cannot write the answers")]
    Write(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot read the input")]
    Read(#[from] io::Error),
    #[error("{0:?} is not a whole number")]
    Word(String),
    #[error(
        "{0} is out of range (a count is at most {LARGEST_COUNT}, a number {LEAST_MOVE} to {LARGEST_ALLOWED})"
    )]
    OutOfRange(String),
    #[error("the count {0} is out of range (at most {LARGEST_COUNT})")]
    Count(usize),
    #[error("cut short after {found} of {count} numbers")]
    CutShort { found: usize, count: usize },
    #[error("0 is out of range, or the case is cut short after {found} of {count} numbers")]
    EarlyZero { found: usize, count: usize },
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("out of memory")]
    Memory,
}

/// Answers the cases of `input`, in the format of POJ 1143, up to a count of 0 or the end.
///
/// Memory is constant, and both streams are buffered here.
///
/// # Errors
/// At the first bad case, once the answers before it are written; or if a stream fails.
pub fn answer_cases(input: impl Read, output: impl Write) -> Result<(), JudgeError> {
    let mut words = Words::new(input);
    let mut output = BufWriter::new(output);
    let outcome = answer_each(&mut words, &mut output);
    let flushed = output.flush().map_err(Stop::Write);
    flushed.and(outcome).map_err(JudgeError)
}

fn answer_each(words: &mut Words<impl Read>, output: &mut impl Write) -> Result<(), Stop> {
    // The game has only a few thousand positions, so one table serves every case.
    let mut lost = Table::new(usize::MAX);
    for case in 1.. {
        let in_case = |cause| Stop::Case(case, cause);
        let Some(position) = read_case(words).map_err(in_case)? else {
            break;
        };
        let moves = solve(&mut lost, position.0.resize()).map_err(in_case)?;
        write_answer(output, case, &moves)?;
        if words.is_drained() {
            output.flush()?;
        }
    }
    Ok(())
}

fn solve(lost: &mut Table<1>, position: Mask<1>) -> Result<Vec<Number>, Cause> {
    let mut solver = Solver {
        lost,
        claims: None,
        keep_going: &mut || true,
    };
    let mut moves = Vec::new();
    for candidate in position.moves() {
        let reply = solver.refute(position, candidate);
        if reply.map_err(|_| Cause::Memory)?.is_none() {
            moves.push(candidate);
        }
    }
    Ok(moves)
}

fn read_case(words: &mut Words<impl Read>) -> Result<Option<Position>, Cause> {
    let count = match read_number(words)? {
        None | Some(0) => return Ok(None),
        Some(count @ ..=LARGEST_COUNT) => count,
        Some(count) => return Err(Cause::Count(count)),
    };
    let mut allowed = Vec::with_capacity(count);
    for found in 0..count {
        match read_number(words)? {
            None => return Err(Cause::CutShort { found, count }),
            Some(0) => return Err(Cause::EarlyZero { found, count }),
            Some(number) => allowed.push(number),
        }
    }
    Ok(Some(Position::from_allowed(&allowed)?))
}

fn read_number(words: &mut Words<impl Read>) -> Result<Option<Number>, Cause> {
    let Some(word) = words.read()? else {
        return Ok(None);
    };
    let is_integer = || word.trim_end_matches(CUT_OFF).parse::<i128>().is_ok();
    match word.parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) if is_integer() => Err(Cause::OutOfRange(word.to_owned())),
        Err(_) => Err(Cause::Word(word.to_owned())),
    }
}

fn write_answer(output: &mut impl Write, case: u64, moves: &[Number]) -> io::Result<()> {
    writeln!(output, "Test Case #{case}")?;
    if moves.is_empty() {
        write!(output, "There's no winning move.")?;
    } else {
        write!(output, "The winning moves are:")?;
        for number in moves {
            write!(output, " {number}")?;
        }
    }
    write!(output, "\n\n")
}
