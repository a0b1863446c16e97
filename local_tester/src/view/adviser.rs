//! The engine's opinion of one of the referee's boards, for reviews.

use pseudotonga::{Analyser, Assumption, Limits, Options};

use crate::board::{Board, Cell};

pub struct Adviser(Analyser);

#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// Absent on a full board.
    pub best: Option<Cell>,
    /// The final margin to expect for the side to move, in points.
    pub margin: i32,
    pub exact: bool,
}

impl Adviser {
    pub fn against(opponent: Assumption) -> Self {
        let mut options = Options::default();
        options.assume = opponent;
        Self(Analyser::new(&options))
    }

    /// A limit in nodes gives the same advice on every machine.
    pub fn advise(&mut self, board: &Board, nodes: u64) -> Advice {
        if board.is_full() {
            return Advice {
                best: None,
                margin: board.points(board.to_move()) - board.points(!board.to_move()),
                exact: true,
            };
        }
        let limits = Limits::default().nodes(nodes);
        let analysis = self.0.analyse(board, limits, |_| {});
        let line = &analysis.lines[0];
        Advice {
            best: line.moves.first().copied(),
            margin: line.margin,
            exact: line.exact,
        }
    }
}
