//! The numbers that are tuned by experiment, each declared once with its unit and range.

use std::fmt;

/// The declaration of one tunable.
pub struct Tunable {
    /// Its name for `--set`.
    pub name: &'static str,
    /// What it is, and its unit.
    pub meaning: &'static str,
    /// Its tuned value.
    pub default: i32,
    /// Its least value.
    pub min: i32,
    /// Its greatest value.
    pub max: i32,
    field: fn(&mut Tunables) -> &mut i32,
}

macro_rules! tunables {
    ($(#[doc = $meaning:literal] $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        /// A value for every tunable.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Tunables {
            $(#[doc = $meaning] pub $name: i32,)*
        }

        impl Default for Tunables {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        /// All the declarations.
        pub const TUNABLES: &[Tunable] = &[$(Tunable {
            name: stringify!($name),
            meaning: $meaning.trim_ascii(),
            default: $default,
            min: $min,
            max: $max,
            field: |tunables| &mut tunables.$name,
        },)*];
    };
}

tunables! {
    // Switches, for measuring what each part is worth.
    /// Switch: 0 turns off all pruning and reductions, which leaves the minimax value
    pruning = 1 in 0..=1;
    /// Switch: killer moves
    killers = 1 in 0..=1;
    /// Switch: the history table
    history = 1 in 0..=1;
    /// Switch: null move
    null_move = 1 in 0..=1;
    /// Switch: the transposition table
    table = 1 in 0..=1;
    /// Switch: the endgame solver
    solver = 1 in 0..=1;

    // Search.
    /// Moves tried at any node, in tenths
    width = 41 in 10..=200;
    /// Further moves tried for each ply of depth, in tenths
    width_per_ply = 11 in 0..=80;
    /// Moves tried at the root, beyond those of another node
    root_width = 5 in 0..=60;
    /// Reduction for each doubling of a move's place in the order, in hundredths of a ply
    late_reduction = 58 in 0..=200;
    /// Reduction for each halving of a move's priority, in hundredths of a ply
    cold_reduction = 34 in 0..=300;
    /// A move is skipped once its priority has halved this often, in hundredths
    cold_limit = 152 in 20..=800;
    /// Further halvings allowed for each ply of depth, in hundredths
    cold_limit_per_ply = 50 in 0..=300;
    /// Reduction of the search after a pass, in plies
    null_reduction = 3 in 1..=5;
    /// The greatest depth at which the next two margins apply, in plies
    static_depth = 3 in 0..=10;
    /// Lead over beta that ends a shallow search, for each ply, in percent of a tempo
    standing_margin = 20 in 0..=500;
    /// Deficit below alpha that ends a shallow search, for each ply, in percent of a tempo
    futility_margin = 185 in 0..=1000;
    /// Half the width of the first window at the root, in percent of a tempo
    aspiration = 38 in 5..=1000;
    /// Priority of a killer, in percent
    killer_boost = 164 in 100..=500;
    /// Most that history adds to or takes from a priority, in percent
    history_boost = 92 in 0..=95;
    /// Step of a history entry towards its limit for each ply of depth, in thousandths
    history_rate = 40 in 1..=200;

    // Clock.
    /// No iteration starts after this part of a move's share of time, in percent
    soft_time = 65 in 20..=150;
    /// The search stops at this part of a move's share of time, in percent
    hard_time = 250 in 100..=500;
    /// More soft time after the best move has just changed, in percent
    unsettled_time = 60 in 0..=200;
    /// The part of the game's time that is set aside for the endgame, in percent
    endgame_time = 4 in 1..=50;
    /// The same on boards up to 8×8, where the endgame is most of the game
    endgame_time_small = 25 in 1..=60;
    /// The part of the time left that a search before the solver may take, in percent
    hint_time = 20 in 1..=50;
    /// The part of the time left that search and solver together may take, in percent
    solver_time = 65 in 50..=90;
    /// The empty cells that the solver usually manages on 6×6 in 2^20 nodes, in hundredths
    solver_reach = 2400 in 1000..=4000;
    /// Further empty cells for each further row, as they then lie more scattered, in hundredths
    solver_reach_per_row = 60 in 0..=150;
    /// Further empty cells for each doubling of its nodes, in hundredths
    solver_reach_per_doubling = 100 in 50..=200;

    // Evaluation: what a cluster gains, in thousandths of a stone for each empty cell.
    /// A liberty
    ring1 = 595 in -1000..=1000;
    /// More for a liberty that is not also the opponent's
    ring1_quiet = 29 in -1000..=1000;
    /// The same, added in the early game
    ring1_quiet_early = -330 in -1000..=1000;
    /// More for a liberty that holds a link
    ring1_pledged = 126 in -1000..=1000;
    /// The same, added in the early game
    ring1_pledged_early = -368 in -1000..=1000;
    /// A cell two steps away
    ring2 = 296 in -1000..=1000;
    /// More if it lies next to two liberties
    ring2_flanked = 57 in -1000..=1000;
    /// More if it is no liberty of the opponent
    ring2_quiet = 29 in -1000..=1000;
    /// More if it is a liberty of another own cluster
    ring2_claimed = -272 in -1000..=1000;
    /// A cell three steps away
    ring3 = 30 in -1000..=1000;
    /// The same, added in the early game
    ring3_early = 414 in -1000..=1000;
    /// More if it is no liberty of the opponent
    ring3_quiet = 50 in -1000..=1000;
    /// More if it is within two steps of the opponent's largest group
    ring3_rival = -171 in -1000..=1000;
    /// A cell four steps away, and more than two from any opposing stone
    ring4_quiet = 136 in -1000..=1000;
    /// A cell five steps away
    ring5 = -243 in -1000..=1000;
    /// The same, added in the early game
    ring5_early = 481 in -1000..=1000;
    /// Liberties with room behind them that win half of the outer rings, in thousandths
    exit_need = 2374 in 1..=4000;
    /// More of the outer rings for each hundred stones, in thousandths
    size_drive = -144 in -4000..=4000;
    /// More for the greatest product of a cluster's size and outer growth, in thousandths
    leader_growth = -135 in -4000..=4000;
    /// The same, added in the early game
    leader_growth_early = 640 in -4000..=4000;
    /// More for the square of the largest cluster in the early game, in thousandths
    leader = 720 in 0..=2000;

    // Evaluation: the odds that two clusters join, in thousandths for each empty cell between them.
    /// A shared liberty
    link_shared = 595 in -2000..=2000;
    /// The same, added in the early game
    link_shared_early = 345 in -2000..=2000;
    /// Instead, a shared liberty that holds another link
    link_pledged = -432 in -4000..=4000;
    /// A cell one step from one cluster and two from the other
    link_bridge = -95 in -1000..=1000;
    /// The same, added in the early game
    link_bridge_early = 217 in -1000..=1000;
    /// More if it is no liberty of the opponent
    link_bridge_quiet = 83 in -1000..=1000;
    /// A cell two steps from both
    link_middle = -77 in -1000..=1000;
    /// The same, added in the early game
    link_middle_early = 78 in -1000..=1000;
    /// A cell two steps from one and three from the other
    link_far = 7 in -1000..=1000;
    /// How fast the chance levels off as the odds grow, in thousandths
    link_saturation = 1910 in 0..=4000;
    /// The part of a join through a third cluster that counts, in thousandths
    link_chain = 250 in -1000..=1000;

    // Evaluation: the worth of having the move, in thousandths.
    /// Points for each stone of the two largest clusters
    tempo = -119 in -4000..=4000;
    /// The same, added in the early game
    tempo_early = 2239 in -4000..=4000;
    /// The part of the most urgent link's stake that goes to the side to move
    urgency = 1234 in -4000..=4000;
    /// The stake that is not urgent, for each stone of the two largest clusters
    urgency_floor = 12 in -4000..=4000;
    /// The same, added in the early game
    urgency_floor_early = 1815 in -8000..=8000;
    /// The urgency of a cut, where that of a join is 1000
    urgency_cut = 380 in -4000..=4000;
    /// The same, added in the early game
    urgency_cut_early = -184 in -4000..=4000;

    // Heat: how much a cell matters, for each stone of a cluster near it.
    /// Next to the cluster
    heat_touch = 115 in -1000..=1000;
    /// More if a stone there gains a new liberty
    heat_fresh1 = 99 in -1000..=1000;
    /// More again for a second
    heat_fresh2 = 106 in -1000..=1000;
    /// More again for a third
    heat_fresh3 = 130 in -1000..=1000;
    /// More if the cell holds a link
    heat_pledged = 77 in -1000..=1000;
    /// Two steps from the cluster
    heat_near = 71 in -1000..=1000;
    /// More for the side to move, if a stone there is linked
    heat_near_flanked = 32 in -1000..=1000;
    /// More for the side to move, if a stone there gains two new liberties
    heat_near_fresh = 42 in -1000..=1000;
    /// The heat of the opponent's clusters, where that of the own is 1000
    heat_blocking = 624 in 0..=2000;
    /// For each four points at stake, a liberty that two clusters share
    heat_join = 247 in -1000..=1000;
    /// For each four points at stake, a cell one step from one cluster and two from the other
    heat_bridge = 79 in -1000..=1000;
    /// Any empty cell, whatever is near
    heat_base = 1520 in 1..=8000;

    // Heat: factors, as thousandths added to one.
    /// Three empty neighbours
    heat_open3 = 144 in 0..=2000;
    /// More for a fourth
    heat_open4 = 712 in 0..=2000;
    /// A diagonal neighbour that has four
    heat_open_corner = 204 in 0..=2000;
    /// Next to an opposing stone
    heat_contact = 115 in 0..=2000;
    /// One of the eight cells around the last move
    heat_last = 602 in 0..=2000;
    /// One of the twelve cells around those
    heat_last_wide = 121 in 0..=2000;
    /// One of the eight cells around the move before
    heat_previous = 114 in 0..=2000;
}

/// Why a tunable could not be set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TunableError {
    /// No tunable has this name.
    Unknown(String),
    /// The value is outside the tunable's range.
    OutOfRange {
        /// The tunable.
        name: &'static str,
        /// Its least value.
        min: i32,
        /// Its greatest value.
        max: i32,
    },
}

impl fmt::Display for TunableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(
                f,
                "no tunable is called {name:?}; `pseudotonga tunables` lists them"
            ),
            Self::OutOfRange { name, min, max } => write!(f, "{name} goes from {min} to {max}"),
        }
    }
}

impl std::error::Error for TunableError {}

impl Tunables {
    /// Changes one value.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TunableError> {
        let found = TUNABLES.iter().find(|tunable| tunable.name == name);
        let &Tunable {
            name,
            min,
            max,
            field,
            ..
        } = found.ok_or_else(|| TunableError::Unknown(name.into()))?;
        if !(min..=max).contains(&value) {
            return Err(TunableError::OutOfRange { name, min, max });
        }
        *field(self) = value;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_default_is_in_range_and_each_range_is_enforced() {
        let mut tunables = Tunables::default();
        for tunable in TUNABLES {
            assert_eq!(tunables.set(tunable.name, tunable.default), Ok(()));
            assert!(tunables.set(tunable.name, tunable.min - 1).is_err());
            assert!(tunables.set(tunable.name, tunable.max + 1).is_err());
        }
        assert_eq!(tunables, Tunables::default());
        assert_eq!(
            tunables.set("nope", 1),
            Err(TunableError::Unknown("nope".into()))
        );
    }
}
