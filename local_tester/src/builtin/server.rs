//! The fixed-depth players.

use anyhow::{Context, Result, ensure};
use pseudotonga::Server;
use pseudotonga::internal::family_member;

use super::{Options, Turn};
use crate::board::{Cell, Size};
use crate::player::Builtin;
use crate::random::{Purpose, Random};

/// The server that a built-in is on a board of this size, if it is one.
pub fn described(name: Builtin, options: &Options, size: Size) -> Result<Option<Server>> {
    let words = options.description.join(" ");
    ensure!(
        name == Builtin::Server || words.is_empty(),
        "{name} takes no `{words}`; see --help"
    );
    let server = match name.to_string().strip_prefix("server-") {
        Some(short_form) => short_form.parse()?,
        None if name == Builtin::Shallow => member(options.seed, size),
        None if name == Builtin::Server => {
            ensure!(
                !words.is_empty(),
                "server needs a description, such as liberties:first"
            );
            words
                .parse()
                .with_context(|| format!("`{words}` is no server"))?
        }
        None => {
            ensure!(
                options.ties.is_none(),
                "only a server takes --ties, and {name} is none"
            );
            return Ok(None);
        }
    };
    let Some(ties) = options.ties else {
        return Ok(Some(server));
    };
    ensure!(
        server.ties().is_none_or(|own| own == ties),
        "`{server}` and --ties {ties} disagree"
    );
    Ok(Some(server.with_ties(ties)))
}

/// The size counts too, since a match uses each seed on every size and needs independent pairs.
fn member(seed: u64, size: Size) -> Server {
    let mut random = Random::new(seed, Purpose::Family(size)).fork();
    family_member(|| random.word())
}

pub fn choose(mut turn: Turn, server: &Server) -> Cell {
    let cell = server.choose(turn.board, |bound| turn.random.below(bound));
    cell.expect("a turn has an empty cell")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::schedule::random_opening;

    /// The mover's final margin after a move, under best play.
    fn solve(board: &Board, cell: Cell) -> i32 {
        let (mover, mut board) = (board.to_move(), board.clone());
        board.play(cell).unwrap();
        let values = board.empty_cells().map(|reply| -solve(&board, reply));
        values
            .min()
            .unwrap_or(board.points(mover) - board.points(!mover))
    }

    #[test]
    fn a_server_plays_the_last_three_moves_perfectly_with_either_colour() {
        for (seed, stones) in (0..).zip([33, 34].repeat(30)) {
            let size = Size::CONTEST[0];
            let board = Board::after(size, random_opening(size, stones, seed)).unwrap();
            let chosen = choose(
                Turn::with_nodes(&board, 0, seed),
                &"liberties".parse().unwrap(),
            );
            let best = board.empty_cells().map(|cell| solve(&board, cell)).max();
            assert_eq!(Some(solve(&board, chosen)), best, "{board}");
        }
    }

    #[test]
    fn both_the_seed_and_the_size_change_the_family_member() {
        let [small, large, ..] = Size::CONTEST;
        assert_ne!(member(1, small), member(2, small));
        assert_ne!(member(1, small), member(1, large));
    }
}
