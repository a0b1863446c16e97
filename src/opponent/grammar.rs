//! The forms that the bot's own guesses at a server can have, and how likely each is beforehand.

use std::sync::LazyLock;

/// A capital letter, which stands in a pattern for any form of that kind.
pub type Kind = u8;

/// A whole description.
pub const SERVER: Kind = b'S';

/// Each kind with its forms, the plainest first. A weight is shared among the patterns that follow
/// it, and falls slowly with a pattern's place. `_` is the empty one.
const GRAMMAR: [(Kind, &[(f64, &str)]); 13] = [
    (SERVER, &[(1.0, "WLO")]),
    // A worth.
    (
        b'W',
        &[
            (0.79, "A*P"),
            (0.06, "A"),
            (0.11, "A+C*P A+C*area*P (area+C*P)^E"),
            (0.03, "W+C*A W+C*P W+C*A*P"),
            (0.01, "A-C*P A/(K+P) W-K W-C*A*P"),
        ],
    ),
    // What the area contributes.
    (
        b'A',
        &[
            (0.81, "area^2"),
            (0.04, "area"),
            (0.125, "area^E"),
            (
                0.025,
                "area*(area+K) (area+K)^E A*log(1+area) area*(area-1) min(area,T)^E (area-1)^2 \
                 area*min(area,T)",
            ),
        ],
    ),
    // What a perimeter contributes.
    (
        b'P',
        &[
            (0.60, "M"),
            (0.12, "K+P"),
            (0.075, "min(P,T)"),
            (0.11, "P^R log(K+P) sqrt(P)"),
            (0.055, "P+C*P"),
            (0.04, "max(P,K) P*P P/(K+P) min(P,C*P) P-C*P max(P,P) floor(P/T)"),
        ],
    ),
    // A reading of the perimeter. The statement most likely means the first.
    (
        b'M',
        &[
            (0.20, "liberties"),
            (0.09, "contacts"),
            (0.085, "boundary"),
            (0.275, "diagonal inner rim neighbours shell border"),
            (
                0.35,
                "surround touches enemies hostile fringe exposed edge crust area width+height foes \
                 contacts+edge liberties+edge neighbours+edge diagonal+foes surround+outside \
                 diagonal+outside width*height max(width,height) width height outside",
            ),
        ],
    ),
    // The numbers: an offset, a top, a coefficient, and powers of the area and of a perimeter.
    (
        b'K',
        &[
            (0.93, "1 2 3 4 5 10 0.5 8 6"),
            (0.07, "7 20 1.5 9 12 16 15 0.25 0.1 2.5 11 13 14 25 30 50 100"),
        ],
    ),
    (
        b'T',
        &[
            (0.93, "4 5 8 3 6 10 2 12 7"),
            (0.07, "1 16 9 20 15 11 13 14 18 24 25 30 32 40 50"),
        ],
    ),
    (
        b'C',
        &[
            (0.90, "1 2 0.5 3 4 0.25 5 10"),
            (
                0.10,
                "8 1.5 6 0.1 20 0.3 0.75 0.2 7 (1/3) 0.4 2.5 0.6 0.7 0.8 9 12 15 16 (2/3) 25 30 50 100",
            ),
        ],
    ),
    (
        b'E',
        &[
            (0.80, "2 3 1.5 2.5 4 0.5 1.75 1.25 2.25"),
            (
                0.20,
                "1.8 2.2 1.2 1.6 2.4 1.4 1.7 2.3 2.6 1.3 2.8 1.9 2.1 3.5 2.7 1.1 2.75 2.9 1 0.75 5",
            ),
        ],
    ),
    (
        b'R',
        &[
            (0.75, "2 1.5 0.75 0.25 3"),
            (0.25, "0.7 0.3 0.8 0.6 0.4 1.25 1.2 0.9 1.3 1.1 1.4 0.2 2.5 (1/3) 1.75"),
        ],
    ),
    // The options.
    (
        b'L',
        &[(0.92, "_"), (0.052, ":plies=2"), (0.028, ":plies=4 :plies=1")],
    ),
    (b'O', &[(0.93, "_"), (0.07, ":other=V")]),
    (
        b'V',
        &[
            (0.85, "2 0.5 1.5 0.75 0 1.25 0.8 1.2 3"),
            (0.15, "0.9 1.1 0.25 0.6 0.7 1.3 1.4 1.75 2.5 4 0.3 0.4 1.6 5 10"),
        ],
    ),
];

pub struct Form {
    pub kind: Kind,
    pub pattern: &'static str,
    /// Among the forms of its kind.
    pub probability: f64,
}

impl Form {
    /// The kinds of its parts.
    pub fn holes(&self) -> impl Iterator<Item = Kind> {
        self.pattern.bytes().filter(u8::is_ascii_uppercase)
    }
}

/// All forms, kind by kind. A byte can number them.
pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for (kind, ways) in GRAMMAR {
        for &(weight, patterns) in ways {
            let shares = (2..).map(|place| 1.0 / f64::from(place));
            let patterns = patterns.split(' ').zip(shares);
            let unit = weight / patterns.clone().map(|entry| entry.1).sum::<f64>();
            for (pattern, share) in patterns {
                forms.push(Form {
                    kind,
                    pattern: pattern.trim_matches('_'),
                    probability: unit * share,
                });
            }
        }
    }
    forms
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_probabilities_of_each_kind_add_up_and_a_byte_numbers_the_forms() {
        for (kind, _) in GRAMMAR {
            let forms = FORMS.iter().filter(|form| form.kind == kind);
            let total: f64 = forms.map(|form| form.probability).sum();
            assert!((total - 1.0).abs() < 1e-9, "{}: {total}", kind as char);
        }
        assert!(FORMS.len() <= 256, "{}", FORMS.len());
    }
}
