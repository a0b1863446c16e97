//! A number to tune, written `NAME=START:LOW..HIGH`, and its place in the bot's command.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

/// Up to here a float holds every whole number.
const LARGEST: f64 = 1e15;
/// The tester fills this one in for each game.
const SEED: &str = "seed";

/// A value for each parameter, by its name.
pub type Values = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub start: f64,
    low: f64,
    high: f64,
    whole: bool,
    log: bool,
}

impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().strip_suffix(":log");
        let parts = || {
            let (name, numbers) = plain.unwrap_or(text).split_once('=')?;
            let (start, range) = numbers.split_once(':')?;
            // Three dots could end a number or begin one.
            let (low, high) = range.split_once("..").filter(|_| !range.contains("..."))?;
            Some((name.trim(), [start, low, high].map(str::trim)))
        };
        let (name, words) =
            parts().context("expected NAME=START:LOW..HIGH, as in width=3:1..10")?;
        ensure!(is_name(name), "a name has only letters, digits, _ and -");
        ensure!(name != SEED, "{{seed}} stands for the game's seed");
        let [start, low, high] = words.map(|word| {
            let number = word.parse().ok();
            (number.filter(|number: &f64| number.abs() <= LARGEST))
                .with_context(|| format!("{word:?} is not a number within ±{LARGEST:e}"))
        });
        let (start, low, high) = (start?, low?, high?);
        ensure!(low < high, "the range must end above its beginning");
        ensure!(
            (low..=high).contains(&start),
            "the starting value is outside the range"
        );
        let log = plain.is_some();
        ensure!(!log || low > 0.0, "a logarithmic range must begin above 0");
        Ok(Self {
            name: name.into(),
            start,
            low,
            high,
            whole: words.iter().all(|word| word.parse::<i64>().is_ok()),
            log,
        })
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.whole { "whole" } else { "real" };
        let scale = if self.log { ", by ratios" } else { "" };
        let (name, low, high) = (&self.name, self.low, self.high);
        write!(f, "{name}: {kind} numbers from {low} to {high}{scale}")
    }
}

impl Parameter {
    /// To about a thousandth of the range: no number of games tells closer values apart.
    pub fn rounded(&self, value: f64) -> f64 {
        let width = self.high - self.low;
        let scale = if self.log { value.min(width) } else { width };
        let decimals = if self.whole {
            0
        } else {
            (3.0 - scale.log10().floor()) as usize
        };
        let rounded = format!("{value:.decimals$}").parse().unwrap_or(value);
        // Adding 0 turns -0 into 0.
        rounded.clamp(self.low, self.high) + 0.0
    }
}

fn is_name(word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    !word.is_empty() && word.chars().all(is_letter)
}

/// Fails unless the placeholders of `command` are just the `parameters`.
pub fn check_placeholders(command: &str, parameters: &[Parameter]) -> Result<()> {
    let count = |name: &str| parameters.iter().filter(|each| each.name == name).count();
    for Parameter { name, .. } in parameters {
        ensure!(count(name) == 1, "{name} has two ranges");
        let placeholder = format!("{{{name}}}");
        ensure!(
            command.contains(&placeholder),
            "the command has no {placeholder}"
        );
    }
    // What follows a `$` is a shell's.
    for rest in command.replace("${", "").split('{').skip(1) {
        if let Some((name, _)) = rest.split_once('}').filter(|(name, _)| is_name(name)) {
            ensure!(
                name == SEED || count(name) == 1,
                "{{{name}}} has no range; add one such as {name}=3:1..10"
            );
        }
    }
    Ok(())
}

pub fn fill_in(command: &str, values: &Values) -> String {
    values
        .iter()
        .fold(command.into(), |command, (name, value)| {
            command.replace(&format!("{{{name}}}"), &value.to_string())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_whole_unless_a_number_is_written_as_real() {
        for (text, value, rounded) in [
            ("w=3:1..10", 4.0, "4"),
            (" w = 3 : -1 .. +10 ", -0.2, "0"),
            ("w=1:0..2.0", 1.234_567, "1.235"),
            ("w=1:0..1e4", 1_234.567, "1235"),
            ("w=0.1:1e-6..1:log", 0.000_012_345_6, "0.00001235"),
            ("w=1000:1000..1000.5", 1_000.123_46, "1000.1235"),
            ("w=1:0.00001..2", 0.000_02, "0.00001"),
        ] {
            let value = text.parse::<Parameter>().unwrap().rounded(value);
            let command = fill_in("./bot {w},{w} {seed}", &[("w".into(), value)].into());
            assert_eq!(command, format!("./bot {rounded},{rounded} {{seed}}"));
        }
    }

    #[test]
    fn a_bad_range_is_refused_with_its_cause() {
        for (text, cause) in [
            ("w=1..10", "expected NAME="),
            ("w=1:0...5", "expected NAME="),
            ("{w}=1:0..5", "a name has"),
            ("seed=1:0..5", "the game's seed"),
            ("w=0,5:0..1", "\"0,5\" is not a number"),
            ("w=1:0..inf", "\"inf\" is not a number"),
            ("w=nan:0..1", "\"nan\" is not a number"),
            ("w=1:1..1", "must end above"),
            ("w=0:1..10", "outside the range"),
            ("w=1:0..10:log", "begin above 0"),
        ] {
            let error = text.parse::<Parameter>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
