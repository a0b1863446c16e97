//! One game, as `Game` in `web/js/types.d.ts` describes it.

use std::iter;

use serde_json::{Value, json};

use super::review::Review;
use crate::board::{Cell, Colour, Size};
use crate::player::CONTEST_MS;
use crate::record::{Micros, Record, Thought};

/// The number by which the pages know a cell.
pub fn cell_number(size: Size, cell: Cell) -> usize {
    cell.row() * size.side() + cell.col()
}

pub fn replay(record: &Record, review: Option<&Review>) -> Value {
    let opening = record.opening.len();
    let times = iter::repeat_n(&Micros(0), opening).chain(&record.times_us);
    let thoughts = |figure: fn(&Thought) -> Value| {
        let thoughts = iter::repeat_n(&None, opening).chain(&record.thoughts);
        Value::from_iter(thoughts.map(|thought| thought.as_ref().map(figure)))
    };
    let forfeit = record.forfeit.as_ref().map(|forfeit| {
        json!({ "side": forfeit.colour.index(), "cause": forfeit.cause, "detail": forfeit.detail })
    });
    json!({
        "size": record.size,
        "players": Colour::BOTH.map(|colour| player(record, colour)),
        "opening": opening,
        "moves": Value::from_iter(record.stones().map(|cell| cell_number(record.size, cell))),
        "timesUs": Value::from_iter(times.map(|time| time.0)),
        "expected": thoughts(|thought| thought.margin.into()),
        "depths": thoughts(|thought| thought.depth.into()),
        "nodes": thoughts(|thought| thought.nodes.into()),
        "forfeit": forfeit,
        "review": review.map(|review| reviewed(record.size, review)),
    })
}

fn player(record: &Record, colour: Colour) -> Value {
    let (player, side) = (record.player(colour), record.side(colour));
    json!({
        "name": player.name,
        "command": player.command,
        "limitMs": player.limit_ms,
        "toldClock": !record.settings.plain && player.limit_ms.is_some_and(|ms| ms != CONTEST_MS),
        "usedUs": side.used_us,
        "stderr": side.stderr,
    })
}

fn reviewed(size: Size, review: &Review) -> Value {
    let mistakes = review.mistakes.iter().map(|mistake| {
        let better = cell_number(size, mistake.better);
        json!({ "move": mistake.stones + 1, "loss": mistake.loss, "better": better })
    });
    json!({ "margins": review.margins, "mistakes": Value::from_iter(mistakes) })
}
