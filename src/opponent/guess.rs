//! A description that the bot has thought of by itself, as a tree of the grammar's forms.
//!
//! Its neighbours differ from it in one respect, so a search can climb from a near miss to the truth.

use std::sync::LazyLock;

use super::grammar::{Form, Kind, FORMS, SERVER};
use crate::description::SHORT_FORMS;

/// The contest's likeliest servers, each with a further probability. All guesses share the rest.
const FAVOURED: [(&str, f64); 4] = [
    ("liberties", 0.2),
    ("contacts", 0.04),
    ("boundary", 0.04),
    ("squares", 0.03),
];
/// The most forms in a guess.
const MOST_FORMS: usize = 23;
/// A change tries new parts whose places, counted from 1, have a product of this at most.
const NOVELTY: usize = 18;
/// A new number is one of this many. A later change can make it any.
const NEW_NUMBERS: usize = 6;

/// The numbers of some forms, each followed by those of its parts.
type Tree<'a> = &'a [u8];

/// The default is the likeliest guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    forms: [u8; MOST_FORMS],
    length: u8,
}

static FAVOURITES: LazyLock<Vec<(Guess, f64)>> = LazyLock::new(|| {
    let plain = Guess::default().neighbours();
    let favour = |guess: Guess| {
        let description = (guess.length <= Guess::default().length).then(|| guess.description())?;
        let found = FAVOURED.iter().find(|entry| entry.0 == description)?;
        Some((guess, found.1))
    };
    plain.into_iter().filter_map(favour).collect()
});

impl Default for Guess {
    fn default() -> Self {
        Self::of(&[&seeds(SERVER, 1)[0]]).expect("it is short")
    }
}

impl Guess {
    fn of(pieces: &[Tree]) -> Option<Self> {
        let (tree, mut forms) = (pieces.concat(), [0; MOST_FORMS]);
        forms.get_mut(..tree.len())?.copy_from_slice(&tree);
        let length = tree.len() as u8;
        Some(Self { forms, length })
    }

    fn tree(&self) -> Tree<'_> {
        &self.forms[..self.length.into()]
    }

    /// Its part of [`FAVOURED`], if it has one.
    pub fn favour(self) -> Option<f64> {
        let found = FAVOURITES.iter().find(|entry| entry.0 == self);
        found.map(|entry| entry.1)
    }

    pub fn prior(self) -> f64 {
        let share: f64 = self.tree().iter().map(|&at| form(at).probability).product();
        let favoured: f64 = FAVOURED.iter().map(|entry| entry.1).sum();
        self.favour().unwrap_or(0.0) + (1.0 - favoured) * share
    }

    /// The guesses in which one form is taken out, put in, or replaced. It is among them itself.
    pub fn neighbours(self) -> Vec<Self> {
        let (tree, mut found) = (self.tree(), Vec::new());
        for start in 0..tree.len() {
            let (old, kind) = (first_tree(&tree[start..]), form(tree[start]).kind);
            let (parts, mut news) = (parts(old), Vec::new());
            for &part in &parts {
                news.extend((form(part[0]).kind == kind).then(|| part.to_vec()));
            }
            for number in forms_of(kind) {
                news.extend(filled(number, parts.clone(), NOVELTY));
                if form(number).holes().any(|hole| hole == kind) {
                    news.extend(filled(number, vec![old], NOVELTY));
                }
            }
            let (before, after) = (&tree[..start], &tree[start + old.len()..]);
            found.extend(
                news.iter()
                    .filter_map(|new| Self::of(&[before, new, after])),
            );
        }
        found
    }

    /// It may be one that the parser refuses, as for too great a worth.
    pub fn description(self) -> String {
        let mut texts = Vec::from_iter(parts(self.tree()).into_iter().map(text));
        if let Some(short) = SHORT_FORMS.iter().find(|form| form.1 == texts[0]) {
            texts[0] = short.0.into();
        }
        texts.concat()
    }
}

fn form(number: u8) -> &'static Form {
    &FORMS[usize::from(number)]
}

fn forms_of(kind: Kind) -> impl Iterator<Item = u8> {
    let numbers = (0..FORMS.len()).map(|number| number as u8);
    numbers.filter(move |&number| form(number).kind == kind)
}

