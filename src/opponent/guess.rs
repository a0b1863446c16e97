//! The descriptions that the bot thinks of by itself, and how likely each is beforehand.
//!
//! A guess is area² × a perimeter, with any number of departures from that plain form. Its
//! neighbours differ from it in one respect, so a search can climb from a near miss to the truth.

use std::sync::LazyLock;

use crate::description::SHORT_FORMS;

/// Ways to fill one slot: a weight, a pattern, and the words for its `$`, the likeliest first.
/// `#` stands for the perimeter as far as it has been built, and `%` for the area.
type Ways = &'static [(f64, &'static str, &'static str)];

/// The readings of the perimeter. The statement most likely means the first, and `-` is none.
const PERIMETERS: Ways = &[
    (0.19, "$", "liberties"),
    (0.085, "$", "contacts"),
    (0.08, "$", "boundary"),
    (0.07, "$", "-"),
    (0.255, "$", "diagonal inner neighbours rim shell border"),
    (
        0.32,
        "$",
        "surround (contacts+edge) (width+height) (liberties+edge) (neighbours+edge) touches fringe \
         exposed crust hostile enemies (diagonal+foes) (surround+outside) (diagonal+outside) foes \
         (width*height) max(width,height)",
    ),
];

const SECOND_MEASURES: &str =
    "liberties contacts diagonal rim inner boundary area edge enemies hostile";
const SHARES: &str = "1 2 0.5 3 4 5 10 0.25 8 1.5 6 0.1 20";

/// Each slot's plain pattern, its part of all departures, and its other ways. The first four
/// change the perimeter, in this order.
const SLOTS: [(&str, f64, Ways); 9] = [
    (
        "#",
        0.08,
        &[
            (0.45, "(#+$)", SECOND_MEASURES),
            (0.12, "(#+2*$)", SECOND_MEASURES),
            (0.12, "(#+$/2)", SECOND_MEASURES),
            (0.04, "(#+$/4)", SECOND_MEASURES),
            (0.10, "(#*$)", SECOND_MEASURES),
            (0.07, "(#/(1+$))", SECOND_MEASURES),
            (0.05, "min(#,$)", SECOND_MEASURES),
            (0.05, "max(#,$)", SECOND_MEASURES),
        ],
    ),
    (
        "#",
        0.12,
        &[
            (0.85, "min(#,$)", "4 5 3 6 8 10 2 12 7 1 16 9 20 15"),
            (0.15, "max(#,$)", "1 2 3 4 5 6 8"),
        ],
    ),
    ("#", 0.17, &[(1.0, "($+#)", "1 2 3 4 5 10 0.5 8 6 20")]),
    (
        "#",
        0.16,
        &[
            (0.25, "$(#)", "sqrt"),
            (0.30, "#^$", "2 1.5 0.75 0.25 3 0.7 0.3 0.8 0.6 0.4 1.25"),
            (0.30, "log($+#)", "1 2 3 4"),
            (0.08, "($+log(1+#))", "1 2"),
            (0.04, "($+sqrt(#))", "1 2"),
            (0.03, "(1+#)^-$", "1 0.5"),
        ],
    ),
    // What stands for the area, then `|`, and how the perimeter comes in.
    (
        "area|*#",
        0.11,
        &[
            (0.42, "area|+$*#", SHARES),
            (0.30, "area|+$*area*#", SHARES),
            (0.20, "(area+$*#)|", "1 0.5 2 0.25 0.75 0.3 0.1"),
            (0.08, "area|-$*#", "1 2 0.5 3"),
        ],
    ),
    (
        "%^2",
        0.18,
        &[
            (0.22, "$", "%"),
            (0.55, "%^$", "3 1.5 2.5 4 0.5 1.75 1.25 2.25"),
            (
                0.15,
                "%^$",
                "1.8 2.2 1.2 1.6 2.4 1.4 1.7 2.3 2.6 1.3 2.8 1.9 2.1 3.5",
            ),
            (
                0.08,
                "$",
                "%*(%+1) (%+1)^2 %*log(1+%) %*(%-1) (%-1)^2 %^2*log(1+%)",
            ),
        ],
    ),
    (
        "",
        0.03,
        &[
            (0.40, "+$*area", "1 2 3 5 10"),
            (0.20, "+$", "area^3 area^2"),
            (0.30, "+$", "liberties contacts diagonal boundary rim inner"),
            (0.10, "-$", "1 2 5 10"),
        ],
    ),
    (
        "",
        0.08,
        &[(0.65, ":plies=$", "2"), (0.35, ":plies=$", "4 1")],
    ),
    (
        "",
        0.07,
        &[(
            1.0,
            ":other=$",
            "2 0.5 1.5 0.75 0 1.25 0.8 1.2 3 0.9 1.1 0.25 0.6",
        )],
    ),
];
/// The slots after those that change the perimeter. Those before the area's need a perimeter.
const FORM: usize = 4;
const AREA: usize = 5;
const EXTRA_TERM: usize = 6;
const PLIES: usize = 7;
const OTHER: usize = 8;
const PERIMETER: usize = SLOTS.len();

