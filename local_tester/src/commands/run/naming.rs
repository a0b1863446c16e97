//! What a run says of itself in each of its records.

use clap::Args;
use xxhash_rust::xxh3::Xxh3;

use crate::record::{RunTag, ShardTag};
use crate::referee::Fixture;
use crate::schedule::Shard;

const MAX_NAME: usize = 60;
const MAX_COMMENT: usize = 300;

#[derive(Args)]
pub struct Naming {
    /// What `list`, `compare` and the pages call this run [default: the name of its file]
    #[arg(long, value_parser = |text: &str| one_line(text, MAX_NAME))]
    name: Option<String>,
    /// A note to keep with this run, such as what was changed
    #[arg(long, value_name = "TEXT", value_parser = |text: &str| one_line(text, MAX_COMMENT))]
    comment: Option<String>,
}

impl Naming {
    /// `games` are those of all the shards.
    pub fn tag(&self, shard: Option<Shard>, games: &[Fixture]) -> RunTag {
        let shard_tag = |Shard { index, count }| {
            let mut plan = Xxh3::new();
            for Fixture { round, .. } in games {
                plan.update(&round.seed.to_le_bytes());
                plan.update(&[round.size.side() as u8]);
            }
            let plan = format!("{:016x}", plan.digest());
            ShardTag { index, count, plan }
        };
        RunTag {
            name: self.name.clone(),
            comment: self.comment.clone(),
            shard: shard.map(shard_tag),
            ..RunTag::now()
        }
    }
}

fn one_line(text: &str, most: usize) -> Result<String, String> {
    let text = text.trim();
    let fits = (1..=most).contains(&text.chars().count()) && !text.contains(char::is_control);
    (fits.then(|| text.into()))
        .ok_or_else(|| format!("expected one line of 1 to {most} characters"))
}
