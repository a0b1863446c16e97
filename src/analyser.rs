//! The engine's opinion of any position, outside a game.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Analysis, Bound, Engine, Limit};
use crate::eval::Style;
use crate::game::Position;
use crate::opponent::{usual_style, Belief};
use crate::options::{Assumption, Options};
use crate::search::Request;
use crate::time::Instant;

/// When an analysis ends, and how many moves it covers. The default is one move and no limit.
#[derive(Clone, Debug)]
pub struct Limits {
    total: Bound,
    depth: Option<u8>,
    lines: usize,
    stop: Option<Arc<AtomicBool>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            total: Bound::NONE,
            depth: None,
            lines: 1,
            stop: None,
        }
    }
}

impl Limits {
    /// Ends after `time`.
    pub fn time(self, time: Duration) -> Self {
        Self {
            total: Bound { time, ..self.total },
            ..self
        }
    }

    /// Ends after about that many `nodes`, as [`Analysis::nodes`] counts them.
    pub fn nodes(self, nodes: u64) -> Self {
        Self {
            total: Bound {
                nodes,
                ..self.total
            },
            ..self
        }
    }

    /// Looks no further than `plies` ahead.
    pub fn depth(self, plies: u8) -> Self {
        Self {
            depth: Some(plies),
            ..self
        }
    }

    /// Covers the best `count` moves, and one at least.
    pub fn lines(self, count: usize) -> Self {
        Self {
            lines: count.max(1),
            ..self
        }
    }

    /// Ends as soon as `flag` is set.
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self {
            stop: Some(flag),
            ..self
        }
    }
}

/// Analyses positions. What it learns from one speeds up the next of the same game.
pub struct Analyser {
    engine: Engine,
    opponent: Style,
    /// What is assumed of a server, if the opponent is one.
    belief: Option<Belief>,
}

impl fmt::Debug for Analyser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyser").finish_non_exhaustive()
    }
}

impl Analyser {
    /// Takes all of `options` but their limits, which are for games. The side that is not to move
    /// is taken to be strong, unless they assume otherwise. Against a server the lines are plans.
    pub fn new(options: &Options) -> Self {
        Self {
            engine: Engine::new(options),
            opponent: usual_style(&options.assume),
            belief: matches!(
                options.assume,
                Assumption::Server(_) | Assumption::AnyServer(_)
            )
            .then(|| Belief::new(options)),
        }
    }

    /// Lets the solver use up to this many threads.
    #[cfg(feature = "cli")]
    pub(crate) fn set_threads(&mut self, threads: usize) {
        self.engine.set_threads(threads);
    }

    /// Searches ever deeper, and solves the position if that is likely to fit the limits.
    /// `on_depth` sees each iteration of the search; the result may be newer than the last.
    pub fn analyse(
        &mut self,
        position: &Position,
        limits: Limits,
        mut on_depth: impl FnMut(&Analysis),
    ) -> Analysis {
        let start = Instant::now();
        let is_stopped = || {
            limits
                .stop
                .as_ref()
                .is_some_and(|flag| flag.load(Ordering::Relaxed))
        };
        // A stop makes every deadline pass.
        let elapsed = || {
            if is_stopped() {
                Duration::MAX
            } else {
                start.elapsed()
            }
        };
        let limit = Limit::Fixed {
            total: limits.total,
            depth: limits.depth,
        };
        let request = Request {
            lines: limits.lines,
            ..Request::against(self.opponent, *position)
        };
        let forecast = self.belief.as_ref().and_then(Belief::forecast);
        (self.engine).analyse(request, forecast, &limit, &elapsed, &mut on_depth)
    }
}
