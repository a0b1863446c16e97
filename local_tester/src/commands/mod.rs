//! The subcommands that play and report games.

pub mod compare;
pub mod demo;
pub mod identify;
pub mod list;
pub mod matches;
pub mod new;
pub mod report;
pub mod run;
pub mod tune;

/// The longest clock that can be asked for: a day.
const MAX_LIMIT_MS: u64 = 86_400_000;
/// The highest memory limit that can be asked for: a terabyte.
const MAX_MEMORY_MB: u64 = 1 << 20;

pub fn parse_memory(text: &str) -> Result<u64, String> {
    let limit = text.trim().parse().ok();
    let limit = limit.filter(|limit| (1..=MAX_MEMORY_MB).contains(limit));
    limit.ok_or_else(|| format!("expected megabytes, from 1 to {MAX_MEMORY_MB}"))
}

pub fn parse_limit(text: &str) -> Result<u64, String> {
    let limit = text
        .trim()
        .parse()
        .ok()
        .filter(|limit| (1..=MAX_LIMIT_MS).contains(limit));
    limit.ok_or_else(|| format!("expected milliseconds, from 1 to {MAX_LIMIT_MS}"))
}

pub fn parse_limit_or_zero(text: &str) -> Result<u64, String> {
    match text.trim().parse() {
        Ok(0u64) => Ok(0),
        _ => parse_limit(text).map_err(|expected| expected + ", or 0 for no limit"),
    }
}
