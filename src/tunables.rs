//! Every number that was found by experiment, declared once with its unit and range.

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
    /// Moves tried at any node, in tenths
    width = 30 in 10..=200;
    /// Further moves tried for each ply of depth, in tenths
    width_per_ply = 15 in 0..=80;
    /// Moves tried at the root, beyond those of another node
    root_width = 10 in 0..=60;
    /// Reduction for each doubling of a move's place in the order, in hundredths of a ply
    late_reduction = 50 in 0..=200;
    /// Reduction for each halving of a move's priority, in hundredths of a ply
    cold_reduction = 50 in 0..=300;
    /// A move is skipped once its priority has halved this often, in hundredths
    cold_limit = 150 in 20..=800;
    /// Further halvings allowed for each ply of depth, in hundredths
    cold_limit_per_ply = 50 in 0..=300;
    /// Reduction of the search after a pass, in plies
    null_reduction = 3 in 1..=5;
    /// Lead over beta that ends a shallow search, for each ply, in percent of a tempo
    standing_margin = 60 in 0..=500;
    /// Deficit below alpha that ends a shallow search, for each ply, in percent of a tempo
    futility_margin = 300 in 0..=1000;
    /// Half the width of the first window at the root, in percent of a tempo
    aspiration = 50 in 5..=1000;
    /// Priority of a killer, in percent
    killer_boost = 150 in 100..=500;
    /// Priority of the counter-move, in percent
    counter_boost = 150 in 100..=500;
    /// Most that history adds to or takes from a priority, in percent
    history_boost = 50 in 0..=95;
    /// Step of a history entry towards its limit for each ply of depth, in thousandths
    history_rate = 40 in 1..=200;
    /// No iteration starts after this part of a move's share of time, in percent
    soft_time = 65 in 20..=150;
    /// The search stops at this part of a move's share of time, in percent
    hard_time = 250 in 100..=500;
    /// More soft time after the best move has just changed, in percent
    unsettled_time = 60 in 0..=200;
    /// The part of the game's time that is set aside for the endgame, in percent
    endgame_time = 4 in 1..=50;
    /// The part of the time left that a search before the solver may take, in percent
    hint_time = 20 in 1..=50;
    /// The part of the time left that search and solver together may take, in percent
    solver_time = 65 in 50..=90;
    /// The empty cells that the solver usually manages in 2^20 nodes, in hundredths
    solver_reach = 2500 in 1000..=4000;
    /// Further empty cells for each doubling of its nodes, in hundredths
    solver_reach_per_doubling = 110 in 50..=200;
    /// e
    e_r1_l = 470 in -20000..=20000;
    /// e
    e_r1_e = 470 in -20000..=20000;
    /// e
    e_r1_free_l = 0 in -20000..=20000;
    /// e
    e_r1_free_e = 0 in -20000..=20000;
    /// e
    e_r1_spare_l = 0 in -20000..=20000;
    /// e
    e_r1_spare_e = 0 in -20000..=20000;
    /// e
    e_r1_used_l = 0 in -20000..=20000;
    /// e
    e_r1_used_e = 0 in -20000..=20000;
    /// e
    e_r2_l = 260 in -20000..=20000;
    /// e
    e_r2_e = 260 in -20000..=20000;
    /// e
    e_r2_wide_l = 50 in -20000..=20000;
    /// e
    e_r2_wide_e = 50 in -20000..=20000;
    /// e
    e_r2_free_l = 50 in -20000..=20000;
    /// e
    e_r2_free_e = 50 in -20000..=20000;
    /// e
    e_r3_l = 120 in -20000..=20000;
    /// e
    e_r3_e = 120 in -20000..=20000;
    /// e
    e_r3_free_l = 20 in -20000..=20000;
    /// e
    e_r3_free_e = 20 in -20000..=20000;
    /// e
    e_r3_far_l = 20 in -20000..=20000;
    /// e
    e_r3_far_e = 20 in -20000..=20000;
    /// e
    e_r4_l = 60 in -20000..=20000;
    /// e
    e_r4_e = 60 in -20000..=20000;
    /// e
    e_r4_far_l = 20 in -20000..=20000;
    /// e
    e_r4_far_e = 20 in -20000..=20000;
    /// e
    e_r5_l = 20 in -20000..=20000;
    /// e
    e_r5_e = 20 in -20000..=20000;
    /// e
    e_r2_shared_l = 0 in -20000..=20000;
    /// e
    e_r2_shared_e = 0 in -20000..=20000;
    /// e
    e_gate_l = 1000 in -20000..=20000;
    /// e
    e_gate_e = 1000 in -20000..=20000;
    /// e
    e_future_l = 0 in -20000..=20000;
    /// e
    e_future_e = 0 in -20000..=20000;
    /// e
    e_link_cost_l = 0 in -20000..=20000;
    /// e
    e_link_cost_e = 0 in -20000..=20000;
    /// e
    e_shared_l = 300 in -20000..=20000;
    /// e
    e_shared_e = 300 in -20000..=20000;
    /// e
    e_shared_used_l = 150 in -20000..=20000;
    /// e
    e_shared_used_e = 150 in -20000..=20000;
    /// e
    e_bridge_l = 30 in -20000..=20000;
    /// e
    e_bridge_e = 30 in -20000..=20000;
    /// e
    e_bridge_free_l = 20 in -20000..=20000;
    /// e
    e_bridge_free_e = 20 in -20000..=20000;
    /// e
    e_mid_l = 10 in -20000..=20000;
    /// e
    e_mid_e = 10 in -20000..=20000;
    /// e
    e_mid_free_l = 5 in -20000..=20000;
    /// e
    e_mid_free_e = 5 in -20000..=20000;
    /// e
    e_far_l = 5 in -20000..=20000;
    /// e
    e_far_e = 5 in -20000..=20000;
    /// e
    e_sat_l = 500 in -20000..=20000;
    /// e
    e_sat_e = 500 in -20000..=20000;
    /// e
    e_chain_l = 200 in -20000..=20000;
    /// e
    e_chain_e = 200 in -20000..=20000;
    /// e
    e_top_l = 0 in -20000..=20000;
    /// e
    e_top_e = 0 in -20000..=20000;
    /// e
    e_tempo_l = 300 in -20000..=20000;
    /// e
    e_tempo_e = 300 in -20000..=20000;
    /// e
    e_hot_l = 300 in -20000..=20000;
    /// e
    e_hot_e = 300 in -20000..=20000;
    /// e
    e_hot2_l = 100 in -20000..=20000;
    /// e
    e_hot2_e = 100 in -20000..=20000;
    /// e
    e_hot_opp_l = 1000 in -20000..=20000;
    /// e
    e_hot_opp_e = 1000 in -20000..=20000;
    /// e
    e_floor_l = 1000 in -20000..=20000;
    /// e
    e_floor_e = 1000 in -20000..=20000;
    /// e
    e_stone_stake_l = 0 in -20000..=20000;
    /// e
    e_stone_stake_e = 0 in -20000..=20000;
