//! The eight ways to turn or flip a board, under which the game is the same.

use super::{BoardSize, Cell, Colour, Position};

/// One of the symmetries of a board.
#[derive(Clone, Copy)]
pub struct Symmetry {
    last: usize,
    flips_rows: bool,
    flips_columns: bool,
    /// This comes after the flips.
    transposes: bool,
}

impl Symmetry {
    /// The one that the last three bits of `number` stand for. Zero changes nothing.
    pub fn new(size: BoardSize, number: u64) -> Self {
        Self {
            last: size.side() - 1,
            flips_rows: number & 1 != 0,
            flips_columns: number & 2 != 0,
            transposes: number & 4 != 0,
        }
    }

    /// The one that undoes it.
    pub fn inverse(mut self) -> Self {
        if self.transposes {
            (self.flips_rows, self.flips_columns) = (self.flips_columns, self.flips_rows);
        }
        self
    }

    /// The image of a cell of the board.
    pub fn of_cell(self, cell: Cell) -> Cell {
        let flipped = |at, flips| if flips { self.last - at } else { at };
        let row = flipped(cell.row(), self.flips_rows);
        let col = flipped(cell.col(), self.flips_columns);
        let (row, col) = if self.transposes {
            (col, row)
        } else {
            (row, col)
        };
        Cell::new(row, col).expect("a symmetry keeps to the board")
    }

    /// The image of a position on the board.
    pub fn of_position(self, position: &Position) -> Position {
        let image = |colour| {
            position
                .stones(colour)
                .into_iter()
                .map(|at| self.of_cell(at))
                .collect()
        };
        Position::with_stones(position.size(), Colour::BOTH.map(image))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::random::SplitMix;

    #[test]
    fn the_eight_images_differ_keep_the_margin_and_can_be_undone() {
        for side in [4, 7, 16] {
            let position = SplitMix::new(1).position(side, side);
            let image = |number| {
                let symmetry = Symmetry::new(position.size(), number);
                let image = symmetry.of_position(&position);
                assert_eq!(image.margin(), position.margin());
                assert_eq!(symmetry.inverse().of_position(&image), position);
                image
            };
            assert_eq!(HashSet::<_>::from_iter((0..8).map(image)).len(), 8);
        }
    }
}
