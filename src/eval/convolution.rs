//! Convolutions among the empty cells, in 16 bits and in 8.

use std::array::from_fn;

use super::features::stone_features;
use super::matrix::{
    activated, indices, narrowed, narrowed_features, scaled, widened, Narrow, Wide,
};
use super::shape::{CELL_FEATURES, CHANNELS, TAPS};
use super::wiring::{Site, Wiring, TAP_OFFSETS};
use crate::game::{Cell, Side};
use crate::simd::{Arithmetic, ByteMatrix, Bytes, Grid, Matrix, Portable, Rows, Sums, Vector};

/// [`Arithmetic::multiply`]. The rest of a 16-bit convolution is little work, and is compiled once.
type Multiply<const PAIRS: usize> = fn(&Matrix<PAIRS>, &[Vector], &mut [Sums], Rows);

/// The matrix of each tap. Those that are not in the mask are all zero.
#[derive(PartialEq, Eq)]
pub struct Kernel<M> {
    pub mask: u16,
    pub taps: Box<[M; TAPS]>,
}

/// The kernels of a network, with matrices for features and for activations.
#[derive(PartialEq, Eq)]
pub struct Kernels<Stem, Inner> {
    pub stem: Kernel<Stem>,
    /// Two for each block.
    pub blocks: Vec<Kernel<Inner>>,
}

/// All convolutions of a network.
#[derive(PartialEq, Eq)]
pub enum Convolutions {
    Words(Kernels<Narrow, Wide>),
    /// They read narrowed inputs.
    Bytes(Kernels<ByteMatrix<{ CELL_FEATURES / 4 }>, ByteMatrix<{ CHANNELS / 4 }>>),
}

/// What the stem makes of stones, by side, row of taps, and the taps in that row that have one.
/// All of a side's stones have the same features, so none need be multiplied in a position.
#[derive(PartialEq, Eq)]
pub struct StoneSums(Box<[[[Sums; 8]; 3]; 2]>);

impl StoneSums {
    pub fn new(convolutions: &Convolutions) -> Self {
        let sums = |side, taps: usize| {
            let (mut sums, stone) = ([Sums::default()], stone_features(side));
            for tap in (0..TAPS).filter(|tap| taps >> tap & 1 == 1) {
                match convolutions {
                    Convolutions::Words(Kernels { stem, .. }) => {
                        Portable::multiply(
                            &stem.taps[tap],
                            &[scaled(&stone)],
                            &mut sums,
                            Rows::aligned(&[0]),
                        );
                    }
                    Convolutions::Bytes(Kernels { stem, .. }) => {
                        Portable::add_product(
                            &mut sums[0],
                            &stem.taps[tap],
                            &narrowed_features(&stone),
                        );
                    }
                }
            }
            sums[0]
        };
        let table = |side| from_fn(|row| from_fn(|taps| sums(side, taps << (3 * row))));
        Self(Box::new([Side::Mover, Side::Waiter].map(table)))
    }

    #[inline(always)]
    fn around<A: Arithmetic>(&self, site: &Site) -> Sums {
        let mut sums = Sums::default();
        for (rows, stones) in self.0.iter().zip(site.stones) {
            for (row, table) in rows.iter().enumerate() {
                A::add(&mut sums, &table[usize::from(stones >> (3 * row) & 7)]);
            }
        }
        sums
    }
}

fn grid<T: Clone + Default>() -> Box<Grid<T>> {
    vec![T::default(); Cell::COUNT]
        .try_into()
        .ok()
        .expect("it has that length")
}

/// The cells' activations. Only those of the computed cells are of this position.
pub struct Cells {
    pub activations: Box<Grid<Vector>>,
    /// What a block's first convolution adds to.
    pub sums: Box<Grid<Sums>>,
    /// The inputs of the stem, and later what lies between a block's two convolutions.
    hidden: Box<Grid<Vector>>,
    /// `activations` and `hidden`, as 8-bit convolutions read them.
    bytes: Box<Grid<Bytes>>,
    hidden_bytes: Box<Grid<Bytes>>,
}

impl Cells {
    pub fn new() -> Self {
        Self {
            activations: grid(),
            sums: grid(),
            hidden: grid(),
            bytes: grid(),
            hidden_bytes: grid(),
        }
    }

    /// Turns the features into the first activations.
    #[inline(always)]
    pub fn start<A: Arithmetic>(
        &mut self,
        convolutions: &Convolutions,
        stones: &StoneSums,
        features: &Grid<[u8; CELL_FEATURES]>,
        wiring: &mut Wiring,
    ) {
        match convolutions {
            Convolutions::Words(kernels) => {
                self.start_in_words(&kernels.stem, stones, features, wiring, A::multiply);
            }
            Convolutions::Bytes(kernels) => {
                for cell in indices(&wiring.cells) {
                    self.hidden_bytes[cell] = narrowed_features(&features[cell]);
                }
                wiring.echoes.copy(&mut self.hidden_bytes);
                if A::HOLDS_A_MATRIX {
                    wiring.list_taps();
                    for site in &wiring.sites {
                        self.sums[usize::from(site.cell)] = stones.around::<A>(site);
                    }
                    self.finish_all::<A, _>(&kernels.stem, wiring);
                } else {
                    for site in &wiring.sites {
                        self.finish::<A, _>(&kernels.stem, site, stones.around::<A>(site));
                    }
                }
            }
        }
    }

