//! The hypothesis that the opponent is none of the replicas: it plays in one of the network's styles.

use crate::eval::shape::SHALLOW_STYLES;
use crate::eval::{exp2, Evaluator, Style};
use crate::game::{Board, Cell, Position};
use crate::options::{Assumption, Options};

/// Of styles with equal weights, the earlier leads.
const STYLES: [Style; 1 + SHALLOW_STYLES] = [
    Style::Strong,
    Style::Shallow(1),
    Style::Shallow(0),
    Style::Shallow(2),
];

/// The styles that the opponent may have.
fn styles(assumption: &Assumption) -> &'static [Style] {
    match assumption {
        Assumption::Strong => &STYLES[..1],
        Assumption::Shallow => &STYLES[1..],
        _ => &STYLES,
    }
}

/// The opponent's style where there is no game to judge it by.
pub fn usual_style(assumption: &Assumption) -> Style {
    match assumption {
        Assumption::Auto | Assumption::Strong | Assumption::NoServer => Style::Strong,
        _ => STYLES[1],
    }
}

/// The odds of a number of hundredths of a bit.
fn odds(hundredths: i32) -> f64 {
    let below_one = f64::from(exp2(-hundredths.abs() as f32 / 100.0));
    if hundredths < 0 {
        below_one
    } else {
        1.0 / below_one
    }
}

struct Entry {
    style: Style,
    prior: f64,
    weight: f64,
}

pub struct Styles {
    entries: Vec<Entry>,
    floor: f64,
    window: f64,
    strong_bonus: f64,
    board: Board,
    evaluator: Evaluator,
}

impl Styles {
    /// Their weights add up to `total`.
    pub fn new(options: &Options, total: f64) -> Self {
        let (styles, tunables) = (styles(&options.assume), &options.tunables);
        let lead = |style| {
            if style == Style::Strong {
                odds(tunables.judge_prior)
            } else {
                1.0
            }
        };
        let sum: f64 = styles.iter().copied().map(lead).sum();
        let entry = |&style| Entry {
            style,
            prior: lead(style) / sum,
            weight: total * lead(style) / sum,
        };
        Self {
            entries: styles.iter().map(entry).collect(),
            floor: f64::from(tunables.judge_floor) / 1000.0,
            window: odds(-tunables.judge_window),
            strong_bonus: odds(tunables.judge_bonus),
            board: Board::new(),
            evaluator: Evaluator::new(options),
        }
    }

    /// Whether there is only one.
    pub fn is_settled(&self) -> bool {
        self.entries.len() == 1
    }

    pub fn total(&self) -> f64 {
        self.entries.iter().map(|entry| entry.weight).sum()
    }

    pub fn shallow_total(&self) -> f64 {
        self.shallow().map(|entry| entry.weight).sum()
    }

    fn shallow(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.style != Style::Strong)
    }

    /// The likeliest style, if the weight of the `replicas` counts for the likeliest shallow one.
    pub fn leader(&self, replicas: f64) -> Style {
        let strong = self.total() - self.shallow_total();
        let shallow = self
            .shallow()
            .rev()
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        shallow
            .filter(|entry| entry.weight + replicas > strong)
            .map_or(Style::Strong, |entry| entry.style)
    }

    /// Multiplies the weights, and then shares out `newcomer`, the weight of a player not yet seen.
    pub fn scale_and_add(&mut self, factor: f64, newcomer: f64) {
        for entry in &mut self.entries {
            entry.weight = entry.weight * factor + newcomer * entry.prior;
        }
    }

    /// Applies Bayes' rule to a move, and returns its mean probability over the styles. If
    /// `keep_going` says no before the last of them, nothing changes.
    pub fn weigh(
        &mut self,
        position: &Position,
        cell: Cell,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Option<f64> {
        self.board.set(position);
        let mut chances = [0.0; STYLES.len()];
        for (chance, entry) in chances.iter_mut().zip(&self.entries) {
            keep_going().then_some(())?;
            let forecast =
                self.evaluator
                    .probability(&self.board, [entry.style, Style::Strong], cell);
            // Anyone may play any move, so that one surprise proves little.
            *chance = (1.0 - self.floor) * f64::from(forecast)
                + self.floor / position.empty_count() as f64;
        }
        for (chance, entry) in chances.iter().zip(&mut self.entries) {
            // A shallow style's broad policy also fits any unfamiliar player.
            entry.weight *= chance
                * if entry.style == Style::Strong {
                    self.strong_bonus
                } else {
                    1.0
                };
        }
        let weights = self.entries.iter().map(|entry| entry.weight);
        let least = weights.fold(0.0, f64::max) * self.window;
        for entry in &mut self.entries {
            entry.weight = entry.weight.max(least);
        }
        Some(chances.iter().sum::<f64>() / self.entries.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    /// The leader after each of `moves` moves that the policy of `player` likes best.
    fn follow(styles: &mut Styles, player: Style, moves: u64) -> Style {
        for seed in 0..moves {
            let position = SplitMix::new(seed).position(10, 70);
            styles.board.set(&position);
            let evaluation = styles
                .evaluator
                .evaluate(&styles.board, [player, Style::Strong]);
            styles.weigh(&position, evaluation.places[0].cell, &mut || true);
            styles.scale_and_add(1.0 / styles.total(), 0.0);
        }
        styles.leader(0.0)
    }

    fn styles(assume: Assumption) -> Styles {
        Styles::new(
            &Options {
                assume,
                ..Options::default()
            },
            1.0,
        )
    }

    #[test]
    fn the_leader_follows_the_evidence_however_long_it_pointed_elsewhere() {
        let mut styles = styles(Assumption::Auto);
        assert_eq!(styles.leader(0.0), Style::Strong);
        assert_eq!(
            follow(&mut styles, Style::Shallow(2), 400),
            Style::Shallow(2)
        );
        assert_eq!(follow(&mut styles, Style::Strong, 40), Style::Strong);
    }

    #[test]
    fn an_assumed_style_holds_against_any_evidence() {
        let [mut strong, mut shallow] = [Assumption::Strong, Assumption::Shallow].map(styles);
        assert_eq!(follow(&mut strong, Style::Shallow(2), 50), Style::Strong);
        assert_ne!(follow(&mut shallow, Style::Strong, 50), Style::Strong);
    }
}
