//! Reads a description, and refuses one whose worth can be infinite or undefined.

use std::fmt;
use std::str::FromStr;

use super::worth::{Operator, Term, MOST_WORTH};
use super::{Measure, Server, Ties, Worth, SHORT_FORMS, USUAL_PLIES};

const MOST_CHARACTERS: usize = 500;
const MOST_NESTING: usize = 32;
const MOST_PLIES: usize = 4;
const MOST_OTHER: f64 = 100.0;

/// Each function's name, and whether it takes several arguments.
const FUNCTIONS: [(&str, bool, Operator); 6] = [
    ("min", true, f64::min),
    ("max", true, f64::max),
    ("log", false, |a, _| a.ln()),
    ("log2", false, |a, _| a.log2()),
    ("sqrt", false, |a, _| a.sqrt()),
    ("floor", false, |a, _| a.floor()),
];

/// Why a text is no description of a server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DescriptionError {
    /// The character at which the fault begins, counted from 1.
    pub place: usize,
    /// What is wrong there.
    pub cause: String,
}

impl fmt::Display for DescriptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at character {}: {}", self.place, self.cause)
    }
}

impl std::error::Error for DescriptionError {}

type Parsed<T> = Result<T, DescriptionError>;

impl FromStr for Server {
    type Err = DescriptionError;

    fn from_str(text: &str) -> Parsed<Self> {
        if let Some((at, _)) = text.char_indices().nth(MOST_CHARACTERS) {
            let cause = format!("a description has {MOST_CHARACTERS} characters at most");
            return Parser::new(text).fail(at, cause);
        }
        let text = text.to_ascii_lowercase();
        let written = text.split(':').next().unwrap_or_default();
        let long_form = long_form(written.trim());
        let mut parser = Parser::new(long_form.as_deref().unwrap_or(written));
        let term = parser.sum()?;
        if parser.next().is_some() {
            return parser.expected("an operator, or `:` and an option");
        }
        let [least, most] = term.range().unwrap_or_default();
        let most = most.max(-least);
        let mut server = Self {
            formula: written.split_whitespace().collect(),
            worth: Worth::new(Term::Constant(0.0), Vec::new(), 0.0).into(),
            ties: None,
            plies: USUAL_PLIES,
            other: 1.0,
            counts_points: true,
            is_narrow: false,
        };
        Parser::new(&text).options(written.len(), &mut server)?;
        let most = most * server.other.max(1.0);
        if most > MOST_WORTH {
            let cause = format!("a group can be worth {most:.1e}, and the limit is {MOST_WORTH:e}");
            return parser.fail(0, cause);
        }
        server.worth = Worth::new(term, parser.measures, most).into();
        Ok(server)
    }
}

/// The worth that a single word stands for. Any reading of the perimeter is short for area² times
/// it, as `liberties` is.
fn long_form(word: &str) -> Option<String> {
    if let Some(form) = SHORT_FORMS.iter().find(|form| form.0 == word) {
        return Some(form.1.into());
    }
    let perimeter = Measure::named(word).filter(|&measure| measure != Measure::Area);
    perimeter.map(|_| format!("area^2*{word}"))
}