    /// Applies the two convolutions of a block.
    #[inline(always)]
    pub fn update<A: Arithmetic>(
        &mut self,
        convolutions: &Convolutions,
        block: usize,
        wiring: &Wiring,
    ) {
        let (first, second) = match convolutions {
            Convolutions::Words(Kernels { blocks, .. }) => {
                return self.update_in_words(&blocks[2 * block..], wiring, A::multiply);
            }
            Convolutions::Bytes(Kernels { blocks, .. }) => {
                (&blocks[2 * block], &blocks[2 * block + 1])
            }
        };
        wiring.echoes.copy(&mut self.bytes);
        if A::HOLDS_A_MATRIX {
            first.apply_all::<A>(&self.bytes, &mut self.sums, wiring);
            for cell in indices(&wiring.cells) {
                self.hidden_bytes[cell] = narrowed::<A>(&activated::<A>(&self.sums[cell]));
                self.sums[cell] = widened::<A>(&self.activations[cell]);
            }
            wiring.echoes.copy(&mut self.hidden_bytes);
            self.finish_all::<A, _>(second, wiring);
        } else {
            for site in &wiring.sites {
                let cell = usize::from(site.cell);
                let hidden = first.apply::<A>(&self.bytes, site, self.sums[cell]);
                self.hidden_bytes[cell] = narrowed::<A>(&hidden);
            }
            wiring.echoes.copy(&mut self.hidden_bytes);
            for site in &wiring.sites {
                let start = widened::<A>(&self.activations[usize::from(site.cell)]);
                self.finish::<A, _>(second, site, start);
            }
        }
    }

    fn start_in_words<const PAIRS: usize>(
        &mut self,
        stem: &Kernel<Matrix<PAIRS>>,
        stones: &StoneSums,
        features: &Grid<[u8; CELL_FEATURES]>,
        wiring: &mut Wiring,
        multiply: Multiply<PAIRS>,
    ) {
        wiring.list_taps();
        for site in &wiring.sites {
            let cell = usize::from(site.cell);
            self.hidden[cell] = scaled(&features[cell]);
            self.sums[cell] = stones.around::<Portable>(site);
        }
        stem.convolve(&mut self.hidden, &mut self.sums, wiring, multiply);
        self.activate(wiring);
    }

    fn update_in_words<const PAIRS: usize>(
        &mut self,
        kernels: &[Kernel<Matrix<PAIRS>>],
        wiring: &Wiring,
        multiply: Multiply<PAIRS>,
    ) {
        kernels[0].convolve(&mut self.activations, &mut self.sums, wiring, multiply);
        for cell in indices(&wiring.cells) {
            self.hidden[cell] = activated::<Portable>(&self.sums[cell]);
            self.sums[cell] = widened::<Portable>(&self.activations[cell]);
        }
        kernels[1].convolve(&mut self.hidden, &mut self.sums, wiring, multiply);
        self.activate(wiring);
    }

    fn activate(&mut self, wiring: &Wiring) {
        for cell in indices(&wiring.cells) {
            self.activations[cell] = activated::<Portable>(&self.sums[cell]);
        }
    }

    /// [`Self::finish`] for every cell, from its sums.
    #[inline(always)]
    fn finish_all<A: Arithmetic, const QUADS: usize>(
        &mut self,
        kernel: &Kernel<ByteMatrix<QUADS>>,
        wiring: &Wiring,
    ) {
        kernel.apply_all::<A>(&self.hidden_bytes, &mut self.sums, wiring);
        for cell in indices(&wiring.cells) {
            self.set::<A>(cell, activated::<A>(&self.sums[cell]));
        }
    }

    /// Gives a cell its activations, from `start` and a convolution of the hidden bytes.
    #[inline(always)]
    fn finish<A: Arithmetic, const QUADS: usize>(
        &mut self,
        kernel: &Kernel<ByteMatrix<QUADS>>,
        site: &Site,
        start: Sums,
    ) {
        let activations = kernel.apply::<A>(&self.hidden_bytes, site, start);
        self.set::<A>(site.cell.into(), activations);
    }

    #[inline(always)]
    fn set<A: Arithmetic>(&mut self, cell: usize, activations: Vector) {
        self.activations[cell] = activations;
        self.bytes[cell] = narrowed::<A>(&activations);
    }
}

