//! A comparison as a page, as `web/js/compare/types.d.ts` describes it.

use anyhow::Result;
use files::Output;
use page_engine::cell_number;
use serde_json::{Value, json};

use super::Document;
use super::comparison::{Comparison, Pair, lowest, warnings};
use super::runs::{Outcome, Run};
use crate::board::Size;
use crate::commands::run::Opponent;
use crate::stats::Starter;
use crate::tables::repeated_seeds;
use crate::view::{Page, data_block, privacy};

/// The most pairs of games on a page, which keeps it to a few megabytes.
const MAX_PAIRS: usize = 2000;

pub fn write(page: &Output, document: &Document) -> Result<()> {
    let room = MAX_PAIRS / document.comparisons.len();
    let (mut comparisons, mut blocks) = (Vec::new(), Vec::new());
    for comparison in &document.comparisons {
        let mut seeds = Vec::new();
        for pair in extremes(&comparison.pairs, room) {
            let block = format!("pair-{}", blocks.len());
            let games = [pair.before, pair.after].map(|outcome| replay(pair.case.size, outcome));
            blocks.push(data_block(&block, &games)?);
            seeds.push(listing(&pair, &block));
        }
        comparisons.push(overview(comparison, document.runs, seeds));
    }
    let runs = Value::from_iter(document.runs.iter().map(run));
    let data = json!({ "runs": runs, "comparisons": comparisons });
    blocks.push(data_block("data", &data)?);
    Ok(page.write(Page::COMPARE.render(&blocks))?)
}

/// The worst and the best pairs, `room` in all, from the worst.
fn extremes<'a>(pairs: &[Pair<'a>], room: usize) -> Vec<Pair<'a>> {
    let mut kept = lowest(pairs.into(), room / 2, Pair::difference);
    let is_left = |pair: &&Pair| kept.last().is_none_or(|last| rank(pair) > rank(last));
    let rest = pairs.iter().filter(is_left).copied().collect();
    let best = lowest(rest, room / 2, |pair| -pair.difference());
    kept.extend(lowest(best, room, Pair::difference));
    kept
}

fn rank(pair: &Pair) -> impl PartialOrd + use<> {
    (pair.difference(), pair.case)
}

fn run(run: &Run) -> Value {
    let (title, bot) = (privacy::run(&run.title), privacy::player(&run.bot));
    let opponent = Opponent::of(&privacy::player(&run.opponent));
    json!({
        "label": run.label,
        "name": title.name,
        "began": title.began,
        "comment": title.comment,
        "source": privacy::file_name(run.source.as_ref()),
        "bot": bot.name,
        "terms": bot.limits(),
        "opponent": opponent.to_string().replace('`', ""),
        "games": run.games,
        "forfeits": run.forfeits,
        "mostMs": run.most_ms,
        "mostCpuMs": run.most_cpu_ms,
        "mostMb": run.most_mb,
    })
}

fn overview(comparison: &Comparison, runs: &[Run], seeds: Vec<Value>) -> Value {
    let run = runs.iter().find(|run| run.label == comparison.run);
    let run = run.expect("a comparison is of one of the runs");
    let rows = comparison
        .rows()
        .map(|(label, figures)| json!({ "label": label, "figures": figures }));
    json!({
        "baseline": comparison.baseline,
        "run": comparison.run,
        "sentence": comparison.sentence(),
        "warnings": warnings(&runs[0], run, comparison.pairs.len(), privacy::player),
        "note": repeated_seeds(comparison.overall.repeats),
        "rows": Value::from_iter(rows),
        "seeds": seeds,
    })
}

fn listing(pair: &Pair, block: &str) -> Value {
    let change = pair.change();
    json!({
        // A script's numbers cannot hold every seed.
        "seed": pair.case.seed.to_string(),
        "size": pair.case.size.side(),
        "side": u8::from(pair.case.starter == Starter::Opponent),
        "before": change.before,
        "after": change.after,
        "difference": change.difference,
        "parting": change.parting_move,
        "forfeits": pair.forfeits(),
        "block": block,
    })
}

fn replay(size: Size, outcome: &Outcome) -> Value {
    let forfeit = outcome.game.forfeit.as_deref().map(|(forfeit, stderr)| {
        json!({
            "side": forfeit.colour.index(),
            "cause": forfeit.cause,
            "detail": privacy::text(&forfeit.detail),
            "stderr": privacy::text(stderr),
        })
    });
    let moves = outcome.game.moves.iter();
    json!({
        "moves": Value::from_iter(moves.map(|&cell| cell_number(size, cell))),
        "forfeit": forfeit,
        "games": outcome.result.games,
    })
}
