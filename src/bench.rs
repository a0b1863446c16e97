//! Fixed searches, whose node count tells whether a change altered the search.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::analyser::{Analyser, Limits};
use crate::engine::{Analysis, Engine, Limit};
use crate::eval::{Evaluator, Style};
use crate::game::{Bitboard, Board, Position};
use crate::memory;
use crate::opponent::Belief;
use crate::options::{Assumption, Options};
use crate::simd::Instructions;

const HASH_MB: usize = 16;

/// What a position is given to.
#[derive(Clone, Copy)]
enum Task {
    /// The search against a strong opponent, to this depth.
    Strong(u8),
    /// The search against a shallow one.
    Shallow(u8),
    /// The move of a game against a strong opponent, which PUCT makes with this many nodes.
    Puct(u64),
    /// A short search and then the solver, with this many nodes between them.
    Solve(u64),
    /// The planner, with this assumption and this many nodes.
    Plan(&'static str, u64),
}

use Task::{Plan, Puct, Shallow, Solve, Strong};

/// An opening, a middle and a late position of four sizes, from the bot's own games. Some come
/// again for another task.
#[rustfmt::skip]
const CASES: [(Task, &str); 19] = [
    (Strong(7), ".....W/..BB../..W.../....../....../......"),
    (Strong(7), "....../..B.../.WBBBB/.BWWWW/..W.../......"),
    (Strong(7), "...WW./.WBW../BBWWB./..BWWB/..WBB./.....B"),
    (Strong(6), "......../......../......../..BWWB../....BW.B/......../......../........"),
    (Strong(7), "..WB.B../.BWB..../.BWWBW../..BWWB../...BWWB./...WBWWW/.....BB./........"),
    (Strong(7), "...B.W../..BWBW../.W.BWWWW/.BWWBBWB/.WBBWB.B/.B.WBBBB/..WBWWWB/......WB"),
    (Strong(5),
    "............/.........BB./........B.../.....WWWB.../....W..BW.../......W...../\
     .......B..../.....BBB..../............/..W........./............/...........W"),
    (Strong(6),
    ".....B....../B..WWB....../..W........./.BWWB.WBBB../.BWWWWB.WB../.WBBWWWWWB.W/\
     ....BW...WB./BWBBBBWW.WWB/...WBBBWBBW./.W....BBW.B./............/............"),
    (Strong(7),
    ".BBW..B..BW./BBWWWBWBBBWW/.BBBBWWWWBBW/..BWWWBWWWWW/BBBBBBBBWWWW/BWBBWBBWWBBW/\
     BWBBBWWWBWWW/WWBBBBWWWBWW/.WBBWBWBWWBB/.WBW.WB.BBW./..W........./B..........."),
    (Strong(5),
    "................/.............B../.........WBB..../.........B.B..../\
     .........B.B..../........B......W/.......BB..WW.../......BBW.BW..../\
     ......BW..WW..../......W..W....../.........W.....B/.........W....../\
     .........W....../................/...........W..../................"),
    (Strong(5),
    "................/B.............../..B.WBW.WWBWB.../.WW.W.W....B..../\
     ..W..WWWWWWWWWW./..W.WWB........./.BWW.WB.WWW.WWB./..B..WWWB.BB.BW./\
     ..WB.WWBBBBBBBB./.BWWBWBB......../.WBBWBB...BWBB../....BBW..B.BBBB./\
     ..BBBWB....BWWW./...BW.WB...W..../...BBBBB..W...../................"),
    (Strong(6),
    ".......WB......./.BWWW..WB......./WBWBWWWWWBBW..../W.B.BBB..WWB..../\
     WWWWWWWWWWB.BBBB/BBBWBBBBBWWBBWWW/..WBB.BWWBBWWWBW/.WBBBWBBBWWWWBBB/\
     WBBWWBWBBW..WWWB/.WBBWBBWWWWWWBBB/BBBBBBBBWWBBBBWB/BBBWBBBWWBWWWWWW/\
     WWWBWWBBW.W.BBBW/...WB.BBWWW.BWBB/..WBBBBWWBWWWB../..WB..BW..W.WB.."),
    (Shallow(5), "....../..B.../.WBBBB/.BWWWW/..W.../......"),
    (Shallow(5), "..WB.B../.BWB..../.BWWBW../..BWWB../...BWWB./...WBWWW/.....BB./........"),
    (Puct(300), "......../......../......../..BWWB../....BW.B/......../......../........"),
    (Solve(400), "...WW./.WBW../BBWWB./..BWWB/..WBB./.....B"),
    (Solve(1000), "..BBBW../.WBWBW../.WWBWWWW/.BWWBBWB/.WBBWB.B/.B.WBBBB/..WBWWWB/......WB"),
    (Plan("liberties:first", 600), "....../..B.../.WBBBB/.BWWWW/..W.../......"),
    (Plan("server", 400), "......../......../......../..BWWB../....BW.B/......../......../........"),
];

/// Prints a line for each position, and last `NODES nodes SPEED nps`. It logs the network's own speed.
pub fn run(options: &Options, output: &mut impl Write) -> io::Result<()> {
    memory::check().map_err(io::Error::other)?;
    writeln!(
        output,
        "path {}",
        Instructions::allowed(&options.tunables).name()
    )?;
    let (start, mut nodes) = (Instant::now(), 0);
    for (task, notation) in CASES {
        let position = notation.parse().map_err(io::Error::other)?;
        let report = perform(task, position, options)?;
        let (side, empty, best) = (
            position.size().side(),
            position.empty_count(),
            &report.lines[0],
        );
        writeln!(
            output,
            "size {side} empty {empty} depth {} move {} margin {} nodes {}",
            report.depth, best.moves[0], best.margin, report.nodes
        )?;
        nodes += report.nodes;
    }
    let speed = nodes as f64 / start.elapsed().as_secs_f64();
    if log::log_enabled!(log::Level::Info) {
        log::info!("{:.0} evaluations a second", evaluations_a_second(options)?);
    }
    writeln!(output, "{nodes} nodes {speed:.0} nps")
}

fn perform(task: Task, position: Position, options: &Options) -> io::Result<Analysis> {
    let (assume, limits) = match task {
        Strong(depth) => (Assumption::Strong, Limits::default().depth(depth)),
        Shallow(depth) => (Assumption::Shallow, Limits::default().depth(depth)),
        Puct(nodes) => return Ok(play(position, nodes, options)),
        Solve(nodes) => (Assumption::Strong, Limits::default().nodes(nodes)),
        Plan(server, nodes) => (
            server.parse().map_err(io::Error::other)?,
            Limits::default().nodes(nodes),
        ),
    };
    let options = Options {
        assume,
        hash_mb: HASH_MB,
        ..options.clone()
    };
    Ok(Analyser::new(&options).analyse(&position, limits, |_| {}))
}

fn play(position: Position, nodes: u64, options: &Options) -> Analysis {
    let options = Options {
        assume: Assumption::Strong,
        nodes: Some(nodes),
        depth: None,
        hash_mb: HASH_MB,
        ..options.clone()
    };
    let (belief, limit) = (&mut Belief::new(&options), Limit::of(&options));
    Engine::new(&options).choose(position, belief, &limit, &|| Duration::ZERO)
}

/// The speed of the network alone, on the positions one move after those of the strong search.
fn evaluations_a_second(options: &Options) -> io::Result<f64> {
    const EACH: usize = 200;
    let (mut board, mut evaluator) = (Board::new(), Evaluator::new(options));
    let (start, mut count) = (Instant::now(), 0);
    for (_, notation) in CASES.iter().filter(|(task, _)| matches!(task, Strong(_))) {
        let position: Position = notation.parse().map_err(io::Error::other)?;
        let moves: Vec<_> = position.empty_cells().collect();
        board.set(&position);
        for &cell in moves.iter().cycle().take(EACH) {
            let before = board.play::<Bitboard>(cell);
            black_box(evaluator.evaluate(&board, [Style::Strong; 2]));
            board.take_back(before);
            count += 1;
        }
    }
    Ok(f64::from(count) / start.elapsed().as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A change to play changes this count, and needs a paired match. A refactoring must leave it.
    const SIGNATURE: u64 = 2541;

    #[test]
    fn the_signature_holds_with_any_instructions() {
        let [portable, avx2, native] = [0, 1, 2].map(|instructions| {
            let (mut options, mut output) = (Options::default(), Vec::new());
            options.tunables.instructions = instructions;
            run(&options, &mut output).unwrap();
            let text = String::from_utf8(output).unwrap();
            let mut lines = Vec::from_iter(text.lines().skip(1).map(String::from));
            let total = lines.pop().unwrap();
            assert!(total.starts_with(&format!("{SIGNATURE} nodes ")), "{total}");
            lines
        });
        assert_eq!([&avx2, &native], [&portable; 2]);
    }
}