impl<const PAIRS: usize> Kernel<Matrix<PAIRS>> {
    /// Tap by tap, so that each tap's weights stay in the nearest cache while they are used.
    fn convolve(
        &self,
        inputs: &mut Grid<Vector>,
        sums: &mut Grid<Sums>,
        wiring: &Wiring,
        multiply: Multiply<PAIRS>,
    ) {
        wiring.echoes.copy(inputs);
        for tap in (0..TAPS).filter(|tap| self.mask >> tap & 1 == 1) {
            multiply(&self.taps[tap], inputs, sums, wiring.rows(tap));
        }
    }
}

impl<const QUADS: usize> Kernel<ByteMatrix<QUADS>> {
    /// Tap by tap, so that each tap's weights stay in registers.
    #[inline(always)]
    fn apply_all<A: Arithmetic>(
        &self,
        inputs: &Grid<Bytes>,
        sums: &mut Grid<Sums>,
        wiring: &Wiring,
    ) {
        for tap in (0..TAPS).filter(|tap| self.mask >> tap & 1 == 1) {
            A::add_products(&self.taps[tap], inputs, sums, wiring.rows(tap));
        }
    }

    /// A whole kernel of bytes fits the nearest cache, so a cell's sums can stay in registers.
    #[inline(always)]
    fn apply<A: Arithmetic>(&self, inputs: &Grid<Bytes>, site: &Site, mut sums: Sums) -> Vector {
        let mut taps = u32::from(site.empty & self.mask);
        while taps != 0 {
            let tap = taps.trailing_zeros() as usize;
            taps &= taps - 1;
            let source = site.cell.wrapping_add(TAP_OFFSETS[tap]);
            A::add_product(&mut sums, &self.taps[tap], &inputs[usize::from(source)]);
        }
        activated::<A>(&sums)
    }
}

#[cfg(test)]
mod tests {
    use super::super::features::{Features, Style};
    use super::super::header::Header;
    use super::super::{synthetic, Weights};
    use super::*;
    use crate::game::Board;
    use crate::random::SplitMix;

    /// A 16-bit convolution of inputs that are rounded as the format says, one tap at a time.
    fn reference<const PAIRS: usize>(
        kernel: &Kernel<Matrix<PAIRS>>,
        input: impl Fn(Cell) -> Vector,
        cell: Cell,
        start: Sums,
    ) -> Vector {
        let mut sums = [start];
        for (tap, matrix) in kernel.taps.iter().enumerate() {
            let (row, col) = (cell.row() + tap / 3, cell.col() + tap % 3);
            if let Some(source) = Cell::new(row.wrapping_sub(1), col.wrapping_sub(1)) {
                let rounded = input(source)
                    .0
                    .map(|word| (((i32::from(word) + 8) >> 4).min(127) << 4) as i16);
                Portable::multiply(matrix, &[Vector(rounded)], &mut sums, Rows::aligned(&[0]));
            }
        }
        activated::<Portable>(&sums[0])
    }

    #[test]
    fn eight_bits_give_what_sixteen_do_on_rounded_inputs() {
        let mut random = SplitMix::new(3);
        for (side, masks) in [
            (16, [0x1FF, 0x010]),
            (7, [0x0BA, 0x1FF]),
            (16, [0x003, 0x1C4]),
        ] {
            let header = Header {
                version: 2,
                blocks: 1,
                bits: 8,
                masks,
            };
            let mut file = synthetic::file(header, || [1, 3, 20, 240, 251][random.below(5)]);
            let bytes = Weights::parse(&file).unwrap();
            synthetic::widen(&mut file);
            let Convolutions::Words(words) = Weights::parse(&file).unwrap().convolutions else {
                panic!("it has 16 bits");
            };
            let (mut board, mut features, mut wiring) =
                (Board::new(), Features::new(), Wiring::new(u32::MAX));
            board.set(&random.position(side, side * side * 2 / 3));
            features.describe(&board, [Style::Strong; 2]);
            wiring.connect(&features, &board);
            let layer = |of: &dyn Fn(Cell) -> Vector| {
                let mut layer = grid();
                for cell in *board.empty() {
                    layer[cell.index()] = of(cell);
                }
                layer
            };
            let zero = Sums::default();
            let first = layer(&|cell| {
                reference(
                    &words.stem,
                    |at| scaled(&features.cells[at.index()]),
                    cell,
                    zero,
                )
            });
            let hidden =
                layer(&|cell| reference(&words.blocks[0], |at| first[at.index()], cell, zero));
            let last = layer(&|cell| {
                let start = widened::<Portable>(&first[cell.index()]);
                reference(&words.blocks[1], |at| hidden[at.index()], cell, start)
            });
            let mut cells = Cells::new();
            cells.start::<Portable>(
                &bytes.convolutions,
                &bytes.stones,
                &features.cells,
                &mut wiring,
            );
            assert!(cells.activations == first);
            cells.update::<Portable>(&bytes.convolutions, 0, &wiring);
            assert!(cells.activations == last && last != first);
        }
    }
}
