//! The tunables of the evaluation, blended for one stage of the game.

use crate::tunables::Tunables;

/// What 1 stands for in the integer weights, which vector instructions multiply.
pub const UNIT: f32 = 1.0 / 8000.0;

/// With this many empty cells the game is half early and half late, on any board.
const MIDDLE_GAME: f32 = 40.0;

/// The arrays are in the order of the sets that they weigh.
pub struct Weights {
    pub inner: [i16; 3],
    pub outer: [i16; 9],
    pub exit_need: f32,
    pub size_drive: f32,
    pub leader_growth: f32,
    pub leader: f32,
    pub link: [i16; 6],
    pub link_saturation: f32,
    pub link_chain: f32,
    pub tempo: f32,
    pub urgency: f32,
    pub urgency_floor: f32,
    pub urgency_cut: f32,
}

impl Weights {
    pub fn new(t: &Tunables, empty_count: usize) -> Self {
        let earliness = empty_count as f32 / (empty_count as f32 + MIDDLE_GAME);
        let flat = |thousandths: i32| thousandths as f32 / 1000.0;
        let blend = |late: i32, early: i32| flat(late) + flat(early) * earliness;
        let fixed = |weight: f32| (weight / UNIT) as i16;
        Self {
            inner: [
                flat(t.ring1),
                blend(t.ring1_quiet, t.ring1_quiet_early),
                blend(t.ring1_pledged, t.ring1_pledged_early),
            ]
            .map(fixed),
            outer: [
                flat(t.ring2),
                flat(t.ring2_flanked),
                flat(t.ring2_quiet),
                flat(t.ring2_claimed),
                blend(t.ring3, t.ring3_early),
                flat(t.ring3_quiet),
                flat(t.ring3_rival),
                flat(t.ring4_quiet),
                blend(t.ring5, t.ring5_early),
            ]
            .map(fixed),
            exit_need: flat(t.exit_need),
            size_drive: flat(t.size_drive) / 100.0,
            leader_growth: blend(t.leader_growth, t.leader_growth_early),
            leader: blend(0, t.leader),
            link: [
                blend(t.link_shared, t.link_shared_early),
                flat(t.link_pledged),
                blend(t.link_bridge, t.link_bridge_early),
                flat(t.link_bridge_quiet),
                blend(t.link_middle, t.link_middle_early),
                flat(t.link_far),
            ]
            .map(fixed),
            link_saturation: flat(t.link_saturation),
            link_chain: flat(t.link_chain),
            tempo: blend(t.tempo, t.tempo_early),
            urgency: flat(t.urgency),
            urgency_floor: blend(t.urgency_floor, t.urgency_floor_early),
            urgency_cut: blend(t.urgency_cut, t.urgency_cut_early),
        }
    }
}
