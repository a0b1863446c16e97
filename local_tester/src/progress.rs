//! A progress bar on a terminal, and an occasional line in a log.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::console::note;

const WIDTH: usize = 24;

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
    log_interval: Duration,
    last_logged: Instant,
}

impl Progress {
    /// Where no bar can be drawn, a line is printed once in `log_interval`.
    pub fn new(games: usize, log_interval: Duration) -> Self {
        let template = format!("[{{bar:{WIDTH}}}] {{pos}}/{{len}} games{{wide_msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        let bar = ProgressBar::new(games as u64).with_style(style.progress_chars("#-"));
        bar.tick();
        Self {
            bar,
            start: Instant::now(),
            log_interval,
            last_logged: Instant::now(),
        }
    }

    /// Changes the number of games that are expected in all.
    pub fn expect(&self, games: usize) {
        self.bar
            .set_length((games as u64).max(self.bar.position() + 1));
    }

    pub fn games(&self) -> usize {
        self.bar.position() as usize
    }

    /// Counts a game; `status` follows the time left.
    pub fn advance(&mut self, status: &str) {
        self.bar.inc(1);
        let (done, all) = (self.games(), self.bar.length().unwrap_or(0) as usize);
        let left = self
            .start
            .elapsed()
            .mul_f64(all.saturating_sub(done) as f64 / done as f64);
        let message = format!(", about {} left{status}", HumanDuration(left));
        if self.bar.is_hidden() && self.last_logged.elapsed() >= self.log_interval {
            let filled = "#".repeat(WIDTH * done / all.max(done));
            note(format_args!(
                "[{filled:-<WIDTH$}] {done}/{all} games{message}"
            ));
            self.last_logged = Instant::now();
        }
        self.bar.set_message(message);
    }

    /// Prints a line above the bar.
    pub fn note(&self, line: impl Display) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
