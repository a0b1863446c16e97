//! A position for searching: moves can be taken back, and groups are kept up to date.

use super::{Bitboard, Bits, BoardSize, Cell, Colour, Position};
use crate::random::SplitMix;
use crate::simd::Instructions;

/// The most moves that can be made on a [`Board`] without taking any back.
pub const MAX_PLY: usize = 64;

/// A chequerboard has the most groups of one colour.
pub const MAX_GROUPS: usize = Cell::COUNT / 2;

/// Connected stones of one colour.
#[derive(Clone, Copy)]
pub struct Group {
    /// The stones and all their neighbours. Unlike the liberties, an opponent's move leaves it as it is.
    pub halo: Bitboard,
    /// The number of stones.
    pub size: i32,
    /// The first of its cells.
    anchor: Cell,
}

impl Group {
    /// Larger groups come first. The anchor breaks ties, so that a position's lists, and with them
    /// its evaluation, do not depend on the order of the moves.
    #[inline(always)]
    fn rank(&self) -> i32 {
        self.anchor.index() as i32 - self.size * Cell::COUNT as i32
    }
}

/// What one colour has on the board.
#[derive(Clone, Copy, Default)]
struct Army {
    stones: Bitboard,
    /// Where its groups start and end in [`Board::groups`].
    start: usize,
    end: usize,
    /// The points of the groups that were dropped because they can grow no more.
    settled: i32,
}

/// Everything that a move changes.
#[derive(Clone, Copy, Default)]
pub struct State {
    empty: Bitboard,
    /// The side to move, then the other.
    armies: [Army; 2],
    empty_count: usize,
    /// A hash for the side to move, then the one that the other side would have.
    keys: [u64; 2],
}

/// A position as the side to move sees it.
pub struct Board {
    size: BoardSize,
    state: State,
    /// A stack: each move pushes the mover's new list of groups, largest first.
    groups: Vec<Group>,
}

/// Whose stones, seen from the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The side to move.
    Mover,
    /// The other side.
    Waiter,
}

impl Side {
    /// The opponent of this side.
    pub fn other(self) -> Self {
        match self {
            Self::Mover => Self::Waiter,
            Self::Waiter => Self::Mover,
        }
    }
}

/// Zobrist keys, by cell and [`Side`].
static KEYS: [[u64; 2]; Cell::COUNT] = {
    let mut random = SplitMix::new(0);
    let mut keys = [[0; 2]; Cell::COUNT];
    let mut index = 0;
    while index < Cell::COUNT {
        keys[index] = [random.draw(), random.draw()];
        index += 1;
    }
    keys
};

impl Board {
    /// A board with room for any search, to be filled by [`Self::set`].
    pub fn new() -> Self {
        Self {
            size: BoardSize::LARGEST,
            state: State::default(),
            groups: Vec::with_capacity((MAX_PLY + 2) * MAX_GROUPS),
        }
    }

    /// Starts again from `position`.
    pub fn set(&mut self, position: &Position) {
        self.set_with(position, Instructions::Portable);
    }

    /// [`Self::set`], for a search that starts again at every node.
    pub fn set_with(&mut self, position: &Position, instructions: Instructions) {
        self.groups.clear();
        self.size = position.size();
        let mover = position.to_move();
        let mut keys = [SplitMix::new(position.size().side() as u64).draw(); 2];
        for (side, colour) in [mover, !mover].into_iter().enumerate() {
            for cell in position.stones(colour) {
                keys[0] ^= KEYS[cell.index()][side];
                keys[1] ^= KEYS[cell.index()][1 - side];
            }
        }
        self.state = State {
            empty: position.empty(),
            armies: [mover, !mover].map(|colour| self.muster(position, colour, instructions)),
            empty_count: position.empty_count(),
            keys,
        };
    }

    fn muster(&mut self, position: &Position, colour: Colour, instructions: Instructions) -> Army {
        let (start, mut settled) = (self.groups.len(), 0);
        for stones in position.stones(colour).split(instructions) {
            let group = Group {
                halo: stones.grown(),
                size: stones.count() as i32,
                anchor: stones.first(),
            };
            if group.halo.meets(position.empty()) {
                self.groups.push(group);
                self.sort_last(start);
            } else {
                settled += group.size * group.size;
            }
        }
        Army {
            stones: position.stones(colour),
            start,
            end: self.groups.len(),
            settled,
        }
    }

