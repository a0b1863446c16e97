//! The value of the last few cells, by formula.

use super::graph::{Graph, Groups};
use super::layout::{members, Layout};

/// The most empty cells that [`gain`] takes.
pub const CELLS: usize = 4;

/// What one side gains from each cell, on the diagonal, and from each two.
type Gains<const N: usize> = [[i32; N]; N];

/// What the side to move gains from at most [`CELLS`] empty cells, less what the other side does.
pub fn gain(graph: &Graph, layout: &Layout) -> i32 {
    match graph.cells() {
        0 => 0,
        1 => gains::<1>(graph, layout)[0][0][0],
        2 => {
            let [own, other] = gains::<2>(graph, layout);
            (own[0][0] - other[1][1]).max(own[1][1] - other[0][0])
        }
        3 => {
            let [own, other] = gains::<3>(graph, layout);
            // The other side gets one cell: the worst for us of the two that we leave.
            let losing = |a: usize, b: usize, lost: usize| own[a][b] - other[lost][lost];
            let (x, y, z) = (losing(1, 2, 0), losing(0, 2, 1), losing(0, 1, 2));
            x.min(y).max(x.min(z)).max(y.min(z))
        }
        _ => {
            let [own, other] = gains::<4>(graph, layout);
            // After our first cell the other side denies us the best partner for it.
            let split = |a: usize, b: usize, c: usize, d: usize| own[a][b] - other[c][d];
            let (ab, ac, ad) = (split(0, 1, 2, 3), split(0, 2, 1, 3), split(0, 3, 1, 2));
            let (bc, bd, cd) = (split(1, 2, 0, 3), split(1, 3, 0, 2), split(2, 3, 0, 1));
            let first_two = median(ab, ac, ad).max(median(ab, bc, bd));
            first_two.max(median(ac, bc, cd)).max(median(ad, bd, cd))
        }
    }
}

#[inline(always)]
fn median(a: i32, b: i32, c: i32) -> i32 {
    a.min(b).max(a.max(b).min(c))
}

#[inline(always)]
fn gains<const N: usize>(graph: &Graph, layout: &Layout) -> [Gains<N>; 2] {
    let mut empty = members(graph.empty);
    let cells: [usize; N] = std::array::from_fn(|_| empty.next().unwrap_or(0));
    [
        side_gains(&graph.sides[0], cells, layout),
        side_gains(&graph.sides[1], cells, layout),
    ]
}

/// Fills the diagonal and what is above it.
#[inline(always)]
fn side_gains<const N: usize>(groups: &Groups, cells: [usize; N], layout: &Layout) -> Gains<N> {
    // For each two cells, the stones (low half) and points (high half) of the groups at both.
    // With two cells empty a side has at most 127 stones, so two of these add without overflow.
    let mut shared = [[0i32; N]; N];
    for group in groups.all() {
        let packed = group.size | (group.size * group.size) << 16;
        let touches = cells.map(|cell| -((group.liberties >> cell & 1) as i32));
        for a in 0..N {
            for b in a..N {
                shared[a][b] += packed & touches[a] & touches[b];
            }
        }
    }
    let gain = |packed: i32, stones: i32| ((packed & 0xffff) + stones).pow(2) - (packed >> 16);
    let mut gains = [[0; N]; N];
    for a in 0..N {
        gains[a][a] = gain(shared[a][a], 1);
    }
    for a in 0..N {
        for b in a + 1..N {
            let joined = shared[a][b] != 0 || layout.neighbours[cells[a]] >> cells[b] & 1 != 0;
            gains[a][b] = if joined {
                gain(shared[a][a] + shared[b][b] - shared[a][b], 2)
            } else {
                gains[a][a] + gains[b][b]
            };
        }
    }
    gains
}
