//! Records for the tests of this module.

use serde_json::json;

use crate::board::Cell;
use crate::record::{Record, stored};

/// A contest game with these moves, whose points are left at zero.
pub fn record_of(side: usize, moves: &[Cell]) -> Record {
    let player = |name| json!({ "name": name, "command": name, "hash": "0", "limit_ms": 1000 });
    let seat = |player| json!({ "player": player, "points": 0, "used_us": 0, "stderr": "" });
    let record = json!({
        "version": 1,
        "settings": { "mode": "contest", "openings": { "random": 0 }, "plain": false },
        "players": [player("a"), player("b")],
        "size": side,
        "seed": 1,
        "opening": [],
        "moves": stored::cells::pairs(moves),
        "times_us": vec![0; moves.len()],
        "black": seat(0),
        "white": seat(1),
    });
    serde_json::from_value(record).unwrap()
}
