//! The arithmetic along links, each of which adds something of one row to another row.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;
use pseudotonga::training::CHANNELS;

/// It is aligned, so that no load straddles two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub [f32; CHANNELS]);

impl Row {
    /// These numbers, and then zeros.
    pub fn of(numbers: impl IntoIterator<Item = f32>) -> Self {
        let mut row = Self::default();
        for (place, number) in row.0.iter_mut().zip(numbers) {
            *place = number;
        }
        row
    }

    #[inline(always)]
    fn plus(mut self, row: &Row, factor: f32) -> Row {
        for channel in 0..CHANNELS {
            self.0[channel] = row.0[channel].mul_add(factor, self.0[channel]);
        }
        self
    }
}

#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    pub target: u32,
    /// What [`spread`] multiplies by.
    pub factor: f32,
}

/// Values go forward along the links, and gradients backward.
#[derive(Clone, Copy)]
pub enum Way {
    Forward,
    Backward,
}

impl Link {
    /// The row to read, and the row to add to.
    #[inline(always)]
    fn ends(self, way: Way) -> (usize, usize) {
        match way {
            Way::Forward => (self.source as usize, self.target as usize),
            Way::Backward => (self.target as usize, self.source as usize),
        }
    }
}

/// Adds each link's row times its factor.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn spread(links: &[Link], way: Way, inputs: &[Row], sums: &mut [Row]) {
    for link in links {
        let (from, to) = link.ends(way);
        sums[to] = sums[to].plus(&inputs[from], link.factor);
    }
}

// The next two keep as many rows of sums as fill half of the registers.

/// Adds each link's row times the `matrix`, which has a row for each input that it reads.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn multiply(links: &[Link], way: Way, matrix: &[Row], inputs: &[Row], sums: &mut [Row]) {
    const ROWS: usize = if target_cfg_f!(target_feature = "avx512f") {
        8
    } else {
        2
    };
    let (groups, rest) = links.as_chunks::<ROWS>();
    for group in groups {
        multiply_together(group, way, matrix, inputs, sums);
    }
    for &last in rest {
        multiply_together(&[last], way, matrix, inputs, sums);
    }
}

#[inline(always)]
fn multiply_together<const ROWS: usize>(
    links: &[Link; ROWS],
    way: Way,
    matrix: &[Row],
    inputs: &[Row],
    sums: &mut [Row],
) {
    let (mut sources, mut totals) = ([&inputs[0]; ROWS], [Row::default(); ROWS]);
    for row in 0..ROWS {
        sources[row] = &inputs[links[row].ends(way).0];
    }
    for (input, weights) in matrix.iter().take(CHANNELS).enumerate() {
        for row in 0..ROWS {
            totals[row] = totals[row].plus(weights, sources[row].0[input]);
        }
    }
    for row in 0..ROWS {
        let sum = &mut sums[links[row].ends(way).1];
        *sum = sum.plus(&totals[row], 1.0);
    }
}

/// Adds to `matrix` its gradient in [`multiply`], given the `gradients` of the sums.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn correlate(links: &[Link], inputs: &[Row], gradients: &[Row], matrix: &mut [Row]) {
    const ROWS: usize = if target_cfg_f!(target_feature = "avx512f") {
        8
    } else {
        2
    };
    let rows = |link: &Link| {
        (
            &inputs[link.source as usize],
            &gradients[link.target as usize],
        )
    };
    let pairs: Vec<_> = links.iter().map(rows).collect();
    // The rows of a pass lie apart. Were they adjacent, the compiler would vectorise across them.
    let stride = matrix.len().min(CHANNELS) / ROWS;
    for first in 0..stride {
        let mut totals = [Row::default(); ROWS];
        for (factors, gradient) in &pairs {
            for (row, total) in totals.iter_mut().enumerate() {
                *total = total.plus(gradient, factors.0[(first + row * stride) % CHANNELS]);
            }
        }
        for (row, total) in totals.iter().enumerate() {
            let sum = &mut matrix[first + row * stride];
            *sum = sum.plus(total, 1.0);
        }
    }
}

/// Replaces each number of `rows` by a function of it and of the same number in `others`.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn combine<F: Fn(f32, f32) -> f32>(rows: &mut [Row], others: &[Row], function: F) {
    for (row, other) in rows.iter_mut().zip(others) {
        for channel in 0..CHANNELS {
            row.0[channel] = function(row.0[channel], other.0[channel]);
        }
    }
}

#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn rectify(rows: &mut [Row]) {
    for row in rows {
        row.0 = row.0.map(|number| number.max(0.0));
    }
}
