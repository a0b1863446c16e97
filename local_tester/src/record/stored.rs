//! How the types of the rules are stored: `6`, `[ROW, COL]` and `"black"`.
//!
//! They belong to the engine, which knows no serde, so a field names its form in `#[serde(with)]`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::board::{Cell, Colour, Size};

pub mod size {
    use super::*;

    pub fn serialize<S: Serializer>(size: &Size, to: S) -> Result<S::Ok, S::Error> {
        size.side().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Size, D::Error> {
        let side = usize::deserialize(from)?;
        Size::new(side).ok_or_else(|| Error::custom(format!("a size is from 2 to 16, not {side}")))
    }
}

pub mod cells {
    use super::*;

    pub fn pairs(cells: &[Cell]) -> Vec<(usize, usize)> {
        cells.iter().map(|cell| (cell.row(), cell.col())).collect()
    }

    pub fn serialize<S: Serializer>(cells: &[Cell], to: S) -> Result<S::Ok, S::Error> {
        pairs(cells).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Cell>, D::Error> {
        let cell = |(row, col)| {
            let off_board = || Error::custom(format!("cell {row},{col} is off the board"));
            Cell::new(row, col).ok_or_else(off_board)
        };
        Vec::deserialize(from)?.into_iter().map(cell).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Colour", rename_all = "lowercase")]
pub enum ColourName {
    Black,
    White,
}
