//! What a record says of the command that played it, and how a run is shown.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use chrono::{DateTime, Local, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use crate::console::escaped;

/// Equal in all the games of one command and its resumes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunTag {
    pub id: String,
    pub began: DateTime<Utc>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardTag>,
}

/// Which share of a contest run a command played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardTag {
    pub index: u64,
    pub count: u64,
    /// A hash of the seeds and sizes of all the shares.
    pub plan: String,
}

impl RunTag {
    /// The tag of a command that begins now.
    pub fn now() -> Self {
        let began = Utc::now().trunc_subsecs(6);
        Self {
            id: format!("{:016x}", RandomState::new().hash_one(began)),
            began,
            name: None,
            comment: None,
            shard: None,
        }
    }
}

/// A contest run, as tables, pages and JSON documents name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Run {
    pub name: String,
    /// Records of version 1 do not say.
    pub began: Option<DateTime<Utc>>,
    pub comment: Option<String>,
}

impl Run {
    /// A run that was given no name is called after the file or folder that holds it.
    pub fn new(tag: Option<&RunTag>, place: &Path) -> Self {
        let of_place = || {
            let name = match place.extension() {
                Some(extension) if extension == super::EXTENSION => place.file_stem(),
                _ => place.file_name(),
            };
            name.unwrap_or(place.as_os_str()).to_string_lossy().into()
        };
        Self {
            name: (tag.and_then(|tag| tag.name.clone())).unwrap_or_else(of_place),
            began: tag.map(|tag| tag.began),
            comment: tag.and_then(|tag| tag.comment.clone()),
        }
    }

    /// When it began, in this machine's time zone.
    pub fn time(&self) -> Option<String> {
        let local = self.began?.with_timezone(&Local);
        Some(local.format("%Y-%m-%d %H:%M:%S").to_string())
    }
}

impl fmt::Display for Run {
    /// As in "wider, 2026-03-01 14:05:09 (a beam of 8)".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escaped(&self.name, &[]))?;
        if let Some(time) = self.time() {
            write!(f, ", {time}")?;
        }
        match &self.comment {
            Some(comment) => write!(f, " ({})", escaped(comment, &[])),
            None => Ok(()),
        }
    }
}
