//! Cells far from every stone differ little, so that one of each kind can be computed for all.

use super::features::Features;
use crate::game::{Bitboard, Bits, Board, BoardSize, Cell, Side};
use crate::simd::Grid;

/// The network tells this many lines apart at each edge. Those between them are alike.
const EDGE_LINES: usize = 3;
const KINDS_OF_LINE: usize = 2 * EDGE_LINES + 1;
/// A smaller board has too few lines alike to pay for the search.
const LEAST_SIDE: usize = 12;
/// The models of a position with no echoes.
const THEMSELVES: Grid<u8> = {
    let (mut models, mut cell) = ([0; Cell::COUNT], 0);
    while cell < Cell::COUNT {
        models[cell] = cell as u8;
        cell += 1;
    }
    models
};

/// The cells of one position that take their activations from another, their model.
pub struct Echoes {
    /// In the opening, moves differ by less than echoes would shift their values.
    least_stones: u32,
    /// Each empty cell's model, which for a computed cell is itself.
    pub models: Grid<u8>,
    /// The model of each kind of far cell, and the number of its echoes.
    pub families: Vec<(u8, i16)>,
    /// The echoes beside a computed cell.
    fringe: Vec<u8>,
}

impl Echoes {
    pub fn new(least_stones: u32) -> Self {
        Self {
            least_stones,
            models: THEMSELVES,
            families: Vec::with_capacity(KINDS_OF_LINE.pow(2)),
            fringe: Vec::with_capacity(Cell::COUNT),
        }
    }

    /// Finds the echoes of a position, and returns its other empty cells.
    #[inline(never)]
    pub fn find(&mut self, features: &Features, board: &Board) -> Bitboard {
        self.models = THEMSELVES;
        self.families.clear();
        self.fringe.clear();
        let (empty, side) = (*board.empty(), board.size().side());
        let stones = board.stones(Side::Mover) | board.stones(Side::Waiter);
        if side < LEAST_SIDE || stones.count() < self.least_stones {
            return empty;
        }
        let near = stones.grown().blurred();
        // What a model feels of the stones is passed on to all its echoes, so the farthest go first.
        let deep = empty - near.blurred().blurred();
        let (kinds, mut computed) = (kinds_of_line(side), empty & near);
        let mut places = [[usize::MAX; KINDS_OF_LINE]; KINDS_OF_LINE];
        for cells in [deep, empty - near - deep] {
            for cell in cells {
                let place = &mut places[kinds[cell.row()]][kinds[cell.col()]];
                if !self.adopt(cell, place, features) {
                    computed = computed | Bitboard::of(cell);
                }
            }
        }
        for echo in computed.blurred() & (empty - computed) {
            self.fringe.push(echo.index() as u8);
        }
        computed
    }

    /// Adds `cell` to the family at `place` if it has the model's features, or founds that family.
    #[inline(always)]
    fn adopt(&mut self, cell: Cell, place: &mut usize, features: &Features) -> bool {
        let Some((model, echoes)) = self.families.get_mut(*place) else {
            *place = self.families.len();
            self.families.push((cell.index() as u8, 0));
            return false;
        };
        let is_echo = features.cells[cell.index()] == features.cells[usize::from(*model)];
        if is_echo {
            (self.models[cell.index()], *echoes) = (*model, *echoes + 1);
        }
        is_echo
    }

    /// Gives the echoes that a convolution will read what their models have.
    #[inline(always)]
    pub fn copy<T: Copy>(&self, layer: &mut Grid<T>) {
        for &echo in &self.fringe {
            layer[usize::from(echo)] = layer[usize::from(self.models[usize::from(echo)])];
        }
    }
}

/// The kind of each row, or of each column.
fn kinds_of_line(side: usize) -> [usize; BoardSize::MAX] {
    let mut kinds = [EDGE_LINES; BoardSize::MAX];
    for line in 0..EDGE_LINES {
        (kinds[line], kinds[side - 1 - line]) = (line, KINDS_OF_LINE - 1 - line);
    }
    kinds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Style;
    use crate::game::Position;

    fn echoes_of(position: &Position, least_stones: u32) -> (Echoes, Bitboard) {
        let (mut board, mut features, mut echoes) =
            (Board::new(), Features::new(), Echoes::new(least_stones));
        board.set(position);
        features.describe(&board, [Style::Strong; 2]);
        let computed = echoes.find(&features, &board);
        (echoes, computed)
    }

    #[test]
    fn an_empty_board_computes_one_cell_of_each_kind() {
        let (echoes, computed) = echoes_of(&Position::new(BoardSize::LARGEST), 0);
        assert_eq!(computed.count(), 49);
        assert_eq!(
            echoes.families.iter().map(|family| family.1).sum::<i16>(),
            256 - 49
        );
    }

    #[test]
    fn an_opening_has_no_echoes_and_a_later_position_one_model_of_each_kind() {
        let mut rows = ["................"; 16];
        (rows[6], rows[7], rows[8]) = ("......BWBW......", "......WBWB......", "......BWB.......");
        let (echoes, computed) = echoes_of(&rows.join("/").parse().unwrap(), 12);
        assert_eq!((echoes.families.len(), computed.count()), (0, 256 - 11));
        rows[8] = "......BWBW......";
        let (echoes, computed) = echoes_of(&rows.join("/").parse().unwrap(), 12);
        let shared: i16 = echoes.families.iter().map(|family| family.1).sum();
        assert_eq!(
            (echoes.families.len(), computed.count() + shared as u32),
            (49, 256 - 12)
        );
    }

    #[test]
    fn no_echo_is_near_a_stone_or_walled_off_from_its_model() {
        let mut rows = ["................"; 16];
        rows[6] = "BWBWBWBWBWBWBWBW";
        let (echoes, computed) = echoes_of(&rows.join("/").parse().unwrap(), 12);
        let (mut shared, cells) = (0, BoardSize::LARGEST.cells());
        for cell in cells.filter(|&cell| cell.row() != 6 && !computed.contains(cell)) {
            let model = Cell::from_index(echoes.models[cell.index()]);
            assert!(cell.row().abs_diff(6) > 2 && computed.contains(model));
            assert_eq!(cell.row() < 6, model.row() < 6);
            shared += 1;
        }
        assert!(shared > 60, "{shared}");
    }
}