    /// Places a stone on an empty cell, and returns what [`Self::take_back`] needs.
    #[inline(always)]
    pub fn play<B: Bits>(&mut self, cell: Cell) -> State {
        let before = self.state;
        let [army, other] = before.armies;
        let stone = B::from(Bitboard::of(cell));
        let empty = B::from(before.empty) - stone;
        let (start, mut settled) = (self.groups.len(), army.settled);
        let (mut halo, mut size, mut anchor) = (stone.grown(), 1, cell);
        for index in army.start..army.end {
            let group = self.groups[index];
            if stone.meets(group.halo.into()) {
                halo = halo | group.halo.into();
                size += group.size;
                anchor = anchor.min(group.anchor);
            } else if empty.meets(group.halo.into()) {
                self.groups.push(group);
            } else {
                settled += group.size * group.size;
            }
        }
        self.groups.push(Group {
            halo: halo.into(),
            size,
            anchor,
        });
        self.sort_last(start);
        let [own_key, other_key] = KEYS[cell.index()];
        self.state = State {
            empty: empty.into(),
            armies: [
                other,
                Army {
                    stones: (stone | army.stones.into()).into(),
                    start,
                    end: self.groups.len(),
                    settled,
                },
            ],
            empty_count: before.empty_count - 1,
            keys: [before.keys[1] ^ other_key, before.keys[0] ^ own_key],
        };
        before
    }

    /// Moves the last group to its place in the list that begins at `start`.
    #[inline(always)]
    fn sort_last(&mut self, start: usize) {
        let list = &mut self.groups[start..];
        let mut place = list.len() - 1;
        let group = list[place];
        while place > 0 && list[place - 1].rank() > group.rank() {
            list[place] = list[place - 1];
            place -= 1;
        }
        list[place] = group;
    }

    /// Goes back to before the move that returned `before`.
    #[inline(always)]
    pub fn take_back(&mut self, before: State) {
        self.groups
            .truncate(before.armies[0].end.max(before.armies[1].end));
        self.state = before;
    }

    /// The groups of `side`, largest first, apart from some that can grow no more.
    #[inline(always)]
    pub fn groups(&self, side: Side) -> &[Group] {
        let army = &self.state.armies[side as usize];
        &self.groups[army.start..army.end]
    }

    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// All the stones of `side`.
    pub fn stones(&self, side: Side) -> Bitboard {
        self.state.armies[side as usize].stones
    }

    /// The points of the groups that [`Self::groups`] leaves out.
    #[inline(always)]
    pub fn settled_points(&self, side: Side) -> i32 {
        self.state.armies[side as usize].settled
    }

    /// The points of the side to move less those of the other side.
    pub fn margin(&self) -> i32 {
        let points = |side| {
            self.settled_points(side)
                + self
                    .groups(side)
                    .iter()
                    .map(|group| group.size.pow(2))
                    .sum::<i32>()
        };
        points(Side::Mover) - points(Side::Waiter)
    }

    /// The empty cells.
    #[inline(always)]
    pub fn empty(&self) -> &Bitboard {
        &self.state.empty
    }

    /// The number of empty cells.
    #[inline(always)]
    pub fn empty_count(&self) -> usize {
        self.state.empty_count
    }

    /// A hash of the board's size, its stones and whose turn it is.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.state.keys[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_and_taking_back_agree_with_a_fresh_count() {
        let mut random = SplitMix::new(2);
        let (mut board, mut fresh) = (Board::new(), Board::new());
        for side in (2..=16).cycle().take(150) {
            let empty = 1 + random.below(side * side);
            let mut position = random.position(side, empty);
            board.set(&position);
            let mut cells: Vec<_> = position.empty_cells().collect();
            random.shuffle(&mut cells);
            let mut trail = Vec::new();
            for cell in cells.into_iter().take(MAX_PLY) {
                trail.push((position.margin(), board.key(), board.play::<Bitboard>(cell)));
                position = position.after(cell);
                fresh.set(&position);
                assert_eq!(
                    (board.margin(), board.key()),
                    (position.margin(), fresh.key())
                );
            }
            for (margin, key, before) in trail.into_iter().rev() {
                board.take_back(before);
                assert_eq!((board.margin(), board.key()), (margin, key));
            }
        }
    }
}
