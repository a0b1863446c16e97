//! Fixed searches, whose node count tells whether a change altered the search.

use std::io::{self, Write};
use std::time::Instant;

use crate::game::Instructions;
use crate::options::Options;
use crate::search::{Depth, Request, Search, Unlimited};

const TABLE_BYTES: usize = 4 << 20;

/// An opening, a middle and a late position of each size, from the bot's own games.
const CASES: [(Depth, &str); 2] = [
    (Depth(12), "....../.BB.../.WBBBW/.WWBWB/.BWWW./......"),
    (
        Depth(12),
        "......../......../..B.W.../...W..../...B..../......../......../........",
    ),
];

/// Prints a line for each position, and last `NODES nodes SPEED nps`.
pub fn run(
    options: &Options,
    instructions: Instructions,
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(output, "path {}", instructions.name())?;
    let (start, mut nodes) = (Instant::now(), 0);
    for (depth, notation) in CASES {
        let position = notation.parse().map_err(io::Error::other)?;
        let mut search = Search::new(&options.tunables, TABLE_BYTES, 0);
        let report = search.run(
            &Request {
                depth,
                instructions,
                ..Request::new(position)
            },
            &mut Unlimited,
        );
        let (side, empty, best) = (
            position.size().side(),
            position.empty_count(),
            report.moves[0],
        );
        writeln!(
            output,
            "size {side} empty {empty} depth {} move {} margin {} nodes {}",
            depth.0,
            best.cell,
            best.score.points(),
            report.nodes
        )?;
        nodes += report.nodes;
    }
    writeln!(
        output,
        "{nodes} nodes {:.0} nps",
        nodes as f64 / start.elapsed().as_secs_f64()
    )
}
