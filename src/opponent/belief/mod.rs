//! The posterior over who is playing: a replica with a rule for ties, or none of them.
//!
//! Asking a replica for its moves is dear, so only those that could matter are kept up to date. The
//! others wait, and catch up when the leaders are refuted.

use std::fmt;

use super::forecast::Forecast;
use super::hypothesis::{Hypothesis, Observation, DOUBT};
use super::styles::Styles;
use super::Order;
use crate::eval::Style;
use crate::game::{Cell, Position};
use crate::options::{Assumption, Options};
use crate::ranking::keep_first;
use crate::simd::Instructions;

/// A hypothesis that promises less than this part of the total is left waiting.
const NEGLIGIBLE: f64 = 3e-4;
/// A waiting hypothesis is hoped to do as well as the leaders, and no worse than this if they are replicas.
const HOPED_CHANCE: f64 = 0.3;
/// A contest game has no forced opening, so one leaves the replicas these odds against the styles.
const FORCED_OPENING_ODDS: f64 = 0.25;

pub struct Belief {
    styles: Styles,
    hypotheses: Vec<Hypothesis>,
    observations: Vec<Observation>,
    unweighed: Option<(Position, Cell)>,
    /// The chance, at each move, that another player takes over from a replica.
    hazard: f64,
    replicas_used: usize,
    /// Whether it rests on no more than that this may be a contest game.
    expects_contest: bool,
    instructions: Instructions,
}

impl Belief {
    pub fn new(options: &Options) -> Self {
        let tunables = &options.tunables;
        let usual = f64::from(tunables.server_prior) / 100.0;
        let (share, server, ties) = match options.assume {
            Assumption::Auto | Assumption::Shallow => (usual, None, None),
            Assumption::Server { server: None, ties } => (1.0 - DOUBT, None, ties),
            // If the named server is refuted, the usual belief is what is left.
            Assumption::Server { server, ties } => (1.0 - DOUBT * (1.0 - usual), server, ties),
            Assumption::Strong => (0.0, None, None),
        };
        let hypotheses = if share > 0.0 {
            Hypothesis::bank(share, server, ties)
        } else {
            Vec::new()
        };
        Self {
            styles: Styles::new(options, 1.0 - share),
            hypotheses,
            observations: Vec::new(),
            unweighed: None,
            hazard: f64::from(tunables.hazard) / 10_000.0,
            replicas_used: tunables.plan_replicas as usize,
            expects_contest: options.assume == Assumption::Auto,
            instructions: Instructions::allowed(tunables),
        }
    }

    /// Takes in that the game has a forced opening.
    pub fn doubt_the_contest(&mut self) {
        if std::mem::take(&mut self.expects_contest) {
            let factor =
                (FORCED_OPENING_ODDS * self.styles.total() / self.replicas_total()).min(1.0);
            self.hypotheses
                .iter_mut()
                .for_each(|hypothesis| hypothesis.scale(factor));
        }
    }

    /// Notes that the opponent chose `cell` in `position`, to be weighed on the bot's time.
    pub fn note(&mut self, position: Position, cell: Cell) {
        self.unweighed = Some((position, cell));
    }

    /// Takes in the move last noted, and returns the nodes that this took. `permits` is asked before each.
    pub fn weigh_last_move(&mut self, permits: &dyn Fn(u64) -> bool) -> u64 {
        let mut nodes = 0;
        if let Some((before, cell)) = self.unweighed.take() {
            self.observe(&before, cell, &mut || {
                let is_allowed = permits(nodes);
                nodes += u64::from(is_allowed);
                is_allowed
            });
        }
        nodes
    }

    /// Takes in that the opponent chose `cell` in `position`. `keep_going` is asked before each node.
    fn observe(&mut self, position: &Position, cell: Cell, keep_going: &mut dyn FnMut() -> bool) {
        // A program's opening move is often a rule of its own, which says nothing of its search.
        let is_opening = position.empty_count() == position.size().area();
        if is_opening || self.hypotheses.is_empty() && self.styles.is_settled() {
            return;
        }
        let before = (self.total(), self.replicas_total());
        let Some(chance_if_missed) = self.styles.weigh(position, cell, keep_going) else {
            return;
        };
        let standing = self.likeliest();
        // Until the move's true probability is known, every hypothesis is hoped to have foreseen it.
        self.observations.push(Observation {
            position: *position,
            cell,
            chance_if_missed,
            scale: 1.0,
            hope: 1.0,
        });
        // These go first, or a short budget would be spent on hopes, and lose what is known.
        for (rank, number) in standing.into_iter().enumerate() {
            let hypothesis = &mut self.hypotheses[number];
            if hypothesis.promise > NEGLIGIBLE * before.0 && (keep_going() || rank == 0) {
                hypothesis.weigh_next(&self.observations, self.instructions);
            }
        }
        self.catch_up(keep_going);
        self.normalise(before);
        self.catch_up(keep_going);

        let leaving = self.hazard * self.replicas_total();
        self.styles.scale_and_add(1.0, leaving);
    }

