//! The protocol: turns from standard input go to `PseudoTonga`, and its moves to standard output.
//! Only its `default`, `init` and `r#move` are required.

mod pseudo_tonga;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use pseudo_tonga::PseudoTonga;

/// What happens where the bot has no method of its own by the same name.
#[allow(dead_code)]
trait Fallbacks {
    fn forced_stone(&mut self, _row: i32, _col: i32, _mine: bool) {
        eprintln!("this bot has no forced_stone, so a match needs --opening 0");
        std::process::exit(1);
    }

    fn set_time_left(&mut self, _ms: u64) {}

    fn search_info(&mut self) -> String {
        String::new()
    }
}

impl Fallbacks for PseudoTonga {}

/// Keeps standard output for the moves. What the bot, a library or a child prints goes to standard
/// error.
fn reserve_output() -> io::Result<File> {
    extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let moves = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: it takes two numbers, and leaves both descriptors open.
    unsafe { dup2(2, 1) };
    Ok(moves.into())
}

fn main() -> io::Result<()> {
    let mut moves = reserve_output()?;
    let lines = io::stdin().lines().map_while(Result::ok);
    let mut words = lines
        .flat_map(|line| -> Vec<String> { line.split_whitespace().map(String::from).collect() });
    let mut bot = PseudoTonga::default();
    let size = words.next().map_or(0, |word| number(Some(word)));
    let (mut stones, mut opening) = (0, Vec::new());
    let mut time_left = Duration::from_secs(20);
    while let Some(word) = words.next() {
        if word == "stone" {
            opening.push((number(words.next()), number(words.next())));
            continue;
        }
        if word == "clock" {
            let (limit, used) = (number(words.next()), number(words.next()));
            time_left = Duration::from_millis((limit - used).max(0) as u64);
            continue;
        }
        let (row, col) = (number(Some(word)), number(words.next()));
        let start = Instant::now();
        let is_first_turn = stones == 0;
        stones += opening.len() as i32 + i32::from(row >= 0);
        if stones == size * size {
            break;
        }

        for (index, (row, col)) in (0..).zip(opening.drain(..)) {
            // The colours alternate, and the next stone is the bot's.
            bot.forced_stone(row, col, index % 2 == stones % 2);
        }
        bot.set_time_left(time_left.as_millis() as u64);

        let (row, col) = if is_first_turn {
            bot.init(size, row, col)
        } else {
            bot.r#move(row, col)
        };
        stones += 1;

        // As in "info depth 1 nodes 35". It must come before the move.
        let info = bot.search_info();
        if !info.is_empty() {
            eprintln!("info {info}");
        }
        moves.write_all(format!("{row} {col}\n").as_bytes())?;
        time_left = time_left.saturating_sub(start.elapsed());
        if stones == size * size {
            break;
        }
    }
    Ok(())
}

fn number(word: Option<String>) -> i32 {
    word.and_then(|word| word.parse().ok())
        .expect("the input has a number here")
}
