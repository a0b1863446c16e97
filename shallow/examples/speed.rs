//! Times the family over whole 16×16 games: `cargo run --release -p shallow --example speed`.

use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use shallow::Player;

const SIDE: usize = 16;
const GAMES: u64 = 300;

type Rows = [u16; SIDE];
type Opponent = fn(&Rows, &Rows, u64) -> (usize, usize);

/// Scatters diagonal chains, and joins a link when it is cut, as strong players do.
fn chains(own: &Rows, other: &Rows, seed: u64) -> (usize, usize) {
    let has =
        |rows: &Rows, row: usize, col: usize| row.max(col) < SIDE && rows[row] >> col & 1 == 1;
    let urge = |row: usize, col: usize| -> u32 {
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(down, right)| {
            let (far_row, far_col) = (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            );
            let sides = [has(own, far_row, col), has(own, row, far_col)];
            let is_cut = sides == [true; 2] && has(other, far_row, far_col);
            let is_link = sides == [false; 2] && has(own, far_row, far_col);
            if is_cut { 2 } else { u32::from(is_link) }
        });
        corners.into_iter().max().unwrap_or(0)
    };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..SIDE * SIDE)
        .map(|cell| (cell / SIDE, cell % SIDE))
        .filter(|&(row, col)| !has(own, row, col) && !has(other, row, col))
        .max_by_key(|&(row, col)| (urge(row, col), random.next_u32()))
        .expect("the board has an empty cell")
}

fn server(own: &Rows, other: &Rows, seed: u64) -> (usize, usize) {
    Player::liberties().choose(SIDE, own, other, seed)
}

/// The time that `player` takes over one game.
fn play(player: &Player, opponent: Opponent, game: u64) -> Duration {
    let (mut own, mut other, mut spent) = ([0; SIDE], [0; SIDE], Duration::ZERO);
    for seed in (game << 8..).take(SIDE * SIDE) {
        if (seed + game).is_multiple_of(2) {
            let start = Instant::now();
            let (row, col) = player.choose(SIDE, &own, &other, seed);
            spent += start.elapsed();
            own[row] |= 1 << col;
        } else {
            let (row, col) = opponent(&other, &own, seed);
            other[row] |= 1 << col;
        }
    }
    spent
}

fn main() {
    let start = Instant::now();
    let family: Vec<_> = (0..GAMES).map(Player::of_family).collect();
    println!("{:.1?} to make a player", start.elapsed() / GAMES as u32);
    for (name, opponent) in [("chains", chains as Opponent), ("server", server)] {
        let games: Vec<_> = (0..)
            .zip(&family)
            .map(|(game, player)| (player.plies(), play(player, opponent, game)))
            .collect();
        for plies in [2..=2, 3..=3, 4..=4, 2..=4] {
            let games = games.iter().filter(|game| plies.contains(&game.0));
            let moves = games.clone().count() * SIDE * SIDE / 2;
            let mean = games.map(|game| game.1).sum::<Duration>() / moves as u32;
            println!("against {name}, {plies:?} plies: {mean:.1?} a move");
        }
    }
}
