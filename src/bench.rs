//! Fixed searches, whose node count tells whether a change altered the search.

use std::io::{self, Write};
use std::time::Instant;

use crate::game::Instructions;
use crate::options::Options;
use crate::search::{Depth, Request, Search, Unlimited};

const TABLE_BYTES: usize = 4 << 20;

/// An opening, a middle and a late position of four sizes, from the bot's own games.
#[rustfmt::skip]
const CASES: [(Depth, &str); 12] = [
    (Depth(7), ".....W/..BB../..W.../....../....../......"),
    (Depth(7), "....../..B.../.WBBBB/.BWWWW/..W.../......"),
    (Depth(7), "...WW./.WBW../BBWWB./..BWWB/..WBB./.....B"),
    (Depth(6), "......../......../......../..BWWB../....BW.B/......../......../........"),
    (Depth(7), "..WB.B../.BWB..../.BWWBW../..BWWB../...BWWB./...WBWWW/.....BB./........"),
    (Depth(7), "...B.W../..BWBW../.W.BWWWW/.BWWBBWB/.WBBWB.B/.B.WBBBB/..WBWWWB/......WB"),
    (Depth(5),
    "............/.........BB./........B.../.....WWWB.../....W..BW.../......W...../\
     .......B..../.....BBB..../............/..W........./............/...........W"),
    (Depth(6),
    ".....B....../B..WWB....../..W........./.BWWB.WBBB../.BWWWWB.WB../.WBBWWWWWB.W/\
     ....BW...WB./BWBBBBWW.WWB/...WBBBWBBW./.W....BBW.B./............/............"),
    (Depth(7),
    ".BBW..B..BW./BBWWWBWBBBWW/.BBBBWWWWBBW/..BWWWBWWWWW/BBBBBBBBWWWW/BWBBWBBWWBBW/\
     BWBBBWWWBWWW/WWBBBBWWWBWW/.WBBWBWBWWBB/.WBW.WB.BBW./..W........./B..........."),
    (Depth(5),
    "................/.............B../.........WBB..../.........B.B..../\
     .........B.B..../........B......W/.......BB..WW.../......BBW.BW..../\
     ......BW..WW..../......W..W....../.........W.....B/.........W....../\
     .........W....../................/...........W..../................"),
    (Depth(5),
    "................/B.............../..B.WBW.WWBWB.../.WW.W.W....B..../\
     ..W..WWWWWWWWWW./..W.WWB........./.BWW.WB.WWW.WWB./..B..WWWB.BB.BW./\
     ..WB.WWBBBBBBBB./.BWWBWBB......../.WBBWBB...BWBB../....BBW..B.BBBB./\
     ..BBBWB....BWWW./...BW.WB...W..../...BBBBB..W...../................"),
    (Depth(6),
    ".......WB......./.BWWW..WB......./WBWBWWWWWBBW..../W.B.BBB..WWB..../\
     WWWWWWWWWWB.BBBB/BBBWBBBBBWWBBWWW/..WBB.BWWBBWWWBW/.WBBBWBBBWWWWBBB/\
     WBBWWBWBBW..WWWB/.WBBWBBWWWWWWBBB/BBBBBBBBWWBBBBWB/BBBWBBBWWBWWWWWW/\
     WWWBWWBBW.W.BBBW/...WB.BBWWW.BWBB/..WBBBBWWBWWWB../..WB..BW..W.WB.."),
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
        let mut search = Search::new(options, TABLE_BYTES);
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
