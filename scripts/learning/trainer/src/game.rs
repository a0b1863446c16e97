//! One training game, and the values that it teaches.

use pseudotonga::internal::SplitMix;
use pseudotonga::training::{Style, Thinker};
use pseudotonga::{BoardSize, Cell, Colour, Options, Position};

use crate::choice::Choice;
use crate::record::{CANDIDATES, Lesson, Record};
use crate::row::{WORKBENCH, area, most_points};
use crate::rules::{Rival, Rules};

/// The most stones of a random opening.
const LONGEST_OPENING: usize = 8;
/// How often a game against a shallow player has a random opening, which in the contest none has.
const SHALLOW_OPENINGS: f32 = 0.25;

/// What was thought of a position when its move was made.
struct Verdict {
    position: Position,
    /// It is empty if the move teaches none.
    policy: Vec<(Cell, f32)>,
    /// The mover's margin after its best move, and how much worse the one played was. A shallow
    /// player has neither.
    estimate: Option<(f32, f32)>,
}

struct Game<'a> {
    record: Record,
    position: Position,
    rules: &'a Rules,
    random: SplitMix,
    rival: Option<Rival>,
}

/// The game of `seed` with this `number`.
pub fn play(identity: (BoardSize, u32, u64), rules: &Rules, options: &Options) -> Record {
    let mut game = Game::new(identity, rules);
    let mut thinker = Thinker::new(options, game.rival.as_ref().map(|rival| &rival.known));
    let mut verdicts = Vec::with_capacity(game.position.empty_count());
    while game.position.empty_count() > 0 {
        let (cell, verdict) = match game.record.styles_for(game.position.to_move()) {
            [Style::Strong, _] => game.own_move(&mut thinker),
            _ => game.opponents_move(),
        };
        verdicts.push(verdict);
        game.play(cell);
    }
    game.record.lessons = game.lessons(&verdicts);
    game.record
}

/// The points of `colour` less those of the other side.
pub fn margin(position: &Position, colour: Colour) -> f32 {
    (position.points(colour) - position.points(!colour)) as f32
}

impl<'a> Game<'a> {
    fn new((size, number, seed): (BoardSize, u32, u64), rules: &'a Rules) -> Self {
        let mut random = SplitMix::stream(seed, number.into());
        let rival = rules.draw_rival(&mut random);
        let mut styles = [Style::Strong; 2];
        if let Some(rival) = &rival {
            styles[random.below(2)] = rival.known.style();
        }
        let has_opening = rival.is_none() || random.unit() < SHALLOW_OPENINGS;
        let stones = random.below(LONGEST_OPENING.min(size.side()) + 1) * usize::from(has_opening);
        let mut game = Self {
            record: Record {
                number,
                styles,
                moves: Vec::with_capacity(area(size)),
                lessons: Vec::new(),
            },
            position: Position::new(size),
            rules,
            random,
            rival,
        };
        for _ in 0..stones {
            let empty: Vec<_> = game.position.empty_cells().collect();
            let any = empty[game.random.below(empty.len())];
            game.play(any);
        }
        game
    }

    fn play(&mut self, cell: Cell) {
        (self.position.play(cell)).expect("only empty cells are chosen");
        self.record.moves.push(cell);
    }

    fn own_move(&mut self, thinker: &mut Thinker) -> (Cell, Verdict) {
        let random = &mut self.random;
        let effort = self.rules.draw_effort(random);
        let choice = Choice::weigh(thinker, &self.position, effort, random);
        let explores = random.unit() < self.rules.exploration;
        let played =
            choice.candidates[random.below(choice.candidates.len()) * usize::from(explores)];
        let verdict = Verdict {
            position: self.position,
            policy: if effort.is_lesson {
                choice.policy()
            } else {
                Vec::new()
            },
            estimate: Some((choice.margin, played.regret)),
        };
        (played.cell, verdict)
    }

    /// The policy learns to foretell the family's moves. A server's are always computed.
    fn opponents_move(&mut self) -> (Cell, Verdict) {
        let rival = self.rival.as_ref().expect("a shallow style has a player");
        let opponent = rival.draw_mover(&mut self.random);
        let [mut best, allowed] = opponent.moves(&self.position);
        let is_family = matches!(opponent.style(), Style::Shallow(_));
        let is_lesson = is_family && self.rules.draw_effort(&mut self.random).is_lesson;
        let count = best.len().min(CANDIDATES) * usize::from(is_lesson);
        let draw = |_| {
            (
                best.swap_remove(self.random.below(best.len())),
                1.0 / count as f32,
            )
        };
        let verdict = Verdict {
            position: self.position,
            policy: (0..count).map(draw).collect(),
            estimate: None,
        };
        (allowed[self.random.below(allowed.len())], verdict)
    }

    /// Gives each position its λ-return. What an exploring move was thought to cost is given back.
    fn lessons(&self, verdicts: &[Verdict]) -> Vec<Lesson> {
        // The solver's values are not those of a game against a shallow player, whose plies have
        // no estimate and leave their λ to the bot's.
        let (exact_cells, lambda) = match self.rival {
            None => (self.rules.exact_cells, self.rules.td_lambda),
            Some(_) => (0, self.rules.td_lambda.powi(2)),
        };
        let mut value = margin(&self.position, self.position.to_move());
        let lesson = |verdict: &Verdict| {
            let Verdict {
                position,
                policy,
                estimate,
            } = verdict;
            value = match *estimate {
                _ if position.empty_count() <= exact_cells => {
                    WORKBENCH.with_borrow_mut(|workbench| workbench.solve(position)) as f32
                }
                Some((best, regret)) => best + lambda * (regret - value - best),
                None => -value,
            };
            Lesson::new(value / most_points(position.size()), policy)
        };
        let mut lessons: Vec<_> = verdicts.iter().rev().map(lesson).collect();
        lessons.reverse();
        lessons
    }
}
