//! The bot's account of the time of one game.

use std::time::Duration;

/// The part of the limit that the bot aims to use.
const AIM_PERCENT: u32 = 96;
/// Kept back however short the limit is, because a busy system can hold a game up for this long.
const LEAST_SLACK: Duration = Duration::from_millis(50);
/// The delay of a pipe, which is all that can be assumed without being told.
const LEAST_LAG: Duration = Duration::from_micros(250);
/// Until the lag of a move is known, a plan for many moves leaves this much for each.
const FEARED_LAG: Duration = Duration::from_millis(6);
/// No move is meant to take more of the time left than this, in percent. The rest is a stall's.
const LONGEST_MOVE_PERCENT: u32 = 90;

#[derive(Clone)]
pub struct Clock {
    limit: Duration,
    used: Duration,
    /// What stalls have taken, less the thinking since, which has had to do without that time.
    lost: Duration,
    lag: Lag,
}

impl Clock {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit,
            used: Duration::ZERO,
            lost: Duration::ZERO,
            lag: Lag::default(),
        }
    }

    /// Takes the referee's account in place of its own.
    pub fn correct(&mut self, limit: Duration, used: Duration) {
        self.lost = self.lost.saturating_add(used).saturating_sub(self.used);
        (self.limit, self.used) = (limit, used);
        self.lag.note_account(used);
    }

    /// Notes a move that took `thought` by the bot's own watch.
    pub fn charge(&mut self, thought: Duration) {
        let meant = thought.min(self.left(1) / 100 * LONGEST_MOVE_PERCENT);
        self.lost = (self.lost.saturating_sub(meant)).saturating_add(thought - meant);
        let cost = thought.saturating_add(self.lag.reserve());
        self.used = self.used.saturating_add(cost);
        self.lag.note_move(thought);
    }

    /// What the whole game is meant to take.
    pub fn aim(&self) -> Duration {
        (self.limit / 100 * AIM_PERCENT).min(self.limit.saturating_sub(LEAST_SLACK))
    }

    /// The time left for thinking, once the lag of so many `moves` is reserved.
    ///
    /// That is the time up to the aim. The rest of the limit is there for stalls: what one has just
    /// taken is made good, with up to a quarter of what can safely be spent.
    pub fn left(&self, moves: u32) -> Duration {
        let spent = (self.used).saturating_add(self.lag.reserve().saturating_mul(moves));
        let rest = self.limit.saturating_sub(spent);
        let safe = rest.saturating_sub(LEAST_SLACK).max(rest / 8);
        (self.aim().saturating_sub(spent)).max(self.lost.min(safe / 4))
    }

    /// What each move to come may yet turn out to cost beyond its reserve.
    pub fn feared_lag(&self) -> Duration {
        if self.lag.is_known() {
            Duration::ZERO
        } else {
            FEARED_LAG
        }
    }

    #[cfg(test)]
    pub fn used(&self) -> Duration {
        self.used
    }
}

/// What a referee charges for a move beyond the time that the bot sees, as its `clock` lines show.
#[derive(Clone, Default)]
struct Lag {
    /// The bot's moves, and its time by its own watch.
    moves: u32,
    thought: Duration,
    /// The moves and the excess of the referee's account, at its first word after a move and at its
    /// last. The first move is left out, as its excess holds the start-up.
    reports: Option<[(u32, Duration); 2]>,
    /// The lag between each of the last few words and the one before.
    recent: [Duration; 3],
}

impl Lag {
    fn note_move(&mut self, thought: Duration) {
        self.moves += 1;
        self.thought = self.thought.saturating_add(thought);
    }

    fn note_account(&mut self, used: Duration) {
        let report = (self.moves, used.saturating_sub(self.thought));
        match &mut self.reports {
            None if self.moves > 0 => self.reports = Some([report; 2]),
            Some([_, last]) if self.moves > last.0 => {
                self.recent = [self.recent[1], self.recent[2], mean(*last, report)];
                *last = report;
            }
            _ => {}
        }
    }

    fn is_known(&self) -> bool {
        self.reports.is_some_and(|[first, last]| last.0 > first.0)
    }

    /// What to reserve for each move to come: a quarter more than the mean, or than a lag that has
    /// lasted for the last few moves.
    fn reserve(&self) -> Duration {
        let overall = self
            .reports
            .map_or(Duration::ZERO, |[first, last]| mean(first, last));
        let lasting = self.recent.into_iter().min().unwrap_or_default();
        (overall.max(lasting) / 4).saturating_mul(5).max(LEAST_LAG)
    }
}

fn mean(from: (u32, Duration), to: (u32, Duration)) -> Duration {
    to.1.saturating_sub(from.1) / (to.0 - from.0).max(1)
}
