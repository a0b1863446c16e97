//! Positions as people type and paste them, through the one reader that the commands use.

use pseudotonga::{Colour, Position, read_positions};
use serde::Deserialize;
use serde_json::{Value, json};

/// A text that should hold positions.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    text: String,
}

impl Reading {
    /// Each of its positions, of which there is one at least: `Board` in `js/types.d.ts`.
    pub fn answer(&self) -> Result<Value, String> {
        let positions = read_positions(&self.text).map_err(|error| error.to_string())?;
        if positions.is_empty() {
            return Err("there is nothing to read".into());
        }
        Ok(positions.iter().map(board).collect())
    }
}

fn board(position: &Position) -> Value {
    let owner = |cell| position.stone(cell).map(Colour::index);
    let size = position.size();
    json!({ "size": size.side(), "stones": Value::from_iter(size.cells().map(owner)) })
}
