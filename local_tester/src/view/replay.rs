//! One game, as `Game` in `web/js/types.d.ts` describes it.

use std::iter;

use page_engine::cell_number;
use serde_json::{Value, json};

use super::privacy;
use super::review::Review;
use crate::board::{Colour, Size};
use crate::player::{CONTEST_MS, SEED_PLACEHOLDER};
use crate::record::{Micros, Note, Player, Record, Thought};

pub fn replay(record: &Record, review: Option<&Review>) -> Value {
    let opening = record.opening.len();
    let times = iter::repeat_n(&Micros(0), opening).chain(&record.times_us);
    let thoughts = |figure: fn(&Thought) -> Value| {
        let thoughts = iter::repeat_n(&None, opening).chain(&record.thoughts);
        Value::from_iter(thoughts.map(|thought| thought.as_ref().map(figure)))
    };
    let notes = |figure: fn(&Note) -> Value| {
        let forced = iter::repeat_n(Value::Null, opening);
        Value::from_iter(forced.chain(record.notes.iter().map(figure)))
    };
    let belief = |note: &Note| {
        let belief = note.belief.as_ref();
        json!(belief.map(|(name, percent)| json!({ "name": name, "percent": percent })))
    };
    let forfeit = record.forfeit.as_ref().map(|forfeit| {
        let detail = privacy::text(&forfeit.detail);
        json!({ "side": forfeit.colour.index(), "cause": forfeit.cause, "detail": detail })
    });
    let players = privacy::players(&record.players);
    json!({
        "size": record.size.side(),
        "players": Colour::BOTH.map(|colour| player(record, &players, colour)),
        "opening": opening,
        "moves": Value::from_iter(record.stones().map(|cell| cell_number(record.size, cell))),
        "timesUs": Value::from_iter(times.map(|time| time.0)),
        "expected": thoughts(|thought| thought.margin.into()),
        "depths": thoughts(|thought| thought.depth.into()),
        "nodes": thoughts(|thought| thought.nodes.into()),
        "beliefs": notes(belief),
        "remarks": notes(|note| privacy::text(&note.stderr).into()),
        "forfeit": forfeit,
        "review": review.map(|review| reviewed(record.size, review)),
    })
}

fn player(record: &Record, players: &[Player], colour: Colour) -> Value {
    let side = record.side(colour);
    let player = &players[usize::from(side.player)];
    json!({
        "name": player.name,
        "command": player.command.replace(SEED_PLACEHOLDER, &record.seed.to_string()),
        "limitMs": player.limit_ms,
        "toldClock": !record.settings.plain && player.limit_ms.is_some_and(|ms| ms != CONTEST_MS),
        "usedUs": side.used_us,
        "cpuUs": side.cpu_us,
        "hasExcessCpu": side.has_excess_cpu(),
        "peakKb": side.peak_kb,
        "stderr": privacy::text(&side.stderr),
    })
}

fn reviewed(size: Size, review: &Review) -> Value {
    let mistakes = review.mistakes.iter().map(|mistake| {
        let better = cell_number(size, mistake.better);
        json!({ "move": mistake.stones + 1, "loss": mistake.loss, "better": better, "exact": mistake.exact })
    });
    json!({
        "margins": review.margins,
        "provedFrom": review.proved_from,
        "mistakes": Value::from_iter(mistakes),
        "against": review.against.as_ref().map(ToString::to_string),
    })
}