/// The probability of each number of departures.
const DEPARTURES: [f64; 7] = [0.44, 0.27, 0.17, 0.075, 0.025, 0.014, 0.006];
/// The further probability of the plain form with each of the first perimeters, which are the
/// contest's likeliest servers. All guesses share the rest.
const FAVOURED: [f64; 4] = [0.192, 0.039, 0.039, 0.03];

/// The patterns and their probabilities: of each slot, with the plain one first, and last of the perimeter.
static CHOICES: LazyLock<Vec<Vec<(String, f64)>>> = LazyLock::new(|| {
    let slots = SLOTS.iter().map(|&(plain, share, ways)| {
        let mut choices = vec![(plain.to_string(), 1.0)];
        choices.extend(spelled_out(ways, share));
        choices
    });
    slots.chain([spelled_out(PERIMETERS, 1.0)]).collect()
});

/// The weight of a word falls slowly with its place.
fn spelled_out(ways: Ways, share: f64) -> Vec<(String, f64)> {
    let mut choices = Vec::new();
    for &(weight, pattern, words) in ways {
        let words = words
            .split(' ')
            .zip((2..).map(|place| 1.0 / f64::from(place)));
        let unit = share * weight / words.clone().map(|word| word.1).sum::<f64>();
        choices.extend(words.map(|(word, weight)| (pattern.replace('$', word), unit * weight)));
    }
    choices
}

/// An index into each list of [`CHOICES`]. The default is the likeliest guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Guess([u8; SLOTS.len() + 1]);

impl Guess {
    fn choice(self, slot: usize) -> &'static (String, f64) {
        &CHOICES[slot][usize::from(self.0[slot])]
    }

    fn has_perimeter(self) -> bool {
        self.choice(PERIMETER).0 != "-"
    }

    fn departures(self) -> usize {
        self.0[..PERIMETER].iter().filter(|&&at| at > 0).count()
    }

    /// Its part of [`FAVOURED`], if it has one.
    pub fn favour(self) -> Option<f64> {
        let favour = FAVOURED.get(usize::from(self.0[PERIMETER]));
        favour.copied().filter(|_| self.departures() == 0)
    }

    pub fn prior(self) -> f64 {
        let orders: usize = (1..=self.departures()).product();
        let choices: f64 = (0..self.0.len()).map(|slot| self.choice(slot).1).product();
        let share = DEPARTURES.get(self.departures()).unwrap_or(&0.0) * orders as f64 * choices;
        self.favour().unwrap_or(0.0) + (1.0 - FAVOURED.iter().sum::<f64>()) * share
    }

    /// The guesses that differ in one slot. It is among them itself.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        let changes = (0..self.0.len())
            .flat_map(|slot| (0..CHOICES[slot].len() as u8).map(move |choice| (slot, choice)));
        changes.map(move |(slot, choice)| {
            let mut next = self;
            next.0[slot] = choice;
            if !next.has_perimeter() {
                next.0[..AREA].fill(0);
            }
            next
        })
    }

    /// It may be one that the parser refuses, as for too great a worth.
    pub fn description(self) -> String {
        let pattern = |slot| self.choice(slot).0.as_str();
        let mut perimeter = pattern(PERIMETER).to_string();
        for slot in 0..FORM {
            perimeter = pattern(slot).replace('#', &perimeter);
        }
        let form = pattern(FORM).split_once('|');
        let (area, rest) = form
            .filter(|_| self.has_perimeter())
            .unwrap_or(("area", ""));
        let worth = pattern(AREA).replace('%', area) + rest + pattern(EXTRA_TERM);
        let worth = worth
            .replace("+1*", "+")
            .replace("-1*", "-")
            .replace('#', &perimeter);
        let short = SHORT_FORMS.iter().find(|form| form.1 == worth);
        let worth = short.map_or(&*worth, |form| form.0);
        [worth, pattern(PLIES), pattern(OTHER)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::Server;

    #[test]
    fn the_probabilities_add_up() {
        let sum = |choices: &[(String, f64)]| choices.iter().map(|choice| choice.1).sum::<f64>();
        let (perimeters, slots) = CHOICES.split_last().unwrap();
        let departures = slots.iter().map(|slot| sum(&slot[1..])).sum();
        for total in [sum(perimeters), departures, DEPARTURES.iter().sum()] {
            assert!((total - 1.0).abs() < 1e-9, "{total}");
        }
    }

    #[test]
    fn every_departure_from_the_plain_form_is_a_description() {
        assert_eq!(Guess::default().description(), "liberties");
        for guess in Guess::default().neighbours() {
            let description = guess.description();
            let server = description.parse::<Server>();
            assert_eq!(server.map(|server| server.to_string()), Ok(description));
        }
    }
}
