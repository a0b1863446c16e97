//! TopCoder's ways to write a set of seeds.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};

use crate::schedule::MAX_SEEDS;

/// Each seed once. There are several `words` when a shell has expanded `{1,5,9}`.
pub fn parse(words: &[String]) -> Result<Vec<u64>> {
    let mut seeds = Vec::new();
    for word in words {
        seeds.extend(parse_word(word.trim()).with_context(|| format!("bad -seed {word}"))?);
        ensure!(
            seeds.len() as u64 <= MAX_SEEDS,
            "a run has at most {MAX_SEEDS} seeds"
        );
    }
    let mut seen = HashSet::new();
    seeds.retain(|&seed| seen.insert(seed));
    Ok(seeds)
}

fn parse_word(word: &str) -> Result<Vec<u64>> {
    if let Some(list) = word
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
    {
        return list.split(',').map(number).collect();
    }
    let (first, last) = if let Some((first, last)) = word.split_once(',') {
        (number(first)?, number(last)?)
    } else if let Some((first, count)) = word.split_once('+') {
        let (first, more) = (
            number(first)?,
            number(count)?.checked_sub(1).context("the count is 0")?,
        );
        (
            first,
            first
                .checked_add(more)
                .context("the last seed is too large")?,
        )
    } else {
        (number(word)?, number(word)?)
    };
    ensure!(first <= last, "the range ends before it starts");
    ensure!(
        last - first < MAX_SEEDS,
        "a run has at most {MAX_SEEDS} seeds"
    );
    Ok((first..=last).collect())
}

fn number(text: &str) -> Result<u64> {
    text.trim()
        .parse()
        .map_err(|_| anyhow!("{text:?} is not a seed; write 7, 1,100, 1+100 or {{1,5,9}}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read() {
        let seeds =
            |words: &[&str]| parse(&words.iter().map(|&word| word.into()).collect::<Vec<_>>()).ok();
        assert_eq!(seeds(&["7"]), Some(vec![7]));
        assert_eq!(seeds(&["3,5"]), Some(vec![3, 4, 5]));
        assert_eq!(seeds(&["3+2"]), Some(vec![3, 4]));
        assert_eq!(seeds(&["{9, 1,9}"]), Some(vec![9, 1]));
        assert_eq!(seeds(&["1", "5", "9"]), Some(vec![1, 5, 9]));
        for bad in [
            "",
            "5,1",
            "1+0",
            "-1",
            "1,2,3",
            "{}",
            "{1",
            "1,2000000",
            "18446744073709551615+2",
        ] {
            assert_eq!(seeds(&[bad]), None, "{bad}");
        }
    }
}