    /// Brings hypotheses up to date, the most promising first.
    fn catch_up(&mut self, keep_going: &mut dyn FnMut() -> bool) {
        let (all, mut total) = (self.observations.len(), self.total());
        loop {
            let behind = self
                .hypotheses
                .iter_mut()
                .filter(|hypothesis| hypothesis.seen < all);
            let best = behind.max_by(|a, b| a.promise.total_cmp(&b.promise));
            let Some(best) = best.filter(|best| best.promise > NEGLIGIBLE * total && keep_going())
            else {
                return;
            };
            best.weigh_next(&self.observations, self.instructions);
            if best.seen == all {
                total += best.promise;
            }
        }
    }

    /// Makes the weights add up to 1 after the last observation. They added up to `before`, of
    /// which the replicas had `replicas`.
    fn normalise(&mut self, (before, replicas): (f64, f64)) {
        let (all, total) = (self.observations.len(), self.total());
        let hope = (total.max(HOPED_CHANCE * replicas) / before).min(1.0) / total;
        (
            self.observations[all - 1].scale,
            self.observations[all - 1].hope,
        ) = (total, hope);
        self.styles.scale_and_add(1.0 / total, 0.0);
        for hypothesis in &mut self.hypotheses {
            if hypothesis.seen == all {
                hypothesis.scale(1.0 / total);
            } else {
                hypothesis.promise *= hope;
            }
        }
    }

    fn current(&self) -> impl Iterator<Item = (usize, &Hypothesis)> {
        let numbered = self.hypotheses.iter().enumerate();
        numbered.filter(|(_, hypothesis)| hypothesis.seen == self.observations.len())
    }

    fn replicas_total(&self) -> f64 {
        self.current()
            .map(|(_, hypothesis)| hypothesis.promise)
            .sum()
    }

    fn total(&self) -> f64 {
        self.styles.total() + self.replicas_total()
    }

    /// The [likeliest](Self::likeliest), or none if the opponent is taken to be strong, or a shallow
    /// style is likelier than they are together.
    fn leaders(&self) -> Vec<usize> {
        let replicas = self.replicas_total();
        if replicas <= self.styles.shallow_total() || self.styles.leader(replicas) == Style::Strong
        {
            return Vec::new();
        }
        self.likeliest()
    }

    /// The indices of the likeliest hypotheses that are up to date, best first.
    fn likeliest(&self) -> Vec<usize> {
        let mut ranked: Vec<_> = self.current().collect();
        keep_first(&mut ranked, self.replicas_used, |a, b| {
            b.1.promise.total_cmp(&a.1.promise)
        });
        ranked.iter().map(|entry| entry.0).collect()
    }

    /// How the network is told that the opponent plays.
    pub fn style(&mut self) -> Style {
        match self.leaders().first() {
            // Until it has moved, a server is only a guess, which a search cannot hedge.
            Some(&leader) if !(self.expects_contest && self.observations.is_empty()) => {
                self.hypotheses[leader].replica().family_style()
            }
            Some(_) => self.styles.leader(0.0),
            None => self.styles.leader(self.replicas_total()),
        }
    }

    /// Whether the opponent is taken to look only a few moves ahead.
    pub fn is_shallow(&self) -> bool {
        self.styles.leader(self.replicas_total()) != Style::Strong
    }

    /// What to plan against, if the opponent is more likely a replica than not.
    pub fn forecast(&mut self) -> Option<Forecast> {
        let (leaders, total) = (self.leaders(), self.total());
        let unknown = self.styles.total() / total;
        (!leaders.is_empty()).then(|| Forecast::new(&mut self.hypotheses, &leaders, total, unknown))
    }
}

/// The likeliest player and its probability in percent, as in `liberties:first 97` or `none 80`.
impl fmt::Display for Belief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |weight: f64| (100.0 * weight / self.total()) as u32;
        let Some(&leader) = self.leaders().first() else {
            return write!(f, "none {}", percent(self.styles.total()));
        };
        let leader = &self.hypotheses[leader];
        let weight = |order| leader.weight_and_misses(order).0;
        let order = Order::all()
            .max_by(|&a, &b| weight(a).total_cmp(&weight(b)))
            .unwrap_or(Order::RANDOM);
        write!(f, "{}:{order} {}", leader.design, percent(weight(order)))
    }
}

#[cfg(test)]
mod tests;