struct Parser<'a> {
    text: &'a str,
    /// In bytes.
    at: usize,
    nesting: usize,
    measures: Vec<Measure>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            nesting: 0,
            measures: Vec::new(),
        }
    }

    fn sum(&mut self) -> Parsed<Term> {
        let mut sum = self.product()?;
        while let Some((at, sign)) = self.take("+-") {
            let operator: Operator = if sign == '+' {
                |a, b| a + b
            } else {
                |a, b| a - b
            };
            let operands = [sum, self.product()?];
            sum = self.apply(at, operator, operands)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Parsed<Term> {
        let mut product = self.power()?;
        while let Some((at, sign)) = self.take("*/") {
            let operator: Operator = if sign == '*' {
                |a, b| a * b
            } else {
                |a, b| a / b
            };
            let operands = [product, self.power()?];
            product = self.apply(at, operator, operands)?;
        }
        Ok(product)
    }

    /// Every nested term passes through here.
    fn power(&mut self) -> Parsed<Term> {
        if self.nesting > MOST_NESTING {
            return self.fail(self.at, format!("terms nest {MOST_NESTING} deep at most"));
        }
        self.nesting += 1;
        let term = if let Some((at, _)) = self.take("-") {
            let operands = [Term::Constant(0.0), self.power()?];
            self.apply(at, |a, b| a - b, operands)?
        } else {
            let base = self.atom()?;
            match self.take("^") {
                Some((at, _)) => {
                    let operands = [base, self.power()?];
                    self.apply(
                        at,
                        |a, b| if b == 2.0 { a * a } else { a.powf(b) },
                        operands,
                    )?
                }
                None => base,
            }
        };
        self.nesting -= 1;
        Ok(term)
    }

    fn atom(&mut self) -> Parsed<Term> {
        match self.next() {
            Some('(') => {
                self.at += 1;
                let term = self.sum()?;
                self.require(")")?;
                Ok(term)
            }
            Some('0'..='9' | '.') => {
                let (at, word) = self.word(|next| next.is_ascii_digit() || next == '.');
                match word.parse() {
                    Ok(number) if number < f64::INFINITY => Ok(Term::Constant(number)),
                    _ => self.fail(at, format!("`{word}` is no number")),
                }
            }
            Some('a'..='z') => self.name(),
            _ => self.expected("a number, a measure, a function or `(`"),
        }
    }

    fn name(&mut self) -> Parsed<Term> {
        let (at, word) = self.word(|next| next.is_ascii_alphanumeric());
        if let Some(measure) = Measure::named(word) {
            if !self.measures.contains(&measure) {
                self.measures.push(measure);
            }
            return Ok(Term::of(measure));
        }
        if let Some(worth) = long_form(word) {
            let cause = format!("`{word}` is short for a whole worth; within one, write {worth}");
            return self.fail(at, cause);
        }
        let Some(&(_, takes_several, operator)) = FUNCTIONS.iter().find(|at| at.0 == word) else {
            let measures = Measure::NAMES.join(", ");
            let functions = FUNCTIONS.map(|function| function.0).join(", ");
            let cause =
                format!("`{word}` is no measure ({measures}) and no function ({functions})");
            return self.fail(at, cause);
        };
        self.require("(")?;
        let mut term = self.sum()?;
        if takes_several {
            self.require(",")?;
            loop {
                let operands = [term, self.sum()?];
                term = self.apply(at, operator, operands)?;
                if self.take(",").is_none() {
                    break;
                }
            }
        } else {
            term = self.apply(at, operator, [term, Term::Constant(0.0)])?;
        }
        self.require(")")?;
        Ok(term)
    }

    /// The operator stands `at` that place in the text.
    fn apply(&self, at: usize, operator: Operator, operands: [Term; 2]) -> Parsed<Term> {
        let term = Term::apply(operator, self.text[at..].starts_with('*'), operands);
        if term.range().is_some() {
            return Ok(term);
        }
        let cause = "this can be infinite or undefined, as `area` can be 1 and `liberties` 0";
        self.fail(at, cause.into())
    }

    /// Reads what follows the worth, which ends `at` a colon or with the text.
    fn options(&self, mut at: usize, server: &mut Server) -> Parsed<()> {
        let mut seen = Vec::new();
        for option in self.text[at..].split(':').skip(1) {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let kind = match set_option(server, name.trim(), value.trim()) {
                Ok(kind) => kind,
                Err(cause) => return self.fail(at + 1, cause),
            };
            if seen.contains(&kind) {
                return self.fail(at + 1, format!("an earlier option sets `{kind}` too"));
            }
            seen.push(kind);
            at += 1 + option.len();
        }
        Ok(())
    }

    /// The next character that is no space.
    fn next(&mut self) -> Option<char> {
        self.word(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    /// The next character and its place, if it is one of `signs`.
    fn take(&mut self, signs: &str) -> Option<(usize, char)> {
        let sign = self.next().filter(|&next| signs.contains(next))?;
        self.at += 1;
        Some((self.at - 1, sign))
    }

    fn require(&mut self, sign: &str) -> Parsed<()> {
        match self.take(sign) {
            Some(_) => Ok(()),
            None => self.expected(&format!("`{sign}`")),
        }
    }

    fn word(&mut self, is_part: fn(char) -> bool) -> (usize, &'a str) {
        let (start, rest) = (self.at, &self.text[self.at..]);
        self.at += rest.len() - rest.trim_start_matches(is_part).len();
        (start, &self.text[start..self.at])
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let found = self.next().map(|next| format!("`{}`", next.escape_debug()));
        let found = found.as_deref().unwrap_or("the end of the worth");
        self.fail(self.at, format!("expected {what}, and found {found}"))
    }

    fn fail<T>(&self, at: usize, cause: String) -> Parsed<T> {
        let place = self.text[..at].chars().count() + 1;
        Err(DescriptionError { place, cause })
    }
}

/// Returns the name of what it has set, or the cause of its refusal.
fn set_option(server: &mut Server, name: &str, value: &str) -> Result<&'static str, String> {
    match (name, value) {
        ("plies", _) => {
            let plies = value
                .parse()
                .ok()
                .filter(|at| (1..=MOST_PLIES).contains(at));
            server.plies = plies.ok_or(format!("`plies` goes from 1 to {MOST_PLIES}"))?;
            Ok("plies")
        }
        ("other", _) => {
            let weight = value
                .parse()
                .ok()
                .filter(|at| (0.0..=MOST_OTHER).contains(at));
            server.other = weight.ok_or(format!("`other` goes from 0 to {MOST_OTHER}"))?;
            Ok("other")
        }
        ("full", "points" | "worth") => {
            server.counts_points = value == "points";
            Ok("full")
        }
        ("narrow", "") => {
            server.is_narrow = true;
            Ok("narrow")
        }
        _ => {
            let ties = name.parse().ok().filter(|_| value.is_empty());
            server.ties = Some(ties.ok_or(format!(
                "an option is plies=N, other=WEIGHT, full=points, full=worth, narrow, or a rule for ties: {}",
                Ties::names()
            ))?);
            Ok("ties")
        }
    }
}
