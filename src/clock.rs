//! The time manager: time left and position in, a budget for the move out.

use std::time::Duration;

use crate::engine::{Allowance, Budget};
use crate::search::Depth;
use crate::tunables::Tunables;

/// The part of the limit that the bot plans to use.
const PLANNED_PERCENT: u32 = 96;
/// Kept back however short the limit is, because the system can hold a process up for this long.
const LEAST_SLACK: Duration = Duration::from_millis(30);
/// What a referee charges for a move beyond the time that the bot sees.
const PIPE_DELAY: Duration = Duration::from_micros(250);

/// The bot's account of one game.
pub struct Clock {
    limit: Duration,
    used: Duration,
}

impl Clock {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit,
            used: Duration::ZERO,
        }
    }

    /// Takes the referee's account in place of its own.
    pub fn correct(&mut self, limit: Duration, used: Duration) {
        *self = Self { limit, used };
    }

    /// Notes a move that took `thought` by the bot's own watch.
    pub fn charge(&mut self, thought: Duration) {
        self.used = self.used.saturating_add(thought + PIPE_DELAY);
    }

    fn planned(&self) -> Duration {
        percent(self.limit, PLANNED_PERCENT as i32).min(self.limit.saturating_sub(LEAST_SLACK))
    }

    /// The budget for a move with `empty` cells on the board.
    ///
    /// A small part of the game's time is set aside for the solver. The rest is shared evenly
    /// among the moves before the one that the solver can finish in that part.
    pub fn budget(&self, empty: usize, tunables: &Tunables) -> Budget {
        let pipes = PIPE_DELAY * empty.div_ceil(2) as u32;
        let left = self
            .planned()
            .saturating_sub(self.used)
            .saturating_sub(pipes);
        let endgame = percent(self.planned(), tunables.endgame_time);
        let attempt = |time| Allowance::of_time(percent(time, tunables.solver_time));
        let reach = attempt(endgame).solver_reach(tunables);
        if empty <= reach {
            let hint = percent(left, tunables.hint_time);
            return Budget {
                depth: Depth::MAX,
                soft: hint,
                search: Allowance::of_time(hint),
                solver: Some(attempt(left)),
            };
        }
        let moves = (empty - reach).div_ceil(2) as u32;
        // Behind the plan, the middle game still gets its part of whatever is left.
        let spendable = left
            .saturating_sub(endgame)
            .max(left / 2 - left / 2 / moves);
        let share = spendable / moves;
        let hard = percent(share, tunables.hard_time).min(share + (spendable - share) / 2);
        // What the last searched move leaves would never be used.
        let soft = if moves == 1 {
            hard
        } else {
            percent(share, tunables.soft_time)
        };
        Budget {
            depth: Depth::MAX,
            soft,
            search: Allowance::of_time(hard),
            solver: None,
        }
    }
}

fn percent(time: Duration, percent: i32) -> Duration {
    (time / 100).saturating_mul(percent as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a referee charges for a game whose every move takes `thought(budget)`.
    fn charged(limit_ms: u64, side: usize, thought: impl Fn(Budget) -> Duration) -> Duration {
        let mut clock = Clock::new(Duration::from_millis(limit_ms));
        for empty in (1..=side * side).rev().step_by(2) {
            clock.charge(thought(clock.budget(empty, &Tunables::default())));
        }
        clock.used
    }

    #[test]
    fn the_hard_bounds_keep_a_game_within_the_plan() {
        for side in 2..=16 {
            for limit_ms in [200, 1000, 20_000, 3_600_000] {
                let used = charged(limit_ms, side, |budget| {
                    budget.solver.unwrap_or(budget.search).time
                });
                assert!(
                    used <= Duration::from_millis(limit_ms * 96 / 100),
                    "{used:?} of {limit_ms} ms on {side}"
                );
            }
        }
    }

    #[test]
    fn little_is_left_over_even_if_every_search_stops_at_the_soft_bound_and_solving_is_free() {
        for side in 10..=16 {
            let used = charged(20_000, side, |budget| budget.soft);
            assert!(used >= Duration::from_millis(18_500), "{used:?} on {side}");
        }
    }

    #[test]
    fn the_referee_is_believed() {
        let mut clock = Clock::new(Duration::from_secs(20));
        let budget = |clock: &Clock| clock.budget(100, &Tunables::default());
        let fresh = budget(&clock);
        clock.correct(Duration::from_secs(20), Duration::from_secs(25));
        assert_eq!(budget(&clock).search.time, Duration::ZERO);
        clock.correct(Duration::from_secs(20), Duration::ZERO);
        assert_eq!(budget(&clock), fresh);
        clock.correct(Duration::from_millis(u64::MAX), Duration::ZERO);
        assert!(budget(&clock).soft > fresh.soft);
    }
}
