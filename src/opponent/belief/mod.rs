//! The posterior over who is playing: a server with a rule for ties, or none.

use std::fmt;

use super::forecast::Forecast;
use super::hypothesis::DOUBT;
use super::inquiry::{hoped, Inquiry, Scope};
use super::styles::Styles;
use crate::eval::Style;
use crate::game::{Cell, Position};
use crate::options::{Assumption, Options};
use crate::simd::Instructions;

/// They take 12 MiB at most.
const MOST_HYPOTHESES: usize = 25_000;
/// A leader with less than this part of the total weight waits its turn like any other hypothesis.
const STANDING: f64 = 3e-4;
/// A contest game has no forced opening, so one leaves the servers these odds against the styles.
const FORCED_OPENING_ODDS: f64 = 0.25;

pub struct Belief {
    styles: Styles,
    servers: Inquiry,
    /// The likeliest of the servers, best first.
    likeliest: Vec<usize>,
    unweighed: Option<(Position, Cell)>,
    /// The chance, at each move, that another player takes over from a server.
    hazard: f64,
    replicas_used: usize,
    /// Whether it rests on no more than that this may be a contest game.
    expects_contest: bool,
}

impl Belief {
    pub fn new(options: &Options) -> Self {
        let tunables = &options.tunables;
        let usual = f64::from(tunables.server_prior) / 100.0;
        // If a named server is refuted, the usual belief is what is left.
        let (guesses, styles, ties) = match options.assume {
            Assumption::Auto | Assumption::Shallow => (usual, 1.0 - usual, None),
            Assumption::AnyServer(ties) => (1.0 - DOUBT, DOUBT, ties),
            Assumption::Server(_) => (DOUBT * usual, DOUBT * (1.0 - usual), None),
            Assumption::Strong | Assumption::NoServer => (0.0, 1.0, None),
        };
        let scope = Scope {
            most_hypotheses: MOST_HYPOTHESES,
            is_patient: false,
            instructions: Instructions::allowed(tunables),
        };
        let mut servers = Inquiry::new(guesses, ties, scope);
        if let Assumption::Server(server) = &options.assume {
            servers.name(server);
        }
        let replicas_used = tunables.plan_replicas as usize;
        Self {
            styles: Styles::new(options, styles),
            likeliest: servers.leaders(replicas_used),
            servers,
            unweighed: None,
            hazard: f64::from(tunables.hazard) / 10_000.0,
            replicas_used,
            expects_contest: options.assume == Assumption::Auto,
        }
    }

    /// Takes in that the game has a forced opening, before any move is weighed.
    pub fn doubt_the_contest(&mut self) {
        if std::mem::take(&mut self.expects_contest) {
            let odds = self.servers.total() / self.styles.total();
            self.servers.scale((FORCED_OPENING_ODDS / odds).min(1.0));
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
        if is_opening || self.servers.hypotheses.is_empty() && self.styles.is_settled() {
            return;
        }
        let (total, shallow) = (self.total(), self.styles.shallow_total());
        let styles = self.styles.total();
        let Some(chance_if_missed) = self.styles.weigh(position, cell, keep_going) else {
            return;
        };
        // The leaders go first, or a short budget would be spent on hopes, and lose what is known.
        let mut standing = std::mem::take(&mut self.likeliest);
        standing.retain(|&at| self.servers.hypotheses[at].weight > STANDING * total);
        let ranked = standing.into_iter().enumerate();
        let mut standing =
            ranked.filter_map(|(rank, at)| (keep_going() || rank == 0).then_some(at));
        // A shallow player that no server explains may be one that has not been thought of yet.
        let rival = (styles, self.styles.total().max(hoped(shallow)));
        let hope =
            (self.servers).observe((*position, cell), chance_if_missed, &mut standing, rival);
        self.styles.scale_and_add(1.0 / hope, 0.0);

        self.servers.search(self.styles.total(), keep_going);
        self.likeliest = self.servers.leaders(self.replicas_used);
        (self.styles).scale_and_add(1.0, self.hazard * self.servers.total());
    }

    fn total(&self) -> f64 {
        self.styles.total() + self.servers.total()
    }

    /// The likeliest servers, or none if the opponent is taken to be strong, or a shallow style is
    /// likelier than all servers together.
    fn leaders(&self) -> &[usize] {
        if self.is_shallow() && self.servers.total() > self.styles.shallow_total() {
            &self.likeliest
        } else {
            &[]
        }
    }

    /// Whether the opponent is taken to look only a few moves ahead.
    pub fn is_shallow(&self) -> bool {
        self.styles.leader(self.servers.total()) != Style::Strong
    }

    /// How the network is told that the opponent plays.
    pub fn style(&self) -> Style {
        let leader = self.leaders().first();
        match leader.and_then(|&at| self.servers.hypotheses[at].server.as_ref()) {
            // Until it has moved, a server is only a guess, which a search cannot hedge.
            Some(_) if self.expects_contest && self.servers.observations() == 0 => {
                self.styles.leader(0.0)
            }
            Some(server) => server.family_style(),
            None => self.styles.leader(self.servers.total()),
        }
    }

    /// What to plan against, if the opponent is more likely a server than not.
    pub fn forecast(&self) -> Option<Forecast> {
        let (leaders, total) = (self.leaders(), self.total());
        let unknown = self.styles.total() / total;
        (!leaders.is_empty())
            .then(|| Forecast::new(&self.servers.hypotheses, leaders, total, unknown))
    }
}

/// The likeliest player as `--assume` takes it, and its probability in percent, as in
/// `liberties:first 97` or `none 80`.
impl fmt::Display for Belief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |weight: f64| (100.0 * weight / self.total()) as u32;
        let leader = self.leaders().first();
        match leader.and_then(|&at| self.servers.hypotheses[at].likeliest()) {
            Some((server, weight)) => write!(f, "{server} {}", percent(weight)),
            None => write!(f, "none {}", percent(self.styles.total())),
        }
    }
}

#[cfg(test)]
mod tests;
