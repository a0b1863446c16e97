//! The tester as the host of a person's games. It runs one bot at a time, as a process.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use page_engine::cell_number;
use page_engine::play::{
    Action, Answer, Forfeit, Game, Host, Level, Menu, Move, Refusal, Step, table,
};
use serde_json::{Value, json};

use super::bot::{Errand, Outcome, Terms, cells};
use super::{lock, now};
use crate::player::{PlayerSpec, Process};
use crate::record::{Note, Player};

/// No request waits for the bot but one that asks for its move, so a bot that hangs locks nothing.
pub struct Venue {
    menu: Menu,
    identity: u64,
    /// That of the next game. A game in which nothing has happened has not used its own.
    seed: AtomicU64,
    /// The game that changed last, which is also that of a tab that has none yet.
    latest: Mutex<Option<Game>>,
    /// Absent while it thinks, and from an undo until it is needed again.
    bot: Mutex<Option<Seated>>,
    /// Held while the bot thinks. A page that is reloaded meanwhile asks again, and waits here.
    thinking: Mutex<()>,
    /// Ends the latest errand.
    recall: Mutex<Arc<AtomicBool>>,
}

/// A bot that waits for its next turn.
struct Seated {
    process: Process,
    /// The game as it knows it, but for its own last move.
    game: Game,
    last_move: Option<usize>,
}

impl Seated {
    /// Whether `game` is its own, with at most one move that it has not seen.
    fn can_play(&self, game: &Game) -> bool {
        let known: Vec<_> = (self.game.stones().into_iter().chain(self.last_move)).collect();
        let stones = game.stones();
        // A move on a taken cell was a forfeit, and is not among the stones.
        let is_continued = stones.starts_with(&known) && stones.len() <= known.len() + 1
            || game.is_over() && game.answers(&self.game);
        (self.game.setup(), self.game.seed()) == (game.setup(), game.seed()) && is_continued
    }
}

impl Venue {
    /// Fails if the menu's first opponent cannot be started.
    pub fn new(menu: Menu, seed: u64) -> Result<Self> {
        let venue = Self {
            menu,
            identity: now().as_micros() as u64,
            seed: seed.into(),
            latest: Mutex::default(),
            bot: Mutex::default(),
            thinking: Mutex::default(),
            recall: Mutex::default(),
        };
        let first = Step {
            game: String::new(),
            action: Action::Open,
        };
        venue.take(first).map_err(anyhow::Error::msg)?;
        Ok(venue)
    }

    /// The table after `step`.
    pub fn take(&self, step: Step) -> Result<Value, Refusal> {
        let latest = lock(&self.latest).clone();
        let game = match (&step.action, step.before(), latest) {
            (Action::Open, Err(_), Some(latest)) => latest,
            (Action::Reply, Ok(asked), latest) => self.reply(step, asked, latest)?,
            _ => step.take(self)?,
        };
        Ok(table(&game, &self.menu))
    }

    /// Takes the bot's turn, unless that has been done or the game has moved on from `seen`.
    fn reply(&self, step: Step, asked: Game, seen: Option<Game>) -> Result<Game, Refusal> {
        let _thinking = lock(&self.thinking);
        let latest = lock(&self.latest).clone();
        match latest {
            Some(answered) if answered.answers(&asked) => Ok(answered),
            _ if latest != seen => Ok(asked),
            _ => step.take(self),
        }
    }

    fn keep(&self, process: Process, game: &Game, last_move: Option<usize>) {
        *lock(&self.bot) = Some(Seated {
            process,
            game: game.clone(),
            last_move,
        });
    }
}

impl Host for Venue {
    fn menu(&self) -> &Menu {
        &self.menu
    }

    fn identity(&self) -> u64 {
        self.identity
    }

    fn seed(&self) -> u64 {
        self.seed.load(Ordering::Relaxed)
    }

    fn seat(&self, game: &Game, level: &Level) -> Result<Value, String> {
        let terms = Terms::of(game, level);
        let player = Player {
            limit_ms: level.limit_ms,
            ..PlayerSpec::new(&level.command).map_err(causes)?.player(0)
        };
        let process = terms.start(&terms.opening).map_err(causes)?;
        self.keep(process, game, None);
        Ok(json!(player))
    }

    fn ask(&self, game: &Game, level: &Level) -> Result<Answer, String> {
        let seated = lock(&self.bot).take().filter(|bot| bot.can_play(game));
        let mut errand = Errand {
            terms: Terms::of(game, level),
            process: seated.map(|bot| bot.process),
            moves: cells(game, &game.stones()[game.setup().opening.len()..]),
            recalled: Arc::default(),
        };
        *lock(&self.recall) = Arc::clone(&errand.recalled);
        let outcome = errand.run();
        if errand.is_recalled() {
            return Ok(Answer::Recalled);
        }
        let Outcome {
            process,
            reply,
            note,
            time,
        } = outcome.map_err(causes)?;
        let last_move = (reply.as_ref().ok()).map(|reply| cell_number(game.size(), reply.cell));
        self.keep(process, game, last_move);
        Ok(match reply {
            Ok(reply) => Answer::Move(Move {
                cell: cell_number(game.size(), reply.cell),
                us: reply.time.0,
                thought: reply.thought.map(|thought| json!(thought)),
                note: (note != Note::default()).then(|| json!(note)),
            }),
            Err(fault) => Answer::Forfeit(Forfeit {
                cause: fault.cause.to_string(),
                detail: fault.detail,
                us: time.0,
            }),
        })
    }

    /// The bot is from now on for `game`, so any turn that it is taking ends.
    fn follow(&self, game: &Game) -> String {
        if game.seed() == self.seed() && game.has_begun() {
            self.seed.fetch_add(1, Ordering::Relaxed);
        }
        lock(&self.recall).store(true, Ordering::Relaxed);
        *lock(&self.latest) = Some(game.clone());
        lock(&self.bot).take_if(|bot| !bot.can_play(game));
        let dismissed = lock(&self.bot).take_if(|_| game.is_over());
        dismissed.map_or(String::new(), |bot| bot.process.finish().stderr)
    }
}

fn causes(error: anyhow::Error) -> String {
    format!("{error:#}")
}
