//! What the tree knows: positions with the bot to move, its choices there, and the answers to each.
//!
//! Values are the bot's final margin, in points. A solved state or choice has nothing left to try.

use std::collections::HashMap;
use std::iter;
use std::ops::Range;

use crate::eval::Favourite;
use crate::game::Cell;
use crate::opponent::Odds;
use crate::plan::draft::Appraisal;

/// A position with the bot to move, or a full board.
pub struct State {
    pub appraisal: Appraisal,
    /// Who is playing, given the answers on the first line that led here.
    pub odds: Odds,
    pub value: f32,
    pub visits: u32,
    pub is_solved: bool,
    /// What turns the likings of its moves into priors.
    pub total_liking: f32,
    /// How many of the appraisal's moves have become choices.
    pub tried: u8,
    pub last_choice: Option<u32>,
}

impl State {
    /// The best move that is not yet a choice.
    pub fn untried(&self) -> Option<Favourite> {
        let next = self.appraisal.moves.get(usize::from(self.tried)).copied();
        next.filter(|&next| next != Favourite::NONE)
    }
}

/// A move of the bot's.
pub struct Choice {
    pub cell: Cell,
    pub prior: f32,
    pub value: f32,
    pub visits: u32,
    pub is_solved: bool,
    /// What the network expects before the answer, once that has been asked.
    pub estimate: Option<f32>,
    /// The likeliest first.
    pub outcomes: Range<u32>,
    /// How many of them have a state.
    pub opened: u16,
    /// The probability of an answer that no suspect would give.
    pub miss: f32,
    /// The choice that was made before it in the same state.
    pub sibling: Option<u32>,
}

/// An answer, or none if the bot's move filled the board.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub cell: Option<Cell>,
    pub probability: f32,
    pub state: u32,
    pub visits: u32,
}

pub struct Graph {
    pub states: Vec<State>,
    pub choices: Vec<Choice>,
    pub outcomes: Vec<Outcome>,
    /// The state of each position's key, so that transpositions meet.
    pub index: HashMap<u64, u32>,
}

impl Graph {
    pub const ROOT: u32 = 0;
    /// What an entry of the index may take while it grows.
    const INDEX_BYTES: usize = 64;

    pub fn new(bytes: usize) -> Self {
        let quarter = bytes / 4;
        Self {
            states: Vec::with_capacity(2 * quarter / (size_of::<State>() + Self::INDEX_BYTES)),
            choices: Vec::with_capacity(quarter / size_of::<Choice>()),
            outcomes: Vec::with_capacity(quarter / size_of::<Outcome>()),
            index: HashMap::new(),
        }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.choices.clear();
        self.outcomes.clear();
        self.index.clear();
    }

    /// Whether one more state and one more choice would fit.
    pub fn has_room(&self) -> bool {
        self.states.len() < self.states.capacity()
            && self.choices.len() < self.choices.capacity()
            && self.outcomes.len() + Cell::COUNT <= self.outcomes.capacity()
    }

    pub fn state(&self, state: u32) -> &State {
        &self.states[state as usize]
    }

    /// The choices of a state with their numbers, the last made first.
    pub fn choices_of(&self, state: &State) -> impl Iterator<Item = (u32, &Choice)> + Clone {
        let numbered = |number: Option<u32>| number.map(|at| (at, &self.choices[at as usize]));
        iter::successors(numbered(state.last_choice), move |(_, choice)| {
            numbered(choice.sibling)
        })
    }

    /// The outcomes of a choice that have a state, and the others.
    pub fn outcomes_of(&self, choice: &Choice) -> (&[Outcome], &[Outcome]) {
        let all = &self.outcomes[choice.outcomes.start as usize..choice.outcomes.end as usize];
        all.split_at(choice.opened.into())
    }
}
