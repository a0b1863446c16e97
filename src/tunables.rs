//! The numbers that are tuned by experiment, each declared once with its unit and range.

use std::fmt;

/// The declaration of one tunable.
pub struct Tunable {
    /// Its name for `--set`.
    pub name: &'static str,
    /// What it is, and its unit.
    #[cfg(feature = "cli")]
    pub meaning: &'static str,
    /// Its tuned value.
    #[cfg(any(feature = "cli", test))]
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
            #[cfg(feature = "cli")]
            meaning: $meaning.trim_ascii(),
            #[cfg(any(feature = "cli", test))]
            default: $default,
            min: $min,
            max: $max,
            field: |tunables| &mut tunables.$name,
        },)*];
    };
}

tunables! {
    // Switches, for measuring what each part is worth.
    /// Switch: 0 turns off PUCT and all pruning and reductions, which leaves the minimax value
    pruning = 1 in 0..=1;
    /// Switch: PVS's killer moves
    killers = 1 in 0..=1;
    /// Switch: the history tables, of cut-offs and of the network's errors
    history = 1 in 0..=1;
    /// Switch: PVS's transposition table
    table = 1 in 0..=1;
    /// Switch: the endgame solver
    solver = 1 in 0..=1;
    /// Switch: 0 expects a shallow opponent's best move, and not its likely ones
    expectation = 1 in 0..=1;
    /// Switch: the planner
    planner = 1 in 0..=1;
    /// The fewest stones with which the network's far cells share a computation; 256 turns that off
    echo_stones = 12 in 0..=256;
    /// The most that is used of the processor: 0 for portable code, 1 for AVX2, 2 for all it has
    instructions = 2 in 0..=2;

    // PVS.
    /// Moves tried at any node, in tenths
    width = 30 in 10..=200;
    /// Further moves tried for each ply of depth, in tenths
    width_per_ply = 5 in 0..=80;
    /// Moves that get a score at depth 1, unless more lines are wanted
    first_width = 4 in 1..=16;
    /// The root is as wide as a node with this much more depth, in plies
    root_width = 2 in 0..=20;
    /// Reduction for each doubling of a move's place in the order, in hundredths of a ply
    late_reduction = 75 in 0..=200;
    /// Reduction for each halving of a move's priority, in hundredths of a ply
    gap_reduction = 39 in 0..=300;
    /// A move is skipped once its priority has halved this often, in hundredths
    gap_limit = 89 in 20..=800;
    /// Further halvings allowed for each ply of depth, in hundredths
    gap_limit_per_ply = 43 in 0..=300;
    /// Reduction for each halving of the probability of a shallow reply, in hundredths of a ply
    reply_reduction = 80 in 10..=400;
    /// The greatest depth at which the next two margins apply, in plies
    static_depth = 3 in 0..=10;
    /// Lead over beta that ends a shallow search, for each ply, in percent of a tempo
    standing_margin = 0 in 0..=500;
    /// Deficit below alpha that ends a shallow search, for each ply, in percent of a tempo
    futility_margin = 184 in 0..=1000;
    /// Half the width of the first window at the root, in percent of a tempo
    aspiration = 29 in 5..=1000;
    /// Doublings of a killer's priority, in hundredths
    killer_boost = 50 in 0..=400;
    /// Most doublings or halvings of a priority by history, in hundredths
    history_boost = 118 in 0..=400;
    /// Step of a history entry towards its limit for each ply of depth, in thousandths
    history_rate = 40 in 1..=200;

    // PUCT.
    /// The part of the network's mean error after a move that PUCT corrects for, in percent
    history_trust = 70 in 0..=100;
    /// The most empty cells with which PVS plays a strong opponent; 256 turns PUCT off
    puct_cells = 36 in 0..=256;
    /// How much PUCT explores, in percent of a tempo
    puct_exploration = 90 in 10..=1000;
    /// The most by which an untried move seems worse than its position, in percent of a tempo
    puct_regret = 30 in 0..=300;
    /// What twice the visits are worth when the move is chosen, in percent of a tempo
    puct_caution = 20 in 0..=300;

    // Planner.
    /// The regret that makes a line of the beam matter half as much, in thousandths of a stone
    plan_regret = 100 in 5..=2000;
    /// Halvings of a move's priority in the beam for each halving of its probability, in hundredths
    plan_policy = 180 in 0..=800;
    /// Halvings of a line's priority for each doubling of its rank among lines alike, in hundredths
    plan_crowding = 200 in 0..=1000;
    /// How much the tree explores, in hundredths of a stone
    plan_exploration = 150 in 10..=2000;
    /// The temperature of the policy in the tree, in hundredths
    plan_temperature = 220 in 50..=500;
    /// What twice the visits are taken to add to any move's value, in hundredths of a stone
    plan_drift = 15 in 0..=200;
    /// The regret that halves a move's part in the value of its position, in hundredths of a stone
    plan_softness = 30 in 5..=1000;
    /// What twice the visits are worth when the move is chosen, in thousandths of a stone
    plan_caution = 30 in 0..=1000;
    /// How much less urgent each answer that is followed up makes the next, in hundredths
    plan_narrowing = 20 in 0..=400;
    /// The part of planning's gain that survives a miss, in percent
    plan_trust = 80 in 0..=100;
    /// The most replicas that are asked for an answer
    plan_replicas = 4 in 1..=7;

    // Clock.
    /// The part of an even share of the time left that a plan with chance takes, in percent
    plan_time = 150 in 50..=400;
    /// The part of the time left that a plan to the last cell takes, in percent
    whole_plan_time = 80 in 10..=90;
    /// The part of a move's time that may go to finding out who is playing, in percent
    belief_time = 25 in 1..=50;
    /// No iteration starts after this part of a move's share of time, in percent
    soft_time = 77 in 20..=150;
    /// The search stops at this part of a move's share of time, in percent
    hard_time = 295 in 100..=500;
    /// More soft time after the best move has just changed, in percent
    unsettled_time = 99 in 0..=200;
    /// The part of the game's time that is set aside for the endgame, in percent
    endgame_time = 4 in 1..=50;
    /// The same on boards up to 8×8, where the endgame is most of the game
    endgame_time_small = 24 in 1..=60;
    /// The part of the time left that a search before the solver may take at most, in percent
    hint_time = 15 in 1..=50;
    /// The part of the time left that search and solver together may take, in percent
    solver_time = 40 in 20..=90;
    /// The empty cells that the solver usually manages on 6×6 in 2^20 positions, in hundredths
    solver_reach = 2700 in 1000..=4000;
    /// Further empty cells for each further row, as they then lie more scattered, in hundredths
    solver_reach_per_row = 60 in 0..=150;
    /// Further empty cells for each doubling of its positions, in hundredths
    solver_reach_per_doubling = 110 in 50..=200;
    /// The most empty cells with which the solver is used against a shallow opponent, up to 8×8
    shallow_reach = 8 in 0..=256;

    // The belief about the opponent. A bit of evidence doubles the odds.
    /// The prior probability that a game from the empty board is against a replica, in percent
    server_prior = 95 in 0..=99;
    /// The chance at each move that a replica gives way to an unknown player, in ten-thousandths
    hazard = 20 in 1..=1000;
    /// The part of any player's moves that is taken to be random, in thousandths
    judge_floor = 50 in 1..=500;
    /// The furthest that a style can fall behind the best, in hundredths of a bit
    judge_window = 4000 in 100..=10000;
    /// The lead with which the strong style starts, in hundredths of a bit
    judge_prior = 200 in 0..=2000;
    /// What the strong style gains with every move, in hundredths of a bit
    judge_bonus = 80 in -100..=200;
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
