//! TopCoder's ways to write a series of seeds.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, ensure};

use crate::schedule::MAX_SEEDS;

/// The seeds in the order of play. There are several `words` when a shell has expanded `{1,5,9}`.
pub fn parse(words: &[String]) -> Result<Vec<u64>> {
    let mut seeds = Vec::new();
    for word in words {
        seeds.extend(repeated(word.trim()).with_context(|| format!("bad -seed {word}"))?);
        check_count(seeds.len() as u64)?;
    }
    Ok(seeds)
}

/// `7`, `1,100` or `1+100`.
pub fn range(word: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = if let Some((first, last)) = word.split_once(',') {
        ensure!(
            !last.contains(','),
            "a range has two ends; write a list as {{{word}}}"
        );
        (number(first)?, number(last)?)
    } else if let Some((first, count)) = word.split_once('+') {
        let first = number(first)?;
        let more = number(count)?.checked_sub(1).context("the count is 0")?;
        let last = first.checked_add(more);
        (first, last.context("the last seed is too large")?)
    } else {
        (number(word)?, number(word)?)
    };
    ensure!(first <= last, "the range ends before it starts");
    Ok(first..=last)
}

fn repeated(word: &str) -> Result<Vec<u64>> {
    let (once, times) = word.split_once('*').unwrap_or((word, "1"));
    let (once, times) = (listed(once.trim())?, number(times)?);
    ensure!(times > 0, "the count is 0");
    check_count(times.saturating_mul(once.len() as u64))?;
    Ok(once.repeat(times as usize))
}

fn listed(word: &str) -> Result<Vec<u64>> {
    let list = word
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    if let Some(list) = list {
        return list.split(',').map(number).collect();
    }
    let range = range(word)?;
    check_count((range.end() - range.start()).saturating_add(1))?;
    Ok(range.collect())
}

fn check_count(count: u64) -> Result<()> {
    ensure!(count <= MAX_SEEDS, "a run has at most {MAX_SEEDS} seeds");
    Ok(())
}

fn number(text: &str) -> Result<u64> {
    text.trim()
        .parse()
        .map_err(|_| anyhow!("{text:?} is not a seed; write 7, 1,100, 1+100, {{1,5,9}} or 7*5"))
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
        assert_eq!(seeds(&["{9, 1,9}"]), Some(vec![9, 1, 9]));
        assert_eq!(seeds(&["1", "5", "9"]), Some(vec![1, 5, 9]));
        assert_eq!(seeds(&["1*3"]), Some(vec![1, 1, 1]));
        assert_eq!(seeds(&["1,2*2"]), Some(vec![1, 2, 1, 2]));
        assert_eq!(seeds(&["{9,1}*2"]), Some(vec![9, 1, 9, 1]));
        for bad in [
            "",
            "5,1",
            "1+0",
            "-1",
            "1,2,3",
            "{}",
            "{1",
            "1*",
            "1*0",
            "1*2*3",
            "1,2*500001",
            "1,2*18446744073709551615",
            "1,2000000",
            "0,18446744073709551615",
            "18446744073709551615+2",
        ] {
            assert_eq!(seeds(&[bad]), None, "{bad}");
        }
    }
}
