//! The part of the recipe that concerns the games, and the opponents that it asks for.

use std::iter::{repeat_n, repeat_with};

use pseudotonga::internal::{SplitMix, family_member};
use pseudotonga::training::Opponent;
use pseudotonga::{Server, Ties};

use crate::choice::Effort;

/// The settings of a recipe that concern the games. `scripts/recipes/default.toml` explains each.
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Rules {
    pub(crate) shallow_share: f32,
    pub(crate) server_share: f32,
    /// One or more, each with its weight.
    #[cfg_attr(feature = "python", pyo3(from_py_with = crate::python::servers))]
    pub(crate) servers: Vec<(Server, usize)>,
    pub(crate) fixed_ties: f32,
    pub(crate) straying: f32,
    pub(crate) strangers: f32,
    pub(crate) deep_share: f32,
    pub(crate) exploration: f32,
    pub(crate) td_lambda: f32,
    pub(crate) quick_candidates: usize,
    pub(crate) deep_candidates: usize,
    pub(crate) deep_plies: u8,
    pub(crate) exact_cells: usize,
}

/// The shallow side of a game.
pub struct Rival {
    /// The player that the planner expects.
    pub known: Opponent,
    /// Another that makes some of its moves, and their part.
    stand_in: Option<(Opponent, f32)>,
}

impl Rival {
    /// Who makes the next move.
    pub fn draw_mover(&self, random: &mut SplitMix) -> &Opponent {
        match &self.stand_in {
            Some((other, share)) if random.unit() < *share => other,
            _ => &self.known,
        }
    }
}

impl Rules {
    /// A game's opponent, or none for self-play.
    pub(crate) fn draw_rival(&self, random: &mut SplitMix) -> Option<Rival> {
        (random.unit() < self.shallow_share).then(|| {
            let is_server = random.unit() < self.server_share;
            let player = if is_server {
                self.draw_server(random)
            } else {
                family_member(|| random.draw() as u32)
            };
            let ties = if random.unit() < self.fixed_ties {
                [Ties::First, Ties::Last][random.below(2)]
            } else {
                Ties::Random
            };
            let known = Opponent::new(player, ties);
            let stand_in = (!is_server).then(|| self.draw_stand_in(&known, ties, random));
            Rival {
                known,
                stand_in: stand_in.flatten(),
            }
        })
    }

    fn draw_server(&self, random: &mut SplitMix) -> Server {
        let lots = (self.servers.iter()).flat_map(|(server, weight)| repeat_n(server, *weight));
        let drawn = lots.clone().nth(random.below(lots.count()));
        drawn.expect("a recipe has a server").clone()
    }

    /// The family's styles also stand for players that no replica matches, so a plan must not always come true.
    fn draw_stand_in(
        &self,
        known: &Opponent,
        ties: Ties,
        random: &mut SplitMix,
    ) -> Option<(Opponent, f32)> {
        let is_stranger = self.strangers > 0.0 && random.unit() < self.strangers;
        let mut members =
            repeat_with(|| Opponent::new(family_member(|| random.draw() as u32), ties));
        if is_stranger {
            Some((members.find(|other| other.style() == known.style())?, 1.0))
        } else if self.straying > 0.0 {
            Some((members.next()?, 2.0 * self.straying * random.unit()))
        } else {
            None
        }
    }

    /// Most moves are quick, and only the others teach the policy, as in KataGo (Wu, 2019).
    pub(crate) fn draw_effort(&self, random: &mut SplitMix) -> Effort {
        let is_lesson = random.unit() < self.deep_share;
        let (candidates, plies) = if is_lesson {
            (self.deep_candidates, self.deep_plies)
        } else {
            (self.quick_candidates, 1)
        };
        Effort {
            candidates,
            plies,
            is_lesson,
        }
    }
}
