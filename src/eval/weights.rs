//! The tunables of the evaluation, blended for the stage of the game.

use crate::tunables::Tunables;

#[derive(Clone, Copy)]
pub struct Weights {
    pub inner: [i16; 4],
    pub outer: [i16; 10],
    pub link: [i16; 7],
    pub gate: f32,
    pub future: f32,
    pub link_cost: f32,
    pub sat: f32,
    pub chain: f32,
    pub top: f32,
    pub tempo: f32,
    pub hot: f32,
    pub hot2: f32,
    pub hot_opp: f32,
    pub floor: f32,
    pub stone_stake: f32,
}

pub const UNIT: f32 = 1.0 / 8000.0;

impl Weights {
    pub fn new(t: &Tunables, empty: usize) -> Self {
        let early = empty as f32 / (empty as f32 + 40.0);
        let f = |l: i32, e: i32| (l as f32 + (e - l) as f32 * early) / 1000.0;
        let i = |l: i32, e: i32| (f(l, e) / UNIT) as i16;
        Self {
            inner: [
                i(t.e_r1_l, t.e_r1_e),
                i(t.e_r1_free_l, t.e_r1_free_e),
                i(t.e_r1_spare_l, t.e_r1_spare_e),
                i(t.e_r1_used_l, t.e_r1_used_e),
            ],
            outer: [
                i(t.e_r2_l, t.e_r2_e),
                i(t.e_r2_wide_l, t.e_r2_wide_e),
                i(t.e_r2_free_l, t.e_r2_free_e),
                i(t.e_r2_shared_l, t.e_r2_shared_e),
                i(t.e_r3_l, t.e_r3_e),
                i(t.e_r3_free_l, t.e_r3_free_e),
                i(t.e_r3_far_l, t.e_r3_far_e),
                i(t.e_r4_l, t.e_r4_e),
                i(t.e_r4_far_l, t.e_r4_far_e),
                i(t.e_r5_l, t.e_r5_e),
            ],
            link: [
                i(t.e_shared_l, t.e_shared_e),
                i(t.e_shared_used_l, t.e_shared_used_e),
                i(t.e_bridge_l, t.e_bridge_e),
                i(t.e_bridge_free_l, t.e_bridge_free_e),
                i(t.e_mid_l, t.e_mid_e),
                i(t.e_mid_free_l, t.e_mid_free_e),
                i(t.e_far_l, t.e_far_e),
            ],
            gate: f(t.e_gate_l, t.e_gate_e),
            future: f(t.e_future_l, t.e_future_e),
            link_cost: f(t.e_link_cost_l, t.e_link_cost_e),
            sat: f(t.e_sat_l, t.e_sat_e),
            chain: f(t.e_chain_l, t.e_chain_e),
            top: f(t.e_top_l, t.e_top_e),
            tempo: f(t.e_tempo_l, t.e_tempo_e),
            hot: f(t.e_hot_l, t.e_hot_e),
            hot2: f(t.e_hot2_l, t.e_hot2_e),
            hot_opp: f(t.e_hot_opp_l, t.e_hot_opp_e),
            floor: f(t.e_floor_l, t.e_floor_e),
            stone_stake: f(t.e_stone_stake_l, t.e_stone_stake_e),
        }
    }
}