//END
    /// h
    h_m_t0 = 100 in -20000..=20000;
    /// h
    h_m_t1 = 100 in -20000..=20000;
    /// h
    h_m_t2 = 100 in -20000..=20000;
    /// h
    h_m_t3 = 50 in -20000..=20000;
    /// h
    h_m_tused = -50 in -20000..=20000;
    /// h
    h_m_tcontact = 50 in -20000..=20000;
    /// h
    h_m_tcut = 0 in -20000..=20000;
    /// h
    h_m_n0 = 30 in -20000..=20000;
    /// h
    h_m_nwide = 100 in -20000..=20000;
    /// h
    h_m_n2 = 50 in -20000..=20000;
    /// h
    h_m_n3 = 50 in -20000..=20000;
    /// h
    h_m_ncontact = 50 in -20000..=20000;
    /// h
    h_m_join = 500 in -20000..=20000;
    /// h
    h_m_bridge = 60 in -20000..=20000;
    /// h
    h_m_far = 10 in -20000..=20000;
    /// h
    h_w_t0 = 100 in -20000..=20000;
    /// h
    h_w_t1 = 100 in -20000..=20000;
    /// h
    h_w_t2 = 100 in -20000..=20000;
    /// h
    h_w_t3 = 50 in -20000..=20000;
    /// h
    h_w_tused = -50 in -20000..=20000;
    /// h
    h_w_tcontact = 50 in -20000..=20000;
    /// h
    h_w_tcut = 0 in -20000..=20000;
    /// h
    h_w_n0 = 30 in -20000..=20000;
    /// h
    h_w_nwide = 100 in -20000..=20000;
    /// h
    h_w_n2 = 50 in -20000..=20000;
    /// h
    h_w_n3 = 50 in -20000..=20000;
    /// h
    h_w_ncontact = 50 in -20000..=20000;
    /// h
    h_w_join = 500 in -20000..=20000;
    /// h
    h_w_bridge = 60 in -20000..=20000;
    /// h
    h_w_far = 10 in -20000..=20000;
    /// h
    h_o1 = 100 in -20000..=20000;
    /// h
    h_o2 = 100 in -20000..=20000;
    /// h
    h_o3 = 100 in -20000..=20000;
    /// h
    h_o4 = 0 in -20000..=20000;
    /// h
    h_od = 100 in -20000..=20000;
    /// h
    h_omd = 100 in -20000..=20000;
    /// h
    h_owd = 100 in -20000..=20000;
    /// h
    h_omn = 0 in -20000..=20000;
    /// h
    h_own = 0 in -20000..=20000;
    /// h
    h_last1 = 1500 in -20000..=20000;
    /// h
    h_lastd = 1500 in -20000..=20000;
    /// h
    h_last2 = 1200 in -20000..=20000;
    /// h
    h_last3 = 1100 in -20000..=20000;
    /// h
    h_prev1 = 1200 in -20000..=20000;
    /// h
    h_prevd = 1200 in -20000..=20000;
    /// h
    h_prev2 = 1100 in -20000..=20000;
    /// h
    h_prev3 = 1000 in -20000..=20000;
    /// h
    h_base = 100 in -20000..=20000;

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
