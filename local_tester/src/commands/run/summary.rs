//! How a run's scores stand to the bests, in the lines of TopCoder's tester.

use std::cmp::Ordering;

/// Counts over the games that this command has played.
#[derive(Default)]
pub struct Summary {
    cases: u64,
    improved: u64,
    tied: u64,
    new: u64,
    /// Sums of scores, each as a part of its seed's best after the game.
    previous_parts: f64,
    current_parts: f64,
}

impl Summary {
    pub fn add(&mut self, score: Option<f64>, previous_best: Option<f64>) {
        self.cases += 1;
        match (score, previous_best) {
            (_, None) => {
                self.new += 1;
                self.current_parts += f64::from(score.is_some());
            }
            (None, Some(_)) => {}
            (Some(score), Some(previous)) => {
                match score.total_cmp(&previous) {
                    Ordering::Greater => self.improved += 1,
                    Ordering::Equal => self.tied += 1,
                    Ordering::Less => {}
                }
                let best = score.max(previous);
                if best > 0.0 {
                    self.previous_parts += previous / best;
                    self.current_parts += score / best;
                }
            }
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |label: &str, value: String| format!("{label:>17}: {value}");
        let percent = |parts: f64, cases| format!("{:.5}", 100.0 * parts / cases as f64);
        let counts = [
            ("Improved Bests", self.improved),
            ("Tied Cases", self.tied),
            ("New Cases", self.new),
        ];
        let counts = counts.into_iter().filter(|&(_, count)| count > 0);
        let mut lines = Vec::from_iter(counts.map(|(label, count)| line(label, count.to_string())));
        // With no earlier best, any bot would score 100.
        if let known @ 1.. = self.cases - self.new {
            lines.extend([
                line("Prev. Bests Score", percent(self.previous_parts, known)),
                line("Current Score", percent(self.current_parts, self.cases)),
            ]);
        }
        lines
    }
}