fn first_tree(forms: &[u8]) -> Tree<'_> {
    let (mut length, mut missing) = (0, 1);
    while missing > 0 {
        missing = missing - 1 + form(forms[length]).holes().count();
        length += 1;
    }
    &forms[..length]
}

fn parts(tree: Tree<'_>) -> Vec<Tree<'_>> {
    let (mut parts, mut rest) = (Vec::new(), &tree[1..]);
    while !rest.is_empty() {
        let part = first_tree(rest);
        parts.push(part);
        rest = &rest[part.len()..];
    }
    parts
}

/// The trees of a form that take each part from the `spare` ones if it is there, and else a new one.
fn filled(number: u8, mut spare: Vec<Tree>, novelty: usize) -> Vec<Vec<u8>> {
    let mut trees = vec![(vec![number], novelty)];
    for hole in form(number).holes() {
        let kept = spare.iter().position(|part| form(part[0]).kind == hole);
        let parts = kept.map_or_else(
            || seeds(hole, novelty),
            |at| vec![spare.remove(at).to_vec()],
        );
        for (tree, novelty) in std::mem::take(&mut trees) {
            for (place, part) in (1..=novelty).zip(&parts) {
                trees.push(([&tree[..], part].concat(), novelty / place));
            }
        }
    }
    trees.into_iter().map(|entry| entry.0).collect()
}

/// The plainest trees of a kind, as many as `most` or fewer.
fn seeds(kind: Kind, most: usize) -> Vec<Vec<u8>> {
    let first = forms_of(kind).next().expect("every kind has a form");
    if form(first).holes().next().is_some() {
        return filled(first, Vec::new(), most);
    }
    let is_number = form(first).pattern.starts_with(char::is_numeric);
    let words = forms_of(kind).take_while(|&at| form(at).holes().next().is_none());
    let most = if is_number {
        NEW_NUMBERS.min(most)
    } else {
        most
    };
    words.take(most).map(|at| vec![at]).collect()
}

/// A tree in words, with the brackets that it needs.
fn text(tree: Tree) -> String {
    let (mut parts, mut all) = (parts(tree).into_iter(), String::new());
    let mut letters = form(tree[0]).pattern.chars().peekable();
    while let Some(letter) = letters.next() {
        let Some(part) = letter.is_ascii_uppercase().then(|| parts.next()).flatten() else {
            all.push(letter);
            continue;
        };
        let looser = match (all.chars().last(), letters.peek()) {
            (_, Some('^')) => "+-*/^",
            (Some('*' | '-'), _) | (_, Some('*' | '/')) => "+-",
            _ => "",
        };
        let (part, mut depth) = (text(part), 0);
        let needs_brackets = part.chars().any(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0 && looser.contains(letter)
        });
        if needs_brackets {
            all += &["(", &part, ")"].concat();
        } else if part != "1" || letters.next_if_eq(&'*').is_none() {
            all += &part;
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::Server;

    #[test]
    fn the_favourites_lead() {
        let mut plain = Guess::default().neighbours();
        plain.sort_by(|a, b| b.prior().total_cmp(&a.prior()));
        plain.dedup();
        let leaders = Vec::from_iter(plain[..4].iter().map(|guess| guess.description()));
        assert_eq!(leaders, FAVOURED.map(|entry| entry.0));
    }

    #[test]
    fn changes_nest_with_the_brackets_that_they_need_and_can_be_undone() {
        let mut guess = Guess::default();
        for description in [
            "area^2*min(liberties,5)",
            "area^2*(1+min(liberties,5))",
            "area^2*(1+min(liberties,5))^2",
            "area^2*(1+min(liberties+2*rim,5))^2",
            "area^2*(1+min(liberties+2*rim,5))^2+area",
            "area^2*(1+min(liberties+2*rim,5))^2+area:other=0.5",
        ] {
            let mut neighbours = guess.neighbours().into_iter();
            let next = neighbours.find(|next| next.description() == description);
            let next = next.expect(description);
            assert!(next.neighbours().contains(&guess) && next.prior() < guess.prior());
            assert_eq!(
                description.parse::<Server>().unwrap().to_string(),
                description
            );
            guess = next;
        }
    }
}
